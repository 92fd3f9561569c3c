//! The links between strands, and the contact of all edges with solids. A batch has an edge in each lane, and no two share a particle.

use glam::Vec4;

use super::lanes::{Indices, Real, V};
use super::particles::Particles;
use super::solid::{Placed, Touch};
use crate::collision::tree::Aabb;

/// The share of their error that links take out in a round when they are squeezed, since cloth folds sooner than it shrinks.
const SQUEEZE: f32 = 0.06;
/// The share of its pull that a link starts the next substep with.
const KEPT_PULL: f32 = 0.8;
/// The most that a solid moves an edge in a substep, so that one which starts deep inside does not fly out.
const DEEPEST: f32 = 0.04;

#[derive(Clone, Copy)]
pub struct Batch<R> {
    pub from: Indices,
    pub to: Indices,
    pub part: usize,
    pub length: R,
    /// The metres by which it shortened its edges in the last substep.
    pub pull: R,
}

/// Lanes that are left over get the spare particle, which lies far from everything.
pub fn batches<R: Real>(part: usize, edges: impl IntoIterator<Item = [u32; 2]>, rest: &[Vec4]) -> Vec<Batch<R>> {
    let mut groups: Vec<Vec<[u32; 2]>> = Vec::new();
    for edge in edges {
        let fits =
            |own: &&mut Vec<[u32; 2]>| own.len() < R::LANES && !own.as_flattened().iter().any(|end| edge.contains(end));
        let recent = groups.len().saturating_sub(3);
        match groups[recent..].iter_mut().find(fits) {
            Some(own) => own.push(edge),
            None => groups.push(vec![edge]),
        }
    }
    let batch = |edges: Vec<[u32; 2]>| {
        let [from, to] =
            [0, 1].map(|end| std::array::from_fn(|lane| edges.get(lane).map_or(Particles::SPARE, |own| own[end])));
        let length = R::each(|lane| rest[from[lane] as usize].truncate().distance(rest[to[lane] as usize].truncate()));
        Batch { from, to, part, length, pull: R::all(0.0) }
    };
    groups.into_iter().map(batch).collect()
}

impl<R: Real> Batch<R> {
    /// Has its links pull as they did, so that their pull builds up over substeps and a loaded one does not stay stretched.
    #[inline]
    pub fn resume(&mut self, cells: &mut [Vec4]) {
        self.pull = self.pull * R::all(KEPT_PULL);
        if self.pull.any_positive() {
            self.shorten(cells, |_, pull| (pull, pull));
        }
    }

    #[inline]
    pub fn link(&mut self, cells: &mut [Vec4], strength: f32) {
        let (rest, zero) = (self.length, R::all(0.0));
        self.shorten(cells, |length, pull| {
            let wanted = pull + (length - rest) * R::all(strength);
            (wanted.pick(wanted, wanted * R::all(SQUEEZE)) - pull, wanted.most(zero))
        });
    }

    /// `by` takes an edge's length and its pull, and gives how far to shorten it and its pull after that.
    #[inline(always)]
    fn shorten(&mut self, cells: &mut [Vec4], by: impl Fn(R, R) -> (R, R)) {
        let ((from, near), (to, far)) = (V::gather(cells, &self.from), V::gather(cells, &self.to));
        let (way, length) = (to - from).split();
        let (change, pull) = by(length, self.pull);
        let step = way * (change / (near + far + R::all(1e-9)));
        (from + step * near).scatter(near, cells, &self.from);
        (to - step * far).scatter(far, cells, &self.to);
        self.pull = pull;
    }

    pub fn bounds(&self, reaches: &[Aabb]) -> Aabb {
        self.from[..R::LANES].iter().chain(&self.to[..R::LANES]).map(|&own| reaches[own as usize]).collect()
    }

    #[inline]
    pub fn collide<'a>(&self, particles: &mut Particles, friction: f32, solids: impl Iterator<Item = &'a Placed<R>>) {
        let ((mut from, near), (mut to, far)) =
            (V::<R>::gather(&particles.now, &self.from), V::<R>::gather(&particles.now, &self.to));
        let ((from_before, from_radius), (to_before, to_radius)) =
            (V::<R>::gather(&particles.before, &self.from), V::<R>::gather(&particles.before, &self.to));
        let ([zero, one], mut is_moved) = ([0.0, 1.0].map(R::all), false);
        let frees = [near.pick(one, zero), far.pick(one, zero)];
        for solid in solids {
            for is_end in [true, false].into_iter().skip(usize::from(!solid.is_flat())) {
                let Touch { normal, distance, share } = solid.touch(if is_end { to } else { from }, to);
                let share = if is_end { one } else { share };
                let depth = from_radius + (to_radius - from_radius) * share - distance;
                if !depth.any_positive() {
                    continue;
                }
                let (depth, at) = (depth.most(zero).least(R::all(DEEPEST)), from + (to - from) * share);
                let slid = at - (from_before + (to_before - from_before) * share) - solid.motion(at);
                let (way, slid) = (slid - normal * slid.dot(normal)).split();
                let push = normal * depth - way * slid.least(depth * R::all(friction));
                let shares = [(one - share) * frees[0], share * frees[1]];
                // Close to a held end, the free one would have to swing without limit.
                let scale = one / (shares[0] * shares[0] + shares[1] * shares[1]).most(R::all(0.5));
                (from, to, is_moved) = (from + push * (shares[0] * scale), to + push * (shares[1] * scale), true);
            }
        }
        if is_moved {
            from.scatter(near, &mut particles.now, &self.from);
            to.scatter(far, &mut particles.now, &self.to);
        }
    }
}
