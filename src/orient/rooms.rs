//! Rooms and grounds: surfaces that rightly turn their backs on the sky, to face the objects they hold.

use rayon::prelude::*;

use super::sampling::{by_area, probe_face};
use super::trust::is_telling;
use super::{Model, Trust, Verdict, Vote};

const LINES: u32 = 2048;

/// The walls, in order, each with the verdict that makes it face inward.
pub fn find(model: &Model, votes: &[Vote], trust: &Trust, interior: bool) -> Vec<(usize, Verdict)> {
    if interior {
        return declared(model, votes);
    }
    let is_object = |patch: usize| {
        let shape = &model.shapes[patch];
        let outward =
            if shape.closed { shape.volume > 0.0 } else { is_telling(votes[patch]) && votes[patch].contrast() > 0.0 };
        outward && shape.unanimity() > 0.5 && shape.roundness() > 0.05
    };
    if trust.scrambled || !(0..votes.len()).any(is_object) {
        return Vec::new();
    }
    let may_be_wall = |patch: &usize| {
        let (vote, shape) = (votes[*patch], &model.shapes[*patch]);
        is_telling(vote)
            && vote.contrast() < 0.0
            && vote.exposure() > 0.5
            && shape.unanimity() > 0.5
            && shape.area > 1e-4 * model.area
    };
    let sights: Vec<_> =
        (0..votes.len()).into_par_iter().filter(may_be_wall).map(|patch| (patch, look_inward(model, patch))).collect();
    let size = |patch: usize| model.shapes[patch].bounds.diagonal();
    let faces_objects = |(wall, fronts): &&(usize, Option<Vec<usize>>)| {
        fronts.as_ref().is_some_and(|fronts| fronts.iter().any(|&other| is_object(other) && size(other) < size(*wall)))
    };
    let walls: Vec<usize> = sights.iter().filter(faces_objects).map(|(wall, _)| *wall).collect();
    // A piece of wall from which no object is in sight still faces the other walls.
    let belongs = |(patch, fronts): &&(usize, Option<Vec<usize>>)| {
        walls.binary_search(patch).is_ok() || fronts.iter().flatten().any(|other| walls.binary_search(other).is_ok())
    };
    sights.iter().filter(belongs).map(|(patch, _)| (*patch, Verdict::Keep)).collect()
}

/// The other patches whose fronts a patch faces, or `None` if it faces enough backs to be inside a solid.
fn look_inward(model: &Model, patch: usize) -> Option<Vec<usize>> {
    let (mut fronts, mut backs, mut hits) = (Vec::new(), 0, 0);
    let lines = ((f64::from(LINES) * model.shapes[patch].area / model.area) as u32).max(64);
    for (face, lines) in by_area(model, model.patches.faces(patch), lines, 0) {
        probe_face(model, face, lines, 0, |probe| {
            let Some(hit) = model.rays().first_hit(probe.origin, probe.forward, face) else { return };
            let Some((other, normal)) = model.patch_of(hit).zip(model.normal(hit)) else { return };
            hits += 1;
            if normal.dot(probe.forward) > 0.0 {
                // The floor under an object looks into it, and that is as it should be.
                let stands_on_it =
                    model.shapes[other].roundness() > 0.4 && model.shapes[other].area < model.shapes[patch].area;
                backs += usize::from(!stands_on_it);
            } else if other != patch {
                fronts.push(other);
            }
        });
    }
    (10 * backs <= hits && 4 * backs <= fronts.len()).then_some(fronts)
}

/// The user says that the model is a room. Its walls are the largest patch, and every open one that
/// has the whole sky on one side and little on the other.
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
