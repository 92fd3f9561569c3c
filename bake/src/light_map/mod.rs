//! The texels of a light map: where each lies, its light, and the picture that is made of them.

mod denoise;
mod pad;
mod seams;

use diptych_assets::{HdrImage, luminance};
use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use crate::chance::{Chance, Choice};
use crate::paths::{Spot, Tracer};
use crate::soup::{Soup, between};
use crate::unwrap::{Atlas, closest, texels_around};

/// What is traced for one: its indirect light, the variance of that, its direct light, and whether it is buried.
pub const NUMBERS: usize = 8;
const BATCHES: u32 = 8;
const FEELERS: u32 = 16;
/// Points in a texel at which the shadows of static lights are tried.
const SHADOW_RAYS: u32 = 12;

pub struct Texel {
    /// In the map.
    index: usize,
    face: usize,
    position: Vec3,
    normal: Vec3,
    /// In metres.
    size: f32,
}

/// The four texels that a point is filtered from, and their shares.
pub fn taps(at: Vec2, size: UVec2) -> [(usize, f32); 4] {
    let (first, past) = ((at - 0.5).floor().as_uvec2(), (at - 0.5).fract_gl());
    [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
        let own = (first + step).min(size - 1);
        ((own.y * size.x + own.x) as usize, (1.0 - (past - step.as_vec2()).abs()).element_product())
    })
}

/// All that the filter reads for any face, chart by chart. Each lies at its nearest point on a face.
pub fn texels(atlas: &Atlas, soup: &Soup) -> Vec<Texel> {
    let of_chart = |chart: &crate::unwrap::Chart| {
        let (first, size) = (chart.corner.as_ivec2() + 1, chart.size.as_ivec2() - 2);
        let mut nearest = vec![(1.5, None); size.element_product() as usize];
        for &face in &chart.faces {
            for at in texels_around(atlas.corners[face], 1.0)
                .filter(|&own| own.cmpge(first).all() && own.cmplt(first + size).all())
            {
                // On the chart's outline, a texel is only ever seen from within: it must not stand for a bevel there.
                let point = (at.as_vec2() + 0.5).clamp(first.as_vec2() + 0.75, (first + size).as_vec2() - 0.75);
                let (shares, gap) = closest(atlas.corners[face], point);
                let best = &mut nearest[((at.y - first.y) * size.x + at.x - first.x) as usize];
                if gap < best.0 {
                    *best = (gap, Some((face, shares, at.as_uvec2())));
                }
            }
        }
        let texel = |(index, shares, at): (usize, Vec3, UVec2)| {
            let face @ &crate::soup::Face { points: [a, b, c], .. } = &soup.faces[index];
            // A point on an edge may lie in the wall that stands there, so it moves a little toward the face's incentre.
            let sides = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
            let middle = between(face.points, sides / sides.element_sum());
            let nudged = between(face.points, shares).move_towards(middle, 0.02 * chart.texel);
            let normal = between(face.normals, shares).normalize_or(face.plane);
            Texel {
                index: (at.y * atlas.size.x + at.x) as usize,
                face: index,
                position: nudged,
                normal,
                size: chart.texel,
            }
        };
        Vec::from_iter(nearest.into_iter().filter_map(|own| own.1).map(texel))
    };
    atlas.charts.par_iter().flat_map_iter(of_chart).collect()
}

impl Texel {
    /// Its own side, and for a leaf every second path's the other.
    fn spot(&self, soup: &Soup, position: Vec3, path: u32) -> Spot {
        let (face, finish) = (&soup.faces[self.face], soup.finish(&soup.faces[self.face]));
        let side = if finish.is_two_sided && finish.cutoff.is_some() && path % 2 == 1 { -1.0 } else { 1.0 };
        Spot::on(position, self.normal * side, face.plane * side)
    }

    /// Whether it lies inside or close under something: by the shares of its rays that meet the back of something close by,
    /// the back of what has one side, and anything at all close by.
    fn is_buried(&self, tracer: &Tracer, mut chance: Chance) -> bool {
        let spot = self.spot(&tracer.soup, self.position, 0);
        let feel = |path| {
            chance.path = path;
            let way = chance.diffuse_way(spot.plane, spot.plane);
            let hit = tracer.first_hit(spot.position, way)?;
            let (face, finish) = (&tracer.soup.faces[hit.face], tracer.soup.finish(&tracer.soup.faces[hit.face]));
            let (is_back, gap) = (face.plane.dot(way) > 0.0, hit.distance / self.size);
            let signs = [is_back && gap < 2.0 && finish.cutoff.is_none(), is_back && !finish.is_two_sided, gap < 0.7];
            Some(Vec3::from(signs.map(f32::from)))
        };
        ((0..FEELERS).filter_map(feel).sum::<Vec3>() / FEELERS as f32).cmpgt(Vec3::new(0.15, 0.7, 0.85)).any()
    }

    pub fn trace(&self, tracer: &Tracer) -> [f32; NUMBERS] {
        let (settings, soup) = (&tracer.level.settings, &tracer.soup);
        let mut chance = Chance::new(settings.seed, self.index as u32);
        let is_buried = self.is_buried(tracer, chance);
        let paths = if is_buried { 2 } else { settings.samples.div_ceil(BATCHES) };
        let batches: [Vec3; BATCHES as usize] = std::array::from_fn(|batch| {
            let own = (0..paths).map(|path| {
                chance.path = batch as u32 * paths + path;
                tracer.gather(&self.spot(soup, self.position, chance.path), chance)
            });
            own.filter(|own| own.is_finite()).sum::<Vec3>() / paths as f32
        });
        let mean = batches.iter().sum::<Vec3>() / BATCHES as f32;
        let variance =
            batches.iter().map(|&own| luminance(own - mean).powi(2)).sum::<f32>() / (BATCHES * (BATCHES - 1)) as f32;

        let direct = self.direct(tracer, chance);
        [mean.x, mean.y, mean.z, variance, direct.x, direct.y, direct.z, is_buried.into()]
    }

    /// That of static lamps at its middle, times the share of it that is not in shadow.
    fn direct(&self, tracer: &Tracer, mut chance: Chance) -> Vec3 {
        let (face, lamps) = (&tracer.soup.faces[self.face], || tracer.lamps.iter().filter(|own| own.is_static()));
        let (right, up) = face.plane.any_orthonormal_pair();
        let each = (0..SHADOW_RAYS).filter(|_| lamps().next().is_some()).map(|path| {
            chance.path = path;
            let offset = (chance.two(Choice::Way) - 0.5) * self.size;
            let [middle, moved] = [Vec3::ZERO, right * offset.x + up * offset.y]
                .map(|own| self.spot(&tracer.soup, self.position + own, path));
            let is_reachable =
                face.shares_at(moved.position).min_element() > 0.0 && tracer.sees(middle.position, moved.position);
            let from = if is_reachable { moved.position } else { middle.position };
            let lights = lamps().map(|own| (own, middle.takes(&own.beam_to(middle.position))));
            lights
                .filter(|own| own.1 != Vec3::ZERO && tracer.is_reached(from, &own.0.beam_to(from)))
                .map(|own| own.1)
                .sum::<Vec3>()
        });
        each.sum::<Vec3>() / SHADOW_RAYS as f32
    }

    /// Whether light could pass from one to the other, so many texels above their surfaces.
    fn sees(&self, other: &Self, height: f32, tracer: &Tracer) -> bool {
        let [from, to] = [self, other].map(|own| own.position + own.normal * height * own.size);
        tracer.sees(from, to)
    }
}

pub fn finish(atlas: &Atlas, texels: &[Texel], traced: &[f32], tracer: &Tracer) -> HdrImage {
    let traced: &[[f32; NUMBERS]] = traced.as_chunks().0;
    let is_open = Vec::from_iter(traced.iter().map(|own| own[7] == 0.0));
    let mut light = Vec::from_iter(traced.iter().map(|own| Vec3::from_slice(own)));
    if tracer.level.settings.denoise {
        denoise::denoise(texels, &is_open, &mut light, traced.iter().map(|own| own[3]).collect(), tracer);
    }
    light.iter_mut().zip(traced).for_each(|(sum, own)| *sum += Vec3::from_slice(&own[4..]));
    let mut map = pad::padded(atlas, texels, &is_open, &light, tracer);
    seams::stitch(atlas, &tracer.soup, &mut map);
    map
}
