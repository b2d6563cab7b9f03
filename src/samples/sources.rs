//! Built-in volumes and map data.

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::random::Random;
use crate::sources::{Building, Footprints, Source, Volume};

/// A cube of `count` samples a side, from −`reach` to `reach`.
fn field(count: usize, reach: f64, value: fn(Vec3) -> f32, gradient: fn(Vec3) -> Vec3) -> Source {
    let step = DVec3::splat(2.0 * reach / (count - 1) as f64);
    let placement = DAffine3::from_translation(DVec3::splat(-reach)) * DAffine3::from_scale(step);
    Source::Volume(Volume::sampled([count; 3], placement, value).with_true_gradient(gradient))
}

pub fn ball() -> Source {
    field(32, 1.0, |place| (-2.0 * place.length_squared()).exp(), |place| -place)
}

pub fn gyroid() -> Source {
    let gradient = |place: Vec3| {
        let (sin, cos) = (place.map(f32::sin), place.map(f32::cos));
        cos * cos.yzx() - sin * sin.zxy()
    };
    field(64, 6.0, |place| place.map(f32::sin).dot(place.map(f32::cos).yzx()), gradient)
}

pub fn town() -> Source {
    const PLANS: [&[&[[f64; 2]]]; 3] = [
        &[&[[0.0, 0.0], [18.0, 0.0], [18.0, 14.0], [0.0, 14.0]]],
        &[&[[0.0, 0.0], [22.0, 0.0], [22.0, 9.0], [9.0, 9.0], [9.0, 22.0], [0.0, 22.0]]],
        &[&[[0.0, 0.0], [24.0, 0.0], [24.0, 24.0], [0.0, 24.0]], &[[6.0, 6.0], [6.0, 18.0], [18.0, 18.0], [18.0, 6.0]]],
    ];
    let mut random = Random::new(0, 0);
    let building = |plot: usize| {
        let corner = 32.0 * DVec2::new((plot % 5) as f64, (plot / 5) as f64);
        let mut rings: Vec<Vec<DVec2>> = PLANS[plot % 3]
            .iter()
            .map(|ring| ring.iter().map(|&point| corner + DVec2::from(point)).collect())
            .collect();
        rings.iter_mut().filter(|_| plot % 7 % 2 == 1).for_each(|ring| ring.reverse());
        Building { rings, heights: [0.0, 8.0 + 22.0 * random.next()] }
    };
    Source::Footprints(Footprints { buildings: (0..20).map(building).collect(), ..Footprints::default() })
}
