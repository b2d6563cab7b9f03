//! The files that a model refers to: materials, textures and buffers.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::source::{Source, Stamp};
use super::whole::read_bytes;
use crate::error::{Fault, Outcome, printable};
use crate::mesh::Image;

const MOST_WARNINGS: usize = 50;

/// Finds and reads a model's side files, and gathers what went wrong without stopping the read.
#[derive(Default)]
pub struct SideFiles {
    /// The model's folder; `None` for a model that is not on disk.
    folder: Option<PathBuf>,
    images: HashMap<PathBuf, Option<Arc<Image>>>,
    pub warnings: Vec<String>,
    /// Where each file that was looked for is, or should be.
    sought: Mutex<BTreeSet<PathBuf>>,
    /// The material libraries and images that were read.
    pub(super) used: Vec<PathBuf>,
    /// The files opened for their geometry, as they were then.
    pub(super) geometry: Vec<(PathBuf, Stamp)>,
}

impl SideFiles {
    pub fn beside(model: &Path) -> Self {
        Self { folder: model.parent().map(Path::to_owned), ..Self::default() }
    }

    pub fn warn(&mut self, warning: impl AsRef<str>) {
        let warning = printable(warning.as_ref());
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warn_of_extension(&mut self, name: &str) {
        self.warn(format!("the extension {name} is not supported, so the model may look incomplete"));
    }

    /// The regular file that `name` means, from the folder of the file `referrer` or else the model's.
    ///
    /// Names often come from another system or machine, so backslashes, letter case and a path
    /// that no longer exists are forgiven.
    pub fn find(&self, name: &str, referrer: Option<&Path>) -> Option<PathBuf> {
        let name = name.trim_matches('"').replace('\\', "/");
        let file_name = name.rsplit('/').next()?;
        // A network share or URL is never opened; only its last part is tried, beside the model.
        let path = if name.starts_with("//") || name.contains("://") { file_name } else { &name };
        let folders = [referrer.and_then(Path::parent), self.folder.as_deref()];
        let mut candidates = [path, file_name].into_iter().flat_map(|path| folders.map(|folder| Some((folder?, path))));
        let found = candidates
            .find_map(|candidate| candidate.and_then(|(folder, path)| find_in_any_case(folder, Path::new(path))));
        let expected = || Some(folders.into_iter().flatten().next()?.join(path));
        self.sought.lock().unwrap_or_else(PoisonError::into_inner).extend(found.clone().or_else(expected));
        found
    }

    /// Every file that was looked for, those that are missing included.
    pub fn sought(&self) -> Vec<PathBuf> {
        self.sought.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    pub(super) fn open_geometry(&mut self, path: &Path) -> Outcome<Source> {
        let (source, stamp) = Source::open(path, Arc::default())?;
        self.geometry.push((path.to_owned(), stamp));
        Ok(source)
    }

    /// The image that `name` means, or a warning.
    pub fn image(&mut self, name: &str, referrer: Option<&Path>) -> Option<Arc<Image>> {
        let Some(path) = self.find(name, referrer) else {
            self.warn(format!("texture `{name}` was not found"));
            return None;
        };
        self.image_at(name, path)
    }

    /// The image in a file that has been found.
    pub fn image_at(&mut self, name: &str, path: PathBuf) -> Option<Arc<Image>> {
        if !self.images.contains_key(&path) {
            let image = self.checked_image(name, read_bytes(&path));
            self.used.extend(image.is_some().then(|| path.clone()));
            self.images.insert(path.clone(), image);
        }
        self.images[&path].clone()
    }

    /// The image in `bytes`, or a warning if they hold none.
    pub fn checked_image(&mut self, name: &str, bytes: Outcome<Vec<u8>>) -> Option<Arc<Image>> {
        let image = bytes
            .map(|bytes| Image::new(name, bytes))
            .and_then(|image| image.size().map(|_| image).map_err(Fault::new));
        image.map_err(|fault| self.warn(format!("texture `{name}` cannot be read: {fault}"))).ok().map(Arc::new)
    }
}

fn find_in_any_case(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = if folder.as_os_str().is_empty() { PathBuf::from(".") } else { folder.to_owned() };
    for component in relative.components() {
        let exact = path.join(component);
        path = match component {
            Component::Normal(name) if !exact.exists() => {
                let wanted = name.to_string_lossy().to_lowercase();
                let entries = path.read_dir().ok()?.flatten();
                entries
                    .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
                    .map(|e| e.path())
                    .min()?
            }
            _ => exact,
        };
    }
    path.is_file().then_some(path)
}
