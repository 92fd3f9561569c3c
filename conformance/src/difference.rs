//! How far apart two results are, and how far they may be.

use diptych_assets::{Field, Image};
use diptych_hal::Format;
use diptych_world::PictureAllowance;
use flip_rs::{DEFAULT_PPD, ErrorMap, RgbImage, ldr_flip};
use serde::{Deserialize, Serialize};

/// How much of a difference between two lists is put down to chance.
const STANDARD_ERRORS: f64 = 4.0;
/// The most that the mean and the spread of a chaotic field may differ by, as a share of its root mean square.
pub(crate) const STATISTICS_LIMIT: f32 = 0.05;

/// How much two pictures may differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// A pixel agrees if no channel differs by more than this, out of 255.
    pub levels: u8,
    /// The least share of pixels that must agree, from 0 to 1.
    pub agreeing: f64,
    /// The most that the mean FLIP error may be, from 0 to 1.
    pub flip: f32,
}

impl Limit {
    /// For backends that run the same passes.
    pub const STRICT: Self = Self { levels: 2, agreeing: 0.999, flip: 0.005 };
    /// For backends that each go their own way: fragment kernels and HDR-alpha against compute and FP16.
    pub const NATIVE: Self = Self { levels: 8, agreeing: 0.99, flip: 0.015 };
    /// For any backend on any driver against the one stored picture.
    pub const SNAPSHOT: Self = Self { levels: 12, agreeing: 0.99, flip: 0.02 };

    pub(crate) fn with(self, own: PictureAllowance) -> Self {
        let (levels, flip) = (own.levels.unwrap_or(self.levels), own.flip.unwrap_or(self.flip));
        Self { levels, agreeing: own.agreeing.unwrap_or(self.agreeing), flip }
    }
}

/// Two pictures, measured against a limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PictureDifference {
    /// The share of pixels that agree, from 0 to 1.
    pub agreeing: f64,
    /// The largest difference in any channel, out of 255.
    pub largest: u8,
    /// The mean FLIP error, from 0 to 1: how different they look when flipped between.
    pub flip: f32,
    /// What the pictures were held to.
    pub limit: Limit,
}

impl PictureDifference {
    /// Compares what shows: colour counts as much as its pixel's alpha. Pictures of unequal size agree in nothing.
    pub fn between(reference: &Image, other: &Image, limit: Limit) -> Self {
        let pixels = [reference, other].map(|picture| picture.pixels.iter().map(premultiplied).collect::<Vec<_>>());
        let Some(errors) = flip(reference, other) else {
            return Self { agreeing: 0.0, largest: u8::MAX, flip: 1.0, limit };
        };
        let gap = |(a, b): (&[u8; 4], &[u8; 4])| a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).fold(0, u8::max);
        let gaps = pixels[0].iter().zip(&pixels[1]).map(gap);
        Self {
            agreeing: gaps.clone().filter(|&gap| gap <= limit.levels).count() as f64 / pixels[0].len() as f64,
            largest: gaps.fold(0, u8::max),
            flip: errors.statistics().mean,
            limit,
        }
    }

    /// Whether the pictures meet the limit.
    pub fn is_within_limit(&self) -> bool {
        self.agreeing >= self.limit.agreeing && self.flip <= self.limit.flip
    }
}

fn premultiplied(&[red, green, blue, alpha]: &[u8; 4]) -> [u8; 4] {
    let [red, green, blue] = [red, green, blue].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8);
    [red, green, blue, alpha]
}

fn flip(reference: &Image, other: &Image) -> Option<ErrorMap> {
    let input = |picture: &Image| {
        let colors = picture.pixels.iter().map(premultiplied).flat_map(|[red, green, blue, _]| [red, green, blue]);
        RgbImage::new(picture.size.x as usize, picture.size.y as usize, colors.collect()).ok()
    };
    ldr_flip(&input(reference)?, &input(other)?, DEFAULT_PPD).ok()
}

/// Where two pictures of one size look different, from black through red to yellow.
pub(crate) fn heat_map(reference: &Image, other: &Image) -> Option<Image> {
    let colors = flip(reference, other)?.colorize().ok()?;
    let color =
        |at: glam::UVec2| glam::Vec3::from_slice(&colors.pixels()[3 * (at.y * reference.size.x + at.x) as usize..]);
    Some(Image::from_fn(reference.size, |at| color(at).extend(1.0)))
}

/// Whether every pixel shows the same, to the eye.
pub(crate) fn is_blank(picture: &Image) -> bool {
    let mut pixels = picture.pixels.iter().map(premultiplied);
    let first = pixels.next().unwrap_or_default();
    pixels.all(|pixel| pixel.iter().zip(first).all(|(own, first)| own.abs_diff(first) <= 1))
}

fn peak(field: &Field) -> f32 {
    field.values.iter().fold(f32::MIN_POSITIVE, |peak, value| value.abs().max(peak))
}

fn are_finite(reference: &Field, other: &Field) -> bool {
    reference.values.iter().chain(&other.values).all(|value| value.is_finite())
}

/// The most that a stable simulation's field may differ by, as a share of its peak, by how it is stored.
pub fn state_limit(reference: &Field, stored_as: Format) -> f32 {
    match stored_as.channel_bytes() {
        // The levels of a signed field span twice its peak.
        1 if reference.values.iter().any(|&value| value < 0.0) => 2.001 / 127.0,
        1 => 2.001 / 255.0 / peak(reference).max(1.0 / 255.0),
        2 => 1e-2,
        _ => 1e-4,
    }
}

/// The largest difference between two fields as a share of the first one's peak; `None` if their shapes differ or a
/// value is not finite.
pub fn state_difference(reference: &Field, other: &Field) -> Option<f32> {
    let largest = reference.values.iter().zip(&other.values).fold(0.0, |largest, (a, b)| (a - b).abs().max(largest));
    (reference.shape == other.shape && are_finite(reference, other)).then(|| (largest / peak(reference)).min(f32::MAX))
}

/// How far the mean and the standard deviation of each channel differ, as a share of its root mean square. Two lists
/// may differ in length, and their lengths are then compared too. Their items are samples, so what chance would give does
/// not count: in a heap that is all but still, one rolling stone makes all the spread of the speeds.
pub(crate) fn statistics_difference(reference: &Field, other: &Field) -> Option<f32> {
    let channels = reference.shape.last().copied().unwrap_or(1).max(1);
    let errors = if reference.shape.len() == 2 { STANDARD_ERRORS } else { 0.0 };
    // The mean and the variance, each with the square of its standard error.
    let moments = |field: &Field, channel: usize| {
        let values = || field.values.iter().skip(channel).step_by(channels).map(|&value| f64::from(value));
        let count = values().len().max(1) as f64;
        let mean = values().sum::<f64>() / count;
        let [second, fourth] =
            [2, 4].map(|power| values().map(|value| (value - mean).powi(power)).sum::<f64>() / count);
        [(mean, second / count), (second, (fourth - second * second).max(0.0) / count)]
    };
    let gap = |channel| {
        let (own, others) = (moments(reference, channel), moments(other, channel));
        let [means, variances] =
            [0, 1].map(|at| ((own[at].0 - others[at].0).abs() - errors * (own[at].1 + others[at].1).sqrt()).max(0.0));
        let spreads = variances / (own[1].0.sqrt() + others[1].0.sqrt()).max(1e-30);
        means.max(spreads) / own[0].0.hypot(own[1].0.sqrt()).max(1e-30)
    };
    let lengths = match (&reference.shape[..], &other.shape[..]) {
        (&[items, width], &[others, other_width]) if width == other_width => {
            items.abs_diff(others) as f64 / items.max(1) as f64
        }
        (shape, other_shape) => (shape == other_shape).then_some(0.0)?,
    };
    are_finite(reference, other).then(|| ((0..channels).map(gap).fold(lengths, f64::max) as f32).min(f32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(level: u8, changed: usize, change: u8) -> Image {
        let pixel = |index| [level, level + if index < changed { change } else { 0 }, level, 255];
        Image { size: [100, 100].into(), pixels: (0..10_000).map(pixel).collect() }
    }

    #[test]
    fn one_rolling_stone_is_chance_but_a_shift_of_all_is_not() {
        let list = |value: fn(usize) -> f32| Field { shape: vec![1000, 1], values: (0..1000).map(value).collect() };
        assert_eq!(
            statistics_difference(&list(|at| f32::from(at < 2) * 0.01), &list(|at| f32::from(at == 7))),
            Some(0.0)
        );
        let even = list(|at| at as f32);
        for other in [list(|at| at as f32 + 100.0), list(|at| 1.3 * at as f32 - 150.0)] {
            assert!(statistics_difference(&even, &other).unwrap() > STATISTICS_LIMIT);
        }
    }

    #[test]
    fn the_strict_limit_allows_one_pixel_in_a_thousand() {
        let strict = |other| PictureDifference::between(&grey(100, 0, 0), &other, Limit::STRICT);
        assert!(strict(grey(100, 10, 3)).is_within_limit());
        assert!(!strict(grey(100, 11, 3)).is_within_limit());
        assert_eq!(strict(grey(100, 11, 3)).largest, 3);
        assert!(!strict(Image { size: [10, 1000].into(), ..grey(100, 0, 0) }).is_within_limit());
    }

    #[test]
    fn a_faint_cast_over_everything_fails_by_flip() {
        let cast = PictureDifference::between(&grey(100, 0, 0), &grey(100, 10_000, 2), Limit::STRICT);
        assert!(cast.agreeing == 1.0 && !cast.is_within_limit(), "{cast:?}");
    }

    #[test]
    fn states_differ_by_a_share_of_the_peak_and_nan_never_agrees() {
        let field = |values: [f32; 2]| Field { shape: vec![2, 1], values: values.into() };
        assert_eq!(state_difference(&field([-4.0, 1.0]), &field([-4.0, 2.0])), Some(0.25));
        assert_eq!(state_difference(&field([0.0; 2]), &field([0.0; 2])), Some(0.0));
        assert_eq!(state_difference(&field([f32::NAN; 2]), &field([f32::NAN; 2])), None);
        assert_eq!(statistics_difference(&field([-4.0, 4.0]), &field([4.0, -4.0])), Some(0.0));
        assert_eq!(statistics_difference(&field([-4.0, 4.0]), &field([-3.0, 3.0])), Some(0.25));
        let longer = Field { shape: vec![4, 1], values: vec![-4.0, 4.0, -4.0, 4.0] };
        assert_eq!(statistics_difference(&longer, &field([-4.0, 4.0])), Some(0.5));
    }
}
