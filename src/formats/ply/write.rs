//! Mesh to binary PLY triangles.

use std::io::Write;

use crate::error::Outcome;
use crate::formats::export::Export;
use crate::formats::output::write_blocks;

pub fn write(out: &mut dyn Write, export: &Export) -> Outcome<()> {
    let (mesh, split, triangles) = (export.mesh, export.split(Export::blended_color), export.triangles());
    let groups = [
        (true, if export.needs_doubles() { "double" } else { "float" }, "x y z"),
        (export.has_normals(), "float", "nx ny nz"),
        (mesh.uvs.is_some(), "float", "s t"),
        (mesh.colors.is_some() || !mesh.materials.is_empty(), "uchar", "red green blue alpha"),
    ];
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", split.len())?;
    for (_, scalar, names) in groups.into_iter().filter(|group| group.0) {
        names.split(' ').try_for_each(|name| writeln!(out, "property {scalar} {name}"))?;
    }
    if !triangles.is_empty() {
        writeln!(out, "element face {}\nproperty list uchar int vertex_indices", triangles.len())?;
    }
    if !mesh.lines.is_empty() {
        writeln!(out, "element edge {}\nproperty int vertex1\nproperty int vertex2", mesh.lines.len())?;
    }
    writeln!(out, "end_header")?;
    write_blocks(out, split.len(), |vertices, bytes| {
        for corner in vertices.map(|vertex| split.corner(vertex)) {
            let position = export.positions[corner.vertex as usize];
            if export.needs_doubles() {
                bytes.extend((mesh.origin + position.as_dvec3()).to_array().map(f64::to_le_bytes).as_flattened());
            } else {
                bytes.extend(position.to_array().map(f32::to_le_bytes).as_flattened());
            }
            if export.has_normals() {
                bytes.extend(export.normal(corner).to_array().map(f32::to_le_bytes).as_flattened());
            }
            export.uv(corner).inspect(|uv| bytes.extend(uv.to_array().map(f32::to_le_bytes).as_flattened()));
            export.blended_color(corner).inspect(|color| bytes.extend(color));
        }
    })?;
    write_blocks(out, triangles.len(), |range, bytes| {
        for triangle in &triangles[range] {
            bytes.push(3);
            bytes.extend(triangle.map(|corner| split.of_corner[corner as usize].to_le_bytes()).as_flattened());
        }
    })?;
    write_blocks(out, mesh.lines.len(), |range, bytes| {
        bytes.extend(mesh.lines[range].as_flattened().iter().flat_map(|end| end.to_le_bytes()))
    })
}
