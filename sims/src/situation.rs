//! What a game tells the simulations that follow it through a large world.

use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use glam::{Affine3A, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Body;
use crate::binned::MAX_ITEMS;
use crate::geometry::Collider;

/// A bone, or any node, of a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Attach {
    /// The name of the model.
    pub model: String,
    /// The name of its bone or node.
    pub bone: String,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// How things stand in the game at one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation<'a> {
    /// The point that the simulated volume is kept around, in metres, such as the player or the camera.
    pub focus: Vec3,
    /// The point that the world is seen from, in metres. Effects far from it are culled.
    pub eye: Vec3,
    /// The bodies that move through the simulations.
    pub bodies: &'a [Body],
    /// What is solid for this step besides the bodies, such as rigid bodies.
    pub colliders: &'a [Collider],
    /// Where the bones that settings name are, without their scale. What hangs from another is left out.
    pub bones: &'a [(Attach, Affine3A)],
    #[doc(hidden)]
    pub _more: (),
}

impl Situation<'_> {
    /// A situation with its focus and its eye at one point, and nothing that moves.
    pub fn at(focus: Vec3) -> Self {
        Self { focus, eye: focus, ..Self::default() }
    }

    /// The space that something's position is given in.
    pub(crate) fn holder(&self, attach: Option<&Attach>) -> Option<Affine3A> {
        let Some(attach) = attach else { return Some(Affine3A::IDENTITY) };
        self.bones.iter().find(|(own, place)| own == attach && place.is_finite()).map(|&(_, place)| place)
    }
}

pub(crate) fn lengths(key: &str, values: impl IntoIterator<Item = f32>) -> Result<(), SettingError> {
    setting::each_within(key, values, 0.001..=setting::MAX_DISTANCE)
}

/// Refuses the first key that is given but means nothing for a shape.
pub(crate) fn refuse_unused(shape: &str, keys: &[(&str, bool)]) -> Result<(), SettingError> {
    let unused = keys.iter().find(|(_, is_unused)| *is_unused);
    unused.map_or(Ok(()), |(key, _)| Err(SettingError::new(key, format_args!("means nothing for a {shape}"))))
}

/// Checks a table of named tables.
pub(crate) fn each_named<T>(
    key: &str,
    tables: &BTreeMap<String, T>,
    validate: impl Fn(&T) -> Result<(), SettingError>,
) -> Result<(), SettingError> {
    setting::at_most(key, tables.len() as u64, MAX_ITEMS as u64)?;
    tables.iter().try_for_each(|(name, own)| validate(own).map_err(|error| error.under(&[key, name])))
}
