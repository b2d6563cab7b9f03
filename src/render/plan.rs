//! Choosing what one pane draws: the batches in sight, a coarser copy, or what the sieve leaves.

use super::Gpu;
use super::batch::{Draw, Primitive};
use super::scene::GpuBatch;
use super::sieve::Sieve;
use super::view::View;

/// A batch, with the indices and draws that take the place of its own.
pub struct Portion<'a> {
    pub batch: &'a GpuBatch,
    pub sifted: Option<(wgpu::Buffer, Vec<Draw>)>,
}

pub struct Plan<'a> {
    pub view: View<'a>,
    /// The batches in full detail that may show, each with the clip `w` of its middle.
    pub in_sight: Vec<(&'a GpuBatch, f64)>,
    pub surfaces: Vec<Portion<'a>>,
    pub is_coarse: bool,
    /// Of `surfaces`, before any sieve.
    pub triangles: usize,
}

fn triangles(batches: &[(&GpuBatch, f64)]) -> usize {
    batches.iter().map(|(batch, _)| batch.summary.index_count() as usize / 3).sum()
}

fn whole<'a>(batches: impl IntoIterator<Item = &'a GpuBatch>) -> Vec<Portion<'a>> {
    batches.into_iter().map(|batch| Portion { batch, sifted: None }).collect()
}

impl<'a> Plan<'a> {
    pub fn full(view: View<'a>) -> Self {
        let in_sight = view.in_sight(&view.pane.scene.batches);
        let surfaces = whole(in_sight.iter().map(|&(batch, _)| batch));
        Self { view, triangles: triangles(&in_sight), in_sight, surfaces, is_coarse: false }
    }

    /// Takes the finest copy that fits the budget, or else the coarsest.
    pub fn coarsen(&mut self, budget: usize) {
        let levels = self.view.pane.scene.coarser.get().into_iter().flatten();
        for level in levels {
            if self.triangles > budget {
                let coarse = self.view.in_sight(level);
                let loose = self.in_sight.iter().filter(|(batch, _)| batch.summary.primitive != Primitive::Faces);
                self.surfaces = whole(coarse.iter().chain(loose).map(|&(batch, _)| batch));
                (self.triangles, self.is_coarse) = (triangles(&coarse), true);
            }
        }
    }

    pub fn sift(&mut self, gpu: &Gpu, samples: u32) {
        let kept_on_cpu =
            |portion: &Portion<'a>| Some((portion.batch.geometry.as_ref()?, &portion.batch.summary.draws[..]));
        let batches: Vec<_> = self.surfaces.iter().filter_map(kept_on_cpu).collect();
        if batches.is_empty() {
            return;
        }
        let Some(sieve) = Sieve::new(&self.view.pane.scene.prepared, self.view.shot, samples) else { return };
        let portions = self.surfaces.iter_mut().filter(|portion| portion.batch.geometry.is_some());
        for (portion, left) in portions.zip(sieve.sift(&batches)) {
            portion.sifted = Some((gpu.buffer(&left.indices, wgpu::BufferUsages::INDEX), left.draws));
        }
        self.surfaces.retain(|portion| portion.sifted.as_ref().is_none_or(|(_, draws)| !draws.is_empty()));
    }
}
