//! Applying an edit to an OBJ file.
//!
//! A corner that must leave a shared `vn` takes an earlier one with the right value if there is
//! one. Otherwise new `vn` lines go before the first face that needs them, since many readers
//! refuse a reference ahead, and the references that this shifts are renumbered.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::statements::{NORMAL, reference};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::scanner::{Scanner, line_boundary, line_end_in};
use crate::formats::splices::Splices;
use crate::mesh::{Edit, Mesh, vector_key};
use crate::parallel;

pub fn patch(source: &Source, mesh: &Mesh, edit: &Edit) -> Outcome<Vec<Splices>> {
    let ranges = source.pieces(0, line_boundary)?;
    let counts = source.map(&ranges, |_, text| Ok(count(text, usize::MAX)))?;
    let [faces, normals] = [0, 1].map(|k| parallel::starts(counts.iter().map(|count| count[k])));
    let mut additions = Additions::plan(mesh, edit);
    if let Some(face) = additions.before_face {
        let piece = faces.partition_point(|&start| start <= face) - 1;
        additions.first = normals[piece] + count(&source.read(ranges[piece].clone())?, face - faces[piece])[1];
    }
    source.map(&ranges, |k, text| {
        let mut patcher = Patcher {
            mesh,
            edit,
            additions: &additions,
            face: faces[k],
            normal: normals[k],
            splices: Splices::default(),
        };
        let mut scanner = Scanner::new(text, ranges[k].start);
        while scanner.seek_word() {
            let start = scanner.position();
            if scanner.keyword(b"f") {
                patcher.face(&mut scanner, start, text)?;
            } else if scanner.keyword(b"vn") {
                if let Some(normal) = edit.normal(patcher.normal) {
                    patcher.splices.respell_vector(scanner.clone(), normal);
                }
                patcher.normal += 1;
            }
            scanner.skip_line();
        }
        Ok(patcher.splices)
    })
}

/// The faces and normals in `text`, up to its face numbered `stop`.
pub fn count(text: &[u8], stop: usize) -> [usize; 2] {
    let (mut scanner, mut faces, mut normals) = (Scanner::new(text, 0), 0, 0);
    while scanner.seek_word() {
        if scanner.keyword(b"f") {
            if faces == stop {
                break;
            }
            faces += 1;
        } else if scanner.keyword(b"vn") {
            normals += 1;
        }
        scanner.skip_line();
    }
    [faces, normals]
}

#[derive(Clone, Copy)]
enum Target {
    Existing(usize),
    Added(usize),
}

/// The normals that corners move to.
#[derive(Default)]
struct Additions {
    targets: FxHashMap<usize, Target>,
    values: Vec<Vec3>,
    before_face: Option<usize>,
    /// The number of `vn` lines before the new ones.
    first: usize,
}

impl Additions {
    fn plan(mesh: &Mesh, edit: &Edit) -> Self {
        let mut plan = Self::default();
        let Some(stored) = mesh.normals.as_ref().filter(|_| !edit.corner_normals.is_empty()) else { return plan };
        let (mut known, mut corners_seen, mut normals_seen) = (FxHashMap::default(), 0, 0);
        for &(corner, normal) in &edit.corner_normals {
            let face = mesh.polygons.face_of(corner as usize);
            // A normal that this or an earlier face refers to stands before it, and so do all before that.
            for index in (corners_seen..mesh.polygons.start(face + 1))
                .map(|corner| stored.index(mesh.polygons.corner(corner)) as usize)
            {
                while normals_seen <= index && index < stored.values.len() {
                    let value = edit.normal(normals_seen).unwrap_or(stored.values[normals_seen]);
                    known.entry(vector_key(value)).or_insert(Target::Existing(normals_seen));
                    normals_seen += 1;
                }
            }
            corners_seen = mesh.polygons.start(face + 1);
            let target = *known.entry(vector_key(normal)).or_insert_with(|| {
                plan.before_face.get_or_insert(face);
                plan.values.push(normal);
                Target::Added(plan.values.len() - 1)
            });
            plan.targets.insert(corner as usize, target);
        }
        plan
    }

    /// A normal's place among the `vn` lines once the new ones are in.
    fn place(&self, target: Target) -> usize {
        match target {
            Target::Existing(index) if index < self.first => index,
            Target::Existing(index) => index + self.values.len(),
            Target::Added(index) => self.first + index,
        }
    }
}

struct Patcher<'a> {
    mesh: &'a Mesh,
    edit: &'a Edit,
    additions: &'a Additions,
    /// The numbers of the next face and `vn`.
    face: usize,
    normal: usize,
    splices: Splices,
}

impl Patcher<'_> {
    fn face(&mut self, scanner: &mut Scanner, start: u64, piece: &[u8]) -> Outcome<()> {
        let (face, additions) = (self.face, self.additions);
        self.face += 1;
        if additions.before_face == Some(face) {
            let end = line_end_in(piece);
            let line = |normal: &Vec3| [format!("vn {} {} {}", normal.x, normal.y, normal.z).as_bytes(), end].concat();
            self.splices.replace(start..start, &additions.values.iter().flat_map(line).collect::<Vec<u8>>());
        }
        let reversed = self.edit.reverses(face);
        if !reversed && additions.targets.is_empty() {
            return Ok(());
        }
        let added_so_far =
            if additions.before_face.is_some_and(|first| first <= face) { additions.values.len() } else { 0 };
        let (mut spans, mut texts): (Vec<Range<u64>>, Vec<Vec<u8>>) = Default::default();
        while scanner.has_word() {
            let (from, corner) = (scanner.position(), self.mesh.polygons.start(face) + spans.len());
            let old = reference(scanner)?[NORMAL];
            let mut text = scanner.slice(from..scanner.position()).to_vec();
            let own = Target::Existing(if old < 0 { self.normal as i64 + old } else { old - 1 } as usize);
            if old != 0 && !additions.targets.is_empty() {
                let place = additions.place(additions.targets.get(&corner).copied().unwrap_or(own)) as i64;
                let relative = place - (self.normal + added_so_far) as i64;
                let new = if old < 0 && relative < 0 { relative } else { place + 1 };
                if new != old {
                    text.truncate(memchr::memrchr(b'/', &text).map_or(0, |slash| slash + 1));
                    text.extend(new.to_string().bytes());
                }
            }
            spans.push(from..scanner.position());
            texts.push(text);
        }
        if reversed && !texts.is_empty() {
            texts[1..].reverse();
        }
        for (span, text) in spans.into_iter().zip(texts).filter(|(span, text)| scanner.slice(span.clone()) != text) {
            self.splices.replace(span, &text);
        }
        Ok(())
    }
}
