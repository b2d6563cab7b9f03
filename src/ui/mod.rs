//! The egui panels. They edit [`Controls`] and return [`Action`]s, and never compute or wait.

mod action;
mod axes;
mod compare_section;
mod contour_panel;
mod dialogs;
mod divider;
mod findings_panel;
mod keys;
mod legend;
mod map_section;
mod markers;
mod menu_bar;
mod normals_section;
mod settings_panel;
mod source_section;
mod state;
mod status_bar;
#[cfg(test)]
mod tests;
mod texture_panel;
mod theme;
mod viewport;
mod widgets;

use egui::{CentralPanel, Panel, Rect, ScrollArea, Ui};

pub use action::{Action, Dialog, Purpose};
pub use state::{Controls, Edits, Model, Progress, Shown};
pub use theme::apply_theme;

/// What one pass over the panels gives.
pub struct Output {
    pub actions: Vec<Action>,
    /// Where the model's picture goes, in points.
    pub viewport: Rect,
}

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown) -> Output {
    let mut actions = Vec::new();
    keys::handle(ui, controls, shown, &mut actions);
    Panel::top("menu").show(ui, |ui| menu_bar::show(ui, controls, shown, &mut actions));
    Panel::bottom("status").show(ui, |ui| status_bar::show(ui, shown));
    Panel::left("settings").resizable(false).exact_size(240.0).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| settings_panel::show(ui, controls, shown, &mut actions));
    });
    Panel::right("findings").resizable(false).exact_size(230.0).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| {
            findings_panel::show(ui, controls, shown, &mut actions);
            compare_section::show(ui, controls, shown);
        });
    });
    let viewport = CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, controls, shown)).inner;
    if let Some(map) = shown.model.and_then(|model| model.maps.get(controls.map)) {
        texture_panel::show(ui, viewport, controls, map);
    }
    shown.model.into_iter().for_each(|model| contour_panel::show(ui, viewport, &model.document));
    dialogs::show(ui, controls, &shown.name, &mut actions);
    Output { actions, viewport }
}
