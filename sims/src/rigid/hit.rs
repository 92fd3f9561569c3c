use diptych_assets::setting::{self, SettingError};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::situation::lengths;

/// A blow, a shot or a blast, and the `[hits.<name>]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hit {
    /// The second at which it lands. From Rust, it counts from now.
    pub time: f32,
    /// Where it lands, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// How far it reaches, in metres.
    pub radius: f32,
    /// What it takes off the health of all that it reaches.
    pub damage: f32,
    /// The velocity that it gives to whatever is loose there, in metres a second.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// The speed that it gives away from its middle, as a blast does, in metres a second.
    pub outward: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Hit {
    fn default() -> Self {
        Self {
            time: 0.0,
            position: Vec3::ZERO,
            radius: 0.5,
            damage: 1.0,
            velocity: Vec3::ZERO,
            outward: 0.0,
            _more: (),
        }
    }
}

impl Hit {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first field that is not finite or is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("time", self.time, 0.0..=1e6)?;
        setting::point("position", self.position)?;
        lengths("radius", [self.radius])?;
        setting::within("damage", self.damage, 0.0..=1e9)?;
        setting::each_within("velocity", self.velocity.to_array(), -1000.0..=1000.0)?;
        setting::within("outward", self.outward, -1000.0..=1000.0)
    }

    /// What it paints on a map of damage at a point: all up to half of its radius, and nothing past that radius.
    pub fn damage_at(&self, point: Vec3) -> f32 {
        self.damage * (2.0 - 2.0 * point.distance(self.position) / self.radius).clamp(0.0, 1.0)
    }

    /// The velocity that it gives to something at a point, in metres a second: all of it in its middle, and half at its
    /// radius.
    pub fn push_at(&self, point: Vec3) -> Vec3 {
        let away = (point - self.position) / self.radius;
        (self.velocity + away.normalize_or_zero() * self.outward) / (1.0 + away.length_squared())
    }
}
