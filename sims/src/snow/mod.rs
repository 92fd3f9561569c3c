//! A sheet of snow that bodies press their shape into.

use diptych_assets::generate::fractal;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Capsule, Color, Field};
use diptych_hal::{
    Compare, Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Load, Pipeline, PipelineDesc, Shader, block,
    shader_file,
};
use glam::{UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::stamp::{self, Area, Stamp};
use crate::state::Twins;
use crate::{Body, Error, STEP, Simulation};

/// The most times that a body is pressed again along its way in one step.
const MOST_COPIES: f32 = 5.0;

block! {
    struct Params { ceiling: f32, packed: f32, fallen: f32, _padding: f32 }
}

/// Snow, and the `[snow]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SnowSettings {
    /// The middle of the ground that it lies on.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its length along x and z. It thins to nothing at the edge.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// Its mean depth when fresh.
    pub depth: f32,
    /// How far drifts make that depth vary, from 0 to 1.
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
        }
    }
}

impl SnowSettings {
    /// The number of cells along x and z.
    pub fn cell_counts(&self) -> UVec2 {
        (self.size / self.size.max_element() * self.cells as f32).round().as_uvec2().max(UVec2::splat(2))
    }

    /// No drift is higher.
    pub fn ceiling(&self) -> f32 {
        self.depth * (1.0 + self.drifts)
    }

    /// Refuses values out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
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
    kernel: Kernel,
    press: Pipeline,
    states: Twins,
    touching: Vec<Stamp>,
}

impl Snow {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rg32f);
    /// Its channels: metres above the ground, now and before anything pressed it.
    pub const FIELDS: &[&str] = &["height", "fresh"];
    /// The share of its fresh height that packed snow keeps.
    pub const PACKED: f32 = 0.12;

    /// Fresh snow. Its passes are named `snow.*`.
    pub fn new(gpu: &mut Gpu, settings: SnowSettings) -> Result<Self, Error> {
        settings.validate()?;
        let cells = settings.cell_counts();
        let states = Twins::new(gpu, "snow", GridDesc::d2(Self::STATE.format(), cells), "cells")?;
        let across = |at: u32| (UVec2::new(at % cells.x, at / cells.x).as_vec2() + 0.5) / cells.as_vec2();
        let fresh: Vec<_> =
            (0..cells.element_product()).flat_map(|at| [settings.fresh_height(across(at)); 2]).collect();
        gpu.write_grid(states.current(), &fresh)?;
        let shader = Shader::new(shader_file!("pack.wgsl")).grid("snow", Self::STATE).block::<Params>();
        let kernel = gpu.create_kernel(&shader.grid("pressed", GridKind::D2(Format::Depth32f)), Self::STATE)?;
        let desc = stamp::of_bodies(PipelineDesc::new(&[]).depth(Compare::Less, true));
        let press = gpu.create_pipeline(&stamp::shader(shader_file!("press.wesl")), &desc)?;
        Ok(Self { settings, kernel, press, states, touching: Vec::new() })
    }

    /// Its settings.
    pub fn settings(&self) -> &SnowSettings {
        &self.settings
    }

    /// Changes its settings. Prints stay, unless its shape changes.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: SnowSettings) -> Result<(), Error> {
        settings.validate()?;
        let shape = |own: &SnowSettings| (own.size, own.cells, own.depth, own.drifts);
        if shape(&settings) != shape(&self.settings) {
            std::mem::replace(self, Self::new(gpu, settings)?).destroy(gpu);
        }
        self.settings = settings;
        Ok(())
    }

    /// Its cells after the last step, with x along +x and y along +z.
    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// Records one step. Bodies press whether they move or not.
    pub fn step(&mut self, frame: &mut Frame, bodies: &[Body]) {
        let (settings, ceiling) = (&self.settings, self.settings.ceiling());
        let mut area = Area::new(settings.position, settings.size, settings.cell_counts());
        area.tuning[0] = ceiling.recip();
        self.touching.clear();
        for body in bodies.iter().filter(|body| body.capsule.radius > 0.0) {
            let Capsule { ends, radius } = body.capsule;
            // The way that it has come is pressed too, so that a fast one leaves a furrow and not a row of dents.
            let earlier = |share: f32| [0, 1].map(|end| ends[end] - body.velocities[end] * STEP * share);
            let copies = (4.0 * body.speed() * STEP / radius).min(MOST_COPIES) as u32 + 1;
            let ways = [0, 1].map(|end| [earlier(1.0)[end], ends[end]]).into_iter().filter(|_| copies > 1);
            let reach = 1.15 * (radius + 0.5 * ceiling);
            let stamp = |ends| area.stamp(&Body { capsule: Capsule { ends, radius }, ..*body }, reach, ceiling);
            self.touching
                .extend((0..copies).map(|copy| earlier(copy as f32 / copies as f32)).chain(ways).filter_map(stamp));
        }
        let pressed = frame.transient(Format::Depth32f, settings.cell_counts());
        let mut pass = frame.pass("snow.press").depth(pressed, Load::Clear([1.0; 4]));
        stamp::draw(&mut pass, self.press, &area, &self.touching);
        let [current, next] = self.states.turn();
        let params = Params { ceiling, packed: Self::PACKED, fallen: settings.refill * STEP, _padding: 0.0 };
        frame.kernel("snow.step", &self.kernel).read(current).read(pressed).write(next).run(&params);
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.kernel);
        gpu.destroy_pipeline(self.press);
        self.states.destroy(gpu);
    }
}

impl Simulation for Snow {
    fn path(&self) -> &str {
        "snow"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("sheet", self.state())]
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        self.states.channel(gpu, index)
    }
}
