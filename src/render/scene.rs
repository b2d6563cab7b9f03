//! A mesh on the GPU.

use std::sync::Arc;

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::batch::{Batch, Summary};
use super::{Gpu, Highlight, Materials, Prepared};
use crate::mesh::Bounds;
use crate::normals::Deviation;

pub(super) struct GpuBatch {
    pub vertices: wgpu::Buffer,
    pub details: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
    pub overlay: wgpu::BindGroup,
    pub summary: Summary,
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
    pub(super) batches: Vec<GpuBatch>,
    /// GPU positions are the mesh's times this.
    pub scale: f32,
    pub(super) detailed: bool,
    pub(super) hard_edges: Highlight,
    /// Present if the scene carries reference normals for the heat map.
    pub deviation: Option<Deviation>,
    pub materials: Arc<Materials>,
    /// Points whose hull holds all that is drawn.
    pub outline: Vec<Vec3>,
    pub bounds: Bounds,
}

impl Scene {
    pub fn upload(gpu: &Gpu, prepared: Prepared, materials: Arc<Materials>) -> Result<Self> {
        let outline = prepared.outline();
        let Prepared { batches, scale, detailed, deviation, hard_edges } = prepared;
        let hard_edges = Highlight::upload(gpu, Vec::new(), hard_edges);
        let batches = batches.into_par_iter().map(|batch| upload_batch(gpu, batch)).collect::<Result<_>>()?;
        gpu.flush();
        gpu.finish()?;
        Ok(Self {
            batches,
            scale,
            detailed,
            hard_edges,
            deviation,
            materials,
            bounds: Bounds::of(outline.iter().copied()),
            outline,
        })
    }
}

fn upload_batch(gpu: &Gpu, batch: Batch) -> Result<GpuBatch> {
    let Batch { vertices, details, mut indices, summary } = batch;
    let draws_at = indices.len() as u32;
    indices.extend([0].into_iter().chain(summary.draws.iter().map(|(run, _)| run.end)));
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
    Ok(GpuBatch { vertices, details, indices, overlay, summary })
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
