use half::f16;

/// A way to keep 4×4 texels of RGBA in 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// BC7, which desktops have.
    Bc7,
    /// ETC2 with alpha, which phones and OpenGL ES have.
    Etc2,
}

/// The layout of a texel. Every backend can sample, draw to and read back each of these, but for the compressed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One 8-bit channel, from 0 to 1.
    R8,
    /// Two 8-bit channels, from 0 to 1.
    Rg8,
    /// Four 8-bit channels, from 0 to 1.
    Rgba8,
    /// Four 8-bit channels, with colour stored as sRGB; shaders and blending see linear values.
    Rgba8Srgb,
    /// One 16-bit float.
    R16f,
    /// Two 16-bit floats.
    Rg16f,
    /// Four 16-bit floats.
    Rgba16f,
    /// One 32-bit float.
    R32f,
    /// Two 32-bit floats.
    Rg32f,
    /// Four 32-bit floats.
    Rgba32f,
    /// One 32-bit unsigned integer.
    R32u,
    /// Four 32-bit unsigned integers.
    Rgba32u,
    /// Depth from 0 to 1, as a 32-bit float.
    Depth32f,
    /// Depth as a 32-bit float, and 8 bits of stencil, which a clear sets to 0. Shaders can load its depth; it cannot
    /// be read back.
    DepthStencil,
    /// For sampled 2D textures whose sides are multiples of 4, where the [capabilities](crate::Capabilities::compression) have it.
    Compressed(Compression),
    /// Like [`Compressed`](Self::Compressed), with colour stored as sRGB; shaders see linear values.
    CompressedSrgb(Compression),
}

impl Format {
    /// Every colour format.
    pub const COLOR: &[Self] = &{
        use Format::*;
        [R8, Rg8, Rgba8, Rgba8Srgb, R16f, Rg16f, Rgba16f, R32f, Rg32f, Rgba32f, R32u, Rgba32u]
    };

    /// The number of channels.
    pub fn channels(self) -> usize {
        use Format::*;
        match self {
            R8 | R16f | R32f | R32u | Depth32f | DepthStencil => 1,
            Rg8 | Rg16f | Rg32f => 2,
            Rgba8 | Rgba8Srgb | Rgba16f | Rgba32f | Rgba32u | Compressed(_) | CompressedSrgb(_) => 4,
        }
    }

    /// The size of one channel in bytes.
    pub fn channel_bytes(self) -> usize {
        use Format::*;
        match self {
            R8 | Rg8 | Rgba8 | Rgba8Srgb | Compressed(_) | CompressedSrgb(_) => 1,
            R16f | Rg16f | Rgba16f => 2,
            R32f | Rg32f | Rgba32f | R32u | Rgba32u | Depth32f | DepthStencil => 4,
        }
    }

    /// The size of one texel in bytes.
    pub fn bytes(self) -> usize {
        if self.compression().is_some() { 1 } else { self.channels() * self.channel_bytes() }
    }

    /// How it is compressed, if it is.
    pub fn compression(self) -> Option<Compression> {
        if let Self::Compressed(own) | Self::CompressedSrgb(own) = self { Some(own) } else { None }
    }

    /// The texels along a side of what is stored as one.
    pub fn block_side(self) -> u32 {
        if self.compression().is_some() { 4 } else { 1 }
    }

    /// Whether it is attached as depth.
    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth32f | Self::DepthStencil)
    }

    /// Whether shaders see unsigned integers.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::R32u | Self::Rgba32u)
    }

    /// Whether this is an FP32 colour format, which not every device can filter or blend.
    pub fn is_float32(self) -> bool {
        matches!(self, Self::R32f | Self::Rg32f | Self::Rgba32f)
    }

    /// WGSL's name for the format, if compute shaders can write it.
    pub fn storage_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Rgba8 => "rgba8unorm",
            Self::Rgba16f => "rgba16float",
            Self::R32f => "r32float",
            Self::Rg32f => "rg32float",
            Self::Rgba32f => "rgba32float",
            Self::R32u => "r32uint",
            Self::Rgba32u => "rgba32uint",
            _ => return None,
        })
    }

    /// Packs one value per channel into texels. 8-bit channels take 0 to 1, with no sRGB conversion.
    pub fn encode(self, values: &[f32]) -> Vec<u8> {
        let values = values.iter().copied();
        match self.channel_bytes() {
            1 => values.map(|value| (value * 255.0).round() as u8).collect(),
            2 => values.flat_map(|value| f16::from_f32(value).to_ne_bytes()).collect(),
            _ if self.is_integer() => values.flat_map(|value| (value as u32).to_ne_bytes()).collect(),
            _ => values.flat_map(f32::to_ne_bytes).collect(),
        }
    }

    /// Unpacks texels into one value per channel: the inverse of [`encode`](Self::encode).
    pub fn decode(self, texels: &[u8]) -> Vec<f32> {
        match self.channel_bytes() {
            1 => texels.iter().map(|&byte| f32::from(byte) / 255.0).collect(),
            2 => texels.as_chunks().0.iter().map(|&bytes| f16::from_ne_bytes(bytes).to_f32()).collect(),
            _ if self.is_integer() => texels.as_chunks().0.iter().map(|&b| u32::from_ne_bytes(b) as f32).collect(),
            _ => texels.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect(),
        }
    }
}
