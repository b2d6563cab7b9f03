//! Mesh to binary PLY triangles.

use std::io::Write;

use glam::{DVec3, Vec3};

use crate::error::Outcome;
use crate::formats::output::write_blocks;
use crate::mesh::{Attribute, Mesh, SplitVertices, Triangulator, UNCOLORED, vector_key};
use crate::topology::Surface;

pub fn write(out: &mut dyn Write, mesh: &Mesh, surface: &Surface, normals: &Attribute<Vec3>) -> Outcome<()> {
    let (positions, polygons) =
        if mesh.is_soup { (&surface.positions, &surface.polygons) } else { (&mesh.positions, &mesh.polygons) };
    let normal = |corner| normals.get(corner).unwrap_or(Vec3::Z);
    let uv = |corner| mesh.uvs.as_ref().map(|uvs| uvs.get(corner).unwrap_or_default());
    let color = |corner| mesh.colors.as_ref().map(|colors| colors.get(corner).unwrap_or(UNCOLORED));
    let key =
        |corner| (vector_key(normal(corner)), uv(corner).map(|uv| uv.to_array().map(f32::to_bits)), color(corner));
    let split = SplitVertices::new(positions.len(), polygons, key);
    let (mut triangulator, mut triangles) = (Triangulator::default(), Vec::new());
    for face in 0..polygons.len() {
        let corners = &split.of_corner[polygons.range(face)];
        triangulator.cut(positions, polygons.vertices(face), |triangle| triangles.push(triangle.map(|k| corners[k])));
    }
    let precise = mesh.origin != DVec3::ZERO;
    let real = if precise { "double" } else { "float" };
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", split.len())?;
    writeln!(
        out,
        "property {real} x\nproperty {real} y\nproperty {real} z\nproperty float nx\nproperty float ny\nproperty float nz"
    )?;
    if mesh.uvs.is_some() {
        writeln!(out, "property float s\nproperty float t")?;
    }
    if mesh.colors.is_some() {
        writeln!(out, "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha")?;
    }
    writeln!(out, "element face {}\nproperty list uchar int vertex_indices\nend_header", triangles.len())?;
    write_blocks(out, split.len(), |vertices, bytes| {
        for corner in vertices.map(|vertex| split.corner(vertex)) {
            let position = positions[corner.vertex as usize];
            if precise {
                bytes.extend((mesh.origin + position.as_dvec3()).to_array().map(f64::to_le_bytes).as_flattened());
            } else {
                bytes.extend(position.to_array().map(f32::to_le_bytes).as_flattened());
            }
            bytes.extend(normal(corner).to_array().map(f32::to_le_bytes).as_flattened());
            uv(corner).inspect(|uv| bytes.extend(uv.to_array().map(f32::to_le_bytes).as_flattened()));
            color(corner).inspect(|color| bytes.extend(color));
        }
    })?;
    write_blocks(out, triangles.len(), |range, bytes| {
        for triangle in &triangles[range] {
            bytes.push(3);
            bytes.extend(triangle.map(u32::to_le_bytes).as_flattened());
        }
    })
}
