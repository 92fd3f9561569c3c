//! Seeded noise from integer hashes, so that it is the same on every machine.

use glam::{IVec2, Vec2};

/// A value from 0 to 1 that looks random in its three arguments.
pub fn hash(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x8da6_b343) ^ (cell.y as u32).wrapping_mul(0xd816_3841);
    bits = bits.wrapping_add(seed.wrapping_mul(0xcb1a_b31f).wrapping_add(0x9e37_79b9));
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    ((bits ^ bits >> 16) >> 8) as f32 / (1 << 24) as f32
}

/// Octaves of value noise, from 0 to 1, that repeat with a period of 1. The first has `2^first` cells a side.
pub fn fractal(at: Vec2, first: u32, octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut total, mut weight) = (0.0, 0.0, 1.0);
    for octave in first..first + octaves {
        // Shifted, so that the octaves' lattices do not line up.
        let (scaled, wrap) = (at * (1 << octave) as f32 + 0.37 * octave as f32, (1 << octave) - 1);
        let (cell, t) = (scaled.floor().as_ivec2(), scaled.fract_gl());
        let t = t * t * (3.0 - 2.0 * t);
        let corner = |x, y| hash((cell + IVec2::new(x, y)) & wrap, seed + octave);
        let row = |y| corner(0, y) * (1.0 - t.x) + corner(1, y) * t.x;
        sum += weight * (row(0) * (1.0 - t.y) + row(1) * t.y);
        total += weight;
        weight *= 0.58;
    }
    sum / total
}

/// Value noise, from 0 to 1, that repeats with a period of 1 and has this many cells along each axis.
pub(super) fn streaks(at: Vec2, cells: IVec2, seed: u32) -> f32 {
    let scaled = at * cells.as_vec2();
    let (cell, t) = (scaled.floor().as_ivec2(), scaled.fract_gl());
    let t = t * t * (3.0 - 2.0 * t);
    let corner = |x, y| hash((cell + IVec2::new(x, y)).rem_euclid(cells), seed);
    let row = |y| corner(0, y) * (1.0 - t.x) + corner(1, y) * t.x;
    row(0) * (1.0 - t.y) + row(1) * t.y
}

/// Noise from 0 to 1 over open country, whose largest features are about `size` across.
pub(super) fn patches(at: Vec2, size: f32, seed: u32) -> f32 {
    fractal(at / (256.0 * size), 8, 3, seed)
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lesser.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
