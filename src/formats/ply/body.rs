//! Cutting a PLY body into blocks of whole records, which threads can then read alone.

use std::ops::Range;

use super::cursor::{BinaryCursor, Cursor};
use super::header::{Element, Encoding, Header};
use crate::error::{Fault, Outcome, Place};
use crate::formats::Source;
use crate::formats::records::count_records;
use crate::formats::scanner::line_boundary;
use crate::formats::source::PIECE;

/// Some records of one element.
pub struct Run<'a> {
    pub element: &'a Element,
    pub records: Range<u64>,
}

#[derive(Default)]
pub struct Blocks<'a> {
    pub ranges: Vec<Range<u64>>,
    /// What each range holds.
    pub runs: Vec<Vec<Run<'a>>>,
}

impl<'a> Blocks<'a> {
    /// Calls `work` with the blocks. It must fail unless each binary block's records fill it exactly.
    ///
    /// That check allows a first try on the guess that all of an element's records are as long as
    /// its first, which spares a pass over the file on one thread.
    pub fn visit<T>(source: &Source, header: &'a Header, work: impl Fn(Self) -> Outcome<T>) -> Outcome<T> {
        if header.encoding == Encoding::Text {
            return work(Self::of_text(source, header)?);
        }
        Self::of_binary(source, header, true).and_then(&work).or_else(|_| work(Self::of_binary(source, header, false)?))
    }

    fn of_text(source: &Source, header: &'a Header) -> Outcome<Self> {
        let ranges = source.pieces(header.body_start, line_boundary)?;
        let counts = source.map(&ranges, |_, text| Ok(count_records(text)))?;
        let (mut elements, mut done, mut runs) = (header.elements.iter().peekable(), 0, Vec::new());
        for mut left in counts {
            let mut block = Vec::new();
            while let Some(&element) = elements.peek().filter(|_| left > 0) {
                let taken = left.min(element.count - done);
                block.push(Run { element, records: done..done + taken });
                (left, done) = (left - taken, (done + taken) % element.count);
                elements.next_if(|_| done == 0);
            }
            runs.push(block);
        }
        match elements.next() {
            Some(element) => Err(cut_short(Place::InText(source.len()), element, done)),
            None => Ok(Self { ranges, runs }),
        }
    }

    fn of_binary(source: &Source, header: &'a Header, guess: bool) -> Outcome<Self> {
        let (mut blocks, mut start, mut buffer) = (Self::default(), header.body_start, Vec::new());
        for element in &header.elements {
            let uniform = guess || element.properties.iter().all(|property| property.length.is_none());
            let (mut done, mut window, mut stride) = (0, PIECE, None);
            while done < element.count {
                let left = element.count - done;
                let (count, length) = match stride {
                    Some(stride) => {
                        let count = left.min(PIECE.div_ceil(stride)).min((source.len() - start) / stride);
                        (count, count * stride)
                    }
                    None => {
                        let bytes = source.read_with(start..source.len().min(start + window), &mut buffer)?;
                        measure(bytes, header, element, if uniform { 1 } else { left })
                    }
                };
                if count == 0 {
                    if stride.is_some() || start + window >= source.len() {
                        return Err(cut_short(Place::Byte(source.len()), element, done));
                    }
                    window *= 4;
                    continue;
                }
                stride = uniform.then_some(length / count);
                blocks.ranges.push(start..start + length);
                blocks.runs.push(vec![Run { element, records: done..done + count }]);
                (start, done, window) = (start + length, done + count, PIECE);
            }
        }
        Ok(blocks)
    }
}

/// How many whole records, up to `most`, begin these bytes, and their length.
fn measure(bytes: &[u8], header: &Header, element: &Element, most: u64) -> (u64, u64) {
    let mut cursor = BinaryCursor { rest: bytes, position: 0, big_endian: header.encoding == Encoding::BigEndian };
    let (mut count, mut length) = (0, 0);
    while count < most && cursor.record(element, |_, _, _| {}).is_ok() {
        (count, length) = (count + 1, cursor.position);
    }
    (count, length)
}

fn cut_short(place: Place, element: &Element, done: u64) -> Fault {
    Fault::at(place, format!("the file is cut short after {done} of its {} `{}` elements", element.count, element.name))
}
