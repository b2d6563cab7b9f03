//! The model's parts and shells: hiding, isolating and framing them.

use std::ops::Range;

use egui::{Align, Button, Checkbox, Layout, RichText, Role, ScrollArea, Ui, WidgetInfo};

use super::controls::Movement;
use super::widgets::heading;
use super::{Controls, theme};
use crate::error::printable;
use crate::survey::{Form, Hidden, Outline, Tally};
use crate::wording::{counted, grouped};

const ROW: f32 = 18.0;

/// A part, or one of the shells of a part that has several.
struct Row {
    label: String,
    shells: Range<u32>,
    tally: Tally,
    is_indented: bool,
}

pub fn show(ui: &mut Ui, controls: &mut Controls, outline: &Outline) {
    if outline.shells.is_empty() {
        return;
    }
    heading(ui, "Outline", "");
    let mut shown = controls.hidden.shown(outline.shells.len());
    let before = shown.clone();
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        (spacing.interact_size.y, spacing.item_spacing, spacing.button_padding) =
            (ROW, egui::vec2(3.0, 1.0), egui::vec2(3.0, 0.0));
        let count = rows(outline).count();
        ScrollArea::vertical().id_salt("outline").max_height(8.5 * (ROW + 1.0)).show_rows(
            ui,
            ROW,
            count,
            |ui, range| {
                for (part, shell) in rows(outline).skip(range.start).take(range.len()) {
                    line(ui, controls, &row(outline, part, shell), &mut shown);
                }
            },
        );
    });
    if shown.contains(&false) && ui.button("Show all").on_hover_text("Bring back every hidden shell").clicked() {
        shown.fill(true);
    }
    if shown != before {
        controls.hidden = Hidden::from_shown(&shown);
    }
}

/// Each row's part and shell. A model of one nameless part shows only its shells.
fn rows(outline: &Outline) -> impl Iterator<Item = (usize, Option<u32>)> {
    outline.parts.iter().enumerate().flat_map(|(place, part)| {
        let has_own_row = outline.parts.len() > 1 || !part.name.is_empty();
        let shells = if has_own_row && part.shells.len() == 1 { 0..0 } else { part.shells.clone() };
        has_own_row.then_some((place, None)).into_iter().chain(shells.map(move |shell| (place, Some(shell))))
    })
}

fn row(outline: &Outline, place: usize, shell: Option<u32>) -> Row {
    let part = &outline.parts[place];
    let Some(number) = shell else {
        let label = match &*part.name {
            "" if part.shells.len() == 1 => row(outline, place, Some(part.shells.start)).label,
            "" => format!("Part {place}"),
            name => printable(name),
        };
        return Row { label, shells: part.shells.clone(), tally: part.tally, is_indented: false };
    };
    let shell = outline.shells[number as usize];
    Row {
        label: format!("{} {number}", noun(shell.form)),
        shells: number..number + 1,
        tally: shell.tally,
        is_indented: outline.parts.len() > 1 || !part.name.is_empty(),
    }
}

fn noun(form: Form) -> &'static str {
    match form {
        Form::Open => "Open shell",
        Form::Solid => "Solid",
        Form::Cavity => "Cavity",
        Form::Room => "Room",
    }
}

fn line(ui: &mut Ui, controls: &mut Controls, row: &Row, shown: &mut [bool]) {
    let (own, Tally { triangles, faults, bounds }) = (row.shells.start as usize..row.shells.end as usize, row.tally);
    ui.horizontal(|ui| {
        ui.add_space(if row.is_indented { 10.0 } else { 0.0 });
        let mut is_shown = shown[own.clone()].contains(&true);
        let check = ui.add(Checkbox::without_text(&mut is_shown)).on_hover_text("Show or hide it");
        check.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_shown, format!("Show {}", row.label)));
        if check.changed() {
            shown[own.clone()].fill(is_shown);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let only = ui.add(Button::new(RichText::new("Only").size(11.0))).on_hover_text("Hide everything else");
            only.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Only {}", row.label)));
            if only.clicked() {
                shown.iter_mut().enumerate().for_each(|(shell, is_shown)| *is_shown = own.contains(&shell));
            }
            ui.label(RichText::new(grouped(triangles)).size(11.0).weak()).on_hover_text(counted(
                triangles,
                "triangle",
                "triangles",
            ));
            if faults > 0 {
                let text = RichText::new(format!("{} of", grouped(faults))).size(11.0).color(theme::warning(ui));
                ui.label(text).on_hover_text(counted(faults, "face has a fault", "faces have faults"));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = Button::new(RichText::new(&row.label).size(12.0)).truncate().frame_when_inactive(false);
                if ui.add(name).on_hover_text(format!("Frame {}", row.label)).clicked() && !bounds.is_empty() {
                    controls.movement = Some(Movement::FrameBox(bounds));
                }
            });
        });
    });
}
