//! Sheets of cloud, as `layers.wesl` reads them.

use std::f32::consts::PI;

use diptych_assets::generate::ramp;
use diptych_hal::block;
use glam::{DVec2, Mat2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Drift;
use super::settings::Sheet;

/// The clouds along a side of the noise, about.
const CLOUDS: f32 = 8.0;
/// The share of a cloud that the flow carries a picture by, before another takes over from it.
const CARRIED: f32 = 0.35;

block! {
    pub struct Layer {
        to_noise: Vec4,
        offset: Vec2,
        churn: Vec2,
        light: Vec3,
        height: f32,
        threshold: f32,
        density: f32,
        cycle: f32,
        carried: f32,
    }
}

/// Without a whole number of repeats, so that it stays precise for ever.
pub fn wrapped(repeats: DVec2) -> Vec2 {
    (repeats - repeats.floor()).as_vec2()
}

impl Sheet {
    /// `light` is what shines on it.
    pub fn layer(&self, eye: Vec3, wind: Vec2, drift: Drift, light: Vec3) -> Layer {
        let way = drift.way.unwrap_or(wind).normalize_or(Vec2::X);
        let to_noise = Mat2::from_cols(way / self.stretch, way.perp()).transpose() / (CLOUDS * self.size);
        let place = eye.xz().as_dvec2() - drift.blown * f64::from(self.drift);
        let cycles = drift.age * f64::from(self.flow / (CARRIED * self.size));
        // The noise is about normal, and the logistic curve is close to its integral.
        let cover = self.cover.clamp(1e-3, 0.9995);
        Layer {
            to_noise: to_noise.to_cols_array().into(),
            offset: wrapped(to_noise.as_dmat2() * place + f64::from(self.altitude) * DVec2::new(0.37e-3, 0.61e-3)),
            churn: wrapped(cycles * DVec2::new(0.011, 0.007)),
            light,
            height: self.altitude - eye.y,
            threshold: ((1.0 - cover) / cover).ln() / 1.7,
            density: self.density,
            cycle: cycles.fract() as f32,
            carried: if self.flow > 0.0 { CARRIED * self.size } else { 0.0 },
        }
    }

    fn opacity(&self) -> f32 {
        1.0 - (-0.6 * self.density).exp()
    }

    /// The share of the sun that it leaves. Scattered clouds are taken never to stand before it.
    pub fn openness(&self) -> f32 {
        1.0 - self.opacity() * ramp(0.55, 1.0, self.cover)
    }

    /// What it makes of the sky's light, on the whole.
    pub fn veiled(&self, sky: Vec3, light: Vec3, ambient: Vec3) -> Vec3 {
        let own = 0.8 * ambient + light * (0.42 - 0.24 * self.cover * self.opacity()) / PI;
        sky.lerp(own, self.cover * self.opacity())
    }
}
