//! The real window on its own Xvfb display, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

use super::{Folder, executable};

const PATIENCE: Duration = Duration::from_secs(60);

/// Windows take turns, since several software rasterisers at once would starve each other.
static TURN: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop<'a> {
    app: Process,
    _server: Process,
    folder: &'a Folder,
    display: String,
    pub window: String,
    _turn: MutexGuard<'static, ()>,
}

impl<'a> Desktop<'a> {
    /// Opens the viewer. The screen is as large as its window, 1280×800 points.
    pub fn start(folder: &'a Folder, arguments: &[&str], scale: f64) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{}x{}x24", 1280.0 * scale, 800.0 * scale),
        ]);
        let server = server.arg("-fbdir").arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb must be installed"));
        let display =
            format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());
        let mut app = executable(&folder.path(""));
        app.args(arguments).env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        // With no session bus and no zenity there is no file dialog, on any machine.
        app.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("PATH", "");
        let mut desktop = Self {
            app: Process(app.spawn().unwrap()),
            _server: server,
            folder,
            display,
            window: String::new(),
            _turn: turn,
        };
        desktop.focus_new_window();
        desktop
    }

    pub fn focus_new_window(&mut self) {
        let is_new = |id: &String| !id.is_empty() && *id != self.window;
        self.window =
            self.until("a window", || Some(self.xdotool("search --onlyvisible --name normalscope")).filter(is_new));
        self.on_window("windowfocus --sync");
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool must be installed").stdout).unwrap().trim().to_owned()
    }

    pub fn on_window(&self, command: &str) -> String {
        self.xdotool(&format!("{command} {}", self.window))
    }

    #[track_caller]
    pub fn until<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look() {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    #[track_caller]
    pub fn until_title(&self, title: &str) {
        self.until(title, || (self.on_window("getwindowname") == title).then_some(()));
    }

    /// Waits for a screen that passes `test` and has stopped changing.
    #[track_caller]
    pub fn until_screen(&self, what: &str, test: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.until(what, || {
            let screen = Some(self.screen()).filter(&test)?;
            std::thread::sleep(Duration::from_millis(250));
            (self.screen() == screen).then_some(screen)
        })
    }

    /// Answers the prompt that stands in for a file dialog.
    pub fn type_path(&self, keys: &str, path: &str) {
        self.xdotool(&format!("key {keys}"));
        self.until_screen("the prompt", is_dimmed);
        self.xdotool(&format!("type {path}"));
        self.xdotool("key Return");
    }

    pub fn exit_status(&mut self) -> i32 {
        let start = Instant::now();
        while self.is_running() {
            assert!(start.elapsed() < PATIENCE, "the viewer did not end");
            std::thread::sleep(Duration::from_millis(40));
        }
        self.app.0.wait().unwrap().code().unwrap()
    }

    pub fn is_running(&mut self) -> bool {
        self.app.0.try_wait().unwrap().is_none()
    }

    /// Reads Xvfb's frame buffer, which it keeps as an XWD file.
    pub fn screen(&self) -> RgbImage {
        let bytes = self.folder.read("Xvfb_screen0");
        let field = |index: usize| u32::from_be_bytes(bytes[4 * index..][..4].try_into().unwrap());
        let (start, row_bytes) = (field(0) + 12 * field(19), field(12));
        RgbImage::from_fn(field(4), field(5), |x, y| {
            let pixel = &bytes[(start + y * row_bytes + 4 * x) as usize..];
            Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }
}

/// Whether a dialog has darkened the panels.
pub fn is_dimmed(screen: &RgbImage) -> bool {
    (1..30).contains(&screen.get_pixel(3, screen.height() * 7 / 8)[0])
}
