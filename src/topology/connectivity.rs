//! The edges of a surface, with collapsed and repeated faces set aside.

use rayon::prelude::*;

use super::{Edges, Surface, edge_hash};
use crate::parallel::{self, Classes};

/// The part that a face plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    /// It has fewer than three distinct vertices, or one that is not finite.
    Collapsed,
    /// It repeats an earlier face, wound the same way.
    Copy,
    /// It lies back to back with others on the same vertices.
    TwoSided,
}

pub struct Connectivity {
    pub roles: Vec<Role>,
    /// Each copy of an ordinary face, and that face.
    pub copies: Vec<(u32, u32)>,
    /// The edges of the ordinary faces.
    pub edges: Edges,
}

impl Connectivity {
    pub fn new(surface: &Surface) -> Self {
        let all_finite = surface
            .positions
            .par_chunks(parallel::BLOCK)
            .all(|block| bytemuck::cast_slice::<_, f32>(block).iter().fold(true, |all, value| all & value.is_finite()));
        let role = |face| {
            let vertices = surface.polygons.vertices(face);
            let finite = all_finite || vertices.iter().all(|&vertex| surface.positions[vertex as usize].is_finite());
            if finite && has_three_distinct(vertices) { Role::Ordinary } else { Role::Collapsed }
        };
        let mut roles = parallel::tabulate(surface.polygons.len(), role);
        let edges = Edges::new(surface, |face| roles[face] == Role::Ordinary);
        let mut copies = Vec::new();
        if !(mark_coincident(surface, &edges, &mut roles, &mut copies) | mark_backed(surface, &edges, &mut roles)) {
            return Self { roles, copies, edges };
        }
        drop(edges);
        copies.retain(|&(_, original)| roles[original as usize] == Role::Ordinary);
        Self { edges: Edges::new(surface, |face| roles[face] == Role::Ordinary), roles, copies }
    }

    pub fn faces_with(&self, role: Role) -> Vec<u32> {
        parallel::select(self.roles.len(), |face| self.roles[face] == role)
    }
}

#[inline]
fn has_three_distinct(vertices: &[u32]) -> bool {
    if let [a, b, c] = *vertices {
        return a != b && b != c && c != a;
    }
    let second = vertices.iter().find(|&&vertex| vertex != vertices[0]);
    second.is_some_and(|second| vertices.iter().any(|vertex| *vertex != vertices[0] && vertex != second))
}

/// Finds faces with the same outline, and says whether there are any.
fn mark_coincident(surface: &Surface, edges: &Edges, roles: &mut [Role], copies: &mut Vec<(u32, u32)>) -> bool {
    let polygons = &surface.polygons;
    // Such a face shares every edge with its double, so each is crowded or leads to that one face.
    let may_coincide = |face: usize| {
        let mut only_neighbour = None;
        roles[face] == Role::Ordinary
            && polygons.range(face).all(|half_edge| match edges.twin(half_edge).map(|twin| polygons.face_of(twin)) {
                Some(neighbour) => *only_neighbour.get_or_insert(neighbour) == neighbour,
                None => edges.cycle(half_edge).take(2).count() != 1,
            })
    };
    // Most faces have two different neighbours, which is far quicker to see.
    let has_two_neighbours = |face: usize| {
        let neighbour = |k: usize| edges.twin(3 * face + k).map(|twin| twin / 3);
        polygons.all_triangles() && neighbour(0).zip(neighbour(1)).is_some_and(|(first, second)| first != second)
    };
    let candidates = parallel::select(polygons.len(), |face| !has_two_neighbours(face) && may_coincide(face));
    // The sum of the edges' hashes names an outline, and its signed form changes sign with the winding.
    let sums = |face: u32| {
        let (mut outline, mut signed) = (0u128, 0i128);
        polygons.for_each_edge(face as usize, |_, from, to| {
            let hash = edge_hash(from, to);
            outline = outline.wrapping_add(u128::from(hash) * u128::from(hash));
            signed += if from < to { i128::from(hash) } else { -i128::from(hash) };
        });
        (outline, signed)
    };
    let classes = Classes::by_key(candidates.len(), |k| sums(candidates[k]).0);
    let first_of = |class: u32| candidates[classes.first_item[class as usize] as usize];
    let mut two_sided = vec![false; classes.first_item.len()];
    for (&face, &class) in candidates.iter().zip(&classes.of_item) {
        two_sided[class as usize] |= sums(face).1 != sums(first_of(class)).1;
    }
    for (&face, &class) in candidates.iter().zip(&classes.of_item) {
        if two_sided[class as usize] {
            roles[face as usize] = Role::TwoSided;
        } else if face != first_of(class) {
            roles[face as usize] = Role::Copy;
            copies.push((face, first_of(class)));
        }
    }
    classes.first_item.len() < candidates.len()
}

/// Finds the faces of two-sided sheets whose sides are cut along different diagonals, and says whether there are any.
///
/// Such a face has an opposite one folded flat against it along all its edges but the diagonal.
fn mark_backed(surface: &Surface, edges: &Edges, roles: &mut [Role]) -> bool {
    const FACES_TRIED: usize = 8;
    const FOLDED_FLAT: f32 = -0.97;
    let (polygons, corners) = (&surface.polygons, surface.polygons.corners());
    let crowded = edges.non_manifold.iter().flat_map(|&edge| edges.cycle(edge as usize));
    let mut faces: Vec<usize> =
        crowded.map(|half_edge| polygons.face_of(half_edge)).filter(|&face| roles[face] == Role::Ordinary).collect();
    faces.sort_unstable();
    faces.dedup();
    faces.retain(|&face| {
        let Some(normal) = surface.face_normal(face) else { return false };
        let is_folded = |&half_edge: &usize| {
            let mut opposite = edges
                .cycle(half_edge)
                .take(FACES_TRIED)
                .filter(|&other| corners[other] != corners[half_edge])
                .map(|other| polygons.face_of(other));
            opposite.any(|other| {
                roles[other] == Role::Ordinary
                    && surface.face_normal(other).is_some_and(|theirs| theirs.dot(normal) < FOLDED_FLAT)
            })
        };
        polygons.range(face).filter(is_folded).count() + 1 >= polygons.range(face).len()
    });
    faces.iter().for_each(|&face| roles[face] = Role::TwoSided);
    !faces.is_empty()
}
