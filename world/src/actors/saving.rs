//! The state of actors, as plain data.

use super::{Actor, ActorId, Actors};
use crate::state::SavedActor;

impl Actors {
    pub(crate) fn save(&self) -> Vec<SavedActor> {
        let save = |Actor { name, transform, velocity, turn, animator, is_hidden, ambient, .. }: &Actor| SavedActor {
            ambient: ambient.clone(),
            is_hidden: *is_hidden,
            name: name.clone(),
            transform: *transform,
            velocity: *velocity,
            turn: *turn,
            tracks: animator.tracks().to_vec(),
            wetness: Vec::new(),
        };
        self.in_saved_order().map(|own| save(own.1)).collect()
    }

    /// By name, so that a state fits a world whose actors were spawned in another order.
    pub(crate) fn in_saved_order(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        let mut all = Vec::from_iter(self.iter());
        all.sort_by_key(|own| &own.1.name);
        all.into_iter()
    }

    /// These actors as they were saved.
    pub(crate) fn restored(&self, saved: &[SavedActor]) -> Result<Self, String> {
        if saved.len() != self.all.len() {
            let [kept, here]: [std::collections::BTreeSet<_>; 2] =
                [saved.iter().map(|own| &own.name).collect(), self.all.values().map(|own| &own.name).collect()];
            let odd = kept.symmetric_difference(&here).next();
            let odd = odd.map(|name| format!(", and only one of them has `{name}`")).unwrap_or_default();
            return Err(format!("it has {} models and the world has {}{odd}", saved.len(), self.all.len()));
        }
        let mut restored = self.clone();
        for ((id, _), saved) in self.in_saved_order().zip(saved) {
            let actor = &mut restored.all[id];
            let is_finite = saved.transform.is_finite()
                && saved.ambient.as_ref().is_none_or(|own| own.is_finite())
                && (saved.velocity + saved.turn + saved.wetness.iter().sum::<f32>()).is_finite();
            if actor.name != saved.name || !is_finite || !actor.animator.set_tracks(&saved.tracks) {
                return Err(format!("its model `{}` is not like `{}`", saved.name, actor.name));
            }
            (actor.transform, actor.velocity, actor.turn) = (saved.transform, saved.velocity, saved.turn);
            (actor.is_hidden, actor.ambient) = (saved.is_hidden, saved.ambient.clone());
        }
        restored.place();
        restored.settle();
        Ok(restored)
    }

    /// Takes over a changed copy of itself. The very places stay, since the renderer would take their copies for new ones.
    pub(crate) fn replace_with(&mut self, mut copy: Self) {
        copy.all.values_mut().zip(self.all.values_mut()).for_each(|(new, old)| new.places = old.places.take());
        *self = copy;
    }
}
