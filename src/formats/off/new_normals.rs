//! Writing chosen normals into an OFF file.

use super::layout::{Layout, Record};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::scanner::{Scanner, line_end_in};
use crate::formats::splices::Splices;
use crate::formats::vertex_normals::{Renewed, VertexNormals, joined, rewritten};
use crate::formats::words::Words;

pub fn patch(source: &Source, new: &VertexNormals) -> Outcome<Vec<Splices>> {
    let (layout, copies) = (Layout::read(source)?, new.copies_by_vertex());
    let pieces = layout.for_each_record(source, |changes: &mut Renewed, record, scanner| {
        match record {
            Record::Vertex(vertex) => renew_vertex(changes, scanner, &layout, new, vertex, copies.of(vertex))?,
            Record::Face(face) => {
                scanner.integer()?;
                for index in new.polygons.vertices(face) {
                    let old = scanner.word();
                    changes.splices.replace(
                        scanner.position() - old.len() as u64..scanner.position(),
                        itoa::Buffer::new().format(*index).as_bytes(),
                    );
                }
            }
        }
        Ok(())
    })?;

    let line_end = line_end_in(&source.peek(0, 4096)?);

    let mut header = Splices::default();
    match layout.letters_end {
        _ if layout.has_normals => {}
        Some(place) => header.replace(place..place, b"N"),
        None => header.replace(layout.count_span.start..layout.count_span.start, &[b"NOFF", line_end].concat()),
    }
    header.replace(layout.count_span.clone(), new.normals.len().to_string().as_bytes());
    Ok(joined(header, pieces, line_end))
}

fn renew_vertex(
    changes: &mut Renewed,
    scanner: &mut Scanner,
    layout: &Layout,
    new: &VertexNormals,
    vertex: usize,
    copies: impl Iterator<Item = usize>,
) -> Outcome<()> {
    let start = scanner.position();
    layout.position(scanner)?;
    let after_position = scanner.position();
    layout.has_normals.then(|| scanner.vector()).transpose()?;
    let place = after_position..scanner.position();
    scanner.rest_of_line();
    let text = |vertex: usize| {
        let mut text = Vec::new();
        text.reals(new.normals[vertex].to_array());
        [b" ", &text[..]].concat()
    };
    changes.splices.replace(place.clone(), &text(vertex));
    changes.copies.extend(
        copies.map(|copy| {
            (copy, rewritten(scanner.slice(start..scanner.position()), start, [(place.clone(), text(copy))]))
        }),
    );
    changes.end_of_vertices = scanner.position();
    Ok(())
}
