//! Which faces meet along each edge.
//!
//! A corner also names the half-edge that leaves it. The half-edges of one edge form a cycle, so
//! an open edge is a cycle of one and a manifold edge a cycle of two.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Rings, Surface};
use crate::mesh::NONE;
use crate::parallel;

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
        let lists = Rings::filed_under(
            surface,
            |face, from, to| if from != to && included(face) { from.min(to) } else { NONE },
        );
        let next = parallel::atomics(corners.len(), NONE);
        let link_block = |vertices: std::ops::Range<usize>| {
            let (mut open, mut non_manifold, mut half_edges) = (Vec::new(), Vec::new(), Vec::new());
            for low in vertices {
                let high = |corner: usize| corners[corner].max(corners[polygons.next(corner)]);
                half_edges.clear();
                half_edges.extend(lists.around(low).map(|corner| u64::from(high(corner)) << 32 | corner as u64));
                link(&mut half_edges, &next, &mut open, &mut non_manifold);
            }
            (open, non_manifold)
        };
        let (open, non_manifold): (Vec<_>, Vec<_>) = parallel::blocks(surface.positions.len()).map(link_block).unzip();
        Self { next: parallel::settled(next), open: open.concat(), non_manifold: non_manifold.concat() }
    }

    /// The other half-edge of a manifold edge.
    #[inline]
    pub fn twin(&self, half_edge: usize) -> Option<usize> {
        let other = self.next[half_edge] as usize;
        (other != half_edge && self.next.get(other) == Some(&(half_edge as u32))).then_some(other)
    }

    /// All the half-edges on this one's edge, itself first. None, if it takes no part.
    #[inline]
    pub fn cycle(&self, half_edge: usize) -> impl Iterator<Item = usize> + '_ {
        let first = (self.next[half_edge] != NONE).then_some(half_edge);
        std::iter::successors(first, move |&at| Some(self.next[at] as usize).filter(|&next| next != half_edge))
    }
}

/// Links the half-edges at one vertex. Each is its far end in the high bits and its corner in the low.
#[inline]
fn link(half_edges: &mut [u64], next: &[AtomicU32], open: &mut Vec<u32>, non_manifold: &mut Vec<u32>) {
    half_edges.sort_unstable();
    for edge in half_edges.chunk_by(|a, b| a >> 32 == b >> 32) {
        let mut previous = edge[edge.len() - 1] as u32;
        for &half_edge in edge {
            next[previous as usize].store(half_edge as u32, Relaxed);
            previous = half_edge as u32;
        }
        match edge.len() {
            1 => open.push(previous),
            2 => {}
            _ => non_manifold.push(previous),
        }
    }
}

/// A hash of an edge that is the same in both directions, and zero for one of no length.
#[inline]
pub fn edge_hash(from: u32, to: u32) -> u64 {
    let product = u128::from(u64::from(from.min(to)) << 32 | u64::from(from.max(to))) * 0x9e37_79b9_7f4a_7c15;
    // One round leaves sums of hashes nearly linear in the vertex numbers.
    let mixed = u128::from(product as u64 ^ (product >> 64) as u64) * 0xd6e8_feb8_6659_fd93;
    if from == to { 0 } else { mixed as u64 ^ (mixed >> 64) as u64 }
}
