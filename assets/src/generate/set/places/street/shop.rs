//! A two-storey shop house, whose front is at z = 0.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{NEON, RED_PAPER, WARM_GLOW, lantern};
use crate::generate::set::kit::joinery::{boarding, lattice, railing};
use crate::generate::set::kit::roof::{Roof, TEMPLE};
use crate::generate::set::kit::wares::jar;
use crate::generate::set::kit::writing::{banner, plaque, write};
use crate::generate::set::kit::{BLACK, DARK_WOOD, GOLD, GRANITE, INK, LIME, LINEN, PAPER, STRAW};
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const HALF: f32 = 2.1;
const UPSTAIRS: f32 = 2.55;
const NAMES: [&str; 5] = ["大酒山", "茶水月", "米中心", "天火酒", "山月茶"];

/// `style` picks its colours, its name and what fills its front.
pub fn build(s: &mut Stage, style: usize) {
    let wood = Stuff::Wood.hex([0xa87c58, 0xb85438, 0x887468][style % 3]);
    let is_near = s.to_set(Vec3::ZERO).length() < 17.0;
    let eaves = 4.7 + 0.35 * (style % 3) as f32;
    s.block(GRANITE, vec3(0.0, 0.0, 0.1), [2.0 * HALF, 0.14, 0.7]);
    for x in [-HALF + 0.09, -0.7, 0.7, HALF - 0.09] {
        s.block(wood, vec3(x, 0.14, 0.02), [0.17, eaves - 0.14, 0.18]);
    }
    for y in [2.1, eaves - 0.3] {
        s.block(wood, Vec3::Y * y, [2.0 * HALF, 0.18, 0.16]);
    }
    s.wall(LIME, [-HALF, HALF], [3.05, eaves + 0.3], -0.04);
    s.wall(wood, [-HALF, HALF], [2.2, 3.05], -0.04);
    for (bay, left) in [-HALF + 0.1, -0.67, 0.68].into_iter().enumerate() {
        let span = [left, left + 1.33];
        match (bay + style) % 3 {
            0 => window(s, wood, span, is_near),
            1 => doorway(s, style, span),
            _ => shelves(s, wood, span, is_near),
        }
        let (pane, heights) = ([left + 0.2, left + 1.13], [3.35, eaves - 0.5]);
        s.wall(if (bay + 2 * style) % 4 == 3 { BLACK } else { PAPER }, pane, heights, 0.0);
        lattice(s, wood.times(0.5), pane, heights, 0.03, if is_near { [5, 4] } else { [3, 1] });
    }
    s.lamp(vec3(0.0, 3.9, 0.7), WARM_GLOW * 0.6);
    let pitch = if is_near { 0.26 } else { 0.5 };
    let roof = Roof { half: [HALF + 0.1, 0.95], rise: 0.55, hip: 0.0, flare: 0.12, pitch, timber: wood, ..TEMPLE };
    s.at(Vec3::Y * UPSTAIRS, 0.0, 1.0, |s| roof.lean_to(s));
    s.at(vec3(0.0, eaves, -1.3), 0.0, 1.0, |s| {
        Roof { half: [HALF + 0.15, 2.0], rise: 1.3, pitch: 0.45, ..roof }.lean_to(s)
    });
    let faces_square = s.to_set(Vec3::ZERO).z > -7.0;
    for side in [-1.0, 1.0] {
        let flank = [eaves - 0.7, eaves + 0.5];
        s.at(vec3(side * HALF, 0.0, -0.7), side * 90.0, 1.0, |s| s.wall(LIME, [-0.7, 0.7], flank, 0.0));
        if faces_square {
            // It closes the gap to a neighbour that stands at an angle.
            s.wall(wood.times(0.3), [side * (HALF + 0.25) - 0.35, side * (HALF + 0.25) + 0.35], [0.0, eaves], -0.2);
        }
        lantern(s, if style % 3 == 1 { PAPER } else { RED_PAPER }, vec3(side * 1.4, 2.1, 0.72), 0.17);
    }
    if is_near && style % 2 == 1 {
        railing(s, wood, vec3(-HALF, 3.0, 0.3), vec3(HALF, 3.0, 0.3), 0.55);
    } else if is_near {
        s.leaning(vec3(0.0, 3.05, 0.6), vec3(0.0, 1.0, 0.1), |s| plaque(s, [BLACK, GOLD], NAMES[style % 5], 0.42));
        s.lamp(vec3(0.0, 2.9, 1.3), WARM_GLOW * 0.7);
    }
    hanging_sign(s, style);
}

fn window(s: &mut Stage, wood: Paint, span: [f32; 2], is_near: bool) {
    boarding(s, wood, span, [0.1, 0.9], 0.0);
    s.wall(PAPER, span, [0.9, 2.2], -0.04);
    lattice(s, wood.times(0.5), span, [0.9, 2.1], 0.02, if is_near { [11, 4] } else { [5, 2] });
    s.lamp(vec3(span[0].midpoint(span[1]), 1.4, 0.7), WARM_GLOW * 1.1);
}

fn doorway(s: &mut Stage, style: usize, span @ [left, right]: [f32; 2]) {
    s.wall(PAPER, span, [0.75, 1.45], -0.08);
    s.wall(DARK_WOOD.times(0.5), span, [1.45, 2.2], -0.08);
    boarding(s, Stuff::Wood.hex(0x8c6848), span, [0.1, 0.75], -0.05);
    lattice(s, BLACK, span, [0.75, 2.1], -0.04, [4, 3]);
    let cloth = Stuff::Cloth.hex([0x30488c, 0xa82820, 0x286858, 0x583070][style % 4]);
    for (x, character) in spread(left + 0.26, right - 0.26, 3).zip(NAMES[style % 5].chars()) {
        s.at(vec3(x, 2.1, 0.16), 0.0, 1.0, |s| banner(s, [cloth, LINEN], &character.to_string(), [0.39, 0.7], 0.02));
    }
    s.lamp(vec3(left.midpoint(right), 1.3, 0.9), WARM_GLOW);
}

fn shelves(s: &mut Stage, wood: Paint, span @ [left, right]: [f32; 2], is_near: bool) {
    let middle = left.midpoint(right);
    s.block(wood, vec3(middle, 0.1, 0.04), [right - left, 0.7, 0.3]);
    s.wall(STRAW, span, [0.8, 2.2], -0.1);
    for y in [0.8, 1.25, 1.68] {
        s.block(wood, vec3(middle, y, 0.06), [right - left, 0.04, 0.34]);
        for x in spread(left + 0.25, right - 0.25, if s.is_in_wings(Vec3::ZERO) { 3 } else { 4 }).filter(|_| is_near) {
            let glaze = Stuff::Gloss.hex(s.pick(&[0xe0e0d8, 0x4070a8, 0x985028, 0x70a088]));
            s.at(vec3(x, y + 0.04, 0.1), 0.0, s.between(0.22, 0.33), |s| jar(s, glaze));
        }
    }
    s.lamp(vec3(middle, 1.6, 0.6), WARM_GLOW * 1.3);
}

/// It turns toward the ring.
fn hanging_sign(s: &mut Stage, style: usize) {
    let toward = s.local_direction(Vec3::Z * 8.0 - s.to_set(Vec3::ZERO));
    let (face, ink, glow) =
        [(BLACK, NEON, vec3(0.1, 0.9, 0.7)), (PAPER, INK, WARM_GLOW), (RED_PAPER, INK, super::RED_GLOW)][style % 3];
    let top = vec3(1.95 * toward.x.signum(), 3.9, 1.05);
    s.rod(BLACK, top.with_z(0.0), top, 0.04);
    s.at(top, toward.x.atan2(toward.z).to_degrees(), 1.0, |s| {
        s.block(BLACK, vec3(0.0, -1.45, -0.03), [0.46, 1.4, 0.1]);
        s.wall(face, [-0.23, 0.23], [-1.45, -0.05], 0.04);
        lattice(s, if ink.stuff.glows() { ink } else { BLACK }, [-0.24, 0.24], [-1.46, -0.04], 0.04, [1, 1]);
        write(s, ink, NAMES[(style + 2) % 5], [vec2(0.0, -0.33), Vec2::NEG_Y * 0.42], |at| at.extend(0.06));
        s.lamp(vec3(0.0, -0.8, 0.4), glow * 1.2);
    });
}
