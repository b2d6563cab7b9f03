//! Image files.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageFormat};

use super::{read_bytes, write_atomically};
use crate::error::{Fault, Result};
use crate::mesh::Image;

/// The extensions of the images that can be read.
pub const IMAGE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "tga", "bmp", "webp"];

/// Whether a path is named as an image.
pub fn is_image(path: &Path) -> bool {
    path.extension().is_some_and(|extension| IMAGE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Reads and decodes an image, keeping its bytes too.
pub fn read_image(path: &Path) -> Result<Image> {
    let image = Image::new(
        path.file_name().unwrap_or_default().to_string_lossy(),
        read_bytes(path).map_err(|fault| fault.in_file(path))?,
    );
    image.pixels().map_err(|cause| Fault::new(cause).in_file(path))?;
    Ok(image)
}

/// Reads and decodes an image.
pub fn read_pixels(path: &Path) -> Result<DynamicImage> {
    read_image(path).map(|image| image.into_pixels().unwrap_or_default())
}

/// The format that a path names, if it can hold pixels of this kind.
pub fn image_format(path: &Path, deep: bool, has_alpha: bool) -> Result<ImageFormat> {
    let cause = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => return Ok(ImageFormat::Png),
        Ok(_) if deep => "only PNG holds 16 bits a channel, so the name must end in .png",
        Ok(ImageFormat::Jpeg) if has_alpha => "JPEG cannot hold the alpha channel; use .png or .tga",
        Ok(format @ (ImageFormat::Tga | ImageFormat::Bmp | ImageFormat::Jpeg)) => return Ok(format),
        _ => "the name must end in .png, .tga, .bmp or .jpg",
    };
    Err(Fault::new(cause).in_file(path))
}

/// Writes an image in the format that the path's extension names. It refuses to drop bits or alpha.
pub fn write_pixels(path: &Path, pixels: &DynamicImage) -> Result<()> {
    let format = image_format(path, pixels.as_flat_samples_u8().is_none(), pixels.has_alpha())?;
    write_atomically(path, |out| {
        let mut bytes = Cursor::new(Vec::new());
        match format {
            ImageFormat::Png => pixels.write_with_encoder(PngEncoder::new_with_quality(
                &mut bytes,
                CompressionType::Fast,
                FilterType::Adaptive,
            )),
            ImageFormat::Jpeg => pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 98)),
            _ => pixels.write_to(&mut bytes, format),
        }
        .map_err(Fault::new)?;
        Ok(out.write_all(bytes.get_ref())?)
    })
}
