//! A world's simulations.

use std::collections::BTreeMap;

use diptych_assets::{Field, SettingError};
use diptych_hal::Gpu;
use diptych_sims::{
    Body, Fog, FogSettings, ParticleSettings, PuddleSettings, Puddles, Shower, Simulation, Snow, SnowSettings, Water,
    WaterSettings,
};

use crate::{Result, find};

/// The tables of a scene that each switch a simulation on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct EffectSettings {
    pub waters: BTreeMap<String, WaterSettings>,
    pub puddles: Option<PuddleSettings>,
    pub snow: Option<SnowSettings>,
    pub fog: Option<FogSettings>,
    pub particles: BTreeMap<String, ParticleSettings>,
}

impl EffectSettings {
    /// The names of their fields.
    pub fn fields(&self) -> Vec<String> {
        let waters = self.waters.keys().map(|name| (format!("water.{name}"), Water::FIELDS));
        let single = [
            self.puddles.map(|_| ("puddles", Puddles::FIELDS)),
            self.snow.map(|_| ("snow", Snow::FIELDS)),
            self.fog.map(|_| ("fog", Fog::FIELDS)),
        ];
        let showers = self.particles.keys().map(|name| (format!("particles.{name}"), Shower::FIELDS));
        let all = waters.chain(single.into_iter().flatten().map(|(path, fields)| (path.into(), fields))).chain(showers);
        all.flat_map(|(path, fields)| fields.iter().map(move |field| format!("{path}.{field}"))).collect()
    }
}

/// A world's simulations. Put one here to have it stepped, drawn and saved; `destroy` one that you take out.
#[derive(Default)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Effects {
    pub waters: Vec<Water>,
    pub puddles: Option<Puddles>,
    pub snow: Option<Snow>,
    pub fog: Option<Fog>,
    pub showers: Vec<Shower>,
}

impl Effects {
    /// Fills `self` step by step, so that a failure leaves nothing that `destroy` would miss.
    pub(crate) fn fill(&mut self, gpu: &mut Gpu, settings: &EffectSettings) -> Result<()> {
        settings.waters.iter().try_for_each(|(name, water)| self.add_water(gpu, name, water.clone()))?;
        self.puddles = settings.puddles.map(|own| Puddles::new(gpu, own)).transpose()?;
        self.snow = settings.snow.map(|own| Snow::new(gpu, own)).transpose()?;
        self.fog = settings.fog.map(|own| Fog::new(gpu, own)).transpose()?;
        for (name, own) in &settings.particles {
            self.showers.push(Shower::new(gpu, name, own.clone())?);
        }
        Ok(())
    }

    /// Adds calm water.
    pub fn add_water(&mut self, gpu: &mut Gpu, name: &str, settings: WaterSettings) -> Result<()> {
        if self.waters.iter().any(|water| water.name() == name) {
            return Err(SettingError::new(name, "already exists").under(&["water"]).into());
        }
        self.waters.push(Water::new(gpu, name, settings)?);
        Ok(())
    }

    /// Removes and frees a water.
    pub fn remove_water(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let index = find("name", "water", name, self.waters.iter().map(Water::name))?;
        self.waters.remove(index).destroy(gpu);
        Ok(())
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
        for shower in &mut self.showers {
            let own = changed(old.particles.get(shower.name()), new.particles.get(shower.name()));
            own.map(|own| shower.set_settings(gpu, own)).transpose()?;
        }
        macro_rules! retune {
            ($($single:ident),+) => { $(
                let both = self.$single.as_mut().zip(changed(old.$single.as_ref(), new.$single.as_ref()));
                both.map(|(simulation, own)| simulation.set_settings(gpu, own)).transpose()?;
            )+ };
        }
        retune!(puddles, snow, fog);
        Ok(())
    }

    /// Every simulation.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Simulation> {
        fn each<'a, T: Simulation + 'a>(
            all: impl IntoIterator<Item = &'a T>,
        ) -> impl Iterator<Item = &'a dyn Simulation> {
            all.into_iter().map(|own| own as &dyn Simulation)
        }
        let showers = each(self.showers.iter().map(Shower::particles));
        each(&self.waters).chain(each(&self.puddles)).chain(each(&self.snow)).chain(each(&self.fog)).chain(showers)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Simulation> {
        fn each<'a, T: Simulation + 'a>(
            all: impl IntoIterator<Item = &'a mut T>,
        ) -> impl Iterator<Item = &'a mut dyn Simulation> {
            all.into_iter().map(|own| own as &mut dyn Simulation)
        }
        let Self { waters, puddles, snow, fog, showers } = self;
        each(waters)
            .chain(each(puddles))
            .chain(each(snow))
            .chain(each(fog))
            .chain(each(showers.iter_mut().map(Shower::particles_mut)))
    }

    /// The names that [`field`](Self::field) takes, such as `water.pool.height`.
    pub fn fields(&self) -> Vec<String> {
        self.iter().flat_map(|own| own.fields().iter().map(|field| format!("{}.{field}", own.path()))).collect()
    }

    /// The state of a simulation, in world units. Waits for the device.
    pub fn field(&self, gpu: &mut Gpu, name: &str) -> Result<Field> {
        let wanted = find("field", "field", name, self.fields().iter().map(String::as_str))?;
        let all: Vec<_> = self.iter().flat_map(|own| (0..own.fields().len()).map(move |index| (own, index))).collect();
        Ok(all[wanted].0.field(gpu, all[wanted].1)?)
    }

    /// How hard it rains, as the showers together measure it.
    pub(crate) fn rainfall(&self, measure: impl Fn(&ParticleSettings) -> f32) -> f32 {
        self.showers.iter().map(|shower| measure(shower.settings())).sum()
    }

    /// Whether any feels bodies.
    pub(crate) fn is_tangible(&self) -> bool {
        self.iter().count() > self.showers.len()
    }

    pub(crate) fn step(&mut self, gpu: &mut Gpu, bodies: &[Body]) -> Result<()> {
        if self.iter().next().is_none() {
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
        self.snow.iter_mut().for_each(|snow| snow.step(&mut frame, bodies));
        self.fog.iter_mut().for_each(|fog| fog.step(&mut frame, bodies));
        self.showers.iter_mut().for_each(|shower| shower.step(&mut frame));
        Ok(frame.submit()?)
    }

    pub(crate) fn destroy(self, gpu: &mut Gpu) {
        self.waters.into_iter().for_each(|own| own.destroy(gpu));
        self.puddles.into_iter().for_each(|own| own.destroy(gpu));
        self.snow.into_iter().for_each(|own| own.destroy(gpu));
        self.fog.into_iter().for_each(|own| own.destroy(gpu));
        self.showers.into_iter().for_each(|own| own.destroy(gpu));
    }
}
