use std::f32::consts::PI;
use std::ops::{Add, Mul};

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The nits that a white matt surface sends back, by the way that it faces: spherical harmonics to second order,
/// convolved with a cosine. They are the factors of 1, x, y, z, xy, yz, zx, 3z² - 1 and x² - y².
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harmonics(pub [Vec3; 9]);

/// Each basis function's squared norm, times the cosine's factor for its order, over π.
const WEIGHTS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];

fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, z * x, 3.0 * z * z - 1.0, x * x - y * y]
}

impl Harmonics {
    /// The light of so many lux from one way, which `toward` gives as a unit vector.
    pub fn of_beam(toward: Vec3, light: Vec3) -> Self {
        let basis = basis(toward);
        Self(std::array::from_fn(|term| light * (basis[term] * WEIGHTS[term] / (4.0 * PI))))
    }

    /// The nits that a white matt surface with this unit normal sends back.
    pub fn at(&self, normal: Vec3) -> Vec3 {
        self.0.iter().zip(basis(normal)).map(|(&term, own)| term * own).sum::<Vec3>().max(Vec3::ZERO)
    }

    /// As [`at`](Self::at), but never so dark that what is divided by it flares.
    pub fn divisor(&self, normal: Vec3) -> Vec3 {
        self.at(normal).max(0.1 * self.0[0] + 1e-20)
    }

    /// On a unit vector the last two need only z² and x², and these are the factors of those.
    pub(crate) fn polynomial(&self) -> [Vec3; 9] {
        let [constant, x, y, z, xy, yz, zx, zonal, sectoral] = self.0;
        [constant - zonal - sectoral, x, y, z, xy, yz, zx, 3.0 * zonal + sectoral, 2.0 * sectoral]
    }
}

impl Add for Harmonics {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|term| self.0[term] + other.0[term]))
    }
}

impl Mul<f32> for Harmonics {
    type Output = Self;

    fn mul(self, gain: f32) -> Self {
        Self(self.0.map(|term| term * gain))
    }
}

impl std::iter::Sum for Harmonics {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}
