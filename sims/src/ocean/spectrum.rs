//! The height and the frequency of each wave that the cascades hold.

use std::f32::consts::{PI, TAU};

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::{OceanSettings, Spectrum};
use crate::{GRAVITY, STEP};

/// Frequencies are whole turns in so many steps, as in `evolve.wesl`, so that phases stay exact for ever.
const PERIOD: f32 = 65_536.0;

impl OceanSettings {
    fn speed(&self) -> f32 {
        self.wind.length().max(0.1)
    }

    /// In units of the wind's own length. Past the last, a sea has stopped growing.
    fn reach(&self) -> f32 {
        (self.fetch * GRAVITY / self.speed().powi(2)).clamp(10.0, 23_000.0)
    }

    /// That of the strongest waves in deep water, in radians a second.
    pub(super) fn peak(&self) -> f32 {
        GRAVITY / self.speed() * if self.spectrum == Spectrum::Jonswap { 22.0 / self.reach().cbrt() } else { 0.877 }
    }

    /// That of the strongest waves in deep water.
    pub(super) fn wavelength(&self) -> f32 {
        TAU * GRAVITY / self.peak().powi(2)
    }

    /// The side of each cascade in metres, the largest first. Their ratio is no simple fraction, so that they repeat
    /// together nowhere.
    pub fn sizes(&self) -> Vec3 {
        let size = self.size.unwrap_or((12.0 * self.wavelength()).clamp(20.0, 50_000.0));
        let ratio = (self.cells as f32 / 13.7).min(7.31);
        Vec3::new(size, size / ratio, size / (ratio * ratio))
    }

    /// The variance of height for each radian a second.
    fn density(&self, frequency: f32) -> f32 {
        let share = frequency / self.peak();
        let (scale, sharpening) = match self.spectrum {
            Spectrum::PiersonMoskowitz => (0.0081, 1.0),
            Spectrum::Jonswap => {
                let width = if share <= 1.0 { 0.07 } else { 0.09 };
                (0.076 * self.reach().powf(-0.22), 3.3f32.powf((-0.5 * ((share - 1.0) / width).powi(2)).exp()))
            }
        };
        // Kitaigorodskii's factor for shallow water.
        let felt = frequency * (self.depth / GRAVITY).sqrt();
        let shallow = if felt < 1.0 { felt * felt / 2.0 } else { 1.0 - (2.0 - felt).max(0.0).powi(2) / 2.0 };
        scale * GRAVITY * GRAVITY * frequency.powi(-5) * (-1.25 * share.powi(-4)).exp() * sharpening * shallow
    }

    /// The share for each radian of direction. The strongest waves keep closest to the wind.
    fn spreading(&self, frequency: f32, way: Vec2) -> f32 {
        let share = frequency / self.peak();
        let power = (10.0 * share.powf(if share < 1.0 { 5.0 } else { -2.5 })).max(1.2);
        let half_cosine = (0.5 + 0.5 * way.dot(self.wind.normalize_or(Vec2::X))).max(0.0);
        half_cosine.powf(power) * ((power + 0.25 + 1.0 / (32.0 * power + 8.0)) / (4.0 * PI)).sqrt()
    }

    /// For each cell of each cascade: half of the amplitude of its wave and of the opposite one, and their turns in a period.
    pub(super) fn waves(&self) -> Vec<[f32; 4]> {
        let (cells, sizes) = (self.cells as i32, self.sizes());
        // A cascade hands over where its waves are four cells long, and the last goes on to three.
        let ends = Vec3::new(0.25, 0.25, 0.33) * cells as f32 * TAU / sizes;
        let wave = |index: i32| {
            let (cascade, at) = ((index / (cells * cells)) as usize, IVec2::new(index % cells, index / cells % cells));
            let spacing = TAU / sizes[cascade];
            let (way, number) = (((at + cells / 2) % cells - cells / 2).as_vec2() * spacing).normalize_and_length();
            if number <= cascade.checked_sub(1).map_or(0.0, |larger| ends[larger]) || number > ends[cascade] {
                return [0.0; 4];
            }
            let depth = (number * self.depth).min(20.0);
            let frequency = (GRAVITY * number * depth.tanh()).sqrt();
            let rise = GRAVITY * (depth.tanh() + depth / depth.cosh().powi(2)) / (2.0 * frequency);
            let variance = self.density(frequency) * rise / number * spacing * spacing;
            let [with, against] = [way, -way].map(|own| (variance * self.spreading(frequency, own) / 2.0).sqrt());
            [with, against, (frequency / TAU * STEP * PERIOD).round(), 0.0]
        };
        (0..3 * cells * cells).into_par_iter().map(wave).collect()
    }
}
