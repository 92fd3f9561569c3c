//! What stands and hangs in the hall.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{BACK, HALF_WIDTH, POST};
use crate::generate::set::kit::joinery::lattice;
use crate::generate::set::kit::plants::{MAPLE, Sprig};
use crate::generate::set::kit::wares::{barrel, jar};
use crate::generate::set::kit::writing::{banner, write};
use crate::generate::set::kit::{BLACK, DARK_WOOD, GOLD, INK, LINEN, PALE_WOOD, PAPER, STRAW, VERMILION, trees};
use crate::generate::set::shapes::{circle, droop};
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const STEEL: Paint = Stuff::Gloss.hex(0xc4ccd4);

pub fn build(s: &mut Stage) {
    s.prop(|s| {
        s.at(vec3(3.9, 0.0, -3.7), -52.0, 1.0, drum);
        for (x, z) in [(-2.75, -4.7), (2.6, -4.9), (-5.9, -0.6), (5.9, -0.4)] {
            s.at(vec3(x, 0.0, z), 12.0 * x, 1.0, floor_lamp);
        }
    });
    s.at(vec3(-4.3, 0.0, -4.3), 22.0, 1.0, spear_rack);
    s.at(vec3(HALF_WIDTH - 0.5, 0.0, -2.5), -90.0, 1.0, spear_rack);
    for (x, text) in [(-6.0, "山水月"), (6.0, "大力心")] {
        s.at(vec3(x, 2.8, BACK + 0.06), 0.0, 1.0, |s| scroll(s, text));
    }
    s.at(vec3(-6.0, 0.0, -4.9), 15.0, 1.0, sword_stand);
    for (offset, character) in
        [(vec3(0.0, 0.0, 0.0), "酒"), (vec3(0.64, 0.0, 0.1), "米"), (vec3(0.32, 0.7, 0.05), "天")]
    {
        s.at(vec3(5.7, 0.0, -4.9) + offset, -25.0, 1.0, |s| {
            barrel(s, STRAW, Vec3::ZERO);
            write(s, INK, character, [vec2(0.0, 0.37), Vec2::X * 0.3], |at| at.extend(0.325 - 1.6 * at.x * at.x));
        });
    }
    s.at(vec3(-6.2, 0.0, -2.6), 0.0, 0.75, |s| {
        jar(s, Stuff::Gloss.hex(0x2c4c68));
        let greens = [0x24401c, 0x6c9038].map(|hex| Stuff::Leaves.hex(hex));
        s.at(Vec3::Y * 0.9, 0.0, 0.3, |s| trees::spreading(s, Sprig { length: 0.25, ..MAPLE }, greens, 14));
    });
    fallen_leaves(s);
}

fn drum(s: &mut Stage) {
    for z in [-0.3, 0.3] {
        s.block(BLACK, vec3(0.0, 0.0, z), [1.3, 0.12, 0.13]);
        s.block(BLACK, vec3(0.0, 0.52, z), [1.0, 0.1, 0.09]);
        for side in [-1.0, 1.0] {
            s.beam(BLACK, vec3(side * 0.5, 0.1, z), vec3(side * 0.38, 0.92, z), [0.1, 0.1]);
            s.block(GOLD, vec3(side * 0.62, -0.002, z), [0.09, 0.13, 0.14]);
        }
    }
    s.leaning(Vec3::Y * 1.27, Vec3::Z, |s| {
        let shell: Vec<_> = spread(-0.42, 0.42, 8).map(|y| [0.6 - 0.5 * y * y, y]).collect();
        s.lathe(Stuff::Gloss.hex(0x7c2812), Vec3::ZERO, 28, &shell);
        for up in [Vec3::Y, Vec3::NEG_Y] {
            s.leaning(Vec3::ZERO, up, |s| {
                let hide = [[0.552, 0.33], [0.52, 0.46], [0.49, 0.49], [0.4, 0.495], [0.0, 0.495]];
                s.lathe(Stuff::Plaster.hex(0xe6cfa0), Vec3::ZERO, 28, &hide);
                circle(26)
                    .skip(1)
                    .for_each(|out| s.lump(BLACK, out * 0.542 + Vec3::Y * 0.38, Vec3::splat(0.02), 5, 0.0));
            });
        }
        // Three commas that chase each other round the head.
        for turn in [0.0, 120.0, 240.0] {
            s.sheet(VERMILION.times(0.5).on(Stuff::Cloth), [1, 18], |u, v| {
                let t = v * v;
                let width = 0.13 * (t * 7.0).min(1.0).sqrt() * (1.0 - t).powf(1.3);
                polar(turn - 220.0 * t, 0.16 + 0.2 * t + (2.0 * u - 1.0) * width).with_y(0.5)
            });
        }
    });
}

fn spear_rack(s: &mut Stage) {
    for x in [-0.75, 0.75] {
        s.block(DARK_WOOD, Vec3::X * x, [0.09, 1.5, 0.09]);
        s.block(DARK_WOOD, Vec3::X * x, [0.11, 0.1, 0.55]);
    }
    for y in [0.14, 1.3] {
        s.block(DARK_WOOD, Vec3::Y * y, [1.75, 0.08, 0.16]);
    }
    for (index, x) in spread(-0.56, 0.56, 6).enumerate() {
        let (foot, head) = (vec3(x, 0.2, 0.1), vec3(x + s.between(-0.04, 0.04), s.between(1.8, 2.1), 0.08));
        s.tube([PALE_WOOD, VERMILION.times(0.5), BLACK][index % 3], [6, 3], |t| (foot.lerp(head, t), 0.02));
        s.lathe(VERMILION, head, 7, &[[0.05, -0.18], [0.04, -0.06], [0.02, 0.0], [0.04, 0.02], [0.0, 0.03]]);
        let bend = if index % 2 == 0 { 0.12 } else { 0.0 };
        s.sheet(STEEL, [2, 5], |u, v| {
            let width = (0.05 + 0.1 * v) * (1.0 - v.powi(3));
            head + vec3((u - 0.5) * width + bend * v * v, 0.42 * v, 0.04 * u * (1.0 - u))
        });
    }
}

fn sword_stand(s: &mut Stage) {
    s.block(POST, Vec3::ZERO, [1.4, 0.4, 0.5]);
    for x in [-0.28, 0.28] {
        s.block(BLACK, vec3(x, 0.4, 0.0), [0.05, 0.62, 0.12]);
    }
    for y in [0.6, 0.78, 0.96] {
        let line = |t: f32| droop(vec3(-0.52, y, 0.09), vec3(0.52, y, 0.09), -0.035, t);
        s.tube(VERMILION.times(0.5), [6, 6], |t| (line(0.27 + 0.73 * t), 0.02));
        s.tube(LINEN, [6, 2], |t| (line(0.27 * t), 0.018));
        s.lump(GOLD, line(0.27), vec3(0.01, 0.045, 0.045), 8, 0.0);
    }
}

fn floor_lamp(s: &mut Stage) {
    for turn in [0.0, 90.0, 180.0, 270.0] {
        s.at(Vec3::ZERO, turn, 1.0, |s| {
            s.block(BLACK, vec3(0.17, 0.0, 0.17), [0.04, 0.98, 0.04]);
            s.rod(BLACK, vec3(-0.17, 0.12, 0.17), vec3(0.17, 0.12, 0.17), 0.03);
            s.wall(PAPER, [-0.16, 0.16], [0.4, 0.92], 0.16);
            s.at(Vec3::Y * 0.4, 0.0, 0.5, |s| lattice(s, BLACK, [-0.32, 0.32], [0.0, 1.04], 0.33, [2, 3]));
        });
    }
}

fn scroll(s: &mut Stage, text: &str) {
    s.wall(Stuff::Cloth.hex(0x34484c), [-0.42, 0.42], [-1.7, 0.0], 0.0);
    s.rod(BLACK, vec3(-0.48, -1.7, 0.02), vec3(0.48, -1.7, 0.02), 0.04);
    s.at(vec3(0.0, -0.15, 0.012), 0.0, 1.0, |s| banner(s, [LINEN, INK], text, [0.6, 1.4], 0.0));
}

/// Blown in from the garden.
fn fallen_leaves(s: &mut Stage) {
    for _ in 0..130 {
        let at = vec3(s.between(-3.2, 3.2), 0.006, BACK - 1.2 + 3.6 * s.random().powi(2));
        let (paint, turn) = (Stuff::Leaves.hex(s.pick(&[0xb02814, 0xd0601c, 0x8c1c14])), s.between(0.0, 360.0));
        let point = |u: f32, v: f32| {
            let reach = if (u * 10.0).round() % 2.0 == 0.0 { 0.075 } else { 0.03 };
            at + polar(turn - 360.0 * u, reach * (1.0 - v)).with_y(0.2 * reach * (1.0 - v))
        };
        s.sheet(paint, [10, 1], point);
    }
}
