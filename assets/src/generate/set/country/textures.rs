//! One repeat of each surface of open country.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::generate::noise::{fractal, hash, ramp, streaks};
use crate::generate::pattern::{Texel, tile};

fn matt(color: Vec3, height: f32) -> Texel {
    Texel { color: color.min(Vec3::ONE), roughness: 1.0, height }
}

/// Level courses, each split into blocks and finely bedded at a slant of its own.
pub fn sandstone(uv: Vec2) -> Texel {
    const COURSES: i32 = 9;
    const BLOCKS: i32 = 5;
    let (mottle, grit) = (fractal(uv, 2, 4, 1), streaks(uv, IVec2::splat(150), 2));
    let level = uv.y + 0.05 * mottle;
    let down = level * COURSES as f32 + 0.9 * streaks(vec2(0.0, level), ivec2(1, COURSES), 3);
    let (course, down) = (down as i32 % COURSES, down.fract());
    let along = (uv.x + hash(ivec2(course, 0), 4) + 0.07 * mottle) * BLOCKS as f32;
    let (chance, along) = (hash(ivec2(along as i32 % BLOCKS, course), 5), along.fract());
    let slant = (course % 3 - 1) as f32 / 3.0;
    let bedding = streaks(vec2(uv.x, 3.0 * level + slant * uv.x * 1.5), ivec2(4, 24), 6);
    let worn = ramp(0.35, 0.7, streaks(uv, ivec2(4, 11), 7));
    let parting = ramp(0.09, 0.0, down.min(1.0 - down)) * worn;
    let joint = ramp(0.025, 0.0, along.min(1.0 - along)) * ramp(0.45, 0.6, mottle);
    let varnish = ramp(0.5, 0.9, streaks(uv, ivec2(36, 2), 8)) * (1.0 - worn);
    let color = vec3(0.74, 0.66, 0.62).lerp(Vec3::ONE, 0.35 * bedding + 0.3 * chance + 0.5 * mottle);
    let shade = (0.94 + 0.12 * grit) * (1.0 - 0.35 * parting.max(joint) - 0.2 * varnish);
    let relief = 0.04 * mottle + 0.0022 * chance + 0.0014 * bedding + 0.0008 * grit;
    matt(color * shade, relief - 0.004 * parting - 0.002 * joint)
}

/// Drifts whose ripples lie across u, and gravel between them.
pub fn sand(uv: Vec2) -> Texel {
    let (drift, grit) = (fractal(uv, 2, 3, 1), streaks(uv, IVec2::splat(230), 2));
    let rippled = ramp(0.4, 0.65, drift);
    let ripple = (TAU * (26.0 * uv.x + 2.2 * streaks(uv, ivec2(6, 9), 3))).sin() * rippled;
    let pebble = pebbles(uv, 56, 0.3 * (1.0 - rippled));
    let color = Vec3::splat(0.82 + 0.08 * drift + 0.1 * grit + 0.015 * ripple) * (1.0 - 0.25 * pebble);
    matt(color, 0.016 * drift + 0.0004 * ripple + 0.0003 * grit + 0.0016 * pebble)
}

pub fn dirt(uv: Vec2) -> Texel {
    let (clods, pebble) = (fractal(uv, 3, 4, 4), pebbles(uv, 30, 0.25));
    matt(Vec3::splat(0.66 + 0.4 * clods + 0.15 * pebble), 0.014 * clods + 0.003 * pebble)
}

/// Crusts of coral, pitted with polyps.
pub fn reef(uv: Vec2) -> Texel {
    let (crust, knobs, pits) = (fractal(uv, 2, 4, 8), fractal(uv, 4, 2, 3), pebbles(uv, 48, 0.8));
    let color = vec3(0.62, 0.5, 0.52).lerp(vec3(1.0, 1.0, 0.92), ramp(0.35, 0.6, crust));
    matt(color * (0.6 + 0.6 * knobs) * (1.0 - 0.4 * pits), 0.06 * crust + 0.03 * knobs - 0.004 * pits)
}

/// From 0 between them to 1 on top of one. A `share` of the cells have one.
fn pebbles(uv: Vec2, cells: i32, share: f32) -> f32 {
    let at = uv * cells as f32;
    let random = |seed| hash(at.as_ivec2(), seed);
    let distance = at.fract().distance(0.35 + 0.3 * vec2(random(1), random(2)));
    if random(3) < share { ramp(0.15 + 0.2 * random(4), 0.05, distance) } else { 0.0 }
}

/// Mud plaster, which has come off its bricks in places.
pub fn adobe(uv: Vec2) -> Texel {
    let (smear, grit) = (fractal(uv, 2, 4, 6), streaks(uv, IVec2::splat(110), 2));
    let (chance, inset) = tile(uv, ivec2(10, 24), 0.5);
    let (bare, brick) = (ramp(0.33, 0.29, smear), ramp(0.001, 0.006, inset));
    let plaster = 0.76 + 0.2 * smear + 0.06 * grit + 0.05 * streaks(uv, ivec2(30, 3), 3);
    let bricks = vec3(0.8, 0.72, 0.66) * (0.65 + brick * (0.25 + 0.2 * chance));
    matt(Vec3::splat(plaster).lerp(bricks, bare), 0.016 * smear + 0.0006 * grit + bare * (0.002 * brick - 0.004))
}

/// Tussocks of dry grass, too far off for blades to show.
pub fn dry_grass(uv: Vec2) -> Texel {
    let (tussocks, stalks) = (fractal(uv, 4, 3, 1), streaks(uv, ivec2(220, 70), 2));
    let light = ramp(0.15, 0.85, 0.6 * tussocks + 0.4 * stalks);
    matt(vec3(0.62, 0.58, 0.48).lerp(Vec3::splat(1.05), light), 0.0)
}

/// A round spray of leaves. Its height is 1 on a leaf, and 0 in the gaps.
pub fn spray(uv: Vec2) -> Texel {
    const CELLS: f32 = 11.0;
    let at = uv * CELLS;
    let leaves = (0..9).filter_map(|near| {
        let cell = at.as_ivec2() + ivec2(near % 3 - 1, near / 3 - 1);
        let random = |seed| hash(cell, seed);
        let middle = cell.as_vec2() + vec2(random(1), random(2));
        let out = middle / CELLS * 2.0 - 1.0;
        let turned = Vec2::from_angle(2.0 * random(3) - 1.0 - out.to_angle()).rotate(at - middle);
        let is_there = out.length() < 0.55 + 0.3 * random(5);
        (is_there && turned.x.powi(2) + 1.4 * turned.y.abs() < 0.62).then(|| 0.6 + 0.4 * random(4))
    });
    // Gaps have the leaves' mean colour, which smaller levels mix in.
    leaves.reduce(f32::max).map_or(matt(Vec3::splat(0.75), 0.0), |light| matt(Vec3::splat(light), 1.0))
}
