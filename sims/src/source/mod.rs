//! Emitters, which start particles and debris from a shape, a bone or a model's surface, at a rate and in bursts.

mod launch;
mod settings;
mod surface;

use diptych_assets::Bounds;
use diptych_hal::{Format, Gpu, Resource, Texture, TextureDesc};
use glam::{Affine3A, Quat, Vec3};
pub(crate) use launch::{BURSTS_PER_STEP, Launch, Ring};
pub use launch::{Burst, Volume};
pub use settings::{Salvo, SourceSettings};
pub use surface::Sites;

use crate::fire::Heat;
use crate::wind::Emitter;
use crate::{Error, Fire, STEP, STEPS_PER_SECOND, Situation, Wind, step_at};

/// The seconds for which a gust or a heat source lasts, unless it says.
const SPAWNED_SECONDS: f32 = 0.5;

/// An emitter as it runs.
#[derive(Default)]
pub struct Source {
    /// The share of its stream that is held back, from 0 to 1.
    pub throttle: f32,
    steps: u32,
    /// What carries it, if that is there.
    holder: Option<Affine3A>,
    /// Where it was at the last step.
    before: Option<Vec3>,
    /// The points of a model, and the box around them.
    surface: Option<(Texture, Bounds)>,
    gusts: Vec<Emitter>,
    heats: Vec<Heat>,
}

impl Source {
    /// Says where the model that its settings name is now: its nodes, as [`Model::place_nodes`] gives them.
    ///
    /// [`Model::place_nodes`]: diptych_assets::Model::place_nodes
    ///
    /// # Errors
    /// `Gpu` if the device has no room for the surface's points, or cannot write them.
    pub fn place_surface(&mut self, gpu: &mut Gpu, sites: &Sites, nodes: &[Affine3A]) -> Result<(), Error> {
        let mut points = sites.placed(nodes);
        let (texture, bounds) = (self.texture(gpu)?, Bounds::around(points.iter().map(|own| own[0].truncate())));
        points.iter_mut().for_each(|own| own[0] -= bounds.center().extend(0.0));
        self.surface = Some((texture, bounds));
        Ok(gpu.write_texture(texture, 0, bytemuck::cast_slice(&points))?)
    }

    /// Says that the model that its settings name is gone, so that nothing starts.
    pub fn lift_surface(&mut self) {
        self.surface.iter_mut().for_each(|own| own.1 = Bounds::EMPTY);
    }

    /// Hands the gusts and the heat of the steps so far to the wind and the fire, where there are any.
    ///
    /// # Errors
    /// `Setting` if a gust or a heat source is out of range where it has been carried to. All are forgotten even so.
    pub fn disturb(&mut self, wind: Option<&mut Wind>, fire: Option<&mut Fire>) -> Result<(), Error> {
        let blown = wind.into_iter().try_for_each(|wind| self.gusts.iter().try_for_each(|own| wind.spawn(own)));
        let heated = fire.into_iter().try_for_each(|fire| self.heats.iter().try_for_each(|own| fire.spawn(own)));
        self.hush();
        blown.and(heated)
    }

    fn texture(&mut self, gpu: &mut Gpu) -> Result<Texture, Error> {
        if let Some((texture, _)) = self.surface {
            return Ok(texture);
        }
        let desc = TextureDesc::new(Format::Rgba32f, [64, surface::POINTS as u32 / 32]);
        Ok(self.surface.insert((gpu.create_texture("emitter surface", desc)?, Bounds::EMPTY)).0)
    }

    /// Finds what carries it.
    pub(crate) fn follow(
        &mut self,
        gpu: &mut Gpu,
        settings: &SourceSettings,
        situation: &Situation,
    ) -> Result<(), Error> {
        self.holder = situation.holder(settings.attach.as_ref());
        if settings.model.is_some() {
            self.texture(gpu)?;
            self.holder =
                self.surface.filter(|own| !own.1.is_empty()).map(|own| Affine3A::from_translation(own.1.center()));
        }
        Ok(())
    }

    pub(crate) fn resource(&self) -> Resource {
        self.surface.map(|own| own.0).into()
    }

    /// `plain` as the settings and its place change it, if that is known.
    pub(crate) fn aimed(&self, settings: &SourceSettings, plain: &Burst) -> Option<Burst> {
        let holder = self.holder?;
        let (origin, rotation) = (holder.transform_point3(plain.origin), Quat::from_mat3a(&holder.matrix3));
        let travel = self.before.map_or(Vec3::ZERO, |before| origin - before);
        Some(Burst {
            origin,
            rotation,
            travel,
            extent: self.surface.filter(|_| settings.model.is_some()).map_or(plain.extent, |own| own.1.size() / 2.0),
            volume: if settings.model.is_some() { Volume::Surface } else { settings.shape.unwrap_or(plain.volume) },
            velocity: rotation * settings.velocity.unwrap_or(plain.velocity) + travel * (settings.inherit / STEP),
            spread: settings.spread.map_or(plain.spread, Vec3::splat),
            outward: settings.outward.unwrap_or(plain.outward),
            ..*plain
        })
    }

    /// Counts a step, and gives what starts in it. `rate` serves if the settings give none.
    pub(crate) fn step(&mut self, settings: &SourceSettings, plain: &Burst, rate: f32) -> Option<Burst> {
        let step = self.steps;
        let (burst, rate) = (self.aimed(settings, plain), settings.rate.unwrap_or(rate));
        (self.steps, self.before) = (step.saturating_add(1), burst.map(|own| own.origin));
        let burst = burst?;
        let running = step
            .checked_sub(step_at(settings.start))
            .filter(|_| rate > 0.0 && settings.stop.is_none_or(|own| step < step_at(own)));
        let salvos = settings.bursts.iter().flatten().filter(|own| step_at(own.time) == step);
        let sudden = salvos.fold(0, |sum: u32, own| sum.saturating_add(own.count));
        // A gust fades over the last third of its life, so the next begins there.
        let is_due = |life: Option<f32>| {
            sudden > 0
                || running.is_some_and(|age| age % (2 * step_at(life.unwrap_or(SPAWNED_SECONDS)) / 3).max(1) == 0)
        };
        self.spawn(settings, &burst, is_due);
        // The golden ratio spreads what is let through evenly over the steps, with nothing to remember.
        let passed = |age| {
            let open = f64::from(1.0 - self.throttle.clamp(0.0, 1.0));
            (f64::from(due(rate, age)) * open + (f64::from(age) * 0.618_033_988_75).fract()) as u32
        };
        Some(Burst { count: sudden.saturating_add(running.map_or(0, passed)), ..burst })
    }

    /// Readies the gust and the heat that go with a burst, where `is_due` says so of their lives.
    pub(crate) fn spawn(&mut self, settings: &SourceSettings, burst: &Burst, is_due: impl Fn(Option<f32>) -> bool) {
        let (place, lasting) =
            (|own| burst.origin + burst.rotation * own, |life: Option<f32>| life.or(Some(SPAWNED_SECONDS)));
        let gust = settings.gust.as_ref().filter(|own| is_due(own.life) && self.gusts.len() < BURSTS_PER_STEP);
        self.gusts.extend(gust.map(|own| Emitter {
            position: place(own.position),
            direction: own.direction.map(|own| burst.rotation * own),
            life: lasting(own.life),
            ..own.clone()
        }));
        let heat = settings.heat.as_ref().filter(|own| is_due(own.life) && self.heats.len() < BURSTS_PER_STEP);
        self.heats.extend(heat.map(|own| Heat {
            position: place(own.position),
            life: lasting(own.life),
            ..own.clone()
        }));
    }

    /// Forgets the gusts and the heat of the steps so far.
    pub(crate) fn hush(&mut self) {
        self.gusts.clear();
        self.heats.clear();
    }

    pub(crate) fn counters(&self) -> [u32; 4] {
        let [x, y, z] = self.before.unwrap_or(Vec3::NAN).to_array().map(f32::to_bits);
        [self.steps, x, y, z]
    }

    pub(crate) fn set_counters(&mut self, [steps, before @ ..]: [u32; 4]) {
        (self.steps, self.before) = (steps, Some(Vec3::from(before.map(f32::from_bits))).filter(|own| own.is_finite()));
    }

    pub(crate) fn destroy(self, gpu: &mut Gpu) {
        self.surface.into_iter().for_each(|own| gpu.destroy_texture(own.0));
    }
}

/// How many of a steady stream start in one of its steps.
pub(crate) fn due(rate: f32, step: u32) -> u32 {
    let so_far = |steps: f64| (steps * f64::from(rate) / f64::from(STEPS_PER_SECOND)).ceil();
    (so_far(f64::from(step) + 1.0) - so_far(step.into())) as u32
}
