//! Values on a grid in space, and the surface at a level.

mod cases;
mod inside;
mod marching_cubes;
mod nrrd;
mod nrrd_header;

use std::sync::OnceLock;

use glam::{DAffine3, Vec3};

use super::Histogram;
use crate::mesh::{Attribute, Mesh};
use crate::parallel;
pub(super) use nrrd::read as read_nrrd;

/// Small types stay small; the rest are held as `f32`.
enum Samples {
    Bytes(Vec<u8>),
    Shorts(Vec<i16>),
    Words(Vec<u16>),
    Floats(Vec<f32>),
}

macro_rules! with_samples {
    ($all:expr, $samples:ident => $work:expr) => {
        match $all {
            Samples::Bytes($samples) => $work,
            Samples::Shorts($samples) => $work,
            Samples::Words($samples) => $work,
            Samples::Floats($samples) => $work,
        }
    };
}

/// Samples on a grid, with x running fastest.
pub struct Volume {
    size: [usize; 3],
    /// From a sample's indices to its place.
    placement: DAffine3,
    samples: Samples,
    histogram: OnceLock<Histogram>,
    true_gradient: Option<fn(Vec3) -> Vec3>,
}

impl Volume {
    fn new(size: [usize; 3], placement: DAffine3, samples: Samples) -> Self {
        Self { size, placement, samples, histogram: OnceLock::new(), true_gradient: None }
    }

    /// Samples a function of place. `placement` leads from a sample's indices to its place.
    pub fn sampled(size: [usize; 3], placement: DAffine3, value: impl Fn(Vec3) -> f32 + Sync) -> Self {
        let indices = |k: usize| [k % size[0], k / size[0] % size[1], k / size[0] / size[1]].map(|index| index as f64);
        let at = |k| value(placement.transform_point3(indices(k).into()).as_vec3());
        Self::new(size, placement, Samples::Floats(parallel::tabulate(size.iter().product(), at)))
    }

    /// Gives its surfaces true normals, from the exact gradient at a place.
    pub fn with_true_gradient(self, gradient: fn(Vec3) -> Vec3) -> Self {
        Self { true_gradient: Some(gradient), ..self }
    }

    /// How its values are spread.
    pub fn histogram(&self) -> &Histogram {
        self.histogram.get_or_init(|| with_samples!(&self.samples, samples => Histogram::of(samples)))
    }

    /// The closed, outward surface round the values at or above `level`, with normals from central differences.
    pub fn surface(&self, level: f32) -> Result<Mesh, String> {
        let mut mesh = with_samples!(&self.samples, samples => marching_cubes::surface(samples, self.size, self.placement, level))?;
        if mesh.positions.is_empty() {
            let [low, high] = self.histogram().range;
            return Err(format!("no value reaches the level {level}; they run from {low} to {high}"));
        }
        if let Some((gradient, own)) = self.true_gradient.zip(mesh.normals.as_ref()) {
            let (to_indices, last) =
                (self.placement.inverse(), glam::DVec3::from(self.size.map(|size| size as f64 - 1.0)));
            let normal = |vertex: usize| {
                let place = mesh.origin + mesh.positions[vertex].as_dvec3();
                let indices = to_indices.transform_point3(place);
                let is_cap = indices.min_element() < -0.25 || (indices - last).max_element() > 0.25;
                if is_cap { own.values[vertex] } else { -gradient(place.as_vec3()).normalize_or_zero() }
            };
            mesh.true_normals = Some(Attribute::per_vertex(parallel::tabulate(mesh.positions.len(), normal)));
        }
        Ok(mesh)
    }
}
