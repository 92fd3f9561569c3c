//! What is decided before a frame is recorded.

use diptych_assets::{Light, Mobility, Scratch, setting};
use diptych_hal::Gpu;
use glam::{UVec2, Vec3};

use crate::custom::UserPasses;
use crate::environment::Ambience;
use crate::light::{LampPlan, Lighting, Regime};
use crate::memory::Recall;
use crate::mirror::Mirror;
use crate::mist::Fogs;
use crate::post::Development;
use crate::shadow::{CascadePlan, LampShadows, MaskPlan, ShadowPlan, Shadows};
use crate::sky::SkyPlan;
use crate::view::{self, Sight, View};
use crate::{
    Antialias, Background, Culling, FunctionKind, Output, PassPoint, Post, Quality, Renderer, Result, Role, Scene,
    ShadowFilter, Sun, UserPass, clouds, grass, ocean, puddles, snow, water,
};

/// The side of the shadow maps when only the exposure is wanted.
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
    pub output: Output,
    pub view: View,
    /// The view's own, then those of its mirrors.
    pub sights: Scratch<Sight>,
    pub mirrors: MirrorPlan,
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

    pub fn development<'a>(&'a self, scene: &Scene<'a>, background: Background) -> Development<'a> {
        let smooths = self.post.antialias != Antialias::None && self.recall.age == 0;
        Development { post: &self.post, grades: &scene.treatment.grades, background, output: self.output, smooths }
    }

    pub fn shadows_on(&self, role: Role) -> Shadows {
        Shadows { maps: ShadowPlan::taken_by(self.shadows.as_ref(), role), has_function: self.has_sun_function }
    }
}

/// Where a frame's mirror images are seen from.
pub(crate) struct MirrorPlan {
    pub waters: Scratch<Option<Mirror>>,
    pub puddles: Option<Mirror>,
    pub ocean: Option<Mirror>,
}

impl MirrorPlan {
    fn new(scene: &Scene, view: &View, size: UVec2) -> Self {
        Self {
            waters: scene.waters.iter().map(|own| water::mirror(scene, own, view, size)).collect(),
            puddles: scene.puddles.map(|own| puddles::mirror(own.settings(), scene.quality, view, size)),
            ocean: ocean::mirror(scene, view, size),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Mirror> {
        self.waters.iter().flatten().chain(&self.puddles).chain(&self.ocean)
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
        let mut recall = self.recall(gpu, scene, &post, size, occasion, &mut view)?;
        let mirrors = MirrorPlan::new(scene, &view, size);
        let sights: Scratch<_> = [view.sight()].into_iter().chain(mirrors.all().filter_map(Mirror::sight)).collect();

        let sky = self.sky.plan(gpu, scene, &self.environment)?;
        let (ambience, sun) = self.distant_light(scene, sky.as_ref());
        let shadows = sun.and_then(|own| self.sun_shadows(scene, own.direction, &view, size, occasion));
        let mut lighting = Lighting::new(scene, ambience, sun, shadows.as_ref(), &sights);
        lighting.puddles = scene.puddles.map(|own| puddles::reading(own.settings())).unwrap_or_default();

        let mut lamps = LampPlan::new(scene, sun.as_ref(), lighting.pre_exposure);
        let overcast = sky.as_ref().and_then(|own| own.shadow.as_ref());
        if let Some(own) = overcast {
            (lamps.projector.sun_rows, lamps.projector.sun_gain) = (own.rows, own.gain);
        }
        let function = sun.and(scene.sun).and_then(|own| own.function.as_ref());
        let has_sun_function = function.is_some_and(|own| own.kind != Some(FunctionKind::Sky) || overcast.is_some());
        let atlas_side = scene.lighting.atlas_size.min(scene.quality.longest_side().saturating_mul(2));
        let lamp_shadows = LampShadows::new(&lamps, atlas_side, &view, &sights);
        let cascades = shadows.as_ref().and_then(|own| own.cascades.as_ref());
        let scatters = scene.quality != Quality::Low && self.meshes.scatters();
        lamps.regime = self.regime(scene, &post, lamps.regime, cascades.is_some(), scatters);
        let mask = lamps.regime.has_mask.then(|| MaskPlan {
            sun: cascades.map(|own| (own.distance, own.settings.filter == ShadowFilter::Penumbrae)),
            spots: lamp_shadows.masked(),
            has_leaves: self.meshes.has_leaves(),
        });

        if lamps.regime.has_marks {
            self.meshes.trace(scene.instances, self.memory.earlier().filter(|_| occasion == Occasion::Picture));
        }
        if occasion == Occasion::Picture {
            recall.gain = self.memory.expose(lighting.pre_exposure);
        }
        let plan = Plan {
            post,
            recall,
            scatters,
            size,
            output,
            view,
            sights,
            mirrors,
            sky,
            toward_sun: sun.map_or(Vec3::Y, |sun| -sun.direction),
            shadows,
            has_sun_function,
            lighting,
            lamps,
            lamp_shadows,
            mask,
        };
        self.equip(gpu, scene, &plan, sun)?;
        self.equip_screen(gpu, scene, &plan)?;
        self.stream(gpu, scene, occasion)?;
        self.cull(gpu, scene, &plan, occasion)?;
        Ok(plan)
    }

    /// What the frame knows of the one before it. A picture's view is jittered.
    fn recall(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        post: &Post,
        size: UVec2,
        occasion: Occasion,
        view: &mut View,
    ) -> Result<Recall> {
        if occasion != Occasion::Glance {
            self.memory.prepare(gpu, post, size)?;
        }
        Ok(if occasion == Occasion::Picture { self.memory.note(scene, post, size, view) } else { Recall::none(view) })
    }

    /// The light from all around, and the sun unless it is dark or a bake stands in for it.
    fn distant_light<'a>(&'a self, scene: &Scene, sky: Option<&'a SkyPlan>) -> (&'a Ambience, Option<Light>) {
        // A sky's light has the scene's changes to the sun in it already.
        let (ambience, sun) = match sky.and_then(|own| own.ambience.as_ref()) {
            Some(own) => (own, own.sun(None)),
            None => (&self.environment.ambience, self.environment.ambience.sun(scene.sun)),
        };
        let is_baked = scene.baked.is_some() && scene.sun.is_some_and(|own| own.mobility == Mobility::Static);
        let sun = sun.map(|own| Light { intensity: own.intensity * scene.lighting.rig.gains()[0], ..own });
        (ambience, sun.filter(|own| own.intensity > 0.0 && !is_baked))
    }

    fn sun_shadows(
        &self,
        scene: &Scene,
        direction: Vec3,
        view: &View,
        size: UVec2,
        occasion: Occasion,
    ) -> Option<ShadowPlan> {
        let (plain, longest) = (Sun::default(), scene.quality.longest_side());
        let given = Some(scene.sun.unwrap_or(&plain)).filter(|own| own.shadows)?;
        let sun = Sun { shadow_size: given.shadow_size.min(longest), function: None, ..*given };
        let longest = if occasion == Occasion::Glance { longest.min(METERING_SHADOW_SIZE) } else { longest };
        match CascadePlan::wanted(scene, &sun) {
            Some(_) => {
                let side = sun.shadow_size.min(longest);
                CascadePlan::new(scene, &sun, direction, view, side, &self.meshes).map(ShadowPlan::from)
            }
            None => ShadowPlan::new(&sun, direction, scene.camera, size, longest, &self.meshes),
        }
    }

    /// That of the lamps, with all else that surfaces read and write.
    fn regime(&self, scene: &Scene, post: &Post, of_lamps: Regime, has_cascades: bool, scatters: bool) -> Regime {
        let passes = &scene.treatment.passes;
        let masks_by_hand = UserPasses::any_at(passes, PassPoint::BeforeLight);
        let has_mask = post.occlusion.is_some()
            || masks_by_hand
            || has_cascades
            || !scene.capsules.is_empty()
            || of_lamps.has_volumes() && of_lamps.has_shadows;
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
        Regime { has_mask, is_baked, has_rooms, has_marks, has_ledger, has_decals, fogs, ..of_lamps }
    }

    fn stream(&mut self, gpu: &mut Gpu, scene: &Scene, occasion: Occasion) -> Result<()> {
        let Some(streaming) = scene.streaming.filter(|_| occasion != Occasion::Glance) else { return Ok(()) };
        let streamed = self.meshes.stream(gpu, &streaming, scene.is_hurried);
        streamed.map_err(|error| error.cured_by("lower `streaming.budget_mb`"))
    }

    fn cull(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &Plan, occasion: Occasion) -> Result<()> {
        // Mirrors show other receivers, and snow and the air are lit all over.
        let sees_all_receivers =
            plan.sights.len() == 1 && scene.snow_sheet().is_none() && !plan.lamps.regime.fogs.cells;
        let sun = plan.shadows.as_ref().filter(|own| own.live().is_some()).map(|own| (own, sees_all_receivers));
        let cell = if occasion == Occasion::Glance { 0.0 } else { scene.culling.cell };
        let culling = match self.meshes.cuts.is_empty() {
            true => Culling { cell, ..scene.culling },
            // A wall that may be cut hides nothing for sure.
            false => Culling { frustum: scene.culling.frustum, ..Culling::OFF },
        };
        self.meshes.cull(gpu, &culling, &plan.view, plan.size, sun)?;
        Ok(())
    }
}
