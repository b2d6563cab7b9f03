//! Tangent frames for normal maps.
//!
//! Mikkelsen, "Simulation of wrinkled surfaces revisited", 2008, as meshoptimizer implements it.

use glam::{Vec2, Vec3, Vec4};
use meshopt::TangentOptions;

use super::Normals;
use crate::mesh::{Attribute, Mesh, SplitVertices, Triangulator};
use crate::parallel::Classes;

/// MikkTSpace tangents for every corner, or `None` for a mesh without UVs.
///
/// The bitangent is `w × (normal × tangent)`, and points the way v grows.
pub fn tangents(mesh: &Mesh, normals: &Normals) -> Option<Attribute<Vec4>> {
    let uvs = &mesh.uvs_of_normal_maps()?;
    let split =
        SplitVertices::new(mesh.positions.len(), &mesh.polygons, |corner| (normals.index(corner), uvs.index(corner)));
    // The library indexes by these values, so it must not meet any that are not finite.
    let scale = mesh.bounds().unit_scale();
    let finite = |position: Vec3| if position.is_finite() { position * scale } else { Vec3::ZERO };
    let positions = split.values(|corner| finite(mesh.positions[corner.vertex as usize]).to_array());
    let vertex_normals = split.values(|corner| normals.get(corner).unwrap_or_default().to_array());
    let uvs = split.values(|corner| uvs.get(corner).filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO).to_array());

    let (mut triangulator, mut corners) = (Triangulator::default(), Vec::new());
    for face in 0..mesh.polygons.len() {
        let start = mesh.polygons.start(face);
        triangulator.cut(&mesh.positions, mesh.polygons.vertices(face), |triangle| {
            corners.extend(triangle.map(|k| (start + k) as u32));
        });
    }
    let indices: Vec<u32> = corners.iter().map(|&corner| split.of_corner[corner as usize]).collect();
    let found =
        meshopt::generate_tangents(Some(&indices), &positions, &vertex_normals, &uvs, TangentOptions::Compatible);

    let mut of_corner = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); mesh.polygons.corners().len()];
    for (&corner, tangent) in corners.iter().zip(found) {
        of_corner[corner as usize] = Vec4::from(tangent);
    }
    let classes = Classes::by_key(of_corner.len(), |corner| of_corner[corner].to_array().map(f32::to_bits));
    let values = classes.first_item.iter().map(|&corner| of_corner[corner as usize]).collect();
    Some(Attribute::indexed(values, classes.of_item))
}
