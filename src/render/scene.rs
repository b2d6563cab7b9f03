//! A mesh on the GPU.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::batch::{BATCH_SIZE, Batch, Primitive, Summary};
use super::sieve::Geometry;
use super::{Gpu, Highlight, Materials, Prepared, Tone};
use crate::orient::OrientOptions;
use crate::{Document, Stage, parallel};

/// Small, so that a close view of a coarser copy leaves most of it out.
const COARSE_BATCH_SIZE: usize = 4096;
/// Faces that are uploaded before the staging memory is given back.
const FACES_PER_FLUSH: usize = 64 * BATCH_SIZE;

pub(super) struct GpuBatch {
    pub vertices: wgpu::Buffer,
    pub details: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
    pub overlay: wgpu::BindGroup,
    pub summary: Summary,
    pub geometry: Option<Geometry>,
}

/// `Batch` in overlay.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BatchUniform {
    counts: [u32; 4],
    steps: [u32; 4],
    corners_at: u32,
    starts_at: u32,
    draws_at: u32,
    padding: u32,
}

pub struct Scene {
    pub prepared: Prepared,
    pub(super) batches: Vec<GpuBatch>,
    /// Ever coarser copies of the faces. They come after the first picture.
    pub(super) coarser: OnceLock<Vec<Vec<GpuBatch>>>,
    pub(super) hard_edges: Highlight,
    pub materials: Arc<Materials>,
}

impl Scene {
    pub fn upload(gpu: &Gpu, mut prepared: Prepared, materials: Arc<Materials>) -> Result<Self> {
        let hard_edges = Highlight::upload(gpu, Tone::HardEdge, Vec::new(), std::mem::take(&mut prepared.hard_edges));
        let (mesh, mut batches) = (&prepared.mesh, Vec::new());
        let (faces, sifted) = (mesh.polygons.len(), prepared.is_worth_sifting(gpu));
        let upload = |batch: Batch| upload_batch(gpu, batch, sifted).transpose();
        for first in (0..faces).step_by(FACES_PER_FLUSH) {
            let runs = parallel::ranges(FACES_PER_FLUSH.min(faces - first), BATCH_SIZE);
            let filled = runs.map(|run| prepared.faces(first + run.start..first + run.end));
            batches.extend(filled.filter_map(upload).collect::<Result<Vec<_>>>()?);
            gpu.flush()?;
        }
        for (primitive, all) in [(Primitive::Lines, mesh.lines.as_flattened()), (Primitive::Points, &mesh.points)] {
            let loose = |some: &[u32]| prepared.loose(primitive, some, some.len() as f32 / all.len() as f32);
            batches.extend(all.par_chunks(BATCH_SIZE).map(loose).filter_map(upload).collect::<Result<Vec<_>>>()?);
        }
        gpu.flush()?;
        Ok(Self { prepared, batches, coarser: OnceLock::new(), hard_edges, materials })
    }

    /// Adds the coarser copies. `document` is the one that the scene was prepared from.
    pub fn add_coarser(&self, gpu: &Gpu, document: &Document, orient: OrientOptions) -> Result<()> {
        if self.coarser.get().is_some() {
            return Ok(());
        }
        let survey = document.survey(orient);
        document.monitor().time(Stage::Simplify, || {
            let upload = |level: &Vec<_>| {
                let filled =
                    level.par_chunks(COARSE_BATCH_SIZE).map(|triangles| self.prepared.coarse(triangles, survey));
                filled.filter_map(|batch| upload_batch(gpu, batch, false).transpose()).collect()
            };
            let levels = survey.levels(document.surface()).iter().map(upload).collect::<Result<_>>()?;
            gpu.flush().map(|()| _ = self.coarser.set(levels))
        })
    }
}

/// `None` if the batch has nothing to draw.
fn upload_batch(gpu: &Gpu, batch: Batch, sifted: bool) -> Result<Option<GpuBatch>> {
    if batch.summary.bounds.is_empty() {
        return Ok(None);
    }
    let geometry = sifted.then(|| Geometry::of(&batch)).flatten();
    let Batch { vertices, details, mut indices, summary } = batch;
    let draws_at = indices.len() as u32;
    indices.extend([0].into_iter().chain(summary.draws.iter().map(|draw| draw.indices.end)));
    let largest = size_of_val(vertices.as_slice()).max(size_of_val(indices.as_slice())) as u64;
    ensure!(
        largest <= gpu.device.limits().max_storage_buffer_binding_size,
        "the faces have too many corners for this adapter"
    );
    let Summary { vector_counts: counts, corners_at, starts_at, .. } = summary;
    let uniform =
        BatchUniform { counts, steps: counts.map(scattering_step), corners_at, starts_at, draws_at, padding: 0 };
    let uniform = gpu.buffer(&[uniform], BufferUsages::UNIFORM);
    let vertices = gpu.buffer(&vertices, BufferUsages::VERTEX | BufferUsages::STORAGE);
    let indices = gpu.buffer(&indices, BufferUsages::INDEX | BufferUsages::STORAGE);
    let details = (!details.is_empty()).then(|| gpu.buffer(&details, BufferUsages::VERTEX | BufferUsages::STORAGE));
    let overlay = gpu.bind(
        &gpu.layouts.batch,
        [&uniform, &vertices, &indices, details.as_ref().unwrap_or(&vertices)].map(wgpu::Buffer::as_entire_binding),
    );
    Ok(Some(GpuBatch { vertices, details, indices, overlay, summary, geometry }))
}

/// A step near the golden section of `count` that shares no factor with it, and cannot overflow in the shader.
fn scattering_step(count: u32) -> u32 {
    let coprime = |&step: &u32| {
        let (mut a, mut b) = (count, step);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let ideal = ((f64::from(count) * 0.381_966) as u32).min(u32::MAX / count.max(1));
    (1..=ideal).rev().find(coprime).unwrap_or(1)
}
