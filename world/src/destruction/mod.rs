//! Things that break: the triggers, and what each kind of breakage then does.

mod plan;
mod saving;
mod settings;
mod showing;

use std::sync::Arc;

use diptych_assets::{Clip, Model, SettingError};
use diptych_hal::Gpu;
use diptych_sims::{Body, Burst, Collider, Damage, Hit, Piece, RigidId, Rigids, STEP, Simulation, Volume};
use glam::{Affine3A, Quat, Vec3};
pub(crate) use plan::objects_of;
use plan::{Plan, place_of};
pub(crate) use saving::SavedDestruction;
use serde::{Deserialize, Serialize};
pub use settings::{Breakage, DestructionSettings};

use crate::{ActorId, Actors, Effects, Error, Result};

/// The seconds over which what is left shrinks away.
const VANISHING: f32 = 0.4;
/// How far shards commonly fly.
const SCATTER: f32 = 3.0;
/// The steps after a touch has hurt something before another can.
const RESPITE: u32 = 20;

/// All about an object that changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    health: f32,
    /// The step at which it broke or woke, and where it then stood.
    since: Option<(u32, Affine3A)>,
    /// The step at which what is left began to shrink away.
    ending: Option<u32>,
    /// The step from which a touch can hurt it.
    tender: u32,
    /// Whether its map of damage has been painted.
    is_marked: bool,
}

impl State {
    fn new(plan: &Plan) -> Self {
        Self { health: plan.settings.health(), since: None, ending: None, tender: 0, is_marked: false }
    }

    /// What is left of its size at a step.
    fn size(&self, step: u32) -> f32 {
        self.ending.map_or(1.0, |own| (1.0 - step.saturating_sub(own) as f32 * STEP / VANISHING).max(0.0))
    }
}

/// An actor that can break.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    actor: ActorId,
    name: String,
    scale: Vec3,
    plan: Arc<Plan>,
    linked: Vec<ActorId>,
    clip: Option<Arc<Clip>>,
    state: State,
    /// Its shards, or the prop itself.
    bodies: Vec<RigidId>,
}

impl Object {
    fn kind(&self) -> Breakage {
        self.plan.settings.kind
    }

    fn is_broken(&self) -> bool {
        self.state.health <= 0.0
    }

    fn path(&self) -> String {
        format!("destruction.{}", self.name)
    }
}

/// All in a world that can break. What is asked of it happens in the world's next step.
#[derive(Default)]
pub struct Destruction {
    objects: Vec<Object>,
    /// Their times count from frame 0.
    hits: Vec<Hit>,
    doomed: Vec<ActorId>,
    broken: Vec<ActorId>,
    rigids: Rigids,
    /// That of the geometry's solids, when the rigid bodies were last given them.
    scenery: Option<u64>,
    pub(crate) steps: u32,
    /// Whether to show all that could ever show.
    pub(crate) is_rehearsing: bool,
}

fn step_at(seconds: f32) -> u32 {
    (seconds / STEP).round() as u32
}

impl Destruction {
    pub(crate) fn of(objects: Vec<Object>, hits: Vec<Hit>) -> Self {
        Self { objects, hits, ..Self::default() }
    }

    /// Makes an actor one that can break, cutting or baking it now. `broken` is the model in pieces, if it is not to be
    /// cut. The world must have [geometry](Effects::geometry) for anything to land on.
    pub fn add(
        &mut self,
        actors: &mut Actors,
        id: ActorId,
        settings: DestructionSettings,
        broken: Option<&Model>,
    ) -> Result<()> {
        actors.place();
        let actor = actors.get(id)?;
        if self.holds(id) {
            return Err(Error::Misuse(format!("`{}` can break already", actor.name)));
        }
        if settings.kind == Breakage::Damage && self.objects.iter().any(|own| own.name == actor.name) {
            return Err(SettingError::new("name", "must be its own, since its map of damage is known by it").into());
        }
        let plan = Plan::new(actor, settings, broken)?;
        self.objects.push(plan::object(actors, id, plan.into())?);
        Ok(())
    }

    /// Lands a hit on all that it reaches.
    pub fn hit(&mut self, hit: Hit) -> Result<(), SettingError> {
        hit.validate()?;
        self.hits.push(Hit { time: hit.time + (self.steps + 1) as f32 * STEP, ..hit });
        Ok(())
    }

    /// Breaks an actor, whatever its health. One that has no way to break just vanishes.
    pub fn shatter(&mut self, id: ActorId) {
        self.doomed.push(id);
    }

    /// What health an actor has left, if it can break. At 0 it has broken.
    pub fn health(&self, id: ActorId) -> Option<f32> {
        self.objects.iter().find(|own| own.actor == id).map(|own| own.state.health.max(0.0))
    }

    /// The actors that broke in the last step.
    pub fn just_broken(&self) -> &[ActorId] {
        &self.broken
    }

    /// An actor's shards, or the prop itself, for as long as they are rigid bodies.
    pub fn pieces(&self, id: ActorId) -> Vec<Piece> {
        self.objects.iter().filter(|own| own.actor == id).flat_map(|own| self.pieces_of(own)).collect()
    }

    fn pieces_of(&self, object: &Object) -> impl Iterator<Item = Piece> {
        object.bodies.iter().filter_map(|&own| self.rigids.get(own))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.doomed.is_empty() && self.broken.is_empty() && self.hits.is_empty()
    }

    pub(crate) fn holds(&self, id: ActorId) -> bool {
        self.objects.iter().any(|own| own.actor == id)
    }

    /// Forgets the objects whose actors are gone, and gives the rest what they lack.
    pub(crate) fn equip(&mut self, gpu: &mut Gpu, actors: &Actors, effects: &mut Effects) -> Result<()> {
        for gone in self.objects.extract_if(.., |own| actors.get(own.actor).is_err()) {
            gone.bodies.iter().for_each(|&own| self.rigids.remove(own));
            effects.damages.extract_if(.., |own| own.path() == gone.path()).for_each(|own| own.destroy(gpu));
        }
        for object in &mut self.objects {
            let Plan { settings, hull, bounds, .. } = &*object.plan;
            if settings.kind == Breakage::Damage && effects.damages.iter().all(|own| own.path() != object.path()) {
                let damage = effects.damages.push_mut(Damage::new(gpu, &object.path(), *bounds)?);
                (damage.speed, damage.life) = (2.0 * settings.speed, settings.life);
            } else if settings.kind == Breakage::Prop && object.bodies.is_empty() && object.state.ending.is_none() {
                let place = place_of(actors.get(object.actor)?);
                let start = Piece {
                    position: place.translation.into(),
                    rotation: Quat::from_mat3a(&place.matrix3),
                    is_asleep: true,
                    ..Piece::default()
                };
                object.bodies.push(self.rigids.add(hull, start));
            }
        }
        Ok(())
    }

    fn follow_scenery(&mut self, effects: &Effects) {
        let changed = effects
            .geometry
            .as_ref()
            .filter(|own| self.scenery.replace(own.solids_revision()) != Some(own.solids_revision()));
        changed.into_iter().for_each(|own| self.rigids.set_scenery(own.solids().cloned()));
    }

    /// Readies the ground around all that has rigid bodies, so that breaking it holds up no frame.
    pub(crate) fn prepare(&mut self, actors: &Actors, effects: &Effects) {
        self.follow_scenery(effects);
        for object in self.objects.iter().filter(|own| matches!(own.kind(), Breakage::Fracture | Breakage::Prop)) {
            let around =
                actors.get(object.actor).map(|own| object.plan.bounds.transformed(&place_of(own)).grown(SCATTER));
            around.into_iter().for_each(|own| self.rigids.prepare(own));
        }
    }

    /// The actors must be placed. `movers` are the bodies of those that cannot break.
    pub(crate) fn step(
        &mut self,
        actors: &mut Actors,
        effects: &mut Effects,
        movers: &[Body],
        eye: Vec3,
    ) -> Result<()> {
        let (step, geometry) = (self.steps + 1, effects.geometry.as_ref());
        let colliders: Vec<_> = movers
            .iter()
            .map(Collider::from)
            .chain(geometry.into_iter().flat_map(|own| own.movable_colliders()))
            .collect();
        self.broken.clear();
        self.trigger(step, actors, effects, &colliders)?;
        if let Some(geometry) = &mut effects.geometry {
            // What has just broken must be out of its own shards' way.
            effects.scenery.update(actors, geometry)?;
        }
        self.follow_scenery(effects);
        self.rigids.step(&colliders);
        (0..self.objects.len()).try_for_each(|index| self.age(index, step, actors, eye))
    }

    fn trigger(&mut self, step: u32, actors: &mut Actors, effects: &mut Effects, colliders: &[Collider]) -> Result<()> {
        let places: Vec<_> =
            self.objects.iter().map(|own| actors.get(own.actor).map(place_of)).collect::<Result<_>>()?;
        let hits: Vec<_> = self.hits.extract_if(.., |own| step_at(own.time) <= step).collect();
        let touches =
            self.rigids.touches(colliders, self.objects.iter().map(|own| &own.plan.hull).zip(places.iter().copied()));
        hits.iter().for_each(|hit| self.push(hit));
        for (index, (place, touch)) in places.into_iter().zip(touches).enumerate() {
            let (plan, state) = (self.objects[index].plan.clone(), &mut self.objects[index].state);
            let DestructionSettings { kind, time, touch: least, .. } = plan.settings;
            let touch = touch.filter(|own| {
                least > 0.0 && own.velocity.length() >= least && step >= state.tender && kind != Breakage::Prop
            });
            state.tender = touch.map_or(state.tender, |_| step + RESPITE);
            for hit in hits.iter().filter(|own| plan.hull.distance(place, own.position) <= own.radius).chain(&touch) {
                self.hurt(index, hit, actors, effects)?;
            }
            match (time.is_some_and(|own| step_at(own).max(1) == step), kind) {
                (true, Breakage::Prop) => {
                    self.objects[index].bodies.iter().for_each(|&own| self.rigids.push(own, Vec3::ZERO, Vec3::ZERO))
                }
                (true, _) => self.doomed.push(self.objects[index].actor),
                (false, _) => {}
            }
        }
        while let Some(id) = self.doomed.pop() {
            match self.objects.iter().position(|own| own.actor == id) {
                Some(index) => self.break_apart(index, None, actors, effects)?,
                None => actors.get_mut(id).into_iter().for_each(|own| own.is_hidden = true),
            }
        }
        Ok(())
    }

    /// Throws whatever is loose within a hit's reach.
    fn push(&mut self, hit: &Hit) {
        for object in &self.objects {
            let shapes = object.plan.shards.iter().map(|own| &own.1).chain([&object.plan.hull]);
            for (&id, shape) in object.bodies.iter().zip(shapes) {
                let Some(own) = self.rigids.get(id) else { continue };
                let place = Affine3A::from_rotation_translation(own.rotation, own.position);
                if shape.distance(place, hit.position) <= hit.radius {
                    let middle = place.transform_point3(shape.bounds().center());
                    let (velocity, size) = (hit.push_at(middle), shape.bounds().size().length());
                    self.rigids.push(
                        id,
                        velocity,
                        (Vec3::Y + (hit.position - middle).normalize_or_zero()).cross(velocity) / size,
                    );
                }
            }
        }
    }

    fn hurt(&mut self, index: usize, hit: &Hit, actors: &mut Actors, effects: &mut Effects) -> Result<()> {
        let object = &mut self.objects[index];
        if object.is_broken() {
            return Ok(());
        }
        if let Some(damage) = effects.damages.iter_mut().find(|own| own.path() == object.path()) {
            object.state.is_marked = true;
            damage
                .hit(&Hit { damage: hit.damage / object.state.health, ..*hit }, place_of(actors.get(object.actor)?))?;
            let around = Burst {
                origin: hit.position,
                extent: Vec3::splat(hit.radius / 2.0),
                volume: Volume::Sphere,
                ..Burst::default()
            };
            self.give_off(index, around, Some(hit), effects);
        } else if object.state.health > hit.damage {
            object.state.health -= hit.damage;
        } else {
            self.break_apart(index, Some(hit), actors, effects)?;
        }
        Ok(())
    }

    fn break_apart(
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
        let place = place_of(actor);
        (actor.is_hidden, object.state.health, object.state.since) = (true, 0.0, Some((step, place)));
        object.bodies.drain(..).for_each(|own| self.rigids.remove(own));
        self.doomed.extend(&object.linked);
        self.broken.push(object.actor);
        let (origin, extent) = (place.transform_point3(plan.bounds.center()), plan.bounds.size() / 2.0);
        match object.kind() {
            Breakage::Fracture => {
                object.bodies = plan
                    .scattered(place, hit)
                    .zip(&plan.shards)
                    .map(|(start, own)| self.rigids.add(&own.1, start))
                    .collect()
            }
            Breakage::Damage => {
                object.state.is_marked = true;
                let all =
                    Hit { position: origin, radius: (4.0 * extent.length()).min(1e6), damage: 2.0, ..Hit::default() };
                effects
                    .damages
                    .iter_mut()
                    .filter(|own| own.path() == object.path())
                    .try_for_each(|own| own.hit(&all, place))?;
            }
            Breakage::Prop => object.state.ending = Some(step),
            Breakage::Debris | Breakage::Baked => {}
        }
        self.give_off(
            index,
            Burst { origin, extent: extent * 0.85, rotation: Quat::from_mat3a(&place.matrix3), ..Burst::default() },
            hit,
            effects,
        );
        Ok(())
    }

    /// Starts an object's share of its debris and its particles, which goes by its size, in the space of `within`.
    fn give_off(&self, index: usize, within: Burst, hit: Option<&Hit>, effects: &mut Effects) {
        let (plan, bulk) = (&self.objects[index].plan, |own: &Plan| own.bounds.size().length_squared());
        let (settings, all) = (&plan.settings, self.objects.iter().map(|own| &*own.plan));
        let Burst { origin, extent, rotation, volume, .. } = within;
        let shaped = |own: Burst, sum: f32, carried: f32| Burst {
            // A map of damage is hit many times.
            count: (own.count as f32 * bulk(plan) / sum * if settings.kind == Breakage::Damage { 0.4 } else { 1.0 })
                .round()
                .max(1.0) as u32,
            velocity: own.velocity + carried * hit.map_or(Vec3::ZERO, |own| own.push_at(origin)),
            outward: own.outward + carried * (settings.speed + hit.map_or(0.0, |own| own.outward)),
            origin,
            extent,
            rotation,
            volume,
            travel: Vec3::ZERO,
            ..own
        };
        for own in effects.debris.iter_mut().filter(|own| settings.debris.as_deref() == Some(own.name())) {
            own.emit(&shaped(
                own.burst(),
                all.clone().filter(|own| own.settings.debris == settings.debris).map(bulk).sum(),
                0.8,
            ));
        }
        for own in effects.showers.iter_mut().filter(|own| settings.particles.as_deref() == Some(own.name())) {
            own.emit(&shaped(
                own.burst(),
                all.clone().filter(|own| own.settings.particles == settings.particles).map(bulk).sum(),
                0.5,
            ));
        }
    }

    /// Moves a prop's actor, and lets what is left of anything vanish by time or by distance.
    fn age(&mut self, index: usize, step: u32, actors: &mut Actors, eye: Vec3) -> Result<()> {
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
            (actor.is_hidden, state.health) = (true, 0.0);
        }
        Ok(())
    }
}
