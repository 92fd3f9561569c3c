use crate::Format;

/// The type of a vertex attribute in its buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attribute {
    /// One 32-bit float.
    F32,
    /// Two 32-bit floats.
    F32x2,
    /// Three 32-bit floats.
    F32x3,
    /// Four 32-bit floats.
    F32x4,
    /// One 32-bit unsigned integer.
    U32,
    /// Two 32-bit unsigned integers.
    U32x2,
    /// Four bytes, which the shader sees as unsigned integers.
    U8x4,
    /// Four bytes, which the shader sees as floats from 0 to 1.
    Unorm8x4,
    /// Four unsigned 16-bit integers, which the shader sees as floats from 0 to 1.
    Unorm16x4,
    /// Four signed 16-bit integers, which the shader sees as floats from -1 to 1.
    Snorm16x4,
}

impl Attribute {
    /// Its size in bytes.
    pub fn bytes(self) -> u32 {
        match self {
            Self::F32 | Self::U32 | Self::U8x4 | Self::Unorm8x4 => 4,
            Self::F32x2 | Self::U32x2 | Self::Unorm16x4 | Self::Snorm16x4 => 8,
            Self::F32x3 => 12,
            Self::F32x4 => 16,
        }
    }

    /// Whether the shader sees unsigned integers.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::U32 | Self::U32x2 | Self::U8x4)
    }
}

/// One buffer's worth of tightly packed attributes. Locations count up from 0 through a pipeline's streams.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream {
    /// The attributes of one element.
    pub attributes: Vec<Attribute>,
    /// Whether an element is an instance, not a vertex.
    pub per_instance: bool,
}

impl Stream {
    /// The size of one element in bytes.
    pub fn stride(&self) -> u32 {
        self.attributes.iter().map(|attribute| attribute.bytes()).sum()
    }
}

/// What consecutive vertices form. Points are one pixel wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Each three form a triangle.
    #[default]
    Triangles,
    /// Each two form a line.
    Lines,
    /// Each is a point.
    Points,
}

/// Which triangles are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// No triangle.
    #[default]
    None,
    /// Triangles that face away.
    Back,
    /// Triangles that face the eye.
    Front,
}

/// A test of a new value against a stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compare {
    /// Passes where `new < stored`.
    Less,
    /// Passes where `new <= stored`.
    LessEqual,
    /// Passes where `new == stored`.
    Equal,
    /// Passes where `new >= stored`.
    GreaterEqual,
    /// Passes where `new > stored`.
    Greater,
    /// Passes everywhere.
    Always,
}

/// How a fragment is combined with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// `source`
    Replace,
    /// `source + target * (1 - source.a)`: colour is premultiplied by alpha.
    Over,
    /// `source + target`
    Add,
    /// `source * target`
    Multiply,
    /// `max(source, target)`
    Max,
}

/// The depth test of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthState {
    /// A fragment passes where `its depth <compare> the stored depth`.
    pub compare: Compare,
    /// Whether passing fragments store their depth.
    pub write: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for DepthState {
    fn default() -> Self {
        Self { compare: Compare::Always, write: false, _more: () }
    }
}

/// What becomes of a stencil value. Counts wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StencilChange {
    /// It stays as it is.
    Keep,
    /// It becomes 0.
    Zero,
    /// It gains 1, and 255 becomes 0.
    Increment,
    /// It loses 1, and 0 becomes 255.
    Decrement,
}

/// The stencil test of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    /// A fragment passes where `0 <compare> the stored value`.
    pub compare: Compare,
    /// What a front face that passes the stencil and depth tests does.
    pub front: StencilChange,
    /// What a back face that passes the stencil and depth tests does.
    pub back: StencilChange,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for Stencil {
    fn default() -> Self {
        Self { compare: Compare::Always, front: StencilChange::Keep, back: StencilChange::Keep, _more: () }
    }
}

impl Stencil {
    /// Passes everywhere, and changes nothing.
    pub const IGNORED: Self =
        Self { compare: Compare::Always, front: StencilChange::Keep, back: StencilChange::Keep, _more: () };
    /// Passes where the stencil is not 0.
    pub const MARKED: Self = Self { compare: Compare::Less, ..Self::IGNORED };
}

/// The fixed state of a render pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineDesc {
    /// The vertex buffers that it reads.
    pub streams: Vec<Stream>,
    /// What the vertices form.
    pub topology: Topology,
    /// Which triangles are dropped.
    pub cull: Cull,
    /// Whether front faces wind clockwise, as they do under a mirroring transform.
    pub clockwise: bool,
    /// The formats of the colour attachments.
    pub colors: Vec<Format>,
    /// One mode for all colour attachments, as ES 3.0 has no other.
    pub blend: Blend,
    /// Which of red, green, blue and alpha are written.
    pub write_mask: [bool; 4],
    /// Present exactly when the pass has a depth attachment.
    pub depth: Option<DepthState>,
    /// Present exactly when the pass's depth attachment is a [`Format::DepthStencil`].
    pub stencil: Option<Stencil>,
    #[doc(hidden)]
    pub _more: (),
}

impl PipelineDesc {
    /// Unculled, unblended triangles into attachments of these formats.
    pub fn new(colors: &[Format]) -> Self {
        Self {
            streams: Vec::new(),
            topology: Topology::Triangles,
            cull: Cull::None,
            clockwise: false,
            colors: colors.to_vec(),
            blend: Blend::Replace,
            write_mask: [true; 4],
            depth: None,
            stencil: None,
            _more: (),
        }
    }

    /// Adds a per-vertex stream.
    pub fn vertices(mut self, attributes: &[Attribute]) -> Self {
        self.streams.push(Stream { attributes: attributes.to_vec(), per_instance: false });
        self
    }

    /// Adds a per-instance stream.
    pub fn instances(mut self, attributes: &[Attribute]) -> Self {
        self.streams.push(Stream { attributes: attributes.to_vec(), per_instance: true });
        self
    }

    /// Adds a depth test.
    pub fn depth(self, compare: Compare, write: bool) -> Self {
        Self { depth: Some(DepthState { compare, write, _more: () }), ..self }
    }

    /// Adds a stencil test.
    pub fn stencil(self, stencil: Stencil) -> Self {
        Self { stencil: Some(stencil), ..self }
    }

    /// The format of the depth attachment that it needs.
    pub fn depth_format(&self) -> Option<Format> {
        self.depth.map(|_| if self.stencil.is_some() { Format::DepthStencil } else { Format::Depth32f })
    }
}
