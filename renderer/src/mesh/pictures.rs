//! Materials' maps on the device, and which of their mip levels are there.

use std::sync::Arc;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Blocks, Image, Mips, Vertex};
use diptych_hal::{Compression, Error, ErrorKind, Format, Gpu, Result, Texture, TextureDesc};
use glam::UVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::packing::Slot;
use super::{Models, Preparation};

/// Levels that have no longer side are always on the device.
const TAIL_SIDE: u32 = 32;
const MEGABYTE: f32 = 1_048_576.0;

/// Keeps only the mip levels that distance calls for on the device, and the `[streaming]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Streaming {
    /// The megabytes that all models' maps may take. Past it, all are blurred alike.
    pub budget_mb: f32,
    /// The megabytes that a frame which is in a hurry may send. One map may go beyond it.
    pub upload_mb: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Streaming {
    fn default() -> Self {
        Self { budget_mb: 256.0, upload_mb: 8.0, _more: () }
    }
}

enum Texels {
    Plain(Arc<Image>),
    Compressed(Vec<u8>),
}

pub struct Picture {
    pub texture: Texture,
    name: String,
    /// With all the levels that it may have.
    whole: TextureDesc,
    /// Kept only if it is streamed.
    levels: Vec<Texels>,
    /// The finest level on the device, and the coarsest that that may be.
    first: u32,
    last_first: u32,
    /// The fewest texels in a pixel, of all that show it.
    wanted: f32,
}

impl Picture {
    /// Levels larger than the preparation or the device allows are left out.
    pub fn new(gpu: &mut Gpu, material: &str, slot: &Slot, preparation: &Preparation) -> Result<Self> {
        let (name, has_mips) = (format!("maps of `{material}`"), slot.sampling.mips != Mips::None);
        let longest = gpu.capabilities().texture_side.min(preparation.texture_size).max(1);
        let all = TextureDesc::new(Format::Rgba8, slot.image.size);
        let skipped = (0..).take_while(|&own| all.level_size(own).max_element() > longest).count();
        let size = all.level_size(skipped as u32).truncate();
        let count = if has_mips { size.max_element().ilog2() as usize + 1 } else { 1 };

        let is_whole = |size: UVec2| size % 4 == UVec2::ZERO;
        let source = slot.basis.as_ref().zip(gpu.capabilities().compression).filter(|_| is_whole(size));
        let transcoded = source.map(|(basis, own)| {
            let levels = basis.levels(if own == Compression::Bc7 { Blocks::Bc7 } else { Blocks::Etc2 });
            levels.map(|levels| (own, levels)).map_err(|cause| Error::new(ErrorKind::Mismatch, cause).within(&name))
        });
        // A file that lacks its mip levels gets them, and so cannot stay compressed.
        let (format, levels): (_, Vec<_>) =
            match transcoded.transpose()?.filter(|own| own.1.len() >= skipped + count.min(2)) {
                Some((own, levels)) => (
                    if slot.srgb { Format::CompressedSrgb(own) } else { Format::Compressed(own) },
                    levels.into_iter().skip(skipped).take(count).map(Texels::Compressed).collect(),
                ),
                None => {
                    let halve = |own: &Arc<Image>| {
                        (own.size.max_element() > if has_mips { 1 } else { longest })
                            .then(|| own.halved(slot.srgb).into())
                    };
                    let levels = std::iter::successors(Some(slot.image.clone()), halve).skip(skipped);
                    (if slot.srgb { Format::Rgba8Srgb } else { Format::Rgba8 }, levels.map(Texels::Plain).collect())
                }
            };
        let whole = TextureDesc::new(format, size).with_levels(levels.len() as u32);
        let can_start = |&own: &u32| {
            whole.level_size(own - 1).max_element() > TAIL_SIDE && whole.stored_size(own) == whole.level_size(own)
        };
        let last_first = (1..whole.levels).filter(|_| preparation.streams).take_while(can_start).count() as u32;
        let mut own = Self { texture: Texture::default(), name, whole, levels, first: 0, last_first, wanted: f32::MAX };
        own.hold(gpu, last_first)?;
        own.levels.truncate(if last_first == 0 { 0 } else { usize::MAX });
        Ok(own)
    }

    /// Asks for the level that a pixel needs where it spans so much of the picture.
    pub fn want(&mut self, share: f32) {
        self.wanted = self.wanted.min(share * self.whole.size.truncate().min_element() as f32);
    }

    fn from(&self, first: u32) -> TextureDesc {
        TextureDesc { size: self.whole.level_size(first), levels: self.whole.levels - first, ..self.whole }
    }

    fn needed(&self, blur: f32) -> u32 {
        ((self.wanted.max(0.5).log2() + blur) as u32).min(self.last_first)
    }

    /// Not every API can free some levels of a texture, so it is made anew.
    fn hold(&mut self, gpu: &mut Gpu, first: u32) -> Result<()> {
        let texture = gpu.create_texture(&self.name, self.from(first))?;
        let written = (0..).zip(&self.levels[first as usize..]).try_for_each(|(level, own)| match own {
            Texels::Plain(own) => gpu.write_texture(texture, level, own.pixels.as_flattened()),
            Texels::Compressed(own) => gpu.write_texture(texture, level, own),
        });
        written.inspect_err(|_| gpu.destroy_texture(texture))?;
        gpu.destroy_texture(std::mem::replace(&mut self.texture, texture));
        self.first = first;
        Ok(())
    }
}

impl Streaming {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `budget_mb` or `upload_mb` if it is not from 0 to a million megabytes.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("budget_mb", self.budget_mb, 0.0..=1e6).and(setting::within(
            "upload_mb",
            self.upload_mb,
            0.0..=1e6,
        ))
    }

    /// Brings in what has been wanted. Unless it is in a hurry, what is then on the device owes nothing to earlier frames.
    pub(super) fn update(&self, gpu: &mut Gpu, models: &mut Models, is_hurried: bool) -> Result<()> {
        let fits = |first: &dyn Fn(&Picture) -> u32| {
            let all = models.values().flat_map(|own| &own.materials.pictures);
            all.map(|own| own.from(first(own)).bytes()).sum::<usize>() as f32 <= self.budget_mb * MEGABYTE
        };
        let blur = (0..64).map(|own| own as f32 / 4.0).find(|&blur| fits(&|own| own.needed(blur))).unwrap_or(16.0);
        let keeps_spare = is_hurried && fits(&|own| own.needed(blur).min(own.first));
        let mut allowance = if is_hurried { self.upload_mb * MEGABYTE } else { f32::MAX };
        // Room is made before it is taken.
        for is_finer in [false, true].into_iter().skip(keeps_spare.into()) {
            for materials in models.values_mut().map(|own| &mut own.materials) {
                let mut is_changed = false;
                let outcome = materials.pictures.iter_mut().try_for_each(|own| {
                    let first = own.needed(blur);
                    let is_due = if is_finer { first < own.first && allowance >= 0.0 } else { first > own.first };
                    allowance -= if is_due && is_finer { own.from(first).bytes() as f32 } else { 0.0 };
                    (own.wanted, is_changed) = (if is_finer { f32::MAX } else { own.wanted }, is_changed || is_due);
                    if is_due { own.hold(gpu, first) } else { Ok(()) }
                });
                if is_changed {
                    materials.rebind();
                }
                outcome?;
            }
        }
        Ok(())
    }
}

/// For each set of texture coordinates, how far they run in a unit of length where a map is most enlarged. A twentieth of the
/// area is let off, since many meshes have a few triangles with hardly any.
pub fn densities(vertices: &[Vertex], indices: &[u32]) -> [f32; 2] {
    [0, 1].map(|set| {
        let measure = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|own| &vertices[own as usize]);
            let area = (b.position - a.position).cross(c.position - a.position).length();
            ((b.uvs[set] - a.uvs[set]).perp_dot(c.uvs[set] - a.uvs[set]).abs() / area.max(1e-30), area)
        };
        let mut all: Vec<_> = indices.as_chunks().0.iter().map(measure).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = all.iter().map(|own| own.1).sum::<f32>() / 20.0;
        let is_past = |own: &&(f32, f32)| {
            left -= own.1;
            left < 0.0
        };
        all.iter().find(is_past).map_or(0.0, |own| own.0.sqrt())
    })
}
