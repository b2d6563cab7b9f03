//! Finding a graphics adapter.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};

use super::pipelines::Layouts;

const NO_ADAPTER: &str = "no usable graphics adapter was found. normalscope needs Vulkan, Metal, DirectX 12 or \
OpenGL 4.3. Update the graphics driver, or install a software one: on Debian and Ubuntu, \
`sudo apt install mesa-vulkan-drivers`; on Fedora, `sudo dnf install mesa-vulkan-drivers`";

/// A device and its queue. Clones are handles to the same one, and work on any thread.
#[derive(Clone)]
pub struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layouts: Layouts,
    failure: Arc<Mutex<Option<String>>>,
    /// Why the device was lost. That is for good, where other failures are reported once.
    loss: Arc<OnceLock<String>>,
    /// Configuring a surface fails if another thread submits work meanwhile, so the two take turns.
    turn: Arc<Mutex<()>>,
}

impl Gpu {
    /// A device that needs no display.
    pub fn headless() -> Result<Self> {
        let (gpu, _) = Self::find(wgpu::InstanceDescriptor::new_without_display_handle, |_| Some(None))?;
        Ok(gpu)
    }

    /// Tries OpenGL only if nothing better works, because merely loading it is slow.
    pub(super) fn find(
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        surface_for: impl Fn(&wgpu::Instance) -> Option<Option<wgpu::Surface<'static>>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>)> {
        let attempt = |backends| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor() }.with_env());
            let surface = surface_for(&instance)?;
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface.as_ref(),
                ..Default::default()
            };
            let adapter = pollster::block_on(instance.request_adapter(&options)).ok()?;
            let usable = adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE)
                && adapter.limits().max_storage_buffers_per_shader_stage >= 3;
            usable.then_some((instance, adapter, surface))
        };
        let (instance, adapter, surface) =
            [wgpu::Backends::PRIMARY, wgpu::Backends::GL].into_iter().find_map(attempt).context(NO_ADAPTER)?;
        // Where the device's memory is the CPU's own, a staging copy would only double it.
        let required_features = match adapter.get_info().device_type {
            wgpu::DeviceType::Cpu => adapter.features() & wgpu::Features::MAPPABLE_PRIMARY_BUFFERS,
            _ => wgpu::Features::empty(),
        };
        let descriptor =
            wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).context(NO_ADAPTER)?;

        let (failure, loss) = (Arc::<Mutex<Option<String>>>::default(), Arc::<OnceLock<String>>::default());
        let (failed, lost) = (failure.clone(), loss.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            failed.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));
        device.set_device_lost_callback(move |_, cause| _ = lost.set(cause));
        let layouts = Layouts::new(&device);
        Ok((Self { layouts, instance, adapter, device, queue, failure, loss, turn: Arc::default() }, surface))
    }

    /// Fails once the device is lost, as when its driver is reset. Only a new one can draw again.
    pub fn check_present(&self) -> Result<()> {
        self.loss.get().map_or(Ok(()), |cause| Err(anyhow!("the graphics device was lost: {cause}")))
    }

    /// Fails if the device has reported an error, such as running out of memory, since the last call.
    pub fn check(&self) -> Result<()> {
        self.check_present()?;
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map_or(Ok(()), |cause| Err(anyhow!("the graphics device failed: {cause}")))
    }

    /// Runs calls that wgpu or egui answer with a panic when the device fails under them.
    pub(super) fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        self.check_present()?;
        catch_unwind(AssertUnwindSafe(calls)).or_else(|panic| self.check().map(|()| resume_unwind(panic)))
    }

    /// Sends pending uploads to the device, and waits for them. It may be called from any thread.
    pub fn flush(&self) -> Result<()> {
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.queue.submit([]);
        drop(turn);
        self.finish()
    }

    /// Whether the CPU does the drawing, with samples at their standard places.
    pub fn is_software(&self) -> bool {
        let info = self.adapter.get_info();
        info.device_type == wgpu::DeviceType::Cpu && info.backend != wgpu::Backend::Gl
    }

    pub fn configure(&self, surface: &wgpu::Surface, configuration: &wgpu::SurfaceConfiguration) {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        surface.configure(&self.device, configuration);
    }

    /// Waits until all submitted work is done.
    pub fn finish(&self) -> Result<()> {
        self.guarded(|| self.device.poll(wgpu::PollType::wait_indefinitely()))??;
        self.check()
    }

    /// The most pixels along one side of a picture or texture.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(super) fn buffer<T: bytemuck::Pod>(&self, contents: &[T], mut usage: wgpu::BufferUsages) -> wgpu::Buffer {
        usage.set(
            wgpu::BufferUsages::MAP_WRITE,
            self.device.features().contains(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS),
        );
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        let size = (bytes.len().max(1) as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: true });
        // With no memory left this fails, which the next check reports. wgpu's own helper would panic.
        if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.slice(..bytes.len()).copy_from_slice(bytes);
        }
        buffer.unmap();
        buffer
    }

    /// A texture to draw to.
    pub(super) fn attachment(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
            view_formats: &[],
        })
    }

    /// A bind group whose bindings are numbered from 0.
    pub(super) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
