//! The desktop's file dialog, without blocking the window.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::formats::Format;

/// A dialog that ends sooner than a person could close it never opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub enum Choice {
    Path(PathBuf),
    Cancelled,
    /// The desktop has no file dialog.
    Unavailable,
}

/// Call this on the main thread, as macOS requires, and run the job that it returns on another.
pub fn choose_to_open() -> impl FnOnce() -> Result<Choice> + Send {
    let extensions: Vec<String> =
        Format::ALL.iter().flat_map(|format| [format.extension().to_owned(), format.to_string()]).collect();
    wait_for(rfd::AsyncFileDialog::new().add_filter("Meshes", &extensions).add_filter("All files", &["*"]).pick_file())
}

fn wait_for(dialog: impl Future<Output = Option<rfd::FileHandle>> + Send) -> impl FnOnce() -> Result<Choice> + Send {
    move || {
        let start = Instant::now();
        Ok(match pollster::block_on(dialog) {
            Some(file) => Choice::Path(file.path().to_owned()),
            None if start.elapsed() < QUICKEST_CANCEL => Choice::Unavailable,
            None => Choice::Cancelled,
        })
    }
}
