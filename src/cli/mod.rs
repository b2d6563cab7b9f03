//! The command line.

mod batch;
mod check;
mod compare;
mod convert;
mod fix;
mod info;
mod map;
mod render;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::{Args, Parser, Subcommand};

use crate::orient::OrientOptions;
use crate::survey::Hidden;
use crate::view::{CameraOptions, ImageOptions, Look, Settings};
use crate::{Monitor, OpenOptions, Stage, app};

const EXAMPLES: &str = "Examples:
  normalscope part.stl                        open the viewer
  normalscope check assets/                   exit status 1 if any mesh there has an error
  normalscope fix part.stl -o mended.stl
  normalscope render part.stl -o part.png --vectors face
  normalscope convert scan.obj -o scan.ply --normals angle --crease 40";

/// See why a mesh shades wrongly, and repair it without changing anything else
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Meshes to open in the viewer, or `sample:NAME` [default: a sample]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// End standard error with the seconds of each stage, as JSON
    #[arg(long, global = true, help_heading = "Options")]
    timings: bool,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    picture: PictureOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Read a file and print its counts, bounds and area
    Info(info::Info),
    /// Diagnose files, or every mesh under a folder
    Check(check::Check),
    /// Repair orientation and normals, changing nothing else
    Fix(fix::Fix),
    /// Write a mesh, with chosen normals, in the output's format
    Convert(convert::Convert),
    /// Draw what the viewer would to a PNG file, with no window or display
    Render(Box<render::Render>),
    /// Rank the normal methods on a model by error and time
    Compare(compare::Compare),
    /// Check, mend and make normal maps
    #[command(subcommand)]
    Map(map::Map),
}

/// What the viewer and `render` share.
#[derive(Args)]
struct PictureOptions {
    #[command(flatten)]
    images: ImageOptions,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    hidden: Hidden,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    open: OpenOptions,
    #[command(flatten)]
    orient: OrientOptions,
}

/// How a command ended, from best to worst. The values are the exit statuses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    FoundErrors = 1,
    Failed = 2,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let start = Instant::now();
    let Cli { command, files, timings, look, picture } = Cli::parse();
    let monitor = Arc::new(Monitor::default());
    let outcome = match command {
        Some(Command::Info(info)) => info.run(&monitor),
        Some(Command::Check(check)) => check.run(&monitor),
        Some(Command::Fix(fix)) => fix.run(&monitor),
        Some(Command::Convert(convert)) => convert.run(&monitor),
        Some(Command::Render(render)) => render.run(&monitor),
        Some(Command::Compare(compare)) => compare.run(&monitor),
        Some(Command::Map(map)) => map.run(&monitor),
        None => {
            let PictureOptions { open, orient, settings, hidden, images, camera } = picture;
            app::run(app::Start { files, open, orient, look, settings, hidden, images, camera }, &monitor)
                .map(|()| Status::Done)
        }
    };
    let status = outcome.unwrap_or_else(|error| {
        report::error(&error);
        Status::Failed
    });
    if timings {
        monitor.record(Stage::Total, start.elapsed().as_secs_f64());
        report::aside(serde_json::json!(monitor.seconds()));
    }
    ExitCode::from(status as u8)
}
