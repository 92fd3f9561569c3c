use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, Light, Mobility};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cascades, LightFunction, StageShadows};

/// The main light, and the `[sun]` table of a scene. What is absent is taken from the
/// environment's own sun or, if it has none, from the day sky's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    /// Where it stands, in degrees from +z toward +x.
    pub azimuth: Option<f32>,
    /// Where it stands, in degrees above the horizon.
    pub elevation: Option<f32>,
    /// Its lux on a surface that faces it. A procedural sky brightens with it.
    pub illuminance: Option<f32>,
    /// Multiplies `illuminance`.
    pub color: Option<Color>,
    /// Its colour temperature, in kelvin. It tints `color`, and keeps the brightness.
    pub temperature: Option<f32>,
    /// How much of it a bake holds.
    pub mobility: Mobility,
    /// What masks it, such as the shadows of clouds.
    pub function: Option<LightFunction>,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// The side of the shadow map, or of each cascade, in texels.
    pub shadow_size: u32,
    /// The metres from the camera that shadows reach; absent, four times as far as the camera looks, or with cascades
    /// 64.
    pub shadow_distance: Option<f32>,
    /// Makes its shadows those of a stage, by three cheap means in place of one map a frame.
    pub stage: Option<StageShadows>,
    /// Gives it cascades and a mask on the screen, in place of one map.
    pub cascades: Option<Cascades>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            azimuth: None,
            elevation: None,
            illuminance: None,
            color: None,
            temperature: None,
            mobility: Mobility::Stationary,
            function: None,
            shadows: true,
            shadow_size: 2048,
            shadow_distance: None,
            stage: None,
            cascades: None,
            _more: (),
        }
    }
}

impl Sun {
    /// The metres that its shadows reach from a camera that looks at something so many metres away.
    pub fn reach(&self, distance: f32) -> f32 {
        self.shadow_distance.unwrap_or(if self.cascades.is_some() { Cascades::DISTANCE } else { 4.0 * distance })
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range: also `cascades` given with `stage`, or a `function` on a static sun.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("azimuth", self.azimuth, -720.0..=720.0)?;
        setting::each_within("elevation", self.elevation, -90.0..=90.0)?;
        setting::each_within("illuminance", self.illuminance, 0.0..=Light::MAX_INTENSITY)?;
        self.color.map(|color| color.validate("color")).transpose()?;
        self.stage.map(|stage| stage.validate()).transpose().map_err(|error| error.under(&["stage"]))?;
        setting::each_within("temperature", self.temperature, Color::KELVIN)?;
        self.function.iter().try_for_each(LightFunction::validate).map_err(|error| error.under(&["function"]))?;
        self.cascades.iter().try_for_each(Cascades::validate).map_err(|error| error.under(&["cascades"]))?;
        if self.stage.is_some() && self.cascades.is_some() {
            return Err(SettingError::new("cascades", "cannot be given with `stage`"));
        }
        if self.function.is_some() && self.mobility == Mobility::Static {
            return Err(SettingError::new("function", "cannot be given to a light that is static"));
        }
        setting::within("shadow_size", self.shadow_size, 16..=16_384)?;
        setting::each_within("shadow_distance", self.shadow_distance, 1e-4..=setting::MAX_DISTANCE)
    }

    /// This sun with only what changes the sky: its place, its illuminance and its colour.
    pub fn in_the_sky(&self) -> Self {
        let Self { azimuth, elevation, illuminance, color, temperature, .. } = *self;
        Self { azimuth, elevation, illuminance, color, temperature, ..Self::default() }
    }

    /// A directional light with these changes made to it.
    pub(crate) fn applied_to(&self, light: &Light) -> Light {
        let toward = -light.direction.normalize();
        let azimuth = self.azimuth.map_or(toward.x.atan2(toward.z), f32::to_radians);
        let elevation = self.elevation.map_or(toward.y.clamp(-1.0, 1.0).asin(), f32::to_radians);
        Light {
            direction: -toward_radians(azimuth, elevation),
            color: Color(
                self.color.unwrap_or(light.color).0 * self.temperature.map_or(Color::WHITE, Color::of_kelvin).0,
            ),
            intensity: self.illuminance.unwrap_or(light.intensity),
            ..*light
        }
    }
}

/// The way to an azimuth and an elevation, in degrees.
pub(crate) fn toward(azimuth: f32, elevation: f32) -> Vec3 {
    toward_radians(azimuth.to_radians(), elevation.to_radians())
}

fn toward_radians(azimuth: f32, elevation: f32) -> Vec3 {
    Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos())
}
