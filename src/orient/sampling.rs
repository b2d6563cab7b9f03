//! Points and directions on faces.
//!
//! The random numbers depend only on a face's number, and never on its winding or on a thread. So
//! every run casts the same rays, before a repair and after it.

use glam::Vec3A;

use super::Model;
use crate::mesh::Triangulator;
use crate::random::Random;

/// A line through a face, in the space of the rays.
pub struct Probe {
    pub origin: Vec3A,
    /// Out of the side that the patch's winding makes the front.
    pub forward: Vec3A,
}

/// Calls `visit` with `count` lines through a face, spread as the lines of sight from all round would be.
/// Each `draw` gives other lines.
pub fn probe_face(model: &Model, face: u32, count: u32, draw: u32, mut visit: impl FnMut(Probe)) {
    let Some(normal) = model.normal(face) else { return };
    let (surface, space, mut random) = (model.surface, model.rays().space, Random::new(face, draw));
    let mut probe_triangle = |vertices: [u32; 3], count: u32| {
        let vertices = surface.in_fixed_order(vertices);
        let [a, b, c] = vertices.map(|vertex| space.point(surface.positions[vertex as usize]));
        let axis = surface.triangle(vertices).normal().map_or(normal, |(axis, _)| axis);
        for _ in 0..count {
            let (u, v) = (random.next(), random.next());
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            // A point on a unit sphere that rests on the face gives Lambert's distribution.
            let line = (axis + 0.999 * random.direction()).normalize();
            visit(Probe { origin: a + (b - a) * u + (c - a) * v, forward: line * axis.dot(normal).signum() });
        }
    };
    match *surface.polygons.vertices(face as usize) {
        [a, b, c] => probe_triangle([a, b, c], count),
        ref vertices => {
            let mut triangles = Vec::new();
            Triangulator::default().cut(&surface.positions, vertices, |corners| {
                triangles.push(surface.in_fixed_order(corners.map(|k| vertices[k])))
            });
            triangles.sort_unstable();
            let size = |triangle| surface.triangle(triangle).normal().map_or(0.0, |(_, size)| size);
            share_out(&triangles, size, count, Random::new(face, !draw).next())
                .for_each(|(triangle, count)| probe_triangle(triangle, count));
        }
    }
}

/// Shares `count` samples among faces by their area, and lists those that get any.
pub fn by_area(model: &Model, faces: &[u32], count: u32, draw: u32) -> Vec<(u32, u32)> {
    if let [face] = *faces {
        return vec![(face, count)];
    }
    let size = |face: u32| model.surface.normal_and_size(face as usize).map_or(0.0, |(_, size)| size);
    share_out(faces, size, count, Random::new(faces.len() as u32, draw).next()).collect()
}

/// Systematic sampling: evenly spaced marks along the items' sizes laid end to end.
fn share_out<'a, T: Copy>(
    items: &'a [T],
    size: impl Fn(T) -> f32 + 'a,
    count: u32,
    phase: f32,
) -> impl Iterator<Item = (T, u32)> + 'a {
    let total: f64 = items.iter().map(|&item| f64::from(size(item))).sum();
    let (mut position, marks_per_size) = (f64::from(phase), f64::from(count) / total.max(f64::MIN_POSITIVE));
    items.iter().filter_map(move |&item| {
        let before = position as u32;
        position += if total > 0.0 { f64::from(size(item)) * marks_per_size } else { 0.0 };
        (position as u32 > before).then(|| (item, position as u32 - before))
    })
}
