//! Readbacks that arrive a fixed number of steps after they were asked for, so that no result depends on timing.

use std::collections::VecDeque;

use diptych_assets::Scratch;
use diptych_hal::{Gpu, Grid, ReadSource, Readback};

use crate::Error;

/// The number of steps between asking the device a question and using its answer.
pub const READBACK_STEPS: u32 = 3;

/// Readbacks under way, each with the step that it describes and a note.
pub(crate) struct Delayed<T>(VecDeque<(u32, Readback, T)>);

/// The step that it describes, its cells, and what was asked with it.
type Answer<T> = (u32, Scratch<[f32; 4]>, T);

impl<T> Default for Delayed<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Delayed<T> {
    /// Asks for a 2D grid of FP32.
    pub fn ask(&mut self, gpu: &mut Gpu, step: u32, grid: Grid, note: T) -> Result<(), Error> {
        self.0.push_back((step, gpu.start_readback(ReadSource::Texture(grid.into(), 0))?, note));
        Ok(())
    }

    /// What is due at a step. It waits only if the device is further behind than that.
    pub fn due(&mut self, gpu: &mut Gpu, step: u32) -> Result<Option<Answer<T>>, Error> {
        let due = self.0.pop_front_if(|(asked, ..)| step.wrapping_sub(*asked) >= READBACK_STEPS);
        let Some((asked, readback, note)) = due else { return Ok(None) };
        let mut bytes = Scratch::<u8>::default();
        gpu.append_readback(readback, &mut bytes)?;
        Ok(Some((asked, bytes.chunks_exact(16).map(bytemuck::pod_read_unaligned).collect(), note)))
    }

    pub fn forget(&mut self, gpu: &mut Gpu) {
        self.0.drain(..).for_each(|(_, readback, _)| _ = gpu.wait_readback(readback));
    }
}
