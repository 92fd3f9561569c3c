//! Gives every texel that the filter reads the light of the surface that is seen there.

use diptych_assets::{HdrImage, luminance};
use glam::{IVec2, UVec2, Vec3};
use rayon::prelude::*;

use super::Texel;
use crate::paths::Tracer;
use crate::unwrap::{Atlas, Chart};

/// How far light is spread from the texels that have it.
const RINGS: u32 = 3;
/// A texel may be so many times as bright as its neighbour behind a wall.
const CONTRAST: f32 = 3.0;

fn around(at: IVec2, size: UVec2) -> impl Iterator<Item = usize> {
    let all = (0..9).map(move |step| (at + IVec2::new(step % 3, step / 3) - 1).as_uvec2());
    all.filter(move |own| own.cmplt(size).all()).map(move |own| (own.y * size.x + own.x) as usize)
}

pub fn padded(atlas: &Atlas, texels: &[Texel], is_open: &[bool], light: &[Vec3], tracer: &Tracer) -> HdrImage {
    let (size, mut owners) = (atlas.size, vec![None; atlas.size.element_product() as usize]);
    texels.iter().enumerate().for_each(|(index, own)| owners[own.index] = Some(index));
    let place = |index: usize, size: UVec2| UVec2::new(index as u32 % size.x, index as u32 / size.x);
    // The filter would carry light through a wall that is thinner than a texel. A dark fringe before it shows far less.
    let dammed = |index: usize| {
        let others = around(place(texels[index].index, size).as_ivec2(), size).filter_map(|own| owners[own]);
        let others = others.filter(|&own| is_open[own] && texels[own].normal.dot(texels[index].normal) > 0.95);
        let darker = others.filter(|&own| CONTRAST * luminance(light[own]) < luminance(light[index]));
        let walled_off = darker
            .filter(|&own| [0.2, 1.0, 2.5].iter().all(|&height| !texels[index].sees(&texels[own], height, tracer)))
            .map(|own| light[own] * CONTRAST);
        walled_off.min_by(|a, b| luminance(*a).total_cmp(&luminance(*b))).unwrap_or(light[index])
    };
    let fill = |&Chart { corner, size: own_size, .. }: &Chart| {
        let within = |own: usize| (corner + place(own, own_size)).dot(UVec2::new(1, size.x)) as usize;
        let traced = Vec::from_iter((0..own_size.element_product() as usize).map(|own| owners[within(own)]));
        let mut known = Vec::from_iter(traced.iter().map(|own| own.filter(|&own| is_open[own]).map(dammed)));
        for ring in 0..=RINGS {
            if ring == RINGS {
                known.iter_mut().zip(&traced).for_each(|(known, own)| *known = known.or(own.map(|own| light[own])));
            }
            // Under a wall, the darker side wins.
            let spread = |index: usize| {
                let others = around(place(index, own_size).as_ivec2(), own_size).filter_map(|own| known[own]);
                let weighed =
                    others.map(|own| own.as_dvec3().extend(1.0) / (f64::from(luminance(own)) + 1e-12).powi(2));
                Some(weighed.sum::<glam::DVec4>())
                    .filter(|own| own.w > 0.0)
                    .map(|own| (own.truncate() / own.w).as_vec3())
            };
            known = (0..known.len()).map(|own| known[own].or_else(|| spread(own))).collect();
        }
        Vec::from_iter(known.into_iter().enumerate().filter_map(|(index, own)| Some((within(index), own?))))
    };
    let mut map = HdrImage::from_fn(size, |_| Vec3::ZERO);
    let filled: Vec<_> = atlas.charts.par_iter().map(fill).collect();
    filled.into_iter().flatten().for_each(|(index, own)| map.pixels[index] = own);
    map
}
