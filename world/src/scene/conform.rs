use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CameraSettings;

/// The last frame that can be asked for, an hour in. Every frame before it must be simulated.
pub const LAST_FRAME: u32 = 216_000;

/// How backends are compared on a scene, and its `[conform]` table. It changes no picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ConformSettings {
    /// The frames whose pictures are compared.
    pub frames: Vec<u32>,
    /// Further cameras. Each makes a case of its own, named `<scene>@<camera>`.
    pub cameras: BTreeMap<String, CameraSettings>,
    /// Whether tiny differences grow as it runs, so that backends can be compared only from a shared state;
    /// absent, whether the scene has wind, fire, debris or destruction.
    pub chaotic: Option<bool>,
    /// Changes to the usual limits.
    pub limits: Option<Allowance>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ConformSettings {
    fn default() -> Self {
        Self { frames: vec![0, 20], cameras: BTreeMap::new(), chaotic: None, limits: None, _more: () }
    }
}

/// A case's own limits. Every report lists them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    /// Why the case needs its own limits.
    pub reason: String,
    /// The limit for backends that run the same passes.
    #[serde(default)]
    pub strict: PictureAllowance,
    /// The limit for backends that each go their own way.
    #[serde(default)]
    pub native: PictureAllowance,
    /// The limit against the stored picture.
    #[serde(default)]
    pub snapshot: PictureAllowance,
    /// The limit for a simulation's state, as a share of the field's peak, from 0 to 1.
    pub state: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// Changes to the limit of one comparison of pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PictureAllowance {
    /// A pixel agrees if no channel differs by more than this, out of 255.
    pub levels: Option<u8>,
    /// The least share of pixels that must agree, from 0 to 1.
    pub agreeing: Option<f64>,
    /// The most that the mean FLIP error may be, from 0 to 1.
    pub flip: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl ConformSettings {
    pub(super) fn validate(&self) -> Result<(), SettingError> {
        if self.frames.is_empty() {
            return Err(SettingError::new("frames", "is empty, so nothing would be compared"));
        }
        setting::each_within("frames", self.frames.iter().copied(), 0..=LAST_FRAME)?;
        self.cameras
            .iter()
            .try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["cameras", name])))?;
        self.limits.as_ref().map_or(Ok(()), Allowance::validate).map_err(|error| error.under(&["limits"]))
    }
}

impl Allowance {
    fn validate(&self) -> Result<(), SettingError> {
        if self.reason.trim().is_empty() {
            return Err(SettingError::new("reason", "is empty: say why this case needs its own limits"));
        }
        setting::each_within("state", self.state, 0.0..=1.0)?;
        [("strict", self.strict), ("native", self.native), ("snapshot", self.snapshot)].iter().try_for_each(
            |(key, own)| {
                let checked = setting::each_within("agreeing", own.agreeing, 0.0..=1.0);
                checked.and(setting::each_within("flip", own.flip, 0.0..=1.0)).map_err(|error| error.under(&[key]))
            },
        )
    }
}
