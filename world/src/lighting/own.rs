use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Light, LightKind, Mobility, Model};
use diptych_renderer::{Closeup, LightChanges};
use glam::Affine3A;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Actor, find_bone};

/// What one model asks of the light, and the `[models.<name>.lighting]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelLighting {
    /// The side, in texels, of a map of the sun's shadows around it alone.
    pub shadow_size: Option<u32>,
    /// A further map of the sun's shadows, around one of its bones.
    pub closeup: Option<Closeup>,
    /// Whether it casts capsule shadows, in a scene that has those; absent, if it moves.
    pub capsules: Option<bool>,
    /// Multiplies its texels a metre in a bake. At 0 it takes probes.
    pub light_map: f32,
    /// At how many points it takes a bake's probes while it moves, from 1 to 4.
    pub probes: u32,
    /// The rig at the bottom of its stack; absent, `characters.rig`.
    pub rig: Option<String>,
    /// Changes to the lights of its file.
    pub lights: LightChanges,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ModelLighting {
    fn default() -> Self {
        Self {
            shadow_size: None,
            closeup: None,
            capsules: None,
            light_map: 1.0,
            probes: 2,
            rig: None,
            lights: LightChanges::default(),
            _more: (),
        }
    }
}

impl ModelLighting {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// The first key that is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("shadow_size", self.shadow_size, 16..=8192)?;
        self.closeup.iter().try_for_each(Closeup::validate).map_err(|error| error.under(&["closeup"]))?;
        setting::within("light_map", self.light_map, 0.0..=64.0)?;
        setting::within("probes", self.probes, 1..=4)?;
        self.lights.validate().map_err(|error| error.under(&["lights"]))
    }

    /// The node at the middle of its close-up.
    fn node(&self, model: &Model) -> Result<Option<usize>, SettingError> {
        self.closeup
            .as_ref()
            .map(|own| find_bone(model, "bone", &own.bone))
            .transpose()
            .map_err(|error| error.under(&["closeup"]))
    }
}

impl Actor {
    /// What it asks of the light.
    pub fn lighting(&self) -> &ModelLighting {
        &self.lighting.0
    }

    /// Changes what it asks of the light.
    ///
    /// # Errors
    /// If a value is out of range, or the model lacks the bone of its `closeup`.
    pub fn set_lighting(&mut self, lighting: ModelLighting) -> Result<(), SettingError> {
        let node = lighting.validate().and(lighting.node(self.model())).map_err(|error| error.under(&["lighting"]))?;
        self.lighting = (lighting, node);
        Ok(())
    }

    /// Its model's lights, with their nodes' tags. They are scaled with the model, so that it looks the same at any size.
    pub(crate) fn lights(&self, stays: bool) -> impl Iterator<Item = (&[String], Light)> {
        let model = Some(self.model()).filter(|_| !self.is_hidden);
        let placed = model.into_iter().flat_map(|model| model.placed_lights(&self.nodes, &self.pose.dials));
        let fitted = move |own: Light, by: Affine3A| {
            let spread = if own.kind == LightKind::Directional { 1.0 } else { self.scale().powi(2) };
            let own = Light {
                position: by.transform_point3(own.position),
                direction: by.transform_vector3(own.direction),
                intensity: own.intensity * self.light_scale * spread,
                range: own.range.map(|range| range * self.scale()),
                mobility: if stays { Mobility::Stationary } else { Mobility::Dynamic },
                ..own
            };
            self.lighting().lights.applied_to(own.clamped())
        };
        placed.flat_map(move |(node, own)| self.copies().map(move |by| (&node.tags[..], fitted(own, by))))
    }
}
