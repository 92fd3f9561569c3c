//! Figures carved in stone.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::classical::grooved;
use crate::generate::set::shapes::{circle, droop};
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::Paint;

/// A calm face about the origin, of radius 1.
fn head(s: &mut Stage, stone: Paint, sides: usize) {
    s.lump(stone, Vec3::ZERO, vec3(0.92, 1.08, 0.95), sides, 0.0);
    s.tube(stone, [6, 3], |t| {
        (vec3(0.0, 0.25 - 0.58 * t, 0.9 + 0.07 * t), (0.06 + 0.13 * t) * (8.0 - 8.0 * t).min(1.0))
    });
    let mut line = |paint: Paint, [from, to]: [f32; 2], y: f32, sag: f32, radius: f32| {
        s.tube(paint, [4, 4], |t| {
            let at = droop(vec3(from, y, 0.0), vec3(to, y, 0.0), sag, t);
            let z = 0.95 * (1.0 - (at.x / 0.92).powi(2) - (at.y / 1.08).powi(2)).sqrt();
            (at.with_z(z), radius * (0.4 + 2.4 * t * (1.0 - t)))
        });
    };
    line(stone.times(0.55), [-0.24, 0.24], -0.5, 0.04, 0.06);
    for side in [-1.0, 1.0] {
        line(stone.times(0.3), [side * 0.17, side * 0.58], 0.06, 0.06, 0.04);
        line(stone, [side * 0.08, side * 0.66], 0.24, -0.1, 0.05);
    }
    for side in [-1.0, 1.0] {
        s.lump(stone, vec3(side * 0.92, -0.25, 0.0), vec3(0.12, 0.55, 0.2), 6, 0.0);
    }
}

/// A small standing monk, 1 m tall, in a cloth bib.
pub fn jizo(s: &mut Stage, stone: Paint, bib: Paint) {
    s.block(stone, Vec3::Y * -0.1, [0.5, 0.28, 0.44]);
    let robe = [[0.2, 0.18], [0.185, 0.3], [0.2, 0.55], [0.17, 0.69], [0.06, 0.76]];
    s.revolve(stone, Vec3::ZERO, &grooved(9, 0.1), &robe);
    s.at(Vec3::Y * 0.86, 0.0, 0.135, |s| head(s, stone, 14));
    s.lump(stone, vec3(0.0, 0.44, 0.17), vec3(0.12, 0.07, 0.07), 7, 0.0);
    s.sheet(bib, [8, 3], |u, v| {
        let hang = (1.0 - v) * (0.08 + 0.17 * (PI * u).sin());
        polar(270.0 - 180.0 * u, 0.1 + 0.125 * (hang * 9.0).min(1.0)).with_y(0.765 - hang)
    });
}

/// Seated on a lotus before a halo, 3.3 m tall.
pub fn buddha(s: &mut Stage, stone: Paint) {
    s.lathe(stone, Vec3::ZERO, 6, &[[1.55, -0.2], [1.55, 0.25], [1.3, 0.25], [1.3, 0.42], [0.0, 0.42]]);
    s.lathe(stone, Vec3::ZERO, 18, &[[0.8, 0.4], [1.08, 0.8], [0.0, 0.82]]);
    for (index, out) in circle(28).skip(1).enumerate() {
        let (reach, across) = ([0.3, 0.42][index % 2], Vec3::Y.cross(out));
        s.sheet(stone, [2, 4], |u, v| {
            let (width, bulge) = (0.5 * (1.0 - v.powi(3)), 0.3 * u * (1.0 - u) * (1.0 - v));
            out * (0.86 + reach * v.sqrt() + bulge) + across * (u - 0.5) * width + Vec3::Y * (0.42 + (0.8 - reach) * v)
        });
    }
    let girth = |v: f32| (0.5 + 0.12 * v * v - 0.25 * v * (1.0 - v)) * (1.0 - v.powi(10)).max(0.0).sqrt() + 0.02;
    s.sheet(stone, [32, 48], |u, t| {
        let (out, v) = (polar(-360.0 * u, 1.0), (t * PI / 2.0).sin());
        // The robe's folds hang in loops from the shoulders.
        let fold = 0.022 * (38.0 * (v - 0.35 * (out.x - 0.2).powi(2))).sin();
        out * vec3(1.0, 0.0, 0.72) * (girth(v) + fold) + vec3(0.0, 0.85 + 1.35 * v, -0.15)
    });
    for side in [-1.0, 1.0] {
        let knee = vec3(side * 0.74, 1.02, 0.3);
        s.lump(stone, knee, vec3(0.27, 0.23, 0.3), 12, 0.0);
        s.tube(stone, [10, 2], |t| (knee.lerp(vec3(side * 0.2, 1.08, -0.25), t), 0.23 + 0.07 * t));
        s.tube(stone, [10, 3], |t| (knee.lerp(vec3(side * -0.2, 0.98 + 0.04 * side, 0.62), t), 0.22 - 0.08 * t));
        let [shoulder, elbow, hand] =
            [vec3(side * 0.47, 1.92, -0.15), vec3(side * 0.92, 1.15, -0.05), vec3(side * 0.08, 1.24, 0.42)];
        s.lump(stone, shoulder, Vec3::splat(0.205), 10, 0.0);
        s.tube(stone, [10, 9], |t| (shoulder.lerp(elbow, t).lerp(elbow.lerp(hand, t), t), 0.2 - 0.11 * t * t));
    }
    s.lump(stone, vec3(0.0, 1.23, 0.45), vec3(0.22, 0.09, 0.13), 10, 0.0);
    s.lathe(stone, Vec3::Z * -0.12, 12, &[[0.22, 2.1], [0.17, 2.35]]);
    s.at(vec3(0.0, 2.55, -0.07), 0.0, 0.33, |s| {
        head(s, stone, 24);
        s.lump(stone.times(0.6), vec3(0.0, 0.5, -0.12), vec3(0.98, 0.72, 0.98), 12, 0.0);
        for (radius, y, count) in [(0.92, 0.55, 20), (0.8, 0.85, 16), (0.52, 1.1, 11), (0.3, 1.35, 7), (0.0, 1.48, 1)] {
            for out in circle(count).skip(1) {
                s.lump(stone.times(0.7), out * radius + vec3(0.0, y, -0.08), Vec3::splat(0.17), 6, 0.0);
            }
        }
    });
    let halo = |degrees: f32| vec3(degrees.to_radians().sin(), degrees.to_radians().cos(), 0.0);
    let middle = vec3(0.0, 2.55, -0.55);
    s.tube(stone, [6, 24], |t| (middle + halo(290.0 * t - 145.0) * 0.78, 0.07));
    spread(-120.0, 120.0, 13).for_each(|degrees| s.rod(stone, middle, middle + halo(degrees) * 0.78, 0.05));
}
