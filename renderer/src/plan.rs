//! What is decided, compiled and baked before a frame is recorded.

use diptych_assets::{Scratch, setting};
use diptych_hal::Gpu;
use glam::{UVec2, Vec3};

use crate::fog::FogPainter;
use crate::light::Lighting;
use crate::mesh::Purpose;
use crate::mirror::Mirror;
use crate::shadow::ShadowPlan;
use crate::sky::SkyPlan;
use crate::view::{self, Sight, View};
use crate::{Culling, Output, Renderer, Result, Role, Scene, Sun, clouds, grass, ocean, puddles, snow, water};

const SIMPLER_MATERIAL: &str = "give models fewer maps and layers in `material`, or no skin or morphs";

pub(crate) struct Plan {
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
    pub lighting: Lighting,
}

impl Plan {
    fn mirrors(&self) -> impl Iterator<Item = &Mirror> {
        self.water_mirrors.iter().flatten().chain(&self.puddle_mirror).chain(&self.ocean_mirror)
    }
}

impl Renderer {
    /// Lists the draws, and returns the view with the least and greatest distance of anything in it.
    pub(crate) fn gather(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<(View, [f32; 2])> {
        scene.validate()?;
        setting::each_within("size", size.to_array(), 1..=gpu.capabilities().texture_side)?;
        self.meshes.gather(gpu, scene, size).map_err(|error| error.cured_by("give static models fewer copies"))?;
        let waters = scene.waters.iter().map(|water| water::reach(water.settings()));
        let boxes = self
            .meshes
            .draws()
            .map(|draw| draw.core)
            .chain(self.meshes.static_bounds())
            .chain(waters)
            .chain(scene.snow.map(|own| snow::reach(own.settings())))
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
        largest_shadow: u32,
        output: Output,
    ) -> Result<Plan> {
        let (view, _) = self.gather(gpu, scene, size)?;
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
        let (changes, longest) = (scene.sun.copied().unwrap_or_default(), scene.quality.longest_side());
        let changes = Sun { shadow_size: changes.shadow_size.min(longest), ..changes };
        let shadows = sun.filter(|_| changes.shadows).and_then(|sun| {
            ShadowPlan::new(&changes, sun.direction, scene.camera, size, longest.min(largest_shadow), &self.meshes)
        });
        let mut lighting = Lighting::new(scene, ambience, sun, shadows.as_ref(), &sights);
        lighting.puddles = scene.puddles.map(|own| puddles::reading(own.settings())).unwrap_or_default();
        let toward_sun = sun.map_or(Vec3::Y, |sun| -sun.direction);
        let plan =
            Plan { size, view, sights, water_mirrors, puddle_mirror, ocean_mirror, sky, toward_sun, shadows, lighting };
        self.equip(gpu, scene, &plan, output)?;
        // A tiny picture for the exposure leaves alone what is kept for the real one.
        let is_glance = largest_shadow != u32::MAX;
        for streaming in scene.streaming.iter().filter(|_| !is_glance) {
            self.meshes
                .stream(gpu, streaming, scene.is_hurried)
                .map_err(|error| error.cured_by("lower `streaming.budget_mb`"))?;
        }
        // Mirrors show other receivers, and snow is lit all over.
        let sun = plan
            .shadows
            .as_ref()
            .and_then(ShadowPlan::live)
            .map(|own| (own, plan.sights.len() == 1 && scene.snow.is_none()));
        let culling = Culling { cell: if is_glance { 0.0 } else { scene.culling.cell }, ..scene.culling };
        self.meshes.cull(gpu, &culling, &view, size, sun)?;
        Ok(plan)
    }

    /// Makes whatever each feature lacks for a frame.
    fn equip(&mut self, gpu: &mut Gpu, scene: &Scene, plan: &Plan, output: Output) -> Result<()> {
        let (shadows, is_sketched) = (plan.shadows.as_ref(), plan.mirrors().any(|mirror| mirror.is_sketch));
        self.meshes.light(scene.instances, &plan.lighting, is_sketched);
        let shadowing = shadows.map(|own| self.shadower.prepare(gpu, &mut self.meshes, own));
        shadowing.transpose().map_err(|error| error.cured_by("set `sun.shadows = false`"))?;
        for purpose in [Purpose::Shade, Purpose::ShadeBack, Purpose::Core]
            .into_iter()
            .chain(is_sketched.then_some(Purpose::Sketch))
        {
            let prepared = self.meshes.prepare(gpu, purpose, |draw| Some(ShadowPlan::taken_by(shadows, draw.role)));
            prepared.map_err(|error| error.cured_by(SIMPLER_MATERIAL))?;
        }
        plan.mirrors().try_for_each(|_| self.mirrors.prepare(gpu))?;

        let on_ground = ShadowPlan::taken_by(shadows, Role::Scenery);
        for (purpose, is_culled) in plan.mirrors().map(|own| (own.purpose(), false)).chain([(Purpose::Shade, true)]) {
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
        scene.snow.iter().try_for_each(|snow| self.snow.prepare(gpu, snow, Purpose::Shade, on_ground))?;
        if scene.fog.is_some() && self.fog.is_none() {
            self.fog = Some(FogPainter::new(gpu)?);
        }
        self.fog.iter_mut().zip(scene.fog).try_for_each(|(painter, fog)| painter.prepare(gpu, fog))?;
        scene.grass.iter().try_for_each(|own| self.grass.prepare(gpu, own, Purpose::Shade, on_ground))?;
        self.sprites.prepare(gpu, scene)?;
        self.puffs.prepare(gpu, scene, on_ground)?;
        self.backdrops.prepare(gpu, &self.meshes)?;

        let (post, background) = (scene.quality.post(scene.post), self.surroundings.ambience.background);
        let finishing = self.finisher.prepare(gpu, &post, background, output, scene.render_scale != 1.0);
        Ok(finishing.map_err(|error| error.cured_by("give `post.exposure` a number, and remove `post.bloom`"))?)
    }
}
