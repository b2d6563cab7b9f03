//! Side files that are written along with a model.
//!
//! They never replace an existing file, which may belong to the input. If the model itself then
//! cannot be written, they are removed again.

use std::path::{Path, PathBuf};

use super::output::write_atomically;
use crate::error::{Fault, Outcome, printable_path};

pub struct Companions {
    model: PathBuf,
    created: Vec<PathBuf>,
}

/// Text that is safe as a file name, and as one word of a line.
pub fn plain_name(text: &str) -> String {
    text.chars()
        .map(|character| if character.is_alphanumeric() || "-_.".contains(character) { character } else { '_' })
        .collect()
}

fn folder_of(file: &Path) -> std::io::Result<PathBuf> {
    std::path::absolute(file)?.parent().unwrap_or(Path::new("/")).canonicalize()
}

/// The name that a file has in the folder of `model`, if it is really in there.
pub fn name_within(file: &Path, model: &Path) -> Option<String> {
    Some(file.canonicalize().ok()?.strip_prefix(folder_of(model).ok()?).ok()?.to_str()?.replace('\\', "/"))
}

impl Companions {
    pub fn beside(model: &Path) -> Self {
        Self { model: model.to_owned(), created: Vec::new() }
    }

    /// The model's name without its extension, made plain.
    pub fn stem(&self) -> String {
        plain_name(&self.model.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// Whether the model goes into the folder that `other` is in.
    pub fn is_beside(&self, other: &Path) -> bool {
        folder_of(&self.model).is_ok_and(|folder| folder_of(other).is_ok_and(|other| other == folder))
    }

    /// Whether the name is unused, or its file already holds these bytes.
    pub fn is_free_for(&self, name: &str, bytes: &[u8]) -> bool {
        let path = self.model.with_file_name(name);
        let holds_them = || {
            path.metadata().is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64)
                && std::fs::read(&path).is_ok_and(|found| found == bytes)
        };
        path != self.model && (path.symlink_metadata().is_err() || holds_them())
    }

    /// Stores the bytes under this relative name or, if that is taken, a numbered one. Returns the name.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Outcome<String> {
        let (stem, extension) =
            name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((name, "bin"));
        let mut names =
            std::iter::once(name.to_owned()).chain((2..10_000).map(|number| format!("{stem}-{number}.{extension}")));
        let name = names
            .find(|name| self.is_free_for(name, bytes))
            .ok_or_else(|| Fault::new(format!("there is no free name for {name}")))?;
        let path = self.model.with_file_name(&name);
        if !path.exists() {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            write_atomically(&path, |out| Ok(out.write_all(bytes)?)).map_err(Fault::new)?;
            // The model that refers to it may be about to replace the only other copy.
            std::fs::File::options().append(true).open(&path)?.sync_all()?;
            self.created.push(path);
        }
        Ok(name)
    }

    /// Copies the side files of `original` to the same places beside the model, which keeps their names.
    /// Returns a note on any that are outside its folder, or whose place is taken.
    pub fn copy_along(&mut self, original: &Path, files: &[PathBuf]) -> Outcome<Option<String>> {
        let mut left = Vec::new();
        for file in files.iter().filter(|_| !self.is_beside(original)).collect::<Vec<_>>() {
            let bytes = std::fs::read(file)?;
            match name_within(file, original).filter(|name| self.is_free_for(name, &bytes)) {
                Some(name) => _ = self.add(&name, &bytes)?,
                None => left.push(printable_path(file)),
            }
        }
        Ok((!left.is_empty())
            .then(|| format!("the new file may not find {}, which could not be copied beside it", left.join(", "))))
    }

    /// The way from the model's folder to a file, with forward slashes.
    pub fn path_to(&self, file: &Path) -> Outcome<String> {
        let file = file.canonicalize()?;
        let way = pathdiff::diff_paths(&file, folder_of(&self.model)?).unwrap_or(file);
        Ok(way.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    /// Keeps the files, and says which they are.
    pub fn keep(mut self) -> Option<String> {
        let names: Vec<String> = self.created.drain(..).map(|path| printable_path(&path)).collect();
        (!names.is_empty()).then(|| format!("also wrote {}", names.join(", ")))
    }
}

impl Drop for Companions {
    fn drop(&mut self) {
        self.created.iter().for_each(|path| _ = std::fs::remove_file(path));
    }
}
