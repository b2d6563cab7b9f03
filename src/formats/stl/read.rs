//! STL to mesh.
//!
//! STL repeats a vertex for each facet. Storing recent repeats once shrinks the positions about
//! fivefold while they are still in cache, and leaves the weld little to do.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::text::{facet_boundary, for_each_facet};
use super::{FACET_BYTES, binary_count, facet_bytes};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::piece::{self, FaceSizes, Piece, little_endian_vector};
use crate::formats::scanner::Scanner;
use crate::formats::source::PIECE;
use crate::mesh::{Mesh, Up};
use crate::parallel;

pub fn read(source: &Source, origin: DVec3) -> Outcome<Mesh> {
    let mut pieces = match binary_count(source)? {
        Some(count) => read_binary(source, count, origin.as_vec3())?,
        None => read_text(source, origin)?,
    };
    let starts = parallel::starts(pieces.iter().map(|piece| piece.positions.len()));
    pieces
        .par_iter_mut()
        .zip(starts)
        .for_each(|(piece, start)| piece.corners.iter_mut().for_each(|v| *v += start as u32));
    Ok(Mesh { is_soup: true, up: Up::Z, ..piece::join(&pieces)? })
}

fn read_binary(source: &Source, count: u64, origin: Vec3) -> Outcome<Vec<Piece>> {
    piece::check_size(3 * count, "face corners")?;
    let step = PIECE / FACET_BYTES;
    let ranges: Vec<_> =
        (0..count).step_by(step as usize).map(|first| facet_bytes(first..count.min(first + step))).collect();
    source.map(&ranges, |_, bytes| {
        let facets = bytes.as_chunks::<{ FACET_BYTES as usize }>().0;
        let (mut recent, mut corners, mut face_normals) =
            (RecentVertices::new(), Vec::with_capacity(3 * facets.len()), Vec::with_capacity(facets.len()));
        for facet in facets {
            let vectors = facet.as_chunks::<12>().0;
            face_normals.push(little_endian_vector(&vectors[0]));
            for corner in &vectors[1..4] {
                corners.push(recent.add(little_endian_vector(corner) - origin));
            }
        }
        Ok(Piece {
            positions: recent.positions,
            corners,
            sizes: FaceSizes::triangles(facets.len()),
            face_normals,
            ..Piece::default()
        })
    })
}

fn read_text(source: &Source, origin: DVec3) -> Outcome<Vec<Piece>> {
    let ranges = source.pieces(0, facet_boundary)?;
    source.map(&ranges, |k, text| {
        let (mut piece, mut recent) = (Piece::default(), RecentVertices::new());
        for_each_facet(Scanner::new(text, ranges[k].start), |facet| {
            piece.corners.extend(facet.corners.iter().map(|corner| recent.add((corner.value - origin).as_vec3())));
            piece.sizes.push(facet.corners.len());
            piece.face_normals.push(facet.normal.as_ref().map_or(Vec3::ZERO, |normal| normal.value.as_vec3()));
        })?;
        Ok(Piece { positions: recent.positions, ..piece })
    })
}

/// A direct-mapped cache: a collision only costs a repeated position, which the weld joins later.
struct RecentVertices {
    positions: Vec<Vec3>,
    slots: Vec<[u32; 4]>,
}

impl RecentVertices {
    const SLOT_BITS: u32 = 12;

    fn new() -> Self {
        Self { positions: Vec::new(), slots: vec![[0; 4]; 1 << Self::SLOT_BITS] }
    }

    #[inline]
    fn add(&mut self, position: Vec3) -> u32 {
        let [x, y, z] = position.to_array().map(f32::to_bits);
        let hash = ((u64::from(x) << 32 | u64::from(y)) ^ u64::from(z).wrapping_mul(0x85eb_ca6b_27d4_eb2f))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.slots[(hash >> (64 - Self::SLOT_BITS)) as usize];
        // The last field is the vertex's number plus one, so that zero marks an empty slot.
        if slot[..3] != [x, y, z] || slot[3] == 0 {
            self.positions.push(position);
            *slot = [x, y, z, self.positions.len() as u32];
        }
        slot[3] - 1
    }
}
