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

pub struct Facet<C> {
    pub normal: Option<Triple>,
    pub corners: Vec<C>,
}

/// Calls `visit` with each facet, whose corners are read by `corner`. Words may stand in any letter case and on any line.
#[inline]
pub fn for_each_facet<'a, C>(
    mut scanner: Scanner<'a>,
    mut corner: impl FnMut(&mut Scanner<'a>) -> Outcome<C>,
    mut visit: impl FnMut(&Facet<C>),
) -> Outcome<()> {
    let mut facet = Facet { normal: None, corners: Vec::new() };
    while scanner.seek_word() {
        if scanner.keyword(b"facet") {
            read_facet(&mut scanner, &mut corner, &mut facet)?;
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

#[inline(always)]
fn read_facet<'a, C>(
    scanner: &mut Scanner<'a>,
    corner: &mut impl FnMut(&mut Scanner<'a>) -> Outcome<C>,
    facet: &mut Facet<C>,
) -> Outcome<()> {
    facet.normal = None;
    facet.corners.clear();
    loop {
        scanner.seek_word();
        if scanner.keyword(b"vertex") {
            facet.corners.push(corner(scanner)?);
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

#[inline(always)]
pub fn triple(scanner: &mut Scanner) -> Outcome<Triple> {
    scanner.seek_word();
    let start = scanner.position();
    let mut value = DVec3::ZERO;
    for axis in 0..3 {
        scanner.seek_word();
        value[axis] = scanner.number()?;
    }
    Ok(Triple { value, span: start..scanner.position() })
}
