//! Lattices, rails, brackets, stairs and whole timber storeys.

use glam::{Vec3, vec3};

use super::roof::{Roof, TEMPLE};
use super::{GOLD, GRANITE, LIME};
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

/// A framed grille with this many openings across and up.
pub fn lattice(
    s: &mut Stage,
    wood: Paint,
    [left, right]: [f32; 2],
    [bottom, top]: [f32; 2],
    z: f32,
    cells: [usize; 2],
) {
    let bar = 0.02 + 0.0009 * s.to_set(vec3(left, 0.0, z)).length();
    let thickness = |index: usize, count: usize| if index.is_multiple_of(count) { 0.06 } else { bar };
    for (index, x) in spread(left, right, cells[0] + 1).enumerate() {
        s.rod(wood, vec3(x, bottom, z), vec3(x, top, z), thickness(index, cells[0]));
    }
    for (index, y) in spread(bottom, top, cells[1] + 1).enumerate() {
        s.rod(wood, vec3(left, y, z), vec3(right, y, z), thickness(index, cells[1]) * 0.9);
    }
}

/// Upright boards, each of its own shade.
pub fn boarding(s: &mut Stage, wood: Paint, [left, right]: [f32; 2], [bottom, top]: [f32; 2], z: f32) {
    let count = ((right - left) / 0.22).ceil();
    let width = (right - left) / count;
    for x in spread(left, right - width, count as usize) {
        // Each overlaps the last, like clapboard.
        s.panel(s.vary(wood, 0.25), vec3(x, bottom, z), vec3(width + 0.01, 0.0, 0.015), Vec3::Y * (top - bottom));
    }
}

pub fn railing(s: &mut Stage, wood: Paint, from: Vec3, to: Vec3, height: f32) {
    let up = Vec3::Y * height;
    for t in spread(0.0, 1.0, (from.distance(to) / 1.1).ceil() as usize + 1) {
        let foot = from.lerp(to, t);
        s.block(wood, foot, [0.09, height * 1.1, 0.09]);
        let finial = [[0.05, 0.0], [0.03, 0.03], [0.055, 0.07], [0.04, 0.11], [0.0, 0.16]];
        s.lathe(GOLD.times(0.6), foot + up * 1.1, 7, &finial);
    }
    for (share, thickness) in [(0.2, 0.05), (0.6, 0.045), (0.95, 0.065)] {
        s.rod(wood, from + up * share, to + up * share, thickness);
    }
}

/// Stepped arms on bearing blocks, which spread a post's head under the eaves.
pub fn bracket(s: &mut Stage, wood: Paint, base: Vec3) {
    s.lathe(wood, base, 4, &[[0.13, 0.0], [0.2, 0.07], [0.2, 0.14]]);
    s.block(wood, base + Vec3::Y * 0.14, [0.8, 0.11, 0.12]);
    s.block(wood, base + vec3(0.0, 0.14, 0.15), [0.12, 0.115, 0.6]);
    for offset in [vec3(-0.32, 0.25, 0.0), vec3(0.32, 0.25, 0.0), vec3(0.0, 0.25, 0.36)] {
        s.lathe(wood.times(1.25), base + offset, 4, &[[0.07, 0.0], [0.115, 0.05], [0.115, 0.12]]);
    }
}

/// Climbs toward -z from the origin, in separate stones.
pub fn stairs(s: &mut Stage, stone: Paint, width: f32, steps: usize, [rise, tread]: [f32; 2]) {
    for step in 0..steps {
        let stones = (width / 1.1) as usize + 1 + step % 2;
        let length = width / stones as f32;
        for x in spread((length - width) / 2.0, (width - length) / 2.0, stones) {
            let base = vec3(x, rise * step as f32, -tread * (step as f32 + 0.5)) + s.jitter() * 0.012;
            s.block(s.vary(stone, 0.15), base, [length, rise, tread + 0.04]);
        }
    }
}

/// Four walls of posts, beams and brackets, with lattice windows over boards.
pub fn storey(s: &mut Stage, wood: Paint, half: [f32; 2], height: f32, window: Paint) {
    for (turn, [long, short]) in [(0.0, half), (90.0, [half[1], half[0]]), (-90.0, [half[1], half[0]])] {
        s.at(Vec3::ZERO, turn, 1.0, |s| {
            let bays = ((long / 0.75) as usize).max(1) | 1;
            let (bay, head) = (2.0 * long / bays as f32, height - 0.4);
            for x in spread(-long, long, bays + 1) {
                s.lathe(wood, vec3(x, 0.0, short), 8, &[[0.11, 0.0], [0.11, head]]);
                bracket(s, wood, vec3(x, head, short));
            }
            for y in [0.0, head * 0.76, head - 0.15] {
                s.block(wood, vec3(0.0, y, short), [2.0 * long + 0.4, 0.14, 0.15]);
            }
            s.wall(LIME.times(0.7), [-long, long], [head * 0.78, height + 0.3], short - 0.02);
            boarding(s, wood.on(Stuff::Wood).times(0.7), [-long, long], [0.0, head * 0.3], short - 0.03);
            for x in spread(-long, long - bay, bays) {
                s.wall(window, [x, x + bay], [head * 0.3, head * 0.78], short - 0.06);
                lattice(s, wood, [x + 0.12, x + bay - 0.12], [head * 0.3, head * 0.76], short, [6, 3]);
            }
        });
    }
    s.at(Vec3::ZERO, 180.0, 1.0, |s| s.wall(LIME, [-half[0], half[0]], [0.0, height], half[1]));
}

/// A plastered wall on a stone footing, under a tiled coping.
pub fn garden_wall(s: &mut Stage, length: f32, height: f32) {
    let span = [-length / 2.0, length / 2.0];
    s.wall(GRANITE.on(Stuff::Masonry), span, [-0.3, 0.6], 0.18);
    s.wall(LIME, span, [0.6, height], 0.16);
    for x in spread(span[0], span[1], (length / 2.0) as usize + 1) {
        s.block(TEMPLE.timber, vec3(x, 0.55, 0.15), [0.14, height - 0.55, 0.12]);
    }
    let coping = Roof { half: [length / 2.0, 0.55], rise: 0.36, hip: 0.0, flare: 0.0, ..TEMPLE };
    s.at(Vec3::Y * height, 0.0, 1.0, |s| coping.build(s));
}

/// A tower of narrowing storeys under flared roofs, with a ringed spire.
pub fn pagoda(s: &mut Stage, wood: Paint, storeys: usize, roof: Roof) {
    let mut floor = 0.0;
    for level in 0..storeys {
        let (half, height) = (1.7 - 0.2 * level as f32, if level == 0 { 2.3 } else { 1.55 });
        let rise = if level + 1 == storeys { 1.5 } else { 1.2 };
        s.at(Vec3::Y * floor, 0.0, 1.0, |s| storey(s, wood, [half; 2], height, Stuff::Wood.hex(0x241c16)));
        let roof = Roof { half: [half + 1.35; 2], rise, hip: 1.0, flare: 0.5, ..roof };
        s.at(Vec3::Y * (floor + height), 0.0, 1.0, |s| roof.build(s));
        floor += height + 0.42;
    }
    let rings = (0..7).flat_map(|ring| {
        let (radius, y) = (0.3 - 0.025 * ring as f32, 0.7 + 0.24 * ring as f32);
        [[0.05, y], [radius, y + 0.04], [0.05, y + 0.12]]
    });
    let spire: Vec<_> = [[0.4, 0.0], [0.3, 0.4]].into_iter().chain(rings).chain([[0.12, 2.6], [0.0, 3.1]]).collect();
    s.lathe(GOLD.times(0.5), Vec3::Y * (floor + 0.9), 8, &spire);
}
