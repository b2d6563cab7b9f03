//! Applying an edit to an STL file.

use rayon::prelude::*;

use super::text::{facet_boundary, for_each_facet, triple};
use super::{binary_count, facet_bytes};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::scanner::Scanner;
use crate::formats::source::PIECE;
use crate::formats::splices::Splices;
use crate::mesh::Edit;
use crate::parallel;

pub fn patch(source: &Source, edit: &Edit) -> Outcome<Vec<Splices>> {
    match binary_count(source)? {
        Some(count) => patch_binary(source, edit, count),
        None => patch_text(source, edit),
    }
}

fn patch_binary(source: &Source, edit: &Edit, count: u64) -> Outcome<Vec<Splices>> {
    let patch_block = |buffer: &mut Vec<u8>, faces: std::ops::Range<usize>| {
        let (mut splices, block) = (Splices::default(), facet_bytes(faces.start as u64..faces.end as u64));
        let start_of = |face: u32| facet_bytes(face.into()..face.into()).start;
        for &(face, normal) in edit.normals_in(faces.clone()) {
            splices
                .replace(start_of(face)..start_of(face) + 12, normal.to_array().map(f32::to_le_bytes).as_flattened());
        }
        let reversed = edit.reversed_in(faces);
        let bytes = if reversed.is_empty() { &[] } else { source.read_with(block.clone(), buffer)? };
        for &face in reversed {
            let corners = [12, 24, 36].map(|offset| start_of(face) + offset..start_of(face) + offset + 12);
            splices.reverse(&corners, |corner| &bytes[(corner.start - block.start) as usize..][..12]);
        }
        Ok(splices)
    };
    parallel::ranges(count as usize, (PIECE / super::FACET_BYTES) as usize).map_init(Vec::new, patch_block).collect()
}

fn patch_text(source: &Source, edit: &Edit) -> Outcome<Vec<Splices>> {
    let ranges = source.pieces(0, facet_boundary)?;
    let counts = source.map(&ranges, |k, text| {
        let mut count = 0;
        for_each_facet(Scanner::new(text, ranges[k].start), triple, |_| count += 1).map(|()| count)
    })?;
    let starts = parallel::starts(counts);
    source.map(&ranges, |k, text| {
        let (scanner, mut splices, mut face) = (Scanner::new(text, ranges[k].start), Splices::default(), starts[k]);
        for_each_facet(scanner.clone(), triple, |facet| {
            if let Some((old, new)) = facet.normal.as_ref().zip(edit.normal(face)) {
                splices.respell_vector(Scanner::new(scanner.slice(old.span.clone()), old.span.start), new);
            }
            if edit.reverses(face) {
                let corners: Vec<_> = facet.corners.iter().map(|corner| corner.span.clone()).collect();
                splices.reverse(&corners, |corner| scanner.slice(corner));
            }
            face += 1;
        })?;
        Ok(splices)
    })
}
