//! The bricks as plain arrays.

use diptych_assets::Field;
use diptych_hal::Gpu;
use glam::{IVec3, UVec2};

use super::Geometry;
use super::builder::{TILE, TILES_PER_ROW};
use super::window::{self, BLOCK};
use crate::Error;

impl Geometry {
    /// Every brick that is held, with its slot. The order does not depend on when each was built.
    fn held(&self) -> impl Iterator<Item = (IVec3, u32)> {
        let (window, first) = (self.schedule.window, self.schedule.window.first * BLOCK);
        let all = window::span(first, first + window.bricks() - 1);
        all.filter_map(move |brick| Some((brick, self.schedule.pool.slot(window, brick)?)))
    }

    /// Their lowest corners, as `[brick, 3]`.
    pub(super) fn corners(&self) -> Field {
        let corners = self.held().map(|(brick, _)| window::bounds_of(brick, self.settings.voxel).min);
        let values: Vec<_> = corners.flat_map(<[f32; 3]>::from).collect();
        Field { shape: vec![values.len() / 3, 3], values }
    }

    /// One byte of each of their samples, as `[brick, 512]` with x running fastest.
    pub(super) fn samples(&self, gpu: &mut Gpu, byte: usize, decode: impl Fn(f32) -> f32) -> Result<Field, Error> {
        let (width, texels) = (gpu.texture(self.builder.pool)?.size.x, gpu.read_texture(self.builder.pool)?);
        let places = self.held().flat_map(|(_, slot)| {
            let corner = TILE * UVec2::new(slot % TILES_PER_ROW, slot / TILES_PER_ROW);
            (0..512).map(move |at| corner + UVec2::new(at % 8 + at / 64 % 4 * 8, at / 8 % 8 + at / 256 * 8))
        });
        let values: Vec<_> =
            places.map(|at| decode(texels[2 * (at.y * width + at.x) as usize + byte].into())).collect();
        Ok(Field { shape: vec![values.len() / 512, 512], values })
    }
}
