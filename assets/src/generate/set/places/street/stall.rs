//! A barrow of fruit under a striped awning.

use glam::{Vec3, vec3};

use super::lantern;
use crate::generate::set::kit::joinery::boarding;
use crate::generate::set::kit::{DARK_WOOD, LINEN, PALE_WOOD, PAPER, STRAW};
use crate::generate::set::shapes::circle;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::Stuff;

pub fn build(s: &mut Stage, style: usize) {
    boarding(s, PALE_WOOD, [-0.9, 0.9], [0.3, 0.8], 0.42);
    s.block(PALE_WOOD, Vec3::Y * 0.78, [2.0, 0.05, 1.0]);
    s.block(DARK_WOOD, Vec3::Y * 0.3, [1.8, 0.48, 0.8]);
    for (x, z) in [(-0.92, -0.42), (0.92, -0.42), (-0.92, 0.42), (0.92, 0.42)] {
        s.rod(DARK_WOOD, vec3(x, 0.0, z), vec3(x, 2.15 - 0.3 * z, z), 0.055);
    }
    s.leaning(vec3(0.35, 0.36, 0.52), Vec3::Z, |s| {
        s.lathe(DARK_WOOD, Vec3::ZERO, 16, &[[0.36, -0.03], [0.36, 0.03], [0.3, 0.03], [0.3, -0.03]]);
        circle(10).skip(1).for_each(|out| s.rod(DARK_WOOD, Vec3::ZERO, out * 0.31, 0.028));
    });
    awning(s, style);
    for (index, x) in spread(-0.64, 0.64, 3).enumerate() {
        let fruit = Stuff::Gloss.hex([0xf08818, 0x88b030, 0xd02820, 0xe8c838][(index + style) % 4]);
        s.leaning(vec3(x, 0.88, 0.12), vec3(0.0, 1.0, 0.3), |s| {
            s.lathe(STRAW, Vec3::ZERO, 12, &[[0.2, -0.06], [0.3, 0.1], [0.28, 0.11], [0.0, 0.08]]);
            for (radius, y, count) in [(0.21, 0.13, 11), (0.115, 0.2, 6), (0.0, 0.27, 1)] {
                for out in circle(count).skip(1) {
                    s.lump(s.vary(fruit, 0.25), out * radius + Vec3::Y * y, Vec3::splat(0.062), 6, 0.0);
                }
            }
        });
    }
    lantern(s, PAPER, vec3(0.0, 1.66, 0.55), 0.13);
    s.lamp(vec3(0.0, 1.9, 1.5), super::WARM_GLOW * 1.2);
}

fn awning(s: &mut Stage, style: usize) {
    let dye = Stuff::Cloth.hex([0xc03024, 0x3060a0][style % 2]);
    for (stripe, left) in spread(-1.1, 0.9, 11).enumerate() {
        let cloth = if stripe % 2 == 0 { dye } else { LINEN };
        let x = |u: f32| left + 0.2 * u;
        s.sheet(cloth, [1, 4], |u, v| vec3(x(u), 1.98 + 0.42 * v * (0.6 + 0.4 * v), 0.75 - 1.3 * v));
        s.sheet(cloth, [4, 1], |u, v| vec3(x(u), 1.98 - (1.0 - v) * (0.1 + 0.26 * u * (1.0 - u)), 0.75));
    }
}
