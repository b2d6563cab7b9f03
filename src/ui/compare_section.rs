//! Errors against a reference: the heat map's histogram, and the ranking of all methods.

use egui::{Grid, RichText, Ui};
use egui_plot::{Bar, BarChart, Plot};

use super::widgets::{drop_down, heading, help, hint, name, slider, switch};
use super::{Controls, Model, Shown, theme};
use crate::Rank;
use crate::normals::{Deviation, Method};
use crate::view::{Shading, palette};

const BARS: usize = 30;

pub fn show(ui: &mut Ui, controls: &mut Controls, shown: &Shown) {
    let Some(model) = shown.model.filter(|model| model.triangles > 0) else { return };
    heading(ui, "Compare", "");
    let look = &mut controls.side_mut().look;
    let mut heat_map = look.shading == Shading::Deviation;
    if switch(
        ui,
        &mut heat_map,
        "Heat map of the error",
        "",
        "Colour the model by the angle between its normals and the reference",
    ) {
        look.shading = if heat_map { Shading::Deviation } else { Shading::Diffuse };
    }
    switch(
        ui,
        &mut controls.ranks_methods,
        "Rank all methods",
        "",
        "Compute every method on this model, and sort them by error",
    );
    if heat_map || controls.ranks_methods {
        reference(ui, &mut controls.side_mut().look.reference, model);
    }
    if let Some(deviation) = model.deviation.as_ref().filter(|_| heat_map) {
        let mut range = shown.drawn.deviation_range.max(0.1);
        histogram(ui, deviation, range);
        if slider(ui, "Scale", &mut range, 0.1..=180.0, "°", "The angle that is drawn yellow").changed() {
            controls.settings.deviation_range = Some(range);
        }
    }
    match shown.ranks {
        _ if !controls.ranks_methods => {}
        Some(ranks) => table(ui, controls, ranks),
        None => hint(ui, "Computing every method…"),
    }
}

fn reference(ui: &mut Ui, reference: &mut Option<Method>, model: &Model) {
    let mesh = model.document.mesh();
    let present = reference.filter(|method| method.suits(mesh)).unwrap_or(Method::reference_for(mesh));
    let mut chosen = present;
    drop_down(ui, "Against", &mut chosen, |&method| method != Method::Auto && method.suits(mesh));
    *reference = if chosen == present { reference.filter(|&method| method == present) } else { Some(chosen) };
}

fn histogram(ui: &mut Ui, deviation: &Deviation, range: f32) {
    let width = f64::from(range) / BARS as f64;
    let bar = |(place, share): (usize, f64)| {
        let color = theme::color(palette::heat((place as f32 + 0.5) / BARS as f32));
        Bar::new((place as f64 + 0.5) * width, 100.0 * share).width(width).fill(color).stroke(egui::Stroke::NONE)
    };
    let chart = BarChart::new("Corners", deviation.histogram(range, BARS).into_iter().enumerate().map(bar).collect())
        .allow_hover(false);
    let plot = Plot::new("deviation")
        .height(90.0)
        .show_axes([true, false])
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .include_x(0.0)
        .include_x(range);
    plot.allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| plot.bar_chart(chart));
    ui.label(format!("mean {:.2}°   95% {:.2}°   max {:.2}°", deviation.mean, deviation.p95, deviation.max));
}

fn table(ui: &mut Ui, controls: &mut Controls, ranks: &[Rank]) {
    let small = |text: String| RichText::new(text).size(11.5);
    ui.scope(|ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding) = (16.0, egui::vec2(2.0, 0.0));
        Grid::new("ranks").striped(true).spacing([6.0, 2.0]).min_col_width(20.0).show(ui, |ui| {
            ["Method", "Mean°", "Max°", "ms"].into_iter().for_each(|title| _ = ui.label(small(title.into()).weak()));
            ui.end_row();
            for Rank { method, deviation, seconds } in ranks {
                let is_chosen = controls.side().look().normals.method == *method;
                if ui.selectable_label(is_chosen, small(name(method))).on_hover_text(help(method)).clicked() {
                    controls.side_mut().choose(*method);
                }
                for cell in
                    [format!("{:.2}", deviation.mean), format!("{:.1}", deviation.max), format!("{:.0}", seconds * 1e3)]
                {
                    ui.label(small(cell));
                }
                ui.end_row();
            }
        });
    });
}
