//! Cutting polygons into triangles: a fan where that is right, ear clipping elsewhere.

use std::ops::Range;

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};
use rayon::prelude::*;

use super::Polygons;
use crate::parallel;

/// Newell's vector of a polygon: its normal, twice as long as its area.
///
/// Summing cross products about the first corner gives the same value as Newell's sum of
/// trapezoids, without its cancellation far from the origin.
#[inline]
pub fn newell(positions: &[Vec3], vertices: &[u32]) -> DVec3 {
    let at = |vertex: u32| positions[vertex as usize].as_dvec3();
    let Some((&first, rest)) = vertices.split_first() else { return DVec3::ZERO };
    rest.windows(2).map(|edge| (at(edge[0]) - at(first)).cross(at(edge[1]) - at(first))).sum()
}

/// All the faces cut into triangles, as the numbers of their corners.
pub fn triangles(positions: &[Vec3], polygons: &Polygons) -> Vec<[u32; 3]> {
    let cut_block = |faces: Range<usize>| {
        let mut triangles = Vec::with_capacity(faces.len());
        Triangulator::default().cut_faces(positions, polygons, faces, |corners| triangles.push(corners));
        triangles
    };
    parallel::concat(&parallel::blocks(polygons.len()).map(cut_block).collect::<Vec<_>>(), |block| block)
}

/// Holds scratch memory from one polygon to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<DVec2>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Calls `emit` with each triangle's corners, as places in `vertices` and wound like the polygon.
    #[inline]
    pub fn cut(&mut self, positions: &[Vec3], vertices: &[u32], mut emit: impl FnMut([usize; 3])) {
        if vertices.len() <= 3 || self.fans(positions, vertices) {
            (2..vertices.len()).for_each(|last| emit([0, last - 1, last]));
            return;
        }
        // Always walked the same way round, so that reversing a polygon does not change its triangles.
        let count = vertices.len();
        let place = |step: usize| if vertices[1] <= vertices[count - 1] { step } else { (count - step) % count };
        self.earcut.earcut((0..count).map(|step| self.outline[place(step)].to_array()), &[], &mut self.ears);
        for ear in self.ears.as_chunks::<3>().0 {
            let [a, b, c] = ear.map(|step| place(step as usize));
            emit(if self.turn(a, b, c) < 0.0 { [a, c, b] } else { [a, b, c] });
        }
    }

    /// Calls `emit` with each triangle of these faces, as the numbers of its corners.
    #[inline]
    pub fn cut_faces(
        &mut self,
        positions: &[Vec3],
        polygons: &Polygons,
        faces: Range<usize>,
        mut emit: impl FnMut([u32; 3]),
    ) {
        for face in faces {
            let start = polygons.start(face);
            self.cut(positions, polygons.vertices(face), |places| emit(places.map(|k| (start + k) as u32)));
        }
    }

    /// Lays the polygon flat, and says whether a fan from its first corner covers it without folding.
    fn fans(&mut self, positions: &[Vec3], vertices: &[u32]) -> bool {
        let Some(normal) = newell(positions, vertices).try_normalize() else { return true };
        // Dropping an axis is exact, so corners that coincide or line up still do.
        let w = normal.abs().max_position();
        let (u, v) = if normal[w] > 0.0 { ((w + 1) % 3, (w + 2) % 3) } else { ((w + 2) % 3, (w + 1) % 3) };
        let flat =
            |&vertex: &u32| DVec2::new(positions[vertex as usize][u].into(), positions[vertex as usize][v].into());
        self.outline.clear();
        self.outline.extend(vertices.iter().map(flat));
        (2..vertices.len()).all(|last| self.turn(0, last - 1, last) >= 0.0)
    }

    fn turn(&self, a: usize, b: usize, c: usize) -> f64 {
        (self.outline[b] - self.outline[a]).perp_dot(self.outline[c] - self.outline[a])
    }
}
