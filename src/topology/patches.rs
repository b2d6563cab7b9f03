//! Patches: faces joined across manifold edges, with one winding spread over each.

use rayon::prelude::*;

use super::{Connectivity, Role, Surface};
use crate::mesh::NONE;
use crate::parallel;

pub struct Patches {
    /// By face: its patch, or [`NONE`] if it is not an ordinary face.
    pub of_face: Vec<u32>,
    /// By face: whether it must be reversed to agree with its patch.
    pub disagrees: Vec<bool>,
    /// By patch: whether it is a consistently wound piece of a surface with only one side.
    pub non_orientable: Vec<bool>,
    members: Vec<u32>,
    starts: Vec<usize>,
}

impl Patches {
    pub fn new(surface: &Surface, connectivity: &Connectivity) -> Self {
        let (mut sets, conflicts) = spread(surface, connectivity, |_| true);
        let mut one_sided = vec![false; connectivity.roles.len()];
        if !conflicts.is_empty() {
            // No winding suits such a surface, so it is taken apart where the file's own winding changes.
            conflicts.into_iter().for_each(|face| one_sided[sets.find(face).0] = true);
            (0..one_sided.len()).for_each(|face| one_sided[face] = one_sided[sets.find(face).0]);
            sets = spread(surface, connectivity, |face| !one_sided[face]).0;
        }

        let (mut of_face, mut disagrees) = (vec![NONE; one_sided.len()], vec![false; one_sided.len()]);
        let (mut sizes, mut non_orientable) = (Vec::<usize>::new(), Vec::new());
        for face in (0..of_face.len()).filter(|&face| connectivity.roles[face] == Role::Ordinary) {
            // A parent has a lower number, and so is already done.
            let (parent, odd) = sets.parent(face);
            if parent == face {
                of_face[face] = sizes.len() as u32;
                sizes.push(0);
                non_orientable.push(one_sided[face]);
            }
            (of_face[face], disagrees[face]) = (of_face[parent], disagrees[parent] ^ odd);
        }
        for run in of_face.chunk_by(PartialEq::eq).filter(|run| run[0] != NONE) {
            sizes[run[0] as usize] += run.len();
        }
        let starts = parallel::starts(sizes);
        let (mut members, mut filled) = (vec![0; starts[starts.len() - 1]], starts.clone());
        // A patch's faces mostly come in long runs, and each run is written at once.
        let mut first = 0;
        for run in of_face.chunk_by(PartialEq::eq) {
            if let Some(filled) = filled.get_mut(run[0] as usize) {
                members[*filled..][..run.len()].iter_mut().zip(first..).for_each(|(member, face)| *member = face);
                *filled += run.len();
            }
            first += run.len() as u32;
        }
        Self { of_face, disagrees, non_orientable, members, starts }
    }

    pub fn len(&self) -> usize {
        self.non_orientable.len()
    }

    /// A patch's faces, in order.
    pub fn faces(&self, patch: usize) -> &[u32] {
        &self.members[self.starts[patch]..self.starts[patch + 1]]
    }
}

/// Joins faces across manifold edges, and across wrongly wound ones only for faces that pass `may_turn`.
/// Also returns faces at which the windings contradict each other.
fn spread(
    surface: &Surface,
    connectivity: &Connectivity,
    may_turn: impl Fn(usize) -> bool + Sync,
) -> (ParitySets, Vec<usize>) {
    let (polygons, corners) = (&surface.polygons, surface.polygons.corners());
    let mut links: Vec<u32> = (0..polygons.len() as u32).map(|face| face << 1).collect();
    // Each task joins within its own run of faces, and leaves the joins that reach out of it for later.
    let run = polygons.len().div_ceil(4 * rayon::current_num_threads()).max(parallel::BLOCK);
    let join_run = |(number, links): (usize, &mut [u32])| {
        let (first, count) = (number * run, links.len());
        let (mut sets, mut later) = (Forest { first, links }, Vec::new());
        for face in first..first + count {
            for half_edge in polygons.range(face) {
                let Some(twin) = connectivity.edges.twin(half_edge).filter(|&twin| twin < half_edge) else { continue };
                let (other, odd) = (polygons.face_of(twin), corners[twin] == corners[half_edge]);
                if (!odd || may_turn(face)) && (other < first || !sets.join(face, other, odd)) {
                    later.push((face as u32, other as u32, odd));
                }
            }
        }
        later
    };
    let later: Vec<Vec<(u32, u32, bool)>> =
        links.par_chunks_mut(run).with_max_len(1).enumerate().map(join_run).collect();
    let mut sets = Forest { first: 0, links };
    let contradicted =
        later.into_iter().flatten().filter(|&(face, other, odd)| !sets.join(face as usize, other as usize, odd));
    let conflicts = contradicted.map(|(face, ..)| face as usize).collect();
    (sets, conflicts)
}

type ParitySets = Forest<Vec<u32>>;

/// Union–find that also keeps whether each face is wound like its parent. The lowest face is the root.
struct Forest<L> {
    first: usize,
    /// The parent, shifted left, over a bit that is set where the windings differ.
    links: L,
}

impl<L: std::ops::DerefMut<Target = [u32]>> Forest<L> {
    #[inline]
    fn parent(&self, face: usize) -> (usize, bool) {
        let link = self.links[face - self.first];
        (link as usize >> 1, link & 1 == 1)
    }

    #[inline]
    fn find(&mut self, mut face: usize) -> (usize, bool) {
        let mut odd = false;
        loop {
            let (parent, first_step) = self.parent(face);
            let (grandparent, second_step) = self.parent(parent);
            if grandparent == parent {
                return (parent, odd ^ first_step);
            }
            self.links[face - self.first] = (grandparent as u32) << 1 | u32::from(first_step ^ second_step);
            (face, odd) = (grandparent, odd ^ first_step ^ second_step);
        }
    }

    /// Returns false if the two are already joined with the other parity.
    #[inline]
    fn join(&mut self, a: usize, b: usize, odd: bool) -> bool {
        let ((a, a_odd), (b, b_odd)) = (self.find(a), self.find(b));
        if a != b {
            self.links[a.max(b) - self.first] = (a.min(b) as u32) << 1 | u32::from(odd ^ a_odd ^ b_odd);
        }
        a != b || odd == (a_odd ^ b_odd)
    }
}
