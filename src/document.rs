//! An open model and what is derived from it.
//!
//! A document never changes, so its caches cannot go stale. An edit makes a new one, which shares
//! all that stayed the same.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::diagnose::{self, Diagnosis, StoredNormals};
use crate::error::{Fault, Result, printable};
use crate::formats::{self, Format, MeshFile};
use crate::mesh::{Edit, Mesh};
use crate::monitor::{Monitor, Stage};
use crate::normals::{self, NormalOptions, Normals};
use crate::orient::OrientOptions;
use crate::sources::Sample;
use crate::topology::{self, Surface, Weld};
use crate::wording::counted;

/// How a model is opened.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Reading"))]
pub struct OpenOptions {
    /// Merge vertices within this distance; `auto` closes rounding cracks and keeps real features
    #[cfg_attr(feature = "app", arg(long, value_name = "DIST|off", default_value = "auto"))]
    pub weld: Weld,
}

/// The model as it was read, which all its snapshots share.
struct Origin {
    path: PathBuf,
    /// Absent for a built-in model. Saving in place renews its record of what is on disk.
    file: Option<Mutex<MeshFile>>,
    format: Option<Format>,
    mesh: Mesh,
    weld: Weld,
    surface: OnceLock<Surface>,
    warnings: Vec<String>,
    monitor: Arc<Monitor>,
}

impl Origin {
    fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| self.monitor.time(Stage::Weld, || topology::weld(&self.mesh, self.weld)))
    }
}

/// A snapshot of an open model. Derived data is computed on first use and kept.
pub struct Document {
    origin: Arc<Origin>,
    edit: Edit,
    mesh: OnceLock<Mesh>,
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
        let (format, file) = (file.as_ref().map(MeshFile::format), file.map(Mutex::new));
        let origin = Origin {
            path: path.to_owned(),
            file,
            format,
            mesh,
            weld: options.weld,
            surface: OnceLock::new(),
            warnings,
            monitor,
        };
        Ok(Self::snapshot(Arc::new(origin), Edit::default()))
    }

    fn snapshot(origin: Arc<Origin>, edit: Edit) -> Self {
        Self { origin, edit, mesh: OnceLock::new(), surface: OnceLock::new() }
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
        self.origin.format
    }

    /// What was missing or unreadable without stopping the read.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// Progress and timings of the work on it.
    pub fn monitor(&self) -> &Arc<Monitor> {
        &self.origin.monitor
    }

    /// The mesh with the edit applied, numbered as in the file.
    pub fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| self.edit.apply(&self.origin.mesh))
    }

    /// The welded mesh.
    pub fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| self.origin.surface().edited(&self.edit))
    }

    /// How this snapshot differs from the file as it was read.
    pub fn edit(&self) -> &Edit {
        &self.edit
    }

    /// The edit in words, such as "reversed 2 faces".
    pub fn changes(&self) -> String {
        let (mesh, faces) = (&self.origin.mesh, self.origin.mesh.file_faces(&self.edit.reversed).len());
        let stands_for_its_part = mesh.in_first_instance(|instance| &instance.normals);
        let normals = self.edit.normals.iter().filter(|entry| stands_for_its_part(entry.0)).count()
            + self.edit.corner_normals.len();
        let reversed = format!("reversed {}", counted(faces, "face", "faces"));
        let corrected = format!("corrected {}", counted(normals, "stored normal", "stored normals"));
        match (faces, normals) {
            (0, 0) => "nothing to repair".into(),
            (_, 0) => reversed,
            (0, _) => corrected,
            _ => format!("{reversed} and {corrected}"),
        }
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

    /// The snapshot in which the errors of `diagnosis`, which must be this one's, are mended.
    pub fn repaired(&self, diagnosis: &Diagnosis) -> Self {
        self.monitor().time(Stage::Repair, || {
            if self.edit.is_empty() {
                return Self::snapshot(self.origin.clone(), diagnosis.repair.clone());
            }
            // An edit is always from the file as it was read, so the two sets of reversals are merged.
            let mut reversed = vec![false; self.origin.mesh.polygons.len()];
            self.edit
                .reversed
                .iter()
                .chain(&diagnosis.repair.reversed)
                .for_each(|&face| reversed[face as usize] ^= true);
            let sideless = diagnosis.finding(diagnose::Kind::NonOrientable).map_or(&[][..], |finding| &finding.faces);
            Self::snapshot(
                self.origin.clone(),
                StoredNormals::check(&self.origin.mesh, self.origin.surface(), &reversed, sideless).edit,
            )
        })
    }

    /// Whether `path` leads to the file that was read, by any name or link.
    pub fn is_at(&self, path: &Path) -> bool {
        self.origin.file.is_some() && same_file::is_same_file(self.path(), path).unwrap_or(false)
    }

    /// Writes the file that was read to `path`, with the edit's changes and no others. `path` may be its own.
    ///
    /// It fails, and writes nothing, if another program has changed the file since. A model that
    /// cannot be patched, because it is FBX or has no file, is exported. Returns what the user should
    /// know about the result.
    pub fn save(&self, path: &Path) -> Result<Vec<String>> {
        let is_patched = self
            .format()
            .is_some_and(|format| format.can_be_patched() || self.is_at(path) || Format::of_path(path) == Some(format));
        let Some(file) = self.origin.file.as_ref().filter(|_| is_patched) else {
            return self.export(path, NormalOptions::default());
        };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        self.monitor().time(Stage::Write, || match self.is_at(path) {
            true => file.patch_in_place(&self.origin.mesh, &self.edit),
            false => file.write_patched(&self.origin.mesh, &self.edit, path),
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
