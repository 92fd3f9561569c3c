//! The walled garden, in autumn.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{BACK, HALF_WIDTH, VERANDA};
use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::joinery::{garden_wall, storey};
use crate::generate::set::kit::land::{boulder, range, terrain};
use crate::generate::set::kit::lanterns::stone_lantern;
use crate::generate::set::kit::plants::{LAUREL, MAPLE, Sprig, tuft};
use crate::generate::set::kit::roof::{Roof, TEMPLE};
use crate::generate::set::kit::{DARK_WOOD, GRANITE, MOSS, PAPER, trees};
use crate::generate::set::stage::{Stage, blend, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const RED: [Paint; 2] = [Stuff::Leaves.hex(0x7c140e), Stuff::Leaves.hex(0xe4481c)];
const AMBER: [Paint; 2] = [Stuff::Leaves.hex(0xa8440e), Stuff::Leaves.hex(0xf0a828)];
const GREEN: [Paint; 2] = [Stuff::Leaves.hex(0x2c4820), Stuff::Leaves.hex(0x7c9838)];
const HAZY: [Paint; 2] = [Stuff::Leaves.hex(0x40584c), Stuff::Leaves.hex(0x7c9060)];

/// From 0 on the gravel walk to 1 on the banks of moss.
fn bank(at: Vec2) -> f32 {
    let walk = 0.9 * (0.5 * at.y).sin();
    ramp(0.9, 2.2, (at.x - walk).abs() + 2.0 * patches(at, 2.0, 5) - 1.0) * ramp(7.5, 9.0, at.abs().max_element())
}

fn ground(x: f32, z: f32) -> Vec3 {
    vec3(x, -0.3 + bank(vec2(x, z)) * (0.1 + 0.5 * patches(vec2(x, z), 2.5, 6)), z)
}

pub fn build(s: &mut Stage) {
    let is_indoors = |at: Vec3| at.x.abs() < HALF_WIDTH && at.z > BACK - VERANDA || at.x > HALF_WIDTH && at.z > BACK;
    s.retouch(
        |s| s.pierce(|s| terrain(s, Stuff::Plaster.hex(0xd0c8b4), |at| ground(at.x, at.y).y), is_indoors),
        |vertex| blend(vertex, MOSS, ramp(0.05, 0.35, bank(vertex.position.xz()))),
    );
    for z in spread(-8.0, -17.0, 11) {
        s.lump(GRANITE.times(0.7), ground(0.9 * (0.5 * z).sin(), z), vec3(0.45, 0.07, 0.32), 10, 0.25);
    }
    let maples =
        [(-2.9, -10.6, 1.0, RED), (3.7, -11.4, 1.05, RED), (-5.6, -15.0, 1.2, AMBER), (6.0, -16.0, 1.1, AMBER)];
    for (x, z, scale, colors) in maples {
        s.at(ground(x, z), 0.0, scale, |s| trees::spreading(s, MAPLE, colors, if z > -12.0 { 125 } else { 62 }));
    }
    for (x, z, colors) in [(-11.0, -3.6, RED), (-10.5, -9.5, AMBER), (9.5, -11.0, RED)] {
        s.at(ground(x, z), 0.0, 1.0, |s| trees::spreading(s, Sprig { length: 0.21, ..MAPLE }, colors, 20));
    }
    s.at(ground(1.9, -9.3), 15.0, 0.95, |s| stone_lantern(s, GRANITE, None));
    s.at(ground(-1.7, -14.5), 0.0, 0.9, |s| stone_lantern(s, GRANITE, None));
    for (x, z, size) in [(-2.2, -9.0, 0.55), (-1.5, -9.5, 0.3), (3.2, -9.2, 0.45), (2.3, -13.0, 0.7), (-9.5, -5.5, 0.7)]
    {
        boulder(s, GRANITE.times(0.7), MOSS, ground(x, z), size);
        for _ in 0..4 {
            tuft(s, GREEN[1], ground(x + s.between(-0.8, 0.8), z + s.between(0.2, 0.7)), 0.45, 14);
        }
    }
    for (x, z, size) in [
        (-3.7, -9.2, 0.6),
        (4.3, -9.6, 0.7),
        (-3.2, -13.0, 0.8),
        (3.9, -14.0, 0.9),
        (-6.0, -10.0, 0.8),
        (6.8, -11.0, 0.8),
        (-9.2, -2.0, 0.7),
        (-12.5, -7.0, 1.0),
    ] {
        LAUREL.shrub(s, GREEN, ground(x, z) + Vec3::Y * size * 0.3, vec3(1.0, 0.7, 1.0) * size, 170);
    }
    enclosure(s);
    beyond(s);
}

fn enclosure(s: &mut Stage) {
    for side in [-1.0, 1.0] {
        s.at(vec3(side * 8.8, -0.2, -18.5), 0.0, 1.0, |s| garden_wall(s, 14.4, 1.9));
    }
    s.at(vec3(-16.0, -0.2, -8.5), 90.0, 1.0, |s| garden_wall(s, 20.0, 1.9));
    s.at(vec3(16.0, -0.2, -14.5), -90.0, 1.0, |s| garden_wall(s, 8.0, 1.9));
    s.at(vec3(0.0, -0.3, -18.5), 0.0, 1.0, |s| {
        storey(s, DARK_WOOD, [1.6, 0.7], 2.7, PAPER);
        s.at(Vec3::Y * 2.7, 0.0, 1.0, |s| Roof { half: [2.7, 1.6], rise: 1.15, ..TEMPLE }.build(s));
    });
}

fn beyond(s: &mut Stage) {
    for degrees in spread(-75.0, 45.0, 13).filter(|degrees| degrees.abs() > 9.0) {
        let colors = [0, 1].map(|shade| s.pick(&[HAZY, HAZY, AMBER])[shade].toward(HAZY[shade], 0.5));
        s.at(polar(degrees, s.between(25.0, 30.0)), 0.0, s.between(0.8, 1.15), |s| trees::woodland(s, colors, 20));
    }
    range(s, [0x889c88, 0x98a8b0].map(|hex| Stuff::Foliage.hex(hex)), 58.0, 13.0, 3);
}
