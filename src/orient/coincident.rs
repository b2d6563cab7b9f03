//! Faces that lie on each other, and so took no part in the patches.

use super::{Model, Verdict, Vote};
use crate::topology::Role;

/// How far before and after a face in the file its own solid is looked for.
const NEARBY: usize = 64;

/// A copy turns with the face that it repeats, and a two-sided pair stays as it is.
///
/// The exception is the wall between solids that touch. Each of its layers belongs to one solid,
/// and turns when that is inside out.
pub fn settle(model: &Model, votes: &[Vote], verdicts: &[Verdict], reversed: &mut [bool]) {
    let patch_of = |face: u32| model.patches.of_face[face as usize] as usize;
    // A wall whose layers face the same way is hidden, doubled throughout, and has no open edge.
    let mut copies_in_patch = vec![0; model.shapes.len()];
    model.connectivity.copies.iter().for_each(|&(_, original)| copies_in_patch[patch_of(original)] += 1);
    for &half_edge in &model.connectivity.edges.open {
        copies_in_patch[patch_of(model.surface.polygons.face_of(half_edge as usize) as u32)] = 0;
    }
    let is_wall = |patch: usize| {
        !model.shapes[patch].closed
            && copies_in_patch[patch] == model.shapes[patch].faces
            && votes[patch].front + votes[patch].back == 0
    };
    let solid_turns = |face: u32| {
        let (polygons, face) = (&model.mesh.polygons, face as usize);
        let nearby =
            (1..NEARBY).flat_map(|step| [face.wrapping_sub(step), face + step]).filter(|&other| other < polygons.len());
        let touches = |&other: &usize| {
            polygons
                .vertices(other)
                .iter()
                .take(NEARBY)
                .any(|vertex| polygons.vertices(face).iter().take(NEARBY).any(|own| own == vertex))
        };
        let owner =
            nearby.filter(touches).find_map(|other| model.patch_of(other as u32).filter(|&patch| !is_wall(patch)));
        owner.is_some_and(|patch| verdicts[patch] == Verdict::Turn && model.shapes[patch].dissenters == 0)
    };
    for &(copy, original) in &model.connectivity.copies {
        let original_turns =
            if is_wall(patch_of(original)) { solid_turns(original) } else { reversed[original as usize] };
        (reversed[original as usize], reversed[copy as usize]) =
            (original_turns, original_turns != is_wall(patch_of(original)));
    }
    // Both layers must turn or neither, which is sure only when the whole model is inside out.
    if !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Verdict::Turn) {
        let walls = model.connectivity.faces_with(Role::TwoSided);
        if walls.iter().all(|&face| solid_turns(face)) {
            walls.into_iter().for_each(|face| reversed[face as usize] = true);
        }
    }
}
