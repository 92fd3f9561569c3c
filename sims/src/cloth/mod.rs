//! Cloth and hair whose particles are a character's own bones, on the CPU.
//!
//! Colliders are not pushed back, so each character is solved by itself, on any thread, to the same result.

mod air;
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
mod strain;
mod strands;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use character::{Around, Character, Presence};
use diptych_assets::{Bounds, Field, HeightField, Model, Scratch, SettingError};
use diptych_hal::{Gpu, Grid};
use glam::{Affine3A, Vec3};
use lanes::Real;
pub use part::{Anchor, Names, Part, Preset};
use rayon::prelude::*;
use rig::Rig;
pub use rig::{Attire, MAX_PARTICLES, MAX_PARTS, WearerPose};
use settings::is_alive;
pub use settings::{Aim, BodySettings, ClothSettings, Gust, Obstacle, ObstacleShape, Replay};
use slotmap::{SecondaryMap, SlotMap};
use solid::Solid;
use solver::Moving;
pub use state::ClothState;
pub use strain::Strain;

use crate::collision::tree::{Leaf, Tree};
use crate::{Attach, Error, Simulation, Situation};

slotmap::new_key_type! {
    /// Names a character until it is removed.
    pub struct WearerId;
}

/// A character at the end of a step.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Wearing<'a> {
    /// Which.
    pub wearer: WearerId,
    /// As its animation has it.
    pub pose: WearerPose<'a>,
    /// Whether it has jumped there, however little that seems.
    pub is_cut: bool,
    /// The wind around it; absent, or over 300 m/s, as it was.
    pub breeze: Option<Vec3>,
    /// The height of the water that it is in.
    pub water: Option<f32>,
    /// What lies under it.
    pub ground: Option<&'a HeightField>,
}

impl<'a> Wearing<'a> {
    /// In the open.
    pub fn new(wearer: WearerId, pose: WearerPose<'a>) -> Self {
        Self { wearer, pose, is_cut: false, breeze: None, water: None, ground: None }
    }
}

/// Every character's cloth, four strands at a time.
pub type Cloth = ClothOver<wide::f32x4>;
/// The same solver, one number at a time: the reference that [`Cloth`] is tested and timed against.
pub type ScalarCloth = ClothOver<f32>;

/// See [`Cloth`].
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
    /// The names of its fields: every particle as `[particle, 3]`.
    pub const FIELDS: &[&str] = &["positions"];

    /// With no character.
    pub fn new(settings: ClothSettings) -> Result<Self, SettingError> {
        let mut own = Self::default();
        own.set_settings(settings).map(|()| own)
    }

    /// Its settings.
    pub fn settings(&self) -> &ClothSettings {
        &self.settings
    }

    /// Changes them, with its colliders and its winds.
    pub fn set_settings(&mut self, settings: ClothSettings) -> Result<(), SettingError> {
        settings.validate().map(|()| self.settings = settings).map_err(|error| error.under(&["cloth"]))
    }

    /// Adds a character, which an [`Aim`] knows by its name. Its first step lets its cloth settle on the pose of that step.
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

    /// Moves some characters' cloth on by 1/60 s. `bones` has the places of those that its settings are attached to.
    pub fn step(&mut self, wearings: &[Wearing], bones: &[(Attach, Affine3A)]) -> Result<(), SettingError> {
        self.run(wearings, &[], bones, self.steps.wrapping_add(1))
    }

    /// Lets characters that are new settle, or puts saved states on characters as they now stand, and takes no time.
    pub fn start(
        &mut self,
        wearings: &[Wearing],
        states: &[(WearerId, &ClothState)],
        bones: &[(Attach, Affine3A)],
    ) -> Result<(), SettingError> {
        self.run(wearings, states, bones, self.steps)
    }

    /// Whether a state is of a character with the same strands as this one.
    pub fn fits(&self, id: WearerId, state: &ClothState) -> bool {
        self.characters.get(id).is_some_and(|own| state.fits(own.solver.particles.now.len()))
    }

    fn run(
        &mut self,
        wearings: &[Wearing],
        states: &[(WearerId, &ClothState)],
        bones: &[(Attach, Affine3A)],
        step: u32,
    ) -> Result<(), SettingError> {
        for Wearing { wearer, pose, .. } in wearings {
            let own = self.characters.get(*wearer).ok_or_else(gone)?;
            if pose.nodes.len() != own.rig.rest.len()
                || !pose.nodes.iter().chain([&pose.origin]).all(Affine3A::is_finite)
            {
                return Err(SettingError::new(
                    "pose",
                    format_args!("of `{}` does not have one finite transform for each node", own.name),
                ));
            }
        }
        if !states.iter().all(|&(id, own)| self.fits(id, own)) {
            return Err(SettingError::new("state", "is of other cloth, or is broken"));
        }
        let (situation, is_still) = (Situation { bones, ..Situation::default() }, step == self.steps);
        self.place_obstacles(&situation, step, is_still);
        self.worn.clear();
        self.worn.extend(wearings.iter().enumerate().map(|(index, own)| (own.wearer, index)));
        let Self { settings, characters, presences, worn, tree, slots, obstacles, .. } = self;
        let mut all: Scratch<_, [usize; 3]> = characters
            .iter_mut()
            .zip(presences.values_mut())
            .filter_map(|((id, own), presence)| Some((&wearings[*worn.get(id)?], own, presence)))
            .collect();
        all.par_iter_mut().for_each(|(wearing, own, presence)| own.begin(wearing, settings, &mut presence.0));
        for (wearing, _, (presence, leaf)) in all.iter_mut().filter(|own| !own.2.0.capsules.is_empty()) {
            let (bounds, slot) = (presence.tree.bounds(), slotmap::Key::data(&wearing.wearer).as_ffi() as u32);
            let leaf = *leaf.get_or_insert_with(|| tree.insert(bounds, slot));
            tree.fit(leaf, &bounds, || bounds.grown(0.2));
            slots.insert(slot, wearing.wearer);
        }

        let mut stepping: Scratch<_, [usize; 2]> = all.drain(..).map(|(wearing, own, _)| (wearing, own)).collect();
        drop(all);
        let around = |id: WearerId, own: &Character<R>| {
            let aimed = |aim: &Aim| {
                own.attire
                    .parts
                    .keys()
                    .zip(&own.solver.fabrics)
                    .rev()
                    .fold(0, |bits, (name, fabric)| bits << 1 | u64::from(aim.takes(&own.name, name, fabric)))
            };
            let (reach, mut others) = (own.reach(), Scratch::<(WearerId, usize)>::default());
            tree.overlapping(&reach, |slot| {
                if slots[&slot] != id && worn.contains_key(slots[&slot]) {
                    presences[slots[&slot]]
                        .0
                        .tree
                        .overlapping(&reach, |capsule| others.push((slots[&slot], capsule as usize)));
                }
            });
            // The trees' order and their spare room owe something to the past, which a saved state does not hold.
            others.sort_unstable();
            let others = others
                .iter()
                .map(|&(id, capsule)| Moving { places: presences[id].0.capsules[capsule], parts: u64::MAX });
            let placed =
                obstacles.iter().map(|(name, &places)| Moving { places, parts: aimed(&settings.colliders[name].aim) });
            let solids = others
                .chain(placed)
                .filter(|own| own.parts != 0 && own.places[0].bounds().with(own.places[1].bounds()).meets(&reach));
            let blowing = settings.winds.values().filter(|own| is_alive(own.start, own.life, step));
            let gusts = blowing.filter_map(|own| {
                Some((own, situation.holder(own.attach.as_ref())?.transform_point3(own.position), aimed(&own.aim)))
            });
            Around { settings, step, solids: solids.collect(), gusts: gusts.collect() }
        };
        stepping.par_iter_mut().with_max_len(1).for_each(|(wearing, own)| {
            let state = states.iter().find(|own| own.0 == wearing.wearer);
            state.into_iter().for_each(|state| own.take_over(state.1));
            if !is_still || state.is_some() || own.is_new {
                own.step(wearing, &around(wearing.wearer, own), state.is_some());
            }
        });
        self.steps = step;
        Ok(())
    }

    fn place_obstacles(&mut self, situation: &Situation, step: u32, is_still: bool) {
        self.obstacles.retain(|name, _| self.settings.colliders.contains_key(name));
        for (name, own) in &self.settings.colliders {
            let holder = situation.holder(own.attach.as_ref()).filter(|_| is_alive(own.start, own.life, step));
            match (holder.map(|holder| Solid::of(own, holder)), self.obstacles.get_mut(name)) {
                (Some(now), Some(known)) => *known = [if is_still { now } else { known[1] }, now],
                (Some(now), None) => _ = self.obstacles.insert(name.clone(), [now; 2]),
                (None, _) => _ = self.obstacles.remove(name),
            }
        }
    }

    /// Each node that a character's cloth moves, and where that is in the world. Parents come first.
    pub fn draped(&self, id: WearerId) -> impl Iterator<Item = (usize, Affine3A)> {
        self.characters.get(id).into_iter().flat_map(Character::draped)
    }

    /// Its particles in the world, strand by strand from each root.
    pub fn positions(&self, id: WearerId) -> impl Iterator<Item = Vec3> {
        self.characters
            .get(id)
            .into_iter()
            .flat_map(|own| own.solver.particles.now[1..].iter().map(|cell| cell.truncate() + own.hub()))
    }

    /// A box that its cloth cannot leave, counted from its hub in a pose.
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

    /// How well it holds together.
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
