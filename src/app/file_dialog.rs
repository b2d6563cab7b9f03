//! The desktop's file dialog, without blocking the window.

use std::path::PathBuf;
use std::pin::Pin;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use crate::Document;
use crate::formats::{Format, IMAGE_EXTENSIONS};
use crate::mesh::Image;
use crate::sources::SOURCE_EXTENSIONS;
use crate::ui::Purpose;

/// A dialog that ends sooner than a person could close it never opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub enum Choice {
    Path(PathBuf),
    Cancelled,
    /// The desktop has no file dialog.
    Unavailable,
}

/// Call this on the main thread, as macOS requires, and wait with what it returns on another.
pub fn open(
    purpose: Purpose,
    document: Option<&Document>,
    map: Option<&Image>,
) -> impl FnOnce() -> Choice + Send + use<> {
    let mut dialog = AsyncFileDialog::new();
    if let Some(folder) = document.and_then(|document| Some(document.path().canonicalize().ok()?.parent()?.to_owned()))
    {
        dialog = dialog.set_directory(folder);
    }
    let answer: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match (purpose, document) {
        (Purpose::SaveAs | Purpose::Export, Some(document)) => {
            let own = document.format().filter(|format| purpose == Purpose::SaveAs && format.can_be_patched());
            let formats = own.map_or(Format::WRITTEN.to_vec(), |own| vec![own]);
            let stem = document.path().file_stem().unwrap_or_default().to_string_lossy().replace(':', "-");
            let name = format!(
                "{stem}-{}.{}",
                if purpose == Purpose::SaveAs { "fixed" } else { "export" },
                formats[0].extension()
            );
            Box::pin(
                formats
                    .iter()
                    .fold(dialog, |dialog, format| dialog.add_filter(format.to_string(), &[format.extension()]))
                    .set_file_name(name)
                    .save_file(),
            )
        }
        (Purpose::OpenFolder, _) => Box::pin(dialog.pick_folder()),
        (Purpose::Screenshot, _) => Box::pin(dialog.add_filter("PNG", &["png"]).set_file_name("view.png").save_file()),
        (Purpose::SaveMap, _) => {
            let name = PathBuf::from(map.map_or(String::new(), |map| map.name.replace('\\', "/")));
            let stem = name.file_stem().unwrap_or_default().to_string_lossy();
            Box::pin(dialog.add_filter("PNG", &["png"]).set_file_name(format!("{stem}-new.png")).save_file())
        }
        (Purpose::TryImage | Purpose::MapFromHeight(_), _) => {
            Box::pin(with_filter(dialog, "Images", &IMAGE_EXTENSIONS).pick_file())
        }
        _ => {
            let all = [&Format::ALL.map(Format::extension)[..], &SOURCE_EXTENSIONS, &IMAGE_EXTENSIONS].concat();
            Box::pin(with_filter(dialog, "Meshes, volumes, images and maps", &all).pick_file())
        }
    };
    move || {
        let start = Instant::now();
        match pollster::block_on(answer) {
            Some(file) => Choice::Path(file.path().to_owned()),
            None if start.elapsed() < QUICKEST_CANCEL => Choice::Unavailable,
            None => Choice::Cancelled,
        }
    }
}

fn with_filter(dialog: AsyncFileDialog, name: &str, extensions: &[&str]) -> AsyncFileDialog {
    let both_cases: Vec<String> =
        extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]).collect();
    dialog.add_filter(name, &both_cases).add_filter("All files", &["*"])
}
