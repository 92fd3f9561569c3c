//! Scene files. Each feature owns its table; this module only composes them.

mod built_in;
mod camera;
mod cast;
mod conform;
mod copies;
mod dotted;
mod finish;
mod floor;
mod load;
mod model;
mod overrides;
mod paths;
mod scenarios;
mod schema;
mod sheets;
mod source;
#[cfg(test)]
mod tests;
mod validation;

use std::collections::BTreeMap;

pub use built_in::{BUILT_IN, BuiltIn};
pub use camera::{CameraSettings, Viewpoint};
pub(crate) use cast::copy_name;
pub use conform::{Allowance, ConformSettings, LAST_FRAME, PictureAllowance};
pub use copies::Copies;
use diptych_assets::Shading;
use diptych_assets::terrain::TerrainSettings;
use diptych_renderer::{
    AfterLight, BakeSettings, CharacterRig, Culling, Decal, Detail, EnvironmentSettings, Grade, HeightFog,
    LightingSettings, Post, Quality, SkySettings, Streaming, Sun, UserMaterial, UserPass, VolumetricFog,
};
pub use diptych_sims::Attach;
use diptych_sims::cloth::ClothSettings;
use diptych_sims::{
    DebrisSettings, FireSettings, FogSettings, GeometrySettings, GrassSettings, Hit, OceanSettings, ParticleSettings,
    PuddleSettings, SnowSettings, WaterSettings, WindSettings,
};
pub use floor::Floor;
use glam::UVec2;
pub use load::LoadedScene;
pub use model::{Auto, LightScale, ModelSettings, Scale};
use schema::Dotted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use source::SceneSource;

use crate::script::{Key, Shot};
use crate::{CapsuleShadows, CharacterLighting, DestructionSettings, Event, Lamp, LevelVolume, PortalSettings};

/// Everything that a scene file says. The default is an empty scene under the day sky.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneSettings {
    /// The size of its pictures, in pixels.
    #[schemars(with = "[u32; 2]")]
    pub size: UVec2,
    /// Multiplies the size at which pictures are drawn, from 0.25 to 2.
    pub render_scale: f32,
    /// Ceilings on the other settings.
    pub quality: Quality,
    /// The longest side of a model's texture, in texels; a larger one is halved until it fits.
    pub texture_size: Option<u32>,
    /// The shading of water, and of materials that name none; absent, as the target says.
    pub shading: Option<Shading>,
    /// What is left out because it cannot be seen.
    pub culling: Culling,
    /// What is left out because it is far away.
    pub detail: Detail,
    /// Which mip levels are on the device; absent, all.
    pub streaming: Option<Streaming>,
    /// Where it is seen from.
    pub camera: CameraSettings,
    /// Cameras that take over from `camera` in turn.
    pub shots: BTreeMap<String, Shot>,
    /// The light from all around, and the background.
    pub environment: EnvironmentSettings,
    /// Changes to the environment's sun, and its shadows.
    pub sun: Option<Sun>,
    /// The time of day and the clouds.
    pub sky: Option<SkySettings>,
    /// How light becomes a picture.
    pub post: Post,
    /// Fog that thins with height.
    pub height_fog: Option<HeightFog>,
    /// Fog that lights shine through and shadows fall on.
    pub volumetric_fog: Option<VolumetricFog>,
    /// What is drawn between lighting and translucency.
    pub after_light: Option<AfterLight>,
    /// Changes to the finished picture's colours.
    pub grades: BTreeMap<String, Grade>,
    /// Passes of your own over the picture.
    pub passes: BTreeMap<String, UserPass>,
    /// Shaders of your own for materials to name.
    pub shaders: BTreeMap<String, UserMaterial>,
    /// Cube maps for materials to mirror.
    pub cubes: BTreeMap<String, EnvironmentSettings>,
    /// What is painted on surfaces.
    pub decals: BTreeMap<String, Decal>,
    /// Ways to light characters.
    pub rigs: BTreeMap<String, CharacterRig>,
    /// Which rigs light characters, and when.
    pub characters: CharacterLighting,
    /// Boxes in which the scene looks otherwise.
    pub volumes: BTreeMap<String, LevelVolume>,
    /// Moments that a game is told of.
    pub events: BTreeMap<String, Event>,
    /// A round floor that fades into the background.
    pub floor: Option<Floor>,
    /// What stands in the scene, from files or generated shapes.
    pub models: BTreeMap<String, ModelSettings>,
    /// The model that simulations which follow are kept around; absent, what the camera looks at.
    pub focus: Option<String>,
    /// Ground that is made from heights.
    pub terrains: BTreeMap<String, TerrainSettings>,
    /// Openings through which another world shows.
    pub portals: BTreeMap<String, PortalSettings>,
    /// Lights besides the sun and those of models.
    pub lights: BTreeMap<String, Lamp>,
    /// How lights are drawn.
    pub lighting: LightingSettings,
    /// Soft shadows from capsules that are fitted to models.
    pub capsule_shadows: Option<CapsuleShadows>,
    /// How light is baked, and where that is kept.
    pub bake: Option<BakeSettings>,
    /// Which of `scenarios` is laid over it; absent, the first.
    pub scenario: Option<String>,
    /// Bodies of water.
    pub water: BTreeMap<String, WaterSettings>,
    /// The open sea.
    pub ocean: Option<OceanSettings>,
    /// Puddles on the materials that have them.
    pub puddles: Option<PuddleSettings>,
    /// Snow that takes prints.
    pub snow: Option<SnowSettings>,
    /// Low fog that bodies stir.
    pub fog: Option<FogSettings>,
    /// Particle effects, such as rain and sparks.
    pub particles: BTreeMap<String, ParticleSettings>,
    /// Loose pieces that land on the scenery.
    pub debris: BTreeMap<String, DebrisSettings>,
    /// The models that can break, and how.
    pub destruction: BTreeMap<String, DestructionSettings>,
    /// Blows that land at set times.
    pub hits: BTreeMap<String, Hit>,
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
    /// The values that settings go through, by their dotted names.
    #[schemars(with = "Dotted<Vec<Key>>")]
    pub keys: BTreeMap<String, Vec<Key>>,
    /// The milliseconds that passes may take, by their names or the start of them.
    #[schemars(with = "Dotted<f64>")]
    pub budgets: BTreeMap<String, f64>,
    /// How backends are compared on the scene.
    pub conform: ConformSettings,
}

/// The tables that `lighting.rig` turns, as it leaves them.
pub(crate) struct Rigged {
    pub environment: EnvironmentSettings,
    pub sun: Option<Sun>,
    pub sky: Option<SkySettings>,
}

impl Default for SceneSettings {
    fn default() -> Self {
        Self {
            size: UVec2::new(1280, 768),
            render_scale: 1.0,
            quality: Quality::default(),
            texture_size: None,
            shading: None,
            culling: Culling::default(),
            detail: Detail::default(),
            streaming: None,
            camera: CameraSettings::default(),
            shots: BTreeMap::new(),
            environment: EnvironmentSettings::default(),
            sun: None,
            sky: None,
            post: Post::default(),
            height_fog: None,
            volumetric_fog: None,
            after_light: None,
            grades: BTreeMap::new(),
            passes: BTreeMap::new(),
            shaders: BTreeMap::new(),
            cubes: BTreeMap::new(),
            decals: BTreeMap::new(),
            rigs: BTreeMap::new(),
            characters: CharacterLighting::default(),
            volumes: BTreeMap::new(),
            events: BTreeMap::new(),
            floor: None,
            models: BTreeMap::new(),
            focus: None,
            terrains: BTreeMap::new(),
            portals: BTreeMap::new(),
            lights: BTreeMap::new(),
            lighting: LightingSettings::default(),
            capsule_shadows: None,
            bake: None,
            scenario: None,
            water: BTreeMap::new(),
            ocean: None,
            puddles: None,
            snow: None,
            fog: None,
            particles: BTreeMap::new(),
            debris: BTreeMap::new(),
            destruction: BTreeMap::new(),
            hits: BTreeMap::new(),
            geometry: None,
            wind: None,
            fire: None,
            grass: None,
            cloth: None,
            keys: BTreeMap::new(),
            budgets: BTreeMap::new(),
            conform: ConformSettings::default(),
        }
    }
}

impl SceneSettings {
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

    /// The `[models]` table that a setting names, in any letter case that an actor is found by.
    pub(crate) fn model_table(&self, name: &str) -> Option<(&String, &ModelSettings)> {
        crate::matching(name, self.models.iter().map(|own| (own.0.as_str(), own)))
    }

    pub(crate) fn rigged(&self) -> Rigged {
        let mut own = Rigged { environment: self.environment.clone(), sun: self.sun.clone(), sky: self.sky.clone() };
        self.lighting.rig.turn(&mut own.environment, &mut own.sun, own.sky.as_mut());
        own
    }
}
