//! Shaders and pipelines. Each is compiled for one setting, and only when first used.

use std::collections::HashMap;
use std::fmt::Write;

use wgpu::{BindingType, PrimitiveTopology, ShaderStages, vertex_attr_array};

use super::batch::{Detail, Primitive, Vertex};
use super::target::{COLOR_FORMAT, DEPTH_FORMAT};
use super::{Gpu, Tone};
use crate::view::{Cull, Shading, Vectors, palette};

const FRAME: &str = include_str!("../../shaders/frame.wgsl");
const SURFACE: &str = concat!(
    include_str!("../../shaders/material.wgsl"),
    include_str!("../../shaders/inspection.wgsl"),
    include_str!("../../shaders/surface.wgsl")
);
const OVERLAY: &str = concat!(include_str!("../../shaders/material.wgsl"), include_str!("../../shaders/overlay.wgsl"));
const HIGHLIGHT: &str = include_str!("../../shaders/highlight.wgsl");

const POSITIONS: Option<wgpu::VertexBufferLayout> = stream::<glam::Vec3>(&vertex_attr_array![0 => Float32x3]);
const VERTICES: Option<wgpu::VertexBufferLayout> =
    stream::<Vertex>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2]);
const DETAILS: Option<wgpu::VertexBufferLayout> =
    stream::<Detail>(&vertex_attr_array![3 => Float32x4, 4 => Unorm8x4, 5 => Float32x2]);

const fn stream<T>(attributes: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    })
}

#[derive(Clone)]
pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
    pub batch: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let (uniform, storage) =
            (buffer(wgpu::BufferBindingType::Uniform), buffer(wgpu::BufferBindingType::Storage { read_only: true }));
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let image =
            BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            frame: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            material: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform, image, sampler, image, sampler]),
            batch: layout(ShaderStages::VERTEX, &[uniform, storage, storage, storage]),
        }
    }
}

/// What a pipeline draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Surface {
        primitive: Primitive,
        shading: Shading,
        cull: Cull,
        detailed: bool,
        inside: Inside,
        lifted: bool,
        coarse: bool,
    },
    Vectors(Vectors),
    Wire,
    Grid,
    Strokes {
        primitive: Primitive,
        tone: Tone,
        through: bool,
    },
}

/// How much of a model's inside shows. `surface.wgsl` has the same order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Inside {
    Closed,
    /// The section plane cuts it.
    Cut,
    /// As `Cut`, and a back face stands for the material that the plane passes through.
    CutSolid,
    Ghost,
}

/// All in which pipelines differ.
struct Parts<'a> {
    shader: &'static str,
    entries: [&'static str; 2],
    bindings: Vec<&'a wgpu::BindGroupLayout>,
    streams: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    constants: Vec<(&'static str, f64)>,
    topology: PrimitiveTopology,
    cull: Cull,
    translucent: bool,
    depth_test: wgpu::CompareFunction,
}

impl Pass {
    fn parts(self, layouts: &Layouts) -> Parts<'_> {
        let overlay = |entry, vectors: Vectors| Parts {
            shader: OVERLAY,
            entries: [entry, "tint"],
            bindings: vec![&layouts.material, &layouts.batch],
            streams: &[],
            constants: vec![("VECTORS", f64::from(vectors as u32))],
            topology: PrimitiveTopology::TriangleList,
            cull: Cull::None,
            translucent: false,
            depth_test: wgpu::CompareFunction::Greater,
        };
        match self {
            Self::Vectors(vectors) => overlay("vector_vertex", vectors),
            Self::Wire => Parts {
                topology: PrimitiveTopology::LineList,
                translucent: true,
                ..overlay("wire_vertex", Vectors::None)
            },
            Self::Grid => Parts {
                shader: HIGHLIGHT,
                entries: ["grid_vertex", "grid_color"],
                bindings: Vec::new(),
                constants: Vec::new(),
                ..Self::Wire.parts(layouts)
            },
            Self::Strokes { primitive, tone, through } => {
                let [red, green, blue] = tone.color().map(|channel| f64::from(channel) / 255.0);
                let (topology, opacity) = match primitive {
                    Primitive::Faces => (PrimitiveTopology::TriangleList, 0.2),
                    _ => (PrimitiveTopology::LineList, if through { 0.55 } else { 1.0 }),
                };
                let is_cut = f64::from(tone == Tone::HardEdge);
                Parts {
                    entries: ["highlight_vertex", "highlight_color"],
                    streams: &[POSITIONS],
                    constants: vec![
                        ("RED", red),
                        ("GREEN", green),
                        ("BLUE", blue),
                        ("OPACITY", opacity),
                        ("IS_CUT", is_cut),
                    ],
                    topology,
                    depth_test: if through { wgpu::CompareFunction::Always } else { wgpu::CompareFunction::Greater },
                    ..Self::Grid.parts(layouts)
                }
            }
            Self::Surface { primitive, shading, cull, detailed, inside, lifted, coarse } => {
                let (entries, topology) = match primitive {
                    Primitive::Faces if detailed => {
                        (["detailed_vertex", "face_color"], PrimitiveTopology::TriangleList)
                    }
                    Primitive::Faces => (["plain_vertex", "face_color"], PrimitiveTopology::TriangleList),
                    Primitive::Lines => (["loose_vertex", "loose_color"], PrimitiveTopology::LineList),
                    Primitive::Points => (["loose_vertex", "loose_color"], PrimitiveTopology::PointList),
                };
                Parts {
                    shader: SURFACE,
                    entries,
                    bindings: vec![&layouts.material],
                    streams: if detailed || primitive != Primitive::Faces { &[VERTICES, DETAILS] } else { &[VERTICES] },
                    constants: vec![
                        ("SHADING", f64::from(shading as u32)),
                        ("DETAILED", f64::from(detailed)),
                        ("COARSE", f64::from(coarse)),
                        ("LIFTED", f64::from(lifted)),
                        ("INSIDE", f64::from(inside as u32)),
                    ],
                    topology,
                    cull,
                    translucent: inside == Inside::Ghost,
                    depth_test: wgpu::CompareFunction::Greater,
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Pipelines {
    modules: HashMap<&'static str, wgpu::ShaderModule>,
    compiled: HashMap<(Pass, u32), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn get(&mut self, gpu: &Gpu, pass: Pass, samples: u32) -> &wgpu::RenderPipeline {
        self.compiled.entry((pass, samples)).or_insert_with(|| {
            let parts = pass.parts(&gpu.layouts);
            let module = self.modules.entry(parts.shader).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(whole_source(parts.shader).into());
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
            });
            compile(gpu, module, &parts, samples)
        })
    }
}

fn whole_source(shader: &str) -> String {
    let mut source = String::new();
    for (name, [red, green, blue]) in palette::FOR_SHADERS {
        let _ = writeln!(source, "const {name} = vec3f({red}, {green}, {blue}) / 255.0;");
    }
    source + FRAME + shader
}

fn compile(gpu: &Gpu, module: &wgpu::ShaderModule, parts: &Parts, samples: u32) -> wgpu::RenderPipeline {
    let bind_group_layouts = &[&gpu.layouts.frame].iter().chain(&parts.bindings).copied().map(Some).collect::<Vec<_>>();
    let layout =
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    let options = wgpu::PipelineCompilationOptions { constants: &parts.constants, ..Default::default() };
    let cull_mode = match parts.cull {
        Cull::None => None,
        Cull::Back => Some(wgpu::Face::Back),
        Cull::Front => Some(wgpu::Face::Front),
    };
    let blend = parts.translucent.then_some(wgpu::BlendState::ALPHA_BLENDING);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(parts.entries[0]),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(parts.entries[0]),
            compilation_options: options.clone(),
            buffers: parts.streams,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(parts.entries[1]),
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })],
        }),
        primitive: wgpu::PrimitiveState { topology: parts.topology, cull_mode, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(!parts.translucent),
            depth_compare: Some(parts.depth_test),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use wgpu::naga::{front::wgsl, valid};

    use super::*;

    #[test]
    fn shaders_are_valid_without_optional_capabilities() {
        for source in [SURFACE, OVERLAY, HIGHLIGHT].map(whole_source) {
            let module = wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty())
                .validate(&module)
                .unwrap();
        }
    }
}
