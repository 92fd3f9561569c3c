//! Adds, finds and removes the effects of which a world can have several.

use std::sync::Arc;

use diptych_assets::{Image, Model, SettingError};
use diptych_hal::Gpu;
use diptych_sims::{Debris, DebrisSettings, ParticleSettings, Shower, Water, WaterSettings};

use crate::media::unread;
use crate::{Effects, Result, find};

fn refuse_twin<'a>(table: &str, name: &str, mut names: impl Iterator<Item = &'a str>) -> Result<(), SettingError> {
    if names.any(|own| own == name) { Err(SettingError::new(name, "already exists").under(&[table])) } else { Ok(()) }
}

impl Effects {
    /// Adds calm water.
    ///
    /// # Errors
    /// `Setting` if the name is taken or a setting is out of range, and `Gpu` if the device has no room.
    pub fn add_water(&mut self, gpu: &mut Gpu, name: &str, settings: WaterSettings) -> Result<()> {
        refuse_twin("water", name, self.waters.iter().map(Water::name))?;
        self.waters.push(Water::new(gpu, name, settings)?);
        Ok(())
    }

    /// Removes and frees a water.
    ///
    /// # Errors
    /// `Setting` if none has that name.
    pub fn remove_water(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let index = find("name", "water", name, self.waters.iter().map(Water::name))?;
        self.waters.remove(index).destroy(gpu);
        Ok(())
    }

    /// Adds particles as a `[particles.<name>]` table does, and reads the files that they name. They start in the next step.
    ///
    /// # Errors
    /// `Setting` if the name is taken, a setting is out of range or a file cannot be read, and `Gpu` if the device has no room.
    pub fn add_particles(&mut self, gpu: &mut Gpu, name: &str, settings: ParticleSettings) -> Result<()> {
        refuse_twin("particles", name, self.showers.iter().map(Shower::name))?;
        let texture = settings.texture.as_deref().map(Image::load).transpose().map_err(unread("texture"))?;
        let mesh = settings.file.as_deref().map(Model::load).transpose().map_err(unread("file"))?;
        let mut shower = Shower::unstarted(gpu, name, settings.named(name))?;
        let dressed = texture.into_iter().try_for_each(|own| shower.set_texture(own.into()));
        if let Err(error) = dressed.and_then(|()| mesh.iter().try_for_each(|own| shower.set_mesh(own))) {
            shower.destroy(gpu);
            return Err(error.into());
        }
        self.media.meshes.extend(mesh.map(|own| (name.into(), own.into())));
        self.restarted.insert(name.into());
        self.showers.push(shower);
        Ok(())
    }

    /// The particles of a name, to [`emit`](Shower::emit) from or to change.
    ///
    /// # Errors
    /// `Setting` if none have that name.
    pub fn particles_mut(&mut self, name: &str) -> Result<&mut Shower> {
        let index = find("name", "particles", name, self.showers.iter().map(Shower::name))?;
        Ok(&mut self.showers[index])
    }

    /// Removes and frees some particles.
    ///
    /// # Errors
    /// `Setting` if none have that name.
    pub fn remove_particles(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let gone = self.showers.remove(find("name", "particles", name, self.showers.iter().map(Shower::name))?);
        self.restarted.remove(gone.name());
        self.media.textures.remove(gone.name());
        self.media.meshes.remove(gone.name());
        gone.destroy(gpu);
        Ok(())
    }

    /// Adds debris as a `[debris.<name>]` table does, and reads the file that it names.
    ///
    /// # Errors
    /// `Setting` if the world has no geometry, the name is taken, a setting is out of range or the file cannot be read, and
    /// `Gpu` if the device has no room.
    pub fn add_debris(&mut self, gpu: &mut Gpu, name: &str, settings: DebrisSettings) -> Result<()> {
        refuse_twin("debris", name, self.debris.iter().map(Debris::name))?;
        let bare = || SettingError::new(name, "needs a `[geometry]` table in the scene").under(&["debris"]);
        let geometry = self.geometry.as_ref().ok_or_else(bare)?;
        let model = settings.file.as_deref().map(Model::load).transpose().map_err(unread("file"))?;
        let model = model.map(Arc::new);
        self.debris.push(Debris::new(gpu, geometry, name, settings, model.clone())?);
        self.media.debris.extend(model.map(|own| (name.into(), own)));
        Ok(())
    }

    /// The debris of a name, to [`emit`](Debris::emit) from, to [`hit`](Debris::hit) or to change.
    ///
    /// # Errors
    /// `Setting` if none has that name.
    pub fn debris_mut(&mut self, name: &str) -> Result<&mut Debris> {
        let index = find("name", "debris", name, self.debris.iter().map(Debris::name))?;
        Ok(&mut self.debris[index])
    }

    /// Removes and frees some debris.
    ///
    /// # Errors
    /// `Setting` if none has that name.
    pub fn remove_debris(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let index = find("name", "debris", name, self.debris.iter().map(Debris::name))?;
        self.media.debris.remove(self.debris[index].name());
        self.debris.remove(index).destroy(gpu);
        Ok(())
    }
}
