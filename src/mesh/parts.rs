//! The names that a file gives to runs of faces.

use std::ops::Range;
use std::sync::Arc;

use super::Shared;

/// Objects, groups or meshes, in order of face.
#[derive(Debug, Clone, Default)]
pub struct Parts {
    starts: Shared<(u32, Arc<str>)>,
}

impl Parts {
    /// Begins a part at `face`. Calls come in order of face.
    pub fn begin(&mut self, face: usize, name: Arc<str>) {
        let starts = Arc::make_mut(&mut self.starts);
        starts.pop_if(|last| last.0 as usize == face);
        starts.push((face as u32, name));
    }

    /// The name of a face's part, which may be empty.
    pub fn name_at(&self, face: usize) -> Arc<str> {
        let begun = &self.starts[..self.starts.partition_point(|start| start.0 as usize <= face)];
        begun.last().map(|start| start.1.clone()).unwrap_or_default()
    }

    /// The faces and name of each part, in a mesh of `count` faces.
    pub fn runs(&self, count: usize) -> impl Iterator<Item = (Range<usize>, Arc<str>)> + '_ {
        let starts = std::iter::once((0, Arc::default())).chain(self.starts.iter().cloned());
        let ends = self.starts.iter().map(|start| start.0 as usize).chain([count]);
        starts.zip(ends).map(|((start, name), end)| (start as usize..end, name)).filter(|run| !run.0.is_empty())
    }
}
