//! Trying other images on a model, and baking maps for it. Saving the model writes none of this.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Document, State};
use crate::error::{Fault, Result};
use crate::mesh::{Attribute, Image, Material, Mesh, Runs, Shared, Texture, newell};
use crate::monitor::{Monitor, Stage};
use crate::normal_map::{self, BakeOptions, Baked, Model};
use crate::normals::NormalOptions;
use crate::parallel;

/// What is shown in place of the file's own.
#[derive(Clone, Default)]
pub struct Preview {
    materials: Option<(Shared<Material>, Runs)>,
    box_uvs: bool,
}

impl Preview {
    pub fn apply(&self, mut mesh: Mesh) -> Mesh {
        if let Some(materials) = self.materials.clone() {
            (mesh.materials, mesh.face_materials) = materials;
        }
        if self.box_uvs {
            (mesh.uvs, mesh.normal_map_uvs, mesh.tangents) = (Some(box_projection(&mesh)), None, None);
        }
        mesh
    }
}

/// Each face takes its UVs from the side of the bounding cube that it faces most, unmirrored and upright.
fn box_projection(mesh: &Mesh) -> Attribute<Vec2> {
    let (bounds, up) = (mesh.bounds(), mesh.up.vector());
    let size = (bounds.max - bounds.min).max_element().max(f32::MIN_POSITIVE);
    let axes = parallel::tabulate(mesh.polygons.len(), |face| {
        let vector = newell(&mesh.positions, mesh.polygons.vertices(face));
        let axis = vector.abs().max_position();
        let outward = Vec3::AXES[axis] * if vector[axis] < 0.0 { -1.0 } else { 1.0 };
        let right = up.cross(outward).normalize_or(Vec3::X);
        (right, outward.cross(right))
    });
    Attribute::per_corner(parallel::tabulate(mesh.polygons.corners().len(), |corner| {
        let corner = mesh.polygons.corner(corner);
        let (offset, (right, upward)) =
            ((mesh.positions[corner.vertex as usize] - bounds.center()) / size, axes[corner.face as usize]);
        Vec2::new(offset.dot(right), offset.dot(upward)) + 0.5
    }))
}

impl Document {
    /// Changes every material, after giving one to the faces that have none.
    fn with_materials(&self, change: impl Fn(&mut Material)) -> Self {
        let (mesh, mut runs) = (self.mesh(), Runs::default());
        let (mut materials, mut needs_plain) = (mesh.materials.to_vec(), false);
        for (faces, material) in mesh.face_materials.within(0..mesh.polygons.len()) {
            needs_plain |= material as usize >= materials.len();
            runs.set_from(faces.start, material.min(materials.len() as u32));
        }
        materials.extend(needs_plain.then(|| mesh.plain_material()));
        materials.iter_mut().for_each(change);
        State {
            preview: Preview { materials: Some((Arc::new(materials), runs)), ..self.state.preview },
            ..self.state.clone()
        }
        .into()
    }

    /// The snapshot with this colour texture on every face.
    pub(crate) fn with_texture(&self, image: &Arc<Image>) -> Self {
        self.with_materials(|material| {
            (material.texture, material.base_color, material.alpha_cutoff) =
                (Some(Texture::new(image.clone())), Vec3::ONE, 0.0)
        })
    }

    /// The snapshot with this normal map on every face.
    pub(crate) fn with_normal_map(&self, image: &Arc<Image>) -> Self {
        self.with_materials(|material| {
            (material.normal_map, material.normal_strength) = (Some(Texture::new(image.clone())), 1.0)
        })
    }

    /// The snapshot with `new` wherever `old` is the normal map.
    pub(crate) fn with_map_replaced(&self, old: &Arc<Image>, new: &Arc<Image>) -> Self {
        self.with_materials(|material| {
            material
                .normal_map
                .iter_mut()
                .filter(|map| Arc::ptr_eq(&map.image, old))
                .for_each(|map| map.image = new.clone())
        })
    }

    /// Whether the image is one of the normal maps.
    pub(crate) fn uses_normal_map(&self, image: &Arc<Image>) -> bool {
        let materials =
            self.state.preview.materials.as_ref().map_or(&self.state.origin.mesh.materials, |(materials, _)| materials);
        materials.iter().filter_map(|material| material.normal_map.as_ref()).any(|map| Arc::ptr_eq(&map.image, image))
    }

    /// The snapshot with UVs projected from the six sides of a box.
    pub(crate) fn with_box_uvs(&self) -> Self {
        State { preview: Preview { box_uvs: true, ..self.state.preview.clone() }, ..self.state.clone() }.into()
    }

    /// Bakes a normal map of `detailed` for this model, as it is shaded with `normals`.
    pub(crate) fn bake_from(
        &self,
        detailed: &Self,
        normals: NormalOptions,
        options: BakeOptions,
        monitor: &Monitor,
    ) -> Result<Baked> {
        if detailed.mesh().polygons.is_empty() {
            return Err(Fault::new("it has no faces to bake from").in_file(detailed.path()));
        }
        let (own, theirs) = (self.normals(normals), detailed.normals(NormalOptions::default()));
        let baked = monitor.time(Stage::Bake, || {
            normal_map::bake(
                Model { mesh: detailed.mesh(), normals: &theirs },
                Model { mesh: self.mesh(), normals: &own },
                options,
                monitor,
            )
        });
        baked.map_err(|cause| Fault::new(cause).in_file(self.path()))
    }
}
