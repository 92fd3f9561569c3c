use diptych_assets::Bounds;
use diptych_hal::block;
use glam::{Affine3A, Mat3, Mat4, UVec3, Vec3, Vec4, vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{BakedLight, Harmonics};

/// The probes of one volume.
#[derive(Clone, Debug)]
pub struct ProbeGrid {
    /// From a probe's numbers to its place in the world.
    pub to_world: Affine3A,
    /// Its probes along each axis: at least 2.
    pub counts: UVec3,
    /// Its probes, with x running fastest.
    pub probes: Vec<Probe>,
    #[doc(hidden)]
    pub _more: (),
}

/// The light at one point of a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// What it holds.
    pub light: Harmonics,
    /// How far it sees along the grid's axes, in cells from its place: to a wall, or [`REACH`](Self::REACH).
    pub room: Bounds,
}

impl Probe {
    /// No point that takes a probe's light lies more cells from it.
    pub const REACH: f32 = 2.5;

    /// A probe that has no wall near it.
    pub fn open(light: Harmonics) -> Self {
        Self { light, room: Bounds::centered(Vec3::ZERO, Vec3::splat(2.0 * Self::REACH)) }
    }
}

impl ProbeGrid {
    /// The light at a point, and its share: that fades over the second cell outside.
    fn sample(&self, point: Vec3) -> Option<(Harmonics, f32)> {
        let (at, last) = (self.to_world.inverse().transform_point3(point), self.counts.max(UVec3::splat(2)) - 1);
        let inside = at.clamp(Vec3::ZERO, last.as_vec3());
        let share = Some((2.0 - at.distance(inside)).min(1.0)).filter(|&own| own > 0.0)?;
        let first = inside.as_uvec3().min(last - 1);
        let corner = |index: u32| {
            let step = UVec3::new(index, index >> 1, index >> 2) & 1;
            let (own, weights) = (first + step, 1.0 - (inside - (first + step).as_vec3()).abs());
            let probe = self.probes.get(((own.z * self.counts.y + own.y) * self.counts.x + own.x) as usize)?;
            // One that is behind a wall counts only where all are.
            let offset = at - own.as_vec3();
            let beyond = (probe.room.min - offset).max(offset - probe.room.max).max_element();
            Some((probe.light, (weights.element_product() + 1e-3) * (1.0 - 20.0 * beyond).clamp(1e-9, 1.0)))
        };
        let all: f32 = (0..8).filter_map(corner).map(|own| own.1).sum();
        Some(((0..8).filter_map(corner).map(|(light, weight)| light * (weight / all)).sum(), share))
    }
}

/// The light at one to four points of an object. Between them it runs along a line, a triangle or a tetrahedron.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ambient {
    count: u8,
    points: [Vec3; 4],
    light: [Harmonics; 4],
}

impl Ambient {
    /// From 1 to 4 points, spread through a box along its longest sides.
    pub fn points_in(bounds: &Bounds, count: usize) -> SmallVec<[Vec3; 4]> {
        let (size, mut axes) = (bounds.size(), [0, 1, 2]);
        axes.sort_unstable_by(|&a, &b| size[b].total_cmp(&size[a]).then(a.cmp(&b)));
        let shares: &[Vec3] = match count {
            0 | 1 => &[Vec3::ZERO],
            2 => &[Vec3::X, Vec3::NEG_X],
            3 => &[Vec3::X, vec3(-1.0, 1.0, 0.0), vec3(-1.0, -1.0, 0.0)],
            _ => &[Vec3::ONE, vec3(1.0, -1.0, -1.0), vec3(-1.0, 1.0, -1.0), vec3(-1.0, -1.0, 1.0)],
        };
        let sides = Mat3::from_cols_array_2d(&axes.map(|own| (Vec3::AXES[own] * 0.35 * size).into()));
        shares.iter().map(|&own| bounds.center() + sides * own).collect()
    }

    /// Takes another's points, and goes a share from 0 to 1 of the way to its light.
    pub fn fade_to(&mut self, other: &Self, share: f32) {
        let share = if self.count == other.count { share } else { 1.0 };
        let light = std::array::from_fn(|own| self.light[own] * (1.0 - share) + other.light[own] * share);
        *self = Self { light, ..*other };
    }

    /// The nits that a white matt surface sends back, at a position in metres and with a unit normal.
    pub fn at(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let shares = (self.shares().transpose() * position.extend(1.0)).max(Vec4::ZERO);
        let blended: Harmonics = self.light.iter().zip(shares.to_array()).map(|(&own, share)| own * share).sum();
        blended.at(normal) / shares.element_sum()
    }

    /// Whether it holds numbers alone.
    pub fn is_finite(&self) -> bool {
        self.points.iter().chain(self.light.iter().flat_map(|own| &own.0)).all(|own| own.is_finite())
    }

    /// Each column takes a position to one point's share: by least squares, so that fewer points than four do too.
    fn shares(&self) -> Mat4 {
        let edge = |own: usize| if own < self.count.into() { self.points[own] - self.points[0] } else { Vec3::ZERO };
        let edges = Mat3::from_cols(edge(1), edge(2), edge(3)).as_dmat3();
        let squares = edges.transpose() * edges;
        let slack = 1e-5 * (squares.x_axis.x + squares.y_axis.y + squares.z_axis.z) + 1e-12;
        let rows = ((squares + glam::DMat3::IDENTITY * slack).inverse() * edges.transpose()).as_mat3();
        let [a, b, c] = [0, 1, 2].map(|own| rows.row(own).extend(-rows.row(own).dot(self.points[0])));
        Mat4::from_cols(Vec4::W - a - b - c, a, b, c)
    }
}

impl BakedLight {
    /// The light at a point in metres, from the finest grids that are near it.
    pub fn probe(&self, point: Vec3) -> Harmonics {
        let (mut sum, mut left) = (Harmonics::default(), 1.0);
        for (light, share) in self.grids.iter().filter_map(|own| own.sample(point)) {
            (sum, left) = (sum + light * (left * share), left * (1.0 - share));
            if left == 0.0 {
                break;
            }
        }
        sum + self.sky * left
    }

    /// The light at up to four points in metres, from the finest grids that are near each.
    pub fn ambient(&self, points: &[Vec3]) -> Ambient {
        let mut own = Ambient { count: points.len().min(4) as u8, ..Ambient::default() };
        for (index, &point) in points.iter().take(4).enumerate() {
            (own.points[index], own.light[index]) = (point, self.probe(point));
        }
        own
    }
}

block! {
    pub(crate) struct Probing { shares: Mat4, terms: [[Vec4; 7]; 4] }
}

impl Probing {
    pub fn of(ambient: &Ambient, pre_exposure: f32) -> Self {
        let terms = ambient.light.map(|own| {
            let all = (own * pre_exposure).polynomial();
            let row = |terms: [usize; 4], channel: usize| Vec4::from(terms.map(|own| all[own][channel]));
            std::array::from_fn(|index| match index {
                0..3 => row([1, 2, 3, 0], index),
                3..6 => row([4, 5, 6, 7], index - 3),
                _ => all[8].extend(0.0),
            })
        });
        Self { shares: ambient.shares(), terms }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_that_rises_evenly_comes_back_along_a_line_a_triangle_and_a_tetrahedron() {
        let even = |value: f32| Harmonics(std::array::from_fn(|term| Vec3::splat(if term == 0 { value } else { 0.0 })));
        let (rise, bounds) = (vec3(0.5, 1.0, -0.25), Bounds::centered(vec3(3.0, 4.0, 5.0), vec3(2.0, 4.0, 1.0)));
        let to_world = Affine3A::from_scale(Vec3::splat(10.0));
        let corner = |own: u32| even(5.0 + rise.dot((UVec3::new(own, own >> 1, own >> 2) & 1).as_vec3() * 10.0));
        let grids = vec![ProbeGrid {
            to_world,
            counts: UVec3::splat(2),
            probes: (0..8).map(corner).map(Probe::open).collect(),
            _more: (),
        }];
        let light_map = diptych_assets::HdrImage::from_fn([1, 1].into(), |_| Vec3::ZERO);
        let baked = BakedLight { light_map, grids, reflections: Vec::new(), sky: even(1.0), _more: () };
        let offset = vec3(0.1, 0.3, 0.05);
        for (count, followed) in [(1, Vec3::ZERO), (2, Vec3::Y), (3, vec3(1.0, 1.0, 0.0)), (4, Vec3::ONE)] {
            let light = baked.ambient(&Ambient::points_in(&bounds, count)).at(bounds.center() + offset, Vec3::Y).x;
            assert!((light - 5.0 - rise.dot(bounds.center() + offset * followed)).abs() < 0.02, "{count}: {light}");
        }
        assert_eq!(baked.probe(Vec3::splat(100.0)), even(1.0));
    }
}
