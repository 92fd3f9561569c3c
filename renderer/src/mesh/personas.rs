//! What the draws of each character share.

use diptych_hal::{Frame, Gpu, Resource};

use super::Illumination;
use crate::character::Persona;
use crate::depot::{Depot, Encoding};
use crate::{Instance, Result, Scene};

struct Entry {
    instance: usize,
    persona: Persona,
    /// Its block, then its masks of blush and of sweat.
    resources: [Resource; 3],
}

#[derive(Default)]
pub struct Personas(Vec<Entry>);

impl Personas {
    pub fn gather(&mut self, gpu: &mut Gpu, depot: &mut Depot, scene: &Scene) -> Result<()> {
        self.0.clear();
        for (instance, character) in
            scene.instances.iter().enumerate().filter_map(|(index, own)| Some((index, own.character?)))
        {
            let mut resources = [Resource::None; 3];
            for (room, (key, path)) in
                resources[1..].iter_mut().zip(character.skin.iter().flat_map(|own| own.0.files()))
            {
                let picture = path.as_ref().map(|own| scene.supplies.picture(key, own)).transpose()?;
                *room = picture.map(|own| depot.picture(gpu, own, Encoding::Numbers)).transpose()?.into();
            }
            self.0.push(Entry { instance, persona: bytemuck::Zeroable::zeroed(), resources });
        }
        Ok(())
    }

    pub fn light(&mut self, instances: &[Instance], Illumination { sun, uniforms, time, .. }: &Illumination) {
        for own in &mut self.0 {
            let character = instances[own.instance].character.copied().unwrap_or_default();
            own.persona = Persona::of(&character, sun.as_ref(), uniforms.pre_exposure, *time);
        }
    }

    pub fn send(&mut self, frame: &mut Frame) {
        self.0.iter_mut().for_each(|own| own.resources[0] = frame.uniforms(&own.persona).into());
    }

    pub fn resources(&self, instance: usize) -> [Resource; 3] {
        self.0
            .binary_search_by_key(&instance, |own| own.instance)
            .map_or([Resource::None; 3], |own| self.0[own].resources)
    }
}
