//! Keeps the parts of one character in their layers.

use std::ops::Range;

use glam::Vec3;

use super::particles::Particles;
use super::strands::Strand;
use crate::collision::tree::Aabb;
use crate::triangle;

/// Every strand is looked along for tangles once in so many steps.
const UNTANGLING_STEPS: u32 = 3;
/// The metres a second at which a tangled particle is sprung back.
const SPRING: f32 = 2.0;
/// How far outside a triangle, as a share of it, a particle still meets it.
const OVERHANG: f32 = 0.3;

/// The triangles between a part's strands, which face away from its wearer.
#[derive(Clone)]
pub struct Sheet {
    pub part: usize,
    triangles: Vec<[u32; 3]>,
    /// The triangles between two strands.
    strips: Vec<Range<usize>>,
    /// Around where each triangle and each strip can get to in this step.
    reaches: (Vec<Aabb>, Vec<Aabb>),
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
            strips.push(first..triangles.len());
        }
        let outward =
            |own: &[u32; 3]| triangle::under(own.map(|own| rest.at(own)), inside).1.dot(rest.at(own[0]) - inside);
        if triangles.iter().map(outward).sum::<f32>() < 0.0 {
            triangles.iter_mut().for_each(|own| own.swap(0, 1));
        }
        Self { part, triangles, strips, reaches: Default::default() }
    }

    fn fit(&mut self, reaches: &[Aabb]) {
        let (triangles, strips) = &mut self.reaches;
        triangles.clear();
        triangles
            .extend(self.triangles.iter().map(|own| own.iter().map(|&own| reaches[own as usize]).collect::<Aabb>()));
        strips.clear();
        strips.extend(self.strips.iter().map(|own| triangles[own.clone()].iter().copied().collect::<Aabb>()));
    }

    fn near(&self, bounds: Aabb) -> impl Iterator<Item = [u32; 3]> {
        let strips = self.strips.iter().zip(&self.reaches.1).filter(move |own| own.1.meets(&bounds));
        strips
            .flat_map(|own| own.0.clone())
            .filter(move |&own| self.reaches.0[own].meets(&bounds))
            .map(|own| self.triangles[own])
    }

    /// The particles of a strand that lie on the wrong side. Going out from its root, each edge that cuts the sheet changes that.
    pub fn tangled(&self, strand: &Strand, is_outer: bool, particles: &Particles) -> Vec<u32> {
        let (mut wrong, mut is_wrong) = (Vec::new(), None);
        for start in strand.first..strand.first + strand.nodes.len() as u32 {
            let [from, to] = [start, start + 1].map(|own| particles.at(own));
            let cuts = self
                .near(Aabb::at(from).with(Aabb::at(to)))
                .filter_map(|own| triangle::cut(own.map(|own| particles.at(own)), from, to));
            if let Some((_, goes_out)) = cuts.max_by(|a, b| a.0.total_cmp(&b.0)) {
                is_wrong = Some(goes_out != is_outer);
            }
            wrong.extend((is_wrong == Some(true)).then_some(start + 1));
        }
        wrong
    }
}

#[derive(Clone, Copy)]
struct Contact {
    particle: u32,
    corners: [u32; 3],
    /// 1 if it belongs in front, and -1 if behind.
    side: f32,
    is_tangled: bool,
}

#[derive(Clone, Default)]
pub struct Layers {
    pub sheets: Vec<Sheet>,
    contacts: Vec<Contact>,
    /// For each strand: its particles that are on the wrong side of a sheet, with that.
    pub tangles: Vec<Vec<(u32, usize)>>,
}

impl Layers {
    /// Each strand with each sheet of another layer, and whether the strand is the outer.
    pub fn meetings<'a>(
        &'a self,
        strand: &Strand,
        layers: &'a [u32],
    ) -> impl Iterator<Item = (usize, &'a Sheet, bool)> + use<'a> {
        let own = layers[strand.part];
        let others =
            self.sheets.iter().enumerate().filter(move |(_, sheet)| own > 0 && ![0, own].contains(&layers[sheet.part]));
        others.map(move |(index, sheet)| (index, sheet, own > layers[sheet.part]))
    }

    pub fn fit(&mut self, layers: &[u32], reaches: &[Aabb]) {
        self.sheets.iter_mut().filter(|own| layers[own.part] > 0).for_each(|own| own.fit(reaches));
    }

    /// Finds the pairs of a step. `layers` has each part's.
    pub fn find(&mut self, strands: &[Strand], layers: &[u32], particles: &Particles, reaches: &[Aabb], step: u32) {
        let (mut contacts, mut tangles) = (std::mem::take(&mut self.contacts), std::mem::take(&mut self.tangles));
        contacts.clear();
        tangles.resize(strands.len(), Vec::new());
        self.fit(layers, reaches);
        for ((index, strand), tangles) in (0..).zip(strands).zip(&mut tangles) {
            if (index + step).is_multiple_of(UNTANGLING_STEPS) {
                let found = |(index, sheet, is_outer): (usize, &Sheet, bool)| {
                    sheet.tangled(strand, is_outer, particles).into_iter().map(move |own| (own, index))
                };
                *tangles = self.meetings(strand, layers).flat_map(found).collect();
            }
            for (sheet_index, sheet, is_outer) in self.meetings(strand, layers) {
                for particle in
                    (strand.first..=strand.first + strand.nodes.len() as u32).filter(|&own| particles.is_free(own))
                {
                    let (is_tangled, at) = (tangles.contains(&(particle, sheet_index)), particles.at(particle));
                    let mut nearest = [(f32::MAX, [0; 3]); 2];
                    for corners in sheet.near(reaches[particle as usize].grown(if is_tangled { 1e3 } else { 0.0 })) {
                        let own = (triangle::distance_squared(corners.map(|own| particles.at(own)), at), corners);
                        nearest = if own.0 < nearest[0].0 {
                            [own, nearest[0]]
                        } else {
                            [nearest[0], if own.0 < nearest[1].0 { own } else { nearest[1] }]
                        };
                    }
                    let (side, found) =
                        (if is_outer { 1.0 } else { -1.0 }, nearest.into_iter().filter(|own| own.0 < f32::MAX));
                    contacts.extend(found.take(2 - usize::from(is_tangled)).map(|(_, corners)| Contact {
                        particle,
                        corners,
                        side,
                        is_tangled,
                    }));
                }
            }
        }
        (self.contacts, self.tangles) = (contacts, tangles);
    }

    pub fn solve(&self, particles: &mut Particles, gap: f32, seconds: f32) {
        for &Contact { particle, corners, side, is_tangled } in &self.contacts {
            let (now, at) = (corners.map(|own| particles.at(own)), particles.at(particle));
            let (shares, facing) = triangle::under(now, at);
            let normal = facing.normalize_or_zero() * side;
            let depth = gap - normal.dot(at - now[0]);
            if depth <= 0.0 || shares.min_element() < -OVERHANG && !is_tangled {
                continue;
            }
            let [a, b, c] = corners.map(|own| particles.was_at(own));
            // What has crossed already is left to the untangling, which knows whether it has or only lies behind a fold.
            if !is_tangled
                && (b - a).cross(c - a).normalize_or_zero().dot(particles.was_at(particle) - a) * side < -0.25 * gap
            {
                continue;
            }
            // The outer gives way more, since the inner may have a body behind it.
            let (shares, yielding) = (shares.max(Vec3::ZERO), if side > 0.0 { 0.25 } else { 4.0 });
            let frees =
                Vec3::from(corners.map(|own| f32::from(particles.is_free(own)))) * shares / shares.element_sum();
            let push = normal
                * (depth.min(if is_tangled { SPRING * seconds } else { 2.0 * gap })
                    / (1.0 + yielding * frees.length_squared()));
            particles.shift(particle, push);
            corners
                .into_iter()
                .zip(frees.to_array())
                .for_each(|(own, share)| particles.shift(own, push * (-yielding * share)));
        }
    }
}
