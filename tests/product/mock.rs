//! A backend that draws nothing, and that tests can watch and feed.

use std::cell::Cell;
use std::rc::Rc;

use diptych::hal::*;

pub struct Mock {
    pub info: DeviceInfo,
    pub capabilities: Capabilities,
    /// What its clock gives.
    pub readings: Vec<Timestamps>,
    /// The buffer of static instances, and the bytes that have gone to it.
    pub instances: Buffer,
    pub instance_bytes: Rc<Cell<usize>>,
    /// The buffers and textures that it makes before it runs out of memory.
    pub room: usize,
}

impl Mock {
    pub fn like(gpu: &Gpu) -> Self {
        let (readings, instances, instance_bytes) = Default::default();
        Self {
            info: gpu.info().clone(),
            capabilities: *gpu.capabilities(),
            readings,
            instances,
            instance_bytes,
            room: usize::MAX,
        }
    }

    fn allocate(&mut self) -> Result<()> {
        self.room =
            self.room.checked_sub(1).ok_or_else(|| Error::new(ErrorKind::OutOfMemory, "it is out of memory"))?;
        Ok(())
    }
}

#[rustfmt::skip]
impl Backend for Mock {
    fn info(&self) -> &DeviceInfo { &self.info }
    fn capabilities(&self) -> Capabilities { self.capabilities }
    fn create_buffer(&mut self, own: Buffer, name: &str, _: &BufferDesc) -> Result<()> { if name == "static instances" { self.instances = own } self.allocate() }
    fn write_buffer(&mut self, own: Buffer, _: u32, bytes: &[u8]) -> Result<()> { self.instance_bytes.update(|sum| sum + if own == self.instances { bytes.len() } else { 0 }); Ok(()) }
    fn destroy_buffer(&mut self, _: Buffer) {}
    fn create_texture(&mut self, _: Texture, _: &str, _: &TextureDesc) -> Result<()> { self.allocate() }
    fn write_texture(&mut self, _: Texture, _: u32, _: &[u8]) -> Result<()> { Ok(()) }
    fn destroy_texture(&mut self, _: Texture) {}
    fn create_render_pipeline(&mut self, _: Pipeline, _: &Program, _: &PipelineDesc) -> Result<()> { Ok(()) }
    fn create_compute_pipeline(&mut self, _: Pipeline, _: &Program) -> Result<()> { Ok(()) }
    fn destroy_pipeline(&mut self, _: Pipeline) {}
    fn submit(&mut self, _: &FrameData, _: bool) -> Result<()> { Ok(()) }
    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> { Ok(self.readings.pop()) }
    fn finish(&mut self) -> Result<()> { Ok(()) }
    fn start_readback(&mut self, _: Readback, _: ReadSource) -> Result<()> { Ok(()) }
    fn take_readback(&mut self, _: Readback, _: bool, _: &mut Vec<u8>) -> Result<bool> { Ok(false) }
}
