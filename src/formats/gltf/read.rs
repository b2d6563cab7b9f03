//! glTF to mesh. Nothing is deformed: morph targets are left out, and a skinned mesh keeps its bind pose.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::Value;

use super::accessor::Accessor;
use super::json::{Json, within};
use super::materials::{self, FLIP_V, uv_sets};
use super::package::Package;
use super::primitives::{self, Group, LINE_LOOP, LINE_STRIP, LINES, POINTS};
use super::scene::{GPU_INSTANCING, nodes};
use crate::error::Outcome;
use crate::formats::assembly::{self, Part};
use crate::formats::{SideFiles, Source};
use crate::mesh::{Attribute, Mesh, NONE, Polygons, color};

pub fn read(source: &Source, origin: DVec3, side_files: &mut SideFiles) -> Outcome<Mesh> {
    let package = Package::open(source, side_files)?;
    let (groups, of_mesh) = primitives::groups(&package)?;
    let nodes = nodes(&package, &of_mesh)?;
    let size = |group: usize| {
        groups[group]
            .window
            .len()
            .max(groups[group].primitives.iter().map(|p| p.triangle_count().max(p.index_count / 3)).sum())
            as u64
    };
    let sizes: Vec<u64> = (0..groups.len()).map(size).collect();
    let placements = assembly::unfold(&nodes, nodes.len() - 1, |group| sizes[group])?;

    let mut placed = vec![false; groups.len()];
    placements.iter().for_each(|placement| placed[placement.part] = true);
    let read_part = |(group, placed): (&Group, bool)| {
        let mesh = if placed {
            part(&package, group).map_err(within(format!("meshes[{}]", group.mesh)))?
        } else {
            Mesh::default()
        };
        let name = package.json["meshes"][group.mesh]["name"].as_str().unwrap_or_default().into();
        Ok(Part { mesh, name, first_file_face: group.first_file_face as u32 })
    };
    let parts =
        groups.par_iter().zip(placed).map(read_part).collect::<Vec<_>>().into_iter().collect::<Outcome<Vec<Part>>>()?;

    let harmless = |name: &&str| {
        ["material", "texture", "light", "quantization", GPU_INSTANCING].iter().any(|word| name.contains(word))
    };
    for name in
        package.json["extensionsRequired"].items().iter().filter_map(Value::as_str).filter(|name| !harmless(name))
    {
        side_files.warn_of_extension(name);
    }
    let materials = Arc::new(materials::read(&package, side_files));
    Ok(Mesh { materials, follows_gltf: true, unit: Some(1.0), ..assembly::assemble(&parts, &placements, origin) })
}

fn part(package: &Package, group: &Group) -> Outcome<Mesh> {
    let first = &group.primitives[0].json;
    let attribute = |name: &str, width: usize| {
        first["attributes"]
            .get(name)
            .map(|index| Accessor::read_window(package, index, width, group.window.clone()))
            .transpose()
    };
    let uvs = |set: u64| -> Outcome<_> {
        let flipped =
            |accessor: Accessor| Attribute::per_vertex(accessor.floats(|uv| FLIP_V.transform_point2(Vec2::from(uv))));
        Ok(attribute(&format!("TEXCOORD_{set}"), 2)?.map(flipped))
    };
    let [color_set, map_set] = uv_sets(&package.json, first);
    let mut mesh = Mesh {
        positions: Arc::new(attribute("POSITION", 3)?.map(|accessor| accessor.floats(Vec3::from)).unwrap_or_default()),
        normals: attribute("NORMAL", 3)?.map(|accessor| Attribute::per_vertex(accessor.floats(Vec3::from))),
        // The specification has tangents without normals ignored.
        tangents: attribute("TANGENT", 4)?
            .filter(|_| first["attributes"].get("NORMAL").is_some())
            .map(|accessor| Attribute::per_vertex(accessor.floats(Vec4::from))),
        colors: attribute("COLOR_0", 3)?
            .map(|accessor| Attribute::per_vertex(accessor.floats(|light| color::from_linear(Vec3::from(light))))),
        uvs: uvs(color_set)?,
        normal_map_uvs: if map_set == color_set { None } else { uvs(map_set)? },
        ..Mesh::default()
    };
    let (mut corners, mut lines, mut points) = (Vec::new(), Vec::new(), Vec::new());
    for primitive in &group.primitives {
        let mut indices = primitive.indices(package, group.vertex_count)?;
        if group.window.start > 0 {
            indices.iter_mut().for_each(|index| *index -= group.window.start as u32);
        }
        let closing = indices
            .last()
            .zip(indices.first())
            .filter(|_| primitive.mode == LINE_LOOP)
            .map(|(&last, &first)| [last, first]);
        match primitive.mode {
            POINTS => points.extend(indices),
            LINES => lines.extend_from_slice(indices.as_chunks().0),
            LINE_LOOP | LINE_STRIP => lines.extend(indices.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing)),
            _ => {
                mesh.face_materials
                    .set_from(corners.len() / 3, primitive.json["material"].whole().map_or(NONE, |index| index as u32));
                let triangles = primitive.triangles(indices);
                if corners.is_empty() { corners = triangles } else { corners.extend(triangles) }
            }
        }
    }
    Ok(Mesh { polygons: Polygons::triangles(corners), lines: Arc::new(lines), points: Arc::new(points), ..mesh })
}
