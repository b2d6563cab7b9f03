//! A file's bytes, read a piece at a time by many threads.
//!
//! Pieces are copied into small buffers that stay in cache. A memory map would be no faster, and
//! would kill the process if another program cut the file short.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};
use rayon::prelude::*;

use crate::error::{Fault, Outcome, Place};
use crate::monitor::Monitor;

/// The bytes in one task.
pub const PIECE: u64 = 512 << 10;

/// What shows that a file has changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode, and when it last changed. A program can set `modified` back, but not this.
    #[cfg(unix)]
    identity: (u64, i64, i64),
}

impl Stamp {
    /// `None` for a file that is not there.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(Self::from)
    }
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

#[derive(Clone)]
enum Bytes {
    OnDisk(Arc<File>),
    InMemory(Arc<Vec<u8>>),
}

#[derive(Clone)]
pub struct Source {
    bytes: Bytes,
    length: u64,
    monitor: Arc<Monitor>,
    /// The file's encoding, if it was UTF-16 and is held here as UTF-8.
    pub transcoded_from: Option<&'static Encoding>,
}

impl Source {
    pub fn open(path: &Path, monitor: Arc<Monitor>) -> Outcome<(Self, Stamp)> {
        let file = open_regular(path)?;
        let stamp = Stamp::from(file.metadata()?);
        let source =
            Self { bytes: Bytes::OnDisk(Arc::new(file)), length: stamp.length, monitor, transcoded_from: None };
        Ok((if source.length <= PIECE { source.in_memory()? } else { source }, stamp))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let length = bytes.len() as u64;
        Self { bytes: Bytes::InMemory(Arc::new(bytes)), length, monitor: Arc::default(), transcoded_from: None }
    }

    /// A copy that no longer depends on the disk.
    pub fn in_memory(&self) -> Outcome<Self> {
        if matches!(self.bytes, Bytes::InMemory(_)) {
            return Ok(self.clone());
        }
        Ok(Self { bytes: Bytes::InMemory(Arc::new(self.read(0..self.length)?.into_owned())), ..self.clone() })
    }

    /// The same text as UTF-8, if a byte order mark says that it is UTF-16. The mark is kept.
    pub fn as_utf8(&self) -> Outcome<Self> {
        match Encoding::for_bom(&self.read(0..self.length.min(3))?) {
            Some((encoding, _)) if encoding != UTF_8 => {
                let bytes = self.read(0..self.length)?;
                let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Cow::into_owned);
                // Binary data must never be read from, or patched in, the transcoded bytes.
                let text = text.filter(|text| !text.trim_end_matches('\0').bytes().any(|byte| byte < b'\t'));
                let text = text.ok_or_else(|| Fault::new("it begins as UTF-16 text, but is cut short or damaged"))?;
                Ok(Self {
                    transcoded_from: Some(encoding),
                    monitor: self.monitor.clone(),
                    ..Self::from_bytes(text.into())
                })
            }
            _ => Ok(self.clone()),
        }
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    /// Up to `most` bytes from `start`.
    pub fn peek(&self, start: u64, most: u64) -> Outcome<Cow<'_, [u8]>> {
        self.read(start.min(self.length)..start.saturating_add(most).min(self.length))
    }

    pub fn read(&self, range: Range<u64>) -> Outcome<Cow<'_, [u8]>> {
        self.check(&range)?;
        match &self.bytes {
            Bytes::InMemory(bytes) => Ok(Cow::Borrowed(&bytes[range.start as usize..range.end as usize])),
            Bytes::OnDisk(file) => {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                let fill = |(piece, to): (usize, &mut [u8])| read_at(file, to, range.start + piece as u64 * PIECE);
                bytes.par_chunks_mut(PIECE as usize).enumerate().try_for_each(fill)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    /// Like [`Self::read`], reusing `buffer`.
    pub fn read_with<'a>(&'a self, range: Range<u64>, buffer: &'a mut Vec<u8>) -> Outcome<&'a [u8]> {
        self.check(&range)?;
        let length = (range.end - range.start) as usize;
        match &self.bytes {
            Bytes::InMemory(bytes) => Ok(&bytes[range.start as usize..][..length]),
            Bytes::OnDisk(file) => {
                buffer.resize(length.max(buffer.len()), 0);
                read_at(file, &mut buffer[..length], range.start)?;
                Ok(&buffer[..length])
            }
        }
    }

    /// Calls `parse` with the number and bytes of each range, in parallel. The earliest fault wins.
    pub fn map<T: Send>(
        &self,
        ranges: &[Range<u64>],
        parse: impl Fn(usize, &[u8]) -> Outcome<T> + Sync,
    ) -> Outcome<Vec<T>> {
        self.monitor.expect(ranges.len() as u64);
        let one = |buffer: &mut Vec<u8>, (number, range): (usize, &Range<u64>)| {
            self.monitor.advance(1);
            parse(number, self.read_with(range.clone(), buffer)?)
        };
        ranges.par_iter().enumerate().map_init(Vec::new, one).collect::<Vec<_>>().into_iter().collect()
    }

    /// Cuts the bytes from `start` on into pieces. `boundary` finds a place to cut in a sample of them.
    pub fn pieces(&self, start: u64, boundary: impl Fn(&[u8]) -> Option<usize>) -> Outcome<Vec<Range<u64>>> {
        const SAMPLE: u64 = 2048;
        let (mut pieces, mut from, mut probe) = (Vec::new(), start, start + PIECE);
        while probe < self.length {
            if let Some(cut) = boundary(&self.peek(probe, SAMPLE)?) {
                pieces.push(from..probe + cut as u64);
                from = probe + cut as u64;
                probe += PIECE;
            }
            probe += SAMPLE;
        }
        pieces.push(from..self.length.max(from));
        Ok(pieces)
    }

    /// Turns an offset into text into a line number.
    pub fn locate(&self, mut fault: Fault) -> Fault {
        if let Some(Place::InText(offset)) = fault.place {
            let (mut feeds, mut returns, mut buffer) = (0, 0, Vec::new());
            for start in (0..offset).step_by(PIECE as usize) {
                let Ok(text) = self.read_with(start..offset.min(start + PIECE), &mut buffer) else { return fault };
                feeds += memchr::memchr_iter(b'\n', text).count();
                returns += memchr::memchr_iter(b'\r', text).count();
            }
            fault.place = Some(Place::Line(1 + if feeds > 0 { feeds } else { returns } as u64));
        }
        fault
    }

    fn check(&self, range: &Range<u64>) -> Outcome<()> {
        if range.start > range.end || range.end > self.length {
            return Err(Fault::at(Place::Byte(self.length), "the file is cut short"));
        }
        Ok(())
    }
}

pub fn open_regular(path: &Path) -> Outcome<File> {
    // Asked before opening, because opening a pipe waits for a writer.
    let kind = std::fs::metadata(path)?.file_type();
    if !kind.is_file() {
        return Err(Fault::new(if kind.is_dir() { "is a folder, not a file" } else { "is not a regular file" }));
    }
    Ok(File::open(path)?)
}

fn read_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> Outcome<()> {
    while !buffer.is_empty() {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(file, buffer, offset)?;
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
        if read == 0 {
            return Err(Fault::at(Place::Byte(offset), "the file was cut short while it was being read"));
        }
        (buffer, offset) = (&mut buffer[read..], offset + read as u64);
    }
    Ok(())
}
