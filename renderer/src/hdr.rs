//! HDR in RGBA8: a texel stands for `(rgb * a)² * 64`, times its texture's scale.
//!
//! Squaring spreads the precision over the range, and keeps `a` large enough in the dark that filtering between texels
//! with different `a` shows no bands. From 1/16 to 64 a value comes back within 0.5% of its brightest channel.

use diptych_hal::{Capabilities, Format, HdrStorage};
use glam::Vec3;

/// The brightest value that a texel holds, before its texture's scale.
pub const RANGE: f32 = 64.0;

/// The texel for a linear colour. Channels are clamped to [`RANGE`].
pub fn encode(color: Vec3) -> [u8; 4] {
    let root = (color / RANGE).clamp(Vec3::ZERO, Vec3::ONE).map(f32::sqrt);
    let alpha = (root.max_element() * 255.0).ceil().max(1.0);
    (root * (255.0 * 255.0 / alpha) + 0.5).extend(alpha).to_array().map(|channel| channel as u8)
}

/// The linear colour of a texel.
pub fn decode([red, green, blue, alpha]: [u8; 4]) -> Vec3 {
    let root = Vec3::new(red.into(), green.into(), blue.into()) * f32::from(alpha) / (255.0 * 255.0);
    root * root * RANGE
}

/// The format of the HDR textures that materials sample.
pub(crate) fn format(capabilities: &Capabilities) -> Format {
    match capabilities.hdr_storage {
        HdrStorage::HdrAlpha => Format::Rgba8,
        _ => Format::Rgba16f,
    }
}

/// Texels of [`format`] for colours within the range.
pub(crate) fn texels(colors: &[Vec3], format: Format) -> Vec<u8> {
    use rayon::prelude::*;
    let chunks = colors.par_chunks(4096).map(|colors| match format {
        Format::Rgba8 => colors.iter().flat_map(|&color| encode(color)).collect(),
        _ => format.encode(&colors.iter().flat_map(|color| color.extend(1.0).to_array()).collect::<Vec<_>>()),
    });
    chunks.collect::<Vec<_>>().concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_come_back_within_half_a_percent_across_the_range() {
        for step in 0..=2000 {
            let brightest = 2f32.powf(-4.0 + step as f32 / 200.0);
            let color = Vec3::new(1.0, (step % 97) as f32 / 97.0, (step % 13) as f32 / 130.0) * brightest;
            assert!((decode(encode(color)) - color).abs().max_element() <= 0.005 * brightest, "{color}");
        }
    }
}
