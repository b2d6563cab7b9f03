//! The look of the panels.

use egui::{Color32, Context, CornerRadius, Theme, vec2};

use crate::view::palette::Rgb;

pub const SOUND: Color32 = Color32::from_rgb(120, 205, 140);
pub const WARNING: Color32 = Color32::from_rgb(235, 185, 80);

pub fn color([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn apply_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(35, 38, 45);
        visuals.window_fill = Color32::from_rgb(41, 45, 53);
        visuals.selection.bg_fill = Color32::from_rgb(52, 98, 170);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        visuals.weak_text_color = Some(Color32::from_gray(150));
        let inactive = &mut visuals.widgets.inactive;
        (inactive.bg_fill, inactive.weak_bg_fill) = (Color32::from_rgb(62, 67, 78), Color32::from_rgb(52, 56, 66));
        (inactive.fg_stroke.color, inactive.corner_radius) = (Color32::from_gray(215), CornerRadius::same(3));
    });
}
