//! Keeps automatic exposure up with moments that are not drawn, and saves and restores it.

use diptych_hal::Gpu;
use glam::UVec2;

use super::{Adaptation, Exposure, Metered};
use crate::plan::Occasion;
use crate::{Detail, Output, Renderer, Result, Scene};

/// The height of the picture when only the exposure is wanted.
const METERING_HEIGHT: u32 = 48;

impl Renderer {
    /// Lets automatic exposure adapt to a moment that is not drawn, from a tiny picture with the shape of `size` in
    /// pixels.
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw), if the exposure is automatic.
    pub fn meter(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<()> {
        if scene.post.exposure == Exposure::Auto { self.glance(gpu, scene, size).map(drop) } else { Ok(()) }
    }

    pub(crate) fn glance(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<Metered> {
        let small = (size.saturating_mul(UVec2::splat(METERING_HEIGHT)) / size.y.max(METERING_HEIGHT)).max(UVec2::ONE);
        // It must show what the real picture does, however small that is in it.
        let share = small.y as f32 / size.y.max(1) as f32;
        let scene = &Scene {
            detail: Detail {
                error: scene.detail.error * share,
                smallest: scene.detail.smallest * share,
                ..scene.detail
            },
            ..*scene
        };
        let plan = self.plan(gpu, scene, small, Occasion::Glance, Output::Display)?;
        let mut frame = gpu.frame();
        let light = self.shade(&mut frame, scene, &plan, self.finisher.metered(scene).map(|own| own.0)).color;
        let metered = self.finisher.expose(&mut frame, scene, light, plan.lighting.pre_exposure);
        self.submit(frame).map(|()| metered)
    }

    /// What automatic exposure has adapted to, if it has begun. Waits for the device.
    ///
    /// # Errors
    /// [`Error::Gpu`](crate::Error::Gpu) if the exposure cannot be read back, as when the device is lost.
    pub fn adaptation(&self, gpu: &mut Gpu) -> Result<Option<Adaptation>> {
        Ok(self.finisher.adaptation(gpu)?)
    }

    /// Makes automatic exposure go on from a saved state, or with `None` start afresh.
    ///
    /// # Errors
    /// [`Error::Gpu`](crate::Error::Gpu) if the device refuses the meter's kernels or its texel.
    pub fn set_adaptation(&mut self, gpu: &mut Gpu, adaptation: Option<Adaptation>) -> Result<()> {
        Ok(self.finisher.set_adaptation(gpu, adaptation)?)
    }
}
