//! A frame as plain data. Validation, reports and the backends all read this one list.

use std::ops::Range;

use crate::{BufferSlice, Pipeline, Sampler, Texture};

/// Shaders bind resources in groups 0 to 3.
pub const MAX_GROUPS: usize = 4;
/// A pipeline reads at most this many vertex buffers.
pub const MAX_STREAMS: usize = 4;

/// What a shader's `@binding` is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// Fills a place that the shader does not use.
    None,
    /// A range of a buffer, as uniforms or storage.
    Buffer(BufferSlice),
    /// A whole texture.
    Texture(Texture),
    /// One mip level of a 2D texture, for a compute shader to write.
    Level(Texture, u32),
    /// A sampler.
    Sampler(Sampler),
}

impl Resource {
    /// The texture that it is, or is a level of.
    pub fn picture(self) -> Option<Attachment> {
        match self {
            Self::Texture(texture) => Some(texture.into()),
            Self::Level(texture, level) => Some(Attachment { texture, level, layer: 0 }),
            _ => None,
        }
    }
}

impl From<BufferSlice> for Resource {
    fn from(slice: BufferSlice) -> Self {
        Self::Buffer(slice)
    }
}

impl From<Texture> for Resource {
    fn from(texture: Texture) -> Self {
        Self::Texture(texture)
    }
}

impl From<Sampler> for Resource {
    fn from(sampler: Sampler) -> Self {
        Self::Sampler(sampler)
    }
}

impl<T: Into<Resource>> From<Option<T>> for Resource {
    fn from(resource: Option<T>) -> Self {
        resource.map_or(Self::None, Into::into)
    }
}

/// What an attachment holds when its pass starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Load {
    /// What it held before.
    Keep,
    /// This linear value everywhere. Depth takes the first component.
    Clear([f32; 4]),
}

impl Load {
    /// Zero everywhere.
    pub const ZERO: Self = Self::Clear([0.0; 4]);
}

/// One picture of a texture, to draw to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The texture.
    pub texture: Texture,
    /// The mip level.
    pub level: u32,
    /// The array layer, cube face or slice.
    pub layer: u32,
}

impl From<Texture> for Attachment {
    fn from(texture: Texture) -> Self {
        Self { texture, level: 0, layer: 0 }
    }
}

/// Pixels of an attachment, counted from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// Pixels from the attachment's left edge.
    pub x: u32,
    /// Pixels from the attachment's top edge.
    pub y: u32,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
}

/// The type of an index. Its largest value is reserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexFormat {
    /// 16 bits, unsigned.
    U16,
    /// 32 bits, unsigned.
    U32,
}

impl IndexFormat {
    /// The size of an index in bytes.
    pub fn bytes(self) -> u32 {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }
}

/// One draw of a [list](crate::PassRecorder::draw_list). It starts like the arguments of an indirect one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct ListedDraw {
    /// The number of indices.
    pub indices: u32,
    /// The number of instances.
    pub instances: u32,
    /// Where it starts in the index buffer, counted in indices.
    pub first_index: u32,
    /// Added to each index.
    pub base_vertex: u32,
    /// The number of its first instance.
    pub first_instance: u32,
    /// The bytes by which it moves the list's uniform block, if the list has one.
    pub block_offset: u32,
}

impl ListedDraw {
    /// The indices that it takes.
    pub fn index_range(&self) -> Range<u32> {
        self.first_index..self.first_index.saturating_add(self.indices)
    }

    /// The instances that it takes.
    pub fn instance_range(&self) -> Range<u32> {
        self.first_instance..self.first_instance.saturating_add(self.instances)
    }
}

/// One step of a pass. See the [`PassRecorder`](crate::PassRecorder) method of the same name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sets the pipeline.
    Pipeline(Pipeline),
    /// Gives a group its resources.
    Bind {
        /// The `@group`, below [`MAX_GROUPS`].
        group: u32,
        /// A range of [`Pass::resources`], one for each `@binding` from 0 on.
        resources: Range<u32>,
    },
    /// Sets the buffer of one of the pipeline's streams.
    Vertices {
        /// The stream's index, below [`MAX_STREAMS`].
        stream: u32,
        /// Its vertices or instances.
        slice: BufferSlice,
    },
    /// Sets the index buffer.
    Indices {
        /// The indices.
        slice: BufferSlice,
        /// Their type.
        format: IndexFormat,
    },
    /// Maps clip space to part of the attachments.
    Viewport(Rect),
    /// Drops fragments outside part of the attachments.
    Scissor(Rect),
    /// Draws consecutive vertices.
    Draw {
        /// The vertices to draw.
        vertices: Range<u32>,
        /// The instances to draw.
        instances: Range<u32>,
    },
    /// Draws the vertices that indices name.
    DrawIndexed {
        /// A range of the index buffer, counted in indices.
        indices: Range<u32>,
        /// Added to each index.
        base_vertex: u32,
        /// The instances to draw.
        instances: Range<u32>,
    },
    /// Makes many indexed draws.
    DrawList {
        /// A range of [`Pass::draws`].
        draws: Range<u32>,
        /// The group whose uniform block, at binding 0, each draw moves by its [`ListedDraw::block_offset`].
        block_group: Option<u32>,
    },
    /// Draws with arguments from a buffer.
    DrawIndirect {
        /// WebGPU's indirect arguments: four `u32` for each draw, or five if `indexed`.
        arguments: BufferSlice,
        /// Whether the draws use the index buffer.
        indexed: bool,
        /// The number of draws. Any but 1 needs `multi_draw`.
        count: u32,
    },
    /// Runs this many workgroups along x, y and z.
    Dispatch([u32; 3]),
    /// Runs as many workgroups as three `u32` in a buffer say.
    DispatchIndirect(BufferSlice),
}

/// A named run of commands: a render pass if it has attachments, else a compute pass. No state outlives it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pass {
    /// What reports and errors call it.
    pub name: String,
    /// Its colour attachments.
    pub colors: Vec<(Attachment, Load)>,
    /// Its depth attachment.
    pub depth: Option<(Attachment, Load)>,
    /// Its steps.
    pub commands: Vec<Command>,
    /// What its `Bind` commands point into.
    pub resources: Vec<Resource>,
    /// What its `DrawList` commands point into.
    pub draws: Vec<ListedDraw>,
    /// What its draws are of, each from the command of that index on. Backends ignore them.
    pub labels: Vec<(usize, Label)>,
    #[doc(hidden)]
    pub _more: (),
}

/// What some draws are of, for a profile to say what is costly.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The name of the models or the effect that is drawn.
    pub model: String,
    /// The name of the material.
    pub material: String,
}

impl Pass {
    /// The colour attachments, then the depth attachment.
    pub fn attachments(&self) -> impl Iterator<Item = Attachment> {
        self.colors.iter().chain(&self.depth).map(|&(attachment, _)| attachment)
    }

    /// Whether it dispatches instead of drawing.
    pub fn is_compute(&self) -> bool {
        self.colors.is_empty() && self.depth.is_none()
    }

    /// The resources of a `Bind` command.
    pub fn bound(&self, range: &Range<u32>) -> &[Resource] {
        &self.resources[range.start as usize..range.end as usize]
    }

    /// The draws of a `DrawList` command.
    pub fn listed(&self, range: &Range<u32>) -> &[ListedDraw] {
        &self.draws[range.start as usize..range.end as usize]
    }
}

/// The passes of one frame, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameData {
    /// The passes.
    pub passes: Vec<Pass>,
    #[doc(hidden)]
    pub _more: (),
}
