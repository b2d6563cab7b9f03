//! Progress and timing of long work, readable from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// A step of the pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Stage {
    Read,
    Surface,
    Weld,
    Normals,
    Diagnose,
    Repair,
    Simplify,
    Bake,
    Upload,
    Pick,
    Frame,
    /// The frames of `render --orbit` other than the median one.
    Orbit,
    Write,
    Total,
}

/// Shared between the thread that works and the one that watches.
#[derive(Debug, Default)]
pub struct Monitor {
    stages: Mutex<Stages>,
    done: AtomicU64,
    expected: AtomicU64,
    cancelled: AtomicBool,
}

#[derive(Debug, Default)]
struct Stages {
    current: Option<Stage>,
    seconds: std::collections::BTreeMap<Stage, f64>,
}

impl Monitor {
    /// Runs `work` and adds its time to `stage`.
    pub fn time<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        self.stop_if_cancelled();
        self.stages().current = Some(stage);
        self.expect(0);
        let start = Instant::now();
        let result = work();
        self.record(stage, start.elapsed().as_secs_f64());
        result
    }

    /// Adds time that was measured elsewhere.
    pub fn record(&self, stage: Stage, seconds: f64) {
        *self.stages().seconds.entry(stage).or_default() += seconds;
    }

    /// Seconds spent so far in each stage that ran.
    pub fn seconds(&self) -> std::collections::BTreeMap<Stage, f64> {
        self.stages().seconds.clone()
    }

    /// The stage that began last.
    pub fn stage(&self) -> Option<Stage> {
        self.stages().current
    }

    /// How much of the present stage is done, where that is known.
    pub fn fraction(&self) -> Option<f32> {
        let expected = self.expected.load(Relaxed);
        (expected > 0).then(|| (self.done.load(Relaxed) as f32 / expected as f32).min(1.0))
    }

    pub(crate) fn expect(&self, steps: u64) {
        self.done.store(0, Relaxed);
        self.expected.store(steps, Relaxed);
    }

    pub(crate) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
        self.stop_if_cancelled();
    }

    /// Makes the work unwind at its next step, so no algorithm needs a way out of its own.
    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    fn stop_if_cancelled(&self) {
        if self.cancelled.load(Relaxed) {
            std::panic::resume_unwind(Box::new("cancelled"));
        }
    }

    fn stages(&self) -> MutexGuard<'_, Stages> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
