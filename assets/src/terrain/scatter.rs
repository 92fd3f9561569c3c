//! Strews a model over a terrain.

use glam::{Affine3A, IVec2, Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Patch, Rule, Terrain};
use crate::generate::hash;
use crate::setting::{self, SettingError};

const MOST_COPIES: u32 = 4_000_000;
/// With a `count`, it gives up after so many tries for each, or in all.
const TRIES_EACH: u32 = 1000;
const MOST_TRIES: u32 = 32_000_000;

/// The `scatter` table of a scene's model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    /// The terrain that it stands on; absent, the only one.
    pub terrain: Option<String>,
    /// How many there are in all.
    pub count: Option<u32>,
    /// How many there are on a square metre where the rule is met in full, in place of `count`.
    pub density: Option<f32>,
    /// Where they stand. Its map is one of density.
    pub rule: Rule,
    /// Confines them to one of the terrain's layers.
    pub layer: Option<String>,
    /// Confines them to a rectangle.
    pub within: Option<Patch>,
    /// Keeps them out of rectangles.
    pub outside: Vec<Patch>,
    /// Each is larger or smaller by up to this share, from 0 to 0.9.
    pub vary: f32,
    /// From 0, upright, to 1, square to the ground.
    pub align: f32,
    /// Picks other places. Absent, a scene takes one from the model's name, so that two do not share their places.
    pub seed: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Scatter {
    fn default() -> Self {
        let (terrain, count, density, rule, layer, within, outside) = Default::default();
        Self { terrain, count, density, rule, layer, within, outside, vary: 0.25, align: 0.0, seed: None, _more: () }
    }
}

impl Scatter {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or `density` if it is given with `count`.
    pub fn validate(&self) -> Result<(), SettingError> {
        if self.count.is_some() && self.density.is_some() {
            return Err(SettingError::new("density", "cannot be given with `count`"));
        }
        setting::each_within("count", self.count, 1..=MOST_COPIES)?;
        setting::each_within("density", self.density, 0.0..=1e4)?;
        setting::within("vary", self.vary, 0.0..=0.9)?;
        setting::within("align", self.align, 0.0..=1.0)?;
        self.within.iter().try_for_each(Patch::validate).map_err(|error| error.under(&["within"]))?;
        setting::at_most("outside", self.outside.len() as u64, 256)?;
        self.outside.iter().try_for_each(Patch::validate).map_err(|error| error.under(&["outside"]))?;
        self.rule.validate().map_err(|error| error.under(&["rule"]))
    }

    /// Where each stands. With neither `count` nor `density`, there are 1000.
    ///
    /// # Errors
    /// If a setting is refused, the layer is unknown, the rule's map cannot be read or lacks its channel, `density`
    /// gives too many, or too few places meet the rules for `count`.
    pub fn places(&self, terrain: &Terrain) -> Result<Vec<Affine3A>, SettingError> {
        self.validate()?;
        let (land, bounds) = (terrain.land(), terrain.land().bounds);
        let layer =
            self.layer.as_ref().map(|name| setting::find_name("layer", name, land.layers.iter().map(|own| &*own.name)));
        let (layer, mask) =
            (layer.transpose().map_err(|problem| SettingError::new("layer", problem))?, self.rule.over(bounds)?);
        let area = self.within.unwrap_or(Patch {
            position: bounds.center().xz(),
            size: bounds.size().xz(),
            turn: 0.0,
            removed: false,
            _more: (),
        });
        let count = self.count.unwrap_or(1000);
        let tries = match self.density.map(|own| own * area.size.element_product()) {
            Some(own) if own > MOST_TRIES as f32 => {
                return Err(SettingError::new(
                    "density",
                    format_args!("gives {own:.0} places to try, but the limit is {MOST_TRIES}"),
                ));
            }
            Some(own) => own.round() as u32,
            None => count.saturating_mul(TRIES_EACH).clamp(100_000, MOST_TRIES),
        };
        let turn = Vec2::from_angle(-area.turn.to_radians());
        let place = |index: u32| {
            let chance = |which| hash(IVec2::new(index as i32, which), self.seed.unwrap_or(0));
            // Steps of the plastic number's powers fall into no clumps; a nudge hides their pattern.
            let even = UVec2::new(0xc13f_a9a9, 0x91e1_0da5)
                .wrapping_mul(UVec2::splat(index.wrapping_add(self.seed.unwrap_or(0).wrapping_mul(7_919_371))));
            let across = (even.as_vec2() / u32::MAX as f32
                + Vec2::new(chance(0), chance(1)) * 0.7 / (index as f32 + 1.0).sqrt())
            .fract();
            let place = area.position + turn.rotate((across - 0.5) * area.size);
            let (height, normal) =
                terrain.ground(place).filter(|_| !self.outside.iter().any(|own| own.holds(place)))?;
            let position = Vec3::new(place.x, height, place.y);
            let left = layer.map_or(1.0, |own| land.shares(place)[own]);
            (chance(2) < left && chance(2) < left * mask.share(position, normal.y.acos().to_degrees())).then(|| {
                let lean = Quat::from_rotation_arc(Vec3::Y, Vec3::Y.lerp(normal, self.align).normalize());
                let (spin, scale) = (
                    Quat::from_rotation_y(std::f32::consts::TAU * chance(3)),
                    1.0 + self.vary * (2.0 * chance(4) - 1.0),
                );
                Affine3A::from_scale_rotation_translation(Vec3::splat(scale), lean * spin, position)
            })
        };
        let (mut places, wanted) = (Vec::new(), if self.density.is_some() { MOST_COPIES + 1 } else { count } as usize);
        for first in (0..tries).step_by(1 << 14) {
            places.par_extend((first..tries.min(first + (1 << 14))).into_par_iter().filter_map(place));
            if places.len() >= wanted {
                break;
            }
        }
        places.truncate(wanted);
        match self.density {
            Some(_) if places.len() == wanted => {
                Err(SettingError::new("density", format_args!("gives more than the limit of {MOST_COPIES}")))
            }
            None if places.len() < wanted => Err(SettingError::new(
                "count",
                format_args!("is {count}, but only {} of {tries} places meet its rules", places.len()),
            )),
            _ => Ok(places),
        }
    }
}
