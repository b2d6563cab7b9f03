//! What marching squares and marching cubes share.

/// No vertex comes nearer to a sample than this share of an edge, so that no two coincide.
const MARGIN: f32 = 1.0 / 512.0;

/// The pieces of outline in a square whose corners run counter-clockwise; edge k follows corner k.
///
/// Each is the edge where a run of inside corners ends and the edge where it began, so the inside
/// is on its left. Opposite corners stay apart, which two cells that share the square always agree on.
pub fn crossings(inside: [bool; 4]) -> impl Iterator<Item = [usize; 2]> {
    (0..4)
        .filter(move |&k| inside[k] && !inside[(k + 1) % 4])
        .filter_map(move |end| (1..4).map(|back| (end + 4 - back) % 4).find(|&k| !inside[k]).map(|begin| [end, begin]))
}

/// How far from one sample to the next the level lies. Without two finite values it is half way.
#[inline]
pub fn crossing_share(from: f32, to: f32, level: f32) -> f32 {
    if (to - from).is_finite() { ((level - from) / (to - from)).clamp(MARGIN, 1.0 - MARGIN) } else { 0.5 }
}
