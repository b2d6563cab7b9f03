//! Sets of faces that the user chooses, to reverse them by hand.

use glam::DVec3;

use super::{Pick, Sight};
use crate::disjoint_sets::DisjointSets;
use crate::mesh::Triangulator;
use crate::rays::Rays;
use crate::topology::{Edges, Surface};
use crate::{Document, OrientOptions, parallel};

/// How far a selection spreads from the faces that were clicked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Reach {
    /// Only the clicked face; Shift-click adds more
    #[default]
    Face,
    /// All the faces joined to it that are wound the same way
    Patch,
    /// Everything that is connected to it
    Shell,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Selection {
    /// The latest pick comes last.
    Picked(Vec<Pick>, Reach),
    Seen {
        sight: Sight,
        only_backs: bool,
    },
}

impl Selection {
    /// The faces, in order. `orient` names the survey that is already made.
    pub fn faces(&self, document: &Document, orient: OrientOptions) -> Vec<u32> {
        match self {
            Self::Seen { sight, only_backs } => seen(document, sight, *only_backs),
            Self::Picked(picks, reach) => {
                let surface = document.surface();
                let mut faces: Vec<u32> = picks.iter().map(|pick| pick.face).collect();
                faces.retain(|&face| (face as usize) < surface.polygons.len());
                faces.sort_unstable();
                faces.dedup();
                let groups = match reach {
                    Reach::Face => return faces,
                    Reach::Patch => patches(surface),
                    Reach::Shell => {
                        let outline = &document.survey(orient).outline;
                        parallel::tabulate(surface.polygons.len(), |face| outline.shell_of(face).body)
                    }
                };
                let mut chosen = vec![false; groups.len()];
                faces.into_iter().for_each(|face| chosen[groups[face as usize] as usize] = true);
                parallel::select(groups.len(), |face| chosen[groups[face] as usize])
            }
        }
    }
}

/// By face: the first face that it reaches across edges on which the windings agree.
fn patches(surface: &Surface) -> Vec<u32> {
    let (polygons, edges) = (&surface.polygons, Edges::new(surface, |_| true));
    let mut sets = DisjointSets::new(polygons.len());
    for (half_edge, &vertex) in polygons.corners().iter().enumerate() {
        if let Some(twin) = edges.twin(half_edge).filter(|&twin| twin < half_edge && polygons.corners()[twin] != vertex)
        {
            sets.join(polygons.face_of(half_edge), polygons.face_of(twin));
        }
    }
    sets.into_roots()
}

/// The faces with a clear line to the eye from the middle of one of their triangles, or from near a corner.
fn seen(document: &Document, sight: &Sight, only_backs: bool) -> Vec<u32> {
    let (surface, clip, cut) = (document.surface(), sight.clip_from_model(document), sight.plane(document));
    let (rays, draws) = (Rays::new(surface), sight.draws(document));
    let is_clear = |face: usize, point: DVec3| {
        let (seen, depth) = (clip * point.extend(1.0), -cut.dot(point.extend(1.0)));
        if seen.x.abs().max(seen.y.abs()) > seen.w || depth < 0.0 {
            return false;
        }
        let to_eye = sight.camera.way_to_eye(point);
        let (direction, to_camera) = (to_eye.normalize(), if sight.camera.ortho { f64::MAX } else { to_eye.length() });
        let to_cut = Some(depth / cut.truncate().dot(direction)).filter(|&distance| distance >= 0.0);
        let reach = rays.space.length(to_cut.unwrap_or(f64::MAX).min(to_camera)).min(2.0);
        let (direction, blocks) = (direction.as_vec3a(), |other: u32| other as usize != face && draws(other as usize));
        rays.first_hit_within(rays.space.point(point.as_vec3()) + direction * 1e-5, direction, reach, blocks).is_none()
    };
    parallel::select(surface.polygons.len(), |face| {
        let (vertices, mut is_seen) = (surface.polygons.vertices(face), false);
        if draws(face) && (!only_backs || sight.shows_back(document, face)) {
            Triangulator::default().cut(&surface.positions, vertices, |places| {
                let [a, b, c] = places.map(|k| surface.positions[vertices[k] as usize].as_dvec3());
                let middle = (a + b + c) / 3.0;
                is_seen = is_seen || [middle, a, b, c].into_iter().any(|end| is_clear(face, middle.lerp(end, 0.7)));
            });
        }
        is_seen
    })
}
