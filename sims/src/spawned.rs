//! Short-lived items that a game adds while it runs, and the lifetimes of those that a scene names.

use diptych_assets::setting::{self, SettingError};

use crate::binned::{Item, MAX_ITEMS};
use crate::step_at;

/// The steps in which something is at work.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Lifetime {
    first: u32,
    steps: u32,
}

impl Lifetime {
    pub fn validate(start: f32, life: Option<f32>) -> Result<(), SettingError> {
        setting::within("start", start, 0.0..=1e6)?;
        setting::each_within("life", life, 0.0..=1e6)
    }

    /// From seconds after a step. It lasts for at least one.
    pub fn new(after: u32, start: f32, life: Option<f32>) -> Self {
        Self { first: after.saturating_add(step_at(start)), steps: life.map_or(u32::MAX, |life| step_at(life).max(1)) }
    }

    /// From 0 to 1, fading over the last third of a life that ends; `None` outside it.
    pub fn strength(self, step: u32) -> Option<f32> {
        let left = self.steps.checked_sub(step.checked_sub(self.first)?).filter(|&left| left > 0)?;
        Some((3.0 * left as f32 / self.steps as f32).min(1.0))
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    item: [[f32; 4]; 5],
    lifetime: Lifetime,
}

#[derive(Default)]
pub struct Spawned(Vec<Entry>);

impl Spawned {
    pub fn add(&mut self, item: Item, lifetime: Lifetime, is_attached: bool) -> Result<(), SettingError> {
        if is_attached || lifetime.steps == u32::MAX {
            let problem = "must be given, and `attach` must not, for what is spawned: put the rest in the settings";
            return Err(SettingError::new("life", problem));
        }
        // The oldest give way.
        self.0.drain(..(self.0.len() + 1).saturating_sub(MAX_ITEMS));
        self.0.push(Entry { item: item.map(Into::into), lifetime });
        Ok(())
    }

    /// Forgets those that have ended, and gives the rest: the newest first, since a full list drops its last.
    pub fn at(&mut self, step: u32) -> impl Iterator<Item = (Item, Lifetime)> {
        self.0.retain(|own| step < own.lifetime.first || own.lifetime.strength(step).is_some());
        self.0.iter().rev().map(|own| (own.item.map(Into::into), own.lifetime))
    }

    pub fn counters(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn from_counters(counters: &[u32]) -> Self {
        Self(bytemuck::try_cast_slice(counters).unwrap_or_default().to_vec())
    }
}
