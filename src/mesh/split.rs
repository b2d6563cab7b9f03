//! One index for each corner, for consumers that cannot index attributes separately.

use std::hash::Hash;

use super::{Corner, NONE, Polygons};
use crate::parallel::{self, Classes};

/// The vertices that result when corners that differ in any attribute are kept apart.
///
/// The original vertices keep their numbers, and the copies follow them.
pub struct SplitVertices<'a> {
    polygons: &'a Polygons,
    first_corner: Vec<u32>,
    pub of_corner: Vec<u32>,
}

impl<'a> SplitVertices<'a> {
    /// Corners on one vertex stay together if their keys are equal.
    pub fn new<K: Hash + Eq>(vertex_count: usize, polygons: &'a Polygons, key: impl Fn(Corner) -> K + Sync) -> Self {
        let corners = polygons.corners();
        let mut first_corner = vec![NONE; vertex_count];
        for (corner, &vertex) in corners.iter().enumerate().rev() {
            first_corner[vertex as usize] = corner as u32;
        }
        let key = |corner: usize| key(polygons.corner(corner));
        let differing = parallel::select(corners.len(), |c| key(c) != key(first_corner[corners[c] as usize] as usize));
        let copies = Classes::by_key(differing.len(), |k| (corners[differing[k] as usize], key(differing[k] as usize)));
        let mut of_corner = corners.to_vec();
        for (&corner, copy) in differing.iter().zip(copies.of_item) {
            of_corner[corner as usize] = vertex_count as u32 + copy;
        }
        first_corner.extend(copies.first_item.iter().map(|&k| differing[k as usize]));
        Self { polygons, first_corner, of_corner }
    }

    pub fn len(&self) -> usize {
        self.first_corner.len()
    }

    /// A corner on the vertex. For a vertex in no face, its `face` and `index` are [`NONE`].
    #[inline]
    pub fn corner(&self, vertex: usize) -> Corner {
        match self.first_corner[vertex] {
            NONE => Corner { face: NONE, index: NONE, vertex: vertex as u32 },
            corner => self.polygons.corner(corner as usize),
        }
    }

    /// A value for each vertex.
    pub fn values<T: Send>(&self, value: impl Fn(Corner) -> T + Sync + Send) -> Vec<T> {
        parallel::tabulate(self.len(), |vertex| value(self.corner(vertex)))
    }
}
