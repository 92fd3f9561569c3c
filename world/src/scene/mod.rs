//! Scene files. Each feature owns its table; this module only composes them.

mod camera;
mod conform;
mod copies;
mod finish;
mod floor;
mod load;
mod model;
mod paths;
mod scenarios;
mod sheets;
mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use camera::{CameraSettings, Viewpoint};
pub use conform::{Allowance, ConformSettings, LAST_FRAME, PictureAllowance};
pub use copies::Copies;
use diptych_assets::setting::{self, SettingError, at_most};
use diptych_assets::terrain::TerrainSettings;
use diptych_assets::{Bounds, Shading, limits};
use diptych_renderer::{
    AfterLight, BakeSettings, CharacterRig, Culling, Decal, Detail, EnvironmentSettings, Grade, HeightFog,
    LightingSettings, MAX_LIGHTS, Post, Quality, RENDER_SCALES, SkySettings, Streaming, Sun, UserMaterial, UserPass,
    VolumetricFog,
};
pub use diptych_sims::Attach;
use diptych_sims::cloth::ClothSettings;
use diptych_sims::particles::Effect;
use diptych_sims::{
    DebrisSettings, FireSettings, FogSettings, GeometrySettings, GrassSettings, Hit, OceanSettings, ParticleSettings,
    PuddleSettings, SnowSettings, WaterSettings, WindSettings,
};
pub use floor::Floor;
use glam::UVec2;
pub use load::LoadedScene;
pub(crate) use model::copy_name;
pub use model::{Auto, LightScale, ModelSettings, Scale};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use source::{BUILT_IN, BuiltIn, SceneSource};

use crate::script::{Key, Shot};
use crate::{
    Breakage, CapsuleShadows, CharacterLighting, DestructionSettings, EffectSettings, Event, Lamp, LevelVolume,
    PortalSettings,
};

const MAX_WATERS: usize = 16;
const MAX_TERRAINS: usize = 64;
const MAX_PORTALS: usize = 16;
const MAX_SHOWERS: usize = 64;
const MAX_ACTORS: u64 = 100_000;

/// Everything that a scene file says. The default is an empty scene under the day sky.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct SceneSettings {
    /// The size of its pictures.
    #[schemars(with = "[u32; 2]")]
    pub size: UVec2,
    /// Multiplies the size at which they are drawn, from 0.25 to 2.
    pub render_scale: f32,
    /// Ceilings on the other settings.
    pub quality: Quality,
    /// The longest side of a model's texture; a larger one is halved until it fits.
    pub texture_size: Option<u32>,
    /// That of water, and of materials that name none; absent, as the target says.
    pub shading: Option<Shading>,
    pub culling: Culling,
    pub detail: Detail,
    pub streaming: Option<Streaming>,
    pub camera: CameraSettings,
    /// Cameras that take over from it in turn.
    pub shots: BTreeMap<String, Shot>,
    pub environment: EnvironmentSettings,
    pub sun: Option<Sun>,
    pub sky: Option<SkySettings>,
    pub post: Post,
    pub height_fog: Option<HeightFog>,
    pub volumetric_fog: Option<VolumetricFog>,
    pub after_light: Option<AfterLight>,
    pub grades: BTreeMap<String, Grade>,
    pub passes: BTreeMap<String, UserPass>,
    pub shaders: BTreeMap<String, UserMaterial>,
    /// Cube maps for materials to mirror.
    pub cubes: BTreeMap<String, EnvironmentSettings>,
    pub decals: BTreeMap<String, Decal>,
    pub rigs: BTreeMap<String, CharacterRig>,
    pub characters: CharacterLighting,
    pub volumes: BTreeMap<String, LevelVolume>,
    pub events: BTreeMap<String, Event>,
    pub floor: Option<Floor>,
    pub models: BTreeMap<String, ModelSettings>,
    /// The model that simulations which follow are kept around; absent, what the camera looks at.
    pub focus: Option<String>,
    pub terrains: BTreeMap<String, TerrainSettings>,
    pub portals: BTreeMap<String, PortalSettings>,
    pub lights: BTreeMap<String, Lamp>,
    pub lighting: LightingSettings,
    pub capsule_shadows: Option<CapsuleShadows>,
    pub bake: Option<BakeSettings>,
    /// Which of `scenarios` is laid over it; absent, the first.
    pub scenario: Option<String>,
    pub water: BTreeMap<String, WaterSettings>,
    pub ocean: Option<OceanSettings>,
    pub puddles: Option<PuddleSettings>,
    pub snow: Option<SnowSettings>,
    pub fog: Option<FogSettings>,
    pub particles: BTreeMap<String, ParticleSettings>,
    pub debris: BTreeMap<String, DebrisSettings>,
    pub destruction: BTreeMap<String, DestructionSettings>,
    pub hits: BTreeMap<String, Hit>,
    pub geometry: Option<GeometrySettings>,
    pub wind: Option<WindSettings>,
    pub fire: Option<FireSettings>,
    pub grass: Option<GrassSettings>,
    pub cloth: Option<ClothSettings>,
    /// The values that settings go through, by their dotted names.
    #[schemars(with = "Dotted<Vec<Key>>")]
    pub keys: BTreeMap<String, Vec<Key>>,
    /// The milliseconds that passes may take, by their names or the start of them.
    #[schemars(with = "Dotted<f64>")]
    pub budgets: BTreeMap<String, f64>,
    pub conform: ConformSettings,
}

/// The tables that `lighting.rig` turns, as it leaves them.
pub(crate) struct Rigged {
    pub environment: EnvironmentSettings,
    pub sun: Option<Sun>,
    pub sky: Option<SkySettings>,
}

/// A table whose dotted keys may be quoted or not.
#[derive(JsonSchema)]
#[schemars(rename = "Dotted {T}")]
#[allow(dead_code, reason = "only its schema is used")]
struct Dotted<T>(BTreeMap<String, OrDotted<T>>);

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[allow(dead_code, reason = "only its schema is used")]
enum OrDotted<T> {
    Value(T),
    Table(Dotted<T>),
}

impl Default for SceneSettings {
    fn default() -> Self {
        let (camera, environment, sun, post, floor, models, lights, water, conform) = Default::default();
        let (quality, texture_size, shading, shots, keys, budgets, puddles, snow, fog, particles) = Default::default();
        let (geometry, wind, fire, grass, debris, destruction, hits, ocean, sky, cloth) = Default::default();
        let (
            height_fog,
            volumetric_fog,
            after_light,
            grades,
            passes,
            shaders,
            cubes,
            decals,
            rigs,
            characters,
            volumes,
            events,
        ) = Default::default();
        Self {
            height_fog,
            volumetric_fog,
            after_light,
            grades,
            passes,
            shaders,
            cubes,
            decals,
            rigs,
            characters,
            volumes,
            events,
            size: UVec2::new(1280, 768),
            render_scale: 1.0,
            quality,
            texture_size,
            culling: Culling::default(),
            detail: Detail::default(),
            streaming: None,
            shots,
            keys,
            budgets,
            camera,
            environment,
            sun,
            sky,
            post,
            floor,
            models,
            focus: None,
            terrains: BTreeMap::new(),
            portals: BTreeMap::new(),
            lights,
            lighting: LightingSettings::default(),
            capsule_shadows: None,
            bake: None,
            scenario: None,
            water,
            ocean,
            puddles,
            snow,
            fog,
            particles,
            debris,
            destruction,
            hits,
            geometry,
            wind,
            fire,
            grass,
            cloth,
            shading,
            conform,
        }
    }
}

impl SceneSettings {
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

    /// A JSON Schema of the file format, for editors.
    pub fn schema() -> serde_json::Value {
        // TOML has no null, and a table's defaults are given with its keys.
        let tidy = schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
            if schema.get("default").is_some_and(|own| own.is_null() || own.is_object()) {
                schema.remove("default");
            }
        });
        let generator = schemars::generate::SchemaSettings::draft07().with_transform(tidy).into_generator();
        let mut schema = generator.into_root_schema_for::<Self>().to_value();
        schema["title"] = "Diptych scene".into();
        schema["properties"]["format"] =
            serde_json::json!({ "description": "The version of the format.", "const": Self::FORMAT });
        let words = serde_json::json!({ "type": ["string", "array"], "items": { "type": "string" } });
        for (key, description) in
            [("include", "Scenes that this one is laid over."), ("unset", "Keys to remove from what lies under it.")]
        {
            schema["properties"][key] = words.clone();
            schema["properties"][key]["description"] = description.into();
        }
        schema["properties"]["targets"] = serde_json::json!({ "description": "Changes for each target.", "type": "object", "additionalProperties": { "$ref": "#" } });
        schema["properties"]["scenarios"] = serde_json::json!({ "description": "Changes for each scenario, such as day and night.", "type": "object", "additionalProperties": { "$ref": "#" } });
        schema
    }

    pub(crate) fn rigged(&self) -> Rigged {
        let mut own = Rigged { environment: self.environment.clone(), sun: self.sun.clone(), sky: self.sky.clone() };
        self.lighting.rig.turn(&mut own.environment, &mut own.sun, own.sky.as_mut());
        own
    }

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
        for name in self.models.iter().filter(|own| own.1.is_static()).map(|own| own.0) {
            let is_broken = self.destruction.iter().any(|(key, own)| own.model.as_ref().unwrap_or(key) == name);
            if is_broken || self.ocean.iter().any(|own| own.floats.contains(name)) {
                return under(
                    &["models", name],
                    Err(SettingError::new("static", "cannot be given to what breaks or floats")),
                );
            }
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

    /// Its simulations, with water fitted to a subject.
    pub(crate) fn effects(&self, subject: Bounds) -> EffectSettings {
        let waters = self.water.iter().map(|(name, own)| (name.clone(), own.fitted_to(subject))).collect();
        let mut particles: BTreeMap<_, _> =
            self.particles.iter().map(|(name, own)| (name.clone(), own.clone().named(name))).collect();
        for (name, skin) in
            self.models.iter().filter_map(|(name, own)| Some((name, own.skin.as_ref().filter(|own| own.drops > 0.0)?)))
        {
            particles.entry(format!("{name}_sweat")).or_insert_with(|| crate::emitters::sweat_drops(name, skin));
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
            let model = own.model.as_ref().unwrap_or(name);
            let copies =
                self.models.get(model).filter(|_| own.kind == Breakage::Damage).map_or(0, |own| own.copies.count);
            damaged.extend((0..copies).map(|index| copy_name(model, index)));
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
