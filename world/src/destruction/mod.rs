//! Things that break: the triggers, and what each kind of breakage then does.

mod breaking;
mod plan;
mod saving;
mod settings;
mod showing;
#[cfg(test)]
mod tests;
mod triggers;

use std::sync::Arc;

use diptych_assets::{Clip, Model, Scratch, SettingError};
use diptych_hal::Gpu;
use diptych_sims::debris::Piece;
use diptych_sims::geometry::Collider;
use diptych_sims::rigid::RigidId;
use diptych_sims::source::Burst;
use diptych_sims::{Body, Damage, Hit, Rigids, STEP, Simulation, step_at};
use glam::{Affine3A, Quat, Vec3};
pub(crate) use plan::objects_of;
use plan::{Plan, place_of};
pub(crate) use saving::SavedDestruction;
use serde::{Deserialize, Serialize};
pub use settings::{Breakage, DestructionSettings};
use slotmap::SecondaryMap;

use crate::{ActorId, Actors, Effects, Error, Result};

/// The seconds over which what is left shrinks away.
const VANISHING: f32 = 0.4;
/// The share of its shards that something can lose before it collapses.
const COLLAPSE: f32 = 0.8;
/// How far shards commonly fly.
const SCATTER: f32 = 3.0;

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
    pub actor: ActorId,
    name: String,
    /// That of its map of damage.
    path: String,
    scale: Vec3,
    plan: Arc<Plan>,
    linked: Vec<ActorId>,
    clip: Option<Arc<Clip>>,
    state: State,
    /// Its shards, or the prop itself.
    bodies: Vec<RigidId>,
    /// With a map of damage, how much each shard has taken.
    wear: Vec<f32>,
    posing: showing::Posing,
}

impl Object {
    fn kind(&self) -> Breakage {
        self.plan.settings.kind
    }

    fn is_broken(&self) -> bool {
        self.state.health <= 0.0
    }

    fn is_spent(&self, step: u32) -> bool {
        let is_gone = match self.kind() {
            Breakage::Debris => true,
            // The vertex shader shrinks these shards, and takes no longer over it than others do.
            Breakage::Damage => self
                .state
                .since
                .zip(self.plan.settings.life)
                .is_some_and(|((since, _), life)| step.saturating_sub(since) >= step_at(life + VANISHING)),
            Breakage::Fracture | Breakage::Baked | Breakage::Prop => self.state.size(step) == 0.0,
        };
        self.is_broken() && is_gone
    }

    /// From 1 to 0, at which so little of it stands that the rest falls too.
    fn standing(&self) -> f32 {
        let fallen = self.wear.iter().filter(|&&own| own >= 1.0).count() as f32 / self.wear.len().max(1) as f32;
        (1.0 - fallen / COLLAPSE).max(0.0)
    }
}

/// All in a world that can break. What is asked of it happens in the world's next step.
#[derive(Default)]
pub struct Destruction {
    objects: Vec<Object>,
    /// Where each actor is among those.
    indices: SecondaryMap<ActorId, usize>,
    /// Their times count from frame 0.
    hits: Vec<Hit>,
    doomed: Vec<ActorId>,
    /// Bursts that their steps had no room for.
    spilt: Vec<(breaking::Outlet, Burst)>,
    broken: Vec<ActorId>,
    rigids: Rigids,
    /// That of the geometry's solids, when the rigid bodies were last given them.
    scenery: Option<u64>,
    pub(crate) steps: u32,
    /// Whether to show all that could ever show.
    pub(crate) is_rehearsing: bool,
}

fn indices_of(objects: &[Object]) -> SecondaryMap<ActorId, usize> {
    objects.iter().map(|own| own.actor).zip(0..).collect()
}

impl Destruction {
    pub(crate) fn of(objects: Vec<Object>, hits: Vec<Hit>) -> Self {
        Self { indices: indices_of(&objects), objects, hits, ..Self::default() }
    }

    /// Copies of them, whose bodies are yet to be made.
    pub(crate) fn objects(&self) -> Vec<Object> {
        self.objects.iter().map(|own| Object { bodies: Vec::new(), ..own.clone() }).collect()
    }

    /// Makes an actor one that can break, cutting or baking it now. `broken` is the model in pieces, if it is not to be
    /// cut. The world must have [geometry](Effects::geometry) for anything to land on.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range or names nothing, the model cannot be broken, or a map of damage would share
    /// its name. `Misuse` if the actor has been removed or can break already.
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
        self.indices.insert(id, self.objects.len() - 1);
        Ok(())
    }

    /// Lands a hit on all that it reaches. Its `time` is in seconds from the next step.
    ///
    /// # Errors
    /// If a value of the hit is out of range.
    pub fn hit(&mut self, hit: Hit) -> Result<(), SettingError> {
        hit.validate()?;
        self.hits.push(Hit { time: hit.time + (self.steps + 1) as f32 * STEP, ..hit });
        Ok(())
    }

    /// Breaks an actor, whatever its health. One that has no way to break just vanishes.
    pub fn shatter(&mut self, id: ActorId) {
        self.doomed.push(id);
    }

    /// What health an actor has left, in a hit's units of damage, if it can break. At 0 it has broken.
    pub fn health(&self, id: ActorId) -> Option<f32> {
        self.object(id).map(|own| own.state.health * own.standing())
    }

    /// Whether an actor has broken and nothing of it is left, so that the game can remove it. Shards last until their `life`
    /// or `distance` ends them; debris and particles need no actor. It is `false` for one that cannot break.
    pub fn is_spent(&self, id: ActorId) -> bool {
        self.object(id).is_some_and(|own| own.is_spent(self.steps))
    }

    /// The actors that broke in the last step.
    pub fn just_broken(&self) -> &[ActorId] {
        &self.broken
    }

    /// An actor's shards, or the prop itself, for as long as they are rigid bodies.
    pub fn pieces(&self, id: ActorId) -> Vec<Piece> {
        self.object(id).into_iter().flat_map(|own| self.pieces_of(own)).collect()
    }

    fn object(&self, id: ActorId) -> Option<&Object> {
        self.indices.get(id).map(|&index| &self.objects[index])
    }

    fn pieces_of(&self, object: &Object) -> impl Iterator<Item = Piece> {
        object.bodies.iter().filter_map(|&own| self.rigids.get(own))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.doomed.is_empty() && self.broken.is_empty() && self.hits.is_empty()
    }

    pub(crate) fn is_prop(&self, id: ActorId) -> bool {
        self.object(id).is_some_and(|own| own.kind() == Breakage::Prop)
    }

    pub(crate) fn holds(&self, id: ActorId) -> bool {
        self.indices.contains_key(id)
    }

    /// Forgets the objects whose actors are gone, and gives the rest what they lack.
    pub(crate) fn equip(&mut self, gpu: &mut Gpu, actors: &Actors, effects: &mut Effects) -> Result<()> {
        let count = self.objects.len();
        for gone in self.objects.extract_if(.., |own| actors.get(own.actor).is_err()) {
            gone.bodies.iter().for_each(|&own| self.rigids.remove(own));
            effects.damages.extract_if(.., |own| own.path() == gone.path).for_each(|own| own.destroy(gpu));
        }
        if self.objects.len() < count {
            self.indices = indices_of(&self.objects);
        }
        for object in &mut self.objects {
            let Plan { settings, hull, bounds, .. } = &*object.plan;
            if settings.kind == Breakage::Damage && effects.damages.iter().all(|own| own.path() != object.path) {
                let damage = effects.damages.push_mut(Damage::new(gpu, &object.path, *bounds)?);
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
        let colliders: Scratch<_> = movers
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
        self.spilt.retain(|(outlet, burst)| !outlet.emit(effects, |_| *burst));
        self.rigids.step(&colliders);
        (0..self.objects.len()).try_for_each(|index| self.age(index, step, actors, eye))
    }
}
