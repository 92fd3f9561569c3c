//! What is decided, compiled and baked before a frame is recorded.

use diptych_assets::{Light, Mobility, Scratch, setting};
use diptych_hal::Gpu;
use glam::{UVec2, Vec3};

use crate::custom::UserPasses;
use crate::fog::FogPainter;
use crate::light::{LampPlan, Lighting, Regime};
use crate::memory::Recall;
use crate::mesh::{Illumination, Purpose};
use crate::mirror::Mirror;
use crate::mist::Fogs;
use crate::post::{Development, lens};
use crate::screen::subsurface;
use crate::shadow::{CascadePlan, LampShadows, MaskPlan, ShadowPlan, Shadows};
use crate::sky::SkyPlan;
use crate::view::{self, Sight, View};
use crate::{
    AmbientOcclusion, Antialias, Background, Culling, Output, PassPoint, Post, Quality, Reflections, Renderer, Result,
    Role, Scene, ShadowFilter, Sun, UserPass, clouds, grass, ocean, puddles, snow, water,
};

const SIMPLER_MATERIAL: &str = "give models fewer maps and layers in `material`, or no skin or morphs";

/// The height of the picture and the side of the shadow maps when only the exposure is wanted.
pub(crate) const METERING_HEIGHT: u32 = 48;
const METERING_SHADOW_SIZE: u32 = 256;

/// Why a frame is planned.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    /// It is one of a sequence, which the next follows on from.
    Picture,
    /// It stands alone, or is not drawn at all.
    Aside,
    /// It is a tiny picture for the exposure, and leaves alone what is kept for the real one.
    Glance,
}

pub(crate) struct Plan {
    /// As the scene's quality leaves it.
    pub post: Post,
    pub recall: Recall,
    pub scatters: bool,
    pub size: UVec2,
    pub view: View,
    /// The view's own, then those of its mirrors.
    pub sights: Scratch<Sight>,
    pub water_mirrors: Scratch<Option<Mirror>>,
    pub puddle_mirror: Option<Mirror>,
    pub ocean_mirror: Option<Mirror>,
    pub sky: Option<SkyPlan>,
    pub toward_sun: Vec3,
    pub shadows: Option<ShadowPlan>,
    pub has_sun_function: bool,
    pub lighting: Lighting,
    pub lamps: LampPlan,
    pub lamp_shadows: LampShadows,
    pub mask: Option<MaskPlan>,
}

impl Plan {
    pub fn cascades(&self) -> Option<&CascadePlan> {
        self.shadows.as_ref()?.cascades.as_ref()
    }

    pub fn development<'a>(&'a self, scene: &Scene<'a>, background: Background, output: Output) -> Development<'a> {
        let smooths = self.post.antialias != Antialias::None && self.recall.age == 0;
        Development { post: &self.post, grades: &scene.treatment.grades, background, output, smooths }
    }

    fn shadows_on(&self, role: Role) -> Shadows {
        Shadows { maps: ShadowPlan::taken_by(self.shadows.as_ref(), role), has_function: self.has_sun_function }
    }

    fn mirrors(&self) -> impl Iterator<Item = &Mirror> {
        self.water_mirrors.iter().flatten().chain(&self.puddle_mirror).chain(&self.ocean_mirror)
    }
}

impl Renderer {
    /// Lists the draws, and returns the view with the least and greatest distance of anything in it.
    pub(crate) fn gather(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<(View, [f32; 2])> {
        scene.validate()?;
        setting::each_within("size", size.to_array(), 1..=gpu.capabilities().texture_side)?;
        self.depot.forget_unused(gpu);
        self.meshes
            .gather(gpu, &mut self.depot, scene, size)
            .map_err(|error| error.cured_by("give static models fewer copies"))?;
        let waters = scene.waters.iter().map(|water| water::reach(water.settings()));
        let boxes = self
            .meshes
            .draws()
            .map(|draw| draw.core)
            .chain(self.meshes.static_bounds())
            .chain(waters)
            .chain(scene.snow_sheet().map(|own| snow::reach(own.settings())))
            .chain(scene.ocean.map(|own| ocean::reach(own, scene.camera.position)))
            .chain(clouds::reach(scene))
            .chain(scene.grass.and_then(grass::reach));
        let distances = view::distances(scene.camera.position, boxes);
        Ok((View::of(scene.camera, size, distances), distances))
    }

    pub(crate) fn plan(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        size: UVec2,
        occasion: Occasion,
        output: Output,
    ) -> Result<Plan> {
        let ((mut view, _), post) = (self.gather(gpu, scene, size)?, scene.quality.post(scene.post));
        let is_glance = occasion == Occasion::Glance;
        let largest_shadow = if is_glance { METERING_SHADOW_SIZE } else { u32::MAX };
        if !is_glance {
            self.memory.prepare(gpu, &post, size)?;
        }
        let mut recall = if occasion == Occasion::Picture {
            self.memory.note(scene, &post, size, &mut view)
        } else {
            Recall::none(&view)
        };
        let water_mirrors: Scratch<_> = scene.waters.iter().map(|own| water::mirror(scene, own, &view, size)).collect();
        let puddle_mirror = scene.puddles.map(|own| puddles::mirror(own.settings(), scene.quality, &view, size));
        let ocean_mirror = ocean::mirror(scene, &view, size);
        let mirrored =
            water_mirrors.iter().flatten().chain(&puddle_mirror).chain(&ocean_mirror).filter_map(Mirror::sight);
        let sights: Scratch<_> = [view.sight()].into_iter().chain(mirrored).collect();

        let sky = self.sky.plan(gpu, scene, &self.surroundings)?;
        // A sky's light has the scene's changes to the sun in it already.
        let (ambience, sun) = match sky.as_ref().and_then(|own| own.ambience.as_ref()) {
            Some(own) => (own, own.sun(None)),
            None => (&self.surroundings.ambience, self.surroundings.ambience.sun(scene.sun)),
        };
        let (plain, longest) = (Sun::default(), scene.quality.longest_side());
        let given = scene.sun.unwrap_or(&plain);
        let changes = Sun { shadow_size: given.shadow_size.min(longest), function: None, ..*given };
        let sun = sun.map(|own| Light { intensity: own.intensity * scene.lighting.rig.gains()[0], ..own });
        let sun =
            sun.filter(|own| own.intensity > 0.0 && (scene.baked.is_none() || changes.mobility != Mobility::Static));
        let shadows = sun.filter(|_| changes.shadows).and_then(|sun| match CascadePlan::wanted(scene, &changes) {
            Some(_) => {
                let side = changes.shadow_size.min(largest_shadow);
                CascadePlan::new(scene, &changes, sun.direction, &view, side, &self.meshes).map(ShadowPlan::from)
            }
            None => {
                ShadowPlan::new(&changes, sun.direction, scene.camera, size, longest.min(largest_shadow), &self.meshes)
            }
        });
        let mut lighting = Lighting::new(scene, ambience, sun, shadows.as_ref(), &sights);
        lighting.puddles = scene.puddles.map(|own| puddles::reading(own.settings())).unwrap_or_default();
        let toward_sun = sun.map_or(Vec3::Y, |sun| -sun.direction);

        let mut lamps = LampPlan::new(scene, sun.as_ref(), lighting.pre_exposure);
        let lamp_shadows =
            LampShadows::new(&lamps, scene.lighting.atlas_size.min(longest.saturating_mul(2)), &view, &sights);
        let cascades = shadows.as_ref().and_then(|own| own.cascades.as_ref());
        let (passes, scatters) = (&scene.treatment.passes, scene.quality != Quality::Low && self.meshes.scatters());
        let masks_by_hand = UserPasses::any_at(passes, PassPoint::BeforeLight);
        let has_mask = post.occlusion.is_some()
            || masks_by_hand
            || cascades.is_some()
            || !scene.capsules.is_empty()
            || lamps.regime.has_volumes() && lamps.regime.has_shadows;
        let mask = has_mask.then(|| MaskPlan {
            sun: cascades.map(|own| (own.distance, own.settings.filter == ShadowFilter::Penumbrae)),
            spots: lamp_shadows.masked(),
            has_leaves: self.meshes.has_leaves(),
        });
        let has_rooms = scene.baked.is_some_and(|own| !own.reflections.is_empty());
        let has_ledger = scatters
            || post.reflections.is_some()
            || scene.treatment.after_light.is_some()
            || passes.values().any(UserPass::reads_ledger);
        let (is_baked, has_decals, fogs) = (scene.baked.is_some(), !scene.decals.is_empty(), Fogs::of(scene.treatment));
        let has_marks = has_ledger
            || has_decals
            || masks_by_hand
            || post.follows_motion()
            || !is_baked && self.meshes.has_foliage();
        lamps.regime =
            Regime { has_mask, is_baked, has_rooms, has_marks, has_ledger, has_decals, fogs, ..lamps.regime };
        if has_marks {
            self.meshes.trace(scene.instances, self.memory.earlier().filter(|_| occasion == Occasion::Picture));
        }
        if occasion == Occasion::Picture {
            recall.gain = self.memory.expose(lighting.pre_exposure);
        }
        let has_sun_function = sun.is_some() && given.function.is_some();
        let plan = Plan {
            post,
            recall,
            scatters,
            size,
            view,
            sights,
            water_mirrors,
            puddle_mirror,
            ocean_mirror,
            sky,
            toward_sun,
            shadows,
            has_sun_function,
            lighting,
            lamps,
            lamp_shadows,
            mask,
        };
        self.equip(gpu, scene, &plan, sun)?;
        self.equip_screen(gpu, scene, &plan, output)?;
        for streaming in scene.streaming.iter().filter(|_| !is_glance) {
            self.meshes
                .stream(gpu, streaming, scene.is_hurried)
                .map_err(|error| error.cured_by("lower `streaming.budget_mb`"))?;
        }
        // Mirrors show other receivers, and snow and the air are lit all over.
        let sun = plan
            .shadows
            .as_ref()
            .filter(|own| own.live().is_some())
            .map(|own| (own, plan.sights.len() == 1 && scene.snow_sheet().is_none() && !fogs.cells));
        let culling = Culling { cell: if is_glance { 0.0 } else { scene.culling.cell }, ..scene.culling };
        // A wall that may be cut hides nothing for sure.
        let culling =
            if self.meshes.cuts.is_empty() { culling } else { Culling { frustum: culling.frustum, ..Culling::OFF } };
        self.meshes.cull(gpu, &culling, &view, size, sun)?;
        Ok(plan)
    }

    /// Makes whatever each feature that is in the world lacks for a frame.
    fn equip(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &Plan, sun: Option<Light>) -> Result<()> {
        let (regime, is_sketched) = (plan.lamps.regime, plan.mirrors().any(|mirror| mirror.is_sketch));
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
        for purpose in on_screen().chain([Purpose::ShadeBack, Purpose::Core]).chain(plan.mirrors().map(Mirror::purpose))
        {
            let prepared = self.meshes.prepare(gpu, purpose, |draw| Some(plan.shadows_on(draw.role)));
            prepared.map_err(|error| error.cured_by(SIMPLER_MATERIAL))?;
        }
        let is_wide = |purpose| if purpose == Purpose::Prepass { regime.has_marks } else { regime.has_ledger };
        on_screen().try_for_each(|purpose| self.carver.prepare(gpu, scene, purpose, is_wide(purpose)))?;
        if self.meshes.blends_by_depth() {
            self.meshes.prepare(gpu, Purpose::Prepass, |draw| draw.is_terrain().then_some(Shadows::NONE))?;
        }
        plan.mirrors().try_for_each(|_| self.mirrors.prepare(gpu))?;

        let on_ground = plan.shadows_on(Role::Scenery);
        for (purpose, is_culled) in
            plan.mirrors().map(|own| (own.purpose(), false)).chain(on_screen().map(|own| (own, true)))
        {
            self.meshes
                .prepare_groups(gpu, purpose, on_ground, is_culled)
                .map_err(|error| error.cured_by(SIMPLER_MATERIAL))?;
        }
        self.waters.is_hazy = plan.lighting.is_hazy();
        self.waters
            .prepare(gpu, scene, &plan.view, Purpose::Shade, on_ground)
            .map_err(|error| error.cured_by("remove `water`"))?;
        scene.ocean.iter().try_for_each(|own| self.ocean.prepare(gpu, own, on_ground, plan.ocean_mirror.is_some()))?;
        self.clouds.prepare(gpu, scene)?;
        scene.snow_sheet().iter().try_for_each(|snow| self.snow.prepare(gpu, snow, Purpose::Shade, on_ground))?;
        if scene.fog.is_some() && self.fog.is_none() {
            self.fog = Some(FogPainter::new(gpu)?);
        }
        self.fog.iter_mut().zip(scene.fog).try_for_each(|(painter, fog)| painter.prepare(gpu, fog))?;
        scene.grass.iter().try_for_each(|own| self.grass.prepare(gpu, own, Purpose::Shade, on_ground))?;
        self.sprites.prepare(gpu, scene)?;
        self.puffs.prepare(gpu, scene, on_ground)?;
        self.meshes.prepare_foliage(gpu, regime, on_ground, plan.lighting.is_hazy())?;
        self.decals.prepare(gpu, &mut self.depot, scene.decals, scene.supplies)?;
        self.mister.prepare(gpu, &mut self.covers, regime, on_ground)?;
        Ok(self.backdrops.prepare(gpu, &self.meshes)?)
    }

    /// The same for those that are on the screen.
    fn equip_screen(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &Plan, output: Output) -> Result<()> {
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
        lens::prepare(gpu, covers, post, &self.surroundings.ambience.background)?;
        self.passes.prepare(gpu, &mut self.depot, scene)?;
        let finishing =
            self.finisher.prepare(gpu, scene, plan.development(scene, self.surroundings.ambience.background, output));
        finishing.map_err(|error| error.cured_by("give `post.exposure` a number, and remove `post.bloom`"))
    }
}
