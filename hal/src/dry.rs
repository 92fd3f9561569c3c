//! A backend with no device.

use slotmap::SecondaryMap;

use crate::{
    Backend, Buffer, BufferDesc, Capabilities, DeviceInfo, FrameData, Gpu, Pipeline, PipelineDesc, Program, ReadSource,
    Readback, Result, Target, Texture, TextureDesc, Timestamps,
};

struct Dry {
    info: DeviceInfo,
    textures: SecondaryMap<Texture, TextureDesc>,
    /// The bytes of each.
    readbacks: SecondaryMap<Readback, usize>,
}

impl Gpu {
    /// A device that draws nothing, and reads back zeros. All is validated, so it finds breaches of a target's limits.
    pub fn dry_run(target: Target) -> Self {
        let [backend, api, name] = ["none", "no API", "a dry run"].map(String::from);
        let info = DeviceInfo { backend, api, name, software: true, _more: () };
        Self::new(Box::new(Dry { info, textures: SecondaryMap::new(), readbacks: SecondaryMap::new() }), target)
    }

    /// Whether it is a [`dry_run`](Self::dry_run).
    pub fn is_dry(&self) -> bool {
        self.has_backend::<Dry>()
    }
}

#[rustfmt::skip]
impl Backend for Dry {
    fn info(&self) -> &DeviceInfo { &self.info }
    fn capabilities(&self) -> Capabilities { Capabilities::MOST }
    fn create_buffer(&mut self, _: Buffer, _: &str, _: &BufferDesc) -> Result<()> { Ok(()) }
    fn write_buffer(&mut self, _: Buffer, _: u32, _: &[u8]) -> Result<()> { Ok(()) }
    fn destroy_buffer(&mut self, _: Buffer) {}
    fn create_texture(&mut self, own: Texture, _: &str, desc: &TextureDesc) -> Result<()> { self.textures.insert(own, *desc); Ok(()) }
    fn write_texture(&mut self, _: Texture, _: u32, _: &[u8]) -> Result<()> { Ok(()) }
    fn destroy_texture(&mut self, _: Texture) {}
    fn create_render_pipeline(&mut self, _: Pipeline, _: &Program, _: &PipelineDesc) -> Result<()> { Ok(()) }
    fn create_compute_pipeline(&mut self, _: Pipeline, _: &Program) -> Result<()> { Ok(()) }
    fn destroy_pipeline(&mut self, _: Pipeline) {}
    fn submit(&mut self, _: &FrameData, _: bool) -> Result<()> { Ok(()) }
    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> { Ok(None) }
    fn finish(&mut self) -> Result<()> { Ok(()) }

    fn start_readback(&mut self, readback: Readback, source: ReadSource) -> Result<()> {
        let bytes = match source {
            ReadSource::Buffer(slice) => slice.size as usize,
            ReadSource::Texture(texture, level) => self.textures[texture].level_bytes(level),
        };
        self.readbacks.insert(readback, bytes);
        Ok(())
    }

    fn take_readback(&mut self, readback: Readback, _: bool, bytes: &mut Vec<u8>) -> Result<bool> {
        bytes.resize(bytes.len() + self.readbacks.remove(readback).unwrap_or(0), 0);
        Ok(true)
    }
}
