//! The few things that cover the window.

use egui::{Grid, Id, Key, Modal, TextEdit, Ui};

use super::keys::{BINDINGS, MOUSE};
use super::{Action, Controls, Dialog, Purpose};

pub fn show(ui: &Ui, controls: &mut Controls, name: &str, actions: &mut Vec<Action>) {
    let Some(dialog) = &mut controls.dialog else { return };
    let asked_before = actions.len();
    let mut follow_up = None;
    let modal = Modal::new(Id::unique(std::mem::discriminant(dialog))).show(ui.ctx(), |ui| {
        ui.set_width(400.0);
        match dialog {
            Dialog::Keys => key_sheet(ui),
            Dialog::Error(message) => error(ui, message),
            Dialog::TypePath(purpose, path) => follow_up = type_path(ui, *purpose, path, actions),
            Dialog::Replace(action) => {
                question(ui, "That file exists. Replace it?", [("Replace", action.clone())], actions)
            }
            Dialog::Unsaved(action) => {
                let answers = [
                    ("Save", Action::SaveAnd(action.clone().into())),
                    ("Discard", Action::DiscardAnd(action.clone().into())),
                ];
                question(ui, &format!("Save the edits to {name}?"), answers, actions);
            }
        }
    });
    if modal.should_close() {
        if follow_up.is_none() && actions.len() == asked_before {
            actions.push(Action::Cancel);
        }
        controls.dialog = follow_up;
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

fn question<const N: usize>(ui: &mut Ui, text: &str, answers: [(&str, Action); N], actions: &mut Vec<Action>) {
    ui.label(egui::RichText::new(text).size(15.0));
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        actions.extend(answers.into_iter().filter(|(label, _)| closing_button(ui, label)).map(|(_, action)| action));
        closing_button(ui, "Cancel");
    });
}

/// Returns the question that must be asked next, if any.
fn type_path(ui: &mut Ui, purpose: Purpose, path: &mut String, actions: &mut Vec<Action>) -> Option<Dialog> {
    let label = ui.label("This desktop offers no file dialog. Type the file's path:");
    ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY)).labelled_by(label.id).request_focus();
    let buttons = ui.horizontal(|ui| {
        let confirmed = ui.button("OK").clicked() || ui.input(|input| input.key_pressed(Key::Enter));
        closing_button(ui, "Cancel");
        confirmed
    });
    let path =
        Some(std::path::PathBuf::from(path.trim())).filter(|path| buttons.inner && !path.as_os_str().is_empty())?;
    ui.close();
    if purpose != Purpose::Open && path.exists() {
        return Some(Dialog::Replace(purpose.action(path)));
    }
    actions.push(purpose.action(path));
    None
}
