//! The ready-made light functions. Each repeats across its edges.

use std::f32::consts::{PI, TAU};

use diptych_assets::generate::{fractal, hash, ramp};
use diptych_assets::{Image, linear_to_srgb};
use glam::{IVec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::FunctionKind;

const CAUSTIC_FRAMES: usize = 24;
/// The brightest that caustics get, over their mean.
const CAUSTIC_PEAK: f32 = 6.0;
/// The crests of each ripple across the picture, along each axis.
const RIPPLES: [[i32; 2]; 9] = [[3, 1], [-1, 3], [2, -3], [4, 2], [-4, 3], [1, 5], [6, -1], [-5, -4], [3, 7]];

/// The frames of a kind that is generated.
pub fn count(kind: FunctionKind) -> Option<usize> {
    match kind {
        FunctionKind::Picture => None,
        FunctionKind::Caustics => Some(CAUSTIC_FRAMES),
        FunctionKind::Clouds | FunctionKind::Sky | FunctionKind::Beacon => Some(1),
    }
}

/// With what their white stands for.
pub fn frames(kind: FunctionKind, side: u32) -> (Vec<Image>, f32) {
    let across = |at: UVec2| (at.as_vec2() + 0.5) / side as f32;
    match kind {
        FunctionKind::Caustics => {
            let frame = |index| {
                let focus = caustics(side, index as f32 / CAUSTIC_FRAMES as f32);
                grey(side, |at| focus[(at.y * side + at.x) as usize] / CAUSTIC_PEAK)
            };
            ((0..CAUSTIC_FRAMES).into_par_iter().map(frame).collect(), CAUSTIC_PEAK)
        }
        FunctionKind::Beacon => {
            let beams = |uv: Vec2| ((TAU * uv.x).cos().abs() * (PI * uv.y).sin().powf(0.25)).powi(24);
            (vec![grey(side, |at| beams(across(at)))], 1.0)
        }
        // The sky draws over it.
        FunctionKind::Sky => (vec![grey(side, |_| 1.0)], 1.0),
        _ => (vec![grey(side, |at| ramp(0.43, 0.56, fractal(across(at), 2, 5, 7)))], 1.0),
    }
}

fn grey(side: u32, light: impl Fn(UVec2) -> f32 + Sync) -> Image {
    Image::from_fn(UVec2::splat(side), |at| Vec3::splat(linear_to_srgb(light(at).min(1.0))).extend(1.0))
}

/// Bends an even rain of rays by ripples that repeat after a `time` of 1, and counts where they land.
fn caustics(side: u32, time: f32) -> Vec<f32> {
    let (rays, mut landed) = (2 * side as i32, vec![0.0; (side * side) as usize]);
    let wave: Vec<_> = (0..rays).map(|step| (TAU * step as f32 / rays as f32).sin()).collect();
    let ripples = RIPPLES.map(IVec2::from).map(|crests| {
        let phase = hash(crests, 3) + time * (crests.as_vec2().length() / 3.0).round();
        (
            crests,
            (phase * rays as f32) as i32,
            crests.as_vec2() * (0.074 * side as f32 / crests.length_squared() as f32),
        )
    });
    for ray in (0..rays).flat_map(|y| (0..rays).map(move |x| IVec2::new(x, y))) {
        let bend = ripples
            .iter()
            .map(|&(crests, phase, most)| most * wave[(crests.dot(ray) + phase).rem_euclid(rays) as usize]);
        let at = ray.as_vec2() / 2.0 + bend.sum::<Vec2>();
        for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|own| at.floor().as_ivec2() + own) {
            let texel = corner.rem_euclid(IVec2::splat(side as i32));
            landed[(texel.y * side as i32 + texel.x) as usize] +=
                (1.0 - (corner.as_vec2() - at).abs()).element_product() / 4.0;
        }
    }
    landed
}
