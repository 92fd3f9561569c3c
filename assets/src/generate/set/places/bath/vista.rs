//! The garden beyond the court: an avenue of cypresses, a domed temple, and a town on the hills.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{CLAY, COURT, GREENS, MARBLE};
use crate::generate::noise::{patches, ramp};
use crate::generate::set::kit::classical::{column, grooved, urn};
use crate::generate::set::kit::land::{range, terrain};
use crate::generate::set::kit::plants::{LAUREL, Sprig};
use crate::generate::set::kit::trees::{cypress, woodland};
use crate::generate::set::shapes::circle;
use crate::generate::set::stage::{Stage, blend, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const CYPRESS: [Paint; 2] = [Stuff::Leaves.hex(0x243c20), Stuff::Leaves.hex(0x587434)];
const OLIVE: [Paint; 2] = [Stuff::Leaves.hex(0x506448), Stuff::Leaves.hex(0x9cac74)];

fn height(at: Vec2) -> f32 {
    COURT - 0.06 + ramp(34.0, 62.0, at.length()) * 7.0 * patches(at, 22.0, 3) * ramp(2.0, 16.0, at.x.abs())
}

fn ground(at: Vec3) -> Vec3 {
    at.with_y(height(at.xz()))
}

pub fn build(s: &mut Stage) {
    s.retouch(
        |s| s.pierce(|s| terrain(s, Stuff::Plaster.hex(0x7c9444), height), |at| at.length() < 12.0),
        |vertex| {
            let at = vertex.position.xz();
            blend(vertex, Stuff::Plaster.hex(0xb8ac68), ramp(0.4, 0.7, patches(at, 6.0, 2)));
            blend(vertex, Stuff::Plaster.hex(0xecd8b0), ramp(1.6, 1.2, at.x.abs()) * ramp(-30.0, -28.0, at.y));
        },
    );
    s.at(vec3(0.0, COURT, -29.0), 0.0, 1.0, temple);
    for side in [-1.0, 1.0] {
        for z in spread(-13.0, -23.0, 5) {
            let radii = vec3(0.5, 0.48, 0.5);
            s.at(vec3(side * 1.45, COURT - 0.06, z - 1.25), 0.0, 0.8, |s| urn(s, CLAY));
            LAUREL.shrub(s, GREENS, vec3(side * 1.9, COURT + 0.35, z), radii, 70);
        }
        for (x, z, scale) in [(3.7, -14.5, 0.8), (4.3, -20.0, 0.85), (5.0, -26.0, 0.9), (8.4, -13.5, 1.0)] {
            s.at(ground(vec3(side * x, 0.0, z)), 0.0, scale * s.between(0.9, 1.1), |s| cypress(s, CYPRESS, 250));
        }
        for degrees in spread(58.0, 88.0, 3) {
            s.at(ground(polar(side * degrees, 17.5)), 0.0, s.between(1.2, 1.6), |s| cypress(s, CYPRESS, 40));
        }
        for degrees in spread(20.0, 50.0, 4) {
            let at = ground(polar(side * degrees, s.between(24.0, 33.0)));
            s.at(at, 0.0, s.between(0.5, 0.65), |s| woodland(s, OLIVE, 18));
        }
        for degrees in spread(21.0, 50.0, 7) {
            let sprig = Sprig { length: 0.15, ..LAUREL };
            sprig.shrub(s, GREENS, polar(side * degrees, 12.6).with_y(0.6), vec3(0.7, s.between(0.5, 0.8), 0.6), 50);
        }
    }
    for _ in 0..44 {
        let at = ground(polar(s.between(9.0, 45.0) * s.pick(&[-1.0, 1.0]), s.between(44.0, 58.0)));
        s.at(at, s.between(-35.0, 35.0), 0.55, house);
        let tree = ground(at + s.jitter() * 4.0 + 4.0 * Vec3::Z);
        s.lump(
            CYPRESS[1].toward(OLIVE[0], 0.5).on(Stuff::Foliage),
            tree,
            s.pick(&[vec3(0.45, 2.6, 0.45), vec3(1.3, 1.1, 1.3)]),
            9,
            0.35,
        );
    }
    range(s, [0x70887c, 0x7088a8].map(|hex| Stuff::Matt.hex(hex)), 100.0, 19.0, 9);
}

fn temple(s: &mut Stage) {
    let marble = MARBLE.on(Stuff::Plaster);
    let steps = [[3.3, -0.1], [3.3, 0.15], [3.0, 0.15], [3.0, 0.3], [2.7, 0.3], [2.7, 0.45], [0.0, 0.45]];
    s.lathe(marble, Vec3::ZERO, 32, &steps);
    circle(12).skip(1).for_each(|out| column(s, marble, out * 2.25 + Vec3::Y * 0.45, 2.6));
    s.lathe(Stuff::Plaster.hex(0xe0a068), Vec3::ZERO, 16, &[[1.3, 0.45], [1.3, 3.1]]);
    s.block(Stuff::Wood.hex(0x305460), vec3(0.0, 0.45, 1.25), [0.8, 1.8, 0.2]);
    let entablature =
        [[1.2, 3.05], [2.5, 3.05], [2.5, 3.4], [2.72, 3.52], [2.72, 3.6], [2.2, 3.7], [2.2, 3.95], [2.0, 4.0]];
    s.lathe(marble, Vec3::ZERO, 32, &entablature);
    let arc = |radius: f32, t: f32| vec2(radius * (1.5 * t).cos(), 3.95 + 0.85 * radius * (1.5 * t).sin());
    let dome: Vec<_> = spread(0.0, 1.0, 9).map(|t| arc(2.08, t).to_array()).collect();
    s.revolve(Stuff::Gloss.hex(0x489ca0), Vec3::ZERO, &grooved(24, 0.02), &dome);
    for out in circle(12).skip(1) {
        s.tube(marble, [4, 8], |t| ((out * arc(2.1, t).x).with_y(arc(2.1, t).y), 0.06));
    }
    s.lathe(
        marble,
        Vec3::Y * 5.65,
        10,
        &[[0.4, 0.0], [0.26, 0.1], [0.26, 0.4], [0.36, 0.44], [0.1, 0.62], [0.0, 0.95]],
    );
}

fn house(s: &mut Stage) {
    let (tall, walls) = (s.pick(&[2.2, 2.4, 3.6]), Stuff::Plaster.hex(s.pick(&[0xf8f0e0, 0xf0d8b0, 0xe8c0a0])));
    s.lathe(walls, Vec3::ZERO, 4, &[[2.1, -1.5], [2.1, tall]]);
    s.lathe(Stuff::Tiles.hex(0xd89070), Vec3::Y * tall, 4, &[[2.0, 0.0], [2.45, 0.0], [0.0, 0.9]]);
    for x in [-1.0, -0.2, 0.6] {
        s.wall(Stuff::Matt.hex(0x586878), [x, x + 0.36], [tall - 1.1, tall - 0.45], 1.52);
    }
}
