//! FBX to mesh, through ufbx. Skins and blend shapes are not applied, which leaves the rest pose.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3};
use ufbx::{AllocatorOpts, CoordinateAxis, IndexErrorHandling, LoadOpts, WrapMode};

use super::assembly::{self, Node, Part};
use super::origin::local_mesh;
use super::{SideFiles, Source, piece};
use crate::error::{Fault, Outcome};
use crate::mesh::{Attribute, Image, Material, Mesh, NONE, Polygons, Texture, Up, Wrap};

pub const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

pub fn read(source: &Source, origin: DVec3, side_files: &mut SideFiles) -> Outcome<Mesh> {
    let bytes = source.read(0..source.len())?;
    let limited = || AllocatorOpts { memory_limit: (512 << 20) + 100 * bytes.len(), ..AllocatorOpts::default() };
    let options = LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        index_error_handling: IndexErrorHandling::AbortLoading,
        ignore_animation: true,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(&bytes, options).map_err(|error| {
        Fault::new(format!("it cannot be read as FBX: {} {}", error.description, error.info()).trim())
    })?;

    let mut first_file_face = 0;
    let part = |mesh: &ufbx::Mesh| {
        first_file_face += mesh.faces.len() as u32;
        let name = mesh.element.instances.iter().next().map_or(&mesh.element.name, |node| &node.element.name);
        Part {
            mesh: part(mesh),
            name: name.as_ref().into(),
            first_file_face: first_file_face - mesh.faces.len() as u32,
        }
    };
    let parts: Vec<Part> = scene.meshes.iter().map(|mesh| &**mesh).map(part).collect();
    let placed = scene
        .nodes
        .iter()
        .filter_map(|node| Some((node.mesh.as_ref()?.element.typed_id as usize, affine(&node.geometry_to_world))));
    let mut nodes: Vec<Node> =
        (0..parts.len()).map(|part| Node { children: Vec::new(), parts: part..part + 1 }).collect();
    nodes.push(Node { children: placed.collect(), parts: 0..0 });
    let placements = assembly::unfold(&nodes, parts.len(), |part| {
        scene.meshes[part].num_vertices.max(scene.meshes[part].num_triangles) as u64
    })?;

    let mut images = HashMap::new();
    Ok(Mesh {
        materials: Arc::new(scene.materials.iter().map(|own| material(own, &mut images, side_files)).collect()),
        up: if matches!(scene.settings.axes.up, CoordinateAxis::PositiveZ | CoordinateAxis::NegativeZ) {
            Up::Z
        } else {
            Up::Y
        },
        unit: Some(scene.settings.unit_meters),
        ..assembly::assemble(&parts, &placements, origin)
    })
}

fn vector(vector: &ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

fn part(own: &ufbx::Mesh) -> Mesh {
    let by_corner = |indices: &[u32]| -> Vec<u32> {
        let of_face = |face: &ufbx::Face| &indices[face.index_begin as usize..][..face.num_indices as usize];
        own.faces.iter().flat_map(of_face).copied().collect()
    };
    let polygons = Polygons::with_sizes(by_corner(&own.vertex_indices), own.faces.iter().map(|face| face.num_indices));
    let mut mesh = local_mesh(&own.vertices.iter().map(vector).collect::<Vec<_>>(), polygons);
    let (normals, uvs, colors) = (&own.vertex_normal, &own.vertex_uv, &own.vertex_color);
    mesh.normals = normals.exists.then(|| {
        Attribute::indexed(normals.values.iter().map(|n| vector(n).as_vec3()).collect(), by_corner(&normals.indices))
    });
    mesh.uvs = uvs.exists.then(|| {
        Attribute::indexed(
            uvs.values.iter().map(|uv| Vec2::new(uv.x as f32, uv.y as f32)).collect(),
            by_corner(&uvs.indices),
        )
    });
    let color = |color: &ufbx::Vec4| piece::color(DVec3::new(color.x, color.y, color.z), 1.0);
    mesh.colors = colors
        .exists
        .then(|| Attribute::indexed(colors.values.iter().map(color).collect(), by_corner(&colors.indices)));
    for (face, &slot) in own.face_material.iter().enumerate() {
        mesh.face_materials
            .set_from(face, own.materials.get(slot as usize).map_or(NONE, |material| material.element.typed_id));
    }
    mesh
}

fn material(
    own: &ufbx::Material,
    images: &mut HashMap<u32, Option<Arc<Image>>>,
    side_files: &mut SideFiles,
) -> Material {
    let mut texture = |map: &ufbx::MaterialMap| {
        let file = map.texture.as_ref()?.file_textures.first()?;
        let name = if file.relative_filename.is_empty() { &file.filename } else { &file.relative_filename };
        let load = || {
            if file.content.is_empty() {
                side_files.image(name, None)
            } else {
                side_files.checked_image(name, Ok(file.content.to_vec()))
            }
        };
        let (image, moved) =
            (images.entry(file.element.typed_id).or_insert_with(load).clone()?, affine(&file.uv_to_texture));
        let [x, y, shift] =
            [moved.matrix3.x_axis, moved.matrix3.y_axis, moved.translation].map(|column| column.truncate().as_vec2());
        let wrap =
            [file.wrap_u, file.wrap_v].map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        Some(Texture { transform: Affine2::from_cols(x, y, shift), wrap, ..Texture::new(image) })
    };
    let (base, value) = (&own.pbr.base_color, own.pbr.base_color.value_vec4);
    let (color_texture, normal_map) = (texture(base), texture(&own.pbr.normal_map));
    let own_color =
        if base.has_value { DVec3::new(value.x, value.y, value.z).as_vec3() } else { Material::PLAIN_COLOR };
    Material {
        name: own.element.name.to_string(),
        base_color: if color_texture.is_some() { Vec3::ONE } else { own_color },
        texture: color_texture,
        normal_map,
        ..Material::default()
    }
}
