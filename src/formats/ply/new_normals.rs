//! Writing chosen normals into a PLY file. Copies of vertices repeat every property, known or not.

use super::body::{Blocks, Run};
use super::cursor::{BinaryCursor, Cursor};
use super::header::{Element, Encoding, Header, Kind, Role, Scalar, slot};
use super::spans::{Spans, bytes_at};
use crate::error::{Fault, Outcome};
use crate::formats::Source;
use crate::formats::scanner::{Scanner, line_end_in};
use crate::formats::splices::Splices;
use crate::formats::vertex_normals::{Copies, Renewed, VertexNormals, joined, rewritten};
use crate::mesh::Edit;

pub fn patch(source: &Source, edit: &Edit, new: &VertexNormals) -> Outcome<Vec<Splices>> {
    let header = Header::read(source)?;
    let (vertices, line_end, copies) =
        (vertex_element(&header, new)?, line_end_in(&source.peek(0, header.body_start)?), new.copies_by_vertex());
    let blocks = Blocks::visit(source, &header, |blocks| {
        source.map(&blocks.ranges, |k, bytes| {
            let start = blocks.ranges[k].start;
            let mut block =
                Block { encoding: header.encoding, edit, new, copies: &copies, bytes, start, done: Renewed::default() };
            if header.encoding == Encoding::Text {
                block.run(&mut Scanner::new(bytes, start), &blocks.runs[k])?;
            } else {
                let mut cursor =
                    BinaryCursor { rest: bytes, position: start, big_endian: header.encoding == Encoding::BigEndian };
                block.run(&mut cursor, &blocks.runs[k]).and_then(|()| cursor.finish())?;
            }
            Ok(block.done)
        })
    })?;

    let separator = if header.encoding == Encoding::Text { line_end } else { &[] };

    let mut head = Splices::default();
    head.replace(vertices.count_span.clone(), new.normals.len().to_string().as_bytes());
    let declaration =
        |axis: usize| [line_end, format!("property float n{}", ["x", "y", "z"][axis]).as_bytes()].concat();
    head.replace(
        vertices.properties_end..vertices.properties_end,
        &missing_axes(vertices).flat_map(declaration).collect::<Vec<u8>>(),
    );
    Ok(joined(head, blocks, separator))
}

fn missing_axes(vertices: &Element) -> impl Iterator<Item = usize> + '_ {
    (0..3).filter(|axis| !vertices.has(slot::NORMAL + axis, 1))
}

fn vertex_element<'a>(header: &'a Header, new: &VertexNormals) -> Outcome<&'a Element> {
    let of_kind = |kind| header.elements.iter().filter(move |element| element.kind == kind);
    let too_narrow = |faces: &Element| {
        let bits = faces
            .property(Role::VertexIndices)
            .map_or(32, |list| 8 * list.scalar.size() - usize::from(matches!(list.scalar, Scalar::I8 | Scalar::I16)));
        bits < 32 && new.normals.len() > 1 << bits
    };
    let obstacle = match (of_kind(Kind::Vertex).count(), of_kind(Kind::Face).count(), of_kind(Kind::Strips).count()) {
        (1, 0 | 1, 0) if of_kind(Kind::Face).any(too_narrow) => {
            "its indices are too small for the vertices that hard edges add"
        }
        (1, 0 | 1, 0) => return of_kind(Kind::Vertex).next().ok_or_else(|| Fault::new("it has no vertices")),
        _ => "it has triangle strips, or several vertex or face elements",
    };
    Err(Fault::new(format!("{obstacle}; `convert` writes the normals to a new file")))
}

struct Block<'a> {
    encoding: Encoding,
    edit: &'a Edit,
    new: &'a VertexNormals,
    copies: &'a Copies,
    bytes: &'a [u8],
    start: u64,
    done: Renewed,
}

impl Block<'_> {
    fn run(&mut self, cursor: &mut impl Cursor, runs: &[Run]) -> Outcome<()> {
        let mut spans = Spans::default();
        for (element, record) in
            runs.iter().flat_map(|run| run.records.clone().map(|record| (run.element, record as usize)))
        {
            spans.read(cursor, element)?;
            match element.kind {
                Kind::Vertex => self.vertex(&spans, element, record),
                Kind::Face => self.face(&spans, element, record),
                _ => {}
            }
        }
        Ok(())
    }

    fn vertex(&mut self, spans: &Spans, element: &Element, vertex: usize) {
        let (record, encoding, new) = (spans.whole.clone(), self.encoding, self.new);
        let with_normal = |normal: glam::Vec3| {
            let own = spans.normal.iter().map(|(axis, scalar, _, span)| {
                (span.clone(), encoding.encode(*scalar, f64::from(normal[*axis]) * scalar.unit()))
            });
            let blank = if encoding == Encoding::Text { &b" "[..] } else { &[] };
            let added = missing_axes(element).map(|axis| {
                (record.end..record.end, [blank, &encoding.encode(Scalar::F32, normal[axis].into())].concat())
            });
            rewritten(bytes_at(self.bytes, self.start)(record.clone()), record.start, own.chain(added))
        };
        let copies: Vec<_> = self.copies.of(vertex).map(|copy| (copy, with_normal(new.normals[copy]))).collect();
        let own = with_normal(new.normals[vertex]);
        self.done.splices.replace(record.clone(), &own);
        self.done.copies.extend(copies);
        self.done.end_of_vertices = record.end;
    }

    fn face(&mut self, spans: &Spans, element: &Element, face: usize) {
        let scalar = element.property(Role::VertexIndices).map_or(Scalar::I32, |list| list.scalar);
        for ((span, &old), &new) in spans.indices.iter().zip(&spans.values).zip(self.new.polygons.vertices(face)) {
            if old != f64::from(new) {
                self.done.splices.replace(span.clone(), &self.encoding.encode(scalar, new.into()));
            }
        }
        if self.edit.reverses(face) {
            let bytes_of = bytes_at(self.bytes, self.start);
            spans.corner_lists().for_each(|list| self.done.splices.reverse(&list, &bytes_of));
        }
    }
}
