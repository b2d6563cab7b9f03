//! An open model and what is derived from it.
//!
//! A document never changes, so its caches cannot go stale.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::error::{Fault, Result, printable};
use crate::formats::{self, Format, MeshFile};
use crate::mesh::Mesh;
use crate::monitor::{Monitor, Stage};
use crate::normals::{self, NormalOptions, Normals};
use crate::sources::Sample;
use crate::topology::{self, Surface, Weld};

/// How a model is opened.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Reading"))]
pub struct OpenOptions {
    /// Merge vertices within this distance; `auto` closes rounding cracks and keeps real features
    #[cfg_attr(feature = "app", arg(long, value_name = "DIST|off", default_value = "auto"))]
    pub weld: Weld,
}

/// Where a model came from, which all its snapshots share.
struct Origin {
    path: PathBuf,
    /// Absent for a built-in model.
    file: Option<MeshFile>,
    warnings: Vec<String>,
    monitor: Arc<Monitor>,
}

/// A snapshot of an open model. Derived data is computed on first use and kept.
pub struct Document {
    origin: Arc<Origin>,
    options: OpenOptions,
    mesh: Mesh,
    surface: OnceLock<Surface>,
}

impl Document {
    /// Opens a mesh file, or a built-in model named as `sample:NAME`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), OpenOptions::default(), Arc::default())
    }

    /// Like [`Self::open`]. This and all later work on the document report to `monitor`.
    pub fn open_with(path: &Path, options: OpenOptions, monitor: Arc<Monitor>) -> Result<Self> {
        let (mesh, file, warnings) = monitor.time(Stage::Read, || match Sample::named_by(path) {
            Some(sample) => {
                sample.map(|sample| (sample.mesh(), None, Vec::new())).map_err(|e| Fault::new(e).in_file(path))
            }
            None => formats::read(path, &monitor).map(|loaded| (loaded.mesh, Some(loaded.file), loaded.warnings)),
        })?;
        let origin = Arc::new(Origin { path: path.to_owned(), file, warnings, monitor });
        Ok(Self { origin, options, mesh, surface: OnceLock::new() })
    }

    /// The path or sample name that it was opened with.
    pub fn path(&self) -> &Path {
        &self.origin.path
    }

    /// Whether both are snapshots of one reading of a file.
    pub fn same_origin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &other.origin)
    }

    /// The file's name without its folder, safe to print.
    pub fn name(&self) -> String {
        printable(&self.path().file_name().unwrap_or_default().to_string_lossy())
    }

    /// The file's format; `None` for a built-in model.
    pub fn format(&self) -> Option<Format> {
        self.origin.file.as_ref().map(MeshFile::format)
    }

    /// What was missing or unreadable without stopping the read.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// Progress and timings of the work on it.
    pub fn monitor(&self) -> &Arc<Monitor> {
        &self.origin.monitor
    }

    /// The mesh, numbered as in the file.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The welded mesh.
    pub fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| self.monitor().time(Stage::Weld, || topology::weld(&self.mesh, self.options.weld)))
    }

    /// The number of vertices in the file; for STL, which has no vertex table, the number after welding.
    pub fn vertex_count(&self) -> usize {
        if self.mesh.is_soup { self.surface().positions.len() } else { self.mesh.positions.len() }
    }

    /// Computes shading normals.
    pub fn normals(&self, options: NormalOptions) -> Normals {
        let surface = self.surface();
        self.monitor().time(Stage::Normals, || normals::normals(&self.mesh, surface, options))
    }

    /// Writes the mesh anew with the chosen normals, in the format that the path's extension names.
    pub fn export(&self, path: &Path, options: NormalOptions) -> Result<()> {
        let normals = self.normals(options);
        self.monitor().time(Stage::Write, || formats::write(path, &self.mesh, self.surface(), &normals))
    }
}
