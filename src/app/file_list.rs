//! Several files to step through, checked one after another in the background.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::worker::Wake;
use crate::orient::OrientOptions;
use crate::ui::Verdict;
use crate::{Document, OpenOptions};

#[derive(Default)]
pub struct FileList {
    pub paths: Arc<Vec<PathBuf>>,
    pub present: usize,
    verdicts: Arc<Mutex<Vec<Verdict>>>,
    is_checked: bool,
}

impl FileList {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let verdicts = Arc::new(Mutex::new(vec![Verdict::Unknown; paths.len()]));
        Self { paths: Arc::new(paths), present: 0, verdicts, is_checked: false }
    }

    /// A file from elsewhere ends the list.
    pub fn move_to(&mut self, path: &Path) {
        match self.paths.iter().position(|listed| listed == path) {
            Some(place) => self.present = place,
            None => *self = Self::default(),
        }
    }

    pub fn verdicts(&self) -> MutexGuard<'_, Vec<Verdict>> {
        self.verdicts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records what the viewer itself has found, which is newer than the background's check.
    pub fn mark(&self, path: &Path, verdict: Verdict) {
        if self.paths.get(self.present).is_some_and(|present| present == path) {
            self.verdicts()[self.present] = verdict;
        }
    }

    /// Starts the checks, once. They stop when the list is dropped.
    pub fn check(&mut self, open: OpenOptions, orient: OrientOptions, wake: &Wake) {
        if std::mem::replace(&mut self.is_checked, true) || self.paths.is_empty() {
            return;
        }
        let (paths, verdicts, wake) = (self.paths.clone(), Arc::downgrade(&self.verdicts), wake.clone());
        std::thread::spawn(move || {
            paths.iter().enumerate().try_for_each(|(place, path)| {
                let found = Document::open_with(path, open, Arc::default())
                    .map_or(Verdict::Unreadable, |document| Verdict::of(&document.diagnose(orient)));
                let verdicts = verdicts.upgrade()?;
                let verdict = &mut verdicts.lock().ok()?[place];
                if *verdict == Verdict::Unknown {
                    *verdict = found;
                }
                wake();
                Some(())
            })
        });
    }
}
