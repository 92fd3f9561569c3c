use diptych_assets::setting::{self, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_LAYER: usize = 15;
const MAX_SECONDS: f32 = 1e6;
pub(super) const MAX_SPEED: f32 = 100.0;

/// A clip to play, and the `[models.<name>.play.<name>]` table of a scene.
///
/// ```
/// # use diptych_world::Playback;
/// let run = Playback { fade: 0.3, speed: 1.5, ..Playback::of("Run") };
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Playback {
    /// The clip's name; absent, the layer falls silent.
    pub clip: Option<String>,
    /// Clip seconds per second. Below 0 it plays backward.
    pub speed: f32,
    /// Whether it starts again at its end, or holds its last pose.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// The seconds into the clip at which it starts; absent, at its beginning, or its end if played backward.
    pub start: Option<f32>,
    /// The seconds to wait before it starts.
    pub delay: f32,
    /// The seconds over which it takes over from what its layer was playing.
    pub fade: f32,
    /// From 0 to 15. A layer plays one clip at a time, over the layers below it.
    pub layer: usize,
    /// How much it covers the layers below, from 0 to 1.
    pub weight: f32,
    /// It moves only these bones and those that hang from them; empty, all.
    pub bones: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Playback {
    fn default() -> Self {
        let (clip, start, bones) = Default::default();
        Self { clip, speed: 1.0, looping: true, start, delay: 0.0, fade: 0.0, layer: 0, weight: 1.0, bones, _more: () }
    }
}

impl Playback {
    /// Loops a clip on the lowest layer, at once.
    pub fn of(clip: &str) -> Self {
        Self { clip: Some(clip.into()), ..Self::default() }
    }

    pub(super) fn validate(&self) -> Result<(), SettingError> {
        setting::within("speed", self.speed, -MAX_SPEED..=MAX_SPEED)?;
        setting::each_within("start", self.start, 0.0..=MAX_SECONDS)?;
        setting::within("delay", self.delay, 0.0..=MAX_SECONDS)?;
        setting::within("fade", self.fade, 0.0..=MAX_SECONDS)?;
        setting::within("layer", self.layer, 0..=MAX_LAYER)?;
        setting::within("weight", self.weight, 0.0..=1.0)
    }
}
