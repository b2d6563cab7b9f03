//! glTF to mesh. Skins and morph targets are not applied, which leaves the rest pose.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::Value;

use super::accessor::Accessor;
use super::json::{Json, within};
use super::materials::{self, FLIP_V, uv_sets};
use super::package::Package;
use super::primitives::{self, Group, LINE_LOOP, LINE_STRIP, LINES, POINTS};
use crate::error::{Fault, Outcome};
use crate::formats::assembly::{self, Node, Part};
use crate::formats::{SideFiles, Source};
use crate::mesh::{Attribute, Mesh, NONE, Polygons, color};

const GPU_INSTANCING: &str = "EXT_mesh_gpu_instancing";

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

/// The file's nodes, then one for each of its meshes, and last a root.
fn nodes(package: &Package, of_mesh: &[Range<usize>]) -> Outcome<Vec<Node>> {
    let (root, own) = (&package.json, package.json["nodes"].items());
    let edges = |indices: &Value| -> Outcome<Vec<_>> {
        indices
            .items()
            .iter()
            .map(|index| root.lookup("nodes", index).map(|(child, json)| (child, transform(json))))
            .collect()
    };
    let mut copies_so_far = 0;
    let mut node = |json: &Value| {
        let mut children = Vec::new();
        if !json["mesh"].is_null() {
            let mesh = own.len() + root.lookup("meshes", &json["mesh"])?.0;
            children.extend(
                copies(package, &json["extensions"][GPU_INSTANCING]["attributes"])?
                    .into_iter()
                    .map(|copy| (mesh, copy)),
            );
        }
        copies_so_far += children.len() as u64;
        assembly::check_placements(copies_so_far)?;
        children.extend(edges(&json["children"])?);
        Ok(Node { children, parts: 0..0 })
    };
    let mut nodes = own
        .iter()
        .enumerate()
        .map(|(index, json)| node(json).map_err(within(format!("nodes[{index}]"))))
        .collect::<Outcome<Vec<_>>>()?;
    nodes.extend(of_mesh.iter().map(|parts| Node { children: Vec::new(), parts: parts.clone() }));

    let scene = if root["scene"].is_null() { &root["scenes"][0] } else { root.lookup("scenes", &root["scene"])?.1 };
    let mut children = edges(&scene["nodes"])?;
    // A file with no scene is a library of nodes or meshes, and all of them are shown.
    if children.is_empty() {
        let mut has_parent = vec![false; nodes.len()];
        nodes.iter().flat_map(|node| &node.children).for_each(|&(child, _)| has_parent[child] = true);
        if !own.is_empty() && !has_parent[..own.len()].contains(&false) {
            return Err(Fault::new("every node has a parent: the scene has a cycle"));
        }
        children.extend(
            (0..nodes.len())
                .filter(|&node| !has_parent[node])
                .map(|node| (node, own.get(node).map_or(DAffine3::IDENTITY, transform))),
        );
    }
    nodes.push(Node { children, parts: 0..0 });
    Ok(nodes)
}

fn transform(node: &Value) -> DAffine3 {
    match node["matrix"].numbers() {
        Some(columns) => DAffine3::from_mat4(DMat4::from_cols_array(&columns)),
        None => from_parts(node["scale"].numbers(), node["rotation"].numbers(), node["translation"].numbers()),
    }
}

fn from_parts(scale: Option<[f64; 3]>, rotation: Option<[f64; 4]>, translation: Option<[f64; 3]>) -> DAffine3 {
    let rotation =
        rotation.and_then(|parts| glam::DVec4::from(parts).try_normalize()).map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation,
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// Where a node's mesh stands: once, or as often as its instancing attributes say.
fn copies(package: &Package, attributes: &Value) -> Outcome<Vec<DAffine3>> {
    let read = |name: &str, width| attributes.get(name).map(|index| Accessor::read(package, index, width)).transpose();
    let (scale, rotation, translation) = (read("SCALE", 3)?, read("ROTATION", 4)?, read("TRANSLATION", 3)?);
    let count = [&scale, &rotation, &translation]
        .into_iter()
        .flatten()
        .map(|accessor| accessor.layout.count)
        .min()
        .unwrap_or(1);
    fn at<const N: usize>(accessor: &Option<Accessor>, copy: usize) -> Option<[f64; N]> {
        accessor.as_ref().map(|accessor| accessor.get(copy).map(f64::from))
    }
    assembly::check_placements(count as u64)?;
    Ok((0..count).map(|copy| from_parts(at(&scale, copy), at(&rotation, copy), at(&translation, copy))).collect())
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
        tangents: attribute("TANGENT", 4)?.map(|accessor| Attribute::per_vertex(accessor.floats(Vec4::from))),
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
