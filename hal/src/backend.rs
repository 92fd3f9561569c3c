use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use serde::{Deserialize, Serialize};

use crate::{
    Buffer, BufferDesc, BufferSlice, Capabilities, FrameData, Pipeline, PipelineDesc, Program, Readback, Result,
    Texture, TextureDesc,
};

/// Names a device to people.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceInfo {
    /// The backend, such as `gl`.
    pub backend: String,
    /// The graphics API, such as `OpenGL ES 3.2`.
    pub api: String,
    /// The driver's name for the device.
    pub name: String,
    /// Whether the CPU does the drawing.
    pub software: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl std::fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}) on {}", self.backend, self.api, self.name)?;
        if self.software { write!(f, ", a software driver") } else { Ok(()) }
    }
}

/// What a readback copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadSource {
    /// A range of a buffer.
    Buffer(BufferSlice),
    /// One mip level of a texture: all its layers, top row first, with no padding.
    Texture(Texture, u32),
}

/// A driver's clock readings for one frame, as it gave them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timestamps {
    /// The start and end of each pass in nanoseconds, of which only the difference counts; empty if the driver has no
    /// timers.
    pub spans: Vec<[u64; 2]>,
    /// Whether the clock jumped during the frame.
    pub disjoint: bool,
    #[doc(hidden)]
    pub _more: (),
}

/// What any windowing library's window is.
pub trait NativeWindow: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> NativeWindow for T {}

/// A window that a backend keeps for as long as it draws to it.
pub type Window = Arc<dyn NativeWindow>;

/// One graphics API.
///
/// [`Gpu`](crate::Gpu) makes the handles and validates every call first, so a backend may trust its arguments. It
/// reports only what the driver does wrong: a lost device, exhausted memory or a refusal.
pub trait Backend: std::any::Any {
    /// Names the device.
    fn info(&self) -> &DeviceInfo;
    /// What the device can do.
    fn capabilities(&self) -> Capabilities;

    /// Creates a buffer of zeros, replacing any that has this handle.
    ///
    /// # Errors
    /// `OutOfMemory` if there is no room for it; `DeviceLost` or `Driver` if the driver fails.
    fn create_buffer(&mut self, buffer: Buffer, name: &str, desc: &BufferDesc) -> Result<()>;
    /// Changes a buffer from `offset` bytes on, after all frames submitted so far.
    ///
    /// # Errors
    /// `OutOfMemory` if there is no room to stage the bytes; `DeviceLost` or `Driver` if the driver fails.
    fn write_buffer(&mut self, buffer: Buffer, offset: u32, bytes: &[u8]) -> Result<()>;
    /// Frees a buffer once submitted frames are done with it.
    fn destroy_buffer(&mut self, buffer: Buffer);

    /// Creates a texture of zeros.
    ///
    /// # Errors
    /// `OutOfMemory` if there is no room for it; `DeviceLost` or `Driver` if the driver fails.
    fn create_texture(&mut self, texture: Texture, name: &str, desc: &TextureDesc) -> Result<()>;
    /// Replaces all layers of a mip level, after all frames submitted so far.
    ///
    /// # Errors
    /// `OutOfMemory` if there is no room for the texels; `DeviceLost` or `Driver` if the driver fails.
    fn write_texture(&mut self, texture: Texture, level: u32, texels: &[u8]) -> Result<()>;
    /// Frees a texture once submitted frames are done with it.
    fn destroy_texture(&mut self, texture: Texture);

    /// Compiles a render pipeline. It may go on compiling until the next `submit` or `finish`, and fail there.
    ///
    /// # Errors
    /// `Shader` if the program cannot be translated for this API; `Driver` if the driver refuses it; `DeviceLost` or
    /// `OutOfMemory` if the device fails.
    fn create_render_pipeline(&mut self, pipeline: Pipeline, program: &Program, desc: &PipelineDesc) -> Result<()>;
    /// Compiles a compute pipeline. Called only if the capabilities say `compute`.
    ///
    /// # Errors
    /// `Unsupported` if the backend has no compute; `Driver` if the driver refuses the program; `DeviceLost` or
    /// `OutOfMemory` if the device fails.
    fn create_compute_pipeline(&mut self, pipeline: Pipeline, program: &Program) -> Result<()>;
    /// Frees a pipeline.
    fn destroy_pipeline(&mut self, pipeline: Pipeline);

    /// Starts the passes of a frame, without waiting for them.
    ///
    /// # Errors
    /// `Driver` if the driver refuses a command, or a pipeline that was still compiling; `DeviceLost` or `OutOfMemory`
    /// if the device fails.
    fn submit(&mut self, frame: &FrameData, timed: bool) -> Result<()>;
    /// The readings of the oldest timed frame not yet collected, if it is done. Never waits.
    ///
    /// # Errors
    /// `DeviceLost` if the readings cannot be fetched; `OutOfMemory` or `Driver` left by earlier work.
    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>>;
    /// Runs render passes and waits for them, and returns the samples that passed the depth test in each, as occlusion
    /// queries give them. A device with no such queries returns `None`, and runs nothing.
    ///
    /// # Errors
    /// `Driver` if the driver refuses a query, a command or a pipeline; `DeviceLost` or `OutOfMemory` if the device
    /// fails.
    fn count_samples(&mut self, _frame: &FrameData) -> Result<Option<Vec<u64>>> {
        Ok(None)
    }
    /// Shows a 2D `Rgba8` target in the window that it was opened in, and makes the window's surface that size.
    ///
    /// # Errors
    /// `Unsupported` if it has no window; `DeviceLost` if the device or the window's surface is gone; `OutOfMemory` or
    /// `Driver` if the driver fails.
    fn present(&mut self, _picture: Texture) -> Result<()> {
        Err(crate::Error::new(crate::ErrorKind::Unsupported, "this backend has no window"))
    }
    /// Waits until all submitted work is done.
    ///
    /// # Errors
    /// `DeviceLost` if the device stops; `OutOfMemory` or `Driver` left by earlier work, such as a pipeline that was
    /// still compiling.
    fn finish(&mut self) -> Result<()>;

    /// Starts a copy to the CPU, after all frames submitted so far. The source is never a depth texture.
    ///
    /// # Errors
    /// `OverLimit` if the API cannot copy so much at once; `OutOfMemory` if there is no room for the copy; `DeviceLost`
    /// or `Driver` if the driver fails.
    fn start_readback(&mut self, readback: Readback, source: ReadSource) -> Result<()>;
    /// Appends the bytes of a readback, which ends it; `false` if they have not arrived and `wait` is false.
    ///
    /// # Errors
    /// `DeviceLost` if the bytes can never arrive; `OutOfMemory` or `Driver` if the driver fails. An error ends the
    /// readback too.
    fn take_readback(&mut self, readback: Readback, wait: bool, bytes: &mut Vec<u8>) -> Result<bool>;
}
