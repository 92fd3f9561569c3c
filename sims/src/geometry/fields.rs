//! The bricks as plain arrays, and what is saved.

use diptych_assets::Field;
use diptych_hal::{Format, Gpu, Grid};
use glam::{IVec3, UVec2};

use super::Geometry;
use super::builder::{TILE, TILES_PER_ROW};
use super::window::{self, BLOCK};
use crate::{Error, Simulation};

impl Geometry {
    /// Every brick that is held, with its slot. The order does not depend on when each was built.
    fn held(&self) -> impl Iterator<Item = (IVec3, u32)> {
        let (window, first) = (self.schedule.window, self.schedule.window.first * BLOCK);
        let all = window::span(first, first + window.bricks() - 1);
        all.filter_map(move |brick| Some((brick, self.schedule.pool.slot(window, brick)?)))
    }

    /// Their lowest corners, as `[brick, 3]`.
    fn corners(&self) -> Field {
        let corners = self.held().map(|(brick, _)| window::bounds_of(brick, self.settings.voxel).min);
        let values: Vec<_> = corners.flat_map(<[f32; 3]>::from).collect();
        Field { shape: vec![values.len() / 3, 3], values }
    }

    /// One byte of each of their samples, as `[brick, 512]` with x running fastest.
    fn samples(&self, gpu: &mut Gpu, byte: usize, decode: impl Fn(f32) -> f32) -> Result<Field, Error> {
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

impl Simulation for Geometry {
    fn path(&self) -> &str {
        "geometry"
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        Vec::new()
    }

    fn counters(&self) -> Vec<u32> {
        [self.steps].into_iter().chain(self.schedule.progress()).collect()
    }

    /// They take effect at [`start`](Geometry::start), which builds again the bricks that were held.
    fn set_counters(&mut self, counters: &[u32]) {
        if let Some((&steps, progress)) = counters.split_first() {
            (self.steps, self.restored) = (steps, Some(progress.to_vec()));
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        match index {
            0 => Ok(self.corners()),
            1 => self.samples(gpu, 0, |byte| (byte - 127.0) / 63.5 * self.settings.voxel),
            _ => self.samples(gpu, 1, |byte| byte),
        }
    }

    fn stored_as(&self) -> Format {
        Format::Rg8
    }
}
