//! The open sea: three cascades of waves from one spectrum, which a transform turns into displacements at every step.

mod fft;
mod settings;
mod sounding;
mod spectrum;

use diptych_assets::Field;
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Resource, Shader, block, shader_file};
use fft::Fft;
use glam::{Vec3, Vec4};
pub use settings::{OceanSettings, Spectrum};
pub use sounding::{Sounding, Swell};

use crate::probe::Probe;
use crate::state::Twins;
use crate::{Error, STEP, Simulation};

/// The seconds in which foam fades by 63%.
const FOAM_SECONDS: f32 = 2.5;
/// At the start, foam is gathered from so many earlier moments, so many steps apart.
const EARLIER_MOMENTS: u32 = 12;
const EARLIER_STRIDE: u32 = 15;

block! {
    struct Sea { repeats: Vec3, level: f32, cells: u32, reach: f32, _padding: [f32; 2] }
}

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
    probe: Probe<Vec4>,
    height: f32,
    steps: u32,
}

impl Ocean {
    /// The kind of each of the [`displacements`](Self::displacements).
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The kind of the [`surface`](Self::surface).
    pub const SURFACE: GridKind = GridKind::D2(Format::Rgba16f);
    /// Each cascade as `[z, x, 3]`, from the origin over its [size](OceanSettings::sizes). The first is the largest.
    pub const FIELDS: &[&str] = &["displacement", "chop", "ripples"];
    /// The group that [`resource`](Self::resource) is bound to.
    pub const GROUP: u32 = 2;

    /// A sea that is already running. Its passes are named `ocean.*`.
    pub fn new(gpu: &mut Gpu, settings: OceanSettings) -> Result<Self, Error> {
        settings.validate().map_err(|error| error.under(&["ocean"]))?;
        let desc = |kind: GridKind| GridDesc::d2(kind.format(), [settings.cells, 3 * settings.cells]);
        let slopes = Shader::new(shader_file!("slopes.wesl"))
            .block::<Params>()
            .grid("swell", Self::STATE)
            .grid("surface", Self::SURFACE);
        let mut ocean = Self {
            displacements: Twins::new(gpu, "ocean", desc(Self::STATE), "cells")?,
            surface: Twins::new(gpu, "ocean", desc(Self::SURFACE), "cells")?,
            waves: gpu.create_grid("ocean", desc(Self::STATE))?,
            fft: Fft::new(gpu)?,
            slopes: gpu.create_kernel(&slopes, Self::SURFACE)?,
            probe: Probe::default(),
            height: 0.0,
            steps: 0,
            settings,
        };
        ocean.raise(gpu)?;
        for back in (1..=EARLIER_MOMENTS).rev() {
            ocean.advance(gpu, 0u32.wrapping_sub(back * EARLIER_STRIDE), Some(EARLIER_STRIDE))?;
        }
        ocean.advance(gpu, u32::MAX, None)?;
        ocean.advance(gpu, 0, Some(EARLIER_STRIDE))?;
        Ok(ocean)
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

    /// Lets a shader import from `package::swell`. It declares the two [`displacements`](Self::displacements).
    pub fn sampled_by(shader: Shader) -> Shader {
        shader
            .imports([shader_file!("swell.wesl")])
            .block::<Sea>()
            .grid("swell", Self::STATE)
            .grid("earlier_swell", Self::STATE)
    }

    /// What such a shader needs in [`GROUP`](Self::GROUP).
    pub fn resource(&self, frame: &mut Frame) -> Resource {
        let OceanSettings { level, cells, .. } = self.settings;
        frame
            .uniforms(&Sea {
                repeats: self.settings.sizes().recip(),
                level,
                cells,
                reach: self.reach(),
                _padding: [0.0; 2],
            })
            .into()
    }

    /// The three cascades, one under another, after the last step and after the one before.
    pub fn displacements(&self) -> [Grid; 2] {
        [self.displacements.current(), self.displacements.twin()]
    }

    /// For each of their cells: its slope along x and z, its foam, and the square of that slope.
    pub fn surface(&self) -> Grid {
        self.surface.current()
    }

    /// The significant height of its waves: four times the standard deviation.
    pub fn wave_height(&self) -> f32 {
        self.height
    }

    /// How far from its level it can be.
    pub fn reach(&self) -> f32 {
        1.5 * self.height + 0.01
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
    pub fn set_settings(&mut self, gpu: &mut Gpu, settings: OceanSettings) -> Result<(), Error> {
        settings.validate().map_err(|error| error.under(&["ocean"]))?;
        if settings.cells != self.settings.cells {
            let mut fresh = Self { steps: self.steps, ..Self::new(gpu, settings)? };
            std::mem::swap(&mut fresh.probe, &mut self.probe);
            std::mem::replace(self, fresh).destroy(gpu);
            return self.start(gpu);
        }
        let shape = |own: &OceanSettings| (own.spectrum, own.wind, own.fetch, own.depth, own.size);
        let old = std::mem::replace(&mut self.settings, settings);
        if shape(&old) == shape(&self.settings) { Ok(()) } else { self.raise(gpu) }
    }

    /// Finds the waves of its step again, after it has been restored.
    pub fn start(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.probe.forget(gpu);
        [self.steps.wrapping_sub(1), self.steps].into_iter().try_for_each(|step| self.advance(gpu, step, None))
    }

    /// Takes one step.
    pub fn step(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.steps = self.steps.wrapping_add(1);
        self.advance(gpu, self.steps, Some(1))?;
        let mut probe = std::mem::take(&mut self.probe);
        let outcome = probe.step(gpu, self, self.steps);
        self.probe = probe;
        outcome
    }

    /// Frees what it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.probe.release(gpu);
        [self.displacements, self.surface].into_iter().for_each(|own| own.destroy(gpu));
        gpu.destroy_texture(self.waves);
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
