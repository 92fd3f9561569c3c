//! Lanterns of stone and of paper.

use glam::{Vec3, vec2, vec3};

use super::{BLACK, PAPER};
use crate::generate::set::shapes::circle;
use crate::generate::set::stage::{EYE, Stage, spread};
use crate::generate::set::stuff::Paint;

/// A six-sided pedestal lantern 1.9 m tall, with `cap` heaped on its roof.
pub fn stone_lantern(s: &mut Stage, stone: Paint, cap: Option<Paint>) {
    let foot = [[0.44, -0.1], [0.44, 0.1], [0.42, 0.12], [0.33, 0.12], [0.33, 0.2], [0.2, 0.27], [0.0, 0.27]];
    s.lathe(stone, Vec3::ZERO, 6, &foot);
    let shaft = [[0.16, 0.25], [0.13, 0.31], [0.125, 0.54], [0.155, 0.58], [0.125, 0.62], [0.125, 0.84], [0.16, 0.9]];
    s.lathe(stone, Vec3::ZERO, 12, &shaft);
    s.lathe(
        stone,
        Vec3::ZERO,
        6,
        &[[0.15, 0.88], [0.3, 0.95], [0.36, 1.0], [0.36, 1.08], [0.24, 1.08], [0.24, 1.13], [0.0, 1.13]],
    );
    s.lathe(BLACK, Vec3::ZERO, 6, &[[0.17, 1.13], [0.17, 1.4]]);
    s.wall(PAPER.times(0.5), [-0.08, 0.08], [1.15, 1.35], 0.15);
    for out in circle(6).skip(1) {
        s.beam(stone, out * 0.19 + Vec3::Y * 1.12, out * 0.19 + Vec3::Y * 1.4, [0.075, 0.075]);
        s.lump(stone, out * 0.49 + Vec3::Y * 1.5, vec3(0.05, 0.06, 0.05), 6, 0.0);
    }
    let roof = [[0.0, 1.35], [0.24, 1.35], [0.5, 1.41], [0.5, 1.47], [0.33, 1.51], [0.2, 1.58], [0.09, 1.69]];
    s.lathe(stone, Vec3::ZERO, 6, &roof);
    s.lathe(
        stone,
        Vec3::ZERO,
        10,
        &[[0.08, 1.66], [0.12, 1.72], [0.06, 1.75], [0.105, 1.81], [0.08, 1.87], [0.0, 1.95]],
    );
    if let Some(cap) = cap {
        s.lathe(
            cap,
            Vec3::ZERO,
            14,
            &[[0.42, 1.47], [0.45, 1.53], [0.41, 1.61], [0.3, 1.68], [0.16, 1.74], [0.0, 1.76]],
        );
        s.lump(cap, Vec3::Y * 1.9, vec3(0.1, 0.07, 0.1), 8, 0.1);
    }
}

/// Hangs with its middle at `middle`. Only large ones near the ring show ribs.
pub fn paper_lantern(s: &mut Stage, paper: Paint, middle: Vec3, [radius, half_height]: [f32; 2]) {
    let is_near = s.to_set(middle).length() < 12.0 && radius > 0.15;
    let (sides, rings) = if is_near { (12, 9) } else { (10, 6) };
    let girth = |t: f32| radius * (1.0 - 0.78 * t.abs().powf(2.6)).sqrt();
    let profile: Vec<_> = spread(-1.0, 1.0, rings).map(|t| [girth(t), t * half_height]).collect();
    let (flame, size) = (s.to_set(middle), vec2(radius, half_height) * 2.1 * s.scale());
    let right = Vec3::Y.cross(EYE - flame).normalize();
    s.retouch(
        |s| s.lathe(paper, middle, sides, &profile),
        |vertex| {
            let offset = vertex.position - flame;
            vertex.uvs = [0.5 + vec2(offset.dot(right), -offset.y) / size; 2];
        },
    );
    for t in spread(-0.75, 0.75, 7).filter(|_| is_near) {
        let hoop = |y: f32| [girth(t) * 1.02, t * half_height + y];
        s.lathe(BLACK.toward(paper, 0.3), middle, sides, &[hoop(-0.004), hoop(0.004)]);
    }
    let (neck, band) = (girth(1.0) + 0.01, 0.22 * radius);
    s.lathe(BLACK, middle - Vec3::Y * half_height, 7, &[[0.0, -band], [neck, -band], [neck, 0.01]]);
    s.lathe(
        BLACK,
        middle + Vec3::Y * half_height,
        7,
        &[[neck, -0.01], [neck, band], [0.01, band], [0.01, band + 0.12]],
    );
}
