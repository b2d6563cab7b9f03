//! An image with its contours over it, and their normals and tangents.

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{Color32, ColorImage, Id, Rect, Sense, Stroke, TextureHandle, Ui, emath::RectTransform, pos2, vec2};

use crate::Document;
use crate::sources::{HeightField, Source};

const SIDE: f32 = 300.0;
const MOST_LINES: usize = 30_000;
/// One pair of vectors is drawn in each square of this many points.
const SPACING: f32 = 28.0;
const NORMAL: Color32 = Color32::from_rgb(90, 170, 255);
const TANGENT: Color32 = Color32::from_rgb(255, 150, 60);

#[derive(Clone)]
struct View {
    path: PathBuf,
    texture: TextureHandle,
    /// The part of the image that shows, from (0, 0) at its top left to (1, 1).
    part: Rect,
}

pub fn show(ui: &Ui, viewport: Rect, document: &Document) {
    let (Some(Source::Image(field)), false) = (document.source(), document.details().contours.is_empty()) else {
        return;
    };
    let window = egui::Window::new("Contours")
        .resizable(false)
        .default_pos(viewport.min + vec2(12.0, 12.0))
        .constrain_to(viewport);
    window.show(ui.ctx(), |ui| {
        let (id, pixels) = (Id::unique("contour view"), vec2(field.size[0] as f32, field.size[1] as f32));
        let known = ui.data(|data| data.get_temp::<View>(id)).filter(|view| view.path == document.path());
        let mut view = known.unwrap_or_else(|| View {
            path: document.path().to_owned(),
            texture: ui.ctx().load_texture("contours", small_copy(field), Default::default()),
            part: Rect::from_min_size(pos2(0.0, 0.0), egui::Vec2::splat((128.0 / pixels.max_elem()).min(1.0))),
        });
        let (response, painter) = ui.allocate_painter(pixels * SIDE / pixels.max_elem(), Sense::drag());
        let zoom =
            if response.hovered() { ui.input(|input| (-input.smooth_scroll_delta.y / 200.0).exp()) } else { 1.0 };
        let side = (view.part.width() * zoom).clamp(0.002, 1.0);
        let centre = view.part.center() - response.drag_delta() / response.rect.size() * side;
        let centre = centre.max(pos2(side, side) / 2.0).min(pos2(2.0 - side, 2.0 - side) / 2.0);
        view.part = Rect::from_center_size(centre, vec2(side, side));
        painter.image(view.texture.id(), response.rect, view.part, Color32::WHITE);

        let to_screen = RectTransform::from_to(view.part, response.rect);
        let place = |point: glam::Vec2| to_screen * pos2((point.x + 0.5) / pixels.x, 1.0 - (point.y + 0.5) / pixels.y);
        let shown: Vec<_> = document
            .details()
            .contours
            .iter()
            .filter(|segment| response.rect.contains(place(segment.ends[0])))
            .collect();
        let mut taken = HashSet::new();
        for segment in shown.iter().step_by(shown.len() / MOST_LINES + 1) {
            let (ends, normal) = (segment.ends.map(place), 14.0 * vec2(segment.normal.x, -segment.normal.y));
            painter.line_segment(ends, Stroke::new(1.0, Color32::YELLOW));
            if taken.insert([ends[0].x, ends[0].y].map(|at| (at / SPACING) as i32)) {
                painter.arrow(ends[0], normal, Stroke::new(1.5, NORMAL));
                painter.arrow(ends[0], normal.rot90(), Stroke::new(1.5, TANGENT));
            }
        }
        ui.horizontal(|ui| {
            ui.colored_label(NORMAL, "normal");
            ui.colored_label(TANGENT, "tangent");
            ui.weak("Drag to pan, scroll to zoom");
        });
        ui.data_mut(|data| data.insert_temp(id, view));
    });
}

fn small_copy(field: &HeightField) -> ColorImage {
    let [width, height] = field.size.map(|side| side.min(1024));
    let grey = |k: usize| {
        field.level(k % width * field.size[0] / width, field.size[1] - 1 - k / width * field.size[1] / height)
    };
    ColorImage::from_gray_iter([width, height], (0..width * height).map(|k| (255.0 * grey(k)) as u8))
}
