//! STL, binary and text.

mod patch;
mod read;
mod text;
mod write;

use std::ops::Range;

use super::Source;
use super::scanner::Scanner;
use crate::error::{Fault, Outcome, Place};
pub use patch::patch;
pub use read::read;
pub use write::write;

/// The free-text header and the facet count.
const HEADER_BYTES: u64 = 84;
/// A normal, three corners and two spare bytes.
const FACET_BYTES: u64 = 50;

fn declared_count(source: &Source) -> Outcome<Option<u64>> {
    Ok(source.peek(80, 4)?.first_chunk().map(|&bytes| u32::from_le_bytes(bytes).into()))
}

/// Whether the length is just what a binary file of its declared count would have.
pub fn has_binary_length(source: &Source) -> Outcome<bool> {
    // Four bytes of text can pass for the count of a file of many gigabytes.
    Ok(declared_count(source)?.is_some_and(|count| source.len() == facet_bytes(count..count).start)
        && source.peek(80, 1024)?.iter().any(|&byte| byte < b'\t'))
}

fn facet_bytes(facets: Range<u64>) -> Range<u64> {
    HEADER_BYTES + facets.start * FACET_BYTES..HEADER_BYTES + facets.end * FACET_BYTES
}

/// The number of facets in a binary file, or `None` for text. Many binary files also begin with `solid`.
fn binary_count(source: &Source) -> Outcome<Option<u64>> {
    if source.transcoded_from.is_some() {
        return Ok(None);
    }
    let head = source.peek(0, 1024)?;
    let mut scanner = Scanner::new(&head, 0);
    let opens_as_text = !scanner.seek_word() || scanner.keyword(b"solid") || scanner.keyword(b"facet");
    let has_facet_word = || head.to_ascii_lowercase().windows(5).any(|word| word == b"facet");
    if !has_binary_length(source)? && (!head.iter().any(|&byte| byte < b'\t') || opens_as_text && has_facet_word()) {
        return Ok(None);
    }
    let end = Place::Byte(source.len());
    let declared = declared_count(source)?.ok_or_else(|| Fault::at(end, "the file is cut short inside its header"))?;
    let present = (source.len() - HEADER_BYTES) / FACET_BYTES;
    if declared > present {
        return Err(Fault::at(
            end,
            format!("the file is cut short: it declares {declared} triangles and holds {present}"),
        ));
    }
    // A writer that streams may never go back to fill in the count.
    Ok(Some(if declared == 0 { present } else { declared }))
}
