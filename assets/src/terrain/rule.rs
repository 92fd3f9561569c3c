//! Where on a terrain something lies or grows.

use std::path::PathBuf;

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::landform::sloped;
use super::settings::read_map;
use crate::generate::ramp;
use crate::setting::{self, MAX_DISTANCE, SettingError};
use crate::{Bounds, Field};

/// The degrees over which it fades in from a limit of its slopes.
const SLOPE_FADE: f32 = 7.0;

/// Each key that is given multiplies its share. It is 0 outside its limits, and fades in from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// A painted picture, stretched over the terrain like its heights.
    pub map: Option<PathBuf>,
    /// Which of the map's channels counts, where 0 is red.
    pub channel: u32,
    /// The least and the greatest height in the world, in metres.
    pub heights: Option<[f32; 2]>,
    /// The metres of height over which it fades in from those; absent, 6% of the terrain's, or a sixth of their range if that is less.
    pub fade: Option<f32>,
    /// The least and the greatest slope, in degrees.
    pub slopes: Option<[f32; 2]>,
    /// Confines it to patches about so many metres across.
    pub patches: Option<f32>,
    /// Roughly the share of the ground that its patches cover, from 0 to 1.
    pub cover: f32,
    /// Picks other patches.
    pub seed: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            map: None,
            channel: 0,
            heights: None,
            fade: None,
            slopes: None,
            patches: None,
            cover: 0.5,
            seed: 0,
            _more: (),
        }
    }
}

/// A rule that is ready for one terrain.
pub(super) struct Mask<'a> {
    rule: &'a Rule,
    pub map: Option<Field>,
    bounds: Bounds,
}

impl Rule {
    pub(super) fn validate(&self) -> Result<(), SettingError> {
        let limits = [("heights", self.heights, -MAX_DISTANCE..=MAX_DISTANCE), ("slopes", self.slopes, 0.0..=90.0)];
        for (key, given, range) in limits {
            setting::each_within(key, given.into_iter().flatten(), range)?;
            if given.is_some_and(|[least, most]| least >= most) {
                return Err(SettingError::new(key, "must rise: it is the least, then the greatest"));
            }
        }
        setting::each_within("fade", self.fade, 0.01..=MAX_DISTANCE)?;
        setting::within("channel", self.channel, 0..=3)?;
        setting::each_within("patches", self.patches, 0.01..=MAX_DISTANCE)?;
        setting::within("cover", self.cover, 0.0..=1.0)
    }

    pub(super) fn over(&self, bounds: Bounds) -> Result<Mask<'_>, SettingError> {
        let map = self.map.as_deref().map(|own| read_map("map", own)).transpose();
        let map = map.map_err(|error| error.under(&["rule"]))?;
        match map.as_ref().map(|own| own.shape.get(2).copied().unwrap_or(1)) {
            Some(channels) if self.channel as usize >= channels => {
                Err(SettingError::new("channel", format_args!("is {}, but the map has only {channels}", self.channel))
                    .under(&["rule"]))
            }
            _ => Ok(Mask { rule: self, map, bounds }),
        }
    }
}

impl Mask<'_> {
    /// From 0 to 1. `slope` is in degrees.
    pub fn share(&self, position: Vec3, slope: f32) -> f32 {
        let (rule, place, mut share) = (self.rule, position.xz(), 1.0);
        let noise = |size: f32, octaves: u32| {
            let turned = std::iter::successors(Some(place / size), |own| Some(Vec2::new(1.7, 1.3).rotate(*own) + 5.2));
            let each = (0..octaves).zip(turned).map(|(own, at)| {
                sloped(at, rule.seed.wrapping_mul(13).wrapping_add(own + 50)).0 * 0.55f32.powi(own as i32)
            });
            each.sum::<f32>()
        };
        if let Some([least, most]) = rule.slopes {
            let fade = SLOPE_FADE.min((most - least) / 2.0);
            share *= if least > 0.0 { ramp(least, least + fade, slope) } else { 1.0 };
            share *= if most < 90.0 { ramp(most, most - fade, slope) } else { 1.0 };
        }
        if let Some([least, most]) = rule.heights.filter(|_| share > 0.0) {
            let (inside, fade) = (
                (position.y - least).min(most - position.y),
                rule.fade.unwrap_or((0.06 * self.bounds.size().y).min((most - least) / 6.0)).max(1e-6),
            );
            // A level line would show.
            let ragged =
                if (0.0..3.0 * fade).contains(&inside) { (0.8 + noise(3.0 * fade, 3)).clamp(0.0, 2.0) } else { 0.0 };
            share *= ramp(0.0, 1.0, inside / fade - ragged);
        }
        if let Some(map) = self.map.as_ref().filter(|_| share > 0.0) {
            let across = (place - self.bounds.min.xz()) / self.bounds.size().xz();
            share *= map.sample(across.into(), rule.channel as usize).clamp(0.0, 1.0);
        }
        match rule.patches.filter(|_| share > 0.0) {
            Some(size) => share * ramp(-0.12, 0.12, noise(size, 4).clamp(-0.88, 0.88) + 2.0 * rule.cover - 1.0),
            None => share,
        }
    }
}
