//! Which simulations a scene asks for.

use std::collections::BTreeMap;

use diptych_assets::Bounds;
use diptych_sims::cloth::{Cloth, ClothSettings};
use diptych_sims::particles::Effect;
use diptych_sims::{
    Damage, Debris, DebrisSettings, Fire, FireSettings, Fog, FogSettings, Geometry, GeometrySettings, GrassSettings,
    Ocean, OceanSettings, ParticleSettings, PuddleSettings, Puddles, Shower, Snow, SnowSettings, Water, WaterSettings,
    Wind, WindSettings,
};

use super::emitters::sweat_drops;
use crate::floats::floats_of;
use crate::scene::copy_name;
use crate::{Actors, Breakage, Result, SceneSettings};

/// The tables of a scene that each switch a simulation on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EffectSettings {
    /// Bodies of water, by name.
    pub waters: BTreeMap<String, WaterSettings>,
    /// The open sea.
    pub ocean: Option<OceanSettings>,
    /// Puddles on the ground.
    pub puddles: Option<PuddleSettings>,
    /// Snow that takes prints.
    pub snow: Option<SnowSettings>,
    /// Low fog that bodies stir.
    pub fog: Option<FogSettings>,
    /// Particle effects, by name.
    pub particles: BTreeMap<String, ParticleSettings>,
    /// Debris, by name.
    pub debris: BTreeMap<String, DebrisSettings>,
    /// The names of the models that have a map of damage.
    pub damaged: Vec<String>,
    /// The voxels of the scenery, which wind, particles and debris meet.
    pub geometry: Option<GeometrySettings>,
    /// The moving air.
    pub wind: Option<WindSettings>,
    /// Fire that spreads.
    pub fire: Option<FireSettings>,
    /// Grass that bends and burns.
    pub grass: Option<GrassSettings>,
    /// What all characters' cloth shares.
    pub cloth: Option<ClothSettings>,
}

impl EffectSettings {
    /// The names of the fields that its simulations will have, as [`Effects::field`](crate::Effects::field) takes them.
    pub fn fields(&self) -> Vec<String> {
        let waters = self.waters.keys().map(|name| (format!("water.{name}"), Water::FIELDS));
        let single = [
            self.ocean.as_ref().map(|_| ("ocean", Ocean::FIELDS)),
            self.puddles.map(|_| ("puddles", Puddles::FIELDS)),
            self.snow.map(|_| ("snow", Snow::FIELDS)),
            self.fog.map(|_| ("fog", Fog::FIELDS)),
            self.geometry.as_ref().map(|_| ("geometry", Geometry::FIELDS)),
            self.wind.as_ref().map(|_| ("wind", Wind::FIELDS)),
            self.fire.as_ref().map(|_| ("fire", Fire::FIELDS)),
            self.fire.as_ref().filter(|own| own.flames > 0).map(|_| ("fire.flames", Shower::FIELDS)),
            self.fire.as_ref().filter(|own| own.smoke > 0).map(|_| ("fire.smoke", Shower::FIELDS)),
            self.grass.map(|own| ("grass", own.fields())),
            self.cloth.as_ref().map(|_| ("cloth", Cloth::FIELDS)),
        ];
        let showers = self.particles.keys().map(|name| (format!("particles.{name}"), Shower::FIELDS));
        let debris = self.debris.keys().map(|name| (format!("debris.{name}"), Debris::FIELDS));
        let damages = self.damaged.iter().map(|name| (format!("destruction.{name}"), Damage::FIELDS));
        let all = waters.chain(single.into_iter().flatten().map(|(path, fields)| (path.into(), fields))).chain(showers);
        all.chain(debris)
            .chain(damages)
            .flat_map(|(path, fields)| fields.iter().map(move |field| format!("{path}.{field}")))
            .collect()
    }

    /// Refuses names of nothing among the placed actors, and returns warnings.
    pub(crate) fn check(&self, actors: &Actors) -> Result<Vec<String>> {
        let mut warnings = self.check_outdoors(actors)?;
        self.ocean.iter().try_for_each(|own| floats_of(own, actors).map(drop))?;
        super::cloth::check(&self.cloth.clone().unwrap_or_default(), actors)?;
        warnings.extend(self.check_emitters(actors)?);
        Ok(warnings)
    }
}

impl SceneSettings {
    /// Its simulations, with water fitted to a subject.
    pub(crate) fn effects(&self, subject: Bounds) -> EffectSettings {
        let waters = self.water.iter().map(|(name, own)| (name.clone(), own.fitted_to(subject))).collect();
        let mut particles: BTreeMap<_, _> =
            self.particles.iter().map(|(name, own)| (name.clone(), own.clone().named(name))).collect();
        for (name, skin) in
            self.models.iter().filter_map(|(name, own)| Some((name, own.skin.as_ref().filter(|own| own.drops > 0.0)?)))
        {
            particles.entry(format!("{name}_sweat")).or_insert_with(|| sweat_drops(name, skin));
        }
        let (mut debris, mut damaged) = (self.debris.clone(), Vec::new());
        for (name, own) in &self.destruction {
            if own.kind == Breakage::Debris && own.debris.is_none() {
                debris.entry(name.clone()).or_insert(DebrisSettings { count: 200, ..DebrisSettings::default() });
            }
            if let Some((name, Ok(effect))) = own.particles.as_ref().map(|own| (own, own.parse::<Effect>())) {
                particles.entry(name.clone()).or_insert(effect.into());
            }
            // What a breakage starts waits for it, unless it has a schedule of its own.
            let emitters = [
                own.debris(name).and_then(|name| debris.get_mut(name)).map(|own| &mut own.emitter),
                own.particles.as_ref().and_then(|name| particles.get_mut(name)).map(|own| &mut own.emitter),
            ];
            emitters.into_iter().flatten().for_each(|own| _ = own.bursts.get_or_insert_default());
            if own.kind == Breakage::Damage
                && let Some((name, model)) = self.model_table(own.model.as_ref().unwrap_or(name))
            {
                damaged.extend((0..model.copies.count).map(|index| copy_name(name, index)));
            }
        }
        let needs_geometry = self.wind.is_some() || !debris.is_empty() || !self.destruction.is_empty();
        EffectSettings {
            debris,
            damaged,
            waters,
            ocean: self.ocean.clone(),
            puddles: self.puddles,
            snow: self.snow,
            fog: self.fog,
            particles,
            geometry: self.geometry.clone().or(needs_geometry.then(GeometrySettings::default)),
            wind: self.wind.clone(),
            fire: self.fire.clone(),
            grass: self.grass,
            cloth: self.cloth.clone().or(self
                .models
                .values()
                .any(|own| !own.cloth.is_empty() || !own.garments.is_empty())
                .then(ClothSettings::default)),
        }
    }
}
