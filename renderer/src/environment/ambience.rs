use diptych_assets::HdrImage;
use glam::{Mat3, Vec3};
use smallvec::{SmallVec, smallvec};

use super::{Background, EnvironmentSettings, SkyPreset, panorama};
use crate::{Harmonics, Light, Sun};

/// The part of an environment that is not textures.
#[derive(Clone, Debug)]
pub(crate) struct Ambience {
    pub harmonics: Harmonics,
    /// Brightest first.
    pub lights: SmallVec<[Light; 1]>,
    /// Multiplies the textures.
    pub scale: f32,
    /// The panorama's rotation, in turns.
    pub turn: f32,
    pub background: Background,
    /// The mean light from just above the horizon, which haze takes on.
    pub horizon: Vec3,
    pub haze: Option<f32>,
    pub(super) intensity: f32,
}

impl Ambience {
    /// That of a smooth sky whose textures hold `light`, at an intensity of 1.
    pub fn of_sky(light: impl Fn(Vec3) -> Vec3 + Sync, scale: f32, sun: Light) -> Self {
        let size = [32, 32].into();
        let map = HdrImage::from_fn(size, |at| light(panorama::direction(size, at)) * scale);
        let (harmonics, horizon) = (panorama::harmonics(&map, &[], Mat3::IDENTITY), panorama::horizon(&map));
        Self {
            harmonics,
            lights: smallvec![sun],
            scale,
            turn: 0.0,
            background: Background::Map,
            horizon,
            haze: None,
            intensity: 1.0,
        }
    }

    /// This one must have an intensity of 1.
    pub(super) fn adjusted(
        &self,
        &EnvironmentSettings { intensity, background, haze, .. }: &EnvironmentSettings,
    ) -> Self {
        let lights =
            self.lights.iter().map(|&light| Light { intensity: light.intensity * intensity, ..light }).collect();
        Self {
            harmonics: self.harmonics * intensity,
            lights,
            scale: self.scale * intensity,
            background,
            horizon: self.horizon * intensity,
            haze,
            intensity,
            ..*self
        }
    }

    /// The environment's own sun with a scene's changes, if that gives any light.
    pub fn sun(&self, changes: Option<&Sun>) -> Option<Light> {
        let sun = changes.map_or(self.lights.first().copied(), |changes| Some(changes.applied_to(&self.own_sun())));
        sun.filter(|sun| sun.intensity > 0.0)
    }

    /// What those changes start from.
    pub fn own_sun(&self) -> Light {
        self.lights.first().copied().unwrap_or(SkyPreset::Day.sun())
    }
}
