//! Stored normals that are unusable or point against their faces, and what they should be.
//!
//! At a sharp feature a right normal may point against one of its faces. So a normal is judged by
//! all the corners that use it at one vertex, which is called a use here.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::mesh::{Attribute, Edit, Mapping, Mesh, NONE};
use crate::normals::{Weight, unit};
use crate::parallel;
use crate::topology::Surface;

/// A normal within this cosine of lying flat on its face is not against it.
const GRAZING: f32 = 0.02;
/// Weighted normals on bevels lean far, so only those more than 105° from their faces are a fault.
const OPPOSED: f32 = 0.26;
/// On a reversed face, a normal within 45° of the right one is kept.
const CLOSE_ENOUGH: f32 = std::f32::consts::FRAC_1_SQRT_2;

#[derive(Default)]
pub struct StoredNormals {
    /// The faces concerned, and the number of normals.
    pub opposed: (Vec<u32>, usize),
    pub invalid: (Vec<u32>, usize),
    /// Reverses the marked faces, and makes every stored normal agree with its faces.
    pub edit: Edit,
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    Invalid,
    Opposed,
    /// It belongs to a face that is reversed, and so is part of that repair.
    FollowsFace,
}

struct Checker<'a> {
    mesh: &'a Mesh,
    surface: &'a Surface,
    stored: &'a Attribute<Vec3>,
    reversed: &'a [bool],
    scope: Scope<'a>,
}

/// Which wrong normals are mended.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// Only those that a reversal leaves against their faces.
    Reversed,
    /// All, given the faces that have no front for a normal to agree with.
    All { sideless: &'a [u32] },
}

impl StoredNormals {
    pub fn check(mesh: &Mesh, surface: &Surface, reversed: &[bool], scope: Scope) -> Self {
        let mut all = Self::default();
        all.edit.reversed = parallel::select(reversed.len(), |face| reversed[face]);
        let Some(stored) = &mesh.normals else { return all };
        let checker = Checker { mesh, surface, stored, reversed, scope };
        let users = checker.users_of_doubtful_normals();
        let stands_for_its_part = mesh.in_first_instance(|instance| &instance.normals);
        let entries: Vec<&[User]> =
            users.chunk_by(|a, b| a.normal == b.normal).filter(|users| stands_for_its_part(users[0].normal)).collect();
        let parts: Vec<Self> = entries.par_chunks(1024).map(|entries| checker.judge_entries(entries)).collect();

        for part in parts {
            for (sum, (faces, count)) in [(&mut all.opposed, part.opposed), (&mut all.invalid, part.invalid)] {
                sum.0.extend(faces);
                sum.1 += count;
            }
            all.edit.normals.extend(part.edit.normals);
            all.edit.corner_normals.extend(part.edit.corner_normals);
        }
        for faces in [&mut all.opposed.0, &mut all.invalid.0] {
            faces.par_sort_unstable();
            faces.dedup();
        }
        all.edit.corner_normals.sort_unstable_by_key(|entry| entry.0);
        all.edit.repeat_normals_in_instances(mesh);
        all
    }
}

/// A corner, by the normal that it uses and the place at which it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct User {
    normal: u32,
    place: u32,
    corner: u32,
}

impl Checker<'_> {
    fn is_per_face(&self) -> bool {
        matches!(self.stored.mapping, Mapping::PerFace)
    }

    /// The normal that a face has after the repair, unless it has none worth comparing with.
    #[inline(always)]
    fn face_normal(&self, face: usize) -> Option<Vec3A> {
        let normal = self.surface.face_normal(face)?;
        Some(if self.reversed[face] { -normal } else { normal })
    }

    /// Whether rounding the corners to a few digits could have turned the face over.
    fn is_sliver(&self, face: usize) -> bool {
        let vertices = self.surface.polygons.vertices(face);
        let reach = vertices.iter().map(|&vertex| self.surface.edge(vertices[0], vertex).length()).fold(0.0, f32::max);
        self.surface.normal_and_size(face).is_none_or(|(_, size)| size < reach * (1e-3 * reach).max(2e-6))
    }

    /// Every corner that uses a normal which is invalid or against some face, in order of normal and place.
    fn users_of_doubtful_normals(&self) -> Vec<User> {
        let polygons = &self.mesh.polygons;
        let doubtful_in = |faces: std::ops::Range<usize>| {
            let mut found = Vec::new();
            for face in faces {
                let normal = self.face_normal(face);
                let is_doubtful = |stored: Vec3| {
                    let stored = Vec3A::from(stored);
                    // Nearly every normal passes this, which needs no root.
                    let plainly_agrees =
                        normal.is_some_and(|normal| normal.dot(stored) > 0.1 + 0.1 * stored.length_squared());
                    !plainly_agrees
                        && match unit(stored) {
                            Some(stored) => normal.is_some_and(|normal| normal.dot(stored) < GRAZING),
                            None => !(self.is_per_face() && stored == Vec3A::ZERO),
                        }
                };
                let mut examine = |index: u32| {
                    if self.stored.values.get(index as usize).is_some_and(|&stored| is_doubtful(stored)) {
                        found.push(index);
                    }
                };
                match self.is_per_face() {
                    true if !polygons.range(face).is_empty() => examine(face as u32),
                    _ => polygons.corners_of(face).for_each(|corner| examine(self.stored.index(corner))),
                }
            }
            found
        };
        let found = parallel::blocks(polygons.len()).map(doubtful_in).collect::<Vec<_>>().concat();
        if self.is_per_face() || found.is_empty() {
            return found
                .into_iter()
                .map(|face| User { normal: face, place: 0, corner: polygons.start(face as usize) as u32 })
                .collect();
        }
        let mut doubtful = vec![false; self.stored.values.len()];
        found.into_iter().for_each(|normal| doubtful[normal as usize] = true);
        let normal_of = |corner: usize| self.stored.index(polygons.corner(corner));
        let corners = parallel::select(polygons.corners().len(), |corner| {
            normal_of(corner) != NONE && doubtful[normal_of(corner) as usize]
        });
        let shared = matches!(self.stored.mapping, Mapping::Indexed(_));
        let place = |corner: u32| if shared { self.surface.polygons.corners()[corner as usize] } else { 0 };
        let mut users: Vec<User> = corners
            .into_par_iter()
            .map(|corner| User { normal: normal_of(corner as usize), place: place(corner), corner })
            .collect();
        users.par_sort_unstable();
        users
    }

    fn face_of(&self, user: &User) -> usize {
        self.mesh.polygons.face_of(user.corner as usize)
    }

    fn judge_entries(&self, entries: &[&[User]]) -> StoredNormals {
        let (mut result, mut outcomes) = (StoredNormals::default(), Vec::new());
        for users in entries {
            let (index, stored) = (users[0].normal, self.stored.values[users[0].normal as usize]);
            outcomes.clear();
            outcomes.extend(
                users.chunk_by(|a, b| a.place == b.place).map(|one_use| (one_use, self.judge_use(stored, one_use))),
            );
            for (flaw, (faces, count)) in [(Flaw::Opposed, &mut result.opposed), (Flaw::Invalid, &mut result.invalid)] {
                let (before, flawed) = (
                    faces.len(),
                    outcomes.iter().filter(|(_, outcome)| outcome.is_some_and(|(found, _)| found == flaw)),
                );
                faces.extend(flawed.flat_map(|(users, _)| *users).map(|user| self.face_of(user) as u32));
                *count += usize::from(faces.len() > before);
            }
            // The entry itself changes if no use needs it as it is. Uses that need something else leave it.
            let kept = outcomes.iter().any(|(users, outcome)| {
                outcome.is_none() && users.iter().any(|user| self.face_normal(self.face_of(user)).is_some())
            });
            let replacement =
                outcomes.iter().find_map(|(_, outcome)| outcome.map(|(_, normal)| normal)).filter(|_| !kept);
            result.edit.normals.extend(replacement.map(|normal| (index, normal)));
            for (users, outcome) in &outcomes {
                if let Some((_, normal)) = outcome.filter(|&(_, normal)| Some(normal) != replacement) {
                    result.edit.corner_normals.extend(users.iter().map(|user| (user.corner, normal)));
                }
            }
        }
        result
    }

    /// What is wrong with a normal at one place, and the normal to put there.
    fn judge_use(&self, stored: Vec3, users: &[User]) -> Option<(Flaw, Vec3)> {
        let faces =
            || users.iter().filter_map(|user| Some((user, self.face_of(user), self.face_normal(self.face_of(user))?)));
        let mean = |weight: Weight| {
            let term = |(user, face, normal): (&User, usize, Vec3A)| {
                let (own, k) = (
                    if self.reversed[face] { -normal } else { normal },
                    user.corner as usize - self.mesh.polygons.start(face),
                );
                normal * weight.term(self.surface, self.surface.polygons.vertices(face), k, own).length()
            };
            let (sum, most) =
                faces().map(term).fold((Vec3A::ZERO, 0.0), |(sum, most), term| (sum + term, most + term.length()));
            // Faces that lie back to back cancel, and suit any normal.
            unit(sum).filter(|_| sum.length() > 0.05 * most)
        };
        let right = if users.len() == 1 { faces().next().map(|(.., normal)| normal) } else { mean(Weight::Angle) };
        let Some(direction) = unit(stored.into()) else {
            let last_resort = if self.is_per_face() { Vec3::ZERO } else { Vec3::Z };
            let normal = right.or(faces().next().map(|(.., normal)| normal)).map_or(last_resort, Vec3::from);
            return matches!(self.scope, Scope::All { .. }).then_some((Flaw::Invalid, normal));
        };
        let (right, cosine) = right.map(|right| (right, right.dot(direction)))?;
        let flaw = if faces().any(|(_, face, normal)| self.reversed[face] && normal.dot(direction) < GRAZING) {
            Some(Flaw::FollowsFace).filter(|_| cosine < CLOSE_ENOUGH)?
        } else {
            let Scope::All { sideless } = self.scope else { return None };
            let has_front = |face: usize| !self.is_sliver(face) && sideless.binary_search(&(face as u32)).is_err();
            let against = |weight| mean(weight).is_some_and(|mean| mean.dot(direction) < 0.0);
            let opposed = cosine < -OPPOSED
                && faces().any(|(_, face, _)| has_front(face))
                && against(Weight::Area)
                && against(Weight::Uniform);
            opposed.then_some(Flaw::Opposed)?
        };
        // Turning the normal over keeps what its author meant, such as a bevel, wherever that suits the faces.
        let turned_suits = -cosine >= CLOSE_ENOUGH || faces().all(|(.., normal)| normal.dot(direction) < -GRAZING);
        Some((flaw, if turned_suits { Vec3::ZERO - stored } else { right.into() }))
    }
}
