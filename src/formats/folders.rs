//! Finding the meshes in a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Format;

/// Every mesh file under a folder, in order of name. A path that is no folder stands for itself.
pub fn meshes_under(path: &Path) -> Vec<walkdir::Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    // Hidden entries are version control's, or the `._name` files that macOS leaves.
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_mesh = |path: &PathBuf| Format::of_path(path).is_some() && !path.is_dir();
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.map(|entry| entry.map(DirEntry::into_path)).filter(|found| found.as_ref().map_or(true, is_mesh)).collect()
}
