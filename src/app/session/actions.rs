//! What the session does when it is asked.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Content, Session, Written};
use crate::app::edits::{self, Edited};
use crate::app::file_dialog;
use crate::app::history::History;
use crate::mesh::Image;
use crate::ui::{Action, Dialog, Purpose};
use crate::{Document, Monitor, OpenOptions, formats};

impl Session {
    pub fn act(&mut self, action: Action) {
        let normals = self.controls.side().look().normals;
        match action {
            Action::Open(_) | Action::Remake | Action::Quit if self.edits().unsaved => {
                self.controls.dialog = Some(Dialog::Unsaved(action))
            }
            Action::Open(_) | Action::Remake | Action::Quit => self.leave(action),
            Action::DiscardAnd(next) => self.leave(*next),
            Action::SaveAnd(next) => {
                self.save();
                self.after_saving = Some(*next);
            }
            Action::Cancel => {
                (self.after_saving, self.controls.open) =
                    (None, OpenOptions { weld: self.controls.open.weld, ..self.loaded_with })
            }
            Action::Choose(purpose) => self.choose(purpose),
            Action::Drop(path) if formats::is_image(&path) && self.history.is_some() => {
                self.act(Action::TryImage(path))
            }
            Action::Drop(path) => self.act(Action::Open(path)),

            Action::Fix => self.repair(),
            Action::KeepNormals => self.edit(move |document, _| edits::keep_normals(document, normals)),
            Action::BoxUvs => self.edit(|document, _| edits::box_uvs(document)),
            Action::TryImage(path) => self.edit(move |document, _| edits::try_image(document, &path)),
            Action::ConvertMap(conversion) => self
                .chosen_map()
                .into_iter()
                .for_each(|map| self.edit(move |document, _| edits::convert_map(document, &map, conversion))),
            Action::MapFromHeight(path, options) => {
                self.edit(move |document, _| edits::map_from_height(document, &path, options))
            }
            Action::Bake(path, options) => {
                self.edit(move |document, monitor| edits::bake(document, &path, normals, options, monitor))
            }
            Action::Undo => self.step(History::undo),
            Action::Redo => self.step(History::redo),

            Action::Save => self.save(),
            Action::SaveAs(path) => {
                self.write(path, |document, path| Ok((document.save(path)?, Content::Model(document))))
            }
            Action::Export(path) => {
                self.write(path, move |document, path| Ok((document.export(path, normals)?, Content::Export)))
            }
            Action::SaveMap(path) => self.chosen_map().into_iter().for_each(|map| {
                self.write(path.clone(), move |_, path| {
                    Ok(formats::write_pixels(path, edits::pixels(&map)?).map(|()| (Vec::new(), Content::Map(map)))?)
                });
            }),
        }
    }

    /// Does what drops the present model.
    fn leave(&mut self, action: Action) {
        match (action, self.history.as_ref().map(|history| history.original().clone())) {
            (Action::Open(path), _) => {
                // A level or a height suits only the source that it was set for.
                self.controls.open.source = Default::default();
                self.monitor = Arc::default();
                let (options, monitor) = (self.controls.open, self.monitor.clone());
                self.load(move || Document::open_with(&path, options, monitor));
            }
            (Action::Remake, Some(document)) => {
                let options = self.controls.open;
                self.load(move || document.remade(options));
            }
            (action, _) => self.quitting = action == Action::Quit,
        }
    }

    fn choose(&mut self, purpose: Purpose) {
        let document = self.history.as_ref().map(History::present);
        if !self.chooser.is_busy() && (purpose == Purpose::Open || document.is_some()) {
            let dialog = file_dialog::open(purpose, document.map(Arc::as_ref), self.chosen_map().as_deref());
            self.after_saving = None;
            self.chooser.start(move || Ok((purpose, dialog())));
        }
    }

    fn chosen_map(&self) -> Option<Arc<Image>> {
        Some(self.derived.built(&self.controls)?.model.maps.get(self.controls.map)?.image.clone())
    }

    /// While another file is being read, the present one is about to go and must not gain edits.
    fn may_edit(&self) -> bool {
        !self.loader.is_busy() && !self.editor.is_busy()
    }

    fn edit(&mut self, job: impl FnOnce(&Document, Arc<Monitor>) -> Result<Edited> + Send + 'static) {
        if let Some(document) =
            self.history.as_ref().filter(|_| self.may_edit()).map(|history| history.present().clone())
        {
            (self.monitor, self.controls.side_mut().original) = (Arc::default(), false);
            let monitor = self.monitor.clone();
            self.editor.start(move || job(&document, monitor));
        }
    }

    fn repair(&mut self) {
        let shows_present = self
            .history
            .as_ref()
            .zip(self.derived.built(&self.controls))
            .is_some_and(|(history, built)| Arc::ptr_eq(history.present(), &built.model.document));
        if let Some(diagnosis) = self
            .derived
            .diagnosis(&self.controls)
            .filter(|diagnosis| shows_present && !diagnosis.repair.is_empty())
            .cloned()
        {
            self.edit(move |document, _| edits::repair(document, &diagnosis));
        }
    }

    fn step(&mut self, step: fn(&mut History)) {
        if self.may_edit() {
            self.history.as_mut().map(step);
            (self.controls.side_mut().original, self.notice) = (false, String::new());
        }
    }

    /// Saves the mesh's edits, or else asks where a new map should go.
    fn save(&mut self) {
        let Some(history) = &self.history else { return };
        let maps = self.derived.built(&self.controls).map_or(&[][..], |built| &built.model.maps);
        let unsaved_map =
            history.unsaved_map().and_then(|unsaved| maps.iter().position(|map| Arc::ptr_eq(&map.image, unsaved)));
        match (history.target.clone(), unsaved_map) {
            (Some(path), _) if history.has_unsaved_mesh() => self.act(Action::SaveAs(path)),
            (_, Some(map)) if !history.has_unsaved_mesh() => {
                self.controls.map = map;
                self.choose(Purpose::SaveMap);
            }
            (None, _) => self.choose(Purpose::SaveAs),
            _ => {}
        }
    }

    fn write(
        &mut self,
        path: PathBuf,
        job: impl FnOnce(Arc<Document>, &PathBuf) -> Result<(Vec<String>, Content)> + Send + 'static,
    ) {
        // A worker drops jobs that pile up, which must never happen to a save.
        if self.saver.is_busy() {
            self.controls.dialog =
                Some(Dialog::Error("The last save is still under way. Save again when it is done.".into()));
        } else if let Some(document) = self.history.as_ref().map(|history| history.present().clone()) {
            self.saver.start(move || job(document, &path).map(|(notes, content)| Written { content, path, notes }));
        }
    }
}
