//! Finds what hits, touches and times hurt or break in a step.

use diptych_assets::Scratch;
use diptych_sims::geometry::Collider;
use diptych_sims::source::{Burst, Volume};
use diptych_sims::{Hit, Simulation, step_at};
use glam::{Affine3A, Vec3};

use super::plan::{place_of, velocity_of};
use super::{Breakage, Destruction, DestructionSettings};
use crate::{Actors, Effects, Result};

/// The steps after a touch has hurt something before another can.
const RESPITE: u32 = 20;

impl Destruction {
    pub(super) fn trigger(
        &mut self,
        step: u32,
        actors: &mut Actors,
        effects: &mut Effects,
        colliders: &[Collider],
    ) -> Result<()> {
        let hits: Vec<_> = self.hits.extract_if(.., |own| step_at(own.time) <= step).collect();
        hits.iter().try_for_each(|hit| self.push(hit, effects))?;
        let touches = self.touches(step, actors, colliders);
        for index in 0..self.objects.len() {
            let (plan, place) = (self.objects[index].plan.clone(), place_of(actors.get(self.objects[index].actor)?));
            let touch = touches.iter().find(|own| own.0 == index).map(|own| &own.1);
            touch.iter().for_each(|_| self.objects[index].state.tender = step + RESPITE);
            for hit in hits.iter().filter(|own| plan.skin.distance(place, own.position) <= own.radius).chain(touch) {
                self.hurt(index, hit, actors, effects)?;
            }
            let (DestructionSettings { kind, time, .. }, object) = (&plan.settings, &self.objects[index]);
            match (time.is_some_and(|own| step_at(own).max(1) == step), kind) {
                (true, Breakage::Prop) => {
                    object.bodies.iter().for_each(|&own| self.rigids.push(own, Vec3::ZERO, Vec3::ZERO))
                }
                (true, _) => self.doomed.push(object.actor),
                (false, _) => {}
            }
        }
        while let Some(id) = self.doomed.pop() {
            match self.indices.get(id).copied() {
                Some(index) => self.break_apart(index, None, actors, effects)?,
                None => actors.get_mut(id).into_iter().for_each(|own| own.is_hidden = true),
            }
        }
        Ok(())
    }

    /// The objects that something meets fast enough to hurt them.
    fn touches(&self, step: u32, actors: &Actors, colliders: &[Collider]) -> Scratch<(usize, Hit)> {
        let all = self.objects.iter().enumerate().filter(|(_, own)| !own.is_broken() && own.kind() != Breakage::Prop);
        let tender = all.filter(|(_, own)| own.plan.settings.touch > 0.0 && step >= own.state.tender);
        let tender: Scratch<_, [usize; 3]> =
            tender.filter_map(|(index, own)| Some((index, &own.plan, actors.get(own.actor).ok()?))).collect();
        let touches = self.rigids.touches(
            colliders,
            tender.iter().map(|(_, plan, actor)| (&plan.skin, place_of(actor), velocity_of(actor))),
        );
        let is_hard = |((index, plan, _), touch): (&(usize, &std::sync::Arc<super::Plan>, _), Option<Hit>)| {
            touch.filter(|own| own.velocity.length() >= plan.settings.touch).map(|own| (*index, own))
        };
        tender.iter().zip(touches.iter().copied()).filter_map(is_hard).collect()
    }

    /// Throws whatever is loose within a hit's reach.
    fn push(&mut self, hit: &Hit, effects: &mut Effects) -> Result<()> {
        for object in &self.objects {
            let shapes = object.plan.shards.iter().map(|own| &own.1).chain([&object.plan.hull]);
            for (&id, shape) in object.bodies.iter().zip(shapes) {
                let Some(own) = self.rigids.get(id) else { continue };
                let place = Affine3A::from_rotation_translation(own.rotation, own.position);
                if shape.distance(place, hit.position) <= hit.radius {
                    let middle = place.transform_point3(shape.bounds().center());
                    let (velocity, arm) = (hit.push_at(middle), Vec3::Y + (hit.position - middle).normalize_or_zero());
                    self.rigids.push(id, velocity, arm.cross(velocity) / shape.bounds().size().length());
                }
            }
        }
        Ok(effects.debris.iter_mut().try_for_each(|own| own.hit(*hit))?)
    }

    fn hurt(&mut self, index: usize, hit: &Hit, actors: &mut Actors, effects: &mut Effects) -> Result<()> {
        let object = &mut self.objects[index];
        if object.is_broken() || hit.damage == 0.0 {
            return Ok(());
        }
        let place = place_of(actors.get(object.actor)?);
        let is_over = match effects.damages.iter_mut().find(|own| own.path() == object.path) {
            Some(map) => {
                let share = Hit { damage: (hit.damage / object.state.health).min(1e3), ..*hit };
                map.hit(&share, place)?;
                let pivots = object.plan.pivots.iter().map(|&own| place.transform_point3(own));
                object.wear.iter_mut().zip(pivots).for_each(|(own, pivot)| *own += share.damage_at(pivot));
                object.state.is_marked = true;
                let (is_over, extent) =
                    (object.standing() == 0.0, Vec3::splat(hit.radius / 2.0).min(object.plan.bounds.size()));
                let around = Burst { origin: hit.position, extent, volume: Volume::Sphere, ..Burst::default() };
                self.give_off(index, around, Some(hit), 0.4 * share.damage.min(1.0), effects);
                is_over
            }
            None if object.state.health > hit.damage => {
                object.state.health -= hit.damage;
                false
            }
            None => true,
        };
        if is_over { self.break_apart(index, Some(hit), actors, effects) } else { Ok(()) }
    }
}
