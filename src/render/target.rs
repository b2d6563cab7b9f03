//! The textures that a picture is drawn to.

use std::ops::Range;

use anyhow::{Context, Result};
use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The largest picture takes 1 GiB, and an adapter need not allow buffers of more than 256 MiB.
const MOST_READ_BYTES: u32 = 16 << 20;

pub struct Target {
    pub size: [u32; 2],
    pub samples: u32,
    pub color: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Target {
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        let texture =
            |format, samples, usage| gpu.attachment(size, format, samples, usage).create_view(&Default::default());
        Self {
            size,
            samples,
            color: texture(COLOR_FORMAT, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            multisampled: (samples > 1).then(|| texture(COLOR_FORMAT, samples, TextureUsages::empty())),
            depth: texture(DEPTH_FORMAT, samples, TextureUsages::empty()),
        }
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, background: [u8; 4]) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.color),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| &self.color),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// The last picture, with its colours no longer multiplied by their alpha.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage> {
        let [width, height] = self.size;
        let mut bytes = Vec::with_capacity(4 * width as usize * height as usize);
        let band = (MOST_READ_BYTES / (4 * width)).max(1);
        for top in (0..height).step_by(band as usize) {
            self.append_rows(gpu, top..height.min(top + band), &mut bytes)?;
        }
        for [color @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| (1..255).contains(&pixel[3]))
        {
            *color = color.map(|channel| (u32::from(channel) * 255 / u32::from(*alpha)).min(255) as u8);
        }
        RgbaImage::from_raw(width, height, bytes).context("the picture came back incomplete")
    }

    fn append_rows(&self, gpu: &Gpu, rows: Range<u32>, bytes: &mut Vec<u8>) -> Result<()> {
        let size = wgpu::Extent3d { width: self.size[0], height: rows.end - rows.start, depth_or_array_layers: 1 };
        let row_bytes = (4 * size.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut from = self.color.texture().as_image_copy();
        from.origin.y = rows.start;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, size);
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.finish()?;
        for row in buffer.get_mapped_range(..)?.chunks(row_bytes as usize) {
            bytes.extend_from_slice(&row[..4 * size.width as usize]);
        }
        Ok(())
    }
}
