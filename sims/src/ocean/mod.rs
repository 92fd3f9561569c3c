//! The open sea: three cascades of waves from one spectrum, which a transform turns into displacements at every step.

mod chart;
mod fft;
mod heroes;
mod sampling;
mod settings;
mod shores;
mod sounding;
mod spectrum;
mod table;

use std::mem::take;

use diptych_assets::{Bounds, Field, HeightField, SettingError, setting};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind, Kernel, Shader, block, shader_file};
use fft::Fft;
use glam::{Vec3, Vec4};
use heroes::Heroes;
pub use heroes::{HeroWave, MAX_HEROES};
pub use sampling::OceanKind;
pub use settings::{Capture, CapturePass, MAX_ISLANDS, OceanSettings, Spectrum};
use shores::Shores;
pub use sounding::{Sounding, Swell};

use crate::probe::Probe;
use crate::readying::ready_or_destroy;
use crate::state::Twins;
use crate::{Error, STEP, Simulation};

/// The seconds in which foam fades by 63%.
const FOAM_SECONDS: f32 = 2.5;
/// At the start, foam is gathered from so many earlier moments, so many steps apart.
const EARLIER_MOMENTS: u32 = 12;
const EARLIER_STRIDE: u32 = 15;

block! {
    struct Params { scales: Vec3, threshold: f32, kept: f32, _padding: Vec3 }
}

/// The ocean on a device.
pub struct Ocean {
    settings: OceanSettings,
    waves: Grid,
    displacements: Twins,
    surface: Twins,
    fft: Fft,
    slopes: Kernel,
    shores: Shores,
    heroes: Heroes,
    probe: Probe<Vec4>,
    height: f32,
    steps: u32,
}

impl Ocean {
    /// The kind of grid that each of its [`textures`](Self::textures) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The kind of the [`surface`](Self::surface).
    pub const SURFACE: GridKind = GridKind::D2(Format::Rgba16f);
    /// The names of its fields: each cascade's displacements in metres as `[z, x, 3]`, from the origin over its
    /// [size](OceanSettings::sizes). The first is the largest.
    pub const FIELDS: &[&str] = &["displacement", "chop", "ripples"];

    /// A sea that is already running. Its passes are named `ocean.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room or refuses a shader.
    pub fn new(gpu: &mut Gpu, settings: OceanSettings) -> Result<Self, Error> {
        settings.validate().map_err(|error| error.under(&["ocean"]))?;
        let size = [settings.cells, 3 * settings.cells];
        let desc = |kind: GridKind| GridDesc::d2(kind.format(), size);
        let slopes = Shader::new(shader_file!("slopes.wesl"))
            .block::<Params>()
            .grid("swell", Self::STATE)
            .grid("surface", Self::SURFACE);
        let ocean = gpu.all_or_nothing::<_, Error>(|gpu| {
            Ok(Self {
                displacements: Twins::new(gpu, "ocean", desc(Self::STATE), "cells")?,
                surface: Twins::new(gpu, "ocean", desc(Self::SURFACE), "cells")?,
                waves: gpu.create_grid("ocean", desc(Self::STATE))?,
                fft: Fft::new(gpu)?,
                slopes: gpu.create_kernel(&slopes, Self::SURFACE)?,
                shores: Shores::default(),
                heroes: Heroes::default(),
                probe: Probe::default(),
                height: 0.0,
                steps: 0,
                settings,
            })
        })?;
        ready_or_destroy(gpu, ocean, Self::destroy, Self::run_up)
    }

    fn run_up(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.raise(gpu)?;
        self.bake_heroes(gpu)?;
        for back in (1..=EARLIER_MOMENTS).rev() {
            self.advance(gpu, 0u32.wrapping_sub(back * EARLIER_STRIDE), Some(EARLIER_STRIDE))?;
        }
        self.advance(gpu, u32::MAX, None)?;
        self.advance(gpu, 0, Some(EARLIER_STRIDE))
    }

    fn raise(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        let waves = self.settings.waves();
        self.height = 4.0 * waves.iter().map(|own| 2.0 * f64::from(own[0]).powi(2)).sum::<f64>().sqrt() as f32;
        Ok(gpu.write_grid(self.waves, waves.as_flattened())?)
    }

    /// Finds the displacements at a step and, if `since` gives the steps since they were last found, the slopes and the foam.
    fn advance(&mut self, gpu: &mut Gpu, step: u32, since: Option<u32>) -> Result<(), Error> {
        let ([_, next], mut frame) = (self.displacements.turn(), gpu.frame());
        self.fft.run(&mut frame, &self.settings, step, self.waves, next);
        if let Some(steps) = since {
            let (scales, [current, fresh]) =
                (0.5 * self.settings.cells as f32 / self.settings.sizes(), self.surface.turn());
            // Seas of any size are about as steep, but only a strong wind breaks their crests.
            let (threshold, kept) = (
                (0.05 + 1.1 / self.settings.wind.length().max(0.1)) / self.settings.foam.max(1e-3),
                (-(steps as f32) * STEP / FOAM_SECONDS).exp(),
            );
            let run = frame.kernel("ocean.slopes", &self.slopes).read(next).read(current).write(fresh);
            run.run(&Params { scales, threshold, kept, _padding: Vec3::ZERO });
        }
        Ok(frame.submit()?)
    }

    /// Has waves come ashore on some land, in place of any before. It takes some milliseconds for each.
    ///
    /// # Errors
    /// `Setting` if there are over [`MAX_ISLANDS`], and `Gpu` if the device has no room for their charts. The earlier
    /// islands then stay.
    pub fn set_islands(&mut self, gpu: &mut Gpu, islands: Vec<HeightField>) -> Result<(), Error> {
        setting::within("the number of islands", islands.len(), 0..=MAX_ISLANDS)?;
        let old = std::mem::replace(&mut self.shores.islands, islands);
        self.chart_shores(gpu).inspect_err(|_| self.shores.islands = old)
    }

    /// Gives one of its settings' [`heroes`](OceanSettings::heroes) the map that it names.
    ///
    /// # Errors
    /// `Setting` if no hero wave has that name, or the map is no picture, has two channels or moves water by over 1000
    /// m; and `Gpu` if the device cannot be written.
    pub fn set_hero_map(&mut self, gpu: &mut Gpu, name: &str, map: Field) -> Result<(), Error> {
        let names = || self.settings.heroes.keys().map(String::as_str);
        let index =
            setting::find_name("hero wave", name, names()).map_err(|problem| SettingError::new("name", problem))?;
        HeroWave::check_map(&map).map_err(|error| error.under(&["ocean", "heroes", name]))?;
        self.heroes.maps.extend(names().nth(index).map(|own| (own.to_owned(), map)));
        self.bake_heroes(gpu)
    }

    fn chart_shores(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.reshape(gpu, |own, gpu| own.shores.chart(gpu, &own.settings, own.height))
    }

    fn bake_heroes(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.reshape(gpu, |own, gpu| own.heroes.bake(gpu, &own.settings.heroes))
    }

    /// Makes a change that may alter its kind.
    fn reshape(
        &mut self,
        gpu: &mut Gpu,
        change: impl FnOnce(&mut Self, &mut Gpu) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let kind = self.kind();
        let outcome = change(self, gpu);
        if self.kind() != kind {
            self.probe.release(gpu);
        }
        outcome
    }

    /// The boxes in which waves feel land.
    pub fn shores(&self) -> &[Bounds] {
        &self.shores.bounds
    }

    /// The three cascades, one under another, after the last step and after the one before.
    fn displacements(&self) -> [Grid; 2] {
        [self.displacements.current(), self.displacements.twin()]
    }

    /// For each cell of the three cascades, one under another: its slope along x and z, its foam from 0 to 1, and the
    /// square of that slope.
    pub fn surface(&self) -> Grid {
        self.surface.current()
    }

    /// The significant height of its waves, in metres: four times the standard deviation.
    pub fn wave_height(&self) -> f32 {
        self.height
    }

    /// How far from its level it can be, in metres.
    pub fn reach(&self) -> f32 {
        1.5 * self.height + self.heroes.reach + 0.01
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Its settings.
    pub fn settings(&self) -> &OceanSettings {
        &self.settings
    }

    /// Changes its settings. The waves keep their phases, so give a `size` if the wind is to change smoothly.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range, and `Gpu` if the device has no room. It then keeps its earlier settings.
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: OceanSettings) -> Result<(), Error> {
        settings.validate().map_err(|error| error.under(&["ocean"]))?;
        if settings.cells != self.settings.cells {
            let fresh = Self { steps: self.steps, ..Self::new(gpu, settings)? };
            let mut fresh = ready_or_destroy(gpu, fresh, Self::destroy, |own, gpu| {
                own.shores.islands.clone_from(&self.shores.islands);
                own.heroes.maps.clone_from(&self.heroes.maps);
                own.chart_shores(gpu)?;
                own.bake_heroes(gpu)?;
                own.start(gpu)
            })?;
            self.probe.release(gpu);
            std::mem::swap(&mut fresh.probe, &mut self.probe);
            std::mem::replace(self, fresh).destroy(gpu);
            return Ok(());
        }
        let old = std::mem::replace(&mut self.settings, settings);
        self.catch_up(gpu, &old).inspect_err(|_| {
            let refused = std::mem::replace(&mut self.settings, old);
            // If even going back fails, the first error is still the one to tell.
            _ = self.catch_up(gpu, &refused);
        })
    }

    /// Makes again all that follows from settings which differ from some earlier ones.
    fn catch_up(&mut self, gpu: &mut Gpu, old: &OceanSettings) -> Result<(), Error> {
        let shape = |own: &OceanSettings| (own.spectrum, own.wind, own.fetch, own.depth, own.size);
        if shape(old) != shape(&self.settings) {
            self.raise(gpu)?;
        }
        let coast = |own: &OceanSettings| (shape(own), own.level, own.seed, own.shore_cells);
        if coast(old) != coast(&self.settings) {
            self.chart_shores(gpu)?;
        }
        let forms = |own: &OceanSettings| {
            Vec::from_iter(own.heroes.iter().map(|(name, own)| (name.clone(), own.size, own.scale)))
        };
        if forms(old) != forms(&self.settings) {
            self.bake_heroes(gpu)?;
        }
        Ok(())
    }

    /// Finds the waves of its step again, after it has been restored.
    ///
    /// # Errors
    /// `Gpu` if the device refuses a pass.
    pub fn start(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.probe.forget(gpu);
        [self.steps.wrapping_sub(1), self.steps].into_iter().try_for_each(|step| self.advance(gpu, step, None))
    }

    /// Takes one step.
    ///
    /// # Errors
    /// `Gpu` if the device refuses a pass or a readback, or has no room for the watched soundings.
    pub fn step(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.steps = self.steps.wrapping_add(1);
        self.advance(gpu, self.steps, Some(1))?;
        let mut probe = take(&mut self.probe);
        let outcome = probe.step(gpu, self, self.steps);
        self.probe = probe;
        outcome
    }

    /// Frees what it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.probe.release(gpu);
        [self.displacements, self.surface].into_iter().for_each(|own| own.destroy(gpu));
        [self.waves]
            .into_iter()
            .chain(self.shores.grid)
            .chain(self.heroes.grid)
            .for_each(|own| gpu.destroy_texture(own));
        gpu.destroy_pipeline(self.slopes);
        self.fft.destroy(gpu);
    }
}

impl Simulation for Ocean {
    fn path(&self) -> &str {
        "ocean"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("surface", self.surface())]
    }

    fn counters(&self) -> Vec<u32> {
        vec![self.steps]
    }

    /// Call [`start`](Ocean::start) afterwards.
    fn set_counters(&mut self, counters: &[u32]) {
        self.steps = counters.first().copied().unwrap_or(0);
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        let (all, cells) = (gpu.read_grid(self.displacements.current())?, self.settings.cells as usize);
        let own = all.chunks(4).skip(index.min(2) * cells * cells).take(cells * cells);
        Ok(Field { shape: vec![cells, cells, 3], values: own.flat_map(|cell| &cell[..3]).copied().collect() })
    }
}
