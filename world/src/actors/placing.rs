//! Works out where actors' nodes are, at a step and between two.

use std::collections::BTreeMap;

use diptych_assets::terrain::Terrain;
use diptych_assets::{Dials, Scratch};
use glam::{Affine3A, FloatExt, Mat3A, Vec3, Vec3A, Vec3Swizzles};
use rayon::prelude::*;

use super::{Actor, ActorId, Actors};

/// Fewer actors are not worth waking threads for.
const FEW: usize = 16;

/// Where an actor was. It has no nodes before the first step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placed {
    pub nodes: Vec<Affine3A>,
    dials: Dials,
    origin: Vec3A,
}

impl Actor {
    /// Hangs some of its nodes on cloth, or none, from the next [`Actors::place`] on.
    pub(crate) fn set_drape(&mut self, nodes: impl IntoIterator<Item = (usize, Affine3A)>) {
        let (back, was_draped) = (self.origin.inverse(), !self.drape.is_empty());
        self.drape.clear();
        self.drape.extend(nodes.into_iter().map(|(node, own)| (node, back * own)));
        self.are_nodes_stale |= was_draped || !self.drape.is_empty();
    }

    /// What moves it while it hangs from nothing. A hole counts as the ground that was there.
    fn lift(&self, terrains: &BTreeMap<String, Terrain>) -> Affine3A {
        let under = terrains
            .values()
            .filter(|_| self.is_grounded)
            .filter_map(|own| own.land().heights.surface(self.transform.translation.xz()));
        under
            .map(|own| own.0)
            .reduce(f32::max)
            .map_or(Affine3A::IDENTITY, |own| Affine3A::from_translation(Vec3::Y * own))
    }

    fn is_placed(&self, grip: Affine3A) -> bool {
        self.posed == Some(self.animator.stamp())
            && !self.are_nodes_stale
            && self.origin == grip * self.transform.matrix()
    }

    fn place(&mut self, grip: Affine3A) {
        if self.is_placed(grip) {
            return;
        }
        let Self { animator, transform, pose, posed, origin, nodes, are_nodes_stale, drape, spare_poses, .. } = self;
        if posed.replace(animator.stamp()) != *posed {
            animator.pose_into(pose, spare_poses);
        }
        (*origin, *are_nodes_stale) = (grip * transform.matrix(), false);
        animator.model().place_nodes(pose, *origin, nodes);
        drape.iter().for_each(|&(node, own)| nodes.get_mut(node).into_iter().for_each(|node| *node = *origin * own));
    }
}

impl Actors {
    /// Keeps where the last step left actors, to go back toward after the next.
    pub(crate) fn remember(&mut self) {
        for Actor { earlier, stepped, .. } in self.all.values_mut().filter(|own| own.places.is_none()) {
            earlier.nodes.clone_from(&stepped.nodes);
            earlier.dials.copy_from(&stepped.dials);
            earlier.origin = stepped.origin;
        }
    }

    /// Moves the placed nodes a share of the way back to those remembered, until they are next placed.
    pub(crate) fn go_back(&mut self, share: f32) {
        for Actor { earlier, nodes, pose, origin, posed, .. } in
            self.all.values_mut().filter(|own| own.earlier.nodes.len() == own.nodes.len())
        {
            *posed = None;
            origin.translation = origin.translation.lerp(earlier.origin, share);
            for (now, then) in nodes.iter_mut().zip(&earlier.nodes) {
                // Each axis keeps its length, so what spins does not shrink.
                let axis = |index: usize| {
                    let [now, then] = [&*now, then].map(|own| own.matrix3.col(index));
                    now.lerp(then, share).normalize_or_zero() * now.length().lerp(then.length(), share)
                };
                let matrix3 = Mat3A::from_cols(axis(0), axis(1), axis(2));
                *now = Affine3A { matrix3, translation: now.translation.lerp(then.translation, share) };
            }
            for (dial, now) in &mut pose.dials.0 {
                *now = now.lerp(*earlier.dials.0.get(dial).unwrap_or(now), share);
            }
        }
    }

    /// Makes where actors are now the place that the next step's velocities start from.
    pub(crate) fn settle(&mut self) {
        for Actor { stepped, nodes, pose, origin, .. } in self.all.values_mut().filter(|own| own.places.is_none()) {
            stepped.nodes.clone_from(nodes);
            stepped.dials.copy_from(&pose.dials);
            stepped.origin = origin.translation;
        }
    }

    /// Brings every actor's nodes up to date, holders first.
    pub(crate) fn place(&mut self) {
        let free = self.all.iter_mut().filter(|own| !self.holders.contains_key(own.0)).map(|own| own.1);
        let unplaced = free.filter(|own| !own.is_placed(own.lift(&self.terrains)));
        Scratch::<_, usize>::from_iter(unplaced)
            .par_iter_mut()
            .with_min_len(FEW)
            .for_each(|own| own.place(own.lift(&self.terrains)));

        let mut held: Scratch<_> = self.holders.keys().map(|id| (self.chain(id).count(), id)).collect();
        held.sort_unstable();
        held.iter().for_each(|own| self.place_one(own.1));
    }

    fn place_one(&mut self, id: ActorId) {
        let grip = self
            .holders
            .get(id)
            .map_or_else(|| self.all[id].lift(&self.terrains), |&(holder, node)| self.placed_grip(holder, node));
        self.all[id].place(grip);
    }

    pub(super) fn grip(&mut self, id: ActorId, node: usize) -> Affine3A {
        let chain: Vec<_> = self.chain(id).collect();
        chain.into_iter().rev().for_each(|link| self.place_one(link));
        self.placed_grip(id, node)
    }

    pub(super) fn placed_grip(&self, id: ActorId, node: usize) -> Affine3A {
        let Some(bone) = self.all[id].nodes.get(node) else { return Affine3A::IDENTITY };
        // A bone scaled to nothing has no turn.
        let rotation = Some(bone.to_scale_rotation_translation().1.normalize()).filter(|turn| turn.is_finite());
        Affine3A::from_rotation_translation(rotation.unwrap_or_default(), bone.translation.into())
    }
}
