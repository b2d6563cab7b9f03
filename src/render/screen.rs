//! A window's surface, and bringing it back when it is lost.

use std::panic::resume_unwind;
use std::sync::Arc;

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::Gpu;
use super::canvas::{Canvas, Layers};

pub struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    canvas: Canvas,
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
        configuration.usage |= surface.get_capabilities(&gpu.adapter).usages & wgpu::TextureUsages::COPY_DST;
        let canvas = Canvas::new(&gpu, configuration.format);
        Ok(Self { gpu, window, surface, configuration, configured: false, canvas })
    }

    /// A frame that the surface cannot take is asked for again.
    pub fn present(&mut self, layers: Layers) -> Result<()> {
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            let frame = self.next_frame()?;
            self.canvas.paint(layers, frame.as_ref().map(|frame| &frame.texture));
            if gpu.check_present().is_err() {
                // Only unwinding makes wgpu let go of a lost device's frame. If held, it makes the surface panic.
                resume_unwind(Box::new(()));
            }
            if let Some(frame) = frame {
                self.window.pre_present_notify();
                gpu.queue.present(frame);
            }
            gpu.check_present()
        })?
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
