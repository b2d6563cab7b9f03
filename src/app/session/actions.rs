//! What the session does when it is asked.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Content, Session, Written};
use crate::app::edits::{self, Edited};
use crate::app::file_dialog;
use crate::app::history::History;
use crate::inspect::{Reach, Selection};
use crate::mesh::Image;
use crate::ui::{Action, Dialog, Purpose};
use crate::{Document, Monitor, Stage, formats};

impl Session {
    pub fn act(&mut self, action: Action) {
        let normals = self.controls.side().look().normals;
        match action {
            Action::Open(path) if path.is_dir() => self.open_all(vec![path]),
            Action::Open(_) | Action::Remake | Action::Quit if self.edits().unsaved => {
                self.controls.dialog = Some(Dialog::Unsaved(action))
            }
            Action::Open(_) | Action::Remake | Action::Quit => self.leave(action),
            Action::DiscardAnd(next) => self.leave(*next),
            Action::SaveAnd(next) => {
                self.save();
                self.after_saving = Some(*next);
            }
            Action::Reload => self.reload(),
            Action::Cancel => {
                self.after_saving = None;
                self.restore_options();
            }
            Action::Stop => self.stop(),
            Action::Choose(purpose) => self.choose(purpose),
            Action::Drop(paths) => match paths.as_slice() {
                [only] if formats::is_image(only) && self.history.is_some() => self.act(Action::TryImage(only.clone())),
                [only] => self.act(Action::Open(only.clone())),
                _ => self.open_all(paths),
            },
            Action::Click(place, click) => {
                if let Some(document) = self.derived.built(&self.controls).map(|built| built.model.document.clone()) {
                    let sight = self.controls.sight();
                    self.picker.start(move || {
                        Ok((click, document.monitor().time(Stage::Pick, || sight.pick(&document, place))))
                    });
                }
            }
            Action::Screenshot(path) => self.screenshot = Some(path),
            Action::CopyCommand => self.notice = "The render command is on the clipboard".into(),

            Action::Reverse => {
                let faces =
                    self.present_on_screen().and_then(|document| self.inspector.faces(document, &self.controls));
                if let Some(faces) = faces.filter(|faces| !faces.is_empty()).cloned() {
                    // A patch, or the backs in view, would be other faces once these are turned.
                    self.controls
                        .selection
                        .take_if(|selection| !matches!(selection, Selection::Picked(_, Reach::Face | Reach::Shell)));
                    self.edit(move |document, _| edits::reverse(document, &faces));
                }
            }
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
        match action {
            Action::Open(path) => self.open(path),
            Action::Remake => self.remake(),
            action => self.quitting = action == Action::Quit,
        }
    }

    fn stop(&mut self) {
        if self.may_edit() {
            self.lister.abandon();
            self.controls.ranks_methods = false;
        } else {
            self.monitor.cancel();
            self.loader.abandon();
            self.editor.abandon();
            self.restore_options();
        }
    }

    fn choose(&mut self, purpose: Purpose) {
        let document = self.history.as_ref().map(History::present);
        if !self.chooser.is_busy() && (matches!(purpose, Purpose::Open | Purpose::OpenFolder) || document.is_some()) {
            let dialog = file_dialog::open(purpose, document.map(Arc::as_ref), self.chosen_map().as_deref());
            self.after_saving = None;
            self.chooser.start(move || Ok((purpose, dialog())));
        }
    }

    fn chosen_map(&self) -> Option<Arc<Image>> {
        Some(self.derived.built(&self.controls)?.model.maps.get(self.controls.map)?.image.clone())
    }

    /// While another file is being read, the present one is about to go and must not gain edits.
    pub(super) fn may_edit(&self) -> bool {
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

    /// The present snapshot, if it is the one that the user is looking at.
    fn present_on_screen(&self) -> Option<&Arc<Document>> {
        let present = self.history.as_ref()?.present();
        Arc::ptr_eq(present, &self.derived.built(&self.controls)?.model.document).then_some(present)
    }

    fn repair(&mut self) {
        let survey = self.present_on_screen().and(self.derived.survey(&self.controls));
        if let Some(survey) = survey.filter(|survey| !survey.diagnosis.repair.is_empty()).cloned() {
            self.edit(move |document, _| edits::repair(document, &survey.diagnosis));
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

    pub(super) fn write(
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
