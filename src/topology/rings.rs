//! The corners round each vertex, as linked lists in two flat arrays.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Surface, scatter};
use crate::mesh::NONE;

pub struct Rings {
    last_corner: Vec<u32>,
    earlier_corner: Vec<AtomicU32>,
}

impl Rings {
    /// The corners on each vertex that passes `wanted`. The others' lists are empty.
    pub fn new(surface: &Surface, wanted: impl Fn(u32) -> bool + Sync) -> Self {
        let polygons = &surface.polygons;
        let mut last_corner = vec![NONE; surface.positions.len()];
        let earlier_corner: Vec<AtomicU32> = bytemuck::zeroed_vec(polygons.corners().len());
        scatter(polygons, &mut last_corner, |faces, owned| {
            let span = polygons.span(faces);
            for (corner, &vertex) in span.clone().zip(&polygons.corners()[span]) {
                if wanted(vertex)
                    && let Some(last) = owned.get(vertex)
                {
                    earlier_corner[corner].store(std::mem::replace(last, corner as u32), Relaxed);
                }
            }
        });
        Self { last_corner, earlier_corner }
    }

    /// The corners on a vertex, latest first.
    #[inline]
    pub fn around(&self, vertex: usize) -> impl Iterator<Item = usize> + '_ {
        let present = |corner: u32| (corner != NONE).then_some(corner as usize);
        std::iter::successors(present(self.last_corner[vertex]), move |&corner| {
            present(self.earlier_corner[corner].load(Relaxed))
        })
    }
}
