//! The model's picture, and what is drawn over it.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo};

use super::{Action, Click, Controls, Shown, axes, divider, legend, markers, navigation, pick_marks};

/// Returns the picture's place.
pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown, actions: &mut Vec<Action>) -> Rect {
    let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The model"));
    controls.viewport = rect;
    ui.set_clip_rect(rect);
    let Some(model) = shown.model.filter(|_| rect.is_positive()) else {
        let [red, green, blue, _] = controls.drawn_settings().background();
        ui.painter().rect_filled(rect, 0.0, Color32::from_rgb(red, green, blue));
        let text =
            shown.progress.as_ref().map_or("Drop a mesh here, or choose Open or Samples", |progress| &progress.label);
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(16.0),
            ui.visuals().weak_text_color(),
        );
        return rect;
    };
    actions.extend(click(ui, &response));
    navigation::by_hand(ui, &response, controls, model);
    navigation::advance(ui, rect, controls, model, shown);
    markers::show(ui, controls, model, shown.spots.unwrap_or(shown.fault_spots));
    shown.report.into_iter().for_each(|report| pick_marks::show(ui, controls, model, report));
    axes::show(ui, rect, controls);
    legend::show(ui, rect, controls, shown);
    divider::show(ui, rect, controls);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(150));
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            FontId::proportional(20.0),
            Color32::WHITE,
        );
    }
    rect
}

fn click(ui: &Ui, response: &Response) -> Option<Action> {
    let place = (response.interact_pointer_pos().filter(|_| response.clicked())? - response.rect.center()) * 2.0
        / response.rect.size();
    let click = match ui.input(|input| input.modifiers.shift) {
        true => Click::Add,
        false if response.double_clicked() => Click::Pivot,
        false => Click::Select,
    };
    Some(Action::Click(glam::dvec2(place.x.into(), (-place.y).into()), click))
}
