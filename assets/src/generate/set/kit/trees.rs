//! Trees, each with its root at the origin.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};

use super::SNOW;
use super::plants::{LAUREL, Sprig};
use crate::generate::noise::patches;
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const BARK: Paint = Stuff::Wood.hex(0x58483c);

/// A crooked tree about 4 m tall that carries its leaves in flat layers, as a maple or a garden pine does.
pub fn spreading(s: &mut Stage, sprig: Sprig, colors: [Paint; 2], sprigs_per_bough: usize) {
    const BOUGHS: usize = 13;
    let (lean, phase) = (s.jitter().with_y(0.0) * 0.5, s.between(0.0, 360.0));
    let trunk = |t: f32| lean * t + polar(phase + 400.0 * t, 0.16) + Vec3::Y * (3.6 * t - 0.1);
    s.tube(BARK, [8, 10], |t| (trunk(t), 0.03 + 0.11 * (1.0 - t) + 0.1 * (1.0 - t).powi(10)));
    for bough in 0..BOUGHS {
        let share = bough as f32 / (BOUGHS - 1) as f32;
        let fork = trunk(0.25 + 0.65 * share);
        let out = polar(phase + 137.5 * bough as f32, s.between(1.5, 2.0) * (1.0 - 0.85 * share * share));
        let (tip, kink) = (fork + out + Vec3::Y * s.between(0.6, 1.0), s.jitter() * 0.5);
        s.tube(BARK, [5, 5], |t| (droop(fork, tip, -0.2, t) + kink * t * (1.0 - t), 0.055 - 0.04 * t));
        let gain = s.between(0.75, 1.2);
        let radii = vec3(0.8, 0.27, 0.8) * s.between(0.8, 1.1);
        sprig.cloud(s, colors.map(|paint| paint.times(gain)), tip, radii, sprigs_per_bough);
        s.lump(colors[0].on(Stuff::Foliage), tip, radii * 0.62, 6, 0.3);
    }
}

/// A round-headed tree about 6 m tall, for the distance.
pub fn woodland(s: &mut Stage, colors: [Paint; 2], sprigs_per_mass: usize) {
    s.tube(BARK, [5, 2], |t| (Vec3::Y * (4.0 * t - 1.0), 0.25 - 0.1 * t));
    for mass in 0..6 {
        let middle = polar(137.5 * mass as f32, 1.7 - 0.27 * mass as f32) + Vec3::Y * (2.2 + 0.55 * mass as f32);
        let radii = vec3(1.45, 1.05, 1.45) * s.between(0.8, 1.1);
        Sprig { length: 0.36, ..LAUREL }.shrub(s, colors, middle + 0.3 * s.jitter(), radii, sprigs_per_mass);
    }
}

/// A dark flame, 6 m tall.
pub fn cypress(s: &mut Stage, [shaded, lit]: [Paint; 2], sprigs: usize) {
    let shift = s.between(0.0, 50.0);
    let point = |u: f32, v: f32| {
        let out = polar(-360.0 * u, 1.0);
        let swell = 0.65 + 0.7 * patches(vec2(out.x + 0.5 * out.z + shift, 5.0 * v), 0.7, 2);
        (out * 0.72 * swell * (8.0 * v).min(1.0).sqrt() * (1.0 - v * v).powf(0.9)).with_y(0.15 + 6.0 * v)
    };
    s.sheet(shaded.toward(lit, 0.45).on(Stuff::Foliage), [10, 14], point);
    for _ in 0..sprigs {
        let (at, paint) = (point(s.between(0.15, 0.85), s.between(0.03, 0.97)), shaded.toward(lit, s.random()));
        let out = at.with_y(0.0).normalize_or(Vec3::Z);
        Sprig { lobes: 3, fan: 1.5, notch: 0.6, length: 0.34 }.grow(
            s,
            paint,
            at + out * 0.04,
            Vec3::Y + out * 0.4,
            out,
        );
    }
}

/// 7 m tall, in tiers of drooping boughs that each carry a pillow of snow.
pub fn fir(s: &mut Stage, needles: Paint, tiers: usize) {
    s.tube(BARK, [6, 3], |t| (Vec3::Y * (3.0 * t - 0.5), 0.2 - 0.08 * t));
    s.lathe(needles.times(0.45), Vec3::ZERO, 8, &[[0.0, 1.1], [1.0, 1.0], [0.0, 6.7]]);
    s.lathe(SNOW, Vec3::ZERO, 7, &[[0.16, 6.55], [0.1, 6.8], [0.0, 7.1]]);
    let to_ring = s.local_direction(-s.to_set(Vec3::ZERO));
    for height in spread(0.0, 1.0, tiers) {
        let (length, phase) = (2.0 - 1.62 * height, s.between(0.0, 360.0));
        let count = (tiers as f32 * (0.85 - 0.35 * height)).max(5.0) as usize;
        for index in 0..count {
            let out = polar(phase + 360.0 * (index as f32 + 0.5 * s.random()) / count as f32, 1.0);
            let root = Vec3::Y * (1.75 + 5.0 * height + s.between(-0.18, 0.18));
            if out.dot(to_ring) > -0.35 {
                bough(s, s.vary(needles, 0.3), root, out * length * s.between(0.8, 1.12), 2.2 / count as f32);
            }
        }
    }
}

/// `breadth` is its half width as a share of its reach.
fn bough(s: &mut Stage, needles: Paint, root: Vec3, reach: Vec3, breadth: f32) {
    const TEETH: usize = 16;
    let (across, length) = (Vec3::Y.cross(reach) * breadth, reach.length());
    let spine = |t: f32| root + reach * t - Vec3::Y * length * (0.15 * t + 0.4 * t * t);
    // The snow shares the needles' material and goes first, so that the needles under it are not shaded.
    let load = s.between(0.7, 1.0);
    s.sheet(SNOW.on(Stuff::Leaves), [4, 4], |u, v| {
        let side = (PI * (u - 0.5)).sin();
        let width = (v * 3.2).min(1.0).sqrt() * (1.1 - 0.7 * v) * load;
        let t = 0.98 - 0.8 * v * (0.3 + 0.7 * v) - 0.1 * side * side * width;
        let pillow = width * (0.5 * (1.0 - side * side).max(0.0).sqrt() - 0.17);
        spine(t) + across * side * width + Vec3::Y * across.length() * pillow
    });
    let normal = reach.normalize() + 0.6 * Vec3::Y;
    let hub = s.vertex(spine(0.6), normal, Vec2::ZERO, needles.tint * 0.6);
    for tooth in 0..=TEETH {
        let (sin, cos) = (4.6 * (tooth as f32 / TEETH as f32 - 0.5)).sin_cos();
        let out = if tooth % 2 == 0 { s.between(1.1, 1.35) } else { 0.85 };
        let at = spine(0.6 + 0.38 * cos * out) + across * sin * out - Vec3::Y * across.length() * 0.45 * out * out;
        let corner = s.vertex(at, normal, Vec2::ZERO, needles.tint * out * out);
        if tooth > 0 {
            s.face(Stuff::Leaves, [hub, corner - 1, corner]);
        }
    }
}

/// One cane, with `sprays` of leaves on twigs from `lowest` up.
pub fn bamboo(s: &mut Stage, cane: Paint, leaves: [Paint; 2], [lowest, height]: [f32; 2], sprays: usize) {
    let distance = s.to_set(Vec3::ZERO).length();
    let (lean, bow) = (s.jitter().with_y(0.0) * 0.7, s.jitter().with_y(0.0) * 1.1);
    let radius = s.between(0.04, 0.07) + 0.0012 * distance;
    let line = |t: f32| lean * t + bow * t.powi(3) + Vec3::Y * (height * t - 0.2);
    let detail = if distance < 10.0 { [7, 11] } else { [5, 4] };
    s.tube(cane, detail, |t| (line(t), radius * (1.0 - 0.85 * t * t)));
    let sprig = Sprig { lobes: 4, fan: 1.9, notch: 0.36, length: 0.19 + 0.012 * distance };
    // Its crown is seen only from below and afar, so a few large sprigs make it.
    for t in spread(0.74, 1.0, 4) {
        let (plume, out) = (Sprig { lobes: 5, fan: 3.6, length: 2.0 * sprig.length, ..sprig }, s.jitter());
        plume.grow(s, leaves[0].toward(leaves[1], t - 0.4), line(t), out - 0.7 * Vec3::Y, out);
    }
    for _ in 0..sprays {
        let share = 0.75 * s.random().powf(1.3);
        let (fork, out) = (line((lowest + (height - lowest) * share) / height), polar(s.between(0.0, 360.0), 1.0));
        let tip = fork + out * s.between(0.7, 1.3);
        if distance < 11.0 {
            s.tube(cane, [3, 2], |t| (droop(fork, tip, -0.2, t), 0.009));
        }
        let paint = leaves[0].toward(leaves[1], 0.3 * share + 0.7 * s.random());
        for t in spread(0.35, 1.0, 4) {
            let heading = out * 0.7 + 0.7 * s.jitter() - 0.6 * Vec3::Y;
            sprig.grow(s, paint, droop(fork, tip, -0.2, t) + 0.06 * s.jitter(), heading, out);
        }
    }
}
