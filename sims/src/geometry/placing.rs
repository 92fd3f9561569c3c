//! Gathers the colliders of every kind, at each step.

use diptych_assets::Scratch;
use diptych_hal::Gpu;

use super::{Collider, Geometry};
use crate::{Error, Situation};

/// In voxels: the side of the colliders' bins, and how far from one a point still finds it.
pub const BIN: f32 = 8.0;
const COLLIDER_REACH: f32 = 3.0;

impl Geometry {
    /// The colliders that can move, as of the last step: the game's own and those of the settings.
    #[doc(hidden)]
    pub fn movable_colliders(&self) -> impl Iterator<Item = Collider> {
        self.colliders.iter().chain(self.placed.values()).copied()
    }

    pub(crate) fn has_colliders(&self) -> bool {
        !self.binned.is_empty()
    }

    pub(super) fn place_colliders(&mut self, gpu: &mut Gpu, situation: &Situation) -> Result<(), Error> {
        self.placed.retain(|name, _| self.settings.colliders.contains_key(name));
        for (name, own) in &self.settings.colliders {
            match (own.placed(situation), self.placed.get_mut(name)) {
                (Some(now), Some(before)) => *before = now.moved_from(before),
                (Some(now), None) => _ = self.placed.insert(name.clone(), now),
                (None, _) => _ = self.placed.remove(name),
            }
        }
        let known = self.colliders.iter().chain(self.placed.values()).chain(self.boxes.values().flatten()).copied();
        let all = known.chain(situation.colliders.iter().copied()).chain(situation.bodies.iter().map(Collider::from));
        let (window, reach) = (self.bounds(), COLLIDER_REACH * self.settings.voxel);
        let mut items: Scratch<_> =
            all.filter_map(|own| Some((own.bounds().grown(reach).overlap(&window)?, own.packed()))).collect();
        if items.len() > Self::MAX_COLLIDERS {
            self.is_crowded = true;
            items.sort_by(|a, b| a.0.distance(window.center()).total_cmp(&b.0.distance(window.center())));
        }
        self.binned.set(gpu, items)
    }
}
