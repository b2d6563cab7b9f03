//! The textures that a picture is drawn to.

use anyhow::{Context, Result};
use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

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
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let (mut encoder, texture) = (gpu.device.create_command_encoder(&Default::default()), self.color.texture());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.finish()?;
        let mapped = buffer.get_mapped_range(..)?;
        let rows: Vec<&[u8]> = mapped.chunks(row_bytes as usize).map(|row| &row[..4 * width as usize]).collect();
        let mut bytes = rows.concat();
        for [color @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| (1..255).contains(&pixel[3]))
        {
            *color = color.map(|channel| (u32::from(channel) * 255 / u32::from(*alpha)).min(255) as u8);
        }
        RgbaImage::from_raw(width, height, bytes).context("the picture came back incomplete")
    }
}
