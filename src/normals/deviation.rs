//! How far one set of normals is from another.

use glam::Vec3A;
use rayon::prelude::*;

use super::Normals;
use super::weights::arctangents;
use crate::mesh::Mesh;
use crate::parallel;

/// Angles are counted in bins this wide, in degrees, so that no list of them need be kept or sorted.
const RESOLUTION: f32 = 0.002;

/// The angles between two sets of normals, in degrees, over all corners.
#[derive(Debug, Clone, Default, serde::Serialize)]
pub struct Deviation {
    /// Their mean.
    pub mean: f32,
    /// The angle that 95% stay within.
    pub p95: f32,
    /// The largest.
    pub max: f32,
    #[serde(skip)]
    counts: Vec<u32>,
}

impl Deviation {
    /// Compares the normals at every corner of the mesh.
    pub fn between(mesh: &Mesh, normals: &Normals, reference: &Normals) -> Self {
        let (polygons, bins) = (&mesh.polygons, (180.0 / RESOLUTION) as usize + 2);
        let share = polygons
            .corners()
            .len()
            .div_ceil(rayon::current_num_threads())
            .next_multiple_of(3)
            .max(3 * parallel::BLOCK);
        let count_share = |corners: std::ops::Range<usize>| {
            // Whole numbers add up the same in any order.
            let (mut counts, mut micro_degrees, mut max) = (vec![0u32; bins], 0u64, 0.0f32);
            for first in corners.clone().step_by(3) {
                let (mut sines, mut cosines, lanes) = (Vec3A::ZERO, Vec3A::ONE, (corners.end - first).min(3));
                for lane in 0..lanes {
                    let corner = polygons.corner(first + lane);
                    let (a, b) = (
                        Vec3A::from(normals.get(corner).unwrap_or_default()),
                        Vec3A::from(reference.get(corner).unwrap_or_default()),
                    );
                    (sines[lane], cosines[lane]) = (a.cross(b).length(), a.dot(b));
                }
                for angle in (arctangents(sines, cosines) * 1f32.to_degrees()).to_array().into_iter().take(lanes) {
                    counts[((angle / RESOLUTION) as usize).min(bins - 1)] += 1;
                    (micro_degrees, max) = (micro_degrees + u64::from((angle * 1e6) as u32), max.max(angle));
                }
            }
            (counts, micro_degrees, max)
        };
        let add = |a: (Vec<u32>, u64, f32), b: (Vec<u32>, u64, f32)| {
            (a.0.iter().zip(b.0).map(|(a, b)| a + b).collect(), a.1 + b.1, a.2.max(b.2))
        };
        let Some((counts, micro_degrees, max)) =
            parallel::ranges(polygons.corners().len(), share).map(count_share).reduce_with(add)
        else {
            return Self::default();
        };
        let total = polygons.corners().len() as f64;
        let bin = parallel::starts(counts.iter().map(|&count| count as usize))
            .partition_point(|&below| (below as f64) < 0.95 * total);
        Self { mean: (micro_degrees as f64 / 1e6 / total) as f32, p95: (bin as f32 * RESOLUTION).min(max), max, counts }
    }

    /// The share of the corners in each of `bars` equal steps up to `range` degrees. The last holds all beyond too.
    pub fn histogram(&self, range: f32, bars: usize) -> Vec<f64> {
        let (total, mut shares) = (self.counts.iter().map(|&count| f64::from(count)).sum::<f64>(), vec![0.0; bars]);
        for (bin, &count) in self.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            shares[(((bin as f32 + 0.5) * RESOLUTION / range * bars as f32) as usize).min(bars - 1)] +=
                f64::from(count) / total;
        }
        shares
    }
}
