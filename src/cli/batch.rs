//! Checking many files at once, with a progress bar and a tally.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Status, report};
use crate::diagnose::{Finding, Severity};
use crate::wording::{counted, grouped};

/// All that is printed for one file.
pub struct Checked {
    status: Status,
    text: String,
    warnings: Vec<String>,
}

impl Checked {
    pub fn new(findings: &[Finding], text: String, warnings: Vec<String>) -> Self {
        let has_errors = findings.iter().any(|finding| finding.kind.severity() == Severity::Error);
        Self { status: if has_errors { Status::FoundErrors } else { Status::Done }, text, warnings }
    }
}

/// Prints each file's outcome in order, and returns the worst.
pub fn run(files: &[PathBuf], json: bool, check: impl Fn(&Path) -> Result<Checked> + Sync) -> Result<Status> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} files, {eta} left")?;
    let bar =
        if files.len() > 1 { ProgressBar::new(files.len() as u64).with_style(style) } else { ProgressBar::hidden() };
    let mut tally = BTreeMap::<Status, usize>::new();
    in_order(files, check, |file, outcome| {
        bar.inc(1);
        bar.suspend(|| print(file, outcome, json)).map(|status| *tally.entry(status).or_default() += 1)
    })?;
    bar.finish_and_clear();
    if files.len() > 1 && !json {
        let words = [(Status::Done, "sound"), (Status::FoundErrors, "with errors"), (Status::Failed, "unreadable")];
        let parts: Vec<String> = words
            .iter()
            .filter_map(|(status, word)| Some(format!("{} {word}", grouped(*tally.get(status)?))))
            .collect();
        report::line(format_args!("\n{}: {}", counted(files.len(), "file", "files"), parts.join(", ")))?;
    }
    Ok(tally.into_keys().max().unwrap_or(Status::Done))
}

fn print(file: &Path, outcome: Result<Checked>, json: bool) -> Result<Status> {
    match outcome {
        Ok(checked) => {
            report::warnings(file, &checked.warnings);
            report::line(checked.text).map(|()| checked.status)
        }
        Err(error) => {
            report::error(&error);
            if json {
                report::line(serde_json::json!({ "file": file.to_string_lossy(), "error": error.to_string() }))?;
            }
            Ok(Status::Failed)
        }
    }
}

/// Works on several files at once, and hands over the results in the files' order.
///
/// These threads are not the pool's. A pool thread that waited for part of one file would start on
/// another, and any number could be in memory at once.
fn in_order<T: Send>(
    files: &[PathBuf],
    work: impl Fn(&Path) -> T + Sync,
    mut take: impl FnMut(&Path, T) -> Result<()>,
) -> Result<()> {
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    std::thread::scope(|scope| {
        for sender in vec![sender; (2 * rayon::current_num_threads()).min(8).min(files.len())] {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                numbers
                    .map_while(|number| Some((number, work(files.get(number)?))))
                    .try_for_each(|result| sender.send(result).ok())
            });
        }
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (number, result) in results {
            waiting.insert(number, result);
            while let Some(result) = waiting.remove(&due) {
                take(&files[due], result)?;
                due += 1;
            }
        }
        Ok(())
    })
}
