//! The tools that the fighters are modelled with. Lengths are in centimetres.

mod clay;
mod folds;
mod loft;
mod nets;
mod shade;
mod surface;
mod unwrap;

pub use crate::generate::ramp;
pub use clay::Clay;
pub use folds::Drape;
use glam::{IVec2, Vec3};
pub use loft::{Strand, hoop, spline};
pub use shade::occlude;
pub use surface::Surface;

use crate::Color;
use crate::generate::hash;

/// 1 at 0, falling smoothly to nothing at ±1.
pub fn bell(at: f32) -> f32 {
    (1.0 - at * at).max(0.0).powi(2)
}

/// The line through points that are sorted by their first number, held level beyond its ends.
pub fn graph(points: &[[f32; 2]], at: f32) -> f32 {
    let next = points.partition_point(|point| point[0] < at).clamp(1, points.len() - 1);
    let ([x0, y0], [x1, y1]) = (points[next - 1], points[next]);
    y0 + (y1 - y0) * ((at - x0) / (x1 - x0)).clamp(0.0, 1.0)
}

/// From -1 to 1.
pub fn jitter(index: usize, seed: u32) -> f32 {
    2.0 * hash(IVec2::new(index as i32, 0), seed) - 1.0
}

pub fn srgb(hex: u32) -> Vec3 {
    Color::srgb(hex).0
}

/// The same point on the left side.
pub fn left(point: Vec3) -> Vec3 {
    point.with_x(point.x.abs())
}
