//! The header of a PLY file: its elements and their properties.

use std::ops::Range;

use crate::error::{Fault, Outcome, Place};
use crate::formats::Source;
use crate::formats::scanner::{Scanner, text};

const LONGEST_HEADER: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

impl Encoding {
    pub fn encode(self, scalar: Scalar, value: f64) -> Vec<u8> {
        let mut bytes = match scalar {
            Scalar::F32 | Scalar::F64 if self == Encoding::Text => {
                return zmij::Buffer::new().format(value as f32).into();
            }
            _ if self == Encoding::Text => return (value.round() as i64).to_string().into_bytes(),
            Scalar::F32 => (value as f32).to_le_bytes().to_vec(),
            Scalar::F64 => value.to_le_bytes().to_vec(),
            Scalar::I8 => (value.round() as i8).to_le_bytes().to_vec(),
            Scalar::I16 => (value.round() as i16).to_le_bytes().to_vec(),
            _ => (value.round() as i64).to_le_bytes()[..scalar.size()].to_vec(),
        };
        if self == Encoding::BigEndian {
            bytes.reverse();
        }
        bytes
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn parse(scanner: &mut Scanner) -> Outcome<Self> {
        let start = scanner.clone();
        Ok(match scanner.word().to_ascii_lowercase().as_slice() {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(start.expected("a property type")),
        })
    }

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value that stands for 1 in a normal.
    pub fn unit(self) -> f64 {
        if self.is_float() { 1.0 } else { ((1u64 << (8 * self.size().min(4) - 1)) - 1) as f64 }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// What a property means to a mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// One of the numbers in [`slot`].
    Value(usize),
    VertexIndices,
    CornerUvs,
    /// Another list with values for each corner. They are not shown, but must move with their corners.
    CornerData,
    Unknown,
}

/// Where each known number goes in a record's table of values.
pub mod slot {
    pub const POSITION: usize = 0;
    pub const NORMAL: usize = 3;
    pub const COLOR: usize = 6;
    pub const UV: usize = 9;
    pub const EDGE: usize = 11;
    pub const TEXTURE: usize = 13;
    pub const COUNT: usize = 14;
}

impl Role {
    fn of(name: &str, is_list: bool) -> Self {
        let slot = match (name, is_list) {
            ("vertex_indices" | "vertex_index", true) => return Self::VertexIndices,
            ("texcoord", true) => return Self::CornerUvs,
            ("color" | "normal" | "texcoord_indices" | "texture_indices" | "normal_indices", true) => {
                return Self::CornerData;
            }
            (_, true) => return Self::Unknown,
            ("x", _) => slot::POSITION,
            ("y", _) => slot::POSITION + 1,
            ("z", _) => slot::POSITION + 2,
            ("nx" | "normal_x", _) => slot::NORMAL,
            ("ny" | "normal_y", _) => slot::NORMAL + 1,
            ("nz" | "normal_z", _) => slot::NORMAL + 2,
            ("red" | "r" | "diffuse_red", _) => slot::COLOR,
            ("green" | "g" | "diffuse_green", _) => slot::COLOR + 1,
            ("blue" | "b" | "diffuse_blue", _) => slot::COLOR + 2,
            ("s" | "u" | "texture_u" | "texture_s", _) => slot::UV,
            ("t" | "v" | "texture_v" | "texture_t", _) => slot::UV + 1,
            ("vertex1", _) => slot::EDGE,
            ("vertex2", _) => slot::EDGE + 1,
            ("texnumber", _) => slot::TEXTURE,
            _ => return Self::Unknown,
        };
        Self::Value(slot)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Property {
    pub role: Role,
    pub scalar: Scalar,
    /// The type of a list's length.
    pub length: Option<Scalar>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Vertex,
    Face,
    Strips,
    Edge,
    Other,
}

pub struct Element {
    pub name: String,
    pub kind: Kind,
    pub count: u64,
    pub properties: Vec<Property>,
    /// Where the header has its count, and where its last property's line ends.
    pub count_span: Range<u64>,
    pub properties_end: u64,
}

impl Element {
    pub fn property(&self, role: Role) -> Option<&Property> {
        self.properties.iter().find(|property| property.role == role)
    }

    /// Whether it has the `count` values from this slot on.
    pub fn has(&self, first: usize, count: usize) -> bool {
        (first..first + count).all(|slot| self.property(Role::Value(slot)).is_some())
    }
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    pub textures: Vec<String>,
    pub body_start: u64,
}

impl Header {
    pub fn read(source: &Source) -> Outcome<Self> {
        let head = source.peek(0, LONGEST_HEADER)?;
        let mut scanner = Scanner::new(&head, 0);
        if !(scanner.seek_word() && scanner.keyword(b"ply")) {
            return Err(scanner.expected("`ply`"));
        }
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), body_start: 0 };
        let ends_lines_with_return = scanner.rest().starts_with(b"\r") && !scanner.rest().starts_with(b"\r\n");
        while !(scanner.seek_word() && scanner.keyword(b"end_header")) {
            if scanner.rest().is_empty() {
                return Err(scanner.fault("the header has no `end_header`; the file may be cut short"));
            }
            header.statement(&mut scanner)?;
            scanner.skip_line();
        }
        // A binary body may itself begin with a line feed.
        if !(ends_lines_with_return && scanner.eat(b"\r")) {
            scanner.skip_line();
        }
        header.body_start = scanner.position();
        header.elements.retain(|element| element.count > 0 && !element.properties.is_empty());
        header.check(source.len())?;
        Ok(header)
    }

    fn statement(&mut self, scanner: &mut Scanner) -> Outcome<()> {
        if scanner.keyword(b"format") {
            let start = scanner.clone();
            self.encoding = match scanner.word().to_ascii_lowercase().as_slice() {
                b"ascii" => Encoding::Text,
                b"binary_little_endian" => Encoding::LittleEndian,
                b"binary_big_endian" => Encoding::BigEndian,
                _ => return Err(start.expected("`ascii`, `binary_little_endian` or `binary_big_endian`")),
            };
        } else if scanner.keyword(b"element") {
            let name = text(scanner.word()).to_lowercase();
            scanner.has_word();
            let count_span = scanner.position()..scanner.position() + scanner.clone().word().len() as u64;
            let count = u64::try_from(scanner.integer()?).map_err(|_| scanner.fault("the count is negative"))?;
            let kind = match name.as_str() {
                "vertex" => Kind::Vertex,
                "face" => Kind::Face,
                "tristrips" => Kind::Strips,
                "edge" => Kind::Edge,
                _ => Kind::Other,
            };
            self.elements.push(Element { name, kind, count, properties: Vec::new(), count_span, properties_end: 0 });
        } else if scanner.keyword(b"property") {
            let is_list = scanner.has_word() && scanner.keyword(b"list");
            let length = is_list.then(|| Scalar::parse(scanner)).transpose()?;
            let scalar = Scalar::parse(scanner)?;
            let role = Role::of(&text(scanner.word()).to_lowercase(), is_list);
            let element =
                self.elements.last_mut().ok_or_else(|| scanner.fault("a property comes before any element"))?;
            let role =
                if element.properties.len() > 1024 || role != Role::CornerData && element.property(role).is_some() {
                    Role::Unknown
                } else {
                    role
                };
            element.properties.push(Property { role, scalar, length });
            scanner.rest_of_line();
            element.properties_end = scanner.position();
        } else if scanner.keyword(b"comment") && scanner.has_word() && scanner.keyword(b"texturefile") {
            self.textures.push(text(scanner.rest_of_line()));
        }
        Ok(())
    }

    /// Refuses counts that the file has no room for, before anything is allocated for them.
    fn check(&self, file_length: u64) -> Outcome<()> {
        let mut room = file_length - self.body_start;
        for Element { name, count, properties, .. } in &self.elements {
            let size = |p: &Property| {
                if self.encoding == Encoding::Text { 1 } else { p.length.unwrap_or(p.scalar).size() as u64 }
            };
            room = room.checked_sub(count.saturating_mul(properties.iter().map(size).sum())).ok_or_else(|| {
                let cause =
                    format!("the file is cut short: it has no room for the {count} `{name}` elements that it declares");
                Fault::at(Place::Byte(file_length), cause)
            })?;
        }
        for element in &self.elements {
            let missing = match element.kind {
                Kind::Vertex if !element.has(slot::POSITION, 2) => "`x` and `y`",
                Kind::Face | Kind::Strips if element.property(Role::VertexIndices).is_none() => "`vertex_indices`",
                _ => continue,
            };
            return Err(Fault::new(format!("the header's `{}` element lacks {missing}", element.name)));
        }
        Ok(())
    }

    pub fn vertex_count(&self) -> u64 {
        self.elements.iter().filter(|element| element.kind == Kind::Vertex).map(|element| element.count).sum()
    }
}
