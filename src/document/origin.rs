//! A model as it was read or made, which all its snapshots share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::error::{Fault, Result};
use crate::formats::{self, Format, MeshFile};
use crate::mesh::Mesh;
use crate::monitor::{Monitor, Stage};
use crate::samples::Sample;
use crate::sources::ShapeOptions;
use crate::topology::Weld;

/// How a model is opened.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Reading"))]
pub struct OpenOptions {
    /// Merge vertices within this distance; `auto` closes rounding cracks and keeps real features
    #[cfg_attr(feature = "app", arg(long, value_name = "DIST|off", default_value = "auto"))]
    pub weld: Weld,
    /// For a built-in shape.
    #[cfg_attr(feature = "app", command(flatten))]
    pub shape: ShapeOptions,
}

pub struct Origin {
    pub path: PathBuf,
    pub options: OpenOptions,
    /// Saving in place renews its record of what is on disk.
    pub file: Option<Mutex<MeshFile>>,
    pub format: Option<Format>,
    pub mesh: Mesh,
    pub warnings: Vec<String>,
    pub monitor: Arc<Monitor>,
}

impl Origin {
    pub fn open(path: &Path, options: OpenOptions, monitor: Arc<Monitor>) -> Result<Self> {
        let (mesh, file, warnings) = monitor.time(Stage::Read, || match Sample::named_by(path) {
            Some(sample) => sample
                .map(|sample| (sample.mesh(options.shape), None, Vec::new()))
                .map_err(|cause| Fault::new(cause).in_file(path)),
            None => formats::read(path, &monitor).map(|loaded| (loaded.mesh, Some(loaded.file), loaded.warnings)),
        })?;
        Ok(Self {
            path: path.to_owned(),
            options,
            format: file.as_ref().map(MeshFile::format),
            file: file.map(Mutex::new),
            mesh,
            warnings,
            monitor,
        })
    }

    pub fn remade(&self, options: OpenOptions) -> Result<Self> {
        Self::open(&self.path, options, self.monitor.clone())
    }
}
