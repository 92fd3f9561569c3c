//! The flames and the smoke that burning points give off.

use diptych_hal::{Frame, Gpu, Shader, block, shader_file};

use super::Fire;
use crate::particles::Particles;
use crate::surroundings::Feeling;
use crate::{Error, STEP, Surroundings};

/// The points that a free particle tries in a step. As in `plume.wesl`.
const ATTEMPTS: f32 = 4.0;

block! {
    struct Params { seed: u32, points: f32, chance: f32, life: f32, rise: f32, carried: f32, pull: f32, seconds: f32 }
}

struct Kind {
    path: &'static str,
    /// How many a point at its fiercest keeps in the air.
    each: f32,
    seconds: f32,
    rise: f32,
    carried: f32,
    drag: f32,
}

const KINDS: [Kind; 2] = [
    Kind { path: "fire.flames", each: 5.5, seconds: 0.8, rise: 1.7, carried: 0.3, drag: 4.0 },
    Kind { path: "fire.smoke", each: 2.6, seconds: 8.0, rise: 2.6, carried: 0.55, drag: 1.0 },
];

pub struct Plumes {
    /// Flames, then smoke.
    pub sets: [Option<Particles>; 2],
    kernel: Feeling,
}

impl Plumes {
    pub fn new(gpu: &mut Gpu, most: [u32; 2], points: usize) -> Result<Self, Error> {
        let mut set = |index: usize| {
            let count = most[index].min((2.0 * KINDS[index].each * points.max(1) as f32) as u32);
            (count > 0).then(|| Particles::unmoved(gpu, KINDS[index].path, count)).transpose()
        };
        let root = Shader::new(shader_file!("plume.wesl")).imports([Particles::SHADER]).block::<Params>();
        let complete = |shader| Fire::sampled_by(shader).grid("particles", Particles::STATE);
        Ok(Self { sets: [set(0)?, set(1)?], kernel: Feeling::new(root, complete, Particles::STATE) })
    }

    pub fn require(&mut self, gpu: &mut Gpu, around: Option<Surroundings>) -> Result<(), Error> {
        self.kernel.require(gpu, around)
    }

    pub fn step(
        &mut self,
        frame: &mut Frame,
        grids: [diptych_hal::Grid; 2],
        points: usize,
        around: Option<Surroundings>,
    ) {
        for ((set, kind), which) in self.sets.iter_mut().zip(&KINDS).zip(0..) {
            let Some(set) = set else { continue };
            let (life, points) = (kind.seconds / STEP, points as f32);
            let params = Params {
                seed: set.steps().wrapping_mul(2).wrapping_add(which),
                points,
                chance: kind.each / life * points / (ATTEMPTS * set.capacity() as f32),
                life,
                rise: kind.rise,
                carried: kind.carried,
                pull: kind.drag * STEP,
                seconds: STEP,
            };
            let ([current, next], run) =
                (set.turn(), self.kernel.begin(frame, format_args!("{}.step", kind.path), around));
            run.read(grids[0]).read(grids[1]).read(current).write(next).run(&params);
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.sets.into_iter().flatten().for_each(|set| set.destroy(gpu));
        self.kernel.destroy(gpu);
    }
}
