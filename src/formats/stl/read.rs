//! STL to mesh.
//!
//! STL repeats a vertex for each facet. Most repeats are near each other, and are caught while they
//! are still in cache. The few that are left are joined at the end.

use std::sync::Mutex;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::text::{facet_boundary, for_each_facet, triple};
use super::{FACET_BYTES, binary_count, facet_bytes};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::piece::{self, FaceSizes, Piece, little_endian_vector};
use crate::formats::scanner::Scanner;
use crate::formats::source::PIECE;
use crate::mesh::{Attribute, Mesh, Polygons, Up, vector_key};
use crate::parallel::{self, Classes};

pub fn read(source: &Source, origin: DVec3) -> Outcome<Mesh> {
    let (positions, polygons, normals) = match binary_count(source)? {
        Some(count) => read_binary(source, count, origin.as_vec3())?,
        None => read_text(source, origin)?,
    };
    let normals = (!normals.is_empty()).then(|| Attribute::per_face(normals));
    Ok(Mesh { normals, is_soup: true, up: Up::Z, ..Mesh::new(positions, polygons) })
}

/// Positions, faces and facet normals.
type Facets = (Vec<Vec3>, Polygons, Vec<Vec3>);

fn read_binary(source: &Source, count: u64, origin: Vec3) -> Outcome<Facets> {
    piece::check_size(3 * count, "face corners")?;
    let step = (PIECE / FACET_BYTES) as usize;
    let ranges: Vec<_> =
        (0..count).step_by(step).map(|first| facet_bytes(first..count.min(first + step as u64))).collect();
    // The count is known, so each thread writes straight into its own part of the result.
    let (mut corners, mut normals) = (bytemuck::zeroed_vec(3 * count as usize), bytemuck::zeroed_vec(count as usize));
    let shares: Vec<_> = corners.chunks_mut(3 * step).zip(normals.chunks_mut(step)).map(Mutex::new).collect();
    let positions = source.map(&ranges, |k, bytes| {
        let (mut share, mut recent) = (shares[k].lock().expect("each share is locked once"), RecentVertices::new());
        let (corners, normals) = &mut *share;
        let facets = bytes.as_chunks::<{ FACET_BYTES as usize }>().0;
        for ((facet, corners), normal) in facets.iter().zip(corners.as_chunks_mut::<3>().0).zip(normals.iter_mut()) {
            let vectors = facet.as_chunks::<12>().0;
            *normal = little_endian_vector(&vectors[0]);
            for (corner, bytes) in corners.iter_mut().zip(&vectors[1..4]) {
                *corner = recent.add(little_endian_vector(bytes) - origin);
            }
        }
        Ok(recent.positions)
    })?;
    let positions = join_equal(positions, corners.chunks_mut(3 * step).collect());
    Ok((positions, Polygons::triangles(corners), normals))
}

fn read_text(source: &Source, origin: DVec3) -> Outcome<Facets> {
    let ranges = source.pieces(0, facet_boundary)?;
    let mut pieces = source.map(&ranges, |k, text| {
        let (mut piece, mut recent, mut spellings) = (Piece::default(), RecentVertices::new(), RecentSpellings::new());
        let corner = |scanner: &mut _| {
            spellings.vertex(scanner, |scanner| Ok(recent.add((triple(scanner)?.value - origin).as_vec3())))
        };
        for_each_facet(Scanner::new(text, ranges[k].start), corner, |facet| {
            facet.corners.iter().for_each(|&vertex| piece.corners.push(vertex));
            piece.sizes.push(facet.corners.len());
            piece.face_normals.push(facet.normal.as_ref().map_or(Vec3::ZERO, |normal| normal.value.as_vec3()));
        })?;
        Ok(Piece { positions: recent.positions, ..piece })
    })?;
    piece::check_size(pieces.iter().map(|piece| piece.corners.len() as u64).sum(), "face corners")?;
    let (positions, corners) =
        pieces.iter_mut().map(|piece| (std::mem::take(&mut piece.positions), &mut piece.corners[..])).unzip();
    let positions = join_equal(positions, corners);
    let polygons =
        FaceSizes::join(pieces.iter().map(|piece| &piece.sizes), parallel::concat(&pieces, |piece| &piece.corners));
    Ok((positions, polygons, parallel::concat(&pieces, |piece| &piece.face_normals)))
}

/// The distinct positions of all the pieces. Each piece's corners are renumbered to suit.
fn join_equal(pieces: Vec<Vec<Vec3>>, corners: Vec<&mut [u32]>) -> Vec<Vec3> {
    let (starts, mut all) = (parallel::starts(pieces.iter().map(Vec::len)), parallel::concat(&pieces, Vec::as_slice));
    drop(pieces);
    let Classes { of_item, first_item } = Classes::by_key(all.len(), |vertex| vector_key(all[vertex]));
    corners.into_par_iter().zip(starts).for_each(|(corners, start)| {
        corners.iter_mut().for_each(|vertex| *vertex = of_item[start + *vertex as usize]);
    });
    first_item.iter().enumerate().for_each(|(class, &first)| all[class] = all[first as usize]);
    all.truncate(first_item.len());
    all.shrink_to_fit();
    all
}

/// The text of recent corners. Comparing text is several times quicker than reading its numbers again.
struct RecentSpellings<'a> {
    /// Each spelling, as [`Scanner::since`] gives it, and its vertex.
    slots: Vec<(&'a [u8], u32)>,
}

impl<'a> RecentSpellings<'a> {
    const SLOT_BITS: u32 = 11;

    fn new() -> Self {
        Self { slots: vec![(&[], 0); 1 << Self::SLOT_BITS] }
    }

    #[inline(always)]
    fn vertex(
        &mut self,
        scanner: &mut Scanner<'a>,
        read: impl FnOnce(&mut Scanner<'a>) -> Outcome<u32>,
    ) -> Outcome<u32> {
        let text = scanner.rest();
        let words = text.first_chunk::<24>().map_or([0; 3], |&head| bytemuck::cast::<_, [u64; 3]>(head));
        let hash = (words[0] ^ words[1].rotate_left(21) ^ words[2].rotate_left(42)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (spelling, vertex) = &mut self.slots[(hash >> (64 - Self::SLOT_BITS)) as usize];
        if !scanner.repeats(spelling) {
            let start = scanner.position();
            *vertex = read(scanner)?;
            *spelling = scanner.since(start);
        }
        Ok(*vertex)
    }
}

/// A direct-mapped cache: a collision only costs a repeated position, which is joined later.
struct RecentVertices {
    positions: Vec<Vec3>,
    slots: Vec<[u32; 4]>,
}

impl RecentVertices {
    const SLOT_BITS: u32 = 12;

    fn new() -> Self {
        Self { positions: Vec::with_capacity(PIECE as usize / 64), slots: vec![[0; 4]; 1 << Self::SLOT_BITS] }
    }

    #[inline(always)]
    fn add(&mut self, position: Vec3) -> u32 {
        let [x, y, z] = position.to_array().map(f32::to_bits);
        let hash = ((u64::from(x) << 32 | u64::from(y)) ^ u64::from(z).wrapping_mul(0x85eb_ca6b_27d4_eb2f))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.slots[(hash >> (64 - Self::SLOT_BITS)) as usize];
        // The last field is the vertex's number plus one, so that zero marks an empty slot.
        let is_new = ((slot[0] ^ x) | (slot[1] ^ y) | (slot[2] ^ z) != 0) | (slot[3] == 0);
        // Pushing always and taking it back is quicker than a branch that is mispredicted at every new vertex.
        let count = self.positions.len();
        self.positions.push(position);
        self.positions.truncate(count + usize::from(is_new));
        let number = std::hint::select_unpredictable(is_new, count as u32 + 1, slot[3]);
        *slot = [x, y, z, number];
        number - 1
    }
}
