//! The polygons of a GeoJSON text (RFC 7946), or of an array of such texts.
//!
//! The geojson crate would build the whole tree on one thread, and refuse it for one bad feature.

use std::borrow::Cow;

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::projection::{degrees_from_web_mercator, in_metres};
use super::tags::Tags;
use super::{Building, Footprints, Tally};
use crate::error::{Fault, Outcome};

/// A collection, a feature or a geometry. Features stay text until a thread takes them.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(rename = "type", default, borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    geometry: Option<Box<Object<'a>>>,
    geometries: Option<Vec<Object<'a>>>,
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
    /// From before the RFC, and still written by GDAL.
    #[serde(borrow)]
    crs: Option<&'a RawValue>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

type Polygon = Vec<Vec<Vec<f64>>>;

#[derive(Default)]
struct Found {
    buildings: Vec<Building>,
    tally: Tally,
}

pub fn read(text: &str) -> Outcome<Footprints> {
    let roots: Vec<Object> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str(text).map(|root| vec![root]),
    }
    .map_err(|error| Fault::new(format!("it is not valid GeoJSON: {error}")))?;
    let mut parts = Vec::new();
    for root in &roots {
        let first = parts.len();
        match &root.features {
            Some(features) => parts.par_extend(features.par_chunks(256).map(|features| {
                let mut found = Found::default();
                for feature in features {
                    match serde_json::from_str(feature.get()) {
                        Ok(feature) => found.add_feature(&feature),
                        Err(_) => found.tally.other_features += 1,
                    }
                }
                found
            })),
            None => parts.push_mut(Found::default()).add_feature(root),
        }
        if root.crs.is_some_and(|crs| crs.get().contains(":3857\"") || crs.get().contains(":900913\"")) {
            let rings = parts[first..].iter_mut().flat_map(|part| &mut part.buildings).flat_map(|one| &mut one.rings);
            rings.flatten().for_each(|point| *point = degrees_from_web_mercator(*point));
        }
    }
    let tally = parts.iter().fold(Tally::default(), |tally, part| tally + part.tally);
    Ok(in_metres(parts.into_iter().flat_map(|part| part.buildings).collect(), tally))
}

impl Found {
    fn add_feature(&mut self, feature: &Object) {
        let properties: Option<FxHashMap<Text, &RawValue>> =
            feature.properties.and_then(|all| serde_json::from_str(all.get()).ok());
        let mut tags = Tags::default();
        for (key, value) in properties.into_iter().flatten().filter(|(_, value)| value.get() != "null") {
            tags.add(
                &key.0,
                &serde_json::from_str(value.get()).map_or(Cow::Borrowed(value.get()), |text: Text| text.0),
            );
        }
        let is_used =
            tags.may_be_building() && self.add_geometry(feature.geometry.as_deref().unwrap_or(feature), tags.heights());
        self.tally.other_features += usize::from(!is_used);
    }

    /// Returns whether it was, or held, a polygon.
    fn add_geometry(&mut self, geometry: &Object, heights: [f32; 2]) -> bool {
        let coordinates = geometry.coordinates.map_or("", RawValue::get);
        let polygons: serde_json::Result<Vec<Polygon>> = match geometry.kind.to_ascii_lowercase().as_str() {
            "polygon" => serde_json::from_str(coordinates).map(|polygon| vec![polygon]),
            "multipolygon" => serde_json::from_str(coordinates),
            _ => {
                return geometry.geometries.iter().flatten().filter(|part| self.add_geometry(part, heights)).count()
                    > 0;
            }
        };
        self.tally.unusable_rings += usize::from(polygons.is_err());
        let point = |position: &Vec<f64>| position.first_chunk().map_or(DVec2::NAN, |&pair| pair.into());
        let rings = |polygon: Polygon| polygon.iter().map(|ring| ring.iter().map(point).collect()).collect();
        self.buildings
            .extend(polygons.into_iter().flatten().map(|polygon| Building { rings: rings(polygon), heights }));
        true
    }
}
