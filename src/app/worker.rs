//! A thread that does one kind of job for the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow};

/// Makes the window draw a frame. It may be called from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

type Job<T> = Box<dyn FnOnce() -> Result<T> + Send>;

/// Of the jobs that pile up while it is busy, as under a dragged slider, it does only the last.
pub struct Worker<T> {
    jobs: Sender<(u64, Job<T>)>,
    results: Receiver<(u64, Result<T>)>,
    asked: u64,
    answered: u64,
    wake: Wake,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(wake: Wake) -> Self {
        let ((jobs, waiting), (finished, results)) = (channel::<(u64, Job<T>)>(), channel());
        let own_wake = wake.clone();
        std::thread::spawn(move || {
            while let Ok(next) = waiting.recv() {
                let (number, job) = waiting.try_iter().last().unwrap_or(next);
                // A fault in one job must not take the window, and unsaved edits, with it.
                let result = catch_unwind(AssertUnwindSafe(job))
                    .unwrap_or_else(|_| Err(anyhow!("an internal error stopped the work")));
                let _ = finished.send((number, result));
                wake();
                // An idle window allocates nothing, so the allocator would never give this job's memory back.
                mimalloc::collect(true);
            }
        });
        Self { jobs, results, asked: 0, answered: 0, wake: own_wake }
    }

    pub fn start(&mut self, job: impl FnOnce() -> Result<T> + Send + 'static) {
        self.asked += 1;
        let _ = self.jobs.send((self.asked, Box::new(job)));
    }

    /// The newest result since the last call. [`Self::is_busy`] then says whether a later one will follow.
    pub fn finished(&mut self) -> Option<Result<T>> {
        let (number, result) = self.results.try_iter().last()?;
        self.answered = number;
        Some(result)
    }

    /// Leaves the present job to run out unheard, and is free for the next at once.
    pub fn abandon(&mut self) {
        *self = Self::new(self.wake.clone());
    }

    pub fn is_busy(&self) -> bool {
        self.answered != self.asked
    }
}
