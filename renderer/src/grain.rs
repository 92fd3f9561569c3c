//! A small repeating texture of detail, for snow and spray: bumps' slopes in red and green, sparse specks in blue, and a
//! random value for each speck in alpha.

use diptych_assets::Image;
use diptych_assets::generate::{fractal, hash};
use diptych_hal::{Format, Gpu, Result, Texture, TextureDesc};
use glam::{UVec2, Vec2, Vec4};

const SIDE: u32 = 128;
/// Each square of so many texels has one speck.
const SPECK_SPACING: u32 = 8;

pub(crate) fn texture(gpu: &mut Gpu) -> Result<Texture> {
    let image = Image::from_fn(UVec2::splat(SIDE), |at| {
        let height = |shift: Vec2| fractal((at.as_vec2() + shift) / SIDE as f32, 3, 4, 4);
        let slope = Vec2::from(Vec2::AXES.map(|axis| height(axis) - height(-axis))) * 2.0 + 0.5;
        let [x, y, strength, chance] = [0, 1, 2, 3].map(|seed| hash((at / SPECK_SPACING).as_ivec2(), seed));
        let middle = 1.0 + Vec2::new(x, y) * (SPECK_SPACING - 3) as f32;
        let speck = (1.2 - (at % SPECK_SPACING).as_vec2().distance(middle)).clamp(0.0, 1.0);
        Vec4::new(slope.x, slope.y, speck * (0.3 + 0.7 * strength), chance)
    });
    let levels: Vec<_> =
        std::iter::successors(Some(image), |own| (own.size.x > 1).then(|| own.halved(false))).collect();
    let texture =
        gpu.create_texture("grain", TextureDesc::new(Format::Rgba8, [SIDE; 2]).with_levels(levels.len() as u32))?;
    (0..).zip(levels).try_for_each(|(index, level)| gpu.write_texture(texture, index, level.pixels.as_flattened()))?;
    Ok(texture)
}
