//! Where the bones that settings name are.

use diptych_sims::Attach;
use glam::Affine3A;

use crate::Actors;

/// It is kept from step to step, so that the names are copied only when they change.
#[derive(Default)]
pub(crate) struct Bones(pub Vec<(Attach, Affine3A)>);

impl Bones {
    /// The actors must be placed. What names no bone is left out.
    pub fn follow<'a>(&mut self, wanted: impl Iterator<Item = &'a Attach>, actors: &Actors) {
        let (all, mut count) = (&mut self.0, 0);
        for (attach, place) in wanted.filter_map(|own| Some((own, actors.holder(own).ok()??))) {
            match all.get_mut(count).filter(|own| own.0 == *attach) {
                Some(own) => own.1 = place,
                None => all.insert(count, (attach.clone(), place)),
            }
            count += 1;
        }
        all.truncate(count);
    }
}
