//! Keeping the precision of a model that lies far from zero.

use glam::{DVec3, Vec3};

use crate::mesh::{Mesh, Polygons};

/// A point in the model, if the model is so far out for its size that `f32` would lose its detail.
///
/// Quartiles of a sample are used, so that a stray vertex at zero does not hide the need.
pub fn far_origin(positions: &[Vec3]) -> Option<DVec3> {
    const FAR: f32 = 64.0;
    let sample = positions.iter().step_by(positions.len() / 1024 + 1).filter(|position| position.is_finite());
    let (mut middle, mut spread) = (Vec3::ZERO, 0.0f32);
    for axis in 0..3 {
        let mut values: Vec<f32> = sample.clone().map(|position| position[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        middle[axis] = *values.get(values.len() / 2)?;
        spread = spread.max(values[values.len() * 3 / 4] - values[values.len() / 4]);
    }
    let far_axes = middle.abs().cmpgt(Vec3::splat(FAR * spread));
    far_axes.any().then(|| Vec3::select(far_axes, middle, Vec3::ZERO).as_dvec3())
}

/// A part's mesh from positions in double precision, with an origin of its own if it needs one.
pub fn local_mesh(positions: &[DVec3], polygons: Polygons) -> Mesh {
    let offsets =
        |origin: DVec3| positions.iter().map(|&position| (position - origin).as_vec3()).collect::<Vec<Vec3>>();
    let plain = offsets(DVec3::ZERO);
    match far_origin(&plain) {
        Some(origin) => Mesh { origin, ..Mesh::new(offsets(origin), polygons) },
        None => Mesh::new(plain, polygons),
    }
}
