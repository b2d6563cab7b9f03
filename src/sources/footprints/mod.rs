//! Buildings from map data: x east, y north and z up, in metres.

mod extrude;
mod geojson;
mod osm;
mod projection;
mod tags;

use glam::{DVec2, DVec3};

use crate::wording::counted;
pub(super) use geojson::read as read_geojson;
pub(super) use osm::read as read_osm;

/// One prism.
#[derive(Debug, Clone)]
pub struct Building {
    /// The outline and then its courtyards, wound either way.
    pub rings: Vec<Vec<DVec2>>,
    /// The heights of its floor and its roof.
    pub heights: [f32; 2],
}

/// The buildings of one map.
#[derive(Debug, Clone, Default)]
pub struct Footprints {
    /// In metres from `origin`.
    pub buildings: Vec<Building>,
    /// Zero, unless the file is already in a projected system.
    pub origin: DVec3,
    /// What was left out while reading.
    pub tally: Tally,
}

/// What became of a map's features.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Prisms that were made.
    pub buildings: usize,
    /// Outlines that ran clockwise, and courtyards that did not.
    pub backward_rings: usize,
    /// Features that are not buildings.
    pub other_features: usize,
    /// Rings that are incomplete, have no area or cross themselves.
    pub unusable_rings: usize,
    /// Rings that would take their building past the limit of corners.
    pub oversized_rings: usize,
    /// The coordinates were taken to be metres.
    pub is_projected: bool,
}

impl Tally {
    /// A sentence for each kind of thing that was left out or guessed.
    pub fn warnings(&self) -> Vec<String> {
        let skipped = [
            (self.other_features, "feature that is not a building", "features that are not buildings"),
            (self.unusable_rings, "ring that cannot be used", "rings that cannot be used"),
            (
                self.oversized_rings,
                "ring past the limit of 50,000 corners a building",
                "rings past the limit of 50,000 corners a building",
            ),
        ];
        skipped
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, one, many)| format!("skipped {}", counted(count, one, many)))
            .chain(self.is_projected.then(|| "its coordinates cannot be degrees, and are taken as metres".into()))
            .collect()
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            buildings: self.buildings + other.buildings,
            backward_rings: self.backward_rings + other.backward_rings,
            other_features: self.other_features + other.other_features,
            unusable_rings: self.unusable_rings + other.unusable_rings,
            oversized_rings: self.oversized_rings + other.oversized_rings,
            is_projected: self.is_projected || other.is_projected,
        }
    }
}

/// Each point of a ring with the next.
fn sides(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Positive for a counter-clockwise ring.
fn signed_area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|(a, b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}
