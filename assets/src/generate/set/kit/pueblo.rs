//! Adobe houses.

use glam::{Vec3, vec3};

use super::adobe::Adobe;
use super::yard::{TIMBER, pole};
use crate::generate::set::country::CLUTTER;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

pub const WALL: f32 = 0.7;
/// How far its roof lies under the top of its parapet.
pub const PARAPET: f32 = 0.35;
const ROOF: f32 = 0.6;
const FOOTING: f32 = -0.4;
const RECESS: f32 = 0.28;
const SILL: f32 = 1.2;
const LINTEL: f32 = 2.15;
const GLOOM: Paint = Stuff::Matt.hex(0x1e1612);

/// One storey. Its front faces +z.
#[derive(Clone, Copy)]
pub struct House {
    pub size: Vec3,
    pub mud: Paint,
    /// Of its door and its window frames.
    pub trim: Paint,
    /// The x of its door.
    pub door: f32,
    /// The x of each window in its front. Each side has one more.
    pub windows: &'static [f32],
    /// Whether it has a room, which its doorway and windows open into.
    pub is_open: bool,
}

impl House {
    pub fn build(&self, s: &mut Stage) {
        let Vec3 { x, y, z } = self.size * vec3(0.5, 1.0, 0.5);
        let (depth, half_door) = if self.is_open { (WALL, 0.9) } else { (RECESS, 0.52) };
        let front = |middle: f32, half: f32, bottom: f32| {
            [vec3(middle - half, bottom, z - depth), vec3(middle + half, LINTEL, z)]
        };
        let mut hollows = vec![
            [vec3(WALL - x, y - PARAPET, WALL - z), vec3(x - WALL, y, z - WALL)],
            front(self.door, half_door, FOOTING),
            [vec3(x - depth, SILL, -0.42), vec3(x, LINTEL, 0.42)],
            // The windward window is always blind.
            [vec3(-x, SILL, -0.42), vec3(0.18 - x, LINTEL, 0.42)],
        ];
        hollows.extend(self.windows.iter().map(|&middle| front(middle, 0.42, SILL)));
        if self.is_open {
            hollows.push([vec3(WALL - x, FOOTING, WALL - z), vec3(x - WALL, y - PARAPET - ROOF, z - WALL)]);
        }
        Adobe { solids: vec![[vec3(-x, FOOTING, -z), vec3(x, y, z)]], hollows }.build(s, self.mud);
        s.part(CLUTTER, |s| {
            s.at(vec3(self.door, 0.0, z), 0.0, 1.0, |s| self.doorway(s, half_door));
            let sides = [(vec3(x, 0.0, 0.0), 90.0), (vec3(-x - 0.08, 0.0, 0.0), -90.0)];
            for (at, turn) in self.windows.iter().map(|&middle| (vec3(middle, 0.0, z), 0.0)).chain(sides) {
                s.at(at, turn, 1.0, |s| self.window(s, self.is_open && turn >= 0.0));
            }
            for along in spread(0.8 - x, x - 0.8, (self.size.x / 0.85) as usize) {
                let end = |side: f32| {
                    vec3(
                        along,
                        y - PARAPET - ROOF - 0.04 + 0.28 * f32::from(!self.is_open),
                        side * (z + s.between(0.45, 0.8)),
                    )
                };
                pole(s, TIMBER, end(-1.0), end(1.0), 0.095);
            }
            s.beam(TIMBER, vec3(x - 0.3, y - PARAPET, 0.5 * z), vec3(x + 0.8, y - PARAPET - 0.1, 0.5 * z), [0.2, 0.1]);
        });
    }

    fn doorway(&self, s: &mut Stage, half: f32) {
        lintel(s, half);
        for side in [-1.0, 1.0] {
            s.block(self.trim, vec3(side * (half - 0.03), -0.1, -0.13), [0.14, LINTEL + 0.1, 0.14]);
        }
        if !self.is_open {
            for x in spread(0.14 - half, half - 0.14, 5) {
                s.block(s.vary(self.trim, 0.2), vec3(x, -0.1, -0.19), [0.18, LINTEL + 0.1, 0.05]);
            }
            [0.45, 1.6].into_iter().for_each(|y| s.block(TIMBER, vec3(0.0, y, -0.15), [2.0 * half, 0.1, 0.04]));
        }
    }

    fn window(&self, s: &mut Stage, is_open: bool) {
        lintel(s, 0.42);
        if !is_open {
            s.wall(GLOOM, [-0.48, 0.48], [SILL - 0.1, LINTEL + 0.1], -0.19);
        }
        for (across, width) in [(-0.39, 0.13), (0.0, 0.05), (0.39, 0.13)] {
            s.block(self.trim, vec3(across, SILL, -0.13), [width, LINTEL - SILL, 0.06]);
        }
        s.block(self.trim, vec3(0.0, SILL.midpoint(LINTEL), -0.135), [0.8, 0.05, 0.05]);
        s.block(self.trim, vec3(0.0, SILL - 0.04, -0.05), [1.0, 0.09, 0.2]);
    }
}

fn lintel(s: &mut Stage, half: f32) {
    s.block(TIMBER, vec3(0.0, LINTEL - 0.06, -0.02), [2.0 * half + 0.55, 0.2, 0.2]);
}
