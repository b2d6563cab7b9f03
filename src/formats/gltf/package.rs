//! A glTF's JSON and buffers, wherever they are stored.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::glb::{Chunks, GLB_MAGIC, find_chunks};
use super::json::{Json, push, within};
use super::uri::{Target, resolve};
use crate::error::{Fault, Outcome};
use crate::formats::scanner::BYTE_ORDER_MARK;
use crate::formats::{SideFiles, Source};

/// Where a buffer is kept.
#[derive(Debug, Clone, PartialEq)]
pub enum Home {
    BinaryChunk,
    DataUri,
    File(PathBuf),
}

pub struct Buffer {
    pub source: Source,
    pub range: Range<u64>,
    pub home: Home,
}

pub struct Package {
    pub json: Value,
    /// Where the JSON is in the file.
    pub text: Range<u64>,
    pub chunks: Option<Chunks>,
    /// A buffer that cannot be had is a fault only once it is needed.
    pub buffers: Vec<Outcome<Buffer>>,
    /// Data that the file did not have, as one more buffer after the file's own.
    pub added: Vec<u8>,
    pub was_compressed: bool,
}

impl Package {
    /// Reads the JSON and finds the buffers. Compressed geometry is decoded, so that the rest sees plain glTF.
    pub fn open(source: &Source, side_files: &mut SideFiles) -> Outcome<Self> {
        let (text, chunks) =
            if source.peek(0, 4)? == GLB_MAGIC { find_chunks(source)? } else { (0..source.len(), None) };
        let bytes = source.read(text.clone())?;
        let json: Value =
            serde_json::from_str(&String::from_utf8_lossy(&bytes[json_span(&bytes)])).map_err(|error| {
                match error.is_eof() {
                    true => Fault::new(format!("the file is cut short: {error}")),
                    false => Fault::new(format!("it is not valid glTF JSON: {error}")),
                }
            })?;
        check_version(&json["asset"])?;
        let binary = chunks.as_ref().and_then(|chunks| chunks.binary.clone());
        let open = |(index, buffer): (usize, &Value)| {
            let chunk = binary.clone().filter(|_| index == 0).map(|range| Buffer {
                source: source.clone(),
                range,
                home: Home::BinaryChunk,
            });
            open_buffer(buffer, chunk, side_files).map_err(within(format!("buffers[{index}]")))
        };
        let buffers = json["buffers"].items().iter().enumerate().map(open).collect();
        let mut package = Self { json, text, chunks, buffers, added: Vec::new(), was_compressed: false };
        super::compression::decompress(&mut package)?;
        Ok(package)
    }

    /// The buffer and the bytes in it that an object with `buffer`, `byteOffset` and `byteLength` names.
    pub fn locate(&self, view: &Value) -> Outcome<(usize, Range<u64>)> {
        let index = view["buffer"].whole().map_or(usize::MAX, |index| index as usize);
        let length = match self.buffers.get(index) {
            Some(buffer) => {
                buffer.as_ref().map(|buffer| buffer.range.end - buffer.range.start).map_err(Fault::clone)?
            }
            None if index == self.buffers.len() && !self.added.is_empty() => self.added.len() as u64,
            None => return Err(Fault::new(format!("its buffer is out of range: there are {}", self.buffers.len()))),
        };
        let start = view["byteOffset"].whole().unwrap_or(0);
        let end = start + view["byteLength"].whole().ok_or_else(|| Fault::new("it has no `byteLength`"))?;
        if end > length {
            return Err(Fault::new(format!(
                "it ends at byte {end} of buffers[{index}], which is cut short at {length}"
            )));
        }
        Ok((index, start..end))
    }

    /// Bytes that [`Self::locate`] has vouched for.
    pub fn bytes(&self, buffer: usize, range: Range<u64>) -> Outcome<Cow<'_, [u8]>> {
        match self.buffers.get(buffer) {
            Some(Ok(buffer)) => buffer.source.read(buffer.range.start + range.start..buffer.range.start + range.end),
            Some(Err(fault)) => Err(fault.clone()),
            None => Ok(Cow::Borrowed(&self.added[range.start as usize..range.end as usize])),
        }
    }

    pub fn view_bytes(&self, index: &Value) -> Outcome<Cow<'_, [u8]>> {
        let (index, view) = self.json.lookup("bufferViews", index)?;
        self.locate(view)
            .and_then(|(buffer, range)| self.bytes(buffer, range))
            .map_err(within(format!("bufferViews[{index}]")))
    }

    /// Stores new data, and returns the fields of a view on it.
    pub fn store(&mut self, bytes: &[u8]) -> Value {
        self.added.resize(self.added.len().next_multiple_of(4), 0);
        self.added.extend_from_slice(bytes);
        json!({ "buffer": self.buffers.len(), "byteOffset": self.added.len() - bytes.len(), "byteLength": bytes.len() })
    }

    /// Stores vertex data of this stride, or indices if there is none, and returns the new view's index.
    pub fn add_view(&mut self, bytes: &[u8], stride: Option<usize>) -> usize {
        let mut view = self.store(bytes);
        view["target"] = if stride.is_some() { 34962 } else { 34963 }.into();
        stride.inspect(|&stride| view["byteStride"] = stride.into());
        push(&mut self.json, "bufferViews", view)
    }
}

fn check_version(asset: &Value) -> Outcome<()> {
    let version =
        asset["version"].as_str().ok_or_else(|| Fault::new("it has no `asset.version`, so it is not glTF 2.0"))?;
    // A later minor version can be read as 2.0, unless it says that it cannot.
    match asset["minVersion"].as_str().filter(|&least| least != "2.0") {
        None if version.split('.').next() == Some("2") => Ok(()),
        least => Err(Fault::new(format!("this is glTF {:.20}, and only 2.0 is supported", least.unwrap_or(version)))),
    }
}

/// The JSON itself, without a byte order mark before it or padding after it.
pub fn json_span(text: &[u8]) -> Range<usize> {
    let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    start..text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1).max(start)
}

fn open_buffer(buffer: &Value, chunk: Option<Buffer>, side_files: &mut SideFiles) -> Outcome<Buffer> {
    let Some(uri) = buffer["uri"].as_str() else {
        return chunk.ok_or_else(|| Fault::new("it has no `uri`, and no binary chunk"));
    };
    let (source, home) = match resolve(uri, side_files)? {
        Target::Data(bytes) => (Source::from_bytes(bytes), Home::DataUri),
        Target::File(path) => (side_files.open_geometry(&path).map_err(within(uri))?, Home::File(path)),
    };
    Ok(Buffer { range: 0..source.len(), source, home })
}
