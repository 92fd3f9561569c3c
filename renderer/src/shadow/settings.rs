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
    /// The side of the fighters' silhouettes, in texels: a power of two from 256 to 4096.
    pub silhouette_size: u32,
    /// Scales how quickly a silhouette blurs with distance.
    pub softness: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for StageShadows {
    fn default() -> Self {
        Self { depth_size: 1024, blur: 1, silhouette_size: 512, softness: 1.0, _more: () }
    }
}

impl StageShadows {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or a `silhouette_size` that is not a power of two.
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

choice! {
    /// Where the mask runs the sun's full filter.
    pub enum ShadowFilter {
        /// Where a pass at a quarter of the size finds a penumbra, or another surface.
        Penumbrae = "penumbrae",
        /// In every pixel.
        Full = "full",
    }
}

/// The sun's shadows over a large scene, and the `[sun.cascades]` table of one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cascades {
    /// How many cascades there are, from 1 to 3.
    pub count: u32,
    /// Each cascade reaches so many times as far as the one before.
    pub spread: f32,
    /// The texels between the filter's taps.
    pub softness: f32,
    /// The least and the greatest bias, in texels. Between them it follows the slope of the receiver's plane.
    pub bias: [f32; 2],
    /// Where the full filter runs.
    pub filter: ShadowFilter,
    /// The frames for which the last cascade keeps its scenery before it draws all of it again; 0 is off.
    pub cache: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Cascades {
    fn default() -> Self {
        Self {
            count: 3,
            spread: 3.5,
            softness: 1.0,
            bias: [0.5, 6.0],
            filter: ShadowFilter::Penumbrae,
            cache: 8,
            _more: (),
        }
    }
}

fn check_bias([least, most]: [f32; 2]) -> Result<(), SettingError> {
    setting::within("bias", most, 0.0..=100.0).and(setting::within("bias", least, 0.0..=most))
}

impl Cascades {
    /// How far they reach, unless the sun says.
    pub(crate) const DISTANCE: f32 = 64.0;

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or a `bias` whose least is above its greatest.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("count", self.count, 1..=3)?;
        setting::within("spread", self.spread, 1.2..=16.0)?;
        setting::within("softness", self.softness, 0.0..=3.0)?;
        setting::within("cache", self.cache, 0..=3600)?;
        check_bias(self.bias)
    }
}

/// A map of the sun's shadows around one bone, and the `closeup` table of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Closeup {
    /// The bone at the middle of its sphere.
    pub bone: String,
    /// The radius of the sphere that it covers, in metres.
    pub radius: f32,
    /// The side of its map in texels, which is at most half of the sun's.
    pub size: u32,
    /// The metres toward the light, and away from it, within which its casters lie; absent, all cast.
    pub planes: Option<[f32; 2]>,
    /// The azimuth and the elevation that its shadows are cast from, in degrees; absent, the sun's.
    pub light: Option<[f32; 2]>,
    /// The least and the greatest bias, in texels; absent, those of the cascades.
    pub bias: Option<[f32; 2]>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Closeup {
    fn default() -> Self {
        Self { bone: "head".into(), radius: 0.35, size: 1024, planes: None, light: None, bias: None, _more: () }
    }
}

impl Closeup {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or a `bias` whose least is above its greatest.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("radius", self.radius, 1e-3..=1e3)?;
        setting::within("size", self.size, 16..=8192)?;
        setting::each_within("planes", self.planes.into_iter().flatten(), 1e-3..=setting::MAX_DISTANCE)?;
        setting::each_within("light", self.light.into_iter().flatten(), -720.0..=720.0)?;
        self.bias.map_or(Ok(()), check_bias)
    }
}
