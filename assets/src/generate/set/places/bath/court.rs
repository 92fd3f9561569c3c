//! The arcades, and the pots that stand before them.

use glam::{Vec3, vec3};

use super::{CLAY, COURT, GREENS, MARBLE};
use crate::generate::set::kit::DARK_WOOD;
use crate::generate::set::kit::classical::{arch, balustrade, column, cornice, pedestal, urn};
use crate::generate::set::kit::plants::{LAUREL, MAPLE, Sprig};
use crate::generate::set::kit::roof::{Roof, TEMPLE};
use crate::generate::set::kit::wares::jar;
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const ARCADE: f32 = 9.6;
/// In degrees.
const BAY: f32 = 12.0;
const GAP: f32 = 17.0;
const SPRING: f32 = 2.15;
const STUCCO: Paint = Stuff::Plaster.hex(0xf4c484);
const BLOSSOM: [Paint; 2] = [Stuff::Leaves.hex(0x981c58), Stuff::Leaves.hex(0xf060a0)];
const PETALS: Sprig = Sprig { notch: 0.7, length: 0.075, ..MAPLE };

pub fn build(s: &mut Stage) {
    for side in [-1.0, 1.0] {
        let place = |degrees: f32, radius: f32| polar(side * degrees, radius).with_y(COURT);
        for index in 0..7 {
            let from = GAP + BAY * index as f32;
            s.facing_ring(place(from, ARCADE), 1.0, |s| {
                column(s, MARBLE, Vec3::ZERO, SPRING);
                if index % 2 == usize::from(side > 0.0) && index < 6 {
                    vine(s, if index < 3 { 36 } else { 17 });
                }
            });
            let chord = ARCADE * (BAY / 2.0).to_radians().cos();
            s.facing_ring(place(from + BAY / 2.0, chord), 1.0, |s| bay(s, index));
        }
        s.facing_ring(place(GAP - 1.0, ARCADE), 1.0, |s| s.block(MARBLE, Vec3::Y * SPRING, [0.36, 1.5, 0.52]));
        s.facing_ring(place(GAP - 2.0, ARCADE), 1.0, |s| column(s, MARBLE, Vec3::ZERO, SPRING));
        s.prop(|s| {
            for (degrees, colors) in [(49.0, BLOSSOM), (88.0, BLOSSOM)] {
                s.facing_ring(place(degrees, 5.3), 1.0, |s| planted_urn(s, colors));
            }
            s.facing_ring(place(38.0, 7.4), 0.75, |s| jar(s, CLAY));
            s.facing_ring(place(34.5, 6.7), 0.5, |s| jar(s, Stuff::Gloss.hex(0x2c6c9c)));
        });
        for degrees in [29.0, 71.0] {
            s.facing_ring(place(degrees, 8.0), 1.0, orange_tree);
        }
        s.facing_ring(place(12.5, 11.1), 1.0, |s| balustrade(s, MARBLE, 0.85));
        s.facing_ring(place(7.0, 11.1), 0.9, |s| planted_urn(s, BLOSSOM));
    }
}

/// The first bays look out over a balustrade. The rest are a roofed walk.
fn bay(s: &mut Stage, index: usize) {
    let half = ARCADE * (BAY / 2.0).to_radians().sin();
    s.at(Vec3::Y * SPRING, 0.0, 1.0, |s| {
        arch(s, [MARBLE, STUCCO], half, 1.2);
        cornice(s, MARBLE, half, 1.15);
    });
    let (depth, far_half) = (1.8, half * (ARCADE + 1.8) / ARCADE);
    if index < 3 {
        s.at(Vec3::Z * -1.55, 0.0, 1.0, |s| balustrade(s, MARBLE, far_half));
        return;
    }
    let roof = Roof {
        half: [far_half, 1.1],
        rise: 0.5,
        hip: 0.0,
        flare: 0.0,
        pitch: 0.36,
        sweep: 0.0,
        tiles: Stuff::Tiles.hex(0xd87c50),
        ..TEMPLE
    };
    s.at(vec3(0.0, SPRING + 1.5, -0.7), 0.0, 1.0, |s| roof.lean_to(s));
    s.wall(Stuff::Plaster.hex(0xb04c38), [-far_half, far_half], [0.0, 1.1], -depth);
    s.at(Vec3::ZERO, 180.0, 1.0, |s| s.wall(STUCCO, [-far_half, far_half], [0.0, SPRING + 2.0], depth + 0.1));
    s.wall(STUCCO, [-far_half, far_half], [1.1, SPRING + 1.5], -depth);
    s.block(MARBLE, vec3(0.0, 1.05, -depth), [2.0 * far_half, 0.08, 0.1]);
    s.at(vec3(0.0, 1.4, 0.02 - depth), 0.0, 1.0, |s| {
        s.block(MARBLE, Vec3::Y * -0.1, [1.0, 0.1, 0.2]);
        s.block(MARBLE, Vec3::Y * 1.1, [1.0, 0.12, 0.16]);
        for x in [-0.2, 0.2] {
            s.block(Stuff::Wood.hex(0x407c8c), Vec3::X * x, [0.38, 1.1, 0.06]);
        }
    });
}

/// Bougainvillea, which climbs a column and spills along the cornice.
fn vine(s: &mut Stage, sprigs_per_spray: usize) {
    let stem = |t: f32| polar(700.0 * t, 0.24 + 0.06 * t).with_y(3.2 * t);
    s.tube(DARK_WOOD, [5, 20], |t| (stem(t), 0.035 - 0.015 * t));
    let climbing = spread(0.45, 1.0, 5).map(|t| vec3(0.0, 3.2 * t, 0.25));
    let spilling = spread(-1.2, 1.2, 8).map(|x| vec3(x, 3.4 - 0.25 * (4.0 * x).sin().abs(), 0.36));
    for middle in climbing.chain(spilling) {
        let middle = middle + s.jitter() * vec3(0.15, 0.1, 0.03);
        LAUREL.cloud(s, GREENS, middle, vec3(0.3, 0.28, 0.14), sprigs_per_spray / 2);
        PETALS.cloud(s, BLOSSOM, middle + 0.1 * s.jitter(), vec3(0.26, 0.24, 0.22), sprigs_per_spray * 2 / 3);
    }
}

fn planted_urn(s: &mut Stage, flowers: [Paint; 2]) {
    pedestal(s, MARBLE, 0.6);
    s.at(Vec3::Y * 0.6, 0.0, 1.0, |s| urn(s, MARBLE));
    let (middle, radii) = (Vec3::Y * 1.42, vec3(0.42, 0.27, 0.42));
    Sprig { length: 0.085, ..LAUREL }.shrub(s, GREENS, middle, radii, 110);
    Sprig { length: 0.05, ..PETALS }.cloud(s, flowers, middle, radii * 1.12, 50);
}

fn orange_tree(s: &mut Stage) {
    s.lathe(CLAY, Vec3::ZERO, 16, &[[0.24, 0.0], [0.36, 0.48], [0.4, 0.5], [0.4, 0.57], [0.33, 0.57], [0.0, 0.5]]);
    s.tube(DARK_WOOD, [6, 4], |t| (polar(300.0 * t, 0.03).with_y(0.5 + t), 0.04));
    let (middle, radii) = (Vec3::Y * 1.75, vec3(0.62, 0.55, 0.62));
    LAUREL.shrub(s, GREENS, middle, radii, 260);
    for _ in 0..20 {
        let out = (s.jitter() + 0.6 * Vec3::Z).normalize();
        s.lump(Stuff::Gloss.hex(0xf48c14), middle + out * radii * 1.05, Vec3::splat(0.05), 6, 0.0);
    }
}
