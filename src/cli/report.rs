//! Writing to the terminal. A reader that has gone away, as `head` does, is no error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::error::printable;
use crate::{Document, Monitor, OpenOptions};

/// Prints a result.
pub fn line(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output cannot be written"),
    }
}

/// Prints to standard error.
pub fn aside(text: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

pub fn error(error: &impl Display) {
    aside(format_args!("error: {error:#}"));
}

pub fn warnings(path: &Path, warnings: &[String]) {
    warnings.iter().for_each(|warning| aside(format_args!("warning: {}: {warning}", shown(path))));
}

pub fn notes(notes: &[String]) {
    notes.iter().for_each(|note| aside(format_args!("note: {note}")));
}

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Opens a model and prints its warnings.
pub fn open(path: &Path, options: OpenOptions, monitor: &Arc<Monitor>) -> Result<Document> {
    let document = Document::open_with(path, options, monitor.clone())?;
    warnings(path, document.warnings());
    Ok(document)
}
