//! Small models that each show one thing.

use std::f32::consts::{FRAC_PI_3, FRAC_PI_6, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::mesh::{Attribute, Mesh, Polygons};
use crate::sources::{ShapeOptions, shapes};

/// A closed grid of quads, with no true normals.
fn grid(columns: u32, rows: u32, point: impl Fn(Vec2) -> Vec3) -> Mesh {
    Mesh {
        true_normals: None,
        tangents: None,
        ..shapes::grid([columns, rows], [true; 2], ShapeOptions::default(), |uv| [point(uv); 3])
    }
}

/// A unit cube with the whole image on each face.
pub fn cube() -> Mesh {
    let positions = (0..8).map(|k| Vec3::new((k & 1) as f32, (k >> 1 & 1) as f32, (k >> 2) as f32) - 0.5).collect();
    let faces = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
    let uvs = Attribute::indexed(vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], [0, 1, 2, 3].repeat(6));
    Mesh { uvs: Some(uvs), ..Mesh::new(positions, Polygons::from_faces(&faces)) }
}

/// A bored flange with a hexagon for a spanner.
pub fn part() -> Mesh {
    // Radius, height, and whether the outline there is the hexagon.
    const PROFILE: [(f32, f32, bool); 16] = [
        (0.36, 0.00, false),
        (1.15, 0.00, false),
        (1.20, 0.05, false),
        (1.20, 0.17, false),
        (1.15, 0.22, false),
        (0.78, 0.22, true),
        (0.78, 0.66, true),
        (0.74, 0.70, true),
        (0.56, 0.70, false),
        (0.52, 0.74, false),
        (0.52, 1.14, false),
        (0.46, 1.20, false),
        (0.36, 1.20, false),
        (0.30, 1.14, false),
        (0.30, 0.60, false),
        (0.30, 0.06, false),
    ];
    let columns = 48;
    grid(columns, PROFILE.len() as u32, |uv| {
        let (radius, height, hexagon) = PROFILE[(uv.y * PROFILE.len() as f32).round() as usize];
        let radius = if hexagon { radius / (TAU * uv.x % FRAC_PI_3 - FRAC_PI_6).cos() } else { radius };
        shapes::turned(uv.x, Vec2::new(radius, height), Vec2::X)[0]
    })
}

/// A trefoil knot with a band, a patch and some single faces reversed.
pub fn faulty_knot() -> Mesh {
    let (columns, rows) = (14, 108);
    let path =
        |t: f32| Vec3::new(t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos(), -1.2 * (3.0 * t).sin());
    let facing_the_camera = Quat::from_rotation_y(0.6) * Quat::from_rotation_x(-0.45);
    let sound = grid(columns, rows, |uv| {
        let t = TAU * uv.y;
        let along = (path(t + 0.01) - path(t - 0.01)).normalize();
        let side = Vec3::Z.cross(along).normalize();
        let (sine, cosine) = (TAU * uv.x).sin_cos();
        facing_the_camera * (path(t) + 0.62 * (side * cosine + along.cross(side) * sine))
    });
    let is_reversed = |column: u32, row: u32| match row {
        12..=15 => true,
        84..=90 => (1..=4).contains(&column),
        _ => [(3, 48), (5, 52), (2, 57)].contains(&(column, row)),
    };
    let mut corners = sound.polygons.corners().to_vec();
    for (face, quad) in corners.chunks_mut(4).enumerate() {
        if is_reversed(face as u32 % columns, face as u32 / columns) {
            quad[1..].reverse();
        }
    }
    Mesh { polygons: sound.polygons.with_corners(corners), uvs: None, ..sound }
}
