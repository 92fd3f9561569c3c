//! What a scene asks of its lights, and will not get.

use diptych_assets::{AlphaMode, Material, Mobility, Shading};
use diptych_renderer::{Crowding, LightMethod};

use crate::{LoadedScene, ModelSettings, Result, SceneSettings};

impl LoadedScene {
    /// Where more lights overlap than a tile holds at frame 0, if anything in it takes its lights from the tiles.
    ///
    /// # Errors
    /// Those of [`lights_at_start`](Self::lights_at_start).
    pub fn crowding(&self) -> Result<Option<Crowding>> {
        let lights = self.lights_at_start()?;
        let is_standard = |own: &Material| {
            let layers = [
                own.clearcoat,
                own.sheen_color.max_element(),
                own.anisotropy,
                own.iridescence,
                own.transmission,
                own.backlight,
            ];
            let is_physical = own.shading.or(self.shading).is_none_or(|own| own == Shading::Physical);
            is_physical && own.alpha != AlphaMode::Blend && layers == [0.0; 6]
        };
        let has_mirrors =
            !self.effects.waters.is_empty() || self.effects.puddles.is_some() || self.effects.ocean.is_some();
        let is_tiled = match self.lighting.method_for(lights.len()) {
            LightMethod::Tiles => true,
            LightMethod::Prepass => {
                has_mirrors || !self.actors.iter().flat_map(|own| &own.1.model().materials).all(is_standard)
            }
            _ => false,
        };
        Ok(is_tiled.then(|| Crowding::of(&lights)).flatten())
    }

    pub(crate) fn warn_of_lighting(&mut self, settings: &SceneSettings) {
        let has_own_maps = |own: &ModelSettings| own.lighting.shadow_size.is_some() || own.lighting.closeup.is_some();
        if self.sun.as_ref().is_some_and(|own| own.stage.is_some()) && settings.models.values().any(has_own_maps) {
            self.warnings
                .push("under `sun.stage`, models get no `lighting.shadow_size` and no `lighting.closeup`".into());
        }
        let nodes = || self.actors.iter().flat_map(|own| &own.1.model().nodes).filter(|own| own.light.is_some());
        let tags = || self.lights.values().map(|own| &own.tags).chain(nodes().map(|own| &own.tags)).flatten();
        let unused = self.lighting.tags.keys().filter(|&name| !tags().any(|own| own == name));
        let warnings = Vec::from_iter(
            unused.map(|own| format!("`lighting.tags.{own}` changes nothing, as no light has that tag")),
        );
        self.warnings.extend(warnings);
    }

    /// A bake holds frame 0.
    pub(crate) fn warn_of_baked_changes(&mut self, settings: &SceneSettings) {
        let statics = self.lights.iter().filter(|own| own.1.mobility == Some(Mobility::Static));
        let sky = [
            "sun.azimuth",
            "sun.elevation",
            "sun.illuminance",
            "sky.hour",
            "environment.intensity",
            "environment.rotation",
            "lighting.rig",
        ];
        let baked = Vec::from_iter(statics.map(|own| format!("lights.{}.", own.0)).chain(sky.map(String::from)));
        let keyed = settings
            .keys
            .keys()
            .filter(|name| baked.iter().any(|own| name.starts_with(own)))
            .map(|own| format!("keys.{own}"));
        let turning = settings.sky.iter().flat_map(|own| own.day_length).map(|_| "sky.day_length".into());
        self.warnings.extend(
            keyed.chain(turning).map(|own| format!("baked light stays as it is at frame 0, whatever `{own}` says")),
        );
    }
}
