//! Ray casts against a surface.
//!
//! Rays live in a space where the model is centred and its diagonal is 1, so that tolerances
//! hold at every scale and distance from the origin.

use std::time::Duration;

use glam::{DVec3, Vec3, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::bvh2::{Bvh2, builder::build_bvh2};
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;
use rayon::prelude::*;

use crate::mesh::Triangulator;
use crate::parallel;
use crate::topology::Surface;

/// Hits nearer than this are on the ray's own plane: its face, or one that overlaps it.
const NEAREST_HIT: f32 = 5e-6;

/// The way from a surface's positions into the space of its rays.
#[derive(Clone, Copy)]
pub struct RaySpace {
    center: DVec3,
    scale: f64,
}

impl RaySpace {
    pub fn of(surface: &Surface) -> Self {
        Self {
            center: surface.bounds.center().as_dvec3(),
            scale: surface.bounds.diagonal().max(f64::MIN_POSITIVE).recip(),
        }
    }

    pub fn length(&self, length: f64) -> f32 {
        (length * self.scale) as f32
    }

    #[inline]
    pub fn point(&self, position: Vec3) -> Vec3A {
        ((position.as_dvec3() - self.center) * self.scale).as_vec3a()
    }
}

pub struct Rays {
    pub space: RaySpace,
    tree: Bvh2,
    /// In the tree's order.
    triangles: Vec<Triangle>,
    faces: Vec<u32>,
}

impl Rays {
    /// Rays meet every face that has an area, from either side.
    pub fn new(surface: &Surface) -> Self {
        let space = RaySpace::of(surface);
        let cut_block = |faces: std::ops::Range<usize>| {
            let (mut triangulator, mut cut) = (Triangulator::default(), Vec::with_capacity(faces.len()));
            for face in faces.filter(|&face| surface.face_normal(face).is_some()) {
                let vertices = surface.polygons.vertices(face);
                triangulator.cut(&surface.positions, vertices, |corners| {
                    // In a fixed order, so that reversing a face changes no hit.
                    let triangle = surface.in_fixed_order(corners.map(|k| vertices[k]));
                    cut.push([triangle[0], triangle[1], triangle[2], face as u32]);
                });
            }
            cut
        };
        let cut =
            parallel::concat(&parallel::blocks(surface.polygons.len()).map(cut_block).collect::<Vec<_>>(), |block| {
                block
            });
        let triangle = |index: usize| {
            let [v0, v1, v2] = [0, 1, 2].map(|k| space.point(surface.positions[cut[index][k] as usize]));
            Triangle { v0, v1, v2 }
        };
        let tree = tree_over(&parallel::tabulate(cut.len(), |index| triangle(index).aabb()));
        let order = |place: usize| tree.primitive_indices[place] as usize;
        let triangles = parallel::tabulate(cut.len(), |place| triangle(order(place)));
        let faces = parallel::tabulate(cut.len(), |place| cut[order(place)][3]);
        Self { space, tree, triangles, faces }
    }

    #[inline]
    fn distance(&self, ray: &Ray, place: usize, ignored: u32) -> f32 {
        if self.faces[place] == ignored { f32::INFINITY } else { self.triangles[place].intersect(ray) }
    }

    /// Whether a ray that starts on the face `from` meets no other.
    pub fn escapes(&self, origin: Vec3A, direction: Vec3A, from: u32) -> bool {
        self.tree.ray_traverse_miss(ray(origin, direction), |ray, place| self.distance(ray, place, from))
    }

    /// The first face but `from` that a ray meets.
    pub fn first_hit(&self, origin: Vec3A, direction: Vec3A, from: u32) -> Option<u32> {
        let mut hit = RayHit::none();
        let found =
            self.tree.ray_traverse(ray(origin, direction), &mut hit, |ray, place| self.distance(ray, place, from));
        found.then(|| self.faces[hit.primitive_id as usize])
    }

    /// The first face that passes `wanted` within `reach`, and its distance.
    #[inline]
    pub fn first_hit_within(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        reach: f32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        let mut hit = RayHit::none();
        let distance = |ray: &Ray, place: usize| {
            Some(self.triangles[place].intersect(ray))
                .filter(|&far| far < ray.tmax && wanted(self.faces[place]))
                .unwrap_or(f32::INFINITY)
        };
        self.tree
            .ray_traverse(Ray::new(origin, direction, 0.0, reach), &mut hit, distance)
            .then(|| (self.faces[hit.primitive_id as usize], hit.t))
    }

    /// How many times a ray passes through the faces that pass `counted`.
    pub fn crossings(&self, origin: Vec3A, direction: Vec3A, counted: impl Fn(u32) -> bool) -> usize {
        let mut count = 0;
        self.tree.ray_traverse_anyhit(ray(origin, direction), |ray, place| {
            count += usize::from(counted(self.faces[place]) && self.triangles[place].intersect(ray).is_finite());
        });
        count
    }
}

fn ray(origin: Vec3A, direction: Vec3A) -> Ray {
    Ray::new(origin, direction, NEAREST_HIT, f32::MAX)
}

/// A bounding volume hierarchy, built for speed of building.
pub fn tree_over(boxes: &[obvhs::aabb::Aabb]) -> Bvh2 {
    build_bvh2(boxes, BvhBuildParams::fastest_build(), &mut Duration::default())
}
