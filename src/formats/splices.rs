//! Changes to a file, as replacements of byte ranges. All between them is copied as it is.

use std::io::Write;
use std::ops::Range;

use glam::Vec3;

use super::scanner::Scanner;
use super::source::{PIECE, Source};
use crate::error::Outcome;

/// Replacements in one part of a file. They must not overlap.
#[derive(Default)]
pub struct Splices {
    /// Each range, and where its replacement ends in `bytes`.
    ranges: Vec<(Range<u64>, usize)>,
    bytes: Vec<u8>,
}

impl Splices {
    pub fn replace(&mut self, range: Range<u64>, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        self.ranges.push((range, self.bytes.len()));
    }

    /// Reverses the order of all but the first of some items, leaving what stands between them.
    pub fn reverse<'a>(&mut self, items: &[Range<u64>], bytes_of: impl Fn(Range<u64>) -> &'a [u8]) {
        for (place, item) in items.iter().skip(1).zip(items.iter().rev()).filter(|(place, item)| place != item) {
            self.replace(place.clone(), bytes_of(item.clone()));
        }
    }

    /// Replaces a number in text. One that only changes sign keeps its spelling.
    pub fn respell(&mut self, place: Range<u64>, spelling: &[u8], old: f32, new: f32) {
        match spelling {
            _ if new == old => {}
            [b'-', digits @ ..] if new == -old => self.replace(place, digits),
            [b'+', digits @ ..] | digits if new == -old => self.replace(place, &[b"-", digits].concat()),
            _ if spelling.contains(&b',') => self.replace(place, format!("{new:.6}").replace('.', ",").as_bytes()),
            _ => self.replace(place, format!("{new:.6}").as_bytes()),
        }
    }

    /// Replaces the three numbers that `scanner` comes to next.
    pub fn respell_vector(&mut self, mut scanner: Scanner, new: Vec3) {
        for new in new.to_array() {
            scanner.seek_word();
            let start = scanner.position();
            let Ok(old) = scanner.number() else { return };
            self.respell(start..scanner.position(), scanner.slice(start..scanner.position()), old as f32, new);
        }
    }

    /// Applies replacements that keep their length, to bytes in memory.
    pub fn overwrite(&self, target: &mut [u8]) {
        self.in_order()
            .into_iter()
            .for_each(|(range, bytes)| target[range.start as usize..range.end as usize].copy_from_slice(bytes));
    }

    fn in_order(&self) -> Vec<(Range<u64>, &[u8])> {
        let starts = std::iter::once(0).chain(self.ranges.iter().map(|entry| entry.1));
        let mut all: Vec<_> = self
            .ranges
            .iter()
            .zip(starts)
            .map(|((range, end), start)| (range.clone(), &self.bytes[start..*end]))
            .collect();
        all.sort_by_key(|(range, _)| range.start);
        all
    }
}

/// Writes the source with the replacements of each part in turn, in the source's own encoding.
pub fn write_spliced(out: &mut dyn Write, source: &Source, parts: &[Splices]) -> Outcome<()> {
    let Some(encoding) = source.transcoded_from else { return copy_with(out, source, parts) };
    let mut text = Vec::new();
    copy_with(&mut text, source, parts)?;
    let unit = if encoding == encoding_rs::UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    Ok(out.write_all(&String::from_utf8_lossy(&text).encode_utf16().flat_map(unit).collect::<Vec<u8>>())?)
}

fn copy_with(out: &mut dyn Write, source: &Source, parts: &[Splices]) -> Outcome<()> {
    let mut splices = parts.iter().flat_map(Splices::in_order).peekable();
    let (mut done, mut buffer, mut joined) = (0, Vec::new(), Vec::new());
    while done < source.len() || splices.peek().is_some() {
        let (start, end) = (done, source.len().min(done + PIECE));
        let piece = source.read_with(start..end, &mut buffer)?;
        joined.clear();
        while let Some((range, bytes)) = splices.next_if(|(range, _)| range.start <= end) {
            joined.extend_from_slice(&piece[(done.min(end) - start) as usize..(range.start - start) as usize]);
            joined.extend_from_slice(bytes);
            done = range.end;
        }
        let rest = &piece[(done.min(end) - start) as usize..];
        out.write_all(&joined)?;
        out.write_all(rest)?;
        done = done.max(end);
    }
    Ok(())
}
