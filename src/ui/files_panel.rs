//! The list of files, when several are open.

use std::path::PathBuf;

use egui::{Button, RichText, ScrollArea, Ui};

use super::widgets::heading;
use super::{Action, theme};
use crate::diagnose::Diagnosis;
use crate::error::{printable_name, printable_path};
use crate::view::palette;
use crate::wording::grouped;

const ROW: f32 = 18.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Unknown,
    Sound,
    Faulty,
    Unreadable,
}

impl Verdict {
    pub fn of(diagnosis: &Diagnosis) -> Self {
        if diagnosis.has_errors() { Self::Faulty } else { Self::Sound }
    }
}

#[derive(Default, Clone, Copy)]
pub struct Files<'a> {
    pub paths: &'a [PathBuf],
    pub verdicts: &'a [Verdict],
    pub present: usize,
}

impl Files<'_> {
    /// Opens the file so many places on, going round at the ends.
    pub(super) fn step(&self, step: isize) -> Option<Action> {
        let place =
            (self.paths.len() > 1).then(|| (self.present as isize + step).rem_euclid(self.paths.len() as isize))?;
        Some(Action::Open(self.paths[place as usize].clone()))
    }
}

pub fn show(ui: &mut Ui, files: Files, actions: &mut Vec<Action>) {
    if files.paths.len() < 2 {
        return;
    }
    let faulty =
        files.verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Faulty | Verdict::Unreadable)).count();
    let title =
        format!("File {} of {} · {} faulty", grouped(files.present + 1), grouped(files.paths.len()), grouped(faulty));
    heading(ui, &title, "← →");
    ui.scope(|ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.y) =
            (ROW, 0.0, 0.0);
        let mut list = ScrollArea::vertical().id_salt("files").max_height(5.5 * ROW).auto_shrink([false, true]);
        let last_present = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.scope_id(), 0), files.present));
        if last_present != files.present {
            list = list.vertical_scroll_offset((files.present as f32 - 2.0).max(0.0) * ROW);
        }
        list.show_rows(ui, ROW, files.paths.len(), |ui, places| {
            for (place, path) in places.map(|place| (place, &files.paths[place])) {
                let (word, color) = match files.verdicts[place] {
                    Verdict::Unknown => ("…", ui.visuals().weak_text_color()),
                    Verdict::Sound => ("sound", theme::sound(ui)),
                    Verdict::Faulty => ("faulty", theme::color(palette::BACK_FACE)),
                    Verdict::Unreadable => ("unreadable", theme::warning(ui)),
                };
                let name = RichText::new(printable_name(path)).size(12.0);
                let button = Button::new(name).right_text(RichText::new(word).size(11.0).color(color)).truncate();
                let fill =
                    if place == files.present { ui.visuals().extreme_bg_color } else { egui::Color32::TRANSPARENT };
                let button = ui.add_sized([ui.available_width(), ROW], button.fill(fill));
                if button.on_hover_text(printable_path(path)).clicked() {
                    actions.push(Action::Open(path.clone()));
                }
            }
        });
    });
}
