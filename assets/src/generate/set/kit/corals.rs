//! What grows on a reef, and what swims over it.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles, vec3};

use crate::Vertex;
use crate::generate::set::stage::{Stage, polar, tint};
use crate::generate::set::stuff::{Paint, Stuff};

const COLORS: [u32; 6] = [0xf0b078, 0xe89ca0, 0xe8cc90, 0xd0a4c4, 0xf4e0c8, 0xec9870];

/// One of three kinds, about `size` in radius.
pub fn coral(s: &mut Stage, root: Vec3, size: f32) {
    let paint = s.vary(Stuff::Dirt.hex(s.pick(&COLORS)), 0.2);
    let grow = s.pick(&[antlers, antlers, antlers, plates, boulder, boulder]);
    s.retouch(
        |s| s.at(root, s.between(0.0, 360.0), size, |s| grow(s, paint)),
        |vertex| tint(vertex, Vec3::splat((0.45 + 0.9 * (vertex.position.y - root.y) / size).clamp(0.4, 1.15))),
    );
}

fn antlers(s: &mut Stage, paint: Paint) {
    fn branch(s: &mut Stage, paint: Paint, from: Vec3, way: Vec3, forks: u32) {
        let girth = 0.028 + 0.012 * forks as f32;
        s.tube(paint, [4, 1], |t| (from + way * t, girth - t * if forks == 0 { 0.02 } else { 0.012 }));
        for _ in 0..forks.min(1) * 3 {
            let turned = (way.normalize() + 0.75 * s.jitter() + 0.35 * Vec3::Y).normalize_or(Vec3::Y);
            branch(s, paint, from + way * s.between(0.6, 0.97), turned * s.between(0.25, 0.4), forks - 1);
        }
    }
    (0..6).for_each(|index| branch(s, paint, Vec3::ZERO, polar(61.0 * index as f32, 0.35) + Vec3::Y * 0.3, 2));
}

fn plates(s: &mut Stage, paint: Paint) {
    for tier in 0..4 {
        let (radius, phase) = (0.95 - 0.17 * tier as f32, s.between(0.0, TAU));
        let wavy = |step: usize| {
            let turn = (step % 24) as f32 / 24.0;
            polar(-360.0 * turn, 1.0 + 0.12 * (3.0 * TAU * turn + phase).sin() + 0.06 * (7.0 * TAU * turn).sin())
        };
        let profile = [[0.1, -0.5], [0.2 * radius, 0.0], [radius, 0.11], [0.98 * radius, 0.14], [0.0, 0.06]];
        let outline: Vec<_> = (0..=24).map(wavy).collect();
        let base = s.jitter().with_y(0.0) * 0.3 + Vec3::Y * (0.15 + 0.2 * tier as f32);
        s.leaning(base, Vec3::Y + 0.15 * s.jitter(), |s| s.revolve(paint, Vec3::ZERO, &outline, &profile));
    }
}

fn boulder(s: &mut Stage, paint: Paint) {
    knoll(s, paint, Vec3::Y * 0.15, vec3(0.6, 0.45, 0.6), 18);
}

/// An ellipsoid that is overgrown with knobs.
pub fn knoll(s: &mut Stage, paint: Paint, middle: Vec3, radii: Vec3, sides: usize) {
    let knobs: Vec<_> = (0..2 * sides).map(|_| (s.jitter().normalize_or(Vec3::Y), s.between(0.75, 1.2))).collect();
    let point = |u: f32, v: f32| {
        let (level, height) = (PI * v).sin_cos();
        let out = vec3(-(TAU * u).sin() * level, -height, -(TAU * u).cos() * level);
        middle
            + out
                * radii
                * knobs.iter().map(|(own, reach)| reach - 1.6 * own.distance_squared(out)).fold(0.55, f32::max)
    };
    // Its texture is laid on from above, since it would be pinched at the pole.
    let from_above = |own: &mut Vertex| own.uvs = [own.position.xz() + 0.6 * own.position.y; 2];
    s.retouch(|s| s.sheet(paint, [sides, sides * 2 / 3], point), from_above);
}

/// Small fish that all head one way, in an ellipsoid.
pub fn shoal(s: &mut Stage, color: u32, middle: Vec3, radii: Vec3, heading: f32, count: usize) {
    for _ in 0..count {
        let at = middle + s.jitter().normalize_or_zero() * s.random().cbrt() * radii;
        s.at(at, heading + s.between(-15.0, 15.0), s.between(0.16, 0.24), |s| {
            s.sheet(Stuff::Gloss.hex(color), [6, 7], |u, v| {
                let body = (3.9 * v.min(0.8)).sin().max(0.0).sqrt();
                let (sin, cos) = (TAU * u).sin_cos();
                vec3(-0.07 * body * sin, (0.2 * body + (v - 0.8).max(0.0)) * cos, 0.5 - v)
            })
        });
    }
}
