//! Taking in the work that has finished since the last frame.

use anyhow::Result;

use super::{Content, Session, Written};
use crate::app::file_dialog::Choice;
use crate::error::printable_path;
use crate::ui::{Action, Click, Dialog};
use crate::view::Camera;

impl Session {
    pub(super) fn take_results(&mut self) -> Result<()> {
        let shown = self.take_scenes().and(self.inspector.update()).and(self.take_pick());
        shown
            .and(self.take_choice())
            .and(self.take_list())
            .and(self.take_model())
            .and(self.take_edit())
            .and(self.take_save())
    }

    /// The camera starts afresh with another file, and stays when the same one is made or read again.
    fn take_scenes(&mut self) -> Result<()> {
        let origin_before = self.derived.first().map(|built| built.model.document.mesh().origin);
        let updated = self.derived.update();
        let Some(now) = self.derived.first().map(|built| &built.model.document) else { return updated };
        let origin = now.mesh().origin;
        if self.is_new_model && self.history.as_ref().is_some_and(|history| history.original().same_origin(now)) {
            let (mut camera, pose) =
                (Camera::new(self.camera_options, now.mesh().up), self.camera_options.camera.take());
            pose.into_iter().for_each(|pose| camera.take_pose(pose, origin));
            self.controls.reset_for_new_model(camera, pose.is_some());
            self.is_new_model = false;
        } else {
            self.controls.camera.target += origin_before.unwrap_or(origin) - origin;
        }
        updated
    }

    fn take_pick(&mut self) -> Result<()> {
        match self.picker.finished().transpose()? {
            Some((Click::Pivot, Some(hit))) => self.controls.fly(|camera| camera.pivot_on(hit.point)),
            Some((click, hit)) => self.controls.take_pick(hit.map(|hit| hit.pick), click == Click::Add),
            None => {}
        }
        Ok(())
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

    fn take_edit(&mut self) -> Result<()> {
        let edited = self.editor.finished().transpose()?.zip(self.history.as_mut());
        if let Some((mut edited, history)) =
            edited.filter(|(edited, history)| edited.document.same_origin(history.original()))
        {
            self.notice = std::mem::take(&mut edited.notice);
            let tried = [&edited.tried.normal_map, &edited.tried.texture].into_iter().flatten();
            self.watch.iter_mut().zip(tried).for_each(|(watch, file)| watch.add(file));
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
        self.notice =
            [format!("Wrote {}", printable_path(&path))].into_iter().chain(notes).collect::<Vec<_>>().join("; ");
        match content {
            Content::Model(document) => {
                if let Some(watch) = self.watch.as_mut().filter(|_| document.same_origin(history.original())) {
                    watch.remove(history.path());
                    watch.add(&path);
                }
                history.mark_saved(&document, path);
            }
            Content::Map(map) => history.mark_map_saved(&map),
            Content::Export => {}
        }
        self.after_saving.take().into_iter().for_each(|next| self.act(next));
        Ok(())
    }
}
