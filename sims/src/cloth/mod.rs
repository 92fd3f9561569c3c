//! Cloth and hair whose particles are a character's own bones, on the CPU.
//!
//! Colliders are not pushed back, so each character is solved by itself, on any thread, to the same result.

mod air;
mod algebra;
mod blend;
mod character;
mod drape;
mod edges;
mod lanes;
mod layers;
mod part;
mod particles;
mod rig;
mod rods;
mod settings;
mod sheet;
mod skin;
mod solid;
mod solver;
mod state;
mod step;
mod strain;
mod strands;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use character::{Character, Presence};
use diptych_assets::{Bounds, Field, Model, SettingError};
use diptych_hal::{Gpu, Grid};
use glam::{Affine3A, Vec3};
use lanes::Real;
pub use part::{Anchor, Names, Part, Preset};
use rig::Rig;
pub use rig::{Attire, MAX_PARTICLES, MAX_PARTS, WearerPose};
pub use settings::{Aim, BodySettings, ClothSettings, Gust, Obstacle, ObstacleShape, Replay};
use slotmap::{SecondaryMap, SlotMap};
use solid::Solid;
pub use state::ClothState;
pub use step::Wearing;
pub use strain::Strain;

use crate::collision::tree::{Leaf, Tree};
use crate::{Error, Simulation};

slotmap::new_key_type! {
    /// Names a character until it is removed.
    pub struct WearerId;
}

/// Every character's cloth, four strands at a time.
pub type Cloth = ClothOver<wide::f32x4>;
/// Cloth that is solved one number at a time: the reference that [`Cloth`] is tested and timed against.
#[doc(hidden)]
pub type ScalarCloth = ClothOver<f32>;

/// Every character's cloth, solved over the lanes of `R`. Use it as [`Cloth`].
pub struct ClothOver<R> {
    settings: ClothSettings,
    characters: SlotMap<WearerId, Character<R>>,
    /// With its leaf among the characters that share their capsules.
    presences: SecondaryMap<WearerId, (Presence, Option<Leaf>)>,
    /// Those of the step under way, each with its index among the wearings.
    worn: SecondaryMap<WearerId, usize>,
    tree: Tree,
    /// The character that each of that tree's items stands for.
    slots: BTreeMap<u32, WearerId>,
    /// Those that are there, after the last step and for the one to come.
    obstacles: BTreeMap<String, [Solid; 2]>,
    steps: u32,
}

impl<R: Real> Default for ClothOver<R> {
    fn default() -> Self {
        let (settings, characters, presences, worn, tree, slots, obstacles, steps) = Default::default();
        Self { settings, characters, presences, worn, tree, slots, obstacles, steps }
    }
}

fn gone() -> SettingError {
    SettingError::new("wearer", "was removed")
}

impl<R: Real> ClothOver<R> {
    /// The name of its field: every particle as `[particle, 3]`, in metres.
    pub const FIELDS: &[&str] = &["positions"];

    /// Cloth with no character yet.
    ///
    /// # Errors
    /// Names the first setting that is out of range, under `cloth`.
    pub fn new(settings: ClothSettings) -> Result<Self, SettingError> {
        let mut own = Self::default();
        own.set_settings(settings).map(|()| own)
    }

    /// Its settings.
    pub fn settings(&self) -> &ClothSettings {
        &self.settings
    }

    /// Changes its settings, with its colliders and its winds.
    ///
    /// # Errors
    /// Names the first setting that is out of range, under `cloth`. It is then as it was.
    pub fn set_settings(&mut self, settings: ClothSettings) -> Result<(), SettingError> {
        settings.validate().map(|()| self.settings = settings).map_err(|error| error.under(&["cloth"]))
    }

    /// Adds a character, which an [`Aim`] knows by its name. Its first step lets its cloth settle on the pose of that step.
    ///
    /// # Errors
    /// Names what [`Attire::check`] would: a value out of range, or bones or meshes that the model has not got.
    pub fn add(&mut self, name: &str, model: &Model, scale: Vec3, attire: Attire) -> Result<WearerId, SettingError> {
        let id = self.characters.insert(Character::new(name, Rig::new(model, scale, &attire)?, attire));
        self.presences.insert(id, Default::default());
        Ok(id)
    }

    /// Takes a character out.
    pub fn remove(&mut self, id: WearerId) {
        self.characters.remove(id);
        self.presences.remove(id).and_then(|own| own.1).into_iter().for_each(|leaf| self.tree.remove(leaf));
    }

    /// Changes a character's numbers as it runs. Returns `false`, and changes nothing, if that takes other strands or another body.
    ///
    /// # Errors
    /// Names `wearer` if it was removed, or the setting of the attire that is out of range.
    pub fn retune(&mut self, id: WearerId, attire: &Attire) -> Result<bool, SettingError> {
        let own = self.characters.get_mut(id).ok_or_else(gone)?;
        if own.attire != *attire {
            attire.validate()?;
            if !own.attire.is_cut_like(attire) {
                return Ok(false);
            }
            own.attire.clone_from(attire);
            own.solver.tune(&own.rig, own.rig.fabrics(attire));
        }
        Ok(true)
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Whether a state is of a character with the same strands as this one.
    pub fn fits(&self, id: WearerId, state: &ClothState) -> bool {
        self.characters.get(id).is_some_and(|own| state.fits(own.solver.particles.now.len()))
    }

    /// Each node that a character's cloth moves, and where that is in the world. Parents come first.
    pub fn draped(&self, id: WearerId) -> impl Iterator<Item = (usize, Affine3A)> {
        self.characters.get(id).into_iter().flat_map(Character::draped)
    }

    /// A character's particles in the world, in metres, strand by strand from each root.
    pub fn positions(&self, id: WearerId) -> impl Iterator<Item = Vec3> {
        self.characters
            .get(id)
            .into_iter()
            .flat_map(|own| own.solver.particles.now[1..].iter().map(|cell| cell.truncate() + own.hub()))
    }

    /// A box that a character's cloth cannot leave, counted from its hub in a pose.
    pub fn reach(&self, id: WearerId, pose: &WearerPose) -> Option<Bounds> {
        let own = self
            .characters
            .get(id)
            .filter(|own| pose.nodes.len() == own.rig.rest.len() && !own.rig.strands.is_empty())?;
        let cells = own.solver.particles.now[1..].iter().map(|own| own.truncate().length());
        Some(Bounds::centered(
            own.rig.hub(Some(pose)).0,
            Vec3::splat(2.0 * cells.fold(0.0, f32::max) + 0.4 * own.rig.stature),
        ))
    }

    /// How a character's cloth lies now, for [`start`](Self::start).
    pub fn state(&self, id: WearerId) -> Option<ClothState> {
        self.characters.get(id).map(Character::state)
    }

    /// How well a character's cloth holds together.
    pub fn strain(&self, id: WearerId) -> Option<Strain> {
        self.characters.get(id).map(Strain::of)
    }
}

impl<R: Real> Simulation for ClothOver<R> {
    fn path(&self) -> &str {
        "cloth"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        Vec::new()
    }

    fn counters(&self) -> Vec<u32> {
        vec![self.steps]
    }

    /// Call [`start`](ClothOver::start) afterwards.
    fn set_counters(&mut self, counters: &[u32]) {
        self.steps = counters.first().copied().unwrap_or(0);
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, _: &mut Gpu, _: usize) -> Result<Field, Error> {
        let values: Vec<_> =
            self.characters.keys().flat_map(|id| self.positions(id)).flat_map(<[f32; 3]>::from).collect();
        Ok(Field { shape: vec![values.len() / 3, 3], values })
    }
}
