//! The bar along the top.

use egui::{Align, Layout, MenuBar, Ui};

use super::{Action, Controls, Dialog};
use crate::sources::Sample;

pub fn show(ui: &mut Ui, controls: &mut Controls, actions: &mut Vec<Action>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        if ui.button("Open").on_hover_text("Open a mesh file, or drop one on the window (Ctrl+O)").clicked() {
            actions.push(Action::ChooseFile);
        }
        let samples = ui.menu_button("Samples", |ui| {
            for sample in Sample::ALL {
                if ui.button(sample.name).on_hover_text(sample.description).clicked() {
                    actions.push(Action::Open(sample.path()));
                }
            }
        });
        samples.response.on_hover_text("Open a built-in model");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("?").on_hover_text("Keys and mouse (?)").clicked() {
                controls.dialog = Some(Dialog::Keys);
            }
        });
    });
}
