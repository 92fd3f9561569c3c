//! Hands out the slots of a ring to bursts, for a kernel to fill.

use bytemuck::Zeroable;
use diptych_assets::{Bounds, choice};
use diptych_hal::{Shader, block, shader_file};
use glam::{Affine3A, Quat, Vec3};

use crate::STEP;

/// The most bursts that start in one step.
pub const BURSTS_PER_STEP: usize = 16;

choice! {
    /// The shape that things start in.
    #[derive(Default)]
    pub enum Volume {
        /// All of the emitter's box.
        #[default]
        Box = "box",
        /// The ellipsoid in the emitter's box.
        Sphere = "sphere",
        /// The level ellipse in the emitter's box.
        Disc = "disc",
        /// The surface of a model.
        Surface = "surface",
    }
}

/// Particles, or pieces of debris, that start together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Burst {
    /// How many start.
    pub count: u32,
    /// The middle of the box that they start in, in metres.
    pub origin: Vec3,
    /// Half of the size of the box that they start in, in metres.
    pub extent: Vec3,
    /// Their mean velocity, in metres a second.
    pub velocity: Vec3,
    /// The most by which one's velocity differs from the mean along each axis, in metres a second.
    pub spread: Vec3,
    /// The seconds that they last.
    pub life: f32,
    /// Whether they start at every age, as if a steady stream had been running.
    pub is_under_way: bool,
    /// Where in the box they start. This and the fields after it count only for debris, and for particles with an
    /// emitter.
    pub volume: Volume,
    /// How the box is turned.
    pub rotation: Quat,
    /// Their speed away from the box's middle, or along a surface's normal, in metres a second.
    pub outward: f32,
    /// How far the box has come in this step, in metres. They are strung along that way.
    pub travel: Vec3,
    /// The share of their life that some lack, from 0 to 1.
    pub life_variation: f32,
    #[doc(hidden)]
    pub _more: (),
}

impl Burst {
    /// The box that they start in.
    pub fn bounds(&self) -> Bounds {
        Bounds::centered(Vec3::ZERO, 2.0 * self.extent.abs())
            .transformed(&Affine3A::from_rotation_translation(self.rotation, self.origin))
    }
}

block! {
    pub struct Launch {
        origin: Vec3,
        first: u32,
        extent: Vec3,
        count: u32,
        velocity: Vec3,
        life: f32,
        spread: Vec3,
        head_start: f32,
        turn: [f32; 4],
        travel: Vec3,
        outward: f32,
        volume: f32,
        life_variation: f32,
        _padding: [f32; 2],
    }
}

/// When it is full, new ones replace the oldest.
pub struct Ring {
    pub capacity: u32,
    pub steps: u32,
    /// The slot that is next to be used.
    cursor: u32,
    waiting: Vec<Launch>,
    /// Around the bursts that may still be alive, and the steps until none is.
    haunt: (Bounds, u32),
}

impl Ring {
    pub fn new(capacity: u32) -> Self {
        Self { capacity, steps: 0, cursor: 0, waiting: Vec::new(), haunt: (Bounds::EMPTY, 0) }
    }

    /// Lets a kernel import `package::launch`. Its `Params` must have `capacity`, `seed` and `launches`.
    pub fn read_by(shader: Shader) -> Shader {
        let library =
            [shader_file!("launch.wesl"), shader_file!("../binned.wesl"), crate::particles::Particles::SHADER];
        shader.imports(library).block::<Launch>()
    }

    pub fn emit(&mut self, burst: &Burst) -> bool {
        let Burst { origin, extent, velocity, spread, outward, travel, life_variation, .. } = *burst;
        let (count, life) = (burst.count.min(self.capacity), (burst.life / STEP).round().min(1.6e7));
        let turn = burst.rotation.normalize();
        let is_taken = self.waiting.len() < BURSTS_PER_STEP
            && (origin + extent + velocity + spread + travel + outward + life_variation + burst.life).is_finite()
            && turn.is_finite();
        if is_taken && count > 0 {
            self.waiting.push(Launch {
                origin,
                first: self.cursor,
                extent,
                count,
                velocity,
                life,
                spread,
                head_start: f32::from(burst.is_under_way),
                turn: turn.into(),
                travel,
                outward,
                volume: burst.volume as u8 as f32,
                life_variation: life_variation.clamp(0.0, 1.0),
                _padding: [0.0; 2],
            });
            self.cursor = (self.cursor + count) % self.capacity;
            self.haunt(burst.bounds(), life as u32);
        }
        is_taken
    }

    pub fn haunt(&mut self, bounds: Bounds, steps: u32) {
        self.haunt = ([self.haunt.0, bounds].into_iter().collect(), self.haunt.1.max(steps + 1));
    }

    /// The box in which those that may be alive started.
    pub fn bounds(&self) -> Bounds {
        self.haunt.0
    }

    /// What starts in the next step.
    pub fn take(&mut self) -> [Launch; BURSTS_PER_STEP] {
        let mut launches = [Launch::zeroed(); BURSTS_PER_STEP];
        launches.iter_mut().zip(self.waiting.drain(..)).for_each(|(own, launch)| *own = launch);
        self.haunt = if self.haunt.1 > 1 { (self.haunt.0, self.haunt.1 - 1) } else { (Bounds::EMPTY, 0) };
        launches
    }

    /// Makes the next burst start at a slot.
    pub fn rewind(&mut self, cursor: u32) {
        self.cursor = cursor % self.capacity;
        self.waiting.clear();
    }

    pub fn counters(&self) -> [u32; 9] {
        let [[a, b, c], [d, e, f]] = [self.haunt.0.min, self.haunt.0.max].map(|own| own.to_array().map(f32::to_bits));
        [self.cursor, self.steps, self.haunt.1, a, b, c, d, e, f]
    }

    pub fn set_counters(&mut self, [cursor, steps, left, corners @ ..]: [u32; 9]) {
        let [min, max] = bytemuck::cast::<_, [Vec3; 2]>(corners);
        self.rewind(cursor);
        (self.steps, self.haunt) =
            (steps, (if (max - min).is_finite() { Bounds { min, max } } else { Bounds::EMPTY }, left));
    }
}
