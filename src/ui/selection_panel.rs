//! The picked face or vertex, and reversing faces by hand.

use egui::{Button, CollapsingHeader, Grid, Key, Label, RichText, TextEdit, Ui};
use glam::DVec3;

use super::controls::Movement;
use super::widgets::{all_choices, heading, hint, key_cap, name, segmented};
use super::{Action, Controls, Model, Shown};
use crate::diagnose::Kind;
use crate::error::printable;
use crate::inspect::{CornerReport, Pick, Report, Selection};
use crate::wording::{counted, significant};

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown, actions: &mut Vec<Action>) {
    let Some(model) = shown.model.filter(|model| model.triangles > 0) else { return };
    heading(ui, "Selection", "");
    go_to_face(ui, controls, model);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label("In view");
        let choices = [
            ("All faces", "Select every face that is seen from here", false),
            ("Backs", "Select the faces whose backs are seen from here", true),
        ];
        for (label, tooltip, only_backs) in choices {
            if ui.button(label).on_hover_text(tooltip).clicked() {
                controls.selection = Some(Selection::Seen { sight: controls.sight(), only_backs });
            }
        }
    });
    let Some(selection) = &mut controls.selection else { return hint(ui, "Click a face or a vertex.") };
    if let Selection::Picked(_, reach) = selection {
        segmented(ui, reach, all_choices());
    }
    ui.horizontal(|ui| {
        let label =
            shown.selected.map_or("Reverse".into(), |count| format!("Reverse {}", counted(count, "face", "faces")));
        let button = ui.add_enabled(shown.selected.is_some_and(|count| count > 0), Button::new(label));
        if button.on_hover_text("Turn the selected faces over; nothing is saved yet").clicked() {
            actions.push(Action::Reverse);
        }
        key_cap(ui, "I");
    });
    if let Some(report) = shown.report.filter(|_| controls.pick().is_some()) {
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 15.0;
            describe(ui, controls, shown, report);
        });
    }
}

fn go_to_face(ui: &mut Ui, controls: &mut Controls, model: &Model) {
    let line = ui.horizontal(|ui| {
        let label = ui.label("Go to face");
        let field = ui.add(TextEdit::singleline(&mut controls.typed_face).hint_text("number").desired_width(90.0));
        field.labelled_by(label.id).on_hover_text("The file's own number for it, counted from 0; then press Enter")
    });
    let typed = controls.typed_face.trim().replace(',', "");
    match typed.parse().ok().and_then(|number| model.document.mesh().face_numbered(number)) {
        Some(face) if line.inner.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) => {
            controls.take_pick(Some(Pick { face, vertex: None }), false);
            controls.movement = Some(Movement::ToPick);
        }
        None if !typed.is_empty() => hint(ui, "The file has no such face."),
        _ => {}
    }
}

fn describe(ui: &mut Ui, controls: &mut Controls, shown: &Shown, report: &Report) {
    let is_vertex = report.pick.vertex.is_some();
    let marks = shown.survey.map(|survey| survey.marks(report.pick.face as usize));
    let winding = marks.map(|marks| match report.normal {
        None => "none: it has no area",
        _ if marks.has(Kind::InvertedFaces) => "inverted",
        _ if marks.has(Kind::UncertainOrientation) || marks.has(Kind::NonOrientable) => "uncertain",
        _ if marks.has(Kind::TwoSidedFaces) => "two-sided",
        _ => "right",
    });
    let named = |name: &str| Some(printable(name)).filter(|name| !name.is_empty());
    let facts = [
        ("Vertex", report.corners[0].vertex.filter(|_| is_vertex).map(|vertex| vertex.to_string())),
        ("Face", Some(report.file_face.to_string())),
        ("Part", named(&report.part)),
        ("Material", report.material.as_deref().and_then(named)),
        ("Position", Some(report.position.to_array().map(|value| value.to_string()).join(", "))),
        ("Area", Some(significant(report.area)).filter(|_| !is_vertex)),
        ("Winding", winding.map(str::to_owned)),
        ("Facing", report.normal.filter(|_| !is_vertex).map(|normal| vector(normal.as_dvec3()))),
    ];
    table(ui, "facts", facts);
    for (place, corner) in report.corners.iter().enumerate() {
        if is_vertex {
            table(ui, "vertex", corner_facts(corner));
            continue;
        }
        let vertex = corner.vertex.map_or(String::new(), |vertex| format!(", vertex {vertex}"));
        let title = RichText::new(format!("Corner {place}{vertex}")).size(11.5);
        CollapsingHeader::new(title)
            .id_salt(place)
            .default_open(place == 0)
            .show_unindented(ui, |ui| table(ui, "corner", corner_facts(corner)));
    }
    if is_vertex {
        ring(ui, controls, report);
    }
    if report.unlisted > 0 {
        hint(ui, &format!("and {} more", report.unlisted));
    }
}

fn corner_facts(corner: &CornerReport) -> [(&'static str, Option<String>); 4] {
    [
        ("UV", corner.uv.map(|uv| format!("{:.4}, {:.4}", uv.x, uv.y))),
        ("Stored", Some(corner.stored.map_or("no normal".into(), |normal| vector(normal.as_dvec3())))),
        ("Computed", Some(vector(corner.computed.as_dvec3()))),
        ("Apart", corner.degrees_apart().map(|degrees| format!("{degrees:.2}°"))),
    ]
}

fn ring(ui: &mut Ui, controls: &mut Controls, report: &Report) {
    let method = controls.side().look().normals.method;
    match report.ring.iter().any(|neighbour| neighbour.weight.is_some()) {
        true if controls.side().look().normals.uses_stored() => hint(ui, "Shares of the computed normal, by angle:"),
        true => hint(ui, &format!("Shares of the normal under {}:", name(&method))),
        false => hint(ui, &format!("{} does not weigh these faces:", name(&method))),
    }
    for neighbour in &report.ring {
        let share = match neighbour.weight {
            Some(0.0) => ": none, past a hard edge".into(),
            Some(weight) => format!(": {:.1}%", 100.0 * weight),
            None => String::new(),
        };
        let text = RichText::new(format!("Face {}{share}", neighbour.file_face)).size(11.5);
        let button = Button::new(text).small().frame_when_inactive(false);
        if ui.add(button).on_hover_text("Select this face").clicked() {
            controls.take_pick(Some(Pick { face: neighbour.face, vertex: None }), false);
        }
    }
}

fn vector(vector: DVec3) -> String {
    (vector + DVec3::ZERO).to_array().map(|value| format!("{value:.3}")).join(", ")
}

/// Rows with no value are left out.
fn table<const N: usize>(ui: &mut Ui, id: &str, rows: [(&str, Option<String>); N]) {
    Grid::new(id).num_columns(2).min_col_width(54.0).spacing([4.0, 1.0]).show(ui, |ui| {
        for (label, value) in rows.into_iter().filter_map(|(label, value)| Some((label, value?))) {
            ui.label(RichText::new(label).size(11.5).weak());
            ui.add(Label::new(RichText::new(value).size(11.5)).wrap().selectable(true));
            ui.end_row();
        }
    });
}
