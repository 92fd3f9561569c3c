use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use diptych_assets::{Field, SettingError};
use diptych_sims::{Ocean, Wind};
use glam::{DVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{BREEZE, SkySettings};
use crate::CloudTexture;

/// How far a sky's clouds had got at some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    /// The moment, in a scene's seconds.
    pub time: f64,
    /// The seconds that had passed for the clouds, which the sky's `speed` multiplies.
    pub age: f64,
    /// The metres that the wind has gone, along x and z.
    pub blown: DVec2,
    /// The wind at first, in metres a second, which streaks lie along for good. Turning them would sweep far clouds
    /// across the sky.
    pub way: Option<Vec2>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A sky's settings with the pictures that they name. It needs no GPU.
#[derive(Clone, Debug, Default)]
pub struct Skyscape {
    /// Its settings, which can change at any time. Files are read only by [`new`](Self::new).
    pub settings: SkySettings,
    /// How far its clouds had got. They go on from there at the present wind and speed.
    pub drift: Drift,
    pub(crate) flow_map: Option<Arc<Field>>,
    pub(crate) textures: BTreeMap<String, CloudTexture>,
}

impl Skyscape {
    /// Checks the settings, and reads their files.
    ///
    /// # Errors
    /// Names a key that is out of range, a flow map or a cloud's texture that cannot be read or used, or `slices` that
    /// are missing or do not divide their picture.
    pub fn new(settings: SkySettings) -> Result<Self, SettingError> {
        settings.validate()?;
        let mut sky = Self { settings: settings.clone(), ..Self::default() };
        if let Some(path) = &settings.flow_map {
            let unread = |cause| SettingError::unread("flow_map", cause);
            sky.set_flow_map(Field::load_signed(path).map_err(unread)?)?;
        }
        let mut read = BTreeMap::new();
        for (name, cloud) in &settings.clouds {
            let key = (&cloud.texture, cloud.slices, cloud.kind.word());
            if let Entry::Vacant(own) = read.entry(key) {
                own.insert(cloud.read_texture().map_err(|error| error.under(&["clouds", name]))?);
            }
            sky.textures.extend(read[&key].clone().map(|own| (name.clone(), own)));
        }
        Ok(sky)
    }

    /// What carries its layers.
    pub(crate) fn wind(&self, fluid: Option<&Wind>, ocean: Option<&Ocean>) -> Vec2 {
        let others = fluid.map(|own| own.settings().velocity.xz()).or(ocean.map(|own| own.settings().wind));
        self.settings.wind.or(others).unwrap_or(BREEZE)
    }

    pub(crate) fn age_at(&self, time: f64) -> f64 {
        self.drift.age + (time - self.drift.time) * f64::from(self.settings.speed)
    }

    pub(crate) fn drift_at(&self, time: f64, wind: Vec2) -> Drift {
        let age = self.age_at(time);
        Drift {
            time,
            age,
            blown: self.drift.blown + wind.as_dvec2() * (age - self.drift.age),
            way: self.drift.way.or(Some(wind)),
            _more: (),
        }
    }

    /// Brings its [`drift`](Self::drift) up to a time in seconds, so that a change of wind or speed then moves no
    /// cloud.
    pub fn catch_up(&mut self, time: f64, fluid: Option<&Wind>, ocean: Option<&Ocean>) {
        self.drift = self.drift_at(time, self.wind(fluid, ocean));
    }

    /// Replaces the flow map: a picture whose first two channels run from -1 to 1.
    ///
    /// # Errors
    /// Names `flow_map` if the field is not a whole, finite picture of two to four channels.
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
