//! The samples of an NRRD file, attached or detached.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use bytemuck::Pod;
use rayon::prelude::*;

use super::nrrd_header::Header;
use super::{Samples, Volume};
use crate::error::{Fault, Outcome};
use crate::formats::{SideFiles, open_regular};
use crate::parallel;

/// Memory grows by this many samples at a time, so a header cannot claim more than its data holds.
const STEP: usize = 1 << 22;
const CUT_SHORT: &str = "the data is cut short: it holds fewer samples than `sizes` calls for";
/// What may stand before the samples of a stream whose `byte skip` is −1.
const MOST_SKIPPED: u64 = 1 << 30;

pub fn read(path: &Path, side_files: &SideFiles) -> Outcome<Volume> {
    let mut attached = open(path)?;
    let header = Header::read(&mut attached)?;
    let (size, placement) = (header.size()?, header.placement()?);
    let data = Data { header: &header, attached, side_files, count: size.iter().product() };
    let floats = Samples::Floats;
    let name = header.words("type")?;
    let samples =
        match name.trim_end_matches("_t").replace("unsigned ", "u").replace("signed ", "").trim_end_matches(" int") {
            "uchar" | "uint8" => data.read(Samples::Bytes),
            "short" | "int16" => data.read(Samples::Shorts),
            "ushort" | "uint16" => data.read(Samples::Words),
            "float" => data.read(floats),
            "char" | "int8" => data.read(|all: Vec<i8>| floats(parallel::tabulate(all.len(), |k| all[k].into()))),
            "int" | "int32" => data.read(|all: Vec<i32>| floats(parallel::tabulate(all.len(), |k| all[k] as f32))),
            "uint" | "uint32" => data.read(|all: Vec<u32>| floats(parallel::tabulate(all.len(), |k| all[k] as f32))),
            "longlong" | "long long" | "int64" => {
                data.read(|all: Vec<i64>| floats(parallel::tabulate(all.len(), |k| all[k] as f32)))
            }
            "ulonglong" | "ulong long" | "uint64" => {
                data.read(|all: Vec<u64>| floats(parallel::tabulate(all.len(), |k| all[k] as f32)))
            }
            "double" => data.read(|all: Vec<f64>| floats(parallel::tabulate(all.len(), |k| all[k] as f32))),
            _ => Err(Fault::new(format!("`{name:.40}` is not a type of number"))),
        }?;
    Ok(Volume::new(size, placement, samples))
}

fn open(path: &Path) -> Outcome<BufReader<File>> {
    Ok(BufReader::with_capacity(1 << 16, open_regular(path)?))
}

struct Data<'a> {
    header: &'a Header,
    /// The header's own file, just after the header.
    attached: BufReader<File>,
    side_files: &'a SideFiles,
    count: usize,
}

impl Data<'_> {
    fn read<T: Pod + Send>(self, hold: impl Fn(Vec<T>) -> Samples) -> Outcome<Samples> {
        let (header, encoding) = (self.header, self.header.words("encoding")?);
        let skip = header.numbers::<i64>("byte skip")?.pop().unwrap_or(0);
        if matches!(encoding.as_str(), "ascii" | "text" | "txt") {
            return self
                .gather(|file, count, samples| append_text(&rest_of(file, skip)?, count, samples))
                .map(Samples::Floats);
        }
        let mut samples = self.gather(|file, count, samples| append_binary(file, &encoding, skip, count, samples))?;
        if size_of::<T>() > 1 {
            let is_big = match header.words("endian")?.as_str() {
                "big" => true,
                "little" => false,
                other => return Err(Fault::new(format!("`endian` is `{other:.40}`, and not `big` or `little`"))),
            };
            if is_big != cfg!(target_endian = "big") {
                let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut samples);
                bytes.par_chunks_exact_mut(size_of::<T>()).with_min_len(parallel::BLOCK).for_each(<[u8]>::reverse);
            }
        }
        Ok(hold(samples))
    }

    /// Calls `append` with each file, past its skipped lines, and the number of samples that it holds.
    fn gather<T>(
        mut self,
        append: impl Fn(&mut BufReader<File>, usize, &mut Vec<T>) -> Outcome<()>,
    ) -> Outcome<Vec<T>> {
        let (names, mut samples) = (self.header.data_files(), Vec::new());
        if !self.count.is_multiple_of(names.len().max(1)) {
            return Err(Fault::new(format!(
                "its {} samples cannot be shared among {} data files",
                self.count,
                names.len()
            )));
        }
        let lines = self.header.numbers::<u64>("line skip")?.pop().unwrap_or(0);
        let mut take = |file: &mut BufReader<File>| {
            for _ in 0..lines {
                if file.skip_until(b'\n')? == 0 {
                    return Err(Fault::new(CUT_SHORT));
                }
            }
            append(file, self.count / names.len().max(1), &mut samples)
        };
        if names.is_empty() {
            take(&mut self.attached)?;
        }
        for name in &names {
            let path = self
                .side_files
                .find(name, None)
                .ok_or_else(|| Fault::new(format!("its data file `{name:.200}` is missing")))?;
            take(&mut open(&path)?)?;
        }
        Ok(samples)
    }
}

fn rest_of(file: &mut BufReader<File>, skip: i64) -> Outcome<Vec<u8>> {
    if skip < 0 {
        return Err(Fault::new("a negative `byte skip` needs binary data"));
    }
    let mut bytes = Vec::new();
    file.seek_relative(skip)?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn append_text(text: &[u8], count: usize, samples: &mut Vec<f32>) -> Outcome<()> {
    let mut words = text.split(|byte| byte.is_ascii_whitespace() || *byte == b',').filter(|word| !word.is_empty());
    for _ in 0..count {
        let word = words.next().ok_or_else(|| Fault::new(CUT_SHORT))?;
        let failed = |_| Fault::new(format!("the sample `{:.40}` is not a number", String::from_utf8_lossy(word)));
        samples.push(fast_float2::parse(word).map_err(failed)?);
    }
    Ok(())
}

fn append_binary<T: Pod>(
    file: &mut BufReader<File>,
    encoding: &str,
    skip: i64,
    count: usize,
    samples: &mut Vec<T>,
) -> Outcome<()> {
    let (needed, first) = ((count * size_of::<T>()) as u64, samples.len());
    let mut stream = at_samples(file, encoding, skip, needed)?;
    // A raw file's length has vouched for the count.
    if encoding == "raw" && samples.is_empty() {
        *samples = bytemuck::zeroed_vec(count);
    }
    for start in (first..first + count).step_by(STEP) {
        let end = (first + count).min(start + STEP);
        samples.resize(samples.len().max(end), T::zeroed());
        stream.read_exact(bytemuck::cast_slice_mut(&mut samples[start..end])).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => Fault::new(CUT_SHORT),
            _ => Fault::new(format!("its data cannot be read: {error}")),
        })?;
    }
    Ok(())
}

/// The decoded bytes, from the first sample on. A negative `skip` means that the samples come last.
fn at_samples<'a>(
    file: &'a mut BufReader<File>,
    encoding: &str,
    skip: i64,
    needed: u64,
) -> Outcome<Box<dyn Read + 'a>> {
    if encoding == "hex" {
        let mut digits = rest_of(file, skip)?;
        digits.retain(|byte| !byte.is_ascii_whitespace());
        digits.truncate(2 * needed as usize);
        let bytes = hex::decode(digits).map_err(|error| Fault::new(format!("its data cannot be read: {error}")))?;
        return Ok(Box::new(Cursor::new(bytes)));
    }
    let start = file.stream_position()?;
    let length = match encoding {
        "raw" => file.get_ref().metadata()?.len().saturating_sub(start),
        _ if skip < 0 => io::copy(&mut decoded(file, encoding)?.take(needed + MOST_SKIPPED + 1), &mut io::sink())?,
        _ => needed,
    };
    let spare = length.checked_sub(needed).ok_or_else(|| Fault::new(CUT_SHORT))?;
    if encoding != "raw" && spare > MOST_SKIPPED {
        return Err(Fault::new("more than the limit of 1 GiB stands before its samples"));
    }
    file.seek(SeekFrom::Start(start))?;
    let mut stream = decoded(file, encoding)?;
    io::copy(&mut stream.by_ref().take(skip.try_into().unwrap_or(spare)), &mut io::sink())?;
    Ok(stream)
}

fn decoded<'a>(file: &'a mut BufReader<File>, encoding: &str) -> Outcome<Box<dyn Read + 'a>> {
    Ok(match encoding {
        "raw" => Box::new(file),
        "gzip" | "gz" => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        "bzip2" | "bz2" => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        _ => return Err(Fault::new(format!("the encoding `{encoding:.40}` is not raw, text, hex, gzip or bzip2"))),
    })
}
