//! The textures that layers of cloud are made of.

use diptych_assets::Field;
use diptych_assets::generate::{fractal, hash};
use diptych_hal::{Format, Gpu, Result, Texture, TextureDesc};
use glam::{IVec2, Vec2, Vec4};
use rayon::prelude::*;

/// As in `layers.wesl`.
const SIDE: i32 = 256;

/// From 0 between billows to about 1 on one. There are so many a side, and they repeat.
fn billows(uv: Vec2, cells: i32, seed: u32) -> f32 {
    let at = uv * cells as f32;
    let apart = |near: i32| {
        let cell = at.floor().as_ivec2() + IVec2::new(near % 3 - 1, near / 3 - 1);
        let own = |seed| hash(cell.rem_euclid(IVec2::splat(cells)), seed);
        at.distance_squared(cell.as_vec2() + Vec2::new(own(seed), own(seed + 1)))
    };
    1.0 - (0..9).map(apart).fold(1.0, f32::min).sqrt()
}

fn square<T: Send>(side: i32, value: impl Fn(IVec2) -> T + Sync) -> Vec<T> {
    (0..side * side).into_par_iter().map(|index| value(IVec2::new(index % side, index / side))).collect()
}

fn upload(gpu: &mut Gpu, name: &str, texels: Vec<Vec4>) -> Result<Texture> {
    let side = texels.len().isqrt() as i32;
    let halved = |(side, texels): &(i32, Vec<Vec4>)| {
        let mean = |at: IVec2| {
            [0, 1, *side, side + 1].map(|by| texels[(2 * (at.y * side + at.x) + by) as usize]).iter().sum::<Vec4>()
                / 4.0
        };
        (*side > 1).then(|| (side / 2, square(side / 2, mean)))
    };
    let texture =
        gpu.create_texture(name, TextureDesc::new(Format::Rgba16f, [side as u32; 2]).with_levels(side.ilog2() + 1))?;
    for (level, (_, texels)) in (0..).zip(std::iter::successors(Some((side, texels)), halved)) {
        gpu.write_texture(texture, level, &Format::Rgba16f.encode(bytemuck::cast_slice(&texels)))?;
    }
    Ok(texture)
}

/// Noise with a mean of 0 and a deviation of 1, and its rise over a sixty-fourth of the side along each axis.
pub fn vapour(gpu: &mut Gpu) -> Result<Texture> {
    let values = square(SIDE, |at| {
        let uv = at.as_vec2() / SIDE as f32;
        let heaped: f32 = [(7, 0.5), (15, 0.3), (31, 0.15), (59, 0.07)]
            .map(|(cells, weight)| weight * billows(uv, cells, cells as u32))
            .iter()
            .sum();
        heaped + 0.9 * fractal(uv, 2, 4, 9)
    });
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let deviation = (values.iter().map(|own| (own - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt();
    let value = |at: IVec2| (values[((at.y & (SIDE - 1)) * SIDE + (at.x & (SIDE - 1))) as usize] - mean) / deviation;
    let texel = |at: IVec2| {
        let rise = |axis: IVec2| {
            (-2..=2)
                .map(|aside| value(at + 2 * axis + aside * axis.perp()) - value(at - 2 * axis + aside * axis.perp()))
                .sum::<f32>()
                / 5.0
        };
        Vec4::new(value(at), rise(IVec2::X), rise(IVec2::Y), 0.0)
    };
    upload(gpu, "cloud noise", square(SIDE, texel))
}

/// The flow along x and z, and a share of a cycle to be late by, so that the whole sky does not pulse at once.
pub fn flow(gpu: &mut Gpu, map: Option<&Field>) -> Result<Texture> {
    const SIDE: i32 = 128;
    let texel = |at: IVec2| {
        let uv = (at.as_vec2() + 0.5) / SIDE as f32;
        let eddies = || {
            Vec2::from(Vec2::AXES.map(|axis| fractal(uv + 0.01 * axis, 2, 2, 4) - fractal(uv - 0.01 * axis, 2, 2, 4)))
                .perp()
                * 12.0
        };
        let own = map.map_or_else(eddies, |map| [0, 1].map(|channel| map.sample(uv.into(), channel)).into());
        own.clamp(Vec2::NEG_ONE, Vec2::ONE).extend(2.0 * fractal(uv, 2, 1, 6)).extend(0.0)
    };
    upload(gpu, "cloud flow", square(SIDE, texel))
}
