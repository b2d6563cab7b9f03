//! Tangent frames for normal maps.
//!
//! Mikkelsen, "Simulation of wrinkled surfaces revisited", 2008, as meshoptimizer implements it.

use glam::{Vec2, Vec3, Vec4};
use meshopt::TangentOptions;

use super::Normals;
use crate::mesh::frames::face_tangent;
use crate::mesh::{Attribute, Mesh, SplitVertices, newell, triangles};
use crate::parallel::{self, Classes};

/// Where the frames of a normal map come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum TangentSource {
    /// The file's own where it has them, else MikkTSpace
    #[default]
    File,
    /// For each corner, as bakers and glTF compute them
    Mikktspace,
    /// One for each face, straight from its UVs; seams show between faces
    Face,
}

/// A tangent for every corner, or `None` for a mesh without UVs.
///
/// The bitangent is `w × (normal × tangent)`, and points the way v grows.
pub fn tangents(mesh: &Mesh, normals: &Normals, source: TangentSource) -> Option<Attribute<Vec4>> {
    let uvs = &mesh.uvs_of_normal_maps()?;
    let of_face = |face| {
        let [along_u, along_v] = face_tangent(mesh, uvs, face).unwrap_or([Vec3::X, Vec3::Y]);
        along_u.extend(
            along_u
                .cross(along_v)
                .dot(newell(&mesh.positions, mesh.polygons.vertices(face)).normalize_or_zero().as_vec3())
                .signum(),
        )
    };
    // Stored tangents belong with stored normals, and are of no use without them.
    Some(match (source, mesh.tangents.as_ref().filter(|_| mesh.normals.is_some())) {
        (TangentSource::File, Some(stored)) if stored.has_gaps() => {
            stored.filled_from(&mikktspace(mesh, normals, uvs), &mesh.polygons, |_| true)
        }
        (TangentSource::File, Some(stored)) => stored.clone(),
        (TangentSource::Face, _) => Attribute::per_face(parallel::tabulate(mesh.polygons.len(), of_face)),
        _ => mikktspace(mesh, normals, uvs),
    })
}

fn mikktspace(mesh: &Mesh, normals: &Normals, uvs: &Attribute<Vec2>) -> Attribute<Vec4> {
    let split =
        SplitVertices::new(mesh.positions.len(), &mesh.polygons, |corner| (normals.index(corner), uvs.index(corner)));
    // The library indexes by these values, so it must not meet any that are not finite.
    let scale = mesh.bounds().unit_scale();
    let finite = |position: Vec3| if position.is_finite() { position * scale } else { Vec3::ZERO };
    let positions = split.values(|corner| finite(mesh.positions[corner.vertex as usize]).to_array());
    let vertex_normals = split.values(|corner| normals.get(corner).unwrap_or_default().to_array());
    let uvs = split.values(|corner| uvs.get(corner).filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO).to_array());

    let corners = triangles(&mesh.positions, &mesh.polygons).into_flattened();
    let indices: Vec<u32> = corners.iter().map(|&corner| split.of_corner[corner as usize]).collect();
    let found =
        meshopt::generate_tangents(Some(&indices), &positions, &vertex_normals, &uvs, TangentOptions::Compatible);

    let mut of_corner = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); mesh.polygons.corners().len()];
    for (&corner, tangent) in corners.iter().zip(found) {
        of_corner[corner as usize] = Vec4::from(tangent);
    }
    let classes = Classes::by_key(of_corner.len(), |corner| of_corner[corner].to_array().map(f32::to_bits));
    let values = classes.first_item.iter().map(|&corner| of_corner[corner as usize]).collect();
    Attribute::indexed(values, classes.of_item)
}
