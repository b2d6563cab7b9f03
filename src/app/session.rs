//! What the viewer has open, and what it does when asked. It knows no window.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Start;
use super::file_dialog::{self, Choice};
use super::scene_builder::{Recipe, SceneBuilder};
use super::worker::{Wake, Worker};
use crate::render::{Drawn, Gpu, Overrides, Scene};
use crate::sources::Sample;
use crate::ui::{self, Action, Controls, Dialog, Progress, Shown};
use crate::view::{Camera, CameraOptions};
use crate::{Document, Monitor, OpenOptions, Stage};

pub struct Session {
    pub controls: Controls,
    pub wants_to_quit: bool,
    open_options: OpenOptions,
    camera_options: CameraOptions,
    document: Option<Arc<Document>>,
    loader: Worker<Document>,
    /// Reports on the file that was last asked for.
    loading: Arc<Monitor>,
    chooser: Worker<Choice>,
    scenes: SceneBuilder,
}

impl Session {
    /// Begins to read the first file at once, while the window is still being made.
    pub fn new(start: Start, monitor: Arc<Monitor>, wake: Wake) -> Result<Self> {
        let mut session = Self {
            controls: Controls::new(start.normals, start.settings),
            wants_to_quit: false,
            open_options: start.open,
            camera_options: start.camera,
            document: None,
            loader: Worker::new(wake.clone()),
            loading: monitor.clone(),
            chooser: Worker::new(wake.clone()),
            scenes: SceneBuilder::new(Overrides::load(&start.images)?, wake),
        };
        session.load(start.files.first().cloned().unwrap_or_else(|| Sample::ALL[0].path()), monitor);
        Ok(session)
    }

    pub fn title(&self) -> String {
        self.scenes
            .built
            .as_ref()
            .map_or("normalscope".into(), |built| format!("{} - normalscope", built.model.document.name()))
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.scenes.built.as_ref().map(|built| &built.scene)
    }

    /// Takes in finished work, shows the panels, and starts what they call for. Returns the viewport.
    pub fn frame(&mut self, ui: &mut egui::Ui, gpu: &Gpu, picture: egui::TextureId, drawn: Drawn) -> egui::Rect {
        if let Err(error) = self.collect().and_then(|()| gpu.check()) {
            self.controls.dialog = Some(Dialog::Error(format!("{error:#}")));
        }
        self.keep_up(gpu);
        let (model, progress) = (self.scenes.built.as_ref().map(|built| &built.model), self.progress());
        let output = ui::show(ui, &mut self.controls, &Shown { model, picture, drawn, progress });
        output.actions.into_iter().for_each(|action| self.act(action));
        if self.keep_up(gpu) {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        output.viewport
    }

    pub fn act(&mut self, action: Action) {
        match action {
            Action::ChooseFile if self.chooser.is_busy() => {}
            Action::ChooseFile => self.chooser.start(file_dialog::choose_to_open()),
            Action::Open(path) => self.load(path, Arc::default()),
            Action::Quit => self.wants_to_quit = true,
        }
    }

    fn load(&mut self, path: PathBuf, monitor: Arc<Monitor>) {
        let options = self.open_options;
        self.loading = monitor.clone();
        self.loader.start(move || {
            let document = Document::open_with(&path, options, monitor)?;
            document.surface();
            Ok(document)
        });
    }

    fn collect(&mut self) -> Result<()> {
        if self.scenes.update()?
            && let Some(built) = &self.scenes.built
        {
            self.controls.reset_camera(Camera::new(self.camera_options, built.model.document.mesh().up));
        }
        match self.chooser.finished().transpose()? {
            Some(Choice::Path(path)) => self.act(Action::Open(path)),
            Some(Choice::Unavailable) => self.controls.dialog = Some(Dialog::TypePath(String::new())),
            Some(Choice::Cancelled) | None => {}
        }
        if let Some(document) = self.loader.finished().transpose()? {
            self.document = Some(Arc::new(document));
        }
        Ok(())
    }

    /// Asks for whatever the present state needs, and says whether any work is under way.
    fn keep_up(&mut self, gpu: &Gpu) -> bool {
        if let Some(document) = self.document.clone() {
            self.scenes.want(gpu, Recipe { document, normals: self.controls.normals() });
        }
        self.progress().is_some()
    }

    fn progress(&self) -> Option<Progress> {
        let (label, fraction) = match self.loading.stage() {
            Some(Stage::Weld) if self.loader.is_busy() => ("Welding…", None),
            _ if self.loader.is_busy() => ("Reading…", self.loading.fraction()),
            _ if self.scenes.is_busy() => ("Computing normals…", None),
            _ => return None,
        };
        Some(Progress { label: label.into(), fraction })
    }
}
