//! The statements in one piece of an OBJ file.
//!
//! Optional words are read from a copy of the scanner. A stray `\` must not hide the next line, which the patchers count.

use glam::{DVec3, Vec2, Vec3};

use crate::error::Outcome;
use crate::formats::piece::{self, FaceSizes, set_last};
use crate::formats::scanner::{Scanner, text};
use crate::mesh::{Color, NONE, UNCOLORED};

/// The three tables that a face's corner indexes, in the order that it names them.
pub const TABLES: [&str; 3] = ["vertex", "texture coordinate", "normal"];
pub const VERTEX: usize = 0;
pub const UV: usize = 1;
pub const NORMAL: usize = 2;

/// How many entries each table has before this piece, and in the whole file.
#[derive(Clone, Copy)]
pub struct TableSizes {
    pub before: [usize; 3],
    pub total: [usize; 3],
}

/// Indices from 0. Those listed in `relative` count from the piece's first entry, and may wrap below it.
#[derive(Default)]
pub struct Indices {
    pub values: Vec<u32>,
    pub relative: Vec<u32>,
}

/// A statement that holds for the faces after it.
pub enum State {
    Material(String),
    Part(String),
    SmoothingGroup(u32),
}

#[derive(Default)]
pub struct Statements {
    pub positions: Vec<Vec3>,
    pub colors: Vec<Color>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// By table. The UV and normal lists may stop short.
    pub corners: [Indices; 3],
    pub sizes: FaceSizes,
    pub line_ends: Indices,
    pub points: Indices,
    /// Each with the number of faces before it.
    pub states: Vec<(usize, State)>,
    pub libraries: Vec<String>,
    /// Known only on a second reading, whose purpose is to place a bad index.
    known: Option<TableSizes>,
}

/// Reads `v`, `v/t`, `v//n` or `v/t/n`. Zero stands for an absent index.
#[inline]
pub fn reference(scanner: &mut Scanner) -> Outcome<[i64; 3]> {
    let start = scanner.clone();
    let mut indices = [scanner.signed_digits().unwrap_or(0), 0, 0];
    if scanner.eat(b"/") {
        indices[UV] = scanner.signed_digits().unwrap_or(0);
        if scanner.eat(b"/") {
            indices[NORMAL] = scanner.signed_digits().unwrap_or(0);
        }
    }
    if indices[VERTEX] == 0 || !scanner.at_word_end() {
        return Err(start.expected("a vertex number, counted from 1"));
    }
    Ok(indices)
}

impl Statements {
    pub fn parse(mut scanner: Scanner, origin: DVec3, known: Option<TableSizes>) -> Outcome<Self> {
        let mut found = Self { known, ..Self::default() };
        while scanner.seek_word() {
            if scanner.keyword(b"f") {
                found.face(&mut scanner)?;
            } else if scanner.keyword(b"v") {
                found.vertex(&mut scanner, origin)?;
            } else if scanner.keyword(b"vn") {
                found.normals.push(scanner.vector()?.as_vec3());
            } else if scanner.keyword(b"vt") {
                let u = scanner.number()?;
                found.uvs.push(Vec2::new(u as f32, if scanner.has_word() { scanner.number()? as f32 } else { 0.0 }));
            } else {
                found.rarer_statement(&mut scanner)?;
            }
            scanner.skip_line();
        }
        Ok(found)
    }

    pub fn table_sizes(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    #[inline]
    fn vertex(&mut self, scanner: &mut Scanner, origin: DVec3) -> Outcome<()> {
        self.positions.push((scanner.vector()? - origin).as_vec3());
        // One more number is a weight, for curves. Three more are a colour.
        let mut ahead = scanner.clone();
        if ahead.has_word()
            && let Ok(channels) = ahead.vector()
        {
            let color = piece::color(channels, if channels.max_element() > 1.5 { 255.0 } else { 1.0 });
            set_last(&mut self.colors, self.positions.len() - 1, color, UNCOLORED);
        }
        Ok(())
    }

    #[inline]
    fn face(&mut self, scanner: &mut Scanner) -> Outcome<()> {
        let first = self.corners[VERTEX].values.len();
        while scanner.has_word() {
            let corner = self.corners[VERTEX].values.len();
            for (table, index) in reference(scanner)?.into_iter().enumerate() {
                if index != 0 {
                    let size = self.checked_size(scanner, table, index)?;
                    self.corners[table].set(corner, index, size);
                }
            }
        }
        let size = self.corners[VERTEX].values.len() - first;
        if size < 3 && scanner.rest().is_empty() {
            return Err(scanner.expected("a third corner"));
        }
        self.sizes.push(size);
        Ok(())
    }

    /// The entries that this piece has added to a table so far.
    #[inline]
    fn checked_size(&self, scanner: &Scanner, table: usize, index: i64) -> Outcome<usize> {
        let size = self.table_sizes()[table];
        if let Some(TableSizes { before, total }) = self.known {
            let available = if index < 0 { before[table] + size } else { total[table] };
            if index.unsigned_abs() > available as u64 && (table == VERTEX || total[table] > 0) {
                let name = TABLES[table];
                return Err(scanner.fault(format!("{name} {index} is out of range: there are {available}")));
            }
        }
        Ok(size)
    }

    fn rarer_statement(&mut self, scanner: &mut Scanner) -> Outcome<()> {
        if scanner.keyword(b"usemtl") {
            self.states.push((self.sizes.len(), State::Material(text(scanner.rest_of_line()))));
        } else if scanner.keyword(b"o") || scanner.keyword(b"g") {
            self.states.push((self.sizes.len(), State::Part(text(scanner.rest_of_line()))));
        } else if scanner.keyword(b"s") {
            let named = u32::from(scanner.clone().word().eq_ignore_ascii_case(b"on"));
            let group = scanner.clone().integer().map_or(named, |number| (number as u64 % u64::from(NONE)) as u32);
            self.states.push((self.sizes.len(), State::SmoothingGroup(group)));
        } else if scanner.keyword(b"mtllib") {
            self.libraries.push(text(scanner.rest_of_line()));
        } else if scanner.keyword(b"l") {
            let mut previous = None;
            while scanner.has_word() {
                let index = reference(scanner)?[VERTEX];
                let size = self.checked_size(scanner, VERTEX, index)?;
                for end in previous.replace(index).into_iter().flat_map(|from| [from, index]) {
                    self.line_ends.set(self.line_ends.values.len(), end, size);
                }
            }
        } else if scanner.keyword(b"p") {
            while scanner.has_word() {
                let index = reference(scanner)?[VERTEX];
                let size = self.checked_size(scanner, VERTEX, index)?;
                self.points.set(self.points.values.len(), index, size);
            }
        }
        Ok(())
    }
}

impl Indices {
    /// Indices this large are out of range in any file, and cannot wrap round to a valid one.
    const FAR: i64 = (piece::MOST_ELEMENTS + 1) as i64;

    #[inline]
    fn set(&mut self, place: usize, index: i64, table_size: usize) {
        let value = if index > 0 {
            index.min(Self::FAR) - 1
        } else {
            self.relative.push(place as u32);
            table_size as i64 + index.max(-Self::FAR)
        };
        set_last(&mut self.values, place, value as u32, NONE);
    }

    /// Makes every index count from the file's start, and says whether all are in range.
    pub fn resolve(&mut self, before: usize, total: usize) -> bool {
        let mut in_range = true;
        for &place in &self.relative {
            let value = &mut self.values[place as usize];
            *value = value.wrapping_add(before as u32);
            in_range &= *value != NONE;
        }
        // Adding one wraps NONE to zero.
        in_range && self.values.iter().fold(true, |all, value| all & (value.wrapping_add(1) <= total as u32))
    }
}
