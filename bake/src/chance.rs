//! The choices along a path. Each is a function of where the path starts, its number and what is chosen.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

/// The steps of even sequences: the plastic number's pair, then the roots of primes.
const STEPS: [u32; 12] = [
    0xc13f_a9a9,
    0x91e1_0da5,
    0x6a09_e667,
    0xbb67_ae85,
    0x3c6e_f372,
    0xa54f_f53a,
    0x510e_527f,
    0x9b05_688c,
    0x1f83_d9ab,
    0x5be0_cd19,
    0xcbbb_9d5d,
    0x629a_292a,
];

/// What is chosen at each point of a path.
#[derive(Clone, Copy)]
pub enum Choice {
    Way = 0,
    OnEmitter = 2,
    Emitter = 4,
    Lamp,
    Survival,
}

#[derive(Clone, Copy)]
pub struct Chance {
    seed: u32,
    pub path: u32,
    pub depth: u32,
}

fn mixed(bits: u32) -> u32 {
    let bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

impl Chance {
    pub fn new(seed: u32, start: u32) -> Self {
        Self { seed: mixed(mixed(seed).wrapping_add(start)), path: 0, depth: 0 }
    }

    /// The first few are spread evenly over the paths, and the rest are random.
    fn of(self, index: u32) -> f32 {
        let index = 7 * self.depth + index;
        let offset = mixed(self.seed ^ index.wrapping_mul(0x9e37_79b9));
        let bits = match STEPS.get(index as usize) {
            Some(step) => offset.wrapping_add(step.wrapping_mul(self.path)),
            None => mixed(offset.wrapping_add(self.path)),
        };
        (bits >> 8) as f32 / (1 << 24) as f32
    }

    pub fn one(self, choice: Choice) -> f32 {
        self.of(choice as u32)
    }

    pub fn two(self, choice: Choice) -> Vec2 {
        Vec2::new(self.of(choice as u32), self.of(choice as u32 + 1))
    }

    /// By the cosine about `normal`. What would go under the surface's plane is mirrored above it.
    pub fn diffuse_way(self, normal: Vec3, plane: Vec3) -> Vec3 {
        let (at, (right, up)) = (self.two(Choice::Way), normal.any_orthonormal_pair());
        let across = Vec2::from_angle(TAU * at.y) * at.x.sqrt();
        let way = right * across.x + up * across.y + normal * (1.0 - at.x).sqrt();
        way - plane * 2.0 * way.dot(plane).min(0.0)
    }

    pub fn any_way(self) -> Vec3 {
        let at = self.two(Choice::Way);
        (Vec2::from_angle(TAU * at.y) * 2.0 * (at.x - at.x * at.x).max(0.0).sqrt()).extend(1.0 - 2.0 * at.x)
    }
}
