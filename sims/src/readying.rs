//! Leaves nothing on the device when a simulation cannot be made ready.

use diptych_hal::Gpu;

use crate::Error;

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
        Backend, Buffer, BufferDesc, Capabilities, DeviceInfo, ErrorKind, FrameData, Pipeline, PipelineDesc, Program,
        ReadSource, Readback, Result, Target, Texture, TextureDesc, Timestamps,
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
                let device = Cramped(DeviceInfo { backend, api, name, software: true, _more: () }, room);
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
