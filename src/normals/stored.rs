//! The file's own normals, made safe to shade with.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::{FALLBACK, Normals, smooth};
use crate::mesh::{Attribute, Mapping, Mesh, NONE};
use crate::parallel::{self, BLOCK};

/// The stored normals at unit length. Corners whose normal is absent, zero or not finite take `computed`'s.
pub fn normals(mesh: &Mesh, stored: &Attribute<Vec3>, computed: impl FnOnce() -> Normals) -> Normals {
    let unit = |index: usize| smooth::unit(stored.values[index].into()).map_or(Vec3::ZERO, Vec3::from);
    let mut values = parallel::tabulate(stored.values.len(), unit);
    let has_gaps = values.par_chunks(BLOCK).any(|block| block.contains(&Vec3::ZERO))
        || matches!(&stored.mapping, Mapping::Indexed(all) if all.par_chunks(BLOCK).any(|block| block.contains(&NONE)));
    if !has_gaps {
        return Attribute { values: Arc::new(values), mapping: stored.mapping.clone() };
    }
    let computed = computed();
    let indices = parallel::tabulate(mesh.polygons.corners().len(), |index| {
        let corner = mesh.polygons.corner(index);
        match values.get(stored.index(corner) as usize) {
            Some(&normal) if normal != Vec3::ZERO => stored.index(corner),
            _ => values.len() as u32 + computed.index(corner),
        }
    });
    values.iter_mut().filter(|normal| **normal == Vec3::ZERO).for_each(|unused| *unused = FALLBACK);
    values.extend_from_slice(&computed.values);
    Attribute::indexed(values, indices)
}
