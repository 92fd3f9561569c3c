//! Diptych's backend for Vulkan, Metal and DX12, through wgpu. Kernels are compute dispatches.

mod bindings;
mod capabilities;
mod convert;
mod decoy;
mod fault;
mod pass;
mod pipeline;
mod present;
mod readback;
mod resources;
mod timer;

use diptych_hal::{
    Backend, Buffer, BufferDesc, Capabilities, DeviceInfo, Error, ErrorKind, FrameData, Pipeline, PipelineDesc,
    Program, ReadSource, Readback, Resource, Result, Texture, TextureDesc, Timestamps, Window,
};
use slotmap::SecondaryMap;
pub use wgpu;

const MAX_COMPILING: usize = 16;
/// Each write holds a staging buffer until a later submission is done, so a load waits after so many bytes.
const MAX_UNSENT_BYTES: usize = 256 << 20;
/// Metal loses the device at 4,096 open command buffers, of which wgpu takes two for each pass.
const MAX_UNSENT_PASSES: u32 = 512;

/// A wgpu device, to hand to [`Gpu::new`](diptych_hal::Gpu::new).
pub struct WgpuBackend {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: DeviceInfo,
    capabilities: Capabilities,
    unsent_bytes: usize,
    resources: resources::Resources,
    layouts: bindings::Layouts,
    pipelines: SecondaryMap<Pipeline, pipeline::WgpuPipeline>,
    compiling: pipeline::Compiling,
    readbacks: SecondaryMap<Readback, readback::Pending>,
    staging: diptych_hal::Spares<readback::Staging>,
    timer: timer::Timer,
    screen: Option<present::Screen>,
    // Last, so that it takes the errors of all that is dropped before it.
    fault: fault::Fault,
}

impl WgpuBackend {
    /// The devices that can be opened, fastest kind first.
    ///
    /// # Errors
    /// `NoDevice` if no Vulkan, Metal or DX12 driver is found.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        Ok(capabilities::adapters(&capabilities::instance())?.iter().map(capabilities::info).collect())
    }

    /// Opens the first device that `accept` takes and that works.
    ///
    /// # Errors
    /// `NoDevice`, with the reason for each, if no device both opens and is accepted; `DeviceLost`, `OutOfMemory` or
    /// `Driver` if one fails as it is set up.
    pub fn open(accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Self> {
        Self::first(None, accept)
    }

    /// Opens the first device that `accept` takes, that works and that can present to a window.
    ///
    /// # Errors
    /// `NoDevice` if the window gives no surface, or no accepted device opens and can draw to it; `DeviceLost`,
    /// `OutOfMemory` or `Driver` if one fails as it is set up.
    pub fn open_in(window: Window, accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Self> {
        Self::first(Some(window), accept)
    }

    fn first(window: Option<Window>, mut accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Self> {
        let (instance, mut refusals) = (capabilities::instance(), Vec::new());
        let adapters = capabilities::adapters(&instance)?;
        let surface = window.map(|window| instance.create_surface(window)).transpose();
        let surface =
            surface.map_err(|cause| Error::new(ErrorKind::NoDevice, format_args!("no wgpu surface: {cause}")))?;
        for adapter in adapters {
            let info = capabilities::info(&adapter);
            if !accept(&info) {
                refusals.push(format!("`{}` is not the device asked for", info.name));
                continue;
            }
            let config = surface.as_ref().map(|surface| present::configuration(surface, &adapter));
            if config == Some(None) {
                refusals.push(format!("`{}` cannot draw to the window", info.name));
                continue;
            }
            match pollster::block_on(adapter.request_device(&capabilities::request(&adapter))) {
                Ok((device, queue)) => {
                    let mut backend = Self::adopt(&adapter, device, queue);
                    let both = surface.zip(config.flatten());
                    backend.screen = both.map(|own| present::Screen::new(&backend.device, own.0, own.1));
                    return backend.fault.take().map(|()| backend);
                }
                Err(cause) => refusals.push(format!("`{}` did not open: {cause}", info.name)),
            }
        }
        Err(Error::new(ErrorKind::NoDevice, format_args!("no usable wgpu device: {}", refusals.join("; "))))
    }

    /// What [`open`](Self::open) asks of an adapter: all its limits, and the optional features that Diptych can use.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        capabilities::request(adapter)
    }

    /// Draws on a device that the caller has opened, with whatever features and limits it has. It replaces the device's
    /// handler of uncaptured errors and its callback for a loss; the caller's own error scopes go on working.
    pub fn adopt(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self {
            info: capabilities::info(adapter),
            capabilities: capabilities::of(&device),
            fault: fault::Fault::of(&device),
            device,
            queue,
            unsent_bytes: 0,
            resources: Default::default(),
            layouts: bindings::Layouts::new(decoy::is_needed(adapter)),
            pipelines: Default::default(),
            compiling: Default::default(),
            readbacks: Default::default(),
            staging: Default::default(),
            timer: Default::default(),
            screen: None,
        }
    }

    /// The device underneath.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The queue that frames go to. What is submitted to it later sees their results.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// wgpu's own texture, to sample or copy from. `None` once it has been destroyed.
    pub fn texture(&self, texture: Texture) -> Option<&wgpu::Texture> {
        self.resources.textures.get(texture).map(|own| &own.texture)
    }

    fn send(&mut self, commands: Option<wgpu::CommandBuffer>) {
        self.queue.submit(commands);
        self.unsent_bytes = 0;
    }

    fn after_write(&mut self, bytes: usize) -> Result<()> {
        self.unsent_bytes += bytes;
        if self.unsent_bytes <= MAX_UNSENT_BYTES {
            return self.fault.take();
        }
        self.send(None);
        self.poll(true)
    }

    fn compile(&mut self, pipeline: Pipeline, program: &Program, desc: Option<&PipelineDesc>) -> Result<()> {
        self.compiling.collect(MAX_COMPILING - 1, &mut self.pipelines);
        self.compiling.start(&self.device, &mut self.layouts, pipeline, program, desc);
        self.fault.take()
    }

    fn poll(&self, wait: bool) -> Result<()> {
        self.fault.poll(&self.device, if wait { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll })
    }
}

impl Backend for WgpuBackend {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    fn create_buffer(&mut self, buffer: Buffer, name: &str, desc: &BufferDesc) -> Result<()> {
        if self.resources.buffers.contains_key(buffer) {
            self.destroy_buffer(buffer);
        }
        self.resources.create_buffer(&self.device, buffer, name, desc);
        self.fault.take()
    }

    fn write_buffer(&mut self, buffer: Buffer, offset: u32, bytes: &[u8]) -> Result<()> {
        self.queue.write_buffer(&self.resources.buffers[buffer], offset.into(), bytes);
        self.after_write(bytes.len())
    }

    fn destroy_buffer(&mut self, buffer: Buffer) {
        self.resources.buffers.remove(buffer);
        self.layouts.forget(|resource| matches!(resource, Resource::Buffer(slice) if slice.buffer == buffer));
    }

    fn create_texture(&mut self, texture: Texture, name: &str, desc: &TextureDesc) -> Result<()> {
        self.resources.create_texture(&self.device, texture, name, desc);
        self.fault.take()
    }

    fn write_texture(&mut self, texture: Texture, level: u32, texels: &[u8]) -> Result<()> {
        self.resources.textures[texture].write(&self.queue, level, texels);
        self.after_write(texels.len())
    }

    fn destroy_texture(&mut self, texture: Texture) {
        self.resources.textures.remove(texture);
        self.layouts.forget(|resource| resource.picture().is_some_and(|own| own.texture == texture));
    }

    fn create_render_pipeline(&mut self, pipeline: Pipeline, program: &Program, desc: &PipelineDesc) -> Result<()> {
        self.compile(pipeline, program, Some(desc))
    }

    fn create_compute_pipeline(&mut self, pipeline: Pipeline, program: &Program) -> Result<()> {
        self.compile(pipeline, program, None)
    }

    fn destroy_pipeline(&mut self, pipeline: Pipeline) {
        self.compiling.collect(0, &mut self.pipelines);
        self.compiling.refused.remove(pipeline);
        self.pipelines.remove(pipeline);
    }

    fn submit(&mut self, frame: &FrameData, timed: bool) -> Result<()> {
        self.compiling.finish(&mut self.pipelines)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let queries = timed.then(|| self.timer.queries(&self.device, pass::runs(frame).count())).flatten();
        for (index, run) in (0..).zip(pass::runs(frame)) {
            self.encode_run(&mut encoder, run, queries.as_ref().map(|queries| (&queries.set, index)), None);
            if (index + 1) % MAX_UNSENT_PASSES == 0 {
                let full = std::mem::replace(&mut encoder, self.device.create_command_encoder(&Default::default()));
                self.send(Some(full.finish()));
            }
        }
        if timed {
            self.timer.await_frame(&mut encoder, queries, pass::runs(frame).map(<[_]>::len).collect());
        }
        self.send(Some(encoder.finish()));
        self.fault.take()
    }

    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> {
        self.poll(false)?;
        self.timer.poll(self.queue.get_timestamp_period())
    }

    fn count_samples(&mut self, frame: &FrameData) -> Result<Option<Vec<u64>>> {
        self.compiling.finish(&mut self.pipelines)?;
        let mut queries = timer::Queries::new(&self.device, wgpu::QueryType::Occlusion, frame.passes.len() as u32);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for (index, pass) in (0..).zip(&frame.passes) {
            self.encode_run(&mut encoder, std::slice::from_ref(pass), None, Some((&queries.set, index)));
        }
        queries.resolve(&mut encoder);
        self.send(Some(encoder.finish()));
        self.poll(true)?;
        queries.take()
    }

    fn present(&mut self, picture: Texture) -> Result<()> {
        let screen =
            self.screen.as_mut().ok_or_else(|| Error::new(ErrorKind::Unsupported, "the device has no window"))?;
        let shown = screen.show(&self.device, &self.queue, &self.fault, &self.resources.textures[picture]);
        self.fault.take().and(shown)
    }

    fn finish(&mut self) -> Result<()> {
        self.compiling.finish(&mut self.pipelines)?;
        if self.unsent_bytes > 0 {
            self.send(None);
        }
        self.poll(true)
    }

    fn start_readback(&mut self, readback: Readback, source: ReadSource) -> Result<()> {
        let pending = readback::Pending::start(&self.device, &self.queue, &self.resources, &mut self.staging, source);
        self.readbacks.insert(readback, pending);
        self.fault.take()
    }

    fn take_readback(&mut self, readback: Readback, wait: bool, bytes: &mut Vec<u8>) -> Result<bool> {
        // Waits for this copy alone, not for the frames submitted after it.
        let submission_index = self.readbacks[readback].submission.clone();
        let kind = if wait { wgpu::PollType::Wait { submission_index, timeout: None } } else { wgpu::PollType::Poll };
        let polled = self.fault.poll(&self.device, kind);
        let taken = polled.and_then(|()| self.readbacks[readback].append_to(bytes));
        match taken {
            Ok(false) => {}
            Ok(true) => self.readbacks.remove(readback).into_iter().for_each(|own| own.leave(&mut self.staging)),
            Err(_) => _ = self.readbacks.remove(readback),
        }
        taken
    }
}
