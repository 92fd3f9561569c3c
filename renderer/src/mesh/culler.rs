//! Finds what the camera and the sun need not draw in a frame.

use diptych_hal::{Gpu, PassRecorder};
use glam::UVec2;

use super::groups::{Drawing, Viewer};
use super::{Draw, Meshes, Purpose, Stage};
use crate::culling::{Pyramid, Raster, Sieve};
use crate::shadow::ShadowPlan;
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

/// What is drawn into one cell of an atlas of shadows.
#[derive(Clone, Copy)]
pub(crate) struct Casting {
    pub sight: Sight,
    /// Whether the mask of the sun's receivers holds for it.
    pub is_masked: bool,
    pub has_groups: bool,
    /// Whether groups leave their levels of detail aside.
    pub is_finest: bool,
}

impl Meshes {
    pub(super) fn culls_on_device(&self, gpu: &Gpu) -> bool {
        gpu.capabilities().multi_draw && !self.groups.probes_each(self.lighting.as_ref())
    }

    /// `sun` is the plan of the maps that are drawn in this frame, and whether only what the camera sees takes shadows from them.
    pub fn cull(
        &mut self,
        gpu: &mut Gpu,
        culling: &Culling,
        view: &View,
        size: UVec2,
        sun: Option<(&ShadowPlan, bool)>,
    ) -> Result<()> {
        let is_indirect = self.culls_on_device(gpu);
        let Self { culler, groups, models, .. } = self;
        let (gauge, sight) = (self.draws.gauge, |own: &View| if culling.frustum { own.sight() } else { Sight::ALL });
        let one_map = sun.map(|own| own.0).filter(|own| own.cascades.is_none());
        culler.sights = [Some(sight(view)), one_map.map(|own| sight(&View::through(own.fit.world_to_clip)))];
        (culler.has_pyramids, culler.is_indirect) = ([false; 2], is_indirect && !groups.is_empty());
        if groups.is_empty() {
            return Ok(());
        }
        groups.enter_cell(models, view, &gauge, culling.cell);
        let ([screen, receivers], seen) = (&mut culler.pyramids, view.sight());
        let masked = sun.filter(|own| own.1 && culling.receivers).map(|own| &own.0.fit);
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
            let is_picky = !self.names.is_empty() || !self.cuts.is_empty() || self.landscape.has_several();
            let is_itemised = is_picky || groups.takes_lamps(Purpose::Shade, self.lighting.as_ref());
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

    /// Draws the casters that are wanted.
    pub fn cast(&mut self, pass: &mut PassRecorder, casting: Casting, wanted: impl Fn(&Draw) -> bool) {
        let (culler, Casting { sight, is_finest, .. }) = (std::mem::take(&mut self.culler), casting);
        let pyramid = (casting.is_masked && culler.has_pyramids[1]).then_some(&culler.pyramids[1]);
        let sieve = Sieve { sight, pyramid };
        self.draw(pass, Purpose::Shadow, |draw| draw.casts_shadow && wanted(draw) && sieve.passes(&draw.bounds));
        if casting.has_groups {
            self.draw_groups(pass, &Drawing { is_finest, ..Drawing::new(Purpose::Shadow, sieve) });
        }
        self.culler = culler;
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
