//! What is derived from the user's picks, and from the faults in the see-through view.

use std::sync::Arc;

use anyhow::Result;

use super::derived::Built;
use super::follower::{Follower, Same};
use super::worker::Wake;
use crate::Document;
use crate::diagnose::{self, Spot};
use crate::inspect::{Pick, Report, Selection};
use crate::render::{Gpu, Highlight, Tone};
use crate::survey::{Survey, is_fault};
use crate::ui::Controls;

struct Selected {
    faces: Arc<Vec<u32>>,
    /// A single face is outlined by the panels, which spares drawing the model again.
    highlight: Option<Arc<Highlight>>,
}

struct Faults {
    highlights: Vec<Arc<Highlight>>,
    spots: Vec<Spot>,
}

pub struct Inspector {
    reports: Follower<(Same<Built>, Pick), Option<Report>>,
    selections: Follower<(Same<Document>, Selection), Selected>,
    faults: Follower<Same<Survey>, Faults>,
}

impl Inspector {
    pub fn new(wake: &Wake) -> Self {
        Self {
            reports: Follower::new(wake.clone()),
            selections: Follower::new(wake.clone()),
            faults: Follower::new(wake.clone()),
        }
    }

    pub fn update(&mut self) -> Result<()> {
        self.reports.update().and(self.selections.update()).and(self.faults.update())
    }

    pub fn follow(&mut self, gpu: &Gpu, built: &Arc<Built>, survey: Option<&Arc<Survey>>, controls: &Controls) {
        match controls.pick() {
            Some(pick) => self.reports.want((Same(built.clone()), pick), |(Same(built), pick)| {
                Ok(Report::new(&built.model.document, *pick, built.recipe.normals, &built.scene.prepared.normals))
            }),
            None => self.reports.clear(),
        }
        let (document, device, orient) = (built.model.document.clone(), gpu.clone(), controls.orient);
        match controls.selection.clone() {
            Some(selection) => {
                self.selections.want((Same(document.clone()), selection), move |(Same(document), selection)| {
                    let faces = selection.faces(document, orient);
                    let is_outlined = faces.len() == 1 && matches!(selection, Selection::Picked(..));
                    let highlight = (!is_outlined)
                        .then(|| Arc::new(Highlight::new(&device, Tone::Selected, document.surface(), &faces, &[])));
                    Ok(Selected { faces: Arc::new(faces), highlight })
                })
            }
            None => self.selections.clear(),
        }
        let device = gpu.clone();
        match survey.filter(|_| controls.settings.see_through) {
            Some(survey) => self.faults.want(Same(survey.clone()), move |Same(survey)| {
                let (surface, diagnosis) = (document.surface(), &survey.diagnosis);
                let faults = diagnosis.findings.iter().filter(|finding| is_fault(finding.kind));
                Ok(Faults {
                    highlights: Highlight::of_faults(&device, surface, diagnosis).into_iter().map(Arc::new).collect(),
                    spots: faults.flat_map(|finding| diagnose::spots(surface, finding)).collect(),
                })
            }),
            None => self.faults.clear(),
        }
    }

    pub fn report(&self) -> Option<&Report> {
        self.reports.latest()?.as_ref()
    }

    /// The faces of just this selection, once they are known.
    pub fn faces(&self, document: &Arc<Document>, controls: &Controls) -> Option<&Arc<Vec<u32>>> {
        Some(&self.selections.get(&(Same(document.clone()), controls.selection.clone()?))?.faces)
    }

    pub fn fault_spots(&self) -> &[Spot] {
        self.faults.latest().map_or(&[], |faults| &faults.spots)
    }

    pub fn highlights(&self) -> impl Iterator<Item = &Arc<Highlight>> {
        let faults = self.faults.latest().into_iter().flat_map(|faults| &faults.highlights);
        faults.chain(self.selections.latest().and_then(|selected| selected.highlight.as_ref()))
    }

    pub fn is_busy(&self) -> bool {
        self.selections.is_busy() || self.faults.is_busy()
    }
}
