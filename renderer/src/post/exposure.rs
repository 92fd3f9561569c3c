//! Automatic exposure that never leaves the GPU: the frame is reduced to one texel, which the tone map's vertex shader
//! reads.

use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Result, Texture, block, shader_file};
use glam::Vec2;

use crate::Scene;
use crate::shaders::shader;

/// How much longer adapting to the dark takes.
pub const DARK_LAG: f32 = 3.0;
const SUMS: GridKind = GridKind::D2(Format::Rg32f);
const STOPS: GridKind = GridKind::D2(Format::R32f);

block! {
    struct Params { shares: Vec2, pre_exposure_stops: f32, _padding: f32 }
}

/// The state of automatic exposure.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Adaptation {
    /// The exposure that it has reached, in stops.
    pub stops: f32,
    /// The time of the last picture that it saw, in seconds.
    pub time: f64,
}

pub struct Meter {
    /// Meter, reduce and adapt.
    kernels: [Kernel; 3],
    /// The current exposure, then the one to write next.
    stops: [Grid; 2],
    last_time: Option<f64>,
}

impl Meter {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            let base = shader(shader_file!("exposure.wesl"), gpu.capabilities()).block::<Params>();
            let step = |flag, source| base.clone().flag(flag, true).grid("source", source);
            let kernels = [
                gpu.create_kernel(&step("METER", GridKind::D2(Format::Rgba16f)), SUMS)?,
                gpu.create_kernel(&step("REDUCE", SUMS), SUMS)?,
                gpu.create_kernel(&step("ADAPT", SUMS).grid("previous", STOPS), STOPS)?,
            ];
            let mut texel = || gpu.create_grid("exposure", GridDesc::d2(STOPS.format(), [1, 1]));
            Ok(Self { kernels, stops: [texel()?, texel()?], last_time: None })
        })
    }

    /// Adapts to a picture, and returns the texel that holds the exposure in stops.
    pub fn adapt(&mut self, frame: &mut Frame, light: Texture, scene: &Scene, pre_exposure: f32) -> Texture {
        let elapsed = self.last_time.map(|last| (scene.time - last) as f32).filter(|&elapsed| elapsed >= 0.0);
        let share = |lag: f32| elapsed.filter(|_| lag > 0.0).map_or(1.0, |elapsed| 1.0 - (-elapsed / lag).exp());
        let params = Params {
            shares: Vec2::new(share(scene.post.adaptation), share(scene.post.adaptation * DARK_LAG)),
            pre_exposure_stops: pre_exposure.log2(),
            _padding: 0.0,
        };

        let ([meter, reduce, adapt], [previous, next]) = (&self.kernels, self.stops);
        let [fine, coarse] = [32, 4].map(|side| frame.transient(SUMS.format(), [side; 2]));
        frame.kernel("exposure.meter", meter).read(light).write(fine).run(&());
        frame.kernel("exposure.reduce", reduce).read(fine).write(coarse).run(&());
        frame.kernel("exposure.adapt", adapt).read(coarse).read(previous).write(next).run(&params);
        if !scene.stands_alone {
            (self.stops, self.last_time) = ([next, previous], Some(scene.time));
        }
        next.into()
    }

    /// Whether it has seen a picture from before this one.
    pub fn is_following(&self, scene: &Scene) -> bool {
        self.last_time.is_some_and(|last| last <= scene.time)
    }

    pub fn current(&self) -> Texture {
        self.stops[0].into()
    }

    pub fn save(&self, gpu: &mut Gpu) -> Result<Option<Adaptation>> {
        self.last_time.map(|time| Ok(Adaptation { stops: gpu.read_grid(self.stops[0])?[0], time })).transpose()
    }

    pub fn restore(&mut self, gpu: &mut Gpu, adaptation: Option<Adaptation>) -> Result<()> {
        self.last_time = adaptation.map(|saved| saved.time);
        gpu.write_grid(self.stops[0], &[adaptation.map_or(0.0, |saved| saved.stops)])
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.kernels.into_iter().for_each(|kernel| gpu.destroy_pipeline(kernel));
        self.stops.into_iter().for_each(|texel| gpu.destroy_texture(texel));
    }
}
