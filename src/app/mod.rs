//! The viewer: the winit loop and the threads that work for it.

mod config;
mod derived;
mod edits;
mod file_dialog;
mod file_list;
mod follower;
mod history;
mod inspector;
mod session;
mod viewport;
mod watch;
mod window;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use winit::event_loop::EventLoop;

use crate::orient::OrientOptions;
use crate::survey::Hidden;
use crate::view::{CameraOptions, ImageOptions, Look, Settings};
use crate::{Monitor, OpenOptions};

/// What the command line asks the viewer to begin with.
pub struct Start {
    pub files: Vec<PathBuf>,
    pub open: OpenOptions,
    pub orient: OrientOptions,
    pub look: Look,
    pub settings: Settings,
    pub hidden: Hidden,
    pub images: ImageOptions,
    pub camera: CameraOptions,
}

/// Shows the window until it is closed. The first model's stages are timed in `monitor`.
pub fn run(start: Start, monitor: &Arc<Monitor>) -> Result<()> {
    let no_display = "no window can be opened. With no display, `normalscope render FILE -o OUT.png` draws a picture";
    let event_loop = EventLoop::with_user_event().build().ok().context(no_display)?;
    let proxy = event_loop.create_proxy();
    let wake: worker::Wake = Arc::new(move || _ = proxy.send_event(window::Signal::Wake));
    let mut viewer =
        window::Viewer::new(session::Session::new(start, monitor.clone(), &wake), event_loop.create_proxy());
    event_loop.run_app(&mut viewer)?;
    viewer.outcome
}
