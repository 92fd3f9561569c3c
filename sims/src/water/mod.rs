//! Pools and ponds: a height field of water that bodies and rain disturb, with its spray.

mod settings;
mod spray;

use bytemuck::Zeroable;
use diptych_assets::{Capsule, Field, choice};
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Pipeline, block, shader_file};
use glam::{Vec2, Vec3, Vec4};
pub use settings::{Outline, WaterSettings};
use spray::Spray;

use crate::particles::Particles;
use crate::stamp::{self, Area, Stamp};
use crate::state::Twins;
use crate::{Body, Error, STEP, Simulation};

/// The share of a cell's velocity exchanged with each neighbour in a step. It calms waves only a few cells long,
/// which the grid would carry at the wrong speed.
const VISCOSITY: f32 = 0.012;
/// The silt that a metre of height, a metre a second of velocity and a metre of force raise in a second.
const STIRRING: Vec3 = Vec3::new(4.0, 3.0, 40.0);
/// The share of silt that settles in a second.
const SETTLING: f32 = 0.5;
/// The dent that a drop makes for one step, and the distance over which it sinks in, in metres.
const DROP: [f32; 2] = [0.035, 0.08];

block! {
    struct Params {
        stiffness: Vec2,
        seconds: f32,
        damping: f32,
        stirring: Vec4,
        wall_scales: Vec2,
        wall: f32,
        viscosity: f32,
        force_unit: f32,
        _padding: Vec3,
    }
}

choice! {
    /// A channel of a water's state, in the order stored.
    pub enum WaterField {
        /// The height above the calm surface, in metres.
        Height = "height",
        /// The surface's upward speed, in metres a second.
        Velocity = "velocity",
        /// The height to which bodies are pushing the surface, in metres.
        Force = "force",
        /// How much silt has been stirred up, from 0 to 1.
        Silt = "silt",
    }
}

/// One body of water on a device.
pub struct Water {
    /// How hard it rains on it, as in [`ParticleSettings::rainfall`](crate::ParticleSettings::rainfall).
    pub rainfall: f32,
    name: String,
    path: String,
    settings: WaterSettings,
    kernel: Kernel,
    push: Pipeline,
    states: Twins,
    spray: Option<Spray>,
    touching: Vec<Stamp>,
}

impl Water {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The names of its fields, which are those of [`WaterField`].
    pub const FIELDS: &[&str] = &["height", "velocity", "force", "silt"];

    /// Calm water. Its passes are named `water.<name>.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, name: &str, settings: WaterSettings) -> Result<Self, Error> {
        settings.validate()?;
        let path = format!("water.{name}");
        gpu.all_or_nothing(|gpu| {
            let states = Twins::new(gpu, &path, GridDesc::d2(Self::STATE.format(), settings.cell_counts()), "cells")?;
            let shader = stamp::shader(shader_file!("waves.wesl")).grid("surface", Self::STATE);
            let kernel =
                gpu.create_kernel(&shader.grid("forces", GridKind::D2(stamp::SUMS)).block::<Params>(), Self::STATE)?;
            let push =
                gpu.create_pipeline(&stamp::shader(shader_file!("push.wesl")), &stamp::of_bodies(stamp::summing()))?;
            let spray = (settings.spray > 0).then(|| Spray::new(gpu, &path, settings.spray)).transpose()?;
            Ok(Self {
                rainfall: 0.0,
                name: name.into(),
                path,
                settings,
                kernel,
                push,
                states,
                spray,
                touching: Vec::new(),
            })
        })
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Changes its settings. Its waves stay, unless the number of its cells or drops changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room. It is then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: WaterSettings) -> Result<(), Error> {
        settings.validate()?;
        if (settings.cell_counts(), settings.spray) == (self.settings.cell_counts(), self.settings.spray) {
            self.settings = settings;
        } else {
            let calm = Self::new(gpu, &self.name, settings)?;
            std::mem::replace(self, calm).destroy(gpu);
        }
        Ok(())
    }

    /// Its settings.
    pub fn settings(&self) -> &WaterSettings {
        &self.settings
    }

    /// Its cells after the last step, with x along +x and y along +z. The channels are those of [`WaterField`].
    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// Its drops, if it has room for any.
    pub fn spray(&self) -> Option<&Particles> {
        self.spray.as_ref().map(|spray| &spray.drops)
    }

    /// Its drops, to throw more. Each starts a ripple where it lands.
    pub fn spray_mut(&mut self) -> Option<&mut Particles> {
        self.spray.as_mut().map(|spray| &mut spray.drops)
    }

    /// Records one step. Bodies that are still or away from the surface cost nothing.
    pub fn step(&mut self, frame: &mut Frame, bodies: &[Body]) {
        let (settings, path) = (&self.settings, &self.path);
        let (cells, force_unit) = (settings.cell_counts(), settings.cell_size().max_element());
        let mut area = Area::new(settings.position(), settings.size(), cells);
        let dent = DROP[0].min(1.5 * force_unit) / force_unit;
        area.tuning = [settings.wave_speed(), settings.disturbance / force_unit, dent, DROP[1]];
        self.touching.clear();
        self.touching.extend(bodies.iter().filter_map(|body| touching(body, &area, settings)));
        self.spray.iter_mut().for_each(|spray| spray.step(frame, settings, bodies, self.rainfall));
        let (mut pass, forces) = stamp::sum(frame, format_args!("{path}.forces"), cells);
        stamp::draw(&mut pass, self.push, &area, &self.touching);
        self.spray.iter().for_each(|spray| spray.dent(&mut pass, &area, self.states.current().into()));

        let seconds = STEP / settings.substeps() as f32;
        let (wall_scales, wall) = settings.wall();
        let params = Params {
            stiffness: (settings.wave_speed() / settings.cell_size()).powf(2.0) * seconds,
            seconds,
            damping: (-settings.damping * seconds).exp(),
            stirring: (STIRRING * seconds).extend((-SETTLING * seconds).exp()),
            wall_scales,
            wall,
            viscosity: VISCOSITY * seconds / STEP,
            force_unit,
            ..Params::zeroed()
        };
        for _ in 0..settings.substeps() {
            let [current, next] = self.states.turn();
            frame.kernel(format_args!("{path}.step"), &self.kernel).read(current).read(forces).write(next).run(&params);
        }
    }

    /// One channel of the state as `[z, x, 1]`. Waits for the device.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read back.
    pub fn read(&self, gpu: &mut Gpu, field: WaterField) -> Result<Field, Error> {
        self.states.channel(gpu, field as usize)
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.kernel);
        gpu.destroy_pipeline(self.push);
        self.spray.into_iter().for_each(|spray| spray.destroy(gpu));
        self.states.destroy(gpu);
    }
}

impl Simulation for Water {
    fn path(&self) -> &str {
        &self.path
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        [("surface", self.state())].into_iter().chain(self.spray().into_iter().flat_map(Particles::grids)).collect()
    }

    fn counters(&self) -> Vec<u32> {
        self.spray().map(Particles::counters).unwrap_or_default()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        self.spray_mut().into_iter().for_each(|drops| drops.set_counters(counters));
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        self.states.channel(gpu, index)
    }
}

/// The body's stamp, if it can push any cell. Its reach is never less than the cells can show.
fn touching(body: &Body, area: &Area, settings: &WaterSettings) -> Option<Stamp> {
    let (Capsule { ends, radius }, velocities) = (body.capsule, body.velocities);
    let reach = 1.5 * radius + 2.0 * settings.cell_size().max_element();
    // One that is fast enough to jump over the surface is put back to where it was nearest.
    let (height, fall) =
        ((ends[0].y + ends[1].y) / 2.0 - settings.position().y, (velocities[0].y + velocities[1].y) / 2.0 * STEP);
    let back = if fall.abs() > reach { (height / fall).clamp(0.0, 1.0) * STEP } else { 0.0 };
    let capsule = Capsule { ends: [0, 1].map(|end| ends[end] - velocities[end] * back), radius };
    area.stamp(&Body { capsule, velocities }, reach, 0.0).filter(|_| body.speed() > 0.0)
}
