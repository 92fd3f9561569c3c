//! The painted sky.

use diptych_assets::generate::ramp;
use glam::{Vec3, vec3};

/// By the sine of the sun's elevation: overhead, the horizon away from the sun and toward it, and the sun's or the moon's light.
const PALETTES: [(f32, [Vec3; 4]); 5] = [
    (-0.25, [vec3(0.008, 0.014, 0.06), vec3(0.03, 0.06, 0.16), vec3(0.03, 0.06, 0.16), vec3(0.25, 0.36, 0.7)]),
    (-0.08, [vec3(0.03, 0.04, 0.18), vec3(0.16, 0.1, 0.3), vec3(0.6, 0.2, 0.26), vec3(0.9, 0.35, 0.4)]),
    (0.04, [vec3(0.1, 0.14, 0.44), vec3(0.75, 0.38, 0.48), vec3(1.1, 0.5, 0.14), vec3(2.8, 1.2, 0.5)]),
    (0.22, [vec3(0.08, 0.28, 0.72), vec3(0.6, 0.72, 0.8), vec3(0.98, 0.82, 0.52), vec3(3.2, 2.6, 1.8)]),
    (0.45, [vec3(0.04, 0.26, 0.85), vec3(0.42, 0.78, 0.95), vec3(0.55, 0.85, 0.95), vec3(3.2, 3.05, 2.8)]),
];
const BANDS: f32 = 6.0;

fn palette(sun: f32) -> [Vec3; 4] {
    PALETTES.windows(2).fold(PALETTES[0].1, |own, pair| {
        std::array::from_fn(|index| own[index].lerp(pair[1].1[index], ramp(pair[0].0, pair[1].0, sun)))
    })
}

/// From the sines of the sun's elevation and of its own, and the cosine of the angle round from the sun.
pub fn sky(sun: f32, sine: f32, round: f32) -> Vec3 {
    let ([overhead, away, toward, _], low) = (palette(sun), BANDS * (1.0 - sine.max(0.0)).powi(4));
    let banded = (low.floor() + ramp(0.2, 0.8, low.fract())) / BANDS;
    overhead.lerp(away.lerp(toward, ramp(-0.4, 1.0, round)), banded)
}

pub fn sunlight(sun: f32) -> Vec3 {
    palette(sun)[3]
}
