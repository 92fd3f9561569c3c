//! Rocks that stand alone, each a closed solid.

use std::f32::consts::PI;

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::mesa::{PALE_ROCK, RED_ROCK, SAND, SHALE};
use crate::generate::noise::{patches, ramp};
use crate::generate::set::facets::Shell;
use crate::generate::set::stage::{Stage, polar};
use crate::generate::set::stuff::{Paint, Stuff};

/// A ball that planes have cut down to a block, partly sunk in the ground. `size` is about its radius.
pub fn fallen_block(s: &mut Stage, stone: Paint, base: Vec3, size: f32, sides: usize) {
    let cuts: Vec<_> = (0..14).map(|_| (s.jitter().normalize_or(Vec3::Y), s.between(0.55, 0.85))).collect();
    let (radii, stone) = (size * (vec3(1.25, 0.95, 1.05) + 0.2 * s.jitter()), s.vary(stone, 0.18));
    let (rows, turn) = ((sides * 2 / 3).max(3), s.between(0.0, 360.0));
    let point = |index: usize| {
        let (row, side) = (index / sides, index % sides);
        let (level, down) = (PI * row as f32 / rows as f32).sin_cos();
        let level = if row == rows { 0.0 } else { level };
        let out = polar(turn - 360.0 * (side as f32 + 0.35 * row as f32) / sides as f32, level).with_y(-down);
        let reach = cuts.iter().map(|&(normal, depth)| depth / out.dot(normal).max(depth)).fold(1.0, f32::min);
        let at = base + (out * reach + 0.16 * Vec3::Y) * radii;
        let band = patches(vec2(at.y + 0.2 * at.x, turn), 0.25 * size, 3);
        (at, stone.tint * (0.72 + 0.4 * band + 0.2 * out.y))
    };
    let shell = Shell::of_rings(sides, (0..sides * (rows + 1)).map(point).collect());
    s.shell(&shell, if sides > 6 { 38.0 } else { 60.0 }, |_, _| stone.stuff);
}

/// A spire of soft rock under a hard cap.
pub fn hoodoo(s: &mut Stage, base: Vec3, height: f32, girth: f32) {
    const SIDES: usize = 12;
    let profile = [
        (0.0, -0.12, SAND),
        (2.9, -0.12, SAND),
        (1.9, 0.04, SAND.toward(RED_ROCK, 0.6)),
        (1.3, 0.15, RED_ROCK),
        (1.2, 0.27, RED_ROCK),
        (1.0, 0.28, SHALE),
        (0.92, 0.33, SHALE),
        (1.1, 0.345, RED_ROCK),
        (1.08, 0.45, RED_ROCK),
        (0.85, 0.54, RED_ROCK),
        (0.7, 0.555, SHALE),
        (0.68, 0.59, SHALE),
        (0.85, 0.605, PALE_ROCK),
        (0.8, 0.66, PALE_ROCK),
        (0.66, 0.68, RED_ROCK),
        (0.55, 0.78, RED_ROCK),
        (0.42, 0.86, SHALE),
        (0.95, 0.875, PALE_ROCK.times(0.7)),
        (1.05, 0.93, PALE_ROCK),
        (0.7, 0.985, PALE_ROCK),
        (0.0, 1.0, PALE_ROCK),
    ];
    let (shift, lean, sag) = (s.jitter().xy() * 90.0, s.jitter().with_y(0.0) * 0.5 * girth, s.between(-0.35, 0.35));
    let ring = |(radius, t, paint): (f32, f32, Paint)| {
        let t = t + sag * t * (1.0 - t);
        (0..SIDES).map(move |side| {
            let out = polar(-360.0 * side as f32 / SIDES as f32, 1.0);
            let swell = 0.4 + 1.2 * patches(out.xz() + shift + 2.2 * t, 0.9, 4);
            let tilt = 0.25 * radius * out.dot(lean) * ramp(0.0, 0.4, t);
            (base + out * radius * girth * swell + lean * t * t + Vec3::Y * (height * t + tilt), paint.tint)
        })
    };
    s.shell(&Shell::of_rings(SIDES, profile.into_iter().flat_map(ring).collect()), 35.0, |_, _| Stuff::Stone);
}
