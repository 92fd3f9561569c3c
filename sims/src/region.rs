//! A turned box, as settings give one.

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, rotation_from_degrees};
use glam::{Affine3A, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::situation::lengths;

/// A box at any angle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// Its middle, in metres.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its length along each of its axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
}

impl Region {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `position`, `size` or `rotation` if it is not finite or is out of range, as a side under a millimetre is.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        lengths("size", self.size.to_array())?;
        setting::each_within("rotation", self.rotation.to_array(), -36_000.0..=36_000.0)
    }

    pub(crate) fn turn(&self) -> Quat {
        rotation_from_degrees(self.rotation)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let placed = Affine3A::from_rotation_translation(self.turn(), self.position);
        Bounds::centered(Vec3::ZERO, self.size).transformed(&placed)
    }
}
