//! Columns, arches, balustrades and urns.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};

use crate::generate::set::shapes::circle;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::Paint;

/// A circle with every other point drawn in, for flutes, ribs and folds.
pub fn grooved(grooves: usize, depth: f32) -> Vec<Vec3> {
    circle(2 * grooves).enumerate().map(|(index, out)| out * (1.0 - depth * (index % 2) as f32)).collect()
}

/// Fluted, with a capital of leaves.
pub fn column(s: &mut Stage, stone: Paint, base: Vec3, height: f32) {
    let neck = height - 0.42;
    s.block(stone, base, [0.56, 0.12, 0.56]);
    s.lathe(stone, base, 14, &[[0.25, 0.12], [0.27, 0.16], [0.25, 0.2], [0.22, 0.21], [0.235, 0.26], [0.19, 0.3]]);
    s.revolve(stone, base, &grooved(14, 0.13), &[[0.205, 0.28], [0.2, 0.4 * neck], [0.17, neck]]);
    s.lathe(stone, base + Vec3::Y * neck, 12, &[[0.16, -0.03], [0.2, 0.0], [0.16, 0.03], [0.17, 0.2], [0.24, 0.33]]);
    let is_close = s.to_set(base).length() < 15.0 && !s.is_in_wings(base);
    for (index, out) in circle(12).skip(1).enumerate().filter(|(index, _)| is_close || index % 2 == 1) {
        let (tall, across) = ([0.17, 0.3][index % 2], Vec3::Y.cross(out));
        s.sheet(stone, [2, 3], |u, v| {
            let (curl, width) = (0.17 + 0.42 * tall * v.powi(3) + 0.08 * u * (1.0 - u), 0.13 * (1.0 - 0.6 * v * v));
            base + out * curl + across * (u - 0.5) * width + Vec3::Y * (neck + 0.02 + tall * (2.0 * v).sin())
        });
    }
    s.block(stone, base + Vec3::Y * (height - 0.1), [0.54, 0.1, 0.54]);
}

/// A round arch of wedges that springs from y = 0, in a wall 0.4 m thick that is `top` high.
pub fn arch(s: &mut Stage, [stone, wall]: [Paint; 2], half_span: f32, top: f32) {
    let radius = half_span - 0.11;
    let curve = |t: f32| Vec2::from_angle(PI * (1.0 - t)).extend(0.0);
    let wedges = if s.is_in_wings(Vec3::ZERO) { 9 } else { 13 };
    for wedge in 0..wedges {
        let (out, is_key) = (curve((wedge as f32 + 0.5) / wedges as f32), wedge == wedges / 2);
        let (reach, depth) = if is_key { (0.2, 0.56) } else { (0.11, 0.47) };
        let arc = PI * (radius + 0.05) / wedges as f32;
        s.leaning(Vec3::ZERO, out, |s| {
            s.beam(stone, Vec3::Y * (radius - 0.11), Vec3::Y * (radius + reach), [arc, depth])
        });
    }
    for turn in [0.0, 180.0] {
        s.at(Vec3::ZERO, turn, 1.0, |s| {
            let first = s.vertices.len() as u32;
            for v in [0.0, 0.5, 1.0] {
                for foot in spread(0.0, 1.0, 13).map(|t| curve(t) * vec3(half_span, radius, 0.0)) {
                    let at = foot.lerp(foot.with_y(top), v).with_z(0.2);
                    s.vertex(at, Vec3::Z, Vec2::new(at.x, -at.y), wall.tint);
                }
            }
            s.stitch(wall.stuff, first, 13);
        });
    }
}

/// Stepped mouldings over a row of teeth, along x.
pub fn cornice(s: &mut Stage, stone: Paint, half: f32, y: f32) {
    s.block(stone, Vec3::Y * y, [2.0 * half + 0.04, 0.16, 0.48]);
    s.block(stone, Vec3::Y * (y + 0.16), [2.0 * half + 0.12, 0.1, 0.74]);
    for x in spread(0.09 - half, half - 0.09, (half * 8.0) as usize) {
        s.block(stone, vec3(x, y + 0.07, 0.27), [0.09, 0.09, 0.085]);
    }
}

/// Along x, 0.85 m tall.
pub fn balustrade(s: &mut Stage, stone: Paint, half: f32) {
    s.block(stone, Vec3::ZERO, [2.0 * half, 0.12, 0.26]);
    s.block(stone, Vec3::Y * 0.74, [2.0 * half, 0.11, 0.28]);
    let profile = [[0.07, 0.12], [0.045, 0.18], [0.085, 0.27], [0.08, 0.36], [0.04, 0.55], [0.04, 0.64], [0.07, 0.74]];
    for x in spread(0.14 - half, half - 0.14, (half * 8.0) as usize) {
        s.lathe(stone, Vec3::X * x, if s.is_in_wings(Vec3::X * x) { 7 } else { 11 }, &profile);
    }
}

pub fn pedestal(s: &mut Stage, stone: Paint, height: f32) {
    s.block(stone, Vec3::ZERO, [0.62, 0.13, 0.62]);
    s.block(stone, Vec3::Y * 0.1, [0.48, height - 0.15, 0.48]);
    s.block(stone, Vec3::Y * (height - 0.09), [0.6, 0.09, 0.6]);
}

/// A lobed bowl on a foot, with handles. It is 0.7 m tall.
pub fn urn(s: &mut Stage, clay: Paint) {
    s.lathe(clay, Vec3::ZERO, 14, &[[0.19, 0.0], [0.19, 0.04], [0.1, 0.08], [0.07, 0.14], [0.11, 0.18]]);
    s.revolve(clay, Vec3::ZERO, &grooved(14, 0.1), &[[0.09, 0.17], [0.22, 0.22], [0.29, 0.3], [0.3, 0.38]]);
    s.lathe(clay, Vec3::ZERO, 18, &[[0.31, 0.37], [0.26, 0.42], [0.27, 0.56], [0.35, 0.66], [0.35, 0.7], [0.0, 0.66]]);
    for side in [-1.0, 1.0] {
        s.tube(clay, [5, 6], |t| (vec3(side * (0.26 + 0.14 * (PI * t).sin()), 0.33 + 0.24 * t, 0.0), 0.022));
    }
}
