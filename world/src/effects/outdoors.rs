//! Fits the geometry, the wind, the fire and the grass to a world's actors, and steps them in order.

use std::collections::BTreeMap;

use diptych_assets::SettingError;
use diptych_hal::Gpu;
use diptych_sims::fire::{FirePoint, Fuel};
use diptych_sims::geometry::Collider;
use diptych_sims::{
    Attach, Body, Fire, FireSettings, Geometry, GeometrySettings, Grass, GrassSettings, Situation, Surroundings, Wind,
    WindSettings,
};
use glam::Vec3;

use crate::media::Media;
use crate::scenery::{Surfaces, scenery};
use crate::{Actors, EffectSettings, Effects, Result};

/// What hangs from a bone, with the tables that say so.
fn attachments<'a>(
    geometry: Option<&'a GeometrySettings>,
    wind: Option<&'a WindSettings>,
    fire: Option<&'a FireSettings>,
) -> impl Iterator<Item = ([&'a str; 4], &'a Attach)> {
    let colliders = geometry.into_iter().flat_map(|own| &own.colliders);
    let emitters = wind.into_iter().flat_map(|own| &own.emitters);
    let sources = fire.into_iter().flat_map(|own| own.heat.iter().flatten());
    let all = (colliders.map(|(name, own)| (["geometry", "colliders", name, "attach"], &own.attach)))
        .chain(emitters.map(|(name, own)| (["wind", "emitters", name, "attach"], &own.attach)))
        .chain(sources.map(|(name, own)| (["fire", "heat", name, "attach"], &own.attach)));
    all.filter_map(|(tables, attach)| Some((tables, attach.as_ref()?)))
}

fn fire_points(
    fire: &FireSettings,
    grass: Option<GrassSettings>,
    actors: &Actors,
) -> Result<Vec<FirePoint>, SettingError> {
    let default = Fuel { spacing: grass.map_or(Fuel::default().spacing, |own| own.cell), ..Fuel::default() };
    let (default, mut surfaces, mut points) =
        (BTreeMap::from([(String::new(), default)]), Surfaces::default(), Vec::new());
    for (name, fuel) in if fire.fuel.is_empty() { &default } else { &fire.fuel } {
        let solids = match &fuel.model {
            Some(model) => actors.family(model).map(|ids| {
                ids.into_iter().flat_map(|id| actors.get(id)).flat_map(|own| surfaces.of_actor(own, true)).collect()
            }),
            None => Ok(surfaces.of_scenery(actors)),
        };
        let scattered =
            solids.and_then(|solids: Vec<_>| fuel.scatter(&solids, grass.map(|own| (own.position, own.size))));
        let blame = |error: SettingError| match name.as_str() {
            "" => SettingError::new("cell", error.problem).under(&["grass"]),
            _ => error.under(&["fire", "fuel", name]),
        };
        points.extend(scattered.map_err(blame)?);
        Fire::check(&points).map_err(|error| error.under(&["fire"]))?;
    }
    Ok(points)
}

impl EffectSettings {
    pub(crate) fn validate_outdoors(&self) -> Result<(), SettingError> {
        let geometry = self.geometry.clone().unwrap_or_default();
        geometry.validate().map_err(|error| error.under(&["geometry"]))?;
        self.wind.iter().try_for_each(|own| own.validate(&geometry)).map_err(|error| error.under(&["wind"]))?;
        self.debris
            .iter()
            .try_for_each(|(name, own)| own.validate(&geometry).map_err(|error| error.under(&["debris", name])))?;
        self.fire.iter().try_for_each(FireSettings::validate).map_err(|error| error.under(&["fire"]))?;
        self.grass.iter().try_for_each(GrassSettings::validate).map_err(|error| error.under(&["grass"]))
    }

    /// Refuses names of no model or bone, and warns if nothing can be met or can burn.
    pub(super) fn check_outdoors(&self, actors: &Actors) -> Result<Vec<String>> {
        for (tables, attach) in attachments(self.geometry.as_ref(), self.wind.as_ref(), self.fire.as_ref()) {
            actors.check_holder(attach).map_err(|error| error.under(&tables))?;
        }
        for (settings, (_, actor)) in self.geometry.iter().flat_map(|own| std::iter::repeat(own).zip(scenery(actors))) {
            let checked = Surfaces::default().thin_of(actor).iter().try_for_each(|own| Geometry::check(settings, own));
            checked.map_err(|error| error.under(&["models", &actor.name]))?;
        }
        let points = self.fire.as_ref().map(|fire| fire_points(fire, self.grass, actors)).transpose()?;
        let is_bare = (self.geometry.is_some() || self.wind.is_some())
            && scenery(actors).next().is_none()
            && actors.terrains.is_empty();
        let warnings = [
            (is_bare, "`geometry` has no triangles: only a model whose `role` is \"scenery\" gives any"),
            (points.is_some_and(|own| own.is_empty()), "`fire` has no points: its ground is all steep or covered"),
        ];
        Ok(warnings.into_iter().filter(|own| own.0).map(|own| own.1.into()).collect())
    }
}

/// How things stand in a world.
pub(crate) struct Moment<'a> {
    pub actors: &'a Actors,
    pub focus: Vec3,
    pub eye: Vec3,
    pub bodies: &'a [Body],
    /// The bodies of props, for which the geometry has boxes among the `colliders`.
    pub props: &'a [Body],
    pub colliders: &'a [Collider],
}

impl Effects {
    /// The geometry and the wind, for shaders to sample.
    pub fn surroundings(&self) -> Option<Surroundings<'_>> {
        around(&self.geometry, &self.wind)
    }

    /// Does something in the situation of a moment.
    fn in_situation(&mut self, now: &Moment, act: impl FnOnce(&mut Self, &Situation) -> Result<()>) -> Result<()> {
        let (mut bones, &Moment { actors, focus, eye, bodies, colliders, .. }) = (std::mem::take(&mut self.bones), now);
        let (geometry, wind) = (self.geometry.as_ref().map(Geometry::settings), self.wind.as_ref().map(Wind::settings));
        let all = attachments(geometry, wind, self.fire.as_ref().map(Fire::settings));
        let all = all.map(|own| own.1).chain(self.emitters().flat_map(|own| &own.attach));
        let is_there =
            |own: &&Attach| actors.named(&own.model).is_some_and(|id| actors.get(id).is_ok_and(|own| !own.is_hidden));
        bones.follow(all.filter(is_there), actors);
        let outcome = act(self, &Situation { focus, eye, bodies, colliders, bones: &bones.0, _more: () });
        self.bones = bones;
        outcome
    }

    pub(super) fn fill_outdoors(
        &mut self,
        gpu: &mut Gpu,
        settings: &EffectSettings,
        media: &Media,
        now: &Moment,
    ) -> Result<()> {
        let is_needed = settings.wind.is_some() || !settings.debris.is_empty();
        let geometry = settings.geometry.clone().or(is_needed.then(GeometrySettings::default));
        self.geometry = geometry.map(|own| Geometry::new(gpu, own)).transpose()?;
        let both = self.geometry.as_ref().zip(settings.wind.clone());
        self.wind = both.map(|(geometry, own)| Wind::new(gpu, geometry, own)).transpose()?;
        self.plant(gpu, settings, now.actors)?;
        self.fill_emitters(gpu, settings, media)?;
        self.start_outdoors(gpu, now)?;
        if !self.debris.is_empty() {
            // Or it would fall through ground that is not built yet.
            self.geometry.iter_mut().try_for_each(|own| own.finish(gpu))?;
        }
        self.in_situation(now, |own, situation| own.step_emitters(gpu, now.actors, situation, true))
    }

    /// Makes fresh grass and a fresh fire.
    fn plant(&mut self, gpu: &mut Gpu, settings: &EffectSettings, actors: &Actors) -> Result<()> {
        if let Some(own) = settings.grass {
            let grass = Grass::new(gpu, own, &Surfaces::default().of_scenery(actors))?;
            self.grass.replace(grass).into_iter().for_each(|old| old.destroy(gpu));
        }
        if let Some(own) = &settings.fire {
            let fire = Fire::new(gpu, own.clone(), fire_points(own, settings.grass, actors)?)?;
            self.fire.replace(fire).into_iter().for_each(|old| old.destroy(gpu));
        }
        Ok(self.grass.iter_mut().zip(&self.fire).try_for_each(|(grass, fire)| grass.feed(gpu, fire))?)
    }

    /// After loading or restoring.
    pub(crate) fn start_outdoors(&mut self, gpu: &mut Gpu, now: &Moment) -> Result<()> {
        self.in_situation(now, |own, situation| own.start_in(gpu, now.actors, situation))
    }

    fn start_in(&mut self, gpu: &mut Gpu, actors: &Actors, situation: &Situation) -> Result<()> {
        if let Some(geometry) = &mut self.geometry {
            self.scenery.update(actors, geometry)?;
            geometry.start(gpu, situation)?;
            self.wind.iter_mut().try_for_each(|wind| wind.start(gpu, geometry, situation))?;
        }
        let around = around(&self.geometry, &self.wind);
        self.fire.iter_mut().try_for_each(|fire| fire.start(gpu, around))?;
        Ok(self.grass.iter_mut().try_for_each(|grass| grass.start(gpu, around, self.fire.as_ref(), situation))?)
    }

    pub(super) fn step_outdoors(&mut self, gpu: &mut Gpu, now: &Moment) -> Result<()> {
        self.in_situation(now, |own, situation| own.step_in(gpu, now.actors, situation))
    }

    fn step_in(&mut self, gpu: &mut Gpu, actors: &Actors, situation: &Situation) -> Result<()> {
        if let Some(geometry) = &mut self.geometry {
            self.scenery.update(actors, geometry)?;
            geometry.step(gpu, situation)?;
        }
        // What rides the wind goes before it, so that a step from a saved state owes nothing to FP16's rounding.
        let around = around(&self.geometry, &self.wind);
        self.fire.iter_mut().try_for_each(|fire| fire.step(gpu, around, situation))?;
        self.grass.iter_mut().try_for_each(|grass| grass.step(gpu, around, self.fire.as_ref(), situation))?;
        self.step_emitters(gpu, actors, situation, false)?;
        self.damages.iter_mut().try_for_each(|own| own.step(gpu))?;
        Ok(self.wind.iter_mut().zip(&self.geometry).try_for_each(|(wind, own)| wind.step(gpu, own, situation))?)
    }

    pub(crate) fn retune_outdoors(
        &mut self,
        gpu: &mut Gpu,
        [old, new]: [&EffectSettings; 2],
        actors: &Actors,
    ) -> Result<()> {
        new.validate_outdoors()?;
        if let (Some(geometry), Some(own), true) = (&mut self.geometry, &new.geometry, old.geometry != new.geometry) {
            geometry.set_settings(gpu, own.clone())?;
        }
        if let (Some(wind), Some(geometry), Some(own)) = (&mut self.wind, &self.geometry, &new.wind)
            && old.wind != new.wind
        {
            wind.set_settings(gpu, geometry, own.clone())?;
        }
        if let (Some(fire), Some(own), true) = (&mut self.fire, &new.fire, old.fire != new.fire) {
            fire.set_settings(gpu, own.clone())?;
        }
        if let (Some(grass), Some(own), true) = (&mut self.grass, new.grass, old.grass != new.grass) {
            grass.set_settings(own)?;
        }
        let [before, after] = [old, new].map(|own| {
            (own.grass.map(|own| (own.area(), own.follow, own.trample)), own.fire.as_ref().map(|own| &own.fuel))
        });
        if before != after { self.plant(gpu, new, actors) } else { Ok(()) }
    }

    pub(super) fn destroy_outdoors(&mut self, gpu: &mut Gpu) {
        self.geometry.take().into_iter().for_each(|own| own.destroy(gpu));
        self.wind.take().into_iter().for_each(|own| own.destroy(gpu));
        self.fire.take().into_iter().for_each(|own| own.destroy(gpu));
        self.grass.take().into_iter().for_each(|own| own.destroy(gpu));
    }
}

pub(super) fn around<'a>(geometry: &'a Option<Geometry>, wind: &'a Option<Wind>) -> Option<Surroundings<'a>> {
    geometry.as_ref().map(|geometry| Surroundings::new(geometry, wind.as_ref()))
}
