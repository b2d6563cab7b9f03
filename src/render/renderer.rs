//! Drawing one picture: one scene, or two side by side.

use anyhow::{Context, Result};
use bytemuck::Zeroable;

use super::painter::Painter;
use super::pipelines::Pipelines;
use super::target::Target;
use super::view::{FrameUniform, View};
use super::{Gpu, Highlight, Scene};
use crate::view::{Camera, Look, Settings};

/// A scene and its shading.
#[derive(Clone, Copy)]
pub struct Pane<'a> {
    pub scene: &'a Scene,
    pub look: Look,
}

/// All that decides a picture, apart from its panes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    pub settings: Settings,
    /// Where a second pane begins, as a share of the width.
    pub divider: f32,
    pub size_px: [u32; 2],
    pub px_per_point: f32,
}

impl Shot {
    /// The degrees at the top of the heat map: as set, or else a round number above most of both panes' angles.
    pub fn deviation_range(&self, panes: &[Pane]) -> f32 {
        let most = panes
            .iter()
            .filter_map(|pane| pane.scene.deviation.as_ref())
            .map(|found| found.p95.max(found.max / 4.0))
            .fold(0.0, f32::max);
        let round = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 45.0, 90.0].into_iter().find(|&round| round >= most);
        self.settings.deviation_range.or(round).unwrap_or(180.0)
    }
}

/// What went into a picture.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Drawn {
    /// Some vectors were left out to keep the rest readable.
    pub vectors_thinned: bool,
    pub deviation_range: f32,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    /// One for each pane.
    uniforms: [(wgpu::Buffer, wgpu::BindGroup); 2],
    target: Option<Target>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let uniforms = std::array::from_fn(|_| {
            let uniform =
                gpu.buffer(&[FrameUniform::zeroed()], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
            (uniform.clone(), gpu.bind(&gpu.layouts.frame, [uniform.as_entire_binding()]))
        });
        Self { gpu: gpu.clone(), pipelines: Pipelines::default(), uniforms, target: None }
    }

    /// Submits the drawing of a picture of one or two panes, and does not wait for it.
    pub fn draw(&mut self, panes: &[Pane], highlight: Option<&Highlight>, shot: &Shot) -> Drawn {
        let (samples, [width, height]) = (if shot.settings.antialias { 4 } else { 1 }, shot.size_px);
        self.target.take_if(|target| (target.size, target.samples) != (shot.size_px, samples));
        let target = self.target.get_or_insert_with(|| Target::new(&self.gpu, shot.size_px, samples));
        let mut drawn = Drawn { vectors_thinned: false, deviation_range: shot.deviation_range(panes) };
        let divide = if panes.len() > 1 { (shot.divider * width as f32).round() as u32 } else { width };

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut painter = Painter::new(
            &self.gpu,
            &mut self.pipelines,
            target.begin(&mut encoder, shot.settings.background()),
            samples,
        );
        for ((pane, columns), (uniform, bindings)) in panes.iter().zip([0..divide, divide..width]).zip(&self.uniforms) {
            if !columns.is_empty() {
                let view = View::new(*pane, shot, columns.clone());
                self.gpu.queue.write_buffer(uniform, 0, bytemuck::bytes_of(&view.uniform(drawn.deviation_range)));
                painter.pass.set_scissor_rect(columns.start, 0, columns.end - columns.start, height);
                painter.pass.set_bind_group(0, bindings, &[]);
                drawn.vectors_thinned |= painter.pane(&view, highlight);
            }
        }
        drop(painter);
        self.gpu.queue.submit([encoder.finish()]);
        drawn
    }

    pub(super) fn picture(&self) -> Option<&wgpu::TextureView> {
        self.target.as_ref().map(|target| &target.color)
    }

    /// Waits for the last picture and fetches it.
    pub fn read(&self) -> Result<image::RgbaImage> {
        self.target.as_ref().context("nothing has been drawn")?.read(&self.gpu)
    }
}
