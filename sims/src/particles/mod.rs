//! The particle core: a ring of particles in a grid, which one kernel launches and moves.

mod shower;

use bytemuck::Zeroable;
use diptych_assets::{Field, setting};
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, ShaderFile, block, shader_file};
use glam::Vec3;
pub use shower::{Effect, ParticleSettings, Shower};

use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, STEP, Simulation, Surroundings, stamp};

/// As in `particle.wesl`, where each takes two cells.
const PER_ROW: u32 = 32;

block! {
    struct Launch {
        origin: Vec3,
        first: u32,
        extent: Vec3,
        count: u32,
        velocity: Vec3,
        life: f32,
        spread: Vec3,
        head_start: f32,
    }
}

block! {
    /// How they behave among geometry and wind.
    struct Drift { pull: f32, fall: f32, slides: f32, hugs: f32 }
}

block! {
    struct Params {
        gained: Vec3,
        kept: f32,
        capacity: u32,
        seed: u32,
        seconds: f32,
        _before_drift: u32,
        drift: Drift,
        launches: [Launch; Particles::BURSTS_PER_STEP],
    }
}

/// Particles that start together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Burst {
    /// How many.
    pub count: u32,
    /// The middle of the box that they start in.
    pub origin: Vec3,
    /// Half of that box's size.
    pub extent: Vec3,
    /// Their mean velocity.
    pub velocity: Vec3,
    /// The most by which one's velocity differs from that, along each axis.
    pub spread: Vec3,
    /// The seconds that they last.
    pub life: f32,
    /// Whether they start at every age, as if a steady stream had been running.
    pub is_under_way: bool,
}

/// What moves particles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    /// In metres a second squared.
    pub gravity: Vec3,
    /// The velocity of the air.
    pub wind: Vec3,
    /// How quickly they take on that velocity, per second.
    pub drag: f32,
}

/// Particles on a device. When it is full, new ones replace the oldest.
pub struct Particles {
    path: String,
    capacity: u32,
    kernel: Feeling,
    states: Twins,
    /// The slot that is next to be used.
    cursor: u32,
    steps: u32,
    waiting: Vec<Launch>,
}

impl Particles {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The most that one set holds.
    pub const MAX: u32 = PER_ROW * 4096;
    /// The most bursts that start in one step.
    pub const BURSTS_PER_STEP: usize = 16;
    /// A module whose `particle(slot)` reads that grid in any shader, if it is declared as `particles`.
    pub const SHADER: ShaderFile = shader_file!("particle.wesl");

    /// Room for some particles, with none alive. Its passes' names start with `path`.
    pub fn new(gpu: &mut Gpu, path: &str, capacity: u32) -> Result<Self, Error> {
        let mut particles = Self::unmoved(gpu, path, capacity)?;
        particles.kernel.require(gpu, None)?;
        Ok(particles)
    }

    /// The same for an owner that steps them with a kernel of its own.
    pub(crate) fn unmoved(gpu: &mut Gpu, path: &str, capacity: u32) -> Result<Self, Error> {
        setting::within("count", capacity, 1..=Self::MAX)?;
        let desc = GridDesc::d2(Self::STATE.format(), [2 * PER_ROW, capacity.div_ceil(PER_ROW)]);
        let states = Twins::new(gpu, path, desc, "count")?;
        let shader = stamp::shader(shader_file!("flight.wesl")).block::<Params>().block::<Launch>();
        let kernel = Feeling::new(shader, |own| own.grid("particles", Self::STATE), Self::STATE);
        Ok(Self { path: path.into(), capacity, kernel, states, cursor: 0, steps: 0, waiting: Vec::new() })
    }

    /// The number of its slots.
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The particles after the last step.
    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// Starts a burst in the next step. It is `false` if that step has no room for another, or this one is not finite.
    pub fn emit(&mut self, burst: &Burst) -> bool {
        let Burst { count, origin, extent, velocity, spread, life, is_under_way } = *burst;
        let (count, life) = (count.min(self.capacity), (life / STEP).round().min(1e6));
        let is_taken = self.waiting.len() < Self::BURSTS_PER_STEP
            && (origin + extent + velocity + spread + burst.life).is_finite();
        if is_taken && count > 0 {
            let (first, head_start) = (self.cursor, f32::from(is_under_way));
            self.waiting.push(Launch { origin, first, extent, count, velocity, life, spread, head_start });
            self.cursor = (first + count) % self.capacity;
        }
        is_taken
    }

    /// Records one step.
    pub fn step(&mut self, frame: &mut Frame, forces: &Forces) {
        self.step_among(frame, forces, None, Drift::zeroed());
    }

    fn step_among(&mut self, frame: &mut Frame, forces: &Forces, around: Option<Surroundings>, drift: Drift) {
        let kept = (-forces.drag.max(0.0) * STEP).exp();
        let gained = forces.gravity * STEP + forces.wind * (1.0 - kept);
        let mut params = Params {
            gained,
            kept,
            capacity: self.capacity,
            seed: self.steps,
            seconds: STEP,
            drift,
            ..Params::zeroed()
        };
        params.launches[..self.waiting.len()].copy_from_slice(&self.waiting);
        self.waiting.clear();
        let [current, next] = self.turn();
        self.kernel.begin(frame, format_args!("{}.step", self.path), around).read(current).write(next).run(&params);
    }

    /// Counts a step, and gives the grids that it reads and writes.
    pub(crate) fn turn(&mut self) -> [Grid; 2] {
        self.steps = self.steps.wrapping_add(1);
        self.states.turn()
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.kernel.destroy(gpu);
        self.states.destroy(gpu);
    }
}

impl Simulation for Particles {
    fn path(&self) -> &str {
        &self.path
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        vec![("particles", self.state())]
    }

    fn counters(&self) -> Vec<u32> {
        vec![self.cursor, self.steps]
    }

    fn set_counters(&mut self, counters: &[u32]) {
        if let &[cursor, steps] = counters {
            (self.cursor, self.steps) = (cursor % self.capacity, steps);
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Shower::FIELDS
    }

    /// Of the living, as `[item, 3]`.
    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        let cells = gpu.read_grid(self.state())?;
        let living = cells.as_chunks::<8>().0.iter().filter(|own| own[3] > 0.0);
        let values: Vec<_> = living.flat_map(|own| &own[4 * index..][..3]).copied().collect();
        Ok(Field { shape: vec![values.len() / 3, 3], values })
    }
}
