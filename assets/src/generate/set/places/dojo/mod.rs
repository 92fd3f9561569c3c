//! A training hall, whose back and left open on to a garden.

mod furniture;
mod garden;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::joinery::{boarding, bracket, lattice, railing};
use crate::generate::set::kit::lanterns::paper_lantern;
use crate::generate::set::kit::writing::plaque;
use crate::generate::set::kit::{BLACK, DARK_WOOD, GOLD, LIME, PALE_WOOD, PAPER};
use crate::generate::set::stage::{Stage, spread, tint};
use crate::generate::set::stuff::{Paint, Stuff};
use crate::generate::set::textures::BOARD_WIDTH;

const HALF_WIDTH: f32 = 7.2;
const BACK: f32 = -5.6;
const VERANDA: f32 = 1.3;
const LINTEL: f32 = 2.95;
const CEILING: f32 = 4.7;
const POST: Paint = Stuff::Wood.hex(0x84563c);

/// What fills the space between two posts.
#[derive(Clone, Copy, PartialEq)]
enum Bay {
    Open,
    Shoji,
    Grille,
    Wall,
}

pub fn build(s: &mut Stage) {
    use Bay::{Grille, Open, Shoji, Wall};
    floor(s);
    s.at(Vec3::Z * BACK, 0.0, 1.0, |s| {
        side(s, &[-HALF_WIDTH, -4.9, -3.1, 3.1, 4.9, HALF_WIDTH], &[Wall, Shoji, Open, Shoji, Wall]);
        s.leaning(vec3(0.0, 3.36, 0.28), vec3(0.0, 1.0, 0.2), |s| plaque(s, [BLACK, GOLD], "天武心", 0.48));
        for x in [-2.45, 2.45] {
            paper_lantern(s, PAPER, vec3(x, 2.4, 0.3), [0.2, 0.3]);
        }
    });
    s.at(Vec3::X * -HALF_WIDTH, 90.0, 1.0, |s| {
        side(s, &[-0.2, 1.7, 3.65, -BACK], &[Grille, Open, Grille]);
        // Nothing stands over these screens, so that the sun reaches the ring.
        for x in [-2.1, -4.0, -5.9] {
            lattice(s, POST, [x, x + 1.9], [0.0, 2.3], 0.0, [7, 6]);
        }
    });
    s.at(Vec3::X * HALF_WIDTH, -90.0, 1.0, |s| side(s, &[BACK, -3.6, -1.4, 0.6, 2.6], &[Shoji, Wall, Shoji, Shoji]));
    ceiling(s);
    for side in [-1.0, 1.0] {
        railing(
            s,
            POST,
            vec3(side * 1.7, 0.0, BACK - VERANDA + 0.1),
            vec3(side * 5.0, 0.0, BACK - VERANDA + 0.1),
            0.55,
        );
    }
    furniture::build(s);
    garden::build(s);
}

/// Boards that run toward the garden, each cut from its own strip of the texture.
fn floor(s: &mut Stage) {
    let count = (2.0 * HALF_WIDTH / BOARD_WIDTH).round() as usize;
    for left in spread(-HALF_WIDTH, HALF_WIDTH - BOARD_WIDTH, count) {
        // Joints fall on one lattice, so that neighbours leave no cracks.
        let (mut row, rows) = (0, 24);
        while row < rows {
            let end = (row + s.pick(&[3, 5, 6, 7])).min(rows);
            let paint = s.vary(Stuff::Ground.hex(0xbc8858), 0.24);
            let start = vec2((s.random() * 8.0).floor() * BOARD_WIDTH, s.between(0.0, 2.0));
            let first = s.vertices.len() as u32;
            for z in (row..=end).map(|row| 6.0 + (BACK - VERANDA - 6.0) * row as f32 / rows as f32) {
                for across in [0.0, BOARD_WIDTH] {
                    let at = vec3(left + across, 0.0, z);
                    s.vertex(at, Vec3::Y, start + vec2(across, z), paint.tint * wear(at.xz()));
                }
            }
            s.stitch(paint.stuff, first, 2);
            row = end;
        }
    }
    s.block(DARK_WOOD, vec3(0.0, -0.03, BACK), [2.0 * HALF_WIDTH, 0.06, 0.2]);
}

/// Feet have worn the middle of the floor pale.
fn wear(at: Vec2) -> Vec3 {
    let untrodden = ramp(2.0, 6.5, (at * vec2(0.85, 1.0)).length() + 2.0 * patches(at, 1.5, 2) - 1.0);
    Vec3::ONE.lerp(vec3(0.46, 0.37, 0.33), untrodden)
}

fn side(s: &mut Stage, posts: &[f32], bays: &[Bay]) {
    let (left, right) = (posts[0], posts[posts.len() - 1]);
    for &x in posts {
        s.block(POST, Vec3::X * x, [0.3, CEILING - 0.55, 0.3]);
        s.block(BLACK, Vec3::X * x, [0.33, 0.2, 0.33]);
        s.lump(GOLD, vec3(x, LINTEL + 0.1, 0.19), vec3(0.07, 0.07, 0.03), 8, 0.0);
        bracket(s, POST, vec3(x, CEILING - 0.55, 0.05));
    }
    for (y, height) in [(LINTEL - 0.04, 0.28), (3.75, 0.2), (CEILING - 0.18, 0.2)] {
        s.beam(POST, vec3(left, y + height / 2.0, 0.06), vec3(right, y + height / 2.0, 0.06), [0.26, height]);
    }
    partition(s, LIME, [left, right], [3.9, CEILING]);
    for (ends, &bay) in posts.windows(2).zip(bays) {
        let span @ [from, to] = [ends[0] + 0.15, ends[1] - 0.15];
        fretwork(s, span);
        match bay {
            Bay::Open => [(from, 1.0), (to, -1.0)].into_iter().for_each(|(x, toward)| corbel(s, x, toward)),
            Bay::Grille => lattice(s, POST, span, [0.0, LINTEL], 0.0, [6, 8]),
            Bay::Shoji => {
                for (leaf, z) in [([from, from.midpoint(to)], 0.0), ([from.midpoint(to), to], 0.04)] {
                    lattice(s, DARK_WOOD, leaf, [0.6, LINTEL], z, [3, 9]);
                    boarding(s, POST, leaf, [0.0, 0.6], z);
                }
                partition(s, PAPER, span, [0.0, LINTEL]);
            }
            Bay::Wall => {
                boarding(s, POST, span, [0.0, 0.95], 0.0);
                s.beam(DARK_WOOD, vec3(from, 0.95, 0.02), vec3(to, 0.95, 0.02), [0.12, 0.1]);
                partition(s, LIME, span, [0.0, LINTEL]);
            }
        }
    }
}

/// It has an outer face too, to stop the sun.
fn partition(s: &mut Stage, paint: Paint, [left, right]: [f32; 2], heights: [f32; 2]) {
    s.wall(paint, [left, right], heights, -0.02);
    s.at(Vec3::ZERO, 180.0, 1.0, |s| s.wall(paint, [-right, -left], heights, 0.04));
}

/// A transom of crossed laths over paper.
fn fretwork(s: &mut Stage, [left, right]: [f32; 2]) {
    let (bottom, top, count) = (LINTEL + 0.22, 3.77, ((right - left) / 0.28).round());
    let width = (right - left) / count;
    for x in spread(left, right - width, count as usize) {
        s.rod(DARK_WOOD, vec3(x, bottom, 0.03), vec3(x + width, top, 0.03), 0.028);
        s.rod(DARK_WOOD, vec3(x + width, bottom, 0.035), vec3(x, top, 0.035), 0.028);
    }
    s.wall(PAPER.times(0.6), [left, right], [bottom, top], -0.02);
}

/// A scroll of carved cloud under a lintel.
fn corbel(s: &mut Stage, x: f32, toward: f32) {
    for (out, size) in [(0.15, 0.19), (0.45, 0.13), (0.66, 0.085)] {
        s.tube(PALE_WOOD.toward(POST, 0.6), [6, 18], |t| {
            let coil = Vec2::from_angle(1.6 - 9.0 * t) * size * (1.0 - 0.85 * t);
            (vec3(x + toward * (out + coil.x), LINTEL - 0.05 - size + coil.y, 0.05), size * (0.33 - 0.12 * t))
        });
    }
}

/// It stops short of the ring, beyond the top of any picture, to let the sun in.
fn ceiling(s: &mut Stage) {
    let (depth, corner) = (4.4, vec3(-HALF_WIDTH, CEILING, BACK - 0.6));
    s.retouch(
        |s| {
            s.panel(POST, corner, Vec3::X * 2.0 * HALF_WIDTH, Vec3::Z * depth);
            for x in spread(-HALF_WIDTH, HALF_WIDTH, 17) {
                let end = vec3(x, CEILING - 0.08, BACK);
                s.beam(POST, end, end + Vec3::Z * (depth - 0.6), [0.12, 0.16]);
            }
        },
        |vertex| tint(vertex, Vec3::splat(0.7)),
    );
    s.panel(POST, corner + vec3(0.0, 0.05, depth), Vec3::X * 2.0 * HALF_WIDTH, Vec3::Z * -depth);
}
