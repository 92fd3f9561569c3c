//! Light functions: pictures and sequences that mask a light. All their frames share one texture.

mod generate;
mod settings;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use diptych_assets::{Image, Light, Projection, SettingError, srgb_to_linear};
use diptych_hal::{BufferSlice, Format, Frame, Gpu, Rect, Texture, TextureDesc, block};
use glam::{UVec2, Vec2, Vec3, Vec4};
pub use settings::{FunctionKind, LightFunction};

use super::table::axes;

/// The side of the texture, which every device allows.
const SIDE: u32 = 4096;

#[derive(Debug)]
struct Reel {
    kind: FunctionKind,
    paths: Vec<PathBuf>,
    frames: Vec<Image>,
    /// What white stands for.
    gain: f32,
    mean: Vec3,
}

/// The frames of a scene's light functions, each read or made when it is first asked for. It needs no GPU.
#[derive(Clone, Debug, Default)]
pub struct Slides {
    side: u32,
    reels: Vec<Arc<Reel>>,
    provided: BTreeMap<PathBuf, Arc<Image>>,
}

impl Slides {
    /// Makes a path stand for a picture in memory.
    pub fn provide(&mut self, path: impl Into<PathBuf>, picture: impl Into<Arc<Image>>) {
        let path = path.into();
        self.reels.retain(|own| !own.paths.contains(&path));
        self.provided.insert(path, picture.into());
    }

    /// Reads or makes a function's frames with this side in texels, unless they are here. A new side forgets all
    /// others.
    ///
    /// # Errors
    /// Names `function` if its frames do not fit beside the others, for which [`clear`](Self::clear) makes room, or
    /// `function.pictures` if one cannot be read.
    pub fn require(&mut self, function: &LightFunction, side: u32) -> Result<(), SettingError> {
        if std::mem::replace(&mut self.side, side) != side {
            self.reels.clear();
        }
        if self.find(function).is_some() {
            return Ok(());
        }
        let (kind, size) = (function.kind(), UVec2::splat(side));
        let count = self.frames().count() + generate::count(kind).unwrap_or(function.pictures.len());
        let most = (SIDE / side).pow(2);
        if count > most as usize {
            let problem = format!("brings the frames to {count}, but {most} fit at this `lighting.picture_size`");
            return Err(SettingError::new("function", problem));
        }
        let read = |path: &PathBuf| match self.provided.get(path) {
            Some(own) => Ok(opaque(own.resized(size))),
            None => Image::load(path)
                .map(|own| opaque(own.resized(size)))
                .map_err(|cause| SettingError::unread("pictures", cause).under(&["function"])),
        };
        let (frames, gain) = match kind {
            FunctionKind::Picture => (function.pictures.iter().map(read).collect::<Result<_, _>>()?, 1.0),
            _ => generate::frames(kind, side),
        };
        let linear: [f64; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0).into());
        let pixels = frames.iter().flat_map(|own| &own.pixels);
        let sum: glam::DVec3 = pixels.map(|own| glam::DVec3::from([0, 1, 2].map(|at| linear[own[at] as usize]))).sum();
        let mean = sum.as_vec3() * gain / (frames.len() as u32 * side * side) as f32;
        self.reels.push(Arc::new(Reel { kind, paths: function.pictures.clone(), frames, gain, mean }));
        Ok(())
    }

    /// Forgets all frames, to make room for others, and keeps what was [provided](Self::provide). Each function that is
    /// still in use must then be [required](Self::require) again, and its projection taken anew.
    pub fn clear(&mut self) {
        self.reels.clear();
    }

    /// What a function shows so many seconds in; `None` unless it has been [required](Self::require).
    pub fn projection(&self, function: &LightFunction, time: f64) -> Option<Projection> {
        let (first, reel) = self.find(function)?;
        let (count, strength) = (reel.frames.len() as u32, function.strength());
        let passed = (time * f64::from(function.rate)).rem_euclid(count.into());
        Some(Projection {
            frames: [0, 1].map(|next| first + (passed as u32 + next) % count),
            blend: passed.fract() as f32,
            strength,
            gain: reel.gain,
            roll: (time * f64::from(function.spin())).rem_euclid(360.0) as f32,
            mean: Vec3::ONE.lerp(reel.mean, strength),
            _more: (),
        })
    }

    pub(crate) fn shows(&self, projection: &Projection) -> bool {
        let count = self.reels.iter().map(|own| own.frames.len() as u32).sum();
        projection.frames.iter().all(|&own| own < count)
    }

    /// Where a function's first frame lies in the texture.
    pub(crate) fn room(&self, function: &LightFunction) -> Option<Rect> {
        let (first, columns, side) = (self.find(function)?.0, self.grid().x, self.side);
        Some(Rect { x: first % columns * side, y: first / columns * side, width: side, height: side })
    }

    fn find(&self, function: &LightFunction) -> Option<(u32, &Reel)> {
        let starts = self.reels.iter().scan(0, |end, own| Some(std::mem::replace(end, *end + own.frames.len() as u32)));
        let mut all = starts.zip(self.reels.iter().map(|own| &**own));
        all.find(|(_, own)| own.kind == function.kind() && own.paths == function.pictures)
    }

    fn frames(&self) -> impl Iterator<Item = &Image> {
        self.reels.iter().flat_map(|own| &own.frames)
    }

    /// Columns and rows.
    fn grid(&self) -> UVec2 {
        let count = (self.frames().count() as u32).max(1);
        let columns = count.min(SIDE / self.side.max(1));
        UVec2::new(columns, count.div_ceil(columns))
    }
}

/// What is transparent lets no light through.
fn opaque(mut picture: Image) -> Image {
    picture.pixels.iter_mut().for_each(|own| *own = own.map(|byte| (u16::from(byte) * u16::from(own[3]) / 255) as u8));
    picture
}

block! {
    pub(crate) struct Projector {
        /// A frame's share of the texture, the columns, and half a texel's share of a frame.
        grid: Vec4,
        pub sun_rows: [Vec4; 2],
        sun_frames: Vec4,
        pub sun_gain: f32,
        _padding: [f32; 3],
    }
}

/// `frames` of `functions.wesl`.
pub(crate) fn frames_of(own: &Projection) -> Vec4 {
    Vec4::new(own.frames[0] as f32, own.frames[1] as f32, own.blend, own.strength)
}

impl Projector {
    /// `sun` has the function that masks it.
    pub fn new(slides: &Slides, sun: Option<(&Light, &LightFunction)>, time: f64) -> Self {
        let (grid, half) = (slides.grid().as_vec2(), 0.5 / slides.side.max(1) as f32);
        let mut own = Self { grid: (grid.recip(), Vec2::new(grid.x, half)).into(), ..bytemuck::Zeroable::zeroed() };
        let Some(((sun, function), projection)) = sun.and_then(|own| Some((own, slides.projection(own.1, time)?)))
        else {
            return own;
        };
        // The picture lies on the ground, and is carried up along the sun's rays unless those are nearly level.
        let way = sun.direction.normalize();
        let [across, down] = match way.y < -0.05 {
            true => [Vec3::X - Vec3::Y * way.x / way.y, Vec3::Z - Vec3::Y * way.z / way.y],
            false => [axes(sun)[0], -axes(sun)[1]],
        };
        let (turn, size) = (Vec2::from_angle(projection.roll.to_radians()), function.size());
        let gone = function.velocity().as_dvec2() * time / f64::from(size);
        own.sun_rows = [turn, turn.perp()].map(|row| {
            ((across * row.x + down * row.y) / size).extend((0.5 - gone.dot(row.as_dvec2())).rem_euclid(1.0) as f32)
        });
        Self { sun_frames: frames_of(&projection), sun_gain: projection.gain, ..own }
    }
}

/// The frames on a device.
#[derive(Default)]
pub(crate) struct SlideAtlas {
    shown: Vec<Arc<Reel>>,
    texture: Option<Texture>,
}

impl SlideAtlas {
    pub fn prepare(&mut self, gpu: &mut Gpu, slides: &Slides) -> diptych_hal::Result<()> {
        if self.shown.iter().map(Arc::as_ptr).eq(slides.reels.iter().map(Arc::as_ptr)) {
            return Ok(());
        }
        self.destroy(gpu);
        if slides.reels.is_empty() {
            return Ok(());
        }
        let (grid, side, frames) = (slides.grid(), slides.side as usize, Vec::from_iter(slides.frames()));
        let mut texels = vec![[0u8; 4]; grid.element_product() as usize * side * side];
        for (row, line) in texels.chunks_mut(grid.x as usize * side).enumerate() {
            for (room, frame) in line.chunks_mut(side).zip(&frames[row / side * grid.x as usize..]) {
                room.copy_from_slice(&frame.pixels[row % side * side..][..side]);
            }
        }
        let desc = TextureDesc::target(Format::Rgba8Srgb, grid * slides.side);
        let texture = *self.texture.insert(gpu.create_texture("light functions", desc)?);
        gpu.write_texture(texture, 0, texels.as_flattened())?;
        self.shown.clone_from(&slides.reels);
        Ok(())
    }

    pub fn bind(&self, frame: &mut Frame, projector: &Projector) -> Option<(Texture, BufferSlice)> {
        self.texture.map(|own| (own, frame.uniforms(projector)))
    }

    pub fn destroy(&mut self, gpu: &mut Gpu) {
        self.shown.clear();
        self.texture.take().into_iter().for_each(|own| gpu.destroy_texture(own));
    }
}
