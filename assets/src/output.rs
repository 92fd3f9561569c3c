//! Writes pictures and fields. A file appears whole or not at all, and an earlier one survives a failure.

use std::error::Error;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use glam::UVec2;
use npyz::WriterBuilder;

use crate::{Field, FileError, Image};

/// Replaces a file with the bytes that `encode` gives, creating its folder if need be.
///
/// # Errors
/// If `encode` fails, the path is a folder, or the folder or the file cannot be written.
pub fn write(path: &Path, encode: impl FnOnce(&mut Vec<u8>) -> Result<(), Box<dyn Error>>) -> Result<(), FileError> {
    let mut bytes = Vec::new();
    let written = encode(&mut bytes).and_then(|()| {
        if path.is_dir() {
            return Err("it is a folder".into());
        }
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(&bytes)?;
        Ok(file.commit()?)
    });
    written.map_err(|cause| FileError::new(path, format_args!("cannot be written: {cause}")))
}

fn png_encoder<W: Write>(out: W, size: UVec2) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

impl Image {
    /// An sRGB PNG file that is slow to make and small, with some keys and their text. It is empty if
    /// the picture is not whole, or the text is not Latin-1.
    pub fn to_small_png(&self, notes: &[(&str, String)]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png_encoder(&mut bytes, self.size);
        encoder.set_compression(png::Compression::Balanced);
        let noted = notes.iter().try_for_each(|(key, text)| encoder.add_text_chunk(key.to_string(), text.clone()));
        let written = noted.and_then(|()| encoder.write_header()?.write_image_data(self.pixels.as_flattened()));
        written.map(|()| bytes).unwrap_or_default()
    }

    /// Writes an sRGB PNG.
    ///
    /// # Errors
    /// If the picture is empty, its pixels disagree with its size, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        write(path.as_ref(), |out| {
            let mut writer = png_encoder(out, self.size).write_header()?;
            writer.write_image_data(self.pixels.as_flattened())?;
            Ok(writer.finish()?)
        })
    }
}

impl Field {
    /// Writes NumPy's format, as float32.
    ///
    /// # Errors
    /// If its values are not as many as its shape says, or the file cannot be written.
    pub fn save_npy(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        write(path.as_ref(), |out| {
            let shape: Vec<_> = self.shape.iter().map(|&length| length as u64).collect();
            let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
            writer.extend(self.values.iter().copied())?;
            Ok(writer.finish()?)
        })
    }

    /// Writes OpenEXR, as float32. The last axis gives the channels: one is repeated as grey, and two gain a blue of 0.
    /// The axis before it runs across the picture, and any others down it.
    ///
    /// # Errors
    /// If its shape is not a picture's or does not fit its values, the file cannot be written, or the build lacks the
    /// feature `exr`.
    pub fn save_exr(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        write(path.as_ref(), |out| {
            if cfg!(not(feature = "exr")) {
                return Err(crate::error::left_out("exr").into());
            }
            let [.., width @ (1..), channels @ 1..=4] = self.shape[..] else {
                return Err("its shape is not a picture's".into());
            };
            let pixels = self.values.chunks(channels).flat_map(|pixel| match *pixel {
                [grey] => [grey, grey, grey, 1.0],
                _ => std::array::from_fn(|channel| pixel.get(channel).copied().unwrap_or(f32::from(channel == 3))),
            });
            let height = self.values.len() / (width * channels);
            let picture = image::Rgba32FImage::from_vec(width as u32, height as u32, pixels.collect());
            Ok(picture
                .ok_or("its shape and values disagree")?
                .write_to(&mut Cursor::new(out), image::ImageFormat::OpenExr)?)
        })
    }
}

/// An animated PNG being written. Dropping it unfinished leaves no file.
pub struct Animation {
    path: PathBuf,
    writer: png::Writer<Shared>,
    bytes: Shared,
}

/// The encoder owns its output and never gives it back.
#[derive(Clone, Default)]
struct Shared(std::rc::Rc<std::cell::RefCell<Vec<u8>>>);

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Animation {
    /// Starts a looping animation of `frames` pictures of `size` pixels, each shown for `delay.0 / delay.1` seconds.
    ///
    /// # Errors
    /// If `frames` or a side is 0. The file is not touched until [`finish`](Self::finish).
    pub fn new(path: &Path, size: UVec2, frames: u32, delay: (u16, u16)) -> Result<Self, FileError> {
        let bytes = Shared::default();
        let mut encoder = png_encoder(bytes.clone(), size);
        let started = encoder.set_animated(frames, 0).and_then(|()| encoder.set_frame_delay(delay.0, delay.1));
        let writer = started.and_then(|()| encoder.write_header()).map_err(|cause| FileError::new(path, cause))?;
        Ok(Self { path: path.into(), writer, bytes })
    }

    /// Adds the next picture.
    ///
    /// # Errors
    /// If it has another number of pixels than the animation's size.
    pub fn push(&mut self, picture: &Image) -> Result<(), FileError> {
        self.writer.write_image_data(picture.pixels.as_flattened()).map_err(|cause| FileError::new(&self.path, cause))
    }

    /// Writes the file.
    ///
    /// # Errors
    /// If the path is a folder, or the file cannot be written.
    pub fn finish(self) -> Result<(), FileError> {
        write(&self.path, |out| {
            self.writer.finish()?;
            *out = self.bytes.0.take();
            Ok(())
        })
    }
}
