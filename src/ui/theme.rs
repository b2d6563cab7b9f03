//! The look of the panels.

use egui::{Color32, Context, CornerRadius, Theme, Ui, vec2};

use crate::view::{self, palette::Rgb};

pub fn color([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn sound(ui: &Ui) -> Color32 {
    color(if ui.visuals().dark_mode { [120, 205, 140] } else { [20, 120, 55] })
}

pub fn warning(ui: &Ui) -> Color32 {
    color(if ui.visuals().dark_mode { [235, 185, 80] } else { [160, 100, 0] })
}

/// The window is cleared to this, which is far quicker than filling each panel.
pub fn panel_color(theme: view::Theme) -> Color32 {
    color(if theme == view::Theme::Dark { [35, 38, 45] } else { [238, 240, 244] })
}

pub fn choose(context: &Context, theme: view::Theme) {
    context.set_theme(if theme == view::Theme::Dark { Theme::Dark } else { Theme::Light });
}

pub fn apply_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        let (is_dark, visuals) = (style.visuals.dark_mode, &mut style.visuals);
        let either = |dark: Rgb, light: Rgb| color(if is_dark { dark } else { light });
        visuals.panel_fill = Color32::TRANSPARENT;
        visuals.window_fill = either([41, 45, 53], [248, 249, 251]);
        visuals.selection.bg_fill = color([52, 98, 170]);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = either([200; 3], [45; 3]);
        visuals.weak_text_color = Some(either([150; 3], [100; 3]));
        // A cursor that blinks would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let inactive = &mut visuals.widgets.inactive;
        (inactive.bg_fill, inactive.weak_bg_fill) =
            (either([62, 67, 78], [205, 210, 220]), either([52, 56, 66], [218, 222, 230]));
        (inactive.fg_stroke.color, inactive.corner_radius) = (either([215; 3], [30; 3]), CornerRadius::same(3));
    });
}
