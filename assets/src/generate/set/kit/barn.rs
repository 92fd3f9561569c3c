//! A timber barn under a gambrel roof.

use glam::{Vec2, Vec3, vec2, vec3};

use super::yard::{TIMBER, pole};
use crate::generate::noise::ramp;
use crate::generate::set::country::{CLUTTER, Kind};
use crate::generate::set::facets::Shell;
use crate::generate::set::stage::{Stage, spread, tint};
use crate::generate::set::stuff::{Paint, Stuff};

const RED: Paint = Stuff::Wood.hex(0xb4402c);
const FADED: Paint = Stuff::Wood.hex(0xa8806c);
const WHITE: Paint = Stuff::Plaster.hex(0xf0e8d8);
const TIN: Paint = Stuff::Plaster.hex(0x9ca0a0);
const RUST: Paint = Stuff::Plaster.hex(0x94603c);
const GLOOM: Paint = Stuff::Matt.hex(0x1c1612);

/// The eave, the knee and the ridge of its east half.
const GABLE: [Vec2; 3] = [vec2(5.0, 4.4), vec2(3.3, 7.5), vec2(0.0, 9.2)];
const HALF_WIDTH: f32 = GABLE[0].x;
const HALF_LENGTH: f32 = 7.0;

/// Its gables face ±z. It is solid, and has an open lean-to on its east side.
pub fn barn(s: &mut Stage) {
    s.part(Kind::Solid.named("barn"), body);
    s.part(CLUTTER, |s| {
        for turn in [0.0, 180.0] {
            s.at(Vec3::ZERO, turn, 1.0, |s| {
                s.at(Vec3::Z * HALF_LENGTH, 0.0, 1.0, gable_end);
                s.at(Vec3::X * HALF_WIDTH, 90.0, 1.0, side);
                roof(s);
            });
        }
        s.block(Stuff::Masonry.hex(0xb0a48c), Vec3::Y * -0.6, [2.0 * HALF_WIDTH + 0.16, 1.1, 2.0 * HALF_LENGTH + 0.16]);
        cupola(s);
    });
    lean_to(s);
}

fn body(s: &mut Stage) {
    let [eave, knee, ridge] = GABLE;
    let west = |at: Vec2| vec2(-at.x, at.y);
    let outline = [eave.with_y(-0.6), eave, knee, ridge, west(knee), west(eave), west(eave).with_y(-0.6)];
    let rings = [(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, 1.0)].into_iter().flat_map(|(out, end)| {
        outline.map(|at| (vec2(0.0, 3.0).lerp(at, out).extend(end * HALF_LENGTH), RED.times(0.25).tint))
    });
    s.shell(&Shell::of_rings(outline.len(), rings.collect()), 10.0, |_, _| Stuff::Wood);
}

/// Upright boards on the plane z = 0, whose paint has worn off toward the ground.
fn boards(s: &mut Stage, half: f32, top: impl Fn(f32) -> f32) {
    let count = (2.0 * half / 0.33) as usize;
    for board in 0..count {
        let (paint, z) = (s.vary(RED.toward(FADED, 0.6 * s.random().powi(3)), 0.16), s.between(0.03, 0.06));
        let (foot, worn) = (s.to_set(Vec3::ZERO).y, s.between(1.2, 3.0));
        let point = |u: f32, v: f32| {
            let x = half * (2.0 * (board as f32 + 0.04 + 0.92 * u) / count as f32 - 1.0);
            vec3(x, top(x) * v, z)
        };
        s.retouch(
            |s| s.sheet(paint, [1, 3], point),
            |vertex| tint(vertex, Vec3::ONE.lerp(vec3(0.7, 1.7, 1.9), ramp(worn, 0.0, vertex.position.y - foot))),
        );
    }
}

fn trim(s: &mut Stage, from: Vec2, to: Vec2) {
    let (z, is_upright) = (s.between(0.09, 0.12), from.x == to.x);
    s.beam(WHITE, from.extend(z), to.extend(z), if is_upright { [0.19, 0.07] } else { [0.07, 0.19] });
}

fn frame(s: &mut Stage, low: Vec2, high: Vec2) {
    let corners = [low, vec2(high.x, low.y), high, vec2(low.x, high.y)];
    (0..4).for_each(|side| trim(s, corners[side], corners[(side + 1) % 4]));
}

fn window(s: &mut Stage, middle: Vec2, half: Vec2) {
    s.wall(GLOOM, [middle.x - half.x, middle.x + half.x], [middle.y - half.y, middle.y + half.y], 0.07);
    frame(s, middle - half, middle + half);
    for reach in [half.with_x(0.0), half.with_y(0.0)] {
        s.rod(WHITE, (middle - reach).extend(0.09), (middle + reach).extend(0.09), 0.05);
    }
}

fn gable_end(s: &mut Stage) {
    let slope = |from: Vec2, to: Vec2, x: f32| from.y + (to.y - from.y) * (x.abs() - from.x) / (to.x - from.x);
    boards(s, HALF_WIDTH, |x| slope(GABLE[0], GABLE[1], x).min(slope(GABLE[1], GABLE[2], x)));
    for side in [-1.0, 1.0] {
        frame(s, vec2(0.1 * side, 0.55), vec2(2.0 * side, 3.7));
        trim(s, vec2(0.1 * side, 0.55), vec2(2.0 * side, 3.7));
        trim(s, vec2(0.1 * side, 3.7), vec2(2.0 * side, 0.55));
        trim(s, vec2(4.95 * side, 0.4), vec2(4.95 * side, GABLE[0].y));
        window(s, vec2(3.5 * side, 2.4), vec2(0.45, 0.55));
    }
    trim(s, vec2(-HALF_WIDTH, 4.3), vec2(HALF_WIDTH, 4.3));
    s.wall(GLOOM, [-0.9, 0.9], [5.3, 7.3], 0.07);
    frame(s, vec2(-0.9, 5.3), vec2(0.9, 7.3));
    s.beam(TIMBER, vec3(0.0, 8.4, 0.0), vec3(0.0, 8.4, 1.5), [0.18, 0.2]);
    s.rod(TIMBER, vec3(0.0, 6.6, 1.3), vec3(0.0, 8.4, 1.3), 0.04);
}

fn side(s: &mut Stage) {
    boards(s, HALF_LENGTH, |_| GABLE[0].y);
    spread(-4.5, 4.5, 4).for_each(|x| window(s, vec2(x, 2.4), vec2(0.45, 0.55)));
    [-6.95, 6.95].into_iter().for_each(|x| trim(s, vec2(x, 0.4), vec2(x, GABLE[0].y)));
}

/// The east half, in seamed sheets of tin.
fn roof(s: &mut Stage) {
    const SHEETS: usize = 18;
    let end = HALF_LENGTH + 0.6;
    let edges = [GABLE[0] + vec2(0.55, -0.45), GABLE[1] + vec2(0.12, 0.14), GABLE[2] + vec2(0.0, 0.2)];
    for pitch in edges.windows(2) {
        for z in spread(-end, end, SHEETS + 1).take(SHEETS) {
            let (width, paint) = (2.0 * end / SHEETS as f32, TIN.toward(RUST, s.random().powi(3)));
            s.beam(paint, pitch[0].extend(z + width / 2.0), pitch[1].extend(z + width / 2.0), [width, 0.04]);
            s.rod(paint.times(0.8), pitch[0].extend(z) + 0.04 * Vec3::Y, pitch[1].extend(z) + 0.04 * Vec3::Y, 0.06);
        }
        for z in [-end, end] {
            s.beam(WHITE, pitch[0].extend(z) - 0.1 * Vec3::Y, pitch[1].extend(z) - 0.1 * Vec3::Y, [0.08, 0.26]);
        }
    }
}

fn cupola(s: &mut Stage) {
    let base = Vec3::Y * (GABLE[2].y - 0.3);
    s.block(WHITE, base, [1.3, 1.6, 1.3]);
    for y in spread(0.75, 1.35, 4) {
        s.block(GLOOM, base + Vec3::Y * y, [0.9, 0.1, 1.34]);
        s.block(GLOOM, base + Vec3::Y * y, [1.34, 0.1, 0.9]);
    }
    s.lathe(TIN.toward(RUST, 0.5), base, 4, &[[0.0, 1.6], [1.3, 1.6], [0.4, 2.2], [0.03, 2.6], [0.02, 3.3]]);
}

fn lean_to(s: &mut Stage) {
    let (high, low) = (vec2(HALF_WIDTH, 3.5), vec2(HALF_WIDTH + 4.2, 3.15));
    s.part(Kind::Thin.named("lean-to"), |s| {
        for z in spread(-3.5, 6.5, 11) {
            s.beam(TIN.toward(RUST, s.random()), high.extend(z), low.extend(z), [1.0, 0.06]);
        }
    });
    s.part(CLUTTER, |s| {
        for z in spread(-3.7, 6.7, 4) {
            pole(s, TIMBER, vec3(low.x - 0.3, -0.5, z), vec3(low.x - 0.3, low.y, z), 0.11);
            s.beam(TIMBER, (high - 0.13 * Vec2::Y).extend(z), (low - 0.13 * Vec2::Y).extend(z), [0.1, 0.18]);
        }
    });
}
