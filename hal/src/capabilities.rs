use serde::{Deserialize, Serialize};

use crate::{Compression, Format, TextureUsage};

/// How the HDR textures that materials sample are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HdrStorage {
    /// RGBA8, with extra brightness in alpha.
    HdrAlpha,
    /// Half floats.
    Fp16,
}

/// What a device can do. Code above the HAL reads this, and never asks which backend it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// Compute passes, storage buffers and textures, and indirect draws.
    pub compute: bool,
    /// Whether one command can make many indirect draws, each from any instance on. Only with compute.
    pub multi_draw: bool,
    /// The compressed textures that it can sample.
    pub compression: Option<Compression>,
    /// Whether FP32 textures can go through a sampler; without it, use `textureLoad`.
    pub float32_filter: bool,
    /// Whether FP32 targets can be blended.
    pub float32_blend: bool,
    /// Whether it has [`Format::DepthStencil`].
    pub stencil: bool,
    /// Whether textures can be arrays.
    pub texture_arrays: bool,
    /// Whether a vertex shader can read any texture; without it, it can only load from 2D FP32 ones.
    pub any_vertex_texture: bool,
    /// Whether depth reaches its buffer unscaled, so that reversed depth keeps its precision far away.
    pub exact_depth: bool,
    /// How sampled HDR textures are stored.
    pub hdr_storage: HdrStorage,
    /// The longest side of a 2D texture or cube face, in texels.
    pub texture_side: u32,
    /// The longest side of a volume in texels, and the most layers of an array.
    pub texture_layers: u32,
    /// Textures per shader.
    pub samplers: u32,
    /// Textures that a shader's vertex stage reads.
    pub vertex_textures: u32,
    /// Vertex attributes per pipeline.
    pub attributes: u32,
    /// Values passed from the vertex to the fragment stage, each of up to a `vec4`.
    pub varyings: u32,
    /// Colour attachments per pass.
    pub color_targets: u32,
    /// The threads of a compute shader's workgroup.
    pub workgroup_threads: u32,
    /// The size of one uniform block in bytes.
    pub uniform_bytes: u32,
    /// The size of one buffer in bytes.
    pub buffer_bytes: u32,
    /// The size of all the uniform blocks of a vertex stage, in `vec4`s.
    pub vertex_uniforms: u32,
    /// The size of all the uniform blocks of a fragment stage, in `vec4`s.
    pub fragment_uniforms: u32,
    /// The size of all buffers and textures, in megabytes of 2²⁰ bytes.
    pub memory_mb: u32,
    #[doc(hidden)]
    pub _more: (),
}

impl Capabilities {
    /// What no device exceeds. A backend starts from this, and lowers what its driver does.
    pub const MOST: Self = Self {
        compute: true,
        multi_draw: true,
        compression: Some(Compression::Bc7),
        float32_filter: true,
        float32_blend: true,
        stencil: true,
        texture_arrays: true,
        any_vertex_texture: true,
        exact_depth: true,
        hdr_storage: HdrStorage::Fp16,
        texture_side: 1 << 16,
        texture_layers: 1 << 16,
        samplers: u32::MAX,
        vertex_textures: u32::MAX,
        attributes: u32::MAX,
        varyings: u32::MAX,
        color_targets: u32::MAX,
        workgroup_threads: u32::MAX,
        uniform_bytes: u32::MAX,
        buffer_bytes: 1 << 30,
        vertex_uniforms: u32::MAX,
        fragment_uniforms: u32::MAX,
        memory_mb: u32::MAX,
        _more: (),
    };

    /// The usage that lets kernels write this format in the fastest way the device has.
    pub(crate) fn kernel_usage(&self, format: Format) -> TextureUsage {
        if self.compute && format.storage_name().is_some() { TextureUsage::Storage } else { TextureUsage::Target }
    }
}
