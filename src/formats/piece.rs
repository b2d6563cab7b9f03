//! What one thread reads from one piece of a file, and the joining of such pieces.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::error::{Fault, Outcome};
use crate::mesh::{Attribute, Color, Mesh, Polygons, UNCOLORED};
use crate::parallel;

/// The most corners, and the most vertices, that a mesh may have.
pub const MOST_ELEMENTS: u64 = 1 << 30;

/// The corner counts of some faces. Nothing is stored while all are triangles.
#[derive(Default)]
pub struct FaceSizes {
    leading_triangles: usize,
    rest: Vec<u32>,
}

impl FaceSizes {
    pub fn triangles(count: usize) -> Self {
        Self { leading_triangles: count, rest: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, size: usize) {
        if size == 3 && self.rest.is_empty() {
            self.leading_triangles += 1;
        } else {
            self.rest.push(size as u32);
        }
    }

    pub fn len(&self) -> usize {
        self.leading_triangles + self.rest.len()
    }

    /// The faces of all pieces, on their joined `corners`.
    pub fn join<'a>(pieces: impl Iterator<Item = &'a Self> + Clone, corners: Vec<u32>) -> Polygons {
        if pieces.clone().all(|sizes| sizes.rest.is_empty()) {
            return Polygons::triangles(corners);
        }
        let each = |sizes: &'a Self| std::iter::repeat_n(3, sizes.leading_triangles).chain(sizes.rest.iter().copied());
        Polygons::with_sizes(corners, pieces.flat_map(each))
    }
}

/// Attribute lists may stop short of the elements that they belong to.
#[derive(Default)]
pub struct Piece {
    pub positions: Vec<Vec3>,
    pub vertex_normals: Vec<Vec3>,
    pub vertex_uvs: Vec<Vec2>,
    pub vertex_colors: Vec<Color>,
    pub corners: Vec<u32>,
    pub corner_uvs: Vec<Vec2>,
    pub sizes: FaceSizes,
    pub face_normals: Vec<Vec3>,
    pub face_colors: Vec<Color>,
    pub face_materials: Vec<u32>,
    pub lines: Vec<[u32; 2]>,
}

/// Gives the element numbered `index` a value, and those that were passed over `filler`.
#[inline]
pub fn set_last<T: Copy>(values: &mut Vec<T>, index: usize, value: T, filler: T) {
    if values.len() != index {
        values.resize(index, filler);
    }
    values.push(value);
}

#[inline]
pub fn little_endian_vector(bytes: &[u8; 12]) -> Vec3 {
    let words = bytes.as_chunks().0;
    Vec3::new(f32::from_le_bytes(words[0]), f32::from_le_bytes(words[1]), f32::from_le_bytes(words[2]))
}

/// A colour from channels that run from 0 to `full`.
pub fn color(channels: glam::DVec3, full: f64) -> Color {
    let [red, green, blue] = (channels * (255.0 / full)).round().to_array().map(|channel| channel as u8);
    [red, green, blue, 255]
}

pub fn check_size(count: u64, what: &str) -> Outcome<()> {
    if count > MOST_ELEMENTS {
        return Err(Fault::new(format!("{count} {what} are more than the limit of {MOST_ELEMENTS}")));
    }
    Ok(())
}

/// Joins an attribute's lists, each padded to its piece's `count`. `None` if no piece has any.
pub fn join_padded<P: Sync, T: bytemuck::Pod + Send + Sync>(
    pieces: &[P],
    list: impl Fn(&P) -> &Vec<T> + Sync,
    count: impl Fn(&P) -> usize,
    filler: T,
) -> Option<Vec<T>> {
    if pieces.iter().all(|piece| list(piece).is_empty()) {
        return None;
    }
    if pieces.iter().all(|piece| list(piece).len() == count(piece)) {
        return Some(parallel::concat(pieces, |piece| list(piece)));
    }
    let padded = |piece| list(piece).iter().copied().chain(std::iter::repeat(filler)).take(count(piece));
    Some(pieces.iter().flat_map(padded).collect())
}

/// The mesh of pieces whose indices already count from the start of the file.
pub fn join(pieces: &[Piece]) -> Outcome<Mesh> {
    let (vertices, faces, corners) =
        (|piece: &Piece| piece.positions.len(), |piece: &Piece| piece.sizes.len(), |piece: &Piece| piece.corners.len());
    check_size(pieces.iter().map(vertices).sum::<usize>() as u64, "vertices")?;
    check_size(pieces.iter().map(corners).sum::<usize>() as u64, "face corners")?;
    let polygons = FaceSizes::join(pieces.iter().map(|p| &p.sizes), parallel::concat(pieces, |p| &p.corners));
    let mut mesh = Mesh::new(parallel::concat(pieces, |p| &p.positions), polygons);
    mesh.normals = (join_padded(pieces, |p| &p.vertex_normals, vertices, Vec3::ZERO).map(Attribute::per_vertex))
        .or_else(|| join_padded(pieces, |p| &p.face_normals, faces, Vec3::ZERO).map(Attribute::per_face));
    mesh.uvs = (join_padded(pieces, |p| &p.corner_uvs, corners, Vec2::ZERO).map(Attribute::per_corner))
        .or_else(|| join_padded(pieces, |p| &p.vertex_uvs, vertices, Vec2::ZERO).map(Attribute::per_vertex));
    mesh.colors = (join_padded(pieces, |p| &p.vertex_colors, vertices, UNCOLORED).map(Attribute::per_vertex))
        .or_else(|| join_padded(pieces, |p| &p.face_colors, faces, UNCOLORED).map(Attribute::per_face));
    for (face, material) in join_padded(pieces, |p| &p.face_materials, faces, 0).into_iter().flatten().enumerate() {
        mesh.face_materials.set_from(face, material);
    }
    mesh.lines = Arc::new(parallel::concat(pieces, |p| &p.lines));
    Ok(mesh)
}
