use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, Color, choice};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::STEP;

/// A wave crosses at most this share of a cell in a substep. The scheme turns unstable near 0.7.
const COURANT_LIMIT: f32 = 0.5;
const MAX_SUBSTEPS: u32 = 16;

const DEFAULT_SIDE: f32 = 6.0;
const DEFAULT_LEVEL: f32 = 0.4;
const DEFAULT_WAVE_SPEED: f32 = 0.6;
const DEFAULT_CLARITY: f32 = 1.0;

choice! {
    /// The shape of a water's wall.
    #[derive(Default)]
    pub enum Outline {
        /// The whole of `size`.
        #[default]
        Rectangle = "rectangle",
        /// The ellipse inside `size`.
        Round = "round",
    }
}

/// A body of water, and the `[water.<name>]` table of a scene. The methods give absent settings their defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WaterSettings {
    /// The middle of the calm surface, in metres.
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// Its length along x and z, in metres.
    #[schemars(with = "Option<[f32; 2]>")]
    pub size: Option<Vec2>,
    /// The wall that waves bounce off.
    pub outline: Outline,
    /// Simulated cells along the longer side, from 8 to 2048.
    pub cells: u32,
    /// The speed of its waves, in metres a second. A body that moves faster leaves a V.
    pub wave_speed: Option<f32>,
    /// How quickly motion dies, per second.
    pub damping: f32,
    /// Scales how hard bodies push it.
    pub disturbance: f32,
    /// Quads along each side of the drawn grid, from 1 to 1024.
    pub grid: u32,
    /// What white looks like through `clarity` metres of it.
    pub color: Color,
    /// The metres of it through which white looks like `color`.
    pub clarity: Option<f32>,
    /// Scales the fine ripples that a breeze adds to its look. They are not simulated.
    pub ripples: f32,
    /// The size of its mirror image of the scene, as a share of the picture's. At 0 it mirrors only the environment.
    pub reflection: f32,
    /// Scales how much waves bend what is below.
    pub refraction: f32,
    /// Scales how much waves focus sunlight on what is below.
    pub caustics: f32,
    /// The most drops in the air, which fast bodies throw up. Each starts a ripple where it lands.
    pub spray: u32,
    /// Scales how cloudy it turns where it is stirred.
    pub mud: f32,
    /// The colour that it turns where it is stirred.
    pub mud_color: Color,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for WaterSettings {
    fn default() -> Self {
        Self {
            position: None,
            size: None,
            outline: Outline::Rectangle,
            cells: 256,
            wave_speed: None,
            damping: 0.7,
            disturbance: 1.0,
            grid: 100,
            color: Color::linear(0.5, 0.8, 0.82),
            clarity: None,
            ripples: 1.0,
            reflection: 0.5,
            refraction: 1.0,
            caustics: 1.0,
            spray: 512,
            mud: 1.0,
            mud_color: Color::srgb(0x9c8d68),
            _more: (),
        }
    }
}

impl WaterSettings {
    /// Fills absent settings so that a subject of any scale wades in the middle, a quarter under.
    pub fn fitted_to(&self, subject: Bounds) -> Self {
        if subject.is_empty() {
            return self.clone();
        }
        let side = 3.5 * subject.size().max_element().max(0.01);
        let scale = if self.size.is_some() { 1.0 } else { side / DEFAULT_SIDE };
        let depth = subject.size().y / 4.0;
        // Fitted water is shallow, and must be murky to show its colour at all.
        let clarity = if self.position.is_some() { DEFAULT_CLARITY * scale } else { 1.4 * depth.max(side / 100.0) };
        Self {
            position: self.position.or(Some(subject.center().with_y(subject.min.y + depth))),
            size: self.size.or(Some(Vec2::splat(side))),
            wave_speed: self.wave_speed.or(self.size.is_none().then_some(DEFAULT_WAVE_SPEED * scale)),
            clarity: self.clarity.or(Some(clarity)),
            ..self.clone()
        }
    }

    /// The middle of the calm surface, in metres.
    pub fn position(&self) -> Vec3 {
        self.position.unwrap_or(Vec3::Y * DEFAULT_LEVEL)
    }

    /// Its length along x and z, in metres.
    pub fn size(&self) -> Vec2 {
        self.size.unwrap_or(Vec2::splat(DEFAULT_SIDE))
    }

    /// The speed of its waves, in metres a second. The default is lowered where the cells are too small for it.
    pub fn wave_speed(&self) -> f32 {
        self.wave_speed.unwrap_or(DEFAULT_WAVE_SPEED.min(self.fastest_wave() / 4.0))
    }

    /// The metres of it through which white looks like `color`.
    pub fn clarity(&self) -> f32 {
        self.clarity.unwrap_or(DEFAULT_CLARITY)
    }

    /// The number of cells along x and z.
    pub fn cell_counts(&self) -> UVec2 {
        (self.size() / self.size().max_element() * self.cells as f32).round().as_uvec2().max(UVec2::splat(2))
    }

    /// The length of a cell along x and z, in metres.
    pub fn cell_size(&self) -> Vec2 {
        self.size() / self.cell_counts().as_vec2()
    }

    /// The highest `wave_speed` that its cells allow, in metres a second.
    pub fn fastest_wave(&self) -> f32 {
        MAX_SUBSTEPS as f32 * COURANT_LIMIT * self.cell_size().min_element() / STEP
    }

    /// Whether a point lies over or under it.
    pub fn covers(&self, point: Vec3) -> bool {
        let across = (point - self.position()).xz() / self.size() * 2.0;
        (if self.outline == Outline::Round { across.length() } else { across.abs().max_element() }) <= 1.0
    }

    /// As in `waves.wesl`.
    pub(super) fn wall(&self) -> (Vec2, f32) {
        let squares = self.cell_counts().as_vec2().powf(2.0);
        // As fine as leaves every sum a whole number below 2²⁴.
        let wall = squares.max_element() * (2f32.powi(22) / squares.max_element()).floor();
        if self.outline == Outline::Round { ((wall / squares).round(), wall) } else { (Vec2::ZERO, 0.0) }
    }

    pub(super) fn substeps(&self) -> u32 {
        ((self.wave_speed() / self.fastest_wave() * MAX_SUBSTEPS as f32).ceil() as u32).clamp(1, MAX_SUBSTEPS)
    }

    /// Refuses settings under which the water could not be stepped or would not be stable.
    ///
    /// # Errors
    /// Names the first setting that is out of range, as `wave_speed` is above [`fastest_wave`](Self::fastest_wave).
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::each_within("size", self.size().to_array(), 0.01..=setting::MAX_DISTANCE)?;
        setting::within("cells", self.cells, 8..=2048)?;
        setting::within("wave_speed", self.wave_speed(), 0.0..=self.fastest_wave()).map_err(|error| SettingError {
            problem: format!("{}; faster waves need fewer `cells` or a larger `size`", error.problem),
            ..error
        })?;
        setting::within("damping", self.damping, 0.0..=60.0)?;
        setting::within("disturbance", self.disturbance, 0.0..=10.0)?;
        setting::within("grid", self.grid, 1..=1024)?;
        self.color.validate("color")?;
        setting::within("clarity", self.clarity(), 1e-4..=setting::MAX_DISTANCE)?;
        setting::within("ripples", self.ripples, 0.0..=10.0)?;
        setting::within("reflection", self.reflection, 0.0..=1.0)?;
        setting::within("refraction", self.refraction, 0.0..=10.0)?;
        setting::within("spray", self.spray, 0..=crate::particles::Particles::MAX)?;
        setting::within("mud", self.mud, 0.0..=10.0)?;
        self.mud_color.validate("mud_color")?;
        setting::within("caustics", self.caustics, 0.0..=10.0)
    }
}
