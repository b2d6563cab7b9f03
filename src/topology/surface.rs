//! A mesh's faces on its welded vertices.

use glam::{Vec3, Vec3A};

use crate::mesh::{Bounds, Edit, Polygons, Shared, newell, vector_key};

/// A face whose height is below this share of its length has no normal that can be trusted.
const THINNEST: f32 = 1e-6;

/// A mesh's faces on its welded vertices. Faces and corners keep the mesh's numbers.
#[derive(Debug, Clone)]
pub struct Surface {
    /// One position for each welded vertex.
    pub positions: Shared<Vec3>,
    /// The faces, as welded vertex numbers.
    pub polygons: Polygons,
    /// The box round the finite positions.
    pub bounds: Bounds,
    /// See [`Bounds::unit_scale`].
    pub(crate) scale: f32,
}

/// A triangle's edges in winding order, scaled to a model of about unit size.
pub(crate) struct Triangle {
    pub edges: [Vec3A; 3],
}

impl Triangle {
    /// The squared length of each edge.
    #[inline]
    pub fn lengths_squared(&self) -> Vec3A {
        Vec3A::from_array(self.edges.map(Vec3A::length_squared))
    }

    /// The unit normal and twice the area, unless the triangle is degenerate.
    #[inline]
    pub fn normal(&self) -> Option<(Vec3A, f32)> {
        let cross = self.edges[0].cross(self.edges[1]);
        let (length, [a, b, c]) = (cross.length(), self.edges.map(Vec3A::length_squared));
        // Three comparisons cost less than gathering the lengths to find the longest.
        ((length > THINNEST * a) & (length > THINNEST * b) & (length > THINNEST * c) & length.is_finite())
            .then(|| (cross * length.recip(), length))
    }
}

impl Surface {
    pub(crate) fn new(positions: Shared<Vec3>, polygons: Polygons, bounds: Bounds) -> Self {
        Self { positions, polygons, bounds, scale: bounds.unit_scale() }
    }

    /// The same surface with the edit's faces reversed.
    pub(crate) fn edited(&self, edit: &Edit) -> Self {
        Self { polygons: edit.apply_to_polygons(&self.polygons), ..self.clone() }
    }

    /// The vector between two vertices, scaled to a model of about unit size.
    #[inline]
    pub(crate) fn edge(&self, from: u32, to: u32) -> Vec3A {
        (Vec3A::from(self.positions[to as usize]) - Vec3A::from(self.positions[from as usize])) * self.scale
    }

    #[inline]
    pub(crate) fn triangle(&self, [a, b, c]: [u32; 3]) -> Triangle {
        let [a, b, c] = [a, b, c].map(|vertex| Vec3A::from(self.positions[vertex as usize]));
        Triangle { edges: [(b - a) * self.scale, (c - b) * self.scale, (a - c) * self.scale] }
    }

    /// A face's unit normal and twice its scaled area, unless it is degenerate.
    #[inline(always)]
    pub(crate) fn normal_and_size(&self, face: usize) -> Option<(Vec3A, f32)> {
        match *self.polygons.vertices(face) {
            [a, b, c] => self.triangle([a, b, c]).normal(),
            ref vertices => self.polygon_normal(vertices),
        }
    }

    fn polygon_normal(&self, vertices: &[u32]) -> Option<(Vec3A, f32)> {
        let vector = (newell(&self.positions, vertices) * f64::from(self.scale).powi(2)).as_vec3a();
        let reach = vertices.iter().map(|&v| self.edge(vertices[0], v).length_squared()).fold(0.0, f32::max);
        let length = vector.length();
        (length > THINNEST * reach && length.is_finite()).then(|| (vector / length, length))
    }

    /// A face's unit normal by Newell's method, unless it is degenerate.
    #[inline(always)]
    pub fn face_normal(&self, face: usize) -> Option<Vec3A> {
        self.normal_and_size(face).map(|(normal, _)| normal)
    }

    /// A triangle's vertices in an order that depends neither on its winding nor on their numbers.
    #[inline]
    pub(crate) fn in_fixed_order(&self, mut triangle: [u32; 3]) -> [u32; 3] {
        triangle.sort_unstable_by_key(|&vertex| vector_key(self.positions[vertex as usize]));
        triangle
    }

    /// The vertices after and before the `k`th of a face, passing over repeats of its own.
    #[inline]
    pub(crate) fn neighbours(vertices: &[u32], k: usize) -> [u32; 2] {
        let count = vertices.len();
        let wrapped = |place: usize| vertices[if place >= count { place - count } else { place }];
        // The bound keeps a face that repeats one vertex endlessly from taking quadratic time.
        let steps = 1..count.min(8);
        let after = steps.clone().map(|step| wrapped(k + step)).find(|&v| v != vertices[k]);
        let before = steps.map(|step| wrapped(k + count - step)).find(|&v| v != vertices[k]);
        [after.unwrap_or(vertices[k]), before.unwrap_or(vertices[k])]
    }
}
