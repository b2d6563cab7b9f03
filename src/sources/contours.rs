//! Marching squares: an image's outlines at a level, and the solid that they enclose.

use glam::{Vec2, Vec3};

use super::HeightField;
use super::squares::{crossing_share, crossings};
use crate::mesh::{Attribute, Mesh, NONE, Polygons, Up};

/// The places of the lids' normals, before those of the walls.
const FLOOR: u32 = 0;
const ROOF: u32 = 1;

/// A piece of outline, with the higher values on its left.
#[derive(Debug, Clone, Copy)]
pub struct Segment {
    /// In pixels, with y up the image.
    pub ends: [Vec2; 2],
    /// At the first end: the unit gradient, turned towards lower values.
    pub normal: Vec2,
}

/// A point of the plan. It stands for two vertices: `2 × point` below, and the next above.
#[derive(Clone, Copy)]
struct Point {
    place: Vec2,
    normal: Vec2,
}

/// Pixels are counted from a border of outside ones, which closes every outline.
struct Plan<'a> {
    field: &'a HeightField,
    level: f32,
    points: Vec<Point>,
    /// For the pixels of two rows: the points on each, to its right and above it.
    known: [Vec<[u32; 3]>; 2],
}

impl Plan<'_> {
    fn sample<T>(&self, [x, y]: [usize; 2], read: impl Fn(&HeightField, usize, usize) -> T) -> Option<T> {
        ((1..=self.field.size[0]).contains(&x) && (1..=self.field.size[1]).contains(&y))
            .then(|| read(self.field, x - 1, y - 1))
    }

    fn value(&self, pixel: [usize; 2]) -> f32 {
        self.sample(pixel, HeightField::level).unwrap_or(f32::NEG_INFINITY)
    }

    /// The point on a pixel, or where the level is crossed between two neighbours.
    fn point(&mut self, a: [usize; 2], b: [usize; 2]) -> u32 {
        let (from, to) = (a.min(b), a.max(b));
        let (row, slot) = (from[1] % 2, to[0] - from[0] + 2 * (to[1] - from[1]));
        if self.known[row][from[0]][slot] == NONE {
            let [start, end] = [from, to].map(|[x, y]| Vec2::new(x as f32, y as f32) - 1.0);
            let share = if slot == 0 { 0.0 } else { crossing_share(self.value(from), self.value(to), self.level) };
            let outward = (end - start) * if self.value(from) >= self.level { 1.0 } else { -1.0 };
            let gradients = self.sample(from, HeightField::gradient).zip(self.sample(to, HeightField::gradient));
            // Central differences step over a line one pixel wide, and may then point the wrong way.
            let normal = gradients
                .and_then(|(a, b)| (-a.lerp(b, share)).try_normalize())
                .filter(|normal| normal.dot(outward) > 0.0);
            self.known[row][from[0]][slot] = self.points.len() as u32;
            self.points.push(Point { place: start.lerp(end, share), normal: normal.unwrap_or(outward) });
        }
        self.known[row][from[0]][slot]
    }
}

#[derive(Default)]
struct Faces {
    corners: Vec<u32>,
    normals: Vec<u32>,
    sizes: Vec<u32>,
}

impl Faces {
    fn add(&mut self, corners: impl ExactSizeIterator<Item = (u32, u32)>) {
        self.sizes.push(corners.len() as u32);
        for (vertex, normal) in corners {
            self.corners.push(vertex);
            self.normals.push(normal);
        }
    }

    fn add_lids(&mut self, outline: &[u32]) {
        self.add(outline.iter().map(|point| (2 * point + 1, ROOF)));
        self.add(outline.iter().rev().map(|point| (2 * point, FLOOR)));
    }
}

/// The closed solid over all that is at or above `level`, and its outlines.
pub fn extrude(field: &HeightField, level: f32, height: f32) -> Result<(Mesh, Vec<Segment>), String> {
    let known = std::array::from_fn(|_| vec![[NONE; 3]; field.size[0] + 2]);
    let mut plan = Plan { field, level, points: Vec::new(), known };
    let (mut faces, mut segments, mut outline) = (Faces::default(), Vec::new(), Vec::new());
    for y in 0..=field.size[1] {
        plan.known[(y + 1) % 2].fill([NONE; 3]);
        for x in 0..=field.size[0] {
            let pixels = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            let inside = pixels.map(|pixel| plan.value(pixel) >= level);
            if inside == [true; 4] {
                faces.add_lids(&pixels.map(|pixel| plan.point(pixel, pixel)));
            }
            for [end, begin] in crossings(inside) {
                let [a, b] = [end, begin].map(|edge| plan.point(pixels[edge], pixels[(edge + 1) % 4]));
                outline.clear();
                outline.extend([a, b]);
                let run = (1..4).map(|step| (begin + step) % 4).take_while(|&k| inside[k]);
                outline.extend(run.map(|k| plan.point(pixels[k], pixels[k])));
                faces.add_lids(&outline);
                faces
                    .add([(a, 0), (b, 0), (b, 1), (a, 1)].into_iter().map(|(point, top)| (2 * point + top, point + 2)));
                let [a, b] = [a, b].map(|point| plan.points[point as usize]);
                segments.push(Segment { ends: [a.place, b.place], normal: a.normal });
            }
        }
    }
    if segments.is_empty() {
        return Err("no pixel reaches the contour's level".into());
    }
    let positions = plan.points.iter().flat_map(|point| [0.0, height].map(|z| point.place.extend(z))).collect();
    let of_walls = plan.points.iter().map(|point| point.normal.extend(0.0).normalize_or(Vec3::Z));
    let normals = Attribute::indexed([Vec3::NEG_Z, Vec3::Z].into_iter().chain(of_walls).collect(), faces.normals);
    let polygons = Polygons::with_sizes(faces.corners, faces.sizes.iter().copied());
    Ok((Mesh { normals: Some(normals), up: Up::Z, ..Mesh::new(positions, polygons) }, segments))
}
