//! Which faces meet along each edge.
//!
//! A corner also names the half-edge that leaves it. The half-edges of one edge form a cycle, so
//! an open edge is a cycle of one and a manifold edge a cycle of two.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::UVec4;
use rayon::prelude::*;

use super::{Surface, scatter};
use crate::mesh::NONE;
use crate::parallel;

/// Marks a half-edge for which its vertex had no room.
const LEFT_OVER: u32 = NONE - 1;

/// Up to four of a vertex's edges: the far end of each, plus one, and its first half-edge.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Shelf {
    far_ends: UVec4,
    firsts: [u32; 4],
}

pub struct Edges {
    /// By half-edge: the next one on its edge, or [`NONE`] if it takes no part.
    next: Vec<u32>,
    /// The half-edges that are alone on their edge.
    pub open: Vec<u32>,
    /// One half-edge of each edge with more than two.
    pub non_manifold: Vec<u32>,
}

impl Edges {
    /// The edges of the faces that pass `included`.
    pub fn new(surface: &Surface, included: impl Fn(usize) -> bool + Sync) -> Self {
        let (polygons, corners) = (&surface.polygons, surface.polygons.corners());
        let next: Vec<AtomicU32> = bytemuck::zeroed_vec(corners.len());
        // Each edge is kept at one of its ends, where its other half-edges find it in one comparison.
        scatter(polygons, &mut bytemuck::zeroed_vec::<Shelf>(surface.positions.len()), |faces, owned| {
            for face in faces {
                let included = included(face);
                polygons.for_each_edge(face, |corner, from, to| {
                    let home = if (from < to) == ((from ^ to) & 1 == 0) { from } else { to };
                    match owned.get(home) {
                        Some(shelf) if included && from != to => {
                            shelf.add(corner as u32, (from ^ to ^ home) + 1, &next)
                        }
                        Some(_) => next[corner].store(NONE, Relaxed),
                        None => {}
                    }
                });
            }
        });
        let ends = |corner: u32| {
            let (from, to) = (corners[corner as usize], corners[polygons.next(corner as usize)]);
            (from.min(to), from.max(to), corner)
        };
        let mut left_over: Vec<_> = parallel::select(next.len(), |corner| next[corner].load(Relaxed) == LEFT_OVER)
            .into_par_iter()
            .map(ends)
            .collect();
        left_over.par_sort_unstable();
        for edge in left_over.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            edge.iter().for_each(|&(.., corner)| join(corner, edge[0].2, &next));
        }

        // A cycle rises only from its first half-edge, so that one stands for a crowded edge.
        let next = parallel::settled(next);
        let is_unusual = |corner: usize| {
            next.get(next[corner] as usize).is_some_and(|&back| (back as usize != corner) | (back == next[corner]))
        };
        let (open, mut non_manifold): (Vec<u32>, Vec<u32>) =
            parallel::select(next.len(), is_unusual).into_iter().partition(|&corner| next[corner as usize] == corner);
        non_manifold.retain(|&corner| next[corner as usize] > corner);
        Self { next, open, non_manifold }
    }

    /// The other half-edge of a manifold edge.
    #[inline]
    pub fn twin(&self, half_edge: usize) -> Option<usize> {
        let other = self.next[half_edge] as usize;
        // Most meshes have no crowded edge, which saves a far read.
        let leads_back = || self.non_manifold.is_empty() || self.next[other] as usize == half_edge;
        (other != half_edge && other < self.next.len() && leads_back()).then_some(other)
    }

    /// All the half-edges on this one's edge, itself first. None, if it takes no part.
    #[inline]
    pub fn cycle(&self, half_edge: usize) -> impl Iterator<Item = usize> + '_ {
        let first = (self.next[half_edge] != NONE).then_some(half_edge);
        std::iter::successors(first, move |&at| Some(self.next[at] as usize).filter(|&next| next != half_edge))
    }
}

impl Shelf {
    #[inline(always)]
    fn add(&mut self, corner: u32, far_end: u32, next: &[AtomicU32]) {
        // Places fill from the left, so the first that matches or is free is the right one.
        let place = (self.far_ends.cmpeq(UVec4::splat(far_end)) | self.far_ends.cmpeq(UVec4::ZERO))
            .bitmask()
            .trailing_zeros() as usize;
        if place >= 4 {
            return next[corner as usize].store(LEFT_OVER, Relaxed);
        }
        let ends: &mut [u32; 4] = self.far_ends.as_mut();
        let first = std::hint::select_unpredictable(ends[place] == 0, corner, self.firsts[place]);
        (ends[place], self.firsts[place]) = (far_end, first);
        join(corner, first, next);
    }
}

/// Puts a half-edge into the cycle of `first`, which may be itself.
#[inline(always)]
fn join(corner: u32, first: u32, next: &[AtomicU32]) {
    next[corner as usize].store(next[first as usize].load(Relaxed), Relaxed);
    next[first as usize].store(corner, Relaxed);
}

/// A hash of an edge that is the same in both directions, and zero for one of no length.
#[inline]
pub fn edge_hash(from: u32, to: u32) -> u64 {
    let product = u128::from(u64::from(from.min(to)) << 32 | u64::from(from.max(to))) * 0x9e37_79b9_7f4a_7c15;
    // One round leaves sums of hashes nearly linear in the vertex numbers.
    let mixed = u128::from(product as u64 ^ (product >> 64) as u64) * 0xd6e8_feb8_6659_fd93;
    if from == to { 0 } else { mixed as u64 ^ (mixed >> 64) as u64 }
}
