//! The snapshots of one open file, for undo and redo, and which of them is on disk.

use std::path::PathBuf;
use std::sync::Arc;

use crate::Document;
use crate::ui::Edits;

pub struct History {
    snapshots: Vec<Arc<Document>>,
    present: usize,
    saved: Arc<Document>,
    /// Where Save writes. A built-in model or an FBX has no such place until Save As gives it one.
    pub target: Option<PathBuf>,
}

impl History {
    pub fn new(document: Document) -> Self {
        let document = Arc::new(document);
        let target = document.format().filter(|format| format.can_be_patched()).map(|_| document.path().to_owned());
        Self { snapshots: vec![document.clone()], present: 0, saved: document, target }
    }

    pub fn present(&self) -> &Arc<Document> {
        &self.snapshots[self.present]
    }

    pub fn original(&self) -> &Arc<Document> {
        &self.snapshots[0]
    }

    pub fn push(&mut self, document: Document) {
        self.snapshots.truncate(self.present + 1);
        self.snapshots.push(Arc::new(document));
        self.present += 1;
    }

    pub fn undo(&mut self) {
        self.present = self.present.saturating_sub(1);
    }

    pub fn redo(&mut self) {
        self.present = (self.present + 1).min(self.snapshots.len() - 1);
    }

    pub fn mark_saved(&mut self, document: Arc<Document>, path: PathBuf) {
        if document.same_origin(self.original()) {
            (self.saved, self.target) = (document, Some(path));
        }
    }

    pub fn state(&self) -> Edits {
        Edits {
            can_undo: self.present > 0,
            can_redo: self.present + 1 < self.snapshots.len(),
            unsaved: !Arc::ptr_eq(self.present(), &self.saved),
        }
    }
}
