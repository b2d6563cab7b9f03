//! The facets of a text STL file.

use std::ops::Range;

use glam::DVec3;

use crate::error::Outcome;
use crate::formats::scanner::Scanner;

/// A place between two facets in a sample of text.
pub fn facet_boundary(sample: &[u8]) -> Option<usize> {
    let ends_facet = |word: &[u8]| word[..8].eq_ignore_ascii_case(b"endfacet") && word[8] <= b' ';
    sample.windows(9).position(ends_facet).map(|start| start + 8)
}

/// Three numbers and where they stand in the file.
#[derive(Clone, Default)]
pub struct Triple {
    pub value: DVec3,
    pub span: Range<u64>,
}

#[derive(Default)]
pub struct Facet {
    pub normal: Option<Triple>,
    pub corners: Vec<Triple>,
}

/// Calls `visit` with each facet. Words may stand in any letter case and on any line.
#[inline]
pub fn for_each_facet(mut scanner: Scanner, mut visit: impl FnMut(&Facet)) -> Outcome<()> {
    let mut facet = Facet::default();
    while scanner.seek_word() {
        if scanner.keyword(b"facet") {
            read_facet(&mut scanner, &mut facet)?;
            visit(&facet);
        } else if scanner.keyword(b"solid") || scanner.keyword(b"endsolid") || scanner.keyword(b"end") {
            skip_name(&mut scanner);
        } else if scanner.keyword(b"color") {
            scanner.skip_line();
        } else {
            return Err(scanner.expected("`facet` or `solid`"));
        }
    }
    Ok(())
}

/// A name runs to the line's end, unless the whole file is on one line.
fn skip_name(scanner: &mut Scanner) {
    while scanner.has_word() {
        let mut ahead = scanner.clone();
        if ahead.keyword(b"facet") && ahead.has_word() && ahead.keyword(b"normal") {
            return;
        }
        scanner.word();
    }
}

#[inline]
fn read_facet(scanner: &mut Scanner, facet: &mut Facet) -> Outcome<()> {
    facet.normal = None;
    facet.corners.clear();
    loop {
        scanner.seek_word();
        if scanner.keyword(b"vertex") {
            facet.corners.push(triple(scanner)?);
        } else if scanner.keyword(b"normal") {
            let mut ahead = scanner.clone();
            if ahead.seek_word() && !ahead.keyword(b"outer") {
                facet.normal = Some(triple(scanner)?);
            }
        } else if scanner.keyword(b"endfacet") {
            return if facet.corners.len() < 3 {
                Err(scanner.fault("a facet has fewer than three vertices"))
            } else {
                Ok(())
            };
        } else if !(scanner.keyword(b"outer") || scanner.keyword(b"loop") || scanner.keyword(b"endloop")) {
            return Err(scanner.expected("`vertex` or `endfacet`"));
        }
    }
}

#[inline]
fn triple(scanner: &mut Scanner) -> Outcome<Triple> {
    scanner.seek_word();
    let start = scanner.position();
    let mut next = || {
        scanner.seek_word();
        scanner.number()
    };
    let value = DVec3::new(next()?, next()?, next()?);
    Ok(Triple { value, span: start..scanner.position() })
}
