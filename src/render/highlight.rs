//! Faces and edges that are marked on the model.

use glam::Vec3;

use super::Gpu;
use super::batch::Primitive;
use crate::diagnose::{Diagnosis, Finding, Severity};
use crate::mesh::Triangulator;
use crate::survey::is_fault;
use crate::topology::Surface;
use crate::view::palette::{self, Rgb};

/// Beyond this many faces, outlines would only cover the fill.
const MOST_OUTLINED: usize = 100_000;
/// A multiple of both two and three, small enough for any adapter's buffers.
const VERTICES_PER_BUFFER: usize = 6 << 20;

/// What a highlight means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tone {
    HardEdge,
    Finding,
    Selected,
    Error,
}

impl Tone {
    pub fn color(self) -> Rgb {
        match self {
            Self::HardEdge => palette::HARD_EDGE,
            Self::Finding => palette::HIGHLIGHT,
            Self::Selected => palette::SELECTED,
            Self::Error => palette::BACK_FACE,
        }
    }
}

pub struct Highlight {
    pub(super) tone: Tone,
    pub(super) buffers: Vec<(Primitive, wgpu::Buffer)>,
}

impl Highlight {
    pub fn of_finding(gpu: &Gpu, tone: Tone, surface: &Surface, finding: &Finding) -> Self {
        Self::new(gpu, tone, surface, if finding.edges.is_empty() { &finding.faces } else { &[] }, &finding.edges)
    }

    /// What shows in the see-through view.
    pub fn of_faults(gpu: &Gpu, surface: &Surface, diagnosis: &Diagnosis) -> Vec<Self> {
        let faults = diagnosis.findings.iter().rev().filter(|finding| is_fault(finding.kind));
        let tone =
            |finding: &Finding| if finding.kind.severity() == Severity::Error { Tone::Error } else { Tone::Finding };
        faults.map(|finding| Self::of_finding(gpu, tone(finding), surface, finding)).collect()
    }

    /// Faces, and edges named by the corners that they leave.
    pub fn new(gpu: &Gpu, tone: Tone, surface: &Surface, faces: &[u32], edges: &[u32]) -> Self {
        let (polygons, corners) = (&surface.polygons, surface.polygons.corners());
        let at = |vertex: u32| surface.positions[vertex as usize] * surface.scale;
        let (mut triangles, mut lines): (Vec<Vec3>, Vec<Vec3>) = Default::default();
        for &edge in edges {
            lines.extend([edge as usize, polygons.next(edge as usize)].map(|corner| at(corners[corner])));
        }
        let mut triangulator = Triangulator::default();
        for face in faces.iter().map(|&face| face as usize) {
            let vertices = polygons.vertices(face);
            triangulator
                .cut(&surface.positions, vertices, |triangle| triangles.extend(triangle.map(|k| at(vertices[k]))));
            if faces.len() <= MOST_OUTLINED {
                polygons.for_each_edge(face, |_, from, to| lines.extend([at(from), at(to)]));
            }
        }
        Self::upload(gpu, tone, triangles, lines)
    }

    /// From three positions for each triangle, and two for each line.
    pub(super) fn upload(gpu: &Gpu, tone: Tone, triangles: Vec<Vec3>, lines: Vec<Vec3>) -> Self {
        let upload = |(primitive, all): (Primitive, Vec<Vec3>)| {
            all.chunks(VERTICES_PER_BUFFER)
                .map(|some| (primitive, gpu.buffer(some, wgpu::BufferUsages::VERTEX)))
                .collect::<Vec<_>>()
        };
        Self {
            tone,
            buffers: [(Primitive::Faces, triangles), (Primitive::Lines, lines)].into_iter().flat_map(upload).collect(),
        }
    }
}
