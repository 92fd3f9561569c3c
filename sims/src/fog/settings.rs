use diptych_assets::Color;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ground fog, and the `[fog]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FogSettings {
    /// The middle of the ground under its map, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The side of its map, in metres. Beyond that, it repeats.
    pub size: f32,
    /// Simulated cells along the side of its map, from 8 to 2048.
    pub cells: u32,
    /// How high its banks reach on the whole, in metres.
    pub height: f32,
    /// The mean share of light that it scatters per metre, at the ground.
    pub density: f32,
    /// How much of it lies in banks, from 0 to 1.
    pub patchiness: f32,
    /// The wind that carries it along x and z, in metres a second.
    #[schemars(with = "[f32; 2]")]
    pub wind: Vec2,
    /// Scales how much moving bodies blow away.
    pub clearing: f32,
    /// The seconds in which 63% of a clearing fills again.
    pub refill: f32,
    /// Multiplies the light that it scatters.
    pub color: Color,
    /// The most vertices of the grid that draws it, from 16 to 20,000.
    pub vertices: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for FogSettings {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            size: 16.0,
            cells: 160,
            height: 0.9,
            density: 0.6,
            patchiness: 0.85,
            wind: Vec2::new(0.35, 0.05),
            clearing: 1.0,
            refill: 2.0,
            color: Color::linear(0.85, 0.87, 0.9),
            vertices: 6000,
            _more: (),
        }
    }
}

impl FogSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is not finite or is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::within("size", self.size, 0.01..=MAX_DISTANCE)?;
        setting::within("cells", self.cells, 8..=2048)?;
        setting::within("height", self.height, 1e-3..=1e4)?;
        setting::within("density", self.density, 0.0..=1e3)?;
        setting::within("patchiness", self.patchiness, 0.0..=1.0)?;
        setting::each_within("wind", self.wind.to_array(), -100.0..=100.0)?;
        setting::within("clearing", self.clearing, 0.0..=100.0)?;
        setting::within("refill", self.refill, 0.01..=1e6)?;
        self.color.validate("color")?;
        setting::within("vertices", self.vertices, 16..=20_000)
    }
}
