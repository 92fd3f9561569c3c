//! The forecourt of a ruined temple, which bamboo has closed in on.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::joinery::{pagoda, stairs, storey};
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

const STONE: Paint = Stuff::Stone.hex(0xb4b49c);
const FERN: Paint = Stuff::Leaves.hex(0x5c8c34);
const LEAVES: [Paint; 2] = [Stuff::Leaves.hex(0x3c6428), Stuff::Leaves.hex(0x9cb848)];
const TERRACE: f32 = 0.8;
const PAGODA: Vec3 = vec3(4.2, TERRACE, -24.0);
const HALL: Vec3 = vec3(-5.6, 0.0, -17.0);
const BUDDHA: Vec3 = vec3(-3.1, 0.0, -8.6);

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
    let banks = ramp(0.3, 3.0, off_paving(at)) * 0.55 * patches(at, 2.5, 1) + 0.13 * (at.length() - 28.0).max(0.0);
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
            blend(vertex, MOSS.times(0.8), 0.85 * ramp(0.52, 0.85, patches(at.xz() + at.y, 0.8, 6) + damp));
        },
    );
    s.retouch(
        |s| s.at(ground(BUDDHA.x, BUDDHA.z), 5.0, 1.1, |s| buddha(s, Stuff::Stone.hex(0xe0dcc8))),
        |vertex| blend(vertex, MOSS, 0.7 * ramp(1.15, 1.5, vertex.normal.y + patches(vertex.position.xz(), 0.4, 6))),
    );
    for degrees in [42.0, 47.0, 53.0, 59.0, 65.0, -64.0, -71.0] {
        let at = polar(degrees, 6.5);
        s.facing_ring(ground(at.x, at.z), s.between(0.9, 1.15), |s| jizo(s, STONE, Stuff::Cloth.hex(0xa83424)));
    }
    let roof = Roof { pitch: 0.2, tiles: Stuff::Tiles.hex(0x74847c), ..TEMPLE };
    s.at(PAGODA, -24.0, 0.85, |s| pagoda(s, Stuff::Wood.hex(0x9c5038), 4, roof));
    s.at(ground(HALL.x, HALL.z), 12.0, 1.0, |s| abandoned_hall(s, roof));
    for (x, z, up) in [(-6.5, -8.5, vec3(0.5, 1.0, -0.3)), (6.2, -9.8, vec3(-0.45, 1.0, -0.2))] {
        s.leaning(ground(x, z), up, |s| bamboo(s, Stuff::Bamboo.hex(0xc8b070), LEAVES, [3.0, 6.5], 6));
    }
    undergrowth(s);
    canes(s);
    range(s, [0x4c6c4c, 0x648458].map(|hex| Stuff::Foliage.hex(hex)), 40.0, 27.0, 7);
}

fn paving(s: &mut Stage) {
    const COURSE: f32 = 0.52;
    let warp = |x: f32, z: f32| vec3(x + 0.1 * (0.9 * z).sin(), 0.0, z + 0.05 * (0.8 * x).sin());
    for z in (0..32).map(|course| 5.2 - COURSE * course as f32) {
        let mut left = s.between(-7.5, -7.0);
        while left < 7.0 {
            let right = left + s.between(0.42, 0.85);
            let outside = off_paving(vec2(left.midpoint(right), z - COURSE / 2.0));
            // Some have cracked across.
            let crack = if s.random() < 0.3 { s.between(0.3, 0.7) } else { 1.0 };
            let corners = [warp(left, z), warp(right, z), warp(right, z - COURSE), warp(left, z - COURSE)];
            let [a, b, c, d] = corners;
            let (near, far) = (a.lerp(b, crack), d.lerp(c, 1.0 - crack));
            let pieces = if crack < 1.0 { vec![[a, near, far, d], [near, b, c, far]] } else { vec![corners] };
            let stone = s.vary(Stuff::Ground.hex(0x9c9c94), 0.28);
            for piece in pieces.into_iter().filter(|_| outside < 0.1) {
                slab(s, [stone, MOSS.times(0.7)], piece, 0.024 + 0.03 * ramp(-2.5, 0.0, outside));
            }
            if outside < 0.5 && z < 1.5 && s.random() < 0.12 + ramp(-2.4, 0.0, outside) {
                tuft(s, FERN, a, 0.07 + 0.25 * ramp(-2.4, 0.0, outside), 9);
            }
            left = right;
        }
    }
}

fn ruins(s: &mut Stage) {
    s.prop(|s| {
        for (x, z, lean) in [(-4.1, -3.6, 0.05), (3.5, -4.9, -0.04), (5.6, -0.8, 0.1)] {
            s.leaning(vec3(x, 0.0, z), vec3(lean, 1.0, 0.02), |s| stone_lantern(s, STONE, None));
        }
    });
    for side in [-1.0, 1.0] {
        s.at(ground(path(-13.4) + 1.9 * side, -13.4), 0.0, 0.9, |s| stone_lantern(s, STONE, None));
    }
    for (x, z) in [(-5.0, -5.9), (-4.6, -7.0), (-0.9, -10.0), (0.1, -7.6), (3.2, -7.2), (4.6, -7.4), (4.6, -9.6)] {
        s.leaning(ground(x, z), Vec3::Y + 0.08 * s.jitter(), |s| {
            s.at(Vec3::ZERO, 20.0 * x, s.between(0.9, 1.2), stupa)
        });
    }
    s.at(vec3(path(-10.6), 0.0, -10.6), -10.0, 1.0, |s| {
        stairs(s, STONE, 2.8, 5, [TERRACE / 5.0, 0.42]);
        for side in [-1.0, 1.0] {
            s.at(vec3(side * 4.2, 0.0, -1.3), 0.0, 1.0, |s| broken_wall(s, 5.4, 5));
        }
    });
    for degrees in [-52.0, 52.0] {
        s.facing_ring(polar(degrees, 8.4), 1.0, |s| broken_wall(s, 4.0, 6));
    }
    for (x, z, tall) in [(-0.5, -8.8, 1.3), (4.0, -8.6, 2.9), (-6.0, -6.4, 2.4), (5.9, -7.0, 1.6)] {
        s.block(STONE, ground(x, z) - Vec3::Y * 0.2, [0.8, 0.45, 0.8]);
        broken_pillar(s, ground(x, z), s.jitter() * 0.07 + Vec3::Y, tall);
    }
    broken_pillar(s, vec3(-0.6, 0.22, -6.6), vec3(-1.0, 0.06, 0.35), 1.6);
}

/// It has settled at one end, and moss has taken its roof.
fn abandoned_hall(s: &mut Stage, roof: Roof) {
    s.leaning(Vec3::Y * -0.15, vec3(-0.035, 1.0, 0.02), |s| {
        storey(s, Stuff::Wood.hex(0x8c6c54), [2.6, 1.5], 2.4, Stuff::Wood.hex(0x241c16));
        s.retouch(
            |s| s.at(Vec3::Y * 2.4, 0.0, 1.0, |s| Roof { half: [3.8, 2.6], rise: 1.8, flare: 0.45, ..roof }.build(s)),
            |vertex| blend(vertex, MOSS, ramp(0.45, 0.65, patches(vertex.position.xz(), 1.2, 9))),
        );
    });
}

/// A grave of five stacked stones, 1.2 m tall.
fn stupa(s: &mut Stage) {
    s.block(STONE, Vec3::Y * -0.1, [0.48, 0.42, 0.48]);
    s.lump(STONE, Vec3::Y * 0.49, vec3(0.23, 0.2, 0.23), 14, 0.05);
    s.lathe(STONE, Vec3::ZERO, 4, &[[0.0, 0.65], [0.34, 0.66], [0.35, 0.74], [0.2, 0.8], [0.11, 0.92]]);
    s.lathe(
        STONE,
        Vec3::ZERO,
        12,
        &[[0.06, 0.9], [0.12, 0.96], [0.12, 1.01], [0.06, 1.02], [0.11, 1.09], [0.07, 1.16], [0.0, 1.22]],
    );
}

fn broken_pillar(s: &mut Stage, foot: Vec3, up: Vec3, length: f32) {
    s.leaning(foot, up, |s| {
        let (outline, shift) = (classical::grooved(12, 0.16), s.between(0.0, 40.0));
        let fracture = |out: Vec3| 0.7 * patches(out.xz() + shift, 0.8, 3) + 0.15 * out.x - 0.35;
        let body = spread(0.0, 1.0, s.cuts(Vec3::ZERO, Vec3::Y * length) + 2).map(|t| (0.29 - 0.03 * t, t));
        let rows = [(0.0, 0.0), (0.29, 0.0)].into_iter().chain(body).chain([(0.26, 1.0), (0.13, 1.0), (0.0, 1.0)]);
        let ring = |(radius, t): (f32, f32)| {
            outline.iter().map(move |out| (out * radius).with_y(t * (length + fracture(out * radius / 0.26))))
        };
        s.grid(STONE, outline.len(), &rows.flat_map(ring).collect::<Vec<_>>());
        s.lathe(STONE, Vec3::ZERO, 18, &[[0.25, 0.25], [0.33, 0.28], [0.35, 0.34], [0.33, 0.4], [0.24, 0.44]]);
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
    for index in 0..210 {
        let at = polar(s.between(-100.0, 100.0) * s.between(0.25, 1.0), s.between(5.2, 11.0));
        match index % 8 {
            _ if off_paving(at.xz()) < 0.0 => {}
            _ if s.is_in_wings(at) && index % 3 != 0 => {}
            0 | 7 => boulder(s, STONE.times(0.7), MOSS, ground(at.x, at.z), s.between(0.15, 0.5)),
            1..=3 => fern(s, s.vary(FERN, 0.3), ground(at.x, at.z), s.between(0.55, 1.0)),
            _ => tuft(s, s.vary(LEAVES[1].times(0.7), 0.3), ground(at.x, at.z), s.between(0.3, 0.6), 12),
        }
    }
}

fn canes(s: &mut Stage) {
    let haze = Stuff::Leaves.hex(0x94ac84);
    for _ in 0..470 {
        let (degrees, radius) = (s.between(-105.0, 105.0) * s.between(0.45, 1.0), 7.5 + 27.0 * s.random().powf(1.25));
        let at = polar(degrees, radius);
        let hides_pagoda = (at.x - path(at.z) * 0.9).abs() < 3.0 && at.z > PAGODA.z - 3.5;
        let hides_buddha = (at.x + 2.6).abs() < 2.2 && at.z > -10.5;
        let shades = |target: Vec3, width: f32| {
            let (offset, sun) = ((at - target).xz(), s.sun.xz().normalize());
            (0.0..15.0).contains(&offset.dot(sun)) && offset.perp_dot(sun).abs() < width
        };
        let is_thinned = (shades(Vec3::ZERO, 3.0) || shades(BUDDHA, 1.5)) && s.random() < 0.75;
        let is_unseen = s.is_in_wings(at) && radius > 21.0;
        let is_indoors = (at - HALL).abs().cmplt(vec3(3.9, 1.0, 3.2)).all();
        if hides_pagoda || is_indoors || hides_buddha || is_thinned || is_unseen {
            continue;
        }
        let far = 0.7 * ramp(10.0, 36.0, radius);
        let cane = Stuff::Bamboo.hex(s.pick(&[0x84ac58, 0x6c9850, 0xa8b860, 0x90b070, 0xb8ac68])).toward(haze, far);
        let heights = [1.7 + 0.05 * radius, s.between(5.0, 6.5) + 0.2 * radius];
        let sprays = if s.is_in_wings(at) { 2 } else { 4 };
        s.at(ground(at.x, at.z), 0.0, 1.0, |s| {
            bamboo(s, cane, LEAVES.map(|leaf| leaf.toward(haze, far)), heights, sprays)
        });
    }
}
