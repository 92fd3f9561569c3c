//! Ground that runs to the horizon.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::set::country::{Kind, REACH};
use crate::generate::set::stage::Stage;
use crate::generate::set::stuff::{Paint, Stuff};

const HORIZON: f32 = 1500.0;

/// Heights on a square lattice whose cells grow away from the origin.
pub struct Terrain {
    lines: Vec<f32>,
    height: fn(Vec2) -> f32,
}

impl Terrain {
    /// Its cells are `cell` across as far out as `even`.
    pub fn new(cell: f32, even: f32, height: fn(Vec2) -> f32) -> Self {
        let next = |&(at, step): &(f32, f32)| {
            let growth = 1.0 + 0.1 * f32::from(at >= even) + 0.55 * f32::from(at >= REACH);
            // A line lies on the edge of the detailed square, so that no cell is partly far.
            let is_edge = at < REACH && at + 1.5 * step > REACH;
            (at < HORIZON).then_some((if is_edge { REACH } else { at + step }, step * growth))
        };
        let half: Vec<_> = std::iter::successors(Some((cell, cell)), next).map(|(at, _)| at).collect();
        Self { lines: half.iter().rev().map(|at| -at).chain([0.0]).chain(half.iter().copied()).collect(), height }
    }

    pub fn build(&self, s: &mut Stage, color: impl Fn(Vec2) -> Paint) {
        let places = self.lines.iter().flat_map(|&north| self.lines.iter().map(move |&x| vec2(x, -north)));
        let points: Vec<_> = places.map(|at| vec3(at.x, (self.height)(at), at.y)).collect();
        s.retouch(
            |s| s.part(Kind::Ground.named("ground"), |s| s.grid(Stuff::Ground.hex(0), self.lines.len(), &points)),
            |vertex| {
                vertex.uvs = [vertex.position.xz(); 2];
                vertex.color = color(vertex.position.xz()).tint.extend(1.0);
            },
        );
    }

    /// The point on its triangles, which cut the corners of its heights.
    pub fn at(&self, x: f32, z: f32) -> Vec3 {
        let [(west, east, u), (south, north, v)] = [x, -z].map(|along| {
            let next = self.lines.partition_point(|&line| line < along).clamp(1, self.lines.len() - 1);
            let (from, to) = (self.lines[next - 1], self.lines[next]);
            (from, to, (along - from) / (to - from))
        });
        let height = |x: f32, north: f32| (self.height)(vec2(x, -north));
        let aside = if u > v { height(east, south) } else { height(west, north) };
        vec3(x, height(west, south) * (1.0 - u.max(v)) + aside * (u - v).abs() + height(east, north) * u.min(v), z)
    }
}
