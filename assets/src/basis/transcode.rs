use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::UVec2;

use crate::{Blocks, Image, limits};

fn not_basis(cause: basisu::Error) -> String {
    format!("it is not a Basis Universal texture that can be read ({cause:?})")
}

pub fn measure(bytes: &[u8]) -> Result<UVec2, String> {
    let file = Transcoder::new(bytes).map_err(not_basis)?;
    let size = crate::image::allowed(file.base_dimensions())?;
    // The transcoder allocates whatever the file says that a level inflates to.
    let inflated = |level: u32| {
        bytes.get(96 + 24 * level as usize..).and_then(<[u8]>::first_chunk).map_or(0, |&own| u64::from_le_bytes(own))
    };
    let most = (0..file.level_count().clamp(1, 16)).map(inflated).max().unwrap_or(0);
    limits::at_most(most, "bytes in a level", 4 * (size + 12).as_u64vec2().element_product()).map(|()| size)
}

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let size = measure(bytes)?;
    let texels = Transcoder::new(bytes).and_then(|file| file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    Ok(Image { size, pixels: texels.map_err(not_basis)?.as_chunks().0.to_vec() })
}

pub fn levels(bytes: &[u8], blocks: Blocks) -> Result<Vec<Vec<u8>>, String> {
    let (file, size) = (Transcoder::new(bytes).map_err(not_basis)?, measure(bytes)?);
    let format = if blocks == Blocks::Bc7 { TargetFormat::Bc7Rgba } else { TargetFormat::Etc2Rgba };
    let levels = 0..file.level_count().clamp(1, size.max_element().ilog2() + 1);
    levels.map(|level| file.transcode(level, format, DecodeFlags::NONE).map_err(not_basis)).collect()
}
