use std::collections::BTreeMap;
use std::path::PathBuf;

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Color, choice};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{HeroWave, MAX_HEROES};

/// The most islands in one ocean.
pub const MAX_ISLANDS: usize = 8;

choice! {
    /// What a [`Capture`] can draw.
    pub enum CapturePass {
        /// Solid and cut-out surfaces.
        Opaque = "opaque",
        /// Glass and blended surfaces.
        Translucent = "translucent",
    }
}

/// A mirror image that is drawn for the sea, and the `[ocean.capture]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Capture {
    /// The size of the mirror image, as a share of the picture's, from 0.05 to 1.
    pub size: f32,
    /// What is drawn.
    pub passes: Vec<CapturePass>,
    /// The models that can show in it; absent, all.
    pub models: Option<Vec<String>>,
    /// The most models that show in it, the nearest first.
    pub most: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Capture {
    fn default() -> Self {
        Self { size: 0.5, passes: CapturePass::ALL.into(), models: None, most: 16, _more: () }
    }
}

impl Capture {
    fn validate(&self) -> Result<(), SettingError> {
        setting::within("size", self.size, 0.05..=1.0)?;
        setting::within("most", self.most, 0..=100_000)
    }
}

choice! {
    /// How a sea's energy is shared among its waves.
    #[derive(Default)]
    pub enum Spectrum {
        /// A sea that is still growing, over its fetch.
        #[default]
        Jonswap = "jonswap",
        /// A sea that has grown as far as its wind can take it.
        PiersonMoskowitz = "pierson-moskowitz",
    }
}

/// The open sea, and the `[ocean]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OceanSettings {
    /// Its mean height, in metres.
    pub level: f32,
    /// How its energy is shared among its waves.
    pub spectrum: Spectrum,
    /// The wind that raises it, along x and z, in metres a second.
    #[schemars(with = "[f32; 2]")]
    pub wind: Vec2,
    /// The metres of sea that the wind has blown over.
    pub fetch: f32,
    /// The depth that waves feel, in metres. Shallow water slows and flattens the long ones.
    pub depth: f32,
    /// How far water moves sideways, which sharpens crests. At 1 it moves in circles.
    pub choppiness: f32,
    /// The side of the largest cascade, in metres; absent, twelve of the strongest waves.
    pub size: Option<f32>,
    /// The cells along each side of a cascade: a power of two from 32 to 512.
    pub cells: u32,
    /// Picks its waves: another seed gives others.
    pub seed: u32,
    /// Scales how readily crests turn white.
    pub foam: f32,
    /// What white looks like through `clarity` metres of it.
    pub color: Color,
    /// The metres of it through which white looks like `color`.
    pub clarity: f32,
    /// How strongly it mirrors what is in the picture, from 0 to 1. The rest is the environment.
    pub reflection: f32,
    /// The steps in which a reflection is looked for in the picture, from 4 to 64.
    pub reflection_steps: u32,
    /// Mirrors models from a picture of their own, in place of what the frame shows of them.
    pub capture: Option<Capture>,
    /// An equirectangular picture to mirror in place of the environment.
    pub reflection_map: Option<PathBuf>,
    /// Multiplies the `reflection_map`.
    pub reflection_intensity: f32,
    /// Whether the `reflection_map` looks the same at any exposure.
    pub cancel_exposure: bool,
    /// Scales the light that waves gather on what is under them.
    pub caustics: f32,
    /// The quads along each side of a band of its surface: a multiple of 16, from 32 to 256.
    pub grid: u32,
    /// The models that ride it. Each keeps the height over the water that it starts with.
    pub floats: Vec<String>,
    /// The models that waves come ashore on, as they stand at the start.
    pub islands: Vec<String>,
    /// The points along each side of the chart of an island's waves.
    pub shore_cells: u32,
    /// The seconds in which wet sand dries; at 0, it is never wet.
    pub drying: f32,
    /// Single waves of a set shape.
    pub heroes: BTreeMap<String, HeroWave>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for OceanSettings {
    fn default() -> Self {
        Self {
            level: 0.0,
            spectrum: Spectrum::Jonswap,
            wind: Vec2::new(7.0, 3.0),
            fetch: 40_000.0,
            depth: 500.0,
            choppiness: 1.0,
            size: None,
            cells: 512,
            seed: 0,
            foam: 1.0,
            color: Color::linear(0.1, 0.6, 0.68),
            clarity: 6.0,
            reflection: 1.0,
            reflection_steps: 20,
            caustics: 1.0,
            grid: 128,
            floats: Vec::new(),
            capture: None,
            reflection_map: None,
            reflection_intensity: 1.0,
            cancel_exposure: false,
            islands: Vec::new(),
            shore_cells: 256,
            drying: 10.0,
            heroes: BTreeMap::new(),
            _more: (),
        }
    }
}

impl OceanSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is out of range or has too many members, `cells` if it is no power of two, or
    /// `grid` if it is no multiple of 16.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("level", self.level, -MAX_DISTANCE..=MAX_DISTANCE)?;
        setting::each_within("wind", self.wind.to_array(), -50.0..=50.0)?;
        setting::within("fetch", self.fetch, 10.0..=1e8)?;
        setting::within("depth", self.depth, 0.5..=20_000.0)?;
        setting::within("choppiness", self.choppiness, 0.0..=2.0)?;
        setting::each_within("size", self.size, 4.0..=50_000.0)?;
        setting::within("cells", self.cells, 32..=512)?;
        setting::within("foam", self.foam, 0.0..=4.0)?;
        self.color.validate("color")?;
        setting::within("clarity", self.clarity, 0.01..=1000.0)?;
        setting::within("reflection", self.reflection, 0.0..=1.0)?;
        setting::within("reflection_steps", self.reflection_steps, 4..=64)?;
        setting::within("caustics", self.caustics, 0.0..=4.0)?;
        setting::within("grid", self.grid, 32..=256)?;
        self.capture.iter().try_for_each(Capture::validate).map_err(|error| error.under(&["capture"]))?;
        setting::within("reflection_intensity", self.reflection_intensity, 0.0..=1e9)?;
        setting::within("shore_cells", self.shore_cells, 32..=512)?;
        setting::within("drying", self.drying, 0.0..=1e6)?;
        setting::at_most("islands", self.islands.len() as u64, MAX_ISLANDS as u64)?;
        setting::at_most("heroes", self.heroes.len() as u64, MAX_HEROES as u64)?;
        self.heroes
            .iter()
            .try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["heroes", name])))?;
        match (self.cells.is_power_of_two(), self.grid.is_multiple_of(16)) {
            (false, _) => Err(SettingError::new("cells", format_args!("is {}, not a power of two", self.cells))),
            (_, false) => Err(SettingError::new("grid", format_args!("is {}, not a multiple of 16", self.grid))),
            _ => Ok(()),
        }
    }
}
