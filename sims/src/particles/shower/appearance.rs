//! What a running effect is drawn with: its picture, its mesh and its look.

use std::sync::Arc;

use diptych_assets::generate::{Chip, chip};
use diptych_assets::{Image, Model, SettingError};
use glam::{Affine3A, Vec3, Vec4};

use super::Shower;
use crate::particles::{Look, ParticleSettings, Style};

impl Shower {
    /// Gives its sprites a picture, in sRGB with straight alpha.
    ///
    /// # Errors
    /// Names `texture` if it has no pixel, or not as many as its size says.
    pub fn set_texture(&mut self, texture: Arc<Image>) -> Result<(), SettingError> {
        if texture.pixels.is_empty() || texture.pixels.len() as u64 != texture.size.as_u64vec2().element_product() {
            return Err(SettingError::new("texture", "has no pixel, or not as many as its size says"));
        }
        self.texture = Some(texture);
        Ok(())
    }

    /// The picture that [`set_texture`](Self::set_texture) gave its sprites.
    pub fn texture(&self) -> Option<&Arc<Image>> {
        self.texture.as_ref()
    }

    /// Has each particle drawn as a model at rest, scaled to its radius.
    ///
    /// # Errors
    /// Names `file` if the model is not valid, or shows nothing.
    pub fn set_mesh(&mut self, model: &Model) -> Result<(), SettingError> {
        self.meshes[0] = Some(Self::fit_mesh(model)?.into());
        Ok(())
    }

    /// A model as [`set_mesh`](Self::set_mesh) takes it: one node, of radius 1 about the origin.
    ///
    /// # Errors
    /// Names `file` if the model is not valid, or shows nothing.
    #[doc(hidden)]
    pub fn fit_mesh(model: &Model) -> Result<Model, SettingError> {
        model.validate().map_err(|problem| SettingError::new("file", format_args!("is a model whose {problem}")))?;
        let bounds = Some(model.bounds()).filter(|own| !own.is_empty() && own.size().length().is_normal());
        let bounds = bounds.ok_or_else(|| SettingError::new("file", "shows nothing"))?;
        let scale = Vec3::splat(2.0 / bounds.size().max_element());
        Ok(model.flattened(Affine3A::from_scale(scale) * Affine3A::from_translation(-bounds.center())))
    }

    /// What each particle is drawn as, at a radius of 1, if its style is a mesh.
    pub fn mesh(&self) -> Option<&Arc<Model>> {
        self.meshes.iter().flatten().next().filter(|_| self.look().style == Style::Mesh)
    }

    /// What its particles are to look like.
    pub fn look(&self) -> Look {
        self.settings.look(self.texture.is_some(), self.meshes[0].is_some())
    }
}

pub(super) fn shaped(settings: &ParticleSettings) -> Option<Arc<Model>> {
    (settings.look(false, false).style == Style::Mesh).then(|| {
        let mut model = chip(settings.shape.unwrap_or(Chip::Leaf)).0;
        if settings.shape.is_none() || settings.color.is_some() {
            model.materials[0].base_color = Vec4::ONE;
        }
        model.into()
    })
}
