//! New normals for a format that has one for each vertex. A vertex on a hard edge is copied.

use std::ops::Range;

use glam::Vec3;

use super::splices::Splices;
use crate::mesh::{Attribute, Corner, Edit, Mesh, Polygons, SplitVertices, vector_key};

pub struct VertexNormals {
    /// For the file's vertices, and then for the copies.
    pub normals: Vec<Vec3>,
    /// The vertex that each copy repeats.
    pub copied: Vec<u32>,
    /// The faces after the edit, on those vertices.
    pub polygons: Polygons,
}

impl VertexNormals {
    /// `normal` is asked for each corner of `polygons`, and for each vertex that is in no face.
    pub fn new(vertex_count: usize, polygons: &Polygons, normal: impl Fn(Corner) -> Vec3 + Sync + Send) -> Self {
        let split = SplitVertices::new(vertex_count, polygons, |corner| vector_key(normal(corner)));
        let copied = (vertex_count..split.len()).map(|vertex| split.corner(vertex).vertex).collect();
        Self { normals: split.values(&normal), copied, polygons: polygons.with_corners(split.of_corner) }
    }

    /// For a whole file, whose normals the edit replaces.
    pub fn of_edit(mesh: &Mesh, edit: &Edit, normals: &Attribute<Vec3>) -> Self {
        Self::new(mesh.positions.len(), &edit.apply_to_polygons(&mesh.polygons), |corner| {
            new_or_old(normals, mesh, corner)
        })
    }

    /// The copies, as pairs of the vertex that is repeated and the copy's number, in order of the first.
    pub fn copies_by_vertex(&self) -> Copies {
        let mut pairs: Vec<(u32, u32)> =
            self.copied.iter().copied().zip((self.normals.len() - self.copied.len()) as u32..).collect();
        pairs.sort_unstable();
        Copies(pairs)
    }
}

/// A vertex in no face keeps the normal that it has.
pub fn new_or_old(new: &Attribute<Vec3>, mesh: &Mesh, corner: Corner) -> Vec3 {
    new.get(corner).or_else(|| mesh.normals.as_ref()?.at_vertex(corner.vertex)?.try_normalize()).unwrap_or(Vec3::Z)
}

pub struct Copies(Vec<(u32, u32)>);

impl Copies {
    pub fn of(&self, vertex: usize) -> impl Iterator<Item = usize> + '_ {
        let first = self.0.partition_point(|pair| (pair.0 as usize) < vertex);
        self.0[first..].iter().take_while(move |pair| pair.0 as usize == vertex).map(|pair| pair.1 as usize)
    }
}

/// A record's bytes with some ranges of it replaced. Ranges are places in the file, in order.
pub fn rewritten(record: &[u8], start: u64, replacements: impl IntoIterator<Item = (Range<u64>, Vec<u8>)>) -> Vec<u8> {
    let (mut bytes, mut done) = (Vec::with_capacity(record.len() + 32), 0);
    for (range, new) in replacements {
        bytes.extend_from_slice(&record[done..(range.start - start) as usize]);
        bytes.extend(new);
        done = (range.end - start) as usize;
    }
    bytes.extend_from_slice(&record[done..]);
    bytes
}

/// What one piece of a file gives when its normals are renewed.
#[derive(Default)]
pub struct Renewed {
    pub splices: Splices,
    /// The records of new vertices, with their numbers.
    pub copies: Vec<(usize, Vec<u8>)>,
    /// Where the piece's last vertex ends, if it has one.
    pub end_of_vertices: u64,
}

/// All the file's changes, with the copies after the last vertex and `separator` before each.
pub fn joined(header: Splices, mut pieces: Vec<Renewed>, separator: &[u8]) -> Vec<Splices> {
    let mut records: Vec<_> = pieces.iter_mut().flat_map(|piece| std::mem::take(&mut piece.copies)).collect();
    records.sort_unstable();
    if let Some(last) = pieces.iter_mut().max_by_key(|piece| piece.end_of_vertices) {
        let added: Vec<u8> = records.iter().flat_map(|(_, record)| separator.iter().chain(record)).copied().collect();
        last.splices.replace(last.end_of_vertices..last.end_of_vertices, &added);
    }
    [header].into_iter().chain(pieces.into_iter().map(|piece| piece.splices)).collect()
}
