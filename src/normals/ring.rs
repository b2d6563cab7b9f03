//! Area weights over every face within some rings of a vertex.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{Weight, smooth};
use crate::parallel;
use crate::topology::{Rings, Surface};

/// A vertex with more faces than this, or a face with more corners, is counted but not walked
/// through. Otherwise each of a fan's 100,000 rim vertices would visit all the others.
const HUB: usize = 256;

pub fn vertex_normals(surface: &Surface, rings: u8) -> Vec<Vec3> {
    let mut normals = smooth::vertex_normals(surface, Weight::Area);
    if rings <= 1 {
        return normals;
    }
    let neighbourhood = Neighbourhood::new(surface);
    // Each share has marks as large as the mesh, so there is one share for each thread.
    let share = normals.len().div_ceil(rayon::current_num_threads()).max(parallel::BLOCK);
    normals.par_chunks_mut(share).enumerate().for_each(|(number, normals)| {
        let mut walk = Walk {
            face_marks: vec![0; surface.polygons.len()],
            vertex_marks: vec![0; surface.positions.len()],
            vertices: Vec::new(),
        };
        for (vertex, normal) in (number * share..).zip(normals) {
            *normal = smooth::unit(walk.sum(&neighbourhood, vertex, rings)).map_or(*normal, Vec3::from);
        }
    });
    normals
}

struct Neighbourhood<'a> {
    surface: &'a Surface,
    /// By face: a × b for a triangle or a parallelogram, and in general twice the area vector over n − 2.
    vectors: Vec<Vec3>,
    faces: Vec<u32>,
    starts: Vec<usize>,
    hub_sums: rustc_hash::FxHashMap<usize, Vec3A>,
}

impl<'a> Neighbourhood<'a> {
    fn new(surface: &'a Surface) -> Self {
        let (polygons, rings) = (&surface.polygons, Rings::new(surface, |_| true));
        let vector = |face| {
            surface
                .normal_and_size(face)
                .map_or(Vec3::ZERO, |(normal, size)| (normal * size / (polygons.range(face).len() - 2) as f32).into())
        };
        let list_block = |vertices: std::ops::Range<usize>| {
            let (mut faces, mut counts) = (Vec::new(), Vec::with_capacity(vertices.len()));
            for vertex in vertices {
                let before = faces.len();
                faces.extend(rings.around(vertex).map(|corner| polygons.face_of(corner) as u32));
                counts.push(faces.len() - before);
            }
            (faces, counts)
        };
        let blocks: Vec<(Vec<u32>, Vec<usize>)> = parallel::blocks(surface.positions.len()).map(list_block).collect();
        let (faces, starts) = (
            parallel::concat(&blocks, |block| &block.0),
            parallel::starts(blocks.iter().flat_map(|block| &block.1).copied()),
        );
        let mut all = Self {
            surface,
            vectors: parallel::tabulate(polygons.len(), vector),
            faces,
            starts,
            hub_sums: Default::default(),
        };
        let hubs = (0..surface.positions.len()).filter(|&vertex| all.faces_of(vertex).len() > HUB);
        all.hub_sums = hubs
            .map(|hub| (hub, all.faces_of(hub).iter().map(|&face| Vec3A::from(all.vectors[face as usize])).sum()))
            .collect();
        all
    }

    #[inline]
    fn faces_of(&self, vertex: usize) -> &[u32] {
        &self.faces[self.starts[vertex]..self.starts[vertex + 1]]
    }
}

/// A breadth-first walk. Marks hold the starting vertex plus one, so they need no clearing.
struct Walk {
    face_marks: Vec<u32>,
    vertex_marks: Vec<u32>,
    vertices: Vec<u32>,
}

impl Walk {
    #[inline]
    fn sum(&mut self, around: &Neighbourhood, start: usize, rings: u8) -> Vec3A {
        let (mark, mut sum, mut done) = (start as u32 + 1, Vec3A::ZERO, 0);
        self.vertices.clear();
        self.vertices.push(start as u32);
        self.vertex_marks[start] = mark;
        for ring in 1..=rings {
            for place in std::mem::replace(&mut done, self.vertices.len())..self.vertices.len() {
                let (vertex, faces) = (self.vertices[place] as usize, around.faces_of(self.vertices[place] as usize));
                if faces.len() > HUB && vertex != start {
                    sum += around.hub_sums[&vertex];
                    continue;
                }
                for &face in faces {
                    let is_new = std::mem::replace(&mut self.face_marks[face as usize], mark) != mark;
                    sum += Vec3A::from(around.vectors[face as usize]) * f32::from(u8::from(is_new));
                    if ring < rings && is_new {
                        self.reach(around.surface.polygons.vertices(face as usize), mark);
                    }
                }
            }
        }
        sum
    }

    #[inline]
    fn reach(&mut self, vertices: &[u32], mark: u32) {
        for &vertex in if vertices.len() > HUB { &[] } else { vertices } {
            let (is_new, length) =
                (std::mem::replace(&mut self.vertex_marks[vertex as usize], mark) != mark, self.vertices.len());
            // Which are new is too hard to predict for a branch.
            self.vertices.push(vertex);
            self.vertices.truncate(length + usize::from(is_new));
        }
    }
}
