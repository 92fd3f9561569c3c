//! Records a [`FrameData`](crate::FrameData). Recording never fails: mistakes are reported by [`Frame::submit`].

use std::fmt::{Display, Write};
use std::ops::Range;

use bytemuck::Pod;
use glam::UVec2;

use crate::error::error;
use crate::{
    Attachment, BufferSlice, Command, Error, Format, Gpu, IndexFormat, Label, ListedDraw, Load, Pass, Pipeline, Rect,
    Resource, Result, Texture, UNIFORM_ALIGNMENT,
};

/// A frame being recorded. Nothing reaches the device until [`submit`](Self::submit).
#[must_use = "a frame does nothing until it is submitted"]
pub struct Frame<'gpu> {
    pub(crate) gpu: &'gpu mut Gpu,
    first_error: Option<Error>,
}

impl<'gpu> Frame<'gpu> {
    pub(crate) fn new(gpu: &'gpu mut Gpu) -> Self {
        Self { gpu, first_error: None }
    }

    /// The device that the frame is for.
    pub fn gpu(&self) -> &Gpu {
        self.gpu
    }

    /// Starts a pass. Give it attachments to draw, or none to dispatch.
    pub fn pass(&mut self, name: impl Display) -> PassRecorder<'_, 'gpu> {
        let recording = &mut self.gpu.recording;
        let mut pass = recording.spare_passes.pop().unwrap_or_default();
        write!(pass.name, "{name}").expect("a string takes any text");
        recording.frame.passes.push(pass);
        PassRecorder { frame: self }
    }

    /// Copies a uniform block to the device for this frame.
    pub fn uniforms(&mut self, block: &impl Pod) -> BufferSlice {
        self.stream(bytemuck::bytes_of(block), UNIFORM_ALIGNMENT)
    }

    /// Copies the start of a uniform block of `size` bytes. The rest holds anything, so no shader may read it.
    pub fn partial_uniforms(&mut self, start: &[impl Pod], size: u32) -> BufferSlice {
        let slice = self.stream(bytemuck::cast_slice(start), UNIFORM_ALIGNMENT);
        if slice.size > size {
            self.or_default::<()>(Err(error!(Mismatch, "a block of {size} bytes cannot start with {}", slice.size)));
        }
        let recording = &mut self.gpu.recording;
        recording.reach = recording.reach.max(slice.offset as usize + size as usize);
        BufferSlice { size, ..slice }
    }

    /// Copies vertices, instances or indices to the device for this frame.
    pub fn elements(&mut self, elements: &[impl Pod]) -> BufferSlice {
        self.stream(bytemuck::cast_slice(elements), 4)
    }

    /// A pooled 2D texture of `size` texels, for passes and kernels to write. It holds anything at first, and is the
    /// caller's until the next frame asks for any transient, or ends.
    pub fn transient(&mut self, format: Format, size: impl Into<UVec2>) -> Texture {
        self.transient_with_levels(format, size, 1)
    }

    /// A [`transient`](Self::transient) with mip levels.
    pub fn transient_with_levels(&mut self, format: Format, size: impl Into<UVec2>, levels: u32) -> Texture {
        let texture = self.gpu.transient(format, size.into(), levels);
        self.or_default(texture)
    }

    /// A [`transient`](Self::transient) with the format and size of another texture.
    pub fn transient_like(&mut self, texture: Texture) -> Texture {
        let like = self.gpu.texture(texture).and_then(|desc| self.gpu.transient(desc.format, desc.size.truncate(), 1));
        self.or_default(like)
    }

    /// The width and height of a texture, in texels.
    pub fn size_of(&mut self, texture: Texture) -> UVec2 {
        let size = self.gpu.texture(texture).map(|desc| desc.size.truncate());
        self.or_default(size)
    }

    /// Validates the frame and starts it on the device. A frame that fails validation has no effect.
    ///
    /// # Errors
    /// The first mistake that was recorded: `Missing` if something is not bound, `Mismatch` if it does not fit its use,
    /// `Feedback` if a pass reads what it writes, or `StaleHandle`, `OutOfBounds`, `OverLimit` or `Unsupported`. Also
    /// the driver's errors, as [`Gpu`] lists them.
    pub fn submit(self) -> Result<()> {
        self.first_error.map_or_else(|| self.gpu.submit_recorded(), Err)
    }

    pub(crate) fn or_default<T: Default>(&mut self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.first_error.get_or_insert(error);
            T::default()
        })
    }

    fn stream(&mut self, bytes: &[u8], alignment: u32) -> BufferSlice {
        let recording = &mut self.gpu.recording;
        let offset = recording.bytes.len().next_multiple_of(alignment as usize);
        recording.bytes.resize(offset, 0);
        recording.bytes.extend_from_slice(bytes);
        recording.stream.slice(offset as u32, bytes.len() as u32)
    }
}

/// Adds to the pass that [`Frame::pass`] started.
pub struct PassRecorder<'frame, 'gpu> {
    pub(crate) frame: &'frame mut Frame<'gpu>,
}

impl PassRecorder<'_, '_> {
    /// Adds a colour attachment.
    pub fn color(mut self, attachment: impl Into<Attachment>, load: Load) -> Self {
        self.data().colors.push((attachment.into(), load));
        self
    }

    /// Sets the depth attachment.
    pub fn depth(mut self, attachment: impl Into<Attachment>, load: Load) -> Self {
        self.data().depth = Some((attachment.into(), load));
        self
    }

    /// Copies a uniform block to the device for this frame, as [`Frame::uniforms`] does.
    pub fn uniforms(&mut self, block: &impl Pod) -> BufferSlice {
        self.frame.uniforms(block)
    }

    /// Copies vertices, instances or indices to the device for this frame, as [`Frame::elements`] does.
    pub fn elements(&mut self, elements: &[impl Pod]) -> BufferSlice {
        self.frame.elements(elements)
    }

    /// Names the draws that follow. `label` is called only while the device is being surveyed.
    pub fn label(&mut self, label: impl FnOnce() -> Label) -> &mut Self {
        if self.frame.gpu.is_surveying() {
            let pass = self.data();
            pass.labels.push((pass.commands.len(), label()));
        }
        self
    }

    /// Sets the pipeline. What is bound stays bound.
    pub fn pipeline(&mut self, pipeline: Pipeline) -> &mut Self {
        self.push(Command::Pipeline(pipeline))
    }

    /// Gives `@group(group) @binding(i)` the `i`th resource. A shader may leave any of them unused.
    pub fn bind(&mut self, group: u32, resources: &[Resource]) -> &mut Self {
        let all = &mut self.data().resources;
        let start = all.len() as u32;
        all.extend_from_slice(resources);
        let resources = start..all.len() as u32;
        self.push(Command::Bind { group, resources })
    }

    /// Sets the buffer of one of the pipeline's streams.
    pub fn vertices(&mut self, stream: u32, slice: BufferSlice) -> &mut Self {
        self.push(Command::Vertices { stream, slice })
    }

    /// Sets the index buffer.
    pub fn indices(&mut self, slice: BufferSlice, format: IndexFormat) -> &mut Self {
        self.push(Command::Indices { slice, format })
    }

    /// Maps clip space to part of the attachments.
    pub fn viewport(&mut self, rect: Rect) -> &mut Self {
        self.push(Command::Viewport(rect))
    }

    /// Drops fragments outside part of the attachments.
    pub fn scissor(&mut self, rect: Rect) -> &mut Self {
        self.push(Command::Scissor(rect))
    }

    /// Draws consecutive vertices.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) -> &mut Self {
        self.push(Command::Draw { vertices, instances })
    }

    /// Draws the vertices that indices name, each plus `base_vertex`. The values of indices are not checked.
    pub fn draw_indexed(&mut self, indices: Range<u32>, base_vertex: u32, instances: Range<u32>) -> &mut Self {
        self.push(Command::DrawIndexed { indices, base_vertex, instances })
    }

    /// Makes many indexed draws, for far less time on the CPU than one by one, and in one call where the driver can.
    /// With a `block_group`, each draw moves the uniform block at binding 0 of that group by its own offset.
    pub fn draw_list(&mut self, draws: &[ListedDraw], block_group: Option<u32>) -> &mut Self {
        let pass = self.data();
        let start = pass.draws.len() as u32;
        pass.draws.extend_from_slice(draws);
        let end = pass.draws.len() as u32;
        match pass.commands.last_mut() {
            Some(Command::DrawList { draws, block_group: last }) if *last == block_group => draws.end = end,
            _ => pass.commands.push(Command::DrawList { draws: start..end, block_group }),
        }
        self
    }

    /// Makes an indexed draw for each five `u32` of some indirect arguments. Needs `multi_draw`.
    pub fn multi_draw_indirect(&mut self, arguments: BufferSlice) -> &mut Self {
        self.push(Command::DrawIndirect { arguments, indexed: true, count: arguments.size.div_ceil(20) })
    }

    /// Draws with WebGPU's indirect arguments: four `u32`, or five if `indexed`. Needs compute.
    pub fn draw_indirect(&mut self, arguments: BufferSlice, indexed: bool) -> &mut Self {
        self.push(Command::DrawIndirect { arguments, indexed, count: 1 })
    }

    /// Runs this many workgroups.
    pub fn dispatch(&mut self, workgroups: [u32; 3]) -> &mut Self {
        self.push(Command::Dispatch(workgroups))
    }

    /// Runs as many workgroups as three `u32` in a buffer say.
    pub fn dispatch_indirect(&mut self, arguments: BufferSlice) -> &mut Self {
        self.push(Command::DispatchIndirect(arguments))
    }

    fn push(&mut self, command: Command) -> &mut Self {
        self.data().commands.push(command);
        self
    }

    fn data(&mut self) -> &mut Pass {
        self.frame.gpu.recording.frame.passes.last_mut().expect("a recorder follows `Frame::pass`")
    }
}
