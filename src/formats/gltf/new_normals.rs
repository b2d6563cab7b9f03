//! Writing chosen normals into a glTF. They get new accessors, and so does all else that hard edges make longer.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::accessor::{Accessor, Component};
use super::json::{Json, push, remove};
use super::package::Package;
use super::patch::set_triangles;
use super::primitives::{self, Group};
use crate::error::Outcome;
use crate::formats::vertex_normals::{VertexNormals, new_or_old};
use crate::mesh::{Attribute, Corner, Edit, Instance, Mesh, NONE, Polygons, turned};

pub fn apply(
    package: &mut Package,
    mesh: &Mesh,
    edit: &Edit,
    normals: &Attribute<Vec3>,
    mirrored: &HashMap<usize, Vec<u32>>,
) -> Outcome<()> {
    let (groups, polygons) = (primitives::groups(package)?.0, edit.apply_to_polygons(&mesh.polygons));
    for instance in
        mesh.instances_by_part().into_iter().map(|copies| copies[0]).filter(|instance| !instance.faces.is_empty())
    {
        let new = in_own_axes(mesh, &polygons, normals, instance);
        replace(
            package,
            &groups[instance.part as usize],
            &new,
            mirrored.get(&(instance.part as usize)).map_or(&[], Vec::as_slice),
            |first| !edit.reversed_in(first).is_empty(),
            instance.faces.start as usize,
        )?;
    }
    Ok(())
}

fn in_own_axes(mesh: &Mesh, polygons: &Polygons, normals: &Attribute<Vec3>, instance: &Instance) -> VertexNormals {
    let span = polygons.span(instance.faces.start as usize..instance.faces.end as usize);
    // A mirrored instance lies in the mesh with its triangles reversed.
    let placed = |corner: usize| {
        span.start
            + if instance.linear.determinant() < 0.0 { corner - corner % 3 + (3 - corner % 3) % 3 } else { corner }
    };
    let own = Polygons::triangles(
        (0..span.len()).map(|corner| polygons.corners()[placed(corner)] - instance.vertices.start).collect(),
    );
    VertexNormals::new(instance.vertices.len(), &own, |corner| {
        let corner = if corner.index == NONE {
            Corner { vertex: corner.vertex + instance.vertices.start, ..corner }
        } else {
            polygons.corner(placed(corner.index as usize))
        };
        turned(instance.linear.transpose(), new_or_old(normals, mesh, corner))
    })
}

fn replace(
    package: &mut Package,
    group: &Group,
    new: &VertexNormals,
    mirrored: &[u32],
    is_reversed: impl Fn(std::ops::Range<usize>) -> bool,
    first_face: usize,
) -> Outcome<()> {
    let bytes: Vec<u8> = new.normals.iter().flat_map(|normal| normal.to_array()).flat_map(f32::to_le_bytes).collect();
    let accessor = json!({ "bufferView": package.add_view(&bytes, Some(12)), "componentType": Component::F32 as u32, "count": new.normals.len(), "type": "VEC3" });
    let (normals, mut lengthened, mut first) = (push(&mut package.json, "accessors", accessor), HashMap::new(), 0);
    let renumbers = !new.copied.is_empty() || group.window.len() < group.vertex_count;
    for primitive in &group.primitives {
        let mut json = primitive.json.clone();
        json["attributes"]["NORMAL"] = normals.into();
        let sets = json.as_object_mut().into_iter().flatten().flat_map(|(name, value)| match (name.as_str(), value) {
            ("targets", Value::Array(targets)) => targets.iter_mut().collect(),
            ("attributes", attributes) => vec![attributes],
            _ => Vec::new(),
        });
        for index in sets.filter_map(Value::as_object_mut).flat_map(|set| set.values_mut()) {
            let mirrored = if *index == primitive.json["attributes"]["TANGENT"] { mirrored } else { &[] };
            if *index == normals || !renumbers && mirrored.is_empty() {
                continue;
            }
            if !lengthened.contains_key(index) {
                lengthened.insert(index.clone(), with_copies(package, index, group, &new.copied, mirrored)?);
            }
            *index = lengthened[index].into();
        }
        package.json["meshes"][group.mesh]["primitives"][primitive.number] = json;
        let faces = first..first + primitive.triangle_count();
        if !faces.is_empty() && (renumbers || is_reversed(first_face + faces.start..first_face + faces.end)) {
            set_triangles(package, group.mesh, primitive, &new.polygons.corners()[3 * faces.start..3 * faces.end]);
        }
        first = faces.end;
    }
    Ok(())
}

/// A new accessor with the same elements, and then some of them again. The `mirrored` ones are tangents.
fn with_copies(
    package: &mut Package,
    index: &Value,
    group: &Group,
    copied: &[u32],
    mirrored: &[u32],
) -> Outcome<usize> {
    let old = Accessor::read_window(package, index, 1, group.window.clone())?;
    let (count, stride, mut bytes) = (old.layout.count, old.layout.element_size().next_multiple_of(4), Vec::new());
    for element in (0..count).chain(copied.iter().map(|&vertex| vertex as usize).filter(|&vertex| vertex < count)) {
        match mirrored.binary_search(&(element as u32)) {
            Ok(_) => old.append_mirrored(element, &mut bytes),
            Err(_) => bytes.extend_from_slice(old.element(element)),
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    let mut json = package.json.lookup("accessors", index)?.1.clone();
    remove(&mut json, &["byteOffset", "sparse"]);
    if !mirrored.is_empty() {
        remove(&mut json, &["min", "max"]);
    }
    for (bound, pick) in
        [("min", f64::min as fn(f64, f64) -> f64), ("max", f64::max)].into_iter().filter(|_| count < group.vertex_count)
    {
        if json[bound].is_array() {
            json[bound] = (0..old.layout.width)
                .map(|k| json!((0..count).map(|element| old.stored(element, k)).reduce(pick)))
                .collect();
        }
    }
    (json["count"], json["bufferView"]) =
        ((bytes.len() / stride).into(), package.add_view(&bytes, Some(stride)).into());
    Ok(push(&mut package.json, "accessors", json))
}
