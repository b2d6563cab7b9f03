//! What the window should draw, and the ways to keep that picture.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;

use super::{Content, Session};
use crate::app::follower::Same;
use crate::render::{Highlight, Scene, Shot};
use crate::view::{Look, RenderCommand};
use crate::{Document, formats};

/// All that the model's picture depends on.
#[derive(PartialEq)]
pub struct Subject {
    pub panes: Vec<(Same<Scene>, Look)>,
    pub highlights: Vec<Same<Highlight>>,
    pub shot: Shot,
}

impl Session {
    pub fn subject(&self, px_per_point: f32, largest_side: u32) -> Option<Subject> {
        let (panes, controls) = (self.derived.panes(&self.controls), &self.controls);
        let finding = self.derived.marked(controls).map(|marked| &marked.highlight);
        let shot = Shot {
            camera: controls.camera,
            settings: controls.drawn_settings(),
            divider: controls.divider.unwrap_or(1.0),
            size_px: self.size_px(px_per_point).map(|side| side.min(largest_side)),
            px_per_point,
            grid: controls.preferences.grid,
        };
        let highlights = self.inspector.highlights().chain(finding).cloned().map(Same).collect();
        (!panes.is_empty() && controls.viewport.is_positive()).then_some(Subject { panes, highlights, shot })
    }

    fn size_px(&self, px_per_point: f32) -> [u32; 2] {
        <[f32; 2]>::from(self.controls.viewport.size()).map(|points| ((points * px_per_point).round() as u32).max(1))
    }

    /// `render` cannot know edits made by hand, so an edited side is given as repaired.
    pub(super) fn render_command(&self, px_per_point: f32) -> Option<String> {
        let (history, controls) = (self.history.as_ref()?, &self.controls);
        let is_edited = |original: bool| !original && history.has_unsaved_mesh();
        let command = RenderCommand {
            file: history.path(),
            size_px: self.size_px(px_per_point),
            sides: controls.sides[..controls.side_count()]
                .iter()
                .map(|side| (side.look(), is_edited(side.original)))
                .collect(),
            divider: controls.divider,
            settings: controls.drawn_settings(),
            hidden: &controls.hidden,
            images: history.images(),
            camera: controls.camera,
            origin: history.original().mesh().origin,
            open: controls.open,
            orient: controls.orient,
        };
        Some(command.line())
    }

    pub fn wants_screenshot(&self) -> bool {
        self.screenshot.is_some()
    }

    pub fn save_screenshot(&mut self, picture: RgbaImage) {
        let write = move |document: Arc<Document>, path: &PathBuf| -> Result<_> {
            anyhow::ensure!(!document.is_at(path), "that is the open file itself; choose another name");
            Ok(formats::write_pixels(path, &picture.into()).map(|()| (Vec::new(), Content::Export))?)
        };
        if let Some(path) = self.screenshot.take() {
            self.write(path, write);
        }
    }
}
