//! The HAL's enumerations as wgpu's.

// The HAL's enums may grow, so the compiler wants a wildcard. This reports a variant that falls into one.
#![warn(clippy::wildcard_enum_match_arm)]

use diptych_hal::{
    Attribute, Blend, Compare, Compression, Cull, Filter, Format, IndexFormat, Sampler, StencilChange, TextureKind,
    Topology, Wrap,
};
use wgpu::{BlendFactor, BlendOperation, TextureFormat, TextureViewDimension, VertexFormat};

pub(crate) fn format(format: Format) -> TextureFormat {
    match format {
        Format::R8 => TextureFormat::R8Unorm,
        Format::Rg8 => TextureFormat::Rg8Unorm,
        Format::Rgba8 => TextureFormat::Rgba8Unorm,
        Format::Rgba8Srgb => TextureFormat::Rgba8UnormSrgb,
        Format::R16f => TextureFormat::R16Float,
        Format::Rg16f => TextureFormat::Rg16Float,
        Format::Rgba16f => TextureFormat::Rgba16Float,
        Format::R32f => TextureFormat::R32Float,
        Format::Rg32f => TextureFormat::Rg32Float,
        Format::Rgba32f => TextureFormat::Rgba32Float,
        Format::R32u => TextureFormat::R32Uint,
        Format::Rgba32u => TextureFormat::Rgba32Uint,
        Format::Depth32f => TextureFormat::Depth32Float,
        Format::DepthStencil => TextureFormat::Depth32FloatStencil8,
        Format::Compressed(Compression::Bc7) => TextureFormat::Bc7RgbaUnorm,
        Format::CompressedSrgb(Compression::Bc7) => TextureFormat::Bc7RgbaUnormSrgb,
        Format::Compressed(Compression::Etc2) => TextureFormat::Etc2Rgba8Unorm,
        Format::CompressedSrgb(Compression::Etc2) => TextureFormat::Etc2Rgba8UnormSrgb,
        Format::Compressed(_) | Format::CompressedSrgb(_) => unknown(),
        _ => unknown(),
    }
}

pub(crate) fn view_dimension(kind: TextureKind) -> TextureViewDimension {
    match kind {
        TextureKind::D2 => TextureViewDimension::D2,
        TextureKind::Array => TextureViewDimension::D2Array,
        TextureKind::Cube => TextureViewDimension::Cube,
        TextureKind::D3 => TextureViewDimension::D3,
        _ => unknown(),
    }
}

pub(crate) fn attribute(attribute: Attribute) -> VertexFormat {
    match attribute {
        Attribute::F32 => VertexFormat::Float32,
        Attribute::F32x2 => VertexFormat::Float32x2,
        Attribute::F32x3 => VertexFormat::Float32x3,
        Attribute::F32x4 => VertexFormat::Float32x4,
        Attribute::U32 => VertexFormat::Uint32,
        Attribute::U32x2 => VertexFormat::Uint32x2,
        Attribute::U8x4 => VertexFormat::Uint8x4,
        Attribute::Unorm8x4 => VertexFormat::Unorm8x4,
        Attribute::Unorm16x4 => VertexFormat::Unorm16x4,
        Attribute::Snorm16x4 => VertexFormat::Snorm16x4,
        _ => unknown(),
    }
}

pub(crate) fn index_format(format: IndexFormat) -> wgpu::IndexFormat {
    match format {
        IndexFormat::U16 => wgpu::IndexFormat::Uint16,
        IndexFormat::U32 => wgpu::IndexFormat::Uint32,
    }
}

pub(crate) fn topology(topology: Topology) -> wgpu::PrimitiveTopology {
    match topology {
        Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
        Topology::Lines => wgpu::PrimitiveTopology::LineList,
        Topology::Points => wgpu::PrimitiveTopology::PointList,
        _ => unknown(),
    }
}

pub(crate) fn cull(cull: Cull) -> Option<wgpu::Face> {
    match cull {
        Cull::None => None,
        Cull::Back => Some(wgpu::Face::Back),
        Cull::Front => Some(wgpu::Face::Front),
    }
}

pub(crate) fn compare(compare: Compare) -> wgpu::CompareFunction {
    match compare {
        Compare::Less => wgpu::CompareFunction::Less,
        Compare::LessEqual => wgpu::CompareFunction::LessEqual,
        Compare::Equal => wgpu::CompareFunction::Equal,
        Compare::GreaterEqual => wgpu::CompareFunction::GreaterEqual,
        Compare::Greater => wgpu::CompareFunction::Greater,
        Compare::Always => wgpu::CompareFunction::Always,
        _ => unknown(),
    }
}

pub(crate) fn blend(blend: Blend) -> Option<wgpu::BlendState> {
    let (operation, src_factor, dst_factor) = match blend {
        Blend::Replace => return None,
        Blend::Over => (BlendOperation::Add, BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        Blend::Add => (BlendOperation::Add, BlendFactor::One, BlendFactor::One),
        Blend::Multiply => (BlendOperation::Add, BlendFactor::Dst, BlendFactor::Zero),
        Blend::Max => (BlendOperation::Max, BlendFactor::One, BlendFactor::One),
        _ => unknown(),
    };
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation };
    Some(wgpu::BlendState { color: component, alpha: component })
}

pub(crate) fn sampler(sampler: Sampler) -> wgpu::SamplerDescriptor<'static> {
    let filter = |filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => unknown(),
    });
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter: match sampler.mip {
            Filter::Nearest => wgpu::MipmapFilterMode::Nearest,
            Filter::Linear => wgpu::MipmapFilterMode::Linear,
        },
        compare: sampler.compare.map(compare),
        ..Default::default()
    }
}

pub(crate) fn stencil_change(change: StencilChange) -> wgpu::StencilOperation {
    match change {
        StencilChange::Keep => wgpu::StencilOperation::Keep,
        StencilChange::Zero => wgpu::StencilOperation::Zero,
        StencilChange::Increment => wgpu::StencilOperation::IncrementWrap,
        StencilChange::Decrement => wgpu::StencilOperation::DecrementWrap,
        _ => unknown(),
    }
}

pub(crate) fn unknown() -> ! {
    unreachable!("this crate is released with the HAL, and knows its every variant")
}
