//! The buildings of OpenStreetMap XML: closed ways, and multipolygon relations.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::projection::in_metres;
use super::tags::Tags;
use super::{Building, Footprints, Tally, sides, signed_area};
use crate::error::Outcome;
use crate::formats::xml::for_each_tag;

/// A node, way or relation.
#[derive(Default)]
struct Element {
    id: i64,
    is_way: bool,
    is_multipolygon: bool,
    is_tagged: bool,
    tags: Tags,
    /// A way's nodes, or a relation's outer ways.
    members: Vec<i64>,
    inner_ways: Vec<i64>,
}

pub fn read(text: &str) -> Outcome<Footprints> {
    let (mut places, mut elements, mut open) = (FxHashMap::default(), Vec::new(), Element::default());
    let mut close =
        |element: Element| elements.extend(Some(element).filter(|element| element.is_way || element.is_tagged));
    let mut is_deleted = false;
    for_each_tag(text, |tag| {
        match tag.name {
            "node" | "way" | "relation" => {
                let id = tag.number("id")?;
                close(std::mem::replace(&mut open, Element { id, is_way: tag.name == "way", ..Element::default() }));
                is_deleted = tag.get("action") == Some("delete") || tag.get("visible") == Some("false");
                places.extend(
                    tag.optional("lon")?.zip(tag.optional("lat")?).map(|(east, north)| (id, DVec2::new(east, north))),
                );
            }
            _ if is_deleted => {}
            "nd" => open.members.extend(tag.optional::<i64>("ref")?),
            "member" if tag.get("type") == Some("way") => {
                if tag.get("role") == Some("inner") { &mut open.inner_ways } else { &mut open.members }
                    .push(tag.number("ref")?);
            }
            "tag" => {
                let (key, value) = (tag.get("k").unwrap_or_default(), tag.text("v"));
                (open.is_tagged, open.is_multipolygon) =
                    (true, open.is_multipolygon || (key, &*value) == ("type", "multipolygon"));
                open.tags.add(key, &value);
            }
            _ => {}
        }
        Ok(())
    })?;
    close(open);

    let ways: FxHashMap<i64, &[i64]> =
        elements.iter().filter(|way| way.is_way).map(|way| (way.id, &*way.members)).collect();
    let (mut buildings, mut tally) = (Vec::new(), Tally::default());
    for element in elements.iter().filter(|element| element.is_tagged) {
        if element.tags.is_building != Some(true) || !(element.is_way || element.is_multipolygon) {
            tally.other_features += 1;
            continue;
        }
        let own = [element.id];
        let [outlines, courtyards] = [if element.is_way { &own[..] } else { &element.members }, &element.inner_ways]
            .map(|ids| {
                let mut seen = FxHashSet::default();
                let pieces: Vec<&[i64]> =
                    ids.iter().filter(|&id| seen.insert(id)).filter_map(|id| ways.get(id).copied()).collect();
                let chains = join(&pieces);
                let place =
                    |chain: &Vec<i64>| chain.iter().map(|id| places.get(id).copied()).collect::<Option<Vec<DVec2>>>();
                let rings: Vec<_> =
                    chains.iter().filter(|chain| chain.first() == chain.last()).filter_map(place).collect();
                tally.unusable_rings += chains.len().max(usize::from(!ids.is_empty())) - rings.len();
                rings
            });
        let mut parts: Vec<_> = outlines
            .into_iter()
            .map(|outline| Building { rings: vec![outline], heights: element.tags.heights() })
            .collect();
        // The smallest outline round a courtyard is its own.
        parts.sort_by_cached_key(|part| signed_area(&part.rings[0]).abs().to_bits());
        for courtyard in courtyards {
            let probe = sides(&courtyard).next().map_or(DVec2::NAN, |(a, b)| a.midpoint(b));
            match parts.iter_mut().find(|part| contains(&part.rings[0], probe)) {
                Some(part) => part.rings.push(courtyard),
                None => tally.unusable_rings += 1,
            }
        }
        buildings.extend(parts);
    }
    Ok(in_metres(buildings, tally))
}

/// Joins ways end to end, whichever way each runs, until they close or no more fit.
fn join(pieces: &[&[i64]]) -> Vec<Vec<i64>> {
    let mut at_end: FxHashMap<i64, Vec<usize>> = FxHashMap::default();
    for (number, piece) in pieces.iter().enumerate() {
        piece.first().into_iter().chain(piece.last()).for_each(|&node| at_end.entry(node).or_default().push(number));
    }
    let (mut is_used, mut chains) = (vec![false; pieces.len()], Vec::new());
    for first in 0..pieces.len() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = pieces[first].to_vec();
        while let Some(&end) = chain.last().filter(|&end| *end != chain[0])
            && let Some(next) = std::iter::from_fn(|| at_end.get_mut(&end)?.pop()).find(|&other| !is_used[other])
        {
            is_used[next] = true;
            match pieces[next] {
                [start, rest @ ..] if *start == end => chain.extend(rest),
                piece => chain.extend(piece.iter().rev().skip(1)),
            }
        }
        chains.push(chain);
    }
    chains
}

fn contains(ring: &[DVec2], point: DVec2) -> bool {
    let passes_on_the_right = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    sides(ring).filter(passes_on_the_right).count() % 2 == 1
}
