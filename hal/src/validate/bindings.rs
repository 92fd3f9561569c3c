//! Checks a bound resource against what the shader declares.

use super::resource::slice;
use crate::error::{ensure, error};
use crate::gpu::{Registry, TextureRecord};
use crate::{
    Binding, BindingKind, BufferSlice, BufferUsage, Capabilities, Resource, Result, SampleKind, TextureKind,
    TextureUsage, UNIFORM_ALIGNMENT,
};

pub(super) fn binding(
    binding: &Binding,
    resource: Resource,
    registry: &Registry,
    capabilities: &Capabilities,
) -> Result<()> {
    match (binding.kind, resource) {
        (_, Resource::None) => Err(error!(Missing, "nothing is bound to it")),
        (BindingKind::Uniform { size }, Resource::Buffer(range)) => {
            slice(registry, range, |usage| !matches!(usage, BufferUsage::Vertex | BufferUsage::Index), "uniforms")?;
            block(range, size)
        }
        (BindingKind::Storage { size, .. }, Resource::Buffer(range)) => {
            slice(registry, range, |usage| usage == BufferUsage::Storage, "storage")?;
            ensure!(range.size.is_multiple_of(4), Mismatch, "its size {} is not a multiple of 4", range.size);
            block(range, size)
        }
        (BindingKind::Sampler { comparison }, Resource::Sampler(sampler)) => {
            let wanted = if comparison { "with" } else { "without" };
            ensure!(sampler.compare.is_some() == comparison, Mismatch, "it takes a sampler {wanted} a comparison");
            Ok(())
        }
        (BindingKind::Texture { kind, sample, sampler }, Resource::Texture(texture)) => {
            let TextureRecord { name, desc, .. } = registry.texture(texture)?;
            let format = desc.format;
            ensure!(desc.kind == kind, Mismatch, "it takes a {kind:?} texture, but `{name}` is {:?}", desc.kind);
            let fits = match sample {
                SampleKind::Float => !format.is_integer(),
                SampleKind::Uint => format.is_integer(),
                SampleKind::Depth => format.is_depth(),
            };
            ensure!(fits, Mismatch, "it takes {sample:?} texels, but `{name}` is {format:?}");
            let is_plain = kind == TextureKind::D2 && format.is_float32() && sampler.is_none();
            ensure!(
                capabilities.any_vertex_texture || is_plain || !binding.stages.contains(&naga::ShaderStage::Vertex),
                Unsupported,
                "`{name}` is {kind:?} {format:?}, but this target's vertex stage can only load from 2D FP32 textures"
            );
            let filters = !format.is_depth() && (capabilities.float32_filter || !format.is_float32());
            ensure!(
                sample != SampleKind::Float || sampler.is_none() || filters,
                Unsupported,
                "`{name}` is {format:?}, which cannot go through a sampler here; read it with `textureLoad`"
            );
            Ok(())
        }
        (BindingKind::StorageTexture { kind, format }, Resource::Texture(texture) | Resource::Level(texture, _)) => {
            let level = if let Resource::Level(_, level) = resource { Some(level) } else { None };
            let TextureRecord { name, desc, .. } = registry.texture_level(texture, level.unwrap_or(0))?;
            let is_one = if level.is_some() { desc.kind == TextureKind::D2 } else { desc.levels == 1 };
            ensure!(is_one, Mismatch, "it takes a texture of one level, or a level of a 2D one, but is given `{name}`");
            let fits = (desc.kind, desc.format, desc.usage) == (kind, format, TextureUsage::Storage);
            ensure!(fits, Mismatch, "it takes a {kind:?} {format:?} texture with usage Storage, which `{name}` is not");
            Ok(())
        }
        (wanted, _) => Err(error!(Mismatch, "it takes a {}, but is given something else", wanted.noun())),
    }
}

fn block(BufferSlice { offset, size, .. }: BufferSlice, needed: u32) -> Result<()> {
    ensure!(size >= needed, Mismatch, "it takes {needed} bytes, but is given {size}");
    let aligned = offset.is_multiple_of(UNIFORM_ALIGNMENT);
    ensure!(aligned, Mismatch, "its offset {offset} is not a multiple of {UNIFORM_ALIGNMENT}");
    Ok(())
}
