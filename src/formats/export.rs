//! Writing a mesh anew, and what the writers share.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};

use super::companions::Companions;
use super::losses::losses;
use super::output::write_atomically;
use super::vertex_normals::new_or_old;
use super::{Format, gltf, obj, off, ply, stl, three_mf};
use crate::error::{Fault, Result};
use crate::mesh::{Attribute, Color, Corner, Mesh, Polygons, SplitVertices, UNCOLORED, color, triangles, vector_key};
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
    if matches!(format, Format::Stl | Format::ThreeMf)
        && !(0..polygons.len()).any(|face| surface.face_normal(face).is_some())
    {
        return Err(Fault::new(format!("{format} holds only faces, and the model has none with an area")).in_file(path));
    }
    if format == Format::Glb && polygons.triangle_count() + mesh.lines.len() + mesh.points.len() == 0 {
        return Err(Fault::new("GLB needs a triangle, a line or a point, and the model has none").in_file(path));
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
    Ok(losses(mesh, surface, format).into_iter().chain(companions.keep()).collect())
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
        triangles(self.positions, self.polygons)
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
