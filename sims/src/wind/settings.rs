use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use glam::{UVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Emitter;
use crate::binned::MAX_ITEMS;
use crate::situation::each_named;
use crate::{GeometrySettings, Region, STEP};

/// The wind, and the `[wind]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WindSettings {
    /// The global wind, in metres a second.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// The share by which gusts make the global wind vary, from 0 to 1.
    pub gusts: f32,
    /// Whether it is a fluid. If not, it is worked out directly everywhere, as it is outside the grid.
    pub simulate: bool,
    /// The cells along each axis: multiples of 8, up to 256.
    #[schemars(with = "[u32; 3]")]
    pub cells: UVec3,
    /// The side of a cell, in metres, which is at most two of the geometry's voxels.
    pub cell: f32,
    /// How quickly open air takes on the global wind, per second. Less gives longer wakes.
    pub drive: f32,
    /// The air's viscosity, in square metres a second.
    pub viscosity: f32,
    /// Local winds.
    pub emitters: BTreeMap<String, Emitter>,
    /// Boxes that the global wind is kept out of.
    pub indoors: BTreeMap<String, Region>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for WindSettings {
    fn default() -> Self {
        Self {
            velocity: Vec3::X * 6.0,
            gusts: 0.5,
            simulate: true,
            cells: UVec3::new(128, 32, 128),
            cell: 1.0,
            drive: 0.5,
            viscosity: 0.0,
            emitters: BTreeMap::new(),
            indoors: BTreeMap::new(),
            _more: (),
        }
    }
}

impl WindSettings {
    /// Refuses values out of range, or that do not suit the geometry.
    ///
    /// # Errors
    /// Names the first setting that is out of range, `cells` if they are no multiples of 8, `cell` if it is over two
    /// voxels, or `emitters` if those and `indoors` are over 4,096.
    pub fn validate(&self, geometry: &GeometrySettings) -> Result<(), SettingError> {
        setting::each_within("velocity", self.velocity.to_array(), -100.0..=100.0)?;
        setting::within("gusts", self.gusts, 0.0..=1.0)?;
        setting::each_within("cells", self.cells.to_array(), 8..=256)?;
        if self.cells % 8 != UVec3::ZERO {
            return Err(SettingError::new(
                "cells",
                format_args!("is {}, but each must be a multiple of 8", self.cells),
            ));
        }
        setting::within("cell", self.cell, 0.01..=200.0)?;
        if self.cell > 2.0 * geometry.voxel {
            let problem = format!("is {}, so walls would be missed: set `geometry.voxel` to half of that", self.cell);
            return Err(SettingError::new("cell", problem));
        }
        setting::within("drive", self.drive, 0.0..=60.0)?;
        // Past this, one step would spread more than a cell holds.
        setting::within("viscosity", self.viscosity, 0.0..=self.cell.powi(2) / (8.0 * STEP))?;
        let count = self.emitters.len() + self.indoors.len();
        if count > MAX_ITEMS {
            let problem = format!("number {count} with the indoor volumes, but the limit is {MAX_ITEMS}");
            return Err(SettingError::new("emitters", problem));
        }
        each_named("emitters", &self.emitters, Emitter::validate)?;
        each_named("indoors", &self.indoors, Region::validate)
    }
}
