//! Looking inside the model: the section plane, and the see-through view.

use egui::{Slider, Ui};

use super::widgets::{all_choices, heading, row, segmented, switch};
use super::{Controls, Model};
use crate::view::{Axis, Section};

pub fn show(ui: &mut Ui, controls: &mut Controls, model: &Model) {
    heading(ui, "Inside", "");
    switch(ui, &mut controls.settings.see_through, "Only the faults", "Z", "See through the model to its faults");
    if switch(
        ui,
        &mut controls.settings.section.is_some(),
        "Section",
        "X",
        "Cut away part of the model, to see its walls and cavities",
    ) {
        toggle(controls, model);
    }
    let Some(mut section) = controls.settings.section else { return };
    let mut axis = section.axis;
    segmented(ui, &mut axis, all_choices());
    if axis != section.axis {
        section = through_middle(axis, controls, model);
    }
    let (middle, reach) = extent(axis, model);
    let slider = |ui: &mut Ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 70.0;
        ui.add(Slider::new(&mut section.at, middle - reach..=middle + reach).clamping(egui::SliderClamping::Never))
    };
    row(ui, "Plane", slider).on_hover_text("Where the plane stands, in the file's units");
    switch(ui, &mut section.flipped, "Keep the other side", "", "Cut away what is now shown");
    controls.settings.section = Some(section);
}

/// A new section faces the camera as nearly as an axis can.
pub fn toggle(controls: &mut Controls, model: &Model) {
    let facing = [Axis::X, Axis::Y, Axis::Z][controls.camera.model_from_view().z_axis.abs().max_position()];
    controls.settings.section = controls.settings.section.is_none().then(|| through_middle(facing, controls, model));
}

fn through_middle(axis: Axis, controls: &Controls, model: &Model) -> Section {
    let flipped = axis != Axis::View && controls.camera.model_from_view().z_axis[axis as usize] < 0.0;
    Section { axis, flipped, at: extent(axis, model).0 }
}

/// The model's middle along an axis, and a little more than half its size.
fn extent(axis: Axis, model: &Model) -> (f64, f64) {
    let (bounds, k) = (model.bounds, axis as usize);
    match axis {
        Axis::View => (0.0, bounds.diagonal() / 2.0),
        _ => (
            model.document.mesh().origin[k] + f64::from(bounds.center()[k]),
            0.505 * f64::from(bounds.max[k] - bounds.min[k]).max(0.0),
        ),
    }
}
