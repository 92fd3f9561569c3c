//! A canyon along x. A village shelters east of a great rock, and a side canyon opens behind it.

mod village;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::country::{CLUTTER, FAR, FOLIAGE, Kind, REACH};
use crate::generate::set::kit::crowns::{oak, scrub};
use crate::generate::set::kit::mesa::{Mesa, PALE_ROCK, RED_ROCK, SAND, SCREE};
use crate::generate::set::kit::plants::tuft;
use crate::generate::set::kit::rocks::{fallen_block, hoodoo};
use crate::generate::set::kit::terrain::Terrain;
use crate::generate::set::stage::{Stage, polar};
use crate::generate::set::stuff::{Paint, Stuff};

const DUSTY_ROCK: Paint = Stuff::Stone.hex(0xc49070);
const SAGE: [Paint; 2] = [Stuff::Sprays.hex(0x5c6040), Stuff::Sprays.hex(0xacb084)];
const JUNIPER: [Paint; 2] = [Stuff::Sprays.hex(0x3a4826), Stuff::Sprays.hex(0x788444)];
const COTTONWOOD: [Paint; 2] = [Stuff::Sprays.hex(0x5c7028), Stuff::Sprays.hex(0xb4bc48)];

const fn mesa(from: [f32; 2], to: [f32; 2], [radius, height, talus]: [f32; 3], spacing: f32, seed: u32) -> Mesa {
    Mesa { spine: [Vec2::from_array(from), Vec2::from_array(to)], radius, height, talus, spacing, seed }
}

const WALLS: [Mesa; 3] = [
    mesa([-140.0, -76.0], [-72.0, -82.0], [32.0, 44.0, 8.0], 1.7, 1),
    mesa([14.0, -84.0], [125.0, -82.0], [32.0, 38.0, 8.0], 1.6, 2),
    mesa([-125.0, 88.0], [125.0, 90.0], [32.0, 31.0, 7.0], 3.2, 3),
];
const GREAT_ROCK: Mesa = mesa([-28.0, -9.0], [-27.0, 0.0], [8.5, 22.4, 2.0], 0.85, 4);
const BUTTES: [Mesa; 2] = [
    mesa([44.0, -20.0], [49.0, -22.0], [6.5, 21.2, 2.5], 1.2, 5),
    mesa([-78.0, 16.0], [-72.0, 20.0], [7.0, 21.0, 3.0], 1.4, 6),
];
/// The x, z, height and girth of each.
const HOODOOS: [[f32; 4]; 6] = [
    [17.0, -22.0, 14.0, 1.9],
    [22.5, -18.0, 9.5, 1.5],
    [-13.0, -33.0, 12.0, 1.7],
    [-22.0, 17.0, 7.5, 1.25],
    [-48.0, 24.0, 11.0, 1.8],
    [42.0, 14.0, 10.0, 1.7],
];
/// The x, z and size of each.
const BOULDERS: [[f32; 3]; 12] = [
    [-7.0, 20.0, 1.7],
    [-4.6, 21.4, 0.8],
    [-9.6, 21.6, 0.9],
    [12.5, 17.5, 1.3],
    [14.2, 16.0, 0.8],
    [-17.5, 9.5, 2.2],
    [-36.0, 15.0, 2.8],
    [-50.0, -14.0, 3.2],
    [26.0, 4.0, 2.4],
    [28.5, 7.0, 1.2],
    [58.0, 2.0, 3.0],
    [3.0, -28.0, 2.4],
];

/// From 0 in the village to 1 outside it.
fn wildness(at: Vec2) -> f32 {
    ramp(0.0, 7.0, ((at - vec2(0.0, -3.0)).abs() - vec2(14.0, 12.0)).max(Vec2::ZERO).length())
}

fn height(at: Vec2) -> f32 {
    let dunes = 1.5 * (patches(at * vec2(0.6, 1.0), 11.0, 1) - 0.45);
    dunes * wildness(at)
}

fn color(at: Vec2) -> Paint {
    let gravel = ramp(0.45, 0.7, patches(at * vec2(0.4, 1.0), 6.0, 2));
    SAND.toward(SCREE, 0.5 * gravel * wildness(at)).times(0.9 + 0.2 * patches(at, 3.0, 3))
}

pub fn build(s: &mut Stage) {
    let land = Terrain::new(1.4, 17.0, height);
    land.build(s, color);
    let mut slopes = Vec::new();
    s.part(Kind::Solid.named("cliffs"), |s| WALLS.iter().for_each(|wall| slopes.extend(wall.build(s))));
    s.part(Kind::Solid.named("great-rock"), |s| slopes.extend(GREAT_ROCK.build(s)));
    s.part(Kind::Solid.named("rocks"), |s| {
        BUTTES.iter().for_each(|butte| slopes.extend(butte.build(s)));
        HOODOOS.into_iter().for_each(|[x, z, height, girth]| hoodoo(s, land.at(x, z), height, girth));
        BOULDERS.into_iter().for_each(|[x, z, size]| fallen_block(s, DUSTY_ROCK, land.at(x, z), size, 18));
    });
    slopes.retain(|at| at.xz().length() < REACH && at.y > land.at(at.x, at.z).y - 0.2 && wildness(at.xz()) > 0.0);
    litter_slopes(s, &slopes);
    litter_floor(s, &land);
    village::build(s);
    s.at(land.at(14.5, -8.0), 0.0, 0.62, |s| oak(s, COTTONWOOD, 12));
    s.part(FAR, distance);
}

fn litter_slopes(s: &mut Stage, slopes: &[Vec3]) {
    for index in 0..520 {
        let (at, stone) = (s.pick(slopes), RED_ROCK.toward(PALE_ROCK, s.random().powi(3)));
        let gain = 0.5 + at.length() / 90.0;
        match index % 32 {
            0 => s.part(Kind::Solid.named("rocks"), |s| fallen_block(s, stone, at, gain * s.between(1.3, 2.0), 8)),
            1..=4 => s.part(FOLIAGE, |s| scrub(s, JUNIPER, at, gain * s.between(0.7, 1.4), 10)),
            _ => s.part(CLUTTER, |s| fallen_block(s, stone, at, gain * (0.25 + 0.6 * s.random().powi(3)), 5)),
        }
    }
}

fn litter_floor(s: &mut Stage, land: &Terrain) {
    for _ in 0..170 {
        let patch = s.jitter().xz() * vec2(20.0 + 70.0 * s.random().powi(2), 36.0);
        for member in 0..5 {
            let at = patch + 1.8 * s.jitter().xz();
            let root = land.at(at.x, at.y);
            match member {
                _ if wildness(at) < 0.05 => {}
                0 => s.part(FOLIAGE, |s| {
                    scrub(s, SAGE, root, s.between(0.35, 0.75), if at.length() < 32.0 { 26 } else { 9 })
                }),
                1 | 2 => s.part(FOLIAGE, |s| tuft(s, Stuff::Leaves.hex(0xd8c488), root, s.between(0.3, 0.6), 12)),
                _ => s.part(CLUTTER, |s| fallen_block(s, DUSTY_ROCK, root, 0.08 + 0.3 * s.random().powi(3), 5)),
            }
        }
    }
}

/// The walls wind on until they close the view along the canyon, and monuments stand on the plain beyond.
fn distance(s: &mut Stage) {
    for wall in [
        mesa([-185.0, -70.0], [-340.0, 10.0], [38.0, 42.0, 10.0], 5.5, 7),
        mesa([-175.0, 95.0], [-330.0, 130.0], [38.0, 33.0, 9.0], 5.5, 8),
        mesa([-470.0, 190.0], [-450.0, 20.0], [38.0, 45.0, 12.0], 7.0, 17),
        mesa([170.0, -85.0], [330.0, -120.0], [38.0, 40.0, 10.0], 5.5, 9),
        mesa([175.0, 80.0], [340.0, 0.0], [38.0, 36.0, 9.0], 5.5, 10),
    ] {
        wall.build(s);
    }
    let monuments = [
        (-21.5, 470.0, 2.4, 3.0),
        (-14.0, 760.0, 2.6, 22.0),
        (-28.0, 900.0, 2.4, 40.0),
        (77.0, 520.0, 2.0, 70.0),
        (60.0, 700.0, 3.0, 50.0),
        (175.0, 700.0, 3.0, 60.0),
    ];
    for (seed, (degrees, radius, scale, length)) in (11..).zip(monuments) {
        s.at(polar(degrees, radius), 0.0, scale, |s| {
            mesa(
                [-length / 2.0, 0.0],
                [length / 2.0, 0.0],
                [9.0 + 0.2 * length, 38.0, 15.0],
                2.0 + 0.06 * length,
                seed,
            )
            .build(s);
        });
    }
}
