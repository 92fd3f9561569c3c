//! Things that fall steadily over an area.

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Color, choice};
use diptych_hal::{Frame, Gpu};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Burst, Forces, Particles};
use crate::{Error, STEP};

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
    /// The velocity of the air, in metres a second.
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
        self.count.unwrap_or([2000, 1500, 120][self.effect as usize])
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

    fn stream(&self) -> Burst {
        let (fall, spread) = [(8.0, 0.04), (0.7, 0.25), (0.6, 0.3)][self.effect as usize];
        let (velocity, life) = (self.wind.with_y(-fall), self.size.y / fall);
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
        settings.validate()?;
        let particles = Particles::streaming(gpu, &format!("particles.{name}"), &settings.stream())?;
        Ok(Self { name: name.into(), settings, particles })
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
        settings.validate()?;
        if settings.count() != self.settings.count() {
            let fresh = Self::new(gpu, &self.name, settings.clone())?;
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
        self.particles.stream_on(frame, &self.settings.stream());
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
        let life = ((stream.life / STEP).round() as u64).max(1);
        let due = |steps: u64| steps * u64::from(stream.count) / life;
        let count = (due(u64::from(self.steps) + 1) - due(self.steps.into())) as u32;
        self.emit(&Burst { count, is_under_way: false, ..*stream });
        self.step(frame, &Forces::default());
    }
}
