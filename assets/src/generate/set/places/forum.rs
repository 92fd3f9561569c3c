//! A level court, with the remains of an arcade behind it and of colonnades at its sides.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::country::{CLUTTER, FAR, FOLIAGE, Kind};
use crate::generate::set::kit::classical::{arch, column, cornice, grooved};
use crate::generate::set::kit::crowns::{crown, oak, scrub};
use crate::generate::set::kit::paving::slab;
use crate::generate::set::kit::plants::tuft;
use crate::generate::set::kit::rocks::fallen_block;
use crate::generate::set::kit::terrain::Terrain;
use crate::generate::set::stage::{Stage, polar, spread, tint};
use crate::generate::set::stuff::{Paint, Stuff};

const TRAVERTINE: Paint = Stuff::Stone.hex(0xf0dcb8);
const BRICK: Paint = Stuff::Masonry.hex(0xe0b48c);
const EARTH: Paint = Stuff::Ground.hex(0xc8b08c);
const TURF: Paint = Stuff::Ground.hex(0x8c9050);
const GREENS: [Paint; 2] = [Stuff::Sprays.hex(0x2c4420), Stuff::Sprays.hex(0x78903c)];
const AUTUMN: [Paint; 2] = [Stuff::Sprays.hex(0x8c4c1c), Stuff::Sprays.hex(0xe0a838)];

/// Half of the court's paving along x and z, and the z of the arcade.
const COURT: Vec2 = vec2(9.0, 7.0);
const ARCADE: f32 = -8.5;

fn height(at: Vec2) -> f32 {
    let (out, relief) = (at.length(), ramp(0.25, 0.8, patches(at, 260.0, 3)));
    ramp(22.0, 70.0, out) * 7.0 * (patches(at, 45.0, 5) - 0.35)
        + ramp(90.0, 400.0, out) * out.min(900.0) * (0.02 + 0.11 * relief)
        - 0.02
}

fn color(at: Vec2) -> Paint {
    let wild = ramp(7.0, 16.0, at.length()) * ramp(0.3, 0.6, patches(at, 5.0 + at.length() / 6.0, 2));
    EARTH.toward(TURF, wild).toward(TURF.times(0.55), ramp(60.0, 400.0, at.length()))
}

pub fn build(s: &mut Stage) {
    let land = Terrain::new(1.6, 30.0, height);
    land.build(s, color);
    s.part(Kind::Ground.named("paving"), paving);
    s.retouch(
        |s| s.part(Kind::Solid.named("ruins"), |s| [arcade, colonnades].into_iter().for_each(|build| build(s))),
        |vertex| {
            let stained = ramp(0.45, 0.8, patches(vertex.position.xz() + 0.3 * vertex.position.y, 0.9, 7));
            tint(vertex, Vec3::ONE.lerp(vec3(0.66, 0.64, 0.55), 0.7 * stained.max(ramp(0.7, 0.0, vertex.position.y))));
        },
    );
    growth(s, &land);
}

fn paving(s: &mut Stage) {
    let (mut z, depth) = (-COURT.y, 0.875);
    while z < COURT.y {
        let mut x = -COURT.x - s.random();
        while x < COURT.x {
            let (width, at) = (s.between(0.9, 1.6), vec2(x, z));
            if patches(at, 2.5, 4) + 0.55 * ramp(0.6, 1.1, (at / COURT).length()) < 0.9 {
                let corners = [[0.0, depth], [width, depth], [width, 0.0], [0.0, 0.0]]
                    .map(|[east, south]| vec3(x + east, 0.0, z + south));
                slab(s, [s.vary(TRAVERTINE.times(0.72), 0.2), EARTH.times(0.3)], corners, 0.012);
            }
            x += width;
        }
        z += depth;
    }
}

fn arcade(s: &mut Stage) {
    s.at(Vec3::Z * ARCADE, 0.0, 1.5, |s| {
        s.block(TRAVERTINE, vec3(0.0, -0.2, 0.0), [14.4, 0.32, 1.7]);
        s.block(TRAVERTINE, vec3(0.0, 0.1, 0.0), [13.8, 0.14, 1.1]);
        for (index, x) in spread(-6.0, 6.0, 7).enumerate() {
            if index == 5 { stump(s, vec3(x, 0.24, 0.0), 1.1) } else { column(s, TRAVERTINE, vec3(x, 0.24, 0.0), 2.15) }
        }
        for (x, top) in [(-5.0, 1.05), (-3.0, 1.25), (-1.0, 1.25), (1.0, 1.25)] {
            s.at(vec3(x, 2.39, 0.0), 0.0, 1.0, |s| {
                arch(s, [TRAVERTINE, BRICK], 1.0, top);
                s.block(BRICK, Vec3::Y * (top - 0.04), [2.0, 0.05, 0.41]);
                if x.abs() < 3.5 && x < 0.0 {
                    cornice(s, TRAVERTINE, 1.0, top);
                }
            });
        }
        // The broken ends of the wall that the arches carried.
        for (x, courses) in [(-6.1, 3), (2.1, 5)] {
            for course in 0..courses {
                let size = [s.between(0.3, 0.62), 0.25, 0.46];
                s.block(s.vary(TRAVERTINE, 0.15), vec3(x, 2.39 + 0.25 * course as f32, 0.0), size);
            }
        }
    });
    for (x, z, size) in [(6.2, -6.6, 0.55), (7.4, -7.1, 0.4), (5.0, -7.2, 0.3), (-10.4, -6.0, 0.6), (11.5, -4.0, 0.7)] {
        fallen_block(s, TRAVERTINE, vec3(x, 0.0, z), size, 12);
    }
}

fn colonnades(s: &mut Stage) {
    for (side, heights) in [(-1.0, [2.6, 1.3, 2.6, 0.6]), (1.0, [0.9, 2.6, 0.5, 1.6])] {
        for (z, height) in spread(-4.8, 5.0, 4).zip(heights) {
            s.at(vec3(side * (COURT.x + 1.2), 0.0, z), 0.0, 1.5, |s| {
                if height > 2.0 { column(s, TRAVERTINE, Vec3::ZERO, height) } else { stump(s, Vec3::ZERO, height) }
            });
        }
    }
    for (place, way) in [(vec3(8.2, 0.28, -5.6), vec3(-1.0, 0.0, 0.4)), (vec3(-8.6, 0.28, -5.9), vec3(0.5, 0.0, 1.0))] {
        let drum = [[0.0, 0.0], [0.3, 0.0], [0.3, 0.02], [0.29, 1.08], [0.29, 1.1], [0.0, 1.1]];
        s.leaning(place, way, |s| s.revolve(TRAVERTINE, Vec3::ZERO, &grooved(14, 0.13), &drum));
    }
}

/// A column that has snapped.
fn stump(s: &mut Stage, base: Vec3, height: f32) {
    s.block(TRAVERTINE, base, [0.56, 0.12, 0.56]);
    s.lathe(TRAVERTINE, base, 14, &[[0.25, 0.12], [0.27, 0.16], [0.25, 0.2], [0.22, 0.21], [0.235, 0.26], [0.19, 0.3]]);
    let (top, slant) = (s.to_set(base + Vec3::Y * (height - 0.05)), s.jitter().with_y(0.0) * 0.6);
    s.retouch(
        |s| {
            s.revolve(
                TRAVERTINE,
                base,
                &grooved(14, 0.13),
                &[[0.205, 0.28], [0.195, height], [0.1, height + 0.02], [0.0, height]],
            )
        },
        |vertex| {
            let jag = slant.dot(vertex.position - top) + 0.16 * patches(vertex.position.xz(), 0.15, 6);
            vertex.position.y += jag * f32::from(vertex.position.y > top.y);
        },
    );
}

fn growth(s: &mut Stage, land: &Terrain) {
    for (x, z, scale, colors) in [(-15.0, -15.0, 0.8, AUTUMN), (17.0, -22.0, 0.9, AUTUMN), (-34.0, -36.0, 1.0, GREENS)]
    {
        s.at(land.at(x, z), 0.0, scale, |s| oak(s, colors, 20));
    }
    s.part(FOLIAGE, |s| {
        for (x, z, tall) in
            [(-5.0, -19.0, 9.0), (-1.5, -24.0, 10.5), (5.5, -17.0, 8.0), (8.0, -27.0, 11.0), (24.0, -9.0, 9.0)]
        {
            for level in spread(0.1, 0.95, 12) {
                let girth = 1.05 * (1.0 - level * level).sqrt() * (0.6 + level).min(1.0);
                crown(
                    s,
                    GREENS.map(|own| own.times(0.7)),
                    land.at(x, z) + Vec3::Y * level * tall,
                    vec3(girth, 0.7, girth),
                    0.8,
                    34,
                );
            }
        }
        for _ in 0..46 {
            let at = polar(s.between(-130.0, 130.0), s.between(12.5, 34.0));
            scrub(s, GREENS, land.at(at.x, at.z), s.between(0.6, 1.5), 44);
        }
    });
    s.part(CLUTTER, |s| {
        for _ in 0..420 {
            let at = polar(s.between(-150.0, 150.0), 1.0) * vec3(COURT.x, 0.0, COURT.y) * s.between(1.0, 1.6);
            tuft(s, s.vary(Stuff::Leaves.hex(0x9c9c50), 0.3), land.at(at.x, at.z), s.between(0.2, 0.45), 9);
        }
    });
    s.part(FAR, |s| {
        for _ in 0..220 {
            let at = polar(s.between(-180.0, 180.0), 45.0 + 260.0 * s.random().powi(2));
            scrub(s, GREENS, land.at(at.x, at.z), s.between(2.0, 4.5), 14);
        }
    });
}
