//! Hills and lines of trees, all round the horizon.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{GOLD, LEAVES, OLIVE, STRAW};
use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::crowns::scrub;
use crate::generate::set::kit::terrain::Terrain;
use crate::generate::set::stage::{Stage, blend, polar, spread};
use crate::generate::set::stuff::Stuff;

const FOOT: f32 = 230.0;
const CREST: f32 = 1500.0;

fn hills(at: Vec2) -> f32 {
    let (out, relief) = (at.length(), ramp(0.25, 0.8, patches(at, 330.0, 3)));
    ramp(FOOT, 420.0, out) * (6.0 + out * (0.012 + 0.085 * relief)) - 4.0
}

pub fn build(s: &mut Stage, land: &Terrain) {
    let point = |u: f32, v: f32| {
        let at = polar(360.0 * u - 180.0, FOOT * (CREST / FOOT).powf(v));
        at.with_y(hills(at.xz()))
    };
    s.retouch(
        |s| s.sheet(GOLD, [150, 16], point),
        |vertex| {
            let at = vertex.position.xz();
            blend(vertex, STRAW, ramp(0.45, 0.7, patches(at, 120.0, 1)));
            blend(vertex, OLIVE.times(0.7), ramp(0.45, 0.65, patches(at, 170.0, 2)));
            blend(vertex, Stuff::Ground.hex(0x687858), 0.8 * ramp(600.0, 1200.0, at.length()));
            vertex.uvs = [at / 9.0; 2];
        },
    );
    // Each line runs between two bearings and distances.
    for (from, to, count) in [
        ((-42.0, 170.0), (-14.0, 215.0), 26),
        ((4.0, 200.0), (40.0, 165.0), 28),
        ((-20.0, 380.0), (6.0, 330.0), 26),
        ((14.0, 430.0), (36.0, 470.0), 18),
        ((70.0, 180.0), (115.0, 210.0), 20),
        ((160.0, 200.0), (205.0, 170.0), 20),
        ((245.0, 190.0), (285.0, 215.0), 20),
    ] {
        for t in spread(0.0, 1.0, count) {
            let at = polar(from.0, from.1).lerp(polar(to.0, to.1), t) + 4.0 * s.jitter();
            let root = Vec3::Y * hills(at.xz()).max(land.at(at.x, at.z).y) + at.with_y(0.0);
            scrub(s, LEAVES, root, 2.5 + 6.0 * patches(at.xz(), 14.0, 9), 14);
        }
    }
}
