//! The controls of a model that is made, not read.

use egui::Ui;

use super::Model;
use super::widgets::{heading, slider, whole_slider};
use crate::OpenOptions;
use crate::samples::Sample;

pub fn show(ui: &mut Ui, options: &mut OpenOptions, model: &Model) {
    if Sample::named_by(model.document.path()).is_some_and(|sample| sample.is_ok_and(|sample| sample.is_adjustable())) {
        heading(ui, "Shape", "");
        whole_slider(ui, "Faces", &mut options.shape.resolution, 4..=512, "The number of faces round the shape");
        slider(
            ui,
            "Uneven",
            &mut options.shape.irregularity,
            0.0..=1.0,
            "",
            "How far vertices are moved along the surface",
        );
    }
}
