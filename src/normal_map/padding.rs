//! Spreading baked texels outward, so that filtering near an island's edge finds no background.

use glam::Vec3;
use rayon::prelude::*;

use crate::parallel;

/// Gives each empty (zero) texel within `steps` of a filled one the mean of its filled neighbours.
pub fn pad(texels: &mut [Vec3], size: usize, steps: u32) {
    let neighbours = |index: usize| {
        let span = |at: usize| at.saturating_sub(1)..(at + 2).min(size);
        span(index / size).flat_map(move |y| span(index % size).map(move |x| y * size + x))
    };
    let mut front = parallel::select(texels.len(), |index| {
        texels[index] == Vec3::ZERO && neighbours(index).any(|other| texels[other] != Vec3::ZERO)
    });
    for _ in 0..steps {
        let means: Vec<Vec3> = front
            .par_iter()
            .map(|&index| neighbours(index as usize).map(|other| texels[other]).sum::<Vec3>().normalize_or(Vec3::Z))
            .collect();
        front.iter().zip(means).for_each(|(&index, mean)| texels[index as usize] = mean);
        front = front
            .par_iter()
            .flat_map_iter(|&index| neighbours(index as usize).filter(|&other| texels[other] == Vec3::ZERO))
            .map(|other| other as u32)
            .collect();
        front.par_sort_unstable();
        front.dedup();
    }
}
