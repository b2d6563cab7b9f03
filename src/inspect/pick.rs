//! Finding the face under the cursor.
//!
//! Two planes meet in the cursor's ray, and only a face with corners on both sides of each can be
//! hit. That test is quick enough to run on every face, so a pick never waits for a tree to be built.

use glam::{DMat4, DVec2, DVec3, DVec4};
use rayon::prelude::*;

use crate::mesh::{Triangulator, newell};
use crate::orient::OrientOptions;
use crate::survey::Hidden;
use crate::view::{Camera, Cull, Section};
use crate::{Document, parallel};

/// A click within this many points of a corner means its vertex.
const VERTEX_REACH: f64 = 7.0;

/// All that decides which faces are seen, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Sight {
    pub camera: Camera,
    /// In points.
    pub size: DVec2,
    pub section: Option<Section>,
    pub cull: Cull,
    pub hidden: Hidden,
    pub orient: OrientOptions,
}

/// A face, or the vertex at one of its corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pick {
    pub face: u32,
    /// As the file's mesh numbers it.
    pub vertex: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub pick: Pick,
    pub point: DVec3,
}

impl Sight {
    pub(super) fn clip_from_model(&self, document: &Document) -> DMat4 {
        self.camera.clip_from_model(self.size.x / self.size.y, document.surface().bounds)
    }

    /// Positive where the model is cut away.
    pub(super) fn plane(&self, document: &Document) -> DVec4 {
        let (origin, middle) = (document.mesh().origin, document.surface().bounds.center().as_dvec3());
        self.section.map_or(DVec4::ZERO, |section| section.plane(&self.camera, origin, middle))
    }

    pub(super) fn shows_back(&self, document: &Document, face: usize) -> bool {
        let (positions, vertices) = (&document.surface().positions, document.surface().polygons.vertices(face));
        let to_eye = |&first: &u32| self.camera.way_to_eye(positions[first as usize].as_dvec3());
        vertices.first().is_some_and(|first| newell(positions, vertices).dot(to_eye(first)) < 0.0)
    }

    /// Tells whether a face is neither hidden nor culled.
    pub(super) fn draws<'a>(&'a self, document: &'a Document) -> impl Fn(usize) -> bool + Sync + 'a {
        let is_shown = (!self.hidden.is_empty()).then(|| document.survey(self.orient).outline.shows(&self.hidden));
        move |face| {
            let is_two_sided = || document.mesh().material(face).is_some_and(|material| material.double_sided);
            is_shown.as_ref().is_none_or(|is_shown| is_shown(face))
                && match self.cull {
                    Cull::None => true,
                    Cull::Back => is_two_sided() || !self.shows_back(document, face),
                    Cull::Front => self.shows_back(document, face),
                }
        }
    }

    /// What is drawn at `cursor`, which runs from −1 to 1 rightward and upward.
    pub fn pick(&self, document: &Document, cursor: DVec2) -> Option<Hit> {
        let (surface, clip, cut) = (document.surface(), self.clip_from_model(document), self.plane(document));
        let at = |vertex: u32| surface.positions[vertex as usize].as_dvec3().extend(1.0);
        let planes = [0, 1].map(|axis| clip.row(axis) - cursor[axis] * clip.row(3));
        let sides = parallel::tabulate(surface.positions.len(), |vertex| {
            let [across, up] = planes.map(|plane| u8::from(plane.dot(at(vertex as u32)) > 0.0));
            1 << across | 4 << up
        });
        let candidates = parallel::select(surface.polygons.len(), |face| {
            surface.polygons.vertices(face).iter().fold(0u8, |all, &vertex| all | sides[vertex as usize]) == 15
        });
        let draws = self.draws(document);
        let hit_on = |&face: &u32| {
            let (vertices, mut found) = (surface.polygons.vertices(face as usize), None);
            Triangulator::default().cut(&surface.positions, vertices, |places| {
                let corners = places.map(|k| at(vertices[k]));
                let [across, up] = planes.map(|plane| DVec3::from(corners.map(|corner| plane.dot(corner))));
                let weights = across.cross(up) / across.cross(up).element_sum();
                if weights.cmpge(DVec3::splat(-1e-9)).all() {
                    found = Some(corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z);
                }
            });
            let point =
                found.filter(|&point| clip.row(3).dot(point) > 0.0 && cut.dot(point) <= 0.0 && draws(face as usize))?;
            // As in the picture, of two faces back to back the one that faces the eye wins.
            let bias = if self.shows_back(document, face as usize) { 1.0 - 1e-9 } else { 1.0 };
            Some((clip.project_point3(point.truncate()).z * bias, face, point.truncate()))
        };
        let (_, face, point) = candidates.par_iter().filter_map(hit_on).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit { pick: Pick { face, vertex: self.vertex_near(document, face, cursor) }, point })
    }

    /// On a face that is small on screen every point is near a corner, so the reach shrinks with it.
    fn vertex_near(&self, document: &Document, face: u32, cursor: DVec2) -> Option<u32> {
        let (mesh, clip) = (document.mesh(), self.clip_from_model(document));
        let distance = |&vertex: &u32| {
            let seen = clip.project_point3(mesh.positions[vertex as usize].as_dvec3());
            (((seen.truncate() - cursor) * self.size / 2.0).length(), vertex)
        };
        let distances = mesh.polygons.vertices(face as usize).iter().map(distance);
        let farthest = distances.clone().fold(0.0, |farthest, (distance, _)| distance.max(farthest));
        let (nearest, vertex) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (nearest <= VERTEX_REACH.min(farthest / 5.0)).then_some(vertex)
    }
}
