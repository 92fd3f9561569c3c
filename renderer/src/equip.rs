//! Compiles, allocates and bakes what a planned frame needs, before it is recorded.

use diptych_assets::Light;
use diptych_hal::Gpu;

use crate::fog::FogPainter;
use crate::mesh::{Illumination, Purpose};
use crate::mirror::Mirror;
use crate::plan::Plan;
use crate::post::lens;
use crate::screen::subsurface;
use crate::shadow::Shadows;
use crate::{AmbientOcclusion, Reflections, Renderer, Result, Role, Scene};

const SIMPLER_MATERIAL: &str = "give models fewer maps and layers in `material`, or no skin or morphs";

impl Renderer {
    /// Makes whatever each feature that is in the world lacks for a frame.
    pub(crate) fn equip(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &Plan, sun: Option<Light>) -> Result<()> {
        let (regime, is_sketched) = (plan.lamps.regime, plan.mirrors.all().any(|mirror| mirror.is_sketch));
        let illumination = Illumination {
            uniforms: plan.lighting,
            regime,
            baked: scene.baked.cloned(),
            has_cuts: !self.meshes.cuts.is_empty(),
            soil: self.meshes.landscape.soil,
            sun,
            time: scene.time,
        };
        self.meshes.light(scene.instances, illumination, is_sketched);
        self.shadower.prepare(gpu, &mut self.meshes, plan)?;
        self.lamps.prepare(gpu, scene, &plan.lamps, &plan.lamp_shadows)?;
        self.bakes.prepare(gpu, scene.baked).map_err(|error| error.cured_by("bake with a lower `bake.size`"))?;
        self.occlusion.prepare(gpu, scene.capsules)?;
        plan.mask.iter().try_for_each(|own| self.mask.prepare(gpu, own, false))?;
        let on_screen = || [Purpose::Shade].into_iter().chain(regime.has_prepass().then_some(Purpose::Prepass));
        for purpose in
            on_screen().chain([Purpose::ShadeBack, Purpose::Core]).chain(plan.mirrors.all().map(Mirror::purpose))
        {
            let prepared = self.meshes.prepare(gpu, purpose, |draw| Some(plan.shadows_on(draw.role)));
            prepared.map_err(|error| error.cured_by(SIMPLER_MATERIAL))?;
        }
        let is_wide = |purpose| if purpose == Purpose::Prepass { regime.has_marks } else { regime.has_ledger };
        on_screen()
            .try_for_each(|purpose| self.carver.prepare(gpu, &mut self.depot, scene, purpose, is_wide(purpose)))?;
        if self.meshes.blends_by_depth() {
            self.meshes.prepare(gpu, Purpose::Prepass, |draw| draw.is_terrain().then_some(Shadows::NONE))?;
        }
        plan.mirrors.all().try_for_each(|_| self.mirrors.prepare(gpu))?;

        let on_ground = plan.shadows_on(Role::Scenery);
        for (purpose, is_culled) in
            plan.mirrors.all().map(|own| (own.purpose(), false)).chain(on_screen().map(|own| (own, true)))
        {
            self.meshes
                .prepare_groups(gpu, purpose, on_ground, is_culled)
                .map_err(|error| error.cured_by(SIMPLER_MATERIAL))?;
        }
        self.waters.is_hazy = plan.lighting.is_hazy();
        self.waters
            .prepare(gpu, scene, &plan.view, Purpose::Shade, on_ground)
            .map_err(|error| error.cured_by("remove `water`"))?;
        scene.ocean.iter().try_for_each(|own| self.ocean.prepare(gpu, own, on_ground, plan.mirrors.ocean.is_some()))?;
        self.clouds.prepare(gpu, scene)?;
        scene.snow_sheet().iter().try_for_each(|snow| self.snow.prepare(gpu, snow, Purpose::Shade, on_ground))?;
        if scene.fog.is_some() && self.fog.is_none() {
            self.fog = Some(FogPainter::new(gpu)?);
        }
        self.fog.iter_mut().zip(scene.fog).try_for_each(|(painter, fog)| painter.prepare(gpu, fog))?;
        scene.grass.iter().try_for_each(|own| self.grass.prepare(gpu, own, Purpose::Shade, on_ground))?;
        self.sprites.prepare(gpu, scene)?;
        self.puffs.prepare(gpu, &mut self.depot, scene, on_ground)?;
        self.meshes.prepare_foliage(gpu, regime, on_ground, plan.lighting.is_hazy())?;
        self.decals.prepare(gpu, &mut self.depot, scene.decals, scene.supplies)?;
        self.mister.prepare(gpu, &mut self.covers, regime, on_ground)?;
        Ok(self.backdrops.prepare(gpu, &self.meshes)?)
    }

    /// The same for those that are on the screen.
    pub(crate) fn equip_screen(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &Plan) -> Result<()> {
        let (covers, post) = (&mut self.covers, &plan.post);
        post.occlusion.iter().try_for_each(|_| AmbientOcclusion::prepare(gpu, covers))?;
        post.reflections.iter().try_for_each(|_| Reflections::prepare(gpu, covers))?;
        plan.scatters.then(|| subsurface::prepare(gpu, covers)).transpose()?;
        if let Some(stage) = &scene.treatment.after_light {
            stage.prepare(gpu, covers)?;
            self.meshes.prepare(gpu, Purpose::Hidden, |draw| {
                (stage.shows_hidden() && draw.shows_when_hidden()).then_some(Shadows::NONE)
            })?;
        }
        lens::prepare(gpu, covers, post, &self.environment.ambience.background)?;
        self.passes.prepare(gpu, &mut self.depot, scene)?;
        let finishing =
            self.finisher.prepare(gpu, scene, plan.development(scene, self.environment.ambience.background));
        finishing.map_err(|error| error.cured_by("give `post.exposure` a number, and remove `post.bloom`"))
    }
}
