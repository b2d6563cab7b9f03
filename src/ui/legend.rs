//! What each colour on the model means.

use egui::{Align2, Color32, FontId, Rect, Stroke, Ui, vec2};

use super::{Controls, Shown, theme, widgets};
use crate::view::palette::{self, Rgb};
use crate::view::{Cull, Shading, Vectors};
use crate::wording::significant;

const ROW: f32 = 19.0;
const AXES_WIDTH: f32 = 105.0;
const PADDING: f32 = 8.0;

pub fn show(ui: &Ui, viewport: Rect, controls: &Controls, shown: &Shown) {
    let painter = ui.painter();
    let layout =
        |(color, text)| (color, painter.layout_no_wrap(text, FontId::proportional(12.0), Color32::from_gray(215)));
    let rows: Vec<_> = entries(controls, shown).into_iter().map(layout).collect();
    let Some(widest) = rows.iter().map(|(_, text)| text.size().x).reduce(f32::max) else { return };
    let size = vec2(widest + ROW + 2.0 * PADDING, rows.len() as f32 * ROW + PADDING);
    // In a narrow viewport the bottom belongs to the axes.
    let corner = if size.x + AXES_WIDTH > viewport.width() { Align2::RIGHT_TOP } else { Align2::RIGHT_BOTTOM };
    let frame = corner.align_size_within_rect(size, viewport.shrink(10.0));
    painter.rect_filled(frame, 4.0, Color32::from_black_alpha(170));
    for (row, (color, text)) in rows.into_iter().enumerate() {
        let swatch = Rect::from_min_size(frame.min + vec2(PADDING, PADDING + row as f32 * ROW), vec2(12.0, 12.0));
        painter.rect_filled(swatch, 2.0, theme::color(color));
        if color == palette::BACK_FACE {
            for shift in [-6.0, 0.0, 6.0] {
                let ends = [swatch.left_bottom(), swatch.right_top()].map(|end| end + vec2(shift, 0.0));
                painter.with_clip_rect(swatch).line_segment(ends, Stroke::new(1.5, Color32::from_black_alpha(110)));
            }
        }
        painter.galley(swatch.left_top() + vec2(ROW, -1.0), text, Color32::WHITE);
    }
}

fn entries(controls: &Controls, shown: &Shown) -> Vec<(Rgb, String)> {
    let (settings, mut shadings) = (
        &controls.settings,
        controls.sides[..controls.side_count()].iter().map(|side| side.look.shading).collect::<Vec<_>>(),
    );
    shadings.dedup();
    let mut entries: Vec<_> =
        shadings.iter().flat_map(|&shading| of_shading(shading, shown.drawn.deviation_range)).collect();
    let shows_backs = shown.model.is_some_and(|model| model.triangles > 0)
        && shadings != [Shading::Normals]
        && settings.cull != Cull::Back
        && !settings.see_through;
    let marks = [
        (shows_backs, palette::BACK_FACE, "Back of a face"),
        (settings.see_through, palette::BACK_FACE, "Error"),
        (settings.see_through, palette::HIGHLIGHT, "Warning"),
        (settings.section.is_some() && !settings.see_through, palette::CUT, "Cut through a solid"),
        (controls.selection.is_some(), palette::SELECTED, "Selected"),
        (controls.preferences.grid, palette::GRID, &format!("Grid of {}", significant(shown.drawn.grid_step))),
        (shown.spots.is_some(), palette::HIGHLIGHT, "The chosen finding"),
        (settings.hard_edges, palette::HARD_EDGE, "Hard edge"),
        (settings.vectors == Vectors::TangentFrame, palette::AXES[0], "Tangent (along u)"),
        (settings.vectors == Vectors::TangentFrame, palette::AXES[1], "Bitangent (along v)"),
    ];
    entries.extend(marks.into_iter().filter(|mark| mark.0).map(|(_, color, meaning)| (color, meaning.to_owned())));
    let (color, kind) = match settings.vectors {
        Vectors::None => return entries,
        Vectors::Vertex => (palette::VERTEX_VECTOR, Vectors::Vertex),
        Vectors::Face => (palette::FACE_VECTOR, Vectors::Face),
        Vectors::Corner => (palette::CORNER_VECTOR, Vectors::Corner),
        Vectors::TangentFrame => (palette::AXES[2], Vectors::Corner),
        Vectors::Mapped => (palette::MAPPED_VECTOR, Vectors::Mapped),
    };
    let thinned = if shown.drawn.vectors_thinned { " (thinned; zoom in for more)" } else { "" };
    entries.push((color, format!("{} normals{thinned}", widgets::name(&kind))));
    entries
}

fn of_shading(shading: Shading, deviation_range: f32) -> Vec<(Rgb, String)> {
    let along_axes = |what: &str| {
        [([255, 128, 128], "+x"), ([128, 255, 128], "+y"), ([128, 128, 255], "+z")]
            .map(|(color, axis)| (color, format!("{what} along {axis}")))
            .to_vec()
    };
    match shading {
        Shading::Normals => along_axes("Normal"),
        Shading::Tangents => [along_axes("Tangent"), vec![(palette::WIRE, "Dots: mirrored UVs".into())]].concat(),
        Shading::Orientation => vec![(palette::FRONT_FACE, "Front of a face".into())],
        Shading::Deviation => {
            let steps = [(1.0, " or more"), (0.75, ""), (0.5, ""), (0.25, ""), (0.0, " from the reference")];
            steps
                .map(|(share, rest)| {
                    (palette::heat(share), format!("{}°{rest}", (share * deviation_range * 1000.0).round() / 1000.0))
                })
                .into()
        }
        Shading::Uv => vec![([128, 115, 255], "u rises to 1".into()), ([128, 255, 115], "v rises to 1".into())],
        Shading::Diffuse | Shading::Zebra | Shading::Matcap => Vec::new(),
    }
}
