//! The model's picture, and moving the camera over it.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2};
use glam::DVec2;

use super::state::Movement;
use super::{Controls, Model, Shown, axes, divider, legend, markers, theme};
use crate::diagnose::{Kind, Spot};
use crate::mesh::Bounds;
use crate::view::{Camera, palette};

const RADIANS_PER_POINT: f64 = 0.008;
const ZOOM_PER_POINT: f64 = 0.004;
const FLIGHT_SECONDS: f64 = 0.3;

/// Returns the picture's place.
pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown) -> Rect {
    let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The model"));
    ui.painter().rect_filled(rect, 0.0, theme::color(palette::GROUND));
    let Some(model) = shown.model.filter(|_| rect.is_positive()) else {
        let text =
            shown.progress.as_ref().map_or("Drop a mesh here, or choose Open or Samples", |progress| &progress.label);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(16.0), Color32::GRAY);
        return rect;
    };
    navigate(ui, &response, controls, model);
    advance(ui, rect, controls, model, shown.spots);
    ui.painter().image(shown.picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    markers::show(ui, rect, controls, model, shown.spots.unwrap_or_default());
    axes::show(ui, rect, controls);
    legend::show(ui, rect, controls, shown);
    divider::show(ui, rect, controls);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(150));
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            FontId::proportional(20.0),
            Color32::WHITE,
        );
    }
    rect
}

fn navigate(ui: &Ui, response: &Response, controls: &mut Controls, model: &Model) {
    let before = controls.camera;
    let half_heights =
        |points: egui::Vec2| DVec2::new(points.x.into(), (-points.y).into()) * 2.0 / f64::from(response.rect.height());
    let (modifiers, drag) = (ui.input(|input| input.modifiers), response.drag_delta());
    if response.dragged_by(PointerButton::Primary) && modifiers.command {
        let spot = controls.settings.light_in_view.truncate() + half_heights(drag).as_vec2() * 1.5;
        controls.settings.aim_light(spot);
    } else if response.dragged_by(PointerButton::Primary) && !modifiers.shift {
        controls.camera.orbit(DVec2::new((-drag.x).into(), drag.y.into()) * RADIANS_PER_POINT);
    } else if response.dragged() {
        controls.camera.pan(half_heights(drag));
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = ui.input(|input| {
            f64::from(input.zoom_delta()) * (f64::from(input.smooth_scroll_delta.y) * ZOOM_PER_POINT).exp()
        });
        if factor != 1.0 {
            controls.camera.zoom(factor, half_heights(pointer - response.rect.center()), model.bounds.diagonal());
        }
    }
    if controls.camera != before {
        controls.movement.take_if(|movement| !matches!(movement, Movement::Frame { .. }));
    }
}

/// Starts or continues a movement of the camera.
fn advance(ui: &Ui, rect: Rect, controls: &mut Controls, model: &Model, spots: Option<&[Spot]>) {
    let (now, from) = (ui.input(|input| input.time), controls.camera);
    let mut goal = from;
    match controls.movement.take() {
        None => return,
        Some(Movement::Frame { at_once }) => {
            goal.frame(&model.outline, rect.aspect_ratio().into());
            if at_once {
                controls.camera = goal;
                return;
            }
            controls.movement = Some(Movement::Flight { from, to: goal, start: now });
        }
        Some(Movement::ToSelection) => {
            let Some((spots, selection)) = spots.zip(controls.selection) else {
                controls.movement = controls.selection.map(|_| Movement::ToSelection);
                return;
            };
            let chosen = selection.spot.and_then(|place| spots.get(place..=place)).unwrap_or(spots);
            let to = camera_on(chosen, selection.kind, from, model, rect.aspect_ratio().into());
            controls.movement = Some(Movement::Flight { from, to, start: now });
        }
        Some(Movement::Flight { to, start, .. }) if now - start >= FLIGHT_SECONDS => controls.camera = to,
        Some(Movement::Flight { from, to, start }) => {
            let time = (now - start) / FLIGHT_SECONDS;
            controls.camera = from.towards(&to, time * time * (3.0 - 2.0 * time));
            controls.movement = Some(Movement::Flight { from, to, start });
        }
    }
    ui.ctx().request_repaint();
}

/// A view of these places with some of their surroundings, from outside if there is only one.
fn camera_on(spots: &[Spot], kind: Kind, mut camera: Camera, model: &Model, aspect: f64) -> Camera {
    if let [spot] = spots
        && spot.facing != glam::Vec3::ZERO
    {
        camera.look_from(spot.facing.as_dvec3() * if kind == Kind::InvertedFaces { -1.0 } else { 1.0 });
    }
    camera.frame(&model.outline, aspect);
    let bounds = spots.iter().fold(Bounds::default(), |all, spot| all.union(spot.bounds));
    let size = if bounds.diagonal() > 0.0 { bounds.diagonal() } else { model.bounds.diagonal() * 0.01 };
    let half_height = (1.5 * size / aspect.min(1.0)).max(model.bounds.diagonal() * 1e-6);
    if half_height < camera.half_height && !bounds.is_empty() {
        (camera.target, camera.half_height) = (bounds.center().as_dvec3(), half_height);
    }
    camera
}
