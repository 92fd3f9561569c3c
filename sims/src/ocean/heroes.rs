//! Single waves of a set shape, which are added to the sea.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::path::PathBuf;

use diptych_assets::Field;
use diptych_assets::generate::{fractal, ramp};
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_hal::{Gpu, Grid, block};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::table::refill;
use crate::{Error, STEP};

/// The most hero waves in one ocean.
pub const MAX_HEROES: usize = 4;
/// Maps are resampled to so many points a side.
const POINTS: usize = 128;

/// A wave from a baked picture of displacements, and the `[ocean.heroes.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HeroWave {
    /// A picture of displacements in metres, seen from above and heading down the picture: x, y and z, or the height
    /// alone; absent, a breaker 1 m high.
    pub map: Option<PathBuf>,
    /// Where its middle starts, in metres along x and z.
    #[schemars(with = "[f32; 2]")]
    pub position: Vec2,
    /// Its length along its crest and along its way, in metres.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// The way that it travels, in degrees from +z toward +x.
    pub heading: f32,
    /// How fast it travels, in metres a second.
    pub speed: f32,
    /// Multiplies the map.
    pub scale: f32,
    /// The seconds in which it rises and sinks, to start again; absent, it stays.
    pub life: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for HeroWave {
    fn default() -> Self {
        Self {
            map: None,
            position: Vec2::ZERO,
            size: Vec2::new(60.0, 30.0),
            heading: 0.0,
            speed: 0.0,
            scale: 3.0,
            life: None,
            _more: (),
        }
    }
}

block! {
    pub struct Hero { places: Vec4, way: Vec2, shares: Vec2, scales: Vec4 }
}

impl HeroWave {
    pub(super) fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("position", self.position.to_array(), -MAX_DISTANCE..=MAX_DISTANCE)?;
        setting::each_within("size", self.size.to_array(), 0.1..=10_000.0)?;
        setting::within("heading", self.heading, -720.0..=720.0)?;
        setting::within("speed", self.speed, -100.0..=100.0)?;
        setting::within("scale", self.scale, 0.0..=100.0)?;
        setting::each_within("life", self.life, 0.1..=1e6)
    }

    /// Refuses what is no map of displacements.
    ///
    /// # Errors
    /// Names `map` if it is no picture, has two channels, or moves water by more than 1000 m.
    #[doc(hidden)]
    pub fn check_map(map: &Field) -> Result<(), SettingError> {
        let problem = match map.as_picture() {
            Err(cause) => cause,
            Ok([.., 2]) => "it has two channels, not one or three".into(),
            Ok(_) if map.values.iter().any(|own| own.abs() > 1000.0) => "it moves water by more than 1000 m".into(),
            Ok(_) => return Ok(()),
        };
        Err(SettingError::new("map", format_args!("cannot be used: {problem}")))
    }

    /// After a step, and after the one before.
    pub(super) fn at(&self, step: u32) -> Hero {
        let (way, time) = (Vec2::from(self.heading.to_radians().sin_cos()), f64::from(step) * f64::from(STEP));
        let age = self.life.map_or(time, |life| time % f64::from(life)) as f32;
        let [(now, scale), (earlier, earlier_scale)] = [age, age - STEP].map(|age| {
            let grown = self.life.map_or(1.0, |life| (PI * age / life).sin().powi(2));
            (self.position + way * self.speed * age, self.scale * grown)
        });
        let scales = Vec4::new(scale, earlier_scale, 0.0, 0.0);
        Hero { places: (now, earlier).into(), way, shares: self.size.recip(), scales }
    }

    /// The displacement at each point, then its slope and foam.
    fn baked(&self, map: Option<&Field>) -> [Vec<Vec4>; 2] {
        let shift = |uv: Vec2| {
            let own = match map {
                None => breaker(uv),
                Some(map) if map.shape.get(2).is_none_or(|&channels| channels == 1) => {
                    Vec3::Y * map.sample(uv.into(), 0)
                }
                Some(map) => Vec3::from([0, 1, 2].map(|channel| map.sample(uv.into(), channel))),
            };
            own * uv.min(1.0 - uv).map(|margin| ramp(0.0, 0.1, margin)).element_product()
        };
        let apart = 1.0 / (POINTS - 1) as f32;
        let look = |uv: Vec2| {
            let [by_x, by_z] = Vec2::AXES.map(|axis| {
                let moved = (shift(uv + axis * apart) - shift(uv - axis * apart)) * self.scale;
                moved / (2.0 * apart * self.size.dot(axis)) + Vec3::new(axis.x, 0.0, axis.y)
            });
            let facing = by_z.cross(by_x);
            // As on the open sea, it foams where it is pressed together.
            (-facing.xz() / facing.y.max(0.3)).extend(ramp(0.8, 0.0, facing.y)).extend(0.0) / self.scale.max(1e-3)
        };
        let points =
            || (0..POINTS * POINTS).map(|index| Vec2::new((index % POINTS) as f32, (index / POINTS) as f32) * apart);
        [points().map(|uv| shift(uv).extend(0.0)).collect(), points().map(look).collect()]
    }
}

/// A trochoid that leans forward, highest in the middle of its crest.
fn breaker(uv: Vec2) -> Vec3 {
    let across = 2.0 * uv.x - 1.0;
    let along = 7.0 * (uv.y - 0.58 + 0.12 * across * across) + 0.5 * (fractal(uv, 2, 3, 5) - 0.5);
    let crest = (-along * along).exp() * (1.0 - across * across).max(0.0);
    Vec3::new(
        0.0,
        crest - 0.2 * (-(along - 1.7).powi(2)).exp() * (1.0 - across * across),
        crest * (0.45 - 0.75 * along),
    )
}

/// Their maps on a device.
#[derive(Default)]
pub struct Heroes {
    pub maps: BTreeMap<String, Field>,
    /// For each, one under another: displacements on the left, and slopes on the right.
    pub grid: Option<Grid>,
    /// The most that they can move water together.
    pub reach: f32,
}

impl Heroes {
    pub fn bake(&mut self, gpu: &mut Gpu, waves: &BTreeMap<String, HeroWave>) -> Result<(), Error> {
        let size = glam::UVec2::new(2, waves.len() as u32) * POINTS as u32;
        let (mut values, mut reach) = (Vec::new(), 0.0);
        for (name, wave) in waves {
            let [shifts, looks] = wave.baked(self.maps.get(name));
            reach += wave.scale * shifts.iter().map(|own| own.abs().max_element()).fold(0.0, f32::max);
            let rows = shifts.chunks(POINTS).zip(looks.chunks(POINTS));
            values.extend(rows.flat_map(|(left, right)| left.iter().chain(right)).flat_map(Vec4::to_array));
        }
        refill(gpu, &mut self.grid, "ocean heroes", size, &values)?;
        self.reach = reach;
        Ok(())
    }
}
