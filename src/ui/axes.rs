//! The axes in the viewport's corner. Clicking an end looks from that side.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::{Controls, theme, widgets};
use crate::view::{Side, palette};

const REACH: f32 = 30.0;
const KNOB: f32 = 8.0;

pub fn show(ui: &Ui, viewport: Rect, controls: &mut Controls) {
    let center = viewport.left_bottom() + vec2(52.0, -52.0);
    let view_from_model = controls.camera.model_from_view().transpose();
    let seen = |(place, side): (usize, Side)| Some((place, side, (view_from_model * side.direction()?).as_vec3()));
    let mut ends: Vec<_> = Side::ON_AXES.into_iter().enumerate().filter_map(seen).collect();
    ends.sort_by(|a, b| a.2.z.total_cmp(&b.2.z));
    for (place, side, direction) in ends {
        let (color, end) = (theme::color(palette::AXES[place / 2]), center + vec2(direction.x, -direction.y) * REACH);
        let label = format!("Look from {}", widgets::name(&side));
        let knob = ui.interact(
            Rect::from_center_size(end, egui::Vec2::splat(2.0 * KNOB)),
            ui.scope_id().with(place),
            Sense::click(),
        );
        knob.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        let radius = if knob.hovered() { KNOB + 1.5 } else { KNOB };
        if place % 2 == 0 {
            ui.painter().line_segment([center, end], Stroke::new(2.0, color));
            ui.painter().circle_filled(end, radius, color);
            ui.painter().text(
                end,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][place / 2],
                FontId::proportional(11.0),
                Color32::BLACK,
            );
        } else {
            ui.painter().circle_filled(end, radius - 3.0, color.gamma_multiply(0.45));
        }
        if knob.on_hover_text(label).clicked() {
            controls.fly(|camera| camera.move_to_side(side));
            ui.ctx().request_repaint();
        }
    }
}
