//! Rooms and grounds: surfaces that rightly turn their backs on the sky, to face the objects they hold.

use rayon::prelude::*;

use super::sky::Glimpse;
use super::trust::is_telling;
use super::{Model, Trust, Verdict, Vote, sky};

/// Lines shared among the walls by their area, and cast from each object.
const WALL_LINES: f64 = 2048.0;
const OBJECT_LINES: u32 = 32;
/// At most this many objects look for a room round them.
const MOST_OBJECTS: usize = 256;
/// An open patch that is this round is a body, and not a sheet.
const BODY: f64 = 0.4;

/// The walls, in order, each with the verdict that makes it face inward.
pub fn find(model: &Model, votes: &[Vote], trust: &Trust, interior: bool) -> Vec<(usize, Verdict)> {
    if interior {
        return declared(model, votes);
    }
    let may_be_wall = |patch: &usize| {
        let (vote, shape) = (votes[*patch], &model.shapes[*patch]);
        is_telling(vote)
            && vote.contrast() < 0.0
            && vote.exposure() > 0.5
            && shape.unanimity() > 0.15
            && shape.area > 1e-4 * model.area
    };
    let objects: Vec<usize> = (0..votes.len()).filter(|&patch| is_body(model, patch)).collect();
    if trust.scrambled || objects.is_empty() {
        return Vec::new();
    }
    let mut sights: Vec<_> = (0..votes.len())
        .into_par_iter()
        .filter(may_be_wall)
        .filter_map(|patch| Some((patch, look_inward(model, patch)?)))
        .collect();
    if sights.is_empty() {
        return Vec::new();
    }
    // A wall may miss a small object, but the object cannot miss the wall.
    for &object in objects.iter().step_by(objects.len() / MOST_OBJECTS + 1) {
        let glimpses = sky::glimpses(model, object, OBJECT_LINES);
        let facing = |glimpse: &Glimpse| model.patch_of(glimpse.hit).filter(|_| !glimpse.meets_back(model));
        let mut places: Vec<usize> = glimpses
            .iter()
            .filter_map(facing)
            .filter_map(|patch| sights.binary_search_by_key(&patch, |sight| sight.0).ok())
            .collect();
        places.sort_unstable();
        places
            .chunk_by(|a, b| a == b)
            .filter(|hits| 4 * hits.len() >= OBJECT_LINES as usize)
            .for_each(|hits| sights[hits[0]].1.push(object));
    }
    let size = |patch: usize| model.shapes[patch].bounds.diagonal();
    let holds_outward_objects = |(wall, seen): &&(usize, Vec<usize>)| {
        let mut held: Vec<usize> =
            seen.iter().copied().filter(|&other| is_body(model, other) && size(other) < size(*wall)).collect();
        held.sort_unstable();
        held.dedup();
        !held.is_empty() && 3 * held.iter().filter(|&&object| model.shapes[object].volume > 0.0).count() >= held.len()
    };
    let walls: Vec<usize> = sights.iter().filter(holds_outward_objects).map(|(wall, _)| *wall).collect();
    // A piece of wall from which no object is in sight still faces the other walls.
    let belongs = |(patch, seen): &&(usize, Vec<usize>)| {
        [patch].into_iter().chain(seen).any(|other| walls.binary_search(other).is_ok())
    };
    sights.iter().filter(belongs).map(|(patch, _)| (*patch, Verdict::Keep)).collect()
}

fn is_body(model: &Model, patch: usize) -> bool {
    model.shapes[patch].closed || model.shapes[patch].roundness().abs() > BODY
}

/// The other patches that a patch faces, or `None` if it faces enough backs of sheets to be inside a solid.
///
/// The backs of smaller bodies do not count: a floor looks into whatever stands on it.
fn look_inward(model: &Model, patch: usize) -> Option<Vec<usize>> {
    let (shape, mut seen, mut backs, mut hits) = (&model.shapes[patch], Vec::new(), 0, 0);
    for glimpse in sky::glimpses(model, patch, ((WALL_LINES * shape.area / model.area) as u32).max(64)) {
        let Some(other) = model.patch_of(glimpse.hit).filter(|_| glimpse.leaves_front(model)) else { continue };
        hits += 1;
        if glimpse.meets_back(model)
            && !(is_body(model, other) && model.shapes[other].bounds.diagonal() < shape.bounds.diagonal())
        {
            backs += 1;
        } else if other != patch {
            seen.push(other);
        }
    }
    (10 * backs <= hits).then_some(seen)
}

/// The user says that the model is a room. Its walls are the largest patch, and every open one that
/// has the whole sky on one side and less on the other.
fn declared(model: &Model, votes: &[Vote]) -> Vec<(usize, Verdict)> {
    let size = |patch: &usize| model.shapes[*patch].bounds.diagonal();
    let largest = (0..votes.len()).max_by(|a, b| size(a).total_cmp(&size(b)));
    let verdict = |patch: usize| {
        let (shape, vote) = (&model.shapes[patch], votes[patch]);
        let outermost = Some(patch) == largest || vote.exposure() > 0.8;
        let outward = if shape.closed { shape.volume > 0.0 } else { vote.contrast() > 0.0 };
        (outermost && (shape.closed || vote.is_significant())).then(|| (patch, Verdict::turn_if(outward)))
    };
    (0..votes.len()).filter_map(verdict).collect()
}
