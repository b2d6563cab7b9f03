//! Where a PLY record's values stand in the file, for those who patch it.

use std::ops::Range;

use super::cursor::Cursor;
use super::header::{Element, Role, Scalar, slot};
use crate::error::Outcome;

/// Where the parts of a record stand in the file.
#[derive(Default)]
pub struct Spans {
    /// From its first value to its last.
    pub whole: Range<u64>,
    pub normal: Vec<(usize, Scalar, f64, Range<u64>)>,
    pub length: Range<u64>,
    pub indices: Vec<Range<u64>>,
    pub values: Vec<f64>,
    /// The values of the other lists that go by corner, each with the place of its list.
    corner_values: Vec<(u64, Range<u64>)>,
}

impl Spans {
    pub fn read(&mut self, cursor: &mut impl Cursor, element: &Element) -> Outcome<()> {
        self.normal.clear();
        self.indices.clear();
        self.values.clear();
        self.corner_values.clear();
        let list = std::cell::Cell::new(0);
        let (length, whole) = (&mut self.length, std::cell::Cell::new((u64::MAX, 0)));
        let cover = |span: &Range<u64>| whole.set((whole.get().0.min(span.start), span.end));
        let on_length = |role, span: Range<u64>| {
            list.set(span.start);
            cover(&span);
            if role == Role::VertexIndices {
                *length = span;
            }
        };
        cursor.record_with_lengths(element, on_length, |property, value, span| {
            cover(&span);
            match property.role {
                Role::Value(slot @ slot::NORMAL..slot::COLOR) => {
                    self.normal.push((slot - slot::NORMAL, property.scalar, value, span))
                }
                Role::VertexIndices => {
                    self.indices.push(span);
                    self.values.push(value);
                }
                Role::CornerUvs | Role::CornerData => self.corner_values.push((list.get(), span)),
                _ => {}
            }
        })?;
        self.whole = whole.get().0..whole.get().1;
        Ok(())
    }

    /// For each list that goes by corner, the place of each corner's values.
    pub fn corner_lists(&self) -> impl Iterator<Item = Vec<Range<u64>>> + '_ {
        let lists =
            self.corner_values.chunk_by(|a, b| a.0 == b.0).filter(|list| list.len().is_multiple_of(self.indices.len()));
        lists.map(|list| {
            list.chunks(list.len() / self.indices.len())
                .map(|values| values[0].1.start..values[values.len() - 1].1.end)
                .collect()
        })
    }
}

/// Looks up spans of the file in a block that begins at `start`.
pub fn bytes_at<'a>(block: &'a [u8], start: u64) -> impl Fn(Range<u64>) -> &'a [u8] {
    move |span| &block[(span.start - start) as usize..(span.end - start) as usize]
}
