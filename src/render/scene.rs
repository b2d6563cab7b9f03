//! A mesh on the GPU.

use std::sync::Arc;

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::batch::{BATCH_SIZE, Batch, Interleaver, Primitive, Summary};
use super::{Gpu, Materials, Overrides};
use crate::mesh::{Attribute, Bounds, Mesh};
use crate::normals::{self, NormalOptions, Normals};
use crate::parallel;

/// About how many boxes stand in for the model when it is framed.
const OUTLINE_BOXES: usize = 2048;

/// A mesh in the form that the GPU takes. Making it needs no device.
pub struct Prepared {
    batches: Vec<Batch>,
    scale: f32,
    detailed: bool,
}

impl Prepared {
    /// `options` are those that gave `normals`.
    pub fn new(mesh: &Mesh, normals: &Normals, options: NormalOptions, overrides: &Overrides) -> Self {
        let mapped =
            overrides.normal_map.is_some() || mesh.materials.iter().any(|material| material.normal_map.is_some());
        let textured = overrides.texture.is_some() || mesh.materials.iter().any(|material| material.texture.is_some());
        let tangents = mapped.then(|| tangents(mesh, normals, options)).flatten();
        let (scale, detailed) = (mesh.bounds().unit_scale(), mapped || textured || mesh.colors.is_some());
        let interleaver = Interleaver { mesh, normals, tangents: tangents.as_ref(), detailed, scale };
        let mut batches: Vec<Batch> =
            parallel::ranges(mesh.polygons.len(), BATCH_SIZE).map(|faces| interleaver.faces(faces)).collect();
        for (primitive, all) in [(Primitive::Lines, mesh.lines.as_flattened()), (Primitive::Points, &mesh.points)] {
            let loose = |some: &[u32]| interleaver.loose(primitive, some, some.len() as f32 / all.len() as f32);
            batches.par_extend(all.par_chunks(BATCH_SIZE).map(loose));
        }
        batches.retain(|batch| !batch.summary.bounds.is_empty());
        Self { batches, scale, detailed }
    }

    /// The corners of small boxes that together hold the model. They frame it far more tightly than one box.
    fn outline(&self) -> Vec<Vec3> {
        let run = self.batches.iter().map(|batch| batch.vertices.len()).sum::<usize>() / OUTLINE_BOXES + 1;
        let boxes = self.batches.par_iter().flat_map_iter(|batch| {
            batch.vertices.chunks(run).map(|vertices| Bounds::of(vertices.iter().map(|vertex| vertex.position)))
        });
        boxes
            .filter(|bounds| !bounds.is_empty())
            .flat_map_iter(|bounds| bounds.corners().map(|corner| corner / self.scale))
            .collect()
    }
}

/// Stored tangents belong with the stored normals, and are of no use with others.
fn tangents(mesh: &Mesh, normals: &Normals, options: NormalOptions) -> Option<Attribute<glam::Vec4>> {
    match mesh.tangents.as_ref().filter(|_| options.uses_stored() && mesh.normals.is_some()) {
        Some(stored) if stored.has_gaps() => {
            Some(stored.filled_from(&normals::tangents(mesh, normals)?, &mesh.polygons, |_| true))
        }
        Some(stored) => Some(stored.clone()),
        None => normals::tangents(mesh, normals),
    }
}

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
    padding: [u32; 2],
}

pub struct Scene {
    pub(super) batches: Vec<GpuBatch>,
    /// GPU positions are the mesh's times this.
    pub scale: f32,
    pub(super) detailed: bool,
    pub materials: Arc<Materials>,
    /// Points whose hull holds all that is drawn.
    pub outline: Vec<Vec3>,
    pub bounds: Bounds,
}

impl Scene {
    pub fn upload(gpu: &Gpu, prepared: Prepared, materials: Arc<Materials>) -> Result<Self> {
        let outline = prepared.outline();
        let Prepared { batches, scale, detailed } = prepared;
        let batches = batches.into_par_iter().map(|batch| upload_batch(gpu, batch)).collect::<Result<_>>()?;
        gpu.queue.submit([]);
        gpu.finish()?;
        Ok(Self { batches, scale, detailed, materials, bounds: Bounds::of(outline.iter().copied()), outline })
    }
}

fn upload_batch(gpu: &Gpu, batch: Batch) -> Result<GpuBatch> {
    let Batch { vertices, details, indices, summary } = batch;
    let largest = size_of_val(vertices.as_slice()).max(size_of_val(indices.as_slice())) as u64;
    ensure!(
        largest <= gpu.device.limits().max_storage_buffer_binding_size,
        "the faces have too many corners for this adapter"
    );
    let Summary { vector_counts: counts, corners_at, starts_at, .. } = summary;
    let uniform = BatchUniform { counts, steps: counts.map(scattering_step), corners_at, starts_at, padding: [0; 2] };
    let uniform = gpu.buffer(&[uniform], BufferUsages::UNIFORM);
    let vertices = gpu.buffer(&vertices, BufferUsages::VERTEX | BufferUsages::STORAGE);
    let indices = gpu.buffer(&indices, BufferUsages::INDEX | BufferUsages::STORAGE);
    let details = (!details.is_empty()).then(|| gpu.buffer(&details, BufferUsages::VERTEX));
    let overlay = gpu.bind(&gpu.layouts.batch, [&uniform, &vertices, &indices].map(wgpu::Buffer::as_entire_binding));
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
