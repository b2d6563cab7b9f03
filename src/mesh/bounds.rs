//! Axis-aligned boxes.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::parallel::BLOCK;

/// A box along the axes. It is empty when `min` exceeds `max`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }
    }
}

impl Bounds {
    /// The box round those of the points that are finite.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for point in points.into_iter().map(Vec3A::from).filter(|point| point.is_finite()) {
            (min, max) = (min.min(point), max.max(point));
        }
        Self { min: min.into(), max: max.into() }
    }

    pub(crate) fn of_many(points: &[Vec3]) -> Self {
        points.par_chunks(BLOCK).map(|block| Self::of(block.iter().copied())).reduce(Self::default, Self::union)
    }

    /// The box round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// The middle, or zero if it is empty.
    pub fn center(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// The distance between opposite corners, or zero if it is empty.
    pub fn diagonal(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.max.as_dvec3().distance(self.min.as_dvec3()) }
    }

    /// The eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|k| Vec3::select(glam::BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0), self.max, self.min))
    }

    /// A power of two that brings the box to about unit size. Scaling by it is exact, and keeps
    /// products of lengths inside the range of `f32`.
    pub(crate) fn unit_scale(&self) -> f32 {
        let diagonal = self.diagonal();
        if diagonal > 0.0 { (-diagonal.log2().round()).clamp(-126.0, 126.0).exp2() as f32 } else { 1.0 }
    }
}
