//! The snapshots of one open file, for undo and redo, and which of them is on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::edits::Edited;
use crate::Document;
use crate::mesh::{Edit, Image};
use crate::topology::Weld;
use crate::ui::Edits;
use crate::view::ImageOptions;

pub struct History {
    snapshots: Vec<Arc<Document>>,
    /// By snapshot: the image files that are shown in place of the model's own.
    images: Vec<ImageOptions>,
    present: usize,
    saved: Arc<Edit>,
    /// Maps that were made here and are in no file yet.
    unsaved_maps: Vec<Arc<Image>>,
    /// Where Save writes. A model that cannot be patched has no such place until Save As gives it one.
    pub target: Option<PathBuf>,
}

impl History {
    pub fn new(document: Document, images: ImageOptions) -> Self {
        let target = document.format().filter(|format| format.can_be_patched()).map(|_| document.path().to_owned());
        Self {
            saved: document.edit().clone(),
            snapshots: vec![Arc::new(document)],
            images: vec![images],
            present: 0,
            unsaved_maps: Vec::new(),
            target,
        }
    }

    pub fn present(&self) -> &Arc<Document> {
        &self.snapshots[self.present]
    }

    pub fn original(&self) -> &Arc<Document> {
        &self.snapshots[0]
    }

    pub fn images(&self) -> &ImageOptions {
        &self.images[self.present]
    }

    /// The file that it was last read from or saved to.
    pub fn path(&self) -> &Path {
        self.target.as_deref().unwrap_or(self.original().path())
    }

    pub fn push(&mut self, edited: Edited) {
        let (ImageOptions { normal_map, texture, box_uvs }, tried) = (self.images().clone(), edited.tried);
        self.images.truncate(self.present + 1);
        self.images.push(ImageOptions {
            normal_map: tried.normal_map.or(normal_map),
            texture: tried.texture.or(texture),
            box_uvs: tried.box_uvs || box_uvs,
        });
        self.snapshots.truncate(self.present + 1);
        self.snapshots.push(Arc::new(edited.document));
        self.unsaved_maps.extend(edited.new_map);
        self.present += 1;
    }

    pub fn undo(&mut self) {
        self.present = self.present.saturating_sub(1);
    }

    pub fn redo(&mut self) {
        self.present = (self.present + 1).min(self.snapshots.len() - 1);
    }

    /// Welding is no edit: it holds for all the snapshots.
    pub fn weld(&mut self, weld: Weld) {
        for snapshot in self.snapshots.iter_mut().filter(|snapshot| snapshot.options().weld != weld) {
            *snapshot = Arc::new(snapshot.rewelded(weld));
        }
    }

    pub fn mark_saved(&mut self, document: &Document, path: PathBuf) {
        if document.same_origin(self.original()) {
            (self.saved, self.target) = (document.edit().clone(), Some(path));
        }
    }

    pub fn mark_map_saved(&mut self, map: &Arc<Image>) {
        self.unsaved_maps.retain(|other| !Arc::ptr_eq(other, map));
    }

    /// A map on the present model that would be lost.
    pub fn unsaved_map(&self) -> Option<&Arc<Image>> {
        self.unsaved_maps.iter().find(|map| self.present().uses_normal_map(map))
    }

    pub fn state(&self) -> Edits {
        Edits {
            can_undo: self.present > 0,
            can_redo: self.present + 1 < self.snapshots.len(),
            unsaved: self.has_unsaved_mesh() || self.unsaved_map().is_some(),
        }
    }

    pub fn has_unsaved_mesh(&self) -> bool {
        let edit = self.present().edit();
        !(Arc::ptr_eq(edit, &self.saved) || edit.is_empty() && self.saved.is_empty())
    }
}
