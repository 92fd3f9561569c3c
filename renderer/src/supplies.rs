//! What a scene's decals, grades, shaders, cubes and skins name by a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diptych_assets::{FileError, Image, Lut, SettingError};
use diptych_hal::ShaderFile;

use crate::{Decal, Environment, EnvironmentSettings, SkinSettings, Treatment, UserMaterial};

/// Files that have been read, each once. It needs no GPU. To have a path stand for something in memory, insert that.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Supplies {
    /// The pictures of decals, passes and skins, by their paths.
    pub pictures: BTreeMap<PathBuf, Arc<Image>>,
    /// The colour tables of grades, by their paths.
    pub tables: BTreeMap<PathBuf, Arc<Lut>>,
    /// The shaders of passes and materials, by their paths.
    pub shaders: BTreeMap<PathBuf, ShaderFile>,
    cubes: BTreeMap<String, (EnvironmentSettings, Arc<Environment>)>,
}

fn read<T>(
    all: &mut BTreeMap<PathBuf, T>,
    tables: &[&str],
    key: &str,
    path: &Option<PathBuf>,
    load: impl FnOnce(&Path) -> Result<T, FileError>,
) -> Result<(), SettingError> {
    let Some(path) = path.as_ref().filter(|own| !all.contains_key(*own)) else { return Ok(()) };
    let unread = |cause| SettingError::unread(key, cause).under(tables);
    load(path).map(|own| _ = all.insert(path.clone(), own)).map_err(unread)
}

fn picture(path: &Path) -> Result<Arc<Image>, FileError> {
    Image::load(path).map(Arc::new)
}

fn shader(path: &Path) -> Result<ShaderFile, FileError> {
    ShaderFile::read(path).map_err(|cause| FileError::new(path, cause))
}

pub(crate) fn lacking(key: &str) -> SettingError {
    SettingError::new(key, "is not among the scene's supplies")
}

impl Supplies {
    /// Reads what grades and passes name.
    ///
    /// # Errors
    /// Names the `file` or the `texture` of the first grade or pass that cannot be read.
    pub fn require_treatment(&mut self, treatment: &Treatment) -> Result<(), SettingError> {
        for (name, own) in &treatment.grades {
            read(&mut self.tables, &["grades", name], "file", &own.file, |path| Lut::load(path).map(Arc::new))?;
        }
        treatment.passes.iter().try_for_each(|(name, own)| {
            read(&mut self.shaders, &["passes", name], "file", &own.file, shader)?;
            read(&mut self.pictures, &["passes", name], "texture", &own.texture, picture)
        })
    }

    /// Reads the pictures of decals.
    ///
    /// # Errors
    /// Names the decal and the key of the first picture that cannot be read.
    pub fn require_decals(&mut self, decals: &BTreeMap<String, Decal>) -> Result<(), SettingError> {
        decals.iter().try_for_each(|(name, own)| {
            let mut files = own.files().into_iter();
            files.try_for_each(|(key, path)| read(&mut self.pictures, &["decals", name], key, path, picture))
        })
    }

    /// Reads materials' shaders.
    ///
    /// # Errors
    /// Names the `file` of the first shader that cannot be read. None is compiled yet.
    pub fn require_shaders(&mut self, shaders: &BTreeMap<String, UserMaterial>) -> Result<(), SettingError> {
        shaders
            .iter()
            .try_for_each(|(name, own)| read(&mut self.shaders, &["shaders", name], "file", &own.file, shader))
    }

    /// Reads a skin's masks.
    ///
    /// # Errors
    /// Names the mask that cannot be read.
    pub fn require_skin(&mut self, skin: &SkinSettings) -> Result<(), SettingError> {
        skin.files().into_iter().try_for_each(|(key, path)| read(&mut self.pictures, &["skin"], key, path, picture))
    }

    /// Filters those of materials' cube maps that have changed.
    ///
    /// # Errors
    /// Names the first cube with a setting out of range, or with a `map` that cannot be read or is not finite.
    pub fn require_cubes(&mut self, cubes: &BTreeMap<String, EnvironmentSettings>) -> Result<(), SettingError> {
        self.cubes.retain(|name, _| cubes.contains_key(name));
        for (name, own) in cubes {
            let is_alike = |old: &EnvironmentSettings| {
                (&old.map, old.sky, old.rotation, old.clamp, old.resolution)
                    == (&own.map, own.sky, own.rotation, own.clamp, own.resolution)
            };
            own.validate().map_err(|error| error.under(&["cubes", name]))?;
            if !self.cubes.get(name).is_some_and(|old| is_alike(&old.0)) {
                let unit = EnvironmentSettings { intensity: 1.0, ..own.clone() };
                let cube = Environment::new(&unit, None).map_err(|error| error.under(&["cubes", name]))?;
                self.cubes.insert(name.clone(), (unit, cube.into()));
            }
        }
        Ok(())
    }

    pub(crate) fn picture(&self, key: &str, path: &Path) -> Result<&Arc<Image>, SettingError> {
        self.pictures.get(path).ok_or_else(|| lacking(key))
    }

    pub(crate) fn cube(&self, name: &str) -> Result<&Arc<Environment>, SettingError> {
        self.cubes.get(name).map(|own| &own.1).ok_or_else(|| lacking(name).under(&["cubes"]))
    }
}
