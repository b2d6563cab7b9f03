//! The mesh as its file has it: the file's own polygons, in its order and with its indices.

mod attribute;
mod bounds;
pub(crate) mod color;
mod edit;
pub(crate) mod frames;
mod instances;
mod material;
mod parts;
mod polygons;
mod runs;
mod split;
mod triangulate;

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

pub use attribute::{Attribute, Corner, Mapping};
pub use bounds::Bounds;
pub use edit::Edit;
pub use instances::Instance;
pub(crate) use instances::turned;
pub use material::{Image, Material, Texture, Wrap};
pub use parts::Parts;
pub use polygons::Polygons;
pub use runs::Runs;
pub(crate) use split::SplitVertices;
pub(crate) use triangulate::{Triangulator, newell, triangles};

use crate::parallel;

/// Bulk data, which snapshots of a document share.
pub type Shared<T> = Arc<Vec<T>>;

/// An index that refers to nothing.
pub const NONE: u32 = u32::MAX;

/// A colour as sRGB bytes, with alpha.
pub type Color = [u8; 4];

/// The grey of a vertex or face to which the file gives no colour, among others that have one.
pub const UNCOLORED: Color = [206, 206, 206, 255];

/// Equal for equal vectors, whatever the sign of their zeros.
#[inline]
pub(crate) fn vector_key(vector: Vec3) -> (u64, u32) {
    let [x, y, z] = (vector + Vec3::ZERO).to_array().map(f32::to_bits);
    (u64::from(x) << 32 | u64::from(y), z)
}

/// The axis that points up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[allow(missing_docs)]
pub enum Up {
    #[default]
    Y,
    Z,
}

impl Up {
    /// The unit vector along the axis.
    pub fn vector(self) -> Vec3 {
        match self {
            Self::Y => Vec3::Y,
            Self::Z => Vec3::Z,
        }
    }
}

/// Polygons with their attributes and materials. Cloning shares the bulk data.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// Where the positions are measured from. Zero, unless the model is far out for its size.
    pub origin: DVec3,
    /// Offsets from `origin`.
    pub positions: Shared<Vec3>,
    /// The faces, counter-clockwise from the front.
    pub polygons: Polygons,
    /// The normals that the file stores, as it stores them.
    pub normals: Option<Attribute<Vec3>>,
    /// The exact normals of a built-in shape.
    pub true_normals: Option<Attribute<Vec3>>,
    /// Texture coordinates, with v pointing up the image.
    pub uvs: Option<Attribute<Vec2>>,
    /// The texture coordinates of the normal maps, where they differ from `uvs`.
    pub normal_map_uvs: Option<Attribute<Vec2>>,
    /// Stored tangents; `w` is the sign of the bitangent.
    pub tangents: Option<Attribute<Vec4>>,
    /// Colours, which multiply the material's.
    pub colors: Option<Attribute<Color>>,
    /// Each face's smoothing group, where the file has any. Group 0 is flat.
    pub smoothing_groups: Runs,
    /// Each face's index into `materials`.
    pub face_materials: Runs,
    /// The materials that faces refer to.
    pub materials: Shared<Material>,
    /// Line segments, as pairs of vertices.
    pub lines: Shared<[u32; 2]>,
    /// Vertices that stand as points.
    pub points: Shared<u32>,
    /// Where the file places its parts, in order of face. Empty for a format that has none.
    pub instances: Shared<Instance>,
    /// The names of its objects, groups or meshes.
    pub parts: Parts,
    /// The length of one unit in metres, where the format says.
    pub unit: Option<f64>,
    /// glTF's rules hold: faces without stored normals are flat, and normal maps must be OpenGL's.
    pub follows_gltf: bool,
    /// The file has no vertex table, as in STL. Equal corners have been given one vertex.
    pub is_soup: bool,
    /// The axis that the format treats as up.
    pub up: Up,
}

impl Mesh {
    /// A mesh with no attributes. Every index must be below the number of positions.
    pub fn new(positions: Vec<Vec3>, polygons: Polygons) -> Self {
        Self { positions: Arc::new(positions), polygons, ..Self::default() }
    }

    /// A mesh of triangles that are counter-clockwise from the front. `None` if an index is out of range.
    pub fn from_triangles(positions: &[impl Into<Vec3> + Copy], triangles: &[[u32; 3]]) -> Option<Self> {
        let corners = triangles.as_flattened();
        let is_in_range = corners.iter().all(|&vertex| (vertex as usize) < positions.len());
        is_in_range
            .then(|| Self::new(positions.iter().map(|&at| at.into()).collect(), Polygons::triangles(corners.to_vec())))
    }

    /// The box round the finite positions, relative to `origin`.
    pub fn bounds(&self) -> Bounds {
        Bounds::of_many(&self.positions)
    }

    /// A position in the file's coordinates, as the shortest decimals that give the same offset.
    pub fn decimal_position(&self, offset: Vec3) -> DVec3 {
        let shortest = |axis: usize| {
            let exact = self.origin[axis] + f64::from(offset[axis]);
            let mut rounded = (0..17).filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok());
            rounded.find(|value| (value - self.origin[axis]) as f32 == offset[axis]).unwrap_or(exact)
        };
        DVec3::from_array([0, 1, 2].map(shortest))
    }

    /// The area of all faces with finite corners.
    pub fn area(&self) -> f64 {
        let block_area = |faces: std::ops::Range<usize>| {
            let (mut triangulator, mut area) = (Triangulator::default(), 0.0);
            for face in faces {
                let vertices = self.polygons.vertices(face);
                triangulator.cut(&self.positions, vertices, |triangle| {
                    let [a, b, c] = triangle.map(|k| self.positions[vertices[k] as usize].as_dvec3());
                    let twice = (b - a).cross(c - a).length();
                    area += if twice.is_finite() { twice / 2.0 } else { 0.0 };
                });
            }
            area
        };
        parallel::blocks(self.polygons.len()).map(block_area).collect::<Vec<f64>>().iter().fold(0.0, |a, b| a + b)
    }

    /// The colour of a corner. Where it has none, this leaves the material's colour, or the plain grey.
    #[inline]
    pub fn color_at(&self, corner: Corner) -> Color {
        let Some(colors) = &self.colors else { return [255; 4] };
        colors
            .get(corner)
            .unwrap_or_else(|| if self.material(corner.face as usize).is_some() { [255; 4] } else { UNCOLORED })
    }

    /// The UVs with which normal maps are looked up.
    pub fn uvs_of_normal_maps(&self) -> Option<Attribute<Vec2>> {
        match (&self.normal_map_uvs, &self.uvs) {
            (Some(own), Some(shared)) if own.has_gaps() => Some(own.filled_from(shared, &self.polygons, |_| true)),
            (own, shared) => own.as_ref().or(shared.as_ref()).cloned(),
        }
    }

    /// The material of the faces that have none.
    pub fn plain_material(&self) -> Material {
        Material {
            base_color: if self.colors.is_some() { Vec3::ONE } else { Material::PLAIN_COLOR },
            ..Material::default()
        }
    }

    /// The material of a face, if it has one.
    pub fn material(&self, face: usize) -> Option<&Material> {
        self.materials.get(self.face_materials.get(face) as usize)
    }
}
