//! Saving a patched glTF, with its side files where it will find them.
//!
//! No existing side file is ever overwritten. A changed buffer gets a new file, and in another
//! folder the unchanged files are copied along, so that the JSON can mostly stay as it is.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::compression::MESHOPT;
use super::glb::write_glb;
use super::json::{Json, push};
use super::package::{Home, Package, json_span};
use super::uri::{Target, data_uri, resolve};
use super::{patch, rewrite};
use crate::error::{Fault, Outcome};
use crate::formats::companions::{Companions, name_within};
use crate::formats::splices::{Splices, write_spliced};
use crate::formats::{SideFiles, Source};
use crate::mesh::{Edit, Mesh};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

/// Returns what the user should know about the result.
pub fn save(
    out: &mut dyn Write,
    source: &Source,
    from: &Path,
    mesh: &Mesh,
    edit: &Edit,
    companions: &mut Companions,
) -> Outcome<Vec<String>> {
    let mut side_files = SideFiles::beside(from);
    let mut package = Package::open(source, &mut side_files)?;
    let text = source.read(package.text.clone())?;
    let (span, mut notes) = (json_span(&text), Vec::new());
    let old_text = String::from_utf8_lossy(&text[span.clone()]);
    let old: Value = serde_json::from_str(&old_text).map_err(Fault::new)?;
    let mut splices = BTreeMap::new();
    if edit.is_empty() {
        (package.json, package.added) = (old.clone(), Vec::new());
    } else {
        splices = patch::apply(&mut package, mesh, edit)?;
        notes.extend(package.was_compressed.then(|| "the compressed geometry is written back uncompressed".to_owned()));
    }

    let mut binary = None;
    for index in 0..package.buffers.len() {
        let Ok(buffer) = &package.buffers[index] else { continue };
        let changes = splices.remove(&index);
        let content = || -> Outcome<Vec<u8>> {
            let mut bytes = buffer.source.read(buffer.range.clone())?.into_owned();
            changes.iter().for_each(|changes| changes.overwrite(&mut bytes));
            Ok(bytes)
        };
        let uri = &mut package.json["buffers"][index].get_mut("uri");
        match (&buffer.home, uri) {
            (Home::BinaryChunk, _) => binary = Some(content()?),
            (Home::DataUri, Some(uri)) if changes.is_some() => **uri = data_uri(uri.as_str(), &content()?).into(),
            (Home::File(path), Some(uri)) if changes.is_some() => {
                let bytes = content()?;
                let own_name = plain_relative_name(uri, path, from).filter(|name| companions.is_free_for(name, &bytes));
                set_uri(uri, &companions.add(&own_name.unwrap_or(format!("{}.bin", companions.stem())), &bytes)?);
            }
            (Home::File(path), Some(uri)) => bring_along(uri, path, from, companions)?,
            _ => {}
        }
    }
    for image in package.json.get_mut("images").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(uri) = image.get_mut("uri")
            && let Some(Ok(Target::File(path))) =
                uri.as_str().filter(|uri| !uri.starts_with("data:")).map(|uri| resolve(uri, &side_files))
        {
            bring_along(uri, &path, from, companions)?;
        }
    }
    house_added_data(&mut package, &mut binary, companions)?;

    let new_text = if package.json == old {
        text.to_vec()
    } else {
        [&text[..span.start], rewrite::rewrite(&old_text, &old, &package.json).as_bytes(), &text[span.end..]].concat()
    };
    let mut file = Splices::default();
    match &package.chunks {
        None => file.replace(package.text.clone(), &new_text),
        Some(chunks)
            if new_text.len() == text.len()
                && binary.as_ref().map(|bytes| bytes.len() as u64)
                    == chunks.binary.as_ref().map(|range| range.end - range.start) =>
        {
            file.replace(package.text.clone(), &new_text);
            chunks.binary.clone().zip(binary).inspect(|(range, bytes)| file.replace(range.clone(), bytes));
        }
        Some(chunks) => {
            let own = binary.or(chunks
                .binary
                .clone()
                .map(|range| source.read(range).map(|bytes| bytes.into_owned()))
                .transpose()?);
            write_glb(
                out,
                new_text[..json_span(&new_text).end].to_vec(),
                own.unwrap_or_default(),
                &source.read(chunks.rest.clone())?,
            )?;
            out.write_all(&source.read(chunks.rest.end..source.len())?)?;
            return Ok(notes);
        }
    }
    write_spliced(out, source, &[file]).map(|()| notes)
}

fn decoded(uri: &Value) -> String {
    percent_decode_str(uri.as_str().unwrap_or_default()).decode_utf8_lossy().into_owned()
}

fn set_uri(uri: &mut Value, name: &str) {
    if Path::new(&decoded(uri)).components().filter(|part| *part != Component::CurDir).ne(Path::new(name).components())
    {
        *uri = utf8_percent_encode(name, ESCAPED).to_string().into();
    }
}

/// The name that a side file has in the model's folder, if it is really in there.
fn plain_relative_name(uri: &Value, path: &Path, model: &Path) -> Option<String> {
    let inside = name_within(path, model)?;
    let written = decoded(uri);
    let is_plain =
        Path::new(&written).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            && !written.contains(['\\', ':']);
    Some(if is_plain { written.trim_start_matches("./").to_owned() } else { inside })
}

/// Makes an unchanged side file reachable from the new place. One from outside the model's folder
/// is pointed to and not copied, so that a model cannot be used to gather other files.
fn bring_along(uri: &mut Value, path: &Path, model: &Path, companions: &mut Companions) -> Outcome<()> {
    if companions.is_beside(model) {
        return Ok(());
    }
    let name = match plain_relative_name(uri, path, model) {
        Some(name) => companions.add(&name, &std::fs::read(path)?)?,
        None => companions.path_to(path)?,
    };
    set_uri(uri, &name);
    Ok(())
}

/// Gives the package's added data a real buffer, and drops the stand-ins that compression needed.
fn house_added_data(package: &mut Package, binary: &mut Option<Vec<u8>>, companions: &mut Companions) -> Outcome<()> {
    if package.added.is_empty() {
        return Ok(());
    }
    let (added, root, mut offset) = (package.buffers.len(), &mut package.json, 0);
    let is_stand_in = |buffer: &Value| {
        MESHOPT.iter().any(|name| buffer["extensions"][name]["fallback"] == true) && buffer["uri"].is_null()
    };
    let kept: Vec<usize> = (0..added).filter(|&index| !is_stand_in(&root["buffers"][index])).collect();
    root["buffers"] = kept.iter().map(|&index| root["buffers"][index].clone()).collect();
    let home = if let Some(binary) = binary {
        offset = binary.len().next_multiple_of(4);
        binary.resize(offset, 0);
        binary.extend_from_slice(&package.added);
        root["buffers"][0]["byteLength"] = binary.len().into();
        0
    } else if package.buffers.iter().flatten().any(|buffer| matches!(buffer.home, Home::File(_))) {
        let name = companions.add(&format!("{}-added.bin", companions.stem()), &package.added)?;
        push(
            root,
            "buffers",
            json!({ "uri": utf8_percent_encode(&name, ESCAPED).to_string(), "byteLength": package.added.len() }),
        )
    } else {
        push(root, "buffers", json!({ "uri": data_uri(None, &package.added), "byteLength": package.added.len() }))
    };
    for view in root["bufferViews"].as_array_mut().into_iter().flatten() {
        let Some(old) = view["buffer"].whole().map(|index| index as usize) else { continue };
        if old == added {
            (view["buffer"], view["byteOffset"]) =
                (home.into(), (view["byteOffset"].whole().unwrap_or(0) + offset as u64).into());
        } else if let Ok(new) = kept.binary_search(&old).map(|new| Some(new).filter(|&new| new != old)) {
            new.inspect(|&new| view["buffer"] = new.into());
        }
    }
    Ok(())
}
