//! A normal map with the UV layout over it, and the vector under the cursor.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Id, Rect, Sense, Stroke, TextureHandle, Ui, vec2};

use super::Controls;
use crate::error::printable;
use crate::mesh::Image;
use crate::normal_map::{Conversion, Layout, Texels};
use crate::render::NormalMap;

const SIDE: f32 = 340.0;

pub fn show(ui: &Ui, viewport: Rect, controls: &mut Controls, map: &NormalMap) {
    let flip_green = controls.side().look.flip_green;
    let window = egui::Window::new(printable(&map.image.name))
        .id(Id::unique("texture panel"))
        .resizable(false)
        .collapsible(false);
    window.open(&mut controls.shows_texture).default_pos(viewport.min + vec2(12.0, 12.0)).constrain_to(viewport).show(
        ui.ctx(),
        |ui| {
            let texture = thumbnail(ui, map);
            let size = texture.resolution_vec2()
                * (SIDE.min(viewport.height() - 100.0) / texture.resolution_vec2().max_elem());
            let picture =
                ui.add(egui::Image::new((texture.id(), size)).sense(Sense::hover()).alt_text("The normal map"));
            let (rect, painter) = (picture.rect, ui.painter_at(picture.rect));
            for ends in &map.uv_edges {
                painter.line_segment(
                    ends.map(|uv| rect.lerp_inside(vec2(uv.x, 1.0 - uv.y))),
                    Stroke::new(1.0, Color32::from_black_alpha(110)),
                );
            }
            let under_cursor = picture.hover_pos().zip(map.image.pixels().ok()).map(|(pointer, pixels)| {
                let (texels, share) = (Texels::of(pixels), (pointer - rect.min) / rect.size());
                let (x, y) = (
                    ((share.x * texels.width as f32) as usize).min(texels.width - 1),
                    ((share.y * texels.height as f32) as usize).min(texels.height - 1),
                );
                let reading = Conversion {
                    flip_green,
                    rebuild_z: map.report.layout == Layout::TwoChannel,
                    ..Conversion::default()
                };
                let vector = reading.apply(texels.vector(x, y));
                format!(
                    "{x}, {y}: ({:+.2}, {:+.2}, {:+.2}) length {:.2}",
                    vector.x,
                    vector.y,
                    vector.z,
                    vector.length()
                )
            });
            ui.monospace(under_cursor.unwrap_or("Point at a texel for its vector".into()));
        },
    );
}

/// The map's small copy as a texture of egui's, made again only when the map changes.
fn thumbnail(ui: &Ui, map: &NormalMap) -> TextureHandle {
    let id = Id::unique("thumbnail");
    let known = ui
        .data(|data| data.get_temp::<(Weak<Image>, TextureHandle)>(id))
        .filter(|(image, _)| image.as_ptr() == Arc::as_ptr(&map.image));
    known.map(|(_, texture)| texture).unwrap_or_else(|| {
        let size = [map.thumbnail.width() as usize, map.thumbnail.height() as usize];
        let texture =
            ui.ctx().load_texture("normal map", ColorImage::from_rgb(size, &map.thumbnail), Default::default());
        ui.data_mut(|data| data.insert_temp(id, (Arc::downgrade(&map.image), texture.clone())));
        texture
    })
}
