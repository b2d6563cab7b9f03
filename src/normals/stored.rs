//! The file's own normals, made safe to shade with.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::{FALLBACK, Normals, smooth};
use crate::mesh::{Attribute, Mesh};
use crate::parallel::{self, BLOCK};

/// The stored normals at unit length. Corners whose normal is absent, zero or not finite take `computed`'s.
pub fn normals(mesh: &Mesh, stored: &Attribute<Vec3>, computed: impl FnOnce() -> Normals) -> Normals {
    let unit = |index: usize| smooth::unit(stored.values[index].into()).map_or(Vec3::ZERO, Vec3::from);
    let own =
        Attribute { values: Arc::new(parallel::tabulate(stored.values.len(), unit)), mapping: stored.mapping.clone() };
    if !own.has_gaps() && !own.values.par_chunks(BLOCK).any(|block| block.contains(&Vec3::ZERO)) {
        return own;
    }
    let mut filled = own.filled_from(&computed(), &mesh.polygons, |normal| normal != Vec3::ZERO);
    Arc::make_mut(&mut filled.values)
        .iter_mut()
        .filter(|normal| **normal == Vec3::ZERO)
        .for_each(|unused| *unused = FALLBACK);
    filled
}
