//! Vessels and ropes.

use glam::{Vec3, vec3};

use super::{BLACK, LINEN, STRAW};
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::Paint;

/// 0.7 m tall.
pub fn barrel(s: &mut Stage, staves: Paint, base: Vec3) {
    let girth = |y: f32| 0.31 - 0.5 * (y - 0.37).powi(2);
    let body = spread(0.0, 0.7, 6).map(|y| [girth(y), y]).chain([[0.22, 0.7], [0.22, 0.66], [0.0, 0.66]]);
    s.lathe(s.vary(staves, 0.2), base, 14, &body.collect::<Vec<_>>());
    for y in [0.08, 0.2, 0.5, 0.61] {
        s.lathe(BLACK.toward(staves, 0.1), base, 14, &[[girth(y) + 0.008, y], [girth(y + 0.04) + 0.008, y + 0.04]]);
    }
}

/// 1 m tall.
pub fn jar(s: &mut Stage, glaze: Paint) {
    let body =
        [[0.0, 0.0], [0.2, 0.0], [0.21, 0.05], [0.31, 0.25], [0.38, 0.48], [0.38, 0.62], [0.31, 0.77], [0.19, 0.86]];
    let neck = [[0.16, 0.92], [0.21, 0.98], [0.2, 1.0], [0.16, 1.0], [0.12, 0.88], [0.0, 0.88]];
    s.lathe(glaze, Vec3::ZERO, if s.scale() < 0.4 { 8 } else { 16 }, &[&body[..], &neck].concat());
}

/// A twisted straw rope with paper streamers and tassels, as hangs at holy places.
pub fn sacred_rope(s: &mut Stage, from: Vec3, to: Vec3, thickness: f32) {
    let (length, line) = (from.distance(to), |t: f32| droop(from, to, from.distance(to) * 0.07, t));
    let turns = length / (7.0 * thickness);
    for strand in [0.0, 0.5] {
        s.tube(STRAW, [6, (turns * 7.0) as usize], |t| {
            let (sin, cos) = (std::f32::consts::TAU * (t * turns + strand)).sin_cos();
            let radius = thickness * (0.45 + 2.0 * t * (1.0 - t));
            (line(t) + vec3(0.0, sin, cos) * radius * 0.6, radius * 0.75)
        });
    }
    for (index, t) in spread(0.14, 0.86, 7).enumerate() {
        s.at(line(t) - Vec3::Y * thickness, 0.0, thickness * 12.0, |s| {
            if index % 2 == 1 {
                return s.lathe(
                    STRAW,
                    Vec3::ZERO,
                    8,
                    &[[0.0, -0.34], [0.075, -0.34], [0.03, -0.08], [0.04, -0.04], [0.01, 0.05]],
                );
            }
            for fold in spread(0.0, 3.0, 4) {
                let corner = vec3(0.022 * fold - 0.06, -0.1 * fold - 0.1, 0.004 * fold);
                s.panel(LINEN.times(1.2), corner, vec3(0.08, 0.025, 0.0), vec3(0.03, 0.11, -0.01));
            }
        });
    }
}
