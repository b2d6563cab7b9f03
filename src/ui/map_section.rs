//! How normal maps are read, the verdict on them, and their repairs.

use egui::{Button, ComboBox, Ui};

use super::widgets::{drop_down, heading, hint, row, slider, switch};
use super::{Action, Controls, Model, Purpose};
use crate::diagnose::Kind;
use crate::error::printable;
use crate::normal_map::{Convention, Conversion, Layout};
use crate::render::NormalMap;
use crate::view::{Shading, Vectors};

pub fn show(ui: &mut Ui, controls: &mut Controls, model: &Model, actions: &mut Vec<Action>) {
    let mesh = model.document.mesh();
    let has_images = mesh.materials.iter().any(|material| material.texture.is_some() || material.normal_map.is_some());
    let shows_frames =
        controls.side().look.shading == Shading::Tangents || controls.settings.vectors == Vectors::TangentFrame;
    let needs_uvs = mesh.uvs.is_none()
        && model.triangles > 0
        && (has_images || shows_frames || controls.side().look.shading == Shading::Uv);
    if model.maps.is_empty() && !needs_uvs && !shows_frames {
        return;
    }
    heading(ui, "Normal map", "M");
    if needs_uvs {
        hint(ui, "The model has no UVs, so no image can lie on it.");
        if ui.button("Project UVs from a box").on_hover_text("For the preview only; the file is not changed").clicked()
        {
            actions.push(Action::BoxUvs);
        }
    }
    let look = &mut controls.side_mut().look;
    if !model.maps.is_empty() {
        switch(ui, &mut look.normal_maps, "Apply the map", "", "Bend the normals as the material's map says");
        slider(ui, "Strength", &mut look.map_strength, 0.0..=4.0, "×", "Scales the map's slopes");
        switch(
            ui,
            &mut look.flip_green,
            "Read green as DirectX",
            "",
            "Shows the map with green the other way up; the image is not changed",
        );
        drop_down(ui, "Space", &mut look.map_space, |_| true);
    }
    drop_down(ui, "Tangents", &mut look.tangents, |_| true);
    controls.map = controls.map.min(model.maps.len().saturating_sub(1));
    if model.maps.len() > 1 {
        let list = ComboBox::from_id_salt("map").width(ui.available_width() - 64.0).truncate();
        row(ui, "Image", |ui| {
            list.show_index(ui, &mut controls.map, model.maps.len(), |map| printable(&model.maps[map].image.name))
        });
    }
    if let Some(map) = model.maps.get(controls.map) {
        hint(
            ui,
            &if map.report.layout == Layout::Grey {
                "A height image, shown as its slopes".into()
            } else {
                map.report.verdict()
            },
        );
        switch(ui, &mut controls.shows_texture, "Texture panel", "T", "The image with the UV layout over it");
        repairs(ui, map, actions);
    }
}

/// The repairs that the map needs come first, and stand out.
fn repairs(ui: &mut Ui, map: &NormalMap, actions: &mut Vec<Action>) {
    let (has, none) = (|kind| map.report.findings.iter().any(|finding| finding.kind == kind), Conversion::default());
    let mut all = [
        (
            "Flip green",
            "Turn DirectX into OpenGL, or back",
            map.report.convention == Convention::DirectX,
            Conversion { flip_green: true, ..none },
        ),
        ("Undo gamma", "Take out the sRGB curve", has(Kind::GammaEncoded), Conversion { undo_gamma: true, ..none }),
        (
            "Rebuild Z",
            "Compute blue from red and green",
            has(Kind::PointsInward) || has(Kind::TwoChannelMap),
            Conversion { rebuild_z: true, ..none },
        ),
        (
            "Renormalise",
            "Bring every vector to unit length",
            has(Kind::NotUnitLength),
            Conversion { renormalise: true, ..none },
        ),
    ];
    all.sort_by_key(|repair| !repair.2);
    ui.horizontal_wrapped(|ui| {
        for (label, tooltip, needed, conversion) in all.into_iter().filter(|_| map.report.layout != Layout::Grey) {
            if ui.add(Button::new(label).selected(needed)).on_hover_text(tooltip).clicked() {
                actions.push(Action::ConvertMap(conversion));
            }
        }
        if ui.button("Save map").on_hover_text("Write the image as it is now").clicked() {
            actions.push(Action::Choose(Purpose::SaveMap));
        }
    });
}
