//! Writing a file so that it is either whole or untouched.

use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Fault, Outcome, Result};
use crate::parallel::BLOCK;

/// Writes beside `path`, then renames. A file that is replaced keeps its permissions, and a link stays a link.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Outcome<()>) -> Result<()> {
    let attempt = || {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let replaced = target.metadata().ok();
        if replaced.as_ref().is_some_and(|replaced| !replaced.is_file()) {
            return Err(Fault::new("it exists and is not a regular file"));
        }
        if replaced.as_ref().is_some_and(|replaced| replaced.permissions().readonly()) {
            return Err(Fault::new("it is read-only"));
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |path: &Path| std::fs::File::create_new(path);
        let temporary = tempfile::Builder::new().prefix(".normalscope-").make_in(folder, create)?;
        if let Some(replaced) = &replaced {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only some users may give a file away; for the others it becomes their own.
                let _ = fchown(temporary.as_file(), Some(replaced.uid()), Some(replaced.gid()));
            }
            temporary.as_file().set_permissions(replaced.permissions())?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, temporary.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        // Without this a power cut could take the old file and the new. A new file has no old one to lose.
        if replaced.is_some() {
            temporary.as_file().sync_all()?;
        }
        temporary.persist(&target).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt()
        .map_err(|fault: Fault| Fault { cause: format!("cannot be written: {}", fault.cause), ..fault }.in_file(path))
}

/// Encodes `count` items a block at a time on all threads, and writes the blocks in order.
pub fn write_blocks(
    out: &mut dyn Write,
    count: usize,
    encode: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
) -> Outcome<()> {
    let mut buffers = vec![Vec::new(); 8 * rayon::current_num_threads()];
    for first in (0..count).step_by(buffers.len() * BLOCK) {
        buffers.par_iter_mut().enumerate().for_each(|(block, buffer)| {
            let start = count.min(first + block * BLOCK);
            buffer.clear();
            encode(start..count.min(start + BLOCK), buffer);
        });
        buffers.iter().try_for_each(|buffer| out.write_all(buffer))?;
    }
    Ok(())
}
