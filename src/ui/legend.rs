//! What each colour on the model means.

use egui::{Color32, FontId, Rect, Stroke, Ui, vec2};

use super::{Shown, theme, widgets};
use crate::view::palette::{self, Rgb};
use crate::view::{Cull, Settings, Shading, Vectors};

const ROW: f32 = 19.0;
const PADDING: f32 = 8.0;

pub fn show(ui: &Ui, viewport: Rect, settings: &Settings, shown: &Shown) {
    let painter = ui.painter();
    let layout =
        |(color, text)| (color, painter.layout_no_wrap(text, FontId::proportional(12.0), Color32::from_gray(215)));
    let rows: Vec<_> = entries(settings, shown).into_iter().map(layout).collect();
    let Some(widest) = rows.iter().map(|(_, text)| text.size().x).reduce(f32::max) else { return };
    let size = vec2(widest + ROW + 2.0 * PADDING, rows.len() as f32 * ROW + PADDING);
    let frame = Rect::from_min_size(viewport.right_bottom() - size - vec2(10.0, 10.0), size);
    painter.rect_filled(frame, 4.0, Color32::from_black_alpha(130));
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

fn entries(settings: &Settings, shown: &Shown) -> Vec<(Rgb, String)> {
    let mut entries: Vec<(Rgb, String)> = match settings.shading {
        Shading::Normals => {
            let facing = [([255, 128, 128], "+x"), ([128, 255, 128], "+y"), ([128, 128, 255], "+z")];
            facing.map(|(color, axis)| (color, format!("Normal along {axis}"))).into()
        }
        Shading::Orientation => vec![(palette::FRONT_FACE, "Front of a face".into())],
        Shading::Diffuse => Vec::new(),
    };
    let has_faces = shown.model.is_some_and(|model| model.triangles > 0);
    if has_faces && settings.shading != Shading::Normals && settings.cull != Cull::Back {
        entries.push((palette::BACK_FACE, "Back of a face".into()));
    }
    if shown.spots.is_some() {
        entries.push((palette::HIGHLIGHT, "The chosen finding".into()));
    }
    let vector_color = match settings.vectors {
        Vectors::None => return entries,
        Vectors::Vertex => palette::VERTEX_VECTOR,
        Vectors::Face => palette::FACE_VECTOR,
        Vectors::Corner => palette::CORNER_VECTOR,
    };
    let thinned = if shown.drawn.vectors_thinned { " (thinned; zoom in for more)" } else { "" };
    entries.push((vector_color, format!("{} normals{thinned}", widgets::name(&settings.vectors))));
    entries
}
