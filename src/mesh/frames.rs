//! How UVs run across a face, and which stored tangent frames follow them.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use super::{Attribute, Corner, Mesh};

/// The unit directions in which u and v grow across a face, unless its UVs have no area.
pub fn face_tangent(mesh: &Mesh, uvs: &Attribute<Vec2>, face: usize) -> Option<[Vec3; 2]> {
    let mut corners = mesh
        .polygons
        .corners_of(face)
        .map(|corner| Some((mesh.positions[corner.vertex as usize].as_dvec3(), uvs.get(corner)?.as_dvec2())));
    let (first, mut previous) = (corners.next()??, (DVec3::ZERO, DVec2::ZERO));
    let (mut along_u, mut along_v, mut area, mut reach) = (DVec3::ZERO, DVec3::ZERO, 0.0, 0.0f64);
    for corner in corners {
        let ((a, a_uv), (b, b_uv)) = (previous, (corner?.0 - first.0, corner?.1 - first.1));
        (along_u, along_v) = (along_u + a * b_uv.y - b * a_uv.y, along_v + b * a_uv.x - a * b_uv.x);
        (area, reach, previous) = (area + a_uv.perp_dot(b_uv), reach.max(b_uv.length_squared()), (b, b_uv));
    }
    (area.abs() > 1e-4 * reach).then_some([
        (along_u * area.signum()).try_normalize()?.as_vec3(),
        (along_v * area.signum()).try_normalize()?.as_vec3(),
    ])
}

/// The third axis of a stored frame.
pub fn bitangent(normal: Vec3, tangent: Vec4) -> Vec3 {
    normal.cross(tangent.truncate()) * tangent.w
}

/// A corner for each stored tangent whose sign must change when `old` gets the normals of `new`.
///
/// A bitangent is made from the normal, so it turns over with it. One that followed the UVs has to be turned back.
pub fn frames_to_mirror(old: &Mesh, new: &Mesh) -> Vec<Corner> {
    /// Frames nearly at right angles to their UVs are left alone.
    const CLEAR: f32 = 0.1;
    let (before, after) = rayon::join(|| agreement(old), || agreement(new));
    let turns = |((corner, before), (_, after))| Option::filter(corner, |_| before > CLEAR && after < -CLEAR);
    before.into_iter().zip(after).filter_map(turns).collect()
}

/// By stored tangent: a corner that uses it, and how well its bitangent follows v over all that do.
fn agreement(mesh: &Mesh) -> Vec<(Option<Corner>, f32)> {
    let (Some(tangents), Some(normals)) = (&mesh.tangents, &mesh.normals) else { return Vec::new() };
    let Some(uvs) = mesh.uvs_of_normal_maps() else { return Vec::new() };
    let mut sums = vec![(None, 0.0); tangents.values.len()];
    for face in 0..mesh.polygons.len() {
        let Some([_, along_v]) = face_tangent(mesh, &uvs, face) else { continue };
        for corner in mesh.polygons.corners_of(face) {
            if let Some((tangent, normal)) = tangents.get(corner).zip(normals.get(corner)) {
                let sum = &mut sums[tangents.index(corner) as usize];
                *sum = (Some(corner), sum.1 + bitangent(normal, tangent).normalize_or_zero().dot(along_v));
            }
        }
    }
    sums
}
