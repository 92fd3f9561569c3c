use std::path::PathBuf;

use diptych_assets::generate::Chip;
use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, MaterialSettings, Model};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Debris, Form};
use crate::source::{Burst, SourceSettings};
use crate::{GRAVITY, GeometrySettings};

/// Small rigid pieces, and the `[debris.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DebrisSettings {
    /// Their shape; absent, stones.
    pub shape: Option<Chip>,
    /// A `.gltf` or `.glb` file of up to 16 vertices, in place of `shape`.
    pub file: Option<PathBuf>,
    /// Stretches a shape that is not round along its axes: to a brick, say, or a plank.
    #[schemars(with = "Option<[f32; 3]>")]
    pub proportions: Option<Vec3>,
    /// The radius of the sphere around the largest, in metres and at most one voxel; absent, 0.08, or the file's own.
    pub radius: Option<f32>,
    /// The share by which some are smaller, from 0 to 0.9.
    pub variation: f32,
    /// Changes to their material.
    pub material: Option<MaterialSettings>,
    /// Each one's colour is multiplied by something between this and white; absent, what suits the shape.
    pub tint: Option<Color>,
    /// The most pieces that there are. Past it, new ones replace the oldest.
    pub count: u32,
    /// The middle of the box that they start in, in metres; absent, a metre over the origin, or on the emitter's bone
    /// or model.
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// The size of the box that they start in, in metres; absent, what leaves them room.
    #[schemars(with = "Option<[f32; 3]>")]
    pub size: Option<Vec3>,
    /// Where and when they start; absent, all at once.
    pub emitter: SourceSettings,
    /// The seconds after which each shrinks away; absent, never.
    pub life: Option<f32>,
    /// Whether they collide with each other; absent, unless they are sheets.
    pub collide: Option<bool>,
    /// Whether one that the wind wakes leaps and spins; absent, if they are sheets.
    pub over_react: Option<bool>,
    /// The tangent of the slope on which they begin to slide.
    pub friction: f32,
    /// The share of their speed that a bounce gives back, from 0 to 1; absent, 0.3, or 0 for sheets.
    pub restitution: Option<f32>,
    /// The tangent of the slope on which a round one begins to roll.
    pub rolling: f32,
    /// The mass of the largest, in kilograms, which says how much the air moves them; absent, a leaf's for sheets, and
    /// else so much that it does not.
    pub mass: Option<f32>,
    /// The wind that stirs a resting one, in metres a second.
    pub waking_wind: f32,
    /// The most that a new one spins about each axis, in degrees a second.
    pub spin: f32,
    /// Their acceleration, in metres a second squared.
    #[schemars(with = "[f32; 3]")]
    pub gravity: Vec3,
    /// Whether resting ones sleep.
    pub sleep: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for DebrisSettings {
    fn default() -> Self {
        let (shape, file, proportions, radius, material, tint, position, size, emitter, life) = Default::default();
        let (collide, over_react, restitution, mass) = Default::default();
        Self {
            shape,
            file,
            proportions,
            radius,
            variation: 0.35,
            material,
            tint,
            count: 1000,
            position,
            size,
            emitter,
            life,
            collide,
            over_react,
            friction: 0.6,
            restitution,
            rolling: 0.05,
            mass,
            waking_wind: 3.0,
            spin: 360.0,
            gravity: Vec3::NEG_Y * GRAVITY,
            sleep: true,
            _more: (),
        }
    }
}

impl DebrisSettings {
    /// Refuses values out of range, and pieces too large for a geometry's voxels.
    ///
    /// # Errors
    /// Names the first setting that is out of range or clashes with another, or `radius` if it is over one voxel.
    pub fn validate(&self, geometry: &GeometrySettings) -> Result<(), SettingError> {
        let is_round = matches!(self.shape, Some(Chip::Sphere | Chip::Capsule));
        let clashes = [
            (self.file.is_some() && self.shape.is_some(), "shape", "cannot be given with `file`"),
            (
                self.proportions.is_some() && (is_round || self.file.is_some()),
                "proportions",
                "means nothing for a file or a round shape",
            ),
        ];
        if let Some((_, key, problem)) = clashes.into_iter().find(|own| own.0) {
            return Err(SettingError::new(key, problem));
        }
        setting::each_within("proportions", self.proportions.iter().flat_map(Vec3::to_array), 0.01..=100.0)?;
        setting::each_within("radius", self.radius, 0.001..=setting::MAX_DISTANCE)?;
        self.radius.into_iter().try_for_each(|radius| fits(radius, geometry))?;
        setting::within("variation", self.variation, 0.0..=0.9)?;
        self.tint.iter().try_for_each(|own| own.validate("tint"))?;
        setting::within("count", self.count, 1..=Debris::MAX)?;
        setting::point("position", self.position)?;
        setting::each_within("size", self.size.iter().flat_map(Vec3::to_array), 0.0..=setting::MAX_DISTANCE)?;
        self.emitter.validate().map_err(|error| error.under(&["emitter"]))?;
        setting::each_within("life", self.life, 0.02..=1e5)?;
        setting::within("friction", self.friction, 0.0..=10.0)?;
        setting::each_within("restitution", self.restitution, 0.0..=1.0)?;
        setting::within("rolling", self.rolling, 0.0..=10.0)?;
        setting::each_within("mass", self.mass, 1e-6..=1e6)?;
        setting::within("waking_wind", self.waking_wind, 0.0..=1000.0)?;
        setting::within("spin", self.spin, 0.0..=3600.0)?;
        setting::each_within("gravity", self.gravity.to_array(), -100.0..=100.0)
    }

    /// Their shape, in their material. `model` is what `file` holds.
    ///
    /// # Errors
    /// Names what [`validate`](Self::validate) would; `file` if its model is missing or unfit; `proportions` if the
    /// shape has no area; `radius` if it is over one voxel; or a bad key of `material`.
    pub fn form(&self, model: Option<&Model>, geometry: &GeometrySettings) -> Result<Form, SettingError> {
        self.validate(geometry)?;
        let mut form = match model {
            Some(model) => Form::of_model(model)?,
            None if self.file.is_some() => return Err(SettingError::new("file", "is given, but its model is not")),
            None => Form {
                radius: 0.08,
                ..Form::of(self.shape.unwrap_or_default(), self.proportions.unwrap_or(Vec3::ONE))?
            },
        };
        form.radius = self.radius.unwrap_or(form.radius);
        fits(form.radius, geometry)?;
        self.material
            .iter()
            .try_for_each(|own| form.model.restyle(None, own))
            .map_err(|error| error.under(&["material"]))?;
        Ok(form)
    }

    /// All of them, before the emitter has its say.
    pub(super) fn burst(&self, radius: f32) -> Burst {
        let is_carried = self.emitter.attach.is_some() || self.emitter.model.is_some();
        let crowd = if self.emitter.has_schedule() { 8.0 } else { self.count as f32 };
        let size = self.size.unwrap_or(Vec3::new(1.5, 0.44, 1.5) * 2.2 * radius * crowd.cbrt());
        Burst {
            count: self.count,
            origin: self.position.unwrap_or(if is_carried { Vec3::ZERO } else { Vec3::Y * (1.0 + size.y / 2.0) }),
            extent: size / 2.0,
            spread: Vec3::splat(0.5),
            life: self.life.unwrap_or(f32::MAX),
            life_variation: if self.life.is_some() { 0.2 } else { 0.0 },
            ..Burst::default()
        }
    }
}

fn fits(radius: f32, geometry: &GeometrySettings) -> Result<(), SettingError> {
    let problem = format!(
        "is {radius}, but debris can be at most one voxel, {}: lower it, raise `geometry.voxel`, or make it a \
         `[destruction]` of the kind \"prop\"",
        geometry.voxel
    );
    if radius <= geometry.voxel { Ok(()) } else { Err(SettingError::new("radius", problem)) }
}
