//! The groups' data on the device.

use bytemuck::Pod;
use diptych_hal::{BufferDesc, BufferSlice, BufferUsage, Gpu, Result};

/// A write of so many bytes is not worth copying to join it to another.
const LARGE: usize = 16 << 10;

/// A buffer that grows. Writes that follow each other become one.
#[derive(Default)]
pub struct Store {
    slice: Option<BufferSlice>,
    pending: Vec<u8>,
    offset: usize,
}

impl Store {
    /// Returns whether it had to be made anew, and so is empty. With compute, its usage is storage.
    pub fn reserve(&mut self, gpu: &mut Gpu, name: &str, usage: BufferUsage, bytes: usize) -> Result<bool> {
        if self.slice.is_some_and(|own| own.size as usize >= bytes) {
            return Ok(false);
        }
        let spare = if self.slice.is_some() { bytes / 2 } else { bytes / 16 };
        let most = gpu.capabilities().buffer_bytes as usize;
        let size =
            u32::try_from((bytes + spare + 4096).next_multiple_of(1024).min(most).max(bytes)).unwrap_or(u32::MAX);
        self.destroy(gpu);
        let usage = if gpu.capabilities().compute { BufferUsage::Storage } else { usage };
        self.slice = Some(gpu.create_buffer(name, BufferDesc { usage, size })?.slice(0, size));
        Ok(true)
    }

    pub fn slice(&self) -> BufferSlice {
        self.slice.expect("room is reserved before it is used")
    }

    /// It is sent by the next [`flush`](Self::flush) at the latest.
    pub fn write(&mut self, gpu: &mut Gpu, offset: usize, values: &[impl Pod]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        if offset != self.offset + self.pending.len() || bytes.len() >= LARGE || self.pending.len() >= 64 * LARGE {
            self.flush(gpu)?;
            self.offset = offset;
        }
        if bytes.len() >= LARGE {
            return gpu.write_buffer(self.slice().buffer, offset as u32, bytes);
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    pub fn flush(&mut self, gpu: &mut Gpu) -> Result<()> {
        let written = match self.pending.is_empty() {
            true => Ok(()),
            false => gpu.write_buffer(self.slice().buffer, self.offset as u32, &self.pending),
        };
        self.pending.clear();
        written
    }

    pub fn destroy(&mut self, gpu: &mut Gpu) {
        self.slice.take().into_iter().for_each(|own| gpu.destroy_buffer(own.buffer));
        self.pending.clear();
    }
}
