//! Why a file could not be read or written.

use std::fmt;
use std::path::{Path, PathBuf};

/// A result whose error names a file.
pub type Result<T> = std::result::Result<T, Error>;

/// A file that could not be read or written, with the place and the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}: {}", printable_path(file), fault)]
pub struct Error {
    file: PathBuf,
    fault: Fault,
}

/// Where in a file a fault lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Byte(u64),
    /// An offset into text. Lines are counted only once something has gone wrong.
    InText(u64),
    Line(u64),
}

/// A cause and its place, before the file's name is attached.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub place: Option<Place>,
    pub cause: String,
}

pub(crate) type Outcome<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { place: None, cause: cause.to_string() }
    }

    #[cold]
    pub fn at(place: Place, cause: impl fmt::Display) -> Self {
        Self { place: Some(place), cause: cause.to_string() }
    }

    pub fn in_file(self, file: &Path) -> Error {
        Error { file: file.to_owned(), fault: self }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(Place::Byte(offset) | Place::InText(offset)) => write!(f, "byte {offset}: ")?,
            Some(Place::Line(line)) => write!(f, "line {line}: ")?,
            None => {}
        }
        f.write_str(&printable(&self.cause))
    }
}

/// A path, safe to print.
pub(crate) fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A file's name without its folder, safe to print.
pub(crate) fn printable_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Escapes the characters with which text from a file could steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
