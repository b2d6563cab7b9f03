//! The GLB container.

use std::io::Write;
use std::ops::Range;

use crate::error::{Fault, Outcome, Place};
use crate::formats::Source;

pub const GLB_MAGIC: &[u8] = b"glTF";
const JSON_CHUNK: &[u8] = b"JSON";
const BINARY_CHUNK: &[u8] = b"BIN\0";

/// The chunks of a GLB file, without their headers.
pub struct Chunks {
    pub binary: Option<Range<u64>>,
    /// The chunks that follow the known ones. Bytes past the declared length are none of them.
    pub rest: Range<u64>,
}

/// Where the JSON is, and the other chunks.
pub fn find_chunks(source: &Source) -> Outcome<(Range<u64>, Option<Chunks>)> {
    let word = |at: u64| source.read(at..at + 4).map(|bytes| u64::from(u32::from_le_bytes(bytes.as_chunks().0[0])));
    if word(4)? != 2 {
        return Err(Fault::at(Place::Byte(4), format!("this is GLB version {}, and only 2 is supported", word(4)?)));
    }
    if word(8)? > source.len() {
        return Err(Fault::at(
            Place::Byte(source.len()),
            format!("the file is cut short: it declares {} bytes", word(8)?),
        ));
    }
    let chunk = |at: u64, kind: &[u8]| -> Outcome<Option<Range<u64>>> {
        if source.peek(at + 4, 4)? != kind {
            return Ok(None);
        }
        let range = at + 8..at + 8 + word(at)?;
        if range.end > source.len() {
            Err(Fault::at(Place::Byte(at), "the file is cut short inside this chunk"))
        } else {
            Ok(Some(range))
        }
    };
    let text = chunk(12, JSON_CHUNK)?.ok_or_else(|| Fault::at(Place::Byte(12), "the first chunk is not JSON"))?;
    let binary = chunk(text.end, BINARY_CHUNK)?;
    let end = binary.as_ref().unwrap_or(&text).end;
    let rest = end..word(8)?.max(end);
    Ok((text, Some(Chunks { binary, rest })))
}

pub fn write_glb(out: &mut dyn Write, mut text: Vec<u8>, mut binary: Vec<u8>, rest: &[u8]) -> Outcome<()> {
    text.resize(text.len().next_multiple_of(4), b' ');
    binary.resize(binary.len().next_multiple_of(4), 0);
    let chunks: Vec<(&[u8], &[u8])> =
        [(JSON_CHUNK, &text[..]), (BINARY_CHUNK, &binary)].into_iter().filter(|(_, bytes)| !bytes.is_empty()).collect();
    let length = 12 + chunks.iter().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>() + rest.len();
    let length = u32::try_from(length).map_err(|_| Fault::new("a GLB file cannot be larger than 4 GiB"))?;
    out.write_all(&[GLB_MAGIC, &2u32.to_le_bytes(), &length.to_le_bytes()].concat())?;
    for (kind, bytes) in chunks {
        out.write_all(&[&(bytes.len() as u32).to_le_bytes(), kind].concat())?;
        out.write_all(bytes)?;
    }
    Ok(out.write_all(rest)?)
}
