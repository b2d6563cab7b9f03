//! `normalscope convert`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Status, report};
use crate::normals::NormalOptions;
use crate::{Monitor, OpenOptions};

#[derive(clap::Args)]
pub struct Convert {
    /// A mesh, or `sample:NAME`
    file: PathBuf,
    /// The file to write; its extension chooses the format
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    open: OpenOptions,
    #[command(flatten)]
    normals: NormalOptions,
}

impl Convert {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let document = report::open(&self.file, self.open, monitor)?;
        if !self.normals.uses_stored() {
            report::check_method(&document, self.normals.method)?;
        }
        report::notes(&document.export(&self.output, self.normals)?);
        Ok(Status::Done)
    }
}
