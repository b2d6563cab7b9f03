//! What a face looks like.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::{Affine2, Vec3};
use image::{DynamicImage, ImageFormat, ImageReader, ImageResult};

use crate::error::{Fault, Outcome};

/// The part of a material that bears on shading.
#[derive(Debug, Clone)]
pub struct Material {
    /// Its name in the file.
    pub name: String,
    /// The diffuse colour, in linear light.
    pub base_color: Vec3,
    /// Multiplies `base_color`.
    pub texture: Option<Texture>,
    /// A tangent-space normal map.
    pub normal_map: Option<Texture>,
    /// Scales the normal map's x and y.
    pub normal_strength: f32,
    /// Where the texture's alpha is below this, the face is cut away.
    pub alpha_cutoff: f32,
    /// Both sides are meant to be seen.
    pub double_sided: bool,
}

impl Material {
    /// The neutral grey of a face with no material.
    pub const PLAIN_COLOR: Vec3 = Vec3::splat(0.62);
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Self::PLAIN_COLOR,
            texture: None,
            normal_map: None,
            normal_strength: 1.0,
            alpha_cutoff: 0.0,
            double_sided: false,
        }
    }
}

/// What lies beyond an image's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// An image and the way it is laid on a surface.
#[derive(Debug, Clone)]
pub struct Texture {
    /// The pixels.
    pub image: Arc<Image>,
    /// Applied to a corner's UV before the lookup.
    pub transform: Affine2,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Magnify without blending texels.
    pub nearest: bool,
}

impl Texture {
    /// The image, repeating and untransformed.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], nearest: false }
    }
}

/// An image file, decoded when it is first needed.
pub struct Image {
    /// The name by which the model refers to it.
    pub name: String,
    /// The file's bytes.
    pub encoded: Vec<u8>,
    decoded: OnceLock<Result<DynamicImage, String>>,
}

impl Image {
    /// An image from the bytes of a PNG, JPEG, TGA, BMP or WebP file.
    pub fn new(name: impl Into<String>, encoded: Vec<u8>) -> Self {
        Self { name: name.into(), encoded, decoded: OnceLock::new() }
    }

    /// An image from pixels, stored as PNG.
    pub fn from_pixels(name: impl Into<String>, pixels: DynamicImage) -> Self {
        let mut encoded = Cursor::new(Vec::new());
        let decoded = pixels.write_to(&mut encoded, ImageFormat::Png).map(|()| pixels).map_err(|e| e.to_string());
        Self { name: name.into(), encoded: encoded.into_inner(), decoded: decoded.into() }
    }

    /// Width and height, from the header alone.
    pub fn size(&self) -> ImageResult<(u32, u32)> {
        self.reader()?.into_dimensions()
    }

    /// The pixels, or why they cannot be had.
    pub fn pixels(&self) -> Result<&DynamicImage, &str> {
        let decode = || self.reader().and_then(ImageReader::decode).map_err(|error| error.to_string());
        self.decoded.get_or_init(decode).as_ref().map_err(String::as_str)
    }

    /// The pixels, if they have been decoded.
    pub(crate) fn into_pixels(self) -> Option<DynamicImage> {
        self.decoded.into_inner()?.ok()
    }

    /// The image as PNG or JPEG, which every format takes, and the extension that goes with it.
    pub(crate) fn portable(&self) -> Outcome<(Cow<'_, [u8]>, &'static str)> {
        match image::guess_format(&self.encoded) {
            Ok(ImageFormat::Png) => Ok((Cow::Borrowed(&self.encoded), "png")),
            Ok(ImageFormat::Jpeg) => Ok((Cow::Borrowed(&self.encoded), "jpeg")),
            _ => {
                let pixels = self
                    .pixels()
                    .map_err(|cause| Fault::new(format!("texture `{}` cannot be read: {cause}", self.name)))?;
                Ok((Cow::Owned(Self::from_pixels("", pixels.clone()).encoded), "png"))
            }
        }
    }

    fn reader(&self) -> ImageResult<ImageReader<Cursor<&[u8]>>> {
        let mut reader = ImageReader::new(Cursor::new(self.encoded.as_slice()));
        // TGA has no signature, so it is known by its name alone.
        if let Ok(format) = ImageFormat::from_path(&self.name) {
            reader.set_format(format);
        }
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(2 << 30);
        reader.limits(limits);
        Ok(reader.with_guessed_format()?)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({:?}, {} bytes)", self.name, self.encoded.len())
    }
}
