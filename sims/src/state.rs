//! What all simulations on a device have in common.

use diptych_assets::Field;
use diptych_hal::{Format, Gpu, Grid, GridDesc};

use crate::Error;

/// A simulation's state, to look at, save and restore.
pub trait Simulation {
    /// The dotted name that its passes, grids and fields start with.
    fn path(&self) -> &str;

    /// The grids that hold its state after the last step, each with a name of its own.
    fn grids(&self) -> Vec<(&'static str, Grid)>;

    /// The part of its state that is not in its [`grids`](Self::grids), as words to save.
    fn counters(&self) -> Vec<u32> {
        Vec::new()
    }

    /// Takes over what [`counters`](Self::counters) gave.
    fn set_counters(&mut self, _counters: &[u32]) {}

    /// The names of what [`field`](Self::field) can read.
    fn fields(&self) -> &'static [&'static str];

    /// The field at an index of [`fields`](Self::fields), in world units. Waits for the device.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read back, and `Setting` for a wind that is not simulated.
    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error>;

    /// The format that its fields are kept in, which says how closely two devices can agree on them.
    fn stored_as(&self) -> Format {
        Format::Rgba32f
    }
}

/// A grid, and its twin for the next step to write.
pub(crate) struct Twins([Grid; 2]);

impl Twins {
    /// `size_key` is the setting that makes them smaller.
    pub fn new(gpu: &mut Gpu, path: &str, desc: GridDesc, size_key: &str) -> Result<Self, Error> {
        let mut grid =
            || gpu.create_grid(path, desc).map_err(|error| error.cured_by(format_args!("lower `{path}.{size_key}`")));
        Ok(Self([grid()?, grid()?]))
    }

    pub fn current(&self) -> Grid {
        self.0[0]
    }

    /// The one that is not current.
    pub fn twin(&self) -> Grid {
        self.0[1]
    }

    /// The one to read and the one to write, which is then current.
    pub fn turn(&mut self) -> [Grid; 2] {
        self.0.reverse();
        [self.0[1], self.0[0]]
    }

    /// One channel as `[z, x, 1]`.
    pub fn channel(&self, gpu: &mut Gpu, channel: usize) -> Result<Field, Error> {
        let (size, channels) = (self.current().size(), self.current().kind().format().channels());
        let values = gpu.read_grid(self.current())?.into_iter().skip(channel).step_by(channels).collect();
        Ok(Field { shape: vec![size.y as usize, size.x as usize, 1], values })
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_iter().for_each(|grid| gpu.destroy_texture(grid));
    }
}
