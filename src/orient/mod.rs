//! Which way each face should point. `docs/repair.md` explains the rules.
//!
//! One winding is spread over each patch, and then each patch is kept or turned by the evidence
//! that it offers: volume if it is closed, and otherwise the sky that each side sees, after
//! Takayama, Jacobson, Kavan and Sorkine-Hornung, "A simple method for correcting facet
//! orientations in polygon meshes based on ray casting", 2014.

mod hidden;
mod model;
mod rooms;
mod sampling;
mod shells;
mod sky;
mod splits;
mod trust;

use rayon::prelude::*;

use crate::mesh::Mesh;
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

/// The outcome, as lists of faces in order.
#[derive(Default)]
pub(crate) struct Orientation {
    pub inverted: Vec<u32>,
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

/// A repaired file earns more trust than the faulty one did, which can change a close verdict. So
/// the verdicts are drawn again until they stand, and a second repair finds nothing to do.
const MOST_PASSES: usize = 4;

pub(crate) fn orient(
    mesh: &Mesh,
    surface: &Surface,
    connectivity: &Connectivity,
    options: OrientOptions,
) -> Orientation {
    let mut model = Model::new(mesh, surface, connectivity);
    let mut votes: Vec<Vote> =
        (0..model.shapes.len()).into_par_iter().map(|patch| sky::vote_of_patch(&model, patch)).collect();
    let mut pass = Pass::run(&model, &votes, options);
    for _ in 1..MOST_PASSES {
        if pass.reversed == model.assumed || model.shapes.iter().all(|shape| shape.closed) {
            break;
        }
        model.assume(pass.reversed, &mut votes);
        pass = Pass::run(&model, &votes, options);
    }
    let Pass { verdicts, nested, reversed } = pass;
    let mut uncertain = model.faces_of(
        (0..verdicts.len()).filter(|&p| verdicts[p] == Verdict::Uncertain && !model.patches.non_orientable[p]),
    );
    uncertain.retain(|&face| !reversed[face as usize]);
    Orientation {
        inverted: crate::parallel::select(reversed.len(), |face| reversed[face]),
        uncertain,
        non_orientable: model.faces_of((0..verdicts.len()).filter(|&patch| model.patches.non_orientable[patch])),
        nested: (model.faces_of(nested.iter().copied()), nested.len()),
    }
}

struct Pass {
    verdicts: Vec<Verdict>,
    nested: Vec<usize>,
    /// By face: whether it differs from the file.
    reversed: Vec<bool>,
}

impl Pass {
    fn run(model: &Model, votes: &[Vote], options: OrientOptions) -> Self {
        let rooms = rooms::find(model, votes, &Trust::new(model, votes, &[]), options.interior);
        let trust = Trust::new(model, votes, &rooms);
        let mut verdicts: Vec<_> = (0..votes.len()).map(|patch| trust.by_sky(model, patch, votes[patch])).collect();
        rooms.iter().for_each(|&(patch, verdict)| verdicts[patch] = Some(verdict));
        let nested = shells::decide(model, &trust, options, &mut verdicts);
        let verdicts = hidden::decide(model, votes, &trust, verdicts);
        let mut reversed = model.reversals(&verdicts);
        splits::apply(model, &trust, &verdicts, &rooms, &mut reversed);
        model.settle_copies(votes, &mut reversed);
        Self { verdicts, nested, reversed }
    }
}
