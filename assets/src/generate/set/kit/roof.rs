//! Tiled roofs: curved slopes with ribs, rafters, ridges and upturned corners.

use glam::{Vec3, vec3};

use super::{DARK_WOOD, LIME, SLATE, SNOW};
use crate::generate::noise::{patches, ramp};
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

/// Its ridge runs along x, and its eaves are at y = 0.
#[derive(Clone, Copy)]
pub struct Roof {
    /// From the middle to the eaves, along x and z.
    pub half: [f32; 2],
    pub rise: f32,
    /// How far up the end slopes reach: 0 leaves gables, and 1 makes full hips.
    pub hip: f32,
    /// How far the corners turn up.
    pub flare: f32,
    /// From 0, straight slopes, to 1, deeply hollow ones.
    pub sweep: f32,
    /// From one rib to the next.
    pub pitch: f32,
    pub tiles: Paint,
    pub timber: Paint,
    /// How deep snow lies on it.
    pub snow: f32,
}

pub const TEMPLE: Roof = Roof {
    half: [3.0, 2.0],
    rise: 1.5,
    hip: 0.5,
    flare: 0.35,
    sweep: 0.55,
    pitch: 0.28,
    tiles: SLATE,
    timber: DARK_WOOD,
    snow: 0.0,
};

/// One side of a roof, whose eaves lie toward +z. `t` climbs from 0 at the eaves to 1 at the ridge.
struct Slope {
    roof: Roof,
    half_length: f32,
    eaves: f32,
    top: f32,
}

impl Roof {
    pub fn build(self, s: &mut Stage) {
        let [long, short] = self.half;
        for turn in [0.0, 180.0] {
            let slope = Slope { roof: self, half_length: long, eaves: short, top: 1.0 };
            s.at(Vec3::ZERO, turn, 1.0, |s| {
                slope.build(s);
                slope.verges(s);
            });
            s.at(Vec3::ZERO, turn + 90.0, 1.0, |s| {
                if self.hip > 0.0 {
                    Slope { roof: self, half_length: short, eaves: long, top: self.hip }.build(s);
                }
                self.gable(s);
            });
        }
        self.ridge(s);
    }

    /// Only the slope toward +z, as over a shop front.
    pub fn lean_to(self, s: &mut Stage) {
        let slope = Slope { roof: self, half_length: self.half[0], eaves: self.half[1], top: 1.0 };
        slope.build(s);
        slope.verges(s);
    }

    fn height(self, t: f32) -> f32 {
        self.rise * t * (1.0 - self.sweep + self.sweep * t)
    }

    fn gable(self, s: &mut Stage) {
        let [long, short] = self.half;
        let z = long - self.hip * short - 0.2 * short.min(1.5);
        s.sheet(LIME.times(0.7), [8, 1], |u, v| {
            let across = (2.0 * u - 1.0) * (1.0 - self.hip);
            let (bottom, top) = (self.height(self.hip), self.height(1.0 - across.abs()));
            vec3(across * short, bottom + (top - bottom) * v - 0.03, z)
        });
    }

    fn ridge(self, s: &mut Stage) {
        let (half, size) = (self.half[0] - self.hip * self.half[1], 0.05 + 0.035 * self.half[1].min(3.0));
        if half < 0.1 {
            return;
        }
        let crest = |t: f32| {
            let x = (2.0 * t - 1.0) * half;
            vec3(x, self.rise + size + 0.4 * self.flare * (2.0 * t - 1.0).powi(4), 0.0)
        };
        for lift in [-0.6, 0.8] {
            s.tube(self.tiles.times(0.8), [6, 10], |t| (crest(t) + Vec3::Y * lift * size, size));
        }
        if self.snow > 0.0 {
            s.tube(SNOW, [8, 16], |t| (crest(t) + Vec3::Y * size * 1.9, size * 1.3 * (t.min(1.0 - t) * 20.0).min(1.0)));
        }
        for (end, side) in [(0.0, -1.0), (1.0, 1.0)].into_iter().filter(|_| self.flare > 0.0) {
            let curl =
                |t: f32| crest(end) + vec3(side * (4.5 * t * (1.0 - t) - 0.6 - 0.5 * t), 6.0 * t - 1.5, 0.0) * size;
            s.tube(self.tiles.times(0.7), [6, 5], |t| (curl(t), size * 1.5 * (1.0 - t * t)));
        }
    }
}

impl Slope {
    fn half_width(&self, t: f32) -> f32 {
        self.half_length - t.min(self.roof.hip) * self.roof.half[1]
    }

    /// How far the slope climbs at `x` before it meets a hip.
    fn reach(&self, x: f32) -> f32 {
        let to_hip = (self.half_length - x.abs()).max(0.0) / self.roof.half[1];
        if to_hip < self.roof.hip { to_hip } else { self.top }
    }

    fn point(&self, x: f32, t: f32, lift: f32) -> Vec3 {
        let run = self.roof.half[1];
        let corner = (1.0 - (self.half_length - x.abs()) / run).max(0.0).powf(2.5) * (1.0 - t).powi(2);
        vec3(x, self.roof.height(t) + self.roof.flare * corner + lift, self.eaves - t * run)
    }

    fn build(&self, s: &mut Stage) {
        let Roof { tiles, timber, pitch, snow, half: [_, run], .. } = self.roof;
        let ribs = (2.0 * self.half_length / pitch).round() as usize;
        let pitch = 2.0 * self.half_length / ribs as f32;
        let rib = |index| [(0.0, 0.0), (0.25, 0.0), (0.5, 0.27), (0.75, 0.0)].map(|(x, y)| (index as f32 + x, y));
        let section = (0..ribs).flat_map(rib).chain([(ribs as f32, 0.0)]);
        let section: Vec<_> = section.map(|(x, lift)| (x * pitch - self.half_length, lift * pitch)).collect();
        let rows = if snow > 0.0 {
            vec![0.0, 0.2 / run]
        } else {
            spread(0.0, self.top, (run * self.top * 1.6) as usize + 2).collect()
        };
        let mut points: Vec<_> = section.iter().map(|&(x, _)| self.point(x, 0.0, -0.05)).collect();
        for t in [0.0].into_iter().chain(rows) {
            points.extend(section.iter().map(|&(x, lift)| self.point(x, t.min(self.reach(x)), lift)));
        }
        s.grid(tiles, section.len(), &points);
        let (across, columns) = (|u: f32, t: f32| (2.0 * u - 1.0) * self.half_width(t), ribs / 2 + 2);
        s.sheet(timber, [columns, 1], |u, v| self.point(across(u, 0.0), 0.02 / run, -0.14 + 0.1 * v));
        s.sheet(timber.times(0.8), [columns, 3], |u, v| self.point(across(1.0 - u, v * self.top), v * self.top, -0.13));
        for x in spread(0.2 - self.half_length, self.half_length - 0.2, ribs * 3 / 4).filter(|_| run > 0.7) {
            let t = self.reach(x).min(0.7 / run);
            s.beam(timber.times(1.3), self.point(x, 0.06 / run, -0.18), self.point(x, t, -0.18), [0.08, 0.09]);
        }
        if snow > 0.0 {
            s.sheet(SNOW, [ribs + 2, 9], |u, v| {
                let t = 0.05 / run + (self.top - 0.05 / run) * v * v;
                let x = across(u, t);
                let depth = snow * (0.6 + 0.8 * patches(glam::vec2(x, t * run), 0.8, 4)) * ramp(0.0, 0.16, v).sqrt();
                self.point(x, t, depth * if t > self.roof.hip && u.min(1.0 - u) == 0.0 { 0.0 } else { 1.0 })
            });
        }
    }

    /// The ridges down its hips and the boards along its gables.
    fn verges(&self, s: &mut Stage) {
        let Roof { tiles, timber, hip, flare, snow, half: [_, run], .. } = self.roof;
        let (size, cap) = (0.045 + 0.022 * run.min(3.0), if snow > 0.0 { SNOW } else { tiles.times(0.85) });
        for side in [-1.0, 1.0] {
            let edge = |t: f32, lift: f32| self.point(side * self.half_width(t), t, lift);
            let tip = |t: f32| Vec3::Y * 0.4 * flare * ramp(0.25, -0.1, t);
            let thickness = |t: f32| (size + 0.4 * snow) * (0.2 + 8.0 * t).min(1.0);
            s.tube(cap, [6, 10], |t| (edge(t, 0.06 + 0.5 * snow) + tip(t), thickness(t)));
            if hip < 1.0 {
                let board = |t: f32| edge(hip + (1.0 - hip) * t, -1.3 * size);
                s.tube(timber.on(Stuff::Wood), [4, 6], |t| (board(t), 1.3 * size));
            }
        }
    }
}
