use super::{needs_compute, within_limit};
use crate::error::ensure;
use crate::gpu::Registry;
use crate::{
    BufferDesc, BufferSlice, BufferUsage, Capabilities, Format, Result, TextureDesc, TextureKind, TextureUsage,
};

pub(crate) fn buffer(desc: &BufferDesc, capabilities: &Capabilities) -> Result<()> {
    within_limit("its size in bytes", desc.size, capabilities.buffer_bytes)?;
    ensure!(desc.size > 0 && desc.size.is_multiple_of(4), Mismatch, "its size must be a positive multiple of 4");
    if desc.usage == BufferUsage::Storage {
        needs_compute("a storage buffer", capabilities)?;
    }
    Ok(())
}

pub(crate) fn texture(desc: &TextureDesc, capabilities: &Capabilities) -> Result<()> {
    let TextureDesc { kind, format, size, levels, usage, .. } = *desc;
    ensure!(size.min_element() > 0, Mismatch, "its size {size} has a side of 0");
    let longest = if kind == TextureKind::D3 { size.max_element() } else { size.truncate().max_element() };
    let limit = if kind == TextureKind::D3 { capabilities.texture_layers } else { capabilities.texture_side };
    within_limit("its longest side", longest, limit)?;
    within_limit("its number of layers", size.z, capabilities.texture_layers)?;
    match kind {
        TextureKind::D2 => {
            ensure!(size.z == 1, Mismatch, "a 2D texture has one layer, not {}", size.z);
        }
        TextureKind::Cube => {
            ensure!(size.x == size.y && size.z == 6, Mismatch, "a cube has six square faces, not {size}");
        }
        TextureKind::D3 => {
            ensure!(!format.is_depth(), Unsupported, "a volume cannot hold depth");
        }
        TextureKind::Array => {
            ensure!(capabilities.texture_arrays, Unsupported, "this device or target has no texture arrays");
        }
    }
    if let Some(own) = format.compression() {
        ensure!(capabilities.compression == Some(own), Unsupported, "this device or target has no {own:?} textures");
        let is_plain = (kind, usage) == (TextureKind::D2, TextureUsage::Sampled) && desc.stored_size(0) == size;
        ensure!(is_plain, Unsupported, "a compressed texture is 2D and only sampled, and its sides are multiples of 4");
    }
    let lacks_stencil = format == Format::DepthStencil && !capabilities.stencil;
    ensure!(!lacks_stencil, Unsupported, "this device has no stencil beside a depth of floats");
    let most = longest.ilog2() + 1;
    ensure!((1..=most).contains(&levels), OutOfBounds, "it can have 1 to {most} levels, not {levels}");
    if usage == TextureUsage::Storage {
        needs_compute("a storage texture", capabilities)?;
        ensure!(format.storage_name().is_some(), Unsupported, "compute shaders cannot write {format:?}");
        let is_plain = kind == TextureKind::D2 || levels == 1 && kind != TextureKind::Cube;
        ensure!(is_plain, Unsupported, "a storage texture has no faces, and only a 2D one has levels");
    }
    Ok(())
}

/// A range that the CPU writes or reads.
pub(crate) fn transfer(registry: &Registry, range: BufferSlice) -> Result<()> {
    slice(registry, range, |_| true, "")?;
    let size = range.size;
    ensure!(size > 0 && size.is_multiple_of(4), Mismatch, "{size} bytes to transfer is not a positive multiple of 4");
    Ok(())
}

/// A range that is used as `role`, which its buffer's usage must allow.
pub(super) fn slice(
    registry: &Registry,
    BufferSlice { buffer, offset, size }: BufferSlice,
    allows: impl Fn(BufferUsage) -> bool,
    role: &str,
) -> Result<()> {
    let record = registry.buffer(buffer)?;
    let (name, BufferDesc { usage, size: held }) = (&record.name, record.desc);
    ensure!(allows(usage), Mismatch, "buffer `{name}` has usage {usage:?}, so it cannot hold {role}");
    let end = u64::from(offset) + u64::from(size);
    ensure!(end <= u64::from(held), OutOfBounds, "bytes {offset}..{end} lie outside buffer `{name}`, of {held}");
    ensure!(offset.is_multiple_of(4), Mismatch, "offset {offset} in buffer `{name}` is not a multiple of 4");
    Ok(())
}
