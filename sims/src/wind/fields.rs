//! The wind as plain arrays.

use diptych_assets::{Field, SettingError};
use diptych_hal::{Gpu, Grid};
use glam::{USizeVec3, Vec3, Vec4};

use super::{Breeze, Wind};
use crate::probe::Probe;
use crate::{Error, Geometry, MAX_PROBED, STEP, Surroundings};

/// In kilograms a cubic metre. As in `wind.wesl`.
const DENSITY: f32 = 1.2;

struct Cells {
    values: Vec<Vec4>,
    size: USizeVec3,
}

impl Cells {
    fn read(gpu: &mut Gpu, grid: Grid) -> Result<Self, Error> {
        let values = gpu.read_grid(grid)?.chunks(4).map(Vec4::from_slice).collect();
        Ok(Self { values, size: grid.size().as_usizevec3() })
    }

    fn at(&self, at: USizeVec3) -> Vec4 {
        let at = at.min(self.size - 1);
        self.values[at.x + self.size.x * (at.y + self.size.y * at.z)]
    }

    /// The values on a cell's upper faces.
    fn upper(&self, at: USizeVec3) -> Vec3 {
        Vec3::new(self.at(at + USizeVec3::X).x, self.at(at + USizeVec3::Y).y, self.at(at + USizeVec3::Z).z)
    }
}

fn places(size: USizeVec3) -> impl Iterator<Item = USizeVec3> {
    (0..size.element_product()).map(move |at| USizeVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y)))
}

fn field(size: USizeVec3, index: usize, breezes: impl Iterator<Item = Breeze>) -> Field {
    let channels = [0..3, 3..4][index.min(1)].clone();
    let all = breezes.map(|own| own.velocity.extend(own.pressure).to_array());
    let values = all.flat_map(|own| channels.clone().map(move |channel| own[channel])).collect();
    Field { shape: vec![size.z, size.y, size.x, channels.len()], values }
}

impl Wind {
    fn simulated(&self) -> Result<&super::Fluid, SettingError> {
        self.fluid
            .as_ref()
            .ok_or_else(|| SettingError::new("simulate", "is false, so there is no grid").under(&["wind"]))
    }

    pub(super) fn grid_field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        let cells = Cells::read(gpu, self.simulated()?.air.current())?;
        let breeze = |at| Breeze {
            velocity: cells.at(at).truncate().midpoint(cells.upper(at)),
            pressure: cells.at(at).w * self.settings.cell * DENSITY / STEP,
        };
        Ok(field(cells.size, index, places(cells.size).map(breeze)))
    }

    /// The field at an index of [`FIELDS`](Self::FIELDS), as shaders sample it in the middle of each cell, even if it
    /// is not simulated. Waits for the device.
    ///
    /// # Errors
    /// `Setting` if the grid reaches past 1,000 km from the origin, and `Gpu` if the device has no room or cannot be
    /// read back.
    pub fn sampled_field(&self, gpu: &mut Gpu, geometry: &Geometry, index: usize) -> Result<Field, Error> {
        let (size, corner) = (self.settings.cells.as_usizevec3(), self.bounds().min);
        let points: Vec<_> = places(size).map(|at| corner + (at.as_vec3() + 0.5) * self.settings.cell).collect();
        let (mut probe, around) = (Probe::<Breeze>::default(), Surroundings { geometry, wind: Some(self) });
        let found: Result<Vec<_>, _> = points.chunks(MAX_PROBED).map(|own| probe.sample(gpu, &around, own)).collect();
        probe.release(gpu);
        Ok(field(size, index, found?.into_iter().flatten()))
    }

    /// The root mean square of the divergence in the last step, per second, without the pressure and with it. What
    /// radiating emitters add is part of both. Waits for the device.
    ///
    /// # Errors
    /// `Setting` if `simulate` is false, and `Gpu` if the device cannot be read back.
    pub fn divergence(&self, gpu: &mut Gpu) -> Result<[f32; 2], Error> {
        let fluid = self.simulated()?;
        let (open, carried) = (Cells::read(gpu, fluid.obstacles.current())?, Cells::read(gpu, fluid.air.twin())?);
        // The last step's pressure is applied with the other forces, as a first guess.
        let unpushed = |at: USizeVec3| {
            let below =
                USizeVec3::AXES.map(|axis| at.checked_sub(axis).map_or(-carried.at(at).w, |own| carried.at(own).w));
            carried.at(at) + (carried.at(at).w - Vec3::from(below)).extend(0.0)
        };
        let before = Cells { values: places(carried.size).map(unpushed).collect(), size: carried.size };
        let measure = |air: Cells| {
            let outflow = |at| air.upper(at).dot(open.upper(at)) - air.at(at).truncate().dot(open.at(at).truncate());
            let squares: f64 = places(air.size - 1).map(|at| f64::from(outflow(at)).powi(2)).sum();
            (squares / (air.size - 1).element_product() as f64).sqrt() as f32 / self.settings.cell
        };
        Ok([before, Cells::read(gpu, fluid.air.current())?].map(measure))
    }
}
