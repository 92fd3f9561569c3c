use diptych_assets::Color;
use diptych_assets::setting::{self, SettingError};
use glam::{UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Grass, and the `[grass]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GrassSettings {
    /// The middle of the rectangle that it grows in, in metres. It stands on the scenery there, or at this height if
    /// there is none.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its length along x and z, in metres. It thins out at the edge.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// Whether its rectangle moves with the focus, so that it covers any amount of country.
    pub follow: bool,
    /// The side of the cells in which it follows the ground, sways and burns, in metres.
    pub cell: f32,
    /// The mean height of a blade, in metres.
    pub height: f32,
    /// Blades on a square metre, near the eye.
    pub density: f32,
    /// The metres from the eye past which blades become fewer and wider.
    pub detail: f32,
    /// How far it resists the wind: the speed that bends it half way, in metres a second.
    pub stiffness: f32,
    /// The side of the window around the focus in which bodies flatten it, in metres; at 0, none do.
    pub trample: f32,
    /// The seconds in which flattened grass stands up again.
    pub recovery: f32,
    /// Its colour near the ground.
    pub color: Color,
    /// Its colour at the tips.
    pub tip_color: Color,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for GrassSettings {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            size: Vec2::splat(60.0),
            follow: false,
            cell: 0.5,
            height: 0.6,
            density: 250.0,
            detail: 12.0,
            stiffness: 7.0,
            trample: 32.0,
            recovery: 4.0,
            color: Color::linear(0.09, 0.14, 0.025),
            tip_color: Color::linear(0.34, 0.38, 0.09),
            _more: (),
        }
    }
}

impl GrassSettings {
    /// The number of cells along x and z.
    pub fn cell_counts(&self) -> UVec2 {
        (self.size / self.cell).round().as_uvec2().max(UVec2::ONE)
    }

    /// What decides where it grows: its position and its size in metres, and its cells along x and z.
    pub fn area(&self) -> (Vec3, Vec2, UVec2) {
        (self.position, self.size, self.cell_counts())
    }

    /// The names in [`Grass::FIELDS`](super::Grass::FIELDS) that such grass has.
    pub fn fields(&self) -> &'static [&'static str] {
        &super::Grass::FIELDS[..2 + usize::from(self.trample > 0.0)]
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, or `density` if that times the square of `detail` is over a
    /// million.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::within("cell", self.cell, 0.01..=10.0)?;
        setting::each_within("size", self.size.to_array(), 0.01..=2048.0 * self.cell)?;
        setting::within("height", self.height, 0.01..=10.0)?;
        setting::within("density", self.density, 0.1..=4000.0)?;
        setting::within("detail", self.detail, 0.1..=50.0)?;
        if self.density * self.detail.powi(2) > 1e6 {
            return Err(SettingError::new("density", "times the square of `detail` is over a million: lower either"));
        }
        setting::within("stiffness", self.stiffness, 0.1..=1000.0)?;
        setting::each_within("trample", Some(self.trample).filter(|&own| own != 0.0), 1.0..=256.0)?;
        setting::within("recovery", self.recovery, 0.01..=1e5)?;
        self.color.validate("color")?;
        self.tip_color.validate("tip_color")
    }
}
