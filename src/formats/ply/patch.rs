//! Applying an edit to a PLY file.

use glam::Vec3;

use super::body::{Blocks, Run};
use super::cursor::{BinaryCursor, Cursor};
use super::header::{Element, Encoding, Header, Kind, Role, Scalar, slot};
use super::read::strip_triangles;
use super::spans::{Spans, bytes_at};
use crate::error::{Fault, Outcome};
use crate::formats::Source;
use crate::formats::scanner::Scanner;
use crate::formats::splices::Splices;
use crate::mesh::Edit;
use crate::parallel;

pub fn patch(source: &Source, edit: &Edit) -> Outcome<Vec<Splices>> {
    let header = Header::read(source)?;
    Blocks::visit(source, &header, |blocks| {
        let vertex_normals =
            header.elements.iter().any(|element| element.kind == Kind::Vertex && element.has(slot::NORMAL, 3));
        let run_block = |k: usize, bytes: &[u8], edit: &Edit, [vertex, face]: [usize; 2]| {
            let (start, encoding) = (blocks.ranges[k].start, header.encoding);
            let mut patcher =
                Patcher { edit, encoding, vertex_normals, bytes, start, vertex, face, splices: Splices::default() };
            if encoding == Encoding::Text {
                patcher.block(&mut Scanner::new(bytes, start), &blocks.runs[k])?;
            } else {
                let mut cursor =
                    BinaryCursor { rest: bytes, position: start, big_endian: encoding == Encoding::BigEndian };
                patcher.block(&mut cursor, &blocks.runs[k])?;
                cursor.finish()?;
            }
            Outcome::Ok((patcher.face, patcher.splices))
        };
        let records = |kind: Kind| {
            let of_kind = move |run: &Run| {
                if run.element.kind == kind { (run.records.end - run.records.start) as usize } else { 0 }
            };
            blocks.runs.iter().map(move |runs| runs.iter().map(of_kind).sum())
        };
        // Only reading a strip tells how many faces it has.
        let faces = match records(Kind::Strips).sum::<usize>() {
            0 => records(Kind::Face).collect(),
            _ => source.map(&blocks.ranges, |k, bytes| Ok(run_block(k, bytes, &Edit::default(), [0, 0])?.0))?,
        };
        let (vertices, faces) = (parallel::starts(records(Kind::Vertex)), parallel::starts(faces));
        source.map(&blocks.ranges, |k, bytes| Ok(run_block(k, bytes, edit, [vertices[k], faces[k]])?.1))
    })
}

struct Patcher<'a> {
    edit: &'a Edit,
    encoding: Encoding,
    /// The stored normals are the vertices' and not the faces'.
    vertex_normals: bool,
    bytes: &'a [u8],
    start: u64,
    /// The numbers of the next vertex and face.
    vertex: usize,
    face: usize,
    splices: Splices,
}

impl Patcher<'_> {
    fn block(&mut self, cursor: &mut impl Cursor, runs: &[Run]) -> Outcome<()> {
        let mut spans = Spans::default();
        for Run { element, records } in runs {
            let count = (records.end - records.start) as usize;
            let mut reversed = self.edit.reversed_in(self.face..self.face + count).iter().peekable();
            let first = if self.vertex_normals { self.vertex } else { self.face };
            let holds_normals = element.kind == if self.vertex_normals { Kind::Vertex } else { Kind::Face };
            let mut normals =
                self.edit.normals_in(first..first + if holds_normals { count } else { 0 }).iter().peekable();
            for record in 0..count {
                let reverse = element.kind == Kind::Face && reversed.next_if_eq(&&(self.face as u32)).is_some();
                let normal = normals.next_if(|entry| entry.0 as usize == first + record);
                if reverse || normal.is_some() || element.kind == Kind::Strips {
                    spans.read(cursor, element)?;
                } else {
                    cursor.record(element, |_, _, _| {})?;
                }
                if let Some(&(_, normal)) = normal {
                    self.replace_normal(&spans, normal);
                }
                if reverse {
                    self.reverse_face(&spans);
                }
                match element.kind {
                    Kind::Vertex => self.vertex += 1,
                    Kind::Face => self.face += 1,
                    Kind::Strips => self.rewrite_strips(&spans, element)?,
                    Kind::Edge | Kind::Other => {}
                }
            }
        }
        Ok(())
    }

    fn reverse_face(&mut self, spans: &Spans) {
        let bytes_of = bytes_at(self.bytes, self.start);
        self.splices.reverse(&spans.indices, &bytes_of);
        spans.corner_lists().for_each(|list| self.splices.reverse(&list, &bytes_of));
    }

    fn replace_normal(&mut self, spans: &Spans, normal: Vec3) {
        for (axis, scalar, old, span) in spans.normal.iter().cloned() {
            // Whole numbers hold a normal scaled to their range. One that was turned over is so already.
            let is_unit = !scalar.is_float() && normal.length() < 1.5;
            let scale = if is_unit { scalar.unit() } else { 1.0 };
            let new =
                if normal[axis] == -(old as f32) && !is_unit { 0.0 - old } else { f64::from(normal[axis]) * scale };
            if self.encoding == Encoding::Text && scalar.is_float() {
                let spelling = bytes_at(self.bytes, self.start)(span.clone());
                self.splices.respell(span, spelling, old as f32, normal[axis]);
            } else if new != old {
                self.splices.replace(span, &self.encoding.encode(scalar, new));
            }
        }
    }

    /// One triangle of a strip cannot be reversed alone, so a list with any such becomes separate triangles.
    fn rewrite_strips(&mut self, spans: &Spans, element: &Element) -> Outcome<()> {
        let (first, triangles) = (self.face, strip_triangles(&spans.values).collect::<Vec<_>>());
        self.face += triangles.len();
        let property =
            element.property(Role::VertexIndices).filter(|_| !self.edit.reversed_in(first..self.face).is_empty());
        let Some((scalar, length_type)) = property.and_then(|property| Some((property.scalar, property.length?)))
        else {
            return Ok(());
        };
        let length = 4 * triangles.len() as u64;
        if length >> (8 * length_type.size() - 1) > 0
            || matches!(scalar, Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64)
        {
            return Err(Fault::new("its triangle strips have no room for the repair; convert it to PLY first"));
        }
        let separate = |(face, [a, b, c]): (usize, [f64; 3])| {
            if self.edit.reverses(face) { [a, c, b, -1.0] } else { [a, b, c, -1.0] }
        };
        let values = (first..).zip(triangles).flat_map(separate).map(|index| self.encoding.encode(scalar, index));
        let all: Vec<Vec<u8>> =
            std::iter::once(self.encoding.encode(length_type, length as f64)).chain(values).collect();
        let separator: &[u8] = if self.encoding == Encoding::Text { b" " } else { b"" };
        self.splices.replace(
            spans.length.start..spans.indices.last().map_or(spans.length.end, |last| last.end),
            &all.join(separator),
        );
        Ok(())
    }
}
