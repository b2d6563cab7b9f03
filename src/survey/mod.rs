//! What the viewer knows of a snapshot once it has been diagnosed.

mod coarser;
mod outline;

use std::sync::OnceLock;

use crate::diagnose::{Diagnosis, Kind, Severity};
use crate::mesh::Mesh;
use crate::topology::Surface;
pub use coarser::{CoarseTriangle, Level};
pub use outline::{Form, Hidden, Outline, Tally};

pub struct Survey {
    pub diagnosis: Diagnosis,
    pub outline: Outline,
    marks: Vec<Marks>,
    faults: Marks,
    levels: OnceLock<Vec<Level>>,
}

/// The kinds of finding that name a face.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Marks(u32);

impl Marks {
    fn of(kinds: impl IntoIterator<Item = Kind>) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u32))
    }

    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    fn among(self, others: Self) -> Option<Self> {
        Some(Self(self.0 & others.0)).filter(|both| both.0 != 0)
    }
}

/// Whether a finding is at a place on the model and is known to be wrong there.
pub fn is_fault(kind: Kind) -> bool {
    kind.severity() != Severity::Note && kind != Kind::UncertainOrientation
}

impl Survey {
    pub fn new(mesh: &Mesh, surface: &Surface, diagnosis: Diagnosis) -> Self {
        let mut marks = vec![Marks::default(); mesh.polygons.len()];
        for finding in &diagnosis.findings {
            finding.faces.iter().for_each(|&face| marks[face as usize].0 |= Marks::of([finding.kind]).0);
        }
        let faults = Marks::of(diagnosis.findings.iter().map(|finding| finding.kind).filter(|&kind| is_fault(kind)));
        let outline = Outline::new(mesh, surface, &marks, faults);
        Self { diagnosis, outline, marks, faults, levels: OnceLock::new() }
    }

    pub fn marks(&self, face: usize) -> Marks {
        self.marks[face]
    }

    pub fn is_faulty(&self, face: usize) -> bool {
        self.marks[face].among(self.faults).is_some()
    }

    /// Whether the back of this face lies inside material, where only a cut can show it.
    #[inline]
    pub fn bounds_material(&self, face: usize) -> bool {
        !self.marks[face].has(Kind::InvertedFaces)
            && matches!(self.outline.shell_of(face).form, Form::Solid | Form::Cavity)
    }

    /// Ever coarser copies of the surface that was surveyed. A small one has none.
    pub fn levels(&self, surface: &Surface) -> &[Level] {
        // A hole shows red as surely as an inverted face does.
        let kept = Marks(self.faults.0 | Marks::of([Kind::OpenEdges]).0);
        self.levels.get_or_init(|| coarser::levels(surface, |face| self.marks[face].among(kept)))
    }

    pub fn has_levels(&self) -> bool {
        self.levels.get().is_some()
    }
}
