//! The egui panels. They edit [`Controls`] and return [`Action`]s, and never compute or wait.

mod axes;
mod dialogs;
mod findings_panel;
mod keys;
mod legend;
mod markers;
mod menu_bar;
mod settings_panel;
mod state;
mod status_bar;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;
mod widgets;

use egui::{CentralPanel, Panel, Rect, ScrollArea, Ui};

pub use state::{Action, Controls, Dialog, Edits, Model, Progress, Purpose, Shown};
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
        ScrollArea::vertical().show(ui, |ui| settings_panel::show(ui, controls, shown.model));
    });
    Panel::right("findings").resizable(false).exact_size(230.0).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| findings_panel::show(ui, controls, shown, &mut actions));
    });
    let viewport = CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, controls, shown)).inner;
    dialogs::show(ui, controls, &shown.name, &mut actions);
    Output { actions, viewport }
}
