//! Marching cubes with shared vertices. A first pass counts, so that each plane writes straight to its own place.

use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::cases::CASES;
use super::inside::Inside;
use crate::mesh::{Attribute, Mesh, Polygons, Up};
use crate::normal_map::difference;
use crate::normals::unit;
use crate::parallel;
use crate::sources::squares::crossing_share;

const MOST_TRIANGLES: usize = 100_000_000;
/// A volume this many times its own size from zero gets an origin of its own.
const FAR: f64 = 16.0;

pub fn surface<T: Copy + Into<f32> + Sync>(
    samples: &[T],
    size: [usize; 3],
    placement: DAffine3,
    level: f32,
) -> Result<Mesh, String> {
    let (inside, cases) = (Inside::new(samples, size, level), &*CASES);
    let count_row = |row| {
        let mut counts = [0, 0];
        inside.for_each_crossing(row, |_, _| counts[0] += 1);
        inside.for_each_cell(row, |_, pattern| counts[1] += cases[pattern].len());
        counts
    };
    let counts = parallel::tabulate(inside.rows * inside.planes, count_row);
    let [vertex_starts, face_starts] = [0, 1].map(|k| parallel::starts(counts.iter().map(|counts| counts[k])));
    if face_starts[counts.len()] > MOST_TRIANGLES {
        return Err("the surface at this level has more than the limit of 100 million triangles".into());
    }
    let by_plane = |starts: &[usize]| {
        (0..inside.planes).map(|z| starts[(z + 1) * inside.rows] - starts[z * inside.rows]).collect::<Vec<_>>()
    };

    let extent = placement.transform_vector3(DVec3::from(size.map(|size| size as f64))).length();
    let origin = if placement.translation.length() > FAR * extent { placement.translation } else { DVec3::ZERO };
    let field = Field::new(samples, size, DAffine3::from_translation(-origin) * placement, level);
    let [mut positions, mut normals] = [(); 2].map(|()| bytemuck::zeroed_vec::<Vec3>(vertex_starts[counts.len()]));
    let [of_positions, of_normals] =
        [&mut positions, &mut normals].map(|all| parallel::split_mut(all, by_plane(&vertex_starts)));
    of_positions.into_par_iter().zip(of_normals).enumerate().for_each(|(z, (positions, normals))| {
        let mut next = 0;
        for y in 0..inside.rows {
            inside.for_each_crossing(z * inside.rows + y, |x, axis| {
                (positions[next], normals[next]) = field.vertex([x, y, z], axis);
                next += 1;
            });
        }
    });

    let order = if placement.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let mut faces = vec![[0u32; 3]; face_starts[counts.len()]];
    parallel::split_mut(&mut faces, by_plane(&face_starts)).into_par_iter().enumerate().for_each(|(z, faces)| {
        if faces.is_empty() {
            return;
        }
        // The vertex on each edge of the four rows round a row of cells.
        let (mut numbers, mut next) = ([(); 4].map(|()| vec![0u32; 3 * (size[0] + 2)]), 0);
        let advance_to = |row: usize, numbers: &mut [Vec<u32>; 4]| {
            for (slot, row) in [(1, row), (3, row + inside.rows)] {
                numbers.swap(slot - 1, slot);
                let mut vertex = vertex_starts[row] as u32;
                inside.for_each_crossing(row, |x, axis| (numbers[slot][3 * x + axis], vertex) = (vertex, vertex + 1));
            }
        };
        advance_to(z * inside.rows, &mut numbers);
        for row in z * inside.rows..(z + 1) * inside.rows - 1 {
            advance_to(row + 1, &mut numbers);
            inside.for_each_cell(row, |x, pattern| {
                for triangle in &cases[pattern] {
                    faces[next] =
                        order.map(|k| usize::from(triangle[k])).map(|edge| numbers[edge / 6][3 * x + edge % 6]);
                    next += 1;
                }
            });
        }
    });
    let mesh = Mesh::new(positions, Polygons::triangles(faces.into_flattened()));
    Ok(Mesh { origin, normals: Some(Attribute::per_vertex(normals)), up: Up::Z, ..mesh })
}

struct Field<'a, T> {
    samples: &'a [T],
    size: [usize; 3],
    strides: [usize; 3],
    level: f32,
    to_place: Affine3A,
    to_normal: Mat3A,
}

impl<'a, T: Copy + Into<f32>> Field<'a, T> {
    fn new(samples: &'a [T], size: [usize; 3], placement: DAffine3, level: f32) -> Self {
        let to_normal = placement.matrix3.inverse().transpose() * placement.matrix3.x_axis.length();
        let to_place = Affine3A::from_mat3_translation(placement.matrix3.as_mat3(), placement.translation.as_vec3());
        Self {
            samples,
            size,
            strides: [1, size[0], size[0] * size[1]],
            level,
            to_place,
            to_normal: to_normal.as_mat3().into(),
        }
    }

    /// The value and the gradient at a sample, unless it is in the border.
    #[inline(always)]
    fn at(&self, padded: [usize; 3]) -> Option<(f32, Vec3A)> {
        let place = padded.map(|index| index.wrapping_sub(1));
        (0..3).all(|axis| place[axis] < self.size[axis]).then(|| {
            let index = place[0] + place[1] * self.strides[1] + place[2] * self.strides[2];
            let along = |axis: usize| {
                let first = index - place[axis] * self.strides[axis];
                difference(place[axis], self.size[axis], |k| self.samples[first + k * self.strides[axis]].into())
            };
            (self.samples[index].into(), Vec3A::new(along(0), along(1), along(2)))
        })
    }

    /// The position and the normal on a crossed edge.
    #[inline]
    fn vertex(&self, from: [usize; 3], axis: usize) -> (Vec3, Vec3) {
        let (step, mut to) = (Vec3A::AXES[axis], from);
        to[axis] += 1;
        let (start, end) = (self.at(from), self.at(to));
        let outward = if start.is_some_and(|(value, _)| value >= self.level) { step } else { -step };
        let (share, down) = start.zip(end).map_or((0.5, outward), |(start, end)| {
            let share = crossing_share(start.0, end.0, self.level);
            let down = -start.1.lerp(end.1, share);
            // Central differences step over a layer one sample thick; the edge's own difference does not.
            (share, if down.dot(outward) > 0.0 { down } else { down + step * (start.0 - end.0 - down.dot(step)) })
        });
        let normal = unit(self.to_normal * down).or_else(|| unit(self.to_normal * outward)).unwrap_or(outward);
        let indices = Vec3A::from(from.map(|index| index as i32 as f32)) - 1.0 + share * step;
        (self.to_place.transform_point3a(indices).into(), normal.into())
    }
}
