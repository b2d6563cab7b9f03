//! Images on the GPU, with their mipmaps.

use glam::Vec3;
use image::{DynamicImage, ImageBuffer, Pixel, imageops};
use wgpu::TextureFormat;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::normal_map::{self, Conversion, HeightOptions, Layout};

type Pixels<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

pub fn upload_colors(gpu: &Gpu, pixels: &DynamicImage) -> wgpu::TextureView {
    upload(gpu, pixels.to_rgba8(), TextureFormat::Rgba8UnormSrgb, imageops::thumbnail, |pixel| pixel.0)
}

/// Uploads a normal map as data. A height image becomes one, and a two-channel map gets its z.
pub fn upload_normals(gpu: &Gpu, pixels: &DynamicImage, layout: Layout) -> wgpu::TextureView {
    let completed = match layout {
        Layout::Grey => Some(normal_map::from_height(pixels, HeightOptions { tile: true, ..HeightOptions::default() })),
        Layout::TwoChannel => {
            Some(normal_map::convert(pixels, Conversion { rebuild_z: true, ..Conversion::default() }))
        }
        _ => None,
    };
    let pixels = completed.as_ref().unwrap_or(pixels);
    if pixels.as_flat_samples_u8().is_some() {
        return upload(gpu, pixels.to_rgba8(), TextureFormat::Rgba8Unorm, imageops::thumbnail, |pixel| pixel.0);
    }
    // Ten bits are the most that every adapter filters in four bytes, and enough to show no bands.
    upload(gpu, pixels.to_rgb16(), TextureFormat::Rgb10a2Unorm, imageops::thumbnail, |pixel| {
        let [x, y, z] = (Vec3::from(pixel.0.map(f32::from)) * (1023.0 / 65535.0)).round().as_uvec3().to_array();
        (x | y << 10 | z << 20 | 3 << 30).to_le_bytes()
    })
}

/// Levels that are too large for the adapter are left out.
fn upload<P: Pixel>(
    gpu: &Gpu,
    pixels: Pixels<P>,
    format: TextureFormat,
    shrink: fn(&Pixels<P>, u32, u32) -> Pixels<P>,
    pack: fn(&P) -> [u8; 4],
) -> wgpu::TextureView {
    let halved = |level: &Pixels<P>| {
        let (width, height) = level.dimensions();
        (width.max(height) > 1).then(|| shrink(level, (width / 2).max(1), (height / 2).max(1)))
    };
    let levels: Vec<_> = std::iter::successors(Some(pixels), halved)
        .filter(|level| level.width().max(level.height()) <= gpu.largest_side())
        .collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let mut texels = Vec::new();
    levels.iter().for_each(|level| texels.extend(level.pixels().map(pack)));
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), texels.as_flattened())
        .create_view(&Default::default())
}
