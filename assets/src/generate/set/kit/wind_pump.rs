//! A farm's wind pump: a wheel of vanes on a braced tower.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use super::yard::{BLEACHED, TIMBER};
use crate::generate::set::stage::{Stage, polar, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const IRON: Paint = Stuff::Matt.hex(0x5c5048);
const VANE: Paint = Stuff::Cloth.hex(0xd0ccc0);
const RED: Paint = Stuff::Cloth.hex(0xa83c28);
const TOWER: f32 = 10.5;

/// Its wheel faces `heading` degrees from +z toward +x.
pub fn wind_pump(s: &mut Stage, heading: f32) {
    let leg = |corner: usize, y: f32| polar(45.0 + 90.0 * corner as f32, 1.9 - 1.7 * y / TOWER).with_y(y);
    for corner in 0..4 {
        s.beam(TIMBER, leg(corner, -0.5), leg(corner, TOWER), [0.15, 0.15]);
        for storey in [0.4, 3.0, 5.3, 7.3, 9.0].windows(2) {
            s.rod(TIMBER, leg(corner, storey[1]), leg(corner + 1, storey[1]), 0.11);
            s.rod(TIMBER, leg(corner, storey[0]), leg(corner + 1, storey[1]), 0.065);
            s.rod(TIMBER, leg(corner, storey[1]), leg(corner + 1, storey[0]), 0.065);
        }
    }
    spread(-0.64, 0.64, 5).for_each(|x| s.block(BLEACHED, vec3(x, 9.05, 0.0), [0.3, 0.07, 1.6]));
    s.rod(IRON, Vec3::ZERO, Vec3::Y * (TOWER + 0.4), 0.07);
    s.at(Vec3::Y * (TOWER + 0.4), heading, 1.0, head);
}

fn head(s: &mut Stage) {
    const VANES: usize = 18;
    let wheel = |turns: f32, radius: f32, z: f32| (Vec2::from_angle(TAU * turns) * radius).extend(0.8 + z);
    s.lump(IRON, Vec3::Z * 0.25, vec3(0.24, 0.28, 0.7), 8, 0.0);
    for vane in 0..VANES {
        let turns = |across: f32| (vane as f32 + 0.8 * across) / VANES as f32;
        for (paint, from, to) in [(s.vary(VANE, 0.2), 0.65, 1.7), (RED, 1.7, 1.95)] {
            s.sheet(paint, [1, 1], |u, v| {
                let radius = from + (to - from) * v;
                wheel(turns(u), radius, 0.13 * radius * (u - 0.5))
            });
        }
        if vane % 3 == 0 {
            s.rod(IRON, wheel(0.0, 0.0, 0.0), wheel(turns(0.5), 1.5, 0.0), 0.045);
        }
    }
    [0.75, 1.5].into_iter().for_each(|radius| s.tube(IRON, [3, VANES], |t| (wheel(t, radius, 0.0), 0.03)));
    s.rod(IRON, Vec3::ZERO, Vec3::Z * -2.2, 0.07);
    for (paint, from, to) in [(VANE, 1.4, 2.6), (RED, 2.6, 3.0)] {
        s.sheet(paint, [1, 1], |u, v| vec3(0.0, 0.42 * (v - 0.5), -1.0) * (from + (to - from) * u));
    }
}
