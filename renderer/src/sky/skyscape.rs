use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::{Field, SettingError};

use super::SkySettings;
use crate::CloudTexture;

/// A sky's settings with the pictures that they name. It needs no GPU.
#[derive(Clone, Debug, Default)]
pub struct Skyscape {
    /// Change them at any time. Files are read only by [`new`](Self::new).
    pub settings: SkySettings,
    pub(crate) flow_map: Option<Arc<Field>>,
    pub(crate) textures: BTreeMap<String, CloudTexture>,
}

impl Skyscape {
    /// Checks the settings, and reads their files.
    pub fn new(settings: SkySettings) -> Result<Self, SettingError> {
        settings.validate()?;
        let mut sky = Self { settings: settings.clone(), ..Self::default() };
        if let Some(path) = &settings.flow_map {
            let unread = |cause| SettingError::new("flow_map", format_args!("cannot be read: {cause}"));
            sky.set_flow_map(Field::load_signed(path).map_err(unread)?)?;
        }
        let mut read = BTreeMap::new();
        for (name, cloud) in &settings.clouds {
            let key = (&cloud.texture, cloud.slices, cloud.kind.word());
            if !read.contains_key(&key) {
                read.insert(key, cloud.read_texture().map_err(|error| error.under(&["clouds", name]))?);
            }
            sky.textures.extend(read[&key].clone().map(|own| (name.clone(), own)));
        }
        Ok(sky)
    }

    /// Replaces the flow map: a picture whose first two channels run from -1 to 1.
    pub fn set_flow_map(&mut self, map: Field) -> Result<(), SettingError> {
        let refuse = |problem: &str| SettingError::new("flow_map", format_args!("cannot be used: {problem}"));
        let [.., channels] = map.as_picture().map_err(|problem| refuse(&problem))?;
        if channels < 2 {
            return Err(refuse("it has one channel, but needs one for x and one for z"));
        }
        self.flow_map = Some(map.into());
        Ok(())
    }

    /// Gives the cloud of some name its shape or its picture. One of the other kind ignores it.
    pub fn set_cloud_texture(&mut self, name: &str, texture: CloudTexture) {
        self.textures.insert(name.into(), texture);
    }
}
