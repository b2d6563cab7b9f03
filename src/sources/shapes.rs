//! Smooth shapes with their true normals, at any resolution. Y is up.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, Vec4};

use crate::mesh::{Attribute, Mesh, Polygons};
use crate::random::Random;

/// How finely and how evenly a built-in shape is divided.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Built-in shapes"))]
pub struct ShapeOptions {
    /// The number of faces round the shape
    #[cfg_attr(feature = "app", arg(long, value_name = "N", default_value_t = Self::default().resolution, value_parser = clap::value_parser!(u32).range(4..=2048)))]
    pub resolution: u32,
    /// How far vertices are moved along the surface, from 0 to 1
    #[cfg_attr(feature = "app", arg(long, value_name = "AMOUNT", default_value_t = 0.0, value_parser = crate::options::number_in(0.0, 1.0)))]
    pub irregularity: f32,
}

impl Default for ShapeOptions {
    fn default() -> Self {
        Self { resolution: 32, irregularity: 0.0 }
    }
}

impl ShapeOptions {
    /// A shift of under a quarter of a cell, which cannot fold a face over.
    fn jitter(self, a: u32, b: u32) -> Vec2 {
        let mut random = Random::new(a, b);
        (Vec2::new(random.next(), random.next()) - 0.5) * 0.48 * self.irregularity
    }
}

/// A position, its normal and a tangent.
pub(crate) type Point = [Vec3; 3];

/// Quads over the unit square of (u, v), facing along ∂/∂u × ∂/∂v. `closed` says in which it joins up.
pub(crate) fn grid(
    [columns, rows]: [u32; 2],
    closed: [bool; 2],
    options: ShapeOptions,
    point: impl Fn(Vec2) -> Point,
) -> Mesh {
    let (width, height, cells) =
        (columns + u32::from(!closed[0]), rows + u32::from(!closed[1]), Vec2::new(columns as f32, rows as f32));
    let place = |column: u32, row: u32| {
        let inner = [closed[0] || !column.is_multiple_of(columns), closed[1] || !row.is_multiple_of(rows)]
            .map(|inner| f32::from(u8::from(inner)));
        (Vec2::new(column as f32, row as f32) + options.jitter(column % width, row % height) * Vec2::from(inner))
            / cells
    };
    let points: Vec<Point> = (0..height)
        .flat_map(|row| (0..width).map(move |column| (column, row)))
        .map(|(c, r)| point(place(c, r)))
        .collect();
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let corners: Vec<(u32, u32)> = cells.flat_map(|(c, r)| [(c, r), (c + 1, r), (c + 1, r + 1), (c, r + 1)]).collect();
    let vertices = corners.iter().map(|(column, row)| row % height * width + column % width).collect();
    let uvs = Attribute::per_corner(corners.iter().map(|&(column, row)| place(column, row)).collect());
    Mesh {
        uvs: Some(uvs),
        ..of_points(&points, Polygons::with_sizes(vertices, std::iter::repeat_n(4, corners.len() / 4)))
    }
}

fn of_points(points: &[Point], polygons: Polygons) -> Mesh {
    Mesh {
        true_normals: Some(Attribute::per_vertex(points.iter().map(|point| point[1]).collect())),
        tangents: Some(Attribute::per_vertex(points.iter().map(|point| Vec4::from((point[2], 1.0))).collect())),
        ..Mesh::new(points.iter().map(|point| point[0]).collect(), polygons)
    }
}

/// A profile's point and normal, each as radius and height, turned round the y axis.
pub(crate) fn turned(share: f32, point: Vec2, normal: Vec2) -> Point {
    let (sine, cosine) = (TAU * share).sin_cos();
    let [position, normal] = [point, normal].map(|flat| Vec3::new(flat.x * sine, flat.y, flat.x * cosine));
    [position, normal, Vec3::new(cosine, 0.0, -sine)]
}

/// As a first attempt builds it: each face has its own vertices, so it is smooth only once welded.
pub fn uv_sphere(options: ShapeOptions) -> Mesh {
    let shared = grid([options.resolution, options.resolution / 2], [true, false], options, |uv| {
        let flat = Vec2::new(if uv.y.fract() == 0.0 { 0.0 } else { (PI * uv.y).sin() }, -(PI * uv.y).cos());
        turned(uv.x, flat, flat)
    });
    let (mut points, mut uvs, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for face in 0..shared.polygons.len() {
        let mut corners: Vec<_> = shared.polygons.corners_of(face).collect();
        corners.dedup_by_key(|corner| shared.positions[corner.vertex as usize]);
        for &corner in &corners {
            let position = shared.positions[corner.vertex as usize];
            points.push([
                position,
                position,
                shared.tangents.as_ref().and_then(|all| all.get(corner)).unwrap_or_default().truncate(),
            ]);
            uvs.extend(shared.uvs.as_ref().and_then(|all| all.get(corner)));
        }
        sizes.push(corners.len() as u32);
    }
    Mesh {
        uvs: Some(Attribute::per_vertex(uvs)),
        ..of_points(&points, Polygons::with_sizes((0..points.len() as u32).collect(), sizes))
    }
}

/// An icosahedron whose faces are divided and blown out to the unit sphere.
pub fn icosphere(options: ShapeOptions) -> Mesh {
    let golden = (1.0 + 5f32.sqrt()) / 2.0;
    let corner = |k: usize| {
        Vec3::from([0, 1, 2].map(|axis| [0.0, [1.0, -1.0][k & 1], [golden, -golden][k >> 1 & 1]][(axis + k / 4) % 3]))
    };
    let adjacent = |a: usize, b: usize| corner(a).distance(corner(b)) < 2.1;
    let triples = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
    let faces = triples.filter(|&[a, b, c]| {
        adjacent(a, b) && adjacent(b, c) && adjacent(c, a) && corner(a).dot(corner(b).cross(corner(c))) > 0.1
    });

    let (steps, mut numbers, mut points, mut corners) =
        (options.resolution.div_ceil(6), HashMap::new(), Vec::new(), Vec::new());
    for face in faces {
        let mut vertex = |(i, j): (u32, u32)| {
            let mut weights = [0; 12];
            (weights[face[0]], weights[face[1]], weights[face[2]]) = (steps - i - j, i, j);
            *numbers.entry(weights).or_insert_with(|| {
                let even = (0..12).map(|k| corner(k) * weights[k] as f32).sum::<Vec3>().normalize();
                let ((x, y), shift) =
                    (even.any_orthonormal_pair(), options.jitter(points.len() as u32, 0) / steps as f32);
                let position = (even + x * shift.x + y * shift.y).normalize();
                points.push([position, position, position.any_orthonormal_vector()]);
                points.len() as u32 - 1
            })
        };
        for (i, j) in (0..steps).flat_map(|i| (0..steps - i).map(move |j| (i, j))) {
            corners.extend([(i, j), (i + 1, j), (i, j + 1)].map(&mut vertex));
            corners.extend(
                (i + j + 1 < steps)
                    .then(|| [(i + 1, j), (i + 1, j + 1), (i, j + 1)].map(&mut vertex))
                    .into_iter()
                    .flatten(),
            );
        }
    }
    of_points(&points, Polygons::triangles(corners))
}

pub fn torus(options: ShapeOptions) -> Mesh {
    grid([options.resolution, (options.resolution / 2).max(3)], [true, true], options, |uv| {
        let normal = Vec2::from_angle(TAU * uv.y);
        turned(uv.x, Vec2::X + 0.4 * normal, normal)
    })
}

/// A tube with flat ends, whose rims are hard.
pub fn cylinder(options: ShapeOptions) -> Mesh {
    let (columns, rows) = (options.resolution, options.resolution.div_ceil(8));
    let tube =
        grid([columns, rows], [true, false], options, |uv| turned(uv.x, Vec2::new(0.7, 2.0 * uv.y - 1.0), Vec2::X));
    let mut faces: Vec<Vec<u32>> = (0..tube.polygons.len()).map(|face| tube.polygons.vertices(face).to_vec()).collect();
    faces.extend([(0..columns).rev().collect(), (rows * columns..(rows + 1) * columns).collect()]);
    let polygons = Polygons::from_faces(&faces);
    let normal = |corner: crate::mesh::Corner| match (corner.face as usize).checked_sub(tube.polygons.len()) {
        Some(end) => [Vec3::NEG_Y, Vec3::Y][end],
        None => tube.positions[corner.vertex as usize].with_y(0.0).normalize(),
    };
    let normals = (0..polygons.corners().len()).map(|corner| normal(polygons.corner(corner))).collect();
    Mesh { true_normals: Some(Attribute::per_corner(normals)), polygons, uvs: None, ..tube }
}

/// A height field of two crossing waves.
pub fn wavy_sheet(options: ShapeOptions) -> Mesh {
    grid([options.resolution; 2], [false; 2], options, |uv| {
        let (x, z) = (2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y);
        let (along_x, along_z) = (0.9 * (6.0 * x).cos() * (4.0 * z).cos(), -0.6 * (6.0 * x).sin() * (4.0 * z).sin());
        [
            Vec3::new(x, 0.15 * (6.0 * x).sin() * (4.0 * z).cos(), z),
            Vec3::new(-along_x, 1.0, -along_z).normalize(),
            Vec3::new(1.0, along_x, 0.0).normalize(),
        ]
    })
}

/// A cube with rounded edges: a sphere whose eight octants are drawn apart.
pub fn bevelled_box(options: ShapeOptions) -> Mesh {
    let steps = options.resolution.div_ceil(16);
    let count = 2 * steps + 1;
    // Along each axis, the lattice has `steps` cells of bevel, one flat cell, and `steps` more.
    let slant = |index: u32, shift: f32| {
        let (side, step) = if index <= steps { (-1.0, steps - index) } else { (1.0, index - steps - 1) };
        let shift = if step == 0 || step == steps { 0.0 } else { shift };
        (side, side * ((step as f32 + shift) / steps as f32 * FRAC_PI_2 / 2.0).tan())
    };
    let (mut numbers, mut points, mut corners) = (HashMap::new(), Vec::new(), Vec::new());
    for (axis, end, i, j) in (0..6).flat_map(|side| {
        (0..count * count).map(move |cell| (side / 2, side % 2 * count as usize, cell % count, cell / count))
    }) {
        let quad = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| {
            let mut lattice = [end as u32; 3];
            (lattice[(axis + 1) % 3], lattice[(axis + 2) % 3]) = if end == 0 { (j, i) } else { (i, j) };
            *numbers.entry(lattice).or_insert_with(|| {
                let slants = [0, 1, 2].map(|k| slant(lattice[k], options.jitter(points.len() as u32, k as u32).x));
                let normal = Vec3::from(slants.map(|slant| slant.1)).normalize();
                points.push([
                    Vec3::from(slants.map(|slant| slant.0)) * 0.8 + normal * 0.2,
                    normal,
                    normal.any_orthonormal_vector(),
                ]);
                points.len() as u32 - 1
            })
        });
        corners.push(quad);
    }
    of_points(&points, Polygons::from_faces(&corners))
}
