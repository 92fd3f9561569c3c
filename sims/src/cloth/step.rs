//! One step of all the characters, and what each meets of the others.

use diptych_assets::{HeightField, Scratch, SettingError};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::character::{Around, Character};
use super::lanes::Real;
use super::settings::is_alive;
use super::solid::Solid;
use super::solver::Moving;
use super::{Aim, ClothOver, ClothState, WearerId, WearerPose, gone};
use crate::{Attach, Situation};

/// A character at the end of a step.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Wearing<'a> {
    /// The character.
    pub wearer: WearerId,
    /// Its pose, as its animation has it.
    pub pose: WearerPose<'a>,
    /// Whether it has jumped to this pose, however little that seems.
    pub is_cut: bool,
    /// The wind around it, in metres a second; absent, or over 300, as it was.
    pub breeze: Option<Vec3>,
    /// The height of the water that it is in, in metres.
    pub water: Option<f32>,
    /// What lies under it.
    pub ground: Option<&'a HeightField>,
}

impl<'a> Wearing<'a> {
    /// A character in a pose, with no cut, water or ground, and the wind as it was.
    pub fn new(wearer: WearerId, pose: WearerPose<'a>) -> Self {
        Self { wearer, pose, is_cut: false, breeze: None, water: None, ground: None }
    }
}

impl<R: Real> ClothOver<R> {
    /// Moves some characters' cloth on by 1/60 s. `bones` has the places of those that its settings are attached to.
    ///
    /// # Errors
    /// Names `wearer` if one was removed, or `pose` if one has not one finite transform for each node.
    pub fn step(&mut self, wearings: &[Wearing], bones: &[(Attach, Affine3A)]) -> Result<(), SettingError> {
        self.run(wearings, &[], bones, self.steps.wrapping_add(1))
    }

    /// Lets characters that are new settle, or puts saved states on characters as they now stand, and takes no time.
    ///
    /// # Errors
    /// Names `wearer` if one was removed, `pose` if one has not one finite transform for each node, or `state` if one
    /// does not [fit](Self::fits).
    pub fn start(
        &mut self,
        wearings: &[Wearing],
        states: &[(WearerId, &ClothState)],
        bones: &[(Attach, Affine3A)],
    ) -> Result<(), SettingError> {
        self.run(wearings, states, bones, self.steps)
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
}
