//! Wind: an incompressible fluid in a grid that follows the focus, among the geometry's obstacles.

mod emitter;
mod fields;
mod fluid;
mod multigrid;
mod sampling;
mod settings;

use diptych_assets::{Bounds, Field};
use diptych_hal::{Format, Gpu, Grid, GridDesc, GridKind};
pub use emitter::{Emitter, EmitterShape, Flow};
use fluid::{Advance, Fluid, Variant};
use glam::{Affine3A, IVec3, Vec3, Vec4};
pub use sampling::Breeze;
pub use settings::WindSettings;

use crate::binned::Binned;
use crate::probe::Probe;
use crate::spawned::{Lifetime, Spawned};
use crate::{Error, Geometry, STEP, Simulation, Situation, Surroundings};

const SMALLER: &str = "lower `wind.cells`";
/// The grid moves this many cells at a time, and the emitters' bins are as wide.
const STRIDE: f32 = 4.0;
/// Where the focus is in the grid: there is more air above it than ground below.
const FOCUS: Vec3 = Vec3::new(0.5, 0.3, 0.5);
/// The steps that a fresh grid takes to become incompressible.
const SETTLING: u32 = 4;
/// The gusts' waves, in turns a metre. They cross, so that gusts come as patches.
const WAVES_X: Vec4 = Vec4::new(0.0193, 0.0237, -0.0171, 0.0731);
const WAVES_Z: Vec4 = Vec4::new(0.0113, -0.0291, 0.0433, 0.0517);

/// What is saved beside the grid.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Progress {
    steps: u32,
    /// Those since the grid was fresh.
    age: u32,
    /// The grid's lowest corner, in cells.
    first: IVec3,
    phases: [f32; 4],
}

/// The wind on a device.
pub struct Wind {
    settings: WindSettings,
    fluid: Option<Fluid>,
    /// What shaders are given when there is no fluid.
    nothing: Grid,
    emitters: Binned,
    spawned: Spawned,
    probe: Probe<Breeze>,
    /// For cloth, so that it leaves the other to the game.
    feeler: Probe<Breeze>,
    progress: Progress,
    /// That of the geometry, when the obstacles were last found.
    revision: Option<u64>,
}

impl Wind {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D3(Format::Rgba16f);
    /// The names of its fields, in the middle of each cell of [`bounds`](Self::bounds): metres a second, and pascals.
    pub const FIELDS: &[&str] = &["velocity", "pressure"];

    /// The global wind, which [`start`](Self::start) or the first step fits to the geometry. Its passes are named
    /// `wind.*`.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range or does not suit the geometry, and `Gpu` if the device has no room or
    /// refuses a shader.
    pub fn new(gpu: &mut Gpu, geometry: &Geometry, settings: WindSettings) -> Result<Self, Error> {
        settings.validate(geometry.settings()).map_err(|error| error.under(&["wind"]))?;
        gpu.all_or_nothing(|gpu| {
            let fluid = settings.simulate.then(|| Fluid::new(gpu, &settings)).transpose()?;
            let nothing = gpu.create_grid("wind", GridDesc::d3(Self::STATE.format(), [1, 1, 2]))?;
            let emitters = Binned::new(gpu, "wind.emitters", STRIDE * settings.cell)?;
            let (spawned, probe, feeler, progress, revision) = Default::default();
            Ok(Self { settings, fluid, nothing, emitters, spawned, probe, feeler, progress, revision })
        })
    }

    /// Its cells after the last step. Shaders read them through [`Surroundings`].
    pub fn state(&self) -> Grid {
        self.fluid.as_ref().map_or(self.nothing, |fluid| fluid.air.current())
    }

    /// The box that the grid covers now.
    pub fn bounds(&self) -> Bounds {
        let min = self.progress.first.as_vec3() * self.settings.cell;
        Bounds { min, max: min + self.settings.cells.as_vec3() * self.settings.cell }
    }

    /// Its settings.
    pub fn settings(&self) -> &WindSettings {
        &self.settings
    }

    /// Changes its settings. The fluid starts afresh if its grid changes.
    ///
    /// # Errors
    /// `Setting` if a setting is out of range or does not suit the geometry, and `Gpu` if the device has no room. It is
    /// then as it was.
    pub fn set_settings(&mut self, gpu: &mut Gpu, geometry: &Geometry, settings: WindSettings) -> Result<(), Error> {
        settings.validate(geometry.settings()).map_err(|error| error.under(&["wind"]))?;
        let shape = |own: &WindSettings| (own.simulate, own.cells, own.cell);
        if shape(&settings) != shape(&self.settings) {
            let fluid = settings.simulate.then(|| gpu.all_or_nothing(|gpu| Fluid::new(gpu, &settings))).transpose()?;
            std::mem::replace(&mut self.fluid, fluid).into_iter().for_each(|old| old.destroy(gpu));
            (self.progress.age, self.revision) = (0, None);
        }
        self.settings = settings;
        Ok(())
    }

    /// Adds an emitter with a `life`, whose `start` counts from now.
    ///
    /// # Errors
    /// `Setting` if [`Emitter::validate`] refuses it, or it has no `life` or has an `attach`.
    pub fn spawn(&mut self, emitter: &Emitter) -> Result<(), Error> {
        emitter.validate()?;
        let lifetime = Lifetime::new(self.progress.steps, emitter.start, emitter.life);
        Ok(self.spawned.add(emitter.packed(Affine3A::IDENTITY), lifetime, emitter.attach.is_some())?)
    }

    /// Makes it ready without taking a step, after the geometry has been.
    ///
    /// # Errors
    /// `Gpu` if the device refuses a kernel or a pass, or has no room for the emitters.
    pub fn start(&mut self, gpu: &mut Gpu, geometry: &Geometry, situation: &Situation) -> Result<(), Error> {
        self.probe.forget(gpu);
        self.feeler.forget(gpu);
        self.list_emitters(gpu, situation, self.progress.steps.saturating_sub(1))?;
        let settling = if self.progress.age == 0 { SETTLING } else { 0 };
        (0..settling).try_for_each(|_| self.flow(gpu, geometry))
    }

    /// Takes one step, after the geometry's.
    ///
    /// # Errors
    /// `Gpu` if the device refuses a kernel, a pass or a readback, or has no room for the emitters or the watched
    /// points.
    pub fn step(&mut self, gpu: &mut Gpu, geometry: &Geometry, situation: &Situation) -> Result<(), Error> {
        self.list_emitters(gpu, situation, self.progress.steps)?;
        let travelled = (WAVES_X * self.settings.velocity.x + WAVES_Z * self.settings.velocity.z) * STEP;
        self.progress.phases = (Vec4::from(self.progress.phases) + travelled).fract_gl().into();
        self.progress.steps = self.progress.steps.saturating_add(1);
        self.flow(gpu, geometry)?;
        let mut probes = [std::mem::take(&mut self.probe), std::mem::take(&mut self.feeler)];
        let outcome = probes
            .iter_mut()
            .try_for_each(|own| own.step(gpu, &Surroundings { geometry, wind: Some(self) }, self.progress.steps));
        [self.probe, self.feeler] = probes;
        outcome
    }

    fn list_emitters(&mut self, gpu: &mut Gpu, situation: &Situation, step: u32) -> Result<(), Error> {
        let named = self.settings.emitters.values().filter_map(|own| {
            Some((own.packed(situation.holder(own.attach.as_ref())?), Lifetime::new(0, own.start, own.life)))
        });
        let alive = named.chain(self.spawned.at(step)).filter_map(|(item, life)| Some((item, life.strength(step)?)));
        let all = self.settings.indoors.values().map(|own| (emitter::indoors(own), 1.0)).chain(alive);
        self.emitters
            .set(gpu, all.map(|(item, strength)| emitter::listed(item, strength, self.settings.cell)).collect())
    }

    /// Moves the grid, and returns by how many cells.
    fn follow(&mut self, focus: Vec3) -> IVec3 {
        let (cells, Progress { first, age, .. }) = (self.settings.cells, self.progress);
        let wanted = focus / self.settings.cell - FOCUS * cells.as_vec3();
        // It lags a little, so that pacing to and fro does not move it.
        let is_left = (wanted - first.as_vec3()).abs().cmpgt(Vec3::splat(if age == 0 { -1.0 } else { 0.75 * STRIDE }));
        self.progress.first = IVec3::select(is_left, ((wanted / STRIDE).round() * STRIDE).as_ivec3(), first);
        let (cells, moved) = (cells.as_ivec3(), self.progress.first.saturating_sub(first));
        if age == 0 { cells } else { moved.clamp(-cells, cells) }
    }

    fn flow(&mut self, gpu: &mut Gpu, geometry: &Geometry) -> Result<(), Error> {
        let shift = self.follow(geometry.focus());
        let is_fresh = shift.abs().cmpgt(self.settings.cells.as_ivec3() / 2).any();
        self.progress.age = if is_fresh { 1 } else { self.progress.age.saturating_add(1) };
        let variant = Variant {
            colliders: geometry.has_colliders(),
            emitters: !self.emitters.is_empty(),
            viscous: self.settings.viscosity > 0.0,
        };
        let Some(fluid) = &mut self.fluid else { return Ok(()) };
        let variant = fluid.require(gpu, variant)?;
        let mut frame = gpu.frame();
        let resources = Surroundings { geometry, wind: Some(self) }.bindings(&mut frame);
        let to_cells = Affine3A::from_scale(Vec3::splat(self.settings.cell.recip()));
        let changed = geometry
            .changes_since(&mut self.revision)
            .and_then(|own| own.overlap(&self.bounds().grown(self.settings.cell)));
        let (seed, is_settled) = (self.progress.steps, self.progress.age > SETTLING);
        if let Some(fluid) = &mut self.fluid {
            // A fresh grid is surveyed whole.
            let changed = changed.filter(|_| shift != self.settings.cells.as_ivec3());
            changed.into_iter().for_each(|own| fluid.outdate(own.transformed(&to_cells)));
            fluid.survey(&mut frame, &resources, self.progress.first, shift, seed);
            fluid.advance(
                &mut frame,
                &Advance { settings: &self.settings, resources, variant, shift, seed, is_settled },
            );
        }
        Ok(frame.submit()?)
    }

    /// Frees what it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.probe.release(gpu);
        self.feeler.release(gpu);
        self.fluid.into_iter().for_each(|fluid| fluid.destroy(gpu));
        gpu.destroy_texture(self.nothing);
        self.emitters.destroy(gpu);
    }
}

impl Simulation for Wind {
    fn path(&self) -> &str {
        "wind"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        self.fluid.iter().flat_map(|own| [("air", own.air.current()), ("obstacles", own.obstacles.current())]).collect()
    }

    fn counters(&self) -> Vec<u32> {
        [bytemuck::cast_slice(&[self.progress]), self.spawned.counters()].concat()
    }

    /// Call [`start`](Wind::start) afterwards.
    fn set_counters(&mut self, counters: &[u32]) {
        if let Some((&progress, spawned)) = counters.split_first_chunk::<9>() {
            (self.progress, self.spawned) = (bytemuck::cast(progress), Spawned::from_counters(spawned));
            self.progress.phases = self.progress.phases.map(|own| if own.is_finite() { own } else { 0.0 });
        }
        self.revision = None;
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        self.grid_field(gpu, index)
    }

    fn stored_as(&self) -> Format {
        Self::STATE.format()
    }
}
