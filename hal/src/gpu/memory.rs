//! What a device holds, against its target's memory.

use std::collections::BTreeMap;

use super::{Gpu, Registry};
use crate::Result;
use crate::error::error;

const MEGABYTE: f64 = (1 << 20) as f64;

/// What a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The size of all live buffers and textures in bytes, before any padding by the driver.
    pub memory_bytes: u64,
    /// Live buffers, textures and pipelines.
    pub objects: usize,
    /// Live pipelines. One more in the midst of play is a shader that has held up a frame.
    pub pipelines: usize,
    /// Buffers, textures and pipelines ever created.
    pub objects_created: u64,
}

/// All the buffers and textures of one name.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Holding {
    /// The name that they were created with.
    pub name: String,
    /// Their size together, in bytes.
    pub bytes: u64,
}

impl std::fmt::Display for Holding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({:.1} MB)", self.name, self.bytes as f64 / MEGABYTE)
    }
}

impl Registry {
    fn sizes(&self) -> impl Iterator<Item = (&str, u64)> {
        let textures = self.textures.values().filter(|own| !own.is_scratch);
        let buffers = self.buffers.values().map(|own| (own.name.as_str(), own.desc.size.into()));
        buffers.chain(textures.map(|own| (own.name.as_str(), own.desc.bytes() as u64)))
    }
}

impl Gpu {
    /// What the device holds now.
    pub fn usage(&self) -> Usage {
        let registry @ Registry { buffers, textures, pipelines, created, .. } = &self.registry;
        Usage {
            memory_bytes: registry.sizes().map(|(_, bytes)| bytes).sum(),
            objects: buffers.len() + textures.len() + pipelines.len(),
            pipelines: pipelines.len(),
            objects_created: *created,
        }
    }

    /// The memory that the device holds now, by name, largest first.
    pub fn holdings(&self) -> Vec<Holding> {
        let mut sums = BTreeMap::<&str, u64>::new();
        self.registry.sizes().for_each(|(name, bytes)| *sums.entry(name).or_default() += bytes);
        let mut holdings: Vec<_> = sums.into_iter().map(|(name, bytes)| Holding { name: name.into(), bytes }).collect();
        holdings.sort_by_key(|own| std::cmp::Reverse(own.bytes));
        holdings
    }

    /// Lets it hold more than the target's memory, so that a profile can say how much more.
    pub fn allow_excess_memory(&mut self) {
        self.refuses_excess_memory = false;
    }

    pub(super) fn check_room(&self, bytes: u64) -> Result<()> {
        let limit = self.capabilities.memory_mb;
        let total = || (self.usage().memory_bytes + bytes) as f64 / MEGABYTE;
        if !self.refuses_excess_memory || limit == u32::MAX || total() <= limit.into() {
            return Ok(());
        }
        let largest = self.holdings().iter().take(3).map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let (total, target) = (total(), &self.target.name);
        Err(error!(
            OverLimit,
            "it takes memory to {total:.1} MB, but `{target}` has {limit} MB; most is held by {largest}"
        ))
    }
}
