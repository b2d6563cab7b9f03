//! Mesh to OFF.

use std::io::Write;

use crate::error::Outcome;
use crate::formats::export::Export;
use crate::formats::output::write_blocks;
use crate::formats::words::Words;

pub fn write(out: &mut dyn Write, export: &Export) -> Outcome<()> {
    let (mesh, split) = (export.mesh, export.split(Export::blended_color));
    let letters = [
        (mesh.uvs.is_some(), "ST"),
        (mesh.colors.is_some() || !mesh.materials.is_empty(), "C"),
        (export.has_normals(), "N"),
    ];
    let prefix: String = letters.into_iter().filter_map(|(present, letters)| present.then_some(letters)).collect();
    // Several readers know only triangles and quads, so one larger face has all cut up.
    let triangles = (!keeps_polygons(mesh)).then(|| export.triangles());
    let face_count = triangles.as_ref().map_or(export.polygons.len(), Vec::len);
    writeln!(out, "{prefix}OFF\n{} {face_count} 0", split.len())?;
    write_blocks(out, split.len(), |vertices, text| {
        for corner in vertices.map(|vertex| split.corner(vertex)) {
            export.spell_position(corner.vertex, |_, word| text.word(word));
            text.reals(export.has_normals().then(|| export.normal(corner).to_array()).into_iter().flatten());
            text.reals(export.blended_color(corner).into_iter().flatten().map(|channel| f32::from(channel) / 255.0));
            text.reals(export.uv(corner).into_iter().flat_map(|uv| uv.to_array()));
            text.push(b'\n');
        }
    })?;
    write_blocks(out, face_count, |faces, text| {
        for face in faces {
            let cut = triangles.as_ref().map(|all| all[face].map(|corner| split.of_corner[corner as usize]));
            let vertices = cut.as_ref().map_or_else(|| &split.of_corner[export.polygons.range(face)], |cut| &cut[..]);
            text.integers([vertices.len() as u32].into_iter().chain(vertices.iter().copied()));
            text.push(b'\n');
        }
    })
}

pub fn keeps_polygons(mesh: &crate::mesh::Mesh) -> bool {
    (0..mesh.polygons.len()).all(|face| matches!(mesh.polygons.range(face).len(), 3 | 4))
}
