//! Copies from the device to the CPU, blocking or polled.

use slotmap::SlotMap;

use super::Gpu;
use crate::error::ensure;
use crate::{
    BufferSlice, Format, GridDesc, GridKind, Kernel, ReadSource, Readback, Result, Shader, Texture, TextureKind,
    shader_file, validate,
};

#[derive(Default)]
pub(super) struct Readbacks {
    pending: SlotMap<Readback, ()>,
    copy_depth: Option<Kernel>,
}

impl Gpu {
    /// The texels of a texture's first level, as [`ReadSource::Texture`] lays them out. Waits for the device.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `Unsupported` if it is compressed, has a stencil or is depth that is not 2D,
    /// and in a dry run.
    pub fn read_texture(&mut self, texture: Texture) -> Result<Vec<u8>> {
        let readback = self.start_readback(ReadSource::Texture(texture, 0))?;
        self.wait_readback(readback)
    }

    /// The texels of a texture's first level as one float per channel, top row first. Waits for the device.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `Unsupported` if it is compressed, has a stencil or is depth that is not 2D,
    /// and in a dry run.
    pub fn read_floats(&mut self, texture: Texture) -> Result<Vec<f32>> {
        Ok(self.texture(texture)?.format.decode(&self.read_texture(texture)?))
    }

    /// The bytes of part of a buffer. Waits for the device.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `OutOfBounds` if the range lies outside it; `Mismatch` if the range is empty
    /// or not in multiples of 4; `Unsupported` in a dry run.
    pub fn read_buffer(&mut self, slice: BufferSlice) -> Result<Vec<u8>> {
        let readback = self.start_readback(ReadSource::Buffer(slice))?;
        self.wait_readback(readback)
    }

    /// Starts a copy of what the frames submitted so far leave in `source`. Later frames do not change it.
    ///
    /// # Errors
    /// `StaleHandle`, `OutOfBounds` or `Mismatch` for a bad handle, range or level; `OverLimit` past 2 GB on OpenGL;
    /// `Unsupported` for compression, a stencil, depth other than level 0 of a 2D texture, or a dry run.
    pub fn start_readback(&mut self, source: ReadSource) -> Result<Readback> {
        match source {
            ReadSource::Buffer(slice) => validate::transfer(&self.registry, slice)?,
            ReadSource::Texture(texture, level) => {
                let format = self.registry.texture_level(texture, level)?.desc.format;
                ensure!(format.compression().is_none(), Unsupported, "a compressed texture cannot be read back");
                ensure!(format != Format::DepthStencil, Unsupported, "a texture with a stencil cannot be read back");
                if format == Format::Depth32f {
                    return self.aside(|gpu| gpu.start_depth_readback(texture, level));
                }
            }
        }
        let readback = self.readbacks.pending.insert(());
        self.backend.start_readback(readback, source).inspect_err(|_| _ = self.readbacks.pending.remove(readback))?;
        Ok(readback)
    }

    /// The bytes of a readback if they have arrived, which ends it. Never waits.
    ///
    /// # Errors
    /// `StaleHandle` if the readback has ended. An error from the driver ends it.
    pub fn poll_readback(&mut self, readback: Readback) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        Ok(self.take_readback(readback, false, &mut bytes)?.then_some(bytes))
    }

    /// The bytes of a readback, which ends it. Waits only if they have not arrived.
    ///
    /// # Errors
    /// `StaleHandle` if the readback has ended. An error from the driver ends it.
    pub fn wait_readback(&mut self, readback: Readback) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.append_readback(readback, &mut bytes).map(|()| bytes)
    }

    /// Appends the bytes of a readback to a list, which ends it, for a caller that reads in every frame and keeps its
    /// room. Waits only if they have not arrived.
    ///
    /// # Errors
    /// `StaleHandle` if the readback has ended. An error from the driver ends it.
    pub fn append_readback(&mut self, readback: Readback, bytes: &mut Vec<u8>) -> Result<()> {
        ensure!(self.take_readback(readback, true, bytes)?, Driver, "the device ended a readback without data");
        Ok(())
    }

    fn take_readback(&mut self, readback: Readback, wait: bool, bytes: &mut Vec<u8>) -> Result<bool> {
        ensure!(self.readbacks.pending.contains_key(readback), StaleHandle, "a readback is used after it ended");
        let taken = self.backend.take_readback(readback, wait, bytes);
        if taken != Ok(false) {
            self.readbacks.pending.remove(readback);
        }
        taken
    }

    /// ES cannot read depth, so it goes through a colour texture on every backend.
    fn start_depth_readback(&mut self, depth: Texture, level: u32) -> Result<Readback> {
        let desc = self.texture(depth)?;
        ensure!(desc.kind == TextureKind::D2 && level == 0, Unsupported, "only level 0 of 2D depth can be read back");
        let kernel = match self.readbacks.copy_depth {
            Some(kernel) => kernel,
            None => {
                let shader = Shader::new(shader_file!("copy_depth.wgsl")).grid("depth", GridKind::D2(desc.format));
                let kernel = self.create_kernel(&shader, GridKind::D2(Format::R32f))?;
                *self.readbacks.copy_depth.insert(kernel)
            }
        };
        let copy = self.create_grid("depth readback", GridDesc::d2(Format::R32f, desc.size.truncate()))?;
        let mut frame = self.frame();
        frame.kernel("readback.depth", &kernel).read(depth).write(copy).run(&());
        let readback = frame.submit().and_then(|()| self.start_readback(ReadSource::Texture(copy.into(), 0)));
        self.destroy_texture(copy);
        readback
    }
}
