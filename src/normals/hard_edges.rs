//! The edges across which the shading jumps.

use super::Normals;
use crate::mesh::Mesh;
use crate::parallel;
use crate::topology::{Edges, Surface};

/// Normals nearer than this, about half a degree, look the same.
const SAME: f32 = 0.01;

/// A corner from which each hard edge leaves.
pub fn hard_edges(mesh: &Mesh, surface: &Surface, normals: &Normals) -> Vec<u32> {
    let (polygons, edges) = (&surface.polygons, Edges::new(surface, |_| true));
    let differ = |a: usize, b: usize| {
        let [a, b] = [a, b].map(|corner| normals.get(mesh.polygons.corner(corner)).unwrap_or_default());
        a.distance_squared(b) > SAME * SAME
    };
    parallel::select(polygons.corners().len(), |half_edge| {
        edges.cycle(half_edge).nth(1).filter(|&other| other > half_edge).is_some_and(|other| {
            let same_way = polygons.corners()[half_edge] == polygons.corners()[other];
            let (start, end) = if same_way { (other, polygons.next(other)) } else { (polygons.next(other), other) };
            differ(half_edge, start) || differ(polygons.next(half_edge), end)
        })
    })
}
