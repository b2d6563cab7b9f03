//! Rings round the places of a finding that are too small to see.

use egui::{Color32, Stroke, Ui};

use super::{Controls, Model, theme};
use crate::diagnose::Spot;
use crate::view::palette;

const RADIUS: f32 = 9.0;
const MOST_RINGS: usize = 300;
/// Places looked at in one frame, however many there are.
const MOST_TRIED: usize = 50_000;

pub fn show(ui: &Ui, controls: &Controls, model: &Model, spots: &[Spot]) {
    let (viewport, project) = (controls.viewport, controls.projector(model));
    let ring_for = |spot: &Spot| {
        let (center, w) = project(spot.bounds.center())?;
        let size = spot.bounds.diagonal() / (2.0 * controls.camera.half_height * w) * f64::from(viewport.height());
        (size < f64::from(2.0 * RADIUS) && viewport.contains(center)).then_some(center)
    };
    let present = controls.finding.and_then(|chosen| spots.get(chosen.spot?));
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
