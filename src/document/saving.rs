//! Writing a snapshot to disk.

use std::path::Path;
use std::sync::PoisonError;

use super::Document;
use crate::error::{Fault, Result};
use crate::formats::{self, Format};
use crate::monitor::Stage;
use crate::normals::NormalOptions;

impl Document {
    /// Whether `path` leads to the file that was read, by any name or link.
    pub fn is_at(&self, path: &Path) -> bool {
        same_file::is_same_file(self.path(), path).unwrap_or(false)
    }

    /// Writes the file that was read to `path`, with the edit's changes and no others. `path` may be its own.
    ///
    /// It fails, and writes nothing, if another program has changed the file since. A model that
    /// cannot be patched, because it is FBX or has no mesh file, is exported. Returns what the user
    /// should know about the result.
    pub fn save(&self, path: &Path) -> Result<Vec<String>> {
        let origin = &self.state.origin;
        let is_patched =
            |format: Format| format.can_be_patched() || self.is_at(path) || Format::of_path(path) == Some(format);
        let Some(file) = origin.file.as_ref().filter(|_| self.format().is_some_and(is_patched)) else {
            return self.export(path, NormalOptions::default());
        };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        self.monitor().time(Stage::Write, || match self.is_at(path) {
            true => file.patch_in_place(&origin.mesh, self.edit()),
            false => file.write_patched(&origin.mesh, self.edit(), path),
        })
    }

    /// Writes the mesh anew with the chosen normals, in the format that the path's extension names.
    ///
    /// It never replaces the file that was read. Returns a sentence for each thing that the format cannot hold.
    pub fn export(&self, path: &Path, options: NormalOptions) -> Result<Vec<String>> {
        if self.is_at(path) {
            return Err(
                Fault::new("this is the input itself, which is never written anew; choose another name").in_file(path)
            );
        }
        let normals = self.normals(options);
        self.monitor().time(Stage::Write, || formats::write(path, self.mesh(), self.surface(), &normals))
    }
}
