//! Values attached to the corners of polygons.

use std::sync::Arc;

use rayon::prelude::*;

use super::{NONE, Polygons, Shared};
use crate::parallel::{self, BLOCK};

/// One corner of one face.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Corner {
    /// The face that it belongs to.
    pub face: u32,
    /// Its place among the corners of all faces.
    pub index: u32,
    /// The vertex that it stands on.
    pub vertex: u32,
}

/// How a corner finds its value.
#[derive(Debug, Clone, PartialEq)]
pub enum Mapping {
    /// One value for each vertex.
    PerVertex,
    /// An index for each vertex, or [`NONE`] where it has no value. No two share one.
    SomeVertices(Shared<u32>),
    /// One value for each face.
    PerFace,
    /// An index for each corner, or [`NONE`] where it has no value.
    Indexed(Shared<u32>),
}

/// A table of values, and the way from a corner into it.
#[derive(Debug, Clone, PartialEq)]
pub struct Attribute<T> {
    /// The table.
    pub values: Shared<T>,
    /// The way into it.
    pub mapping: Mapping,
}

impl<T: Copy> Attribute<T> {
    /// One value for each vertex.
    pub fn per_vertex(values: Vec<T>) -> Self {
        Self { values: Arc::new(values), mapping: Mapping::PerVertex }
    }

    /// One value for each face.
    pub fn per_face(values: Vec<T>) -> Self {
        Self { values: Arc::new(values), mapping: Mapping::PerFace }
    }

    /// One value for each corner.
    pub fn per_corner(values: Vec<T>) -> Self {
        let indices = (0..values.len() as u32).collect();
        Self::indexed(values, indices)
    }

    /// Shared values, with an index for each corner.
    pub fn indexed(values: Vec<T>, indices: Vec<u32>) -> Self {
        Self { values: Arc::new(values), mapping: Mapping::Indexed(Arc::new(indices)) }
    }

    /// Where a corner's value is in the table, or [`NONE`].
    #[inline]
    pub fn index(&self, corner: Corner) -> u32 {
        match &self.mapping {
            Mapping::PerVertex => corner.vertex,
            Mapping::SomeVertices(indices) => indices[corner.vertex as usize],
            Mapping::PerFace => corner.face,
            Mapping::Indexed(indices) => indices.get(corner.index as usize).copied().unwrap_or(NONE),
        }
    }

    /// A corner's value, if it has one.
    #[inline]
    pub fn get(&self, corner: Corner) -> Option<T> {
        self.values.get(self.index(corner) as usize).copied()
    }

    /// The value of a vertex outside any face, such as a point of a cloud.
    pub fn at_vertex(&self, vertex: u32) -> Option<T> {
        self.get(Corner { face: NONE, index: NONE, vertex })
    }

    /// Whether some corner may have no value.
    pub(crate) fn has_gaps(&self) -> bool {
        match &self.mapping {
            Mapping::PerVertex | Mapping::PerFace => false,
            Mapping::SomeVertices(indices) | Mapping::Indexed(indices) => {
                indices.par_chunks(BLOCK).any(|block| block.contains(&NONE))
            }
        }
    }

    /// This attribute where a corner has a value that is `usable`, and `other` elsewhere.
    pub(crate) fn filled_from(&self, other: &Self, polygons: &Polygons, usable: impl Fn(T) -> bool + Sync) -> Self
    where
        T: Send + Sync,
    {
        let indices = parallel::tabulate(polygons.corners().len(), |index| {
            let corner = polygons.corner(index);
            if self.get(corner).is_some_and(&usable) {
                self.index(corner)
            } else {
                other.index(corner).saturating_add(self.values.len() as u32)
            }
        });
        Self::indexed([self.values.as_slice(), &other.values].concat(), indices)
    }
}
