//! Diptych's hardware abstraction layer.
//!
//! A [`Backend`] talks to one driver. [`Gpu`] wraps it, holds it to a [`Target`] and validates every call, so that a
//! mistake gives the same [`Error`] everywhere. A [`Frame`] records named passes as plain data. Shaders are WGSL, and a
//! [`Kernel`] is a WGSL function from a cell to its new value, which runs with or without compute.
//!
//! The conventions are WebGPU's on every backend: the origin is top left, depth runs from 0 to 1, and new textures and
//! buffers hold zeros.

mod backend;
mod capabilities;
mod command;
mod dry;
mod error;
mod format;
mod frame;
mod gpu;
mod kernel;
mod pipeline;
mod resource;
mod shader;
mod spares;
mod target;
mod validate;

pub use backend::{Backend, DeviceInfo, NativeWindow, ReadSource, Timestamps, Window};
pub use capabilities::{Capabilities, HdrStorage};
pub use command::{
    Attachment, Command, FrameData, IndexFormat, Label, ListedDraw, Load, MAX_GROUPS, MAX_STREAMS, Pass, Rect, Resource,
};
pub use error::{Error, ErrorKind, Result};
pub use format::{Compression, Format};
pub use frame::{Frame, PassRecorder};
pub use gpu::{Batch, Bound, Call, Capture, FrameReport, Gpu, Holding, PassReport, PassSurvey, Survey, Usage};
pub use kernel::{Grid, GridDesc, GridKind, Kernel, KernelRun};
pub use pipeline::{
    Attribute, Blend, Compare, Cull, DepthState, PipelineDesc, Stencil, StencilChange, Stream, Topology,
};
pub use resource::{
    Buffer, BufferDesc, BufferSlice, BufferUsage, Filter, Pipeline, Readback, Sampler, Texture, TextureDesc,
    TextureKind, TextureUsage, UNIFORM_ALIGNMENT, Wrap,
};
pub use shader::{Binding, BindingKind, Block, Program, SampleKind, Shader, ShaderFile, Slot};
pub use spares::Spares;
pub use target::{ComputeRates, Limits, Rates, Target};

pub use naga;
