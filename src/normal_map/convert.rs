//! Mending a normal map.

use glam::Vec3;
use image::DynamicImage;

use super::texels::{Texels, encode, with_rebuilt_z, without_gamma};

/// The changes to make. They are made in the order listed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::Args), group(required = true, multiple = true))]
pub struct Conversion {
    /// Take out an sRGB curve that should never have been applied
    #[cfg_attr(feature = "app", arg(long))]
    pub undo_gamma: bool,
    /// Turn OpenGL into DirectX, or DirectX into OpenGL
    #[cfg_attr(feature = "app", arg(long))]
    pub flip_green: bool,
    /// Compute blue from red and green
    #[cfg_attr(feature = "app", arg(long))]
    pub rebuild_z: bool,
    /// Bring every vector to unit length
    #[cfg_attr(feature = "app", arg(long, alias = "renormalize"))]
    pub renormalise: bool,
}

impl Conversion {
    /// What one texel's vector becomes.
    #[inline]
    pub fn apply(self, mut vector: Vec3) -> Vec3 {
        if self.undo_gamma {
            vector = without_gamma(vector);
        }
        if self.flip_green {
            vector.y = -vector.y;
        }
        if self.rebuild_z {
            vector = with_rebuilt_z(vector);
        }
        if self.renormalise { if vector.length() > 0.02 { vector.normalize() } else { Vec3::Z } } else { vector }
    }
}

/// The converted map, with the same bit depth and alpha.
pub fn convert(image: &DynamicImage, conversion: Conversion) -> DynamicImage {
    let texels = Texels::of(image);
    let (size, texel) = ([texels.width, texels.height], |x, y| {
        (conversion.apply(texels.vector(x, y)), texels.alpha(x, y).unwrap_or(1.0))
    });
    if texels.has_alpha() {
        encode::<4>(size, texels.is_deep(), texel)
    } else {
        encode::<3>(size, texels.is_deep(), texel)
    }
}
