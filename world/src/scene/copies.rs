use diptych_assets::Transform;
use diptych_assets::generate::hash;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use glam::{IVec2, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::model::MAX_ANGLE;

/// A row, a ring or a scattering of one model or light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Copies {
    /// How many there are in all.
    pub count: u32,
    /// Each is turned this many degrees further about the world's y axis.
    pub turn: f32,
    /// Each is moved this many metres further, after its turn.
    #[schemars(with = "[f32; 3]")]
    pub step: Vec3,
    /// Each is moved by chance, within a box of this size in metres.
    #[schemars(with = "[f32; 3]")]
    pub scatter: Vec3,
    /// Each is turned about its own y axis by chance, within so many degrees.
    pub spin: f32,
    /// Each is larger or smaller by up to this share, from 0 to 0.9.
    pub vary: f32,
    /// Each starts its clip up to so many seconds in.
    pub stagger: f32,
    /// Picks other chances.
    pub seed: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Copies {
    fn default() -> Self {
        Self {
            count: 1,
            turn: 0.0,
            step: Vec3::ZERO,
            scatter: Vec3::ZERO,
            spin: 0.0,
            vary: 0.0,
            stagger: 0.0,
            seed: 0,
            _more: (),
        }
    }
}

impl Copies {
    pub(crate) fn validate(&self, is_static: bool) -> Result<(), SettingError> {
        setting::within("count", self.count, 1..=if is_static { 4_000_000 } else { 100_000 })?;
        setting::within("turn", self.turn, -MAX_ANGLE..=MAX_ANGLE)?;
        setting::point("step", self.step)?;
        setting::each_within("scatter", self.scatter.to_array(), 0.0..=MAX_DISTANCE)?;
        setting::within("spin", self.spin, 0.0..=360.0)?;
        setting::within("vary", self.vary, 0.0..=0.9)?;
        setting::within("stagger", self.stagger, 0.0..=3600.0)
    }

    /// From 0 to 1.
    fn chance(&self, index: u32, which: i32) -> f32 {
        hash(IVec2::new(index as i32, which), self.seed)
    }

    /// The transform and the velocity of one, given those of the model itself.
    pub(crate) fn one(&self, index: u32, own: Transform, velocity: Vec3) -> (Transform, Vec3) {
        let [x, y, z, spin, size] = [0, 1, 2, 3, 4].map(|own| self.chance(index, own) - 0.5);
        let turn = Quat::from_rotation_y((index as f32 * self.turn).to_radians());
        let translation = turn * own.translation + self.step * index as f32 + self.scatter * Vec3::new(x, y, z);
        let turn = turn * Quat::from_rotation_y((spin * self.spin).to_radians());
        (
            Transform { translation, rotation: turn * own.rotation, scale: own.scale * (1.0 + 2.0 * self.vary * size) },
            turn * velocity,
        )
    }

    pub(super) fn head_start(&self, index: u32) -> f64 {
        f64::from(self.stagger * self.chance(index, 5))
    }
}
