use std::collections::BTreeMap;

use diptych_assets::Bounds;
use diptych_assets::setting::{self, SettingError};
use glam::{UVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ColliderSettings;
use super::window::BLOCK;
use crate::Region;
use crate::situation::each_named;

/// The collision space, and the `[geometry]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GeometrySettings {
    /// The side of a voxel, in metres. A brick is 7 of them, and an occlusion bit half of one.
    pub voxel: f32,
    /// The bricks along each axis: multiples of 4, from 8 to 128.
    #[schemars(with = "[u32; 3]")]
    pub bricks: UVec3,
    /// How many bricks can be held; absent, a quarter of all.
    pub pool: Option<u32>,
    /// The most bricks that one step builds.
    pub bricks_per_step: u32,
    /// The most triangles that one step draws. One counts once for each brick that it is near.
    pub triangles_per_step: u32,
    /// The point that it is kept around, in metres; absent, what the camera looks at.
    #[schemars(with = "Option<[f32; 3]>")]
    pub focus: Option<Vec3>,
    /// Whether all of it is built before the first step.
    pub preload: bool,
    /// Whether only `boxes`, and those that a game requests, are built.
    pub manual: bool,
    /// What manual mode builds.
    pub boxes: BTreeMap<String, Region>,
    /// Shapes that block particles and wind, and may move at every step.
    pub colliders: BTreeMap<String, ColliderSettings>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for GeometrySettings {
    fn default() -> Self {
        let (pool, focus, preload, manual, boxes, colliders) = Default::default();
        let (voxel, bricks, bricks_per_step, triangles_per_step) = (0.5, UVec3::new(64, 32, 64), 1000, 4000);
        Self {
            voxel,
            bricks,
            pool,
            bricks_per_step,
            triangles_per_step,
            focus,
            preload,
            manual,
            boxes,
            colliders,
            _more: (),
        }
    }
}

impl GeometrySettings {
    /// How many bricks can be held.
    pub fn pool(&self) -> u32 {
        self.pool.unwrap_or(self.bricks.element_product() / 4).min(self.bricks.element_product())
    }

    pub(super) fn has_box(&self, bounds: &Bounds) -> bool {
        self.boxes.values().any(|own| own.bounds() == *bounds)
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, `bricks` if they are no multiples of 4, or `boxes` if given
    /// without `manual`.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("voxel", self.voxel, 0.01..=100.0)?;
        setting::each_within("bricks", self.bricks.to_array(), 8..=128)?;
        if self.bricks % BLOCK as u32 != UVec3::ZERO {
            let problem = format!("is {}, but each must be a multiple of {BLOCK}", self.bricks);
            return Err(SettingError::new("bricks", problem));
        }
        setting::each_within("pool", self.pool, 1..=1 << 21)?;
        setting::within("bricks_per_step", self.bricks_per_step, 1..=8192)?;
        setting::within("triangles_per_step", self.triangles_per_step, 1..=65_535)?;
        setting::point("focus", self.focus)?;
        if !self.manual && !self.boxes.is_empty() {
            return Err(SettingError::new("boxes", "needs `manual = true`"));
        }
        each_named("boxes", &self.boxes, Region::validate)?;
        each_named("colliders", &self.colliders, ColliderSettings::validate)
    }
}
