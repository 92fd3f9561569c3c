use std::collections::BTreeMap;
use std::path::Path;

use diptych_assets::{FileError, Signature};
use serde::{Deserialize, Serialize};

const SIGNATURE: Signature = Signature("shard", 1);

/// Some of a bake's jobs, as they were traced. Machines each make one, and any of them can put those together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) fingerprint: u64,
    pub(crate) jobs: BTreeMap<usize, Vec<f32>>,
}

impl Shard {
    /// Takes in another's jobs or, if that is of another bake, becomes it.
    pub fn join(&mut self, mut other: Self) {
        if self.fingerprint == other.fingerprint { self.jobs.append(&mut other.jobs) } else { *self = other }
    }

    /// Writes a file, whole or not at all: one line that gives the version, then CBOR.
    ///
    /// # Errors
    /// If the file or its folder cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        SIGNATURE.save(path.as_ref(), self)
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If the file cannot be read, is not a shard of this version, or is cut short or broken.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        SIGNATURE.load(path.as_ref())
    }
}
