//! The winit loop. It draws only when there is input, finished work or an animation.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use super::follower::Same;
use super::session::Session;
use crate::render::{Drawn, Highlight, Pane, Renderer, Scene, Screen, Shot};
use crate::ui::{self, Action};
use crate::view::Look;

pub struct Viewer {
    pub outcome: Result<()>,
    session: Session,
    open: Option<OpenWindow>,
}

#[derive(PartialEq)]
struct Subject {
    panes: Vec<(Same<Scene>, Look)>,
    highlight: Option<Same<Highlight>>,
    shot: Shot,
}

struct OpenWindow {
    window: Arc<Window>,
    title: String,
    input: egui_winit::State,
    screen: Screen,
    renderer: Renderer,
    /// What the renderer's picture shows. While that holds, only the panels are painted.
    pictured: Option<Subject>,
    drawn: Drawn,
}

impl Viewer {
    pub fn new(session: Session) -> Self {
        Self { outcome: Ok(()), session, open: None }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }

    fn request_redraw(&self) {
        self.open.as_ref().inspect(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler for Viewer {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = OpenWindow::new(event_loop).map(|open| self.open = Some(open));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if event == WindowEvent::RedrawRequested {
            let painted = open.paint(event_loop, &mut self.session);
            self.stop_on_error(event_loop, painted);
        } else if open.input.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
        match event {
            WindowEvent::CloseRequested => self.session.act(Action::Quit),
            WindowEvent::DroppedFile(path) => self.session.act(Action::Drop(path)),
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
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let monitor =
            event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let room = monitor.filter(|size| size.width > 0.0).unwrap_or(LogicalSize::new(f64::MAX, f64::MAX));
        let attributes = Window::default_attributes()
            .with_title("normalscope")
            .with_inner_size(LogicalSize::new(room.width.min(1280.0), room.height.min(800.0)))
            .with_min_inner_size(LogicalSize::new(640.0, 400.0));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let screen = Screen::new(window.clone(), event_loop.owned_display_handle())?;
        let context = egui::Context::default();
        ui::apply_theme(&context);
        let (scale, largest) = (window.scale_factor() as f32, screen.gpu.largest_side() as usize);
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, Some(scale), None, Some(largest));
        window.request_redraw();
        let renderer = Renderer::new(&screen.gpu);
        Ok(Self { window, title: String::new(), input, screen, renderer, pictured: None, drawn: Drawn::default() })
    }

    fn paint(&mut self, event_loop: &ActiveEventLoop, session: &mut Session) -> Result<()> {
        let context = self.input.egui_ctx().clone();
        let mut viewport = egui::Rect::NOTHING;
        let output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            viewport = session.frame(ui, &self.screen.gpu, self.screen.picture, self.drawn);
        });
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.draw_model(session, viewport, output.pixels_per_point);
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        self.screen.present(&shapes, output.textures_delta, output.pixels_per_point)?;
        if self.title != session.title() {
            self.title = session.title();
            self.window.set_title(&self.title);
        }
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let next = delay.and_then(|delay| Instant::now().checked_add(delay));
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn draw_model(&mut self, session: &Session, viewport: egui::Rect, px_per_point: f32) {
        let (panes, controls) = (session.panes(), &session.controls);
        if panes.is_empty() || !viewport.is_positive() {
            return;
        }
        let pixels = |points: f32| ((points * px_per_point).round() as u32).clamp(1, self.screen.gpu.largest_side());
        let size_px = [pixels(viewport.width()), pixels(viewport.height())];
        let shot = Shot {
            camera: controls.camera,
            settings: controls.settings,
            divider: controls.divider.unwrap_or(1.0),
            size_px,
            px_per_point,
        };
        let subject = Subject { panes, highlight: session.highlight(), shot };
        if self.pictured.as_ref() == Some(&subject) {
            return;
        }
        let panes: Vec<Pane> =
            subject.panes.iter().map(|(scene, look)| Pane { scene: &scene.0, look: *look }).collect();
        let drawn = self.renderer.draw(&panes, subject.highlight.as_ref().map(|highlight| &*highlight.0), &shot);
        self.screen.take_picture(&self.renderer);
        self.pictured = Some(subject);
        // The legend was laid out before this was known.
        if std::mem::replace(&mut self.drawn, drawn) != drawn {
            self.window.request_redraw();
        }
    }
}
