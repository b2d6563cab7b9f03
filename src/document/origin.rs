//! A model as it was read or made, which all its snapshots share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::error::{Fault, Result};
use crate::formats::{self, Format, Loaded, MeshFile, SideFiles};
use crate::mesh::Mesh;
use crate::monitor::{Monitor, Stage};
use crate::samples::{Content, Sample};
use crate::sources::{Details, ShapeOptions, Source, SourceOptions};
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
    /// For a volume, an image or map data.
    #[cfg_attr(feature = "app", command(flatten))]
    pub source: SourceOptions,
}

pub struct Origin {
    pub path: PathBuf,
    pub options: OpenOptions,
    /// Saving in place renews its record of what is on disk.
    pub file: Option<Mutex<MeshFile>>,
    pub format: Option<Format>,
    pub side_files: Vec<PathBuf>,
    pub source: Option<Arc<Source>>,
    pub details: Details,
    pub mesh: Mesh,
    pub warnings: Vec<String>,
    pub monitor: Arc<Monitor>,
}

impl Origin {
    pub fn open(path: &Path, options: OpenOptions, monitor: Arc<Monitor>) -> Result<Self> {
        let empty = Self::empty(path, options, monitor.clone());
        let beside = SideFiles::beside(path);
        let read = || match Sample::named_by(path) {
            Some(sample) => Some(sample.map(|sample| sample.content(options.shape)).map_err(Fault::new)),
            None => Source::read(path, &beside).map(|source| source.map(Content::Source)),
        };
        match monitor.time(Stage::Read, read).transpose().map_err(|fault| fault.in_file(path))? {
            Some(Content::Mesh(mesh)) => Ok(Self { mesh: *mesh, ..empty }),
            Some(Content::Source(source)) => Self { side_files: beside.sought(), ..empty }.made_from(Arc::new(source)),
            None => {
                let Loaded { mesh, file, side_files, warnings } =
                    monitor.time(Stage::Read, || formats::read(path, &monitor))?;
                Ok(Self {
                    format: Some(file.format()),
                    side_files,
                    file: Some(Mutex::new(file)),
                    mesh,
                    warnings,
                    ..empty
                })
            }
        }
    }

    pub fn remade(&self, options: OpenOptions) -> Result<Self> {
        match &self.source {
            Some(source) => {
                let empty = Self::empty(&self.path, options, self.monitor.clone());
                Self { side_files: self.side_files.clone(), ..empty }.made_from(source.clone())
            }
            None => Self::open(&self.path, options, self.monitor.clone()),
        }
    }

    pub fn empty(path: &Path, options: OpenOptions, monitor: Arc<Monitor>) -> Self {
        let (details, mesh, warnings) = Default::default();
        Self {
            path: path.to_owned(),
            options,
            file: None,
            format: None,
            side_files: Vec::new(),
            source: None,
            details,
            mesh,
            warnings,
            monitor,
        }
    }

    fn made_from(self, source: Arc<Source>) -> Result<Self> {
        let made = self.monitor.time(Stage::Surface, || source.mesh(self.options.source));
        let (mesh, details) = made.map_err(|cause| Fault::new(cause).in_file(&self.path))?;
        Ok(Self { source: Some(source), warnings: details.tally.warnings(), details, mesh, ..self })
    }
}
