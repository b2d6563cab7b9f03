//! The egui panels. They edit [`Controls`] and return [`Action`]s, and never compute or wait.

mod action;
mod axes;
mod compare_section;
mod contour_panel;
mod controls;
mod dialogs;
mod divider;
mod files_panel;
mod findings_panel;
mod inside_section;
mod keys;
mod legend;
mod map_section;
mod markers;
mod menu_bar;
mod navigation;
mod normals_section;
mod outline_panel;
mod pick_marks;
mod selection_panel;
mod settings_panel;
mod shown;
mod source_section;
mod status_bar;
#[cfg(test)]
mod tests;
mod texture_panel;
mod theme;
mod view_menu;
mod viewport;
mod widgets;

use egui::{CentralPanel, Panel, ScrollArea, Ui};

pub use action::{Action, Click, Dialog, Purpose};
pub use controls::Controls;
pub use files_panel::{Files, Verdict};
pub use shown::{Edits, Model, Progress, Shown};
pub use theme::{apply_theme, panel_color};

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown) -> Vec<Action> {
    let mut actions = Vec::new();
    theme::choose(ui.ctx(), controls.preferences.theme);
    keys::handle(ui, controls, shown, &mut actions);
    Panel::top("menu").show(ui, |ui| menu_bar::show(ui, controls, shown, &mut actions));
    Panel::bottom("status").show(ui, |ui| status_bar::show(ui, shown, &mut actions));
    Panel::left("settings").resizable(false).exact_size(240.0).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| settings_panel::show(ui, controls, shown, &mut actions));
    });
    Panel::right("findings").resizable(false).exact_size(230.0).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| {
            files_panel::show(ui, shown.files, &mut actions);
            findings_panel::show(ui, controls, shown, &mut actions);
            selection_panel::show(ui, controls, shown, &mut actions);
            shown.survey.into_iter().for_each(|survey| outline_panel::show(ui, controls, &survey.outline));
            compare_section::show(ui, controls, shown);
        });
    });
    let viewport = CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, controls, shown, &mut actions)).inner;
    if let Some(map) = shown.model.and_then(|model| model.maps.get(controls.map)) {
        texture_panel::show(ui, viewport, controls, map);
    }
    shown.model.into_iter().for_each(|model| contour_panel::show(ui, viewport, &model.document));
    dialogs::show(ui, controls, &shown.name, &mut actions);
    actions
}
