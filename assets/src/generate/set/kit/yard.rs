//! What stands about a homestead.

use glam::{Vec2, Vec3, vec3};

use super::wares::barrel;
use crate::generate::set::country::{CLUTTER, Kind};
use crate::generate::set::facets::Shell;
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

pub const TIMBER: Paint = Stuff::Wood.hex(0x84644a);
pub const BLEACHED: Paint = Stuff::Wood.hex(0xc4b094);

/// A log with closed ends.
pub fn pole(s: &mut Stage, wood: Paint, from: Vec3, to: Vec3, radius: f32) {
    let (wood, length) = (s.vary(wood, 0.2), from.distance(to));
    let profile = [[0.0, 0.0], [radius, 0.0], [0.9 * radius, length], [0.0, length]];
    s.leaning(from, to - from, |s| s.lathe(wood, Vec3::ZERO, if radius > 0.07 { 7 } else { 4 }, &profile));
}

/// Its rungs run along x.
pub fn ladder(s: &mut Stage, foot: Vec3, top: Vec3) {
    let half = |t: f32| Vec3::X * (0.33 - 0.08 * t);
    [-1.0, 1.0].into_iter().for_each(|side| pole(s, BLEACHED, foot + half(0.0) * side, top + half(1.0) * side, 0.06));
    for t in spread(0.08, 0.8, (foot.distance(top) / 0.48) as usize) {
        s.rod(BLEACHED, foot.lerp(top, t) - 1.3 * half(t), foot.lerp(top, t) + 1.3 * half(t), 0.055);
    }
}

/// Striped cloth on posts, which reaches along +z from a wall at the origin.
pub fn awning(s: &mut Stage, name: &'static str, stripes: [Paint; 2], Vec3 { x: width, y, z: depth }: Vec3) {
    let count = (width / 0.36) as usize | 1;
    let cloth = |across: f32, v: f32| {
        let x = width * (across - 0.5);
        droop(vec3(x, y - 0.22, depth), vec3(x, y, 0.0), 0.04 + 0.3 * across * (1.0 - across), v)
    };
    for stripe in 0..count {
        let (paint, across) = (stripes[stripe % 2], |u: f32| (stripe as f32 + u) / count as f32);
        s.part(Kind::Thin.named(name), |s| s.sheet(paint, [1, 4], |u, v| cloth(across(u), v)));
        let hem = |u: f32, v: f32| cloth(across(u), 0.0) + vec3(0.0, -0.2 - 0.4 * u * (1.0 - u), 0.04) * (1.0 - v);
        s.part(CLUTTER, |s| s.sheet(paint, [3, 1], hem));
    }
    s.part(CLUTTER, |s| {
        for x in [-width / 2.0, width / 2.0] {
            pole(s, TIMBER, vec3(1.03 * x, -0.2, depth), vec3(x, y, depth - 0.08), 0.075);
            pole(s, TIMBER, vec3(x, y - 0.08, -0.1), vec3(x, y - 0.3, depth + 0.2), 0.05);
        }
    });
}

/// Turns `[radius, y]`, from the middle of its underside, into one closed solid.
pub fn round_solid(s: &mut Stage, paint: Paint, sides: usize, profile: &[[f32; 2]]) {
    let ring = |&[radius, y]: &[f32; 2]| {
        (0..sides).map(move |side| (polar(-360.0 * side as f32 / sides as f32, radius).with_y(y), paint.tint))
    };
    s.shell(&Shell::of_rings(sides, profile.iter().flat_map(ring).collect()), 45.0, |_, _| paint.stuff);
}

/// With a windlass and a bucket.
pub fn well(s: &mut Stage, stone: Paint) {
    let profile = [[0.0, -0.4], [1.2, -0.4], [1.15, 0.8], [1.05, 0.9], [0.6, 0.9], [0.6, 0.3], [0.0, 0.3]];
    round_solid(s, stone, 14, &profile);
    s.part(CLUTTER, |s| {
        s.lathe(Stuff::Matt.hex(0x101418), Vec3::Y * 0.5, 14, &[[0.62, 0.0], [0.0, 0.0]]);
        [-0.9, 0.9].into_iter().for_each(|x| pole(s, TIMBER, vec3(x, 0.8, 0.0), vec3(x, 2.5, 0.0), 0.08));
        pole(s, TIMBER, vec3(-1.2, 2.25, 0.0), vec3(1.2, 2.25, 0.0), 0.075);
        pole(s, BLEACHED, vec3(-0.25, 2.25, 0.0), vec3(0.25, 2.25, 0.0), 0.12);
        s.rod(BLEACHED, vec3(0.0, 1.5, 0.1), vec3(0.0, 2.25, 0.1), 0.03);
        s.at(vec3(0.0, 1.2, 0.1), 0.0, 0.5, |s| barrel(s, TIMBER, Vec3::ZERO));
    });
}

/// A domed bread oven.
pub fn oven(s: &mut Stage, mud: Paint) {
    let dome = spread(0.0, 80.0, 6)
        .map(|degrees| Vec2::from_angle(degrees.to_radians()))
        .map(|out| [1.05 * out.x, 0.3 + 1.3 * out.y]);
    let profile: Vec<_> =
        [[0.0, -0.4], [1.25, -0.4], [1.22, 0.25]].into_iter().chain(dome).chain([[0.0, 1.6]]).collect();
    round_solid(s, mud, 14, &profile);
    s.part(CLUTTER, |s| s.lump(Stuff::Matt.hex(0x1e1612), vec3(0.0, 0.52, 0.92), vec3(0.3, 0.4, 0.17), 9, 0.0));
}

/// A post at each point, and rails between them, of which a few have dropped at one end.
pub fn fence(s: &mut Stage, wood: Paint, feet: &[Vec3]) {
    for &foot in feet {
        let top = foot + Vec3::Y * 1.5 + 0.09 * s.jitter();
        s.beam(s.vary(wood.times(0.7), 0.25), foot - 0.3 * Vec3::Y, top, [0.16, 0.15]);
    }
    for (ends, y) in feet.windows(2).flat_map(|ends| [0.45, 0.85, 1.25].map(|y| (ends, y))) {
        let [from, to] = [ends[0], ends[1]].map(|foot| foot + Vec3::Y * (y + s.between(-0.05, 0.05)));
        let drop = if s.random() < 0.05 { y - 0.1 } else { 0.0 };
        s.beam(s.vary(wood, 0.25), from, to - Vec3::Y * drop, [0.05, 0.13]);
    }
}
