//! Putting the model's picture and egui's shapes together.
//!
//! The result is kept from frame to frame. While only the model moves, the panels are not painted
//! again, which on a software rasteriser would take as long as the model does.

use egui::epaint::{ClippedPrimitive, Mesh, Primitive};
use egui::{Color32, Rect};

use super::{Gpu, Renderer};

/// One frame of the window.
pub struct Layers<'a> {
    pub ground: Color32,
    /// The renderer whose last picture is shown, and its place in points.
    pub picture: Option<(&'a Renderer, Rect)>,
    pub shapes: Vec<ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}

/// All that decides the pixels outside the picture.
#[derive(PartialEq)]
struct Surround {
    ground: Color32,
    place: Option<Rect>,
    pixels_per_point: f32,
    meshes: Vec<(Rect, Mesh)>,
}

pub struct Canvas {
    gpu: Gpu,
    painter: egui_wgpu::Renderer,
    copier: wgpu::RenderPipeline,
    kept: Option<(wgpu::Texture, Surround)>,
}

impl Canvas {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, format, options);
        Self { gpu: gpu.clone(), painter, copier: picture_copier(gpu, format), kept: None }
    }

    /// With no `frame` it only takes in the changes to egui's textures.
    pub fn paint(&mut self, mut layers: Layers, frame: Option<&wgpu::Texture>) {
        for (id, deltas) in layers.textures.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
            self.kept = None;
        }
        if let Some(frame) = frame {
            self.paint_frame(&mut layers, frame);
        }
        layers.textures.free.drain().for_each(|id| self.painter.free_texture(&id));
    }

    fn paint_frame(&mut self, layers: &mut Layers, frame: &wgpu::Texture) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if !frame.usage().contains(wgpu::TextureUsages::COPY_DST) {
            self.draw(&mut encoder, layers, frame, false);
        } else {
            let (surround, kept) =
                (Surround::of(layers), self.kept.take().filter(|(texture, _)| texture.size() == frame.size()));
            let only_within = surround.place.filter(|_| kept.as_ref().is_some_and(|(_, before)| *before == surround));
            if let Some(place) = only_within {
                layers.shapes.iter_mut().for_each(|shape| shape.clip_rect = shape.clip_rect.intersect(place));
                layers.shapes.retain(|shape| shape.clip_rect.is_positive());
            }
            let texture = kept.map_or_else(|| self.texture_like(frame), |(texture, _)| texture);
            self.draw(&mut encoder, layers, &texture, only_within.is_some());
            encoder.copy_texture_to_texture(texture.as_image_copy(), frame.as_image_copy(), frame.size());
            self.kept = Some((texture, surround));
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn texture_like(&self, frame: &wgpu::Texture) -> wgpu::Texture {
        self.gpu.attachment([frame.width(), frame.height()], frame.format(), 1, wgpu::TextureUsages::COPY_SRC)
    }

    fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, layers: &Layers, to: &wgpu::Texture, keeps_the_rest: bool) {
        let Layers { ground, picture, shapes, pixels_per_point, .. } = layers;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [to.width(), to.height()],
            pixels_per_point: *pixels_per_point,
        };
        // Only paint callbacks give commands of their own, and there are none.
        self.painter.update_buffers(&self.gpu.device, &self.gpu.queue, encoder, shapes, &screen);
        let [r, g, b, a] = ground.to_normalized_gamma_f32().map(f64::from);
        let load = if keeps_the_rest { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }) };
        let attachment = wgpu::RenderPassColorAttachment {
            view: &to.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
        if let Some((picture, place)) =
            picture.and_then(|(renderer, place)| Some((renderer.picture()?, place * *pixels_per_point)))
        {
            let (size, resource) = (picture.texture().size(), wgpu::BindingResource::TextureView(picture));
            pass.set_viewport(
                place.left().round(),
                place.top().round(),
                size.width as f32,
                size.height as f32,
                0.0,
                1.0,
            );
            pass.set_pipeline(&self.copier);
            pass.set_bind_group(0, &self.gpu.bind(&self.copier.get_bind_group_layout(0), [resource]), &[]);
            pass.draw(0..3, 0..1);
        }
        self.painter.render(&mut pass, shapes, &screen);
    }
}

impl Surround {
    fn of(layers: &Layers) -> Self {
        let place = layers.picture.map(|(_, place)| place);
        let outside = |shape: &ClippedPrimitive| match &shape.primitive {
            Primitive::Mesh(mesh) if !place.is_some_and(|place| place.contains_rect(shape.clip_rect)) => {
                Some((shape.clip_rect, mesh.clone()))
            }
            _ => None,
        };
        let meshes = layers.shapes.iter().filter_map(outside).collect();
        Self { ground: layers.ground, place, pixels_per_point: layers.pixels_per_point, meshes }
    }
}

fn picture_copier(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/picture.wgsl"));
    let compilation_options = wgpu::PipelineCompilationOptions::default;
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("picture"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
