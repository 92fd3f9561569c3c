use std::collections::BTreeMap;
use std::path::PathBuf;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, choice};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cloud, CloudKind, MAX_BILLBOARDS, MAX_MARCHED_CLOUDS};

choice! {
    /// What lies behind a sky's clouds.
    pub enum SkyStyle {
        /// Air that scatters sunlight.
        Realistic = "realistic",
        /// Painted colours, and clouds in two flat tones.
        Toon = "toon",
        /// The environment, such as a photograph, with its own light.
        Dome = "dome",
    }
}

/// A sheet of cloud, and the `[sky.low]`, `[sky.middle]` and `[sky.high]` tables of a scene. What is absent suits its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CloudLayer {
    /// The share of the sky that it covers, from 0 to 1. At 0 it is off.
    pub cover: Option<f32>,
    /// Its height, in metres.
    pub altitude: Option<f32>,
    /// About how many metres one cloud is across.
    pub size: Option<f32>,
    /// The optical depth of a thick part: under 1 the sky shows through.
    pub density: Option<f32>,
    /// How many times longer clouds are along the wind.
    pub stretch: Option<f32>,
    /// Multiplies the wind.
    pub drift: Option<f32>,
    /// The metres a second at which the flow map moves it, at its fastest.
    pub flow: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A layer with nothing left open.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sheet {
    pub cover: f32,
    pub altitude: f32,
    pub size: f32,
    pub density: f32,
    pub stretch: f32,
    pub drift: f32,
    pub flow: f32,
}

const SHEETS: [Sheet; 3] = [
    Sheet { cover: 0.28, altitude: 1600.0, size: 1900.0, density: 8.0, stretch: 1.0, drift: 1.0, flow: 4.0 },
    Sheet { cover: 0.1, altitude: 4200.0, size: 1500.0, density: 1.6, stretch: 1.3, drift: 1.6, flow: 4.0 },
    Sheet { cover: 0.4, altitude: 9000.0, size: 3500.0, density: 0.35, stretch: 4.0, drift: 2.5, flow: 8.0 },
];

impl CloudLayer {
    fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("cover", self.cover, 0.0..=1.0)?;
        setting::each_within("altitude", self.altitude, -50_000.0..=50_000.0)?;
        setting::each_within("size", self.size, 1.0..=100_000.0)?;
        setting::each_within("density", self.density, 0.0..=100.0)?;
        setting::each_within("stretch", self.stretch, 0.1..=20.0)?;
        setting::each_within("drift", self.drift, -100.0..=100.0)?;
        setting::each_within("flow", self.flow, 0.0..=1000.0)
    }
}

/// The time of day and the clouds, and the `[sky]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SkySettings {
    /// What lies behind the clouds. Absent, `dome` if the environment is a picture, and else `realistic`.
    pub style: Option<SkyStyle>,
    /// The time of day in hours by the sun, which is highest at 12.
    pub hour: f32,
    /// The seconds that a day takes; absent, the sun stands still.
    pub day_length: Option<f32>,
    /// The day of the year, from 1.
    pub day: f32,
    /// The latitude, in degrees north.
    pub latitude: f32,
    /// Where north lies, in degrees from +z toward +x.
    pub north: f32,
    /// Multiplies the dust in clear air, which whitens the sky and reddens the sun.
    pub turbidity: f32,
    /// The share of dusk's fall in light, in stops, that is made up for. At 0 the night is as dark as it is.
    pub adaptation: f32,
    /// The colour of what lies under the horizon.
    pub ground: Color,
    /// The side of the cube that reflections read, in texels: a power of two from 32 to 512.
    pub resolution: u32,
    /// What carries the layers, along x and z in metres a second; absent, the scene's wind or its ocean's, or else a breeze.
    #[schemars(with = "Option<[f32; 2]>")]
    pub wind: Option<Vec2>,
    /// Multiplies the pace of all that clouds do by themselves, for time-lapse.
    pub speed: f32,
    /// A picture that repeats, whose red and green stir the layers along x and z; absent, eddies.
    pub flow_map: Option<PathBuf>,
    /// The metres that the flow map covers.
    pub flow_size: f32,
    /// Heaped clouds.
    pub low: CloudLayer,
    /// Thin patches.
    pub middle: CloudLayer,
    /// Streaks of ice.
    pub high: CloudLayer,
    /// The clouds that are placed one by one.
    pub clouds: BTreeMap<String, Cloud>,
    /// The size at which clouds are marched, as a share of the picture's: 1 over a whole number up to 8.
    pub march_size: f32,
    /// The steps of a ray through all clouds. One that it meets late still gets 32.
    pub march_steps: u32,
    /// The cells along each side of a marched cloud's shape, from 16 to 64.
    pub cloud_cells: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for SkySettings {
    fn default() -> Self {
        let (style, day_length, wind, flow_map, low, middle, high, clouds) = Default::default();
        Self {
            style,
            hour: 10.0,
            day_length,
            day: 110.0,
            latitude: 35.0,
            north: 180.0,
            turbidity: 1.0,
            adaptation: 0.6,
            ground: Color::linear(0.2, 0.19, 0.16),
            resolution: 128,
            wind,
            speed: 1.0,
            flow_map,
            flow_size: 17_000.0,
            low,
            middle,
            high,
            clouds,
            march_size: 0.25,
            march_steps: 64,
            cloud_cells: 64,
            _more: (),
        }
    }
}

impl SkySettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, here, in a layer or in a cloud: also a `resolution` that is not a
    /// power of two, and too many `clouds` of a kind.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("hour", self.hour, -240.0..=240.0)?;
        setting::each_within("day_length", self.day_length, 0.1..=1e9)?;
        setting::within("day", self.day, 1.0..=366.0)?;
        setting::within("latitude", self.latitude, -90.0..=90.0)?;
        setting::within("north", self.north, -720.0..=720.0)?;
        setting::within("turbidity", self.turbidity, 0.0..=30.0)?;
        setting::within("adaptation", self.adaptation, 0.0..=1.0)?;
        self.ground.validate("ground")?;
        setting::within("resolution", self.resolution, 32..=512)?;
        if !self.resolution.is_power_of_two() {
            return Err(SettingError::new("resolution", format_args!("is {}, not a power of two", self.resolution)));
        }
        setting::each_within("wind", self.wind.into_iter().flat_map(<[f32; 2]>::from), -1000.0..=1000.0)?;
        setting::within("speed", self.speed, 0.0..=100_000.0)?;
        setting::within("flow_size", self.flow_size, 1.0..=setting::MAX_DISTANCE)?;
        for (name, layer) in [("low", &self.low), ("middle", &self.middle), ("high", &self.high)] {
            layer.validate().map_err(|error| error.under(&[name]))?;
        }
        setting::within("march_size", self.march_size, 0.125..=1.0)?;
        setting::within("march_steps", self.march_steps, 16..=512)?;
        setting::within("cloud_cells", self.cloud_cells, 16..=64)?;
        for (kind, most) in [(CloudKind::Marched, MAX_MARCHED_CLOUDS), (CloudKind::Billboard, MAX_BILLBOARDS)] {
            let (count, word) = (self.clouds.values().filter(|own| own.kind == kind).count(), kind.word());
            if count > most {
                return Err(SettingError::new(
                    "clouds",
                    format_args!("has {count} of kind `{word}`, but the limit is {most}"),
                ));
            }
        }
        self.clouds.iter().try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["clouds", name])))
    }

    /// The layers that are on. Until they are given a cover, a dome has none, and a painted sky only the low one.
    pub(super) fn sheets(&self, style: SkyStyle) -> impl Iterator<Item = Sheet> {
        let settle = move |(own, usual): (CloudLayer, Sheet)| Sheet {
            cover: own.cover.unwrap_or(match style {
                SkyStyle::Dome => 0.0,
                SkyStyle::Toon if usual.density < 4.0 => 0.0,
                _ => usual.cover,
            }),
            altitude: own.altitude.unwrap_or(usual.altitude),
            size: own.size.unwrap_or(usual.size),
            density: own.density.unwrap_or(usual.density),
            stretch: own.stretch.unwrap_or(usual.stretch),
            drift: own.drift.unwrap_or(usual.drift),
            flow: own.flow.unwrap_or(usual.flow),
        };
        [self.low, self.middle, self.high].into_iter().zip(SHEETS).map(settle).filter(|own| own.cover > 0.0)
    }
}
