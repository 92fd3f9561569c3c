//! The validating wrapper above a backend.

mod capture;
mod memory;
mod readback;
mod recording;
mod registry;
mod report;
mod survey;
mod undo;

use std::any::Any;
use std::rc::Rc;

pub use capture::Capture;
use glam::UVec3;
pub use memory::{Holding, Usage};
pub(crate) use registry::{PipelineRecord, Registry, TextureRecord};
pub use report::{FrameReport, PassReport};
pub use survey::{Batch, Bound, Call, PassSurvey, Survey};

use crate::error::ensure;
use crate::{
    Backend, Buffer, BufferDesc, BufferSlice, BufferUsage, Capabilities, DeviceInfo, Pipeline, PipelineDesc, Program,
    Result, Shader, ShaderFile, Target, Texture, TextureDesc, validate,
};

/// A device, held to a target. Every call is validated here, once for all backends.
///
/// It stays on the thread that made it, because an OpenGL context must:
///
/// ```compile_fail,E0277
/// fn send(_: impl Send) {}
/// fn hand_over(gpu: diptych_hal::Gpu) { send(gpu) }
/// ```
///
/// # Errors
/// Besides the errors that it lists, any call that reaches the driver can give these, perhaps for earlier work:
///
/// - [`DeviceLost`](crate::ErrorKind::DeviceLost): drop the `Gpu` and all that was made with it, open another, and load
///   again.
/// - [`OutOfMemory`](crate::ErrorKind::OutOfMemory): free something or choose smaller sizes, and try again.
/// - [`Driver`](crate::ErrorKind::Driver): a bug in Diptych or the driver. Report its message, and stop or open the
///   other backend. A pipeline that the driver refused fails every frame until it is destroyed.
pub struct Gpu {
    backend: Box<dyn Backend>,
    target: Target,
    capabilities: Capabilities,
    pub(crate) registry: Registry,
    pub(crate) recording: recording::Recording,
    readbacks: readback::Readbacks,
    reports: report::Reports,
    captures: capture::Captures,
    surveyor: Option<Box<survey::Surveyor>>,
    refuses_excess_memory: bool,
    shader_replacements: Vec<ShaderFile>,
}

impl Gpu {
    /// Wraps an opened backend.
    pub fn new(backend: Box<dyn Backend>, target: Target) -> Self {
        let capabilities = target.restrict(backend.capabilities());
        let mut registry = Registry::default();
        let recording = recording::Recording::new(&mut registry);
        let (readbacks, reports, captures, surveyor, shader_replacements) = Default::default();
        Self {
            backend,
            target,
            capabilities,
            registry,
            recording,
            readbacks,
            reports,
            captures,
            surveyor,
            refuses_excess_memory: true,
            shader_replacements,
        }
    }

    /// Names the device.
    pub fn info(&self) -> &DeviceInfo {
        self.backend.info()
    }

    /// The backend underneath, if it is of this type: for what only one API has, such as its own name for a texture.
    pub fn backend_mut<T: Backend>(&mut self) -> Option<&mut T> {
        (&mut *self.backend as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn has_backend<T: Backend>(&self) -> bool {
        (&*self.backend as &dyn Any).is::<T>()
    }

    /// The target that the device is held to.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// What both the device and the target allow.
    pub fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    /// Creates a buffer of zeros.
    ///
    /// # Errors
    /// `Mismatch` if its size is not a positive multiple of 4; `OverLimit` if it is too large, or past the target's
    /// memory; `Unsupported` for storage without compute.
    pub fn create_buffer(&mut self, name: &str, desc: BufferDesc) -> Result<Buffer> {
        let checked = validate::buffer(&desc, &self.capabilities).and_then(|()| self.check_room(desc.size.into()));
        checked.map_err(|error| error.within(format!("buffer `{name}`")))?;
        let buffer = self.registry.add_buffer(name, desc);
        self.backend.create_buffer(buffer, name, &desc).inspect_err(|_| self.destroy_buffer(buffer))?;
        Ok(buffer)
    }

    /// Creates a buffer that holds `elements`, and returns all of it.
    ///
    /// # Errors
    /// `Mismatch` if there are no elements; `OverLimit` if they are too large, or past the target's memory;
    /// `Unsupported` for storage without compute.
    pub fn upload(&mut self, name: &str, usage: BufferUsage, elements: &[impl bytemuck::Pod]) -> Result<BufferSlice> {
        let mut bytes = bytemuck::cast_slice(elements).to_vec();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let size = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        let buffer = self.create_buffer(name, BufferDesc { usage, size })?;
        self.write_buffer(buffer, 0, &bytes).inspect_err(|_| self.destroy_buffer(buffer))?;
        Ok(buffer.slice(0, size))
    }

    /// Changes part of a buffer for later frames. The offset and length are in bytes, and multiples of 4.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `OutOfBounds` if the range lies outside it; `Mismatch` if the range is empty
    /// or not in multiples of 4.
    pub fn write_buffer(&mut self, buffer: Buffer, offset: u32, bytes: &[u8]) -> Result<()> {
        let size = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        validate::transfer(&self.registry, buffer.slice(offset, size))?;
        self.surveyor.iter_mut().for_each(|surveyor| surveyor.forget(buffer));
        self.backend.write_buffer(buffer, offset, bytes)
    }

    /// Frees a buffer. Freeing it again does nothing.
    pub fn destroy_buffer(&mut self, buffer: Buffer) {
        if self.registry.buffers.remove(buffer).is_some() {
            self.surveyor.iter_mut().for_each(|surveyor| surveyor.forget(buffer));
            self.backend.destroy_buffer(buffer);
        }
    }

    /// Creates a texture of zeros.
    ///
    /// # Errors
    /// `Mismatch` if a side is 0 or the size does not suit its kind; `OutOfBounds` for no levels or too many;
    /// `OverLimit` past a limit of size or memory; `Unsupported` if its format, kind or usage cannot be had.
    pub fn create_texture(&mut self, name: &str, desc: TextureDesc) -> Result<Texture> {
        self.create_texture_with_cells(name, desc, desc.size)
    }

    pub(crate) fn create_texture_with_cells(&mut self, name: &str, desc: TextureDesc, cells: UVec3) -> Result<Texture> {
        let checked = validate::texture(&desc, &self.capabilities).and_then(|()| self.check_room(desc.bytes() as u64));
        checked.map_err(|error| error.within(format!("texture `{name}`")))?;
        let texture = self.registry.add_texture(TextureRecord { name: name.into(), desc, cells, is_scratch: false });
        self.backend.create_texture(texture, name, &desc).inspect_err(|_| self.destroy_texture(texture))?;
        Ok(texture)
    }

    /// How a texture was created.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed.
    pub fn texture(&self, texture: Texture) -> Result<TextureDesc> {
        Ok(self.registry.texture(texture)?.desc)
    }

    /// Replaces a mip level of a colour texture for later frames: all its layers, top row first, with no padding.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `OutOfBounds` if it has no such level; `Unsupported` if it holds depth;
    /// `Mismatch` if the bytes are not as many as the level takes.
    pub fn write_texture(&mut self, texture: Texture, level: u32, texels: &[u8]) -> Result<()> {
        let TextureRecord { name, desc, .. } = self.registry.texture_level(texture, level)?;
        ensure!(!desc.format.is_depth(), Unsupported, "only a pass can write depth texture `{name}`");
        let (given, wanted) = (texels.len(), desc.level_bytes(level));
        ensure!(given == wanted, Mismatch, "level {level} of texture `{name}` takes {wanted} bytes, not {given}");
        self.backend.write_texture(texture, level, texels)
    }

    /// Frees a texture. Freeing it again does nothing.
    pub fn destroy_texture(&mut self, texture: impl Into<Texture>) {
        let texture = texture.into();
        if self.registry.textures.remove(texture).is_some() {
            self.backend.destroy_texture(texture);
        }
    }

    /// Compiles a shader that has one `@vertex` function and at most one `@fragment` function.
    ///
    /// # Errors
    /// `Shader` if it does not compile or has other stages; `Mismatch` if it does not fit `desc`; `OverLimit` or
    /// `Unsupported` if it needs more than the capabilities give.
    pub fn create_pipeline(&mut self, shader: &Shader, desc: &PipelineDesc) -> Result<Pipeline> {
        self.add_pipeline(self.compile(shader, None)?, Some(desc))
    }

    /// Compiles a shader that has one `@compute` function. Needs compute; a [`Kernel`](crate::Kernel) does not.
    ///
    /// # Errors
    /// `Shader` if it does not compile or has other stages; `Unsupported` without compute; `OverLimit` if its workgroup
    /// or its bindings are past a limit.
    pub fn create_compute_pipeline(&mut self, shader: &Shader) -> Result<Pipeline> {
        self.add_pipeline(self.compile(shader, None)?, None)
    }

    /// From now on, compiles these in place of any file of the same name, embedded ones included.
    pub fn replace_shaders(&mut self, files: Vec<ShaderFile>) {
        self.shader_replacements = files;
    }

    pub(crate) fn compile(&self, shader: &Shader, kernel_output: Option<crate::GridKind>) -> Result<Program> {
        shader.with_replacements(&self.shader_replacements).compile_as(kernel_output, &self.capabilities)
    }

    pub(crate) fn add_pipeline(&mut self, program: Program, desc: Option<&PipelineDesc>) -> Result<Pipeline> {
        validate::pipeline(&program, desc, &self.capabilities).map_err(|error| error.within(&program.name))?;
        let program = Rc::new(program);
        let pipeline = self.registry.add_pipeline(PipelineRecord::new(program.clone(), desc));
        let created = match desc {
            Some(desc) => self.backend.create_render_pipeline(pipeline, &program, desc),
            None => self.backend.create_compute_pipeline(pipeline, &program),
        };
        created.inspect_err(|_| self.destroy_pipeline(pipeline)).map_err(|error| error.within(&program.name))?;
        Ok(pipeline)
    }

    /// Frees a pipeline or a kernel. Freeing it again does nothing.
    pub fn destroy_pipeline(&mut self, pipeline: impl Into<Pipeline>) {
        let pipeline = pipeline.into();
        if self.registry.pipelines.remove(pipeline).is_some() {
            self.backend.destroy_pipeline(pipeline);
        }
    }

    /// Shows a picture in the window that the device was opened in, at the display's next refresh. It is a 2D `Rgba8`
    /// target of the window's size, whose values are shown as they are.
    ///
    /// # Errors
    /// `StaleHandle` if the picture was destroyed; `Mismatch` if it is not a 2D `Rgba8` target; `Unsupported` if the
    /// device has no window.
    pub fn present(&mut self, picture: Texture) -> Result<()> {
        let TextureRecord { name, desc, .. } = self.registry.texture(picture)?;
        let fits = (desc.kind, desc.format) == (crate::TextureKind::D2, crate::Format::Rgba8);
        ensure!(fits && desc.usage >= crate::TextureUsage::Target, Mismatch, "`{name}` is not a 2D Rgba8 target");
        self.backend.present(picture)
    }

    /// Waits until all submitted frames are done.
    ///
    /// # Errors
    /// Only [the driver's](Gpu#errors), which may come from earlier work, such as a pipeline that was still compiling.
    pub fn finish(&mut self) -> Result<()> {
        self.backend.finish()
    }
}
