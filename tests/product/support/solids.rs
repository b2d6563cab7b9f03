//! Measures of closed surfaces.

use std::collections::HashMap;

use normalscope::glam::DVec3;
use normalscope::mesh::Mesh;

use super::shapes::Shape;

/// The volume of a surface in which every edge is walked exactly once each way.
#[track_caller]
pub fn enclosed(mesh: &Mesh) -> f64 {
    let (shape, mut walked) = (Shape::of(mesh), HashMap::new());
    for face in &shape.faces {
        (0..face.len()).for_each(|k| *walked.entry((face[k], face[(k + 1) % face.len()])).or_insert(0) += 1);
    }
    assert!(walked.iter().all(|(&(a, b), &count)| count == 1 && walked.contains_key(&(b, a))), "not closed");
    shape.volume()
}

/// How many times the surface wraps a point, from its solid angle.
pub fn winding(mesh: &Mesh, point: DVec3) -> f64 {
    let shape = Shape::of(mesh).triangulated();
    let half_angle = |face: &Vec<u32>| {
        let [a, b, c] = [0, 1, 2].map(|k| (shape.points[face[k] as usize] - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    shape.faces.iter().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}
