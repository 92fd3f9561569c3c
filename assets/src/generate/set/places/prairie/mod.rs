//! Open grassland about the origin, and a farm on the rise to its north.

mod distance;
mod track;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::country::{CLUTTER, FAR, FOLIAGE, Kind};
use crate::generate::set::kit::barn::barn;
use crate::generate::set::kit::crowns::{oak, scrub};
use crate::generate::set::kit::rocks::fallen_block;
use crate::generate::set::kit::terrain::Terrain;
use crate::generate::set::kit::wares::barrel;
use crate::generate::set::kit::wind_pump::wind_pump;
use crate::generate::set::kit::yard::{BLEACHED, fence, round_solid};
use crate::generate::set::stage::{Stage, spread, tint};
use crate::generate::set::stuff::{Paint, Stuff};

const GOLD: Paint = Stuff::Ground.hex(0xdcb460);
const STRAW: Paint = Stuff::Ground.hex(0xe4cc8c);
const OLIVE: Paint = Stuff::Ground.hex(0xa89c54);
const RUSSET: Paint = Stuff::Ground.hex(0xbc8c4c);
const GRANITE: Paint = Stuff::Stone.hex(0xbcac94);
const LEAVES: [Paint; 2] = [Stuff::Sprays.hex(0x3c5022), Stuff::Sprays.hex(0x8c9c3c)];

const BARN: Vec3 = vec3(17.0, 1.2, -30.0);
const PUMP: Vec2 = vec2(3.0, -25.0);
/// The x, z and scale of each, and the sprays in each of its clumps.
const OAKS: [(f32, f32, f32, usize); 6] = [
    (-17.0, -13.0, 1.15, 28),
    (-34.0, -42.0, 0.95, 14),
    (31.0, -46.0, 1.2, 14),
    (-22.0, -72.0, 0.9, 11),
    (54.0, 12.0, 1.0, 12),
    (-58.0, 40.0, 1.05, 12),
];
/// The x, z and size of the largest in each group.
const BOULDERS: [[f32; 3]; 7] = [
    [-6.0, 11.5, 1.25],
    [8.5, -5.0, 1.3],
    [-11.0, -10.0, 1.6],
    [-38.0, 4.0, 2.0],
    [40.0, -8.0, 1.8],
    [-14.0, -46.0, 1.9],
    [28.0, 44.0, 1.7],
];

fn height(at: Vec2) -> f32 {
    let swells = 4.4 * (patches(at, 42.0, 5) - 0.5) * (0.25 + 0.75 * ramp(10.0, 45.0, at.distance(vec2(0.0, 8.0))));
    let rise = 1.5 * ramp(-4.0, -50.0, at.y) * ramp(-130.0, -70.0, at.y);
    let rolling = 2.45 * ((swells + rise) / 2.45).tanh();
    rolling + (BARN.y - rolling) * ramp(26.0, 12.0, at.distance(BARN.xz()))
}

fn color(at: Vec2) -> Paint {
    // Wide cells cannot show small patches.
    let near = ramp(130.0, 80.0, at.abs().max_element());
    let patch = |size: f32, seed| ramp(0.45, 0.75, patches(at, size, seed));
    let broad = GOLD.toward(OLIVE, 0.6 * patch(60.0, 1)).toward(STRAW, 0.5 * patch(110.0, 4));
    broad.toward(STRAW, 0.7 * near * patch(13.0, 2)).toward(RUSSET, 0.6 * near * patch(9.0, 3))
}

pub fn build(s: &mut Stage) {
    let land = Terrain::new(2.6, 76.0, height);
    land.build(s, color);
    track::build(s, &land);
    s.at(BARN, 0.0, 1.0, barn);
    farmyard(s, &land);
    for (x, z, scale, sprays) in OAKS {
        s.at(land.at(x, z), 0.0, scale, |s| oak(s, LEAVES, sprays));
    }
    BOULDERS.into_iter().for_each(|[x, z, size]| outcrop(s, &land, vec2(x, z), size));
    s.part(FAR, |s| distance::build(s, &land));
}

fn farmyard(s: &mut Stage, land: &Terrain) {
    s.part(Kind::Porous.named("wind-pump"), |s| s.at(land.at(PUMP.x, PUMP.y), 12.0, 1.0, |s| wind_pump(s, -62.0)));
    s.part(Kind::Solid.named("farmyard"), |s| {
        let tank = [[0.0, -0.4], [1.8, -0.4], [1.8, 1.25], [1.7, 1.25], [1.7, 1.05], [0.0, 1.05]];
        s.at(land.at(PUMP.x + 3.6, PUMP.y + 1.5), 0.0, 1.0, |s| {
            round_solid(s, Stuff::Plaster.hex(0xb4b4a8), 16, &tank)
        });
        let bale = [[0.0, -0.65], [0.7, -0.65], [0.82, -0.52], [0.82, 0.52], [0.7, 0.65], [0.0, 0.65]];
        for (x, z) in [(24.2, -24.6), (24.4, -27.0), (27.6, -21.0), (29.4, -22.4)] {
            let axis = vec3(s.between(-0.5, 0.5), 0.0, 1.0);
            s.leaning(land.at(x, z) + 0.75 * Vec3::Y, axis, |s| round_solid(s, Stuff::Wood.hex(0xecd080), 12, &bale));
        }
    });
    s.part(CLUTTER, |s| [11.2, 10.5].into_iter().for_each(|x| barrel(s, BLEACHED, land.at(x, -22.6))));
    s.part(Kind::Porous.named("fence"), |s| {
        let along = |x: f32| land.at(x, -17.5 + 1.5 * (0.07 * x).sin());
        fence(s, BLEACHED, &spread(-70.0, -9.0, 23).map(along).collect::<Vec<_>>());
        fence(s, BLEACHED, &spread(-2.5, 13.5, 7).map(along).collect::<Vec<_>>());
        fence(s, BLEACHED, &spread(21.0, 68.0, 18).map(along).collect::<Vec<_>>());
    });
}

/// A boulder with lesser ones and a bush beside it, all spotted with lichen.
fn outcrop(s: &mut Stage, land: &Terrain, middle: Vec2, size: f32) {
    let beside = |degrees: f32| {
        let at = middle + Vec2::from_angle(degrees.to_radians() + middle.x) * 1.35 * size;
        land.at(at.x, at.y)
    };
    let rocks = [(land.at(middle.x, middle.y), 1.0, 16), (beside(0.0), 0.6, 10), (beside(110.0), 0.45, 9)];
    s.retouch(
        |s| {
            s.part(Kind::Solid.named("rocks"), |s| {
                rocks.into_iter().for_each(|(at, share, sides)| fallen_block(s, GRANITE, at, size * share, sides))
            })
        },
        |vertex| {
            let lichen = ramp(0.5, 0.7, patches(vertex.position.xz() + vertex.position.y, 0.8, 7));
            tint(vertex, Vec3::ONE.lerp(vec3(0.95, 0.85, 0.5), lichen));
        },
    );
    s.part(FOLIAGE, |s| scrub(s, LEAVES, beside(230.0), 0.8 * size, 36));
}
