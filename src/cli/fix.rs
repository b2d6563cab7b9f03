//! `normalscope fix`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Status, report};
use crate::diagnose::{Kind, Severity};
use crate::error::printable_path;
use crate::normals::NormalOptions;
use crate::orient::OrientOptions;
use crate::{Monitor, OpenOptions};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("target").required(true)))]
#[command(mut_arg("method", |method| method.help("Also store normals of this method in place of the file's own").hide_default_value(true)))]
pub struct Fix {
    /// A mesh
    file: PathBuf,
    /// Write the repaired file here
    #[arg(short, long, value_name = "OUT", group = "target")]
    output: Option<PathBuf>,
    /// Replace the file itself
    #[arg(long, group = "target")]
    in_place: bool,
    #[command(flatten)]
    normals: Option<NormalOptions>,
    #[command(flatten)]
    orient: OrientOptions,
    #[command(flatten)]
    open: OpenOptions,
}

impl Fix {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let (document, name) = (report::open(&self.file, self.open, monitor)?, printable_path(&self.file));
        let target = self.output.as_ref().unwrap_or(&self.file);
        ensure!(
            self.in_place == document.is_at(target),
            match self.in_place {
                true => format!("{name}: this is not a file that can be replaced; use -o"),
                false => format!("{name}: the output is the input itself; use --in-place to replace it"),
            }
        );
        let diagnosis = document.diagnose(self.orient);
        let mut repaired = document.repaired(&diagnosis);
        if let Some(normals) = self.normals {
            report::check_method(&document, normals.method)?;
            repaired = repaired.with_normals(normals);
        }
        if !(self.in_place && repaired.edit().is_empty()) {
            report::notes(&repaired.save(target)?);
        }
        let outcome = match (self.in_place, repaired.edit().is_empty()) {
            (true, true) => "left as it is".to_owned(),
            (true, false) => "saved in place".to_owned(),
            (false, true) => format!("copied to {}", printable_path(target)),
            (false, false) => format!("saved as {}", printable_path(target)),
        };
        report::line(format_args!("{name}: {}; {outcome}", repaired.changes()))?;
        let remains = |kind: Kind| !kind.is_repaired() && kind.severity() != Severity::Note;
        diagnosis
            .findings
            .iter()
            .filter(|finding| remains(finding.kind))
            .try_for_each(|finding| report::line(report::finding(finding)))?;
        Ok(Status::Done)
    }
}
