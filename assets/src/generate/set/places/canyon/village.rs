//! Houses on three sides of a square, with a walled yard against the great rock.

use glam::{Vec3, vec3};

use crate::generate::set::country::{CLUTTER, Kind};
use crate::generate::set::kit::adobe::Adobe;
use crate::generate::set::kit::mesa::PALE_ROCK;
use crate::generate::set::kit::pueblo::{House, PARAPET};
use crate::generate::set::kit::wares::{barrel, jar};
use crate::generate::set::kit::yard::{BLEACHED, TIMBER, awning, fence, ladder, oven, pole, well};
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const MUD: Paint = Stuff::Plaster.hex(0xdcb488);
const OCHRE: Paint = Stuff::Plaster.hex(0xd09c68);
const WHITEWASH: Paint = Stuff::Plaster.hex(0xf0e0c4);
const TURQUOISE: Paint = Stuff::Wood.hex(0x48b0b0);
const INDIGO: Paint = Stuff::Wood.hex(0x4c74b4);
const CANVAS: Paint = Stuff::Cloth.hex(0xecdcbc);
const MADDER: Paint = Stuff::Cloth.hex(0xb83c28);
const TEAL: Paint = Stuff::Cloth.hex(0x2c8088);
const SAFFRON: Paint = Stuff::Cloth.hex(0xe0a030);

const fn house(size: [f32; 3], mud: Paint, trim: Paint, door: f32, windows: &'static [f32]) -> House {
    House { size: Vec3::from_array(size), mud, trim, door, windows, is_open: false }
}

/// Each with where it stands. Upper storeys stand on the roofs of those before them.
const HOUSES: [(Vec3, House); 7] = [
    (vec3(7.0, 0.0, 0.0), House { is_open: true, ..house([7.4, 3.95, 6.4], WHITEWASH, INDIGO, -1.0, &[1.8]) }),
    (vec3(-2.5, 0.0, -9.0), house([10.0, 3.5, 8.0], MUD, TURQUOISE, 1.6, &[-3.2, -0.8, 3.6])),
    (vec3(-3.4, 3.5 - PARAPET, -10.2), house([7.0, 3.3, 5.0], MUD, TURQUOISE, -1.6, &[0.4, 2.1])),
    (vec3(-4.6, 6.8 - 2.0 * PARAPET, -10.7), house([3.8, 3.1, 3.4], OCHRE, INDIGO, 0.5, &[])),
    (vec3(-10.6, 0.0, -4.5), house([5.6, 3.3, 6.0], OCHRE, INDIGO, 1.1, &[-1.2])),
    (vec3(6.6, 0.0, -10.5), house([6.4, 3.7, 6.0], OCHRE, TURQUOISE, -1.5, &[1.2])),
    (vec3(7.2, 3.7 - PARAPET, -11.0), house([4.6, 3.2, 4.2], MUD, TURQUOISE, -0.9, &[0.9])),
];

pub fn build(s: &mut Stage) {
    s.part(Kind::Solid.named("village"), |s| {
        HOUSES.iter().for_each(|(at, house)| s.at(*at, 0.0, 1.0, |s| house.build(s)));
        yard_wall(s);
        s.at(vec3(0.2, 0.0, 7.5), 15.0, 1.0, |s| well(s, PALE_ROCK));
        s.at(vec3(12.6, 0.0, 5.2), -10.0, 1.0, |s| oven(s, OCHRE));
    });
    s.at(vec3(6.0, 0.0, 3.2), 0.0, 1.0, |s| awning(s, "awning-door", [MADDER, CANVAS], vec3(3.8, 2.85, 2.5)));
    s.at(vec3(-0.6, 0.0, -5.0), 0.0, 1.0, |s| awning(s, "awning-square", [TEAL, CANVAS], vec3(4.2, 2.65, 2.6)));
    s.at(vec3(-10.4, 0.0, -1.5), 0.0, 1.0, |s| awning(s, "awning-yard", [SAFFRON, CANVAS], vec3(4.2, 2.55, 2.4)));
    s.part(CLUTTER, belongings);
    s.part(CLUTTER, |s| s.at(HOUSES[0].0, 0.0, 1.0, furniture));
}

/// It runs from the west house round to the square, and has a gate in its east side.
fn yard_wall(s: &mut Stage) {
    let run = |[west, east]: [f32; 2], [north, south]: [f32; 2]| [vec3(west, -0.4, north), vec3(east, 1.9, south)];
    let solids = vec![
        run([-13.3, -12.6], [-1.7, 6.5]),
        run([-13.3, -4.0], [5.8, 6.5]),
        run([-4.7, -4.0], [3.2, 6.5]),
        run([-4.7, -4.0], [-5.2, 1.2]),
    ];
    Adobe { solids, hollows: Vec::new() }.build(s, MUD);
    s.part(CLUTTER, |s| {
        [1.3, 3.1].into_iter().for_each(|z| pole(s, TIMBER, vec3(-4.3, -0.2, z), vec3(-4.3, 2.7, z), 0.11));
        pole(s, TIMBER, vec3(-4.3, 2.6, 0.7), vec3(-4.3, 2.65, 3.7), 0.11);
    });
}

fn belongings(s: &mut Stage) {
    ladder(s, vec3(-3.4, 0.0, -3.6), vec3(-3.4, 4.7, -5.2));
    ladder(s, vec3(-0.9, 3.15, -6.5), vec3(-0.9, 7.5, -7.85));
    ladder(s, vec3(10.0, 0.0, 4.6), vec3(10.0, 5.1, 2.95));
    let groups = [
        [3.4, 0.0, 4.2],
        [8.4, 0.0, 4.0],
        [1.9, 0.0, 8.6],
        [-6.0, 0.0, 7.3],
        [1.4, 0.0, -3.8],
        [-7.0, 0.0, 0.0],
        [1.2, 3.15, -6.4],
    ];
    for group in groups.map(Vec3::from) {
        for (offset, size) in [(Vec3::ZERO, 0.9), (vec3(0.62, 0.0, 0.2), 0.6), (vec3(0.15, 0.0, 0.6), 0.38)] {
            let clay = Stuff::Matt.hex(s.pick(&[0xb8603a, 0xa04c30, 0xd8b890, 0x54403a]));
            s.at(group + offset, 0.0, size * s.between(0.8, 1.0), |s| jar(s, clay));
        }
    }
    [vec3(11.3, 0.0, 1.8), vec3(11.4, 0.0, 1.0), vec3(-3.4, 0.0, 5.4)]
        .into_iter()
        .for_each(|at| barrel(s, BLEACHED, at));
    for (x, stripes) in [(-10.8, [MADDER, SAFFRON]), (-8.9, [TEAL, CANVAS])] {
        blanket(s, vec3(x, 2.0, 6.15), stripes);
    }
    for (row, count) in [(0.0, 5), (1.0, 4), (2.0, 3)] {
        for x in spread(14.2 + 0.11 * row, 15.1 - 0.11 * row, count) {
            let end = |z: f32| vec3(x, 0.1 + 0.19 * row, z + s.between(-0.15, 0.15));
            pole(s, TIMBER, end(3.6), end(4.9), 0.11);
        }
    }
    fence(
        s,
        BLEACHED,
        &[[10.9, -2.6], [13.4, -2.8], [15.8, -2.4], [16.2, 0.0], [15.8, 2.4]].map(|[x, z]| vec3(x, 0.0, z)),
    );
}

/// Of the open house, clear of the way in from its door.
fn furniture(s: &mut Stage) {
    for (at, [length, height, width]) in
        [(vec3(1.4, 0.0, -0.6), [1.9, 0.78, 0.9]), (vec3(1.4, 0.0, -1.6), [1.8, 0.44, 0.34])]
    {
        s.block(BLEACHED, at + Vec3::Y * (height - 0.07), [length, 0.07, width]);
        for corner in [vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0), vec3(-1.0, 0.0, 1.0)] {
            let foot = at + corner * vec3(0.42 * length, 0.0, 0.36 * width);
            s.rod(TIMBER, foot, foot + Vec3::Y * (height - 0.05), 0.08);
        }
    }
    s.block(TURQUOISE, vec3(-2.1, 0.0, -2.1), [1.3, 0.65, 0.6]);
    for (band, x) in spread(-2.2, -0.4, 7).enumerate() {
        s.panel([MADDER, CANVAS, TEAL][band % 3], vec3(x, 0.03, 0.6), 0.3 * Vec3::X, -1.6 * Vec3::Z);
    }
    for (at, size) in [(vec3(1.0, 0.78, -0.6), 0.32), (vec3(2.5, 0.0, 1.9), 0.8)] {
        s.at(at, 0.0, size, |s| jar(s, Stuff::Matt.hex(0xb8603a)));
    }
}

/// Hung over a wall that runs along x.
fn blanket(s: &mut Stage, top: Vec3, stripes: [Paint; 2]) {
    let drape = [
        (0.47, -1.35),
        (0.47, -1.15),
        (0.46, -1.0),
        (0.46, -0.55),
        (0.45, -0.4),
        (0.44, -0.12),
        (0.3, 0.0),
        (-0.3, 0.0),
        (-0.45, -0.12),
        (-0.46, -0.8),
    ];
    for (band, ends) in drape.windows(2).enumerate() {
        s.sheet(stripes[band % 2], [6, 1], |u, v| {
            let (z, y) = ends[v as usize];
            top + vec3(1.3 * (u - 0.5), y, z - 0.03 * y * (14.0 * u).sin())
        });
    }
}
