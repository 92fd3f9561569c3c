//! Keeps the wetness of each actor that wears cloth, in a world that has anything wet.

use std::sync::{Arc, Weak};

use diptych_assets::{Model, Scratch};
use diptych_hal::Gpu;
use diptych_sims::{ParticleSettings, Soaking, Wetness};
use slotmap::SecondaryMap;

use crate::uploads::Uploads;
use crate::{ActorId, Actors, Effects, Result};

/// Puddles wet what comes this close to their level, in metres.
const SPLASH: f32 = 0.04;

/// With the model that each was made for. An actor with no cloth has none.
#[derive(Default)]
pub(crate) struct Wardrobe(SecondaryMap<ActorId, (Weak<Model>, Option<Wetness>)>);

impl Wardrobe {
    /// Gives new actors dry cloth, and frees that of those that have gone or changed.
    pub fn update(&mut self, gpu: &mut Gpu, actors: &Actors, uploads: &Uploads, effects: &Effects) -> Result<()> {
        self.0.retain(|id, (model, wetness)| {
            let is_kept = actors.get(id).is_ok_and(|actor| Arc::as_ptr(actor.model()) == model.as_ptr());
            wetness.take_if(|_| !is_kept).into_iter().for_each(|wetness| wetness.destroy(gpu));
            is_kept
        });
        if !effects.waters.is_empty() || effects.puddles.is_some() || effects.rainfall(ParticleSettings::rainfall) > 0.0
        {
            for (id, actor) in actors.iter().filter(|own| own.1.places.is_none()) {
                if !self.0.contains_key(id) {
                    self.0.insert(id, (Arc::downgrade(actor.model()), Wetness::new(gpu, uploads.shaded(actor))?));
                }
            }
        }
        Ok(())
    }

    pub fn get(&self, id: ActorId) -> Option<&Wetness> {
        self.0.get(id)?.1.as_ref()
    }

    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Wetness> {
        self.0.get_mut(id)?.1.as_mut()
    }

    pub fn step(&mut self, gpu: &mut Gpu, actors: &Actors, effects: &Effects) -> Result<()> {
        let waters: Scratch<_, usize> = effects.waters.iter().map(|water| water.settings()).collect();
        let floor = effects.puddles.as_ref().map(|puddles| puddles.settings().level + SPLASH);
        for (id, actor) in actors.iter() {
            let Some(wetness) = self.get_mut(id) else { continue };
            let middle =
                actor.nodes.iter().map(|node| node.translation).sum::<glam::Vec3A>() / actor.nodes.len() as f32;
            let soaking = Soaking {
                waters: &waters,
                floor,
                rainfall: effects.rainfall(|own| own.rainfall_at(middle.into())),
                _more: (),
            };
            wetness.step(gpu, &actor.nodes, &soaking)?;
        }
        Ok(())
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_iter().filter_map(|(_, (_, wetness))| wetness).for_each(|wetness| wetness.destroy(gpu));
    }
}
