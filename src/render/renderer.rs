//! Drawing one picture: one scene, or two side by side.

use std::time::Instant;

use anyhow::{Context, Result};
use bytemuck::Zeroable;

use super::pace::Pace;
use super::painter::Painter;
use super::pipelines::Pipelines;
use super::plan::Plan;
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
    pub grid: bool,
}

impl Shot {
    pub(super) fn samples(&self) -> u32 {
        if self.settings.antialias { 4 } else { 1 }
    }

    /// The degrees at the top of the heat map: as set, or else a round number above most of both panes' angles.
    pub fn deviation_range(&self, panes: &[Pane]) -> f32 {
        let most = panes
            .iter()
            .filter_map(|pane| pane.scene.prepared.deviation.as_ref())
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
    /// The width of a cell of the ground grid.
    pub grid_step: f64,
    /// It was drawn for speed, and a full picture should follow.
    pub is_draft: bool,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    /// One for each pane.
    uniforms: [(wgpu::Buffer, wgpu::BindGroup); 2],
    /// The one last drawn to comes last. A draft has one of its own if it has fewer samples.
    targets: Vec<Target>,
    pub(super) pace: Pace,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let uniforms = std::array::from_fn(|_| {
            let uniform =
                gpu.buffer(&[FrameUniform::zeroed()], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
            (uniform.clone(), gpu.bind(&gpu.layouts.frame, [uniform.as_entire_binding()]))
        });
        Self { gpu: gpu.clone(), pipelines: Pipelines::default(), uniforms, targets: Vec::new(), pace: Pace::default() }
    }

    /// Draws a picture of one or two panes, and waits for it. While `moving` it may be a draft.
    pub fn draw(&mut self, panes: &[Pane], highlights: &[&Highlight], shot: &Shot, moving: bool) -> Result<Drawn> {
        let (start, [width, height]) = (Instant::now(), shot.size_px);
        let divide = if panes.len() > 1 { (shot.divider * width as f32).round() as u32 } else { width };
        let sides = panes.iter().zip([0..divide, divide..width]).filter(|(_, columns)| !columns.is_empty());
        let mut plans: Vec<Plan> =
            sides.clone().map(|(pane, columns)| Plan::full(View::new(*pane, shot, columns))).collect();
        let triangles = |plans: &[Plan]| plans.iter().map(|plan| plan.triangles).sum();
        let budget = self.pace.budget(triangles(&plans)).filter(|_| moving);
        let samples = if budget.is_some() { 1 } else { shot.samples() };
        for plan in &mut plans {
            budget.into_iter().for_each(|budget| plan.coarsen(budget / panes.len()));
            plan.sift(&self.gpu, samples);
        }
        let planning = start.elapsed();

        let mut drawn =
            Drawn { deviation_range: shot.deviation_range(panes), is_draft: budget.is_some(), ..Drawn::default() };
        self.targets.retain(|target| target.size == shot.size_px);
        let known = self.targets.extract_if(.., |target| target.samples == samples).next();
        let target = self.targets.push_mut(known.unwrap_or_else(|| Target::new(&self.gpu, shot.size_px, samples)));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let pass = target.begin(&mut encoder, shot.settings.background());
        let mut painter = Painter::new(&self.gpu, &mut self.pipelines, pass, samples);
        for ((plan, (_, columns)), (uniform, bindings)) in plans.iter().zip(sides).zip(&self.uniforms) {
            self.gpu.queue.write_buffer(uniform, 0, bytemuck::bytes_of(&plan.view.uniform(drawn.deviation_range)));
            painter.pass.set_scissor_rect(columns.start, 0, columns.end - columns.start, height);
            painter.pass.set_bind_group(0, bindings, &[]);
            drawn.vectors_thinned |= painter.pane(plan, highlights);
            drawn.grid_step = plan.view.grid().step;
        }
        drop(painter);

        // Compiling pipelines is left out of the pace, since it happens once.
        let submitted = Instant::now();
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.finish()?;
        self.pace.record(drawn.is_draft, triangles(&plans), (planning + submitted.elapsed()).as_secs_f64());
        Ok(drawn)
    }

    pub(super) fn picture(&self) -> Option<&wgpu::TextureView> {
        self.targets.last().map(|target| &target.color)
    }

    /// Fetches the last picture.
    pub fn read(&self) -> Result<image::RgbaImage> {
        self.targets.last().context("nothing has been drawn")?.read(&self.gpu)
    }
}
