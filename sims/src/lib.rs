//! Diptych's effects simulations. Each is written once as kernels, runs on the GPU on every backend, and needs no
//! renderer.
//!
//! Each simulation and its settings are here at the root, and the types that only it needs are in its module.
//!
//! A simulation takes fixed steps of [`STEP`] seconds and never reads a clock, so a step number names one state.
//!
//! Points and boxes are in metres, with +y up. A constructor that fails frees what it has made on the device.

mod aabb;
mod binned;
pub mod cloth;
pub mod collision;
mod damage;
pub mod debris;
mod delayed;
pub mod fire;
mod fog;
pub mod geometry;
mod grass;
mod ground;
pub mod ocean;
pub mod particles;
mod prints;
mod probe;
mod puddles;
mod readying;
mod region;
pub mod rigid;
mod situation;
mod snow;
pub mod source;
mod spawned;
mod stamp;
mod state;
mod surroundings;
mod triangle;
pub mod water;
mod wetness;
pub mod wind;

pub use damage::Damage;
pub use debris::{Debris, DebrisSettings};
pub use delayed::READBACK_STEPS;
pub use fire::{Fire, FireSettings};
pub use fog::{Fog, FogSettings};
pub use geometry::{Geometry, GeometrySettings};
pub use grass::{Grass, GrassSettings};
pub use ground::Ground;
pub use ocean::{Ocean, OceanSettings};
pub use particles::{ParticleSettings, Shower};
pub use prints::Underfoot;
pub use probe::{MAX_PROBED, Readings};
pub use puddles::{PuddleSettings, Puddles};
pub use region::Region;
pub use rigid::{Hit, Rigids};
pub use situation::{Attach, Situation};
pub use snow::{OpenSnow, Snow, SnowSettings};
pub use state::Simulation;
pub use surroundings::Surroundings;
pub use water::{Water, WaterSettings};
pub use wetness::{Soaking, Wetness};
pub use wind::{Wind, WindSettings};

use diptych_assets::{Capsule, SettingError};
use glam::Vec3;

/// The number of steps in a second.
pub const STEPS_PER_SECOND: u32 = 60;
/// The length of a step, in seconds.
pub const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// In metres a second squared.
const GRAVITY: f32 = 9.81;

/// The number of the step that is nearest to a time in seconds.
pub fn step_at(seconds: f32) -> u32 {
    (seconds / STEP).round() as u32
}

/// Why a simulation could not be made or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The device refused.
    #[error(transparent)]
    Gpu(#[from] diptych_hal::Error),
}

/// Something solid that moves through a simulation, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Where it is, in metres.
    pub capsule: Capsule,
    /// The velocity of each end, in metres a second.
    pub velocities: [Vec3; 2],
}

impl Body {
    /// A body whose capsule was at `before` one step ago, with the velocities that this implies.
    pub fn moved(before: &Capsule, capsule: Capsule) -> Self {
        Self { capsule, velocities: [0, 1].map(|end| (capsule.ends[end] - before.ends[end]) / STEP) }
    }

    /// The mean speed of its ends, in metres a second.
    pub fn speed(&self) -> f32 {
        (self.velocities[0].length() + self.velocities[1].length()) / 2.0
    }

    fn is_finite(&self) -> bool {
        (self.speed() + self.capsule.radius + self.capsule.ends[0].distance(self.capsule.ends[1])).is_finite()
    }

    /// Where its axis comes nearest to a height, and how fast that point moves.
    fn at_height(&self, height: f32) -> (Vec3, Vec3) {
        let ([start, end], [start_velocity, end_velocity]) = (self.capsule.ends, self.velocities);
        let along = if start.y == end.y { 0.5 } else { ((height - start.y) / (end.y - start.y)).clamp(0.0, 1.0) };
        (start.lerp(end, along), start_velocity.lerp(end_velocity, along))
    }
}

/// A whole number whose mean over many steps is `mean`.
fn dithered(mean: f32, step: u32, which: usize) -> u32 {
    (mean + diptych_assets::generate::hash([step as i32, which as i32].into(), 11)) as u32
}
