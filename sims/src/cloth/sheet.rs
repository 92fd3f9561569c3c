//! The triangles between a part's strands, as other parts look for them.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::algebra::V;
use super::lanes::{Indices, Real};
use super::particles::Particles;
use super::strands::Strand;
use crate::aabb::Aabb;
use crate::triangle;

/// Its triangles face away from its wearer.
#[derive(Clone)]
pub struct Sheet {
    pub part: usize,
    pub triangles: Vec<[u32; 3]>,
    /// The triangles between two strands, and a box around those.
    strips: Vec<(Range<usize>, Aabb)>,
    bounds: Vec<Aabb>,
    /// Four for each triangle: its own, and one through each edge that faces out of it.
    planes: Vec<Vec4>,
}

impl Sheet {
    /// `inside` is a point of its wearer.
    pub fn new<'a>(
        part: usize,
        neighbours: impl Iterator<Item = [&'a Strand; 2]>,
        rest: &Particles,
        inside: Vec3,
    ) -> Self {
        let (mut triangles, mut strips) = (Vec::new(), Vec::new());
        for [left, right] in neighbours {
            let (first, mut at) = (triangles.len(), [0, 0]);
            while at != [left.nodes.len(), right.nodes.len()] {
                let [a, b] = [left.first + at[0] as u32, right.first + at[1] as u32];
                let side =
                    usize::from(at[0] == left.nodes.len() || at[0] * right.nodes.len() > at[1] * left.nodes.len());
                triangles.push([a, b, [a, b][side] + 1]);
                at[side] += 1;
            }
            strips.push((first..triangles.len(), Aabb::EMPTY));
        }
        let outward =
            |own: &[u32; 3]| triangle::under(own.map(|own| rest.at(own)), inside).1.dot(rest.at(own[0]) - inside);
        if triangles.iter().map(outward).sum::<f32>() < 0.0 {
            triangles.iter_mut().for_each(|own| own.swap(0, 1));
        }
        Self {
            part,
            bounds: vec![Aabb::EMPTY; triangles.len()],
            planes: vec![Vec4::ZERO; 4 * triangles.len()],
            triangles,
            strips,
        }
    }

    /// Follows its particles, and adds to the way that each faces.
    pub fn fit<R: Real>(&mut self, particles: &Particles, facings: &mut [Vec4]) {
        for first in (0..self.triangles.len()).step_by(R::LANES) {
            let own: [_; 4] = std::array::from_fn(|lane| (first + lane).min(self.triangles.len() - 1));
            let corner = |index: usize| V::<R>::gather(&particles.now, &own.map(|own| self.triangles[own][index])).0;
            let (a, b, c) = (corner(0), corner(1), corner(2));
            let face = (b - a).cross(c - a).split().0;
            let side = |from: V<R>, to: V<R>| ((to - from).cross(face).split().0, from);
            for (index, (normal, point)) in [(face, a), side(a, b), side(b, c), side(c, a)].into_iter().enumerate() {
                let at: Indices = own.map(|own| (4 * own + index) as u32);
                normal.scatter(normal.dot(point), &mut self.planes, &at);
            }
        }
        for (strip, whole) in &mut self.strips {
            *whole = Aabb::EMPTY;
            for index in strip.clone() {
                let [a, b, c] = self.triangles[index].map(|own| own as usize);
                let at = |own: usize| Aabb::at(glam::Vec3A::from_vec4(particles.now[own]));
                self.bounds[index] = at(a).with(at(b)).with(at(c));
                *whole = whole.with(self.bounds[index]);
                [a, b, c].into_iter().for_each(|own| facings[own] += self.planes[4 * index]);
            }
        }
    }

    /// Visits each triangle that a box meets.
    #[inline(always)]
    pub fn near(&self, bounds: &Aabb, mut visit: impl FnMut(usize)) {
        for (strip, _) in self.strips.iter().filter(|own| own.1.meets(bounds)) {
            for first in strip.clone().step_by(u64::BITS as usize) {
                // Which of them it meets is hard to predict, so they are all tested before any is visited.
                let own = self.bounds[first..strip.end.min(first + u64::BITS as usize)].iter().rev();
                let mut met = own.fold(0, |bits, own| bits << 1 | u64::from(own.meets(bounds)));
                while met != 0 {
                    visit(first + met.trailing_zeros() as usize);
                    met &= met - 1;
                }
            }
        }
    }

    #[inline(always)]
    pub fn normal<R: Real>(&self, triangle: usize) -> V<R> {
        V::all(self.planes[4 * triangle].truncate())
    }

    #[inline(always)]
    fn before<R: Real>(&self, plane: usize, point: V<R>) -> R {
        point.dot(V::all(self.planes[plane].truncate())) - R::all(self.planes[plane].w)
    }

    /// How far a point is in front of a triangle.
    #[inline(always)]
    pub fn height<R: Real>(&self, triangle: usize, point: V<R>) -> R {
        self.before(4 * triangle, point)
    }

    /// How far it is beyond that one's edges.
    #[inline(always)]
    pub fn beyond<R: Real>(&self, triangle: usize, point: V<R>) -> R {
        self.before(4 * triangle + 1, point)
            .most(self.before(4 * triangle + 2, point))
            .most(self.before(4 * triangle + 3, point))
    }
}
