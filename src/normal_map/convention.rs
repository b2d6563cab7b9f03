//! Which way green points, from the pixels alone.
//!
//! The slopes p = x/z and q = y/z of a real surface have no curl: ∂p/∂v equals ∂q/∂u. Read with
//! green the wrong way up, they are opposite instead. Tiles of the image vote on this at several scales.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::parallel;

const SCALES: usize = 6;
const TILE: usize = 16;
/// At most about this many tiles vote at one scale.
const MOST_TILES: usize = 1500;
/// Changes of slope below this are mostly rounding.
const FAINT: f32 = 0.01;
/// A verdict needs this many standard errors, and this much net agreement.
const LEAST_SIGNIFICANCE: f64 = 4.0;
const LEAST_AGREEMENT: f64 = 0.04;

/// Which way a map's green channel points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// Up the image, as in glTF, Blender, Unity and Godot.
    OpenGl,
    /// Down the image, as in Unreal and 3ds Max.
    DirectX,
    /// The pixels do not tell.
    #[default]
    Unknown,
}

/// A grid of slopes.
struct Level {
    size: [usize; 2],
    slopes: Vec<Vec2>,
}

/// The convention, and a confidence in it from 0 to 1.
pub fn judge(size: [usize; 2], vector: impl Fn(usize, usize) -> Vec3 + Sync) -> (Convention, f32) {
    let slope = |x: usize, y: usize| {
        let vector = vector(x, y);
        vector.truncate() / vector.z.max(0.25)
    };
    let mut scales = vec![vote(size, &slope)];
    let mut level = halved(size, &slope);
    while scales.len() < SCALES && level.size.iter().all(|&side| side >= 8) {
        let at = |x: usize, y: usize| level.slopes[y * level.size[0] + x];
        scales.push(vote(level.size, &at));
        level = halved(level.size, &at);
    }
    // Lossy compression can blur the finest scales into noise, so the clearest one speaks.
    let strength =
        |scale: &Vote| scale.agreement.abs() * (scale.significance.abs() / LEAST_SIGNIFICANCE).min(1.0).powi(2);
    let Some(best) = scales
        .iter()
        .filter(|scale| scale.significance.abs() >= LEAST_SIGNIFICANCE)
        .max_by(|a, b| strength(a).total_cmp(&strength(b)))
    else {
        return (Convention::Unknown, 0.0);
    };
    let against =
        scales.iter().filter(|scale| scale.agreement * best.agreement < 0.0).map(strength).fold(0.0, f64::max);
    let margin = strength(best) - 2.0 * against;
    if margin < LEAST_AGREEMENT {
        return (Convention::Unknown, 0.0);
    }
    (
        if best.agreement > 0.0 { Convention::OpenGl } else { Convention::DirectX },
        (1.0 - 0.5 * (-8.0 * (margin - LEAST_AGREEMENT)).exp()) as f32,
    )
}

fn halved([width, height]: [usize; 2], slope: &(impl Fn(usize, usize) -> Vec2 + Sync)) -> Level {
    let size = [width / 2, height / 2];
    let mut slopes = vec![Vec2::ZERO; size[0] * size[1]];
    slopes.par_chunks_mut(size[0].max(1)).enumerate().for_each(|(y, row)| {
        for (x, mean) in row.iter_mut().enumerate() {
            *mean =
                (slope(2 * x, 2 * y) + slope(2 * x + 1, 2 * y) + slope(2 * x, 2 * y + 1) + slope(2 * x + 1, 2 * y + 1))
                    / 4.0;
        }
    });
    Level { size, slopes }
}

struct Vote {
    /// From 1 (OpenGL everywhere) to −1 (DirectX everywhere).
    agreement: f64,
    significance: f64,
}

fn vote([width, height]: [usize; 2], slope: &(impl Fn(usize, usize) -> Vec2 + Sync)) -> Vote {
    let tile = TILE.min(width.min(height) / 8).max(2);
    let (columns, rows) = (width.saturating_sub(1) / tile, height.saturating_sub(1) / tile);
    // An odd step does not keep to the same columns.
    let step = (columns * rows / MOST_TILES) | 1;
    let of_tile = |number: usize| {
        let (left, top) = (number * step % columns * tile, number * step / columns * tile);
        let (mut net, mut weight) = (0.0, 0.0);
        for (x, y) in (top..top + tile).flat_map(|y| (left..left + tile).map(move |x| (x, y))) {
            let [a, b, c, d] = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| slope(x, y));
            let (along_u, along_v) = (b + d - a - c, a + b - c - d);
            // Measured against all the change there, so that ribs in one direction and seams count for little.
            let energy = along_u.length_squared() + along_v.length_squared() + FAINT * FAINT;
            (net, weight) =
                (net + 2.0 * along_v.x * along_u.y / energy, weight + (along_v.x.powi(2) + along_u.y.powi(2)) / energy);
        }
        (f64::from(net), f64::from(weight))
    };
    let tiles =
        parallel::ranges(columns * rows / step, 16).flat_map_iter(|numbers| numbers.map(of_tile)).collect::<Vec<_>>();
    let (net, weight, spread) =
        tiles.iter().fold((0.0, 0.0, 0.0), |sums, (net, weight)| (sums.0 + net, sums.1 + weight, sums.2 + net * net));
    Vote {
        agreement: net / (weight + 1.0 + 1e-3 * (tiles.len() * tile * tile) as f64),
        significance: net / f64::max(spread, 1e-9).sqrt(),
    }
}
