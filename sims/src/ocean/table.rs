//! A grid that is filled from the CPU, and is there only while it has something to hold.

use diptych_hal::{Gpu, Grid, GridDesc};
use glam::{UVec2, Vec3Swizzles};

use super::Ocean;
use crate::Error;

/// One of another size is made before the old one is freed, so that a failure leaves the old.
pub fn refill(gpu: &mut Gpu, grid: &mut Option<Grid>, name: &str, size: UVec2, values: &[f32]) -> Result<(), Error> {
    if let Some(fitting) = grid.filter(|own| own.size().xy() == size) {
        return Ok(gpu.write_grid(fitting, values)?);
    }
    let fresh = (!values.is_empty()).then(|| {
        gpu.all_or_nothing::<_, Error>(|gpu| {
            let fresh = gpu.create_grid(name, GridDesc::d2(Ocean::STATE.format(), size))?;
            gpu.write_grid(fresh, values)?;
            Ok(fresh)
        })
    });
    std::mem::replace(grid, fresh.transpose()?).into_iter().for_each(|old| gpu.destroy_texture(old));
    Ok(())
}
