//! The choice of normals, and of how vertices are welded.

use egui::{DragValue, Ui};

use super::widgets::{drop_down, heading, help, hint, row, segmented, slider, switch, whole_slider};
use super::{Action, Controls, Model};
use crate::mesh::Mesh;
use crate::normals::{AUTO_CREASE, AutoChoice, Method, NormalOptions};
use crate::topology::Weld;

pub fn show(ui: &mut Ui, controls: &mut Controls, model: Option<&Model>, actions: &mut Vec<Action>) {
    heading(ui, "Normals", "S");
    let (side, empty) = (controls.side_mut(), Mesh::default());
    let smooth = (false, "Smooth".into(), "Normals that blend across faces".into());
    segmented(ui, &mut side.faceted, vec![(true, "Faceted".into(), help(&Method::Faceted)), smooth]);
    ui.add_enabled_ui(!side.faceted, |ui| {
        method(ui, &mut side.look.normals, model.map_or(&empty, |model| model.document.mesh()))
    });
    let Some(model) = model else { return };
    if model.shares_no_vertices && !side.faceted {
        hint(
            ui,
            "Welding is off and these faces share no vertices, so there is nothing to average: every method looks faceted.",
        );
    }
    let can_be_kept = model.triangles > 0
        && model.document.format().is_some_and(|format| format.can_be_patched() && format.holds_normals());
    let is_new = side.faceted || !side.look.normals.uses_stored() || model.document.mesh().normals.is_none();
    if can_be_kept
        && is_new
        && ui
            .button("Keep these normals")
            .on_hover_text("Make them the file's own; Save then writes them and changes nothing else")
            .clicked()
    {
        actions.push(Action::KeepNormals);
    }
}

fn method(ui: &mut Ui, options: &mut NormalOptions, mesh: &Mesh) {
    drop_down(ui, "Method", &mut options.method, |&method| method != Method::Faceted && method.suits(mesh));
    let (usual_crease, remark) = match (options.method, AutoChoice::of(mesh)) {
        (method, _) if !method.suits(mesh) => {
            (Some(AUTO_CREASE), "This model has no such normals, so they are computed.")
        }
        (Method::File | Method::Analytic | Method::Up, _) => (None, ""),
        (Method::Auto, AutoChoice::Stored) => (None, "The source's own normals. Choose a method to recompute them."),
        (Method::Auto, AutoChoice::SmoothingGroups) => (Some(180.0), "Angle weights, in the file's smoothing groups."),
        (Method::Auto, AutoChoice::Faceted) => {
            (Some(0.0), "glTF without normals is flat. Choose a method to smooth it.")
        }
        (Method::Auto, AutoChoice::Creased) => (Some(AUTO_CREASE), "Angle weights; the file has no vertex normals."),
        _ => (Some(180.0), ""),
    };
    if let Some(mut crease) = usual_crease.map(|usual| options.crease.unwrap_or(usual)) {
        if slider(ui, "Crease", &mut crease, 0.0..=180.0, "°", "Edges sharper than this stay hard").changed() {
            options.crease = Some(crease);
        }
        if options.method == Method::Ring {
            whole_slider(ui, "Rings", &mut options.rings, 1..=8, "How many rings of faces round a vertex count");
        }
        if !options.uses_stored() && !mesh.smoothing_groups.is_empty() {
            switch(
                ui,
                &mut options.smoothing_groups,
                "Smoothing groups",
                "",
                "Keep the edges between the file's smoothing groups hard",
            );
        }
    }
    if !remark.is_empty() {
        hint(ui, remark);
    }
}

pub fn weld(ui: &mut Ui, weld: &mut Weld, model: Option<&Model>) {
    ui.label("Weld");
    let size = model.map_or(1.0, |model| model.bounds.diagonal());
    let within = if let Weld::Within(_) = *weld {
        *weld
    } else {
        Weld::Within(format!("{:.0e}", size * 1e-4).parse().unwrap_or(0.0))
    };
    let choices = [
        (Weld::Auto, "Auto", "Join equal positions, and close rounding cracks"),
        (within, "Within", "Join all vertices within a distance"),
        (Weld::Off, "Off", "Only the file's own indices connect faces"),
    ];
    segmented(ui, weld, choices.map(|(choice, label, tooltip)| (choice, label.to_owned(), tooltip.to_owned())).into());
    if let Weld::Within(distance) = weld {
        row(ui, "Distance", |ui| {
            ui.add(DragValue::new(distance).speed(size * 1e-5).range(0.0..=f64::MAX).max_decimals(12))
        })
        .on_hover_text("In the file's units");
    }
}
