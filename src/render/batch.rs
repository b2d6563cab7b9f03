//! Interleaving a mesh into batches of a few thousand faces.
//!
//! Each batch has its own vertices, so threads build them alone, no buffer nears an adapter's
//! limits, and a batch outside the picture is skipped whole.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::mesh::{Attribute, Bounds, Color, Corner, Mesh, NONE, Triangulator, UNCOLORED, newell};
use crate::normals::Normals;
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
#[derive(Clone, Copy, Pod, Zeroable)]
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

/// What the renderer knows of a batch once its buffers are on the GPU.
#[derive(Default)]
pub struct Summary {
    pub primitive: Primitive,
    /// Runs of `indices`, each with its material.
    pub draws: Vec<(Range<u32>, u32)>,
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

pub struct Interleaver<'a> {
    pub mesh: &'a Mesh,
    pub normals: &'a Normals,
    pub tangents: Option<&'a Attribute<Vec4>>,
    pub detailed: bool,
    /// Applied to every position.
    pub scale: f32,
}

impl Interleaver<'_> {
    pub fn faces(&self, faces: Range<usize>) -> Batch {
        let (mesh, polygons) = (self.mesh, &self.mesh.polygons);
        let mut runs: Vec<_> = mesh.face_materials.within(faces.clone()).collect();
        runs.sort_by_key(|&(_, material)| material);
        let mut batch = Batch::default();
        let corners = self.share_vertices(&runs, polygons.span(faces.clone()).len(), &mut batch);
        let corner_count = corners.len() as u32;

        let (mut triangulator, mut starts, mut end) = (Triangulator::default(), vec![0], 0);
        for group in runs.chunk_by(|a, b| a.1 == b.1) {
            let first = end;
            for (run, _) in group {
                if polygons.all_triangles() {
                    end += 3 * run.len() as u32;
                    continue;
                }
                for vertices in run.clone().map(|face| polygons.vertices(face)) {
                    let start = starts[starts.len() - 1];
                    let local = &corners[start as usize..];
                    triangulator
                        .cut(&mesh.positions, vertices, |triangle| batch.indices.extend(triangle.map(|k| local[k])));
                    starts.push(start + vertices.len() as u32);
                }
                end = batch.indices.len() as u32;
            }
            batch.summary.draws.push((first..end, group[0].1));
        }
        if polygons.all_triangles() {
            batch.indices = corners;
        } else {
            (batch.summary.corners_at, batch.summary.starts_at) = (end, end + corner_count);
            batch.indices.extend(corners.into_iter().chain(starts));
        }
        batch.summary.vector_counts = [0, batch.vertices.len() as u32, faces.len() as u32, corner_count];
        batch.summary.typical_area = self.median_area(faces.clone()) * faces.len() as f32;
        batch.with_bounds()
    }

    /// Adds a vertex for each distinct corner, and returns every corner's vertex.
    fn share_vertices(&self, runs: &[(Range<usize>, u32)], corner_count: usize, batch: &mut Batch) -> Vec<u32> {
        let mesh = self.mesh;
        let mut seen = VertexTable::new(corner_count);
        let mut corners = Vec::with_capacity(corner_count);
        for corner in runs.iter().flat_map(|(run, _)| run.clone()).flat_map(|face| mesh.polygons.corners_of(face)) {
            let uv = mesh.uvs.as_ref().and_then(|uvs| uvs.get(corner)).unwrap_or(Vec2::ZERO);
            let [u, v] = uv.to_array().map(f32::to_bits);
            let mut key = [corner.vertex, self.normals.index(corner), u, v, 0, 0];
            if self.detailed {
                (key[4], key[5]) = (
                    u32::from_ne_bytes(mesh.color_at(corner)),
                    self.tangents.map_or(0, |tangents| tangents.index(corner)),
                );
            }
            corners.push(seen.number(key, || self.add_vertex(batch, corner, uv)));
        }
        corners
    }

    #[inline]
    fn add_vertex(&self, batch: &mut Batch, corner: Corner, uv: Vec2) {
        let position = self.mesh.positions[corner.vertex as usize] * self.scale;
        batch.vertices.push(Vertex {
            position,
            normal: self.normals.get(corner).unwrap_or_default(),
            uv: uv.to_array(),
        });
        if self.detailed {
            let tangent = self.tangents.and_then(|tangents| tangents.get(corner)).unwrap_or_default().to_array();
            let normal_map_uv =
                self.mesh.normal_map_uvs.as_ref().and_then(|uvs| uvs.get(corner)).unwrap_or(uv).to_array();
            batch.details.push(Detail { tangent, color: self.mesh.color_at(corner), normal_map_uv });
        }
    }

    fn median_area(&self, faces: Range<usize>) -> f32 {
        let area = |face| newell(&self.mesh.positions, self.mesh.polygons.vertices(face)).length() / 2.0;
        let mut areas: Vec<f64> =
            faces.clone().step_by(faces.len() / 64 + 1).map(area).filter(|&area| area > 0.0).collect();
        areas.sort_by(f64::total_cmp);
        areas.get(areas.len() / 2).map_or(0.0, |area| area * f64::from(self.scale).powi(2)) as f32
    }

    /// Lines or points on these vertices, which are `share` of all such.
    pub fn loose(&self, primitive: Primitive, vertices: &[u32], share: f32) -> Batch {
        let mut batch = Batch { indices: (0..vertices.len() as u32).collect(), ..Batch::default() };
        for &vertex in vertices {
            let stored = self.mesh.normals.as_ref().and_then(|normals| normals.at_vertex(vertex));
            let normal = stored.unwrap_or_default().normalize_or_zero();
            let color = self.mesh.colors.as_ref().and_then(|colors| colors.at_vertex(vertex));
            batch.vertices.push(Vertex {
                position: self.mesh.positions[vertex as usize] * self.scale,
                normal,
                uv: [0.0; 2],
            });
            batch.details.push(Detail {
                tangent: [0.0; 4],
                color: color.unwrap_or(UNCOLORED),
                normal_map_uv: [0.0; 2],
            });
        }
        let vectors =
            if batch.vertices.iter().any(|vertex| vertex.normal != Vec3::ZERO) { vertices.len() as u32 } else { 0 };
        let draws = vec![(0..vertices.len() as u32, NONE)];
        // A cloud is taken to sample a surface of about the model's size, which is about 1.
        batch.summary =
            Summary { primitive, draws, vector_counts: [0, vectors, 0, 0], typical_area: share, ..Summary::default() };
        batch.with_bounds()
    }
}

impl Batch {
    fn with_bounds(mut self) -> Self {
        self.summary.bounds = Bounds::of(self.vertices.iter().map(|vertex| vertex.position));
        self
    }
}

/// Numbers distinct keys in order of appearance. The first two fields do most to tell keys apart.
struct VertexTable {
    keys: Vec<[u32; 6]>,
    slots: Vec<u32>,
}

impl VertexTable {
    /// After this many collisions a key is simply given a vertex of its own.
    const PROBES: usize = 16;

    fn new(most: usize) -> Self {
        Self { keys: Vec::with_capacity(most), slots: vec![NONE; (most + most / 4).next_power_of_two()] }
    }

    #[inline]
    fn number(&mut self, key: [u32; 6], on_new: impl FnOnce()) -> u32 {
        let hash = (u64::from(key[0]) << 32 | u64::from(key[1])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (mut slot, mask) = ((hash >> 40) as usize, self.slots.len() - 1);
        for _ in 0..Self::PROBES {
            slot = (slot + 1) & mask;
            match self.keys.get(self.slots[slot] as usize) {
                Some(known) if *known == key => return self.slots[slot],
                Some(_) => {}
                None => break,
            }
        }
        on_new();
        self.slots[slot] = self.keys.len() as u32;
        self.keys.push(key);
        self.slots[slot]
    }
}
