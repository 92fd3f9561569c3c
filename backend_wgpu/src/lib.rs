//! Diptych's backend for Vulkan, Metal and DX12, through wgpu. Kernels are compute dispatches.
//!
//! wgpu reports errors to callbacks, and panics if there is none. They are collected here, and each method returns the
//! first one raised.

mod bindings;
mod capabilities;
mod convert;
mod pass;
mod pipeline;
mod present;
mod readback;
mod resources;
mod timer;

use std::sync::{Arc, Mutex, PoisonError};

use diptych_hal::{
    Backend, Buffer, BufferDesc, Capabilities, DeviceInfo, Error, ErrorKind, FrameData, Pipeline, PipelineDesc,
    Program, ReadSource, Readback, Resource, Result, Texture, TextureDesc, Timestamps, Window,
};
use slotmap::SecondaryMap;

const MAX_COMPILING: usize = 16;

/// A wgpu device, to hand to [`Gpu::new`](diptych_hal::Gpu::new).
pub struct WgpuBackend {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: DeviceInfo,
    capabilities: Capabilities,
    fault: Arc<Mutex<Option<Error>>>,
    resources: resources::Resources,
    layouts: bindings::Layouts,
    pipelines: SecondaryMap<Pipeline, pipeline::WgpuPipeline>,
    compiling: pipeline::Compiling,
    readbacks: SecondaryMap<Readback, readback::Pending>,
    staging: diptych_hal::Spares<readback::Staging>,
    timer: timer::Timer,
    screen: Option<present::Screen>,
}

impl WgpuBackend {
    /// The devices that can be opened, fastest kind first.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        Ok(capabilities::adapters(&capabilities::instance())?.iter().map(capabilities::info).collect())
    }

    /// Opens the first device that `accept` takes and that works.
    pub fn open(accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Self> {
        Self::first(None, accept)
    }

    /// The same, of those that can present to a window.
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
                    let screen = surface.zip(config.flatten()).map(|own| present::Screen::new(&device, own.0, own.1));
                    return Ok(Self { screen, ..Self::new(device, queue, info) });
                }
                Err(cause) => refusals.push(format!("`{}` did not open: {cause}", info.name)),
            }
        }
        Err(Error::new(ErrorKind::NoDevice, format_args!("no usable wgpu device: {}", refusals.join("; "))))
    }

    fn new(device: wgpu::Device, queue: wgpu::Queue, info: DeviceInfo) -> Self {
        let fault = Arc::new(Mutex::new(None));
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            let kind = match error {
                wgpu::Error::OutOfMemory { .. } => ErrorKind::OutOfMemory,
                _ => ErrorKind::Driver,
            };
            on_error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(Error::new(kind, error));
        }));
        device.set_device_lost_callback(move |reason, detail| {
            let error = Error::new(ErrorKind::DeviceLost, format!("the device was lost ({reason:?}) {detail}").trim());
            *on_loss.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
        });
        let capabilities = capabilities::of(&device);
        let (resources, layouts, pipelines, compiling, readbacks, staging, timer, screen) = Default::default();
        Self {
            device,
            queue,
            info,
            capabilities,
            fault,
            resources,
            layouts,
            pipelines,
            compiling,
            readbacks,
            staging,
            timer,
            screen,
        }
    }

    /// The device underneath.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The error raised since the last call, if any. A lost device stays lost.
    fn take_fault(&self) -> Result<()> {
        let mut fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner);
        let passing = fault.take_if(|error| error.kind() != ErrorKind::DeviceLost);
        passing.or_else(|| fault.clone()).map_or(Ok(()), Err)
    }

    fn compile(&mut self, pipeline: Pipeline, program: &Program, desc: Option<&PipelineDesc>) -> Result<()> {
        self.compiling.collect(MAX_COMPILING - 1, &mut self.pipelines);
        self.compiling.start(&self.device, &mut self.layouts, pipeline, program, desc);
        self.take_fault()
    }

    fn poll(&self, wait: bool) -> Result<()> {
        let polled = self.device.poll(if wait { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll });
        self.take_fault()?;
        polled.map(drop).map_err(|cause| Error::new(ErrorKind::DeviceLost, cause))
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
        self.take_fault()
    }

    fn write_buffer(&mut self, buffer: Buffer, offset: u32, bytes: &[u8]) -> Result<()> {
        self.queue.write_buffer(&self.resources.buffers[buffer], offset.into(), bytes);
        self.take_fault()
    }

    fn destroy_buffer(&mut self, buffer: Buffer) {
        self.resources.buffers.remove(buffer);
        self.layouts.forget(|resource| matches!(resource, Resource::Buffer(slice) if slice.buffer == buffer));
    }

    fn create_texture(&mut self, texture: Texture, name: &str, desc: &TextureDesc) -> Result<()> {
        self.resources.create_texture(&self.device, texture, name, desc);
        self.take_fault()
    }

    fn write_texture(&mut self, texture: Texture, level: u32, texels: &[u8]) -> Result<()> {
        self.resources.textures[texture].write(&self.queue, level, texels);
        self.take_fault()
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
        self.pipelines.remove(pipeline);
    }

    fn submit(&mut self, frame: &FrameData, timed: bool) -> Result<()> {
        self.compiling.collect(0, &mut self.pipelines);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let queries = timed.then(|| self.timer.queries(&self.device, pass::runs(frame).count())).flatten();
        for (index, run) in (0..).zip(pass::runs(frame)) {
            self.encode_run(&mut encoder, run, queries.as_ref().map(|queries| (&queries.set, index)), None);
        }
        if timed {
            self.timer.await_frame(&mut encoder, queries, pass::runs(frame).map(<[_]>::len).collect());
        }
        self.queue.submit([encoder.finish()]);
        self.take_fault()
    }

    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> {
        self.poll(false)?;
        self.timer.poll(self.queue.get_timestamp_period())
    }

    fn count_samples(&mut self, frame: &FrameData) -> Result<Option<Vec<u64>>> {
        self.compiling.collect(0, &mut self.pipelines);
        let mut queries = timer::Queries::new(&self.device, wgpu::QueryType::Occlusion, frame.passes.len() as u32);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for (index, pass) in (0..).zip(&frame.passes) {
            self.encode_run(&mut encoder, std::slice::from_ref(pass), None, Some((&queries.set, index)));
        }
        queries.resolve(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.poll(true)?;
        queries.take()
    }

    fn present(&mut self, picture: Texture) -> Result<()> {
        let screen =
            self.screen.as_mut().ok_or_else(|| Error::new(ErrorKind::Unsupported, "the device has no window"))?;
        let shown = screen.show(&self.device, &self.queue, &self.resources.textures[picture]);
        self.take_fault().and(shown)
    }

    fn finish(&mut self) -> Result<()> {
        self.compiling.collect(0, &mut self.pipelines);
        self.poll(true)
    }

    fn start_readback(&mut self, readback: Readback, source: ReadSource) -> Result<()> {
        let pending = readback::Pending::start(&self.device, &self.queue, &self.resources, &mut self.staging, source);
        self.readbacks.insert(readback, pending);
        self.take_fault()
    }

    fn take_readback(&mut self, readback: Readback, wait: bool, bytes: &mut Vec<u8>) -> Result<bool> {
        // Waits for this copy alone, not for the frames submitted after it.
        let submission_index = self.readbacks[readback].submission.clone();
        let waited = wait.then(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }));
        let polled = self.poll(false).and(waited.transpose().map_err(|cause| Error::new(ErrorKind::DeviceLost, cause)));
        let taken = polled.and_then(|_| self.readbacks[readback].append_to(bytes));
        match taken {
            Ok(false) => {}
            Ok(true) => self.readbacks.remove(readback).into_iter().for_each(|own| own.leave(&mut self.staging)),
            Err(_) => _ = self.readbacks.remove(readback),
        }
        taken
    }
}
