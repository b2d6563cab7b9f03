//! References to buffers and images.

use std::path::PathBuf;

use base64::Engine;
use percent_encoding::percent_decode_str;

use crate::error::{Fault, Outcome};
use crate::formats::SideFiles;

/// What a `uri` refers to.
pub enum Target {
    Data(Vec<u8>),
    File(PathBuf),
}

pub fn resolve(uri: &str, side_files: &SideFiles) -> Outcome<Target> {
    // The specification recommends this, for references that were wrapped or padded.
    let uri = uri.trim_matches(|character| character <= ' ');
    // A data URI may hold a whole model, and is copied only if it must be.
    let uri: &str = match memchr::memchr3(b'\t', b'\n', b'\r', uri.as_bytes()) {
        Some(_) => &uri.replace(['\t', '\n', '\r'], ""),
        None => uri,
    };
    let Some(data) = uri.strip_prefix("data:") else {
        // Not every writer escapes its file names.
        let path =
            side_files.find(&percent_decode_str(uri).decode_utf8_lossy(), None).or_else(|| side_files.find(uri, None));
        return path
            .map(Target::File)
            .ok_or_else(|| Fault::new(format!("`{uri:.200}` was not found; only regular local files are read")));
    };
    match data.split_once(',') {
        Some((kind, text)) if kind.ends_with(";base64") => {
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(text.trim_end_matches('='));
            decoded.map(Target::Data).map_err(|error| Fault::new(format!("its data URI is damaged: {error}")))
        }
        Some((_, text)) => Ok(Target::Data(percent_decode_str(text).collect())),
        None => Err(Fault::new("its data URI has no comma")),
    }
}

/// The bytes as a data URI, of the same media type as `old`.
pub fn data_uri(old: Option<&str>, bytes: &[u8]) -> String {
    let kind = old.and_then(|old| old.split_once(";base64,")).map_or("data:application/octet-stream", |(kind, _)| kind);
    format!("{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}
