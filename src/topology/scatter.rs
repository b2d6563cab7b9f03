//! Writing from faces to their vertices on many threads, with no locks.
//!
//! Each thread owns a range of vertices and visits the blocks of faces that touch it. A vertex so
//! receives its faces in file order, and sums round the same way for any number of threads.
//! Per-thread copies would need memory for each thread, and atomic adds are slower and unordered.

use std::ops::Range;

use rayon::prelude::*;

use crate::mesh::Polygons;
use crate::parallel::{self, BLOCK};

const FACES_PER_BLOCK: usize = 1024;

/// The slots that one thread may write.
pub struct Owned<'a, T> {
    first: u32,
    slots: &'a mut [T],
}

impl<T> Owned<'_, T> {
    #[inline]
    pub fn get(&mut self, vertex: u32) -> Option<&mut T> {
        self.slots.get_mut(vertex.wrapping_sub(self.first) as usize)
    }

    #[inline]
    pub fn holds_any(&self, vertices: &[u32]) -> bool {
        vertices.iter().any(|vertex| (vertex.wrapping_sub(self.first) as usize) < self.slots.len())
    }
}

/// Calls `visit` with runs of faces, until each face has met the owner of each of its vertices.
pub fn scatter<T: Send>(polygons: &Polygons, slots: &mut [T], visit: impl Fn(Range<usize>, &mut Owned<T>) + Sync) {
    let reach = |faces: Range<usize>| {
        let vertices = &polygons.corners()[polygons.span(faces.clone())];
        let (low, high) = vertices.iter().fold((u32::MAX, 0), |(low, high), &v| (low.min(v), high.max(v)));
        (faces, low as usize, high as usize)
    };
    let blocks: Vec<_> = parallel::ranges(polygons.len(), FACES_PER_BLOCK).with_min_len(8).map(reach).collect();
    let share = slots.len().div_ceil(rayon::current_num_threads()).max(BLOCK);
    slots.par_chunks_mut(share).enumerate().for_each(|(owner, slots)| {
        let (first, end) = (owner * share, owner * share + slots.len());
        let mut owned = Owned { first: first as u32, slots };
        for (faces, ..) in blocks.iter().filter(|&&(_, low, high)| low < end && high >= first) {
            visit(faces.clone(), &mut owned);
        }
    });
}
