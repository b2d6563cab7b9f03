//! `normalscope compare`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Status, report};
use crate::error::printable_path;
use crate::normals::{Method, NormalOptions};
use crate::options::name_of;
use crate::{Monitor, OpenOptions};

#[derive(clap::Args)]
#[command(mut_arg("method", |method| method.hide(true)))]
pub struct Compare {
    /// A mesh, or `sample:NAME`
    file: PathBuf,
    /// What to measure against [default: the true normals, else the stored ones, else the faces']
    #[arg(long, value_enum, value_name = "METHOD", hide_possible_values = true)]
    reference: Option<Method>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    normals: NormalOptions,
    #[command(flatten)]
    open: OpenOptions,
}

impl Compare {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let document = report::open(&self.file, self.open, monitor)?;
        let reference = self.reference.unwrap_or_else(|| Method::reference_for(document.mesh()));
        report::check_method(&document, reference)?;
        let ranks = document.compare(reference, self.normals);
        if self.json {
            report::line(
                serde_json::json!({ "file": self.file.to_string_lossy(), "reference": reference, "methods": ranks }),
            )?;
            return Ok(Status::Done);
        }
        report::line(format_args!(
            "{}: degrees from the `{}` normals",
            printable_path(&self.file),
            name_of(&reference)
        ))?;
        report::line(format_args!("  {:14}{:>9}{:>9}{:>9}{:>11}", "method", "mean", "95%", "largest", "time"))?;
        for rank in ranks {
            let (name, found, milliseconds) = (name_of(&rank.method), rank.deviation, rank.seconds * 1e3);
            report::line(format_args!(
                "  {name:14}{:9.3}{:9.3}{:9.3}{milliseconds:8.1} ms",
                found.mean, found.p95, found.max
            ))?;
        }
        Ok(Status::Done)
    }
}
