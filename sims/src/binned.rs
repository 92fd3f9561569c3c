//! A list of volumes that a shader finds through a uniform grid. The grid is level and wraps around, so it has no edge.
//!
//! One texture holds the bins, then their lists, then the items. `binned.wesl` reads it.

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Format, Gpu, Texture, TextureDesc};
use glam::{IVec2, Vec3Swizzles, Vec4};

use crate::Error;

/// The most items in one list.
pub const MAX_ITEMS: usize = 4096;
const SIDE: i32 = 32;
const BINS: usize = (SIDE * SIDE) as usize;
const WIDTH: usize = 512;

/// 80 bytes.
pub type Item = [Vec4; 5];

pub struct Binned {
    name: String,
    bin_size: f32,
    texture: Texture,
    /// As the device has them.
    items: Vec<(Bounds, Item)>,
}

impl Binned {
    pub fn new(gpu: &mut Gpu, name: &str, bin_size: f32) -> Result<Self, Error> {
        let texture = gpu.create_texture(name, desc(BINS))?;
        Ok(Self { name: name.into(), bin_size, texture, items: Vec::new() })
    }

    pub fn texture(&self) -> Texture {
        self.texture
    }

    pub fn bins_per_metre(&self) -> f32 {
        self.bin_size.recip()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Replaces the list. Each item is found from anywhere in its box.
    pub fn set(&mut self, gpu: &mut Gpu, mut items: Scratch<(Bounds, Item)>) -> Result<(), Error> {
        items.retain(|(bounds, item)| bounds.size().is_finite() && item.iter().all(|own| own.is_finite()));
        items.truncate(MAX_ITEMS);
        if *items == self.items {
            return Ok(());
        }
        let mut texels = self.lay_out(&items);
        if gpu.texture(self.texture)?.size.y < desc(texels.len()).size.y {
            let larger = gpu.create_texture(&self.name, desc(texels.len()))?;
            gpu.destroy_texture(std::mem::replace(&mut self.texture, larger));
        }
        texels.resize(gpu.texture(self.texture)?.size.element_product() as usize, Vec4::ZERO);
        gpu.write_texture(self.texture, 0, bytemuck::cast_slice(&texels))?;
        self.items.clone_from(&items);
        Ok(())
    }

    /// A bin is the start and the end of its list, and the heights that its items lie between.
    fn lay_out(&self, items: &[(Bounds, Item)]) -> Scratch<Vec4> {
        let mut texels = Scratch::from_iter(std::iter::repeat_n(Vec4::new(0.0, 0.0, f32::MAX, f32::MIN), BINS));
        for (bounds, _) in items {
            for bin in self.bins(bounds) {
                let own = texels[bin];
                texels[bin] = Vec4::new(0.0, own.y + 1.0, own.z.min(bounds.min.y), own.w.max(bounds.max.y));
            }
        }
        let mut end = 4 * BINS;
        for bin in texels.iter_mut() {
            let start = end;
            end += bin.y as usize;
            (bin.x, bin.y) = (start as f32, start as f32);
        }
        texels.resize(end.div_ceil(4), Vec4::ZERO);
        for (bounds, item) in items {
            for bin in self.bins(bounds) {
                let entry = texels[bin].y as usize;
                texels[entry / 4][entry % 4] = texels.len() as f32;
                texels[bin].y += 1.0;
            }
            texels.extend(item);
        }
        texels
    }

    fn bins(&self, bounds: &Bounds) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = [bounds.min, bounds.max].map(|own| (own.xz() / self.bin_size).floor());
        let (count, first) = ((last - first + 1.0).as_ivec2().min(IVec2::splat(SIDE)), first.as_ivec2() & (SIDE - 1));
        let wrapped = |at: IVec2| (at.y % SIDE * SIDE + at.x % SIDE) as usize;
        (0..count.y).flat_map(move |z| (0..count.x).map(move |x| wrapped(first + IVec2::new(x, z))))
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_texture(self.texture);
    }
}

fn desc(texels: usize) -> TextureDesc {
    TextureDesc::new(Format::Rgba32f, [WIDTH as u32, texels.div_ceil(WIDTH).next_power_of_two() as u32])
}
