use diptych_assets::setting::{self, SettingError};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Volume;
use crate::Attach;
use crate::fire::Heat;
use crate::wind::Emitter;

const MAX_SALVOS: usize = 4096;
const MAX_COUNT: u32 = 1 << 21;

/// A number of particles or pieces that start at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Salvo {
    /// The second at which they start.
    #[serde(default)]
    pub time: f32,
    /// How many start.
    pub count: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// Where and when particles or debris start, and their `emitter` table. What is absent is as suits the effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceSettings {
    /// The shape that they start in.
    pub shape: Option<Volume>,
    /// The model on whose surface they start, as it moves.
    pub model: Option<String>,
    /// Whether they start on the skin of the `model` alone, and at the `rate` times how much it sweats.
    pub sweat: bool,
    /// The bone that carries it, from which its position and its velocity then count.
    pub attach: Option<Attach>,
    /// How many start in a second.
    pub rate: Option<f32>,
    /// The second at which the stream begins.
    pub start: f32,
    /// The second at which the stream ends; absent, never.
    pub stop: Option<f32>,
    /// Bursts, besides the stream or in its place. With `[]` and no rate, only a game starts any.
    pub bursts: Option<Vec<Salvo>>,
    /// Their mean velocity, in metres a second.
    #[schemars(with = "Option<[f32; 3]>")]
    pub velocity: Option<Vec3>,
    /// The most by which one's velocity differs from the mean along each axis, in metres a second.
    pub spread: Option<f32>,
    /// Their speed away from the middle, or off the surface, in metres a second.
    pub outward: Option<f32>,
    /// The share of the emitter's own velocity that they take on.
    pub inherit: f32,
    /// A wind emitter that each burst spawns, and that a stream keeps up. Its position counts from here.
    pub gust: Option<Emitter>,
    /// A heat source that each burst spawns, and that a stream keeps up. Its position counts from here.
    pub heat: Option<Heat>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl SourceSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range or clashes with another, or `bursts` if there are over 4,096.
    pub fn validate(&self) -> Result<(), SettingError> {
        let clashes = [
            (self.model.is_none() && self.sweat, "sweat", "needs a `model`"),
            (self.model.is_some() && self.attach.is_some(), "attach", "cannot be given with `model`"),
            (self.model.is_none() && self.shape == Some(Volume::Surface), "shape", "needs a `model`"),
            (
                self.model.is_some() && self.shape.is_some_and(|own| own != Volume::Surface),
                "shape",
                "cannot be given with `model`",
            ),
            (
                self.gust.as_ref().is_some_and(|own| own.attach.is_some()),
                "gust",
                "goes with its effect, and takes no `attach`",
            ),
            (
                self.heat.as_ref().is_some_and(|own| own.attach.is_some()),
                "heat",
                "goes with its effect, and takes no `attach`",
            ),
        ];
        if let Some((_, key, problem)) = clashes.into_iter().find(|own| own.0) {
            return Err(SettingError::new(key, problem));
        }
        setting::each_within("rate", self.rate, 0.0..=1e8)?;
        setting::within("start", self.start, 0.0..=1e6)?;
        setting::each_within("stop", self.stop, self.start..=1e6)?;
        let bursts = self.bursts.as_deref().unwrap_or_default();
        setting::at_most("bursts", bursts.len() as u64, MAX_SALVOS as u64)?;
        let check = |own: &Salvo| {
            setting::within("time", own.time, 0.0..=1e6).and(setting::within("count", own.count, 0..=MAX_COUNT))
        };
        bursts.iter().try_for_each(check).map_err(|error| error.under(&["bursts"]))?;
        setting::each_within("velocity", self.velocity.iter().flat_map(Vec3::to_array), -1000.0..=1000.0)?;
        setting::each_within("spread", self.spread, 0.0..=1000.0)?;
        setting::each_within("outward", self.outward, -1000.0..=1000.0)?;
        setting::within("inherit", self.inherit, -10.0..=10.0)?;
        self.gust.iter().try_for_each(Emitter::validate).map_err(|error| error.under(&["gust"]))?;
        self.heat.iter().try_for_each(Heat::validate).map_err(|error| error.under(&["heat"]))
    }

    /// Whether it says how many start, and when.
    pub(crate) fn has_schedule(&self) -> bool {
        self.rate.is_some() || self.bursts.is_some()
    }
}
