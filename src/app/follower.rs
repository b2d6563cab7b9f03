//! Derived data that follows its inputs. Each frame says what it wants, so nothing needs a dirty flag.

use std::sync::Arc;

use anyhow::Result;

use super::worker::{Wake, Worker};

/// Equal only to other handles on the very same value.
pub struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub struct Follower<Inputs, T> {
    worker: Worker<(Inputs, T)>,
    wanted: Option<Inputs>,
    latest: Option<(Inputs, T)>,
}

impl<Inputs: Clone + PartialEq + Send + 'static, T: Send + 'static> Follower<Inputs, T> {
    pub fn new(wake: Wake) -> Self {
        Self { worker: Worker::new(wake), wanted: None, latest: None }
    }

    /// Starts `make` in the background, unless these inputs are the ones last asked for.
    pub fn want(&mut self, inputs: Inputs, make: impl FnOnce(&Inputs) -> Result<T> + Send + 'static) {
        if self.wanted.as_ref() != Some(&inputs) {
            self.wanted = Some(inputs.clone());
            self.worker.start(move || make(&inputs).map(|made| (inputs, made)));
        }
    }

    /// Drops what was made, and wants nothing.
    pub fn clear(&mut self) {
        if self.is_busy() {
            self.worker.abandon();
        }
        (self.wanted, self.latest) = (None, None);
    }

    /// Takes in finished work.
    pub fn update(&mut self) -> Result<()> {
        if let Some(finished) = self.worker.finished().transpose()? {
            self.latest = Some(finished);
        }
        Ok(())
    }

    /// What was made last, even if newer work is under way.
    pub fn latest(&self) -> Option<&T> {
        self.latest.as_ref().map(|(_, made)| made)
    }

    /// What was made from just these inputs.
    pub fn get(&self, inputs: &Inputs) -> Option<&T> {
        self.latest.as_ref().filter(|(from, _)| from == inputs).map(|(_, made)| made)
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }
}
