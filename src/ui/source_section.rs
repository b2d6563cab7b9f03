//! The controls of a model that is made, not read.

use egui::{Rect, Sense, Slider, Ui, pos2, vec2};

use super::widgets::{heading, hint, slider, switch, whole_slider};
use super::{Controls, Model};
use crate::samples::Sample;
use crate::sources::{HeightField, Histogram, ShapeOptions, Source, SourceOptions, Tally};
use crate::wording::counted;

pub fn show(ui: &mut Ui, controls: &mut Controls, model: &Model) {
    let (document, options) = (&model.document, &mut controls.open.source);
    match document.source() {
        Some(Source::Volume(volume)) => level(ui, &mut options.iso, volume.histogram()),
        Some(Source::Image(field)) => image(ui, options, field),
        Some(Source::Footprints(_)) => footprints(ui, options, document.details().tally),
        None if Sample::named_by(document.path())
            .is_some_and(|sample| sample.is_ok_and(|sample| sample.is_adjustable())) =>
        {
            shape(ui, &mut controls.open.shape);
        }
        None => {}
    }
}

fn shape(ui: &mut Ui, options: &mut ShapeOptions) {
    heading(ui, "Shape", "");
    whole_slider(ui, "Faces", &mut options.resolution, 4..=512, "The number of faces round the shape");
    slider(ui, "Uneven", &mut options.irregularity, 0.0..=1.0, "", "How far vertices are moved along the surface");
}

fn level(ui: &mut Ui, iso: &mut Option<f32>, histogram: &Histogram) {
    heading(ui, "Level", "");
    let ([low, high], mut level) = (histogram.range, iso.unwrap_or_else(|| histogram.otsu()));
    let width = ui.available_width() - 64.0;
    let (rect, _) = ui.allocate_exact_size(vec2(width, 44.0), Sense::hover());
    // The background of a scan outnumbers all else, so the bars are logarithmic.
    let heights: Vec<f32> = histogram.counts.iter().map(|&count| (count as f32).ln_1p()).collect();
    let (tallest, bars) = (heights.iter().copied().fold(1.0, f32::max), rect.shrink2(vec2(6.0, 0.0)));
    for (bin, height) in heights.iter().enumerate() {
        let [left, right] = [bin, bin + 1].map(|edge| edge as f32 / heights.len() as f32);
        let color = if low + right * (high - low) > level {
            ui.visuals().selection.bg_fill
        } else {
            ui.visuals().weak_text_color()
        };
        let top_left = bars.lerp_inside(vec2(left, 1.0 - height / tallest));
        ui.painter().rect_filled(
            Rect::from_min_max(top_left, pos2(bars.lerp_inside(vec2(right, 1.0)).x, bars.bottom())),
            0.0,
            color,
        );
    }
    let control = ui.scope(|ui| {
        ui.spacing_mut().slider_width = width;
        ui.add(Slider::new(&mut level, low..=high).clamping(egui::SliderClamping::Edits))
    });
    if control.inner.on_hover_text("The surface lies at this value, with higher values inside").changed() {
        *iso = Some(level.min(high));
    }
}

fn image(ui: &mut Ui, options: &mut SourceOptions, field: &HeightField) {
    heading(ui, "Image", "");
    let (mut height, mut has_contours) = (field.height(options.height), options.contour.is_some());
    if slider(ui, "Height", &mut height, 0.1..=field.size[0].max(2) as f32, "", "The height of white, in pixels")
        .changed()
    {
        options.height = Some(height);
    }
    let (lowest, highest) = field.range;
    if switch(ui, &mut has_contours, "Contours", "", "Trace the outlines at a level, and extrude them") {
        options.contour = has_contours.then_some(lowest.midpoint(highest).min(0.99));
    }
    if let Some(mut level) = options.contour.map(|level| field.share(level))
        && slider(ui, "Level", &mut level, 0.0..=1.0, "", "As a share of white").changed()
    {
        options.contour = Some(level.min(highest).min(0.999));
    }
}

fn footprints(ui: &mut Ui, options: &mut SourceOptions, tally: Tally) {
    heading(ui, "Footprints", "");
    let mut corrects = !options.keep_winding;
    switch(
        ui,
        &mut corrects,
        "Correct the winding",
        "",
        "Turn outlines counter-clockwise and courtyards clockwise, by their signed area",
    );
    options.keep_winding = !corrects;
    let rings = match corrects {
        true => counted(tally.backward_rings, "ring was turned", "rings were turned"),
        false => counted(
            tally.backward_rings,
            "ring runs backward, so its walls face inward",
            "rings run backward, so their walls face inward",
        ),
    };
    hint(ui, &format!("{}; {rings}.", counted(tally.buildings, "building", "buildings")));
}
