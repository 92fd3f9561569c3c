//! The forecourt of a ruined temple, which bamboo has closed in on.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::joinery::{pagoda, stairs};
use crate::generate::set::kit::land::{boulder, range, terrain};
use crate::generate::set::kit::lanterns::stone_lantern;
use crate::generate::set::kit::paving::slab;
use crate::generate::set::kit::plants::{fern, tuft};
use crate::generate::set::kit::roof::{Roof, TEMPLE};
use crate::generate::set::kit::statues::{buddha, jizo};
use crate::generate::set::kit::trees::bamboo;
use crate::generate::set::kit::{MOSS, classical};
use crate::generate::set::stage::{Stage, blend, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const STONE: Paint = Stuff::Stone.hex(0xa8a898);
const FERN: Paint = Stuff::Leaves.hex(0x5c8c34);
const LEAVES: [Paint; 2] = [Stuff::Leaves.hex(0x3c6428), Stuff::Leaves.hex(0x9cb848)];
const TERRACE: f32 = 0.8;
const PAGODA: Vec3 = vec3(3.6, TERRACE, -21.0);

/// How far a point is outside the paving, which a path continues to the stairs.
fn off_paving(at: Vec2) -> f32 {
    let court = (at - vec2(0.0, -0.4)).length() - 5.4;
    let path = (at.x - path(at.y)).abs().max(at.y).max(-at.y - 9.6) - 1.3;
    court.min(path) + 1.4 * (patches(at, 1.5, 8) - 0.5)
}

/// The x of the way to the pagoda at a z.
fn path(z: f32) -> f32 {
    z * PAGODA.x / PAGODA.z
}

fn height(at: Vec2) -> f32 {
    let banks = ramp(0.3, 3.0, off_paving(at)) * 0.55 * patches(at, 2.5, 1) + 0.13 * (at.length() - 24.0).max(0.0);
    banks + TERRACE * ramp(-11.6, -13.0, at.y) - 0.07 * ramp(0.4, -0.4, off_paving(at))
}

fn ground(x: f32, z: f32) -> Vec3 {
    vec3(x, height(vec2(x, z)), z)
}

pub fn build(s: &mut Stage) {
    s.retouch(
        |s| s.pierce(|s| terrain(s, MOSS, height), |at| off_paving(at.xz()) < -0.7),
        |vertex| {
            blend(vertex, Stuff::Foliage.hex(0x94804c), ramp(0.5, 0.7, patches(vertex.position.xz(), 2.0, 4)));
            vertex.uvs[0] *= 2.0;
        },
    );
    s.retouch(
        |s| {
            paving(s);
            ruins(s);
        },
        |vertex| {
            let at = vertex.position;
            let damp = 0.2 * vertex.normal.y * ramp(0.05, 0.3, at.y) + 0.2 * ramp(-2.5, 0.0, off_paving(at.xz()));
            blend(vertex, MOSS.times(0.8), 0.85 * ramp(0.62, 0.95, patches(at.xz() + at.y, 0.8, 6) + damp));
        },
    );
    let roof = Roof { tiles: Stuff::Tiles.hex(0x74847c), ..TEMPLE };
    s.at(PAGODA, -24.0, 0.92, |s| pagoda(s, Stuff::Wood.hex(0x9c5038), 4, roof));
    undergrowth(s);
    canes(s);
    range(s, [0x5c7850, 0x708c64].map(|hex| Stuff::Matt.hex(hex)), 44.0, 26.0, 7);
}

fn paving(s: &mut Stage) {
    const COURSE: f32 = 0.62;
    let warp = |x: f32, z: f32| vec3(x + 0.1 * (0.9 * z).sin(), 0.0, z + 0.05 * (0.8 * x).sin());
    for z in (0..28).map(|course| 5.6 - COURSE * course as f32) {
        let mut left = s.between(-7.5, -7.0);
        while left < 7.0 {
            let right = left + s.between(0.45, 1.0);
            let outside = off_paving(vec2(left.midpoint(right), z - COURSE / 2.0));
            // Some have cracked across.
            let crack = if s.random() < 0.3 { s.between(0.3, 0.7) } else { 1.0 };
            let corners = [warp(left, z), warp(right, z), warp(right, z - COURSE), warp(left, z - COURSE)];
            let [a, b, c, d] = corners;
            let (near, far) = (a.lerp(b, crack), d.lerp(c, 1.0 - crack));
            let pieces = if crack < 1.0 { vec![[a, near, far, d], [near, b, c, far]] } else { vec![corners] };
            let stone = s.vary(STONE.on(Stuff::Ground), 0.28);
            for piece in pieces.into_iter().filter(|_| outside < 0.1) {
                slab(s, [stone, MOSS.times(0.45)], piece, 0.028 + 0.04 * ramp(-2.5, 0.0, outside));
            }
            if outside < 0.5 && s.random() < 0.12 + ramp(-2.4, 0.0, outside) {
                tuft(s, FERN, a, 0.07 + 0.25 * ramp(-2.4, 0.0, outside), 9);
            }
            left = right;
        }
    }
}

fn ruins(s: &mut Stage) {
    s.at(ground(-3.1, -8.6), 18.0, 1.1, |s| buddha(s, STONE));
    s.prop(|s| {
        for (x, z, lean) in [(-4.1, -3.6, 0.05), (3.5, -4.9, -0.04), (5.6, -0.8, 0.1)] {
            s.leaning(vec3(x, 0.0, z), vec3(lean, 1.0, 0.02), |s| stone_lantern(s, STONE, None));
        }
    });
    for side in [-1.0, 1.0] {
        s.at(ground(path(-13.4) + 1.9 * side, -13.4), 0.0, 0.9, |s| stone_lantern(s, STONE, None));
    }
    for degrees in [47.0, 53.0, 59.0, 65.0, -64.0, -71.0] {
        let at = polar(degrees, 6.5);
        s.facing_ring(ground(at.x, at.z), s.between(0.9, 1.15), |s| jizo(s, STONE, Stuff::Cloth.hex(0xc03020)));
    }
    s.at(vec3(path(-10.6), 0.0, -10.6), -10.0, 1.0, |s| {
        stairs(s, STONE, 2.8, 5, [TERRACE / 5.0, 0.42]);
        for side in [-1.0, 1.0] {
            s.at(vec3(side * 4.2, 0.0, -1.3), 0.0, 1.0, |s| broken_wall(s, 5.4, 5));
        }
    });
    for degrees in [-52.0, 52.0, -84.0, 88.0] {
        s.facing_ring(polar(degrees, 8.4), 1.0, |s| broken_wall(s, 4.0, 6));
    }
    for (x, z, tall) in [(-0.5, -8.8, 1.3), (4.0, -8.6, 2.9), (-6.0, -6.4, 2.4), (5.9, -7.0, 1.6)] {
        s.block(STONE, ground(x, z) - Vec3::Y * 0.2, [0.8, 0.45, 0.8]);
        broken_pillar(s, ground(x, z), s.jitter() * 0.07 + Vec3::Y, tall);
    }
    broken_pillar(s, vec3(-0.6, 0.22, -6.6), vec3(-1.0, 0.06, 0.35), 1.6);
}

fn broken_pillar(s: &mut Stage, foot: Vec3, up: Vec3, length: f32) {
    s.leaning(foot, up, |s| {
        let outline = classical::grooved(10, 0.08);
        s.revolve(STONE, Vec3::ZERO, &outline, &[[0.0, 0.0], [0.28, 0.0], [0.25, length], [0.0, length]]);
        s.lathe(STONE, Vec3::ZERO, 14, &[[0.27, 0.25], [0.33, 0.3], [0.33, 0.38], [0.26, 0.44]]);
        s.leaning(Vec3::Y * length, vec3(0.5, 1.0, 0.2), |s| s.lump(STONE, Vec3::ZERO, vec3(0.25, 0.17, 0.23), 8, 0.5));
    });
}

/// Dry stone along x, fallen to a ragged top.
fn broken_wall(s: &mut Stage, length: f32, courses: usize) {
    let shift = s.between(0.0, 40.0);
    for course in 0..courses {
        let y = 0.3 * course as f32;
        for x in spread(-length / 2.0, length / 2.0 - 0.35, (length / 0.66) as usize + 1) {
            let x = x + 0.33 * (course % 2) as f32;
            if course < 2 || (course as f32) < courses as f32 * (2.0 * patches(vec2(x, shift), 1.8, 2) - 0.25) {
                let at = vec3(x, y, 0.0) + s.jitter() * vec3(0.02, 0.0, 0.05);
                s.at(at, s.between(-4.0, 4.0), 1.0, |s| s.block(s.vary(STONE, 0.3), Vec3::ZERO, [0.62, 0.295, 0.45]));
            }
        }
    }
}

fn undergrowth(s: &mut Stage) {
    for index in 0..260 {
        let at = polar(s.between(-100.0, 100.0) * s.between(0.4, 1.0), s.between(5.2, 11.0));
        match index % 8 {
            _ if off_paving(at.xz()) < 0.0 => {}
            0 => boulder(s, STONE.times(0.7), MOSS, ground(at.x, at.z), s.between(0.15, 0.5)),
            1..=3 => fern(s, s.vary(FERN, 0.3), ground(at.x, at.z), s.between(0.55, 1.0)),
            _ => tuft(s, s.vary(LEAVES[1].times(0.7), 0.3), ground(at.x, at.z), s.between(0.3, 0.6), 12),
        }
    }
}

fn canes(s: &mut Stage) {
    let haze = Stuff::Leaves.hex(0x94ac84);
    for _ in 0..640 {
        let (degrees, radius) = (s.between(-105.0, 105.0) * s.between(0.45, 1.0), 7.5 + 27.0 * s.random().powf(1.25));
        let at = polar(degrees, radius);
        let hides_pagoda = (at.x - path(at.z) * 0.9).abs() < 3.0 && at.z > PAGODA.z - 3.5;
        let hides_buddha = (at.x + 2.6).abs() < 2.2 && at.z > -10.5;
        let along_sun = at.dot(s.sun.with_y(0.0).normalize());
        let shades_ring = along_sun > 0.0 && radius < 17.0 && radius * radius - along_sun * along_sun < 12.0;
        if hides_pagoda || hides_buddha || shades_ring && s.random() < 0.7 {
            continue;
        }
        let far = 0.7 * ramp(10.0, 36.0, radius);
        let cane = Stuff::Bamboo.hex(s.pick(&[0x84ac58, 0x6c9850, 0xa8b860, 0x90b070, 0xb8ac68])).toward(haze, far);
        let heights = [1.7 + 0.06 * radius, s.between(6.0, 7.5) + 0.16 * radius];
        let sprays = if degrees.abs() < 50.0 { 4 } else { 3 };
        s.at(ground(at.x, at.z), 0.0, 1.0, |s| bamboo(s, cane, LEAVES.map(|leaf| leaf.toward(haze, far)), heights, sprays));
    }
}
