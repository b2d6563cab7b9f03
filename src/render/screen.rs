//! A window's surface, on to which egui paints the panels and the model's picture.

use std::sync::Arc;

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::{Gpu, Renderer};

pub struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    painter: egui_wgpu::Renderer,
    /// egui's name for the model's picture.
    pub picture: egui::TextureId,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let descriptor = || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
        let (gpu, surface) = Gpu::find(descriptor, |instance| instance.create_surface(window.clone()).ok().map(Some))?;
        let surface = surface.context("the window has no surface")?;
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the adapter cannot draw to this window")?;
        // Both egui and the shaders write bytes that are already sRGB.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let blank = super::target::Target::new(&gpu, [1, 1], 1);
        let picture = painter.register_native_texture(&gpu.device, &blank.color, wgpu::FilterMode::Nearest);
        Ok(Self { gpu, window, surface, configuration, configured: false, painter, picture })
    }

    /// Makes [`Self::picture`] show what `renderer` drew last.
    pub fn take_picture(&mut self, renderer: &Renderer) {
        if let Some(view) = renderer.picture() {
            self.painter.update_egui_texture_from_wgpu_texture(
                &self.gpu.device,
                view,
                wgpu::FilterMode::Nearest,
                self.picture,
            );
        }
    }

    /// Paints one frame of egui's output. A frame that the surface cannot take is asked for again.
    pub fn present(
        &mut self,
        shapes: &[egui::ClippedPrimitive],
        mut textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<()> {
        for (id, deltas) in textures.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
        }
        if let Some(frame) = self.next_frame()? {
            let size_in_pixels = [self.configuration.width, self.configuration.height];
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            let uploads = self.painter.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, shapes, &screen);
            let view = frame.texture.create_view(&Default::default());
            let attachment = wgpu::RenderPassColorAttachment {
                view: &view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            self.painter.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), shapes, &screen);
            self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
            self.window.pre_present_notify();
            self.gpu.queue.present(frame);
        }
        textures.free.drain().for_each(|id| self.painter.free_texture(&id));
        Ok(())
    }

    fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.window.inner_size();
        let [width, height] = [size.width, size.height].map(|side| side.min(self.gpu.largest_side()));
        if width == 0 || height == 0 {
            return Ok(None);
        }
        if !self.configured || (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height, self.configured) = (width, height, true);
            self.gpu.configure(&self.surface, &self.configuration);
        }
        let state = self.surface.get_current_texture();
        let recovery = Recovery::from(&state);
        self.configured = recovery < Recovery::Configure;
        if recovery == Recovery::NewSurface {
            self.surface = self.gpu.instance.create_surface(self.window.clone())?;
        }
        match state {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => return Ok(Some(frame)),
            // The window system asks for a frame when the window shows again.
            CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Validation => {}
            _ => self.window.request_redraw(),
        }
        Ok(None)
    }
}

/// What a surface needs before the next frame.
#[derive(PartialEq, PartialOrd)]
enum Recovery {
    Nothing,
    Configure,
    NewSurface,
}

impl From<&CurrentSurfaceTexture> for Recovery {
    fn from(state: &CurrentSurfaceTexture) -> Self {
        use CurrentSurfaceTexture::*;
        match state {
            Success(_) | Timeout | Occluded => Self::Nothing,
            Suboptimal(_) | Outdated | Validation => Self::Configure,
            Lost => Self::NewSurface,
        }
    }
}
