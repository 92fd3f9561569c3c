//! A world's simulations.

mod cloth;
mod emitters;
mod named;
mod outdoors;
mod settings;

use std::collections::{BTreeMap, BTreeSet};

use cloth::Drapery;
pub(crate) use cloth::SavedCloth;
use diptych_assets::{Field, Scratch};
use diptych_hal::{Format, Gpu};
use diptych_sims::cloth::Cloth;
use diptych_sims::ocean::Sounding;
use diptych_sims::{
    Damage, Debris, Fire, Fog, Geometry, Grass, Ocean, ParticleSettings, Puddles, Shower, Simulation, Snow, Water, Wind,
};
use emitters::Coverings;
pub(crate) use outdoors::Moment;
pub use settings::EffectSettings;

use crate::bones::Bones;
use crate::floats::{Float, floats_of};
use crate::media::Media;
use crate::scenery::Scenery;
use crate::{Result, find};

/// A world's simulations. Put one here to have it stepped, drawn and saved, and `destroy` one that you take out. Those that
/// have names have `add_` and `remove_` methods, which do so.
#[derive(Default)]
#[non_exhaustive]
pub struct Effects {
    /// Bodies of water, each with a name of its own.
    pub waters: Vec<Water>,
    /// The open sea.
    pub ocean: Option<Ocean>,
    /// What the game asks of the ocean at every step. Its readings begin with the answers, and go on with those for floats.
    pub soundings: Vec<Sounding>,
    pub(crate) floats: Vec<Float>,
    /// Puddles on the ground.
    pub puddles: Option<Puddles>,
    /// Snow that takes prints.
    pub snow: Option<Snow>,
    /// Low fog that bodies stir.
    pub fog: Option<Fog>,
    /// Particle effects, each with a name of its own.
    pub showers: Vec<Shower>,
    /// Debris, each with a name of its own. It needs the geometry.
    pub debris: Vec<Debris>,
    /// The world keeps one for each object whose [`Breakage`](crate::Breakage) is by damage.
    pub(crate) damages: Vec<Damage>,
    /// The voxels that wind, particles and debris meet. The world adds its scenery to it.
    pub geometry: Option<Geometry>,
    /// The moving air. It needs the geometry.
    pub wind: Option<Wind>,
    /// Fire that spreads.
    pub fire: Option<Fire>,
    /// Grass that bends and burns.
    pub grass: Option<Grass>,
    /// All characters' cloth. The world adds each actor that has an [`attire`](crate::Actor::attire) to it.
    pub cloth: Cloth,
    pub(crate) bones: Bones,
    pub(crate) drapery: Drapery,
    pub(crate) scenery: Scenery,
    pub(crate) coverings: Coverings,
    /// What their settings name by a path, to make them again.
    pub(crate) media: Media,
    /// The showers whose settings have emptied them.
    pub(crate) restarted: BTreeSet<String>,
}

impl Effects {
    /// Fills `self` step by step, so that a failure leaves nothing that `destroy` would miss.
    pub(crate) fn fill(&mut self, gpu: &mut Gpu, settings: &EffectSettings, media: &Media, now: &Moment) -> Result<()> {
        self.media = media.clone();
        self.cloth.set_settings(settings.cloth.clone().unwrap_or_default())?;
        self.fill_outdoors(gpu, settings, media, now)?;
        settings.waters.iter().try_for_each(|(name, water)| self.add_water(gpu, name, water.clone()))?;
        self.ocean = settings.ocean.clone().map(|own| Ocean::new(gpu, own)).transpose()?;
        self.ocean.iter_mut().try_for_each(|own| media.coast.give_to(gpu, own))?;
        self.floats = settings.ocean.as_ref().map_or(Ok(Vec::new()), |own| floats_of(own, now.actors))?;
        self.puddles = settings.puddles.map(|own| Puddles::new(gpu, own)).transpose()?;
        self.snow = settings.snow.map(|own| Snow::new(gpu, own)).transpose()?;
        self.fog = settings.fog.map(|own| Fog::new(gpu, own)).transpose()?;
        Ok(())
    }

    /// The settings that each simulation has now.
    pub fn settings(&self) -> EffectSettings {
        let damaged = self.damages.iter().filter_map(|own| own.path().strip_prefix("destruction."));
        EffectSettings {
            waters: self.waters.iter().map(|own| (own.name().into(), own.settings().clone())).collect(),
            ocean: self.ocean.as_ref().map(Ocean::settings).cloned(),
            puddles: self.puddles.as_ref().map(Puddles::settings).copied(),
            snow: self.snow.as_ref().map(Snow::settings).copied(),
            fog: self.fog.as_ref().map(Fog::settings).copied(),
            particles: self.showers.iter().map(|own| (own.name().into(), own.settings().clone())).collect(),
            debris: self.debris.iter().map(|own| (own.name().into(), own.settings().clone())).collect(),
            damaged: damaged.map(Into::into).collect(),
            geometry: self.geometry.as_ref().map(Geometry::settings).cloned(),
            wind: self.wind.as_ref().map(Wind::settings).cloned(),
            fire: self.fire.as_ref().map(Fire::settings).cloned(),
            grass: self.grass.as_ref().map(Grass::settings).copied(),
            cloth: Some(self.cloth.settings().clone()),
        }
    }

    /// Gives each the settings of its name, where they differ from the old ones.
    pub(crate) fn retune(&mut self, gpu: &mut Gpu, old: &EffectSettings, new: &EffectSettings) -> Result<()> {
        fn changed<T: Clone + PartialEq>(old: Option<&T>, new: Option<&T>) -> Option<T> {
            new.filter(|_| old != new).cloned()
        }
        for water in &mut self.waters {
            let own = changed(old.waters.get(water.name()), new.waters.get(water.name()));
            own.map(|own| water.set_settings(gpu, own)).transpose()?;
        }
        self.retune_emitters(gpu, old, new)?;
        macro_rules! retune {
            ($($single:ident),+) => { $(
                let both = self.$single.as_mut().zip(changed(old.$single.as_ref(), new.$single.as_ref()));
                both.map(|(simulation, own)| simulation.set_settings(gpu, own)).transpose()?;
            )+ };
        }
        retune!(ocean, puddles, snow, fog);
        changed(old.cloth.as_ref(), new.cloth.as_ref()).map(|own| self.cloth.set_settings(own)).transpose()?;
        Ok(())
    }

    /// Every simulation.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Simulation> {
        fn each<'a, T: Simulation + 'a>(
            all: impl IntoIterator<Item = &'a T>,
        ) -> impl Iterator<Item = &'a dyn Simulation> {
            all.into_iter().map(|own| own as &dyn Simulation)
        }
        let emitted = each(&self.showers).chain(each(&self.debris)).chain(each(&self.damages));
        let fire = self.fire.iter().flat_map(Fire::simulations);
        let outdoors = each(&self.geometry).chain(each(&self.wind)).chain(fire).chain(each(&self.grass));
        let staged = each(&self.waters)
            .chain(each(&self.ocean))
            .chain(each(&self.puddles))
            .chain(each(&self.snow))
            .chain(each(&self.fog));
        staged.chain(outdoors).chain(emitted).chain(each(Some(&self.cloth).filter(|_| !self.drapery.is_empty())))
    }

    pub(crate) fn set_counters(&mut self, all: &BTreeMap<String, Vec<u32>>) {
        let set = |own: &mut dyn Simulation| own.set_counters(all.get(own.path()).map_or(&[], Vec::as_slice));
        macro_rules! set {
            ($($field:ident),+) => { $(self.$field.iter_mut().for_each(|own| set(own));)+ };
        }
        set!(waters, ocean, puddles, snow, fog, geometry, wind, fire, grass, showers, debris, damages);
        self.restarted.clear();
        self.fire.iter_mut().flat_map(Fire::plumes_mut).for_each(|own| set(own));
    }

    /// The names that [`field`](Self::field) takes, such as `water.pool.height`.
    pub fn fields(&self) -> Vec<String> {
        self.iter().flat_map(|own| own.fields().iter().map(|field| format!("{}.{field}", own.path()))).collect()
    }

    /// The state of a simulation, in world units. Waits for the device.
    ///
    /// # Errors
    /// `Setting` if `name` is none of [`fields`](Self::fields), and `Gpu` if the device cannot be read.
    pub fn field(&self, gpu: &mut Gpu, name: &str) -> Result<Field> {
        let (own, index) = self.owner(name)?;
        match self.wind.as_ref().zip(self.geometry.as_ref()).filter(|_| own.path() == "wind") {
            Some((wind, geometry)) if !wind.settings().simulate => Ok(wind.sampled_field(gpu, geometry, index)?),
            _ => Ok(own.field(gpu, index)?),
        }
    }

    /// The format that the device keeps a field in.
    ///
    /// # Errors
    /// `Setting` if `name` is none of [`fields`](Self::fields).
    pub fn stored_as(&self, name: &str) -> Result<Format> {
        Ok(self.owner(name)?.0.stored_as())
    }

    fn owner(&self, name: &str) -> Result<(&dyn Simulation, usize)> {
        let wanted = find("field", "field", name, self.fields().iter().map(String::as_str))?;
        let all: Vec<_> = self.iter().flat_map(|own| (0..own.fields().len()).map(move |index| (own, index))).collect();
        Ok(all[wanted])
    }

    /// How hard it rains, as the showers together measure it.
    pub(crate) fn rainfall(&self, measure: impl Fn(&ParticleSettings) -> f32) -> f32 {
        self.showers.iter().map(|shower| measure(shower.settings())).sum()
    }

    /// Whether any feels bodies.
    pub(crate) fn is_tangible(&self) -> bool {
        self.iter().count() > self.showers.len() + self.ocean.iter().len() + usize::from(!self.drapery.is_empty())
    }

    pub(crate) fn step(&mut self, gpu: &mut Gpu, now: &Moment) -> Result<()> {
        self.step_outdoors(gpu, now)?;
        self.ocean.iter_mut().try_for_each(|own| own.step(gpu))?;
        let bodies: &Scratch<_> = &now.bodies.iter().chain(now.props).copied().collect();
        if self.waters.is_empty() && self.puddles.is_none() && self.snow.is_none() && self.fog.is_none() {
            return Ok(());
        }
        let mut frame = gpu.frame();
        for index in 0..self.waters.len() {
            self.waters[index].rainfall =
                self.rainfall(|own| own.rainfall_at(self.waters[index].settings().position()));
            self.waters[index].step(&mut frame, bodies);
        }
        let on_puddles =
            self.puddles.as_ref().map(|puddles| self.rainfall(|own| own.rainfall_down_to(puddles.settings().level)));
        if let Some((puddles, rainfall)) = self.puddles.as_mut().zip(on_puddles) {
            puddles.rainfall = rainfall;
            puddles.step(&mut frame, bodies);
        }
        match &mut self.snow {
            Some(snow) if snow.settings().open.is_some() => {
                snow.step_over(&mut frame, bodies, now.focus, &|place| now.actors.ground(place))
            }
            sheet => sheet.iter_mut().for_each(|snow| snow.step(&mut frame, bodies)),
        }
        self.fog.iter_mut().for_each(|fog| fog.step(&mut frame, bodies));
        Ok(frame.submit()?)
    }

    pub(crate) fn destroy(mut self, gpu: &mut Gpu) {
        self.destroy_outdoors(gpu);
        self.waters.into_iter().for_each(|own| own.destroy(gpu));
        self.ocean.into_iter().for_each(|own| own.destroy(gpu));
        self.puddles.into_iter().for_each(|own| own.destroy(gpu));
        self.snow.into_iter().for_each(|own| own.destroy(gpu));
        self.fog.into_iter().for_each(|own| own.destroy(gpu));
        self.debris.into_iter().for_each(|own| own.destroy(gpu));
        self.damages.into_iter().for_each(|own| own.destroy(gpu));
        self.showers.into_iter().for_each(|own| own.destroy(gpu));
    }
}
