//! Mesh to STL. It is binary, unless the model needs more digits than that can hold.

use std::io::Write;

use crate::error::Outcome;
use crate::formats::export::Export;
use crate::formats::output::write_blocks;
use crate::formats::words::Words;
use crate::mesh::newell;

pub fn write(out: &mut dyn Write, export: &Export) -> Outcome<()> {
    let triangles = export.triangles();
    let facets = |range: std::ops::Range<usize>| {
        let vertices =
            triangles[range].iter().map(|corners| corners.map(|corner| export.polygons.corners()[corner as usize]));
        vertices.map(|vertices| (newell(export.positions, &vertices).normalize_or_zero().as_vec3(), vertices))
    };
    if export.needs_doubles() {
        writeln!(out, "solid mesh")?;
        write_blocks(out, triangles.len(), |range, text| {
            for (normal, vertices) in facets(range) {
                text.word("facet normal");
                text.reals(normal.to_array());
                text.extend(b"\nouter loop");
                for vertex in vertices {
                    text.extend(b"\nvertex");
                    export.spell_position(vertex, |_, word| text.word(word));
                }
                text.extend(b"\nendloop\nendfacet\n");
            }
        })?;
        return Ok(writeln!(out, "endsolid mesh")?);
    }
    write!(out, "{:80}", "Binary STL from normalscope")?;
    out.write_all(&(triangles.len() as u32).to_le_bytes())?;
    write_blocks(out, triangles.len(), |range, bytes| {
        for (normal, [a, b, c]) in facets(range) {
            let vectors =
                [normal, export.positions[a as usize], export.positions[b as usize], export.positions[c as usize]];
            bytes.extend(vectors.map(|vector| vector.to_array().map(f32::to_le_bytes)).as_flattened().as_flattened());
            bytes.extend([0, 0]);
        }
    })
}
