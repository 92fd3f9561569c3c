use std::collections::BTreeMap;
use std::path::Path;

use diptych_assets::{FileError, output};
use diptych_renderer::{AfterLight, CharacterRig};
use serde::Serialize;

use crate::{Result, SceneSettings, SceneSource};

/// Rigs and an after-light stage that are kept for other scenes. Their file is a scene file, so a scene can also `include` it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Presets {
    /// Ways to light characters, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rigs: BTreeMap<String, CharacterRig>,
    /// What is drawn between lighting and translucency.
    pub after_light: Option<AfterLight>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Presets {
    /// Takes the presets of any scene file, or of a built-in scene.
    ///
    /// # Errors
    /// `Scene` if the scene cannot be found or read, or a setting of it is at fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let SceneSettings { rigs, after_light, .. } = SceneSource::find(path)?.parse()?;
        Ok(Self { rigs, after_light, _more: () })
    }

    /// Writes a file.
    ///
    /// # Errors
    /// If the file cannot be written, or a setting has no form in TOML.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        output::write(path.as_ref(), |out| {
            *out = format!("format = {}\n\n{}", SceneSettings::FORMAT, toml::to_string(self)?).into_bytes();
            Ok(())
        })
    }
}
