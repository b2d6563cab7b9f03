//! Rings round the places of a finding that are too small to see.

use egui::{Color32, Rect, Stroke, Ui, vec2};

use super::{Controls, Model, theme};
use crate::diagnose::Spot;
use crate::view::palette;

const RADIUS: f32 = 9.0;
const MOST_RINGS: usize = 300;
/// Places looked at in one frame, however many there are.
const MOST_TRIED: usize = 50_000;

pub fn show(ui: &Ui, viewport: Rect, controls: &Controls, model: &Model, spots: &[Spot]) {
    let clip_from_model = controls.camera.clip_from_model(viewport.aspect_ratio().into(), model.bounds);
    let ring_for = |spot: &Spot| {
        let clipped = clip_from_model * spot.bounds.center().as_dvec3().extend(1.0);
        let center = viewport.center()
            + vec2((clipped.x / clipped.w) as f32, -(clipped.y / clipped.w) as f32) * viewport.size() / 2.0;
        let size =
            spot.bounds.diagonal() / (2.0 * controls.camera.half_height * clipped.w) * f64::from(viewport.height());
        (clipped.w > 0.0 && size < f64::from(2.0 * RADIUS) && viewport.contains(center)).then_some(center)
    };
    let present = controls.selection.and_then(|selection| spots.get(selection.spot?));
    let painter = ui.painter_at(viewport);
    for center in present
        .into_iter()
        .chain(spots.iter().step_by(spots.len() / MOST_TRIED + 1))
        .filter_map(ring_for)
        .take(MOST_RINGS)
    {
        painter.circle_stroke(center, RADIUS - 1.0, Stroke::new(4.0, Color32::from_black_alpha(150)));
        painter.circle_stroke(center, RADIUS, Stroke::new(2.0, theme::color(palette::HIGHLIGHT)));
    }
}
