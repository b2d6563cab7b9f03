//! Finding the few triangles of a dense mesh that can change a pixel, for a software rasteriser.
//!
//! Such a rasteriser sets up every triangle on one thread, though most lie between the samples or
//! behind others. Here all threads test them against the samples first, with enough slack that the
//! picture stays the same (Wihlidal, "Optimizing the graphics pipeline with compute", 2016).
//! Dropping the far side of closed shells would be simpler, but it would hide a shell that passes
//! through itself, and do nothing for an open scan.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{DMat4, Mat4, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::batch::{Batch, Draw, Primitive};
use super::prepared::FaceState;
use super::view::clip_from_model;
use super::{Gpu, Prepared, Shot};
use crate::mesh::Triangulator;
use crate::parallel;
use crate::view::{Cull, Vectors};

/// The standard sample positions of Vulkan and Direct3D, within a pixel.
const ONE_SAMPLE: &[[f32; 2]] = &[[0.5, 0.5]];
const FOUR_SAMPLES: &[[f32; 2]] = &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
/// With fewer faces, sifting them costs more than it saves.
const LEAST_SIFTED: usize = 300_000;
/// Rasterisers round vertices to 1/256 of a pixel.
const ROUNDING_PX: f32 = 1.0 / 256.0;
/// A triangle that spans more samples than this either way is drawn without a test.
const WIDEST: u32 = 6;
/// Nearer the eye than this clip `w`, rounding errors are too large for a test.
const NEAREST_W: f32 = 0.25;
/// Covers the rounding of depths, and the bias that the shader gives to back faces.
const DEPTH_SLACK: f32 = 1.0 + 2e-5;

/// A batch's triangles, kept on the CPU.
pub struct Geometry {
    positions: Vec<Vec3>,
    triangles: Vec<[u16; 3]>,
}

impl Geometry {
    pub fn of(batch: &Batch) -> Option<Self> {
        let indices = &batch.indices[..batch.summary.index_count() as usize];
        (batch.summary.primitive == Primitive::Faces && batch.vertices.len() < 1 << 16).then(|| Self {
            positions: batch.vertices.iter().map(|vertex| vertex.position).collect(),
            triangles: indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| index as u16)).collect(),
        })
    }
}

/// A triangle that may cover a sample.
#[derive(Clone, Copy, Default)]
struct Touch {
    triangle: u32,
    sample: u32,
    /// Of its nearest corner.
    depth: f32,
}

/// What is left of a batch.
#[derive(Default)]
pub struct Sifted {
    pub indices: Vec<u16>,
    pub draws: Vec<Draw>,
}

pub struct Sieve {
    /// To homogeneous pixels, with y down.
    screen_from_model: Mat4,
    size_px: [u32; 2],
    offsets: &'static [[f32; 2]],
    slack_px: f32,
    /// Whether a face that covers a sample is sure to hide what lies behind it.
    opaque: bool,
    /// By sample: a depth at or before which something is surely drawn. Greater is nearer.
    depths: Vec<AtomicU32>,
}

impl Sieve {
    /// `None` if the camera is so close that single precision cannot tell where a vertex falls.
    pub fn new(prepared: &Prepared, shot: &Shot, samples: u32) -> Option<Self> {
        let (Shot { settings, size_px, .. }, Prepared { mesh, bounds, scale, .. }) = (*shot, prepared);
        let opaque = settings.cull == Cull::None
            && settings.section.is_none()
            && !settings.see_through
            && mesh.materials.iter().all(|material| material.alpha_cutoff == 0.0);
        let (reach, clip_from_model) =
            (bounds.min.abs().max(bounds.max.abs()) * *scale, clip_from_model(prepared, shot));
        let half = glam::UVec2::from(size_px).as_dvec2() / 2.0;
        let screen_from_clip =
            DMat4::from_translation(half.extend(0.0)) * DMat4::from_scale(glam::dvec3(half.x, -half.y, 1.0));
        let screen_from_model = (screen_from_clip * clip_from_model).as_mat4();
        let largest = (screen_from_model.abs() * reach.extend(1.0)).xy().max_element();
        let slack_px = ROUNDING_PX + 2.0 * f32::EPSILON * largest / NEAREST_W;
        let offsets = if samples == 1 { ONE_SAMPLE } else { FOUR_SAMPLES };
        let count = size_px[0] as usize * size_px[1] as usize * offsets.len();
        (slack_px < 0.2 && count < 1 << 27).then(|| Self {
            screen_from_model,
            size_px,
            offsets,
            slack_px,
            opaque,
            depths: bytemuck::zeroed_vec(count),
        })
    }

    pub fn sift(&self, batches: &[(&Geometry, &[Draw])]) -> Vec<Sifted> {
        // Taking the nearest batches first lets the depth test spare most of the work on the others.
        let mut order: Vec<_> =
            batches.iter().map(|(geometry, _)| self.project(geometry.positions[0]).z).zip(0..).collect();
        order.sort_by(|a: &(f32, usize), b| b.0.total_cmp(&a.0));
        let mut touches: Vec<_> =
            order.into_iter().par_bridge().map(|(_, place)| (place, self.touches(batches[place].0))).collect();
        touches.sort_by_key(|&(place, _)| place);
        batches
            .par_iter()
            .zip(touches)
            .map(|(&(geometry, draws), (_, touches))| self.survivors(geometry, draws, &touches))
            .collect()
    }

    /// Pixels across and down, and depth. All are NaN for a vertex that is too near the eye.
    #[inline]
    fn project(&self, position: Vec3) -> Vec4 {
        let seen = self.screen_from_model * position.extend(1.0);
        if seen.w > NEAREST_W { seen / seen.wwww() } else { Vec4::NAN }
    }

    fn touches(&self, geometry: &Geometry) -> Vec<Touch> {
        let points: Vec<Vec4> = geometry.positions.iter().map(|&position| self.project(position)).collect();
        let mut touches = Vec::new();
        for (triangle, corners) in (0..).zip(&geometry.triangles) {
            self.note(triangle, corners.map(|corner| points[usize::from(corner)]), &mut touches);
        }
        touches
    }

    #[inline(always)]
    fn note(&self, triangle: u32, [a, b, c]: [Vec4; 3], touches: &mut Vec<Touch>) {
        if (a + b + c).is_nan() || !self.scan(triangle, [a, b, c], touches) {
            touches.push(Touch { triangle, sample: 0, depth: f32::INFINITY });
        }
    }

    /// The answer is final only when all triangles have been noted.
    #[inline(always)]
    fn shows(&self, touch: &Touch) -> bool {
        touch.depth * DEPTH_SLACK >= f32::from_bits(self.depths[touch.sample as usize].load(Relaxed))
    }

    /// Notes the samples that a triangle may cover. Returns false if it is too large to try.
    #[inline(always)]
    fn scan(&self, triangle: u32, [a, b, c]: [Vec4; 3], touches: &mut Vec<Touch>) -> bool {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let [width, height] = self.size_px.map(|side| side as f32 + 0.5);
        for (layer, &[right, down]) in (0..).zip(self.offsets) {
            let (offset, slack) = (Vec4::new(right, down, right, down), self.slack_px);
            let span = Vec4::new(low.x, low.y, high.x, high.y) - offset
                + Vec4::new(1.0 - slack, 1.0 - slack, 1.0 + slack, 1.0 + slack);
            let [left, top, after_right, after_bottom] =
                whole(span.clamp(Vec4::ZERO, Vec4::new(width, height, width, height)));
            if (left == after_right) | (top == after_bottom) {
                continue;
            }
            if (after_right - left).max(after_bottom - top) > WIDEST {
                return false;
            }
            let (xs, ys) = (Vec4::new(a.x, b.x, c.x, a.x), Vec4::new(a.y, b.y, c.y, a.y));
            let (runs, rises) = (xs.yzxy() - xs, ys.yzxy() - ys);
            for (row, column) in
                (top..after_bottom).flat_map(|row| (left..after_right).map(move |column| (row, column)))
            {
                let sample = (row * self.size_px[0] + column) * self.offsets.len() as u32 + layer;
                let (known, touch) = (&self.depths[sample as usize], Touch { triangle, sample, depth: high.z });
                if !self.shows(&touch) {
                    continue;
                }
                let (across, down) = (xs - (column as f32 + right), ys - (row as f32 + down));
                let sides = across * rises - down * runs;
                // How far each edge's test can be off when its ends move by the slack.
                let reach = across.abs() + down.abs();
                let doubt = (reach + reach.yzxy() + 4.0 * slack) * slack;
                let (inside, outside) = (sides.cmpgt(doubt), sides.cmplt(-doubt));
                if !(inside.any() & outside.any()) {
                    touches.push(touch);
                    // Two threads may overwrite each other. Either depth is true, so that costs only speed.
                    if self.opaque && (inside.all() | outside.all()) {
                        known.store(known.load(Relaxed).max(low.z.max(0.0).to_bits()), Relaxed);
                    }
                }
            }
        }
        true
    }

    fn survivors(&self, geometry: &Geometry, draws: &[Draw], touches: &[Touch]) -> Sifted {
        let mut kept: Vec<u32> = touches.iter().filter(|touch| self.shows(touch)).map(|touch| touch.triangle).collect();
        kept.dedup();
        let place = |index: u32| 3 * kept.partition_point(|&triangle| 3 * triangle < index) as u32;
        let narrowed = |draw: &Draw| Draw { indices: place(draw.indices.start)..place(draw.indices.end), ..*draw };
        Sifted {
            indices: kept
                .iter()
                .map(|&triangle| geometry.triangles[triangle as usize])
                .collect::<Vec<_>>()
                .into_flattened(),
            draws: draws.iter().map(narrowed).filter(|draw| !draw.indices.is_empty()).collect(),
        }
    }
}

impl Prepared {
    /// Whether a scene of it should keep its triangles on the CPU, to sift them for each frame.
    pub(super) fn is_worth_sifting(&self, gpu: &Gpu) -> bool {
        gpu.is_software() && self.mesh.polygons.len() >= LEAST_SIFTED && !self.is_sifted
    }

    /// Hides the faces that cannot show in this shot, so that a single picture need not upload them.
    pub fn sift_for(&mut self, gpu: &Gpu, shot: &Shot) {
        let is_only_faces = shot.settings.vectors == Vectors::None && !shot.settings.wireframe;
        let sieve = (is_only_faces && self.is_worth_sifting(gpu)).then(|| Sieve::new(self, shot, shot.samples()));
        let (Some(sieve), mesh) = (sieve.flatten(), &self.mesh) else { return };
        let touches_in = |faces: std::ops::Range<usize>| {
            let (mut triangulator, mut touches) = (Triangulator::default(), Vec::new());
            for face in faces.filter(|&face| self.state(face) != FaceState::Hidden) {
                let vertices = mesh.polygons.vertices(face);
                triangulator.cut(&mesh.positions, vertices, |places| {
                    let corners = places.map(|k| sieve.project(mesh.positions[vertices[k] as usize] * self.scale));
                    sieve.note(face as u32, corners, &mut touches);
                });
            }
            touches
        };
        let touches: Vec<Vec<Touch>> = parallel::blocks(mesh.polygons.len()).map(touches_in).collect();
        let mut states = vec![FaceState::Hidden; mesh.polygons.len()];
        states.par_chunks_mut(parallel::BLOCK).zip(touches).for_each(|(states, touches)| {
            for face in touches.iter().filter(|touch| sieve.shows(touch)).map(|touch| touch.triangle as usize) {
                states[face % parallel::BLOCK] = self.state(face);
            }
        });
        (self.states, self.is_sifted) = (Some(states), true);
    }
}

/// Rounds numbers from 0 to 2²² down, a whole one perhaps to the next below. Adding 2²³ leaves that in the low bits,
/// which takes one vector instruction where a cast takes a dozen.
#[inline(always)]
fn whole(values: Vec4) -> [u32; 4] {
    bytemuck::cast::<Vec4, [u32; 4]>((values - 0.499_999).max(Vec4::ZERO) + 8_388_608.0).map(|bits| bits & 0x7f_ffff)
}
