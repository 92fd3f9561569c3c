//! Particles on a device, and the effects made of them: rain, snowfall, dust, fire, smoke and sparks.

mod effect;
mod look;
mod settings;
mod shower;

use bytemuck::Zeroable;
use diptych_assets::{Bounds, Field, setting};
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Resource, Shader, ShaderFile, block, shader_file};
pub use effect::Effect;
use glam::Vec3;
pub use look::{Flipbook, Look, Sprite, Style};
pub use settings::{Collision, ParticleSettings};
pub use shower::Shower;

use crate::source::Burst;
use crate::source::{BURSTS_PER_STEP, Launch, Ring};
use crate::state::Twins;
use crate::surroundings::Feeling;
use crate::{Error, STEP, Simulation, Surroundings, step_at};

/// As in `particle.wesl`, where each takes two cells.
const PER_ROW: u32 = 512;

block! {
    /// How they behave among geometry and wind.
    struct Drift { pull: f32, fall: f32, bounce: f32, margin: f32, turbulence: f32, eddies_per_metre: f32, phase: f32, grip: f32 }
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
        launches: [Launch; BURSTS_PER_STEP],
    }
}

/// The conditions of `flight.wesl`.
type Flags = [(&'static str, bool); 6];

/// What moves particles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    /// Their acceleration, in metres a second squared.
    pub gravity: Vec3,
    /// The velocity of the air, in metres a second.
    pub wind: Vec3,
    /// How quickly they take on the air's velocity, per second.
    pub drag: f32,
    #[doc(hidden)]
    pub _more: (),
}

/// Particles on a device. When it is full, new ones replace the oldest.
pub struct Particles {
    path: String,
    kernel: Feeling,
    states: Twins,
    ring: Ring,
}

impl Particles {
    /// The kind of grid that [`state`](Self::state) is.
    pub const STATE: GridKind = GridKind::D2(Format::Rgba32f);
    /// The most particles that one set holds.
    pub const MAX: u32 = 1 << 21;
    /// The most bursts that start in one step.
    pub const BURSTS_PER_STEP: usize = BURSTS_PER_STEP;
    /// A module whose `particle(slot)` reads the [`state`](Self::state) in any shader, if that is declared as
    /// `particles`.
    pub const SHADER: ShaderFile = shader_file!("particle.wesl");

    /// Room for some particles, with none alive. Its passes' names start with `path`.
    ///
    /// # Errors
    /// `Setting` if `capacity` is 0 or over [`MAX`](Self::MAX), and `Gpu` if the device has no room or refuses the
    /// kernel.
    pub fn new(gpu: &mut Gpu, path: &str, capacity: u32) -> Result<Self, Error> {
        gpu.all_or_nothing(|gpu| Self::free_flying(gpu, path, capacity))
    }

    /// The same as a part of another simulation.
    pub(crate) fn free_flying(gpu: &mut Gpu, path: &str, capacity: u32) -> Result<Self, Error> {
        let mut particles = Self::unmoved(gpu, path, capacity)?;
        particles.kernel.compile(gpu, None)?;
        Ok(particles)
    }

    /// The same for an owner that steps them with a kernel of its own.
    pub(crate) fn unmoved(gpu: &mut Gpu, path: &str, capacity: u32) -> Result<Self, Error> {
        Self::flagged(gpu, path, capacity, &[])
    }

    fn flagged(gpu: &mut Gpu, path: &str, capacity: u32, flags: &[(&str, bool)]) -> Result<Self, Error> {
        setting::within("count", capacity, 1..=Self::MAX)?;
        let desc = GridDesc::d2(Self::STATE.format(), [2 * PER_ROW.min(capacity), capacity.div_ceil(PER_ROW)]);
        let states = Twins::new(gpu, path, desc, "count")?;
        let shader = Ring::read_by(Shader::new(shader_file!("flight.wesl"))).block::<Params>().block::<Drift>();
        let shader = shader.flags(flags.iter().copied());
        let kernel = Feeling::new(shader, |own| own.grid("particles", Self::STATE), Self::STATE);
        Ok(Self { path: path.into(), kernel, states, ring: Ring::new(capacity) })
    }

    /// The number of its slots.
    pub fn capacity(&self) -> u32 {
        self.ring.capacity
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u32 {
        self.ring.steps
    }

    /// The particles after the last step.
    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// Starts a burst in the next step. It is `false` if that step has no room for another, or this one is not finite.
    #[must_use = "the burst may have been refused"]
    pub fn emit(&mut self, burst: &Burst) -> bool {
        self.ring.emit(burst)
    }

    /// The box in which the particles that may be alive started.
    pub fn bounds(&self) -> Bounds {
        self.ring.bounds()
    }

    /// Records one step.
    pub fn step(&mut self, frame: &mut Frame, forces: &Forces) {
        self.fly(frame, forces, None, Drift::zeroed(), Resource::None);
    }

    fn fly(
        &mut self,
        frame: &mut Frame,
        forces: &Forces,
        around: Option<Surroundings>,
        drift: Drift,
        surface: Resource,
    ) {
        let kept = (-forces.drag.max(0.0) * STEP).exp();
        let gained = forces.gravity * STEP + forces.wind * (1.0 - kept);
        let (capacity, seed, launches) = (self.ring.capacity, self.ring.steps, self.ring.take());
        let params = Params { gained, kept, capacity, seed, seconds: STEP, _before_drift: 0, drift, launches };
        let ([current, next], run) =
            (self.turn(), self.kernel.begin(frame, format_args!("{}.step", self.path), around));
        run.bind(1, &[surface]).read(current).write(next).run(&params);
    }

    /// As many as a stream keeps alive, under way.
    pub(crate) fn streaming(gpu: &mut Gpu, path: &str, stream: &Burst) -> Result<Self, Error> {
        let mut particles = Self::free_flying(gpu, path, stream.count)?;
        _ = particles.emit(stream);
        let mut frame = gpu.frame();
        particles.step(&mut frame, &Forces::default());
        frame.submit()?;
        Ok(particles)
    }

    /// Steps, replacing as many as die.
    pub(crate) fn stream_on(&mut self, frame: &mut Frame, stream: &Burst) {
        self.replace_the_dead(stream);
        self.step(frame, &Forces::default());
    }

    fn replace_the_dead(&mut self, stream: &Burst) {
        let life = u64::from(step_at(stream.life).max(1));
        let due = |steps: u64| steps * u64::from(stream.count) / life;
        let count = (due(u64::from(self.steps()) + 1) - due(self.steps().into())) as u32;
        _ = self.emit(&Burst { count, is_under_way: false, ..*stream });
    }

    /// Counts a step, and gives the grids that it reads and writes.
    pub(crate) fn turn(&mut self) -> [Grid; 2] {
        self.ring.steps = self.ring.steps.wrapping_add(1);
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
        self.ring.counters().into()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        counters.first_chunk().into_iter().for_each(|&own| self.ring.set_counters(own));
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
