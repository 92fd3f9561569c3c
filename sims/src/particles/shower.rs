//! Things that fall steadily over an area.

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Color, choice};
use diptych_hal::{Frame, Gpu};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Burst, Drift, Forces, Particles};
use crate::{Error, STEP, Surroundings};

const DUST_SECONDS: f32 = 5.0;

choice! {
    /// What falls.
    #[derive(Default)]
    pub enum Effect {
        /// Streaks. It ripples water and puddles, and wets cloth.
        #[default]
        Rain = "rain",
        /// Drifting flakes.
        Snowfall = "snowfall",
        /// Fluttering leaves or petals.
        Leaves = "leaves",
        /// Soft streamers that fill the bottom of their box, and show where the air moves fast.
        Dust = "dust",
    }
}

/// Falling particles, and the `[particles.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ParticleSettings {
    /// What falls.
    pub effect: Effect,
    /// How many are in the air; absent, what suits the effect.
    pub count: Option<u32>,
    /// The middle of the bottom of the box that they fall through.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// That box's size.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The velocity of the air, in metres a second, unless the scene has a `[wind]`.
    #[schemars(with = "[f32; 3]")]
    pub wind: Vec3,
    /// Absent, the effect's own.
    pub color: Option<Color>,
    /// Multiplies the size of each.
    pub scale: f32,
}

impl Default for ParticleSettings {
    fn default() -> Self {
        let (effect, count, position, color) = Default::default();
        Self { effect, count, position, size: Vec3::new(10.0, 4.5, 10.0), wind: Vec3::X * 0.5, color, scale: 1.0 }
    }
}

impl ParticleSettings {
    /// How many are in the air.
    pub fn count(&self) -> u32 {
        self.count.unwrap_or([2000, 1500, 120, 400][self.effect as usize])
    }

    /// How hard it rains, where the default shower is 1.
    pub fn rainfall(&self) -> f32 {
        let density = |own: &Self| own.count() as f32 / own.size.element_product();
        if self.effect == Effect::Rain { (density(self) / density(&Self::default())).min(10.0) } else { 0.0 }
    }

    /// The same at a height: 0 if its box ends above that.
    pub fn rainfall_down_to(&self, height: f32) -> f32 {
        let reaches = (self.position.y - 0.1 * self.size.y..=self.position.y + self.size.y).contains(&height);
        if reaches { self.rainfall() } else { 0.0 }
    }

    /// The same at a point: 0 outside its box.
    pub fn rainfall_at(&self, point: Vec3) -> f32 {
        let is_under = (point - self.position).with_y(0.0).abs().cmple(self.size / 2.0).all();
        if is_under { self.rainfall_down_to(point.y) } else { 0.0 }
    }

    /// Refuses values out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("count", self.count(), 1..=Particles::MAX)?;
        setting::point("position", self.position)?;
        setting::each_within("size", self.size.to_array(), 0.01..=MAX_DISTANCE)?;
        setting::each_within("wind", self.wind.to_array(), -100.0..=100.0)?;
        self.color.map(|color| color.validate("color")).transpose()?;
        setting::within("scale", self.scale, 0.01..=100.0)
    }

    fn drift(&self) -> Drift {
        let (fall, drag) = [(8.0, 1.2), (0.7, 5.0), (0.6, 4.0), (0.05, 6.0)][self.effect as usize];
        let slides = f32::from(matches!(self.effect, Effect::Leaves | Effect::Dust));
        Drift { pull: drag * STEP, fall, slides, hugs: f32::from(self.effect == Effect::Dust) }
    }

    fn stream(&self, around: Option<Surroundings>) -> Burst {
        let global = around.and_then(|own| own.wind).map(|wind| wind.settings().velocity);
        if self.effect == Effect::Dust {
            // The wind gives each its velocity where it starts.
            let (velocity, life) = (if global.is_some() { Vec3::ZERO } else { self.wind }, DUST_SECONDS);
            let origin = self.position + Vec3::Y * self.size.y / 2.0 - velocity * life / 2.0;
            let (count, extent, spread) = (self.count(), self.size / 2.0, Vec3::splat(0.05));
            return Burst { count, origin, extent, velocity, spread, life, is_under_way: true };
        }
        let (fall, spread) = (self.drift().fall, [0.04, 0.25, 0.3][self.effect as usize]);
        let (velocity, life) = (global.unwrap_or(self.wind).with_y(-fall), self.size.y / fall);
        Burst {
            count: self.count(),
            // Upwind, so that they pass the middle half way down.
            origin: self.position + Vec3::Y * self.size.y - velocity.with_y(0.0) * life / 2.0,
            extent: self.size.with_y(fall * STEP) / 2.0,
            velocity,
            spread: Vec3::splat(fall * spread),
            life: life.max(STEP),
            is_under_way: true,
        }
    }
}

/// Falling particles on a device.
pub struct Shower {
    name: String,
    settings: ParticleSettings,
    particles: Particles,
}

impl Shower {
    /// The fields of any particles.
    pub const FIELDS: &[&str] = &["position", "velocity"];

    /// A shower that is already falling. Its passes are named `particles.<name>.*`.
    pub fn new(gpu: &mut Gpu, name: &str, settings: ParticleSettings) -> Result<Self, Error> {
        Self::among(gpu, name, settings, None)
    }

    /// The same where there may be geometry, which it has not fallen through, and wind.
    pub fn among(
        gpu: &mut Gpu,
        name: &str,
        settings: ParticleSettings,
        around: Option<Surroundings>,
    ) -> Result<Self, Error> {
        settings.validate()?;
        let particles = Particles::new(gpu, &format!("particles.{name}"), settings.count())?;
        let mut shower = Self { name: name.into(), settings, particles };
        shower.particles.emit(&shower.settings.stream(around));
        shower.fly(gpu, around)?;
        Ok(shower)
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its settings.
    pub fn settings(&self) -> &ParticleSettings {
        &self.settings
    }

    /// Changes its settings. It starts afresh if its count changes.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: ParticleSettings) -> Result<(), Error> {
        self.set_settings_among(gpu, settings, None)
    }

    /// The same where there may be geometry and wind.
    pub fn set_settings_among(
        &mut self,
        gpu: &mut Gpu,
        settings: ParticleSettings,
        around: Option<Surroundings>,
    ) -> Result<(), Error> {
        settings.validate()?;
        if settings.count() != self.settings.count() {
            let fresh = Self::among(gpu, &self.name, settings.clone(), around)?;
            std::mem::replace(self, fresh).destroy(gpu);
        }
        self.settings = settings;
        Ok(())
    }

    /// Its particles.
    pub fn particles(&self) -> &Particles {
        &self.particles
    }

    /// Its particles, to add bursts to or to restore.
    pub fn particles_mut(&mut self) -> &mut Particles {
        &mut self.particles
    }

    /// Records one step.
    pub fn step(&mut self, frame: &mut Frame) {
        self.particles.replace_the_dead(&self.settings.stream(None));
        self.particles.step_among(frame, &Forces::default(), None, self.settings.drift());
    }

    /// Takes one step, riding the wind and meeting the geometry: rain and snow end there, and the rest slide along it.
    pub fn step_among(&mut self, gpu: &mut Gpu, around: Surroundings) -> Result<(), Error> {
        self.particles.replace_the_dead(&self.settings.stream(Some(around)));
        self.fly(gpu, Some(around))
    }

    fn fly(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        self.particles.kernel.require(gpu, around)?;
        let mut frame = gpu.frame();
        self.particles.step_among(&mut frame, &Forces::default(), around, self.settings.drift());
        Ok(frame.submit()?)
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.particles.destroy(gpu);
    }
}

impl Particles {
    /// As many as a stream keeps alive, under way.
    pub(crate) fn streaming(gpu: &mut Gpu, path: &str, stream: &Burst) -> Result<Self, Error> {
        let mut particles = Self::new(gpu, path, stream.count)?;
        particles.emit(stream);
        let mut frame = gpu.frame();
        particles.step(&mut frame, &Forces::default());
        frame.submit()?;
        Ok(particles)
    }

    /// Steps, replacing as many as die.
    pub(crate) fn stream_on(&mut self, frame: &mut Frame, stream: &Burst) {
        self.replace_the_dead(stream);
        self.step(frame, &Forces::default());
    }

    fn replace_the_dead(&mut self, stream: &Burst) {
        let life = ((stream.life / STEP).round() as u64).max(1);
        let due = |steps: u64| steps * u64::from(stream.count) / life;
        let count = (due(u64::from(self.steps) + 1) - due(self.steps.into())) as u32;
        self.emit(&Burst { count, is_under_way: false, ..*stream });
    }
}
