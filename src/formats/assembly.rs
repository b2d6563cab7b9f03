//! Laying out a file's tree of placed parts as one mesh.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3, Vec4};
use rayon::prelude::*;

use crate::error::{Fault, Outcome};
use crate::mesh::{Attribute, Edit, Instance, Mapping, Mesh, NONE, Parts, Polygons, turned};
use crate::parallel;

/// The most nodes that a tree may unfold into.
const MOST_PLACEMENTS: u64 = 4_000_000;
/// The most vertices, and triangles, that a scene may unfold into.
const MOST_PLACED: u64 = 100_000_000;

/// A node of a scene. Several parents may share it.
#[derive(Default)]
pub struct Node {
    pub children: Vec<(usize, DAffine3)>,
    pub parts: Range<usize>,
}

pub struct Placement {
    pub part: usize,
    pub transform: DAffine3,
    body: u32,
}

/// Every placement under `root`, in the file's order. `size` gives a part's vertices or triangles, whichever are more.
///
/// Cycles and excessive sizes are found first, by counting each node once.
pub fn unfold(nodes: &[Node], root: usize, size: impl Fn(usize) -> u64) -> Outcome<Vec<Placement>> {
    let (placements, elements) = count(nodes, root, size)?;
    check_placements(placements)?;
    if elements > MOST_PLACED {
        return Err(Fault::new(format!(
            "its scene unfolds into {elements} triangles or vertices, over the limit of {MOST_PLACED}"
        )));
    }
    let (mut all, mut pending) = (Vec::new(), vec![(root, DAffine3::IDENTITY)]);
    while let Some((node, transform)) = pending.pop() {
        let body = all.len() as u32;
        all.extend(nodes[node].parts.clone().map(|part| Placement { part, transform, body }));
        pending.extend(nodes[node].children.iter().rev().map(|&(child, local)| (child, transform * local)));
    }
    Ok(all)
}

pub fn check_placements(count: u64) -> Outcome<()> {
    if count > MOST_PLACEMENTS {
        return Err(Fault::new(format!("its nodes unfold into more than the limit of {MOST_PLACEMENTS} placements")));
    }
    Ok(())
}

fn count(nodes: &[Node], root: usize, size: impl Fn(usize) -> u64) -> Outcome<(u64, u64)> {
    let (mut totals, mut entered, mut path) =
        (vec![None::<(u64, u64)>; nodes.len()], vec![false; nodes.len()], vec![(root, 0)]);
    while let Some((node, next)) = path.pop() {
        entered[node] = true;
        let Node { children, parts } = &nodes[node];
        if let Some(&(child, _)) = children.get(next) {
            path.push((node, next + 1));
            match totals[child] {
                None if entered[child] => {
                    return Err(Fault::new(format!("node {child} contains itself: the scene has a cycle")));
                }
                None => path.push((child, 0)),
                Some(_) => {}
            }
            continue;
        }
        let own = (1 + parts.len() as u64, parts.clone().map(&size).fold(0, u64::saturating_add));
        let add = |sum: (u64, u64), more: (u64, u64)| (sum.0.saturating_add(more.0), sum.1.saturating_add(more.1));
        let total = children.iter().filter_map(|&(child, _)| totals[child]).fold(own, add);
        if total.0 > MOST_PLACEMENTS {
            return Ok(total);
        }
        totals[node] = Some(total);
    }
    Ok(totals[root].unwrap_or_default())
}

/// Geometry that can be placed.
#[derive(Default)]
pub struct Part {
    pub mesh: Mesh,
    pub name: Arc<str>,
    pub first_file_face: u32,
}

/// The placed parts as one mesh, measured from `origin`. Their material numbers must be the scene's.
pub fn assemble(parts: &[Part], placements: &[Placement], origin: DVec3) -> Mesh {
    let placed: Vec<Mesh> = placements
        .par_iter()
        .map(|placement| place(&parts[placement.part].mesh, placement.transform, origin))
        .collect();
    let starts = |count: fn(&Mesh) -> usize| parallel::starts(placed.iter().map(count));
    let (faces, vertices) = (starts(|mesh| mesh.polygons.len()), starts(|mesh| mesh.positions.len()));
    let normals = starts(|mesh| mesh.normals.as_ref().map_or(0, |normals| normals.values.len()));
    let instance = |(k, placement): (usize, &Placement)| {
        let range = |starts: &[usize]| starts[k] as u32..starts[k + 1] as u32;
        Instance {
            faces: range(&faces),
            vertices: range(&vertices),
            normals: range(&normals),
            part: placement.part as u32,
            first_file_face: parts[placement.part].first_file_face,
            body: placement.body,
            linear: placement.transform.matrix3,
        }
    };
    let instances = Arc::new(placements.iter().enumerate().map(instance).collect());
    let mut names = Parts::default();
    for (k, placement) in placements.iter().enumerate().filter(|&(k, own)| k == 0 || placements[k - 1].body != own.body)
    {
        names.begin(faces[k], parts[placement.part].name.clone());
    }
    Mesh {
        instances,
        parts: names,
        ..if let [only] = placed.as_slice() { only.clone() } else { join(&placed, &faces, &vertices) }
    }
}

fn place(part: &Mesh, transform: DAffine3, origin: DVec3) -> Mesh {
    if transform == DAffine3::IDENTITY && part.origin == origin {
        return part.clone();
    }
    let (linear, shift) = (transform.matrix3, transform.transform_point3(part.origin) - origin);
    let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    let reversed = if handedness < 0.0 { (0..part.polygons.len() as u32).collect() } else { Vec::new() };
    let mut mesh = Edit { reversed, ..Edit::default() }.apply(part);
    mesh.positions = Arc::new(parallel::tabulate(part.positions.len(), |v| {
        (linear * part.positions[v].as_dvec3() + shift).as_vec3()
    }));
    if linear != DMat3::IDENTITY {
        // The cofactors are the inverse transpose up to scale, and exist even if the part is squashed flat.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        if let Some(normals) = &mut mesh.normals {
            normals.values = Arc::new(normals.values.iter().map(|&normal| turned(cofactors, normal)).collect());
        }
        if let Some(tangents) = &mut mesh.tangents {
            let tangent = |tangent: &Vec4| turned(linear, tangent.truncate()).extend(tangent.w * handedness as f32);
            tangents.values = Arc::new(tangents.values.iter().map(tangent).collect());
        }
    }
    mesh
}

fn join(meshes: &[Mesh], faces: &[usize], vertices: &[usize]) -> Mesh {
    let renumbered = |list: fn(&Mesh) -> &[u32]| {
        let mut all = parallel::concat(meshes, list);
        let pieces = parallel::split_mut(&mut all, meshes.iter().map(|mesh| list(mesh).len()));
        pieces
            .into_par_iter()
            .zip(vertices)
            .for_each(|(piece, &first)| piece.iter_mut().for_each(|vertex| *vertex += first as u32));
        all
    };
    let corners = renumbered(|mesh| mesh.polygons.corners());
    let polygons = match meshes.iter().all(|mesh| mesh.polygons.all_triangles()) {
        true => Polygons::triangles(corners),
        false => Polygons::with_sizes(
            corners,
            meshes.iter().flat_map(|mesh| (0..mesh.polygons.len()).map(|f| mesh.polygons.range(f).len() as u32)),
        ),
    };
    let mut joined = Mesh::new(parallel::concat(meshes, |mesh| &mesh.positions), polygons);
    joined.lines = Arc::new(renumbered(|mesh| mesh.lines.as_flattened()).as_chunks().0.to_vec());
    joined.points = Arc::new(renumbered(|mesh| &mesh.points));
    joined.normals = join_attribute(meshes, |mesh| mesh.normals.as_ref());
    joined.tangents = join_attribute(meshes, |mesh| mesh.tangents.as_ref());
    joined.uvs = join_attribute(meshes, |mesh| mesh.uvs.as_ref());
    joined.normal_map_uvs = join_attribute(meshes, |mesh| mesh.normal_map_uvs.as_ref());
    joined.colors = join_attribute(meshes, |mesh| mesh.colors.as_ref());
    for (mesh, first) in meshes.iter().zip(faces) {
        mesh.face_materials
            .within(0..mesh.polygons.len())
            .for_each(|(run, material)| joined.face_materials.set_from(first + run.start, material));
    }
    joined
}

fn join_attribute<T: bytemuck::Pod + Send + Sync>(
    meshes: &[Mesh],
    of: fn(&Mesh) -> Option<&Attribute<T>>,
) -> Option<Attribute<T>> {
    meshes.iter().find_map(of)?;
    let table = |mesh: &Mesh| of(mesh).map_or(0, |attribute| attribute.values.len());
    let values = Arc::new(parallel::concat(meshes, |mesh| of(mesh).map_or(&[], |attribute| &attribute.values)));
    let with_starts = || meshes.iter().zip(parallel::starts(meshes.iter().map(table)));
    let mapping = if meshes.iter().filter_map(of).any(|attribute| !matches!(attribute.mapping, Mapping::PerVertex)) {
        let indices = with_starts().flat_map(|(mesh, start)| {
            let own = move |corner| of(mesh).map_or(NONE, |attribute| attribute.index(mesh.polygons.corner(corner)));
            (0..mesh.polygons.corners().len()).map(move |corner| own(corner).saturating_add(start as u32))
        });
        Mapping::Indexed(Arc::new(indices.collect()))
    } else if meshes.iter().all(|mesh| of(mesh).is_some()) {
        Mapping::PerVertex
    } else {
        let index = |mesh, start: usize, vertex: usize| if of(mesh).is_some() { (start + vertex) as u32 } else { NONE };
        Mapping::SomeVertices(Arc::new(
            with_starts()
                .flat_map(|(mesh, start)| (0..mesh.positions.len()).map(move |v| index(mesh, start, v)))
                .collect(),
        ))
    };
    Some(Attribute { values, mapping })
}

/// What an edit of the whole mesh asks of each part, in the part's own numbering and axes.
pub fn edits_by_part(mesh: &Mesh, edit: &Edit) -> Vec<(usize, Edit)> {
    let of_part = |copies: Vec<&Instance>| {
        let Instance { faces, normals, linear, part, .. } = copies[0];
        let reversed = edit.reversed_in(faces.start as usize..faces.end as usize).iter().map(|face| face - faces.start);
        let local = |&(index, normal): &(u32, Vec3)| (index - normals.start, turned(linear.transpose(), normal));
        let normals = edit.normals_in(normals.start as usize..normals.end as usize).iter().map(local);
        (*part as usize, Edit { reversed: reversed.collect(), normals: normals.collect(), ..Edit::default() })
    };
    mesh.instances_by_part().into_iter().map(of_part).filter(|(_, edit)| !edit.is_empty()).collect()
}

/// By part: its own numbers, in order, for the vertices whose stored tangent changes its sign.
pub fn mirrored_by_part(mesh: &Mesh, edit: &Edit) -> HashMap<usize, Vec<u32>> {
    let mut all: Vec<u32> = edit.mirrored_frames(mesh).iter().map(|corner| corner.vertex).collect();
    all.sort_unstable();
    let of_part = |copies: Vec<&Instance>| {
        let Instance { vertices, part, .. } = copies[0];
        let [start, end] = [vertices.start, vertices.end].map(|bound| all.partition_point(|&vertex| vertex < bound));
        (start < end).then(|| (*part as usize, all[start..end].iter().map(|vertex| vertex - vertices.start).collect()))
    };
    mesh.instances_by_part().into_iter().filter_map(of_part).collect()
}
