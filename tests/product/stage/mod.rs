//! The techniques of the stages, against closed forms and plain references; then the stages themselves.

mod bouts;
mod cloth;
mod fog;
mod materials;
mod particles;
mod puddles;
mod shadows;
mod snow;

use diptych::assets::{Capsule, Field};
use diptych::glam::Vec3;
use diptych::hal::{Frame, Gpu};
use diptych::sims::Body;

use crate::support::{light_of, pixels, scene};

/// Looks straight down on the origin, at 64 pixels to the metre with +x to the right.
const FROM_ABOVE: [&str; 2] = ["size=[128, 128]", "camera={ position = [0, 9, 0], look_at = [0, 0, 0], height = 2 }"];
/// A sun of π lux, under which a white surface that faces it gives 1.
const WHITE_SUN: &str = "sun={ illuminance = 3.14159, color = [1, 1, 1], azimuth = 0, elevation = 0 }";
const MATT: &str = "{ color = [1, 1, 1], roughness = 1, specular = 0 }";

/// The light of a scene with the simple model, after changes in groups.
fn shot(gpu: &mut Gpu, changes: &[&[&str]]) -> Field {
    light_of(gpu, &scene(&[&["shading=simple"], &changes.concat()[..]].concat()))
}

fn greens(light: &Field) -> Vec<f32> {
    pixels(light).map(|pixel| pixel.y).collect()
}

fn row(light: &Field, y: usize) -> Vec<f32> {
    greens(light)[y * light.shape[1]..][..light.shape[1]].to_vec()
}

fn column(light: &Field, x: usize) -> Vec<f32> {
    greens(light).into_iter().skip(x).step_by(light.shape[1]).collect()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    assert!(a.len() == b.len() && a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).fold(0.0, |gap, (a, b)| (a - b).abs().max(gap))
}

fn ball(center: Vec3, radius: f32, velocity: Vec3) -> Body {
    Body { capsule: Capsule { ends: [center; 2], radius }, velocities: [velocity; 2] }
}

fn run(gpu: &mut Gpu, steps: u32, mut step: impl FnMut(&mut Frame)) {
    for _ in 0..steps {
        let mut frame = gpu.frame();
        step(&mut frame);
        frame.submit().unwrap();
    }
}
