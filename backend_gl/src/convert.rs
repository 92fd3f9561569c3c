//! The HAL's enumerations as GL's.

// The HAL's enums may grow, so the compiler wants a wildcard. This reports a variant that falls into one.
#![warn(clippy::wildcard_enum_match_arm)]

use diptych_hal::{
    Attribute, Blend, Compare, Compression, Filter, Format, IndexFormat, StencilChange, TextureKind, Topology, Wrap,
};

/// The internal format, and the format and type of the texels that fill it.
pub(crate) fn format(format: Format) -> (u32, u32, u32) {
    match format {
        Format::R8 => (glow::R8, glow::RED, glow::UNSIGNED_BYTE),
        Format::Rg8 => (glow::RG8, glow::RG, glow::UNSIGNED_BYTE),
        Format::Rgba8 => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
        Format::Rgba8Srgb => (glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE),
        Format::R16f => (glow::R16F, glow::RED, glow::HALF_FLOAT),
        Format::Rg16f => (glow::RG16F, glow::RG, glow::HALF_FLOAT),
        Format::Rgba16f => (glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT),
        Format::R32f => (glow::R32F, glow::RED, glow::FLOAT),
        Format::Rg32f => (glow::RG32F, glow::RG, glow::FLOAT),
        Format::Rgba32f => (glow::RGBA32F, glow::RGBA, glow::FLOAT),
        Format::R32u => (glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT),
        Format::Rgba32u => (glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT),
        Format::Depth32f => (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT),
        Format::DepthStencil => (glow::DEPTH32F_STENCIL8, glow::DEPTH_STENCIL, glow::FLOAT_32_UNSIGNED_INT_24_8_REV),
        Format::Compressed(Compression::Bc7) => (glow::COMPRESSED_RGBA_BPTC_UNORM, 0, 0),
        Format::CompressedSrgb(Compression::Bc7) => (glow::COMPRESSED_SRGB_ALPHA_BPTC_UNORM, 0, 0),
        Format::Compressed(Compression::Etc2) => (glow::COMPRESSED_RGBA8_ETC2_EAC, 0, 0),
        Format::CompressedSrgb(Compression::Etc2) => (glow::COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 0, 0),
        Format::Compressed(_) | Format::CompressedSrgb(_) => unknown(),
        _ => unknown(),
    }
}

pub(crate) fn texture_target(kind: TextureKind) -> u32 {
    match kind {
        TextureKind::D2 => glow::TEXTURE_2D,
        TextureKind::Array => glow::TEXTURE_2D_ARRAY,
        TextureKind::Cube => glow::TEXTURE_CUBE_MAP,
        TextureKind::D3 => glow::TEXTURE_3D,
        _ => unknown(),
    }
}

/// The number of components, their type, and whether they are normalised.
pub(crate) fn attribute(attribute: Attribute) -> (i32, u32, bool) {
    match attribute {
        Attribute::F32 => (1, glow::FLOAT, false),
        Attribute::F32x2 => (2, glow::FLOAT, false),
        Attribute::F32x3 => (3, glow::FLOAT, false),
        Attribute::F32x4 => (4, glow::FLOAT, false),
        Attribute::U32 => (1, glow::UNSIGNED_INT, false),
        Attribute::U32x2 => (2, glow::UNSIGNED_INT, false),
        Attribute::U8x4 => (4, glow::UNSIGNED_BYTE, false),
        Attribute::Unorm8x4 => (4, glow::UNSIGNED_BYTE, true),
        Attribute::Unorm16x4 => (4, glow::UNSIGNED_SHORT, true),
        Attribute::Snorm16x4 => (4, glow::SHORT, true),
        _ => unknown(),
    }
}

pub(crate) fn index_type(format: IndexFormat) -> u32 {
    match format {
        IndexFormat::U16 => glow::UNSIGNED_SHORT,
        IndexFormat::U32 => glow::UNSIGNED_INT,
    }
}

pub(crate) fn topology(topology: Topology) -> u32 {
    match topology {
        Topology::Triangles => glow::TRIANGLES,
        Topology::Lines => glow::LINES,
        Topology::Points => glow::POINTS,
        _ => unknown(),
    }
}

pub(crate) fn compare(compare: Compare) -> u32 {
    match compare {
        Compare::Less => glow::LESS,
        Compare::LessEqual => glow::LEQUAL,
        Compare::Equal => glow::EQUAL,
        Compare::GreaterEqual => glow::GEQUAL,
        Compare::Greater => glow::GREATER,
        Compare::Always => glow::ALWAYS,
        _ => unknown(),
    }
}

/// The equation, and the factors of source and target.
pub(crate) fn blend(blend: Blend) -> Option<(u32, u32, u32)> {
    match blend {
        Blend::Replace => None,
        Blend::Over => Some((glow::FUNC_ADD, glow::ONE, glow::ONE_MINUS_SRC_ALPHA)),
        Blend::Add => Some((glow::FUNC_ADD, glow::ONE, glow::ONE)),
        Blend::Multiply => Some((glow::FUNC_ADD, glow::DST_COLOR, glow::ZERO)),
        Blend::Max => Some((glow::MAX, glow::ONE, glow::ONE)),
        _ => unknown(),
    }
}

pub(crate) fn filter(texel: Filter, mip: Option<Filter>) -> u32 {
    match (texel, mip) {
        (Filter::Nearest, None) => glow::NEAREST,
        (Filter::Linear, None) => glow::LINEAR,
        (Filter::Nearest, Some(Filter::Nearest)) => glow::NEAREST_MIPMAP_NEAREST,
        (Filter::Nearest, Some(Filter::Linear)) => glow::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Some(Filter::Nearest)) => glow::LINEAR_MIPMAP_NEAREST,
        (Filter::Linear, Some(Filter::Linear)) => glow::LINEAR_MIPMAP_LINEAR,
    }
}

pub(crate) fn wrap(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Repeat => glow::REPEAT,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
        _ => unknown(),
    }
}

pub(crate) fn stencil_change(change: StencilChange) -> u32 {
    match change {
        StencilChange::Keep => glow::KEEP,
        StencilChange::Zero => glow::ZERO,
        StencilChange::Increment => glow::INCR_WRAP,
        StencilChange::Decrement => glow::DECR_WRAP,
        _ => unknown(),
    }
}

pub(crate) fn unknown() -> ! {
    unreachable!("this crate is released with the HAL, and knows its every variant")
}
