//! How much can be drawn while the camera moves, learnt from the frames so far.

/// A full frame that takes longer than this, in seconds, would make movement jerky.
const SLOW: f64 = 0.025;
/// What a draft aims for. The panels and the window system need the rest of a thirtieth of a second.
const DRAFT: f64 = 0.014;

pub struct Pace {
    /// The last full frame's seconds, and its triangles in sight.
    full: (f64, usize),
    budget: usize,
}

impl Default for Pace {
    fn default() -> Self {
        Self { full: (0.0, 1), budget: 30_000 }
    }
}

impl Pace {
    /// The triangles that a draft may have, or `None` if a full frame is quick enough.
    pub fn budget(&self, in_sight: usize) -> Option<usize> {
        let (seconds, triangles) = self.full;
        (seconds * (in_sight as f64 / triangles as f64).max(1.0) > SLOW).then_some(self.budget)
    }

    pub fn record(&mut self, is_draft: bool, triangles: usize, seconds: f64) {
        let suggested = (triangles as f64 * DRAFT / seconds.max(1e-4)) as usize;
        match is_draft {
            false => self.full = (seconds, triangles.max(1)),
            // A frame with few triangles is mostly fixed cost, and says nothing against a larger budget.
            true if seconds < DRAFT => self.budget = self.budget.max(suggested),
            true => self.budget = self.budget.min(self.budget.midpoint(suggested)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drafts_are_drawn_only_when_full_frames_are_slow() {
        let mut pace = Pace::default();
        pace.record(false, 2_000_000, 0.004);
        assert_eq!(pace.budget(2_000_000), None);
        assert!(pace.budget(50_000_000).is_some());
    }

    #[test]
    fn the_budget_settles_where_a_draft_is_quick_enough() {
        for per_triangle in [1e-6, 1e-7, 1e-8] {
            let (mut pace, seconds) = (Pace::default(), |triangles: usize| 0.004 + triangles as f64 * per_triangle);
            pace.record(false, 10_000_000, seconds(10_000_000));
            for _ in 0..40 {
                let triangles = pace.budget(10_000_000).unwrap();
                pace.record(true, triangles, seconds(triangles));
            }
            assert!((seconds(pace.budget) - DRAFT).abs() < 0.001);
        }
    }
}
