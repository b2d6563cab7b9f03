//! How a volume's values are spread, and the level that best parts them.

use rayon::prelude::*;

use crate::parallel;

const BINS: usize = 256;
const CHUNK: usize = 1 << 18;

/// The finite values, counted in even bins.
#[derive(Debug, Clone)]
pub struct Histogram {
    /// The lowest and the highest value.
    pub range: [f32; 2],
    /// From the lowest bin up.
    pub counts: Vec<usize>,
}

impl Histogram {
    pub(super) fn of<T: Copy + Into<f32> + Sync>(samples: &[T]) -> Self {
        let values = |chunk: &[T]| {
            chunk.iter().map(|&sample| sample.into()).filter(|v: &f32| v.is_finite()).collect::<Vec<f32>>()
        };
        let widen =
            |a: [f32; 2], b: [f32; 2]| [if b[0] < a[0] { b[0] } else { a[0] }, if b[1] > a[1] { b[1] } else { a[1] }];
        let none = [f32::MAX, f32::MIN];
        let span = |chunk: &[T]| values(chunk).into_iter().fold(none, |range, value| widen(range, [value; 2]));
        let range = Some(samples.par_chunks(CHUNK).map(span).reduce(|| none, widen))
            .filter(|range| *range != none)
            .unwrap_or_default();
        let scale = BINS as f32 / (range[1] - range[0]);
        let count = |chunk: &[T]| {
            let mut counts = vec![0; BINS];
            values(chunk)
                .into_iter()
                .for_each(|value| counts[(((value - range[0]) * scale) as usize).min(BINS - 1)] += 1);
            counts
        };
        let add = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
        Self { range, counts: samples.par_chunks(CHUNK).map(count).reduce(|| vec![0; BINS], add) }
    }

    /// The level with the most variance between the values below and above it (Otsu, 1979).
    ///
    /// Where a run of levels does equally well, as in a mask, it is the middle one.
    pub fn otsu(&self) -> f32 {
        let counts = parallel::starts(self.counts.iter().copied());
        let sums = parallel::starts(self.counts.iter().enumerate().map(|(bin, count)| bin * count));
        let variance = |cut: usize| {
            let [below, above] = [(0, cut), (cut, BINS)]
                .map(|(from, to)| ((counts[to] - counts[from]) as f64, (sums[to] - sums[from]) as f64));
            (below.0 * above.0 * (below.1 / below.0 - above.1 / above.0).powi(2)).max(0.0)
        };
        let variances: Vec<f64> = (0..BINS).map(variance).collect();
        let best = variances.iter().copied().fold(0.0, f64::max);
        let first = variances.iter().position(|&variance| variance == best).unwrap_or(0);
        let run = variances[first..].iter().take_while(|&&variance| variance == best).count();
        let share = (first as f32 + (run as f32 - 1.0) / 2.0) / BINS as f32;
        self.range[0] * (1.0 - share) + self.range[1] * share
    }
}
