//! What each side of a surface sees: the sky, or other faces.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Model;
use super::sampling::{by_area, probe_face};

/// Lines shared among the patches of a model by their area.
const LINES_BY_AREA: f64 = 4096.0;
/// A patch gets more lines, up to about this many, while its vote is close.
const MOST_LINES: u32 = 256;
/// A model with very many patches gets fewer for each, to about this total.
const LINE_BUDGET: u32 = 8 << 20;

/// Of some lines through a surface, how many reach the sky from its front and from its back.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vote {
    pub lines: u32,
    pub front: u32,
    pub back: u32,
}

impl std::iter::Sum for Vote {
    fn sum<I: Iterator<Item = Self>>(votes: I) -> Self {
        votes.fold(Self::default(), |a, b| Self {
            lines: a.lines + b.lines,
            front: a.front + b.front,
            back: a.back + b.back,
        })
    }
}

impl Vote {
    /// From 1, when only the front is seen, to −1. A few stray glimpses count for little.
    pub fn contrast(self) -> f64 {
        let (front, back) = (f64::from(self.front), f64::from(self.back));
        (front - back) / (front + back + 1.0 + 0.01 * f64::from(self.lines))
    }

    /// The share of the sky that the more open side sees.
    pub fn exposure(self) -> f64 {
        f64::from(self.front.max(self.back)) / f64::from(self.lines.max(1))
    }

    /// Whether chance is unlikely to explain the difference between the sides.
    pub fn is_significant(self) -> bool {
        u64::from(self.front.abs_diff(self.back)).pow(2) >= 4 * u64::from(self.front + self.back).max(1)
    }

    pub fn flipped_if(self, flip: bool) -> Self {
        if flip { Self { front: self.back, back: self.front, ..self } } else { self }
    }
}

pub fn vote_of_face(model: &Model, face: u32, lines: u32, draw: u32) -> Vote {
    let (mut vote, rays) = (Vote::default(), model.rays());
    probe_face(model, face, lines, draw, |probe| {
        vote.lines += 1;
        vote.front += u32::from(rays.escapes(probe.origin, probe.forward, face));
        vote.back += u32::from(rays.escapes(probe.origin, -probe.forward, face));
    });
    vote
}

/// The vote of some faces, by area.
pub fn vote_of_faces(model: &Model, faces: &[u32], lines: u32, draw: u32) -> Vote {
    let shares = by_area(model, faces, lines, draw);
    shares.par_iter().with_min_len(64).map(|&(face, lines)| vote_of_face(model, face, lines, draw)).sum()
}

fn vote_of_patch(model: &Model, patch: usize) -> Vote {
    let (shape, mut vote) = (&model.shapes[patch], Vote::default());
    if shape.area == 0.0 {
        return vote;
    }
    let most = (LINE_BUDGET / model.shapes.len() as u32).clamp(16, MOST_LINES);
    let mut lines = ((LINES_BY_AREA * shape.area / model.area) as u32).max(most / 8).max(4);
    for draw in 0.. {
        vote = [vote, vote_of_faces(model, model.patches.faces(patch), lines, draw)].into_iter().sum();
        if vote.lines >= most || vote.lines == 0 || vote.is_significant() && vote.contrast().abs() > 0.75 {
            break;
        }
        lines = vote.lines;
    }
    vote
}

/// A ray from one face that met another. It holds however either is wound.
pub struct Glimpse {
    from: u32,
    pub hit: u32,
    direction: Vec3,
}

impl Glimpse {
    pub fn leaves_front(&self, model: &Model) -> bool {
        model.normal(self.from).is_some_and(|normal| normal.dot(self.direction.into()) > 0.0)
    }

    pub fn meets_back(&self, model: &Model) -> bool {
        model.normal(self.hit).is_some_and(|normal| normal.dot(self.direction.into()) > 0.0)
    }
}

/// What lines through a patch meet on either side.
pub fn glimpses(model: &Model, patch: usize, lines: u32) -> Vec<Glimpse> {
    let mut all = Vec::new();
    for (from, lines) in by_area(model, model.patches.faces(patch), lines, 0) {
        probe_face(model, from, lines, 0, |probe| {
            let look = |direction: Vec3A| {
                Some(Glimpse {
                    from,
                    hit: model.rays().first_hit(probe.origin, direction, from)?,
                    direction: direction.into(),
                })
            };
            all.extend([probe.forward, -probe.forward].into_iter().filter_map(look));
        });
    }
    all
}

/// A patch's glimpses, cast when they are first needed.
pub type Surroundings = Arc<OnceLock<Vec<Glimpse>>>;

/// The rays of the open patches seen so far, by a hash of their faces. Each vote has the front normal of its first face.
#[derive(Default)]
pub struct Memory(FxHashMap<(u32, u64), (Vote, Vec3, Surroundings)>);

impl Memory {
    /// Every patch's vote and surroundings; a closed one needs neither. Rays are cast only for those that are new.
    pub fn recall(&mut self, model: &Model) -> (Vec<Vote>, Vec<Option<Surroundings>>) {
        let recall = |patch: usize| {
            let faces = Some(model.patches.faces(patch)).filter(|_| !model.shapes[patch].closed)?;
            let front: Vec3 = faces.iter().find_map(|&face| model.normal(face)).unwrap_or_default().into();
            let key = (faces[0], FxBuildHasher.hash_one(faces));
            let known = self
                .0
                .get(&key)
                .map(|(vote, then, around)| (vote.flipped_if(then.dot(front) < 0.0), front, around.clone()));
            Some((key, known.unwrap_or_else(|| (vote_of_patch(model, patch), front, Surroundings::default()))))
        };
        let found: Vec<_> = (0..model.shapes.len()).into_par_iter().map(recall).collect();
        let both = found
            .iter()
            .map(|entry| entry.as_ref().map(|(_, (vote, _, around))| (*vote, Some(around.clone()))).unwrap_or_default())
            .unzip();
        self.0.extend(found.into_iter().flatten());
        both
    }
}
