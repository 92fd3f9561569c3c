//! Diptych's backend for OpenGL 3.3 core and OpenGL ES 3.0. It has no compute, so kernels are fragment passes.
//!
//! GL's origin is bottom left and the HAL's is top left. Every vertex shader negates y, so that row 0 of any texture
//! is its top row, as on other APIs: nothing else is ever flipped. That mirrors triangles, so the winding is swapped.

// Every GL call is unsafe. They are sound here because each method first makes the context current, and `Gpu` has
// checked every handle, range and length.
#![allow(unsafe_code)]

mod capabilities;
mod context;
mod convert;
mod pass;
mod pipeline;
mod present;
mod readback;
mod resources;
mod shader;
mod sharing;
mod state;
mod timer;

use diptych_hal::{
    Backend, Buffer, BufferDesc, Capabilities, DeviceInfo, Error, ErrorKind, FrameData, Pipeline, PipelineDesc,
    Program, ReadSource, Readback, Result, Texture, TextureDesc, Timestamps, Window,
};
pub use glow;
use glow::HasContext;
#[doc(hidden)]
pub use shader::glsl;
use slotmap::SecondaryMap;

use crate::context::Context;

/// Which flavour of OpenGL to ask the driver for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlApi {
    /// OpenGL 3.3, core profile.
    #[default]
    Core,
    /// OpenGL ES 3.0.
    Es,
}

/// How to open a context.
#[derive(Clone, Debug, Default)]
pub struct GlOptions {
    /// The flavour.
    pub api: GlApi,
    /// Extensions to treat as absent, such as `GL_ARB_clip_control`, to see what a poorer driver would do.
    pub masked_extensions: Vec<String>,
    #[doc(hidden)]
    pub _more: (),
}

/// An OpenGL context, to hand to [`Gpu::new`](diptych_hal::Gpu::new). It cannot leave its thread:
///
/// ```compile_fail,E0277
/// fn send(_: impl Send) {}
/// fn hand_over(backend: diptych_backend_gl::GlBackend) { send(backend) }
/// ```
pub struct GlBackend {
    gl: glow::Context,
    info: DeviceInfo,
    features: capabilities::Features,
    state: state::State,
    resources: resources::Resources,
    pipelines: SecondaryMap<Pipeline, pipeline::GlPipeline>,
    linking: SecondaryMap<Pipeline, pipeline::Linking>,
    readbacks: SecondaryMap<Readback, readback::Pending>,
    timer: timer::Timer,
    vertex_array: glow::VertexArray,
    /// Whether someone else may have changed the context's state.
    is_lent: bool,
    is_lost: bool,
    // Absent if it is the caller's. Last, so that it outlives `gl`. Destroying it frees every object.
    context: Option<Context>,
}

impl GlBackend {
    /// The devices that can be opened, hardware first.
    ///
    /// # Errors
    /// `NoDevice`, with each driver's reason, if none gives a context of that flavour.
    pub fn devices(options: &GlOptions) -> Result<Vec<DeviceInfo>> {
        let mut devices = Vec::new();
        let refusal = Self::open(options, |info| {
            devices.push(info.clone());
            false
        });
        refusal.err().filter(|_| devices.is_empty()).map_or(Ok(devices), Err)
    }

    /// Opens the first device that `accept` takes and that works.
    ///
    /// # Errors
    /// `NoDevice`, with the reason for each, if no device both opens and is accepted.
    pub fn open(options: &GlOptions, accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Self> {
        Self::first(Context::each(options.api), options, accept)
    }

    /// Opens the device that a window's display gives, to present to that window.
    ///
    /// # Errors
    /// `NoDevice` if the window gives no usable context of that flavour, or `accept` refuses its device.
    pub fn open_in(window: Window, options: &GlOptions, accept: impl FnMut(&DeviceInfo) -> bool) -> Result<Self> {
        Self::first(std::iter::once(Context::in_window(window, options.api)), options, accept)
    }

    fn first(
        contexts: impl Iterator<Item = Result<Context>>,
        options: &GlOptions,
        mut accept: impl FnMut(&DeviceInfo) -> bool,
    ) -> Result<Self> {
        let mut refusals = Vec::new();
        for context in contexts {
            let opened = context.and_then(|context| {
                let mut backend = Self::new(&|name| context.symbol(name), options)?;
                backend.context = Some(context);
                Ok(backend)
            });
            match opened {
                Ok(backend) if accept(&backend.info) => return Ok(backend),
                Ok(backend) => refusals.push(format!("`{}` is not the device asked for", backend.info.name)),
                Err(error) => refusals.push(error.to_string()),
            }
        }
        Err(Error::new(ErrorKind::NoDevice, format_args!("no usable OpenGL device: {}", refusals.join("; "))))
    }

    fn new(symbols: capabilities::Symbols, options: &GlOptions) -> Result<Self> {
        let gl = unsafe { glow::Context::from_loader_function_cstr(symbols) };
        Ok(Self {
            info: capabilities::info(&gl),
            features: capabilities::Features::detect(&gl, symbols, &options.masked_extensions)?,
            vertex_array: unsafe { gl.create_vertex_array() }.map_err(driver_error)?,
            gl,
            state: Default::default(),
            resources: Default::default(),
            pipelines: Default::default(),
            linking: Default::default(),
            readbacks: Default::default(),
            timer: Default::default(),
            is_lent: true,
            is_lost: false,
            context: None,
        })
    }

    /// Makes the context current, and its state ours.
    fn enter(&mut self) -> Result<()> {
        self.context.iter().try_for_each(Context::make_current)?;
        if self.is_lent {
            self.claim();
        }
        if self.is_lost { Err(lost()) } else { Ok(()) }
    }

    /// Clears the driver's error flags, of which several may be set, and reports the gravest. A lost context stays lost.
    fn raised(&mut self) -> Result<()> {
        const MOST_FLAGS: usize = 8;
        let flags = (0..MOST_FLAGS).map(|_| unsafe { self.gl.get_error() }).take_while(|&own| own != glow::NO_ERROR);
        let gravest = flags.max_by_key(|&own| (own == glow::CONTEXT_LOST, own == glow::OUT_OF_MEMORY));
        self.is_lost |= gravest == Some(glow::CONTEXT_LOST) || self.features.was_reset();
        match gravest {
            _ if self.is_lost => Err(lost()),
            None => Ok(()),
            Some(glow::OUT_OF_MEMORY) => Err(Error::new(ErrorKind::OutOfMemory, "the OpenGL device is out of memory")),
            Some(code) => Err(driver_error(format!("OpenGL raised error {code:#06x}"))),
        }
    }

    /// Runs GL calls with this context current, and reports any error that they raise.
    fn checked<T>(&mut self, calls: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.enter()?;
        let result = calls(self);
        match self.raised() {
            // Their own error says more than a bare code.
            Err(error) if error.kind() != ErrorKind::Driver || result.is_ok() => Err(error),
            _ => result,
        }
    }

    /// For calls made every frame: asking for errors stalls a threaded driver, so release builds leave them for the
    /// next checked call to find.
    fn hot<T>(&mut self, calls: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if cfg!(debug_assertions) { self.checked(calls) } else { self.enter().and_then(|()| calls(self)) }
    }

    /// A program that the driver refused stays, and fails every frame until it is destroyed.
    fn finish_linking(&mut self) -> Result<()> {
        while !self.linking.is_empty()
            && let Some((handle, linking)) = self.linking.iter().next()
        {
            self.pipelines.insert(handle, pipeline::GlPipeline::new(&self.gl, &mut self.state, linking)?);
            self.linking.remove(handle);
        }
        Ok(())
    }

    /// Deleted names are reused, so the cache must not go on believing that they are bound.
    fn deleting(&mut self, delete: impl FnOnce(&mut Self)) {
        if self.enter().is_ok() {
            delete(self);
            self.state.forget_bindings();
        }
    }
}

fn lost() -> Error {
    Error::new(ErrorKind::DeviceLost, "the OpenGL context was lost")
}

fn driver_error(message: String) -> Error {
    Error::new(ErrorKind::Driver, message)
}

impl Backend for GlBackend {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn capabilities(&self) -> Capabilities {
        self.features.capabilities
    }

    fn create_buffer(&mut self, buffer: Buffer, _name: &str, desc: &BufferDesc) -> Result<()> {
        self.destroy_buffer(buffer);
        self.checked(|this| this.resources.create_buffer(&this.gl, buffer, desc))
    }

    fn write_buffer(&mut self, buffer: Buffer, offset: u32, bytes: &[u8]) -> Result<()> {
        self.hot(|this| {
            this.resources.write_buffer(&this.gl, buffer, offset, bytes);
            Ok(())
        })
    }

    fn destroy_buffer(&mut self, buffer: Buffer) {
        self.deleting(|this| this.resources.destroy_buffer(&this.gl, buffer));
    }

    fn create_texture(&mut self, texture: Texture, _name: &str, desc: &TextureDesc) -> Result<()> {
        self.checked(|this| this.resources.create_texture(&this.gl, &mut this.state, texture, desc))
    }

    fn write_texture(&mut self, texture: Texture, level: u32, texels: &[u8]) -> Result<()> {
        let write = |this: &mut Self| {
            this.resources.write_texture(&this.gl, &mut this.state, texture, level, texels);
            Ok(())
        };
        // A compressed level takes its memory only now.
        if self.resources.textures[texture].1.format.compression().is_some() {
            self.checked(write)
        } else {
            self.hot(write)
        }
    }

    fn destroy_texture(&mut self, texture: Texture) {
        self.deleting(|this| this.resources.destroy_texture(&this.gl, texture));
    }

    fn create_render_pipeline(&mut self, pipeline: Pipeline, program: &Program, desc: &PipelineDesc) -> Result<()> {
        self.checked(|this| {
            this.linking.insert(pipeline, pipeline::Linking::start(&this.gl, &this.features, program, desc)?);
            Ok(())
        })
    }

    fn create_compute_pipeline(&mut self, _: Pipeline, _: &Program) -> Result<()> {
        Err(Error::new(ErrorKind::Unsupported, "the OpenGL backend has no compute"))
    }

    fn destroy_pipeline(&mut self, pipeline: Pipeline) {
        self.deleting(|this| {
            let linking = this.linking.remove(pipeline).map(|own| own.program);
            if let Some(program) = linking.or(this.pipelines.remove(pipeline).map(|own| own.program)) {
                unsafe { this.gl.delete_program(program) };
            }
        });
    }

    fn submit(&mut self, frame: &FrameData, timed: bool) -> Result<()> {
        self.hot(|this| {
            this.finish_linking()?;
            this.resources.zero_blank_levels(&this.gl, &mut this.state);
            let mut queries = Vec::new();
            for pass in &frame.passes {
                let query = (timed && this.features.timers).then(|| this.timer.begin(&this.gl)).transpose()?;
                let outcome = this.run_pass(pass);
                queries.extend(query.inspect(|_| this.timer.end(&this.gl)));
                outcome.inspect_err(|_| this.timer.abandon(std::mem::take(&mut queries)))?;
            }
            if timed {
                this.timer.await_frame(queries);
            }
            unsafe { this.gl.flush() };
            Ok(())
        })
    }

    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> {
        self.hot(|this| Ok(this.timer.poll(&this.gl, this.features.es)))
    }

    fn count_samples(&mut self, frame: &FrameData) -> Result<Option<Vec<u64>>> {
        // ES's queries say only whether any passed.
        (!self.features.es).then(|| self.checked(|this| this.run_counted(frame))).transpose()
    }

    fn present(&mut self, picture: Texture) -> Result<()> {
        // The swap waits for the driver anyway, so this is where a steady frame's errors are found.
        self.checked(|this| this.show(picture))?;
        if self.context.is_none() { self.lend() } else { Ok(()) }
    }

    fn finish(&mut self) -> Result<()> {
        self.checked(|this| {
            unsafe { this.gl.finish() };
            this.finish_linking()
        })
    }

    fn start_readback(&mut self, readback: Readback, source: ReadSource) -> Result<()> {
        self.hot(|this| {
            let pending = readback::Pending::start(&this.gl, &mut this.state, &mut this.resources, source)?;
            this.readbacks.insert(readback, pending);
            Ok(())
        })
    }

    fn take_readback(&mut self, readback: Readback, wait: bool, bytes: &mut Vec<u8>) -> Result<bool> {
        let arrived = self.hot(|this| this.readbacks[readback].arrived(&this.gl, &this.features, wait));
        self.is_lost |= arrived.as_ref().is_err_and(|own| own.kind() == ErrorKind::DeviceLost);
        if arrived.is_err() {
            self.deleting(|this| this.readbacks.remove(readback).into_iter().for_each(|own| own.delete(&this.gl)));
        }
        if !arrived? {
            return Ok(false);
        }
        self.checked(|this| {
            let pending = this.readbacks.remove(readback).expect("it has just arrived");
            pending.take(&this.gl, &mut this.resources, bytes).map(|()| true)
        })
    }
}
