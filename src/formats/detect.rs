//! Which format a file is in.

use std::path::Path;

use super::scanner::Scanner;
use super::source::Source;
use super::{fbx, gltf, off, stl, three_mf};
use crate::error::{Fault, Outcome};

/// A mesh file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Format {
    Obj,
    Stl,
    Ply,
    Off,
    Gltf,
    Glb,
    ThreeMf,
    Fbx,
}

impl Format {
    /// Every format that can be read.
    pub const ALL: [Self; 8] =
        [Self::Obj, Self::Stl, Self::Ply, Self::Off, Self::Gltf, Self::Glb, Self::ThreeMf, Self::Fbx];
    /// The formats in which a mesh can be written anew.
    pub const WRITTEN: [Self; 6] = [Self::Obj, Self::Stl, Self::Ply, Self::Off, Self::Glb, Self::ThreeMf];

    /// Its file name extension, in lower case.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Ply => "ply",
            Self::Off => "off",
            Self::Gltf => "gltf",
            Self::Glb => "glb",
            Self::ThreeMf => "3mf",
            Self::Fbx => "fbx",
        }
    }

    /// The format that a path's extension names, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Whether it can store a normal for each corner.
    pub fn holds_normals(self) -> bool {
        !matches!(self, Self::Stl | Self::ThreeMf)
    }

    /// Whether a file of this format can be repaired without being written anew.
    pub fn can_be_patched(self) -> bool {
        self != Self::Fbx
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if *self == Self::Gltf { f.write_str("glTF") } else { f.write_str(&self.extension().to_uppercase()) }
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
    let first = scanner.word();
    let signatures = [
        (head.starts_with(gltf::GLB_MAGIC), Format::Glb),
        (head.starts_with(three_mf::ZIP_MAGIC), Format::ThreeMf),
        (head.starts_with(fbx::BINARY_MAGIC), Format::Fbx),
        (first.eq_ignore_ascii_case(b"ply") && !scanner.has_word(), Format::Ply),
        (off::split_keyword(first).is_some() && !head.contains(&0), Format::Off),
    ];
    signatures.into_iter().find_map(|(matches, format)| matches.then_some(format))
}

fn by_look(head: &[u8]) -> Option<Format> {
    let mut scanner = Scanner::new(head, 0);
    if scanner.seek_word() && scanner.peek() == b'{' {
        return Some(Format::Gltf);
    }
    while scanner.seek_word() {
        if scanner.keyword(b"facet") {
            return Some(Format::Stl);
        }
        if scanner.keyword(b"FBXHeaderExtension:") {
            return Some(Format::Fbx);
        }
        if scanner.keyword(b"mtllib") || scanner.keyword(b"v") && scanner.vector().is_ok() {
            return Some(Format::Obj);
        }
        scanner.skip_line();
    }
    None
}
