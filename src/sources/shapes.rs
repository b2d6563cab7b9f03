//! Simple shapes from formulas, with y up.

use std::f32::consts::{FRAC_PI_3, FRAC_PI_6, PI, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::mesh::{Attribute, Mesh, Polygons};

/// Quads over the unit square of (u, v), facing along ∂/∂u × ∂/∂v. It closes in u, and in v if `closed`.
fn grid(columns: u32, rows: u32, closed: bool, point: impl Fn(u32, u32) -> Vec3) -> Mesh {
    let rings = rows + u32::from(!closed);
    let positions = (0..rings).flat_map(|row| (0..columns).map(move |column| (column, row))).map(|(c, r)| point(c, r));
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let corners: Vec<(u32, u32)> = cells.flat_map(|(c, r)| [(c, r), (c + 1, r), (c + 1, r + 1), (c, r + 1)]).collect();
    let vertices = corners.iter().map(|(column, row)| row % rings * columns + column % columns).collect();
    let uvs = corners.iter().map(|&(column, row)| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32));
    let polygons = Polygons::with_sizes(vertices, std::iter::repeat_n(4, corners.len() / 4));
    Mesh { uvs: Some(Attribute::per_corner(uvs.collect())), ..Mesh::new(positions.collect(), polygons) }
}

/// A point at this distance from the y axis and this height.
fn turned(angle: f32, radius: f32, height: f32) -> Vec3 {
    Vec3::new(radius * angle.sin(), height, radius * angle.cos())
}

fn share(step: u32, steps: u32) -> f32 {
    step as f32 / steps as f32
}

/// As a first attempt builds it: each face has its own vertices, so it is smooth only once welded.
pub fn uv_sphere() -> Mesh {
    let (columns, rows) = (32, 16);
    let shared = grid(columns, rows, false, |column, row| {
        let from_pole = PI * share(row, rows);
        turned(TAU * share(column, columns), if row % rows == 0 { 0.0 } else { from_pole.sin() }, -from_pole.cos())
    });
    let (mut positions, mut uvs, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for face in 0..shared.polygons.len() {
        let mut corners: Vec<_> = shared.polygons.corners_of(face).collect();
        corners.dedup_by_key(|corner| shared.positions[corner.vertex as usize]);
        positions.extend(corners.iter().map(|corner| shared.positions[corner.vertex as usize]));
        uvs.extend(corners.iter().filter_map(|&corner| shared.uvs.as_ref()?.get(corner)));
        sizes.push(corners.len() as u32);
    }
    let polygons = Polygons::with_sizes((0..positions.len() as u32).collect(), sizes);
    Mesh { uvs: Some(Attribute::per_vertex(uvs)), ..Mesh::new(positions, polygons) }
}

/// A unit cube with the whole image on each face.
pub fn cube() -> Mesh {
    let positions = (0..8).map(|k| Vec3::new((k & 1) as f32, (k >> 1 & 1) as f32, (k >> 2) as f32) - 0.5).collect();
    let faces = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
    let uvs = Attribute::indexed(vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], [0, 1, 2, 3].repeat(6));
    Mesh { uvs: Some(uvs), ..Mesh::new(positions, Polygons::from_faces(&faces)) }
}

pub fn torus() -> Mesh {
    let (columns, rows) = (40, 20);
    grid(columns, rows, true, |column, row| {
        let (sine, cosine) = (TAU * share(row, rows)).sin_cos();
        turned(TAU * share(column, columns), 1.0 + 0.4 * cosine, 0.4 * sine)
    })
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
    grid(columns, PROFILE.len() as u32, true, |column, row| {
        let (angle, (radius, height, hexagon)) = (TAU * share(column, columns), PROFILE[row as usize]);
        turned(angle, if hexagon { radius / (angle % FRAC_PI_3 - FRAC_PI_6).cos() } else { radius }, height)
    })
}

/// A trefoil knot with a band, a patch and some single faces reversed.
pub fn faulty_knot() -> Mesh {
    let (columns, rows) = (14, 108);
    let path =
        |t: f32| Vec3::new(t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos(), -1.2 * (3.0 * t).sin());
    let facing_the_camera = Quat::from_rotation_y(0.6) * Quat::from_rotation_x(-0.45);
    let sound = grid(columns, rows, true, |column, row| {
        let t = TAU * share(row, rows);
        let along = (path(t + 0.01) - path(t - 0.01)).normalize();
        let side = Vec3::Z.cross(along).normalize();
        let (sine, cosine) = (TAU * share(column, columns)).sin_cos();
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
