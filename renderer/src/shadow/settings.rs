use diptych_assets::choice;
use diptych_assets::setting::{self, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

choice! {
    /// What a model is on a stage, which settles how its shadows are made.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Role {
        /// It stays put. Its shadow is baked, and it takes the fighters' silhouettes.
        #[default]
        Scenery = "scenery",
        /// It stays put near the fighters, and shares their depth map.
        Prop = "prop",
        /// It moves.
        Fighter = "fighter",
    }
}

/// Shadows by three means, and the `[sun.stage]` table of a scene. The sun's own map then holds the scenery's shadows, and
/// is drawn again only when that changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StageShadows {
    /// The side of the depth map of fighters and props, in texels.
    pub depth_size: u32,
    /// The texels between the taps that blur the mask, from 0 to 4.
    pub blur: u32,
    /// The side of the fighters' silhouettes: a power of two, from 256.
    pub silhouette_size: u32,
    /// Scales how quickly a silhouette blurs with distance.
    pub softness: f32,
}

impl Default for StageShadows {
    fn default() -> Self {
        Self { depth_size: 1024, blur: 1, silhouette_size: 512, softness: 1.0 }
    }
}

impl StageShadows {
    /// Refuses values out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("depth_size", self.depth_size, 16..=16_384)?;
        setting::within("blur", self.blur, 0..=4)?;
        setting::within("silhouette_size", self.silhouette_size, 256..=4096)?;
        if !self.silhouette_size.is_power_of_two() {
            return Err(SettingError::new(
                "silhouette_size",
                format_args!("is {}, not a power of two", self.silhouette_size),
            ));
        }
        setting::within("softness", self.softness, 0.01..=10.0)
    }
}
