//! The triangles of a cube for each pattern of inside corners, derived from its six squares.
//!
//! Corner c is at (c & 1, c >> 1 & 1, c >> 2). Edge `3 × c + axis` leads from corner c up that axis.

use std::sync::LazyLock;

use glam::Vec3;

use crate::sources::squares::crossings;

pub type Triangle = [u8; 3];

/// By pattern: bit c is set where corner c is inside.
pub static CASES: LazyLock<Vec<Vec<Triangle>>> = LazyLock::new(|| (0..=u8::MAX).map(triangles).collect());

fn triangles(pattern: u8) -> Vec<Triangle> {
    let (mut next, mut all) = ([None; 24], Vec::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let (u, v) = (1 << ((axis + 2 - side) % 3), 1 << ((axis + 1 + side) % 3));
        let corners: [u8; 4] = [0, u, u | v, v].map(|corner| corner | side << axis);
        let edge =
            |k: usize| 3 * (corners[k] & corners[(k + 1) % 4]) + (corners[k] ^ corners[(k + 1) % 4]).ilog2() as u8;
        for [end, begin] in crossings(corners.map(|corner| pattern >> corner & 1 == 1)) {
            next[usize::from(edge(begin))] = Some(edge(end));
        }
    }
    for start in 0..24 {
        let ring: Vec<u8> = std::iter::successors(next[start].take(), |&edge| next[usize::from(edge)].take()).collect();
        all.extend(best_cut(&ring).1);
    }
    all
}

/// The triangles with the shortest sides, and their cost.
fn best_cut(ring: &[u8]) -> (f32, Vec<Triangle>) {
    let with_apex = |apex: usize| {
        let (before, after) = (best_cut(&ring[..=apex]), best_cut(&ring[apex..]));
        let triangle = [ring[0], ring[apex], ring[ring.len() - 1]];
        (before.0 + after.0 + cost(triangle[0], triangle[2]), [before.1, vec![triangle], after.1].concat())
    };
    (1..ring.len().max(1) - 1).map(with_apex).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

/// A diagonal within a side of the cube could meet the neighbour's, and four faces would share it.
fn cost(a: u8, b: u8) -> f32 {
    let middle = |edge: u8| {
        Vec3::from([0, 1, 2].map(|axis| if edge % 3 == axis { 0.5 } else { f32::from((edge / 3) >> axis & 1) }))
    };
    let in_one_side = (middle(a).cmpeq(middle(b)) & middle(a).cmpne(Vec3::splat(0.5))).any();
    middle(a).distance(middle(b)) + if in_one_side { 100.0 } else { 0.0 }
}
