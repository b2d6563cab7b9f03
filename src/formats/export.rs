//! Writing a mesh anew, and what the writers share.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::companions::Companions;
use super::output::write_atomically;
use super::vertex_normals::new_or_old;
use super::{Format, gltf, obj, off, ply, stl, three_mf};
use crate::error::{Fault, Result};
use crate::mesh::{
    Attribute, Color, Corner, Mesh, Polygons, SplitVertices, Triangulator, UNCOLORED, color, vector_key,
};
use crate::parallel;
use crate::topology::Surface;

/// Writes `mesh` with these normals, in the format that the path's extension names.
///
/// Returns a sentence for each thing that the format cannot hold.
pub fn write(path: &Path, mesh: &Mesh, surface: &Surface, normals: &Attribute<Vec3>) -> Result<Vec<String>> {
    let format = Format::of_path(path).filter(|format| Format::WRITTEN.contains(format)).ok_or_else(|| {
        let endings = Format::WRITTEN.map(|format| format!(".{}", format.extension()));
        Fault::new(format!("the name must end in one of {}", endings.join(" "))).in_file(path)
    })?;
    let welded = mesh.is_soup || format == Format::ThreeMf;
    let (positions, polygons) =
        if welded { (&surface.positions, &surface.polygons) } else { (&mesh.positions, &mesh.polygons) };
    let export = Export { mesh, positions, polygons, normals };
    if matches!(format, Format::Glb | Format::ThreeMf) && positions.iter().any(|position| !position.is_finite()) {
        return Err(Fault::new(format!("{format} cannot hold coordinates that are not finite")).in_file(path));
    }
    if polygons.is_empty() && matches!(format, Format::Stl | Format::ThreeMf) {
        return Err(Fault::new(format!("{format} holds only faces, and the model has none")).in_file(path));
    }
    let mut companions = Companions::beside(path);
    write_atomically(path, |out| match format {
        Format::Obj => obj::write(out, &export, &mut companions),
        Format::Stl => stl::write(out, &export),
        Format::Ply => ply::write(out, &export),
        Format::Off => off::write(out, &export),
        Format::ThreeMf => three_mf::write(out, &export),
        _ => gltf::write(out, &export),
    })?;
    Ok(losses(mesh, format).into_iter().chain(companions.keep()).collect())
}

fn losses(mesh: &Mesh, format: Format) -> Vec<String> {
    use Format::{Glb, Obj, Off, Ply, Stl, ThreeMf};
    let any_material = |test: fn(&crate::mesh::Material) -> bool| mesh.materials.iter().any(test);
    let repeats = mesh.instances_by_part().iter().any(|copies| copies.len() > 1);
    let features: [(&str, bool, &[Format]); 13] = [
        ("vertex normals", true, &[Obj, Ply, Off, Glb]),
        (
            "polygons (they are cut into triangles)",
            !mesh.polygons.all_triangles(),
            if off::keeps_polygons(mesh) { &[Obj, Off] } else { &[Obj] },
        ),
        (
            "UVs",
            mesh.uvs.is_some() && !(format == ThreeMf && any_material(|m| m.texture.is_some())),
            &[Obj, Ply, Off, Glb],
        ),
        ("a second set of UVs", mesh.normal_map_uvs.is_some(), &[Glb]),
        ("colours", mesh.colors.is_some(), &[Obj, Ply, Off, Glb, ThreeMf]),
        ("materials", !mesh.materials.is_empty() && format == Stl, &[]),
        (
            "materials (their colours are given to the vertices)",
            !mesh.materials.is_empty() && format != Stl,
            &[Obj, Glb, ThreeMf],
        ),
        ("textures", any_material(|material| material.texture.is_some()), &[Obj, Glb, ThreeMf]),
        ("normal maps", any_material(|material| material.normal_map.is_some()), &[Obj, Glb]),
        ("double-sided materials", any_material(|material| material.double_sided), &[Glb]),
        ("lines", !mesh.lines.is_empty(), &[Obj, Ply, Glb]),
        ("points", !mesh.points.is_empty() && !mesh.polygons.is_empty(), &[Obj, Glb]),
        ("the unit of length", mesh.unit.is_some() && !(format == Glb && mesh.unit == Some(1.0)), &[ThreeMf]),
    ];
    let lost: Vec<&str> = features
        .iter()
        .filter(|(_, present, held_by)| *present && !held_by.contains(&format))
        .map(|feature| feature.0)
        .collect();
    let notes = [
        (!lost.is_empty()).then(|| format!("{format} is written without {}", lost.join(", "))),
        repeats.then(|| "instanced parts are written once for each place where they stand".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

/// A mesh on its way out. `polygons` has the mesh's faces and corners, on welded vertices where that suits.
pub struct Export<'a> {
    pub mesh: &'a Mesh,
    pub positions: &'a [Vec3],
    pub polygons: &'a Polygons,
    pub normals: &'a Attribute<Vec3>,
}

impl Export<'_> {
    /// The mesh's own corner, whose vertex the attributes know.
    #[inline]
    fn unwelded(&self, corner: Corner) -> Corner {
        Corner {
            vertex: self.mesh.polygons.corners().get(corner.index as usize).copied().unwrap_or(corner.vertex),
            ..corner
        }
    }

    /// Whether there is anything to give a normal to. A bare cloud gets no made-up ones.
    pub fn has_normals(&self) -> bool {
        !self.polygons.is_empty() || self.mesh.normals.is_some()
    }

    #[inline]
    pub fn normal(&self, corner: Corner) -> Vec3 {
        new_or_old(self.normals, self.mesh, self.unwelded(corner))
    }

    #[inline]
    pub fn uv(&self, corner: Corner) -> Option<Vec2> {
        self.mesh.uvs.as_ref().map(|uvs| uvs.get(self.unwelded(corner)).filter(|uv| uv.is_finite()).unwrap_or_default())
    }

    #[inline]
    pub fn color(&self, corner: Corner) -> Option<Color> {
        self.mesh.colors.as_ref().map(|_| self.mesh.color_at(self.unwelded(corner)))
    }

    /// The colour with the material's multiplied in, for formats that have no materials.
    #[inline]
    pub fn blended_color(&self, corner: Corner) -> Option<Color> {
        let own = self.color(corner);
        match self.mesh.material(corner.face as usize) {
            _ if self.mesh.materials.is_empty() => own,
            Some(material) => Some(color::from_linear(material.base_color * own.map_or(Vec3::ONE, color::to_linear))),
            None => Some(own.unwrap_or(UNCOLORED)),
        }
    }

    /// Vertices split wherever their normal, UVs or colour differ.
    pub fn split(&self, color: impl Fn(&Self, Corner) -> Option<Color> + Sync) -> SplitVertices<'_> {
        let bits = |uv: Option<Vec2>| uv.map(|uv| uv.to_array().map(f32::to_bits));
        let map_uv = |corner| self.mesh.normal_map_uvs.as_ref()?.get(corner);
        let key = |corner| {
            (vector_key(self.normal(corner)), bits(self.uv(corner)), bits(map_uv(corner)), color(self, corner))
        };
        SplitVertices::new(self.positions.len(), self.polygons, key)
    }

    /// All the faces cut into triangles, as the numbers of their corners.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let cut_block = |faces: std::ops::Range<usize>| {
            let (mut triangulator, mut triangles) = (Triangulator::default(), Vec::with_capacity(faces.len()));
            for face in faces {
                let start = self.polygons.start(face);
                triangulator.cut(self.positions, self.polygons.vertices(face), |corners| {
                    triangles.push(corners.map(|k| (start + k) as u32))
                });
            }
            triangles
        };
        parallel::concat(&parallel::blocks(self.polygons.len()).map(cut_block).collect::<Vec<_>>(), |block| block)
    }

    /// Whether single precision would lose the model's detail.
    pub fn needs_doubles(&self) -> bool {
        self.mesh.origin != DVec3::ZERO
    }

    /// A vertex's coordinates as text that reads back to the same position.
    pub fn spell_position(&self, vertex: u32, mut each: impl FnMut(usize, &str)) {
        let (offset, mut buffer) = (self.positions[vertex as usize], zmij::Buffer::new());
        let precise = self.needs_doubles().then(|| self.mesh.decimal_position(offset));
        for axis in 0..3 {
            each(
                axis,
                if let Some(precise) = precise { buffer.format(precise[axis]) } else { buffer.format(offset[axis]) },
            );
        }
    }
}

/// Text that is being put together. Each number gets a space before it.
pub trait Words {
    fn word(&mut self, word: &str);

    fn reals(&mut self, values: impl IntoIterator<Item = f32>) {
        values.into_iter().for_each(|value| self.word(zmij::Buffer::new().format(value)));
    }

    fn integers(&mut self, values: impl IntoIterator<Item = u32>) {
        values.into_iter().for_each(|value| self.word(itoa::Buffer::new().format(value)));
    }
}

impl Words for Vec<u8> {
    #[inline]
    fn word(&mut self, word: &str) {
        if self.last().is_some_and(|&last| last != b'\n') {
            self.push(b' ');
        }
        self.extend_from_slice(word.as_bytes());
    }
}
