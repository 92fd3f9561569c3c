//! One repeat of each surface. Grain and courses run along v.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::generate::noise::{fractal, hash, ramp, streaks};
use crate::generate::pattern::{Texel, set_in, tile};

pub const BOARD_WIDTH: f32 = 0.24;
pub const BOARDS_REPEAT: f32 = 8.0 * BOARD_WIDTH;
const JOINT_HEIGHT: f32 = -0.003;

fn flat(color: Vec3) -> Texel {
    Texel { color: color.min(Vec3::ONE), roughness: 1.0, height: 0.0 }
}

/// From 0 in late wood to 1 in early wood.
fn grain(uv: Vec2, seed: u32) -> f32 {
    let rings = (5.0 * streaks(uv, ivec2(10, 2), seed) + 0.5 * streaks(uv, ivec2(40, 12), seed) + 56.0 * uv.x).fract();
    let late = ramp(0.45, 0.9, rings) * ramp(1.0, 0.9, rings);
    0.28 * (1.0 - late) + 0.34 * streaks(uv, ivec2(128, 6), seed + 1) + 0.38 * streaks(uv, ivec2(20, 3), seed + 2)
}

pub fn wood(uv: Vec2) -> Texel {
    flat(vec3(0.42, 0.36, 0.3).lerp(Vec3::splat(1.05), grain(uv, 1)))
}

pub fn boards(uv: Vec2) -> Texel {
    let (board, across) = ((uv.x * 8.0) as u32, (uv.x * 8.0).fract());
    let (grain, wear) = (grain(uv, 3 * board), fractal(uv, 2, 4, 5));
    let color = vec3(0.46, 0.36, 0.28).lerp(Vec3::ONE, grain) * (0.85 + 0.2 * wear);
    let cupping = 0.0012 * across * (1.0 - across);
    let face = Texel { color, roughness: 0.26 + 0.2 * wear + 0.1 * (1.0 - grain), height: cupping + 0.00012 * grain };
    set_in(face, Texel { height: -0.0005, ..flat(Vec3::splat(0.1)) }, across.min(1.0 - across) / 0.035)
}

pub fn stone(uv: Vec2) -> Texel {
    let (mottle, grit, vein) = (fractal(uv, 2, 5, 1), fractal(uv, 6, 2, 2), fractal(uv, 2, 4, 9));
    let crack = ramp(0.012, 0.0, (vein + 0.06 * grit - 0.53).abs()) * ramp(0.55, 0.68, mottle);
    let (pit, flake) = (ramp(0.3, 0.15, grit), ramp(0.54, 0.57, vein));
    let color =
        vec3(0.6, 0.58, 0.53).lerp(Vec3::splat(0.95), ramp(0.25, 0.7, mottle)) * (0.82 + 0.25 * grit + 0.06 * flake);
    let height = 0.012 * mottle + 0.0011 * grit + 0.0009 * flake - 0.0012 * crack - 0.0006 * pit;
    Texel { height, roughness: 0.75 + 0.25 * grit, ..flat(color * (1.0 - 0.35 * crack - 0.15 * pit)) }
}

pub fn plaster(uv: Vec2) -> Texel {
    let stain = 0.75 * fractal(uv, 2, 5, 4) + 0.25 * streaks(uv, ivec2(28, 3), 5);
    flat(vec3(0.72, 0.68, 0.61).lerp(Vec3::splat(0.97), ramp(0.25, 0.62, stain)))
}

pub fn masonry(uv: Vec2) -> Texel {
    let ((chance, inset), mottle) = (tile(uv, ivec2(5, 10), 0.5), fractal(uv, 3, 5, 6));
    let face = vec3(0.6, 0.55, 0.48).lerp(Vec3::ONE, 0.5 * chance + 1.1 * mottle - 0.2);
    // The lower edge of each block is in its own shade.
    let shade = 1.0 - 0.18 * ramp(0.8, 1.0, (uv.y * 10.0).fract());
    set_in(flat(face * shade), flat(Vec3::splat(0.3)), (inset - 0.004 * mottle + 0.001) / 0.004)
}

pub fn tiles(uv: Vec2) -> Texel {
    let (chance, down) = (tile(uv, IVec2::splat(8), 0.0).0, (uv.y * 8.0).fract());
    let overlap = 0.3 + 0.7 * ramp(0.02, 0.28, down);
    flat(vec3(0.62, 0.6, 0.58).lerp(Vec3::ONE, chance) * overlap * (0.65 + 0.6 * fractal(uv, 2, 4, 8)))
}

pub fn bamboo(uv: Vec2) -> Texel {
    let from_node = (uv.y * 4.0).fract();
    let skin = vec3(0.62, 0.7, 0.55) * (0.7 + 0.35 * streaks(uv, ivec2(64, 4), 2) + 0.25 * (1.0 - from_node));
    let bloom = skin.lerp(vec3(1.0, 0.95, 1.0), ramp(0.2, 0.08, from_node));
    flat(bloom.lerp(vec3(0.22, 0.17, 0.1), ramp(0.07, 0.04, from_node)))
}

/// Overlapping leaves, each lit at its top.
pub fn foliage(uv: Vec2) -> Texel {
    const CELLS: i32 = 24;
    let at = uv * CELLS as f32;
    let leaves = (0..9).filter_map(|near| {
        let cell = at.as_ivec2() + ivec2(near % 3 - 1, near / 3 - 1);
        let random = |seed| hash(cell.rem_euclid(IVec2::splat(CELLS)), seed);
        let offset = at - cell.as_vec2() - vec2(random(1), random(2));
        let turned = Vec2::from_angle(6.0 * random(3)).rotate(offset);
        (turned.x.powi(2) + 1.5 * turned.y.abs() < 0.8).then(|| (0.4 + 0.55 * random(4)) * (1.0 - 0.25 * offset.y))
    });
    flat(Vec3::splat(leaves.fold(0.25, f32::max) * (0.6 + 0.8 * fractal(uv, 2, 2, 3))))
}

/// How much of a flame behind its middle shows through paper.
fn flame(uv: Vec2) -> f32 {
    ramp(0.68, 0.0, uv.distance(vec2(0.5, 0.54))) * (0.88 + 0.12 * fractal(uv, 3, 2, 1))
}

pub fn pale_paper(uv: Vec2) -> Texel {
    flat(vec3(0.2, 0.065, 0.01).lerp(vec3(1.0, 0.56, 0.17), flame(uv).powf(1.5)))
}

pub fn red_paper(uv: Vec2) -> Texel {
    let flame = flame(uv);
    flat(vec3(0.16 + 0.84 * flame.powi(3), 0.006 + 0.3 * flame.powi(6), 0.002 + 0.02 * flame.powi(6)))
}

pub fn mosaic(uv: Vec2) -> Texel {
    let ((chance, inset), mottle) = (tile(uv, IVec2::splat(32), 0.0), fractal(uv, 2, 3, 1));
    let glaze = vec3(0.55, 0.68, 0.75).lerp(Vec3::ONE, chance.sqrt()) * (0.85 + 0.25 * mottle);
    let face = Texel { roughness: 0.3, height: 0.002 * mottle, ..flat(glaze) };
    set_in(face, Texel { height: 0.0, ..flat(Vec3::splat(0.45)) }, inset / 0.003)
}

/// Ten courses of stones of uneven lengths.
pub fn flagstones(uv: Vec2) -> Texel {
    const STONES: i32 = 6;
    let (mottle, grit) = (fractal(uv, 3, 5, 2), fractal(uv, 7, 2, 3));
    let (course, down) = ((uv.y * 10.0) as i32, (uv.y * 10.0).fract());
    let along = (uv.x + hash(ivec2(course, 0), 1)) * STONES as f32;
    let joint = |index: i32| index as f32 + 0.55 * hash(ivec2(index.rem_euclid(STONES), course), 2);
    let index = along as i32 - i32::from(along < joint(along as i32));
    let inset = vec2((along - joint(index)).min(joint(index + 1) - along) / STONES as f32, down.min(1.0 - down) / 10.0);
    let rounded = 0.014 - (0.014 - inset).max(Vec2::ZERO).length() - 0.007 * mottle + 0.002;
    let chance = |seed| hash(ivec2(index.rem_euclid(STONES), course), seed);
    let color = vec3(0.72, 0.76, 0.82).lerp(vec3(0.9, 0.84, 0.76), chance(3))
        * (0.3 + 0.3 * chance(4) + 0.6 * mottle + 0.2 * grit);
    let height = 0.004 * mottle + 0.0003 * grit + 0.12 * rounded.max(0.0);
    let face = Texel { roughness: 0.22 + 0.35 * mottle, height, ..flat(color) };
    set_in(face, Texel { height: JOINT_HEIGHT, roughness: 0.5, color: Vec3::splat(0.16) }, rounded / 0.005)
}

/// Lower in the joints of flagstones, which flood first.
pub fn dryness(texel: Texel) -> f32 {
    0.75 + 0.25 * ramp(JOINT_HEIGHT, 0.001, texel.height)
}
