use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, Light, LightKind, Mobility, choice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{EnvironmentSettings, SkySettings, Sun};

/// The most lights that a scene has, besides the sun and the environment's.
pub const MAX_LIGHTS: usize = 4096;
/// Up to so many lights are looped over by default. Of more, the strongest so many light water, snow, grass and particles.
pub const FEW_LIGHTS: usize = 32;

choice! {
    /// How a pixel finds the point and spot lights that reach it.
    pub enum LightMethod {
        /// It tries them all.
        Loop = "loop",
        /// It takes the four of the tile that it stands in.
        Tiles = "tiles",
        /// The standard material takes any number, from the light pre-pass. All others use the tiles.
        Prepass = "prepass",
    }
}

/// How a scene's lights are drawn, and its `[lighting]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LightingSettings {
    /// How a pixel finds its lights; absent, `loop` for up to 32 lights and `prepass` for more.
    pub method: Option<LightMethod>,
    /// The side of the atlas that holds the shadows of point and spot lights, in texels: a power of two.
    pub atlas_size: u32,
    /// The side that the pictures of light functions are resized to, in texels.
    pub picture_size: u32,
    /// Changes to all lights that have a tag.
    pub tags: BTreeMap<String, LightChanges>,
    /// The sun, the sky's light and the dome, as one.
    pub rig: SkyRig,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for LightingSettings {
    fn default() -> Self {
        Self {
            method: None,
            atlas_size: 2048,
            picture_size: 256,
            tags: BTreeMap::new(),
            rig: SkyRig::default(),
            _more: (),
        }
    }
}

impl LightingSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, here, in a tag or in the rig, or an `atlas_size` that is not a power
    /// of two.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("atlas_size", self.atlas_size, 128..=16_384)?;
        if !self.atlas_size.is_power_of_two() {
            return Err(SettingError::new("atlas_size", format_args!("is {}, not a power of two", self.atlas_size)));
        }
        setting::within("picture_size", self.picture_size, 16..=2048)?;
        self.tags.iter().try_for_each(|(tag, own)| own.validate().map_err(|error| error.under(&["tags", tag])))?;
        self.rig.validate().map_err(|error| error.under(&["rig"]))
    }

    /// The method that so many lights get.
    pub fn method_for(&self, lights: usize) -> LightMethod {
        self.method.unwrap_or(if lights <= FEW_LIGHTS { LightMethod::Loop } else { LightMethod::Prepass })
    }

    /// A light with the changes of its tags.
    pub fn tagged(&self, light: Light, tags: &[String]) -> Light {
        tags.iter().filter_map(|tag| self.tags.get(tag)).fold(light, |light, own| own.applied_to(light))
    }
}

/// Changes to many lights at once: those of a tag, or of a model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LightChanges {
    /// Multiplies the lights' intensity.
    pub gain: f32,
    /// Multiplies the lights' colour.
    pub color: Color,
    /// Replaces the lights' range, in metres.
    pub range: Option<f32>,
    /// Replaces the lights' minimum roughness, from 0 to 1.
    pub min_roughness: Option<f32>,
    /// Switches the lights' shadows on or off.
    pub shadow: Option<bool>,
    /// The side of the lights' shadow maps, in texels, at most.
    pub shadow_size: Option<u32>,
    /// Whether the light pre-pass lights every material with these lights.
    pub standard: Option<bool>,
    /// How much of these lights a bake holds.
    pub mobility: Option<Mobility>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for LightChanges {
    fn default() -> Self {
        let (range, min_roughness, shadow, shadow_size, standard, mobility) = Default::default();
        Self {
            gain: 1.0,
            color: Color::WHITE,
            range,
            min_roughness,
            shadow,
            shadow_size,
            standard,
            mobility,
            _more: (),
        }
    }
}

impl LightChanges {
    /// The side of a light's shadow map in texels, where nothing gives one.
    pub const SHADOW_SIZE: u32 = 512;

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `gain`, `color`, `range`, `min_roughness` or `shadow_size` if it is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("gain", self.gain, 0.0..=1e6)?;
        let Self { color, range, shadow_size, .. } = *self;
        Light { color, range, shadow_size, min_roughness: self.min_roughness.unwrap_or(0.0), ..Light::default() }
            .validate()
    }

    /// A light with these changes.
    pub fn applied_to(&self, light: Light) -> Light {
        let casts = self.shadow.unwrap_or(light.shadow_size.is_some()) && light.kind != LightKind::Directional;
        Light {
            intensity: (light.intensity * self.gain).min(Light::MAX_INTENSITY),
            color: Color(light.color.0 * self.color.0),
            range: self.range.or(light.range),
            min_roughness: self.min_roughness.unwrap_or(light.min_roughness),
            shadow_size: casts.then(|| self.shadow_size.or(light.shadow_size).unwrap_or(Self::SHADOW_SIZE)),
            treats_all_as_standard: self.standard.unwrap_or(light.treats_all_as_standard),
            mobility: self.mobility.unwrap_or(light.mobility),
            ..light
        }
    }
}

/// Ties together the sun, the light of the sky, and the dome that is seen. It is the `[lighting.rig]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SkyRig {
    /// Turns the sun, the sky's light and the dome about y, in degrees. A scene applies it as it is loaded or retuned.
    pub turn: f32,
    /// Brightens the sun, the sky's light and the dome, in stops.
    pub stops: f32,
    /// Multiplies the sun alone.
    pub sun: f32,
    /// Multiplies the light and the reflections that the sky gives.
    pub sky_light: f32,
    /// Multiplies the sky that is seen.
    pub dome: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for SkyRig {
    fn default() -> Self {
        Self { turn: 0.0, stops: 0.0, sun: 1.0, sky_light: 1.0, dome: 1.0, _more: () }
    }
}

impl SkyRig {
    fn validate(&self) -> Result<(), SettingError> {
        setting::within("turn", self.turn, -360.0..=360.0)?;
        setting::within("stops", self.stops, -24.0..=24.0)?;
        let gains = [("sun", self.sun), ("sky_light", self.sky_light), ("dome", self.dome)];
        gains.into_iter().try_for_each(|(key, own)| setting::within(key, own, 0.0..=1e3))
    }

    /// Turns the settings of the environment, the sun and the sky by its `turn`.
    pub fn turn(&self, environment: &mut EnvironmentSettings, sun: &mut Option<Sun>, sky: Option<&mut SkySettings>) {
        if self.turn == 0.0 {
            return;
        }
        let turned = |degrees: f32| (degrees + self.turn).rem_euclid(360.0);
        if environment.map.is_none() && sky.as_ref().is_none_or(|own| own.style == Some(crate::SkyStyle::Dome)) {
            let own = -environment.sky.sun().direction;
            sun.get_or_insert_default().azimuth.get_or_insert(own.x.atan2(own.z).to_degrees());
        }
        environment.rotation = turned(environment.rotation);
        sun.iter_mut().flat_map(|own| &mut own.azimuth).for_each(|own| *own = turned(*own));
        sky.into_iter().for_each(|own| own.north = turned(own.north));
    }

    /// What multiplies the sun, the sky's light and the dome.
    pub(crate) fn gains(&self) -> [f32; 3] {
        [self.sun, self.sky_light, self.dome].map(|own| own * self.stops.exp2())
    }
}
