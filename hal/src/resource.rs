use glam::{UVec2, UVec3};

use crate::{Compare, Format};

slotmap::new_key_type! {
    /// A buffer on the [`Gpu`](crate::Gpu) that made it.
    pub struct Buffer;
    /// A texture on the [`Gpu`](crate::Gpu) that made it.
    pub struct Texture;
    /// A compiled shader with its fixed state.
    pub struct Pipeline;
    /// A copy on its way to the CPU.
    pub struct Readback;
}

/// Uniform and storage bindings start at a multiple of this many bytes, the strictest that any device asks.
pub const UNIFORM_ALIGNMENT: u32 = 256;

/// What a buffer can be bound as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferUsage {
    /// Vertices or instances.
    Vertex,
    /// Indices.
    Index,
    /// Uniform blocks.
    Uniform,
    /// Written by shaders; also vertices, indices, uniforms and indirect arguments. Needs compute.
    Storage,
    /// Vertices, indices or uniforms for one frame: each write discards what the buffer held.
    Stream,
}

/// A buffer to create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferDesc {
    /// What it can be bound as.
    pub usage: BufferUsage,
    /// Its size in bytes, a multiple of 4.
    pub size: u32,
}

/// A range of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferSlice {
    /// The buffer.
    pub buffer: Buffer,
    /// Where it starts, in bytes: a multiple of 4.
    pub offset: u32,
    /// Its length in bytes.
    pub size: u32,
}

impl Buffer {
    /// `size` bytes from `offset` on.
    pub fn slice(self, offset: u32, size: u32) -> BufferSlice {
        BufferSlice { buffer: self, offset, size }
    }
}

/// How a texture's layers are addressed. It is stated, never guessed from their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureKind {
    /// One picture.
    D2,
    /// Pictures chosen by index.
    Array,
    /// Six faces: +X, -X, +Y, -Y, +Z, -Z.
    Cube,
    /// A volume, filtered across its layers.
    D3,
}

/// How a texture gets its texels. Each usage includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TextureUsage {
    /// From the CPU.
    Sampled,
    /// From render passes.
    Target,
    /// From compute passes.
    Storage,
}

/// A texture to create.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureDesc {
    /// How its layers are addressed.
    pub kind: TextureKind,
    /// The layout of a texel.
    pub format: Format,
    /// Width and height in texels, and layers.
    pub size: UVec3,
    /// The number of mip levels.
    pub levels: u32,
    /// How it gets its texels.
    pub usage: TextureUsage,
    #[doc(hidden)]
    pub _more: (),
}

impl TextureDesc {
    /// A 2D texture of `size` texels with one level, filled from the CPU.
    pub fn new(format: Format, size: impl Into<UVec2>) -> Self {
        Self {
            kind: TextureKind::D2,
            format,
            size: size.into().extend(1),
            levels: 1,
            usage: TextureUsage::Sampled,
            _more: (),
        }
    }

    /// A 2D texture of `size` texels that passes can draw to.
    pub fn target(format: Format, size: impl Into<UVec2>) -> Self {
        Self { usage: TextureUsage::Target, ..Self::new(format, size) }
    }

    /// This texture with layers, addressed as `kind` says.
    pub fn layered(self, kind: TextureKind, layers: u32) -> Self {
        Self { kind, size: self.size.with_z(layers), ..self }
    }

    /// This texture with so many mip levels.
    pub fn with_levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    /// A mip level's width and height in texels, and its layers.
    pub fn level_size(&self, level: u32) -> UVec3 {
        let halved = (self.size >> level).max(UVec3::ONE);
        if self.kind == TextureKind::D3 { halved } else { halved.with_z(self.size.z) }
    }

    /// The size of a mip level in bytes, over all its layers.
    pub fn level_bytes(&self, level: u32) -> usize {
        self.stored_size(level).as_usizevec3().element_product() * self.format.bytes()
    }

    /// The size of a mip level in texels, rounded up to the whole blocks that a compressed one takes.
    pub fn stored_size(&self, level: u32) -> UVec3 {
        let (size, side) = (self.level_size(level), self.format.block_side());
        UVec3::new(size.x.next_multiple_of(side), size.y.next_multiple_of(side), size.z)
    }

    /// The size of all levels in bytes.
    pub fn bytes(&self) -> usize {
        (0..self.levels).map(|level| self.level_bytes(level)).sum()
    }
}

/// How neighbouring texels or levels are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The closest one.
    Nearest,
    /// A weighted mean.
    Linear,
}

/// What lies outside a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Its edge.
    Clamp,
    /// Copies of it.
    Repeat,
    /// Mirror images of it.
    Mirror,
}

/// How a texture is sampled. It is a plain value: backends make the driver's object on first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The filter for a texel that is larger than a pixel.
    pub magnify: Filter,
    /// The filter for a texel that is smaller than a pixel.
    pub minify: Filter,
    /// The filter between mip levels.
    pub mip: Filter,
    /// What lies outside the texture along u and v; w always clamps.
    pub wrap: [Wrap; 2],
    /// The test that a `sampler_comparison` makes.
    pub compare: Option<Compare>,
    #[doc(hidden)]
    pub _more: (),
}

impl Sampler {
    /// No filtering, clamped.
    pub const NEAREST: Self = Self::filtered(Filter::Nearest);
    /// Trilinear, clamped.
    pub const LINEAR: Self = Self::filtered(Filter::Linear);

    const fn filtered(filter: Filter) -> Self {
        Self { magnify: filter, minify: filter, mip: filter, wrap: [Wrap::Clamp; 2], compare: None, _more: () }
    }

    /// A filtered depth comparison, which passes where `reference <compare> texel`.
    pub const fn comparing(compare: Compare) -> Self {
        Self { compare: Some(compare), ..Self::LINEAR }
    }
}
