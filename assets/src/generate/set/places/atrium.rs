//! A hall of two storeys of arcades around a nave that is open to the sky. None of its light is in its vertices: it is made for a bake.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::generate::noise::patches;
use crate::generate::set::country::Kind;
use crate::generate::set::kit::classical::{arch, balustrade, column, cornice, pedestal, urn};
use crate::generate::set::kit::plants::{LAUREL, fern};
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const LIMESTONE: Paint = Stuff::Stone.hex(0xf4e6cc);
const OCHRE: Paint = Stuff::Plaster.hex(0xecc890);
const CREAM: Paint = Stuff::Plaster.hex(0xf0e4d0);
const RED: Paint = Stuff::Plaster.hex(0xb04830);
const TIMBER: Paint = Stuff::Wood.hex(0xa87850);
const BRONZE: Paint = Stuff::Gloss.hex(0x6c4c24);
const CLAY: Paint = Stuff::Stone.hex(0xc87850);
const MARBLES: [Paint; 3] = [Stuff::Ground.hex(0xf0e8d8), Stuff::Ground.hex(0x6c7c78), Stuff::Ground.hex(0xc07858)];
const BANNERS: [Paint; 2] = [Stuff::Cloth.hex(0xc02820), Stuff::Cloth.hex(0x1c58a0)];
const GREENS: [Paint; 2] = [Stuff::Leaves.hex(0x305020), Stuff::Leaves.hex(0x80a840)];

/// Half of the nave along x and z, the width of a bay and of the aisles, and the heights of the gallery and the eaves.
const NAVE: Vec2 = vec2(4.5, 12.0);
const BAY: f32 = 3.0;
const AISLE: f32 = 3.75;
const GALLERY: f32 = 5.4;
const EAVES: f32 = 9.9;
/// That of the kit's pieces.
const SCALE: f32 = 1.5;

pub fn build(s: &mut Stage) {
    s.is_for_light_map = true;
    s.part(Kind::Solid.named("floor"), floor);
    let sides = [(0.0, ["north", "north"], NAVE), (90.0, ["west-south", "west-north"], vec2(NAVE.y, NAVE.x))];
    let opposite = [(180.0, ["south", "south"], NAVE), (270.0, ["east-north", "east-south"], vec2(NAVE.y, NAVE.x))];
    for (turn, names, Vec2 { x: half, y: out }) in sides.into_iter().chain(opposite) {
        s.at(Vec3::ZERO, turn, 1.0, |s| {
            s.at(Vec3::NEG_Z * out, 0.0, 1.0, |s| {
                s.part(Kind::Solid.named("walls"), |s| aisle(s, half));
                s.part(Kind::Porous.named("shell"), |s| shell(s, half));
                let count = (2.0 * half / BAY) as usize;
                for (index, x) in spread(BAY / 2.0 - half, half - BAY / 2.0, count).enumerate() {
                    let name = names[usize::from(x > 0.0)];
                    s.at(Vec3::X * x, 0.0, 1.0, |s| s.part(Kind::Solid.named(name), |s| bay(s, index, count, name)));
                }
            });
        });
    }
    s.part(Kind::Solid.named("rafters"), |s| {
        for z in spread(BAY - NAVE.y, NAVE.y - BAY, 7) {
            s.beam(TIMBER, vec3(-NAVE.x - 0.3, EAVES + 0.45, z), vec3(NAVE.x + 0.3, EAVES + 0.45, z), [0.3, 0.42]);
        }
    });
}

fn floor(s: &mut Stage) {
    let (side, reach) = (0.75, ((NAVE + AISLE) / 0.75).as_ivec2());
    for (x, z) in (-reach.y..reach.y).flat_map(|z| (-reach.x..reach.x).map(move |x| (x, z))) {
        let middle = (vec2(x as f32, z as f32) + 0.5) * side;
        let beyond = (middle.abs() - NAVE).max_element();
        let marble = match beyond {
            -0.75..0.75 => MARBLES[2],
            0.75.. => MARBLES[0],
            _ => MARBLES[(x + z).rem_euclid(2) as usize],
        };
        s.panel(s.vary(marble, 0.09), vec3(x as f32, 0.0, z as f32 + 1.0) * side, Vec3::X * side, Vec3::NEG_Z * side);
    }
}

/// The wall, the floors and the ceilings behind one arcade, which runs along x. Each takes the corner to its right.
fn aisle(s: &mut Stage, half: f32) {
    let (across, length) = ([-half - AISLE, half + AISLE], Vec3::X * (2.0 * half + AISLE + 0.2));
    for (paint, heights) in [(RED, [0.0, 1.9]), (OCHRE, [1.9, GALLERY - 0.3]), (CREAM, [GALLERY, EAVES - 0.3])] {
        s.wall(paint, across, heights, -AISLE);
    }
    s.block(LIMESTONE, vec3(0.0, 1.85, -AISLE), [2.0 * across[1], 0.14, 0.14]);
    s.block(LIMESTONE, vec3(0.0, 0.0, -AISLE), [2.0 * across[1], 0.3, 0.16]);
    s.panel(MARBLES[2], vec3(-half - 0.2, GALLERY, -0.2), length, Vec3::NEG_Z * (AISLE - 0.2));
    for height in [GALLERY - 0.3, EAVES - 0.3] {
        s.panel(CREAM, vec3(-half - 0.2, height, -AISLE), length, Vec3::Z * (AISLE - 0.2));
        for x in spread(-half, half, (4.0 * half / BAY) as usize + 1) {
            s.beam(TIMBER, vec3(x, height - 0.09, -AISLE), vec3(x, height - 0.09, -0.25), [0.16, 0.2]);
        }
    }
}

/// It is never seen, but keeps the sun's shadow maps from leaking where walls meet.
fn shell(s: &mut Stage, half: f32) {
    let reach = half + AISLE + 0.6;
    s.panel(CREAM, vec3(reach, -0.5, -AISLE - 0.6), Vec3::NEG_X * 2.0 * reach, Vec3::Y * (EAVES + 0.6));
    s.panel(CLAY, vec3(-reach, EAVES + 0.1, 0.0), Vec3::X * 2.0 * reach, Vec3::NEG_Z * (AISLE + 0.6));
}

/// Both storeys of one bay, with the column to its left.
fn bay(s: &mut Stage, index: usize, count: usize, name: &'static str) {
    for (foot, height, wall) in [(0.0, 2.15, OCHRE), (GALLERY, 1.55, CREAM)] {
        s.at(Vec3::Y * foot, 0.0, SCALE, |s| {
            column(s, LIMESTONE, Vec3::NEG_X, height);
            s.at(Vec3::Y * height, 0.0, 1.0, |s| {
                arch(s, [LIMESTONE, wall], 1.0, 1.25);
                cornice(s, LIMESTONE, 1.0, 1.2);
            });
        });
    }
    s.at(Vec3::Y * GALLERY, 0.0, 1.25, |s| balustrade(s, LIMESTONE, 0.92));
    if index % 2 == 1 {
        banner(s, BANNERS[(index / 2 + count) % 2]);
    } else {
        lantern(s, vec3(0.0, 3.6, -AISLE / 2.0));
    }
    s.at(vec3(-BAY / 2.0, 0.0, 0.95), 0.0, 1.0, |s| {
        if index % 2 == 1 || count < 4 && index > 0 {
            pedestal(s, LIMESTONE, 0.6);
            s.at(Vec3::Y * 0.6, 0.0, 1.0, |s| urn(s, CLAY));
            s.part(Kind::Porous.named(name), |s| {
                LAUREL.shrub(s, GREENS, Vec3::Y * 1.6, vec3(0.45, 0.42, 0.45), 110);
                fern(s, GREENS[1], Vec3::Y * 1.25, 0.75);
            });
        }
    });
}

/// It hangs over the rail of the gallery, in folds.
fn banner(s: &mut Stage, cloth: Paint) {
    let (top, shift) = (GALLERY + 1.0, s.random() * 20.0);
    s.rod(BRONZE, vec3(-0.85, top, 0.66), vec3(0.85, top, 0.66), 0.05);
    for x in [-0.75, 0.75] {
        s.rod(BRONZE, vec3(x, top, 0.1), vec3(x, top, 0.66), 0.04);
    }
    for (paint, [from, to]) in [
        (Stuff::Cloth.hex(0xe8b848), [0.0, 0.1]),
        (cloth, [0.1, 0.9]),
        (Stuff::Cloth.hex(0xe8b848), [0.9, 0.94]),
        (cloth, [0.94, 1.0]),
    ] {
        s.sheet(paint, [12, if to - from > 0.5 { 5 } else { 1 }], |u, v| {
            let (up, fold) = (from + (to - from) * v, (15.0 * u + 5.0 * patches(vec2(u + shift, 0.0), 0.5, 3)).sin());
            vec3(
                1.4 * (u - 0.5),
                top - 2.9 * (1.0 - up) - 0.3 * (1.0 - up) * (1.0 - 2.0 * (u - 0.5).abs()),
                0.68 + 0.06 * fold * (1.0 - 0.85 * up),
            )
        });
    }
}

/// A bowl on three chains. Its light is 0.25 m above `at`.
fn lantern(s: &mut Stage, at: Vec3) {
    s.lathe(BRONZE, at, 10, &[[0.0, -0.04], [0.04, 0.0], [0.13, 0.04], [0.17, 0.11], [0.0, 0.07]]);
    for turn in [0.0f32, 2.094, 4.189] {
        s.rod(BRONZE, at + vec3(0.16 * turn.cos(), 0.1, 0.16 * turn.sin()), at.with_y(GALLERY - 0.3), 0.014);
    }
}
