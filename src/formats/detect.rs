//! Which format a file is in.

use std::path::Path;

use super::scanner::Scanner;
use super::source::Source;
use super::stl;
use crate::error::{Fault, Outcome};

/// A mesh file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Obj,
    Stl,
    Ply,
}

impl Format {
    /// Every format that can be read.
    pub const ALL: [Self; 3] = [Self::Obj, Self::Stl, Self::Ply];

    /// Its file name extension, in lower case.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Ply => "ply",
        }
    }

    /// The format that a path's extension names, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.extension().to_uppercase())
    }
}

/// The format, by signature, else by name, else by look; and the source, as UTF-8 if it is text.
pub fn detect(path: &Path, source: Source) -> Outcome<(Format, Source)> {
    if source.len() == 0 {
        return Err(Fault::new("the file is empty"));
    }
    // A binary STL's header is free text, and may begin like anything else.
    if stl::has_binary_length(&source)? {
        return Ok((Format::Stl, source));
    }
    let source = source.as_utf8()?;
    let head = source.peek(0, 4096)?;
    if head.starts_with(b"version https://git-lfs") {
        return Err(Fault::new("this is a Git LFS pointer, not the file itself; run `git lfs pull`"));
    }
    let format = by_signature(&head).or(Format::of_path(path)).or_else(|| by_look(&head)).ok_or_else(|| {
        Fault::new(format!(
            "unknown format; these can be read: {}",
            Format::ALL.map(|format| format.to_string()).join(", ")
        ))
    })?;
    drop(head);
    Ok((format, source))
}

fn by_signature(head: &[u8]) -> Option<Format> {
    let mut scanner = Scanner::new(head, 0);
    scanner.seek_word();
    (scanner.keyword(b"ply") && !scanner.has_word()).then_some(Format::Ply)
}

fn by_look(head: &[u8]) -> Option<Format> {
    let mut scanner = Scanner::new(head, 0);
    while scanner.seek_word() {
        if scanner.keyword(b"facet") {
            return Some(Format::Stl);
        }
        if scanner.keyword(b"mtllib") || scanner.keyword(b"v") && scanner.vector().is_ok() {
            return Some(Format::Obj);
        }
        scanner.skip_line();
    }
    None
}
