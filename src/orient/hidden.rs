//! Patches that the sky does not settle. They follow their neighbours, their own volume, their
//! stored normals and the file's majority, each for what it is worth.

use rayon::prelude::*;

use super::sky::{self, Glimpse, Surroundings};
use super::{Model, Trust, Verdict, Vote};

/// A settled patch can settle those behind it. This many layers are reached.
const ROUNDS: usize = 3;
/// Evidence that lets a patch guide others in the next round.
const CONVINCING: f64 = 0.25;
/// With less evidence than this, a patch that stays as it is counts as uncertain.
const SLIGHT: f64 = 0.1;
/// All but the sky together: too little to turn a consistent patch in a sound file.
const MOST_INDIRECT: f64 = 0.65;
/// A patch that sees more sky than this is in view, and not bound to the rest of the file.
const IN_VIEW: f64 = 0.5;

/// Fills in the missing verdicts.
pub fn decide(
    model: &Model,
    votes: &[Vote],
    surroundings: &[Option<Surroundings>],
    trust: &Trust,
    mut verdicts: Vec<Option<Verdict>>,
) -> Vec<Verdict> {
    let lines = ((1 << 17) / verdicts.len().max(1) as u32).clamp(4, 64);
    for round in 1..=ROUNDS {
        let judge = |patch: usize| {
            // In a trusted file nothing can outweigh a vote for the winding that a patch has, so no more rays are cast.
            let is_safe = votes[patch].contrast() >= SLIGHT
                && trust.inertia(model, patch) + votes[patch].contrast() > MOST_INDIRECT
                && trust.rightness > 0.0;
            let evidence = if is_safe {
                votes[patch].contrast()
            } else {
                let glimpses = surroundings[patch]
                    .as_ref()
                    .map_or(&[][..], |known| known.get_or_init(|| sky::glimpses(model, patch, lines)));
                evidence(model, patch, votes[patch], &verdicts, in_sight(model, glimpses, &verdicts) / f64::from(lines))
            };
            let follows_inverted_file =
                trust.rightness < -0.8 && votes[patch].exposure() < IN_VIEW && !model.patches.non_orientable[patch];
            let inertia = trust.inertia(model, patch) * if follows_inverted_file { -1.0 } else { 1.0 };
            let verdict = match evidence + inertia {
                ..-1e-9 => Verdict::Turn,
                _ if evidence < SLIGHT => Verdict::Uncertain,
                _ => Verdict::Keep,
            };
            let convinced = evidence.abs() >= CONVINCING && (evidence < 0.0) == (verdict == Verdict::Turn);
            (convinced || round == ROUNDS).then_some((patch, verdict))
        };
        let open = (0..verdicts.len()).into_par_iter().filter(|&patch| verdicts[patch].is_none());
        for (patch, verdict) in open.filter_map(judge).collect::<Vec<_>>() {
            verdicts[patch] = Some(verdict);
        }
    }
    verdicts.into_iter().flatten().collect()
}

/// Positive if the patch is right as most of it is wound.
fn evidence(model: &Model, patch: usize, vote: Vote, verdicts: &[Option<Verdict>], in_sight: f64) -> f64 {
    let own_volume = (model.shapes[patch].roundness() * 4.0).clamp(-1.0, 1.0);
    let stored = if model.shapes[patch].dissenters > 0 || vote.exposure() < IN_VIEW {
        stored_normals(model, patch)
    } else {
        0.0
    };
    let indirect = 0.4 * own_volume + 0.3 * along_edges(model, patch, verdicts) + 0.25 * in_sight + 0.2 * stored;
    vote.contrast() + indirect.clamp(-MOST_INDIRECT, MOST_INDIRECT) * (1.0 - vote.exposure()).max(0.5)
}

/// 1 for a settled face that is wound like its patch, −1 for one that is not, and `None` if it is not settled.
fn settled_sign(model: &Model, face: u32, verdicts: &[Option<Verdict>]) -> Option<f64> {
    match verdicts[model.patch_of(face)?]? {
        Verdict::Keep => Some(1.0),
        Verdict::Turn => Some(-1.0),
        Verdict::Uncertain => None,
    }
}

/// The side that looks at the backs of settled faces is inside something, and so is a back itself.
fn in_sight(model: &Model, glimpses: &[Glimpse], verdicts: &[Option<Verdict>]) -> f64 {
    let sees_a_back = |glimpse: &&Glimpse| {
        settled_sign(model, glimpse.hit, verdicts).is_some_and(|sign| (sign > 0.0) == glimpse.meets_back(model))
    };
    glimpses.iter().filter(sees_a_back).map(|glimpse| if glimpse.leaves_front(model) { -1.0 } else { 1.0 }).sum()
}

/// Along a crowded edge, as many faces should run one way as the other.
fn along_edges(model: &Model, patch: usize, verdicts: &[Option<Verdict>]) -> f64 {
    const FACES_TRIED: usize = 16;
    let (polygons, edges) = (&model.surface.polygons, &model.connectivity.edges);
    if edges.non_manifold.is_empty() {
        return 0.0;
    }
    let direction = |half_edge: usize| {
        let rising = polygons.corners()[half_edge] < polygons.corners()[polygons.next(half_edge)];
        if rising != model.patches.disagrees[polygons.face_of(half_edge)] { 1.0 } else { -1.0 }
    };
    let (mut sum, mut border) = (0.0, 0.0);
    let half_edges = model.patches.faces(patch).iter().flat_map(|&face| polygons.range(face as usize));
    for half_edge in half_edges.filter(|&half_edge| edges.twin(half_edge).is_none()) {
        let settled =
            |other: usize| Some(direction(other) * settled_sign(model, polygons.face_of(other) as u32, verdicts)?);
        let excess: f64 = edges.cycle(half_edge).take(FACES_TRIED).filter_map(settled).sum();
        (sum, border) = (sum - excess.clamp(-1.0, 1.0) * direction(half_edge), border + 1.0);
    }
    sum / f64::max(border, 1.0)
}

/// The mean cosine between the stored normals and the faces.
fn stored_normals(model: &Model, patch: usize) -> f64 {
    let (Some(stored), faces) = (&model.mesh.normals, model.patches.faces(patch)) else { return 0.0 };
    let cosine = |&face: &u32| {
        let sum: glam::Vec3 =
            model.mesh.polygons.corners_of(face as usize).filter_map(|corner| stored.get(corner)).sum();
        model.normal(face).map_or(0.0, |normal| f64::from(normal.dot(sum.normalize_or_zero().into())))
    };
    faces.iter().map(cosine).sum::<f64>() / faces.len() as f64
}
