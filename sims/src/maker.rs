//! Frees what a constructor has made on the device, if it fails half way.

use diptych_hal::{
    Buffer, BufferDesc, Gpu, Grid, GridDesc, GridKind, Kernel, Pipeline, PipelineDesc, Result, Shader, Texture,
    TextureDesc,
};

use crate::Error;

/// Makes objects on a device, and remembers them.
pub(crate) struct Maker<'a> {
    /// For all but making: what is made on it directly is not remembered.
    pub gpu: &'a mut Gpu,
    buffers: Vec<Buffer>,
    textures: Vec<Texture>,
    pipelines: Vec<Pipeline>,
}

impl Maker<'_> {
    pub fn buffer(&mut self, name: &str, desc: BufferDesc) -> Result<Buffer> {
        self.gpu.create_buffer(name, desc).inspect(|&own| self.buffers.push(own))
    }

    pub fn texture(&mut self, name: &str, desc: TextureDesc) -> Result<Texture> {
        self.gpu.create_texture(name, desc).inspect(|&own| self.textures.push(own))
    }

    pub fn grid(&mut self, name: &str, desc: GridDesc) -> Result<Grid> {
        self.gpu.create_grid(name, desc).inspect(|&own| self.textures.push(own.into()))
    }

    pub fn pipeline(&mut self, shader: &Shader, desc: &PipelineDesc) -> Result<Pipeline> {
        self.gpu.create_pipeline(shader, desc).inspect(|&own| self.pipelines.push(own))
    }

    pub fn compute_pipeline(&mut self, shader: &Shader) -> Result<Pipeline> {
        self.gpu.create_compute_pipeline(shader).inspect(|&own| self.pipelines.push(own))
    }

    pub fn kernel(&mut self, shader: &Shader, output: GridKind) -> Result<Kernel> {
        self.gpu.create_kernel(shader, output).inspect(|&own| self.pipelines.push(own.into()))
    }
}

/// Frees all that `make` has made if it fails. It must put none of that where it outlives the failure.
pub(crate) fn all_or_nothing<T>(gpu: &mut Gpu, make: impl FnOnce(&mut Maker) -> Result<T, Error>) -> Result<T, Error> {
    let mut maker = Maker { gpu, buffers: Vec::new(), textures: Vec::new(), pipelines: Vec::new() };
    let outcome = make(&mut maker);
    if outcome.is_err() {
        let Maker { gpu, buffers, textures, pipelines } = maker;
        buffers.into_iter().for_each(|own| gpu.destroy_buffer(own));
        textures.into_iter().for_each(|own| gpu.destroy_texture(own));
        pipelines.into_iter().for_each(|own| gpu.destroy_pipeline(own));
    }
    outcome
}

/// Does more work on a simulation that is already whole, and destroys it if that fails.
pub(crate) fn ready_or_destroy<T>(
    gpu: &mut Gpu,
    mut fresh: T,
    destroy: fn(T, &mut Gpu),
    ready: impl FnOnce(&mut T, &mut Gpu) -> Result<(), Error>,
) -> Result<T, Error> {
    match ready(&mut fresh, gpu) {
        Ok(()) => Ok(fresh),
        Err(error) => {
            destroy(fresh, gpu);
            Err(error)
        }
    }
}

#[cfg(test)]
mod tests {
    use diptych_hal::{
        Backend, Capabilities, DeviceInfo, ErrorKind, FrameData, Program, ReadSource, Readback, Target, Timestamps,
    };
    use glam::{UVec3, Vec2, Vec3};

    use super::*;
    use crate::fire::FirePoint;
    use crate::*;

    /// A device that refuses once it has made so many objects.
    struct Cramped(DeviceInfo, u32);

    impl Cramped {
        fn make(&mut self) -> Result<()> {
            self.1 = self.1.checked_sub(1).ok_or_else(|| diptych_hal::Error::new(ErrorKind::OutOfMemory, "full"))?;
            Ok(())
        }
    }

    #[rustfmt::skip]
    impl Backend for Cramped {
        fn info(&self) -> &DeviceInfo { &self.0 }
        fn capabilities(&self) -> Capabilities { Capabilities::MOST }
        fn create_buffer(&mut self, _: Buffer, _: &str, _: &BufferDesc) -> Result<()> { self.make() }
        fn write_buffer(&mut self, _: Buffer, _: u32, _: &[u8]) -> Result<()> { Ok(()) }
        fn destroy_buffer(&mut self, _: Buffer) {}
        fn create_texture(&mut self, _: Texture, _: &str, _: &TextureDesc) -> Result<()> { self.make() }
        fn write_texture(&mut self, _: Texture, _: u32, _: &[u8]) -> Result<()> { Ok(()) }
        fn destroy_texture(&mut self, _: Texture) {}
        fn create_render_pipeline(&mut self, _: Pipeline, _: &Program, _: &PipelineDesc) -> Result<()> { self.make() }
        fn create_compute_pipeline(&mut self, _: Pipeline, _: &Program) -> Result<()> { self.make() }
        fn destroy_pipeline(&mut self, _: Pipeline) {}
        fn submit(&mut self, _: &FrameData, _: bool) -> Result<()> { Ok(()) }
        fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> { Ok(None) }
        fn finish(&mut self) -> Result<()> { Ok(()) }
        fn start_readback(&mut self, _: Readback, _: ReadSource) -> Result<()> { Ok(()) }
        fn take_readback(&mut self, _: Readback, _: bool, _: &mut Vec<u8>) -> Result<bool> { Ok(false) }
    }

    /// Has each of its objects refused in turn, until all are made.
    fn leaves_nothing<T>(make: impl Fn(&mut Gpu) -> Result<T, Error>) {
        for target in [Target::native(), Target::portable()] {
            for room in 0.. {
                let [backend, api, name] = ["none", "no API", "a cramped device"].map(String::from);
                let device = Cramped(DeviceInfo { backend, api, name, software: true }, room);
                let mut gpu = Gpu::new(Box::new(device), target.clone());
                let Err(error) = make(&mut gpu) else { break };
                assert!(matches!(&error, Error::Gpu(own) if own.kind() == ErrorKind::OutOfMemory), "{error}");
                let mut left = gpu.holdings();
                left.retain(|own| own.name != "frame data" && !own.name.starts_with("transient"));
                assert_eq!((left, gpu.usage().pipelines), (Vec::new(), 0), "with room for {room}");
            }
        }
    }

    #[test]
    fn a_constructor_that_fails_half_way_leaves_nothing_on_the_device() {
        let space = GeometrySettings { bricks: UVec3::splat(8), ..Default::default() };
        let geometry = Geometry::new(&mut Gpu::dry_run(Target::native()), space.clone()).unwrap();
        leaves_nothing(|gpu| Geometry::new(gpu, space.clone()));
        leaves_nothing(|gpu| Water::new(gpu, "a", WaterSettings::default()));
        leaves_nothing(|gpu| Puddles::new(gpu, PuddleSettings::default()));
        leaves_nothing(|gpu| Snow::new(gpu, SnowSettings { cells: 8, ..Default::default() }));
        leaves_nothing(|gpu| Fog::new(gpu, FogSettings::default()));
        leaves_nothing(|gpu| Ocean::new(gpu, OceanSettings { cells: 32, ..Default::default() }));
        leaves_nothing(|gpu| Wind::new(gpu, &geometry, WindSettings { cells: UVec3::splat(16), ..Default::default() }));
        leaves_nothing(|gpu| Fire::new(gpu, FireSettings::default(), vec![FirePoint::new(Vec3::ZERO, 1.0)]));
        leaves_nothing(|gpu| Grass::new(gpu, GrassSettings { size: Vec2::ONE, ..Default::default() }, &[]));
        leaves_nothing(|gpu| Shower::new(gpu, "rain", ParticleSettings::default()));
        leaves_nothing(|gpu| Debris::new(gpu, &geometry, "a", DebrisSettings::default(), None));
    }
}
