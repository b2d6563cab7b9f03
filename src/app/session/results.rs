//! Taking in the work that has finished since the last frame.

use anyhow::Result;

use super::{Content, Session, Written};
use crate::app::file_dialog::Choice;
use crate::app::history::History;
use crate::error::printable;
use crate::ui::{Action, Dialog};
use crate::view::Camera;

impl Session {
    pub(super) fn take_results(&mut self) -> Result<()> {
        self.take_scenes().and(self.take_choice()).and(self.take_model()).and(self.take_edit()).and(self.take_save())
    }

    /// The camera starts afresh with another file, and stays when the same one is made again.
    fn take_scenes(&mut self) -> Result<()> {
        let before = self.derived.first().map(|built| built.model.document.clone());
        let updated = self.derived.update();
        if let Some(now) = self.derived.first().map(|built| &built.model.document)
            && before.is_none_or(|before| before.path() != now.path())
        {
            self.controls.reset_for_new_model(Camera::new(self.camera_options, now.mesh().up));
        }
        updated
    }

    fn take_choice(&mut self) -> Result<()> {
        match self.chooser.finished().transpose()? {
            Some((purpose, Choice::Path(path))) => self.act(purpose.action(path)),
            Some((purpose, Choice::Unavailable)) => {
                self.controls.dialog = Some(Dialog::TypePath(purpose, String::new()))
            }
            Some((_, Choice::Cancelled)) => self.act(Action::Cancel),
            None => {}
        }
        Ok(())
    }

    fn take_model(&mut self) -> Result<()> {
        if let Some(document) = self.loader.finished().transpose()? {
            (self.history, self.notice) = (Some(History::new(document)), String::new());
        }
        Ok(())
    }

    fn take_edit(&mut self) -> Result<()> {
        let edited = self.editor.finished().transpose()?.zip(self.history.as_mut());
        if let Some((mut edited, history)) =
            edited.filter(|(edited, history)| edited.document.same_origin(history.original()))
        {
            self.notice = std::mem::take(&mut edited.notice);
            history.push(edited);
        }
        Ok(())
    }

    fn take_save(&mut self) -> Result<()> {
        let Some((Written { content, path, notes }, history)) =
            self.saver.finished().transpose()?.zip(self.history.as_mut())
        else {
            return Ok(());
        };
        self.notice = [format!("Wrote {}", printable(&path.to_string_lossy()))]
            .into_iter()
            .chain(notes)
            .collect::<Vec<_>>()
            .join("; ");
        match content {
            Content::Model(document) => history.mark_saved(&document, path),
            Content::Map(map) => history.mark_map_saved(&map),
            Content::Export => {}
        }
        self.after_saving.take().into_iter().for_each(|next| self.act(next));
        Ok(())
    }
}
