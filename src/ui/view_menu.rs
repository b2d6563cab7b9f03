//! The menu of views, themes and ways to keep the picture.

use egui::{Button, Ui};

use super::widgets::{all_choices, segmented, switch};
use super::{Action, Controls, Purpose};
use crate::mesh::Up;
use crate::view::Standard;

pub fn show(ui: &mut Ui, controls: &mut Controls, actions: &mut Vec<Action>) {
    ui.set_width(220.0);
    let views = [
        (Standard::Front, "1"),
        (Standard::Back, ""),
        (Standard::Right, "3"),
        (Standard::Left, ""),
        (Standard::Top, "7"),
        (Standard::Bottom, ""),
        (Standard::Corner, "0"),
    ];
    for (view, key) in views {
        if ui.add(Button::new(format!("{view:?}")).shortcut_text(key)).on_hover_text("Look from this side").clicked() {
            controls.fly_to(view);
        }
    }
    ui.separator();
    switch(ui, &mut controls.camera.ortho, "Orthographic", "5", "Draw without perspective");
    switch(ui, &mut controls.preferences.grid, "Ground grid", "G", "Draw a grid under the model");
    let up = |axis: Up| (axis, format!("{axis:?} is up"), "The axis that the camera turns round".to_owned());
    segmented(ui, &mut controls.camera.up, vec![up(Up::Y), up(Up::Z)]);
    segmented(ui, &mut controls.preferences.theme, all_choices());
    ui.separator();
    let keepers = [
        ("Save a screenshot", "Write the model's picture to a PNG file (Ctrl+P)", Action::Choose(Purpose::Screenshot)),
        ("Copy the render command", "Copy the command line that draws this view (Ctrl+R)", Action::CopyCommand),
    ];
    for (label, tooltip, action) in keepers {
        if ui.button(label).on_hover_text(tooltip).clicked() {
            actions.push(action);
        }
    }
}
