//! Coarser copies by vertex clustering: Rossignac and Borrel, "Multi-resolution 3D approximations
//! for rendering complex scenes", 1993.
//!
//! The vertices in a cell of a grid all move to one of them, and triangles that collapse are
//! dropped. Faulty faces are pinned where they are. Edge collapse would look better, but takes ten
//! times as long and forgets which face a triangle came from.

use std::ops::Range;

use glam::{UVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Marks;
use crate::mesh::{NONE, Triangulator};
use crate::parallel::{self, Classes};
use crate::topology::Surface;

/// No copy is made of a model this small, and no coarser one of a copy.
const FEW_TRIANGLES: usize = 8_000;
/// About the most triangles in the finest copy.
const FINEST: usize = 300_000;
/// From one copy's cell to the next's.
const GROWTH: f32 = 1.5;
/// Up to this many faulty faces are all pinned. Of more, one of each kind is pinned in each cell.
const FEW_FAULTS: usize = 500;
/// A triangle whose normal has a smaller cosine with its face's has been folded over.
const FOLDED: f32 = 0.5;

/// What is left of a face. Corners are numbered as in the mesh.
#[derive(Debug, Clone, Copy)]
pub struct CoarseTriangle {
    pub own: [u32; 3],
    /// A corner on the vertex to which each has moved.
    pub moved_to: [u32; 3],
    /// Its back may show where the face's own does not.
    pub is_folded: bool,
}

/// Triangles, with those that are near each other close together.
pub type Level = Vec<CoarseTriangle>;

/// `fault` says which faces must stay in sight.
pub fn levels(surface: &Surface, fault: impl Fn(usize) -> Option<Marks> + Sync) -> Vec<Level> {
    let (polygons, mut levels) = (&surface.polygons, Vec::<Level>::new());
    let mut count = polygons.triangle_count();
    if count <= 2 * FEW_TRIANGLES {
        return levels;
    }
    let mut corner_on = vec![NONE; surface.positions.len()];
    polygons.corners().iter().zip(0..).for_each(|(&vertex, corner)| corner_on[vertex as usize] = corner);
    let mut vertices = parallel::select(corner_on.len(), |vertex| corner_on[vertex] != NONE);
    let mut pinned = parallel::select(polygons.len(), |face| fault(face).is_some());
    let mut grid = Grid { surface, width: first_width(surface, FINEST.min(count / 4)) };
    let mut leaders = vec![NONE; corner_on.len()];
    let is_folded = |face: usize, vertices: [u32; 3]| {
        let normals = surface.face_normal(face).zip(surface.triangle(vertices).normal());
        normals.is_none_or(|(own, (moved, _))| own.dot(moved) < FOLDED)
    };
    while count > FEW_TRIANGLES && grid.width < 0.5 {
        if pinned.len() > FEW_FAULTS {
            let mut taken = FxHashSet::default();
            let cell = |face: usize| polygons.vertices(face).first().map(|&vertex| grid.cell(vertex));
            pinned.retain(|&face| taken.insert((cell(face as usize), fault(face as usize))));
        }
        grid.elect(&vertices, &mut leaders);
        pinned
            .iter()
            .flat_map(|&face| polygons.vertices(face as usize))
            .for_each(|&vertex| leaders[vertex as usize] = vertex);
        vertices.retain(|&vertex| leaders[vertex as usize] == vertex);

        let moved = |own: [u32; 3], from: [u32; 3]| {
            let [a, b, c] = from.map(|corner| leaders[polygons.corners()[corner as usize] as usize]);
            (a != b && b != c && c != a).then(|| CoarseTriangle {
                own,
                moved_to: [a, b, c].map(|vertex| corner_on[vertex as usize]),
                is_folded: is_folded(polygons.face_of(own[0] as usize), [a, b, c]),
            })
        };
        let mut level: Level = match levels.last() {
            Some(finer) => finer.par_iter().filter_map(|triangle| moved(triangle.own, triangle.moved_to)).collect(),
            None => parallel::blocks(polygons.len())
                .flat_map_iter(|faces| cut(surface, faces, |own| moved(own, own)))
                .collect(),
        };
        drop_repeats(&mut level, |triangle| fault(polygons.face_of(triangle.own[0] as usize)));
        level.par_sort_by_cached_key(|triangle| z_order(grid.cell(polygons.corners()[triangle.moved_to[0] as usize])));
        (count, grid.width) = (level.len(), grid.width * GROWTH);
        levels.push(level);
    }
    levels
}

/// The cell that leaves about this many triangles, in the surface's scaled units.
fn first_width(surface: &Surface, triangles: usize) -> f32 {
    let (faces, step) = (surface.polygons.len(), surface.polygons.len() / 50_000 + 1);
    let sizes = (0..faces).step_by(step).filter_map(|face| surface.normal_and_size(face));
    let twice_area = sizes.map(|(_, size)| f64::from(size)).sum::<f64>() * step as f64;
    ((1.4 * twice_area / triangles as f64).sqrt() as f32).clamp(1e-5, 0.05)
}

fn cut(surface: &Surface, faces: Range<usize>, keep: impl Fn([u32; 3]) -> Option<CoarseTriangle>) -> Level {
    let mut kept = Vec::new();
    Triangulator::default()
        .cut_faces(&surface.positions, &surface.polygons, faces, |corners| kept.extend(keep(corners)));
    kept
}

fn drop_repeats(level: &mut Level, fault: impl Fn(&CoarseTriangle) -> Option<Marks> + Sync) {
    let first = parallel::first_equal(level.len(), |index| {
        let [a, b, c] = level[index].moved_to;
        ([a, b, c].min([b, c, a]).min([c, a, b]), fault(&level[index]))
    });
    let mut is_first = first.into_iter().zip(0..).map(|(first, index)| first == index);
    level.retain(|_| is_first.next() == Some(true));
}

fn z_order(cell: UVec3) -> u64 {
    (0..18).fold(0, |code, bit| code | u64::from((cell >> bit as u32 & 1).dot(UVec3::new(1, 2, 4))) << (3 * bit))
}

struct Grid<'a> {
    surface: &'a Surface,
    width: f32,
}

impl Grid<'_> {
    fn place(&self, vertex: u32) -> Vec3 {
        (self.surface.positions[vertex as usize] - self.surface.bounds.min) * (self.surface.scale / self.width)
    }

    fn cell(&self, vertex: u32) -> UVec3 {
        self.place(vertex).as_uvec3()
    }

    /// Gives each vertex the one that is nearest to the mean of its cell's.
    fn elect(&self, vertices: &[u32], leaders: &mut [u32]) {
        let cells = Classes::by_key(vertices.len(), |k| self.cell(vertices[k]));
        let members = || vertices.iter().zip(&cells.of_item).map(|(&vertex, &cell)| (vertex, cell as usize));
        let mut sums = vec![glam::DVec4::ZERO; cells.first_item.len()];
        members().for_each(|(vertex, cell)| sums[cell] += self.place(vertex).as_dvec3().extend(1.0));
        let mut nearest: Vec<_> = cells.first_item.iter().map(|&k| (f64::INFINITY, vertices[k as usize])).collect();
        for (vertex, cell) in members() {
            let distance = (self.place(vertex).as_dvec3() * sums[cell].w).distance_squared(sums[cell].truncate());
            if distance < nearest[cell].0 {
                nearest[cell] = (distance, vertex);
            }
        }
        members().for_each(|(vertex, cell)| leaders[vertex as usize] = nearest[cell].1);
    }
}
