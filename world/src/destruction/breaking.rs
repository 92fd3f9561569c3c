//! What happens when something breaks, and to what is left of it.

use diptych_sims::debris::Piece;
use diptych_sims::source::Burst;
use diptych_sims::{Hit, Simulation, step_at};
use glam::{Affine3A, Quat, Vec3};

use super::plan::{Plan, place_of, velocity_of};
use super::{Breakage, Destruction};
use crate::{Actors, Effects, Result};

/// What a breakage gives off, by the name of its table.
#[derive(PartialEq)]
pub enum Outlet {
    Debris(String),
    Particles(String),
}

impl Outlet {
    fn of(plan: &Plan) -> impl Iterator<Item = Self> + use<> {
        plan.settings
            .debris
            .clone()
            .map(Self::Debris)
            .into_iter()
            .chain(plan.settings.particles.clone().map(Self::Particles))
    }

    /// Starts what `change` makes of its own burst. It is `false` if this step has no room for that.
    pub fn emit(&self, effects: &mut Effects, mut change: impl FnMut(Burst) -> Burst) -> bool {
        match self {
            Self::Debris(name) => {
                effects.debris.iter_mut().filter(|own| own.name() == name).all(|own| own.emit(&change(own.burst())))
            }
            Self::Particles(name) => {
                effects.showers.iter_mut().filter(|own| own.name() == name).all(|own| own.emit(&change(own.burst())))
            }
        }
    }
}

impl Destruction {
    pub(super) fn break_apart(
        &mut self,
        index: usize,
        hit: Option<&Hit>,
        actors: &mut Actors,
        effects: &mut Effects,
    ) -> Result<()> {
        let (object, step) = (&mut self.objects[index], self.steps + 1);
        if object.is_broken() {
            return Ok(());
        }
        let (actor, plan) = (actors.get_mut(object.actor)?, object.plan.clone());
        let (place, velocity) = (place_of(actor), velocity_of(actor));
        (actor.is_hidden, object.state.health, object.state.since) = (true, 0.0, Some((step, place)));
        object.bodies.drain(..).for_each(|own| self.rigids.remove(own));
        self.rigids.wake(plan.bounds.transformed(&place));
        self.doomed.extend(&object.linked);
        self.broken.push(object.actor);
        let (origin, extent) = (place.transform_point3(plan.bounds.center()), plan.bounds.size() / 2.0);
        match object.kind() {
            Breakage::Fracture => {
                let starts = plan.scattered(place, hit).map(|own| Piece { velocity: own.velocity + velocity, ..own });
                object.bodies = starts.zip(&plan.shards).map(|(start, own)| self.rigids.add(&own.1, start)).collect();
            }
            Breakage::Damage => {
                object.state.is_marked = true;
                let all =
                    Hit { position: origin, radius: (4.0 * extent.length()).min(1e6), damage: 2.0, ..Hit::default() };
                effects
                    .damages
                    .iter_mut()
                    .filter(|own| own.path() == object.path)
                    .try_for_each(|own| own.hit(&all, place))?;
            }
            Breakage::Prop => object.state.ending = Some(step),
            Breakage::Debris | Breakage::Baked => {}
        }
        let (extent, rotation) = (extent * 0.85, Quat::from_mat3a(&place.matrix3));
        self.give_off(index, Burst { origin, extent, rotation, velocity, ..Burst::default() }, hit, 1.0, effects);
        Ok(())
    }

    /// Starts a part of an object's debris and particles, in the space of `within`. All that name a table share it by size.
    pub(super) fn give_off(
        &mut self,
        index: usize,
        within: Burst,
        hit: Option<&Hit>,
        part: f32,
        effects: &mut Effects,
    ) {
        let (plan, bulk) = (&self.objects[index].plan, |own: &Plan| own.bounds.size().length_squared());
        for outlet in Outlet::of(plan) {
            let sharers = self.objects.iter().filter(|own| Outlet::of(&own.plan).any(|own| own == outlet));
            let share = part * bulk(plan) / sharers.map(|own| bulk(&own.plan)).sum::<f32>();
            let (carried, mut shaped) = (if matches!(outlet, Outlet::Debris(_)) { 0.8 } else { 0.5 }, within);
            let is_taken = outlet.emit(effects, |own| {
                shaped = Burst {
                    count: (own.count as f32 * share).round().max(1.0) as u32,
                    velocity: own.velocity
                        + within.velocity
                        + carried * hit.map_or(Vec3::ZERO, |own| own.push_at(within.origin)),
                    outward: own.outward + carried * (plan.settings.speed + hit.map_or(0.0, |own| own.outward)),
                    spread: own.spread,
                    life: own.life,
                    life_variation: own.life_variation,
                    ..within
                };
                shaped
            });
            self.spilt.extend((!is_taken && (shaped.origin + shaped.velocity).is_finite()).then_some((outlet, shaped)));
        }
    }

    /// Moves a prop's actor, and lets what is left of anything vanish by time or by distance.
    pub(super) fn age(&mut self, index: usize, step: u32, actors: &mut Actors, eye: Vec3) -> Result<()> {
        let object = &mut self.objects[index];
        let (actor, state, settings) = (actors.get_mut(object.actor)?, &mut object.state, &object.plan.settings);
        let first = object.bodies.first().and_then(|&own| self.rigids.get(own));
        let prop = first.filter(|own| settings.kind == Breakage::Prop && (!own.is_asleep || state.since.is_some()));
        if let Some(own) = prop {
            state.since.get_or_insert((step, place_of(actor)));
            (actor.transform.translation, actor.transform.rotation) = (own.position, own.rotation);
            actor.transform.scale = object.scale * state.size(step).max(1e-3);
        }
        let Some((since, place)) = state.since.filter(|_| settings.kind != Breakage::Damage) else { return Ok(()) };
        let is_old = settings.life.is_some_and(|own| step.saturating_sub(since) >= step_at(own));
        let is_far = settings
            .distance
            .is_some_and(|own| prop.map_or(place.translation.into(), |own| own.position).distance(eye) > own);
        state.ending = state.ending.or((is_old || is_far).then_some(step));
        if state.size(step) == 0.0 {
            object.bodies.drain(..).for_each(|own| self.rigids.remove(own));
            prop.iter().for_each(|own| {
                self.rigids.wake(
                    object.plan.bounds.transformed(&Affine3A::from_rotation_translation(own.rotation, own.position)),
                )
            });
            (actor.is_hidden, state.health) = (true, 0.0);
        }
        Ok(())
    }
}
