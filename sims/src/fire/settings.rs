use std::collections::BTreeMap;

use diptych_assets::choice;
use diptych_assets::setting::{self, SettingError};
use glam::{Affine3A, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fuel;
use crate::Attach;
use crate::binned::Item;
use crate::particles::Particles;
use crate::situation::{each_named, lengths};
use crate::spawned::Lifetime;

/// The fire, and the `[fire]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FireSettings {
    /// The seconds of heat that a point takes to ignite. A neighbour that overlaps it lights it sooner.
    pub ignite: f32,
    /// The seconds for which a point burns.
    pub burn: f32,
    /// The seconds for which a fire keeps spreading after a heat source has lit it.
    pub spread: f32,
    /// Each metre a second of wind behind it adds this share to its speed.
    pub wind_response: f32,
    /// What burns; with none, the grass or else a patch of ground.
    pub fuel: BTreeMap<String, Fuel>,
    /// What lights it or puts it out; absent, one match in the middle.
    pub heat: Option<BTreeMap<String, Heat>>,
    /// The most flames that are in the air.
    pub flames: u32,
    /// The most puffs of smoke that are in the air.
    pub smoke: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for FireSettings {
    fn default() -> Self {
        let (fuel, heat) = Default::default();
        Self {
            ignite: 1.5,
            burn: 5.0,
            spread: 120.0,
            wind_response: 0.3,
            fuel,
            heat,
            flames: 12_288,
            smoke: 1536,
            _more: (),
        }
    }
}

pub(super) fn seconds(key: &str, values: impl IntoIterator<Item = f32>) -> Result<(), SettingError> {
    setting::each_within(key, values, 0.01..=3600.0)
}

impl FireSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, here or in `fuel` or `heat`, or either of those if it has over
    /// 4,096 members.
    pub fn validate(&self) -> Result<(), SettingError> {
        seconds("ignite", [self.ignite])?;
        seconds("burn", [self.burn])?;
        setting::within("spread", self.spread, 0.0..=1e5)?;
        setting::within("wind_response", self.wind_response, 0.0..=10.0)?;
        setting::within("flames", self.flames, 0..=Particles::MAX)?;
        setting::within("smoke", self.smoke, 0..=Particles::MAX)?;
        each_named("fuel", &self.fuel, Fuel::validate)?;
        self.heat.iter().try_for_each(|all| each_named("heat", all, Heat::validate))
    }
}

choice! {
    /// What a heat source does to the points that it touches.
    #[derive(Default)]
    pub enum HeatKind {
        /// They ignite after their seconds of heat, and cool if it leaves sooner.
        Warm = "warm",
        /// They ignite at once.
        #[default]
        Ignite = "ignite",
        /// They go out, and cannot ignite while it lasts.
        Douse = "douse",
    }
}

/// A sphere of heat or cold, and the `[fire.heat.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Heat {
    /// What it does.
    pub kind: HeatKind,
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// How far it reaches, in metres.
    pub radius: f32,
    /// The second at which it begins.
    pub start: f32,
    /// The seconds that it lasts; absent, for ever.
    pub life: Option<f32>,
    /// The bone that carries it, from which its position then counts.
    pub attach: Option<Attach>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Heat {
    fn default() -> Self {
        Self {
            kind: HeatKind::Ignite,
            position: Vec3::ZERO,
            radius: 1.0,
            start: 0.0,
            life: None,
            attach: None,
            _more: (),
        }
    }
}

impl Heat {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `position`, `radius`, `start` or `life` if it is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        lengths("radius", [self.radius])?;
        Lifetime::validate(self.start, self.life)
    }

    pub(super) fn packed(&self, holder: Affine3A) -> Item {
        let mut item = [Vec4::ZERO; 5];
        (item[0], item[1].x) = (holder.transform_point3(self.position).extend(self.radius), self.kind as u8 as f32);
        item
    }
}
