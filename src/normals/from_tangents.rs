//! Two experimental ways to get a normal from one known tangent.
//!
//! As usually written their terms cancel round the ring, so each is first turned to the side of its face.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{Weight, smooth};
use crate::mesh::Mesh;
use crate::parallel::{self, BLOCK};
use crate::topology::{Rings, Surface};

#[derive(Clone, Copy)]
pub enum Term {
    Edge,
    Area,
}

struct Wedge {
    corner: usize,
    a: Vec3A,
    b: Vec3A,
    /// The face's normal, times its size.
    face: Vec3A,
}

pub fn vertex_normals(mesh: &Mesh, surface: &Surface, term: Term) -> Vec<Vec3> {
    let (polygons, rings) = (&surface.polygons, Rings::new(surface, |_| true));
    let vector = |face| surface.normal_and_size(face).map_or(Vec3::ZERO, |(normal, size)| (normal * size).into());
    let faces = parallel::tabulate(polygons.len(), vector);
    let mut normals = smooth::vertex_normals(surface, Weight::Angle);
    normals.par_chunks_mut(BLOCK).enumerate().for_each(|(block, normals)| {
        let mut wedges = Vec::new();
        for (vertex, normal) in (block * BLOCK..).zip(normals) {
            wedges.clear();
            for corner in rings.around(vertex) {
                let face = polygons.face_of(corner);
                let [after, before] = Surface::neighbours(polygons.vertices(face), corner - polygons.start(face));
                if faces[face] != Vec3::ZERO {
                    wedges.push(Wedge {
                        corner,
                        a: surface.edge(vertex as u32, after),
                        b: surface.edge(vertex as u32, before),
                        face: faces[face].into(),
                    });
                }
            }
            let sum = tangent(mesh, &wedges, (*normal).into())
                .map(|tangent| wedges.iter().map(|wedge| term.of(wedge, tangent)).sum());
            *normal = sum.and_then(smooth::unit).map_or(*normal, Vec3::from);
        }
    });
    normals
}

impl Term {
    /// Factors that all of a ring's terms share, ‖t‖² and the ring's area, are left out.
    #[inline]
    fn of(self, Wedge { a, b, face, .. }: &Wedge, tangent: Vec3A) -> Vec3A {
        let (spoke, weight) = match self {
            Self::Edge => (*a, 1.0),
            Self::Area => (a + b, face.length()),
        };
        let term = spoke.cross(tangent) * (weight / spoke.length_squared().max(f32::MIN_POSITIVE));
        term * term.dot(*face).signum()
    }
}

/// The shape's or the file's tangent, else the direction in which u grows, else the ring's longest
/// edge. The last two are projected off `normal`. None depends on the order of the faces.
fn tangent(mesh: &Mesh, wedges: &[Wedge], normal: Vec3A) -> Option<Vec3A> {
    let longest = wedges.iter().max_by(|x, y| x.a.length_squared().total_cmp(&y.a.length_squared()))?;
    let corner = mesh.polygons.corner(longest.corner);
    let given = || mesh.tangents.as_ref()?.get(corner).and_then(|tangent| smooth::unit(tangent.truncate().into()));
    let from_uvs = || {
        let (uvs, span) = (mesh.uvs.as_ref()?, mesh.polygons.range(corner.face as usize));
        let before = if longest.corner == span.start { span.end - 1 } else { longest.corner - 1 };
        let rise = |other: usize| Some(uvs.get(mesh.polygons.corner(other))?.y - uvs.get(corner)?.y);
        smooth::unit(longest.a * rise(before)? - longest.b * rise(mesh.polygons.next(longest.corner))?)
    };
    given().or_else(|| smooth::unit(from_uvs().unwrap_or(longest.a).reject_from_normalized(normal)))
}
