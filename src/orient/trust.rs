//! How far the file's own winding can be believed, and the verdicts that the sky alone settles.

use super::{Model, Verdict, Vote};

/// The contrast at which a vote says something about the file. A hemisphere has a third.
const TELLING: f64 = 0.3;
/// The contrast that it takes to turn a consistent patch in a file that is otherwise right.
const OVERWHELMING: f64 = 0.7;

pub struct Trust {
    /// Of the area whose side is evident: 1 if all is wound rightly, −1 if none is.
    pub rightness: f64,
    /// Faces are reversed at random so often that a patch's majority means little.
    pub scrambled: bool,
}

impl Trust {
    /// Leaves out rooms, which the sky misjudges.
    pub fn new(model: &Model, votes: &[Vote], rooms: &[(usize, Verdict)]) -> Self {
        let (mut right, mut evident, mut dissenters, mut faces) = (0.0, 0.0, 0, 0);
        for (patch, (shape, vote)) in model.shapes.iter().zip(votes).enumerate() {
            let weight = match rooms.binary_search_by_key(&patch, |room| room.0) {
                Ok(_) => 0.0,
                Err(_) if shape.closed => shape.area * shape.volume.signum(),
                Err(_) if is_telling(*vote) => shape.area * vote.exposure() * vote.contrast().signum(),
                Err(_) => 0.0,
            };
            (right, evident) = (right + weight * shape.unanimity(), evident + weight.abs());
            if shape.faces >= 8 {
                (dissenters, faces) =
                    (dissenters + shape.dissenters.min(shape.faces - shape.dissenters), faces + shape.faces);
            }
        }
        let rightness = if evident > 0.0 { right / evident } else { 1.0 };
        // In a soup of single faces there are no neighbours to disagree with.
        let is_soup = 2 * faces < model.patches.of_face.len() && model.shapes.len() >= 8;
        Self { rightness, scrambled: if is_soup { rightness.abs() < 0.4 } else { 10 * dissenters > 3 * faces } }
    }

    /// How strongly evidence must speak against the winding of most of a patch to turn it.
    pub fn inertia(&self, model: &Model, patch: usize) -> f64 {
        let unanimity = model.shapes[patch].unanimity();
        let is_flat = model.shapes[patch].roundness().abs() < 0.01;
        if is_flat
            && self.rightness > 0.8
            && model.mesh.material(model.patches.faces(patch)[0] as usize).is_some_and(|material| material.double_sided)
        {
            // A card that is meant to be seen from both sides has no wrong one.
            2.0 * unanimity
        } else if model.patches.non_orientable[patch] {
            OVERWHELMING
        } else if self.scrambled {
            0.02 * unanimity
        } else {
            (OVERWHELMING * self.rightness.max(0.0).powi(2)).max(TELLING) * unanimity
        }
    }

    pub fn by_sky(&self, model: &Model, patch: usize, vote: Vote) -> Option<Verdict> {
        let settled = is_telling(vote) && (vote.contrast() > 0.0 || -vote.contrast() > self.inertia(model, patch));
        settled.then(|| Verdict::turn_if(vote.contrast() < 0.0))
    }
}

pub fn is_telling(vote: Vote) -> bool {
    vote.is_significant() && vote.contrast().abs() >= TELLING
}
