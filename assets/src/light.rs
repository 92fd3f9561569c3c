use glam::Vec3;

use crate::setting::{self, SettingError};
use crate::{Color, choice};

choice! {
    /// How a light spreads.
    #[derive(Default)]
    pub enum LightKind {
        /// Every way from `position`.
        #[default]
        Point = "point",
        /// In a cone from `position` along `direction`.
        Spot = "spot",
        /// Everywhere along `direction`.
        Directional = "directional",
    }
}

choice! {
    /// How much of a light a bake holds.
    #[derive(Default)]
    pub enum Mobility {
        /// None.
        #[default]
        Dynamic = "dynamic",
        /// What it bounces. Its direct light stays live.
        Stationary = "stationary",
        /// All, so that it costs nothing where there is a bake.
        Static = "static",
    }
}

/// The picture that masks a light at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// Two frames, among all that the scene's lights project.
    pub frames: [u32; 2],
    /// The share of the second frame, from 0 to 1.
    pub blend: f32,
    /// How much the picture counts, from 0, where it changes nothing, to 1.
    pub strength: f32,
    /// The factor on the light that the picture's white stands for.
    pub gain: f32,
    /// Degrees about the light's direction.
    pub roll: f32,
    /// The share of the light that gets through in each channel, over all frames.
    pub mean: Vec3,
    #[doc(hidden)]
    pub _more: (),
}

/// A light at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// Where it is, in metres.
    pub position: Vec3,
    /// The way that its light travels.
    pub direction: Vec3,
    /// Toward the top of what it projects.
    pub up: Vec3,
    /// Multiplies `intensity`.
    pub color: Color,
    /// Its strength in candela, or in lux for a directional light.
    pub intensity: f32,
    /// The metres at which it has faded to nothing; absent, where it has grown too faint to see.
    pub range: Option<f32>,
    /// Degrees from a spot's axis at which it starts to fade, and at which it is dark.
    pub cone: [f32; 2],
    /// Surfaces take it as if they were at least this rough, from 0 to 1, which widens its highlights.
    pub min_roughness: f32,
    /// The side of its shadow map in texels when it fills the picture; absent, it casts no shadow.
    pub shadow_size: Option<u32>,
    /// The radius in metres of the glow that shows where it is. Nothing within that casts its shadows.
    pub bulb: f32,
    /// Whether the light pre-pass lights every material with it, as if all were the standard one.
    pub treats_all_as_standard: bool,
    /// How much of it a bake holds.
    pub mobility: Mobility,
    /// What masks it.
    pub projection: Option<Projection>,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: Vec3::new(0.0, 2.5, 1.0),
            direction: Vec3::NEG_Y,
            up: Vec3::Y,
            color: Color::WHITE,
            intensity: 10.0,
            range: None,
            cone: [25.0, 35.0],
            min_roughness: 0.0,
            shadow_size: None,
            bulb: 0.0,
            treats_all_as_standard: false,
            mobility: Mobility::Dynamic,
            projection: None,
            _more: (),
        }
    }
}

impl Light {
    /// The greatest intensity, in candela or lux.
    pub const MAX_INTENSITY: f32 = 1e9;

    /// Roughly the lux that it gives things within `radius` metres of a point, if they face it and it faces them.
    pub fn lux_near(&self, point: Vec3, radius: f32) -> f32 {
        let falloff =
            if self.kind == LightKind::Directional { 1.0 } else { self.position.distance(point).max(radius).powi(-2) };
        crate::luminance(self.color.0) * self.intensity * falloff
    }

    /// The closest light that is valid, for values that come from a model's file or its clips.
    pub fn clamped(self) -> Self {
        let brightest = self.color.0.max_element().max(1.0);
        let outer = self.cone[1].clamp(0.1, 90.0);
        Self {
            position: self.position.clamp(Vec3::splat(-setting::MAX_DISTANCE), Vec3::splat(setting::MAX_DISTANCE)),
            color: Color((self.color.0 / brightest).max(Vec3::ZERO)),
            intensity: (self.intensity * brightest).clamp(0.0, Self::MAX_INTENSITY),
            range: self.range.map(|range| range.clamp(1e-4, setting::MAX_DISTANCE)),
            cone: [self.cone[0].clamp(0.0, outer), outer],
            ..self
        }
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first field that is out of range or NaN, or `direction` if that has no length.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::point("direction", self.direction)?;
        self.direction.try_normalize().ok_or_else(|| SettingError::new("direction", "has no length"))?;
        setting::point("up", self.up)?;
        self.color.validate("color")?;
        setting::within("cone", self.cone[1], 0.1..=90.0)?;
        setting::within("cone", self.cone[0], 0.0..=self.cone[1])?;
        setting::within("intensity", self.intensity, 0.0..=Self::MAX_INTENSITY)?;
        setting::each_within("range", self.range, 1e-4..=setting::MAX_DISTANCE)?;
        setting::within("min_roughness", self.min_roughness, 0.0..=1.0)?;
        setting::each_within("shadow_size", self.shadow_size, 32..=4096)?;
        setting::within("bulb", self.bulb, 0.0..=1e3)
    }
}
