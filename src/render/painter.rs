//! The draw calls of one pane.

use super::batch::{Draw, Finish, Primitive};
use super::pipelines::{Inside, Pass, Pipelines};
use super::plan::{Plan, Portion};
use super::scene::GpuBatch;
use super::view::View;
use super::{Gpu, Highlight, Pane};
use crate::view::{Cull, Vectors};

/// Vectors are thinned to about this spacing on the surface, in points.
const VECTOR_SPACING: f64 = 20.0;
/// A model with no more vectors than this always shows them all.
const FEW_VECTORS: f64 = 2500.0;
/// The most mapped normals on one run of faces.
const MOST_MAPPED: u32 = 20_000;
/// Clouds of up to this many batches get larger points.
const SPARSE_CLOUD: usize = 12;

pub struct Painter<'a> {
    gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    pub pass: wgpu::RenderPass<'a>,
    samples: u32,
    current: Option<Pass>,
}

impl<'a> Painter<'a> {
    pub fn new(gpu: &'a Gpu, pipelines: &'a mut Pipelines, pass: wgpu::RenderPass<'a>, samples: u32) -> Self {
        Self { gpu, pipelines, pass, samples, current: None }
    }

    /// Returns whether any vectors were left out.
    pub fn pane(&mut self, plan: &Plan, highlights: &[&Highlight]) -> bool {
        let Plan { view, in_sight, .. } = plan;
        self.surfaces(plan);
        if view.shot.grid {
            self.switch_to(Pass::Grid);
            self.pass.draw(0..2 * (2 * view.grid().cells + 1), 0..2);
        }
        // The edges of the full mesh would be slow, and would not lie on a coarser copy.
        if !plan.is_coarse {
            if view.shot.settings.wireframe {
                self.wire(view, in_sight);
            }
            self.strokes(&view.pane.scene.hard_edges, false);
        }
        let thinned = self.vectors(view, in_sight);
        for highlight in highlights {
            self.strokes(highlight, true);
            self.strokes(highlight, false);
        }
        thinned
    }

    fn switch_to(&mut self, pass: Pass) {
        if self.current.replace(pass) != Some(pass) {
            self.pass.set_pipeline(self.pipelines.get(self.gpu, pass, self.samples));
        }
    }

    fn surfaces(&mut self, plan: &Plan) {
        let scene = plan.view.pane.scene;
        let sparse =
            scene.batches.iter().filter(|batch| batch.summary.primitive == Primitive::Points).count() <= SPARSE_CLOUD;
        for Portion { batch, sifted } in &plan.surfaces {
            self.pass.set_vertex_buffer(0, batch.vertices.slice(..));
            if let Some(details) = &batch.details {
                self.pass.set_vertex_buffer(1, details.slice(..));
            }
            let (indices, format, draws) = match sifted {
                Some((indices, draws)) => (indices, wgpu::IndexFormat::Uint16, draws),
                None => (&batch.indices, wgpu::IndexFormat::Uint32, &batch.summary.draws),
            };
            self.pass.set_index_buffer(indices.slice(..), format);
            let primitive = batch.summary.primitive;
            for Draw { indices, finish } in draws {
                self.switch_to(surface_pass(plan, primitive, *finish));
                self.pass.set_bind_group(1, &scene.materials.get(finish.material).bindings, &[]);
                self.pass.draw_indexed(
                    indices.clone(),
                    0,
                    0..if primitive == Primitive::Points && sparse { 9 } else { 1 },
                );
            }
        }
    }

    fn wire(&mut self, view: &View, batches: &[(&GpuBatch, f64)]) {
        self.switch_to(Pass::Wire);
        self.pass.set_bind_group(1, &view.pane.scene.materials.get(0).bindings, &[]);
        for (batch, _) in batches {
            self.pass.set_bind_group(2, &batch.overlay, &[]);
            self.pass.draw(0..2 * batch.summary.count(Vectors::Corner), 0..1);
        }
    }

    fn strokes(&mut self, highlight: &Highlight, through: bool) {
        for (primitive, buffer) in &highlight.buffers {
            self.switch_to(Pass::Strokes { primitive: *primitive, tone: highlight.tone, through });
            self.pass.set_vertex_buffer(0, buffer.slice(..));
            self.pass.draw(0..(buffer.size() / size_of::<glam::Vec3>() as u64) as u32, 0..1);
        }
    }

    fn vectors(&mut self, view: &View, batches: &[(&GpuBatch, f64)]) -> bool {
        let (kind, scene, mut thinned) = (view.shot.settings.vectors, view.pane.scene, false);
        let total: f64 = scene.batches.iter().map(|batch| f64::from(batch.summary.count(kind))).sum();
        let lacks_tangents = matches!(kind, Vectors::TangentFrame | Vectors::Mapped)
            && (!scene.prepared.detailed || scene.prepared.deviation.is_some());
        for &(batch, w) in batches.iter().filter(|(batch, _)| batch.summary.count(kind) > 0 && !lacks_tangents) {
            let (count, lines) = (batch.summary.count(kind), if kind == Vectors::TangentFrame { 3 } else { 1 });
            let spacing = VECTOR_SPACING * f64::from(view.shot.px_per_point) * view.pixel_width() * w.clamp(0.5, 4.0);
            let with_room = f64::from(batch.summary.typical_area) / (spacing * spacing * f64::from(lines));
            self.switch_to(Pass::Vectors(kind));
            self.pass.set_bind_group(2, &batch.overlay, &[]);
            if kind == Vectors::Mapped {
                let all_indices = batch.summary.index_count();
                for (Draw { indices, finish }, draw) in
                    batch.summary.draws.iter().zip(0..).filter(|(draw, _)| !draw.indices.is_empty())
                {
                    let shown = (2.0 * with_room * indices.len() as f64 / f64::from(all_indices)).ceil() as u32;
                    self.pass.set_bind_group(1, &scene.materials.get(finish.material).bindings, &[]);
                    self.pass.draw(0..6 * shown.min(MOST_MAPPED), draw..draw + 1);
                }
                continue;
            }
            let shown =
                (with_room.max(FEW_VECTORS / f64::from(lines) * f64::from(count) / total).ceil() as u32).min(count);
            thinned |= shown < count;
            self.pass.set_bind_group(1, &scene.materials.get(0).bindings, &[]);
            self.pass.draw(0..6 * shown, 0..lines);
        }
        thinned
    }
}

fn surface_pass(plan: &Plan, primitive: Primitive, finish: Finish) -> Pass {
    let (Pane { scene, look }, settings) = (plan.view.pane, &plan.view.shot.settings);
    let inside = match settings.section {
        _ if settings.see_through => Inside::Ghost,
        // Until the scene is made again for the cut, nothing is known to be solid, and so nothing is cut.
        Some(_) if scene.prepared.states.is_some() => {
            if finish.solid {
                Inside::CutSolid
            } else {
                Inside::Cut
            }
        }
        _ => Inside::Closed,
    };
    let cull = match (settings.cull, scene.materials.get(finish.material).double_sided) {
        (Cull::Back, true) => Cull::None,
        (Cull::None, false) if plan.is_coarse && finish.solid && inside == Inside::Closed => Cull::Back,
        (wanted, _) => wanted,
    };
    Pass::Surface {
        primitive,
        shading: look.shading,
        cull,
        detailed: scene.prepared.detailed,
        inside,
        lifted: finish.lifted,
        coarse: plan.is_coarse,
    }
}
