//! PLY to mesh.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::body::{Blocks, Run};
use super::cursor::{BinaryCursor, Cursor};
use super::header::{Element, Encoding, Header, Kind, Property, Role, Scalar, slot};
use crate::error::Outcome;
use crate::formats::piece::{self, FaceSizes, Piece, set_last};
use crate::formats::scanner::Scanner;
use crate::formats::{SideFiles, Source};
use crate::mesh::{Material, Mesh, Texture, UNCOLORED};

pub fn read(source: &Source, origin: DVec3, side_files: &mut SideFiles) -> Outcome<Mesh> {
    let header = Header::read(source)?;
    piece::check_size(header.vertex_count(), "vertices")?;
    let reader = Reader { source, encoding: header.encoding, origin, vertex_count: header.vertex_count() as u32 };
    let pieces = Blocks::visit(source, &header, |blocks| reader.pieces(blocks))?;
    let mut mesh = piece::join(&pieces)?;
    let material = |name: &String| match side_files.image(name, None).map(Texture::new) {
        None => Material::default(),
        texture => Material { name: name.clone(), base_color: Vec3::ONE, texture, ..Material::default() },
    };
    mesh.materials = Arc::new(header.textures.iter().map(material).collect());
    if mesh.face_materials.is_empty() && !mesh.materials.is_empty() {
        mesh.face_materials.set_from(0, 0);
    }
    Ok(mesh)
}

/// The triangles of strips that −1 separates, without those that only stitch two strips together.
pub fn strip_triangles(indices: &[f64]) -> impl Iterator<Item = [f64; 3]> + '_ {
    let wound = |(k, window): (usize, &[f64])| [window[k % 2], window[1 - k % 2], window[2]];
    let triangles =
        indices.split(|&index| index == -1.0).flat_map(move |strip| strip.windows(3).enumerate().map(wound));
    triangles.filter(|[a, b, c]| a != b && b != c && c != a)
}

struct Reader<'a> {
    source: &'a Source,
    encoding: Encoding,
    origin: DVec3,
    vertex_count: u32,
}

impl Reader<'_> {
    fn pieces(&self, blocks: Blocks) -> Outcome<Vec<Piece>> {
        self.source.map(&blocks.ranges, |k, bytes| {
            let (runs, position) = (&blocks.runs[k], blocks.ranges[k].start);
            if self.encoding == Encoding::Text {
                let mut scanner = Scanner::new(bytes, position);
                return self.plain_text_piece(scanner.clone(), runs).map_or_else(|| self.piece(&mut scanner, runs), Ok);
            }
            if let Some(piece) = self.plain_piece(bytes, &runs[0]) {
                return Ok(piece);
            }
            let mut cursor = BinaryCursor { rest: bytes, position, big_endian: self.encoding == Encoding::BigEndian };
            let piece = self.piece(&mut cursor, runs)?;
            cursor.finish().map(|()| piece)
        })
    }

    /// Bare positions and bare triangles, which most scans consist of, need no general decoding.
    fn plain_piece(&self, bytes: &[u8], run: &Run) -> Option<Piece> {
        let coordinate =
            |axis| Property { role: Role::Value(slot::POSITION + axis), scalar: Scalar::F32, length: None };
        let words = |bytes: &[u8]| [0, 1, 2].map(|k| u32::from_le_bytes(bytes.as_chunks().0[k]));
        match (self.encoding, run.element.kind, run.element.properties.as_slice()) {
            (Encoding::LittleEndian, Kind::Vertex, properties) if properties == [0, 1, 2].map(coordinate) => {
                let origin = self.origin.as_vec3();
                let position = |record: &[u8; 12]| piece::little_endian_vector(record) - origin;
                Some(Piece { positions: bytes.as_chunks().0.iter().map(position).collect(), ..Piece::default() })
            }
            (
                Encoding::LittleEndian,
                Kind::Face,
                [Property { scalar: Scalar::I32 | Scalar::U32, length: Some(Scalar::U8), .. }],
            ) => {
                let (records, []) = bytes.as_chunks::<13>() else { return None };
                if records.len() as u64 != run.records.end - run.records.start
                    || records.iter().any(|record| record[0] != 3)
                {
                    return None;
                }
                let corners = records.iter().map(|record| words(&record[1..])).collect::<Vec<_>>().into_flattened();
                let in_range = corners.iter().fold(true, |all, &vertex| all & (vertex < self.vertex_count));
                in_range.then(|| Piece { corners, sizes: FaceSizes::triangles(records.len()), ..Piece::default() })
            }
            _ => None,
        }
    }

    /// As [`Self::plain_piece`]. Anything unusual or wrong is left to the general reader.
    fn plain_text_piece(&self, mut scanner: Scanner, runs: &[Run]) -> Option<Piece> {
        let [Run { element, records }] = runs else { return None };
        let count = (records.end - records.start) as usize;
        let is_coordinate = |(axis, property): (usize, &Property)| {
            property.role == Role::Value(slot::POSITION + axis)
                && property.scalar.is_float()
                && property.length.is_none()
        };
        match (element.kind, element.properties.as_slice()) {
            (Kind::Vertex, properties @ [_, _, _]) if properties.iter().enumerate().all(is_coordinate) => {
                let mut positions = Vec::with_capacity(count);
                for _ in 0..count {
                    scanner.seek_word();
                    positions.push((scanner.vector().ok()? - self.origin).as_vec3());
                    scanner.skip_line();
                }
                Some(Piece { positions, ..Piece::default() })
            }
            (Kind::Face, [Property { role: Role::VertexIndices, length: Some(_), .. }]) => {
                let mut corners = Vec::with_capacity(3 * count);
                for _ in 0..count {
                    (scanner.seek_word() && scanner.eat(b"3")).then_some(())?;
                    for _ in 0..3 {
                        scanner.eat(b" ").then_some(())?;
                        corners.push(scanner.digits().filter(|&vertex| vertex < self.vertex_count.into())? as u32);
                    }
                    scanner.at_word_end().then(|| scanner.skip_line())?;
                }
                Some(Piece { corners, sizes: FaceSizes::triangles(count), ..Piece::default() })
            }
            _ => None,
        }
    }

    fn piece(&self, cursor: &mut impl Cursor, runs: &[Run]) -> Outcome<Piece> {
        let mut piece = Piece::default();
        for Run { element, records } in runs {
            let mut record = Record::new(element);
            for _ in records.clone() {
                cursor.begin_record();
                let start = cursor.place();
                record.read(cursor, element)?;
                self.add(&mut piece, &record, element.kind).map_err(|index| {
                    let cause = format!("vertex {index} is out of range: there are {}", self.vertex_count);
                    crate::error::Fault::at(start, cause)
                })?;
            }
        }
        Ok(piece)
    }

    /// Fails with an index that is out of range.
    #[inline]
    fn add(&self, piece: &mut Piece, record: &Record, kind: Kind) -> Result<(), f64> {
        let vertex =
            |index: f64| if index >= 0.0 && index < self.vertex_count.into() { Ok(index as u32) } else { Err(index) };
        match kind {
            Kind::Vertex => {
                piece.positions.push((record.vector(slot::POSITION) - self.origin).as_vec3());
                piece.vertex_normals.extend(record.normal());
                piece.vertex_uvs.extend(record.has_uv.then(|| record.vector(slot::UV).truncate().as_vec2()));
                piece.vertex_colors.extend(record.color());
            }
            Kind::Face => {
                let (face, first_corner) = (piece.sizes.len(), piece.corners.len());
                for &index in &record.indices {
                    piece.corners.push(vertex(index)?);
                }
                piece.sizes.push(record.indices.len());
                if record.corner_uvs.len() == 2 * record.indices.len() {
                    piece.corner_uvs.resize(first_corner, Vec2::ZERO);
                    piece.corner_uvs.extend(record.corner_uvs.as_chunks().0.iter().map(|&uv| Vec2::from(uv)));
                }
                record.normal().inspect(|&normal| set_last(&mut piece.face_normals, face, normal, Vec3::ZERO));
                record.color().inspect(|&color| set_last(&mut piece.face_colors, face, color, UNCOLORED));
                if record.has_texture {
                    set_last(&mut piece.face_materials, face, record.values[slot::TEXTURE] as i64 as u32, 0);
                }
            }
            Kind::Strips => {
                for [a, b, c] in strip_triangles(&record.indices) {
                    piece.corners.extend([vertex(a)?, vertex(b)?, vertex(c)?]);
                    piece.sizes.push(3);
                }
            }
            Kind::Edge if record.has_edge => {
                piece.lines.push([vertex(record.values[slot::EDGE])?, vertex(record.values[slot::EDGE + 1])?]);
            }
            Kind::Edge | Kind::Other => {}
        }
        Ok(())
    }
}

/// The values of the record read last, and which of them its element has.
#[derive(Default)]
struct Record {
    values: [f64; slot::COUNT],
    indices: Vec<f64>,
    corner_uvs: Vec<f32>,
    has_normal: bool,
    has_uv: bool,
    has_edge: bool,
    has_texture: bool,
    /// The value of a full colour channel.
    full_color: Option<f64>,
}

impl Record {
    fn new(element: &Element) -> Self {
        let red = element.property(Role::Value(slot::COLOR)).filter(|_| element.has(slot::COLOR, 3));
        Self {
            has_normal: element.has(slot::NORMAL, 3),
            has_uv: element.has(slot::UV, 2),
            has_edge: element.has(slot::EDGE, 2),
            has_texture: element.has(slot::TEXTURE, 1),
            full_color: red.map(|red| match red.scalar {
                Scalar::F32 | Scalar::F64 => 1.0,
                Scalar::U16 => 65535.0,
                _ => 255.0,
            }),
            ..Self::default()
        }
    }

    #[inline]
    fn read(&mut self, cursor: &mut impl Cursor, element: &Element) -> Outcome<()> {
        self.indices.clear();
        self.corner_uvs.clear();
        cursor.record(element, |property, value, _| match property.role {
            Role::Value(slot) => self.values[slot] = value,
            Role::VertexIndices => self.indices.push(value),
            Role::CornerUvs => self.corner_uvs.push(value as f32),
            Role::CornerData | Role::Unknown => {}
        })
    }

    #[inline]
    fn vector(&self, first: usize) -> DVec3 {
        DVec3::from_slice(&self.values[first..])
    }

    #[inline]
    fn normal(&self) -> Option<Vec3> {
        self.has_normal.then(|| self.vector(slot::NORMAL).as_vec3())
    }

    #[inline]
    fn color(&self) -> Option<crate::mesh::Color> {
        let channels = self.vector(slot::COLOR);
        self.full_color
            .map(|full| piece::color(channels, if channels.max_element() > 1.5 * full { 255.0 } else { full }))
    }
}
