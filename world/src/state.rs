//! All that changes as a world runs, to carry to another moment, device or backend.

use std::collections::BTreeMap;
use std::path::Path;

use diptych_assets::{Field, FileError, Signature, Transform};
use diptych_renderer::{Adaptation, Ambient, Camera, Drift};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::animation::Track;
use crate::destruction::SavedDestruction;

const SIGNATURE: Signature = Signature("state", SavedState::FORMAT);

/// A [`World`](crate::World) at one frame. It holds no models and no settings, so it fits only a world that was made
/// from the same scene and has actors of the same names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedState {
    pub(crate) frame: u32,
    pub(crate) camera: Camera,
    pub(crate) adaptation: Option<Adaptation>,
    pub(crate) actors: Vec<SavedActor>,
    /// Every channel of each simulation's grid, as `[y, x, channel]` or `[z, y, x, channel]`.
    pub(crate) grids: BTreeMap<String, Field>,
    pub(crate) counters: BTreeMap<String, Vec<u32>>,
    pub(crate) destruction: SavedDestruction,
    pub(crate) floats: Vec<crate::floats::Float>,
    pub(crate) drift: Option<Drift>,
    pub(crate) cloth: crate::effects::SavedCloth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedActor {
    pub name: String,
    pub transform: Transform,
    pub velocity: Vec3,
    pub turn: f32,
    pub is_hidden: bool,
    pub tracks: Vec<Track>,
    pub wetness: Vec<f32>,
    pub ambient: Option<Box<Ambient>>,
}

impl SavedState {
    /// The version of the file format.
    pub const FORMAT: u32 = 1;

    /// The frame that it holds.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let numbers = self
            .grids
            .values()
            .map(|own| own.values.len())
            .chain(self.actors.iter().map(|own| own.wetness.len() + 256));
        (1 << 18) + 4 * numbers.sum::<usize>()
    }

    /// Writes a file: one line that gives the version, then CBOR.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        SIGNATURE.save(path.as_ref(), self)
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If the file cannot be read, is no saved state of this version, or is cut short or broken.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        SIGNATURE.load(path.as_ref())
    }
}
