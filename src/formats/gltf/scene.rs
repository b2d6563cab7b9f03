//! Where a glTF's nodes put its meshes.

use std::ops::Range;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde_json::Value;

use super::accessor::Accessor;
use super::json::{Json, within};
use super::package::Package;
use crate::error::{Fault, Outcome};
use crate::formats::assembly::{self, Node};

pub const GPU_INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The file's nodes, then one for each of its meshes, and last a root.
pub fn nodes(package: &Package, of_mesh: &[Range<usize>]) -> Outcome<Vec<Node>> {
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
