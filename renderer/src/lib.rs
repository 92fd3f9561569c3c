//! Diptych's forward renderer. It turns a [`Scene`] of models, lights and simulation state into passes, and reads only
//! the device's capabilities, never which backend it is on.
//!
//! Light is multiplied by an estimate of the exposure before it is stored, so that daylight in lux fits FP16.

mod afterlight;
mod baked;
mod camera;
mod canvas;
mod carve;
mod character;
mod clouds;
mod cover;
mod culling;
mod custom;
mod decals;
mod depot;
mod diagnostic;
mod environment;
mod equip;
mod fog;
mod frame;
mod grain;
mod grass;
mod greatest;
pub mod hdr;
mod landscape;
mod lattice;
mod light;
mod memory;
mod mesh;
mod mirror;
mod mist;
mod ocean;
mod particles;
mod places;
mod plan;
mod post;
mod prepass;
mod puddles;
mod quality;
mod renderer;
mod rows;
mod scene;
mod screen;
mod shaders;
mod shadow;
mod sky;
mod snow;
mod supplies;
mod transmission;
mod treatment;
mod view;
mod water;

pub use afterlight::{AfterLight, CheapLight, MAX_CHEAP_LIGHTS, Outline, Subjects, Visibility};
pub use baked::{
    Ambient, Bake, BakeInput, BakeSettings, BakedLight, Harmonics, LightMapLayout, Probe, ProbeGrid, ProbeVolume,
    ReflectionBox, ReflectionProbe, Scenery, Skylight,
};
pub use camera::Camera;
pub use carve::{Beyond, Carve, Carving, Opening, Portal};
pub use character::{Character, CharacterLight, CharacterRig, LocalLight, Onset, OwnProbe, Rim, SkinFit, SkinSettings};
pub use clouds::{Cloud, CloudKind, CloudTexture, MAX_BILLBOARDS, MAX_MARCHED_CLOUDS};
pub use culling::Culling;
pub use custom::{MAX_PARAMS, MAX_PASSES, Param, PassPoint, UserMaterial, UserPass};
pub use decals::{Decal, DecalMode, MAX_DECALS, Stamp};
pub use diagnostic::Diagnostic;
pub use diptych_assets::{Light, LightKind, Mobility};
pub use environment::{Background, Environment, EnvironmentSettings, SkyPreset};
pub use light::{
    Crowding, FEW_LIGHTS, FunctionKind, LightChanges, LightFunction, LightMethod, LightingSettings, MAX_LIGHTS, SkyRig,
    Slides, Sun,
};
pub use mesh::{
    Carrier, Detail, MAX_DEFERRED_MATERIALS, MAX_ID, MAX_SIMPLE_LIGHTS, MAX_STATIC_INSTANCES, ModelId, Preparation,
    Streaming,
};
pub use mist::{HeightFog, VolumetricFog};
pub use particles::MAX_SORTED_PARTICLES;
pub use places::{Places, Revision};
pub use post::{Adaptation, Antialias, Bloom, DepthOfField, Exposure, Grade, MAX_GRADES, MotionBlur, Post, ToneMap};
pub use quality::Quality;
pub use renderer::{Output, Renderer};
pub use scene::{Instance, RENDER_SCALES, Scene};
pub use screen::{AmbientOcclusion, Reflections};
pub use shadow::{
    CapsuleBody, CapsuleLook, Cascades, Closeup, MAX_CAPSULES, MAX_OBJECT_MAPS, MAX_SHADOWED_LIGHTS, Role,
    ShadowFilter, StageShadows,
};
pub use sky::{CloudLayer, Drift, SkySettings, SkyStyle, Skyscape};
pub use supplies::Supplies;
pub use treatment::Treatment;

/// Why something could not be loaded or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] diptych_assets::SettingError),
    /// A model or an instance of one is not well formed.
    #[error("{0}")]
    Model(String),
    /// The device refused.
    #[error(transparent)]
    Gpu(#[from] diptych_hal::Error),
}

impl Error {
    /// If this is about a limit of the device or its target, adds what would cure it.
    fn cured_by(self, cure: &str) -> Self {
        if let Self::Gpu(error) = self { error.cured_by(cure).into() } else { self }
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;
