//! One texture with a bake's light map and, under it, its reflections.

use std::sync::Arc;

use bytemuck::Zeroable;
use diptych_assets::{HdrImage, luminance};
use diptych_hal::{BufferSlice, Frame, Gpu, Texture, TextureDesc, block};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{BakedLight, Harmonics, ReflectionProbe};
use crate::greatest::greatest;
use crate::rows::rows_of;
use crate::view::View;
use crate::{Error, Result, hdr};

/// Those of a frame: the nearest.
const ROOMS: usize = 8;
const COLUMNS: u32 = 15;

block! {
    pub(crate) struct Room { rows: [Vec4; 3], half: Vec3, sharpness: f32, eye: Vec3, left: f32, lean: Vec3, top: f32 }
}

block! {
    pub(crate) struct Bakery { rooms: [Room; ROOMS], lean: Vec3, scale: f32, texel: Vec2, _padding: Vec2 }
}

struct Held {
    baked: Arc<BakedLight>,
    texture: Texture,
    size: UVec2,
    /// The light map's.
    scale: f32,
}

#[derive(Default)]
pub(crate) struct BakeAtlas(Option<Held>);

fn corner(baked: &BakedLight, room: usize) -> UVec2 {
    UVec2::new(room as u32 % COLUMNS, room as u32 / COLUMNS) * ReflectionProbe::SIZE + UVec2::Y * baked.light_map.size.y
}

/// The way that most of the light comes from, as long as its share.
fn lean(Harmonics([constant, x, y, z, ..]): Harmonics) -> Vec3 {
    (Vec3::from([x, y, z].map(luminance)) / luminance(constant).max(1e-20)).clamp_length_max(0.7)
}

impl BakeAtlas {
    pub fn prepare(&mut self, gpu: &mut Gpu, baked: Option<&Arc<BakedLight>>) -> Result<()> {
        if self.0.as_ref().map(|own| Arc::as_ptr(&own.baked)) == baked.map(Arc::as_ptr) {
            return Ok(());
        }
        self.destroy(gpu);
        let Some(baked) = baked else { return Ok(()) };
        let BakedLight { light_map, reflections, .. } = &**baked;
        let is_whole = |own: &HdrImage| {
            !own.pixels.is_empty() && own.pixels.len() as u64 == own.size.as_u64vec2().element_product()
        };
        if !is_whole(light_map)
            || !reflections.iter().all(|own| own.levels.size == ReflectionProbe::SIZE && is_whole(&own.levels))
        {
            return Err(Error::Model("a bake has a picture of the wrong size".into()));
        }
        // A few very bright texels must not cost all others their precision.
        let lit = || light_map.pixels.iter().map(|own| own.max_element()).filter(|&own| own > 0.0);
        let mean = lit().map(f64::from).sum::<f64>() / lit().count().max(1) as f64;
        let scale = lit().fold(0.0, f32::max).min(400.0 * mean as f32).max(1e-20) / hdr::RANGE;
        let size = (0..reflections.len())
            .fold(light_map.size, |size, own| size.max(corner(baked, own) + ReflectionProbe::SIZE));
        let texel = |at: UVec2| match at.y.checked_sub(light_map.size.y) {
            None => light_map.pixel(at.x.min(light_map.size.x - 1), at.y) / scale,
            Some(down) => {
                let (cell, at) = (at.with_y(down) / ReflectionProbe::SIZE, at.with_y(down) % ReflectionProbe::SIZE);
                reflections
                    .get((cell.y * COLUMNS + cell.x) as usize)
                    .map_or(Vec3::ZERO, |own| own.levels.pixel(at.x, at.y))
            }
        };
        let format = hdr::format(gpu.capabilities());
        let texture = gpu.create_texture("baked light", TextureDesc::new(format, size))?;
        self.0 = Some(Held { baked: baked.clone(), texture, size, scale });
        let texels = HdrImage::from_fn(size, |at| texel(at).min(Vec3::splat(hdr::RANGE)));
        Ok(gpu.write_texture(texture, 0, &hdr::texels(&texels.pixels, format))?)
    }

    pub fn send(&self, frame: &mut Frame, view: &View, pre_exposure: f32) -> Option<(Texture, BufferSlice)> {
        let Held { baked, texture, size, scale } = self.0.as_ref()?;
        let mut bakery = Bakery {
            lean: lean(baked.sky),
            scale: scale * pre_exposure,
            texel: size.as_vec2().recip(),
            ..Bakery::zeroed()
        };
        let mut nearest =
            greatest::<_, ROOMS>(baked.reflections.iter().enumerate(), |(_, ReflectionProbe { shape, .. })| {
                -(shape.to_own().transform_point3(view.eye).abs() - shape.size / 2.0).max(Vec3::ZERO).length()
            });
        nearest.sort_unstable_by_key(|own| own.0);
        for (room, (index, &ReflectionProbe { shape, ambient, .. })) in bakery.rooms.iter_mut().zip(nearest) {
            let Vec2 { x: left, y: top } = corner(baked, index).as_vec2();
            *room = Room {
                rows: rows_of(&shape.to_own()),
                half: shape.size / 2.0,
                sharpness: shape.blend.recip(),
                eye: shape.eye(),
                left,
                lean: lean(ambient),
                top,
            };
        }
        Some((*texture, frame.uniforms(&bakery)))
    }

    pub fn destroy(&mut self, gpu: &mut Gpu) {
        self.0.take().into_iter().for_each(|own| gpu.destroy_texture(own.texture));
    }
}
