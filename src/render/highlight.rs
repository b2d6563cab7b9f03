//! Faces and edges that are marked on the model.

use glam::Vec3;

use super::Gpu;
use super::batch::Primitive;
use crate::diagnose::Finding;
use crate::mesh::Triangulator;
use crate::topology::Surface;

/// Beyond this many faces, outlines would only cover the fill.
const MOST_OUTLINED: usize = 100_000;
/// A multiple of both two and three, small enough for any adapter's buffers.
const VERTICES_PER_BUFFER: usize = 6 << 20;

pub struct Highlight {
    pub(super) buffers: Vec<(Primitive, wgpu::Buffer)>,
}

impl Highlight {
    pub fn of_finding(gpu: &Gpu, surface: &Surface, scale: f32, finding: &Finding) -> Self {
        let (polygons, corners) = (&surface.polygons, surface.polygons.corners());
        let at = |vertex: u32| surface.positions[vertex as usize] * scale;
        let (mut triangles, mut lines): (Vec<Vec3>, Vec<Vec3>) = Default::default();
        for &edge in &finding.edges {
            lines.extend([edge as usize, polygons.next(edge as usize)].map(|corner| at(corners[corner])));
        }
        let mut triangulator = Triangulator::default();
        for face in finding.faces.iter().filter(|_| finding.edges.is_empty()).map(|&face| face as usize) {
            let vertices = polygons.vertices(face);
            triangulator
                .cut(&surface.positions, vertices, |triangle| triangles.extend(triangle.map(|k| at(vertices[k]))));
            if finding.faces.len() <= MOST_OUTLINED {
                polygons.for_each_edge(face, |_, from, to| lines.extend([at(from), at(to)]));
            }
        }
        Self::upload(gpu, triangles, lines)
    }

    /// From three positions for each triangle, and two for each line.
    pub(super) fn upload(gpu: &Gpu, triangles: Vec<Vec3>, lines: Vec<Vec3>) -> Self {
        let upload = |(primitive, all): (Primitive, Vec<Vec3>)| {
            all.chunks(VERTICES_PER_BUFFER)
                .map(|some| (primitive, gpu.buffer(some, wgpu::BufferUsages::VERTEX)))
                .collect::<Vec<_>>()
        };
        Self {
            buffers: [(Primitive::Faces, triangles), (Primitive::Lines, lines)].into_iter().flat_map(upload).collect(),
        }
    }
}
