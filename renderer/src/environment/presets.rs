//! The procedural environments. Their light is scaled so that an exposure of 0 stops suits their own suns.

use diptych_assets::generate::{fractal, ramp};
use diptych_assets::{Color, HdrImage};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec3};

use super::{SkyPreset, panorama};
use crate::{Light, LightKind};

const KEY_LIGHT: Vec3 = vec3(0.64, 0.7, 0.3);

impl SkyPreset {
    pub(crate) fn sun(self) -> Light {
        let (toward, color, intensity) = match self {
            Self::Day => (vec3(0.7, 0.64, 0.26), Color::linear(1.0, 0.93, 0.82), 3.5),
            Self::Studio => (KEY_LIGHT, Color::linear(1.0, 0.97, 0.93), 2.3),
            Self::Misty => (vec3(0.7, 0.4, -0.5), Color::linear(1.0, 0.88, 0.7), 4.0),
            Self::Night => (vec3(-0.5, 0.7, -0.3), Color::linear(0.55, 0.7, 1.0), 0.5),
        };
        Light { kind: LightKind::Directional, direction: -toward.normalize(), color, intensity, ..Light::default() }
    }

    /// The sky around a sun, without the sun itself.
    pub(super) fn panorama(self, sun: &Light, width: u32) -> HdrImage {
        let (size, brightness) = (UVec2::new(width, width / 2), sun.intensity / self.sun().intensity);
        HdrImage::from_fn(size, |at| {
            let direction = panorama::direction(size, at);
            match self {
                Self::Day => day(direction, -sun.direction, sun.color.0) * brightness,
                Self::Studio => studio(direction) * brightness,
                Self::Misty => clouded(direction, sun, vec3(0.36, 0.43, 0.45), vec3(0.17, 0.26, 0.36)) * brightness,
                Self::Night => clouded(direction, sun, vec3(0.06, 0.062, 0.1), vec3(0.025, 0.04, 0.085)) * brightness,
            }
        })
    }
}

fn day(direction: Vec3, toward_sun: Vec3, sunlight: Vec3) -> Vec3 {
    let (height, nearness) = (direction.y.max(0.0), direction.dot(toward_sun).max(0.0));
    let dusk = 1.0 - ramp(0.0, 0.5, toward_sun.y);
    let haze = vec3(0.5, 0.6, 0.72).lerp(vec3(0.95, 0.58, 0.32), dusk * (0.25 + 0.75 * nearness * nearness));
    let blue = vec3(0.075, 0.19, 0.5) * (1.0 - 0.35 * dusk);
    let halo = sunlight * (0.22 * nearness.powi(6) + 0.7 * nearness.powi(90) + 4.0 * nearness.powi(1500));
    let clear = blue.lerp(haze, (1.0 - height).powi(5)) + halo;
    if direction.y < 0.0 {
        let earth = vec3(0.36, 0.31, 0.23) * (0.4 + sunlight * 1.1 * toward_sun.y.max(0.0));
        return clear.lerp(earth, ramp(0.0, 0.22, -direction.y));
    }
    let density = |shift: Vec2| fractal((direction.xz() / (height + 0.14) + shift) / 9.0, 3, 5, 3);
    let here = density(Vec2::ZERO);
    let cover = ramp(0.53, 0.72, here) * ramp(0.0, 0.16, height);
    if cover == 0.0 {
        return clear;
    }
    // A cloud is lit on the side where it thins toward the sun.
    let lit = ramp(-0.07, 0.06, here - density(toward_sun.xz() * 0.12));
    clear.lerp(haze * 0.75 + sunlight * (0.08 + 0.5 * lit) + halo, 0.9 * cover)
}

fn clouded(direction: Vec3, sun: &Light, horizon: Vec3, zenith: Vec3) -> Vec3 {
    let (height, nearness) = (direction.y.max(0.0), direction.dot(-sun.direction).max(0.0));
    let billows = fractal(direction.xz() / (height + 0.25) / 6.0, 2, 5, 3) - 0.5;
    let cloud = horizon.lerp(zenith, ramp(0.0, 0.6, height)) * (1.0 + billows * ramp(0.03, 0.3, height));
    let glow = sun.color.0 * horizon.y * (0.7 * nearness.powi(8) + 2.5 * nearness.powi(120));
    (cloud + glow).lerp(horizon * 0.4, ramp(0.02, 0.4, -direction.y))
}

fn studio(direction: Vec3) -> Vec3 {
    // Where each box is, the tangents of its half width and height, and its light. All hang high enough to stay out of
    // the picture of a camera that looks level or down.
    let boxes = [
        (KEY_LIGHT, Vec2::new(0.4, 0.3), vec3(2.4, 2.3, 2.15)),
        (vec3(-0.4, 0.62, 0.7), Vec2::new(0.5, 0.25), vec3(1.9, 2.0, 2.2)),
        (vec3(-0.45, 0.6, -0.7), Vec2::new(0.55, 0.16), vec3(2.6, 2.8, 3.1)),
    ];
    let glow = boxes.map(|(toward, extent, light)| {
        let out = toward.normalize();
        let right = Vec3::Y.cross(out).normalize();
        let across =
            Vec2::new(direction.dot(right), direction.dot(out.cross(right))).abs() / direction.dot(out).max(1e-3);
        light
            * ramp(1.1, 0.8, across.x / extent.x)
            * ramp(1.1, 0.8, across.y / extent.y)
            * f32::from(direction.dot(out) > 0.0)
    });
    let room = vec3(0.17, 0.175, 0.19) * (1.0 + 0.9 * direction.y * direction.y);
    room + glow.iter().sum::<Vec3>()
}
