//! `normalscope check`

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use walkdir::WalkDir;

use super::info::Summary;
use super::{Status, report};
use crate::diagnose::{Diagnosis, Finding, Kind, Severity};
use crate::formats::Format;
use crate::orient::OrientOptions;
use crate::wording::{counted, grouped};
use crate::{Document, Monitor, OpenOptions};

/// How many face numbers a finding lists, in JSON and in text.
const FACES_IN_JSON: usize = 10_000;
const FACES_IN_TEXT: usize = 6;

#[derive(clap::Args)]
pub struct Check {
    /// Meshes, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    orient: OrientOptions,
    #[command(flatten)]
    open: OpenOptions,
}

#[derive(Serialize)]
struct FileJson<'a> {
    #[serde(flatten)]
    summary: Summary,
    findings: Vec<FindingJson<'a>>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    kind: Kind,
    severity: Severity,
    count: usize,
    faces: &'a [u32],
    message: String,
}

/// All that is printed for one file.
struct Checked {
    status: Status,
    text: String,
    warnings: Vec<String>,
}

impl Check {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let (files, mut worst) = self.files();
        ensure!(!files.is_empty(), "no mesh files were found");
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} files, {eta} left")?;
        let bar = if files.len() > 1 {
            ProgressBar::new(files.len() as u64).with_style(style)
        } else {
            ProgressBar::hidden()
        };
        let mut tally = BTreeMap::<Status, usize>::new();
        in_order(
            &files,
            |file| self.check(file, monitor),
            |file, outcome| {
                bar.inc(1);
                let status = bar.suspend(|| self.print(file, outcome))?;
                *tally.entry(status).or_default() += 1;
                worst = worst.max(status);
                Ok(())
            },
        )?;
        bar.finish_and_clear();
        if files.len() > 1 && !self.json {
            let words = [(Status::Done, "sound"), (Status::FoundErrors, "with errors"), (Status::Failed, "unreadable")];
            let parts: Vec<String> = words
                .iter()
                .filter_map(|(status, word)| Some(format!("{} {word}", grouped(*tally.get(status)?))))
                .collect();
            report::line(format_args!("\n{}: {}", counted(files.len(), "file", "files"), parts.join(", ")))?;
        }
        Ok(worst)
    }

    /// The files to check, and [`Status::Failed`] if a folder could not be searched.
    fn files(&self) -> (Vec<PathBuf>, Status) {
        let (mut files, mut status) = (Vec::new(), Status::Done);
        for path in &self.paths {
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            // Hidden entries are version control's, or the `._name` files that macOS leaves.
            let is_shown = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
                match entry {
                    Ok(entry) if Format::of_path(entry.path()).is_some() && !entry.path().is_dir() => {
                        files.push(entry.into_path())
                    }
                    Ok(_) => {}
                    Err(error) => {
                        report::error(&crate::error::printable(&error.to_string()));
                        status = Status::Failed;
                    }
                }
            }
        }
        (files, status)
    }

    fn check(&self, file: &Path, monitor: &Arc<Monitor>) -> Result<Checked> {
        let document = Document::open_with(file, self.open, monitor.clone())?;
        let diagnosis = document.diagnose(self.orient);
        let text = if self.json { as_json(&document, &diagnosis)? } else { as_text(&document, &diagnosis) };
        let status = if diagnosis.has_errors() { Status::FoundErrors } else { Status::Done };
        Ok(Checked { status, text, warnings: document.warnings().to_vec() })
    }

    fn print(&self, file: &Path, outcome: Result<Checked>) -> Result<Status> {
        match outcome {
            Ok(checked) => {
                report::warnings(file, &checked.warnings);
                report::line(checked.text).map(|()| checked.status)
            }
            Err(error) => {
                report::error(&error);
                if self.json {
                    report::line(serde_json::json!({ "file": file.to_string_lossy(), "error": error.to_string() }))?;
                }
                Ok(Status::Failed)
            }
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

fn as_json(document: &Document, diagnosis: &Diagnosis) -> Result<String> {
    let findings = diagnosis.findings.iter().map(|finding| FindingJson {
        kind: finding.kind,
        severity: finding.kind.severity(),
        count: finding.count,
        faces: &finding.file_faces[..finding.file_faces.len().min(FACES_IN_JSON)],
        message: finding.message(),
    });
    Ok(serde_json::to_string(&FileJson { summary: Summary::of(document), findings: findings.collect() })?)
}

fn as_text(document: &Document, diagnosis: &Diagnosis) -> String {
    let verdict = match (diagnosis.has_errors(), diagnosis.repair.is_empty()) {
        (false, _) => "sound",
        (true, false) => "has errors, which `normalscope fix` repairs",
        (true, true) => "has errors",
    };
    let mut text = format!("{}: {verdict}", report::shown(document.path()));
    for finding in &diagnosis.findings {
        let _ = write!(text, "\n{}", line(finding));
    }
    text
}

pub fn line(finding: &Finding) -> String {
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
