//! The bar along the top.

use egui::{Align, Button, Layout, MenuBar, Ui};

use super::{Action, Controls, Dialog, Purpose, Shown, view_menu};
use crate::error::{printable_name, printable_path};
use crate::samples::Sample;

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown, actions: &mut Vec<Action>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        if ui.button("Open").on_hover_text("Open a mesh file, or drop one on the window (Ctrl+O)").clicked() {
            actions.push(Action::Choose(Purpose::Open));
        }
        ui.menu_button("Recent", |ui| recent(ui, controls, actions))
            .response
            .on_hover_text("Open an earlier file, or a whole folder");
        let samples = ui.menu_button("Samples", |ui| {
            for sample in Sample::ALL {
                if ui.button(sample.name).on_hover_text(sample.description).clicked() {
                    actions.push(Action::Open(sample.path()));
                }
            }
        });
        samples.response.on_hover_text("Open a built-in model");
        let buttons = [
            (
                "Save",
                "Write the edits into the file, changing nothing else (Ctrl+S)",
                shown.edits.unsaved,
                Action::Save,
            ),
            (
                "Save As",
                "Write the file with the edits under another name (Ctrl+Shift+S)",
                shown.model.is_some(),
                Action::Choose(Purpose::SaveAs),
            ),
            (
                "Export",
                "Write the model with the chosen normals as OBJ, STL, PLY, OFF, GLB or 3MF (Ctrl+E)",
                shown.model.is_some(),
                Action::Choose(Purpose::Export),
            ),
            ("Undo", "Take back the last edit (Ctrl+Z)", shown.edits.can_undo, Action::Undo),
            ("Redo", "Make that edit again (Ctrl+Shift+Z)", shown.edits.can_redo, Action::Redo),
        ];
        for (label, tooltip, enabled, action) in buttons {
            if ui.add_enabled(enabled, Button::new(label)).on_hover_text(tooltip).clicked() {
                actions.push(action);
            }
        }
        ui.add_enabled_ui(shown.model.is_some(), |ui| {
            let maps = ui.menu_button("Maps", |ui| {
                if ui
                    .button("Try an image")
                    .on_hover_text("Put a normal map or a texture on the model; dropping one does the same")
                    .clicked()
                {
                    actions.push(Action::Choose(Purpose::TryImage));
                }
                if ui
                    .button("Make from heights")
                    .on_hover_text("Turn a grey height image into this model's normal map")
                    .clicked()
                {
                    controls.dialog = Some(Dialog::MapFromHeight(Default::default()));
                }
                if ui.button("Bake").on_hover_text("Take this model's normal map from a more detailed mesh").clicked() {
                    controls.dialog = Some(Dialog::Bake(Default::default()));
                }
            });
            maps.response.on_hover_text("Try, make or bake a normal map");
            ui.menu_button("View", |ui| view_menu::show(ui, controls, actions))
                .response
                .on_hover_text("Standard views, the theme and screenshots");
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("?").on_hover_text("Keys and mouse (?)").clicked() {
                controls.dialog = Some(Dialog::Keys);
            }
        });
    });
}

fn recent(ui: &mut Ui, controls: &mut Controls, actions: &mut Vec<Action>) {
    for file in &controls.preferences.recent {
        let name = printable_name(file);
        if ui.button(name).on_hover_text(printable_path(file)).clicked() {
            actions.push(Action::Open(file.clone()));
        }
    }
    if !controls.preferences.recent.is_empty() {
        ui.separator();
        if ui.button("Forget these").on_hover_text("Empty this list").clicked() {
            controls.preferences.recent.clear();
        }
    }
    if ui.button("Open a folder").on_hover_text("Step through all its meshes with the arrow keys").clicked() {
        actions.push(Action::Choose(Purpose::OpenFolder));
    }
}
