//! Materials and their images on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;
use wgpu::BindingResource::{Sampler, TextureView};

use super::Gpu;
use super::textures::{upload_colors, upload_normals};
use crate::error::printable;
use crate::mesh::{Image, Material, Mesh, Shared, Texture, Wrap};
use crate::normal_map::{self, Layout, Report};

const THUMBNAIL_SIDE: u32 = 680;
/// More lines than this would hide the image that they lie on.
const MOST_UV_EDGES: usize = 30_000;

/// `Material` in material.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    base_color: Vec3,
    map_strength: f32,
    color_u: Vec3,
    double_sided: u32,
    color_v: Vec3,
    alpha_cutoff: f32,
    map_u: Vec3,
    looks_like_object_space: u32,
    map_v: [f32; 4],
}

pub(super) struct GpuMaterial {
    pub bindings: wgpu::BindGroup,
    pub double_sided: bool,
}

/// A normal map as the panels show it.
pub struct NormalMap {
    pub image: Arc<Image>,
    pub report: Report,
    pub thumbnail: image::RgbImage,
    /// The edges of the faces that use it, in its own UV space.
    pub uv_edges: Vec<[Vec2; 2]>,
}

impl NormalMap {
    pub fn new(mesh: &Mesh, image: &Arc<Image>, pixels: &image::DynamicImage) -> Self {
        let (uvs, mut uv_edges) = (mesh.uvs_of_normal_maps(), Vec::new());
        for (faces, material) in mesh.face_materials.within(0..mesh.polygons.len()) {
            let map = mesh
                .materials
                .get(material as usize)
                .and_then(|material| material.normal_map.as_ref())
                .filter(|map| Arc::ptr_eq(&map.image, image));
            let Some((map, uvs)) = map.zip(uvs.as_ref()) else { continue };
            let at = |corner| Some(map.transform.transform_point2(uvs.get(mesh.polygons.corner(corner))?));
            let edges = mesh
                .polygons
                .span(faces)
                .take(MOST_UV_EDGES - uv_edges.len())
                .filter_map(|corner| Some([at(corner)?, at(mesh.polygons.next(corner))?]));
            // Islands are often shifted by whole tiles.
            uv_edges.extend(edges.map(|ends| ends.map(|end| end - (ends[0].midpoint(ends[1]) * 0.9999).floor())));
        }
        let side = THUMBNAIL_SIDE.min(pixels.width().max(pixels.height()));
        Self {
            image: image.clone(),
            report: normal_map::check(pixels),
            thumbnail: pixels.thumbnail(side, side).into_rgb8(),
            uv_edges,
        }
    }
}

/// The mesh's materials, and last the one for faces that have none.
pub struct Materials {
    list: Vec<GpuMaterial>,
    /// What they were made from, and whether the mesh had UVs and colours.
    source: (Shared<Material>, bool, bool),
    pub maps: Vec<Arc<NormalMap>>,
    /// Images that could not be used.
    pub warnings: Vec<String>,
}

/// An image by its address, and whether it holds colour rather than data.
type ImageKey = (usize, bool);

fn key(texture: &Texture, is_color: bool) -> ImageKey {
    (Arc::as_ptr(&texture.image) as usize, is_color)
}

impl Materials {
    pub fn upload(gpu: &Gpu, mesh: &Mesh) -> Self {
        let materials: Vec<Material> = mesh.materials.iter().cloned().chain([mesh.plain_material()]).collect();
        let (mut seen, mut warnings) = (std::collections::HashSet::new(), Vec::new());
        let textures = materials.iter().flat_map(|material| [(&material.texture, true), (&material.normal_map, false)]);
        let textures = textures.filter_map(|(texture, is_color)| Some((texture.as_ref()?, is_color)));
        let mut images: Vec<_> = textures.filter(|&(texture, is_color)| seen.insert(key(texture, is_color))).collect();
        if mesh.uvs.is_none() && !images.is_empty() {
            warnings.push(
                "the model has no UVs, so its textures and normal maps are not shown; a box projection can stand in"
                    .to_owned(),
            );
            images.clear();
        }
        let upload = |&(texture, is_color): &(&Texture, bool)| {
            let pixels = texture
                .image
                .pixels()
                .map_err(|cause| printable(&format!("texture `{}` cannot be read: {cause}", texture.image.name)))?;
            let map = (!is_color).then(|| NormalMap::new(mesh, &texture.image, pixels));
            let view = map
                .as_ref()
                .map_or_else(|| upload_colors(gpu, pixels), |map| upload_normals(gpu, pixels, map.report.layout));
            Ok((key(texture, is_color), view, map))
        };
        let white = upload_colors(gpu, &RgbaImage::from_pixel(1, 1, Rgba([255; 4])).into());
        let (mut binder, mut maps) = (
            Binder { gpu, views: HashMap::new(), in_object_space: Vec::new(), white, samplers: HashMap::new() },
            Vec::new(),
        );
        for uploaded in images.par_iter().map(upload).collect::<Vec<_>>() {
            match uploaded {
                Ok((key, view, map)) => {
                    binder.views.insert(key, view);
                    binder
                        .in_object_space
                        .extend(map.iter().filter(|map| map.report.layout == Layout::ObjectSpace).map(|_| key));
                    maps.extend(map.map(Arc::new));
                }
                Err(warning) => warnings.push(warning),
            }
        }
        let source = (mesh.materials.clone(), mesh.uvs.is_some(), mesh.colors.is_some());
        Self { list: materials.iter().map(|material| binder.bind(material)).collect(), source, maps, warnings }
    }

    pub fn are_those_of(&self, mesh: &Mesh) -> bool {
        Arc::ptr_eq(&self.source.0, &mesh.materials)
            && (self.source.1, self.source.2) == (mesh.uvs.is_some(), mesh.colors.is_some())
    }

    pub(super) fn get(&self, index: u32) -> &GpuMaterial {
        &self.list[(index as usize).min(self.list.len() - 1)]
    }
}

struct Binder<'a> {
    gpu: &'a Gpu,
    views: HashMap<ImageKey, wgpu::TextureView>,
    in_object_space: Vec<ImageKey>,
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
            map_u: row(&material.normal_map, 0).truncate(),
            looks_like_object_space: material
                .normal_map
                .as_ref()
                .is_some_and(|map| self.in_object_space.contains(&key(map, false)))
                .into(),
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
