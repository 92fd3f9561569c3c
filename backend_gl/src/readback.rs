//! Copies into a pixel buffer behind a fence, so that asking never stalls.
//!
//! ES promises to read only four channels of bytes, floats or integers, so every texture is read that way on both
//! APIs and narrowed on the CPU.

use diptych_hal::{Error, ErrorKind, Format, ReadSource, Result};
use glow::{HasContext, PixelPackData};

use crate::capabilities::Features;
use crate::resources::Resources;
use crate::state::State;
use crate::{convert, driver_error, lost};

const WAIT_NANOSECONDS: i32 = 1_000_000_000;

pub(crate) struct Pending {
    staging: glow::Buffer,
    bytes: i32,
    fence: glow::Fence,
    /// The texture's own format; absent for a buffer.
    format: Option<Format>,
}

fn widened(format: Format) -> Format {
    match format.channel_bytes() {
        1 => Format::Rgba8,
        _ if format.is_integer() => Format::Rgba32u,
        _ => Format::Rgba32f,
    }
}

impl Pending {
    pub fn start(gl: &glow::Context, state: &mut State, resources: &mut Resources, source: ReadSource) -> Result<Self> {
        let (bytes, format) = match source {
            ReadSource::Buffer(slice) => (slice.size as usize, None),
            ReadSource::Texture(texture, level) => {
                let desc = resources.textures[texture].1;
                (desc.level_bytes(level) / desc.format.bytes() * widened(desc.format).bytes(), Some(desc.format))
            }
            _ => convert::unknown(),
        };
        let bytes = i32::try_from(bytes).map_err(|_| Error::new(ErrorKind::OverLimit, "a readback is over 2 GB"))?;
        unsafe {
            let spare = resources.staging.take(bytes as u64);
            let staging = spare.map_or_else(|| gl.create_buffer(), Ok).map_err(driver_error)?;
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(staging));
            if spare.is_none() {
                gl.buffer_data_size(glow::PIXEL_PACK_BUFFER, bytes, glow::STREAM_READ);
            }
            match source {
                ReadSource::Buffer(slice) => {
                    gl.bind_buffer(glow::COPY_READ_BUFFER, Some(resources.buffers[slice.buffer].0));
                    gl.copy_buffer_sub_data(
                        glow::COPY_READ_BUFFER,
                        glow::PIXEL_PACK_BUFFER,
                        slice.offset as i32,
                        0,
                        bytes,
                    );
                }
                ReadSource::Texture(texture, level) => {
                    let desc = resources.textures[texture].1;
                    let (size, (_, format, ty)) = (desc.level_size(level), convert::format(widened(desc.format)));
                    resources.each_layer(gl, state, texture, level, |layer| {
                        let to = PixelPackData::BufferOffset(bytes as u32 / size.z * layer);
                        gl.read_pixels(0, 0, size.x as i32, size.y as i32, format, ty, to);
                    })?;
                }
                _ => convert::unknown(),
            }
            let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).map_err(driver_error)?;
            gl.flush();
            Ok(Self { staging, bytes, fence, format })
        }
    }

    pub fn arrived(&self, gl: &glow::Context, features: &Features, wait: bool) -> Result<bool> {
        loop {
            match unsafe { gl.client_wait_sync(self.fence, 0, if wait { WAIT_NANOSECONDS } else { 0 }) } {
                glow::TIMEOUT_EXPIRED if wait && features.was_reset() => return Err(lost()),
                glow::TIMEOUT_EXPIRED if wait => {}
                glow::TIMEOUT_EXPIRED => return Ok(false),
                glow::WAIT_FAILED => return Err(lost()),
                _ => return Ok(true),
            }
        }
    }

    pub fn delete(self, gl: &glow::Context) {
        unsafe { gl.delete_sync(self.fence) };
        unsafe { gl.delete_buffer(self.staging) };
    }

    pub fn take(self, gl: &glow::Context, resources: &mut Resources, bytes: &mut Vec<u8>) -> Result<()> {
        unsafe {
            gl.delete_sync(self.fence);
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(self.staging));
            let mapped = gl.map_buffer_range(glow::PIXEL_PACK_BUFFER, 0, self.bytes, glow::MAP_READ_BIT);
            if mapped.is_null() {
                gl.delete_buffer(self.staging);
                return Err(driver_error("the driver did not map a readback".into()));
            }
            let wide = std::slice::from_raw_parts(mapped, self.bytes as usize);
            match self.format.filter(|&own| own.bytes() != widened(own).bytes()) {
                Some(format) => narrow(wide, format, bytes),
                None => bytes.extend_from_slice(wide),
            }
            gl.unmap_buffer(glow::PIXEL_PACK_BUFFER);
            resources.staging.keep(self.bytes as u64, self.staging, |own| gl.delete_buffer(own));
            Ok(())
        }
    }
}

fn narrow(wide: &[u8], format: Format, bytes: &mut Vec<u8>) {
    let (read, start) = (widened(format), bytes.len());
    let kept_bytes = format.channels() * read.channel_bytes();
    wide.chunks(read.bytes()).for_each(|texel| bytes.extend_from_slice(&texel[..kept_bytes]));
    if format.channel_bytes() == 2 {
        let halves = format.encode(&read.decode(&bytes[start..]));
        bytes.splice(start.., halves);
    }
}
