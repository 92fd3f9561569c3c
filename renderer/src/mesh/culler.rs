//! Finds what the camera and the sun need not draw in a frame.

use diptych_hal::{Gpu, PassRecorder};
use glam::UVec2;

use super::groups::{Drawing, Viewer};
use super::{Draw, Meshes, Purpose, Stage};
use crate::culling::{Pyramid, Raster, Sieve};
use crate::shadow::ShadowFit;
use crate::view::{Sight, View};
use crate::{Culling, Result};

/// The tests of each [`Viewer`].
#[derive(Default)]
pub struct Culler {
    raster: Raster,
    sights: [Option<Sight>; 2],
    pyramids: [Pyramid; 2],
    has_pyramids: [bool; 2],
    pub is_indirect: bool,
}

impl Culler {
    fn sieve(&self, viewer: Viewer) -> Option<Sieve<'_>> {
        let index = viewer as usize;
        Some(Sieve { sight: self.sights[index]?, pyramid: self.has_pyramids[index].then_some(&self.pyramids[index]) })
    }
}

impl Meshes {
    /// `sun` is the map that is drawn in this frame, and whether only what the camera sees takes shadows from it.
    pub fn cull(
        &mut self,
        gpu: &mut Gpu,
        culling: &Culling,
        view: &View,
        size: UVec2,
        sun: Option<(&ShadowFit, bool)>,
    ) -> Result<()> {
        let Self { culler, groups, models, .. } = self;
        let (gauge, sight) = (self.draws.gauge, |own: &View| if culling.frustum { own.sight() } else { Sight::ALL });
        culler.sights = [Some(sight(view)), sun.map(|own| sight(&View::through(own.0.world_to_clip)))];
        (culler.has_pyramids, culler.is_indirect) = ([false; 2], gpu.capabilities().multi_draw && !groups.is_empty());
        if groups.is_empty() {
            return Ok(());
        }
        groups.enter_cell(models, view, &gauge, culling.cell);
        let ([screen, receivers], seen) = (&mut culler.pyramids, view.sight());
        let masked = sun.filter(|own| own.1 && culling.receivers).map(|own| own.0);
        let walls =
            groups.walls(models, &gauge, if culling.occlusion || masked.is_some() { &seen } else { &Sight::NONE });
        culler.has_pyramids = [culling.occlusion && walls.len() > 0, masked.is_some()];
        if culler.has_pyramids != [false; 2] {
            culler.raster.draw(walls, view.world_to_clip, size, screen);
            masked.into_iter().for_each(|fit| receivers.mask_receivers(screen, view, fit));
        } else {
            drop(walls);
        }
        if culler.is_indirect {
            let is_itemised = !self.names.is_empty() || groups.takes_lamps(Purpose::Shade, self.lighting.as_ref());
            groups.plan_dispatch(
                gpu,
                [Viewer::Camera, Viewer::Sun].map(|own| culler.sieve(own)),
                gauge,
                is_itemised,
            )?;
        }
        Ok(())
    }

    /// Shades all that is opaque and that the camera sees.
    pub fn shade_opaque(&mut self, pass: &mut PassRecorder) {
        self.draw_for(pass, Viewer::Camera, Purpose::Shade, |draw| draw.variant.stage() == Stage::Opaque);
    }

    /// Draws the groups, and the other draws that are wanted, less what a viewer does not need.
    pub fn draw_for(
        &mut self,
        pass: &mut PassRecorder,
        viewer: Viewer,
        purpose: Purpose,
        wanted: impl Fn(&Draw) -> bool,
    ) {
        let culler = std::mem::take(&mut self.culler);
        if let Some(sieve) = culler.sieve(viewer) {
            self.draw(pass, purpose, |draw| wanted(draw) && sieve.passes(&draw.bounds));
            self.culler.is_indirect = culler.is_indirect;
            self.draw_groups(pass, &Drawing { viewer: Some(viewer), ..Drawing::new(purpose, sieve) });
        }
        self.culler = culler;
    }
}
