//! Checks a scene's settings, with none of its files.

use diptych_assets::setting::{self, SettingError, at_most};
use diptych_assets::{Bounds, limits};
use diptych_renderer::{BakeSettings, MAX_LIGHTS, RENDER_SCALES, SkySettings, Streaming, Sun};
use diptych_sims::cloth::ClothSettings;
use diptych_sims::{FogSettings, OceanSettings, PuddleSettings, SnowSettings};

use super::SceneSettings;
use crate::CapsuleShadows;

const MAX_WATERS: usize = 16;
const MAX_TERRAINS: usize = 64;
const MAX_PORTALS: usize = 16;
const MAX_SHOWERS: usize = 64;
const MAX_ACTORS: u64 = 100_000;

impl SceneSettings {
    /// Refuses what is out of range, before any file is read.
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        let under = |tables: &[&str], checked: Result<(), SettingError>| checked.map_err(|error| error.under(tables));
        setting::each_within("size", self.size.to_array(), 1..=limits::IMAGE_SIDE)?;
        setting::within("render_scale", self.render_scale, RENDER_SCALES)?;
        setting::each_within("texture_size", self.texture_size, 1..=limits::IMAGE_SIDE)?;
        self.shots.iter().try_for_each(|(name, shot)| under(&["shots", name], shot.validate()))?;
        self.budgets.iter().try_for_each(|(name, &ms)| under(&["budgets"], setting::within(name, ms, 0.0..=1e6)))?;
        under(&["culling"], self.culling.validate())?;
        under(&["detail"], self.detail.validate())?;
        under(&["streaming"], self.streaming.as_ref().map_or(Ok(()), Streaming::validate))?;
        let broken = self.destruction.iter().map(|(key, own)| own.model.as_ref().unwrap_or(key));
        let loose = broken.chain(self.ocean.iter().flat_map(|own| &own.floats)).filter_map(|own| self.model_table(own));
        if let Some(name) = loose.filter(|own| own.1.is_static()).map(|own| own.0).min() {
            return under(
                &["models", name],
                Err(SettingError::new("static", "cannot be given to what breaks or floats")),
            );
        }
        under(&["camera"], self.camera.validate())?;
        under(&["environment"], self.environment.validate())?;
        under(&["sun"], self.sun.as_ref().map_or(Ok(()), Sun::validate))?;
        under(&["sky"], self.sky.as_ref().map_or(Ok(()), SkySettings::validate))?;
        under(&["post"], self.post.validate())?;
        self.validate_finish()?;
        under(&["conform"], self.conform.validate())?;
        self.models.iter().try_for_each(|(name, model)| under(&["models", name], model.validate()))?;
        self.lights.iter().try_for_each(|(name, light)| under(&["lights", name], light.validate()))?;
        at_most("terrains", self.terrains.len() as u64, MAX_TERRAINS as u64)?;
        self.terrains.iter().try_for_each(|(name, own)| under(&["terrains", name], own.validate()))?;
        at_most("portals", self.portals.len() as u64, MAX_PORTALS as u64)?;
        self.portals.iter().try_for_each(|(name, own)| under(&["portals", name], own.validate()))?;
        if let Some((name, _)) = self.models.iter().find(|own| own.1.grounded && self.terrains.is_empty()) {
            return under(
                &["models", name],
                Err(SettingError::new("grounded", "needs a terrain, and the scene has none")),
            );
        }
        under(&["lighting"], self.lighting.validate())?;
        under(&["capsule_shadows"], self.capsule_shadows.as_ref().map_or(Ok(()), CapsuleShadows::validate))?;
        under(&["bake"], self.bake.as_ref().map_or(Ok(()), BakeSettings::validate))?;
        under(&["ocean"], self.ocean.as_ref().map_or(Ok(()), OceanSettings::validate))?;
        under(&["cloth"], self.cloth.as_ref().map_or(Ok(()), ClothSettings::validate))?;
        under(&["puddles"], self.puddles.as_ref().map_or(Ok(()), PuddleSettings::validate))?;
        under(&["snow"], self.snow.as_ref().map_or(Ok(()), SnowSettings::validate))?;
        under(&["fog"], self.fog.as_ref().map_or(Ok(()), FogSettings::validate))?;
        self.particles
            .iter()
            .try_for_each(|(name, own)| under(&["particles", name], own.clone().named(name).validate()))?;
        self.destruction.iter().try_for_each(|(name, own)| under(&["destruction", name], own.validate()))?;
        self.hits.iter().try_for_each(|(name, own)| under(&["hits", name], own.validate()))?;
        at_most("debris", self.debris.len() as u64, MAX_SHOWERS as u64)?;
        self.effects(Bounds::EMPTY).validate_outdoors()?;
        at_most("particles", self.particles.len() as u64, MAX_SHOWERS as u64)?;
        at_most(
            "models",
            self.models.values().map(|own| if own.is_static() { 1 } else { u64::from(own.copies.count) }).sum(),
            MAX_ACTORS,
        )?;
        at_most("lights", self.lights.values().map(|own| u64::from(own.copies.count)).sum(), MAX_LIGHTS as u64)?;
        at_most("water", self.water.len() as u64, MAX_WATERS as u64)
    }
}
