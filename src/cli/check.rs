//! `normalscope check`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::batch::{self, Checked};
use super::info::Summary;
use super::{Status, report};
use crate::diagnose::Diagnosis;
use crate::formats;
use crate::orient::OrientOptions;
use crate::{Document, Monitor, OpenOptions};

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

impl Check {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let (files, search) = self.files();
        ensure!(!files.is_empty(), "no mesh files were found");
        Ok(batch::run(&files, self.json, |file| self.check(file, monitor))?.max(search))
    }

    /// The files to check, and [`Status::Failed`] if a folder could not be searched.
    fn files(&self) -> (Vec<PathBuf>, Status) {
        let (mut files, mut status) = (Vec::new(), Status::Done);
        for found in self.paths.iter().flat_map(|path| formats::meshes_under(path)) {
            match found {
                Ok(file) => files.push(file),
                Err(error) => {
                    report::error(&crate::error::printable(&error.to_string()));
                    status = Status::Failed;
                }
            }
        }
        (files, status)
    }

    fn check(&self, file: &Path, monitor: &Arc<Monitor>) -> Result<Checked> {
        let document = Document::open_with(file, self.open, monitor.clone())?;
        let diagnosis = document.diagnose(self.orient);
        let text = if self.json { as_json(&document, &diagnosis)? } else { as_text(&document, &diagnosis) };
        Ok(Checked::new(&diagnosis.findings, text, document.warnings().to_vec()))
    }
}

fn as_json(document: &Document, diagnosis: &Diagnosis) -> Result<String> {
    let mut json = serde_json::to_value(Summary::of(document))?;
    json["findings"] = report::findings_as_json(&diagnosis.findings);
    Ok(json.to_string())
}

fn as_text(document: &Document, diagnosis: &Diagnosis) -> String {
    let verdict = match (diagnosis.has_errors(), diagnosis.repair.is_empty()) {
        (false, _) => "sound",
        (true, false) => "has errors; run `normalscope fix`",
        (true, true) => "has errors",
    };
    report::findings_as_text(document.path(), verdict, &diagnosis.findings)
}
