//! Parts of a patch that show their other side, as where a surface folds through itself.
//!
//! One winding for the whole patch would leave them facing away from everyone who can see them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::sampling::by_area;
use super::sky::vote_of_face;
use super::{Model, Trust, Verdict, Vote};
use crate::disjoint_sets::DisjointSets;

/// Places at which a patch is first tried, and the lines at each.
const SPOTS: u32 = 128;
const LINES: u32 = 12;
/// The lines for the faces of all the patches that need a closer look.
const LINE_BUDGET: usize = 1 << 20;
/// A region goes its own way when its vote is this clear. One that the file already has so needs less,
/// which also keeps a second repair from undoing the first.
const TO_SPLIT: f64 = 0.6;
const TO_STAY_SPLIT: f64 = 0.4;

pub fn apply(model: &Model, trust: &Trust, verdicts: &[Verdict], rooms: &[(usize, Verdict)], reversed: &mut [bool]) {
    // New seams are cut only in a file whose own winding is of little use.
    let may_cut = trust.scrambled || trust.rightness.abs() < 0.6;
    let is_suspect = |&patch: &usize| {
        let (shape, turned) = (&model.shapes[patch], verdicts[patch] == Verdict::Turn);
        let eligible = !shape.closed
            && shape.faces > 1
            && (may_cut || shape.dissenters > 0)
            && !model.patches.non_orientable[patch];
        eligible && rooms.binary_search_by_key(&patch, |room| room.0).is_err() && shows_its_back(model, patch, turned)
    };
    let suspects: Vec<usize> = (0..verdicts.len()).into_par_iter().filter(is_suspect).collect();
    let lines = (LINE_BUDGET / suspects.iter().map(|&patch| model.shapes[patch].faces).sum::<usize>().max(1))
        .clamp(2, 24) as u32;
    let split = |&patch: &usize| {
        let (faces, turned) = (model.patches.faces(patch), verdicts[patch] == Verdict::Turn);
        let votes: Vec<Vote> =
            faces.par_iter().map(|&face| vote_of_face(model, face, lines, 0).flipped_if(turned)).collect();
        let mut dissenting = vec![false; faces.len()];
        if !trust.scrambled {
            for side in [false, true] {
                mark_regions(
                    model,
                    faces,
                    &votes,
                    |k| model.patches.disagrees[faces[k] as usize] == side,
                    TO_STAY_SPLIT,
                    &mut dissenting,
                );
            }
        }
        if may_cut {
            mark_regions(model, faces, &votes, |k| votes[k].back > votes[k].front, TO_SPLIT, &mut dissenting);
        }
        faces.iter().zip(dissenting).filter(|&(_, dissents)| dissents).map(|(&face, _)| face).collect::<Vec<u32>>()
    };
    let dissenters: Vec<u32> = suspects.par_iter().flat_map(split).collect();
    dissenters.into_iter().for_each(|face| reversed[face as usize] ^= true);
}

/// Whether any spot of the patch is seen almost only from behind.
fn shows_its_back(model: &Model, patch: usize, turned: bool) -> bool {
    let share = model.shapes[patch].area / model.area;
    let spots =
        by_area(model, model.patches.faces(patch), ((f64::from(SPOTS) * 8.0 * share) as u32).clamp(4, SPOTS), 0);
    spots.into_iter().any(|(face, _)| {
        let vote = vote_of_face(model, face, LINES, 0).flipped_if(turned);
        vote.back >= 3 && vote.back >= 4 * vote.front
    })
}

/// Marks the connected regions of candidate faces whose joint vote for their backs is at least `needed`.
fn mark_regions(
    model: &Model,
    faces: &[u32],
    votes: &[Vote],
    is_candidate: impl Fn(usize) -> bool,
    needed: f64,
    marks: &mut [bool],
) {
    let (polygons, mut regions) = (&model.surface.polygons, DisjointSets::new(faces.len()));
    let candidates = || (0..faces.len()).filter(|&k| is_candidate(k));
    for k in candidates() {
        let twins = polygons.range(faces[k] as usize).filter_map(|half_edge| model.connectivity.edges.twin(half_edge));
        let neighbours = twins.filter_map(|twin| faces.binary_search(&(polygons.face_of(twin) as u32)).ok());
        neighbours.filter(|&other| is_candidate(other)).for_each(|other| regions.join(k, other));
    }
    let mut tallies: FxHashMap<usize, Vote> = FxHashMap::default();
    for k in candidates() {
        let tally = tallies.entry(regions.root(k)).or_default();
        *tally = [*tally, votes[k]].into_iter().sum();
    }
    for k in candidates() {
        let tally = tallies[&regions.root(k)];
        marks[k] |= tally.is_significant() && -tally.contrast() >= needed;
    }
}
