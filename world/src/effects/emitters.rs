//! Fits particles and debris to a world's actors, and steps them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use diptych_assets::{Model, SettingError};
use diptych_hal::Gpu;
use diptych_renderer::SkinSettings;
use diptych_sims::particles::Effect;
use diptych_sims::source::{Sites, Source, SourceSettings};
use diptych_sims::{Debris, ParticleSettings, Shower, Situation};
use glam::Vec3;

use super::outdoors::around;
use crate::media::Media;
use crate::{Actor, Actors, EffectSettings, Effects, Result};

/// By the names of the models that emitters cover, with the model that each was found on: all over, then on their skin.
#[derive(Default)]
pub(crate) struct Coverings([BTreeMap<String, Found>; 2]);

type Found = (Weak<Model>, Option<Sites>);

/// What an emitter covers: nothing while its model is gone.
struct Cover<'a>(Option<(&'a Sites, &'a Actor, bool)>);

/// The drops of a model that has no effect of its own for them.
pub(super) fn sweat_drops(model: &str, skin: &SkinSettings) -> ParticleSettings {
    let (velocity, spread, outward) = (Some(Vec3::ZERO), Some(0.03), Some(0.12));
    let emitter = SourceSettings {
        model: Some(model.into()),
        sweat: true,
        rate: Some(skin.drops),
        velocity,
        spread,
        outward,
        ..SourceSettings::default()
    };
    ParticleSettings {
        emitter,
        life: Some(0.6),
        wind: Some(Vec3::ZERO),
        gravity: Some(Vec3::NEG_Y * 9.81),
        drag: Some(0.3),
        radius: Some(skin.bead_size),
        stretch: Some(0.008),
        ..Effect::Rain.into()
    }
}

impl Coverings {
    fn forget_gone(&mut self) {
        self.0.iter_mut().for_each(|known| known.retain(|_, own| own.0.strong_count() > 0));
    }

    /// `None` if it names no model.
    fn find<'a>(&'a mut self, emitter: &SourceSettings, actors: &'a Actors) -> Option<Cover<'a>> {
        let name = emitter.model.as_ref()?;
        let Some(actor) = actors.named(name).and_then(|id| actors.get(id).ok()).filter(|own| !own.is_hidden) else {
            return Some(Cover(None));
        };
        let known = &mut self.0[usize::from(emitter.sweat)];
        if known.get(name).is_none_or(|own| own.0.as_ptr() != Arc::as_ptr(actor.model())) {
            let is_covered = |material| !emitter.sweat || actor.skin.as_ref().is_none_or(|own| own.1.has(material));
            known.insert(name.clone(), (Arc::downgrade(actor.model()), Sites::on_materials(actor.model(), is_covered)));
        }
        Some(Cover(known[name].1.as_ref().map(|sites| (sites, actor, emitter.sweat))))
    }
}

impl Cover<'_> {
    fn give_to(self, gpu: &mut Gpu, source: &mut Source) -> Result<()> {
        match self.0 {
            Some((sites, actor, is_sweat)) => {
                source.throttle =
                    if is_sweat { 1.0 - actor.skin().map_or(0.0, |own| own.sweat) } else { source.throttle };
                source.place_surface(gpu, sites, &actor.nodes)?;
            }
            None => source.lift_surface(),
        }
        Ok(())
    }
}

impl EffectSettings {
    /// With the tables that hold them.
    pub(super) fn emitters(&self) -> impl Iterator<Item = ([&str; 3], &SourceSettings)> {
        let particles = self.particles.iter().map(|(name, own)| (["particles", name, "emitter"], &own.emitter));
        particles.chain(self.debris.iter().map(|(name, own)| (["debris", name, "emitter"], &own.emitter)))
    }

    /// Refuses names of no model or bone, and warns of gusts and heat that nothing would feel.
    pub(super) fn check_emitters(&self, actors: &Actors) -> Result<Vec<String>> {
        let unnamed = self.particles.iter().filter(|own| own.1.effect.is_none());
        let mut warnings: Vec<_> = unnamed
            .map(|(name, _)| format!("`particles.{name}` gives no `effect` and is not named after one, so it is rain"))
            .collect();
        for (tables, own) in self.emitters() {
            own.attach
                .iter()
                .try_for_each(|own| actors.check_holder(own))
                .map_err(|error| error.under(&["attach"]).under(&tables))?;
            if let Some(name) = &own.model {
                let actor = actors.get(actors.find(name).map_err(|error| error.under(&tables))?)?;
                if own.sweat && actor.skin().is_none() {
                    return Err(SettingError::new("sweat", "needs a model that has a `skin`").under(&tables).into());
                }
                let sites = Sites::on(actor.model());
                sites.ok_or_else(|| SettingError::new("model", "shows no triangle").under(&tables))?;
            }
            let unfelt = [
                (own.gust.is_some() && self.wind.is_none(), "gust", "wind"),
                (own.heat.is_some() && self.fire.is_none(), "heat", "fire"),
            ];
            let unfelt = unfelt.into_iter().filter(|own| own.0);
            warnings.extend(unfelt.map(|(_, key, table)| {
                format!("`{}.{key}` does nothing without a `[{table}]` table", tables.join("."))
            }));
        }
        Ok(warnings)
    }
}

impl Effects {
    pub(super) fn emitters(&self) -> impl Iterator<Item = &SourceSettings> {
        self.showers
            .iter()
            .map(|own| &own.settings().emitter)
            .chain(self.debris.iter().map(|own| &own.settings().emitter))
    }

    pub(super) fn fill_emitters(&mut self, gpu: &mut Gpu, settings: &EffectSettings, media: &Media) -> Result<()> {
        for (name, own) in &settings.particles {
            let shower = self.showers.push_mut(Shower::unstarted(gpu, name, own.clone())?);
            media.textures.get(name).into_iter().try_for_each(|own| shower.set_texture(own.clone()))?;
            media.meshes.get(name).into_iter().try_for_each(|own| shower.set_mesh(own))?;
        }
        for ((name, own), geometry) in settings.debris.iter().zip(self.geometry.iter().cycle()) {
            self.debris.push(Debris::new(gpu, geometry, name, own.clone(), media.debris.get(name).cloned())?);
        }
        Ok(())
    }

    fn place_surfaces(&mut self, gpu: &mut Gpu, actors: &Actors) -> Result<()> {
        let Self { showers, debris, coverings, .. } = self;
        coverings.forget_gone();
        for own in showers {
            let cover = coverings.find(&own.settings().emitter, actors);
            cover.into_iter().try_for_each(|cover| cover.give_to(gpu, &mut own.source))?;
        }
        for own in debris {
            let cover = coverings.find(&own.settings().emitter, actors);
            cover.into_iter().try_for_each(|cover| cover.give_to(gpu, &mut own.source))?;
        }
        Ok(())
    }

    /// Starts what is due at time 0, or takes one step.
    pub(super) fn step_emitters(
        &mut self,
        gpu: &mut Gpu,
        actors: &Actors,
        situation: &Situation,
        is_first: bool,
    ) -> Result<()> {
        self.place_surfaces(gpu, actors)?;
        let around = around(&self.geometry, &self.wind);
        for shower in &mut self.showers {
            let is_fresh = self.restarted.remove(shower.name()) || is_first;
            if is_fresh { shower.start(gpu, around, situation) } else { shower.step(gpu, around, situation) }?;
        }
        around
            .into_iter()
            .try_for_each(|around| self.debris.iter_mut().try_for_each(|own| own.step(gpu, around, situation)))?;
        let mut sources =
            self.showers.iter_mut().map(|own| &mut own.source).chain(self.debris.iter_mut().map(|own| &mut own.source));
        Ok(sources.try_for_each(|own| own.disturb(self.wind.as_mut(), self.fire.as_mut()))?)
    }

    pub(super) fn retune_emitters(&mut self, gpu: &mut Gpu, old: &EffectSettings, new: &EffectSettings) -> Result<()> {
        for shower in &mut self.showers {
            let own = new.particles.get(shower.name()).filter(|&own| old.particles.get(shower.name()) != Some(own));
            if own.map(|own| shower.set_settings(gpu, own.clone())).transpose()? == Some(true) {
                self.restarted.insert(shower.name().into());
            }
        }
        for (debris, geometry) in self.debris.iter_mut().zip(self.geometry.iter().cycle()) {
            let own = new.debris.get(debris.name()).filter(|&own| old.debris.get(debris.name()) != Some(own));
            own.map(|own| debris.set_settings(gpu, geometry, own.clone())).transpose()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use diptych_assets::generate::Shape;

    use super::*;

    #[test]
    fn a_covering_is_kept_for_as_long_as_its_model() {
        let (mut actors, mut coverings) = (Actors::default(), Coverings::default());
        let mut actor = Actor::new(Shape::Box { size: Vec3::ONE, bevel: 0.0 }.build().unwrap()).unwrap();
        actor.name = "crate".into();
        let id = actors.spawn(actor);
        let emitter = SourceSettings { model: Some("crate".into()), ..SourceSettings::default() };
        assert!(coverings.find(&emitter, &actors).is_some_and(|own| own.0.is_some()));
        coverings.forget_gone();
        assert_eq!(coverings.0[0].len(), 1);

        actors.remove(id).unwrap();
        coverings.forget_gone();
        assert!(coverings.0[0].is_empty());
    }
}
