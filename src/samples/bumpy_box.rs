//! A cube with a normal map of a raised panel, a dome and rivets.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};

use super::models;
use crate::mesh::{Image, Material, Mesh, Texture};

const SIZE: u32 = 384;

pub fn mesh() -> Mesh {
    let image = Image::from_pixels("panel.png", RgbImage::from_fn(SIZE, SIZE, texel).into());
    let material = Material {
        name: "panel".into(),
        base_color: Vec3::new(0.42, 0.52, 0.62),
        normal_map: Some(Texture::new(Arc::new(image))),
        ..Material::default()
    };
    let mut mesh = Mesh { materials: Arc::new(vec![material]), ..models::cube() };
    mesh.face_materials.set_from(0, 0);
    mesh
}

/// The relief at a point measured from the face's middle.
fn height(at: Vec2) -> f32 {
    let cap = |center: Vec2, radius: f32| {
        (radius * radius - at.abs().distance_squared(center)).max(0.0).sqrt() - 0.4 * radius
    };
    let panel = (0.45 - at.abs().max_element()).clamp(0.0, 0.04) * 0.7;
    panel + cap(Vec2::ZERO, 0.26).max(0.0) + cap(Vec2::splat(0.31), 0.05).max(0.0)
}

fn texel(column: u32, row: u32) -> Rgb<u8> {
    let step = 1.0 / SIZE as f32;
    let at = Vec2::new((column as f32 + 0.5) * step - 0.5, 0.5 - (row as f32 + 0.5) * step);
    let slope = |axis: Vec2| (height(at + axis * step) - height(at - axis * step)) / (2.0 * step);
    let normal = Vec3::new(-slope(Vec2::X), -slope(Vec2::Y), 1.0).normalize();
    Rgb(((normal + 1.0) * 127.5).round().to_array().map(|channel| channel as u8))
}
