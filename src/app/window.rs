//! The winit loop. It draws only when there is input, finished work or an animation.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::session::Session;
use super::viewport::Viewport;
use crate::render::{Layers, Screen};
use crate::ui::{self, Action};

/// How often the window is made again after its graphics have failed.
const MOST_RESTARTS: u32 = 5;

/// What other threads send to the loop.
pub enum Signal {
    Wake,
    /// A screen reader asks for the controls, or works one.
    Access(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for Signal {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Access(event.window_event)
    }
}

pub struct Viewer {
    pub outcome: Result<()>,
    session: Session,
    proxy: EventLoopProxy<Signal>,
    open: Option<OpenWindow>,
    /// Files that are dropped together come one event each.
    dropped: Vec<PathBuf>,
    restarts: u32,
}

struct OpenWindow {
    window: Arc<Window>,
    title: String,
    input: egui_winit::State,
    screen: Screen,
    viewport: Viewport,
}

impl Viewer {
    pub fn new(session: Session, proxy: EventLoopProxy<Signal>) -> Self {
        Self { outcome: Ok(()), session, proxy, open: None, dropped: Vec::new(), restarts: 0 }
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }

    /// Starts again with a new window and device. The model, its edits and the settings stay.
    fn restart(&mut self, event_loop: &ActiveEventLoop, cause: anyhow::Error) {
        if self.restarts == MOST_RESTARTS {
            return self.stop(event_loop, cause);
        }
        self.session.forget_graphics(&cause);
        (self.open, self.restarts) = (None, self.restarts + 1);
        self.resumed(event_loop);
    }

    fn request_redraw(&self) {
        self.open.as_ref().inspect(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler<Signal> for Viewer {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match OpenWindow::new(event_loop, self.proxy.clone()) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.stop(event_loop, error),
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, signal: Signal) {
        match (signal, &mut self.open) {
            (Signal::Access(accesskit_winit::WindowEvent::ActionRequested(request)), Some(open)) => {
                open.input.on_accesskit_action_request(request)
            }
            (Signal::Access(accesskit_winit::WindowEvent::InitialTreeRequested), Some(open)) => {
                open.input.egui_ctx().enable_accesskit()
            }
            _ => {}
        }
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if event == WindowEvent::RedrawRequested {
            if !self.dropped.is_empty() {
                self.session.act(Action::Drop(std::mem::take(&mut self.dropped)));
            }
            if let Err(cause) = open.paint(event_loop, &mut self.session) {
                self.restart(event_loop, cause);
            }
        } else if open.input.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
        match event {
            WindowEvent::CloseRequested => self.session.act(Action::Quit),
            WindowEvent::DroppedFile(path) => self.dropped.push(path),
            _ => {}
        }
        if self.session.has_ended() {
            event_loop.exit();
        }
    }

    /// The surface and the clipboard must go while the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, proxy: EventLoopProxy<Signal>) -> Result<Self> {
        let monitor =
            event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let room = monitor.filter(|size| size.width > 0.0).unwrap_or(LogicalSize::new(f64::MAX, f64::MAX));
        let attributes = Window::default_attributes()
            .with_title("normalscope")
            // AccessKit must be set up before the window shows.
            .with_visible(false)
            .with_inner_size(LogicalSize::new(room.width.min(1280.0), room.height.min(800.0)))
            .with_min_inner_size(LogicalSize::new(640.0, 400.0));
        // The desktop finds the icon by this name. X11 takes it from the same call.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "normalscope", "normalscope");
        let window = Arc::new(event_loop.create_window(attributes)?);
        let screen = Screen::new(window.clone(), event_loop.owned_display_handle())?;
        let context = egui::Context::default();
        ui::apply_theme(&context);
        let (scale, largest) = (window.scale_factor() as f32, screen.gpu.largest_side() as usize);
        let mut input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, Some(scale), None, Some(largest));
        input.init_accesskit(event_loop, &window, proxy);
        window.set_visible(true);
        window.request_redraw();
        Ok(Self { window, title: String::new(), input, viewport: Viewport::new(&screen.gpu), screen })
    }

    fn paint(&mut self, event_loop: &ActiveEventLoop, session: &mut Session) -> Result<()> {
        let context = self.input.egui_ctx().clone();
        let output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            session.frame(ui, &self.screen.gpu, self.viewport.drawn);
        });
        self.input.handle_platform_output(&self.window, output.platform_output);
        if let Err(error) = self.draw_model(session, output.pixels_per_point) {
            session.fail(&error);
            self.window.request_redraw();
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let picture = session
            .has_model()
            .then_some((&self.viewport.renderer, session.controls.viewport))
            .filter(|(_, place)| place.is_positive());
        let ground = ui::panel_color(session.controls.preferences.theme);
        self.screen.present(Layers {
            ground,
            picture,
            shapes,
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        })?;
        if self.title != session.title() {
            self.title = session.title();
            self.window.set_title(&self.title);
        }
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let next = delay.and_then(|delay| Instant::now().checked_add(delay)).into_iter().chain(self.viewport.due).min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn draw_model(&mut self, session: &mut Session, px_per_point: f32) -> Result<()> {
        let Some(subject) = session.subject(px_per_point, self.screen.gpu.largest_side()) else {
            self.viewport.due = None;
            return Ok(());
        };
        let before = self.viewport.drawn;
        self.viewport.show(subject, session.wants_screenshot())?;
        // The legend was laid out before this was known.
        if self.viewport.drawn != before {
            self.window.request_redraw();
        }
        if session.wants_screenshot() {
            session.save_screenshot(self.viewport.renderer.read()?);
        }
        Ok(())
    }
}
