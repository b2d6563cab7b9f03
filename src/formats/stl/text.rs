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
    let (mut facet, mut gaps) = (Facet { normal: None, corners: Vec::new() }, Vec::new());
    loop {
        let start = scanner.position();
        if !scanner.seek_word() {
            return Ok(());
        }
        if scanner.keyword(b"facet") {
            gaps.clear();
            read_facet(&mut scanner, &mut corner, &mut facet, start, &mut gaps)?;
            visit(&facet);
            if let Ok(gaps) = <&[Gap; 5]>::try_from(&gaps[..])
                && gaps[0].leads_to_normal
                && facet.corners.len() == 3
            {
                while let Some(after) = read_alike(scanner.clone(), gaps, &mut corner, &mut facet) {
                    scanner = after;
                    visit(&facet);
                }
            }
        } else if scanner.keyword(b"solid") || scanner.keyword(b"endsolid") || scanner.keyword(b"end") {
            skip_name(&mut scanner);
        } else if scanner.keyword(b"color") {
            scanner.skip_line();
        } else {
            return Err(scanner.expected("`facet` or `solid`"));
        }
    }
}

/// The words and blanks before a triple or after the last one, and the byte that ends them.
struct Gap<'a> {
    text: &'a [u8],
    leads_to_normal: bool,
}

/// Reads a triangle that differs from the last one only in its numbers, as nearly all do.
#[inline(always)]
fn read_alike<'a, C>(
    mut scanner: Scanner<'a>,
    gaps: &[Gap; 5],
    corner: &mut impl FnMut(&mut Scanner<'a>) -> Outcome<C>,
    facet: &mut Facet<C>,
) -> Option<Scanner<'a>> {
    scanner.repeats(gaps[0].text).then_some(())?;
    facet.normal = Some(triple(&mut scanner).ok()?);
    for (gap, slot) in gaps[1..4].iter().zip(&mut facet.corners) {
        scanner.repeats(gap.text).then_some(())?;
        *slot = corner(&mut scanner).ok()?;
    }
    scanner.repeats(gaps[4].text).then_some(scanner)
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
    mut gap_start: u64,
    gaps: &mut Vec<Gap<'a>>,
) -> Outcome<()> {
    facet.normal = None;
    facet.corners.clear();
    loop {
        scanner.seek_word();
        if scanner.keyword(b"vertex") {
            gaps.push(Gap { text: scanner.since(gap_start), leads_to_normal: false });
            facet.corners.push(corner(scanner)?);
            gap_start = scanner.position();
        } else if scanner.keyword(b"normal") {
            let mut ahead = scanner.clone();
            if ahead.seek_word() && !ahead.keyword(b"outer") {
                gaps.push(Gap { text: scanner.since(gap_start), leads_to_normal: true });
                facet.normal = Some(triple(scanner)?);
                gap_start = scanner.position();
            }
        } else if scanner.keyword(b"endfacet") {
            gaps.push(Gap { text: scanner.since(gap_start), leads_to_normal: false });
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
    let value = DVec3::new(scanner.number_on_any_line()?, scanner.number_on_any_line()?, scanner.number_on_any_line()?);
    Ok(Triple { value, span: start..scanner.position() })
}
