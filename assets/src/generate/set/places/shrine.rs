//! A shrine on a mountain shoulder: the approach climbs to the left, and the valley opens to the right.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::gates::torii;
use crate::generate::set::kit::joinery::{bracket, pagoda, railing, stairs, storey};
use crate::generate::set::kit::land::{boulder, range, terrain};
use crate::generate::set::kit::lanterns::{paper_lantern, stone_lantern};
use crate::generate::set::kit::plants::tuft;
use crate::generate::set::kit::roof::{Roof, TEMPLE};
use crate::generate::set::kit::statues::jizo;
use crate::generate::set::kit::trees::fir;
use crate::generate::set::kit::wares::sacred_rope;
use crate::generate::set::kit::writing::banner;
use crate::generate::set::kit::{BLACK, DARK_WOOD, GRANITE, LINEN, PAPER, SNOW};
use crate::generate::set::stage::{Stage, blend, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

/// Half the side of the square that is left bare for simulated snow.
pub const BARE: f32 = 3.4;
const FENCE: f32 = 4.35;
const TERRACE: f32 = 0.96;
const RED: Paint = Stuff::Plaster.hex(0xd84020);
const ROCK: Paint = Stuff::Stone.hex(0x7c7c80);
const NEEDLES: Paint = Stuff::Leaves.hex(0x385c44);
/// Darker than the gate, which must stand out against it.
const CEDAR: Paint = Stuff::Wood.hex(0x7c5840);
const SNOWY_ROOF: Roof = Roof { snow: 0.26, timber: CEDAR, ..TEMPLE };

fn height(at: Vec2) -> f32 {
    let (outside, off_path) = (ramp(4.0, 5.6, at.abs().max_element()), ramp(1.2, 2.8, (at.x - path(at.y)).abs()));
    let drifts = 0.75 * patches(at * vec2(0.6, 1.0), 2.0, 1) - 0.1;
    let hillside = 0.2 * (-at.x - 9.0).max(0.0) - 0.12 * (at.length() - 30.0).max(0.0) * ramp(-5.0, 10.0, at.x);
    let terrace = TERRACE * ramp(-12.6, -13.4, at.y) * ramp(4.0, 1.0, at.x);
    outside * (drifts * off_path + hillside + terrace)
}

/// The x of the approach at a z.
fn path(z: f32) -> f32 {
    0.17 * z
}

fn ground(x: f32, z: f32) -> Vec3 {
    vec3(x, height(vec2(x, z)), z)
}

pub fn build(s: &mut Stage) {
    s.pierce(|s| terrain(s, SNOW.on(Stuff::Ground), height), |at| at.xz().abs().max_element() < BARE + 0.01);
    fence(s);
    approach(s);
    s.at(vec3(path(-19.0), TERRACE, -19.0), 10.0, 1.0, hall);
    s.at(ground(8.6, -11.0), -35.0, 0.9, belfry);
    s.at(ground(11.5, -38.0), 20.0, 0.9, |s| pagoda(s, RED, 3, Roof { pitch: 0.4, ..SNOWY_ROOF }));
    forest(s);
    range(s, [0x60788c, 0xb8c8e0].map(|hex| Stuff::Foliage.hex(hex)), 75.0, 12.0, 5);
    s.retouch(
        |s| range(s, [Stuff::Stone.hex(0x90a8d0), SNOW.times(1.15)], 150.0, 52.0, 12),
        |vertex| {
            let steepness = 0.7 * patches(vertex.position.xy(), 3.0, 3) - vertex.normal.y;
            blend(vertex, Stuff::Matt.hex(0x7888a8), ramp(-0.32, -0.2, steepness));
        },
    );
}

/// With the rocks and grass at its foot, it hides where the simulated snow ends.
fn fence(s: &mut Stage) {
    let runs = [
        [-FENCE, 2.0, -FENCE, -FENCE],
        [-FENCE, -FENCE, -2.2, -FENCE],
        [0.8, -FENCE, FENCE, -FENCE],
        [FENCE, -FENCE, FENCE, 2.0],
    ];
    for [x0, z0, x1, z1] in runs {
        let (from, to) = (vec3(x0, 0.0, z0), vec3(x1, 0.0, z1));
        for foot in spread(0.0, 1.0, (from.distance(to) / 1.05) as usize + 1).map(|t| from.lerp(to, t)) {
            s.block(RED, foot, [0.12, 0.66, 0.12]);
            s.block(BLACK, foot + Vec3::Y * 0.62, [0.14, 0.08, 0.14]);
            s.lump(SNOW, foot + Vec3::Y * 0.72, vec3(0.1, 0.06, 0.1), 8, 0.1);
        }
        drift(s, from, to);
        for y in [0.3, 0.5] {
            s.beam(RED, from + Vec3::Y * y, to + Vec3::Y * y, [0.05, 0.08]);
        }
        s.tube(SNOW, [6, 30], |t| (from.lerp(to, t) + Vec3::Y * 0.55, 0.015 + 0.045 * patches(vec2(t, x0), 0.1, 2)));
    }
    let rocks = [
        (-5.3, -4.9, 0.7),
        (-4.3, -5.5, 0.4),
        (5.2, -5.6, 0.55),
        (1.6, -9.0, 0.45),
        (5.6, -2.6, 0.7),
        (-5.5, -1.0, 0.55),
        (5.4, 0.6, 0.45),
        (4.2, -13.0, 0.8),
        (-6.6, -11.5, 1.0),
        (10.0, -5.0, 1.1),
    ];
    for (x, z, size) in rocks {
        boulder(s, ROCK, SNOW, ground(x, z), size);
        s.lump(SNOW, ground(x, z) + Vec3::Y * size * 0.72, vec3(0.8, 0.36, 0.7) * size, 12, 0.25);
        for _ in 0..3 {
            tuft(s, Stuff::Leaves.hex(0xb09460), ground(x + s.between(-1.0, 1.0), z + s.between(0.0, 0.7)), 0.6, 12);
        }
    }
}

/// Banked along a line. Its edges feather into the ground.
fn drift(s: &mut Stage, from: Vec3, to: Vec3) {
    let along = (to - from).normalize();
    let (from, to, across) = (from - along * 0.6, to + along * 0.6, Vec3::Y.cross(along));
    s.sheet(SNOW.on(Stuff::Ground), [44, 8], |u, v| {
        let at = from.lerp(to, u) + across * 1.7 * (v - 0.5);
        let swell = ramp(0.0, 0.5, v.min(1.0 - v)) * ramp(0.0, 0.2, u.min(1.0 - u));
        at.with_y(height(at.xz()) - 0.015 + swell * (0.45 * patches(at.xz(), 0.9, 7)))
    });
}

fn approach(s: &mut Stage) {
    s.at(vec3(path(-7.8), 0.0, -7.8), 10.0, 1.0, |s| {
        torii(s);
        sacred_rope(s, vec3(-1.6, 2.55, 0.22), vec3(1.6, 2.55, 0.22), 0.065);
    });
    let lantern =
        |s: &mut Stage, x, z, scale| s.at(ground(x, z), 10.0, scale, |s| stone_lantern(s, GRANITE, Some(SNOW)));
    s.prop(|s| {
        [(-3.4, -5.2), (1.7, -5.4), (5.2, -0.9), (-5.3, -2.6)].into_iter().for_each(|(x, z)| lantern(s, x, z, 1.0))
    });
    for side in [-1.0, 1.0] {
        lantern(s, path(-14.2) + 2.3 * side, -14.2, 0.9);
        for (z, out) in [(-9.3, 2.9), (-10.8, 4.1)].into_iter().filter(|&(_, out)| side * out < 3.0) {
            s.at(ground(path(z) + out * side, z), 10.0, 1.0, |s| {
                s.rod(DARK_WOOD, Vec3::X * -0.3, vec3(-0.3, 3.0, 0.0), 0.04);
                s.at(Vec3::Y * 2.9, 0.0, 1.0, |s| {
                    banner(s, [RED.on(Stuff::Cloth), LINEN], "大山天心", [0.5, 2.0], 0.04)
                });
            });
        }
    }
    for x in spread(3.0, 4.9, 4) {
        s.at(ground(x, -7.4 + 0.2 * x), -15.0, s.between(0.85, 1.05), |s| {
            jizo(s, GRANITE, RED.on(Stuff::Cloth));
            s.lump(SNOW, Vec3::Y * 0.98, vec3(0.13, 0.07, 0.13), 8, 0.1);
        });
    }
    s.at(vec3(path(-11.0), 0.0, -11.0), 10.0, 1.0, |s| {
        stairs(s, ROCK, 3.2, 6, [TERRACE / 6.0, 0.34]);
        for step in spread(1.0, 6.0, 6) {
            s.lump(SNOW, vec3(0.0, step * TERRACE / 6.0, 0.14 - 0.34 * step), vec3(1.75, 0.05, 0.17), 14, 0.3);
        }
        for side in [-1.0, 1.0] {
            railing(s, RED, vec3(side * 1.7, 0.0, 0.0), vec3(side * 1.7, TERRACE, -2.0), 0.75);
            railing(s, RED, vec3(side * 1.7, TERRACE, -2.0), vec3(side * 4.6, TERRACE, -2.0), 0.75);
            s.wall(ROCK.on(Stuff::Masonry), [side * 3.1 - 1.5, side * 3.1 + 1.5], [0.0, TERRACE + 0.1], -1.5);
            s.lump(SNOW, vec3(side * 3.1, TERRACE + 0.08, -1.85), vec3(1.9, 0.16, 0.55), 14, 0.2);
        }
    });
}

fn hall(s: &mut Stage) {
    s.block(ROCK.on(Stuff::Masonry), Vec3::Y * -0.3, [9.0, 0.65, 6.0]);
    s.at(Vec3::Y * 0.35, 0.0, 1.0, |s| storey(s, CEDAR, [3.8, 2.2], 2.5, PAPER));
    s.at(Vec3::Y * 2.85, 0.0, 1.0, |s| Roof { half: [5.3, 3.6], rise: 2.5, flare: 0.6, ..SNOWY_ROOF }.build(s));
    // The porch turns its gable to the approach.
    let porch = Roof { half: [1.9, 2.0], rise: 1.35, hip: 0.0, flare: 0.15, ..SNOWY_ROOF };
    s.at(vec3(0.0, 2.75, 2.7), 90.0, 1.0, |s| porch.build(s));
    s.block(CEDAR, vec3(0.0, 2.6, 4.3), [3.6, 0.2, 0.18]);
    s.block(CEDAR, vec3(0.0, 2.8, 4.34), [0.16, 1.0, 0.1]);
    s.block(CEDAR, vec3(0.0, 3.15, 4.34), [1.7, 0.14, 0.12]);
    sacred_rope(s, vec3(-1.4, 2.4, 4.45), vec3(1.4, 2.4, 4.45), 0.1);
    for side in [-1.0, 1.0] {
        s.block(CEDAR, vec3(side * 1.4, 0.0, 4.3), [0.2, 2.25, 0.2]);
        bracket(s, CEDAR, vec3(side * 1.4, 2.25, 4.3));
        railing(s, RED, vec3(side * 1.4, 0.35, 2.9), vec3(side * 4.4, 0.35, 2.9), 0.6);
        paper_lantern(s, PAPER, vec3(side * 2.4, 2.1, 3.0), [0.22, 0.34]);
    }
}

fn belfry(s: &mut Stage) {
    s.block(ROCK.on(Stuff::Masonry), Vec3::Y * -0.4, [2.8, 0.6, 2.8]);
    for turn in [0.0, 90.0, 180.0, 270.0] {
        s.at(Vec3::ZERO, turn, 1.0, |s| {
            s.tube(CEDAR, [10, 4], |t| (vec3(1.1 - 0.15 * t, 0.2 + 1.9 * t, 1.1 - 0.15 * t), 0.1));
            bracket(s, CEDAR, vec3(0.95, 2.05, 0.95));
            for y in [0.6, 1.9] {
                s.block(CEDAR, vec3(0.0, y, 1.1 - 0.07 * y), [2.5, 0.14, 0.1]);
            }
        });
    }
    let bell = [
        [0.0, 1.1],
        [0.43, 1.0],
        [0.44, 1.07],
        [0.39, 1.12],
        [0.38, 1.4],
        [0.36, 1.75],
        [0.25, 1.92],
        [0.05, 1.98],
        [0.05, 2.6],
    ];
    s.lathe(Stuff::Gloss.hex(0x5c7c68), Vec3::ZERO, 16, &bell);
    s.at(Vec3::Y * 2.45, 0.0, 1.0, |s| Roof { half: [2.1, 1.8], rise: 1.2, ..SNOWY_ROOF }.build(s));
}

fn forest(s: &mut Stage) {
    let near = [
        (-7.2, -8.6, 0.7),
        (-9.4, -13.5, 1.1),
        (12.0, -16.5, 0.9),
        (4.4, -18.5, 0.45),
        (6.2, -16.0, 0.3),
        (-5.6, -7.0, 0.3),
        (8.2, -22.0, 0.4),
        (6.0, -8.0, 0.26),
        (-9.0, -3.0, 1.1),
        (13.0, -8.0, 0.8),
        (9.5, -1.5, 0.55),
    ];
    for (x, z, scale) in near {
        s.at(ground(x, z), 0.0, scale, |s| {
            fir(s, NEEDLES, if s.is_in_wings(Vec3::ZERO) || scale < 0.35 { 12 } else { 17 })
        });
    }
    let haze = Stuff::Leaves.hex(0x688498);
    for degrees in spread(-84.0, 84.0, 31) {
        let radius = s.between(18.0, 27.0) + 9.0 * ramp(45.0, 20.0, degrees.abs());
        // The view of the pagoda and the peaks stays open.
        let scale = s.between(0.9, 1.35) * if (2.0..32.0).contains(&degrees) { 0.5 } else { 1.0 };
        let (at, needles) = (polar(degrees, radius), NEEDLES.toward(haze, ramp(12.0, 50.0, radius)));
        s.at(ground(at.x, at.z), 0.0, scale, |s| fir(s, needles, if s.is_in_wings(Vec3::ZERO) { 8 } else { 10 }));
    }
}
