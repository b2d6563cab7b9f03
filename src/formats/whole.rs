//! Files that are read in one go: images, material libraries and map data.

use std::path::Path;
use std::sync::Arc;

use super::Source;
use crate::error::{Fault, Outcome};

const MOST_BYTES: u64 = 1 << 30;

pub fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    let (source, _) = Source::open(path, Arc::default())?;
    if source.len() > MOST_BYTES {
        return Err(Fault::new("it is larger than the limit of 1 GiB"));
    }
    Ok(source.read(0..source.len())?.into_owned())
}

/// UTF-8, unless a byte order mark says otherwise.
pub fn read_text(path: &Path) -> Outcome<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned())
}
