//! The dirt track, which lies just over the ground.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::color;
use crate::generate::noise::patches;
use crate::generate::set::country::Kind;
use crate::generate::set::kit::terrain::Terrain;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const LIFT: f32 = 0.04;
const DUST: Paint = Stuff::Dirt.hex(0xe0bc84);
const EARTH: Paint = Stuff::Dirt.hex(0xac8650);

/// It comes from the south, keeps east of the open ground, passes the farm, and leaves through the gap in the fence.
const ROUTE: [[f32; 2]; 13] = [
    [30.0, 125.0],
    [26.0, 95.0],
    [14.0, 62.0],
    [12.0, 34.0],
    [19.0, 12.0],
    [21.0, -6.0],
    [11.0, -13.5],
    [-3.0, -11.0],
    [-8.0, -22.0],
    [-4.0, -40.0],
    [-13.0, -62.0],
    [-4.0, -95.0],
    [-8.0, -125.0],
];
/// From the track to the barn's door.
const SPUR: [[f32; 2]; 5] = [[17.0, -8.5], [17.2, -12.5], [17.4, -17.0], [17.0, -21.5], [17.0, -26.5]];
/// Metres from its middle, and how bare it is there: two ruts, with a ridge between them.
const SECTION: [(f32, f32); 7] =
    [(-1.9, 0.0), (-1.35, 0.55), (-0.8, 1.0), (0.0, 0.4), (0.8, 1.0), (1.35, 0.55), (1.9, 0.0)];

pub fn build(s: &mut Stage, land: &Terrain) {
    s.part(Kind::Ground.named("track"), |s| {
        ribbon(s, land, &ROUTE, 28, LIFT);
        // Lower, so that the two do not flicker where they meet.
        ribbon(s, land, &SPUR, 6, LIFT - 0.008);
    });
}

/// Along the quadratic B-spline of `route`.
fn ribbon(s: &mut Stage, land: &Terrain, route: &[[f32; 2]], steps: usize, lift: f32) {
    let first = s.vertices.len() as u32;
    for (index, bend) in route.windows(3).enumerate() {
        let [before, corner, after] = [bend[0], bend[1], bend[2]].map(Vec2::from);
        for t in spread(0.0, 1.0, steps + 1).skip(index.min(1)) {
            let (from, to) = (before.midpoint(corner).lerp(corner, t), corner.lerp(corner.midpoint(after), t));
            for (aside, bare) in SECTION {
                let ragged = 0.75 + 0.5 * patches(from.lerp(to, t) + vec2(9.0, 0.0) * aside.signum(), 2.5, 6);
                let at = from.lerp(to, t) + (to - from).normalize().perp() * aside * ragged;
                let soil = EARTH.toward(DUST, bare * (0.4 + patches(at, 2.0, 8)));
                let paint = color(at).times(0.85).toward(soil, (2.0 * bare).min(1.0));
                let point = land.at(at.x, at.y) + Vec3::Y * lift;
                s.vertex(point, Vec3::Y, point.xz(), paint.tint);
            }
        }
    }
    s.stitch(Stuff::Dirt, first, SECTION.len());
}
