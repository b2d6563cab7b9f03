//! The samples of an NRRD file, attached or detached.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek};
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

pub fn read(path: &Path) -> Outcome<Volume> {
    let mut file = open(path)?;
    let header = Header::read(&mut file)?;
    let (size, placement) = (header.size()?, header.placement()?);
    if let Some(name) = header.get("data file") {
        let found = SideFiles::beside(path).find(name, None);
        file =
            open(&found.ok_or_else(|| {
                Fault::new(format!("its data file `{name}` is missing; the data must be in one file"))
            })?)?;
    }
    let data = Data { header: &header, file, count: size.iter().product() };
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
    file: BufReader<File>,
    count: usize,
}

impl Data<'_> {
    fn read<T: Pod + Send>(self, hold: impl Fn(Vec<T>) -> Samples) -> Outcome<Samples> {
        let Self { header, mut file, count } = self;
        for _ in 0..header.numbers::<u64>("line skip")?.pop().unwrap_or(0) {
            if file.skip_until(b'\n')? == 0 {
                return Err(Fault::new(CUT_SHORT));
            }
        }
        let (encoding, skip) = (header.words("encoding")?, header.numbers::<i64>("byte skip")?.pop().unwrap_or(0));
        let spare =
            file.get_ref().metadata()?.len().checked_sub(file.stream_position()? + (count * size_of::<T>()) as u64);
        let (mut stream, skip): (Box<dyn Read>, u64) = match (encoding.as_str(), u64::try_from(skip)) {
            // A skip of −1 means that the samples end the file.
            ("raw", skip) => {
                (Box::new(file), spare.map(|spare| skip.unwrap_or(spare)).ok_or_else(|| Fault::new(CUT_SHORT))?)
            }
            (_, Err(_)) => return Err(Fault::new("a negative `byte skip` needs raw data")),
            ("gzip" | "gz", Ok(skip)) => (Box::new(flate2::bufread::MultiGzDecoder::new(file)), skip),
            ("bzip2" | "bz2", Ok(skip)) => (Box::new(bzip2::bufread::MultiBzDecoder::new(file)), skip),
            ("ascii" | "text" | "txt", Ok(skip)) => {
                return file.seek_relative(skip as i64).map_err(Fault::from).and_then(|()| text(file, count));
            }
            _ => {
                return Err(Fault::new(format!(
                    "the encoding `{encoding:.40}` cannot be read; raw, text, gzip and bzip2 can"
                )));
            }
        };
        std::io::copy(&mut stream.by_ref().take(skip), &mut std::io::sink())?;
        let mut samples: Vec<T> = if encoding == "raw" { bytemuck::zeroed_vec(count) } else { Vec::new() };
        for start in (0..count).step_by(STEP) {
            let end = count.min(start + STEP);
            samples.resize(samples.len().max(end), T::zeroed());
            stream.read_exact(bytemuck::cast_slice_mut(&mut samples[start..end])).map_err(|error| {
                match error.kind() {
                    ErrorKind::UnexpectedEof => Fault::new(CUT_SHORT),
                    _ => Fault::new(format!("its data cannot be read: {error}")),
                }
            })?;
        }
        if size_of::<T>() > 1 && (header.words("endian")? == "big") != cfg!(target_endian = "big") {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut samples);
            bytes.par_chunks_exact_mut(size_of::<T>()).with_min_len(parallel::BLOCK).for_each(<[u8]>::reverse);
        }
        Ok(hold(samples))
    }
}

fn text(mut file: impl Read, count: usize) -> Outcome<Samples> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let words = bytes.split(|byte| byte.is_ascii_whitespace() || *byte == b',').filter(|word| !word.is_empty());
    let number = |word: &[u8]| {
        fast_float2::parse(word)
            .map_err(|_| Fault::new(format!("the sample `{:.40}` is not a number", String::from_utf8_lossy(word))))
    };
    let samples: Vec<f32> = words.take(count).map(number).collect::<Outcome<_>>()?;
    if samples.len() == count { Ok(Samples::Floats(samples)) } else { Err(Fault::new(CUT_SHORT)) }
}
