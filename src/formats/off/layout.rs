//! An OFF file's header, and the places of its records.

use std::ops::Range;

use crate::error::{Fault, Outcome, Place};
use crate::formats::Source;
use crate::formats::records::{count_records, seek_record};
use crate::formats::scanner::{Scanner, line_boundary};
use crate::parallel;

/// The letters before `OFF` in a keyword such as `STCNOFF`, and what follows it in the same word.
pub fn split_keyword(word: &[u8]) -> Option<(&[u8], &[u8])> {
    let place = word.windows(3).position(|letters| letters.eq_ignore_ascii_case(b"OFF"))?;
    let (prefix, rest) = (&word[..place], &word[place + 3..]);
    (prefix.iter().all(|letter| b"STCN4nstc".contains(letter)) && rest.iter().all(u8::is_ascii_digit))
        .then_some((prefix, rest))
}

/// What the header says, and the body cut into pieces.
#[derive(Default)]
pub struct Layout {
    pub has_normals: bool,
    pub has_uvs: bool,
    /// Each position has a fourth coordinate to divide by.
    homogeneous: bool,
    flat: bool,
    /// Where an `N` would go in the keyword, if there is a keyword.
    pub letters_end: Option<u64>,
    pub count_span: Range<u64>,
    pub vertices: usize,
    faces: usize,
    ranges: Vec<Range<u64>>,
    /// The number of each piece's first record.
    firsts: Vec<usize>,
}

pub enum Record {
    Vertex(usize),
    Face(usize),
}

impl Layout {
    pub fn read(source: &Source) -> Outcome<Self> {
        let head = source.peek(0, 1 << 20)?;
        let (mut scanner, mut layout, mut glued_count) = (Scanner::new(&head, 0), Self::default(), None);
        let next_count = |scanner: &mut Scanner| {
            scanner.seek_word();
            usize::try_from(scanner.integer()?).map_err(|_| scanner.fault("a count is negative"))
        };
        scanner.seek_word();
        if let Some((prefix, rest)) = split_keyword(scanner.clone().word()) {
            let letters = prefix.iter().take_while(|letter| b"STCstc".contains(letter)).count();
            layout.letters_end = Some(scanner.position() + letters as u64);
            scanner.word();
            layout.count_span = scanner.position() - rest.len() as u64..scanner.position();
            if scanner.has_word() && scanner.keyword(b"binary") {
                return Err(scanner.fault("binary OFF is not supported; save it as text"));
            }
            let has = |letter: &[u8]| prefix.iter().any(|found| letter.contains(found));
            // A lower-case `n` announces a dimension, unless the whole keyword is in lower case.
            let lower_case = !head.windows(3).any(|letters| letters == b"OFF");
            (layout.has_uvs, layout.homogeneous, layout.has_normals) =
                (has(b"Ss"), has(b"4"), has(if lower_case { b"n" } else { b"N" }));
            match (has(b"n") && !lower_case).then(|| next_count(&mut scanner)).transpose()? {
                None | Some(3) => {}
                Some(2) => layout.flat = true,
                Some(other) => return Err(scanner.fault(format!("it has {other} dimensions, and not 2 or 3"))),
            }
            // ModelNet's files have no break after the keyword.
            glued_count = Scanner::new(rest, 0).digits().map(|count| count as usize);
        }
        if glued_count.is_none() {
            scanner.seek_word();
            layout.count_span = scanner.position()..scanner.position() + scanner.clone().word().len() as u64;
        }
        layout.vertices = glued_count.map_or_else(|| next_count(&mut scanner), Ok)?;
        layout.faces = next_count(&mut scanner)?;
        scanner.skip_line();

        layout.ranges = source.pieces(scanner.position(), line_boundary)?;
        layout.firsts = parallel::starts(source.map(&layout.ranges, |_, text| Ok(count_records(text) as usize))?);
        let (found, declared) = (layout.firsts[layout.ranges.len()], layout.vertices.saturating_add(layout.faces));
        if found < declared {
            let cause = format!(
                "the file is cut short: it declares {} vertices and {} faces, and has {found} lines for them",
                layout.vertices, layout.faces
            );
            return Err(Fault::at(Place::InText(source.len()), cause));
        }
        Ok(layout)
    }

    /// Calls `visit` at the start of each vertex and face, with one state for each piece.
    pub fn for_each_record<T: Default + Send>(
        &self,
        source: &Source,
        visit: impl Fn(&mut T, Record, &mut Scanner) -> Outcome<()> + Sync,
    ) -> Outcome<Vec<T>> {
        source.map(&self.ranges, |k, text| {
            let (mut scanner, mut state) = (Scanner::new(text, self.ranges[k].start), T::default());
            for number in self.firsts[k]..self.firsts[k + 1].min(self.vertices + self.faces) {
                seek_record(&mut scanner);
                visit(
                    &mut state,
                    number.checked_sub(self.vertices).map_or(Record::Vertex(number), Record::Face),
                    &mut scanner,
                )?;
                scanner.skip_line();
            }
            Ok(state)
        })
    }

    pub fn position(&self, scanner: &mut Scanner) -> Outcome<glam::DVec3> {
        let position =
            glam::DVec3::new(scanner.number()?, scanner.number()?, if self.flat { 0.0 } else { scanner.number()? });
        Ok(if self.homogeneous { position / scanner.number()? } else { position })
    }
}
