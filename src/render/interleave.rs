//! Filling batches from a prepared mesh.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::batch::{Batch, Detail, Draw, Finish, Primitive, Summary, Vertex};
use super::prepared::{FaceState, Prepared};
use crate::mesh::{Corner, NONE, Triangulator, UNCOLORED, newell};
use crate::survey::{CoarseTriangle, Survey};

/// A moved corner keeps its own normal and UV where those at its new place are farther off than this.
const LIKE_NORMALS: f32 = 0.6;
const LIKE_UVS: f32 = 0.05;

impl Prepared {
    pub(super) fn faces(&self, faces: Range<usize>) -> Batch {
        let (mesh, polygons, runs) = (&self.mesh, &self.mesh.polygons, self.runs(faces.clone()));
        let corner_count = runs.iter().map(|(run, _)| polygons.span(run.clone()).len()).sum();
        let (mut filler, mut corners) = (Filler::new(self, corner_count), Vec::with_capacity(corner_count));
        for face in runs.iter().flat_map(|(run, _)| run.clone()) {
            corners.extend(polygons.corners_of(face).map(|corner| filler.vertex(corner.vertex, corner)));
        }
        let (mut batch, corner_count) = (filler.batch, corners.len() as u32);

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
            batch.summary.draws.push(Draw { indices: first..end, finish: group[0].1 });
        }
        if polygons.all_triangles() {
            batch.indices = corners;
        } else {
            (batch.summary.corners_at, batch.summary.starts_at) = (end, end + corner_count);
            batch.indices.extend(corners.into_iter().chain(starts));
        }
        let face_count: usize = runs.iter().map(|(run, _)| run.len()).sum();
        batch.summary.vector_counts = [0, batch.vertices.len() as u32, face_count as u32, corner_count];
        batch.summary.typical_area = self.median_area(faces) * face_count as f32;
        batch.with_bounds()
    }

    /// The faces that are shown, as runs in order of their finish.
    fn runs(&self, faces: Range<usize>) -> Vec<(Range<usize>, Finish)> {
        let mut runs = Vec::new();
        for (run, material) in self.mesh.face_materials.within(faces) {
            let Some(states) = &self.states else {
                runs.push((run, Finish::new(material, false)));
                continue;
            };
            let mut end = run.start;
            for same in states[run].chunk_by(PartialEq::eq) {
                end += same.len();
                if same[0] != FaceState::Hidden {
                    runs.push((end - same.len()..end, Finish::new(material, same[0] == FaceState::Solid)));
                }
            }
        }
        runs.sort_by_key(|&(_, finish)| finish);
        runs
    }

    fn median_area(&self, faces: Range<usize>) -> f32 {
        let area = |face| newell(&self.mesh.positions, self.mesh.polygons.vertices(face)).length() / 2.0;
        let mut areas: Vec<f64> =
            faces.clone().step_by(faces.len() / 64 + 1).map(area).filter(|&area| area > 0.0).collect();
        areas.sort_by(f64::total_cmp);
        areas.get(areas.len() / 2).map_or(0.0, |area| area * f64::from(self.scale).powi(2)) as f32
    }

    /// Part of a coarser copy. A fold counts as solid, so that its back is never taken for a fault.
    pub(super) fn coarse(&self, triangles: &[CoarseTriangle], survey: &Survey) -> Batch {
        let polygons = &self.mesh.polygons;
        let finished = |triangle: &CoarseTriangle| {
            let face = polygons.face_of(triangle.own[0] as usize);
            let (solid, lifted) =
                (survey.bounds_material(face) || triangle.is_folded, survey.is_faulty(face) && !triangle.is_folded);
            let is_shown = self.state(face) != FaceState::Hidden;
            is_shown.then(|| (Finish { material: self.mesh.face_materials.get(face), solid, lifted }, *triangle))
        };
        let mut triangles: Vec<_> = triangles.iter().filter_map(finished).collect();
        triangles.sort_by_key(|&(finish, _)| finish);
        let mut filler = Filler::new(self, 3 * triangles.len());
        for group in triangles.chunk_by(|a, b| a.0 == b.0) {
            let first = filler.batch.indices.len() as u32;
            for (own, moved) in group.iter().flat_map(|(_, triangle)| triangle.own.into_iter().zip(triangle.moved_to)) {
                let [own, moved] = [own, moved].map(|corner| polygons.corner(corner as usize));
                let vertex = filler.vertex(moved.vertex, if self.are_alike(own, moved) { moved } else { own });
                filler.batch.indices.push(vertex);
            }
            filler
                .batch
                .summary
                .draws
                .push(Draw { indices: first..filler.batch.indices.len() as u32, finish: group[0].0 });
        }
        filler.batch.with_bounds()
    }

    fn are_alike(&self, a: Corner, b: Corner) -> bool {
        self.normal(a).dot(self.normal(b)) > LIKE_NORMALS && self.uv(a).distance(self.uv(b)) < LIKE_UVS
    }

    #[inline]
    fn normal(&self, corner: Corner) -> Vec3 {
        self.normals.get(corner).unwrap_or_default()
    }

    #[inline]
    fn uv(&self, corner: Corner) -> Vec2 {
        self.mesh.uvs.as_ref().and_then(|uvs| uvs.get(corner)).unwrap_or_default()
    }

    /// Lines or points on these vertices, which are `share` of all such.
    pub(super) fn loose(&self, primitive: Primitive, vertices: &[u32], share: f32) -> Batch {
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
        let draws = vec![Draw { indices: 0..vertices.len() as u32, finish: Finish::new(NONE, false) }];
        // A cloud is taken to sample a surface of about the model's size, which is about 1.
        batch.summary =
            Summary { primitive, draws, vector_counts: [0, vectors, 0, 0], typical_area: share, ..Summary::default() };
        batch.with_bounds()
    }
}

/// Gives a batch one vertex for each distinct corner. A collision in its table only costs a repeated vertex.
struct Filler<'a> {
    from: &'a Prepared,
    batch: Batch,
    /// A vertex's place, its normal's index, and its number in the batch plus one.
    slots: Vec<[u32; 3]>,
    /// Whether corners can differ in more than their place and normal.
    has_more: bool,
}

impl<'a> Filler<'a> {
    const PROBES: usize = 8;

    fn new(from: &'a Prepared, corners: usize) -> Self {
        let batch = Batch { vertices: Vec::with_capacity(corners / 3), ..Batch::default() };
        let slots = bytemuck::zeroed_vec((corners + 1).next_power_of_two());
        Self { from, batch, slots, has_more: from.detailed || from.mesh.uvs.is_some() }
    }

    /// The vertex that stands at `place` and has the attributes of `corner`.
    #[inline(always)]
    fn vertex(&mut self, place: u32, corner: Corner) -> u32 {
        let (normal, mask) = (self.from.normals.index(corner), self.slots.len() - 1);
        // Neighbouring vertices get neighbouring slots, which keeps the table in cache.
        let mut slot = place.wrapping_add(normal.wrapping_sub(place).wrapping_mul(0x9e37_79b9) >> 16) as usize & mask;
        for step in 1..=Self::PROBES {
            match self.slots[slot] {
                [.., 0] => break,
                [known @ .., next]
                    if known == [place, normal] && (!self.has_more || self.rest_matches(next - 1, corner)) =>
                {
                    return next - 1;
                }
                _ => slot = (slot + step * 7919) & mask,
            }
        }
        self.batch.vertices.push(Vertex {
            position: self.from.mesh.positions[place as usize] * self.from.scale,
            normal: self.from.normal(corner),
            uv: self.from.uv(corner).to_array(),
        });
        if self.from.detailed {
            self.batch.details.push(self.detail(corner));
        }
        self.slots[slot] = [place, normal, self.batch.vertices.len() as u32];
        self.batch.vertices.len() as u32 - 1
    }

    fn rest_matches(&self, vertex: u32, corner: Corner) -> bool {
        self.batch.vertices[vertex as usize].uv == self.from.uv(corner).to_array()
            && self.batch.details.get(vertex as usize).is_none_or(|detail| *detail == self.detail(corner))
    }

    fn detail(&self, corner: Corner) -> Detail {
        let Prepared { mesh, tangents, .. } = self.from;
        let own_uv = mesh.normal_map_uvs.as_ref().and_then(|uvs| uvs.get(corner));
        Detail {
            tangent: tangents.as_ref().and_then(|tangents| tangents.get(corner)).unwrap_or_default().to_array(),
            color: mesh.color_at(corner),
            normal_map_uv: own_uv.unwrap_or_else(|| self.from.uv(corner)).to_array(),
        }
    }
}
