//! From longitude and latitude to metres round the map's middle.

use glam::DVec2;
use rayon::prelude::*;

use super::{Building, Footprints, Tally};

/// WGS 84: the equator's radius, and the square of the eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;

/// That projection's metres are true only on the equator.
pub fn degrees_from_web_mercator(point: DVec2) -> DVec2 {
    DVec2::new(point.x / RADIUS, (point.y / RADIUS).sinh().atan()).map(f64::to_degrees)
}

/// Coordinates that cannot be degrees are taken to be metres already.
pub fn in_metres(mut buildings: Vec<Building>, tally: Tally) -> Footprints {
    let firsts: Vec<DVec2> = buildings.iter().filter_map(|building| building.rings.first()?.first().copied()).collect();
    // The median is not drawn away by a stray building.
    let middle = DVec2::from([0, 1].map(|axis| {
        let mut values: Vec<f64> = firsts.iter().map(|point| point[axis]).collect();
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(firsts.len() / 2, f64::total_cmp).1 }
    }));
    let in_degrees = middle.x.abs() <= 360.0 && middle.y.abs() <= 90.0;
    let bulge = 1.0 - ECCENTRICITY_SQUARED * middle.y.to_radians().sin().powi(2);
    let (across, along) = (RADIUS / bulge.sqrt(), RADIUS * (1.0 - ECCENTRICITY_SQUARED) / bulge.powf(1.5));
    // The sinusoidal projection, which keeps areas true.
    let project = |point: DVec2| {
        let east = (point.x - middle.x + 180.0).rem_euclid(360.0) - 180.0;
        DVec2::new(east.to_radians() * across * point.y.to_radians().cos(), (point.y - middle.y).to_radians() * along)
    };
    buildings.par_iter_mut().flat_map_iter(|building| building.rings.iter_mut().flatten()).for_each(|point| {
        *point = if in_degrees { project(*point) } else { *point - middle };
    });
    Footprints {
        buildings,
        origin: if in_degrees { DVec2::ZERO } else { middle }.extend(0.0),
        tally: Tally { is_projected: !in_degrees, ..tally },
    }
}
