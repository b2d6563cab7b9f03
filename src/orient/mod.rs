//! Which way each face should point. `docs/repair.md` explains the rules.
//!
//! One winding is spread over each patch, and then each patch is kept or turned by the evidence
//! that it offers: volume if it is closed, and otherwise the sky that each side sees, after
//! Takayama, Jacobson, Kavan and Sorkine-Hornung, "A simple method for correcting facet
//! orientations in polygon meshes based on ray casting", 2014.

mod coincident;
mod hidden;
mod model;
mod rooms;
mod sampling;
mod shells;
mod sky;
mod splits;
mod trust;

use std::sync::OnceLock;

use crate::mesh::Mesh;
use crate::rays::Rays;
use crate::topology::{Connectivity, Surface};
use model::Model;
use sky::Vote;
use trust::Trust;

/// What a closed shell inside a solid should be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Nested {
    /// A cavity stays a cavity, and a solid stays a solid
    #[default]
    Keep,
    /// Every shell inside a solid is a cavity, and faces inward
    Cavities,
}

/// What the user knows about a model that its geometry cannot tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Orientation"))]
pub struct OrientOptions {
    /// What a closed shell inside a solid should be
    #[cfg_attr(feature = "app", arg(long, value_enum, default_value_t))]
    pub nested: Nested,
    /// The model is a room, seen from inside: its outermost shell faces inward
    #[cfg_attr(feature = "app", arg(long))]
    pub interior: bool,
}

/// The outcome. Lists of faces are in order.
pub(crate) struct Orientation {
    /// By face: whether it should be reversed.
    pub reversed: Vec<bool>,
    /// All the parts are closed, so nothing was estimated and a second look would agree.
    pub exact: bool,
    /// Left as they are, for want of evidence.
    pub uncertain: Vec<u32>,
    pub non_orientable: Vec<u32>,
    /// The faces of solids that lie inside solids, and the number of such shells.
    pub nested: (Vec<u32>, usize),
}

/// What becomes of a patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// Most of its area is wound rightly.
    Keep,
    Turn,
    /// There is too little evidence, so it follows most of its area.
    Uncertain,
}

impl Verdict {
    fn turn_if(turn: bool) -> Self {
        if turn { Self::Turn } else { Self::Keep }
    }
}

/// What stays true of a surface however its faces are wound, kept for a second look at it.
#[derive(Default)]
pub(crate) struct Orienter {
    rays: OnceLock<Rays>,
    votes: sky::Memory,
}

impl Orienter {
    /// Every call must be for the same surface, apart from the windings.
    pub fn orient(
        &mut self,
        mesh: &Mesh,
        surface: &Surface,
        connectivity: &Connectivity,
        options: OrientOptions,
    ) -> Orientation {
        let model = &Model::new(mesh, surface, connectivity, &self.rays);
        let (votes, surroundings) = self.votes.recall(model);
        let votes = &votes;
        let rooms = rooms::find(model, votes, &Trust::new(model, votes, &[]), options.interior);
        let trust = Trust::new(model, votes, &rooms);
        let mut verdicts: Vec<_> = (0..votes.len()).map(|patch| trust.by_sky(model, patch, votes[patch])).collect();
        rooms.iter().for_each(|&(patch, verdict)| verdicts[patch] = Some(verdict));
        let nested = shells::decide(model, &trust, options, &mut verdicts);
        let verdicts = hidden::decide(model, votes, &surroundings, &trust, verdicts);

        let mut reversed = model.reversals(&verdicts);
        splits::apply(model, &trust, &verdicts, &rooms, &mut reversed);
        coincident::settle(model, votes, &verdicts, &mut reversed);
        model.agree_across_instances(&verdicts, &mut reversed);
        let one_sided = &model.patches.non_orientable;
        Orientation {
            reversed,
            exact: model.all_closed()
                && connectivity.copies.is_empty()
                && mesh.instances_by_part().iter().all(|copies| copies.len() == 1),
            uncertain: model.faces_of(
                (0..verdicts.len()).filter(|&patch| verdicts[patch] == Verdict::Uncertain && !one_sided[patch]),
            ),
            non_orientable: model.faces_of((0..verdicts.len()).filter(|&patch| one_sided[patch])),
            nested: (model.faces_of(nested.iter().copied()), nested.len()),
        }
    }
}
