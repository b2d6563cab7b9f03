//! A mesh file of any format: reading it, and writing it back with an edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::companions::Companions;
use super::detect::detect;
use super::origin::far_origin;
use super::splices::{Splices, write_spliced};
use super::vertex_normals::VertexNormals;
use super::{Format, SideFiles, Source, Stamp, fbx, gltf, obj, off, ply, stl, three_mf, write_atomically};
use crate::error::{Fault, Outcome, Result};
use crate::mesh::{Attribute, Edit, Mesh};
use crate::monitor::Monitor;

/// A mesh file as it was when it was read.
#[derive(Clone)]
pub struct MeshFile {
    path: PathBuf,
    format: Format,
    source: Source,
    stamp: Stamp,
    /// Its material libraries and images.
    side_files: Vec<PathBuf>,
    /// The side files that hold its geometry.
    side_stamps: Vec<(PathBuf, Stamp)>,
}

/// What reading a file gives.
pub struct Loaded {
    /// The geometry and materials.
    pub mesh: Mesh,
    /// The file itself, for patching.
    pub file: MeshFile,
    /// The other files that it refers to, those that are missing included.
    pub side_files: Vec<PathBuf>,
    /// What was missing or unreadable without stopping the read.
    pub warnings: Vec<String>,
}

/// Reads a mesh file of any supported format.
pub fn read(path: &Path, monitor: &Arc<Monitor>) -> Result<Loaded> {
    let open = || {
        let (source, stamp) = Source::open(path, monitor.clone())?;
        let (format, source) = detect(path, source)?;
        let mut file =
            MeshFile { path: path.to_owned(), format, source, stamp, side_files: Vec::new(), side_stamps: Vec::new() };
        let mut side_files = SideFiles::beside(path);
        let mesh = file.parse(&mut side_files).map_err(|fault| file.source.locate(fault))?;
        let sought = side_files.sought();
        (file.side_files, file.side_stamps) = (side_files.used, side_files.geometry);

        Ok(Loaded { mesh, file, side_files: sought, warnings: side_files.warnings })
    };
    open().map_err(|fault: Fault| fault.in_file(path))
}

impl MeshFile {
    /// Its format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Fails if the file on disk, or one that holds its geometry, is no longer the one that was read.
    fn check_unchanged(&self) -> Outcome<()> {
        let mut all = self.side_stamps.iter().map(|(path, stamp)| (path, stamp)).chain([(&self.path, &self.stamp)]);
        match all.find(|(path, stamp)| Stamp::of(path).as_ref() != Some(stamp)) {
            Some((path, _)) => Err(Fault::new(format!("{} has changed on disk since it was read", path.display()))),
            None => Ok(()),
        }
    }

    /// Writes the file to `path` with only the edit's changes. `mesh` is the mesh as it was read.
    ///
    /// Nothing is written if the file has changed on disk since it was read. Returns what the user
    /// should know about the result.
    pub fn write_patched(&self, mesh: &Mesh, edit: &Edit, path: &Path) -> Result<Vec<String>> {
        let Self { format, source, .. } = self;
        if Format::of_path(path).is_some_and(|named| named != *format && Some(named) != Format::of_path(&self.path)) {
            let cause = format!(
                "a repair keeps the {format} format, so the name must end in .{}; `convert` changes formats",
                format.extension()
            );
            return Err(Fault::new(cause).in_file(path));
        }
        let (mut companions, mut notes) = (Companions::beside(path), Vec::new());
        write_atomically(path, |out| {
            self.check_unchanged()?;
            match format {
                Format::Gltf | Format::Glb => {
                    gltf::save(out, source, &self.path, mesh, edit, &mut companions).map(|said| notes = said)
                }
                _ if edit.is_empty() => write_spliced(out, source, &[]),
                _ if let Some(normals) = &edit.all_normals => {
                    write_spliced(out, source, &self.new_normals(mesh, edit, normals)?)
                }
                Format::Obj => write_spliced(out, source, &obj::patch(source, mesh, edit)?),
                Format::Stl => write_spliced(out, source, &stl::patch(source, edit)?),
                Format::Ply => write_spliced(out, source, &ply::patch(source, edit)?),
                Format::Off => write_spliced(out, source, &off::patch(source, edit)?),
                Format::ThreeMf => three_mf::patch(out, source, mesh, edit),
                Format::Fbx => {
                    Err(Fault::new("FBX can only be read; name another format as the output, such as .glb or .obj"))
                }
            }?;
            if matches!(format, Format::Obj | Format::Ply) {
                notes.extend(companions.copy_along(&self.path, &self.side_files)?);
            }
            self.check_unchanged()
        })?;
        notes.extend(companions.keep());
        Ok(notes)
    }

    fn new_normals(&self, mesh: &Mesh, edit: &Edit, normals: &Attribute<Vec3>) -> Outcome<Vec<Splices>> {
        let by_vertex = || VertexNormals::of_edit(mesh, edit, normals);
        match self.format {
            Format::Obj => obj::patch_normals(&self.source, mesh, edit, normals),
            Format::Ply => ply::patch_normals(&self.source, edit, &by_vertex()),
            Format::Off => off::patch_normals(&self.source, &by_vertex()),
            format => {
                Err(Fault::new(format!("{format} cannot hold vertex normals; `convert` writes them to another format")))
            }
        }
    }

    /// Patches the file itself. The old bytes are kept in memory, so that another edit of them can be saved later.
    pub(crate) fn patch_in_place(&mut self, mesh: &Mesh, edit: &Edit) -> Result<Vec<String>> {
        let failed = |fault: Fault| fault.in_file(&self.path);
        self.source = self.check_unchanged().and_then(|()| self.source.in_memory()).map_err(failed)?;
        let notes = self.write_patched(mesh, edit, &self.path)?;
        self.stamp = std::fs::metadata(&self.path).map_err(|error| failed(error.into()))?.into();
        Ok(notes)
    }

    fn parse(&self, side_files: &mut SideFiles) -> Outcome<Mesh> {
        let mut read_from = |origin: DVec3| match self.format {
            Format::Obj => obj::read(&self.source, origin, side_files),
            Format::Stl => stl::read(&self.source, origin),
            Format::Ply => ply::read(&self.source, origin, side_files),
            Format::Off => off::read(&self.source, origin),
            Format::Gltf | Format::Glb => gltf::read(&self.source, origin, side_files),
            Format::ThreeMf => three_mf::read(&self.source, origin, side_files),
            Format::Fbx => fbx::read(&self.source, origin, side_files),
        };
        let mut mesh = read_from(DVec3::ZERO)?;
        // Only the positions show whether an origin is needed, so the rare far model is read twice.
        if let Some(origin) = far_origin(&mesh.positions) {
            drop(mesh);
            mesh = Mesh { origin, ..read_from(origin)? };
        }
        if mesh.positions.is_empty() {
            return Err(Fault::new(format!("it holds no vertices that can be read as {}", self.format)));
        }
        if mesh.polygons.is_empty() && mesh.lines.is_empty() && mesh.points.is_empty() {
            mesh.points = Arc::new((0..mesh.positions.len() as u32).collect());
        }
        Ok(mesh)
    }
}
