//! An open model and what is derived from it.
//!
//! A document never changes, so its caches cannot go stale. An edit makes a new one, which shares
//! all that stayed the same.

mod compare;
mod editing;
mod maps;
mod origin;
mod saving;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::diagnose::{self, Diagnosis};
use crate::error::Result;
use crate::formats::Format;
use crate::mesh::{Edit, Mesh, Shared};
use crate::monitor::{Monitor, Stage};
use crate::normals::{self, NormalOptions, Normals};
use crate::orient::OrientOptions;
use crate::sources::{Details, Source};
#[cfg(feature = "app")]
use crate::survey::Survey;
use crate::topology::{self, Surface, Weld};
pub use compare::Rank;
use maps::Preview;
pub use origin::OpenOptions;
use origin::Origin;

/// A snapshot of an open model. Derived data is computed on first use and kept.
pub struct Document {
    state: State,
    mesh: OnceLock<Mesh>,
    surface: OnceLock<Surface>,
    /// One for each choice of [`OrientOptions`].
    #[cfg(feature = "app")]
    surveys: [OnceLock<Arc<Survey>>; 4],
}

/// All that a snapshot is derived from.
#[derive(Clone)]
struct State {
    origin: Arc<Origin>,
    weld: Weld,
    /// The mesh as it was read, welded.
    welded: Arc<OnceLock<Surface>>,
    edit: Arc<Edit>,
    /// The choice that gave the edit's new normals.
    kept_normals: Option<NormalOptions>,
    /// Present once it has been repaired: the faces that have no front.
    repaired: Option<Shared<u32>>,
    preview: Preview,
}

impl From<State> for Document {
    fn from(state: State) -> Self {
        Self {
            state,
            mesh: OnceLock::new(),
            surface: OnceLock::new(),
            #[cfg(feature = "app")]
            surveys: Default::default(),
        }
    }
}

impl Document {
    /// Opens a mesh file, a volume, an image, map data, or a built-in model named as `sample:NAME`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), OpenOptions::default(), Arc::default())
    }

    /// Like [`Self::open`]. This and all later work on the document report to `monitor`.
    pub fn open_with(path: &Path, options: OpenOptions, monitor: Arc<Monitor>) -> Result<Self> {
        Origin::open(path, options, monitor).map(|origin| Self::new(origin, options.weld))
    }

    /// A model that has no file. Every index in the mesh must be in range.
    pub fn from_mesh(mesh: Mesh) -> Self {
        Self::new(Origin { mesh, ..Origin::empty(Path::new(""), OpenOptions::default(), Arc::default()) }, Weld::Auto)
    }

    /// The model made again with other options. A source that is in memory is not read again.
    pub(crate) fn remade(&self, options: OpenOptions) -> Result<Self> {
        self.state.origin.remade(options).map(|origin| Self::new(origin, options.weld))
    }

    fn new(origin: Origin, weld: Weld) -> Self {
        State {
            origin: Arc::new(origin),
            weld,
            welded: Arc::default(),
            edit: Arc::default(),
            kept_normals: None,
            repaired: None,
            preview: Preview::default(),
        }
        .into()
    }

    /// The same model and edits, welded another way.
    pub fn rewelded(&self, weld: Weld) -> Self {
        State { weld, welded: Arc::default(), ..self.state.clone() }.into()
    }

    /// The options that it stands under.
    pub fn options(&self) -> OpenOptions {
        OpenOptions { weld: self.state.weld, ..self.state.origin.options }
    }

    /// The path or sample name that it was opened with.
    pub fn path(&self) -> &Path {
        &self.state.origin.path
    }

    /// Whether both are snapshots of one reading of a file.
    pub(crate) fn same_origin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.state.origin, &other.state.origin)
    }

    /// The mesh file's format; `None` for a model that was made and not read.
    pub fn format(&self) -> Option<Format> {
        self.state.origin.format
    }

    /// The volume, image or map data that it was made from.
    pub(crate) fn source(&self) -> Option<&Source> {
        self.state.origin.source.as_deref()
    }

    /// What was learnt while it was made from its source.
    pub(crate) fn details(&self) -> &Details {
        &self.state.origin.details
    }

    /// What was missing or unreadable without stopping the read.
    pub fn warnings(&self) -> &[String] {
        &self.state.origin.warnings
    }

    /// Progress and timings of the work on it.
    pub fn monitor(&self) -> &Arc<Monitor> {
        &self.state.origin.monitor
    }

    /// The mesh with the edit applied, numbered as in the file.
    pub fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| self.state.preview.apply(self.edit().apply(&self.state.origin.mesh)))
    }

    /// The welded mesh.
    pub fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| self.surface_as_read().edited(self.edit()))
    }

    fn surface_as_read(&self) -> &Surface {
        self.state.welded.get_or_init(|| {
            self.monitor().time(Stage::Weld, || topology::weld(&self.state.origin.mesh, self.state.weld))
        })
    }

    /// How this snapshot differs from the file as it was read.
    pub fn edit(&self) -> &Arc<Edit> {
        &self.state.edit
    }

    /// The number of vertices in the file; for STL, which has no vertex table, the number after welding.
    pub fn vertex_count(&self) -> usize {
        if self.mesh().is_soup { self.surface().positions.len() } else { self.mesh().positions.len() }
    }

    /// Computes shading normals.
    pub fn normals(&self, options: NormalOptions) -> Normals {
        let surface = self.surface();
        self.monitor().time(Stage::Normals, || normals::normals(self.mesh(), surface, options))
    }

    /// Finds what is wrong with this snapshot.
    pub fn diagnose(&self, options: OrientOptions) -> Diagnosis {
        let surface = self.surface();
        self.monitor().time(Stage::Diagnose, || diagnose::diagnose(self.mesh(), surface, options))
    }
}

#[cfg(feature = "app")]
impl Document {
    pub(crate) fn survey(&self, options: OrientOptions) -> &Arc<Survey> {
        self.survey_slot(options).get_or_init(|| {
            let diagnosis = self.diagnose(options);
            Arc::new(self.monitor().time(Stage::Diagnose, || Survey::new(self.mesh(), self.surface(), diagnosis)))
        })
    }

    /// The survey, if it takes no work to get.
    pub(crate) fn known_survey(&self, options: OrientOptions) -> Option<&Arc<Survey>> {
        self.survey_slot(options).get()
    }

    fn survey_slot(&self, options: OrientOptions) -> &OnceLock<Arc<Survey>> {
        &self.surveys[2 * options.nested as usize + usize::from(options.interior)]
    }

    /// The buffers, material libraries and images that it refers to.
    pub(crate) fn side_files(&self) -> &[std::path::PathBuf] {
        &self.state.origin.side_files
    }
}
