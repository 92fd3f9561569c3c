use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, Light};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::StageShadows;

/// The most lights that shine in one picture, besides the sun and the environment's.
pub const MAX_LIGHTS: usize = 32;

/// The one light that casts a shadow, and the `[sun]` table of a scene. What is absent is taken from the
/// environment's own sun or, if it has none, from the day sky's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    /// Where it stands, in degrees from +z toward +x.
    pub azimuth: Option<f32>,
    /// In degrees above the horizon.
    pub elevation: Option<f32>,
    /// In lux, on a surface that faces it. A procedural sky brightens with it.
    pub illuminance: Option<f32>,
    /// Multiplies `illuminance`.
    pub color: Option<Color>,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// The side of the shadow map in texels.
    pub shadow_size: u32,
    /// How far from the camera shadows reach; absent, four times as far as the camera looks.
    pub shadow_distance: Option<f32>,
    /// Makes its shadows those of a stage, by three cheap means in place of one map a frame.
    pub stage: Option<StageShadows>,
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            azimuth: None,
            elevation: None,
            illuminance: None,
            color: None,
            shadows: true,
            shadow_size: 2048,
            shadow_distance: None,
            stage: None,
        }
    }
}

impl Sun {
    /// Refuses values out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("azimuth", self.azimuth, -720.0..=720.0)?;
        setting::each_within("elevation", self.elevation, -90.0..=90.0)?;
        setting::each_within("illuminance", self.illuminance, 0.0..=Light::MAX_INTENSITY)?;
        self.color.map(|color| color.validate("color")).transpose()?;
        self.stage.map(|stage| stage.validate()).transpose().map_err(|error| error.under(&["stage"]))?;
        setting::within("shadow_size", self.shadow_size, 16..=16_384)?;
        setting::each_within("shadow_distance", self.shadow_distance, 1e-4..=setting::MAX_DISTANCE)
    }

    /// A directional light with these changes made to it.
    pub(crate) fn applied_to(&self, light: &Light) -> Light {
        let toward = -light.direction.normalize();
        let azimuth = self.azimuth.map_or(toward.x.atan2(toward.z), f32::to_radians);
        let elevation = self.elevation.map_or(toward.y.clamp(-1.0, 1.0).asin(), f32::to_radians);
        Light {
            direction: -Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos()),
            color: self.color.unwrap_or(light.color),
            intensity: self.illuminance.unwrap_or(light.intensity),
            ..*light
        }
    }
}
