//! The models that are in a world, where they stand, and what they hang from. Nothing here needs a GPU.

mod actor;
mod placing;
mod saving;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use actor::Actor;
use diptych_assets::SettingError;
use diptych_assets::terrain::Terrain;
use diptych_renderer::Role;
use diptych_sims::Attach;
use glam::{Affine3A, Quat};
use placing::Placed;
use slotmap::{SecondaryMap, SlotMap};

use crate::{Error, Result, find, find_bone, matching};

slotmap::new_key_type! {
    /// Names an actor until it is removed.
    pub struct ActorId;
}

/// All the actors of a world.
#[derive(Clone, Debug, Default)]
pub struct Actors {
    all: SlotMap<ActorId, Actor>,
    /// For each attached actor, its holder and the node.
    holders: SecondaryMap<ActorId, (ActorId, usize)>,
    /// The ground that actors stand on, by name. It is drawn and felt like scenery.
    pub terrains: BTreeMap<String, Terrain>,
}

impl Actors {
    /// Adds an actor.
    pub fn spawn(&mut self, actor: Actor) -> ActorId {
        self.all.insert(Actor { stepped: Placed::default(), earlier: Placed::default(), ..actor })
    }

    /// Takes an actor out. What was attached to it stays where it is, and the lamps that it held go dark.
    ///
    /// # Errors
    /// `Misuse` if it has been removed already.
    pub fn remove(&mut self, id: ActorId) -> Result<Actor> {
        let held: Vec<_> = self.holders.iter().filter(|(_, (holder, _))| *holder == id).map(|(held, _)| held).collect();
        held.into_iter().chain([id]).try_for_each(|each| self.detach(each))?;
        self.all.remove(id).ok_or_else(gone)
    }

    /// An actor.
    ///
    /// # Errors
    /// `Misuse` if it has been removed.
    pub fn get(&self, id: ActorId) -> Result<&Actor> {
        self.all.get(id).ok_or_else(gone)
    }

    /// An actor, to move or animate.
    ///
    /// # Errors
    /// `Misuse` if it has been removed.
    pub fn get_mut(&mut self, id: ActorId) -> Result<&mut Actor> {
        self.all.get_mut(id).ok_or_else(gone)
    }

    /// The first actor of a name, such as that of a scene's `[models.<name>]`.
    ///
    /// # Errors
    /// If no actor has that name, or several have it only in another letter case.
    pub fn find(&self, name: &str) -> Result<ActorId, SettingError> {
        let named = || self.iter().filter(|(_, actor)| !actor.name.is_empty());
        let index = find("model", "model", name, named().map(|(_, actor)| actor.name.as_str()))?;
        Ok(named().nth(index).expect("it was found among them").0)
    }

    /// The actor that [`find`](Self::find) gives, with no message to allocate if there is none.
    pub(crate) fn named(&self, name: &str) -> Option<ActorId> {
        matching(name, self.all.iter().map(|(id, own)| (own.name.as_str(), id)).filter(|own| !own.0.is_empty()))
    }

    /// All the copies that a table made, by its name, or one actor by a name of its own.
    pub(crate) fn family(&self, name: &str) -> Result<Vec<ActorId>, SettingError> {
        let id = self.find(name)?;
        // The first copy has the name of its table.
        let Actor { name, family, .. } = &self.all[id];
        let is_kin = |own: &Actor| name == family && own.family == *family;
        Ok(self.iter().filter(|&(other, own)| other == id || is_kin(own)).map(|own| own.0).collect())
    }

    /// Every actor.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.all.iter()
    }

    /// Makes an actor follow a bone, or any node, of another. It takes the bone's place and turn but not its scale, so
    /// its own transform stays in metres.
    ///
    /// # Errors
    /// `Setting` if the holder has no such bone or the actor would hang from itself, and `Misuse` if either has been removed.
    pub fn attach(&mut self, id: ActorId, holder: ActorId, bone: &str) -> Result<()> {
        let node = find_bone(self.get(holder)?.model(), "bone", bone)?;
        if self.chain(holder).any(|link| link == id) {
            return Err(SettingError::new("model", "would hang the model from itself").into());
        }
        self.get(id)?;
        self.holders.insert(id, (holder, node));
        self.all[id].teleport();
        Ok(())
    }

    /// Lets go of an actor where it is.
    ///
    /// # Errors
    /// `Misuse` if it has been removed.
    pub fn detach(&mut self, id: ActorId) -> Result<()> {
        self.get(id)?;
        let Some((holder, node)) = self.holders.remove(id) else { return Ok(()) };
        let (grip, actor) = (self.grip(holder, node), &mut self.all[id]);
        actor.transform.translation = grip.transform_point3(actor.transform.translation);
        actor.transform.rotation = Quat::from_mat3a(&grip.matrix3) * actor.transform.rotation;
        Ok(())
    }

    /// Where a bone is in the world now, in metres, and how it is turned.
    ///
    /// # Errors
    /// `Setting` if the model has no such bone, and `Misuse` if the actor has been removed.
    pub fn bone(&mut self, id: ActorId, bone: &str) -> Result<Affine3A> {
        let node = find_bone(self.get(id)?.model(), "bone", bone)?;
        Ok(self.grip(id, node))
    }

    /// Where the bone that a setting names is, as of the last [`place`](Self::place); `None` while no actor has that name.
    pub(crate) fn holder(&self, attach: &Attach) -> Result<Option<Affine3A>, SettingError> {
        let grip =
            |id: ActorId| find_bone(self.all[id].model(), "bone", &attach.bone).map(|node| self.placed_grip(id, node));
        self.named(&attach.model).map(grip).transpose()
    }

    /// Refuses a setting that names no actor, or no bone of it.
    pub(crate) fn check_holder(&self, attach: &Attach) -> Result<(), SettingError> {
        self.find(&attach.model)?;
        self.holder(attach).map(drop)
    }

    /// What an actor is on a stage, counting what it hangs from.
    pub(crate) fn role(&self, id: ActorId) -> Role {
        self.chain(id).filter_map(|link| self.all.get(link)).map(|own| own.role).max().unwrap_or(Role::Scenery)
    }

    /// Whether neither it nor what it hangs from moves.
    pub(crate) fn stays(&self, id: ActorId) -> bool {
        self.role(id) != Role::Fighter
    }

    /// Moves every actor on by one step.
    pub(crate) fn step(&mut self) {
        self.all.values_mut().for_each(Actor::step);
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (ActorId, &mut Actor)> {
        self.all.iter_mut()
    }

    /// Adds a copy of an actor, which hangs from what that does.
    pub(crate) fn duplicate(&mut self, id: ActorId) -> ActorId {
        let copy = self.spawn(self.all[id].clone());
        self.holders.get(id).copied().into_iter().for_each(|holder| _ = self.holders.insert(copy, holder));
        copy
    }

    /// An actor, its holder, and so on.
    pub(crate) fn chain(&self, id: ActorId) -> impl Iterator<Item = ActorId> {
        let holder = |&link: &ActorId| self.holders.get(link).map(|&(holder, _)| holder);
        std::iter::successors(Some(id), holder)
    }
}

fn gone() -> Error {
    Error::Misuse("an actor is used after it was removed".into())
}
