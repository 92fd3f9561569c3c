//! Looks around each room in the light that has been baked, so that its reflections have no noise.

use diptych_assets::HdrImage;
use diptych_renderer::{BakedLight, Harmonics, ReflectionBox, ReflectionProbe};
use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use crate::light_map::taps;
use crate::paths::Tracer;
use crate::soup::between;
use crate::unwrap::Atlas;

/// Rays along a side of each texel.
const FINER: u32 = 3;

/// The smallest first.
pub fn capture(tracer: &Tracer, atlas: &Atlas, baked: &BakedLight) -> Vec<ReflectionProbe> {
    let mut shapes = Vec::from_iter(tracer.level.settings.reflections.values().copied());
    shapes.sort_by(|a, b| a.size.element_product().total_cmp(&b.size.element_product()));
    shapes.into_iter().map(|shape| room(shape, |way| seen(tracer, atlas, baked, shape.eye(), way))).collect()
}

fn seen(tracer: &Tracer, atlas: &Atlas, baked: &BakedLight, eye: Vec3, way: Vec3) -> Vec3 {
    let Some(hit) = tracer.first_hit(eye, way) else { return tracer.level.sky.along(way) };
    let Some(spot) = tracer.landing(&hit, way) else { return Vec3::ZERO };
    let held = match between(atlas.corners[hit.face], hit.shares) {
        Vec2::ZERO => baked.probe(spot.position).at(spot.normal),
        at => taps(at, atlas.size).into_iter().map(|(index, share)| baked.light_map.pixels[index] * share).sum(),
    };
    let live: Vec3 = tracer.lamps.iter().filter(|own| !own.is_static()).map(|own| tracer.lit_by(own, &spot)).sum();
    let face = &tracer.soup.faces[hit.face];
    tracer.soup.glow(face, hit.shares) + tracer.soup.albedo(face, hit.shares) * (held + live)
}

fn room(shape: ReflectionBox, seen: impl Fn(Vec3) -> Vec3 + Sync) -> ReflectionProbe {
    let side = (ReflectionProbe::SIZE.y - 1) * FINER + 1;
    let fine = HdrImage::from_fn(UVec2::splat(side), |at| seen(ReflectionProbe::direction(at, side)));
    // The way that a square of those lies, its solid angle, and its light times that.
    let patch = |first: UVec2, last: UVec2| {
        let texels = (first.y..=last.y.min(side - 1))
            .flat_map(|y| (first.x..=last.x.min(side - 1)).map(move |x| UVec2::new(x, y)));
        texels.fold((Vec3::ZERO, 0.0, Vec3::ZERO), |(ways, angles, light), at| {
            let way = ReflectionProbe::direction(at, side);
            let angle = way.abs().element_sum().powi(3) * 4.0 / (side * side) as f32;
            (ways + way * angle, angles + angle, light + fine.pixel(at.x, at.y) * angle)
        })
    };
    let patches = |step: u32| {
        let corners = (0..side)
            .step_by(step as usize)
            .flat_map(|y| (0..side).step_by(step as usize).map(move |x| UVec2::new(x, y)));
        Vec::from_iter(corners.map(|own| patch(own, own + (step - 1))).map(|own| (own.0.normalize(), own.1, own.2)))
    };
    let [narrow, wide] = [6, 12].map(patches);
    let ambient: Harmonics = wide.iter().map(|own| Harmonics::of_beam(own.0, own.2)).sum();
    let mut levels = HdrImage::from_fn(ReflectionProbe::SIZE, |_| Vec3::ZERO);
    for level in 0..ReflectionProbe::LEVELS {
        let ([left, texels], alpha) = (ReflectionProbe::level(level), (level as f32 / 5.0).powi(2));
        let texel = |at: UVec2| {
            let way = ReflectionProbe::direction(at, texels);
            let (all, light) = if level == 0 {
                let (_, all, light) = patch((at * FINER).saturating_sub(UVec2::ONE), at * FINER + 1);
                (all, light)
            } else {
                (if level == 1 { &narrow } else { &wide }).iter().fold((0.0, Vec3::ZERO), |(all, light), own| {
                    // GGX, seen head on: the half vector's cosine squared follows from the way's.
                    let cosine = way.dot(own.0).max(0.0);
                    let lobe = cosine / ((alpha * alpha - 1.0) * (1.0 + cosine) / 2.0 + 1.0).powi(2);
                    (all + own.1 * lobe, light + own.2 * lobe)
                })
            };
            light / all / ambient.divisor(way)
        };
        let rows = levels.pixels.par_chunks_mut(ReflectionProbe::SIZE.x as usize).take(texels as usize).enumerate();
        rows.for_each(|(y, row)| {
            (0..texels).for_each(|x| row[(left + x) as usize] = texel(UVec2::new(x, y as u32)).min(Vec3::splat(64.0)))
        });
    }
    ReflectionProbe { shape, ambient, levels, _more: () }
}
