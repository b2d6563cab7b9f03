//! Findings about a model's normal maps and tangents.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::finding::{Finding, Kind};
use crate::mesh::frames::{bitangent, face_tangent};
use crate::mesh::{Image, Mesh};
use crate::normal_map::{self, Convention, Layout};
use crate::parallel;

/// A verdict of DirectX with less confidence than this is not held against a model.
const SURE: f32 = 0.7;

pub fn findings(mesh: &Mesh) -> Vec<Finding> {
    let mut faces_by_image: HashMap<*const Image, (&Arc<Image>, Vec<u32>)> = HashMap::new();
    for (faces, material) in mesh.face_materials.within(0..mesh.polygons.len()) {
        if let Some(map) = mesh.materials.get(material as usize).and_then(|material| material.normal_map.as_ref()) {
            faces_by_image
                .entry(Arc::as_ptr(&map.image))
                .or_insert((&map.image, Vec::new()))
                .1
                .extend(faces.start as u32..faces.end as u32);
        }
    }
    let mut maps: Vec<_> = faces_by_image.into_values().collect();
    maps.sort_by_key(|(_, faces)| faces[0]);
    let kinds_of = |(image, _): &(&Arc<Image>, _)| {
        let Some(report) = image
            .pixels()
            .ok()
            .map(normal_map::check)
            .filter(|report| report.layout != Layout::Grey || mesh.follows_gltf)
        else {
            return Vec::new();
        };
        let directx = (report.convention == Convention::DirectX && report.confidence >= SURE)
            .then_some(if mesh.follows_gltf { Kind::DirectxMapInGltf } else { Kind::DirectxMap });
        report
            .findings
            .iter()
            .map(|finding| (finding.kind, finding.count))
            .chain(directx.map(|kind| (kind, 1)))
            .collect()
    };
    let kinds: Vec<Vec<(Kind, usize)>> = maps.par_iter().map(kinds_of).collect();

    let mut findings: Vec<Finding> = Vec::new();
    for kind in kinds.iter().flatten().map(|(kind, _)| *kind) {
        if findings.iter().all(|finding| finding.kind != kind) {
            let having = || {
                maps.iter()
                    .zip(&kinds)
                    .filter_map(|(map, kinds)| Some((map, kinds.iter().find(|found| found.0 == kind)?.1)))
            };
            let mut faces: Vec<u32> = having().flat_map(|((_, faces), _)| faces).copied().collect();
            faces.sort_unstable();
            let images = having().map(|((image, _), _)| image.name.clone()).collect();
            findings.push(Finding {
                count: having().map(|(_, count)| count).sum(),
                images,
                ..Finding::on_faces(kind, mesh, faces)
            });
        }
    }
    let uvs = mesh.uvs_of_normal_maps();
    let lacks_uvs = |&face: &u32| {
        uvs.as_ref().is_none_or(|uvs| mesh.polygons.corners_of(face as usize).any(|corner| uvs.get(corner).is_none()))
    };
    let mut bare: Vec<u32> = maps.iter().flat_map(|(_, faces)| faces).copied().filter(lacks_uvs).collect();
    bare.sort_unstable();
    findings.extend([
        Finding::on_faces(Kind::MapWithoutUvs, mesh, bare),
        Finding::on_faces(Kind::TangentsDisagree, mesh, faces_with_wrong_tangents(mesh)),
    ]);
    findings
}

/// Faces on which every stored frame points against the way that u or v grows.
fn faces_with_wrong_tangents(mesh: &Mesh) -> Vec<u32> {
    let (Some(tangents), Some(normals), Some(uvs)) = (&mesh.tangents, &mesh.normals, mesh.uvs_of_normal_maps()) else {
        return Vec::new();
    };
    parallel::select(mesh.polygons.len(), |face| {
        face_tangent(mesh, &uvs, face).is_some_and(|[along_u, along_v]| {
            mesh.polygons.corners_of(face).all(|corner| {
                tangents.get(corner).zip(normals.get(corner)).is_some_and(|(tangent, normal)| {
                    tangent.truncate().dot(along_u) < 0.0 || bitangent(normal, tangent).dot(along_v) < 0.0
                })
            })
        })
    })
}
