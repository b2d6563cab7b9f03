//! Drawing one picture of a scene.

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Vec3};

use super::batch::Primitive;
use super::pipelines::{Pass, Pipelines};
use super::scene::GpuBatch;
use super::target::Target;
use super::{Gpu, Highlight, Scene};
use crate::mesh::Bounds;
use crate::view::{Camera, Cull, Settings, Vectors};

/// A vector's usual length, as a share of half the picture's height.
const VECTOR_LENGTH: f64 = 0.07;
/// Vectors are thinned to about this spacing on the surface, in points.
const VECTOR_SPACING: f64 = 20.0;
/// A model with no more vectors than this always shows them all.
const FEW_VECTORS: u64 = 2500;
/// Clouds of up to this many batches get larger points.
const SPARSE_CLOUD: usize = 12;

/// All that decides a picture, apart from the scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    pub settings: Settings,
    pub size_px: [u32; 2],
    pub px_per_point: f32,
}

/// What went into a picture.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Drawn {
    /// Some vectors were left out to keep the rest readable.
    pub vectors_thinned: bool,
}

/// `Frame` in frame.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FrameUniform {
    clip_from_model: [f32; 16],
    view_from_model: [[f32; 4]; 3],
    eye: [f32; 4],
    to_light: Vec3,
    map_strength: f32,
    size_px: [f32; 2],
    px_per_point: f32,
    pixel_width: f32,
    vector_length: f32,
    padding: [f32; 3],
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    uniform: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    target: Option<Target>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let uniform = gpu.buffer(&[FrameUniform::zeroed()], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let bindings = gpu.bind(&gpu.layouts.frame, [uniform.as_entire_binding()]);
        Self { gpu: gpu.clone(), pipelines: Pipelines::default(), uniform, bindings, target: None }
    }

    /// Submits the drawing of a picture, and does not wait for it.
    pub fn draw(&mut self, scene: &Scene, highlight: Option<&Highlight>, shot: &Shot) -> Drawn {
        let samples = if shot.settings.antialias { 4 } else { 1 };
        self.target.take_if(|target| (target.size, target.samples) != (shot.size_px, samples));
        let target = self.target.get_or_insert_with(|| Target::new(&self.gpu, shot.size_px, samples));
        let view = View::new(scene, shot);
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&view.uniform()));

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let pass = target.begin(&mut encoder, shot.settings.background());
        let mut painter = Painter { gpu: &self.gpu, pipelines: &mut self.pipelines, pass, samples, current: None };
        painter.pass.set_bind_group(0, &self.bindings, &[]);
        let batches = view.batches_in_sight();
        painter.surfaces(scene, &batches, &shot.settings);
        if shot.settings.wireframe {
            painter.wire(&batches);
        }
        let vectors_thinned = painter.vectors(&view, &batches);
        highlight.inspect(|highlight| painter.highlight(highlight));
        drop(painter);
        self.gpu.queue.submit([encoder.finish()]);
        Drawn { vectors_thinned }
    }

    pub(super) fn picture(&self) -> Option<&wgpu::TextureView> {
        self.target.as_ref().map(|target| &target.color)
    }

    /// Waits for the last picture and fetches it.
    pub fn read(&self) -> Result<image::RgbaImage> {
        self.target.as_ref().context("nothing has been drawn")?.read(&self.gpu)
    }
}

/// A shot of a scene, in the scene's scaled units.
struct View<'a> {
    scene: &'a Scene,
    shot: &'a Shot,
    clip_from_model: DMat4,
    half_height: f64,
}

impl<'a> View<'a> {
    fn new(scene: &'a Scene, shot: &'a Shot) -> Self {
        let (scale, aspect) = (f64::from(scene.scale), f64::from(shot.size_px[0]) / f64::from(shot.size_px[1]));
        let clip_from_model =
            shot.camera.clip_from_model(aspect, scene.bounds) * DMat4::from_scale(DVec3::splat(1.0 / scale));
        Self { scene, shot, clip_from_model, half_height: shot.camera.half_height * scale }
    }

    fn pixel_width(&self) -> f64 {
        2.0 * self.half_height / f64::from(self.shot.size_px[1])
    }

    /// Constant on screen as the camera closes in, but never long for the model when it backs away.
    fn vector_length(&self) -> f64 {
        self.half_height.min(1.0) * VECTOR_LENGTH * f64::from(self.shot.settings.vector_length)
    }

    fn uniform(&self) -> FrameUniform {
        let Shot { camera, settings, size_px, px_per_point } = *self.shot;
        let model_from_view = camera.model_from_view();
        let eye = match camera.ortho {
            true => model_from_view.z_axis.extend(0.0),
            false => (camera.eye() * f64::from(self.scene.scale)).extend(1.0),
        };
        FrameUniform {
            clip_from_model: self.clip_from_model.as_mat4().to_cols_array(),
            view_from_model: [0, 1, 2].map(|axis| model_from_view.row(axis).as_vec3().extend(0.0).into()),
            eye: eye.as_vec4().into(),
            to_light: settings.light.unwrap_or(model_from_view.as_mat3() * settings.light_in_view),
            map_strength: if settings.normal_maps { settings.map_strength } else { 0.0 },
            size_px: size_px.map(|side| side as f32),
            px_per_point,
            pixel_width: self.pixel_width() as f32,
            vector_length: self.vector_length() as f32,
            padding: [0.0; 3],
        }
    }

    /// The batches that may show, each with the clip `w` of its middle.
    fn batches_in_sight(&self) -> Vec<(&'a GpuBatch, f64)> {
        let reach = Vec3::splat(self.vector_length() as f32);
        let in_sight = |batch: &'a GpuBatch| {
            let Bounds { min, max } = batch.summary.bounds;
            let corners = Bounds { min: min - reach, max: max + reach }
                .corners()
                .map(|c| self.clip_from_model * c.as_dvec3().extend(1.0));
            let outside =
                [0, 1].into_iter().any(|k| corners.iter().all(|c| c[k] > c.w) || corners.iter().all(|c| c[k] < -c.w));
            (!outside).then(|| (batch, corners.iter().map(|corner| corner.w).sum::<f64>() / 8.0))
        };
        self.scene.batches.iter().filter_map(in_sight).collect()
    }
}

struct Painter<'a> {
    gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    pass: wgpu::RenderPass<'a>,
    samples: u32,
    current: Option<Pass>,
}

impl Painter<'_> {
    fn switch_to(&mut self, pass: Pass) {
        if self.current.replace(pass) != Some(pass) {
            self.pass.set_pipeline(self.pipelines.get(self.gpu, pass, self.samples));
        }
    }

    fn surfaces(&mut self, scene: &Scene, batches: &[(&GpuBatch, f64)], settings: &Settings) {
        let sparse =
            scene.batches.iter().filter(|batch| batch.summary.primitive == Primitive::Points).count() <= SPARSE_CLOUD;
        for (batch, _) in batches {
            self.pass.set_vertex_buffer(0, batch.vertices.slice(..));
            if let Some(details) = &batch.details {
                self.pass.set_vertex_buffer(1, details.slice(..));
            }
            self.pass.set_index_buffer(batch.indices.slice(..), wgpu::IndexFormat::Uint32);
            let primitive = batch.summary.primitive;
            for (indices, material) in &batch.summary.draws {
                let material = scene.materials.get(*material);
                let cull =
                    if material.double_sided && settings.cull == Cull::Back { Cull::None } else { settings.cull };
                self.switch_to(Pass::Surface { primitive, shading: settings.shading, cull, detailed: scene.detailed });
                self.pass.set_bind_group(1, &material.bindings, &[]);
                self.pass.draw_indexed(
                    indices.clone(),
                    0,
                    0..if primitive == Primitive::Points && sparse { 9 } else { 1 },
                );
            }
        }
    }

    fn wire(&mut self, batches: &[(&GpuBatch, f64)]) {
        self.switch_to(Pass::Wire);
        for (batch, _) in batches {
            self.pass.set_bind_group(1, &batch.overlay, &[]);
            self.pass.draw(0..2 * batch.summary.vector_counts[Vectors::Corner as usize], 0..1);
        }
    }

    fn highlight(&mut self, highlight: &Highlight) {
        for (hidden_too, (primitive, buffer)) in
            [true, false].into_iter().flat_map(|hidden| highlight.buffers.iter().map(move |b| (hidden, b)))
        {
            self.switch_to(Pass::Highlight { primitive: *primitive, hidden_too });
            self.pass.set_vertex_buffer(0, buffer.slice(..));
            self.pass.draw(0..(buffer.size() / size_of::<Vec3>() as u64) as u32, 0..1);
        }
    }

    /// Returns whether any were left out.
    fn vectors(&mut self, view: &View, batches: &[(&GpuBatch, f64)]) -> bool {
        let kind = view.shot.settings.vectors;
        let count = |batch: &GpuBatch| batch.summary.vector_counts[kind as usize];
        let total: u64 = view.scene.batches.iter().map(|batch| u64::from(count(batch))).sum();
        let mut thinned = false;
        for &(batch, w) in batches.iter().filter(|(batch, _)| count(batch) > 0) {
            let spacing = VECTOR_SPACING * f64::from(view.shot.px_per_point) * view.pixel_width() * w.clamp(0.5, 4.0);
            let with_room = f64::from(batch.summary.typical_area) / (spacing * spacing);
            let least = FEW_VECTORS as f64 * f64::from(count(batch)) / total as f64;
            let shown = (with_room.max(least).ceil() as u32).min(count(batch));
            thinned |= shown < count(batch);
            self.switch_to(Pass::Vectors(kind));
            self.pass.set_bind_group(1, &batch.overlay, &[]);
            self.pass.draw(0..6 * shown, 0..1);
        }
        thinned
    }
}
