//! What each corner adds to its vertex's normal.
//!
//! Angle weights: Thürmer and Wüthrich, "Computing vertex normals from polygonal facets", 1998.
//! Max's weights: Max, "Weights for computing vertex normals from facet normals", 1999.
//!
//! Terms come from a polygon's own corners, so how it would be cut into triangles plays no part.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3A, Vec3Swizzles};

use crate::topology::Surface;

/// A polygon's corner that is straighter than this sine says little about the plane it lies in.
const STRAIGHT_SINE: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    Uniform,
    Area,
    Angle,
    Max,
    AreaAngle,
}

/// Up to three corners, one to a lane, where a and b are a corner's edges.
struct Corners {
    /// ‖a × b‖, negative at a reflex corner.
    cross: Vec3A,
    /// a · b
    dot: Vec3A,
    a_squared: Vec3A,
    b_squared: Vec3A,
}

impl Weight {
    /// The length of each corner's term.
    #[inline(always)]
    fn of(self, corners: impl FnOnce() -> Corners, cross: f32) -> Vec3A {
        match self {
            Self::Uniform => Vec3A::ONE,
            Self::Area => Vec3A::splat(cross),
            Self::Angle => angles(&corners()),
            Self::AreaAngle => angles(&corners()) * cross,
            Self::Max => {
                let corners = corners();
                cross / corners.a_squared / corners.b_squared
            }
        }
    }

    /// Calls `add` with the place in the face and the term of each of its corners.
    #[inline(always)]
    pub fn for_each_term(self, surface: &Surface, face: usize, mut add: impl FnMut(usize, Vec3A)) {
        let vertices = surface.polygons.vertices(face);
        if let [a, b, c] = *vertices {
            if let Some(terms) = self.triangle_terms(surface, [a, b, c]) {
                terms.into_iter().enumerate().for_each(|(k, term)| add(k, term));
            }
        } else if let Some(normal) = surface.face_normal(face) {
            (0..vertices.len()).for_each(|k| add(k, self.polygon_term(surface, vertices, k, normal)));
        }
    }

    /// The term of the `k`th corner of a face with this unit normal.
    #[inline]
    pub fn term(self, surface: &Surface, vertices: &[u32], k: usize, normal: Vec3A) -> Vec3A {
        match *vertices {
            [a, b, c] => self.triangle_terms(surface, [a, b, c]).map_or(Vec3A::ZERO, |terms| terms[k]),
            _ => self.polygon_term(surface, vertices, k, normal),
        }
    }

    #[inline(always)]
    fn triangle_terms(self, surface: &Surface, vertices: [u32; 3]) -> Option<[Vec3A; 3]> {
        let triangle = surface.triangle(vertices);
        let (normal, cross) = triangle.normal()?;
        let corners = || {
            let ([ab, bc, ca], a_squared) = (triangle.edges, triangle.lengths_squared());
            let dot = -Vec3A::new(ab.dot(ca), bc.dot(ab), ca.dot(bc));
            Corners { cross: Vec3A::splat(cross), dot, a_squared, b_squared: a_squared.zxy() }
        };
        let weights = self.of(corners, cross);
        Some([normal * weights.xxx(), normal * weights.yyy(), normal * weights.zzz()])
    }

    fn polygon_term(self, surface: &Surface, vertices: &[u32], k: usize, face_normal: Vec3A) -> Vec3A {
        // A vertex that is repeated, as at the pole of a sphere of quads, is one corner.
        if vertices[k] == vertices[k.checked_sub(1).unwrap_or(vertices.len() - 1)] {
            return Vec3A::ZERO;
        }
        let [a, b] = Surface::neighbours(vertices, k).map(|neighbour| surface.edge(vertices[k], neighbour));
        let cross = a.cross(b);
        let length = cross.length();
        let signed = length.copysign(cross.dot(face_normal));
        let direction = if length > STRAIGHT_SINE * a.length() * b.length() { cross / signed } else { face_normal };
        let corners = || Corners {
            cross: Vec3A::splat(signed),
            dot: a.dot_into_vec(b),
            a_squared: a.dot_into_vec(a),
            b_squared: b.dot_into_vec(b),
        };
        let term = direction * self.of(corners, length);
        if term.is_finite() { term } else { Vec3A::ZERO }
    }
}

/// Each corner's inner angle.
#[inline(always)]
fn angles(corners: &Corners) -> Vec3A {
    arctangents(corners.cross, corners.dot)
}

/// `atan2` on three lanes at once, from 0 to 2π and to within 2e-6.
///
/// The polynomial is the minimax fit to the arctangent on 0 to 1.
#[inline(always)]
pub fn arctangents(sines: Vec3A, cosines: Vec3A) -> Vec3A {
    let (y, x) = (sines.abs(), cosines.abs());
    let ratio = x.min(y) / x.max(y);
    let square = ratio * ratio;
    let coefficients = [0.052_653_32, -0.116_432_87, 0.193_543_46, -0.332_623_47, 0.999_977_26];
    let octant = ratio * coefficients.into_iter().fold(Vec3A::splat(-0.011_721_2), |sum, next| sum * square + next);
    let quadrant = Vec3A::select(y.cmpgt(x), FRAC_PI_2 - octant, octant);
    let half = Vec3A::select(cosines.cmplt(Vec3A::ZERO), PI - quadrant, quadrant);
    Vec3A::select(sines.cmplt(Vec3A::ZERO), 2.0 * PI - half, half)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_match_the_library_all_the_way_round() {
        for step in 1..10_000 {
            let angle = step as f32 * 2.0 * PI / 10_000.0;
            let (cross, dot) = (Vec3A::splat(angle.sin()), Vec3A::splat(angle.cos()));
            let found = angles(&Corners { cross, dot, a_squared: Vec3A::ONE, b_squared: Vec3A::ONE }).x;
            assert!((found - angle).abs() < 3e-6, "{found} for {angle}");
        }
    }
}
