//! Snow that bodies press their shape into: a sheet, or a window over open country.

use diptych_assets::generate::fractal;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Color, Field};
use diptych_hal::{Frame, Gpu, Grid, GridKind};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::prints::{self, Prints, Softness};
use crate::{Body, Error, STEP, Simulation, Underfoot};

/// The window in which snow over open country takes prints, and the `[snow.open]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OpenSnow {
    /// The window's side, in metres. Prints fade toward its edge, and are forgotten beyond.
    pub window: f32,
    /// The cells along the window's side, from 8 to 2048.
    pub cells: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for OpenSnow {
    fn default() -> Self {
        Self { window: 50.0, cells: 768, _more: () }
    }
}

/// Snow, and the `[snow]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SnowSettings {
    /// The middle of the ground that it lies on, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its length along x and z, in metres. It thins to nothing at the edge.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// Its mean depth when fresh, in metres.
    pub depth: f32,
    /// The share by which drifts make its depth vary, from 0 to 1.
    pub drifts: f32,
    /// Simulated cells along the longer side, from 8 to 2048.
    pub cells: u32,
    /// Quads along each side of the drawn grid, from 1 to 1024.
    pub grid: u32,
    /// How fast prints fill, in metres a second.
    pub refill: f32,
    /// Its colour when fresh.
    pub color: Color,
    /// Its colour when trodden.
    pub slush_color: Color,
    /// How much of its light is blurred, as if it had spread under the surface, from 0 to 1.
    pub translucency: f32,
    /// Scales the glints of fresh snow.
    pub sparkle: f32,
    /// Has it lie on the scene's terrains, in place of `position`, `size`, `cells` and `grid`.
    pub open: Option<OpenSnow>,
    /// Whether its prints are gone after each cut.
    pub clear_at_cuts: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for SnowSettings {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            size: Vec2::splat(8.0),
            depth: 0.14,
            drifts: 0.5,
            cells: 384,
            grid: 176,
            refill: 0.0,
            color: Color::linear(0.88, 0.9, 0.93),
            slush_color: Color::linear(0.5, 0.56, 0.63),
            translucency: 0.55,
            sparkle: 1.0,
            open: None,
            clear_at_cuts: false,
            _more: (),
        }
    }
}

impl SnowSettings {
    /// The number of cells along x and z.
    pub fn cell_counts(&self) -> UVec2 {
        let sheet = (self.size / self.size.max_element() * self.cells as f32).round().as_uvec2().max(UVec2::splat(2));
        self.open.map_or(sheet, |own| UVec2::splat(own.cells))
    }

    /// The metres above the ground that no drift exceeds.
    pub fn ceiling(&self) -> f32 {
        self.depth * (1.0 + self.drifts)
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first setting that is not finite or is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        if let Some(OpenSnow { window, cells, .. }) = self.open {
            let checked =
                setting::within("window", window, 1.0..=1000.0).and(setting::within("cells", cells, 8..=2048));
            checked.map_err(|error| error.under(&["open"]))?;
        }
        setting::point("position", self.position)?;
        setting::each_within("size", self.size.to_array(), 0.01..=MAX_DISTANCE)?;
        setting::within("depth", self.depth, 1e-4..=1e3)?;
        setting::within("drifts", self.drifts, 0.0..=1.0)?;
        setting::within("cells", self.cells, 8..=2048)?;
        setting::within("grid", self.grid, 1..=1024)?;
        setting::within("refill", self.refill, 0.0..=100.0)?;
        self.color.validate("color")?;
        self.slush_color.validate("slush_color")?;
        setting::within("translucency", self.translucency, 0.0..=1.0)?;
        setting::within("sparkle", self.sparkle, 0.0..=10.0)
    }

    /// At a place from 0 to 1 across it.
    fn fresh_height(&self, across: Vec2) -> f32 {
        let place = (across - 0.5) * self.size / (self.depth * 64.0);
        // Wind draws ridges out along x.
        let ridges = fractal(place * Vec2::new(0.35, 1.0) + 0.08 * fractal(place, 2, 1, 9), 4, 3, 5);
        let drift = 0.75 * fractal(place, 2, 2, 1) + 0.25 * ridges;
        let inside = ((0.5 - (across - 0.5).abs()) * 8.0).clamp(Vec2::ZERO, Vec2::ONE);
        self.depth
            * (1.0 + self.drifts * (2.0 * drift - 1.0))
            * (inside * inside * (3.0 - 2.0 * inside)).element_product()
    }
}

/// Snow on a device.
pub struct Snow {
    settings: SnowSettings,
    prints: Prints,
    is_cleared: bool,
}

impl Snow {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = prints::STATE;
    /// The names of its fields: its height now and before anything pressed it, in metres above the ground.
    pub const FIELDS: &[&str] = &["height", "fresh"];
    /// The share of its fresh height that packed snow keeps, from 0 to 1.
    pub const PACKED: f32 = 0.12;

    /// Fresh snow. Its passes are named `snow.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, settings: SnowSettings) -> Result<Self, Error> {
        settings.validate()?;
        // Open snow's drifts are added where it is drawn, since most of them lie outside the window.
        let fresh = |across| if settings.open.is_some() { settings.ceiling() } else { settings.fresh_height(across) };
        let prints = gpu.all_or_nothing(|gpu| Prints::new(gpu, "snow", settings.cell_counts(), fresh))?;
        Ok(Self { settings, prints, is_cleared: false })
    }

    /// Its settings.
    pub fn settings(&self) -> &SnowSettings {
        &self.settings
    }

    /// Changes its settings. Prints stay, unless its shape changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room. It is then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: SnowSettings) -> Result<(), Error> {
        settings.validate()?;
        let shape = |own: &SnowSettings| (own.size, own.cells, own.depth, own.drifts, own.open);
        if shape(&settings) != shape(&self.settings) {
            std::mem::replace(self, Self::new(gpu, settings)?).destroy(gpu);
        }
        self.settings = settings;
        Ok(())
    }

    /// Its cells after the last step, with x along +x and y along +z.
    pub fn state(&self) -> Grid {
        self.prints.state()
    }

    /// The x and z of the middle of its cells, and their extent along those axes, in metres.
    pub fn area(&self) -> [Vec2; 2] {
        let window = self.settings.open.map(|own| Vec2::splat(own.window));
        window.map_or([self.settings.position.xz(), self.settings.size], |own| [self.prints.middle(own), own])
    }

    /// Has the next step start from fresh snow.
    pub fn clear(&mut self) {
        self.is_cleared = true;
    }

    /// Records one step on level ground. Bodies press whether they move or not.
    pub fn step(&mut self, frame: &mut Frame, bodies: &[Body]) {
        let position = self.settings.position;
        self.step_over(frame, bodies, position, &|_| Some((position.y, Vec3::Y)));
    }

    /// Records one step on any ground. The window of open snow is first moved to `focus`, which is in metres.
    pub fn step_over(&mut self, frame: &mut Frame, bodies: &[Body], focus: Vec3, ground: Underfoot) {
        let ([middle, size], follows, ceiling) = (self.area(), self.settings.open.is_some(), self.settings.ceiling());
        let recovery = if std::mem::take(&mut self.is_cleared) { ceiling } else { self.settings.refill * STEP };
        let middle = if follows { focus.xz() } else { middle };
        let soft = Softness { size, middle, follows, ground, ceiling, packed: Self::PACKED, recovery, margin: 0.0 };
        self.prints.step(frame, "snow", &soft, bodies);
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.prints.destroy(gpu);
    }
}

impl Simulation for Snow {
    fn path(&self) -> &str {
        "snow"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("sheet", self.state())]
    }

    fn counters(&self) -> Vec<u32> {
        self.settings.open.iter().flat_map(|_| self.prints.counters()).collect()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        self.prints.set_counters(counters);
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        self.prints.states.channel(gpu, index)
    }
}
