//! Noticing when another program has changed a model's files.
//!
//! Folders are watched rather than files, since many programs save by renaming a new file into place.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::worker::Wake;
use crate::formats::Stamp;

/// A file that has been left alone this long is taken to be whole.
const QUIET: Duration = Duration::from_millis(250);

#[derive(Debug, PartialEq)]
pub enum Change {
    None,
    /// Ask again after this long.
    UnderWay(Duration),
    Done,
}

/// Shared with the watcher's thread.
#[derive(Default)]
struct Activity {
    names: HashSet<OsString>,
    latest: Option<Instant>,
}

pub struct Watch {
    /// `None` where the system has no watcher to spare.
    watcher: Option<RecommendedWatcher>,
    activity: Arc<Mutex<Activity>>,
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
}

fn lock(activity: &Mutex<Activity>) -> MutexGuard<'_, Activity> {
    activity.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn new(wake: Wake) -> Self {
        let activity = Arc::<Mutex<Activity>>::default();
        let shared = activity.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let (Ok(event), mut activity) = (event, lock(&shared)) else { return };
            let is_ours =
                event.paths.iter().filter_map(|path| path.file_name()).any(|name| activity.names.contains(name));
            if (is_ours && !event.kind.is_access() || event.need_rescan())
                && activity.latest.replace(Instant::now()).is_none()
            {
                wake();
            }
        };
        Self { watcher: notify::recommended_watcher(on_event).ok(), activity, stamps: BTreeMap::new() }
    }

    /// Takes the file as it is now, or its absence, to be what is shown.
    pub fn add(&mut self, file: &Path) {
        for path in [std::path::absolute(file), file.canonicalize()].into_iter().flatten() {
            lock(&self.activity).names.extend(path.file_name().map(ToOwned::to_owned));
            if let Some((watcher, folder)) = self.watcher.as_mut().zip(path.parent()) {
                // The folder of a missing texture may be missing too.
                let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        self.stamps.insert(file.to_owned(), Stamp::of(file));
    }

    pub fn remove(&mut self, file: &Path) {
        self.stamps.remove(file);
    }

    /// Each change is reported once.
    pub fn change(&mut self) -> Change {
        let mut activity = lock(&self.activity);
        match activity.latest.map(|latest| QUIET.checked_sub(latest.elapsed())) {
            None => return Change::None,
            Some(Some(left)) => return Change::UnderWay(left),
            Some(None) => activity.latest = None,
        }
        let mut change = Change::None;
        for (file, known) in &mut self.stamps {
            let now = Stamp::of(file);
            if now != *known {
                (*known, change) = (now, Change::Done);
            }
        }
        change
    }
}
