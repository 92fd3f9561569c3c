//! The pictures and the models that a scene's effects name.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use diptych_assets::{FileError, Image, Model, SettingError};
use diptych_sims::Shower;

use crate::coast::Coast;
use crate::{Actors, EffectSettings};

pub(crate) type Reader<'a> = &'a (dyn Fn(&Path) -> Result<Arc<Model>, FileError> + Sync);

/// By the names of their tables.
#[derive(Clone, Debug, Default)]
pub(crate) struct Media {
    pub textures: BTreeMap<String, Arc<Image>>,
    pub meshes: BTreeMap<String, Arc<Model>>,
    pub debris: BTreeMap<String, Arc<Model>>,
    pub coast: Coast,
}

pub(crate) fn unread(key: &str) -> impl Fn(FileError) -> SettingError {
    move |cause| SettingError::unread(key, cause)
}

impl Media {
    /// Also refuses those that their effects would.
    pub fn load(effects: &EffectSettings, actors: &Actors, read: Reader) -> Result<Self, SettingError> {
        let mut media = Self::default();
        for (name, own) in &effects.particles {
            let under = |error: SettingError| error.under(&["particles", name]);
            let texture =
                own.texture.as_deref().map(Image::load).transpose().map_err(unread("texture")).map_err(under)?;
            let mesh = own.file.as_deref().map(read).transpose().map_err(unread("file")).map_err(under)?;
            mesh.iter().try_for_each(|own| Shower::fit_mesh(own).map(drop)).map_err(under)?;
            media.textures.extend(texture.map(|own| (name.clone(), own.into())));
            media.meshes.extend(mesh.map(|own| (name.clone(), own)));
        }
        for (name, own) in &effects.debris {
            let under = |error: SettingError| error.under(&["debris", name]);
            let model = own.file.as_deref().map(read).transpose().map_err(unread("file")).map_err(under)?;
            own.form(model.as_deref(), &effects.geometry.clone().unwrap_or_default()).map_err(under)?;
            media.debris.extend(model.map(|own| (name.clone(), own)));
        }
        if let Some(ocean) = &effects.ocean {
            media.coast = Coast::load(ocean, actors).map_err(|error| error.under(&["ocean"]))?;
        }
        Ok(media)
    }
}
