//! `normalscope map check`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use crate::cli::batch::{self, Checked};
use crate::cli::{Status, report};
use crate::{Monitor, Stage, formats, normal_map};

#[derive(clap::Args)]
pub struct Check {
    /// PNG, JPEG, TGA, BMP or WebP images
    #[arg(value_name = "IMAGE", required = true)]
    images: Vec<PathBuf>,
    /// Print one JSON object for each image
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        batch::run(&self.images, self.json, |path| self.check(path, monitor))
    }

    fn check(&self, path: &Path, monitor: &Monitor) -> Result<Checked> {
        let pixels = monitor.time(Stage::Read, || formats::read_pixels(path))?;
        let found = monitor.time(Stage::Diagnose, || normal_map::check(&pixels));
        let text = if self.json {
            let confidence = (f64::from(found.confidence) * 1000.0).round() / 1000.0;
            let findings = report::findings_as_json(&found.findings);
            json!({ "file": path.to_string_lossy(), "convention": found.convention, "confidence": confidence, "layout": found.layout, "findings": findings }).to_string()
        } else {
            report::findings_as_text(path, &found.verdict(), &found.findings)
        };
        Ok(Checked::new(&found.findings, text, Vec::new()))
    }
}
