//! One normal for each welded vertex.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{FALLBACK, Weight};
use crate::parallel::BLOCK;
use crate::topology::{Rings, Surface, scatter};

/// The unit sum of each vertex's terms.
pub fn vertex_normals(surface: &Surface, weight: Weight) -> Vec<Vec3> {
    let mut sums: Vec<Vec3> = bytemuck::zeroed_vec(surface.positions.len());
    // A loop for each weight lets the compiler drop the work that it does not need.
    match weight {
        Weight::Area => add_terms(surface, &mut sums, || Weight::Area),
        Weight::Angle => add_terms(surface, &mut sums, || Weight::Angle),
        _ => add_terms(surface, &mut sums, || weight),
    }
    let normalize = |sums: &mut [Vec3]| {
        sums.iter_mut().fold(true, |all, sum| {
            *sum = unit((*sum).into()).map_or(Vec3::ZERO, Vec3::from);
            all & (*sum != Vec3::ZERO)
        })
    };
    if !sums.par_chunks_mut(BLOCK).map(normalize).reduce(|| true, |a, b| a & b) {
        mend_cancelled(surface, &mut sums);
    }
    sums
}

fn add_terms(surface: &Surface, sums: &mut [Vec3], weight: impl Fn() -> Weight + Sync) {
    scatter(&surface.polygons, sums, |faces, owned| {
        for face in faces {
            let vertices = surface.polygons.vertices(face);
            if owned.holds_any(vertices) {
                weight().for_each_term(surface, face, |k, term| {
                    if let Some(sum) = owned.get(vertices[k]) {
                        *sum += Vec3::from(term);
                    }
                });
            }
        }
    });
}

/// The direction of a vector of any finite length but zero.
#[inline]
pub fn unit(vector: Vec3A) -> Option<Vec3A> {
    let square = vector.length_squared();
    if (1e-30..1e30).contains(&square) {
        return Some(vector / square.sqrt());
    }
    vector.as_dvec3().try_normalize().map(|direction| direction.as_vec3a())
}

/// Where the terms cancel, as on a two-sided sheet, any one face's normal is better than none.
fn mend_cancelled(surface: &Surface, normals: &mut [Vec3]) {
    let rings = Rings::new(surface, |vertex| normals[vertex as usize] == Vec3::ZERO);
    normals.par_iter_mut().with_min_len(BLOCK).enumerate().for_each(|(vertex, normal)| {
        if *normal == Vec3::ZERO {
            let own = rings.around(vertex).find_map(|corner| surface.face_normal(surface.polygons.face_of(corner)));
            *normal = own.map_or(FALLBACK, Vec3::from);
        }
    });
}
