//! A surface cut into patches, with the measures of each that need no rays.

use std::sync::OnceLock;

use glam::{DVec3, Vec3A};
use rayon::prelude::*;

use super::Verdict;
use crate::mesh::{Bounds, Mesh, NONE, newell};
use crate::parallel::{self, BLOCK};
use crate::rays::Rays;
use crate::topology::{Connectivity, Patches, Surface, edge_hash};

/// A closed patch with less volume than this for its area is flat, and has no inside.
const FLATTEST: f64 = 1e-7;

/// The measures of a patch, wound as most of its area is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    pub bounds: Bounds,
    pub area: f64,
    /// The volume about its own centroid; for a closed patch, about any point.
    pub volume: f64,
    /// It encloses a volume.
    pub closed: bool,
    pub faces: usize,
    /// The faces, and their area, that are wound against the rest.
    pub dissenters: usize,
    pub dissenting_area: f64,
}

impl Shape {
    /// From 1, when all its area is wound one way, down to 0.
    pub fn unanimity(&self) -> f64 {
        if self.area > 0.0 { 1.0 - 2.0 * self.dissenting_area / self.area } else { 1.0 }
    }

    /// Its volume beside that of a sphere of the same area: from −1 to 1, and 0 if it is flat.
    pub fn roundness(&self) -> f64 {
        if self.area > 0.0 { self.volume * 6.0 * std::f64::consts::PI.sqrt() / self.area.powf(1.5) } else { 0.0 }
    }
}

pub struct Model<'a> {
    pub mesh: &'a Mesh,
    pub surface: &'a Surface,
    pub connectivity: &'a Connectivity,
    pub patches: Patches,
    pub shapes: Vec<Shape>,
    pub area: f64,
    rays: &'a OnceLock<Rays>,
}

impl<'a> Model<'a> {
    pub fn new(mesh: &'a Mesh, surface: &'a Surface, connectivity: &'a Connectivity, rays: &'a OnceLock<Rays>) -> Self {
        let mut patches = Patches::new(surface, connectivity);
        let mut shapes: Vec<Shape> =
            (0..patches.len()).into_par_iter().map(|patch| measure(surface, &patches, patch)).collect();
        mark_closed(surface, connectivity, &patches, &mut shapes);
        // From here on a patch is wound as most of it is in the file.
        let outvoted: Vec<bool> = shapes.iter().map(|shape| shape.unanimity() < -1e-5).collect();
        for (shape, _) in shapes.iter_mut().zip(&outvoted).filter(|(_, outvoted)| **outvoted) {
            (shape.volume, shape.dissenting_area) = (-shape.volume, shape.area - shape.dissenting_area);
            shape.dissenters = shape.faces - shape.dissenters;
        }
        let faces = patches.disagrees.par_iter_mut().zip(&patches.of_face).with_min_len(BLOCK);
        faces.for_each(|(disagrees, &patch)| *disagrees ^= outvoted.get(patch as usize) == Some(&true));

        let area = shapes.iter().map(|shape| shape.area).sum();
        let model = Self { mesh, surface, connectivity, patches, shapes, area, rays };
        if !model.all_closed() {
            model.rays();
        }
        model
    }

    pub fn all_closed(&self) -> bool {
        self.shapes.iter().all(|shape| shape.closed)
    }

    /// Sound solids need no rays, so the tree is built on demand. The first call must not come
    /// from a parallel loop, whose threads would wait for it instead of helping.
    pub fn rays(&self) -> &Rays {
        self.rays.get_or_init(|| Rays::new(self.surface))
    }

    /// A face's unit normal when it is wound like its patch.
    pub fn normal(&self, face: u32) -> Option<Vec3A> {
        let normal = self.surface.face_normal(face as usize)?;
        Some(if self.patches.disagrees[face as usize] { -normal } else { normal })
    }

    pub fn patch_of(&self, face: u32) -> Option<usize> {
        Some(self.patches.of_face[face as usize]).filter(|&patch| patch != NONE).map(|patch| patch as usize)
    }

    /// The faces of these patches, in order.
    pub fn faces_of(&self, patches: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut faces: Vec<u32> = patches.flat_map(|patch| self.patches.faces(patch)).copied().collect();
        faces.par_sort_unstable();
        faces
    }

    /// By face: whether the verdicts reverse it.
    pub fn reversals(&self, verdicts: &[Verdict]) -> Vec<bool> {
        parallel::tabulate(self.patches.of_face.len(), |face| {
            self.patches.disagrees[face] ^ (verdicts.get(self.patches.of_face[face] as usize) == Some(&Verdict::Turn))
        })
    }

    /// A part is stored once, so its instances vote on each face. A tie changes nothing.
    pub fn agree_across_instances(&self, verdicts: &[Verdict], reversed: &mut [bool]) {
        for copies in self.mesh.instances_by_part().into_iter().filter(|copies| copies.len() > 1) {
            let mut tally = vec![0i64; copies[0].faces.len()];
            for (face, sum) in copies.iter().flat_map(|copy| copy.faces.clone().zip(0..)) {
                let weight = self.patch_of(face).map_or(i64::from(reversed[face as usize]), |patch| {
                    if verdicts[patch] == Verdict::Uncertain { 1 } else { 4 }
                });
                tally[sum] += if reversed[face as usize] { weight } else { -weight };
            }
            for (face, sum) in copies.iter().flat_map(|copy| copy.faces.clone().zip(&tally)) {
                reversed[face as usize] = *sum > 0;
            }
        }
    }
}

/// Sums over faces, about a point on the patch.
#[derive(Default)]
struct Sums {
    shape: Shape,
    /// Of the area vectors, and of the centroids weighted by area.
    vector: DVec3,
    moment: DVec3,
}

fn measure(surface: &Surface, patches: &Patches, patch: usize) -> Shape {
    let (faces, positions) = (patches.faces(patch), &surface.positions);
    let anchor = positions[surface.polygons.vertices(faces[0] as usize)[0] as usize].as_dvec3();
    let sum_block = |faces: &[u32]| {
        let (mut sums, mut min, mut max) = (Sums::default(), Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for &face in faces {
            let disagrees = patches.disagrees[face as usize];
            // The faces of a patch have finite corners.
            let mut at = |vertex: u32| {
                let position = Vec3A::from(positions[vertex as usize]);
                (min, max) = (
                    Vec3A::select(position.cmplt(min), position, min),
                    Vec3A::select(position.cmpgt(max), position, max),
                );
                positions[vertex as usize].as_dvec3()
            };
            let (vector, middle) = match *surface.polygons.vertices(face as usize) {
                [a, b, c] => {
                    let (a, b, c) = (at(a), at(b), at(c));
                    ((b - a).cross(c - a), (a + b + c) * (1.0 / 3.0))
                }
                ref all => {
                    (newell(positions, all), all.iter().map(|&vertex| at(vertex)).sum::<DVec3>() / all.len() as f64)
                }
            };
            let (vector, middle) = (vector * if disagrees { -0.5 } else { 0.5 }, middle - anchor);
            let area = vector.length();
            (sums.vector, sums.moment) = (sums.vector + vector, sums.moment + middle * area);
            sums.shape.area += area;
            sums.shape.volume += middle.dot(vector) * (1.0 / 3.0);
            sums.shape.dissenters += usize::from(disagrees);
            sums.shape.dissenting_area += if disagrees { area } else { 0.0 };
        }
        sums.shape.bounds = Bounds { min: min.into(), max: max.into() };
        sums
    };
    let add = |a: Sums, b: Sums| Sums {
        shape: Shape {
            bounds: a.shape.bounds.union(b.shape.bounds),
            area: a.shape.area + b.shape.area,
            volume: a.shape.volume + b.shape.volume,
            dissenters: a.shape.dissenters + b.shape.dissenters,
            dissenting_area: a.shape.dissenting_area + b.shape.dissenting_area,
            ..a.shape
        },
        vector: a.vector + b.vector,
        moment: a.moment + b.moment,
    };
    let Sums { shape, vector, moment } = match faces.len() {
        ..=BLOCK => sum_block(faces),
        _ => faces.par_chunks(BLOCK).map(sum_block).collect::<Vec<_>>().into_iter().fold(Sums::default(), add),
    };
    let centroid = if shape.area > 0.0 { moment / shape.area } else { DVec3::ZERO };
    Shape { volume: shape.volume - centroid.dot(vector) / 3.0, faces: faces.len(), ..shape }
}

/// A patch is closed if it runs along each edge as often one way as the other, crowded edges included.
fn mark_closed(surface: &Surface, connectivity: &Connectivity, patches: &Patches, shapes: &mut [Shape]) {
    let (polygons, edges) = (&surface.polygons, &connectivity.edges);
    let mut balance = vec![0u64; shapes.len()];
    let crowded = edges.non_manifold.iter().flat_map(|&half_edge| edges.cycle(half_edge as usize));
    for half_edge in crowded.chain(edges.open.iter().map(|&half_edge| half_edge as usize)) {
        let (face, from, to) =
            (polygons.face_of(half_edge), polygons.corners()[half_edge], polygons.corners()[polygons.next(half_edge)]);
        let (sum, hash) = (&mut balance[patches.of_face[face] as usize], edge_hash(from, to));
        *sum = if (from < to) == patches.disagrees[face] { sum.wrapping_add(hash) } else { sum.wrapping_sub(hash) };
    }
    for (patch, shape) in shapes.iter_mut().enumerate() {
        shape.closed = balance[patch] == 0 && !patches.non_orientable[patch] && shape.roundness().abs() > FLATTEST;
    }
}
