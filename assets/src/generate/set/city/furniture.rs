//! The ground of the streets, and what stands and lies on it.

use glam::{Vec3, vec3};

use super::fittings::IRON;
use super::pieces::{built, in_levels};
use super::{FACADE, KERB, PAVEMENT, PITCH};
use crate::Mesh;
use crate::generate::set::kit::crowns::crown;
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{polar, spread};
use crate::generate::set::stuff::Stuff;

/// In shade and in the sun.
const AUTUMN: [[u32; 2]; 3] = [[0x98701c, 0xf4c840], [0x984418, 0xf08c2c], [0x586824, 0xc0bc48]];

/// Setts, which are the pavement's flags at a smaller size.
pub fn road(side: f32) -> Mesh {
    let mut mesh = built(|s| s.lid(Stuff::Ground.hex(0xb0a8a0), vec3(1.0, 0.0, 1.0) * (side / 2.0 + PITCH)));
    mesh.primitives[0].vertices.iter_mut().for_each(|own| own.uvs[0] *= 2.4);
    mesh
}

pub fn pavement() -> Mesh {
    built(|s| {
        let (flags, ring) = (Stuff::Ground.hex(0xfff4e0), |half: f32| vec3(half, PAVEMENT, half));
        s.girdle(flags, ring(KERB - 0.1), ring(FACADE + 1.5), [1.0; 2]);
        s.girdle(flags, ring(FACADE + 1.5), ring(FACADE), [1.0, 0.5]);
        s.lid(flags.times(0.5), ring(FACADE));
    })
}

pub fn kerb() -> Mesh {
    built(|s| {
        let (granite, top) = (Stuff::Matt.hex(0xa8a49c), vec3(0.485, PAVEMENT + 0.015, 0.13));
        s.girdle(granite, vec3(0.5, 0.0, 0.16), top, [0.5, 0.9]);
        s.lid(granite, top);
    })
}

pub fn tree(color: usize) -> Mesh {
    let (colors, bark) = (AUTUMN[color].map(|own| Stuff::Sprays.hex(own)), Stuff::Wood.hex(0x84745c));
    in_levels(&[0.05, 0.14], |s, level| {
        let fork = vec3(0.1, 3.4, 0.0);
        s.tube(bark, [[9, 4], [5, 1], [3, 1]][level], |t| (fork * t, 0.13 + 0.09 * (1.0 - t).powi(3)));
        for limb in 0..9 {
            let steep = limb as f32 / 8.0;
            let tip = fork
                + polar(137.5 * limb as f32 + 50.0 * color as f32, 1.9 * (1.0 - steep * steep) + 0.1)
                + Vec3::Y * (1.3 + 3.6 * steep);
            if level < 2 {
                s.tube(bark, [[5, 4], [3, 1]][level], |t| (droop(fork - 0.3 * Vec3::Y, tip, 0.3, t), 0.09 - 0.07 * t));
            }
            let (size, sprays) = [(1.15, 26), (1.7, 9), (2.7, 2)][level];
            crown(s, colors.map(|own| own.times(0.75 + 0.25 * steep)), tip, vec3(1.05, 0.85, 1.05), size, sprays);
        }
        if level == 0 {
            s.lid(Stuff::Matt.hex(0x383028), vec3(0.45, 0.01, 0.45));
        }
    })
}

pub fn lamp() -> Mesh {
    in_levels(&[0.05], |s, level| {
        let post = [
            [0.17, 0.0],
            [0.16, 0.25],
            [0.11, 0.35],
            [0.1, 0.9],
            [0.13, 0.96],
            [0.06, 1.1],
            [0.04, 3.3],
            [0.08, 3.36],
            [0.04, 3.45],
            [0.13, 3.62],
        ];
        match level {
            0 => s.lathe(IRON, Vec3::ZERO, 8, &post),
            _ => s.girdle(IRON, vec3(0.09, 0.0, 0.09), vec3(0.03, 3.62, 0.03), [1.0; 2]),
        }
        s.girdle(Stuff::Sign.hex(0xe8dcb8), vec3(0.1, 3.62, 0.1), vec3(0.19, 4.1, 0.19), [0.7, 1.0]);
        s.girdle(IRON, vec3(0.19, 4.1, 0.19), vec3(0.24, 4.13, 0.24), [1.0; 2]);
        s.girdle(IRON, vec3(0.24, 4.13, 0.24), vec3(0.01, 4.42, 0.01), [1.0; 2]);
    })
}

pub fn bench() -> Mesh {
    built(|s| {
        let mut bar = |paint, at: Vec3, half: Vec3| {
            s.at(at, 0.0, 1.0, |s| {
                s.girdle(paint, half.with_y(0.0), half, [0.7, 1.0]);
                s.lid(paint, half);
            });
        };
        let slat = Stuff::Gloss.hex(0x38604c);
        spread(-0.15, 0.15, 3).for_each(|z| bar(slat, vec3(0.0, 0.42, z), vec3(0.9, 0.04, 0.06)));
        spread(0.55, 0.73, 2).for_each(|y| bar(slat, vec3(0.0, y, -0.23), vec3(0.9, 0.12, 0.02)));
        for x in [-0.7, 0.7] {
            bar(IRON, vec3(x, 0.0, 0.16), vec3(0.025, 0.42, 0.03));
            bar(IRON, vec3(x, 0.0, -0.27), vec3(0.025, 0.85, 0.025));
        }
    })
}

/// Pennants on a line across a street, which runs along x.
pub fn bunting() -> Mesh {
    built(|s| {
        let reach = PITCH / 2.0 - FACADE;
        let line = |t: f32| droop(vec3(-1.5, 0.0, -reach), vec3(1.5, 0.0, reach), 1.3, t);
        for (index, t) in spread(0.0, 1.0 - 1.0 / 32.0, 32).enumerate() {
            let paint = Stuff::Cloth.hex([0xd03038, 0xf0e8d8, 0x2860a8, 0xf0b830][index % 4]);
            let (from, to) = (line(t), line(t + 1.0 / 32.0));
            let corners = [from, from.midpoint(to) + vec3(s.between(-0.12, 0.12), -0.55, 0.0), to];
            let corners = corners.map(|own| s.vertex(own, Vec3::NEG_X, glam::Vec2::ZERO, paint.tint));
            s.face(paint.stuff, corners);
        }
    })
}

pub fn leaf(color: usize) -> Mesh {
    let paint = Stuff::Matt.hex(AUTUMN[color][1]);
    built(|s| {
        let corners =
            [vec3(-0.07, 0.004, 0.0), vec3(-0.01, 0.02, 0.045), vec3(0.08, 0.006, 0.0), vec3(-0.01, 0.014, -0.045)];
        s.facet(paint, corners, [0.55, 0.85]);
    })
}
