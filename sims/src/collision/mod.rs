//! Rays, sweeps, overlaps and triggers among shapes, for game code to ask about on the CPU.
//!
//! The broad phase is its own, and pairs of shapes are parry's.

mod depth;
mod layers;
mod queries;
mod shape;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};

use diptych_assets::SettingError;
use glam::Vec3A;
pub use layers::{Layer, Layers};
pub use queries::{Closest, Filter, Impact, Penetration};
use rapier3d::parry::math::Pose;
pub use shape::{Convex, Placement, Shape};
use slotmap::{Key, SlotMap};
use tree::{Leaf, Tree};
pub use triggers::Crossing;

use crate::aabb::Aabb;

/// A collider that leaves its box in the tree gets one with room for so many more such moves, and a share of its size all round.
const MOVES_AHEAD: f32 = 12.0;
const ROOM: f32 = 0.1;

slotmap::new_key_type! {
    /// Names a collider until it is removed, and no other after that.
    pub struct ColliderId;
}

/// A shape in a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// What it is.
    pub shape: Shape,
    /// Where it is.
    pub placement: Placement,
    /// Its layer, which says what it meets.
    pub layer: Layer,
    /// Whether it only reports what is in it.
    pub is_trigger: bool,
    /// A number for the game's own use.
    pub tag: u64,
}

impl Collider {
    /// A solid collider in the first layer.
    pub fn new(shape: impl Into<Shape>, placement: impl Into<Placement>) -> Self {
        Self { shape: shape.into(), placement: placement.into(), layer: Layer::default(), is_trigger: false, tag: 0 }
    }

    /// This collider in another layer.
    pub fn in_layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// This collider as a trigger.
    pub fn trigger(self) -> Self {
        Self { is_trigger: true, ..self }
    }

    /// This collider with a tag.
    pub fn tagged(self, tag: u64) -> Self {
        Self { tag, ..self }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    collider: Collider,
    pose: Pose,
    bounds: Aabb,
    leaf: Leaf,
}

/// Colliders, and the layers that they are in. Queries see each change at once.
#[derive(Clone, Debug, Default)]
pub struct CollisionWorld {
    layers: Layers,
    entries: SlotMap<ColliderId, Entry>,
    /// The collider that each of the tree's items stands for.
    slots: Vec<ColliderId>,
    tree: Tree,
    triggers: BTreeSet<ColliderId>,
    /// Each trigger with each collider whose entry has been told, and whose exit has not.
    /// Each trigger and what is in it, with the tags that they had then.
    inside: BTreeMap<(ColliderId, ColliderId), [u64; 2]>,
}

impl CollisionWorld {
    /// An empty world with its own table of layers.
    pub fn new(layers: Layers) -> Self {
        Self { layers, ..Self::default() }
    }

    /// Its table of layers.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Has two of its layers meet, or pass through each other.
    pub fn set_meeting(&mut self, a: Layer, b: Layer, meet: bool) {
        self.layers.set_meeting(a, b, meet);
    }

    /// Adds a collider.
    ///
    /// # Errors
    /// Names `layer` if this world has no such one, `position` or `rotation` if its [`Placement`] is out of range, or
    /// `shape` if a trigger is a mesh.
    pub fn add(&mut self, collider: Collider) -> Result<ColliderId, SettingError> {
        let pose = self.layers.check(collider.layer).and(collider.placement.pose())?;
        if collider.is_trigger && !collider.shape.0.is_convex() {
            return Err(SettingError::new("shape", "is a mesh, which has no inside to be a trigger"));
        }
        let (bounds, is_trigger) = (collider.shape.bounds(&pose), collider.is_trigger);
        let slot = |id: ColliderId| id.data().as_ffi() as u32;
        let id = self.entries.insert_with_key(|id| Entry {
            collider,
            pose,
            bounds,
            leaf: self.tree.insert(bounds, slot(id)),
        });
        self.slots.resize(self.slots.len().max(slot(id) as usize + 1), id);
        self.slots[slot(id) as usize] = id;
        self.triggers.extend(is_trigger.then_some(id));
        Ok(id)
    }

    /// Moves a collider.
    ///
    /// # Errors
    /// Names `collider` if it was removed, or `position` or `rotation` if the [`Placement`] is out of range.
    pub fn place(&mut self, id: ColliderId, placement: impl Into<Placement>) -> Result<(), SettingError> {
        let (own, placement) =
            (self.entries.get_mut(id).ok_or_else(|| SettingError::new("collider", "was removed"))?, placement.into());
        let (pose, moved) = (placement.pose()?, Vec3A::from(placement.position - own.collider.placement.position));
        let bounds = own.collider.shape.bounds(&pose);
        (own.collider.placement, own.pose, own.bounds) = (placement, pose, bounds);
        self.tree.fit(own.leaf, &bounds, || {
            let size = (bounds.max - bounds.min).max_element();
            // A jump says nothing of where it will go next.
            let ahead =
                if moved.length() < size { (moved * MOVES_AHEAD).clamp_length_max(2.0 * size) } else { Vec3A::ZERO };
            bounds
                .with(Aabb { min: bounds.min + ahead, max: bounds.max + ahead })
                .grown(ROOM * (bounds.max - bounds.min).min_element())
        });
        Ok(())
    }

    /// Takes a collider out, if it is still there.
    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        let own = self.entries.remove(id)?;
        self.tree.remove(own.leaf);
        self.triggers.remove(&id);
        Some(own.collider)
    }

    /// A collider, if it is still there.
    pub fn get(&self, id: ColliderId) -> Option<&Collider> {
        self.entries.get(id).map(|own| &own.collider)
    }

    /// Every collider.
    pub fn iter(&self) -> impl Iterator<Item = (ColliderId, &Collider)> {
        self.entries.iter().map(|(id, own)| (id, &own.collider))
    }
}
