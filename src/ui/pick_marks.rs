//! The picked face, or the faces round the picked vertex, drawn over the picture.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, Ui};
use glam::Vec3;

use super::{Controls, Model, theme};
use crate::inspect::Report;
use crate::view::palette;

/// A weight is written only on a face that reaches this many points from the vertex.
const ROOM_FOR_TEXT: f32 = 22.0;
const MOST_CORNERS: usize = 4096;

pub fn show(ui: &Ui, controls: &Controls, model: &Model, report: &Report) {
    let (painter, color, mesh) =
        (ui.painter_at(controls.viewport), theme::color(palette::SELECTED), model.document.mesh());
    let project = controls.projector(model);
    let outline = |corners: &[Vec3], width: f32| {
        let points: Vec<Pos2> = corners.iter().map(|&corner| Some(project(corner)?.0)).collect::<Option<_>>()?;
        // Single segments, since a mitred corner of a sliver would reach far outside it.
        for (stroke, color) in [(width + 2.0, Color32::from_black_alpha(110)), (width, color)] {
            let ends = points.iter().zip(points.iter().cycle().skip(1));
            painter.extend(ends.map(|(&from, &to)| Shape::line_segment([from, to], Stroke::new(stroke, color))));
        }
        Some(points.iter().fold(Pos2::ZERO, |sum, point| sum + point.to_vec2() / points.len() as f32))
    };
    let Some(vertex) = report.pick.vertex else {
        let vertices = mesh.polygons.vertices(report.pick.face as usize).iter().take(MOST_CORNERS);
        let middle = outline(&vertices.map(|&vertex| mesh.positions[vertex as usize]).collect::<Vec<_>>(), 2.0);
        return middle.into_iter().for_each(|middle| _ = painter.circle(middle, 2.5, color, (1.0, Color32::BLACK)));
    };
    let Some((center, _)) = project(mesh.positions[vertex as usize]) else { return };
    let middles: Vec<_> = report.ring.iter().map(|neighbour| outline(&neighbour.outline, 1.2)).collect();
    for (middle, neighbour) in middles.into_iter().zip(&report.ring) {
        if let Some((middle, weight)) =
            middle.filter(|middle| middle.distance(center) > ROOM_FOR_TEXT).zip(neighbour.weight)
        {
            let text =
                painter.layout_no_wrap(format!("{:.0}%", 100.0 * weight), FontId::proportional(11.0), Color32::WHITE);
            let rect = Align2::CENTER_CENTER.anchor_size(middle, text.size());
            painter.rect_filled(rect.expand(2.0), 3.0, Color32::from_black_alpha(170));
            painter.galley(rect.min, text, Color32::WHITE);
        }
    }
    painter.circle(center, 4.5, color, (1.5, Color32::BLACK));
}
