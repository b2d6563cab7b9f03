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
        if !json["mesh"].is_null() && !is_skinned(root, json) {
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
        for json in own.iter().filter(|json| is_skinned(root, json)) {
            has_parent[own.len() + root.lookup("meshes", &json["mesh"])?.0] = true;
        }
        if !own.is_empty() && !has_parent[..own.len()].contains(&false) {
            return Err(Fault::new("every node has a parent: the scene has a cycle"));
        }
        children.extend(
            (0..nodes.len())
                .filter(|&node| !has_parent[node])
                .map(|node| (node, own.get(node).map_or(DAffine3::IDENTITY, transform))),
        );
    }
    children.extend(skinned_meshes(package, &nodes, &children)?);
    nodes.push(Node { children, parts: 0..0 });
    Ok(nodes)
}

fn is_skinned(root: &Value, node: &Value) -> bool {
    let has_joints = |primitive: &Value| primitive["attributes"].get("JOINTS_0").is_some();
    node.get("skin").is_some()
        && root.lookup("meshes", &node["mesh"]).is_ok_and(|(_, mesh)| mesh["primitives"].items().iter().any(has_joints))
}

/// The skinned meshes under `roots`. Their own nodes do not place them; their joints do.
///
/// In the bind pose all joints agree, so the first stands for the rest.
fn skinned_meshes(package: &Package, nodes: &[Node], roots: &[(usize, DAffine3)]) -> Outcome<Vec<(usize, DAffine3)>> {
    let (root, own) = (&package.json, package.json["nodes"].items());
    let skinned: Vec<_> = own.iter().enumerate().filter(|(_, json)| is_skinned(root, json)).collect();
    if skinned.is_empty() {
        return Ok(Vec::new());
    }
    let (mut in_scene, mut pending) = (vec![None; nodes.len()], roots.to_vec());
    while let Some((node, transform)) = pending.pop() {
        if in_scene[node].replace(transform).is_none() {
            pending.extend(nodes[node].children.iter().map(|&(child, local)| (child, transform * local)));
        }
    }
    let place = |json: &Value, of_node: DAffine3| {
        let skin = root.lookup("skins", &json["skin"])?.1;
        let matrices = skin.get("inverseBindMatrices").map(|index| Accessor::read_window(package, index, 16, 0..1));
        let joint_from_mesh =
            matrices.transpose()?.map_or(DAffine3::IDENTITY, |all| from_matrix(all.get(0).map(f64::from)));
        let joint = in_scene[root.lookup("nodes", &skin["joints"][0])?.0];
        Ok((
            own.len() + root.lookup("meshes", &json["mesh"])?.0,
            joint.map_or(of_node, |joint| joint * joint_from_mesh),
        ))
    };
    skinned
        .into_iter()
        .filter_map(|(node, json)| Some(place(json, in_scene[node]?).map_err(within(format!("nodes[{node}]")))))
        .collect()
}

fn from_matrix(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn transform(node: &Value) -> DAffine3 {
    match node["matrix"].numbers() {
        Some(columns) => from_matrix(columns),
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
