//! What the viewer has open, and the work under way on it. It knows no window.

mod actions;
mod results;

use std::path::PathBuf;
use std::sync::Arc;

use super::Start;
use super::derived::Derived;
use super::edits::Edited;
use super::file_dialog::Choice;
use super::follower::Same;
use super::history::History;
use super::worker::{Wake, Worker};
use crate::error::printable;
use crate::mesh::Image;
use crate::render::{Drawn, Gpu, Highlight, Scene};
use crate::samples::Sample;
use crate::sources::Source;
use crate::ui::{self, Action, Controls, Dialog, Edits, Progress, Purpose, Shown};
use crate::view::{CameraOptions, Look};
use crate::{Document, Monitor, OpenOptions, Stage};

/// What is now on disk.
enum Content {
    Model(Arc<Document>),
    Map(Arc<Image>),
    Export,
}

struct Written {
    content: Content,
    path: PathBuf,
    notes: Vec<String>,
}

pub struct Session {
    pub controls: Controls,
    quitting: bool,
    camera_options: CameraOptions,
    history: Option<History>,
    derived: Derived,
    loader: Worker<Document>,
    /// The options that the model was last asked for with.
    loaded_with: OpenOptions,
    /// Reports on the read or the edit that was last asked for.
    monitor: Arc<Monitor>,
    chooser: Worker<(Purpose, Choice)>,
    editor: Worker<Edited>,
    saver: Worker<Written>,
    /// What the user was about to do when asked to save first.
    after_saving: Option<Action>,
    /// The outcome of the last edit or save.
    notice: String,
}

impl Session {
    /// Begins to read the first file at once, while the window is still being made.
    pub fn new(start: Start, monitor: Arc<Monitor>, wake: &Wake) -> Self {
        let mut session = Self {
            controls: Controls::new(start.look, start.settings, start.open, start.orient),
            quitting: false,
            camera_options: start.camera,
            history: None,
            derived: Derived::new(wake),
            loader: Worker::new(wake.clone()),
            loaded_with: start.open,
            monitor: monitor.clone(),
            chooser: Worker::new(wake.clone()),
            editor: Worker::new(wake.clone()),
            saver: Worker::new(wake.clone()),
            after_saving: None,
            notice: String::new(),
        };
        let path = start.files.first().cloned().unwrap_or_else(|| Sample::ALL[0].path());
        session.load(move || start.images.apply(Document::open_with(&path, start.open, monitor)?));
        session
    }

    fn load(&mut self, open: impl FnOnce() -> crate::Result<Document> + Send + 'static) {
        self.loaded_with = self.controls.open;
        // The panel shows a volume's histogram, and must not wait for it.
        let prepare = |document: &Document| {
            document.surface();
            if let Some(Source::Volume(volume)) = document.source() {
                volume.histogram();
            }
        };
        self.loader.start(move || Ok(open().inspect(prepare)?));
    }

    /// A save that is under way is always finished first.
    pub fn has_ended(&self) -> bool {
        self.quitting && !self.saver.is_busy()
    }

    fn name(&self) -> Option<String> {
        let history = self.history.as_ref()?;
        let saved_as = history.target.as_ref().and_then(|path| path.file_name());
        Some(saved_as.map_or_else(|| history.original().name(), |name| printable(&name.to_string_lossy())))
    }

    pub fn title(&self) -> String {
        match self.name().filter(|_| self.derived.first().is_some()) {
            Some(name) => format!("{name}{} - normalscope", if self.edits().unsaved { "*" } else { "" }),
            None => "normalscope".into(),
        }
    }

    pub fn panes(&self) -> Vec<(Same<Scene>, Look)> {
        self.derived.panes(&self.controls)
    }

    pub fn highlight(&self) -> Option<Same<Highlight>> {
        self.derived.marked(&self.controls).map(|marked| Same(marked.highlight.clone()))
    }

    fn edits(&self) -> Edits {
        self.history.as_ref().map(History::state).unwrap_or_default()
    }

    /// Takes in finished work, shows the panels, and starts what they call for. Returns the viewport.
    pub fn frame(&mut self, ui: &mut egui::Ui, gpu: &Gpu, picture: egui::TextureId, drawn: Drawn) -> egui::Rect {
        if let Err(error) = self.take_results().and(gpu.check()) {
            (self.controls.dialog, self.after_saving, self.quitting) =
                (Some(Dialog::Error(format!("{error:#}"))), None, false);
        }
        self.follow(gpu);
        let shown = Shown {
            name: self.name().unwrap_or_default(),
            model: self.derived.built(&self.controls).map(|built| &built.model),
            diagnosis: self.derived.diagnosis(&self.controls).map(Arc::as_ref),
            spots: self.derived.marked(&self.controls).map(|marked| marked.spots.as_slice()),
            ranks: self.derived.ranks(&self.controls),
            edits: self.edits(),
            notice: &self.notice,
            progress: self.progress(),
            picture,
            drawn,
        };
        let output = ui::show(ui, &mut self.controls, &shown);
        if !output.actions.is_empty() {
            ui.ctx().request_repaint();
        }
        output.actions.into_iter().for_each(|action| self.act(action));
        self.follow(gpu);
        if self.progress().is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        output.viewport
    }

    fn follow(&mut self, gpu: &Gpu) {
        let Some(history) = &mut self.history else { return };
        history.weld(self.controls.open.weld);
        let documents =
            self.controls.sides.map(|side| if side.original { history.original() } else { history.present() });
        self.derived.follow(gpu, documents, &self.controls);
        if (OpenOptions { weld: self.loaded_with.weld, ..self.controls.open }) != self.loaded_with
            && !self.loader.is_busy()
            && self.controls.dialog.is_none()
        {
            self.act(Action::Remake);
        }
    }

    fn progress(&self) -> Option<Progress> {
        let (label, fraction) = match self.monitor.stage() {
            Some(Stage::Surface) if self.loader.is_busy() => ("Making the surface…", None),
            Some(Stage::Weld) if self.loader.is_busy() => ("Welding…", None),
            _ if self.loader.is_busy() => ("Reading…", self.monitor.fraction()),
            _ if self.saver.is_busy() => ("Saving…", None),
            Some(Stage::Bake) if self.editor.is_busy() => ("Baking…", self.monitor.fraction()),
            _ if self.editor.is_busy() => ("Working…", self.monitor.fraction()),
            _ => (self.derived.activity()?, None),
        };
        Some(Progress { label: label.into(), fraction })
    }
}
