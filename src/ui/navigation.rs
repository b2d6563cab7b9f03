//! Moving the camera: by mouse and trackpad, and in flights.

use egui::{Event, MouseWheelSource, PointerButton, Rect, Response, Ui};
use glam::DVec2;

use super::controls::Movement;
use super::{Controls, Model, Shown};
use crate::diagnose::{Kind, Spot};
use crate::mesh::Bounds;
use crate::view::Camera;

const RADIANS_PER_POINT: f64 = 0.008;
const ZOOM_PER_POINT: f64 = 0.004;
const FLIGHT_SECONDS: f64 = 0.3;

pub fn by_hand(ui: &Ui, response: &Response, controls: &mut Controls, model: &Model) {
    let before = controls.camera;
    let half_heights =
        |points: egui::Vec2| DVec2::new(points.x.into(), (-points.y).into()) * 2.0 / f64::from(response.rect.height());
    let (modifiers, drag) = (ui.input(|input| input.modifiers), response.drag_delta());
    let slide = |camera: &mut Camera, points: egui::Vec2, pans: bool| match pans {
        true => camera.pan(half_heights(points)),
        false => camera.orbit(DVec2::new((-points.x).into(), points.y.into()) * RADIANS_PER_POINT),
    };
    if response.dragged_by(PointerButton::Primary) && modifiers.command {
        let spot = controls.settings.light_in_view.truncate() + half_heights(drag).as_vec2() * 1.5;
        controls.settings.aim_light(spot);
    } else if drag != egui::Vec2::ZERO {
        slide(&mut controls.camera, drag, modifiers.shift || !response.dragged_by(PointerButton::Primary));
    }
    if let Some(pointer) = response.hover_pos() {
        let mut fingers = egui::Vec2::ZERO;
        for event in ui.input(|input| input.events.clone()) {
            if let Event::MouseWheel { delta, source, modifiers, .. } = event {
                controls.scrolls_by_fingers = matches!(source, MouseWheelSource::Trackpad | MouseWheelSource::Momentum);
                fingers += if controls.scrolls_by_fingers && !modifiers.command { delta } else { egui::Vec2::ZERO };
            }
        }
        let (pinch, twist, wheel) =
            ui.input(|input| (input.zoom_delta(), input.rotation_delta(), input.smooth_scroll_delta.y));
        if fingers != egui::Vec2::ZERO {
            slide(&mut controls.camera, fingers, modifiers.shift);
        }
        if twist != 0.0 {
            controls.camera.orbit(DVec2::X * f64::from(twist));
        }
        let factor = f64::from(pinch)
            * if controls.scrolls_by_fingers { 1.0 } else { (f64::from(wheel) * ZOOM_PER_POINT).exp() };
        if factor != 1.0 {
            controls.camera.zoom(factor, half_heights(pointer - response.rect.center()), model.bounds.diagonal());
        }
    }
    if controls.camera != before {
        controls.movement.take_if(|movement| !matches!(movement, Movement::Frame { .. }));
    }
}

/// Starts or continues a flight.
pub fn advance(ui: &Ui, rect: Rect, controls: &mut Controls, model: &Model, shown: &Shown) {
    let (now, from, aspect) = (ui.input(|input| input.time), controls.camera, f64::from(rect.aspect_ratio()));
    let Some(movement) = controls.movement else { return };
    let goal = match movement {
        Movement::To(goal) => Some(goal),
        Movement::Frame { .. } | Movement::FrameBox(_) => {
            let mut goal = from;
            match movement {
                Movement::FrameBox(bounds) => goal.frame(&bounds.corners(), aspect),
                _ => goal.frame(&model.outline, aspect),
            }
            Some(goal)
        }
        Movement::ToFinding => shown.spots.zip(controls.finding).map(|(spots, chosen)| {
            let places = chosen.spot.and_then(|place| spots.get(place..=place)).unwrap_or(spots);
            camera_on(places, chosen.kind == Kind::InvertedFaces, from, model, aspect)
        }),
        Movement::ToPick => shown.report.filter(|report| Some(report.pick) == controls.pick()).map(|report| {
            let is_inverted =
                shown.survey.is_some_and(|survey| survey.marks(report.pick.face as usize).has(Kind::InvertedFaces));
            camera_on(&[report.spot], is_inverted, from, model, aspect)
        }),
        Movement::Flight { from, to, start } => {
            let time = (now - start) / FLIGHT_SECONDS;
            controls.camera = if time < 1.0 { from.towards(&to, time * time * (3.0 - 2.0 * time)) } else { to };
            controls.movement.take_if(|_| time >= 1.0);
            return ui.ctx().request_repaint();
        }
    };
    match (goal, movement) {
        (Some(goal), Movement::Frame { at_once: true }) => (controls.camera, controls.movement) = (goal, None),
        (Some(to), _) => {
            controls.movement = Some(Movement::Flight { from, to, start: now });
            ui.ctx().request_repaint();
        }
        (None, _) => {}
    }
}

/// A view of these places with some of their surroundings, from outside if there is only one.
fn camera_on(spots: &[Spot], inverted: bool, mut camera: Camera, model: &Model, aspect: f64) -> Camera {
    if let [spot] = spots
        && spot.facing != glam::Vec3::ZERO
    {
        camera.look_from(spot.facing.as_dvec3() * if inverted { -1.0 } else { 1.0 });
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
