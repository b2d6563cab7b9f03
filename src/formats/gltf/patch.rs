//! Applying an edit to a glTF's accessors.
//!
//! Bytes are changed where they lie whenever that harms nothing else. A primitive that shares them
//! with one that must stay, or that has no plain list of triangles, gets a new accessor instead.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use serde_json::Value;

use super::accessor::{Accessor, Layout, index_accessor};
use super::json::{Json, push, remove};
use super::package::Package;
use super::primitives::{self, Group, Primitive, TRIANGLES};
use crate::error::Outcome;
use crate::formats::assembly::{edits_by_part, mirrored_by_part};
use crate::formats::splices::Splices;
use crate::mesh::{Edit, Mesh};

/// New bytes for some elements of an accessor.
#[derive(Default, Clone, PartialEq)]
struct Change {
    elements: Vec<u32>,
    bytes: Vec<u8>,
}

/// A primitive, and the path within it to an accessor's index.
type User = (usize, usize, String);

/// Returns the changes to each of the file's own buffers. All others are made to the package itself.
pub fn apply(package: &mut Package, mesh: &Mesh, edit: &Edit) -> Outcome<BTreeMap<usize, Splices>> {
    let mirrored = mirrored_by_part(mesh, edit);
    if let Some(normals) = &edit.all_normals {
        return super::new_normals::apply(package, mesh, edit, normals, &mirrored).map(|()| BTreeMap::new());
    }
    let groups = primitives::groups(package)?.0;
    let mut wishes: BTreeMap<usize, Vec<(User, Change)>> = BTreeMap::new();
    for (part, edit) in edits_by_part(mesh, edit) {
        let group = &groups[part];
        let mut vertex_changes = if edit.normals.is_empty() { Vec::new() } else { new_normals(package, group, &edit)? };
        vertex_changes.extend(mirrored.get(&part).map(|vertices| new_tangents(package, group, vertices)).transpose()?);
        let mut first = 0;
        for primitive in &group.primitives {
            let faces = first..first + primitive.triangle_count();
            let reversed: Vec<usize> =
                edit.reversed_in(faces.clone()).iter().map(|&face| face as usize - first).collect();
            let mut wish = |index: &Value, path: &str, change| {
                wishes
                    .entry(index.whole().unwrap_or(0) as usize)
                    .or_default()
                    .push(((group.mesh, primitive.number, path.to_owned()), change))
            };
            for (path, index, change) in
                vertex_changes.iter().filter(|(path, index, _)| primitive.json.pointer(path) == Some(index))
            {
                wish(index, path, change.clone());
            }
            match &primitive.json["indices"] {
                _ if reversed.is_empty() => {}
                indices if primitive.mode == TRIANGLES && !indices.is_null() => {
                    wish(indices, "/indices", swapped_indices(package, indices, &reversed)?)
                }
                _ => list_triangles(package, group.mesh, primitive, group.vertex_count, &reversed)?,
            }
            first = faces.end;
        }
    }
    let (uses, aliased, mut splices) = (count_uses(&package.json), aliased(package), BTreeMap::new());
    let has_own_window = separate_windows(&groups);
    for (accessor, wishes) in wishes {
        let is_unshared =
            uses.get(&(accessor as u64)) == Some(&wishes.len()) && wishes.iter().all(|wish| wish.1 == wishes[0].1);
        let unanimous =
            is_unshared || wishes.iter().all(|wish| wish.0.2 != "/indices" && has_own_window(wish.0.0, wish.0.1));
        let layout = Layout::of(package, &accessor.into())?;
        let is_plain = !aliased[accessor] && package.json["accessors"][accessor]["sparse"].is_null();
        match layout.place.clone().filter(|_| unanimous && is_plain) {
            Some((buffer, range)) => {
                let (size, changes) =
                    (layout.element_size(), wishes.chunk_by(|a, b| a.1 == b.1).map(|alike| &alike[0].1));
                for (&element, bytes) in
                    changes.flat_map(|change| change.elements.iter().zip(change.bytes.chunks(size)))
                {
                    let start = range.start + u64::from(element) * layout.stride as u64;
                    match package.buffers.get(buffer) {
                        Some(_) => splices
                            .entry(buffer)
                            .or_insert_with(Splices::default)
                            .replace(start..start + size as u64, bytes),
                        None => package.added[start as usize..][..size].copy_from_slice(bytes),
                    }
                }
                // Swapping indices leaves their bounds true. Normals need none, and theirs may now be false.
                if layout.width > 1 {
                    remove(&mut package.json["accessors"][accessor], &["min", "max"]);
                }
            }
            None => give_copies(package, accessor, wishes)?,
        }
    }
    Ok(splices)
}

fn swapped_indices(package: &Package, index: &Value, reversed: &[usize]) -> Outcome<Change> {
    let (indices, mut change) = (Accessor::read(package, index, 1)?, Change::default());
    for (place, from) in reversed.iter().flat_map(|face| [(3 * face + 1, 3 * face + 2), (3 * face + 2, 3 * face + 1)]) {
        change.elements.push(place as u32);
        change.bytes.extend_from_slice(indices.element(from));
    }
    Ok(change)
}

/// The changes to a group's normals and to its morph targets' offsets from them, each with its path and accessor.
fn new_normals(package: &Package, group: &Group, edit: &Edit) -> Outcome<Vec<(String, Value, Change)>> {
    let json = &group.primitives[0].json;
    let change = |path: String, value: &dyn Fn(&Accessor, usize, Vec3) -> Option<Vec3>| -> Outcome<_> {
        let Some(index) = json.pointer(&path) else { return Ok(None) };
        let (old, mut change) = (Accessor::read_window(package, index, 3, group.window.clone())?, Change::default());
        for (vertex, new) in
            edit.normals.iter().filter_map(|&(vertex, new)| Some((vertex as usize, value(&old, vertex as usize, new)?)))
        {
            change.elements.push((group.window.start + vertex) as u32);
            old.layout.encode(new.as_dvec3().to_array(), &mut change.bytes);
            change.bytes.extend_from_slice(&old.element(vertex)[3 * old.layout.component.size()..]);
        }
        Ok(Some((path, index.clone(), change)))
    };
    let normals = Accessor::read_window(package, &json["attributes"]["NORMAL"], 3, group.window.clone())?;
    // A normal that was only turned over has been to the scene's axes and back, and must not pick up their rounding.
    let negated = |old: &Accessor, vertex: usize, new: Vec3| {
        ((Vec3::from(normals.get(vertex)) + new).length() < 1e-4 * new.length())
            .then(|| Vec3::ZERO - Vec3::from(old.get(vertex)))
    };
    let own = change("/attributes/NORMAL".into(), &|old, vertex, new| {
        negated(old, vertex, new).or(Some(new.normalize_or(Vec3::Z)))
    });
    let targets =
        (0..json["targets"].items().len()).map(|target| change(format!("/targets/{target}/NORMAL"), &negated));
    [own].into_iter().chain(targets).filter_map(Result::transpose).collect()
}

fn new_tangents(package: &Package, group: &Group, mirrored: &[u32]) -> Outcome<(String, Value, Change)> {
    let index = &group.primitives[0].json["attributes"]["TANGENT"];
    let (old, mut change) = (Accessor::read_window(package, index, 4, group.window.clone())?, Change::default());
    for &vertex in mirrored {
        change.elements.push(group.window.start as u32 + vertex);
        old.append_mirrored(vertex as usize, &mut change.bytes);
    }
    Ok(("/attributes/TANGENT".into(), index.clone(), change))
}

/// Turns a strip, a fan or an unindexed primitive into indexed triangles, some of them reversed.
fn list_triangles(
    package: &mut Package,
    mesh: usize,
    primitive: &Primitive,
    vertex_count: usize,
    reversed: &[usize],
) -> Outcome<()> {
    let mut corners = primitive.triangles(primitive.indices(package, vertex_count)?);
    reversed.iter().for_each(|face| corners.swap(3 * face + 1, 3 * face + 2));
    set_triangles(package, mesh, primitive, &corners);
    Ok(())
}

/// Gives a primitive a new list of triangles.
pub fn set_triangles(package: &mut Package, mesh: usize, primitive: &Primitive, corners: &[u32]) {
    let view = package.add_view(&corners.iter().flat_map(|corner| corner.to_le_bytes()).collect::<Vec<u8>>(), None);
    let accessor = index_accessor(view, corners.len());
    let accessor = push(&mut package.json, "accessors", accessor);
    let json = &mut package.json["meshes"][mesh]["primitives"][primitive.number];
    json["indices"] = accessor.into();
    if primitive.mode != TRIANGLES {
        json["mode"] = TRIANGLES.into();
    }
}

/// Gives each user a changed copy of the accessor. Neighbours that want the same change share one.
fn give_copies(package: &mut Package, accessor: usize, wishes: Vec<(User, Change)>) -> Outcome<()> {
    for alike in wishes.chunk_by(|a, b| a.1 == b.1) {
        let old = Accessor::read(package, &accessor.into(), 1)?;
        let (size, is_indices) = (old.layout.element_size(), alike[0].0.2 == "/indices");
        let stride = if is_indices { size } else { size.next_multiple_of(4) };
        let (mut bytes, change) = (vec![0; stride * old.layout.count], &alike[0].1);
        let elements = (0..old.layout.count).map(|element| (element, old.element(element)));
        for (element, value) in
            elements.chain(change.elements.iter().map(|&element| element as usize).zip(change.bytes.chunks(size)))
        {
            bytes[element * stride..][..size].copy_from_slice(value);
        }
        let mut json = package.json["accessors"][accessor].clone();
        remove(&mut json, &["byteOffset", "sparse", "min", "max"]);
        json["bufferView"] = package.add_view(&bytes, (!is_indices).then_some(stride)).into();
        let copy = push(&mut package.json, "accessors", json);
        for &((mesh, primitive, ref path), _) in alike {
            if let Some(index) = package.json["meshes"][mesh]["primitives"][primitive].pointer_mut(path) {
                *index = copy.into();
            }
        }
    }
    Ok(())
}

/// How often primitives and animations refer to each accessor.
fn count_uses(root: &Value) -> HashMap<u64, usize> {
    fn values(object: &Value) -> impl Iterator<Item = &Value> {
        object.as_object().into_iter().flat_map(|fields| fields.values())
    }
    let primitives = root["meshes"].items().iter().flat_map(|mesh| mesh["primitives"].items());
    let of_primitives = primitives.flat_map(|json| {
        values(&json["attributes"]).chain(json["targets"].items().iter().flat_map(values)).chain([&json["indices"]])
    });
    let of_animations =
        root["animations"].items().iter().flat_map(|json| json["samplers"].items()).map(|sampler| &sampler["output"]);
    let mut uses = HashMap::new();
    of_primitives
        .chain(of_animations)
        .filter_map(Json::whole)
        .for_each(|accessor| *uses.entry(accessor).or_default() += 1);
    uses
}

/// By accessor: whether another one reads some of the same bytes. Interleaved ones do not.
fn aliased(package: &Package) -> Vec<bool> {
    /// Where more than this many lie across each other, all are taken to be aliased.
    const MOST_COMPARED: usize = 64;
    let mut aliased = vec![false; package.json["accessors"].items().len()];
    let placed = |index: usize| {
        Layout::of(package, &index.into()).ok().and_then(|layout| Some((layout.place.clone()?, layout, index)))
    };
    let mut all: Vec<_> = (0..aliased.len()).filter_map(placed).collect();
    all.sort_by_key(|((buffer, range), ..)| (*buffer, range.start));
    let mut open: Vec<usize> = Vec::new();
    for (place, ((buffer, range), layout, index)) in all.iter().enumerate() {
        open.retain(|&other| all[other].0.0 == *buffer && all[other].0.1.end > range.start);
        open.sort_by_key(|&other| std::cmp::Reverse(all[other].0.1.end));
        let crowded = open.len() >= MOST_COMPARED;
        for ((_, other_range), other, other_index) in open.iter().map(|&other| &all[other]) {
            let phase = ((range.start - other_range.start) % other.stride as u64) as usize;
            if crowded
                || other.stride != layout.stride
                || phase < other.element_size()
                || phase + layout.element_size() > other.stride
            {
                (aliased[*index], aliased[*other_index]) = (true, true);
            }
        }
        open.truncate(MOST_COMPARED);
        open.push(place);
    }
    aliased
}

/// Says of a primitive whether its group draws on a part of a shared pool that no other group does.
fn separate_windows(groups: &[Group]) -> impl Fn(usize, usize) -> bool + use<> {
    let pool = |group: &Group| group.primitives[0].json["attributes"]["NORMAL"].whole();
    let mut order: Vec<&Group> = groups.iter().collect();
    order.sort_by_key(|group| (pool(group), group.window.start));
    let is_separate = |sharing: &&[&Group]| {
        sharing.len() > 1 && sharing.windows(2).all(|pair| pair[0].window.end <= pair[1].window.start)
    };
    let separate = order.chunk_by(|a, b| pool(a) == pool(b)).filter(is_separate).flatten();
    let primitives: std::collections::HashSet<_> =
        separate.flat_map(|group| group.primitives.iter().map(|primitive| (group.mesh, primitive.number))).collect();
    move |mesh, primitive| primitives.contains(&(mesh, primitive))
}
