//! The ZIP container, read with a limit on how far it may expand.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::error::{Fault, Outcome};
use crate::formats::xml::for_each_tag;

/// XML of meshes shrinks 5 to 30 times. What is read may be this many times the archive, and [`ALWAYS_ALLOWED`] besides.
const MOST_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED: u64 = 64 << 20;

pub struct Archive<'a> {
    pub zip: ZipArchive<Cursor<&'a [u8]>>,
    entries: HashMap<String, usize>,
    room: u64,
}

/// Part names are compared without regard to case or escaping.
fn key(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Outcome<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|error| Fault::new(format!("it is cut short, or is not a ZIP archive: {error}")))?;
        let entries =
            zip.file_names().enumerate().filter_map(|(index, name)| Some((key(&name.ok()?), index))).collect();
        Ok(Self { zip, entries, room: MOST_EXPANSION * bytes.len() as u64 + ALWAYS_ALLOWED })
    }

    pub fn find(&self, name: &str) -> Outcome<usize> {
        self.entries.get(&key(name)).copied().ok_or_else(|| Fault::new(format!("the archive has no {name}")))
    }

    pub fn name(&self, entry: usize) -> String {
        self.zip.name_for_index(entry).and_then(Result::ok).unwrap_or_default().into_owned()
    }

    pub fn bytes(&mut self, entry: usize) -> Outcome<Vec<u8>> {
        let name = self.name(entry);
        let failed = |cause: &dyn std::fmt::Display| Fault::new(format!("{name}: {cause}"));
        let file = self.zip.by_index(entry).map_err(|error| failed(&error))?;
        let size = file.size();
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            failed(&format!("it would expand to {size} bytes, past the limit for an archive of this size"))
        })?;
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).map_err(|error| failed(&error))?;
        if bytes.len() as u64 > size { Err(failed(&"it expands past the size that it declares")) } else { Ok(bytes) }
    }

    /// The entry's XML, with its byte order mark if it has one.
    pub fn text(&mut self, entry: usize) -> Outcome<String> {
        String::from_utf8(self.bytes(entry)?)
            .map_err(|error| Fault::new(format!("{}: it is not UTF-8, as 3MF requires: {error}", self.name(entry))))
    }

    /// The model part that the package's relationships start from.
    pub fn root(&mut self) -> Outcome<usize> {
        let mut target = "/3D/3dmodel.model".to_owned();
        if let Ok(entry) = self.find("_rels/.rels") {
            for_each_tag(&self.text(entry)?, |tag| {
                if tag.name == "Relationship" && tag.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel")) {
                    target = tag.text("Target");
                }
                Ok(())
            })?;
        }
        self.find(&target).map_err(|fault| Fault::new(format!("{}, so it is not a 3MF model", fault.cause)))
    }
}
