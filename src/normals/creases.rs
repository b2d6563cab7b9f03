//! Splitting vertex normals at hard edges.
//!
//! Corners share a normal when a chain of soft edges joins them round the vertex. Most vertices
//! have no hard edge, so all get a smooth normal first, and only the doubtful ones are taken apart.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{Normals, Weight, smooth};
use crate::disjoint_sets::DisjointSets;
use crate::mesh::{Attribute, Mapping, NONE, Runs};
use crate::parallel;
use crate::topology::{Rings, Surface};

/// An edge at exactly the crease angle is soft, however its faces' normals were rounded.
const SLACK_DEGREES: f32 = 0.02;
/// How many faces of one non-manifold edge are tried as neighbours.
const FACES_TRIED: usize = 8;

/// What makes an edge hard.
#[derive(Clone, Copy)]
pub struct Creases<'a> {
    /// Faces that differ by more than this many degrees.
    pub angle: Option<f32>,
    /// Faces in different smoothing groups, or in none.
    pub groups: Option<&'a Runs>,
}

impl Creases<'_> {
    /// The least cosine between the faces of a soft edge, for this share of the crease angle.
    fn least_cosine(&self, share: f32) -> f32 {
        let cosine = |angle: f32| ((angle + SLACK_DEGREES) * share).to_radians().cos() - 2.0 * f32::EPSILON;
        self.angle.filter(|&angle| angle < 180.0).map_or(f32::NEG_INFINITY, cosine)
    }

    /// Zero for a face that is smooth with no other.
    fn group(&self, face: usize) -> u32 {
        self.groups.map_or(1, |groups| Some(groups.get(face)).filter(|&group| group != NONE).unwrap_or(0))
    }
}

pub fn normals(surface: &Surface, weight: Weight, mut hard: Creases) -> Normals {
    if hard.group(0) != 0 && hard.groups.is_some_and(|groups| groups.within(0..surface.polygons.len()).count() == 1) {
        hard.groups = None;
    }
    let mut values = smooth::vertex_normals(surface, weight);
    let mut indices = surface.polygons.corners().clone();
    if hard.groups.is_some() || hard.least_cosine(1.0).is_finite() {
        let doubtful = doubtful_vertices(surface, &values, hard);
        if !doubtful.is_empty() {
            indices = Arc::new(split(surface, weight, hard, &doubtful, &mut values));
        }
    }
    Attribute { values: Arc::new(values), mapping: Mapping::Indexed(indices) }
}

/// The surface cut open along its hard edges: each fan has a vertex of its own.
pub fn cut(surface: &Surface, hard: Creases) -> Surface {
    let fans = (hard.angle.is_some() || hard.groups.is_some()).then(|| normals(surface, Weight::Angle, hard));
    let Some(Attribute { values, mapping: Mapping::Indexed(of_corner) }) = fans else { return surface.clone() };
    let mut positions = surface.positions.to_vec();
    positions.resize(values.len(), Vec3::ZERO);
    for (&fan, &vertex) in of_corner.iter().zip(surface.polygons.corners().iter()).filter(|(fan, vertex)| fan != vertex)
    {
        positions[fan as usize] = surface.positions[vertex as usize];
    }
    Surface::new(Arc::new(positions), surface.polygons.with_corners(Arc::unwrap_or_clone(of_corner)), surface.bounds)
}

/// If every face is within half the crease angle of the vertex's normal, no two differ by more than the whole.
fn doubtful_vertices(surface: &Surface, smooth: &[Vec3], hard: Creases) -> Vec<u32> {
    if hard.groups.is_some() {
        return (0..smooth.len() as u32).collect();
    }
    let least = hard.least_cosine(0.5);
    let doubtful: Vec<AtomicBool> = bytemuck::zeroed_vec(smooth.len());
    parallel::blocks(surface.polygons.len()).for_each(|faces| {
        for face in faces {
            let Some(normal) = surface.face_normal(face) else { continue };
            for &vertex in surface.polygons.vertices(face) {
                if normal.dot(smooth[vertex as usize].into()) < least {
                    doubtful[vertex as usize].store(true, Relaxed);
                }
            }
        }
    });
    parallel::select(smooth.len(), |vertex| doubtful[vertex].load(Relaxed))
}

/// Appends the normals of the split vertices to `values`, and returns each corner's index.
fn split(surface: &Surface, weight: Weight, hard: Creases, vertices: &[u32], values: &mut Vec<Vec3>) -> Vec<u32> {
    let mut wanted = vec![false; values.len()];
    vertices.iter().for_each(|&vertex| wanted[vertex as usize] = true);
    let rings = Rings::new(surface, |vertex| wanted[vertex as usize]);
    let polygon_normals = (!surface.polygons.all_triangles())
        .then(|| parallel::tabulate(surface.polygons.len(), |face| surface.face_normal(face)));
    let fans_of_block = |vertices: &[u32]| {
        let mut splitter = Splitter { least_cosine: hard.least_cosine(1.0), ..Splitter::default() };
        for &vertex in vertices {
            splitter.wedges.clear();
            splitter.wedges.extend(rings.around(vertex as usize).filter_map(|corner| {
                let face = surface.polygons.face_of(corner);
                let normal = polygon_normals.as_ref().map_or_else(|| surface.face_normal(face), |all| all[face])?;
                let (outline, k) = (surface.polygons.vertices(face), corner - surface.polygons.start(face));
                let [after, before] = Surface::neighbours(outline, k);
                let term = weight.term(surface, outline, k, normal);
                Some(Wedge { normal, term, corner: corner as u32, after, before, group: hard.group(face) })
            }));
            splitter.split_ring();
        }
        splitter.fans
    };
    let blocks: Vec<Fans> = vertices.par_chunks(1024).map(fans_of_block).collect();
    drop((rings, polygon_normals));

    let corners = surface.polygons.corners();
    let mut indices = parallel::tabulate(corners.len(), |corner| corners[corner]);
    for fans in blocks {
        for (corner, fan) in fans.of_corner {
            indices[corner as usize] = values.len() as u32 + fan;
        }
        values.extend(fans.normals);
    }
    indices
}

/// One face's corner at the vertex being split.
struct Wedge {
    normal: Vec3A,
    term: Vec3A,
    corner: u32,
    after: u32,
    before: u32,
    group: u32,
}

/// Runs of corners with no hard edge between them.
#[derive(Default)]
struct Fans {
    normals: Vec<Vec3>,
    of_corner: Vec<(u32, u32)>,
}

#[derive(Default)]
struct Splitter {
    least_cosine: f32,
    wedges: Vec<Wedge>,
    sets: DisjointSets,
    /// By wedge: the sum of the fan that it leads, and that fan's number.
    sums: Vec<(Vec3A, u32)>,
    fans: Fans,
}

impl Splitter {
    fn split_ring(&mut self) {
        if self.join_across_soft_edges() {
            return;
        }
        self.sums.clear();
        self.sums.resize(self.wedges.len(), (Vec3A::ZERO, NONE));
        for (place, wedge) in self.wedges.iter().enumerate() {
            self.sums[self.sets.root(place)].0 += wedge.term;
        }
        for (place, wedge) in self.wedges.iter().enumerate() {
            let (sum, fan) = &mut self.sums[self.sets.root(place)];
            if *fan == NONE {
                *fan = self.fans.normals.len() as u32;
                self.fans.normals.push(smooth::unit(*sum).unwrap_or(wedge.normal).into());
            }
            self.fans.of_corner.push((wedge.corner, *fan));
        }
    }

    /// Returns whether the whole ring turned out to be one fan.
    fn join_across_soft_edges(&mut self) -> bool {
        self.wedges.sort_unstable_by_key(|wedge| (wedge.before, wedge.corner));
        self.sets.reset(self.wedges.len());
        for (place, wedge) in self.wedges.iter().enumerate() {
            let first = self.wedges.partition_point(|other| other.before < wedge.after);
            let across = self.wedges.iter().enumerate().skip(first).take(FACES_TRIED);
            for (other_place, other) in across.take_while(|(_, other)| other.before == wedge.after) {
                let same_group = wedge.group == other.group && wedge.group != 0;
                if same_group && wedge.normal.dot(other.normal) >= self.least_cosine {
                    self.sets.join(place, other_place);
                }
            }
        }
        (0..self.wedges.len()).all(|place| self.sets.root(place) == 0)
    }
}
