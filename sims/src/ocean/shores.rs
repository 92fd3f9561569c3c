//! The charts of an ocean's islands, on a device.

use diptych_assets::{Bounds, HeightField};
use diptych_hal::{Gpu, Grid};
use glam::{Vec3Swizzles, Vec4};

use super::table::refill;
use super::{MAX_ISLANDS, OceanSettings};
use crate::Error;

#[derive(Default)]
pub struct Shores {
    pub islands: Vec<HeightField>,
    pub bounds: Vec<Bounds>,
    /// The charts, one under another; absent if no land comes near the surface.
    pub grid: Option<Grid>,
}

impl Shores {
    pub fn chart(&mut self, gpu: &mut Gpu, settings: &OceanSettings, wave_height: f32) -> Result<(), Error> {
        let charts = settings.charts(&self.islands, wave_height);
        let size = glam::UVec2::new(1, charts.len() as u32) * settings.shore_cells;
        let values: Vec<_> = charts.iter().flat_map(|own| &own.points).flat_map(Vec4::to_array).collect();
        refill(gpu, &mut self.grid, "ocean shores", size, &values)?;
        self.bounds = charts.iter().map(|own| own.bounds).collect();
        Ok(())
    }

    /// For each chart: its least corner, and 1 over its side.
    pub fn placements(&self) -> [Vec4; MAX_ISLANDS] {
        let placement = |own: &Bounds| own.min.xz().extend(own.size().x.recip()).extend(0.0);
        std::array::from_fn(|index| self.bounds.get(index).map_or(Vec4::ZERO, placement))
    }
}
