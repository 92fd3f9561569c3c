//! Steps on to a later frame, drawing as little as it can.

use diptych_hal::Gpu;
use diptych_renderer::Renderer;
use diptych_sims::STEP;

use super::World;
use crate::{Error, Result};

/// A seek meters the exposure on every frame that is a multiple of this.
const METERING_INTERVAL: u32 = 6;
/// A seek lets the device fall no further behind than this many steps.
const STEPS_IN_FLIGHT: u32 = 64;
/// The most frames that a seek draws before its own.
pub(crate) const RUN_UP: u32 = 16;

impl World {
    /// Steps on to a frame, and draws only what temporal anti-aliasing needs of the last 16. Automatic exposure adapts on the way, from tiny
    /// pictures, and forgets what is drawn where a seek ends. To go back, use [`Checkpoints`](crate::Checkpoints).
    ///
    /// # Errors
    /// `Misuse` if the frame has passed, and those of [`step`](Self::step) and [`draw`](Self::draw).
    pub fn seek(&mut self, gpu: &mut Gpu, frame: u32) -> Result<()> {
        if frame < self.frame {
            return Err(Error::Misuse(format!("frame {frame} has passed: the world is at frame {}", self.frame)));
        }
        while self.frame < frame {
            self.approach(gpu, frame, (frame - self.frame) as f32 * STEP <= self.post.memory())?;
        }
        (self.is_sought, self.remainder) = (true, None);
        Ok(())
    }

    /// One step of a seek.
    pub(crate) fn approach(&mut self, gpu: &mut Gpu, goal: u32, meters: bool) -> Result<()> {
        let left = goal - self.frame;
        if meters && self.frame.is_multiple_of(METERING_INTERVAL) {
            self.is_sought = false;
            self.with_scene(gpu, Renderer::meter)?;
        }
        if left <= RUN_UP && (left <= self.post.run_up() || self.overrides().next().is_some()) {
            self.remainder = None;
            self.with_scene(gpu, |renderer, gpu, scene, size| {
                if left <= scene.post.run_up() { renderer.remember(gpu, scene, size) } else { Ok(()) }
            })?;
        }
        self.step(gpu)?;
        self.skipped =
            if self.skipped.is_empty() { self.frame } else { self.skipped.start }..self.frame + u32::from(left > 1);
        if self.frame.is_multiple_of(STEPS_IN_FLIGHT) { Ok(gpu.finish()?) } else { Ok(()) }
    }
}
