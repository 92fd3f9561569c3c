//! Ceremonial gates.

use glam::{Vec3, vec3};

use super::joinery::{bracket, lattice};
use super::roof::{Roof, TEMPLE};
use super::writing::{banner, plaque};
use super::{BLACK, GOLD, GRANITE, SNOW, VERMILION};
use crate::generate::noise::patches;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

/// 3.9 m tall and 5.4 m wide, under snow.
pub fn torii(s: &mut Stage) {
    let red = VERMILION.on(Stuff::Plaster).times(1.25);
    for side in [-1.0, 1.0] {
        s.leaning(Vec3::X * side * 1.7, vec3(-0.045 * side, 1.0, 0.0), |s| {
            s.lathe(BLACK, Vec3::ZERO, 16, &[[0.24, -0.3], [0.235, 0.5], [0.19, 0.54]]);
            s.lathe(red, Vec3::ZERO, 16, &[[0.2, 0.5], [0.17, 3.22], [0.25, 3.23], [0.25, 3.32]]);
            s.block(BLACK, Vec3::Y * 2.78, [0.62, 0.06, 0.1]);
        });
    }
    s.block(red, Vec3::Y * 2.55, [4.5, 0.24, 0.14]);
    let curve = |x: f32| 3.3 + 0.26 * (x / 2.7).abs().powf(2.6);
    for (paint, half, [bottom, top], depth) in [(red, 2.45, [0.0, 0.22], 0.13), (BLACK, 2.65, [0.22, 0.38], 0.21)] {
        let section = [(bottom, -depth), (bottom, depth), (top, depth * 1.1), (top, -depth * 1.1), (bottom, -depth)];
        let point = |t: f32, (y, z): (f32, f32)| vec3(t * (half + 0.4 * (y - bottom)), curve(t * half) + y, z);
        for edge in section.windows(2) {
            s.sheet(paint, [16, 1], |u, v| point(2.0 * u - 1.0, edge[v as usize]));
        }
        for (end, order) in [(1.0, [1, 0, 2, 3]), (-1.0, [0, 1, 3, 2])] {
            s.grid(paint, 2, &order.map(|corner| point(end, section[corner])));
        }
    }
    s.sheet(SNOW, [30, 6], |u, v| {
        let (x, (sin, cos)) = (5.44 * (u - 0.5), (std::f32::consts::PI * v).sin_cos());
        let depth = (0.08 + 0.16 * patches(glam::vec2(x, 0.0), 0.8, 1)) * (30.0 * u.min(1.0 - u)).min(1.0);
        vec3(x, curve(x) + 0.37 + depth * sin.max(0.0).sqrt(), 0.245 * cos)
    });
    s.block(GOLD, vec3(0.0, 2.76, 0.1), [0.46, 0.66, 0.08]);
    s.at(vec3(0.0, 3.38, 0.15), 0.0, 1.0, |s| banner(s, [BLACK, GOLD], "天山", [0.36, 0.58], 0.0));
}

/// Three roofed bays, 7.6 m wide, whose name board glows in `ink`.
pub fn market_gate(s: &mut Stage, ink: Paint) {
    let (jade, red) = (Stuff::Wood.hex(0x3c8c80), VERMILION.on(Stuff::Wood).times(1.4));
    let roof =
        Roof { rise: 0.7, hip: 0.6, flare: 0.4, pitch: 0.24, tiles: Stuff::Tiles.hex(0x6c9c88), timber: red, ..TEMPLE };
    for (x, half, height) in [(0.0, 1.9, 4.1), (-2.75, 0.85, 3.2), (2.75, 0.85, 3.2)] {
        s.at(Vec3::X * x, 0.0, 1.0, |s| {
            for post in [-half, half].into_iter().filter(|post| post * x >= 0.0) {
                s.block(GRANITE, Vec3::X * post, [0.55, 0.6, 0.8]);
                s.lathe(red, Vec3::X * post, 12, &[[0.18, 0.6], [0.16, height - 0.35]]);
                s.lathe(GOLD, Vec3::X * post, 12, &[[0.19, 0.6], [0.19, 0.75], [0.17, 0.76]]);
            }
            s.block(jade, Vec3::Y * (height - 0.55), [2.0 * half + 0.6, 0.2, 0.26]);
            s.block(jade, Vec3::Y * (height - 1.1), [2.0 * half + 0.5, 0.18, 0.22]);
            lattice(s, GOLD, [-half, half], [height - 0.92, height - 0.55], 0.0, [(half * 10.0) as usize, 2]);
            spread(-half, half, (half * 2.6) as usize + 1).for_each(|x| bracket(s, jade, vec3(x, height - 0.38, 0.0)));
            s.at(Vec3::Y * height, 0.0, 1.0, |s| Roof { half: [half + 0.75, 0.9], ..roof }.build(s));
        });
    }
    s.at(vec3(0.0, 3.35, 0.25), 0.0, 1.0, |s| plaque(s, [BLACK, ink], "天中月", 0.5));
}
