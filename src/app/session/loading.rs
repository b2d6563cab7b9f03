//! Opening files, and reading them again when they change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use crate::app::file_list::FileList;
use crate::app::history::History;
use crate::app::watch::{Change, Watch};
use crate::sources::Source;
use crate::ui::{Action, Dialog};
use crate::view::ImageOptions;
use crate::{Document, OpenOptions, formats};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Load {
    /// Another model, for which the view starts afresh.
    Open,
    /// The same source with other options.
    Remake,
    /// The same file, changed on disk.
    Reload,
}

pub struct Loaded {
    document: Document,
    images: ImageOptions,
    /// `None` where the files were not read again, and the old watch goes on.
    watch: Option<Watch>,
}

impl Session {
    /// Folders are searched in the background.
    pub(super) fn open_all(&mut self, paths: Vec<PathBuf>) {
        self.lister.start(move || {
            let files: Vec<PathBuf> = paths.iter().flat_map(|path| formats::meshes_under(path)).flatten().collect();
            ensure!(!files.is_empty(), "no mesh files were found");
            Ok(files)
        });
    }

    pub(super) fn take_list(&mut self) -> Result<()> {
        if let Some(files) = self.lister.finished().transpose()? {
            let first = files[0].clone();
            self.files = FileList::new(files);
            self.act(Action::Open(first));
        }
        Ok(())
    }

    pub(super) fn open(&mut self, path: PathBuf) {
        self.files.move_to(&path);
        // What the command line gave holds for the first model. After that, a level suits only its own source.
        let images = self.first_images.take().unwrap_or_else(|| {
            (self.controls.open.source, self.monitor) = Default::default();
            ImageOptions::default()
        });
        self.read(Load::Open, path, images);
    }

    pub(super) fn reload(&mut self) {
        if let Some((path, images)) =
            self.history.as_ref().map(|history| (history.path().to_owned(), history.images().clone()))
        {
            self.monitor = Arc::default();
            self.read(Load::Reload, path, images);
        }
    }

    fn read(&mut self, why: Load, path: PathBuf, images: ImageOptions) {
        let monitor = self.monitor.clone();
        self.load(why, path.clone(), images, move |options| Document::open_with(&path, options, monitor));
    }

    pub(super) fn remake(&mut self) {
        if let Some((document, images)) =
            self.history.as_ref().map(|history| (history.original().clone(), history.images().clone()))
        {
            self.monitor = Arc::default();
            self.load(Load::Remake, document.path().to_owned(), images, move |options| document.remade(options));
        }
    }

    fn load(
        &mut self,
        why: Load,
        path: PathBuf,
        images: ImageOptions,
        open: impl FnOnce(OpenOptions) -> crate::Result<Document> + Send + 'static,
    ) {
        let (options, wake) = (self.controls.open, self.wake.clone());
        (self.loading, self.loaded_with) = (why, options);
        self.loader.start(move || {
            // Watched before they are read, so that a change in between is not missed.
            let mut watch = (why != Load::Remake).then(|| Watch::new(wake));
            let mut add = |file: &PathBuf| watch.iter_mut().for_each(|watch| watch.add(file));
            [Some(&path), images.normal_map.as_ref(), images.texture.as_ref()].into_iter().flatten().for_each(&mut add);
            let document = images.apply(open(options)?)?;
            document.side_files().iter().for_each(add);
            document.surface();
            // The panel shows a volume's histogram, and must not wait for it.
            if let Some(Source::Volume(volume)) = document.source() {
                volume.histogram();
            }
            Ok(Loaded { document, images, watch })
        });
    }

    pub(super) fn take_model(&mut self) -> Result<()> {
        match self.loader.finished() {
            // A newer request has made this one pointless.
            Some(_) if self.loader.is_busy() && self.loading != Load::Remake => {}
            Some(Ok(Loaded { document, images, watch })) => {
                self.notice = if self.loading == Load::Reload { "Reloaded".into() } else { String::new() };
                if self.loading == Load::Open {
                    self.controls.preferences.remember(document.path());
                    // A plane or a shell's number means nothing on another model, but the command line's hold for the first.
                    if self.history.is_some() {
                        (self.controls.hidden, self.controls.settings.section) = Default::default();
                    }
                    self.is_new_model = true;
                }
                (self.history, self.trouble) = (Some(History::new(document, images)), None);
                self.watch = watch.or(self.watch.take());
            }
            // It is likely half written, and will be tried again when it next changes.
            Some(Err(error)) if self.loading == Load::Reload => self.trouble = Some(format!("Not reloaded: {error:#}")),
            Some(Err(error)) => {
                self.restore_options();
                return Err(error);
            }
            None => {}
        }
        Ok(())
    }

    /// Sets the controls back to the options of the model that is shown.
    pub(super) fn restore_options(&mut self) {
        if let Some(history) = self.history.as_ref().filter(|_| !self.loader.is_busy()) {
            self.loaded_with = history.original().options();
            self.controls.open = OpenOptions { weld: self.controls.open.weld, ..self.loaded_with };
        }
    }

    /// Reloads a model whose files have changed. Returns when to look again, while they are being written.
    pub(super) fn follow_disk(&mut self) -> Option<Duration> {
        let is_busy =
            !self.may_edit() || self.saver.is_busy() || self.chooser.is_busy() || self.controls.dialog.is_some();
        match self.watch.as_mut().filter(|_| !is_busy)?.change() {
            Change::UnderWay(left) => return Some(left),
            Change::Done if self.edits().unsaved => self.controls.dialog = Some(Dialog::ChangedOnDisk),
            Change::Done => self.reload(),
            Change::None => {}
        }
        None
    }
}
