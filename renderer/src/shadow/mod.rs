//! Shadows. The sun has one map a frame; or cascades and a mask on the screen; or, on a stage, a baked map with a mask and
//! silhouettes for the fighters. Other lights share an atlas.

mod capsules;
mod cascades;
mod copy;
mod fit;
mod lamp_atlas;
mod mask;
mod plan;
mod reading;
mod screen;
mod settings;
mod silhouette;
mod sun_atlas;

pub(crate) use capsules::Occlusion;
pub use capsules::{CapsuleBody, CapsuleLook, MAX_CAPSULES};
pub use cascades::MAX_OBJECT_MAPS;
pub(crate) use cascades::{CascadePlan, SunMap, SunMaps};
use copy::Copier;
use diptych_assets::setting;
use diptych_hal::{BufferSlice, Format, Frame, Gpu, Texture, TextureDesc};
pub(crate) use fit::ShadowFit;
use glam::Mat4;
use lamp_atlas::LampAtlas;
pub(crate) use lamp_atlas::LampShadows;
pub use lamp_atlas::MAX_SHADOWED_LIGHTS;
use mask::Masker;
pub(crate) use plan::ShadowPlan;
use plan::is_baked;
pub(crate) use reading::{Maps, Shadows};
pub(crate) use screen::{MASK, MaskPlan, ScreenMask};
pub use settings::{Cascades, Closeup, Role, ShadowFilter, StageShadows};
use silhouette::Silhouetter;
use sun_atlas::SunAtlas;

use crate::Result;
use crate::culling::Sieve;
use crate::mesh::{Draw, Drawing, Meshes, Purpose, Viewer};
use crate::plan::Plan;
use crate::view::{Sight, View};

/// One frame's maps, on the device.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShadowMaps {
    pub map: Option<Texture>,
    pub mask: Option<Texture>,
    pub silhouettes: Option<Texture>,
    pub cascades: Option<BufferSlice>,
    /// The other lights' atlas.
    pub lamps: Option<Texture>,
}

struct BakedMap {
    map: Texture,
    size: u32,
    /// What it was drawn of and from, once it has been.
    holds: Option<(u64, Mat4)>,
}

/// Each part is made when a scene first needs it.
#[derive(Default)]
pub(crate) struct Shadower {
    baked: Option<BakedMap>,
    tools: Option<(Masker, Silhouetter)>,
    copier: Option<Copier>,
    sun_atlas: SunAtlas,
    lamp_atlas: LampAtlas,
}

impl Shadower {
    /// Also bakes a stage's shadows, if they have changed.
    pub fn prepare(&mut self, gpu: &mut Gpu, meshes: &mut Meshes, plan: &Plan) -> Result<()> {
        if let Some(own) = &plan.shadows {
            self.prepare_sun(gpu, meshes, own).map_err(|error| error.cured_by("set `sun.shadows = false`"))?;
        }
        if plan.cascades().is_none() && !plan.lamps.regime.has_shadows {
            return Ok(());
        }
        meshes.prepare(gpu, Purpose::Shadow, |draw| draw.casts_shadow.then_some(Shadows::NONE))?;
        meshes.prepare_groups(gpu, Purpose::Shadow, Shadows::NONE, false)?;
        if self.copier.is_none() {
            self.copier = Some(Copier::new(gpu)?);
        }
        if plan.lamps.regime.has_shadows {
            self.lamp_atlas.prepare(gpu, plan.lamp_shadows.side)?;
        }
        Ok(())
    }

    fn prepare_sun(&mut self, gpu: &mut Gpu, meshes: &mut Meshes, plan: &ShadowPlan) -> Result<()> {
        if let Some(cascades) = &plan.cascades {
            let sides = 16..=gpu.capabilities().texture_side / 2;
            setting::within("shadow_size", plan.fit.size, sides).map_err(|error| error.under(&["sun"]))?;
            return Ok(self.sun_atlas.prepare(gpu, cascades)?);
        }
        let sides = 16..=gpu.capabilities().texture_side;
        setting::within("shadow_size", plan.fit.size, sides.clone()).map_err(|error| error.under(&["sun"]))?;
        let takes_none = |wanted: bool| wanted.then_some(Shadows::NONE);
        meshes.prepare(gpu, Purpose::Shadow, |draw| takes_none(draw.casts_shadow))?;
        meshes.prepare_groups(gpu, Purpose::Shadow, Shadows::NONE, plan.live().is_some())?;
        if let Some(fighters) = &plan.fighters {
            setting::within("depth_size", fighters.depth.size, sides)
                .map_err(|error| error.under(&["sun", "stage"]))?;
            meshes.prepare(gpu, Purpose::Silhouette, |draw| {
                takes_none(draw.casts_shadow && draw.role == Role::Fighter)
            })?;
            meshes.prepare(gpu, Purpose::Receive, |draw| takes_none(draw.role != Role::Scenery))?;
            if self.tools.is_none() {
                self.tools = Some((Masker::new(gpu)?, Silhouetter::new(gpu)?));
            }
        }
        if let Some(outgrown) = self.baked.take_if(|baked| baked.size != plan.fit.size || plan.scenery.is_none()) {
            gpu.destroy_texture(outgrown.map);
        }
        plan.scenery.map_or(Ok(()), |scenery| self.bake(gpu, meshes, &plan.fit, scenery))
    }

    fn bake(&mut self, gpu: &mut Gpu, meshes: &mut Meshes, fit: &ShadowFit, scenery: u64) -> Result<()> {
        let baked = match &mut self.baked {
            Some(baked) => baked,
            room => {
                let map = gpu.create_texture("baked shadows", TextureDesc::target(Format::Depth32f, [fit.size; 2]));
                room.insert(BakedMap {
                    map: map.map_err(|error| error.cured_by("lower `sun.shadow_size`"))?,
                    size: fit.size,
                    holds: None,
                })
            }
        };
        if baked.holds != Some((scenery, fit.world_to_clip)) {
            let mut frame = gpu.frame();
            meshes.upload(&mut frame);
            let (mut pass, covered) = fit.begin(&mut frame, "shadow.bake", baked.map);
            meshes.draw(&mut pass, Purpose::Shadow, |draw| is_baked(draw) && covered.sees(&draw.bounds));
            meshes.draw_groups(
                &mut pass,
                &Drawing { is_finest: true, ..Drawing::new(Purpose::Shadow, Sieve::of(covered)) },
            );
            frame.submit()?;
            baked.holds = Some((scenery, fit.world_to_clip));
        }
        Ok(())
    }

    /// Draws all of a frame's depth maps.
    pub fn draw(&mut self, frame: &mut Frame, meshes: &mut Meshes, plan: &Plan) -> ShadowMaps {
        let sun = match (plan.cascades().zip(self.copier), &plan.shadows) {
            (Some((own, copier)), _) => ShadowMaps {
                map: Some(self.sun_atlas.draw(frame, meshes, own, copier, &plan.sights)),
                cascades: Some(frame.uniforms(&own.uniforms(plan.lamps.projector))),
                ..ShadowMaps::default()
            },
            (None, Some(own)) => self.draw_one(frame, meshes, own, &plan.view, &plan.sights),
            (None, None) => ShadowMaps::default(),
        };
        let copier = self.copier.filter(|_| plan.lamps.regime.has_shadows);
        let lamps = copier.and_then(|own| self.lamp_atlas.draw(frame, meshes, (&plan.lamp_shadows, &plan.lamps), own));
        ShadowMaps { lamps, ..sun }
    }

    /// After a frame that was refused.
    pub fn forget(&mut self) {
        self.sun_atlas.forget();
        self.lamp_atlas.forget();
    }

    fn draw_one(
        &self,
        frame: &mut Frame,
        meshes: &mut Meshes,
        plan: &ShadowPlan,
        view: &View,
        sights: &[Sight],
    ) -> ShadowMaps {
        let map = self.baked.as_ref().map(|baked| baked.map).unwrap_or_else(|| {
            let map = frame.transient(Format::Depth32f, [plan.fit.size; 2]);
            let is_felt = |draw: &Draw| sights.iter().any(|sight| sight.sees_along(&draw.bounds, plan.fit.direction));
            let (mut pass, _) = plan.fit.begin(frame, "shadow.map", map);
            meshes.draw_for(&mut pass, Viewer::Sun, Purpose::Shadow, |draw| draw.casts_shadow && is_felt(draw));
            map
        });
        let (mask, silhouettes) = plan
            .fighters
            .as_ref()
            .zip(self.tools.as_ref())
            .map(|(own, (masker, silhouetter))| {
                (
                    masker.draw(frame, meshes, &own.depth, view, own.picture, own.blur),
                    silhouetter.draw(frame, meshes, &own.silhouettes),
                )
            })
            .unzip();
        ShadowMaps { map: Some(map), mask, silhouettes, ..ShadowMaps::default() }
    }

    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.sun_atlas.destroy(gpu);
        self.lamp_atlas.destroy(gpu);
        self.copier.into_iter().for_each(|own| own.destroy(gpu));
        self.baked.into_iter().for_each(|baked| gpu.destroy_texture(baked.map));
        if let Some((masker, silhouetter)) = self.tools {
            masker.destroy(gpu);
            silhouetter.destroy(gpu);
        }
    }
}
