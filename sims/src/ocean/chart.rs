//! Works out how the strongest waves come ashore: they slow in shallow water, and so turn toward the beach, rise and break.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::TAU;

use diptych_assets::generate::{fractal, ramp};
use diptych_assets::{Bounds, HeightField};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::OceanSettings;
use crate::GRAVITY;

/// Waves feel a cliff as a bank no steeper than this.
const STEEPEST: f32 = 0.3;
/// A wave breaks when it is this share of the depth high.
const BREAKING: f32 = 0.78;
/// The surf's height in deep water, as a share of the significant height, and what is left of that at the waterline.
const SURF: f32 = 0.7;
const SWASH: f32 = 0.5;
/// Light comes back from no ground that is deeper.
const ABYSS: f32 = 60.0;

/// A square of sea around some land.
pub struct Chart {
    pub bounds: Bounds,
    /// For each point, as `Coast` in `surf.wesl`.
    pub points: Vec<Vec4>,
}

/// A square lattice.
#[derive(Clone, Copy)]
struct Lattice {
    side: i32,
    corner: Vec2,
    spacing: f32,
}

impl Lattice {
    fn all(self) -> impl DoubleEndedIterator<Item = IVec2> {
        (0..self.side * self.side).map(move |index| IVec2::new(index % self.side, index / self.side))
    }

    fn index(self, at: IVec2) -> Option<usize> {
        (at.min_element() >= 0 && at.max_element() < self.side).then_some((at.y * self.side + at.x) as usize)
    }

    fn place(self, at: IVec2) -> Vec2 {
        self.corner + at.as_vec2() * self.spacing
    }
}

impl OceanSettings {
    /// The depth in which surf begins.
    fn felt(&self) -> f32 {
        (self.wavelength() / 5.0).max(0.5)
    }

    /// The radians a metre of the strongest waves in some depth, and the speed of their energy.
    fn slowed(&self, depth: f32) -> (f32, f32) {
        let (deep, depth) = (self.peak().powi(2) / GRAVITY, depth.min(self.depth));
        // Eckart's estimate, and two rounds of Newton's.
        let refine =
            |felt: f32, _| felt - (felt * felt.tanh() - deep * depth) / (felt.tanh() + felt / felt.cosh().powi(2));
        let felt = (0..2).fold(deep * depth / (deep * depth).tanh().sqrt(), refine);
        (felt / depth, self.peak() * depth / felt * (0.5 + felt / (2.0 * felt).sinh()))
    }

    /// One for each island, or for those that lie so close that they share waves.
    pub(super) fn charts(&self, islands: &[HeightField], wave_height: f32) -> Vec<Chart> {
        let square =
            |own: Bounds| Bounds::centered(own.center(), Vec3::splat(own.size().xz().max_element()).with_y(1.0));
        let mut squares: Vec<Bounds> = Vec::new();
        for island in islands {
            let shallow = Bounds::around(
                island.ground().filter(|own| own.y > self.level - self.felt()).map(|own| own.with_y(0.0)),
            );
            if shallow.is_empty() {
                continue;
            }
            let margin = self.felt() / STEEPEST;
            let mut own = square(
                shallow.grown(margin + 3.0 * (shallow.size().max_element() + 2.0 * margin) / self.shore_cells as f32),
            );
            while let Some(other) = squares.iter().position(|other| other.overlap(&own).is_some()) {
                own = square([own, squares.swap_remove(other)].into_iter().collect());
            }
            squares.push(own);
        }
        squares.into_iter().map(|own| self.chart(own, islands, wave_height)).collect()
    }

    fn chart(&self, square: Bounds, islands: &[HeightField], wave_height: f32) -> Chart {
        let side = self.shore_cells as i32;
        let lattice = Lattice { side, corner: square.min.xz(), spacing: square.size().x / (side - 1) as f32 };
        let ground = |at| islands.iter().filter_map(|own| own.height(lattice.place(at))).fold(f32::MIN, f32::max);
        let grounds: Vec<_> = lattice.all().map(|at| (ground(at) - self.level).max(-self.depth.max(ABYSS))).collect();
        let depths = banked(lattice, &grounds);
        let (surf, way) = (SURF * wave_height, self.wind.normalize_or(Vec2::X));
        // Even on dry sand, a wave runs in its own water.
        let slowed: Vec<_> = depths.iter().map(|&own| self.slowed(own.max(0.3 * surf + 0.01))).collect();
        let (open_number, open_speed) = self.slowed(self.depth);
        let arrivals = march(lattice, way * open_number, |index| slowed[index].0, &grounds);

        let point = |(index, at): (usize, IVec2)| {
            let (Arrival { radians, highest }, depth) = (arrivals[index], depths[index]);
            let beside = |by: IVec2| lattice.index(at + by).map_or(radians, |own| arrivals[own].radians);
            let heading = Vec2::from(IVec2::AXES.map(|axis| beside(axis) - beside(-axis))).normalize_or(way);
            let coming = surf * (0.35 + 0.65 * ramp(-0.9, 0.3, heading.dot(way)));
            let risen = coming * (open_speed / slowed[index].1).sqrt();
            // No water gets behind land that it cannot run up.
            let let_in = ramp(1.3 * SWASH * surf + 0.02, 0.8 * SWASH * surf, highest);
            let height = risen.min(BREAKING * depth + SWASH * coming) * let_in;
            let near = ramp(self.felt(), 0.3 * self.felt(), depth) * f32::from(at.min(side - 1 - at).min_element() > 0);
            let broken = ramp(0.45 * BREAKING, BREAKING, risen / (depth + 1e-3)) * let_in;
            let wander = fractal(lattice.place(at) / (256.0 * 0.7 * self.wavelength()), 8, 2, self.seed % 1000) - 0.5;
            let ground = if let_in > 0.0 { grounds[index].max(-ABYSS) } else { grounds[index].max(0.0) };
            Vec4::new(ground, radians / TAU + 0.6 * wander, height * near, near * (1.0 + broken))
        };
        let mut points: Vec<_> = lattice.all().enumerate().map(point).collect();
        let middle = points[points.len() / 2].y.floor();
        points.iter_mut().for_each(|own| own.y -= middle);
        Chart {
            bounds: Bounds::centered(square.center().with_y(self.level), square.size().with_y(4.0 * wave_height + 0.1)),
            points,
        }
    }
}

/// The depth that waves feel at each point.
fn banked(lattice: Lattice, grounds: &[f32]) -> Vec<f32> {
    let mut depths: Vec<_> = grounds.iter().map(|own| (-own).max(0.0)).collect();
    let before = [[-1, 0], [-1, -1], [0, -1], [1, -1], [-2, -1], [2, -1], [-1, -2], [1, -2]].map(IVec2::from);
    for (at, sign) in lattice.all().map(|at| (at, 1)).chain(lattice.all().rev().map(|at| (at, -1))) {
        let from = |&by: &IVec2| {
            Some(depths[lattice.index(at + by * sign)?] + STEEPEST * lattice.spacing * by.as_vec2().length())
        };
        let least = before.iter().filter_map(from).fold(f32::MAX, f32::min);
        lattice.index(at).into_iter().for_each(|own| depths[own] = depths[own].min(least));
    }
    depths
}

#[derive(Clone, Copy)]
struct Arrival {
    radians: f32,
    /// The highest ground that water must cross to get there.
    highest: f32,
}

/// Sethian's fast marching, from straight waves that enter at the windward edges. They go round land where they can.
fn march(lattice: Lattice, wave: Vec2, number: impl Fn(usize) -> f32, grounds: &[f32]) -> Vec<Arrival> {
    let mut arrivals = vec![Arrival { radians: f32::INFINITY, highest: f32::INFINITY }; grounds.len()];
    // Counted from the first corner that they reach, they are positive, and so sort as their bits do.
    let first = Vec2::select(wave.cmplt(Vec2::ZERO), Vec2::splat((lattice.side - 1) as f32), Vec2::ZERO);
    let is_windward = |at: IVec2| (0..2).any(|axis| at[axis] as f32 == first[axis] && wave[axis] != 0.0);
    let entering = lattice.all().filter(|&at| is_windward(at));
    let key = |radians: f32, highest: f32, at: IVec2| {
        Reverse((highest.max(0.0).abs().to_bits(), radians.abs().to_bits(), at.to_array()))
    };
    let mut front: BinaryHeap<_> =
        entering.map(|at| key((at.as_vec2() - first).dot(wave) * lattice.spacing, 0.0, at)).collect();
    while let Some(Reverse((highest, radians, at))) = front.pop() {
        let (at, highest) = (IVec2::from(at), f32::from_bits(highest));
        let Some(index) = lattice.index(at).filter(|&own| arrivals[own].radians.is_infinite()) else { continue };
        arrivals[index] = Arrival { radians: f32::from_bits(radians), highest };
        for next in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|by| at + by) {
            let Some(index) = lattice.index(next).filter(|&own| arrivals[own].radians.is_infinite()) else { continue };
            let known = |at: IVec2| lattice.index(at).map_or(f32::INFINITY, |own| arrivals[own].radians);
            let [a, b] = IVec2::AXES.map(|axis| known(next + axis).min(known(next - axis)));
            let stride = number(index) * lattice.spacing;
            let radians = match (a - b).abs() < stride {
                true => 0.5 * (a + b + (2.0 * stride * stride - (a - b).powi(2)).sqrt()),
                false => a.min(b) + stride,
            };
            front.push(key(radians, highest.max(grounds[index]), next));
        }
    }
    arrivals
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    #[test]
    fn on_a_plane_beach_waves_follow_snell_s_law_and_the_flow_of_their_energy_until_they_break() {
        let settings =
            OceanSettings { wind: Vec2::new(5.0, -8.0), fetch: 1e5, shore_cells: 256, ..OceanSettings::default() };
        let beach =
            HeightField::from_fn(Vec2::new(-600.0, -20.0), Vec2::new(1200.0, 1000.0), UVec2::new(2, 251), |at| {
                Some(-0.02 * at.y)
            });
        let Chart { bounds, points } = settings.charts(&[beach], 1.0).remove(0);
        let (spacing, deep) = (bounds.size().x / 255.0, TAU / settings.wavelength());
        let row = |depth: f32| ((depth / 0.02 - bounds.min.z) / spacing).round() as usize;
        for row in [2.2, 1.8].map(row) {
            let depth = 0.02 * (bounds.min.z + row as f32 * spacing);
            let number = (0..200).fold(deep, |own, _| 0.5 * (own + deep / (own * depth).tanh()));
            // Along the beach, crests lie as far apart as they did out at sea. Means are taken, since crests also wander.
            let along = TAU * (points[256 * row + 235].y - points[256 * row + 135].y) / (100.0 * spacing);
            assert!((along / (deep * 5.0 / 89f32.sqrt()) - 1.0).abs() < 0.1, "{along} along, in {depth} m");
            let across: f32 = (135..235).map(|x| points[256 * (row - 2) + x].y - points[256 * (row + 2) + x].y).sum();
            assert!((along.hypot(TAU * across / (400.0 * spacing)) / number - 1.0).abs() < 0.05, "in {depth} m");
            let shoaling = (number / deep / (1.0 + 2.0 * number * depth / (2.0 * number * depth).sinh())).sqrt();
            let own = points[256 * row + 185];
            assert!((own.z / SURF / shoaling - 1.0).abs() < 0.02 && shoaling > 1.05, "{own} against {shoaling}");
        }
        assert!(points[256 * row(3.0) + 185].w <= 1.0 && points[256 * row(0.6) + 185].w == 2.0);
    }

    #[test]
    fn a_lagoon_is_calm_unless_waves_can_run_over_its_rim() {
        let settings = OceanSettings { shore_cells: 64, ..OceanSettings::default() };
        let [closed, awash] = [2.0, 0.1].map(|rim| {
            let height = |at: Vec2| Some(rim - 0.1 * (at.length() - 30.0).abs());
            let atoll = HeightField::from_fn(Vec2::splat(-150.0), Vec2::splat(300.0), UVec2::splat(151), height);
            settings.charts(&[atoll], 1.0)[0].points[64 * 32 + 32]
        });
        assert!(closed.z == 0.0 && closed.x >= 0.0 && awash.z > 0.1, "{closed} and {awash}");
    }
}
