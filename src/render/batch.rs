//! Batches of a few thousand faces.
//!
//! Each batch has its own vertices, so threads build them alone, no buffer nears an adapter's
//! limits, and a batch outside the picture is skipped whole.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::mesh::{Bounds, Color};
use crate::view::Vectors;

/// Faces, lines or points in one batch.
pub const BATCH_SIZE: usize = 16_384;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: [f32; 2],
}

/// A second stream, which plain meshes do without.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Detail {
    pub tangent: [f32; 4],
    pub color: Color,
    pub normal_map_uv: [f32; 2],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Primitive {
    #[default]
    Faces,
    Lines,
    Points,
}

/// What the faces of one draw call have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    pub material: u32,
    /// Their backs lie inside material, and are no fault when they show.
    pub solid: bool,
    /// They are faults in a coarser copy, which must not be buried under the faces round them.
    pub lifted: bool,
}

impl Finish {
    pub fn new(material: u32, solid: bool) -> Self {
        Self { material, solid, lifted: false }
    }
}

pub struct Draw {
    pub indices: Range<u32>,
    pub finish: Finish,
}

/// What the renderer knows of a batch once its buffers are on the GPU.
#[derive(Default)]
pub struct Summary {
    pub primitive: Primitive,
    pub draws: Vec<Draw>,
    pub bounds: Bounds,
    /// Indexed by `view::Vectors`.
    pub vector_counts: [u32; 4],
    /// The area it would have if all its faces were of the median size.
    pub typical_area: f32,
    /// See `Batch` in overlay.wgsl.
    pub corners_at: u32,
    pub starts_at: u32,
}

impl Summary {
    pub fn index_count(&self) -> u32 {
        self.draws.last().map_or(0, |draw| draw.indices.end)
    }

    /// How many places there are for this kind of vector. The kinds of the maps go by the corners.
    pub fn count(&self, kind: Vectors) -> u32 {
        self.vector_counts[(kind as usize).min(Vectors::Corner as usize)]
    }
}

#[derive(Default)]
pub struct Batch {
    pub vertices: Vec<Vertex>,
    pub details: Vec<Detail>,
    /// The triangles; then, unless all faces are triangles, the polygons' corners and their starts.
    pub indices: Vec<u32>,
    pub summary: Summary,
}

impl Batch {
    pub fn with_bounds(mut self) -> Self {
        self.summary.bounds = Bounds::of(self.vertices.iter().map(|vertex| vertex.position));
        self
    }
}
