//! The keyboard. One table drives both the handling and the sheet that lists it.

use egui::{Event, Key, Modifiers, Ui};

use super::controls::Movement;
use super::{Action, Controls, Dialog, Model, Purpose, Shown, inside_section};
use crate::view::{Cull, Standard, Vectors};

enum Effect {
    Edit(fn(&mut Controls)),
    OnModel(fn(&mut Controls, &Model)),
    Step(isize),
    StepFile(isize),
    Ask(Action),
}

pub struct Binding {
    modifiers: Modifiers,
    key: Key,
    pub meaning: &'static str,
    effect: Effect,
}

const fn plain(key: Key, meaning: &'static str, effect: Effect) -> Binding {
    Binding { modifiers: Modifiers::NONE, key, meaning, effect }
}

const fn command(key: Key, meaning: &'static str, effect: Effect) -> Binding {
    Binding { modifiers: Modifiers::COMMAND, key, meaning, effect }
}

const fn with_shift(key: Key, meaning: &'static str, effect: Effect) -> Binding {
    Binding { modifiers: Modifiers::COMMAND.plus(Modifiers::SHIFT), key, meaning, effect }
}

pub static BINDINGS: &[Binding] = &[
    plain(Key::S, "Faceted or smooth", Effect::Edit(|controls| controls.side_mut().faceted ^= true)),
    plain(Key::N, "Normal vectors", Effect::Edit(toggle_vectors)),
    plain(Key::C, "Culling: none, back, front", Effect::Edit(next_cull)),
    plain(Key::W, "Wireframe", Effect::Edit(|controls| controls.settings.wireframe ^= true)),
    plain(Key::H, "Hard edges", Effect::Edit(|controls| controls.settings.hard_edges ^= true)),
    plain(Key::V, "Split view", Effect::Edit(Controls::toggle_split)),
    plain(Key::T, "Texture panel", Effect::Edit(|controls| controls.shows_texture ^= true)),
    plain(Key::M, "Normal map", Effect::Edit(|controls| controls.side_mut().look.normal_maps ^= true)),
    plain(
        Key::F,
        "Frame the model",
        Effect::Edit(|controls| controls.movement = Some(Movement::Frame { at_once: false })),
    ),
    plain(Key::X, "Section", Effect::OnModel(inside_section::toggle)),
    plain(Key::Z, "Only the faults", Effect::Edit(|controls| controls.settings.see_through ^= true)),
    plain(Key::G, "Ground grid", Effect::Edit(|controls| controls.preferences.grid ^= true)),
    plain(Key::Num1, "From the front", Effect::Edit(|controls| controls.fly_to(Standard::Front))),
    plain(Key::Num3, "From the right", Effect::Edit(|controls| controls.fly_to(Standard::Right))),
    plain(Key::Num7, "From the top", Effect::Edit(|controls| controls.fly_to(Standard::Top))),
    plain(Key::Num0, "From the corner", Effect::Edit(|controls| controls.fly_to(Standard::Corner))),
    plain(Key::Num5, "Orthographic", Effect::Edit(|controls| controls.camera.ortho ^= true)),
    plain(Key::ArrowRight, "Next file", Effect::StepFile(1)),
    plain(Key::ArrowLeft, "Previous file", Effect::StepFile(-1)),
    plain(Key::I, "Reverse the selected faces", Effect::Ask(Action::Reverse)),
    plain(Key::R, "Fix", Effect::Ask(Action::Fix)),
    plain(Key::B, "Before or after the edits", Effect::Edit(|controls| controls.side_mut().original ^= true)),
    plain(Key::Period, "Next place of the finding", Effect::Step(1)),
    plain(Key::Comma, "Previous place", Effect::Step(-1)),
    plain(
        Key::Escape,
        "Select nothing",
        Effect::Edit(|controls| (controls.finding, controls.selection) = (None, None)),
    ),
    command(Key::O, "Open a file", Effect::Ask(Action::Choose(Purpose::Open))),
    command(Key::S, "Save", Effect::Ask(Action::Save)),
    with_shift(Key::S, "Save as", Effect::Ask(Action::Choose(Purpose::SaveAs))),
    command(Key::E, "Export", Effect::Ask(Action::Choose(Purpose::Export))),
    command(Key::Z, "Undo", Effect::Ask(Action::Undo)),
    with_shift(Key::Z, "Redo", Effect::Ask(Action::Redo)),
    command(Key::P, "Save a screenshot", Effect::Ask(Action::Choose(Purpose::Screenshot))),
    command(Key::R, "Copy the render command", Effect::Ask(Action::CopyCommand)),
    command(Key::Q, "Quit", Effect::Ask(Action::Quit)),
    plain(Key::Questionmark, "This list", Effect::Edit(|controls| controls.dialog = Some(Dialog::Keys))),
];

pub const MOUSE: [(&str, &str); 8] = [
    ("Click", "Select a face or vertex"),
    ("Shift click", "Select more"),
    ("Double click", "Turn round this point"),
    ("Drag, two fingers", "Orbit"),
    ("With Shift", "Pan"),
    ("Right drag", "Pan"),
    ("Wheel or pinch", "Zoom to the cursor"),
    ("Ctrl drag", "Move the light"),
];

impl Binding {
    pub fn keys(&self, ui: &Ui) -> String {
        match self.modifiers.is_none() {
            true if self.key == Key::ArrowLeft => "←".into(),
            true if self.key == Key::ArrowRight => "→".into(),
            true => self.key.symbol_or_name().to_owned(),
            false => ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(self.modifiers, self.key)),
        }
    }
}

pub fn handle(ui: &Ui, controls: &mut Controls, shown: &Shown, actions: &mut Vec<Action>) {
    if ui.ctx().text_edit_focused() || controls.dialog.as_ref().is_some_and(|dialog| *dialog != Dialog::Keys) {
        return;
    }
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, modifiers, pressed: true, .. } = event else { continue };
        let matches = |binding: &&Binding| binding.key == key && modifiers.matches_logically(binding.modifiers);
        match BINDINGS
            .iter()
            .filter(matches)
            .max_by_key(|binding| binding.modifiers.shift)
            .map(|binding| &binding.effect)
        {
            _ if key == Key::Questionmark && controls.dialog.is_some() => controls.dialog = None,
            Some(Effect::Edit(edit)) => edit(controls),
            Some(Effect::Step(step)) => controls.step_through(shown.spots.map_or(0, <[_]>::len), *step),
            Some(Effect::OnModel(edit)) => shown.model.into_iter().for_each(|model| edit(controls, model)),
            // A slider that has the focus takes the arrows itself.
            Some(Effect::StepFile(step)) => {
                actions.extend(shown.files.step(*step).filter(|_| ui.memory(|memory| memory.focused().is_none())))
            }
            Some(Effect::Ask(action)) => actions.push(action.clone()),
            None => {}
        }
    }
    controls.sides.iter_mut().for_each(|side| side.original &= shown.edits.can_undo);
}

fn toggle_vectors(controls: &mut Controls) {
    match std::mem::take(&mut controls.settings.vectors) {
        Vectors::None => controls.settings.vectors = controls.last_vectors,
        shown => controls.last_vectors = shown,
    }
}

fn next_cull(controls: &mut Controls) {
    controls.settings.cull = match controls.settings.cull {
        Cull::None => Cull::Back,
        Cull::Back => Cull::Front,
        Cull::Front => Cull::None,
    };
}
