//! A bumpy surface beside a flat one that carries its baked normal map.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::mesh::{Attribute, Image, Material, Mesh, NONE, Polygons, Texture};
use crate::normal_map::{self, BakeOptions, Model};
use crate::normals::{self, Method};
use crate::sources::{ShapeOptions, shapes};
use crate::topology::{Weld, weld};

pub fn mesh() -> Mesh {
    let bumpy = shapes::wavy_sheet(ShapeOptions { resolution: 96, irregularity: 0.0 });
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let positions = corners.map(|uv| Vec3::new(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y));
    let flat = Mesh {
        uvs: Some(Attribute::per_vertex(corners.into())),
        ..Mesh::new(positions.into(), Polygons::from_faces(&[[0, 1, 2, 3]]))
    };
    let [bumpy_normals, flat_normals] =
        [&bumpy, &flat].map(|mesh| normals::normals(mesh, &weld(mesh, Weld::Auto), Method::Angle.into()));
    let options = BakeOptions { size: 256, distance: Some(0.3), ..BakeOptions::default() };
    let baked = normal_map::bake(
        Model { mesh: &bumpy, normals: &bumpy_normals },
        Model { mesh: &flat, normals: &flat_normals },
        options,
        &Default::default(),
    );
    let normal_map = baked.ok().map(|baked| Texture::new(Arc::new(Image::from_pixels("baked.png", baked.image))));

    let (first, apart) = (bumpy.positions.len() as u32, Vec3::X * 1.1);
    let mut faces: Vec<Vec<u32>> =
        (0..bumpy.polygons.len()).map(|face| bumpy.polygons.vertices(face).to_vec()).collect();
    faces.push((first..first + 4).collect());
    let positions =
        bumpy.positions.iter().map(|position| position - apart).chain(positions.map(|position| position + apart));
    let uvs = std::iter::repeat_n(NONE, bumpy.polygons.corners().len()).chain(0..4);
    let mut both = Mesh::new(positions.collect(), Polygons::from_faces(&faces));
    both.uvs = Some(Attribute::indexed(corners.into(), uvs.collect()));
    both.materials = Arc::new(vec![Material { name: "baked".into(), normal_map, ..Material::default() }]);
    both.face_materials.set_from(bumpy.polygons.len(), 0);
    both
}
