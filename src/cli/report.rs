//! Writing to the terminal. A reader that has gone away, as `head` does, is no error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::diagnose::Finding;
use crate::error::printable_path;
use crate::normals::Method;
use crate::{Document, Monitor, OpenOptions};

/// How many face numbers a finding lists, in JSON and in text.
const FACES_IN_JSON: usize = 10_000;
const FACES_IN_TEXT: usize = 6;

/// A file's verdict, with a line for each finding under it.
pub fn findings_as_text(path: &Path, verdict: &str, findings: &[Finding]) -> String {
    findings.iter().fold(format!("{}: {verdict}", printable_path(path)), |text, one| text + "\n" + &finding(one))
}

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
    warnings.iter().for_each(|warning| aside(format_args!("warning: {}: {warning}", printable_path(path))));
}

pub fn notes(notes: &[String]) {
    notes.iter().for_each(|note| aside(format_args!("note: {note}")));
}

/// Opens a model and prints its warnings.
pub fn open(path: &Path, options: OpenOptions, monitor: &Arc<Monitor>) -> Result<Document> {
    let document = Document::open_with(path, options, monitor.clone())?;
    warnings(path, document.warnings());
    Ok(document)
}

/// Refuses a method whose normals the model does not have, rather than quietly using others.
pub fn check_method(document: &Document, method: Method) -> Result<()> {
    let lack = if method == Method::File { "it stores no normals" } else { "only built-in shapes have true normals" };
    ensure!(method.suits(document.mesh()), "{}: {lack}; choose another method", printable_path(document.path()));
    Ok(())
}

pub fn finding(finding: &Finding) -> String {
    let severity = format!("{:?}", finding.kind.severity()).to_lowercase();
    let numbers: Vec<String> = finding.file_faces.iter().take(FACES_IN_TEXT).map(u32::to_string).collect();
    let faces = match finding.file_faces.len() {
        0 => String::new(),
        1 => format!(" (face {})", numbers[0]),
        2..=FACES_IN_TEXT => format!(" (faces {})", numbers.join(", ")),
        _ => format!(" (faces {}, …)", numbers.join(", ")),
    };
    format!("  {severity:8} {}{faces}", finding.message())
}

pub fn findings_as_json(findings: &[Finding]) -> Value {
    let one = |finding: &Finding| {
        let faces = &finding.file_faces[..finding.file_faces.len().min(FACES_IN_JSON)];
        json!({ "kind": finding.kind, "severity": finding.kind.severity(), "count": finding.count, "faces": faces, "message": finding.message() })
    };
    findings.iter().map(one).collect()
}

/// Runs `work`, showing on a terminal how far the monitor says it is.
pub fn with_progress<T>(monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    let (bar, (running, ended)) = (indicatif::ProgressBar::new(100), std::sync::mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(std::time::Duration::from_millis(100))
                == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                bar.set_position((100.0 * monitor.fraction().unwrap_or(0.0)) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
