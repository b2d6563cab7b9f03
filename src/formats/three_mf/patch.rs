//! Applying an edit to a 3MF. Entries that do not change are copied without being unpacked.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;

use super::archive::Archive;
use super::model::for_each_tag;
use super::read::models;
use crate::error::{Fault, Outcome};
use crate::formats::Source;
use crate::formats::assembly::edits_by_part;
use crate::formats::splices::{Splices, write_spliced};
use crate::mesh::{Edit, Mesh};

pub fn patch(out: &mut dyn Write, source: &Source, mesh: &Mesh, edit: &Edit) -> Outcome<()> {
    let bytes = source.read(0..source.len())?;
    let (mut edits, mut archive) = (edits_by_part(mesh, edit).into_iter().peekable(), Archive::open(&bytes)?);
    let (mut by_entry, mut first_object) = (HashMap::<usize, HashMap<usize, Edit>>::new(), 0);
    for (entry, model) in models(&mut Archive::open(&bytes)?)? {
        if let Some(namespace) = &model.unknown_extension {
            return Err(Fault::new(format!(
                "it requires the extension {namespace}, without which it must not be edited"
            )));
        }
        while let Some((part, edit)) = edits.next_if(|(part, _)| *part < first_object + model.objects.len()) {
            by_entry.entry(entry).or_default().insert(part - first_object, edit);
        }
        first_object += model.objects.len();
    }

    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.set_raw_comment(archive.zip.comment().into()).map_err(Fault::new)?;
    for entry in 0..archive.zip.len() {
        let Some(edits) = by_entry.get(&entry) else {
            archive.zip.by_index_raw(entry).and_then(|file| writer.raw_copy_file(file)).map_err(Fault::new)?;
            continue;
        };
        let (text, old) = (archive.text(entry)?, archive.zip.by_index_raw(entry).map_err(Fault::new)?);
        // The usual level takes several times as long.
        let options =
            old.options().compression_level((old.compression() == zip::CompressionMethod::Deflated).then_some(2));
        drop(old);
        let splices = reversals(&text, edits)?;
        writer.start_file(archive.name(entry), options).map_err(Fault::new)?;
        write_spliced(&mut writer, &Source::from_bytes(text.into_bytes()), &[splices])?;
    }
    Ok(out.write_all(&writer.finish().map_err(Fault::new)?.into_inner())?)
}

/// Swaps the second and third vertex of each reversed triangle, and their properties with them.
fn reversals(text: &str, by_object: &HashMap<usize, Edit>) -> Outcome<Splices> {
    let (mut splices, mut objects, mut edit, mut face) = (Splices::default(), 0.., None, 0);
    let span = |value: &str| {
        let start = (value.as_ptr().addr() - text.as_ptr().addr()) as u64;
        start..start + value.len() as u64
    };
    for_each_tag(text, |tag| {
        if tag.name == "object" {
            (edit, face) = (objects.next().and_then(|object| by_object.get(&object)), 0);
        } else if tag.name == "triangle" {
            let pairs = [("v2", "v3"), ("p2", "p3"), ("d2", "d3")]
                .into_iter()
                .filter(|_| edit.is_some_and(|edit| edit.reverses(face)));
            for (second, third) in pairs.filter_map(|(second, third)| tag.get(second).zip(tag.get(third))) {
                splices.replace(span(second), third.as_bytes());
                splices.replace(span(third), second.as_bytes());
            }
            face += 1;
        }
        Ok(())
    })?;
    Ok(splices)
}
