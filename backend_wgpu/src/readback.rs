//! Copies into a mappable buffer. wgpu pads each row to 256 bytes, which is taken off again here.

use std::sync::{Arc, Mutex, PoisonError};

use diptych_hal::{Error, ErrorKind, ReadSource, Result, Spares};

use crate::convert;
use crate::resources::{self, Resources};

/// A buffer that the CPU reads once the device has filled it.
pub(crate) struct Staging {
    pub buffer: wgpu::Buffer,
    mapped: Arc<Mutex<Option<Result<(), wgpu::BufferAsyncError>>>>,
}

impl Staging {
    pub fn new(device: &wgpu::Device, size: u64) -> Self {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let desc = wgpu::BufferDescriptor { label: Some("readback"), size, usage, mapped_at_creation: false };
        Self { buffer: device.create_buffer(&desc), mapped: Arc::default() }
    }

    pub fn map_after(&self, encoder: &wgpu::CommandEncoder) {
        let mapped = self.mapped.clone();
        let note = move |result| *mapped.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., note);
    }

    /// Gives the bytes to `read` if they have arrived, and leaves the buffer ready for another copy.
    pub fn take<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        let lost = |cause: String| Error::new(ErrorKind::DeviceLost, format_args!("a readback failed: {cause}"));
        let Some(mapped) = self.mapped.lock().unwrap_or_else(PoisonError::into_inner).take() else { return Ok(None) };
        mapped.map_err(|cause| lost(cause.to_string()))?;
        let value = read(&self.buffer.get_mapped_range(..).map_err(|cause| lost(cause.to_string()))?);
        self.buffer.unmap();
        Ok(Some(value))
    }
}

pub(crate) struct Pending {
    staging: Staging,
    pub submission: Option<wgpu::SubmissionIndex>,
    row_bytes: usize,
    stride: usize,
}

impl Pending {
    pub fn start(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        resources: &Resources,
        spares: &mut Spares<Staging>,
        source: ReadSource,
    ) -> Self {
        let mut staging = |size: u64| spares.take(size).unwrap_or_else(|| Staging::new(device, size));
        let mut encoder = device.create_command_encoder(&Default::default());
        let (staging, row_bytes, stride) = match source {
            ReadSource::Buffer(slice) => {
                let (staging, from) = (staging(slice.size.into()), &resources.buffers[slice.buffer]);
                encoder.copy_buffer_to_buffer(from, slice.offset.into(), &staging.buffer, 0, u64::from(slice.size));
                (staging, slice.size, slice.size)
            }
            ReadSource::Texture(texture, level) => {
                let texture = &resources.textures[texture];
                let size = resources::extent(&texture.desc, level);
                let row_bytes = size.width * texture.desc.format.bytes() as u32;
                let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
                let rows = u64::from(size.height) * u64::from(size.depth_or_array_layers);
                let staging = staging(u64::from(stride) * rows);
                let to = wgpu::TexelCopyBufferInfo { buffer: &staging.buffer, layout: resources::rows(stride, size) };
                encoder.copy_texture_to_buffer(texture.level(level), to, size);
                (staging, row_bytes, stride)
            }
            _ => convert::unknown(),
        };
        staging.map_after(&encoder);
        Self {
            staging,
            submission: queue.submit([encoder.finish()]),
            row_bytes: row_bytes as usize,
            stride: stride as usize,
        }
    }

    /// Returns whether they had arrived.
    pub fn append_to(&self, bytes: &mut Vec<u8>) -> Result<bool> {
        let append = |padded: &[u8]| {
            bytes.reserve(padded.len());
            padded.chunks(self.stride).for_each(|row| bytes.extend_from_slice(&row[..self.row_bytes]));
        };
        Ok(self.staging.take(append)?.is_some())
    }

    /// After its bytes were taken.
    pub fn leave(self, spares: &mut Spares<Staging>) {
        spares.keep(self.staging.buffer.size(), self.staging, drop);
    }
}
