//! How much of the sky each side of a surface sees.

use std::hash::BuildHasher;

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

/// The votes of the patches seen so far, by a hash of their faces. Each has the front normal of its first face.
#[derive(Default)]
pub struct Memory(FxHashMap<(u32, u64), (Vote, glam::Vec3)>);

impl Memory {
    /// Every patch's vote; a closed one needs none, and gets an empty one. Rays are cast only for those that are new.
    pub fn votes(&mut self, model: &Model) -> Vec<Vote> {
        let open: Vec<usize> = (0..model.shapes.len()).filter(|&patch| !model.shapes[patch].closed).collect();
        let vote = |&patch: &usize| {
            let faces = model.patches.faces(patch);
            let front = faces.iter().find_map(|&face| model.normal(face)).unwrap_or_default().into();
            let key = (faces[0], FxBuildHasher.hash_one(faces));
            let known = self.0.get(&key).map(|&(vote, then)| vote.flipped_if(then.dot(front) < 0.0));
            (key, (known.unwrap_or_else(|| vote_of_patch(model, patch)), front))
        };
        let (found, mut votes): (Vec<_>, _) =
            (open.par_iter().map(vote).collect(), vec![Vote::default(); model.shapes.len()]);
        open.iter().zip(&found).for_each(|(&patch, (_, (vote, _)))| votes[patch] = *vote);
        self.0.extend(found);
        votes
    }
}
