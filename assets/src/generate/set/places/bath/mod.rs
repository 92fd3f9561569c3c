//! A round basin in a court, whose two arcades part to show a garden temple.

mod court;
mod vista;

use glam::{Vec3, Vec3Swizzles};

use crate::generate::set::kit::paving::slab;
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const RADIUS: f32 = 4.0;
/// The level of the court's paving.
const COURT: f32 = 0.3;
const MARBLE: Paint = Stuff::Stone.hex(0xfff4e0);
const CLAY: Paint = Stuff::Stone.hex(0xd47c4c);
const NAVY: Paint = Stuff::Ground.hex(0x24548c);
const TURQUOISE: Paint = Stuff::Ground.hex(0x74ccd0);
const IVORY: Paint = Stuff::Ground.hex(0xf4f0dc);
const OCHRE: Paint = Stuff::Ground.hex(0xffb040);
const GREENS: [Paint; 2] = [Stuff::Leaves.hex(0x2c4c20), Stuff::Leaves.hex(0x80a040)];

pub fn build(s: &mut Stage) {
    s.retouch(bed, |vertex| vertex.uvs = [vertex.position.xz(); 2]);
    rim(s);
    paving(s);
    court::build(s);
    vista::build(s);
}

/// A sun, within bands of waves and of chequers.
fn bed(s: &mut Stage) {
    let rays = |degrees: f32| 0.75 + 0.75 * ((degrees / 30.0).fract() - 0.5).abs() * 2.0;
    let waves = |degrees: f32| 2.6 + 0.42 * (degrees / 15.0).fract().powi(2);
    let bands: [(Paint, &dyn Fn(f32) -> f32); 10] = [
        (OCHRE, &|_| 0.5),
        (NAVY, &|_| 0.6),
        (OCHRE, &rays),
        (IVORY, &|_| 1.6),
        (NAVY, &|_| 1.7),
        (TURQUOISE, &|_| 2.35),
        (NAVY, &|_| 2.45),
        (IVORY, &waves),
        (NAVY, &|_| 3.2),
        (OCHRE, &|_| 3.3),
    ];
    for (index, &(paint, outer)) in bands.iter().enumerate() {
        let inner = |degrees| index.checked_sub(1).map_or(0.0, |last| bands[last].1(degrees));
        s.sheet(paint, [120, 2], |u, v| {
            let degrees = 3.0 * (120.0 * u).round();
            polar(degrees, inner(degrees) + (outer(degrees) - inner(degrees)) * v)
        });
    }
    for square in 0..60 {
        let paint = if square % 2 == 0 { TURQUOISE } else { IVORY };
        s.sheet(paint, [2, 1], |u, v| polar(6.0 * (square as f32 + u), 3.3 + 0.3 * v));
    }
    s.sheet(TURQUOISE.toward(NAVY, 0.5), [120, 1], |u, v| polar(360.0 * u, 3.6 + (RADIUS - 3.58) * v));
}

fn rim(s: &mut Stage) {
    s.lathe(TURQUOISE.toward(NAVY, 0.6), Vec3::ZERO, 96, &[[RADIUS, 0.46], [RADIUS, 0.2], [RADIUS, 0.0]]);
    let coping = [
        [0.68, COURT],
        [0.66, 0.38],
        [0.58, 0.42],
        [0.63, 0.47],
        [0.62, 0.53],
        [0.56, 0.55],
        [0.04, 0.55],
        [-0.03, 0.53],
        [-0.05, 0.49],
        [-0.03, 0.45],
        [0.02, 0.43],
    ];
    for stone in 0..36 {
        // The ends dip, which draws a joint.
        let ends = [(0.0, -0.015), (0.15, 0.0), (3.4, 0.0), (6.6, 0.0), (9.85, 0.0), (10.0, -0.015)];
        let row = |[out, y]: [f32; 2]| {
            ends.map(|(degrees, dip)| polar(10.0 * stone as f32 - degrees, RADIUS + out).with_y(y + dip))
        };
        s.grid(s.vary(MARBLE.times(0.9), 0.1), ends.len(), coping.map(row).as_flattened());
    }
}

fn paving(s: &mut Stage) {
    for (course, inner) in spread(4.62, 10.92, 10).enumerate() {
        let count = (inner * 4.9) as usize;
        let step = 220.0 / count as f32;
        for index in 0..count {
            let from = step * (index as f32 + 0.5 * (course % 2) as f32) - 110.0;
            let corners = [(from, 0.0), (from + step, 0.0), (from + step, 0.7), (from, 0.7)];
            let stone = if course == 1 || course == 5 { CLAY } else { Stuff::Stone.hex(0xf8e0b4) };
            let paints = [s.vary(stone.times(0.85), 0.14), CLAY.times(0.25)];
            slab(s, paints, corners.map(|(degrees, out)| polar(degrees, inner + out).with_y(COURT)), 0.008);
        }
    }
}
