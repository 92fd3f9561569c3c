//! Keeps the parts of one character in their layers.

use diptych_assets::Scratch;
use glam::{Vec3, Vec3A, Vec4};

use super::algebra::V;
use super::edges::{Batch, ESCAPE};
use super::lanes::{Indices, Real};
use super::part::Fabric;
use super::particles::Particles;
use super::sheet::Sheet;
use super::strands::Strand;
use crate::aabb::Aabb;

/// Each part is looked along for tangles once in so many steps.
const UNTANGLING_STEPS: u32 = 2;
/// How far outside a triangle, as a share of it, a particle still meets it.
const OVERHANG: f32 = 0.3;
/// Beyond its own way in a step, a particle looks for triangles within so many gaps.
const LOOKING: f32 = 4.0;
/// The rate at which layers that lie too close regain their gap. If it were at once, they would never come to rest.
const OPENING: f32 = 8.0;

/// A particle on the wrong side of a sheet, and that.
pub type Tangle = (u32, usize);

#[derive(Clone, Copy)]
struct Contact<R> {
    particles: Indices,
    corners: [Indices; 3],
    /// 1 if it belongs in front, -1 if behind, and 0 if the lane is unused.
    side: R,
    /// How far the triangle gives way for each metre that the particle does.
    yielding: f32,
    is_tangled: R,
}

#[derive(Clone, Default)]
pub struct Layers<R> {
    pub sheets: Vec<Sheet>,
    /// In order.
    pub tangles: Vec<Tangle>,
    contacts: Vec<Contact<R>>,
    facings: Vec<Vec4>,
}

/// A character's strands, their bones in batches, and their parts.
#[derive(Clone, Copy)]
pub struct Worn<'a, R> {
    pub strands: &'a [Strand],
    pub bones: &'a [Batch<R>],
    pub fabrics: &'a [Fabric],
    pub particles: &'a Particles,
}

impl<R: Real> Layers<R> {
    /// Each sheet of another layer than a part's, and whether the part is the outer.
    fn met<'a>(
        sheets: &'a [Sheet],
        part: usize,
        fabrics: &'a [Fabric],
    ) -> impl Iterator<Item = (usize, &'a Sheet, bool)> {
        let own = fabrics[part].layer;
        let others = sheets
            .iter()
            .enumerate()
            .filter(move |(_, sheet)| own > 0 && ![0, own].contains(&fabrics[sheet.part].layer));
        others.map(move |(index, sheet)| (index, sheet, own > fabrics[sheet.part].layer))
    }

    /// 1 where particles belong in front of a triangle. An outer sheet may have turned over, so the inner says which way is out.
    #[inline(always)]
    fn side(&self, is_outer: bool, particles: &Indices, normal: V<R>) -> R {
        if is_outer {
            R::all(1.0)
        } else {
            (-V::gather(&self.facings, particles).0.dot(normal)).pick(R::all(1.0), R::all(-1.0))
        }
    }

    pub fn fit(&mut self, Worn { fabrics, particles, .. }: Worn<R>) {
        self.facings.clear();
        self.facings.resize(particles.now.len(), Vec4::ZERO);
        self.sheets
            .iter_mut()
            .filter(|own| fabrics[own.part].layer > 0)
            .for_each(|own| own.fit::<R>(particles, &mut self.facings));
    }

    /// Looks for some parts' tangles anew. Going out from a strand's root, each edge that cuts a sheet leaves it on one side.
    pub fn find_tangles(
        &mut self,
        Worn { strands, bones, fabrics, particles }: Worn<R>,
        parts: impl Iterator<Item = usize>,
    ) {
        let (mut tangles, mut sides, zero) =
            (std::mem::take(&mut self.tangles), Scratch::<f32>::default(), R::all(0.0));
        for part in parts {
            let own = || {
                strands
                    .iter()
                    .filter(|own| own.part == part)
                    .map(|own| own.first + 1..=own.first + own.nodes.len() as u32)
            };
            tangles.retain(|tangle| !own().any(|own| own.contains(&tangle.0)));
            for (index, sheet, is_outer) in Self::met(&self.sheets, part, fabrics) {
                sides.resize(particles.now.len(), 0.0);
                for batch in bones.iter().filter(|own| own.part == part) {
                    let (from, to) =
                        (V::<R>::gather(&particles.now, &batch.from).0, V::gather(&particles.now, &batch.to).0);
                    let (mut last, mut side) = (R::all(-1.0), zero);
                    sheet.near(&batch.used().flatten().map(|own| Aabb::at(particles.at(own))).collect(), |triangle| {
                        let (start, end) = (sheet.height(triangle, from), sheet.height(triangle, to));
                        if (-start * end).any_positive() {
                            let share = start / (start - end);
                            let within = R::all(1e-6) - sheet.beyond(triangle, from + (to - from) * share);
                            let is_last = (-start * end).pick(within.least(share - last), zero);
                            (last, side) = (
                                is_last.pick(share, last),
                                is_last.pick(end * self.side(is_outer, &batch.to, sheet.normal(triangle)), side),
                            );
                        }
                    });
                    (0..R::LANES).for_each(|lane| sides[batch.to[lane] as usize] = side.lane(lane));
                }
                for strand in own() {
                    let mut side = 0.0;
                    for particle in strand {
                        side = if sides[particle as usize] == 0.0 { side } else { sides[particle as usize] };
                        tangles.extend((side < 0.0).then_some((particle, index)));
                    }
                }
            }
        }
        tangles.sort_unstable();
        self.tangles = tangles;
    }

    /// Finds the two nearest triangles of each sheet for each particle. `way` is how far one will move against its wearer.
    pub fn find(&mut self, worn: Worn<R>, gap: f32, way: impl Fn(u32) -> Vec3, step: u32) {
        self.contacts.clear();
        if (0..worn.fabrics.len()).all(|part| Self::met(&self.sheets, part, worn.fabrics).next().is_none()) {
            return self.tangles.clear();
        }
        self.fit(worn);
        self.find_tangles(
            worn,
            (0..worn.fabrics.len()).filter(|&part| (part as u32).wrapping_add(step).is_multiple_of(UNTANGLING_STEPS)),
        );
        let (mut contacts, Worn { bones, fabrics, particles, .. }) = (std::mem::take(&mut self.contacts), worn);
        let [zero, one, far] = [0.0, 1.0, f32::MAX].map(R::all);
        for (batch, (index, sheet, is_outer)) in
            bones.iter().flat_map(|own| Self::met(&self.sheets, own.part, fabrics).map(move |met| (own, met)))
        {
            let is_tangled = R::each(|lane| self.tangles.binary_search(&(batch.to[lane], index)).is_ok().into());
            let swept = |[_, own]: [u32; 2]| {
                Aabb::at(particles.at(own)).with(Aabb::at(Vec3A::from(particles.at(own) + way(own))))
            };
            let bounds = batch.used().map(swept).collect::<Aabb>().grown(if is_tangled.any_positive() {
                1e3
            } else {
                LOOKING * gap
            });
            let ((at, weight), mut nearest) = (V::<R>::gather(&particles.now, &batch.to), [(far, zero); 2]);
            sheet.near(&bounds, |triangle| {
                let (height, beyond, [first, second]) =
                    (sheet.height(triangle, at), sheet.beyond(triangle, at).most(zero), nearest);
                let (own, number) = (height * height + beyond * beyond, R::all(triangle as f32));
                let runner_up = (first.0 - own).pick(first.1, (second.0 - own).pick(number, second.1));
                nearest = [
                    (first.0.least(own), (first.0 - own).pick(number, first.1)),
                    (second.0.least(first.0.most(own)), runner_up),
                ];
            });
            for (rank, (distance, number)) in nearest.into_iter().enumerate() {
                let is_used = (far - distance).least(weight).least(one - is_tangled * R::all(rank as f32));
                if is_used.any_positive() {
                    let triangle = |lane: usize| number.lane(lane.min(R::LANES - 1)) as usize;
                    let normal = V::each(|lane| sheet.normal::<f32>(triangle(lane)).lane(0));
                    contacts.push(Contact {
                        particles: batch.to,
                        corners: [0, 1, 2]
                            .map(|corner| std::array::from_fn(|lane| sheet.triangles[triangle(lane)][corner])),
                        side: is_used.pick(self.side(is_outer, &batch.to, normal), zero),
                        // The outer gives way more, since the inner may have a body behind it.
                        yielding: if is_outer { 0.1 } else { 10.0 },
                        is_tangled,
                    });
                }
            }
        }
        self.contacts = contacts;
    }

    pub fn solve(&self, Particles { now, before, .. }: &mut Particles, gap: f32, seconds: f32) {
        let [zero, one, gap] = [0.0, 1.0, gap].map(R::all);
        for Contact { particles, corners, side, yielding, is_tangled } in &self.contacts {
            let (at, weight) = V::<R>::gather(now, particles);
            let ((a, a_weight), (b, b_weight), (c, c_weight)) =
                (V::gather(now, &corners[0]), V::<R>::gather(now, &corners[1]), V::<R>::gather(now, &corners[2]));
            let (face, area) = (b - a).cross(c - a).split();
            let (normal, off) = (face * *side, at - a);
            let height = normal.dot(off);
            if !((gap - height) * side.size()).any_positive() {
                continue;
            }
            let (v, w) = (off.cross(c - a).dot(face) / area, (b - a).cross(off).dot(face) / area);
            let shares = V(one - v - w, v, w);
            let is_over = shares.0.least(v).least(w) + R::all(OVERHANG);
            let was = |own: &Indices| V::<R>::gather(before, own).0;
            let (first, second, third) = (was(&corners[0]), was(&corners[1]), was(&corners[2]));
            let was_at = (second - first).cross(third - first).split().0.dot(was(particles) - first) * *side;
            // What has crossed already is left to the untangling, which knows whether it has or only lies behind a fold.
            let is_met = is_tangled.most(is_over.least(was_at + gap * R::all(0.05))) * side.size();
            let opening = is_tangled.most(-was_at).pick(R::all(ESCAPE), (gap - was_at).most(zero) * R::all(OPENING));
            let depth = is_met
                .pick(((was_at + opening * R::all(seconds)).least(gap) - height).most(zero).least(gap + gap), zero);
            if !depth.any_positive() {
                continue;
            }
            let shares = V(shares.0.share(), v.share(), w.share());
            let shares = V(a_weight.pick(shares.0, zero), b_weight.pick(shares.1, zero), c_weight.pick(shares.2, zero))
                * (one / (shares.0 + shares.1 + shares.2).most(one));
            let push = normal * (depth / (one + R::all(*yielding) * shares.dot(shares)));
            (at + push).scatter(weight, now, particles);
            for (corner, share) in corners.iter().zip([shares.0, shares.1, shares.2]) {
                (push * (share * R::all(-yielding))).add_to(now, corner);
            }
        }
    }
}
