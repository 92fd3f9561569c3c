//! A small square at night, from which a market street leads away under a gate.

mod shop;
mod stall;

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::gates::market_gate;
use crate::generate::set::kit::land::{CELL, terrain};
use crate::generate::set::kit::lanterns::paper_lantern;
use crate::generate::set::kit::wares::{barrel, jar};
use crate::generate::set::kit::{BLACK, DARK_WOOD, GOLD, GRANITE, PALE_WOOD, PAPER};
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const RED_PAPER: Paint = Stuff::Lantern.hex(0x802010);
const NEON: Paint = Stuff::Sign.hex(0x104038);
const WARM_GLOW: Vec3 = vec3(1.7, 1.0, 0.38);
const RED_GLOW: Vec3 = vec3(1.7, 0.5, 0.14);
/// The middles of the four lanterns nearest the ring.
const NEAR_LANTERNS: [Vec3; 4] =
    [vec3(-3.3, 2.2, -1.7), vec3(3.3, 2.2, -1.7), vec3(-2.4, 2.2, -4.6), vec3(2.4, 2.2, -4.6)];

pub fn build(s: &mut Stage) {
    ground(s);
    for (side, first) in [(-1.0, 0), (1.0, 3)] {
        let square = [(8.3, 2.9, 90.0), (7.85, -1.3, 78.0), (5.75, -4.8, 40.0)];
        let street = spread(-8.25, -29.25, 6).map(|z| (4.15, z, 90.0));
        for (index, (x, z, turn)) in square.into_iter().chain(street).enumerate() {
            s.at(vec3(side * x, 0.0, z), -side * turn, 1.0, |s| shop::build(s, first + index));
        }
    }
    s.at(Vec3::Z * -10.4, 0.0, 1.0, |s| {
        market_gate(s, PAPER);
        s.lamp(vec3(0.0, 2.9, 1.2), WARM_GLOW * 2.0);
        for x in [-2.75f32, -1.3, 1.3, 2.75] {
            lantern(s, RED_PAPER, vec3(x, if x.abs() > 2.0 { 1.75 } else { 2.6 }, 0.3), 0.24);
        }
    });
    for (z, height) in [(-6.4, 4.45), (-14.0, 3.3), (-17.5, 3.4), (-21.5, 3.4), (-26.0, 3.5)] {
        festoon(s, vec3(-4.0, height, z + 0.4), vec3(4.0, height, z - 0.4));
    }
    for side in [-1.0, 1.0] {
        festoon(s, vec3(side * 7.6, 3.7, -0.5), vec3(side * 4.0, 3.8, -6.0));
    }
    s.prop(|s| {
        NEAR_LANTERNS.into_iter().for_each(|middle| lantern_post(s, middle));
        for (x, z) in [(-4.5, -2.9), (-5.0, -2.4), (5.6, -1.2)] {
            barrel(s, PALE_WOOD, vec3(x, 0.0, z));
        }
        s.at(vec3(4.6, 0.0, -3.1), 0.0, 0.75, |s| jar(s, Stuff::Gloss.hex(0x8c5838)));
    });
    for (index, (x, z, turn)) in
        [(-2.9, -7.2, 40.0), (2.9, -7.6, -45.0), (-2.5, -14.5, 55.0), (2.5, -17.0, -55.0)].into_iter().enumerate()
    {
        s.at(vec3(x, 0.0, z), turn, 1.0, |s| stall::build(s, index));
    }
    for (x, index) in [(-4.2, 1), (0.0, 2), (4.2, 4)] {
        s.at(vec3(x, 0.0, -33.0), 0.0, 1.0, |s| shop::build(s, index));
    }
}

/// Its alpha is low in the hollows where rain gathers.
fn ground(s: &mut Stage) {
    let paint = Stuff::Ground.hex(0xccc8c4);
    s.retouch(
        |s| {
            s.pierce(|s| terrain(s, paint, |_| 0.0), |at| at.x.abs() > 9.3 || !(-7.5..6.0).contains(&at.z));
            s.sheet(paint, [20, 54], |u, v| vec3(20.0 * u - 10.0, 0.0, -16.0 - 54.0 * v) * CELL);
        },
        |vertex| {
            let at = vertex.position.xz();
            vertex.uvs = [at; 2];
            vertex.color.w = 0.1 + 0.9 * ramp(0.4, 0.6, patches(at * vec2(0.85, 1.0), 1.9, 23));
        },
    );
}

fn lantern(s: &mut Stage, paper: Paint, middle: Vec3, radius: f32) {
    paper_lantern(s, paper, middle, [radius, radius * 1.1]);
    s.lamp(middle, if paper.stuff == Stuff::Lantern { RED_GLOW } else { WARM_GLOW } * 30.0 * radius * radius);
}

fn festoon(s: &mut Stage, from: Vec3, to: Vec3) {
    s.tube(BLACK, [3, 14], |t| (droop(from, to, 0.5, t), 0.012));
    for (index, t) in spread(0.07, 0.93, 11).enumerate() {
        lantern(s, if index % 3 == 2 { PAPER } else { RED_PAPER }, droop(from, to, 0.5, t) - Vec3::Y * 0.27, 0.135);
    }
}

fn lantern_post(s: &mut Stage, middle: Vec3) {
    let foot = vec3(middle.x + 0.45 * middle.x.signum(), 0.0, middle.z);
    let arm = middle + Vec3::Y * 0.48;
    s.lathe(GRANITE, foot, 4, &[[0.26, 0.0], [0.24, 0.3], [0.16, 0.38], [0.0, 0.38]]);
    s.block(DARK_WOOD, foot, [0.11, arm.y + 0.22, 0.11]);
    s.beam(DARK_WOOD, arm.lerp(foot.with_y(arm.y), 1.4), arm.lerp(foot.with_y(arm.y), -0.25), [0.06, 0.08]);
    s.lathe(BLACK, foot.with_y(arm.y + 0.2), 4, &[[0.0, 0.0], [0.15, 0.0], [0.0, 0.12]]);
    paper_lantern(s, RED_PAPER, middle, [0.2, 0.26]);
    s.lathe(GOLD, middle - Vec3::Y * 0.6, 7, &[[0.035, 0.0], [0.02, 0.17], [0.005, 0.26]]);
    s.lamp(middle, RED_GLOW.midpoint(WARM_GLOW) * 3.2);
}
