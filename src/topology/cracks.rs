//! Closing the cracks that rounding leaves between faces that were meant to meet.

use glam::{DVec3, I64Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Surface, edge_hash, scatter};
use crate::disjoint_sets::DisjointSets;
use crate::mesh::NONE;
use crate::parallel::{self, Classes};

/// Cells are this many merge distances wide, so that most searches stay in one.
const CELL_WIDTH: f64 = 8.0;

/// The vertices on an edge that has an odd number of faces.
///
/// No edge table is needed: an edge that is met twice cancels under exclusive or.
pub fn border_vertices(surface: &Surface) -> Vec<u32> {
    let polygons = &surface.polygons;
    let of_block = |faces| {
        let mut sum = 0;
        for_each_edge(surface, faces, |_, _, mark| sum ^= mark);
        sum
    };
    if parallel::blocks(polygons.len()).map(of_block).reduce(|| 0, |a, b| a ^ b) == 0 {
        return Vec::new();
    }
    let mut marks = vec![0u64; surface.positions.len()];
    scatter(polygons, &mut marks, |faces, owned| {
        for_each_edge(surface, faces, |from, to, mark| {
            for end in [from, to] {
                if let Some(sum) = owned.get(end) {
                    *sum ^= mark;
                }
            }
        });
    });
    parallel::select(marks.len(), |vertex| marks[vertex] != 0)
}

/// Calls `visit` with each edge's ends and its hash.
#[inline]
fn for_each_edge(surface: &Surface, faces: std::ops::Range<usize>, mut visit: impl FnMut(u32, u32, u64)) {
    faces.for_each(|face| surface.polygons.for_each_edge(face, |_, from, to| visit(from, to, edge_hash(from, to))));
}

/// Joins each candidate to the nearest earlier one of its body that is within `distance` and was not itself joined.
///
/// Such leaders stay apart, so a fine mesh cannot collapse in a chain, and a cell holds few of them.
/// With `keep_faces`, a small face that lies wholly within the distance keeps its corners apart.
pub fn close(
    surface: &Surface,
    candidates: &[u32],
    bodies: &[u32],
    distance: f64,
    keep_faces: bool,
) -> Option<Classes> {
    if candidates.is_empty() || distance <= 0.0 {
        return None;
    }
    let tiny = if keep_faces { corners_of_tiny_faces(surface, distance) } else { FxHashSet::default() };
    let at = |vertex: u32| surface.positions[vertex as usize].as_dvec3();
    let width = (distance * CELL_WIDTH).max(surface.bounds.diagonal() * 1e-15);
    // The half keeps round coordinates, which are common, away from the cells' walls.
    let cell = |point: DVec3| (point / width + 0.5).floor().as_i64vec3();
    let mut latest_leader: FxHashMap<(I64Vec3, u32), u32> = FxHashMap::default();
    let mut earlier_leader = vec![NONE; surface.positions.len()];
    let mut sets: Option<DisjointSets> = None;
    for &vertex in candidates.iter().filter(|&vertex| at(*vertex).is_finite() && !tiny.contains(vertex)) {
        let (point, body) = (at(vertex), bodies.get(vertex as usize).copied().unwrap_or(0));
        let (low, high) = (cell(point - distance), cell(point + distance));
        let mut nearest = (distance * distance, NONE);
        for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
            for z in low.z..=high.z {
                let mut leader = latest_leader.get(&(I64Vec3::new(x, y, z), body)).copied().unwrap_or(NONE);
                while leader != NONE {
                    let gap = at(leader).distance_squared(point);
                    if gap <= nearest.0 {
                        nearest = (gap, leader);
                    }
                    leader = earlier_leader[leader as usize];
                }
            }
        }
        if nearest.1 == NONE {
            earlier_leader[vertex as usize] = latest_leader.insert((cell(point), body), vertex).unwrap_or(NONE);
        } else {
            sets.get_or_insert_with(|| DisjointSets::new(surface.positions.len()))
                .join(vertex as usize, nearest.1 as usize);
        }
    }
    sets.map(|sets| Classes::from_first_equal(sets.into_roots()))
}

/// A far outlier stretches the diagonal until whole faces are narrower than a crack. They are real.
fn corners_of_tiny_faces(surface: &Surface, distance: f64) -> FxHashSet<u32> {
    let reach = (4.0 * distance * f64::from(surface.scale)) as f32;
    let is_tiny = |face: usize| {
        let vertices = surface.polygons.vertices(face);
        vertices.iter().all(|&vertex| surface.edge(vertices[0], vertex).length() <= reach)
    };
    let faces = parallel::select(surface.polygons.len(), is_tiny);
    faces.iter().flat_map(|&face| surface.polygons.vertices(face as usize)).copied().collect()
}
