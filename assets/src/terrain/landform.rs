//! Heights from noise.

use glam::{IVec2, Mat2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::generate::{hash, ramp};
use crate::setting::{self, MAX_DISTANCE, SettingError};

/// Each octave is turned, so that no lattice shows.
const TURN: Mat2 = Mat2::from_cols_array(&[0.8, 0.6, -0.6, 0.8]);

/// Hills or mountains that are smooth where they are steep, as water leaves them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Landform {
    /// Picks other hills.
    pub seed: u32,
    /// The metres from one summit to the next, roughly; absent, 0.4 of the terrain's side.
    pub feature: Option<f32>,
    /// From 0, round hills, to 1, sharp crests.
    pub ridges: f32,
    /// How much small bumps count, from 0 to 1.
    pub roughness: f32,
    /// The width in metres of a valley that winds along z through the middle, from crest to crest; 0 is none.
    pub valley: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Landform {
    fn default() -> Self {
        Self { seed: 0, feature: None, ridges: 0.3, roughness: 0.5, valley: 0.0, _more: () }
    }
}

/// Value noise from -1 to 1, and its slope.
pub(super) fn sloped(at: Vec2, seed: u32) -> (f32, Vec2) {
    let (cell, t) = (at.floor().as_ivec2(), at.fract_gl());
    let [a, b, c, d] =
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|own| 2.0 * hash(cell.wrapping_add(own), seed) - 1.0);
    let (eased, twist) = (t * t * (3.0 - 2.0 * t), a - b - c + d);
    let rise = Vec2::new(b - a + twist * eased.y, c - a + twist * eased.x);
    (a + (b - a) * eased.x + rise.y * eased.y, 6.0 * t * (1.0 - t) * rise)
}

impl Landform {
    pub(super) fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("feature", self.feature, 0.1..=MAX_DISTANCE)?;
        setting::within("ridges", self.ridges, 0.0..=1.0)?;
        setting::within("roughness", self.roughness, 0.0..=1.0)?;
        setting::within("valley", self.valley, 0.0..=MAX_DISTANCE)
    }

    /// About 0 to 1, with no bump smaller than `finest`.
    pub(super) fn height(&self, place: Vec2, feature: f32, finest: f32) -> f32 {
        let (mut at, mut weight, mut sum, mut slope) = (place / feature * 2.0 + 17.3, 0.5, 0.0, Vec2::ZERO);
        for octave in 0..((feature / finest).log2().max(1.0) as u32).min(14) {
            let (value, rise) = sloped(at, self.seed.wrapping_mul(31).wrapping_add(octave));
            let crest = 1.0 - (value * value + 0.002).sqrt();
            let ridges = if octave < 5 { self.ridges } else { 0.0 };
            slope += rise * 0.5;
            sum += weight * ((0.5 + 0.5 * value) * (1.0 - ridges) + crest * crest * ridges)
                / (1.0 + 0.6 * slope.length_squared());
            (at, weight) = (TURN * at * 2.0, weight * (0.42 + 0.14 * self.roughness));
        }
        if self.valley == 0.0 {
            return 1.25 * sum;
        }
        let along = place.y / self.valley;
        let course = |along: f32| sloped(Vec2::new(1.3 * along, 0.5), self.seed ^ 99).0;
        let side = ramp(
            0.02,
            0.62,
            (place.x / self.valley - 0.13 * (course(along) - course(0.0)) * along.abs().min(1.5)).abs(),
        );
        0.09 * sum + side * (0.18 + 1.05 * sum)
    }
}
