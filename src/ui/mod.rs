//! The egui panels. They edit [`Controls`] and return [`Action`]s, and never compute or wait.

mod axes;
mod dialogs;
mod keys;
mod legend;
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

pub use state::{Action, Controls, Dialog, Model, Progress, Shown};
pub use theme::apply_theme;

/// What one pass over the panels gives.
pub struct Output {
    pub actions: Vec<Action>,
    /// Where the model's picture goes, in points.
    pub viewport: Rect,
}

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown) -> Output {
    let mut actions = Vec::new();
    keys::handle(ui, controls, &mut actions);
    Panel::top("menu").show(ui, |ui| menu_bar::show(ui, controls, &mut actions));
    Panel::bottom("status").show(ui, |ui| status_bar::show(ui, shown));
    Panel::left("settings").resizable(false).exact_size(240.0).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| settings_panel::show(ui, controls, shown.model));
    });
    let viewport = CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, controls, shown)).inner;
    dialogs::show(ui, controls, &mut actions);
    Output { actions, viewport }
}
