//! The wind around one character, at one step.

use diptych_assets::Scratch;
use glam::{DVec3, Vec3};

use super::Gust;
use super::algebra::V;
use super::lanes::Real;

/// For each of four waves of turbulence: its turns in a metre along each axis, and in a second.
const EDDIES: [(Vec3, f64); 4] = [
    (Vec3::new(0.05, 0.02, 0.04), 0.19),
    (Vec3::new(0.31, -0.42, 0.23), 0.83),
    (Vec3::new(-0.53, 0.21, 0.61), 1.31),
    (Vec3::new(0.47, 0.67, -0.37), 1.07),
];
/// The turns of flutter in a metre of strand and in a second, and its speed as a share of the air's.
const FLUTTER: (f32, f64, f32) = (2.3, 4.7, 0.3);

struct Blowing {
    velocity: Vec3,
    turbulence: f32,
    middle: Vec3,
    /// 1 over the square of its radius.
    falloff: f32,
    /// A bit for each part that feels it.
    parts: u64,
}

pub struct Air {
    steady: Vec3,
    gusts: Scratch<Blowing>,
    phases: [f32; 4],
    flutter: f32,
}

impl Air {
    /// Places are counted from `origin`.
    pub fn new<'a>(steady: Vec3, gusts: impl Iterator<Item = (&'a Gust, Vec3, u64)>, origin: Vec3, time: f64) -> Self {
        let blowing = |(own, middle, parts): (&Gust, Vec3, u64)| Blowing {
            velocity: own.velocity,
            turbulence: own.turbulence,
            middle: middle - origin,
            falloff: own.radius.map_or(0.0, |own| own.powi(-2)),
            parts,
        };
        let phases = EDDIES.map(|(turns, rate)| (DVec3::from(turns).dot(origin.into()) - rate * time).fract() as f32);
        Self { steady, gusts: gusts.map(blowing).collect(), phases, flutter: (FLUTTER.1 * time).fract() as f32 }
    }

    /// For a particle of some part in each lane.
    #[inline]
    pub fn at<R: Real>(&self, position: V<R>, parts: [usize; 4]) -> V<R> {
        if self.gusts.is_empty() {
            return V::all(self.steady);
        }
        let [surge, x, y, z] =
            [0, 1, 2, 3].map(|own| (position.dot(V::all(EDDIES[own].0)) + R::all(self.phases[own])).wave());
        self.gusts.iter().fold(V::all(self.steady), |sum, own| {
            let (off, eddying) = (position - V::all(own.middle), R::all(0.4 * own.turbulence * own.velocity.length()));
            let share = (R::all(1.0) - off.dot(off) * R::all(own.falloff)).share()
                * R::each(|lane| (own.parts >> parts[lane] & 1) as f32);
            sum + (V::all(own.velocity) * (R::all(1.0) + surge * R::all(own.turbulence.min(1.0)))
                + V(x, y, z) * eddying)
                * share
        })
    }

    /// A wave that runs down a strand, as a share of the air's speed.
    #[inline]
    pub fn ripple<R: Real>(&self, along: R, offset: R) -> R {
        (along * R::all(FLUTTER.0) + offset - R::all(self.flutter)).wave() * R::all(FLUTTER.2)
    }
}
