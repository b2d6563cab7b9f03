//! The right panel: what is wrong, where, and the repair.

use egui::{Align, Button, Color32, Frame, Layout, RichText, Sense, Shape, Stroke, Ui, vec2};

use super::controls::Chosen;
use super::widgets::{heading, hint, key_cap, segmented};
use super::{Action, Controls, Shown, theme};
use crate::diagnose::{Diagnosis, Finding, Kind, Severity};
use crate::normal_map::{Convention, Conversion};
use crate::orient::Nested;
use crate::view::palette;
use crate::wording::grouped;

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown, actions: &mut Vec<Action>) {
    heading(ui, "Findings", "");
    if shown.edits.can_undo {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                key_cap(ui, "B");
                let after = (false, "After".into(), "The model with your edits".into());
                let before = (true, "Before".into(), "The model as it was read".into());
                ui.vertical(|ui| segmented(ui, &mut controls.side_mut().original, vec![before, after]));
            });
        });
    }
    match shown.survey {
        Some(survey) => findings(ui, controls, shown, &survey.diagnosis, actions),
        None if shown.model.is_some() => hint(ui, "Checking…"),
        None => {}
    }
    ui.add_space(8.0);
    ui.collapsing("What the model is", |ui| {
        ui.checkbox(&mut controls.orient.interior, "A room, seen from inside")
            .on_hover_text("Its outermost shell should face inward");
        let mut cavities = controls.orient.nested == Nested::Cavities;
        ui.checkbox(&mut cavities, "Nested shells are cavities")
            .on_hover_text("Every shell inside a solid should face inward");
        controls.orient.nested = if cavities { Nested::Cavities } else { Nested::Keep };
    });
}

fn findings(ui: &mut Ui, controls: &mut Controls, shown: &Shown, diagnosis: &Diagnosis, actions: &mut Vec<Action>) {
    if !diagnosis.has_errors() {
        ui.label(RichText::new("No errors").color(theme::sound(ui)).size(14.0));
    }
    if !diagnosis.repair.is_empty() && !controls.side().original {
        let button = Button::new(RichText::new("Fix").color(Color32::WHITE)).fill(ui.visuals().selection.bg_fill);
        let tooltip = "Reverse the inverted faces and correct the stored normals; nothing is saved yet (R)";
        if ui.add_sized([ui.available_width(), 26.0], button).on_hover_text(tooltip).clicked() {
            actions.push(Action::Fix);
        }
    }
    for finding in &diagnosis.findings {
        let selected = controls.finding.is_some_and(|chosen| chosen.kind == finding.kind);
        let fill = if selected { ui.visuals().extreme_bg_color } else { Color32::TRANSPARENT };
        Frame::new().fill(fill).corner_radius(4).inner_margin(3).show(ui, |ui| {
            ui.set_width(ui.available_width());
            if title(ui, finding, selected) {
                controls.select((!selected).then_some(Chosen { kind: finding.kind, spot: None }));
            }
            if selected {
                hint(ui, finding.kind.explanation());
                stepper(ui, controls, shown);
            }
            if finding.kind == Kind::DirectxMapInGltf {
                flip_button(ui, controls, shown, finding, actions);
            }
        });
    }
}

/// Fix leaves images alone, so the cure stands beside the finding.
fn flip_button(ui: &mut Ui, controls: &mut Controls, shown: &Shown, finding: &Finding, actions: &mut Vec<Action>) {
    let mut maps = shown.model.into_iter().flat_map(|model| &model.maps);
    let wrong =
        maps.position(|map| map.report.convention == Convention::DirectX && finding.images.contains(&map.image.name));
    if let Some(map) = wrong
        && ui
            .button("Flip its green")
            .on_hover_text("Show the map as glTF means it; Save then writes the new image")
            .clicked()
    {
        controls.map = map;
        actions.push(Action::ConvertMap(Conversion { flip_green: true, ..Conversion::default() }));
    }
}

/// Returns whether it was clicked.
fn title(ui: &mut Ui, finding: &Finding, selected: bool) -> bool {
    let row = ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        severity_mark(ui, finding.kind.severity());
        let button = Button::new(finding.message()).wrap().frame_when_inactive(false);
        ui.add(button).on_hover_text(if selected { "Stop showing them" } else { "Show them on the model" })
    });
    row.inner.clicked()
}

/// Each severity has its own shape as well as its colour.
fn severity_mark(ui: &mut Ui, severity: Severity) {
    let (rect, response) = ui.allocate_exact_size(vec2(14.0, 22.0), Sense::hover());
    let center = rect.center();
    ui.painter().add(match severity {
        Severity::Error => Shape::circle_filled(center, 5.0, theme::color(palette::BACK_FACE)),
        Severity::Warning => Shape::convex_polygon(
            [vec2(0.0, -5.5), vec2(6.0, 4.5), vec2(-6.0, 4.5)].map(|corner| center + corner).into(),
            theme::warning(ui),
            Stroke::NONE,
        ),
        Severity::Note => Shape::circle_stroke(center, 4.0, Stroke::new(1.5, Color32::GRAY)),
    });
    response.on_hover_text(format!("{severity:?}"));
}

fn stepper(ui: &mut Ui, controls: &mut Controls, shown: &Shown) {
    let Some(spots) = shown.spots.filter(|spots| !spots.is_empty()) else { return };
    let present = controls.finding.and_then(|chosen| chosen.spot).or((spots.len() == 1).then_some(0));
    hint(
        ui,
        &match present.and_then(|place| Some((place, spots.get(place)?))) {
            Some((place, spot)) => {
                format!(
                    "Place {} of {}, at face {}",
                    grouped(place + 1),
                    grouped(spots.len()),
                    shown.model.map_or(spot.face, |model| model.document.mesh().file_face(spot.face))
                )
            }
            None => format!("In {} places", grouped(spots.len())),
        },
    );
    if spots.len() > 1 {
        ui.horizontal(|ui| {
            for (label, tooltip, step) in
                [("Previous", "Fly to the place before (,)", -1), ("Next", "Fly to the next place (.)", 1)]
            {
                if ui.button(label).on_hover_text(tooltip).clicked() {
                    controls.step_through(spots.len(), step);
                }
            }
        });
    }
}
