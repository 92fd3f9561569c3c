//! Finds what cannot be seen, from this frame alone: no answer waits for the device, or owes anything to an earlier picture.

mod pyramid;
mod raster;
mod receivers;
mod umbra;
mod walls;

use diptych_assets::Bounds;
use diptych_assets::setting::{self, SettingError};
pub(crate) use pyramid::{MOST_PYRAMID_LEVELS, Pyramid};
pub(crate) use raster::Raster;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use umbra::Umbra;
pub(crate) use walls::{Wall, walls_of};

use crate::view::Sight;

/// Which tests leave out what cannot be seen, and the `[culling]` table of a scene. None of them changes the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Culling {
    /// Whether what lies outside the view is left out.
    pub frustum: bool,
    /// Whether what lies behind static models is left out.
    pub occlusion: bool,
    /// The side of the cells that each have a potentially visible set, in metres; 0 is off.
    pub cell: f32,
    /// Whether casters are left out of the sun's map if their shadows fall on nothing in sight.
    pub receivers: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Culling {
    fn default() -> Self {
        Self { frustum: true, occlusion: true, cell: 4.0, receivers: true, _more: () }
    }
}

impl Culling {
    /// Nothing is left out, but what cannot reach a cascade or the shadow map of a light.
    pub const OFF: Self = Self { frustum: false, occlusion: false, cell: 0.0, receivers: false, _more: () };

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `cell` if that is neither 0 nor from 0.1 to 10,000 metres.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("cell", Some(self.cell).filter(|&own| own != 0.0), 0.1..=1e4)
    }
}

/// The tests of one view.
#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a> {
    pub sight: Sight,
    pub pyramid: Option<&'a Pyramid>,
}

impl Sieve<'_> {
    pub fn of(sight: Sight) -> Self {
        Self { sight, pyramid: None }
    }

    #[inline]
    pub fn passes(&self, bounds: &Bounds) -> bool {
        self.sight.sees(bounds) && !self.pyramid.is_some_and(|own| own.hides(bounds))
    }
}
