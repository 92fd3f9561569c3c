//! A map of ground fog: particles draw into it, a wind scrolls it, and bodies blow it clear.

mod settings;

use std::f32::consts::PI;

use diptych_assets::{Capsule, Field};
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Pipeline, block, shader_file};
use glam::{IVec2, UVec2, Vec2, Vec3};
pub use settings::FogSettings;

use crate::particles::Particles;
use crate::source::Burst;
use crate::stamp::{self, Area, Stamp};
use crate::state::Twins;
use crate::{Body, Error, STEP, Simulation};

const PUFFS: u32 = 384;
/// The seconds that a bank lasts.
const LIFE: f32 = 9.0;
/// The radius of the largest bank, as a share of the map's side.
const LARGEST: f32 = 0.12;
/// The mean of a bank's two radii multiplied, as a share of the largest squared: see `puff.wesl`.
const MEAN_AREA: f32 = 0.3 * 0.65;
/// The share of fog that a metre of a body's travel blows away.
const CLEARING: f32 = 1.6;
/// The most bodies that blow in one step: the fastest.
const MOST_GUSTS: usize = 48;

block! {
    struct Params { whole: IVec2, rest: Vec2, refill: f32, floor: f32, _padding: Vec2 }
}

/// Ground fog on a device.
pub struct Fog {
    settings: FogSettings,
    kernel: Kernel,
    puff: Pipeline,
    gust: Pipeline,
    puffs: Particles,
    states: Twins,
    gusts: Vec<Stamp>,
}

impl Fog {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D2(Format::R32f);
    /// The name of its field: how much fog there is, where undisturbed fog has a mean of 1.
    pub const FIELDS: &[&str] = &["density"];

    /// Undisturbed fog. Its passes are named `fog.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, settings: FogSettings) -> Result<Self, Error> {
        settings.validate()?;
        gpu.all_or_nothing(|gpu| {
            let states = Twins::new(gpu, "fog", GridDesc::d2(Self::STATE.format(), [settings.cells; 2]), "cells")?;
            let sums = GridKind::D2(stamp::SUMS);
            let shader = stamp::shader(shader_file!("drift.wesl")).grid("density", Self::STATE).block::<Params>();
            let kernel = gpu.create_kernel(&shader.grid("banks", sums).grid("gusts", sums), Self::STATE)?;
            let shader = stamp::shader(shader_file!("puff.wesl")).grid("particles", Particles::STATE);
            let puff = gpu.create_pipeline(&shader, &stamp::summing())?;
            let gust =
                gpu.create_pipeline(&stamp::shader(shader_file!("gust.wesl")), &stamp::of_bodies(stamp::summing()))?;
            let puffs = Particles::streaming(gpu, "fog.puffs", &stream(&settings))?;
            let mut fog = Self { settings, kernel, puff, gust, puffs, states, gusts: Vec::new() };
            let mut frame = gpu.frame();
            fog.update(&mut frame, 1.0);
            frame.submit()?;
            Ok(fog)
        })
    }

    /// Its settings.
    pub fn settings(&self) -> &FogSettings {
        &self.settings
    }

    /// Changes its settings. Clearings stay, unless the number of its cells changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room. It is then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: FogSettings) -> Result<(), Error> {
        settings.validate()?;
        if settings.cells != self.settings.cells {
            std::mem::replace(self, Self::new(gpu, settings)?).destroy(gpu);
        }
        self.settings = settings;
        Ok(())
    }

    /// Its cells after the last step, with x along +x and y along +z.
    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// Records one step.
    pub fn step(&mut self, frame: &mut Frame, bodies: &[Body]) {
        let (area, height) = (self.area(), self.settings.height);
        let gust = |body: &Body| {
            // The air that it pushes runs on ahead of it.
            let Capsule { ends: [start, end], radius } = body.capsule;
            let ends = [start, end + body.velocities[1].clamp_length_max(5.0) * 0.08];
            let reach = radius + height * (0.3 + 0.08 * body.speed().min(5.0));
            area.stamp(&Body { capsule: Capsule { ends, radius }, ..*body }, reach, height / 2.0)
        };
        self.gusts.clear();
        for gust in bodies.iter().filter(|body| body.speed() > 0.0).filter_map(gust) {
            self.gusts.insert(self.gusts.partition_point(|own| own.reach >= gust.reach), gust);
            self.gusts.truncate(MOST_GUSTS);
        }
        self.puffs.stream_on(frame, &stream(&self.settings));
        self.update(frame, 1.0 - (-STEP / self.settings.refill).exp());
    }

    fn area(&self) -> Area {
        Area::new(self.settings.position, Vec2::splat(self.settings.size), UVec2::splat(self.settings.cells))
    }

    fn update(&mut self, frame: &mut Frame, refill: f32) {
        let (FogSettings { size, cells, wind, patchiness, clearing, .. }, mut area) = (self.settings, self.area());
        // A bank holds π/3 of its radii's product, and 2/3 of that over its life.
        let cover = PUFFS as f32 * PI / 3.0 * 2.0 / 3.0 * MEAN_AREA * (LARGEST * size).powi(2);
        let nursery = 4.0 * stream(&self.settings).extent.with_y(1.0).element_product();
        area.tuning = [LARGEST * size, patchiness * nursery / cover, clearing * CLEARING * STEP, 0.0];

        let (mut pass, banks) = stamp::sum(frame, "fog.banks", UVec2::splat(cells));
        let uniforms = pass.uniforms(&area);
        pass.pipeline(self.puff).bind(0, &[uniforms.into()]).grids(self.puff, &[self.puffs.state().into()]);
        pass.draw(0..3, 0..PUFFS);
        let (mut pass, gusts) = stamp::sum(frame, "fog.gusts", UVec2::splat(cells));
        stamp::draw(&mut pass, self.gust, &area, &self.gusts);

        let upwind = -wind * STEP / size * cells as f32;
        let (whole, rest) = (upwind.floor().as_ivec2(), upwind.fract_gl());
        let params = Params { whole, rest, refill, floor: 1.0 - patchiness, _padding: Vec2::ZERO };
        let [current, next] = self.states.turn();
        frame.kernel("fog.step", &self.kernel).read(current).read(banks).read(gusts).write(next).run(&params);
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        [self.kernel.into(), self.puff, self.gust].into_iter().for_each(|pipeline| gpu.destroy_pipeline(pipeline));
        self.puffs.destroy(gpu);
        self.states.destroy(gpu);
    }
}

/// Banks start wherever the wind will carry them over the map.
fn stream(settings: &FogSettings) -> Burst {
    let (wind, half) = (Vec3::new(settings.wind.x, 0.0, settings.wind.y), settings.size / 2.0);
    let life = LIFE.min(half / wind.length()).max(4.0 * STEP);
    Burst {
        count: PUFFS,
        origin: settings.position - wind * life / 2.0,
        extent: Vec3::new(half, 0.0, half) + wind.abs() * life / 4.0,
        velocity: wind,
        spread: Vec3::ZERO,
        life,
        is_under_way: true,
        ..Burst::default()
    }
}

impl Simulation for Fog {
    fn path(&self) -> &str {
        "fog"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        [("map", self.state())].into_iter().chain(self.puffs.grids()).collect()
    }

    fn counters(&self) -> Vec<u32> {
        self.puffs.counters()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        self.puffs.set_counters(counters);
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, _: usize) -> Result<Field, Error> {
        self.states.channel(gpu, 0)
    }
}
