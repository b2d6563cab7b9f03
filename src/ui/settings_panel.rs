//! The left panel: shading, culling and vectors, under the normals.

use egui::{Color32, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec2;

use super::widgets::{all_choices, drop_down, heading, hint, row, segmented, slider, switch};
use super::{Action, Controls, Shown, inside_section, map_section, normals_section, source_section};
use crate::view::{Detail, Settings, Shading, Vectors};

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown, actions: &mut Vec<Action>) {
    split_view(ui, controls);
    if let Some(model) = shown.model {
        source_section::show(ui, controls, model);
    }
    normals_section::show(ui, controls, shown.model, actions);
    shading(ui, controls, shown);
    heading(ui, "Culling", "C");
    segmented(ui, &mut controls.settings.cull, all_choices());
    vectors(ui, &mut controls.settings);
    if let Some(model) = shown.model {
        map_section::show(ui, controls, model, actions);
        inside_section::show(ui, controls, model);
    }
    ui.add_space(8.0);
    ui.collapsing("More", |ui| {
        normals_section::weld(ui, &mut controls.open.weld, shown.model);
        switch(
            ui,
            &mut controls.side_mut().look.colours,
            "Model's own colours",
            "",
            "Turn off to see a dark or busy model in plain grey",
        );
        let mut adapts = controls.settings.detail != Some(Detail::Full);
        switch(
            ui,
            &mut adapts,
            "Coarser while moving",
            "",
            "Draw a coarser copy while the camera moves, if frames would be slow",
        );
        controls.settings.detail = Some(if adapts { Detail::Adaptive } else { Detail::Full });
        switch(ui, &mut controls.settings.antialias, "Antialiasing", "", "Smooth the picture's edges; slower");
    });
}

fn split_view(ui: &mut Ui, controls: &mut Controls) {
    ui.add_space(6.0);
    let mut split = controls.divider.is_some();
    if switch(ui, &mut split, "Split view", "V", "Show two shadings of the model side by side") {
        controls.toggle_split();
    }
    if split {
        let side = |place, name: &str| {
            (place, name.to_owned(), format!("The controls below set the {} side", name.to_lowercase()))
        };
        segmented(ui, &mut controls.active, vec![side(0, "Left"), side(1, "Right")]);
    }
}

fn shading(ui: &mut Ui, controls: &mut Controls, shown: &Shown) {
    heading(ui, "Shading", "");
    drop_down(ui, "Show", &mut controls.side_mut().look.shading, |_| true);
    if matches!(controls.side().look.shading, Shading::Uv | Shading::Tangents)
        && shown.model.is_some_and(|model| model.document.mesh().uvs.is_none())
    {
        hint(ui, "The model has no UVs.");
    }
    let settings = &mut controls.settings;
    row(ui, "Light", |ui| light_ball(ui, settings))
        .on_hover_text("Drag to move the light, or Ctrl-drag on the model. Double-click to put it back.");
    switch(ui, &mut settings.wireframe, "Wireframe", "W", "Draw the polygons' edges");
    switch(ui, &mut settings.hard_edges, "Hard edges", "H", "Draw the edges across which the normals jump");
}

/// A ball seen from the camera, with a spot where the light is.
fn light_ball(ui: &mut Ui, settings: &mut Settings) -> egui::Response {
    const RADIUS: f32 = 17.0;
    let (rect, response) = ui.allocate_exact_size(vec2(2.0 * RADIUS, 2.0 * RADIUS), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Light direction"));
    if response.double_clicked() {
        (settings.light, settings.light_in_view) = (None, Settings::default().light_in_view);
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
    let mut plain = all_choices();
    let of_maps = plain.split_off(Vectors::TangentFrame as usize);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        segmented(ui, &mut settings.vectors, plain);
        segmented(ui, &mut settings.vectors, of_maps);
    });
    if settings.vectors != Vectors::None {
        slider(ui, "Length", &mut settings.vector_length, 0.1..=10.0, "×", "How long the vectors are drawn");
    }
}
