//! A normal map from a height image, by central differences.

use glam::Vec3;
use image::DynamicImage;

use super::texels::{Texels, encode};

/// At strength 1, white stands this share of the image's width above black.
pub const RELIEF: f32 = 1.0 / 32.0;

/// How heights become slopes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args))]
pub struct HeightOptions {
    /// At 1, white stands 1/32 of the image's width above black; below 0 it lies deeper
    #[cfg_attr(feature = "app", arg(long, default_value_t = Self::default().strength, allow_negative_numbers = true, value_parser = crate::options::number_in(-1e4, 1e4)))]
    pub strength: f32,
    /// The image repeats, so differences reach round its edges
    #[cfg_attr(feature = "app", arg(long))]
    pub tile: bool,
}

impl Default for HeightOptions {
    fn default() -> Self {
        Self { strength: 1.0, tile: false }
    }
}

/// An OpenGL map of the same size and bit depth.
pub fn from_height(image: &DynamicImage, options: HeightOptions) -> DynamicImage {
    let texels = Texels::of(image);
    let relief = options.strength * RELIEF * texels.width as f32;
    let slope = |at: usize, count: usize, level: &dyn Fn(usize) -> f32| {
        relief
            * if options.tile {
                (level((at + 1) % count) - level((at + count - 1) % count)) / 2.0
            } else {
                difference(at, count, level)
            }
    };
    encode::<3>([texels.width, texels.height], texels.is_deep(), |x, y| {
        // Rows run down the image, against y.
        (
            Vec3::new(
                -slope(x, texels.width, &|x| texels.level(x, y)),
                slope(y, texels.height, &|y| texels.level(x, y)),
                1.0,
            )
            .normalize(),
            1.0,
        )
    })
}

/// The central difference at a sample, one-sided at the border.
#[inline]
pub fn difference(at: usize, count: usize, value: impl Fn(usize) -> f32) -> f32 {
    let (before, after) = (at.saturating_sub(1), (at + 1).min(count - 1));
    (value(after) - value(before)) * if after - before == 2 { 0.5 } else { 1.0 }
}
