//! Reads fields of numbers: heights, displacements, flows and densities.

use std::path::Path;

use image::DynamicImage;

use crate::{Field, FileError, limits};

const NUMPY_SIGNATURE: &[u8] = b"\x93NUMPY";

impl Field {
    /// Reads NumPy's float32 or float64, or a picture as `[y, x, channel]`. A picture's values are taken as they are stored,
    /// with no colour space: floats whole, and integers from 0 to 1.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, is an array of another type or in Fortran order, is empty, or holds NaN
    /// or infinity.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::load_between(path, 0.0)
    }

    /// Reads a file as [`load`](Self::load) does, but with a picture's integers from -1 to 1, so that mid grey is 0.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, is an array of another type or in Fortran order, is empty, or holds NaN
    /// or infinity.
    pub fn load_signed(path: &Path) -> Result<Self, FileError> {
        Self::load_between(path, -1.0)
    }

    fn load_between(path: &Path, black: f32) -> Result<Self, FileError> {
        let decode =
            |bytes: Vec<u8>| if bytes.starts_with(NUMPY_SIGNATURE) { array(&bytes) } else { picture(&bytes, black) };
        let field = limits::read(path).and_then(decode).map_err(|cause| FileError::new(path, cause))?;
        field.is_whole().then_some(field).ok_or_else(|| FileError::new(path, "it is empty, or holds NaN or infinity"))
    }

    /// Whether it has values, all finite, and as many as its shape says.
    pub fn is_whole(&self) -> bool {
        let count = self.shape.iter().try_fold(1usize, |count, &length| count.checked_mul(length));
        !self.values.is_empty() && count == Some(self.values.len()) && self.values.iter().all(|own| own.is_finite())
    }

    /// Its rows, columns and channels, if it is whole and has two axes or three.
    ///
    /// # Errors
    /// If it is not [whole](Self::is_whole), has another number of axes, or has more than four channels.
    pub fn as_picture(&self) -> Result<[usize; 3], String> {
        match self.shape[..] {
            _ if !self.is_whole() => Err("it is empty, not finite, or not of its own shape".into()),
            [rows, columns] => Ok([rows, columns, 1]),
            [rows, columns, channels @ 1..=4] => Ok([rows, columns, channels]),
            _ => Err(format!("its shape is {:?}, not rows, columns and up to four channels", self.shape)),
        }
    }

    /// One channel of a [picture](Self::as_picture), filtered. Its first and last cells lie at 0 and 1, and a channel that it
    /// lacks is 0.
    pub fn sample(&self, [u, v]: [f32; 2], channel: usize) -> f32 {
        let (columns, channels) = (self.shape[1], self.shape.get(2).copied().unwrap_or(1));
        let [(left, right, x), (top, bottom, y)] = [(u, columns), (v, self.shape[0])].map(|(share, count)| {
            let at = share.clamp(0.0, 1.0) * (count - 1) as f32;
            (at as usize, (at as usize + 1).min(count - 1), at.fract())
        });
        let value = |row: usize, column: usize| self.values[(row * columns + column) * channels + channel];
        let row = |row| value(row, left) * (1.0 - x) + value(row, right) * x;
        if channel < channels { row(top) * (1.0 - y) + row(bottom) * y } else { 0.0 }
    }
}

fn array(bytes: &[u8]) -> Result<Field, String> {
    let broken = |cause: std::io::Error| format!("it is not an array that can be read: {cause}");
    let file = npyz::NpyFile::new(bytes).map_err(broken)?;
    let shape: Vec<_> = file.shape().iter().map(|&length| length as usize).collect();
    if file.order() != npyz::Order::C {
        return Err("it is in Fortran order: save `numpy.ascontiguousarray` of it".into());
    }
    let values: Result<_, _> = match file.try_data::<f32>() {
        Ok(values) => values.collect(),
        Err(file) => {
            let other = |_| "it holds neither float32 nor float64".to_owned();
            file.data::<f64>().map_err(other)?.map(|own| own.map(|own| own as f32)).collect()
        }
    };
    Ok(Field { shape, values: values.map_err(broken)? })
}

/// An OpenEXR file of one channel, as height maps often are. `image` reads only those with colour.
#[cfg(feature = "exr")]
fn one_channel(bytes: &[u8]) -> Option<Result<Field, String>> {
    use exr::prelude::{ReadChannels, ReadLayers};

    let header = exr::meta::MetaData::read_from_buffered(bytes, false).ok()?.headers.into_iter().next()?;
    let (size, most) =
        (Some(header.layer_size).filter(|_| header.channels.list.len() == 1)?, limits::IMAGE_SIDE as usize);
    if size.x().max(size.y()) > most {
        return Some(Err(format!("it is {}x{}, but a side must be at most {most}", size.x(), size.y())));
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let picture = reader
        .all_attributes()
        .from_buffered(std::io::Cursor::new(bytes))
        .map_err(|cause| format!("it is cut short or broken: {cause}"));
    Some(picture.map(|own| Field {
        shape: vec![size.y(), size.x(), 1],
        values: own.layer_data.channel_data.list[0].sample_data.values_as_f32().collect(),
    }))
}

fn picture(bytes: &[u8], black: f32) -> Result<Field, String> {
    #[cfg(feature = "exr")]
    if let Some(field) = one_channel(bytes) {
        return field;
    }
    let picture = crate::image::decode(bytes)?;
    let (color, rows, columns) = (picture.color(), picture.height() as usize, picture.width() as usize);
    let is_float = matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let (channels, mut values) = match (color.has_color(), color.has_alpha()) {
        (false, false) => (1, picture.to_luma32f().into_raw()),
        (true, false) => (3, picture.into_rgb32f().into_raw()),
        _ => (4, picture.into_rgba32f().into_raw()),
    };
    if !is_float {
        let colors = values.chunks_mut(channels).flat_map(|pixel| pixel.iter_mut().take(3));
        colors.for_each(|value| *value = black + (1.0 - black) * *value);
    }
    Ok(Field { shape: vec![rows, columns, channels], values })
}

#[cfg(test)]
mod tests {
    use exr::prelude::*;

    #[test]
    fn an_exr_of_one_channel_is_read_whatever_that_is_called() {
        let (channel, mut bytes) =
            (AnyChannel::new("Y", FlatSamples::F32(vec![-1.5, 0.0, 2.0, 3.0, 4.0, 500.0])), Vec::new());
        Image::from_channels((3, 2), AnyChannels::sort(vec![channel].into()))
            .write()
            .to_buffered(std::io::Cursor::new(&mut bytes))
            .unwrap();
        let field = super::picture(&bytes, 0.0).unwrap();
        assert_eq!((field.shape, field.values), (vec![2, 3, 1], vec![-1.5, 0.0, 2.0, 3.0, 4.0, 500.0]));
    }
}
