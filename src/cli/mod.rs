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
mod setup;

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
    /// Meshes or folders to open in the viewer, or `sample:NAME` [default: a sample]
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
    #[command(after_help = "Example:\n  normalscope info part.stl --json")]
    Info(info::Info),
    /// Diagnose files, or every mesh under a folder
    #[command(after_help = "Example:\n  normalscope check assets/ --json")]
    Check(check::Check),
    /// Repair orientation and normals, changing nothing else
    #[command(after_help = "Example:\n  normalscope fix part.stl -o mended.stl")]
    Fix(fix::Fix),
    /// Write a mesh, with chosen normals, in the output's format
    #[command(after_help = "Example:\n  normalscope convert scan.obj -o scan.glb --normals angle --crease 40")]
    Convert(convert::Convert),
    /// Draw what the viewer would to a PNG file, with no window or display
    #[command(after_help = "Example:\n  normalscope render part.stl -o cut.png --section z=0 --vectors face")]
    Render(Box<render::Render>),
    /// Rank the normal methods on a model by error and time
    #[command(after_help = "Example:\n  normalscope compare sample:torus --irregularity 0.5")]
    Compare(compare::Compare),
    /// Check, mend and make normal maps
    #[command(subcommand, after_help = "Example:\n  normalscope map check brick_normal.png")]
    Map(map::Map),
    /// Shell completions, man pages and the desktop's "Open with"
    #[command(subcommand)]
    Setup(setup::Setup),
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
        Some(Command::Setup(setup)) => setup.run(),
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
