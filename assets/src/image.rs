use std::io::Cursor;
use std::path::Path;

use glam::{UVec2, Vec3, Vec4};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rayon::prelude::*;

use crate::basis::{self, KTX2_SIGNATURE};
use crate::error::left_out;
use crate::{FileError, limits, srgb_to_linear};

/// An 8-bit RGBA picture, top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Width and height, in pixels.
    pub size: UVec2,
    /// Its pixels. Colour is not multiplied by alpha.
    pub pixels: Vec<[u8; 4]>,
}

/// A linear RGB picture, top row first.
#[derive(Clone, PartialEq)]
pub struct HdrImage {
    /// Width and height, in pixels.
    pub size: UVec2,
    /// Its pixels.
    pub pixels: Vec<Vec3>,
}

/// An array of floats with any number of axes, last axis fastest: simulation state, or a linear picture.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Field {
    /// The length of each axis, such as `[y, x, channel]`.
    pub shape: Vec<usize>,
    /// Its values.
    pub values: Vec<f32>,
}

pub(crate) fn allowed((width, height): (u32, u32)) -> Result<UVec2, String> {
    let fits = [width, height].iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let problem = || format!("it is {width}x{height}, but a side must be from 1 to {}", limits::IMAGE_SIDE);
    fits.then_some(UVec2::new(width, height)).ok_or_else(problem)
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| cause.to_string())?;
    match reader.format() {
        Some(ImageFormat::WebP) if cfg!(not(feature = "webp")) => return Err(left_out("webp")),
        Some(ImageFormat::OpenExr) if cfg!(not(feature = "exr")) => return Err(left_out("exr")),
        _ => reader.no_limits(),
    }
    let decoder = reader.into_decoder().map_err(|cause| cause.to_string())?;
    allowed(decoder.dimensions()).map(|_| decoder)
}

/// The JPEG decoder fills what is missing with grey. Segments are skipped, since a thumbnail has an end of its own.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(&[0xff, 0xd8]) else { return false };
    while let &[0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|marker| marker == [0xff, 0xd9])
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    if is_cut_jpeg(bytes) {
        return Err("it is a JPEG that is cut short".into());
    }
    DynamicImage::from_decoder(decoder(bytes)?).map_err(|cause| format!("it is cut short or broken: {cause}"))
}

impl Image {
    /// The size that [`decode`](Self::decode) would give, from the header alone.
    pub(crate) fn measure(bytes: &[u8]) -> Result<UVec2, String> {
        if bytes.starts_with(KTX2_SIGNATURE) { basis::measure(bytes) } else { Ok(decoder(bytes)?.dimensions().into()) }
    }

    /// Reads a file that [`decode`](Self::decode) can.
    ///
    /// # Errors
    /// If the file cannot be read, or `decode` refuses it.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        limits::read(path).and_then(|bytes| Self::decode(&bytes)).map_err(|cause| FileError::new(path, cause))
    }

    /// Decodes PNG, JPEG, WebP, or the top level of a KTX2 file in Basis Universal.
    ///
    /// # Errors
    /// If it is of another format, is broken or cut short, has a side past [`limits::IMAGE_SIDE`], or needs a Cargo
    /// feature that the build lacks.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(KTX2_SIGNATURE) {
            return basis::decode(bytes);
        }
        let picture = decode(bytes)?.into_rgba8();
        Ok(Self { size: picture.dimensions().into(), pixels: picture.as_chunks().0.to_vec() })
    }

    /// A picture with the given value, from 0 to 1, at each pixel.
    pub fn from_fn(size: UVec2, value: impl Fn(UVec2) -> Vec4 + Sync) -> Self {
        let to_bytes = |value: Vec4| (value * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Self { size, pixels: fill(size, |at| to_bytes(value(at))) }
    }

    /// The pixel at a column and row.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The picture stretched to another size in pixels.
    pub fn resized(&self, size: UVec2) -> Self {
        let own = image::RgbaImage::from_fn(self.size.x, self.size.y, |x, y| self.pixel(x, y).into());
        let resized = image::imageops::resize(&own, size.x, size.y, image::imageops::FilterType::Triangle);
        Self { size, pixels: resized.as_chunks().0.to_vec() }
    }

    pub(crate) fn is_whole(&self) -> bool {
        !self.pixels.is_empty() && self.pixels.len() as u64 == self.size.as_u64vec2().element_product()
    }

    /// The next mip level, averaged in linear light. Made on the CPU because drivers filter differently.
    pub fn halved(&self, srgb: bool) -> Self {
        let linear = |byte: f32| if srgb { srgb_to_linear(byte / 255.0) } else { byte / 255.0 };
        let values: [f32; 256] = std::array::from_fn(|byte| linear(byte as f32));
        let boundaries: [f32; 255] = std::array::from_fn(|byte| linear(byte as f32 + 0.5));
        let size = (self.size / 2).max(UVec2::ONE);
        let pixels = fill(size, |at| {
            let [r, g, b, a] = footprint_mean(self.size, size, at, |x, y| {
                let [r, g, b, a] = self.pixel(x, y);
                Vec4::new(values[r as usize], values[g as usize], values[b as usize], a.into())
            })
            .into();
            let [r, g, b] = [r, g, b].map(|value| boundaries.partition_point(|&boundary| boundary <= value) as u8);
            [r, g, b, (a + 0.5) as u8]
        });
        Self { size, pixels }
    }
}

impl HdrImage {
    /// Reads Radiance HDR or OpenEXR, or an sRGB picture. Negative values become 0; NaN and infinity are refused.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, has a side past [`limits::IMAGE_SIDE`], holds NaN or infinity, or needs a
    /// Cargo feature that the build lacks.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let bytes = limits::read(path).map_err(|cause| FileError::new(path, cause))?;
        let picture = decode(&bytes).map_err(|cause| FileError::new(path, cause))?;
        let is_linear = matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
        let picture = picture.into_rgb32f();
        if !picture.iter().all(|value| value.is_finite()) {
            return Err(FileError::new(path, "it holds NaN or infinity"));
        }
        let linear = |&pixel| if is_linear { Vec3::from(pixel) } else { Vec3::from(pixel).map(srgb_to_linear) };
        let pixels = picture.as_chunks::<3>().0.iter().map(|pixel| linear(pixel).max(Vec3::ZERO)).collect();
        Ok(Self { size: picture.dimensions().into(), pixels })
    }

    /// A picture with the given value at each pixel.
    pub fn from_fn(size: UVec2, value: impl Fn(UVec2) -> Vec3 + Sync) -> Self {
        Self { size, pixels: fill(size, value) }
    }

    /// The pixel at a column and row.
    pub fn pixel(&self, x: u32, y: u32) -> Vec3 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The picture at half the size.
    pub fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        Self::from_fn(size, |at| footprint_mean(self.size, size, at, |x, y| self.pixel(x, y).extend(0.0)).truncate())
    }
}

fn fill<T: Send>(size: UVec2, value: impl Fn(UVec2) -> T + Sync) -> Vec<T> {
    let indices = (0..size.x * size.y).into_par_iter().with_min_len(1024);
    indices.map(|index| value(UVec2::new(index % size.x, index / size.x))).collect()
}

/// The mean of the pixels of a larger picture that pixel `at` of a smaller one touches.
fn footprint_mean(large: UVec2, small: UVec2, at: UVec2, pixel: impl Fn(u32, u32) -> Vec4) -> Vec4 {
    let (first, end) = (at * large / small, ((at + 1) * large + small - 1) / small);
    let sum: Vec4 = (first.y..end.y).map(|y| (first.x..end.x).map(|x| pixel(x, y)).sum::<Vec4>()).sum();
    sum / (end - first).element_product() as f32
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size.x, self.size.y)
    }
}

impl std::fmt::Debug for HdrImage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HdrImage({}x{})", self.size.x, self.size.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mips_average_light_not_bytes() {
        let image = Image { size: UVec2::new(2, 1), pixels: vec![[0; 4], [255; 4]] };
        assert_eq!(image.halved(true).pixels, [[188, 188, 188, 128]]);
        assert_eq!(image.halved(false).pixels, [[128; 4]]);
    }

    #[test]
    fn an_odd_side_loses_no_pixel() {
        let image = Image { size: UVec2::new(3, 1), pixels: vec![[0; 4], [0; 4], [255; 4]] };
        assert_eq!(image.halved(false).pixels, [[85; 4]]);
    }
}
