//! The separate places at which a finding occurs.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Finding;
use crate::disjoint_sets::DisjointSets;
use crate::mesh::{Bounds, newell};
use crate::topology::Surface;

/// Faces or edges of one finding that touch each other.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    /// The box round them.
    pub bounds: Bounds,
    /// The way that they face on the whole, or zero if they face all ways.
    pub facing: Vec3,
    /// One of the faces, by its number in the mesh.
    pub face: u32,
}

/// The places of a finding, largest first.
pub fn spots(surface: &Surface, finding: &Finding) -> Vec<Spot> {
    let (polygons, corners) = (&surface.polygons, surface.polygons.corners());
    let ends: Vec<[u32; 2]> =
        finding.edges.iter().map(|&edge| [corners[edge as usize], corners[polygons.next(edge as usize)]]).collect();
    let items: Vec<(usize, &[u32])> = match ends.is_empty() {
        true => finding.faces.iter().map(|&face| (face as usize, polygons.vertices(face as usize))).collect(),
        false => {
            finding.edges.iter().zip(&ends).map(|(&edge, ends)| (polygons.face_of(edge as usize), &ends[..])).collect()
        }
    };
    let mut sets = DisjointSets::new(surface.positions.len());
    items
        .iter()
        .flat_map(|(_, vertices)| vertices.windows(2))
        .for_each(|pair| sets.join(pair[0] as usize, pair[1] as usize));

    let mut sums: FxHashMap<usize, (Bounds, DVec3, f64, usize)> = FxHashMap::default();
    for &(face, vertices) in items.iter().filter(|(_, vertices)| !vertices.is_empty()) {
        let (bounds, vector, area, _) =
            sums.entry(sets.root(vertices[0] as usize)).or_insert((Bounds::default(), DVec3::ZERO, 0.0, face));
        *bounds = bounds.union(Bounds::of(vertices.iter().map(|&vertex| surface.positions[vertex as usize])));
        // A huge polygon would be summed again for each of its edges.
        let outline = polygons.vertices(face);
        let own = newell(&surface.positions, &outline[..outline.len().min(64)]);
        (*vector, *area) = (*vector + own, *area + own.length());
    }
    let spot = |(bounds, vector, area, face): (Bounds, DVec3, f64, usize)| {
        let facing = if vector.length() > 0.2 * area { vector.normalize().as_vec3() } else { Vec3::ZERO };
        Spot { bounds, facing, face: face as u32 }
    };
    let mut spots: Vec<Spot> = sums.into_values().map(spot).filter(|spot| !spot.bounds.is_empty()).collect();
    spots.sort_by(|a, b| b.bounds.diagonal().total_cmp(&a.bounds.diagonal()).then(a.face.cmp(&b.face)));
    spots
}
