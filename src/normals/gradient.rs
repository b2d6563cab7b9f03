//! Central differences for a height field on any mesh.
//!
//! Along each horizontal axis, the slope is taken between the ring's two extreme vertices. On a
//! grid of diamonds these are the four neighbours, and the result is the central difference exactly.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{Weight, smooth};
use crate::mesh::Up;
use crate::parallel::BLOCK;
use crate::topology::{Rings, Surface};

pub fn vertex_normals(surface: &Surface, up: Up) -> Vec<Vec3> {
    let (polygons, rings, height) = (&surface.polygons, Rings::new(surface, |_| true), up.vector().max_position());
    let mut normals = smooth::vertex_normals(surface, Weight::Area);
    normals.par_iter_mut().with_min_len(BLOCK).enumerate().for_each(|(vertex, normal)| {
        let axes = [(height + 1) % 3, (height + 2) % 3];
        // The vertex itself stands in on a border, which makes the difference one-sided.
        let mut extremes = [[Vec3A::ZERO; 2]; 2];
        for corner in rings.around(vertex) {
            let face = polygons.face_of(corner);
            for spoke in Surface::neighbours(polygons.vertices(face), corner - polygons.start(face))
                .map(|other| surface.edge(vertex as u32, other))
            {
                for (k, sign, end) in [(0, -1.0, 0), (0, 1.0, 1), (1, -1.0, 0), (1, 1.0, 1)] {
                    // Of two that reach as far, the one nearer the axis is the better.
                    let rank = |spoke: Vec3A| (spoke[axes[k]] * sign, -spoke[axes[1 - k]].abs(), spoke[axes[1 - k]]);
                    if rank(spoke) > rank(extremes[k][end]) {
                        extremes[k][end] = spoke;
                    }
                }
            }
        }
        let mut found = Vec3A::from(up.vector());
        for (axis, [low, high]) in axes.into_iter().zip(extremes) {
            found[axis] = -(high[height] - low[height]) / (high[axis] - low[axis]);
        }
        // A wall has no slope to give, and a ceiling faces down.
        *normal = smooth::unit(found * normal[height].signum()).map_or(*normal, Vec3::from);
    });
    normals
}
