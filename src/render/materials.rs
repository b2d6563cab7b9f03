//! Materials and their images on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3};
use image::{Rgba, RgbaImage, imageops};
use rayon::prelude::*;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::util::DeviceExt;

use super::{Gpu, Overrides};
use crate::error::printable;
use crate::mesh::{Image, Material, Mesh, Texture, Wrap};

/// `Material` in surface.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    base_color: Vec3,
    map_strength: f32,
    color_u: Vec3,
    double_sided: u32,
    color_v: Vec3,
    alpha_cutoff: f32,
    map_u: [f32; 4],
    map_v: [f32; 4],
}

pub(super) struct GpuMaterial {
    pub bindings: wgpu::BindGroup,
    pub double_sided: bool,
}

/// The mesh's materials, and last the one for faces that have none.
pub struct Materials {
    list: Vec<GpuMaterial>,
    pub has_normal_map: bool,
    /// Images that could not be used.
    pub warnings: Vec<String>,
}

/// An image by its address, and whether it holds colour rather than data.
type ImageKey = (usize, bool);

fn key(texture: &Texture, is_color: bool) -> ImageKey {
    (Arc::as_ptr(&texture.image) as usize, is_color)
}

impl Materials {
    pub fn upload(gpu: &Gpu, mesh: &Mesh, overrides: &Overrides) -> Self {
        let base_color = if mesh.colors.is_some() { Vec3::ONE } else { Material::PLAIN_COLOR };
        let own = mesh.materials.iter().cloned().chain([Material { base_color, ..Material::default() }]);
        let materials: Vec<Material> = own.map(|material| overrides.apply(material)).collect();
        let textures = materials.iter().flat_map(|material| [(&material.texture, true), (&material.normal_map, false)]);
        let mut images: HashMap<ImageKey, &Image> = textures
            .filter_map(|(texture, is_color)| texture.as_ref().map(|t| (key(t, is_color), &*t.image)))
            .collect();
        let mut warnings = Vec::new();
        if mesh.uvs.is_none() && !images.is_empty() {
            warnings.push("the model has no UVs, so its textures and normal maps are not shown".to_owned());
            images.clear();
        }
        let uploaded: Vec<_> =
            images.into_par_iter().map(|(key, image)| (key, upload_image(gpu, image, key.1))).collect();
        let mut views = HashMap::new();
        for (key, view) in uploaded {
            match view {
                Ok(view) => _ = views.insert(key, view),
                Err(warning) => warnings.push(printable(&warning)),
            }
        }
        warnings.sort();
        let white = upload_pixels(gpu, RgbaImage::from_pixel(1, 1, Rgba([255; 4])), false);
        let has_normal_map = views.keys().any(|&(_, is_color)| !is_color);
        let mut binder = Binder { gpu, views, white, samplers: HashMap::new() };
        Self { list: materials.iter().map(|material| binder.bind(material)).collect(), has_normal_map, warnings }
    }

    pub(super) fn get(&self, index: u32) -> &GpuMaterial {
        &self.list[(index as usize).min(self.list.len() - 1)]
    }
}

struct Binder<'a> {
    gpu: &'a Gpu,
    views: HashMap<ImageKey, wgpu::TextureView>,
    white: wgpu::TextureView,
    /// Adapters allow only a few thousand samplers, so they are shared.
    samplers: HashMap<([Wrap; 2], bool), wgpu::Sampler>,
}

impl Binder<'_> {
    fn bind(&mut self, material: &Material) -> GpuMaterial {
        let (color_sampler, map_sampler) = (self.sampler(&material.texture), self.sampler(&material.normal_map));
        let view = |texture: &Option<Texture>, is_color| self.views.get(&key(texture.as_ref()?, is_color));
        let (color, map) = (view(&material.texture, true), view(&material.normal_map, false));
        let row = |texture: &Option<Texture>, axis: usize| {
            let transform = texture.as_ref().map_or(Affine2::IDENTITY, |texture| texture.transform);
            Vec3::from(transform.to_cols_array_2d().map(|column| column[axis])).extend(0.0)
        };
        let uniform = MaterialUniform {
            base_color: material.base_color,
            map_strength: if map.is_some() { material.normal_strength } else { 0.0 },
            color_u: row(&material.texture, 0).truncate(),
            double_sided: material.double_sided.into(),
            color_v: row(&material.texture, 1).truncate(),
            alpha_cutoff: material.alpha_cutoff,
            map_u: row(&material.normal_map, 0).into(),
            map_v: row(&material.normal_map, 1).into(),
        };
        let uniform = self.gpu.buffer(&[uniform], wgpu::BufferUsages::UNIFORM);
        let [color, map] = [color, map].map(|view| TextureView(view.unwrap_or(&self.white)));
        let resources = [uniform.as_entire_binding(), color, Sampler(&color_sampler), map, Sampler(&map_sampler)];
        GpuMaterial {
            bindings: self.gpu.bind(&self.gpu.layouts.material, resources),
            double_sided: material.double_sided,
        }
    }

    fn sampler(&mut self, texture: &Option<Texture>) -> wgpu::Sampler {
        let (wrap, nearest) = texture.as_ref().map_or(Default::default(), |texture| (texture.wrap, texture.nearest));
        let [address_mode_u, address_mode_v] = wrap.map(|wrap: Wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        });
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        self.samplers.entry((wrap, nearest)).or_insert_with(|| self.gpu.device.create_sampler(&descriptor)).clone()
    }
}

fn upload_image(gpu: &Gpu, image: &Image, is_color: bool) -> Result<wgpu::TextureView, String> {
    let pixels =
        image.pixels().map_err(|cause| format!("texture `{}` cannot be read: {cause}", image.name))?.to_rgba8();
    if !is_color && pixels.pixels().all(|&Rgba([red, green, blue, _])| red.abs_diff(green).max(red.abs_diff(blue)) < 8)
    {
        return Err(format!("`{}` is a grey height image, not a normal map, and is not shown", image.name));
    }
    Ok(upload_pixels(gpu, pixels, is_color))
}

/// Uploads an image with all its mipmaps, leaving out levels that are too large for the adapter.
fn upload_pixels(gpu: &Gpu, pixels: RgbaImage, is_color: bool) -> wgpu::TextureView {
    let halved = |level: &RgbaImage| {
        let (width, height) = level.dimensions();
        (width.max(height) > 1).then(|| imageops::thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
    };
    let fits = |level: &RgbaImage| level.width().max(level.height()) <= gpu.largest_side();
    let levels: Vec<RgbaImage> = std::iter::successors(Some(pixels), halved).filter(fits).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: if is_color { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = crate::parallel::concat(&levels, |level| level.as_raw());
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default())
}
