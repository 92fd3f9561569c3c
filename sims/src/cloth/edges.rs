//! The links between strands, and the contact of all edges with solids. A batch has an edge in each lane, and no two share a particle.

use std::collections::BTreeMap;

use glam::Vec4;

use super::algebra::V;
use super::lanes::{Indices, Real};
use super::particles::Particles;
use super::solid::{Placed, Touch};
use crate::aabb::Aabb;

/// The share of their error that links take out in a round when they are squeezed, since cloth folds sooner than it shrinks.
const SQUEEZE: f32 = 0.06;
/// The sine of the angle by which a cell can shear. With no limit, a spin winds a skirt round the waist.
const SHEAR: f32 = 0.35;
/// The share of its pull that a link starts the next substep with.
const KEPT_PULL: f32 = 0.8;
/// The metres a second at which cloth leaves what it is sunk in or tangled with.
pub const ESCAPE: f32 = 1.5;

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

/// Both diagonals of each cell between two links that follow each other, as long as they are once it has sheared as far as it may.
pub fn braces<R: Real>(part: usize, cells: impl Iterator<Item = [[u32; 2]; 2]>, rest: &[Vec4]) -> Vec<Batch<R>> {
    let (mut diagonals, mut lengths) = (Vec::new(), BTreeMap::new());
    let apart = |from: u32, to: u32| rest[from as usize].truncate().distance(rest[to as usize].truncate());
    for [[a, b], [c, d]] in cells.filter(|[first, second]| first[0] != second[0] && first[1] != second[1]) {
        for [from, corner, to] in [[a, c, d], [b, d, c]] {
            diagonals.push([from, to]);
            lengths.insert(
                [from, to],
                (apart(from, to).powi(2) + 2.0 * SHEAR * apart(from, corner) * apart(corner, to)).sqrt(),
            );
        }
    }
    let slack = |own: Batch<R>| Batch {
        length: R::each(|lane| lengths.get(&[own.from[lane], own.to[lane]]).copied().unwrap_or(0.0)),
        ..own
    };
    batches(part, diagonals, rest).into_iter().map(slack).collect()
}

impl<R: Real> Batch<R> {
    /// Has its links pull as they did, so that their pull builds up over substeps and a loaded one does not stay stretched.
    #[inline]
    pub fn resume(&mut self, Particles { now, before, .. }: &mut Particles) {
        self.pull = (self.pull * R::all(KEPT_PULL)).least(self.length);
        if self.pull.any_positive() {
            // Its way is that of the last substep, since its neighbours' pulls have not all been balanced yet.
            let way = (V::<R>::gather(before, &self.to).0 - V::gather(before, &self.from).0).split().0;
            let ends = [V::gather(now, &self.from), V::gather(now, &self.to)];
            self.shorten(now, ends, way * self.pull);
        }
    }

    #[inline]
    pub fn link(&mut self, cells: &mut [Vec4], strength: f32) {
        let ends = [V::<R>::gather(cells, &self.from), V::gather(cells, &self.to)];
        let (way, length) = (ends[1].0 - ends[0].0).split();
        let wanted = (self.pull + length - self.length) * R::all(strength);
        self.shorten(cells, ends, way * (wanted.pick(wanted, wanted * R::all(SQUEEZE)) - self.pull));
        self.pull = wanted.most(R::all(0.0));
    }

    #[inline(always)]
    fn shorten(&self, cells: &mut [Vec4], [(from, near), (to, far)]: [(V<R>, R); 2], by: V<R>) {
        let step = by * (R::all(1.0) / (near + far + R::all(1e-9)));
        (from + step * near).scatter(near, cells, &self.from);
        (to - step * far).scatter(far, cells, &self.to);
    }

    /// Only keeps its edges from growing too long.
    #[inline]
    pub fn limit(&self, cells: &mut [Vec4], strength: f32, slack: f32) {
        let ends = [V::<R>::gather(cells, &self.from), V::gather(cells, &self.to)];
        let (apart, most) = (ends[1].0 - ends[0].0, self.length * R::all(slack));
        if (apart.dot(apart) - most * most).any_positive() {
            let (way, length) = apart.split();
            self.shorten(cells, ends, way * ((length - most).most(R::all(0.0)) * R::all(strength)));
        }
    }

    /// Only pushes its edges' ends apart, by a share of what they lack.
    #[inline]
    pub fn spread(&self, cells: &mut [Vec4], share: f32) {
        let ends = [V::<R>::gather(cells, &self.from), V::gather(cells, &self.to)];
        let (way, length) = (ends[1].0 - ends[0].0).split();
        self.shorten(cells, ends, way * ((length - self.length).least(R::all(0.0)) * R::all(share)));
    }

    /// The ends of its edges.
    pub fn used(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..R::LANES).map(|lane| [self.from[lane], self.to[lane]]).filter(|own| own[0] != Particles::SPARE)
    }

    pub fn bounds(&self, reaches: &[Aabb]) -> Aabb {
        self.from[..R::LANES].iter().chain(&self.to[..R::LANES]).map(|&own| reaches[own as usize]).collect()
    }

    /// Adds the solids that its edges could meet over a step, if they keep their speed for so many substeps and stray so far.
    #[inline]
    pub fn could_meet<'a>(
        &self,
        particles: &Particles,
        substeps: f32,
        straying: f32,
        solids: impl Iterator<Item = (usize, &'a Placed<R>)>,
        met: &mut Vec<usize>,
    ) {
        let ((from, _), (from_before, from_radius)) =
            (V::<R>::gather(&particles.now, &self.from), V::gather(&particles.before, &self.from));
        let ((to, _), (to_before, to_radius)) =
            (V::<R>::gather(&particles.now, &self.to), V::gather(&particles.before, &self.to));
        let (from_way, to_way) = ((from - from_before) * R::all(substeps), (to - to_before) * R::all(substeps));
        let (from, to, radius) = (from + from_way, to + to_way, from_radius.most(to_radius) + R::all(straying));
        for (index, solid) in solids {
            let (first, second) = (from_way - solid.motion(from), to_way - solid.motion(to));
            if (radius + first.dot(first).most(second.dot(second)).root() - solid.touch(from, to).distance)
                .any_positive()
            {
                met.push(index);
            }
        }
    }

    /// An edge ends no more than `escape` further out of a solid than it began.
    #[inline]
    pub fn collide<'a>(
        &self,
        particles: &mut Particles,
        friction: f32,
        escape: f32,
        solids: impl Iterator<Item = &'a Placed<R>>,
    ) {
        let ((mut from, near), (mut to, far)) =
            (V::<R>::gather(&particles.now, &self.from), V::<R>::gather(&particles.now, &self.to));
        let ((from_before, from_radius), (to_before, to_radius)) =
            (V::<R>::gather(&particles.before, &self.from), V::<R>::gather(&particles.before, &self.to));
        let ([zero, one], mut is_moved) = ([0.0, 1.0].map(R::all), false);
        let frees = [near.pick(one, zero), far.pick(one, zero)];
        for solid in solids {
            for round in 0..1 + u8::from(solid.is_flat()) {
                let is_end = round == 0 && solid.is_flat();
                let Touch { normal, distance, share } = solid.touch(if is_end { to } else { from }, to);
                let share = if is_end { one } else { share };
                let depth = from_radius + (to_radius - from_radius) * share - distance;
                if !depth.any_positive() {
                    continue;
                }
                let at = from + (to - from) * share;
                let slid = at - (from_before + (to_before - from_before) * share) - solid.motion(at);
                let depth = depth.least(R::all(escape) - slid.dot(normal)).most(zero);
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
