//! Writing chosen normals into an OBJ file: the old `vn` lines go, and new ones stand before the first face.

use glam::Vec3;

use super::patch::count;
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::scanner::{Scanner, line_boundary, line_end_in};
use crate::formats::splices::Splices;
use crate::formats::words::Words;
use crate::mesh::{Attribute, Edit, Mesh, vector_key};
use crate::parallel::{self, Classes};

pub fn patch(source: &Source, mesh: &Mesh, edit: &Edit, normals: &Attribute<Vec3>) -> Outcome<Vec<Splices>> {
    let polygons = edit.apply_to_polygons(&mesh.polygons);
    let normal = |corner: usize| normals.get(polygons.corner(corner)).unwrap_or(Vec3::Z);
    let (classes, line_end) = (
        Classes::by_key(polygons.corners().len(), |corner| vector_key(normal(corner))),
        line_end_in(&source.peek(0, 1 << 16)?),
    );
    let table = || {
        let mut text = Vec::new();
        for &corner in &classes.first_item {
            text.extend(b"vn");
            text.reals(normal(corner as usize).to_array());
            text.extend(line_end);
        }
        text
    };
    let ranges = source.pieces(0, line_boundary)?;
    let firsts = parallel::starts(source.map(&ranges, |_, text| Ok(count(text, usize::MAX)[0]))?);
    source.map(&ranges, |k, text| {
        let (mut scanner, mut splices, mut face) = (Scanner::new(text, ranges[k].start), Splices::default(), firsts[k]);
        while scanner.seek_word() {
            let (start, is_normal) = (scanner.position(), scanner.keyword(b"vn"));
            if is_normal {
                scanner.vector()?;
            } else if scanner.keyword(b"f") {
                if face == 0 {
                    splices.replace(start..start, &table());
                }
                let numbers = &classes.of_item[polygons.range(face)];
                rewrite_face(&mut scanner, &mut splices, numbers, edit.reverses(face));
                face += 1;
            }
            scanner.skip_line();
            if is_normal {
                splices.replace(start..scanner.position(), b"");
            }
        }
        Ok(splices)
    })
}

fn rewrite_face(scanner: &mut Scanner, splices: &mut Splices, normals: &[u32], reversed: bool) {
    let words: Vec<(&[u8], u64)> = normals.iter().map(|_| (scanner.word(), scanner.position())).collect();
    for (k, (&(old, end), normal)) in words.iter().zip(normals).enumerate() {
        let mut indices =
            words[if reversed { (words.len() - k) % words.len() } else { k }].0.split(|&byte| byte == b'/');
        let (vertex, uv) = (indices.next().unwrap_or_default(), indices.next().unwrap_or_default());
        splices.replace(
            end - old.len() as u64..end,
            &[vertex, uv, itoa::Buffer::new().format(normal + 1).as_bytes()].join(&b'/'),
        );
    }
}
