//! A number for each face, stored only where it changes.

use std::sync::Arc;

use super::{NONE, Shared};

/// A number for each face. Faces before the first run have [`NONE`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Runs {
    /// The first face of each run, and its value.
    runs: Shared<(u32, u32)>,
}

impl Runs {
    /// Gives `value` to every face from `face` on. Calls come in order of face.
    pub fn set_from(&mut self, face: usize, value: u32) {
        let runs = Arc::make_mut(&mut self.runs);
        runs.pop_if(|last| last.0 as usize == face);
        if runs.last().map_or(NONE, |last| last.1) != value {
            runs.push((face as u32, value));
        }
    }

    /// The value of a face.
    #[inline]
    pub fn get(&self, face: usize) -> u32 {
        match self.runs.partition_point(|run| run.0 as usize <= face) {
            0 => NONE,
            after => self.runs[after - 1].1,
        }
    }

    /// Whether no face has a value.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The runs that cover `faces`, cut to fit, each with its value.
    pub fn within(&self, faces: std::ops::Range<usize>) -> impl Iterator<Item = (std::ops::Range<usize>, u32)> + '_ {
        let mut next = self.runs.partition_point(|run| run.0 as usize <= faces.start);
        let (mut start, mut value) = (faces.start, self.get(faces.start));
        std::iter::from_fn(move || {
            let (end, following) = self.runs.get(next).map_or((usize::MAX, NONE), |run| (run.0 as usize, run.1));
            let run = (start..end.min(faces.end), value);
            (start, value, next) = (end, following, next + 1);
            (!run.0.is_empty()).then_some(run)
        })
    }
}
