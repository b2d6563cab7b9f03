//! The few things that cover the window.

use egui::{Grid, Id, Key, Modal, TextEdit, Ui};

use super::keys::{BINDINGS, MOUSE};
use super::{Action, Controls, Dialog};

pub fn show(ui: &Ui, controls: &mut Controls, actions: &mut Vec<Action>) {
    let Some(dialog) = &mut controls.dialog else { return };
    let modal = Modal::new(Id::unique(std::mem::discriminant(dialog))).show(ui.ctx(), |ui| {
        ui.set_width(400.0);
        match dialog {
            Dialog::Keys => key_sheet(ui),
            Dialog::Error(message) => error(ui, message),
            Dialog::TypePath(path) => type_path(ui, path, actions),
        }
    });
    if modal.should_close() {
        controls.dialog = None;
    }
}

/// A button that closes the dialog.
fn closing_button(ui: &mut Ui, label: &str) -> bool {
    let clicked = ui.button(label).clicked();
    if clicked {
        ui.close();
    }
    clicked
}

fn key_sheet(ui: &mut Ui) {
    ui.heading("Keys and mouse");
    let keys: Vec<_> = BINDINGS.iter().map(|binding| (binding.keys(ui), binding.meaning)).collect();
    Grid::new("keys").spacing([24.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
        for (input, meaning) in keys.into_iter().chain(MOUSE.map(|(input, meaning)| (input.to_owned(), meaning))) {
            ui.strong(input);
            ui.label(meaning);
            ui.end_row();
        }
    });
    closing_button(ui, "Close");
}

fn error(ui: &mut Ui, message: &str) {
    ui.heading("That did not work");
    ui.add(egui::Label::new(message).selectable(true));
    if !closing_button(ui, "Close") && ui.input(|input| input.key_pressed(Key::Enter)) {
        ui.close();
    }
}

fn type_path(ui: &mut Ui, path: &mut String, actions: &mut Vec<Action>) {
    let label = ui.label("This desktop offers no file dialog. Type the file's path:");
    ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY)).labelled_by(label.id).request_focus();
    ui.horizontal(|ui| {
        if (ui.button("OK").clicked() || ui.input(|input| input.key_pressed(Key::Enter))) && !path.trim().is_empty() {
            actions.push(Action::Open(path.trim().into()));
            ui.close();
        }
        closing_button(ui, "Cancel");
    });
}
