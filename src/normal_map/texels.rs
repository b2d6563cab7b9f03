//! An image's pixels as numbers, whatever its depth and channels.

use std::borrow::Cow;

use glam::Vec3;
use image::{DynamicImage, ImageBuffer, Primitive};
use rayon::prelude::*;

enum Samples<'a> {
    Bytes(&'a [u8]),
    Words(Cow<'a, [u16]>),
}

pub struct Texels<'a> {
    pub width: usize,
    pub height: usize,
    channels: usize,
    samples: Samples<'a>,
}

impl<'a> Texels<'a> {
    pub fn of(image: &'a DynamicImage) -> Self {
        let own = usize::from(image.color().channel_count());
        let (channels, samples) = match (image.as_flat_samples_u8(), image.as_flat_samples_u16()) {
            (Some(bytes), _) => (own, Samples::Bytes(bytes.samples)),
            (_, Some(words)) => (own, Samples::Words(words.samples.into())),
            _ => (4, Samples::Words(image.to_rgba16().into_raw().into())),
        };
        Self { width: image.width() as usize, height: image.height() as usize, channels, samples }
    }

    pub fn is_deep(&self) -> bool {
        matches!(self.samples, Samples::Words(_))
    }

    /// Red, green and blue from 0 to 1.
    #[inline]
    pub fn color(&self, x: usize, y: usize) -> Vec3 {
        let (first, step) = ((y * self.width + x) * self.channels, usize::from(self.channels >= 3));
        match &self.samples {
            Samples::Bytes(all) => {
                Vec3::new(all[first].into(), all[first + step].into(), all[first + 2 * step].into()) * (1.0 / 255.0)
            }
            Samples::Words(all) => {
                Vec3::new(all[first].into(), all[first + step].into(), all[first + 2 * step].into()) * (1.0 / 65535.0)
            }
        }
    }

    #[inline]
    pub fn vector(&self, x: usize, y: usize) -> Vec3 {
        self.color(x, y) * 2.0 - 1.0
    }

    /// The brightness, from 0 to 1.
    #[inline]
    pub fn level(&self, x: usize, y: usize) -> f32 {
        let color = self.color(x, y);
        if self.channels < 3 { color.x } else { color.dot(Vec3::new(0.2126, 0.7152, 0.0722)) }
    }

    pub fn alpha(&self, x: usize, y: usize) -> Option<f32> {
        let last = (y * self.width + x + 1) * self.channels - 1;
        self.channels.is_multiple_of(2).then(|| match &self.samples {
            Samples::Bytes(all) => f32::from(all[last]) / 255.0,
            Samples::Words(all) => f32::from(all[last]) / 65535.0,
        })
    }

    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }
}

/// An image of 8 or 16 bits whose pixels are the given vectors, with alpha if `N` is 4.
pub fn encode<const N: usize>(
    [width, height]: [usize; 2],
    deep: bool,
    texel: impl Fn(usize, usize) -> (Vec3, f32) + Sync,
) -> DynamicImage {
    fn samples<T: Primitive + Send, const N: usize>(
        [width, height]: [usize; 2],
        store: fn(f32) -> T,
        texel: impl Fn(usize, usize) -> (Vec3, f32) + Sync,
    ) -> Vec<T> {
        let mut all = vec![T::DEFAULT_MIN_VALUE; width * height * N];
        all.par_chunks_mut((width * N).max(1)).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.as_chunks_mut::<N>().0.iter_mut().enumerate() {
                let (vector, alpha) = texel(x, y);
                let color = (vector * 0.5 + 0.5).extend(alpha);
                *pixel = std::array::from_fn(|channel| store(color[channel]));
            }
        });
        all
    }
    let (size, w, h) = ([width, height], width as u32, height as u32);
    let (bytes, words) = (|value: f32| (value * 255.0 + 0.5) as u8, |value: f32| (value * 65535.0 + 0.5) as u16);
    let image = match (deep, N) {
        (false, 3) => ImageBuffer::from_raw(w, h, samples::<_, N>(size, bytes, texel)).map(DynamicImage::ImageRgb8),
        (false, _) => ImageBuffer::from_raw(w, h, samples::<_, N>(size, bytes, texel)).map(DynamicImage::ImageRgba8),
        (true, 3) => ImageBuffer::from_raw(w, h, samples::<_, N>(size, words, texel)).map(DynamicImage::ImageRgb16),
        (true, _) => ImageBuffer::from_raw(w, h, samples::<_, N>(size, words, texel)).map(DynamicImage::ImageRgba16),
    };
    image.unwrap_or_default()
}

/// The unit vector with this x and y that points out of the surface.
#[inline]
pub fn with_rebuilt_z(vector: Vec3) -> Vec3 {
    let flat = vector.truncate().clamp_length_max(1.0);
    flat.extend((1.0 - flat.length_squared()).max(0.0).sqrt())
}

/// The vector that was meant, where its colour was wrongly put through the sRGB curve.
#[inline]
pub fn without_gamma(vector: Vec3) -> Vec3 {
    (vector * 0.5 + 0.5).map(crate::mesh::color::linear_channel) * 2.0 - 1.0
}
