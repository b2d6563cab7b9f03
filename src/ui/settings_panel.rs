//! The left panel: normals, shading and vectors.

use egui::{Color32, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec2;

use super::widgets::{all_choices, drop_down, heading, help, hint, row, segmented, slider};
use super::{Controls, Model};
use crate::normals::{AUTO_CREASE, AutoChoice, Method};
use crate::view::{Settings, Vectors};

pub fn show(ui: &mut Ui, controls: &mut Controls, model: Option<&Model>) {
    normals(ui, controls, model);
    shading(ui, &mut controls.settings);
    heading(ui, "Culling", "C");
    segmented(ui, &mut controls.settings.cull, all_choices());
    vectors(ui, &mut controls.settings);
    if model.is_some_and(|model| model.has_normal_map) {
        normal_map(ui, &mut controls.settings);
    }
    ui.add_space(8.0);
    ui.collapsing("More", |ui| {
        ui.checkbox(&mut controls.camera.ortho, "Orthographic").on_hover_text("Draw without perspective");
        ui.checkbox(&mut controls.settings.antialias, "Antialiasing")
            .on_hover_text("Smooth the picture's edges; slower");
    });
}

fn normals(ui: &mut Ui, controls: &mut Controls, model: Option<&Model>) {
    heading(ui, "Normals", "S");
    let smooth = (false, "Smooth".into(), "Normals that blend across faces".into());
    segmented(ui, &mut controls.faceted, vec![(true, "Faceted".into(), help(&Method::Faceted)), smooth]);
    let (options, mesh) = (&mut controls.smooth, model.map(|model| model.document.mesh()));
    let automatic = mesh.map_or(AutoChoice::Creased, AutoChoice::of);
    let has_stored = mesh.is_some_and(|mesh| mesh.normals.is_some());
    ui.add_enabled_ui(!controls.faceted, |ui| {
        drop_down(ui, "Method", &mut options.method, |&method| method != Method::Faceted);
        let (from_file, usual_crease, remark) = match (options.method, automatic) {
            (Method::File, _) if has_stored => (true, 180.0, "The normals stored in the file."),
            (Method::File, _) => (false, AUTO_CREASE, "This file stores no normals, so they are computed."),
            (Method::Auto, AutoChoice::Stored) => {
                (true, 180.0, "The file's own normals. Choose a method to recompute them.")
            }
            (Method::Auto, AutoChoice::SmoothingGroups) => {
                (false, 180.0, "Angle weights, in the file's smoothing groups.")
            }
            (Method::Auto, AutoChoice::Faceted) => {
                (false, 0.0, "glTF without normals is flat. Choose a method to smooth it.")
            }
            (Method::Auto, _) => (false, AUTO_CREASE, "Angle weights; the file has no vertex normals."),
            _ => (false, 180.0, ""),
        };
        ui.add_enabled_ui(!from_file, |ui| {
            let mut crease = options.crease.unwrap_or(usual_crease);
            if slider(ui, "Crease", &mut crease, 0.0..=180.0, "°", "Edges sharper than this stay hard").changed() {
                options.crease = Some(crease);
            }
        });
        if !remark.is_empty() {
            hint(ui, remark);
        }
    });
}

fn shading(ui: &mut Ui, settings: &mut Settings) {
    heading(ui, "Shading", "");
    drop_down(ui, "Show", &mut settings.shading, |_| true);
    row(ui, "Light", |ui| light_ball(ui, settings))
        .on_hover_text("Drag to move the light, or Ctrl-drag on the model. Double-click to put it back.");
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.wireframe, "Wireframe").on_hover_text("Draw the polygons' edges");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| super::widgets::key_cap(ui, "W"));
    });
}

/// A ball seen from the camera, with a spot where the light is.
fn light_ball(ui: &mut Ui, settings: &mut Settings) -> egui::Response {
    const RADIUS: f32 = 20.0;
    let (rect, response) = ui.allocate_exact_size(vec2(2.0 * RADIUS, 2.0 * RADIUS), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Light direction"));
    if response.double_clicked() {
        (settings.light, settings.light_in_view) = (None, Settings::HEADLIGHT);
    } else if let Some(pointer) = response.interact_pointer_pos() {
        let offset = (pointer - rect.center()) / RADIUS;
        settings.aim_light(Vec2::new(offset.x, -offset.y));
    }
    ui.painter().circle_filled(rect.center(), RADIUS, ui.style().interact(&response).bg_fill);
    if settings.light.is_none() {
        let spot = rect.center() + vec2(settings.light_in_view.x, -settings.light_in_view.y) * RADIUS;
        ui.painter().circle_filled(spot, 4.5, Color32::from_rgb(255, 240, 200));
    }
    response
}

fn vectors(ui: &mut Ui, settings: &mut Settings) {
    heading(ui, "Vectors", "N");
    segmented(ui, &mut settings.vectors, all_choices());
    ui.add_enabled_ui(settings.vectors != Vectors::None, |ui| {
        slider(ui, "Length", &mut settings.vector_length, 0.1..=10.0, "×", "How long the vectors are drawn");
    });
}

fn normal_map(ui: &mut Ui, settings: &mut Settings) {
    heading(ui, "Normal map", "M");
    ui.checkbox(&mut settings.normal_maps, "Apply the map")
        .on_hover_text("Bend the normals as the material's map says");
    ui.add_enabled_ui(settings.normal_maps, |ui| {
        slider(ui, "Strength", &mut settings.map_strength, 0.0..=4.0, "×", "Scales the map's slopes");
    });
}
