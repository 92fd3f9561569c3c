//! Open ground, rocks and distant ranges.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{fractal, patches, ramp};
use crate::generate::set::stage::{Stage, blend, polar, tint};
use crate::generate::set::stuff::Paint;

/// The side of the ground's cells near the ring, which puts a line of them at 3.4 m.
pub const CELL: f32 = 3.4 / 7.0;

/// Ground out to about 60 m, in cells that grow from 10 m on.
pub fn terrain(s: &mut Stage, paint: Paint, height: impl Fn(Vec2) -> f32) {
    let line = |index: i32| {
        let beyond = (index.abs() - 21).max(0);
        CELL * index.signum() as f32 * ((index.abs() - beyond) as f32 + (1.14f32.powi(beyond) - 1.0) / 0.14)
    };
    let places = (-16..=42).flat_map(|row| (-42..=42).map(move |column| vec2(line(column), -line(row))));
    let points: Vec<_> = places.map(|at| vec3(at.x, height(at), at.y)).collect();
    s.retouch(|s| s.grid(paint, 85, &points), |vertex| vertex.uvs = [vertex.position.xz(); 2]);
}

/// Half sunk in the ground, with `cover` on its top.
pub fn boulder(s: &mut Stage, stone: Paint, cover: Paint, base: Vec3, size: f32) {
    let radii = size * (vec3(1.0, 0.75, 0.85) + 0.2 * s.jitter());
    let sides = (10.0 + 14.0 * size).min(20.0) as usize;
    s.retouch(
        |s| s.lump(s.vary(stone, 0.2), base + Vec3::Y * 0.3 * radii.y, radii, sides, 0.42),
        |vertex| {
            let lying = vertex.normal.y + patches(vertex.position.xz(), 0.4, 3) - 0.5;
            blend(vertex, cover, ramp(0.55, 0.8, lying));
        },
    );
}

/// A range that closes the horizon, coloured from its foot to its crest.
pub fn range(s: &mut Stage, [foot, crest]: [Paint; 2], radius: f32, height: f32, seed: u32) {
    // Peaks show their faces; hills show little but an outline.
    let cells = if height > 40.0 { [230, 22] } else { [130, 10] };
    let point = |u: f32, v: f32| {
        // Columns crowd toward the middle, where the camera looks most.
        let side = 2.0 * u - 1.0;
        let at = polar(side * (55.0 + 65.0 * side * side), radius * (1.0 + 0.45 * v));
        let ridged = |size: f32, seed| 1.0 - (2.0 * fractal(at.xz() / (size * radius * 64.0), 6, 1, seed) - 1.0).abs();
        let relief = 0.55 * ridged(0.42, seed).powi(2) + 0.28 * ridged(0.17, seed + 1) + 0.17 * ridged(0.06, seed + 2);
        at.with_y(height * ramp(-0.15, 0.9, v) * (0.2 + 0.8 * relief) * (8.0 * v).min(1.0) - 1.0)
    };
    s.retouch(
        |s| s.sheet(foot, cells, point),
        |vertex| {
            let mottle = patches(vertex.position.xz() + vertex.position.y, 0.06 * radius, seed);
            blend(vertex, crest, ramp(0.25, 0.55, vertex.position.y / height + 0.7 * (mottle - 0.5)));
            tint(vertex, Vec3::splat(0.85 + 0.25 * mottle));
            // Its texture is enlarged, to stand for crags or treetops.
            vertex.uvs = [vertex.uvs[0] * 8.0 / radius; 2];
        },
    );
}
