//! The line between the two sides of the split view, and their captions.

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::controls::Side;
use super::{Controls, widgets};
use crate::view::{MapSpace, Shading};

pub fn show(ui: &Ui, viewport: Rect, controls: &mut Controls) {
    let Some(share) = &mut controls.divider else { return };
    let at = |share: f32| viewport.left() + share * viewport.width();
    let grip = ui.interact(
        Rect::from_x_y_ranges(at(*share) - 6.0..=at(*share) + 6.0, viewport.y_range()),
        ui.scope_id().with("divider"),
        Sense::drag(),
    );
    grip.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Divider"));
    if let Some(pointer) = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
        *share = ((pointer.x - viewport.left()) / viewport.width()).clamp(0.02, 0.98);
    }
    let (x, painter) = (at(*share), ui.painter_at(viewport));
    painter.vline(x, viewport.y_range(), Stroke::new(2.0, Color32::from_gray(225)));
    painter.rect_filled(
        Rect::from_center_size(pos2(x, viewport.center().y), vec2(8.0, 36.0)),
        4.0,
        Color32::from_gray(225),
    );
    for (place, (align, shift)) in [(Align2::RIGHT_TOP, -14.0), (Align2::LEFT_TOP, 14.0)].into_iter().enumerate() {
        let text = painter.layout_no_wrap(caption(&controls.sides[place]), FontId::proportional(13.0), Color32::WHITE);
        let rect = align.anchor_size(pos2(x + shift, viewport.top() + 12.0), text.size());
        painter.rect_filled(
            rect.expand(5.0),
            4.0,
            if place == controls.active { ui.visuals().selection.bg_fill } else { Color32::from_black_alpha(150) },
        );
        painter.galley(rect.min, text, Color32::WHITE);
        if ui
            .interact(rect.expand(5.0), ui.scope_id().with(("caption", place)), Sense::click())
            .on_hover_text("Set this side")
            .clicked()
        {
            controls.active = place;
        }
    }
}

/// The method, and whatever else is not as usual.
fn caption(side: &Side) -> String {
    let look = side.look();
    let parts = [
        Some(widgets::name(&look.normals.method)),
        (look.shading != Shading::Diffuse).then(|| widgets::name(&look.shading)),
        (look.map_space != MapSpace::Auto).then(|| widgets::name(&look.map_space)),
        look.flip_green.then(|| "Green flipped".into()),
        (!look.normal_maps).then(|| "No map".into()),
        side.original.then(|| "Before".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
