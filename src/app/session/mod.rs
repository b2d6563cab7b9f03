//! What the viewer has open, and the work under way on it. It knows no window.

mod actions;
mod loading;
mod picture;
mod results;

use std::path::PathBuf;
use std::sync::Arc;

use super::Start;
use super::config::Config;
use super::derived::Derived;
use super::edits::Edited;
use super::file_dialog::Choice;
use super::file_list::FileList;
use super::history::History;
use super::inspector::Inspector;
use super::watch::Watch;
use super::worker::{Wake, Worker};
use crate::error::printable_name;
use crate::inspect::Hit;
use crate::mesh::Image;
use crate::render::{Drawn, Gpu};
use crate::samples::Sample;
use crate::ui::{self, Action, Click, Controls, Dialog, Edits, Files, Progress, Purpose, Shown, Verdict};
use crate::view::{CameraOptions, ImageOptions};
use crate::{Document, Monitor, OpenOptions, Stage};
use loading::{Load, Loaded};
pub use picture::Subject;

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
    inspector: Inspector,
    config: Config,
    wake: Wake,
    files: FileList,
    lister: Worker<Vec<PathBuf>>,
    watch: Option<Watch>,
    loader: Worker<Loaded>,
    /// Why the model was last asked for.
    loading: Load,
    /// The command line's images, until the first model takes them.
    first_images: Option<ImageOptions>,
    /// Another file has been read, and its first picture is still to come.
    is_new_model: bool,
    picker: Worker<(Click, Option<Hit>)>,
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
    trouble: Option<String>,
    /// Where the next full picture goes.
    screenshot: Option<PathBuf>,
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
            inspector: Inspector::new(wake),
            config: Config::of_user(),
            wake: wake.clone(),
            files: FileList::default(),
            lister: Worker::new(wake.clone()),
            watch: None,
            loader: Worker::new(wake.clone()),
            loading: Load::Open,
            first_images: Some(start.images),
            is_new_model: false,
            picker: Worker::new(wake.clone()),
            loaded_with: start.open,
            monitor,
            chooser: Worker::new(wake.clone()),
            editor: Worker::new(wake.clone()),
            saver: Worker::new(wake.clone()),
            after_saving: None,
            notice: String::new(),
            trouble: None,
            screenshot: None,
        };
        (session.controls.hidden, session.controls.preferences) = (start.hidden, session.config.stored.clone());
        match start.files.as_slice() {
            [] => session.open(Sample::ALL[0].path()),
            [only] => session.act(Action::Open(only.clone())),
            _ => session.open_all(start.files),
        }
        session
    }

    /// A save that is under way is always finished first.
    pub fn has_ended(&self) -> bool {
        self.quitting && !self.saver.is_busy()
    }

    fn name(&self) -> Option<String> {
        self.history.as_ref().map(|history| printable_name(history.path()))
    }

    pub fn has_model(&self) -> bool {
        self.derived.first().is_some()
    }

    pub fn title(&self) -> String {
        match self.name().filter(|_| self.has_model()) {
            Some(name) => format!("{name}{} - normalscope", if self.edits().unsaved { "*" } else { "" }),
            None => "normalscope".into(),
        }
    }

    fn edits(&self) -> Edits {
        self.history.as_ref().map(History::state).unwrap_or_default()
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        (self.controls.dialog, self.after_saving, self.quitting) =
            (Some(Dialog::Error(format!("{error:#}"))), None, false);
    }

    /// Drops all that is on a device which has failed, and the message about it. The next frame makes it anew.
    pub fn forget_graphics(&mut self, cause: &anyhow::Error) {
        (self.derived, self.inspector) = (Derived::new(&self.wake), Inspector::new(&self.wake));
        self.controls.dialog.take_if(|dialog| matches!(dialog, Dialog::Error(_)));
        self.trouble = Some(format!("The window was made again, because {cause:#}"));
    }

    /// Takes in finished work, shows the panels, and starts what they call for.
    pub fn frame(&mut self, ui: &mut egui::Ui, gpu: &Gpu, drawn: Drawn) {
        if let Err(error) = self.take_results().and(gpu.check()) {
            self.fail(&error);
        }
        self.follow(gpu);
        self.follow_disk().into_iter().for_each(|wait| ui.ctx().request_repaint_after(wait));
        let (built, verdicts) = (self.derived.built(&self.controls), self.files.verdicts().clone());
        let shown = Shown {
            name: self.name().unwrap_or_default(),
            model: built.map(|built| &built.model),
            survey: self.derived.survey(&self.controls).map(Arc::as_ref),
            report: self.inspector.report(),
            selected: built
                .and_then(|built| self.inspector.faces(&built.model.document, &self.controls))
                .map(|faces| faces.len()),
            fault_spots: self.inspector.fault_spots(),
            files: Files { paths: &self.files.paths, verdicts: &verdicts, present: self.files.present },
            trouble: self.trouble.as_deref(),
            spots: self.derived.marked(&self.controls).map(|marked| marked.spots.as_slice()),
            ranks: self.derived.ranks(&self.controls),
            edits: self.edits(),
            notice: &self.notice,
            progress: self.progress(),
            drawn,
        };
        for action in ui::show(ui, &mut self.controls, &shown) {
            if action == Action::CopyCommand {
                self.render_command(ui.pixels_per_point()).into_iter().for_each(|line| ui.ctx().copy_text(line));
            }
            self.act(action);
            ui.ctx().request_repaint();
        }
        self.follow(gpu);
        if self.progress().is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        if let Err(error) = self.config.keep(&self.controls.preferences) {
            self.trouble = Some(format!("The preferences were not kept: {error:#}"));
        }
    }

    fn follow(&mut self, gpu: &Gpu) {
        // The first model has the processor to itself until it is checked.
        if !self.loader.is_busy() && !self.is_new_model && self.derived.activity().is_none() {
            self.files.check(self.controls.open, self.controls.orient, &self.wake);
        }
        let Some(history) = &mut self.history else { return };
        history.weld(self.controls.open.weld);
        let documents =
            self.controls.sides.map(|side| if side.original { history.original() } else { history.present() });
        self.derived.follow(gpu, documents, &self.controls);
        if let Some(built) = self.derived.built(&self.controls) {
            let survey = self.derived.survey(&self.controls);
            self.inspector.follow(gpu, built, survey, &self.controls);
            let is_on_disk = !history.has_unsaved_mesh() && Arc::ptr_eq(history.present(), &built.model.document);
            survey
                .filter(|_| is_on_disk)
                .into_iter()
                .for_each(|survey| self.files.mark(history.path(), Verdict::of(&survey.diagnosis)));
        }
        if (OpenOptions { weld: self.loaded_with.weld, ..self.controls.open }) != self.loaded_with
            && !self.loader.is_busy()
            && self.controls.dialog.is_none()
        {
            self.act(Action::Remake);
        }
    }

    fn progress(&self) -> Option<Progress> {
        let (label, fraction) = match self.monitor.stage() {
            _ if self.loader.is_busy() && self.loading == Load::Remake => ("Making the surface…", None),
            _ if self.lister.is_busy() => ("Searching…", None),
            Some(Stage::Surface) if self.loader.is_busy() => ("Making the surface…", None),
            Some(Stage::Weld) if self.loader.is_busy() => ("Welding…", None),
            _ if self.loader.is_busy() => ("Reading…", self.monitor.fraction()),
            _ if self.saver.is_busy() => ("Saving…", None),
            Some(Stage::Bake) if self.editor.is_busy() => ("Baking…", self.monitor.fraction()),
            _ if self.editor.is_busy() => ("Working…", self.monitor.fraction()),
            _ if self.derived.is_ranking() => ("Ranking the methods…", None),
            _ if self.inspector.is_busy() => ("Finding the faces…", None),
            _ => (self.derived.activity()?, None),
        };
        let can_be_stopped = !self.may_edit() || self.lister.is_busy() || self.derived.is_ranking();
        Some(Progress { label: label.into(), fraction, can_be_stopped })
    }
}
