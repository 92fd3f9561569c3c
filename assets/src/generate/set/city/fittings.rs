//! What is fixed to a house. Each stands on a wall that faces +z, at the origin.

use glam::{Vec3, vec3};

use super::pieces::{built, in_levels};
use crate::Mesh;
use crate::generate::set::kit::crowns::crown;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

pub const IRON: Paint = Stuff::Gloss.hex(0x22282c);
const STONE: Paint = Stuff::Matt.hex(0xd8ccb4);
const WHITE: Paint = Stuff::Matt.hex(0xe8e4da);
const GLASS: Paint = Stuff::Sign.hex(0x1c2228);

/// Bit 0 gives it a pediment, and bit 1 curtains.
pub fn window(style: usize) -> Mesh {
    in_levels(&[0.035, 0.13], |s, level| {
        let curtain = Stuff::Sign.hex(0x8c8478);
        if level == 2 {
            return s.pane(GLASS.on(Stuff::Gloss).times(3.0), [-0.55, 0.55], [0.0, 1.9], 0.06, [1.0; 2]);
        }
        s.pane(GLASS, [-0.52, 0.52], [0.0, 1.9], 0.03, [1.6, 0.5]);
        for across in [[-0.52, -0.24], [0.24, 0.52]].into_iter().filter(|_| style & 2 > 0) {
            s.pane(curtain, across, [0.0, 1.9], 0.04, [1.0, 0.3]);
        }
        if level == 1 {
            s.pane(STONE, [-0.68, 0.68], [-0.12, 2.2], 0.015, [0.85, 1.0]);
            s.pane(WHITE, [-0.04, 0.04], [0.0, 1.9], 0.055, [1.0, 0.6]);
            return s.pane(WHITE, [-0.52, 0.52], [1.37, 1.44], 0.06, [0.8; 2]);
        }
        s.ledge(STONE, [-0.74, 0.74], [-0.12, 0.0], [0.0, 0.2]);
        s.ledge(STONE, [-0.68, 0.68], [1.9, 2.1], [0.0, 0.13]);
        s.ledge(STONE, [-0.78, 0.78], [2.1, 2.18], [0.0, if style & 1 > 0 { 0.28 } else { 0.17 }]);
        if style & 1 > 0 {
            s.ledge(STONE, [-0.1, 0.1], [1.84, 2.1], [0.0, 0.2]);
        }
        for side in [-1.0, 1.0] {
            s.ledge(STONE, [0.6 * side - 0.08, 0.6 * side + 0.08], [0.0, 1.9], [0.0, 0.12]);
        }
        for x in [-0.49, 0.0, 0.49] {
            s.pane(WHITE, [x - 0.035, x + 0.035], [0.0, 1.9], 0.06, [1.0, 0.55]);
        }
        for (y, half) in [(0.04, 0.04), (0.7, 0.014), (1.4, 0.035), (1.87, 0.03)] {
            s.pane(WHITE, [-0.52, 0.52], [y - half, y + half], 0.055, [1.0 - 0.24 * y; 2]);
        }
    })
}

pub fn shutters(color: usize) -> Mesh {
    let paint = Stuff::Matt.hex([0x4c7460, 0x5c80a0, 0x8c5040][color]);
    in_levels(&[0.03], |s, level| {
        for [left, right] in [[-1.14, -0.7], [0.7, 1.14]] {
            if level == 1 {
                s.pane(paint, [left, right], [0.0, 1.9], 0.06, [0.85; 2]);
                continue;
            }
            s.ledge(paint, [left, right], [0.0, 1.9], [0.0, 0.06]);
            for y in spread(0.1, 1.66, 12) {
                s.pane(paint, [left + 0.06, right - 0.06], [y, y + 0.135], 0.07, [1.1, 0.4]);
            }
        }
    })
}

pub fn balcony() -> Mesh {
    in_levels(&[0.045], |s, level| {
        s.ledge(STONE, [-1.0, 1.0], [-0.3, -0.14], [0.0, 0.7]);
        let corners = [[-0.95, 0.0], [-0.95, 0.65], [0.95, 0.65], [0.95, 0.0]].map(|[x, z]| vec3(x, 0.0, z));
        let mut strip = |from: Vec3, to: Vec3, [low, high]: [f32; 2]| {
            let corners = [from.with_y(low), to.with_y(low), to.with_y(high), from.with_y(high)];
            s.facet(IRON.on(Stuff::Cloth), corners, [1.0; 2]);
        };
        for pair in corners.windows(2) {
            let (along, bars) = ((pair[1] - pair[0]).normalize(), pair[0].distance(pair[1]) * [8.0, 3.0][level]);
            [[0.76, 0.82], [0.58, 0.605], [-0.04, -0.01]]
                .into_iter()
                .take(3 - 2 * level)
                .for_each(|own| strip(pair[0], pair[1], own));
            for at in spread(0.0, 1.0, bars as usize + 1).map(|own| pair[0].lerp(pair[1], own)) {
                let half = along * [0.012, 0.03][level];
                strip(at - half, at + half, [-0.14, 0.78]);
            }
        }
        for x in [-0.75, 0.75].into_iter().filter(|_| level == 0) {
            s.ledge(STONE, [x - 0.08, x + 0.08], [-0.48, -0.3], [0.0, 0.5]);
            s.ledge(STONE, [x - 0.08, x + 0.08], [-0.66, -0.48], [0.0, 0.22]);
        }
    })
}

pub fn flowers(color: usize) -> Mesh {
    let (green, bloom) =
        ([0x2c4820, 0x60883c].map(|own| Stuff::Sprays.hex(own)), Stuff::Sprays.hex([0xe02838, 0xf080b0][color]));
    in_levels(&[0.05], |s, level| {
        s.ledge(Stuff::Matt.hex(0x985c40), [-0.55, 0.55], [0.0, 0.18], [0.1, 0.34]);
        let (size, count) = [(0.36, 12), (0.7, 2)][level];
        crown(s, green, vec3(0.0, 0.2, 0.3), vec3(0.5, 0.14, 0.12), size, count);
        crown(s, [bloom.times(0.6), bloom], vec3(0.0, 0.32, 0.34), vec3(0.46, 0.1, 0.1), 0.8 * size, count);
    })
}

pub fn dormer() -> Mesh {
    in_levels(&[0.12], |s, level| {
        let zinc = Stuff::Matt.hex(0x687078);
        s.pane(GLASS.on([Stuff::Sign, Stuff::Gloss][level]), [-0.36, 0.36], [0.2, 1.4], -0.05, [1.6, 0.6]);
        if level == 1 {
            return s.ledge(STONE.times(0.8), [-0.52, 0.52], [0.0, 1.7], [-0.9, -0.1]);
        }
        s.ledge(STONE, [-0.52, 0.52], [0.0, 1.55], [-0.9, -0.08]);
        s.pane(WHITE, [-0.025, 0.025], [0.2, 1.4], -0.03, [1.0; 2]);
        s.facet(
            STONE,
            [[-0.62, 1.55], [0.62, 1.55], [0.01, 1.93], [-0.01, 1.93]].map(|[x, y]| vec3(x, y, -0.02)),
            [0.8, 1.0],
        );
        for (side, [first, last]) in [(-0.66, [-1.0, 0.06]), (0.66, [0.06, -1.0])] {
            s.facet(
                zinc,
                [vec3(side, 1.53, first), vec3(side, 1.53, last), vec3(0.0, 1.96, last), vec3(0.0, 1.96, first)],
                [0.8, 1.0],
            );
        }
    })
}

pub fn chimney() -> Mesh {
    in_levels(&[0.15], |s, level| {
        let brick = Stuff::Matt.hex(0xa88068);
        s.girdle(brick, vec3(0.3, 0.0, 0.9), vec3(0.3, 1.9, 0.9), [0.6, 1.0]);
        s.lid(STONE.times(0.5), vec3(0.3, 1.9, 0.9));
        for z in [-0.6, -0.2, 0.2, 0.6].into_iter().filter(|_| level == 0) {
            s.at(vec3(0.0, 1.9, z), 45.0, 1.0, |s| {
                s.girdle(Stuff::Matt.hex(0xb06038), vec3(0.1, 0.0, 0.1), vec3(0.07, 0.5, 0.07), [1.0, 0.6])
            });
        }
    })
}

fn framed(s: &mut Stage, paint: Paint, half: f32, [low, high]: [f32; 2]) {
    for x in [0.12 - half, half - 0.12] {
        s.ledge(paint, [x - 0.12, x + 0.12], [low, high], [0.0, 0.16]);
    }
    s.ledge(paint, [-half, half], [high, high + 0.55], [0.0, 0.2]);
    s.ledge(paint, [-half, half], [high + 0.55, high + 0.66], [0.0, 0.32]);
}

/// 2.8 m wide, with wares in its window and letters over that.
pub fn shop(color: usize) -> Mesh {
    let paint = Stuff::Gloss.hex([0x24483c, 0x6c2028, 0x243c5c, 0xc8b890][color]);
    in_levels(&[0.09], |s, level| {
        s.pane(Stuff::Sign.hex(0x483828), [-1.2, 1.2], [0.6, 3.1], 0.03, [1.0, 0.15]);
        if level == 1 {
            return s.pane(paint, [-1.4, 1.4], [0.0, 3.75], 0.01, [0.8, 1.0]);
        }
        framed(s, paint, 1.4, [0.0, 3.1]);
        s.ledge(paint, [-1.16, 1.16], [0.0, 0.65], [0.0, 0.11]);
        s.pane(paint, [-0.95, 0.95], [0.15, 0.5], 0.12, [0.8, 0.45]);
        s.pane(paint, [-1.2, 1.2], [2.5, 2.58], 0.07, [1.0; 2]);
        for x in [-0.4, 0.4] {
            s.pane(paint, [x - 0.025, x + 0.025], [0.65, 3.1], 0.06, [1.0; 2]);
        }
        for (x, y) in spread(-1.0, 1.0, 8).flat_map(|x| [0.68, 1.25, 1.8].map(|y| (x, y))) {
            let ware = Stuff::Sign.hex(s.pick(&[0xc09050, 0xa04830, 0xd0c098, 0x607848, 0x586c88]));
            let (half, height) = (s.between(0.05, 0.12), s.between(0.12, 0.36));
            s.pane(ware, [x - half, x + half], [y, y + height], 0.04, [0.5 / y, 0.8 / y]);
        }
        let gilt = Stuff::Gloss.hex(if color == 3 { 0x403020 } else { 0xe0c070 });
        for x in spread(-0.8, 0.66, 8) {
            s.pane(gilt, [x, x + 0.035], [3.25, 3.5], 0.21, [1.0; 2]);
            let (bar, drop) = (s.pick(&[3.25, 3.36, 3.465]), s.pick(&[0.0, 0.12, 0.215]));
            s.pane(gilt, [x + 0.035, x + 0.11], [bar, bar + 0.035], 0.21, [1.0; 2]);
            s.pane(gilt, [x + 0.11, x + 0.14], [3.465 - drop, 3.5], 0.21, [1.0; 2]);
        }
    })
}

pub fn door() -> Mesh {
    built(|s| {
        let oak = Stuff::Gloss.hex(0x54341e);
        framed(s, STONE.times(0.8), 1.0, [0.0, 3.0]);
        s.ledge(STONE.times(0.6), [-1.05, 1.05], [0.0, 0.14], [0.0, 0.4]);
        s.pane(oak, [-0.8, 0.8], [0.14, 2.5], 0.03, [1.0, 0.6]);
        s.pane(GLASS, [-0.8, 0.8], [2.5, 3.0], 0.03, [1.0; 2]);
        for (x, y) in [-0.38, 0.38].into_iter().flat_map(|x| [[0.35, 1.0], [1.2, 2.3]].map(|y| (x, y))) {
            s.pane(oak, [x - 0.25, x + 0.25], y, 0.045, [0.7, 0.3]);
        }
    })
}

pub fn awning(color: usize) -> Mesh {
    let stripes = [Stuff::Cloth.hex([0xb82830, 0x286850, 0xd89028][color]), WHITE.on(Stuff::Cloth)];
    built(|s| {
        for stripe in 0..9 {
            let (paint, [left, right]) = (stripes[stripe % 2], [stripe, stripe + 1].map(|own| own as f32 * 0.3 - 1.35));
            s.facet(
                paint,
                [vec3(left, 2.5, 1.5), vec3(right, 2.5, 1.5), vec3(right, 3.12, 0.18), vec3(left, 3.12, 0.18)],
                [1.0, 0.8],
            );
            s.pane(paint, [left, right], [2.3, 2.5], 1.5, [0.9; 2]);
        }
    })
}
