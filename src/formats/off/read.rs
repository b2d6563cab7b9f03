//! OFF to mesh.

use glam::{DVec2, DVec3};

use super::layout::{Layout, Record};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::piece::{self, Piece, set_last};
use crate::formats::scanner::Scanner;
use crate::mesh::{Color, Mesh, UNCOLORED};

pub fn read(source: &Source, origin: DVec3) -> Outcome<Mesh> {
    let layout = Layout::read(source)?;
    let pieces = layout.for_each_record(source, |piece: &mut Piece, record, scanner| match record {
        Record::Vertex(_) => vertex(piece, scanner, &layout, origin),
        Record::Face(_) => face(piece, scanner, layout.vertices),
    })?;
    piece::join(&pieces)
}

#[inline]
fn vertex(piece: &mut Piece, scanner: &mut Scanner, layout: &Layout, origin: DVec3) -> Outcome<()> {
    piece.positions.push((layout.position(scanner)? - origin).as_vec3());
    if layout.has_normals {
        piece.vertex_normals.push(scanner.vector()?.as_vec3());
    }
    if layout.has_uvs || scanner.has_word() {
        let mut rest = remaining_numbers(scanner);
        if layout.has_uvs {
            let first = rest.len().checked_sub(2).ok_or_else(|| scanner.expected("texture coordinates"))?;
            piece.vertex_uvs.push(DVec2::from_slice(&rest.split_off(first)).as_vec2());
        }
        // Many files have colours without saying so in their keyword.
        color(&rest).inspect(|&color| set_last(&mut piece.vertex_colors, piece.positions.len() - 1, color, UNCOLORED));
    }
    Ok(())
}

#[inline]
fn face(piece: &mut Piece, scanner: &mut Scanner, vertices: usize) -> Outcome<()> {
    let size =
        usize::try_from(scanner.integer()?).map_err(|_| scanner.fault("a face has a negative number of corners"))?;
    for _ in 0..size {
        let index = scanner.integer()?;
        if !(0..vertices as i64).contains(&index) {
            return Err(scanner.fault(format!("vertex {index} is out of range: there are {vertices}")));
        }
        piece.corners.push(index as u32);
    }
    if scanner.has_word() {
        color(&remaining_numbers(scanner))
            .inspect(|&color| set_last(&mut piece.face_colors, piece.sizes.len(), color, UNCOLORED));
    }
    piece.sizes.push(size);
    Ok(())
}

fn remaining_numbers(scanner: &mut Scanner) -> Vec<f64> {
    std::iter::from_fn(|| scanner.has_word().then(|| scanner.number().ok())?).take(6).collect()
}

/// Three or four numbers are a colour. A single one indexes a palette that the file does not hold.
fn color(numbers: &[f64]) -> Option<Color> {
    let channels = DVec3::from(*numbers.first_chunk()?);
    Some(piece::color(channels, if numbers.iter().any(|&number| number > 1.0) { 255.0 } else { 1.0 }))
}
