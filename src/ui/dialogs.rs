//! The few things that cover the window.

use egui::{Grid, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};

use super::keys::{BINDINGS, MOUSE};
use super::widgets::{slider, switch, whole_slider};
use super::{Action, Controls, Dialog, Purpose};
use crate::normal_map::{BakeOptions, HeightOptions};

pub fn show(ui: &Ui, controls: &mut Controls, name: &str, actions: &mut Vec<Action>) {
    let Some(dialog) = &mut controls.dialog else { return };
    let asked_before = actions.len();
    let mut follow_up = None;
    let modal = Modal::new(Id::unique(std::mem::discriminant(dialog))).show(ui.ctx(), |ui| {
        ui.set_width(if *dialog == Dialog::Keys { 590.0 } else { 400.0 });
        match dialog {
            Dialog::Keys => key_sheet(ui),
            Dialog::Error(message) => error(ui, message),
            Dialog::TypePath(purpose, path) => follow_up = type_path(ui, *purpose, path, actions),
            Dialog::MapFromHeight(options) => map_from_height(ui, options, actions),
            Dialog::Bake(options) => bake(ui, options, actions),
            Dialog::Replace(action) => {
                question(ui, "That file exists. Replace it?", [("Replace", action.clone())], actions)
            }
            Dialog::ChangedOnDisk => {
                let text = format!("{name}, or a file that it uses, has changed on disk. Reloading drops your unsaved edits. If you cancel, Export can still write them to a new file.");
                question(ui, &text, [("Reload", Action::Reload)], actions);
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
    let keys = BINDINGS.iter().map(|binding| (binding.keys(ui), binding.meaning));
    let all: Vec<_> = keys.chain(MOUSE.map(|(input, meaning)| (input.to_owned(), meaning))).collect();
    let (left, right) = all.split_at(all.len().div_ceil(2));
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 110.0).show(ui, |ui| {
        Grid::new("keys").spacing([14.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
            for (row, first) in left.iter().enumerate() {
                for (input, meaning) in [first].into_iter().chain(right.get(row)) {
                    ui.label(RichText::new(input).monospace().strong());
                    ui.label(*meaning);
                }
                ui.end_row();
            }
        });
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
    if !text.is_empty() {
        ui.label(RichText::new(text).size(15.0));
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        actions.extend(answers.into_iter().filter(|(label, _)| closing_button(ui, label)).map(|(_, action)| action));
        closing_button(ui, "Cancel");
    });
}

fn map_from_height(ui: &mut Ui, options: &mut HeightOptions, actions: &mut Vec<Action>) {
    ui.heading("Make a normal map from heights");
    slider(
        ui,
        "Strength",
        &mut options.strength,
        -8.0..=8.0,
        "×",
        "At 1, white stands 1/32 of the image's width above black",
    );
    switch(ui, &mut options.tile, "The image repeats", "", "Differences reach round its edges");
    question(ui, "", [("Choose the height image", Action::Choose(Purpose::MapFromHeight(*options)))], actions);
}

fn bake(ui: &mut Ui, options: &mut BakeOptions, actions: &mut Vec<Action>) {
    ui.heading("Bake on to this model");
    whole_slider(ui, "Size", &mut options.size, 64..=8192, "The map's width and height");
    whole_slider(ui, "Samples", &mut options.samples, 1..=4, "Rays along each side of a texel");
    whole_slider(ui, "Padding", &mut options.padding, 0..=64, "Texels filled round each UV island");
    let mut automatic = options.distance.is_none();
    switch(
        ui,
        &mut automatic,
        "Rays reach 5% of the model's size",
        "",
        "Turn off to give a distance in the file's units",
    );
    options.distance = (!automatic).then(|| options.distance.unwrap_or(0.1));
    if let Some(distance) = &mut options.distance {
        slider(ui, "Distance", distance, 0.001..=1000.0, "", "How far above and below the model to look");
    }
    switch(ui, &mut options.deep, "16 bits a channel", "", "Smoother, and twice the size");
    question(ui, "", [("Choose the detailed mesh", Action::Choose(Purpose::Bake(*options)))], actions);
}

/// Returns the question that must be asked next, if any.
fn type_path(ui: &mut Ui, purpose: Purpose, path: &mut String, actions: &mut Vec<Action>) -> Option<Dialog> {
    let label = ui.label("This desktop offers no file dialog. Type the file's path:");
    let field = ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY)).labelled_by(label.id);
    field.request_focus();
    let buttons = ui.horizontal(|ui| {
        let confirmed = ui.button("OK").clicked() || ui.input(|input| input.key_pressed(Key::Enter));
        closing_button(ui, "Cancel");
        confirmed
    });
    let path =
        Some(std::path::PathBuf::from(path.trim())).filter(|path| buttons.inner && !path.as_os_str().is_empty())?;
    // Or it would swallow the keys of the next frame.
    field.surrender_focus();
    ui.close();
    if purpose.writes() && path.exists() {
        return Some(Dialog::Replace(purpose.action(path)));
    }
    actions.push(purpose.action(path));
    None
}
