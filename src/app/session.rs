//! What the viewer has open, and what it does when asked. It knows no window.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Start;
use super::derived::Derived;
use super::file_dialog::{self, Choice};
use super::history::History;
use super::worker::{Wake, Worker};
use crate::error::printable;
use crate::normals::NormalOptions;
use crate::render::{Drawn, Gpu, Highlight, Overrides, Scene};
use crate::sources::Sample;
use crate::ui::{self, Action, Controls, Dialog, Edits, Progress, Purpose, Shown};
use crate::view::{Camera, CameraOptions};
use crate::{Document, Monitor, OpenOptions, Stage};

struct Written {
    /// The snapshot that is now on disk, unless it was only exported.
    saved: Option<Arc<Document>>,
    path: PathBuf,
    notes: Vec<String>,
}

pub struct Session {
    pub controls: Controls,
    quitting: bool,
    open_options: OpenOptions,
    camera_options: CameraOptions,
    history: Option<History>,
    derived: Derived,
    loader: Worker<Document>,
    /// Reports on the file that was last asked for.
    loading: Arc<Monitor>,
    chooser: Worker<(Purpose, Choice)>,
    repairer: Worker<Document>,
    saver: Worker<Written>,
    /// What the user was about to do when asked to save first.
    after_saving: Option<Action>,
    /// The outcome of the last repair or save.
    notice: String,
}

impl Session {
    /// Begins to read the first file at once, while the window is still being made.
    pub fn new(start: Start, monitor: Arc<Monitor>, wake: &Wake) -> Result<Self> {
        let mut session = Self {
            controls: Controls::new(start.normals, start.settings, start.orient),
            quitting: false,
            open_options: start.open,
            camera_options: start.camera,
            history: None,
            derived: Derived::new(Overrides::load(&start.images)?, wake),
            loader: Worker::new(wake.clone()),
            loading: monitor.clone(),
            chooser: Worker::new(wake.clone()),
            repairer: Worker::new(wake.clone()),
            saver: Worker::new(wake.clone()),
            after_saving: None,
            notice: String::new(),
        };
        session.load(start.files.first().cloned().unwrap_or_else(|| Sample::ALL[0].path()), monitor);
        Ok(session)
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
        match self.name().filter(|_| self.derived.built().is_some()) {
            Some(name) => format!("{name}{} - normalscope", if self.edits().unsaved { "*" } else { "" }),
            None => "normalscope".into(),
        }
    }

    pub fn picture(&self) -> Option<(&Arc<Scene>, Option<&Arc<Highlight>>)> {
        Some((&self.derived.built()?.scene, self.derived.marked(&self.controls).map(|marked| &marked.highlight)))
    }

    fn edits(&self) -> Edits {
        self.history.as_ref().map(History::state).unwrap_or_default()
    }

    /// Takes in finished work, shows the panels, and starts what they call for. Returns the viewport.
    pub fn frame(&mut self, ui: &mut egui::Ui, gpu: &Gpu, picture: egui::TextureId, drawn: Drawn) -> egui::Rect {
        if let Err(error) = [self.collect_views(), self.collect_files(), self.collect_edits(), gpu.check()]
            .into_iter()
            .collect::<Result<()>>()
        {
            (self.controls.dialog, self.after_saving, self.quitting) =
                (Some(Dialog::Error(format!("{error:#}"))), None, false);
        }
        self.follow(gpu);
        let shown = Shown {
            name: self.name().unwrap_or_default(),
            model: self.derived.built().map(|built| &built.model),
            diagnosis: self.derived.diagnosis(&self.controls).map(Arc::as_ref),
            spots: self.derived.marked(&self.controls).map(|marked| marked.spots.as_slice()),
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

    pub fn act(&mut self, action: Action) {
        match action {
            Action::Open(_) | Action::Quit if self.edits().unsaved => {
                self.controls.dialog = Some(Dialog::Unsaved(action))
            }
            Action::Open(_) | Action::Quit => self.leave(action),
            Action::DiscardAnd(next) => self.leave(*next),
            Action::SaveAnd(next) => {
                self.act(Action::Save);
                self.after_saving = Some(*next);
            }
            Action::Choose(purpose) => self.choose(purpose),
            Action::Fix => self.repair(),
            Action::Undo => self.step(History::undo),
            Action::Redo => self.step(History::redo),
            Action::Save => match self.history.as_ref().and_then(|history| history.target.clone()) {
                Some(path) if self.edits().unsaved => self.write(path, None),
                Some(_) => {}
                None => self.choose(Purpose::SaveAs),
            },
            Action::SaveAs(path) => self.write(path, None),
            Action::Export(path) => self.write(path, Some(self.controls.normals())),
            Action::Cancel => self.after_saving = None,
        }
    }

    fn leave(&mut self, action: Action) {
        match action {
            Action::Open(path) => self.load(path, Arc::default()),
            _ => self.quitting = true,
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

    fn choose(&mut self, purpose: Purpose) {
        let document = self.history.as_ref().map(History::present);
        if !self.chooser.is_busy() && (purpose == Purpose::Open || document.is_some()) {
            self.after_saving = None;
            let dialog = file_dialog::open(purpose, document.map(Arc::as_ref));
            self.chooser.start(move || Ok((purpose, dialog())));
        }
    }

    /// While another file is being read, the present one is about to go and must not gain edits.
    fn may_edit(&self) -> bool {
        !self.loader.is_busy() && !self.repairer.is_busy()
    }

    fn repair(&mut self) {
        let (Some(history), Some(built), Some(diagnosis)) =
            (&self.history, self.derived.built(), self.derived.diagnosis(&self.controls))
        else {
            return;
        };
        if self.may_edit() && Arc::ptr_eq(history.present(), &built.model.document) && !diagnosis.repair.is_empty() {
            let (document, diagnosis) = (history.present().clone(), diagnosis.clone());
            self.repairer.start(move || Ok(document.repaired(&diagnosis)));
        }
    }

    fn step(&mut self, step: fn(&mut History)) {
        if self.may_edit() {
            self.history.as_mut().map(step);
            (self.controls.show_original, self.notice) = (false, String::new());
        }
    }

    /// Saves the edits or, given normals, exports.
    fn write(&mut self, path: PathBuf, exported: Option<NormalOptions>) {
        // A worker drops jobs that pile up, which must never happen to a save.
        if self.saver.is_busy() {
            self.controls.dialog =
                Some(Dialog::Error("The last save is still under way. Save again when it is done.".into()));
        } else if let Some(document) = self.history.as_ref().map(|history| history.present().clone()) {
            self.saver.start(move || {
                let notes = exported.map_or_else(|| document.save(&path), |normals| document.export(&path, normals))?;
                Ok(Written { saved: exported.is_none().then_some(document), path, notes })
            });
        }
    }

    fn collect_views(&mut self) -> Result<()> {
        let before = self.derived.built().map(|built| built.model.document.clone());
        let updated = self.derived.update();
        if let Some(now) = self.derived.built().map(|built| &built.model.document)
            && before.is_none_or(|before| !before.same_origin(now))
        {
            self.controls.reset_for_new_model(Camera::new(self.camera_options, now.mesh().up));
        }
        updated
    }

    fn collect_files(&mut self) -> Result<()> {
        match self.chooser.finished().transpose()? {
            Some((purpose, Choice::Path(path))) => self.act(purpose.action(path)),
            Some((purpose, Choice::Unavailable)) => {
                self.controls.dialog = Some(Dialog::TypePath(purpose, String::new()))
            }
            Some((_, Choice::Cancelled)) => self.act(Action::Cancel),
            None => {}
        }
        if let Some(document) = self.loader.finished().transpose()? {
            (self.history, self.notice) = (Some(History::new(document)), String::new());
        }
        Ok(())
    }

    fn collect_edits(&mut self) -> Result<()> {
        let Some(history) = &mut self.history else { return Ok(()) };
        if let Some(repaired) =
            self.repairer.finished().transpose()?.filter(|repaired| repaired.same_origin(history.original()))
        {
            self.notice = format!("Fix {}", repaired.changes());
            history.push(repaired);
        }
        if let Some(Written { saved, path, notes }) = self.saver.finished().transpose()? {
            let verb = if saved.is_some() { "Saved" } else { "Exported" };
            self.notice = [format!("{verb} {}", printable(&path.to_string_lossy()))]
                .into_iter()
                .chain(notes)
                .collect::<Vec<_>>()
                .join("; ");
            saved.into_iter().for_each(|document| history.mark_saved(document, path.clone()));
            self.after_saving.take().into_iter().for_each(|next| self.act(next));
        }
        Ok(())
    }

    fn follow(&mut self, gpu: &Gpu) {
        if let Some(history) = &self.history {
            let document = if self.controls.show_original { history.original() } else { history.present() };
            self.derived.follow(gpu, document, &self.controls);
        }
    }

    fn progress(&self) -> Option<Progress> {
        let (label, fraction) = match self.loading.stage() {
            Some(Stage::Weld) if self.loader.is_busy() => ("Welding…", None),
            _ if self.loader.is_busy() => ("Reading…", self.loading.fraction()),
            _ if self.saver.is_busy() => ("Saving…", None),
            _ if self.repairer.is_busy() => ("Repairing…", None),
            _ => (self.derived.activity()?, None),
        };
        Some(Progress { label: label.into(), fraction })
    }
}
