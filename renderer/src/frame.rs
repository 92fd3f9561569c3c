//! The passes of a frame, in their order: [`Renderer::shade`], [`Renderer::photograph`] and [`Renderer::develop`].

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Frame, Load, Texture};
use diptych_sims::Simulation;
use glam::UVec2;

use crate::canvas::{Canvas, Lights};
use crate::carve::Opaque;
use crate::mesh::{Meshes, Purpose};
use crate::mist::Mister;
use crate::particles::puff_sets;
use crate::plan::Plan;
use crate::post::lens;
use crate::prepass::Surfaces;
use crate::screen::subsurface;
use crate::{Background, Output, PassPoint, Renderer, Scene, ocean};

/// What water mirrors.
struct MirrorImages {
    waters: Scratch<Option<Texture>>,
    ocean: Option<Texture>,
}

impl Renderer {
    /// Returns the canvas with all the frame's light.
    pub(crate) fn shade(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, exposure: Option<Texture>) -> Canvas {
        let canvas = self.lay_depths(frame, scene, plan, exposure);
        let canvas = canvas.with_mist(self.mister.fill(frame, &self.covers, scene.treatment, scene.time, &canvas));
        let canvas = self.before_light(frame, scene, plan, canvas);
        let (canvas, images) = self.draw_mirrors(frame, scene, plan, canvas);
        let canvas = self.draw_opaque(frame, scene, plan, canvas);
        let canvas = self.after_light(frame, scene, plan, canvas);
        self.draw_water(frame, scene, plan, images, &canvas);
        plan.sky.iter().for_each(|own| self.sky.veil(frame, own, &canvas));
        canvas.lights.lamps.bulbs.iter().for_each(|own| own.draw(&mut canvas.pass(frame, "lights.bulbs", Load::Keep)));
        Mister::lay(frame, &self.covers, plan.lamps.regime.fogs, &canvas);
        self.draw_translucent(frame, scene, plan, &canvas);
        self.sprites.draw(frame, scene, &canvas);
        self.fog.iter().zip(scene.fog).for_each(|(painter, fog)| painter.draw(frame, fog, &canvas));
        self.passes.run(frame, scene, PassPoint::BeforePost, canvas)
    }

    /// Culling, the depth pre-pass, and the depths of shadows. The plan has culled their casters already.
    pub(crate) fn lay_depths(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        exposure: Option<Texture>,
    ) -> Canvas {
        let (has_prepass, has_marks) = (plan.lamps.regime.has_prepass(), plan.lamps.regime.has_marks);
        self.meshes.upload(frame);
        self.meshes.dispatch(frame);
        self.meshes.landscape.draw(frame, scene);
        let bare = self.bare_lights(frame.uniforms(&plan.lighting));
        let lights = Lights {
            horizon: plan.sky.as_ref().map_or(bare.horizon, |own| self.sky.draw(frame, own, &self.environment)),
            lamps: self.lamps.send(frame, scene, &plan.lamps),
            baked: self.bakes.send(frame, &plan.view, plan.lighting.pre_exposure),
            exposure,
            last_view: has_marks.then(|| plan.recall.send(frame)),
            ..bare
        };
        let slides = lights.lamps.slides.filter(|_| plan.has_sun_function).map(|own| own.0);
        plan.sky.iter().for_each(|own| self.sky.overshadow(frame, own, slides));
        let (mut canvas, meshes) = (Canvas::new(frame, plan.size, plan.view, lights), &mut self.meshes);
        meshes.landscape.distances =
            meshes.blends_by_depth().then(|| Surfaces::of_terrains(frame, meshes, &canvas, has_marks));
        canvas.surfaces = has_prepass.then(|| Surfaces::draw(frame, scene, meshes, &self.carver, &canvas, has_marks));
        let shadows = self.shadower.draw(frame, meshes, plan);
        canvas.under(Lights { shadows, ..lights })
    }

    /// What opaque surfaces read from the screen: decals, the mask, and the light pre-pass.
    fn before_light(&self, frame: &mut Frame, scene: &Scene, plan: &Plan, canvas: Canvas) -> Canvas {
        let Some(surfaces) = canvas.surfaces else { return canvas };
        let canvas = canvas.with_decals(self.decals.draw(frame, scene.decals, &canvas));
        let capsules = self.occlusion.draw(frame, scene.capsules, surfaces, &canvas);
        let mask = plan.mask.map(|own| self.mask.draw(frame, &own, surfaces, capsules, &canvas));
        if let Some(mask) = mask {
            plan.post.occlusion.iter().for_each(|own| own.draw(frame, &self.covers, mask, &canvas));
            self.passes.run(frame, scene, PassPoint::BeforeLight, canvas.with_color(mask));
        }
        let canvas = canvas.with_mask(mask);
        match plan.lamps.regime.has_volumes() {
            true => canvas.with_lamplight(self.lamps.volumes.draw(frame, &plan.lamps, surfaces, &canvas)),
            false => canvas,
        }
    }

    /// That of puddles goes into the canvas, since opaque surfaces show it.
    fn draw_mirrors(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        mut canvas: Canvas,
    ) -> (Canvas, MirrorImages) {
        let meshes = &mut self.meshes;
        let waters = scene.waters.iter().zip(plan.mirrors.waters.iter());
        let waters = waters
            .map(|(water, own)| own.map(|own| self.mirrors.draw(frame, water.path(), &own, meshes, &canvas)))
            .collect();
        if let Some((puddles, mirror)) = scene.puddles.zip(plan.mirrors.puddles) {
            let image = self.mirrors.draw(frame, "puddles", &mirror, meshes, &canvas);
            canvas = canvas.with_puddles(puddles.state().into(), image);
        }
        let ocean = plan.mirrors.ocean.and_then(|own| ocean::capture(frame, scene, &own, meshes, &canvas));
        (canvas, MirrorImages { waters, ocean })
    }

    /// Meshes, snow, the background and grass.
    fn draw_opaque(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, canvas: Canvas) -> Canvas {
        let snow = scene.snow_sheet().map(|snow| self.snow.light(frame, snow, plan.toward_sun, &canvas));
        let canvas = canvas.with_ledger(frame, plan.lamps.regime.has_ledger);
        let (meshes, colors) = (&mut self.meshes, &canvas.opaque_targets());
        let depth = if plan.lamps.regime.has_prepass() { Load::Keep } else { Load::ZERO };
        let opaque = Opaque { name: "scene.opaque", purpose: Purpose::Shade, colors, depth };
        let mut pass = self.carver.draw(frame, (scene, &canvas), meshes, opaque, Meshes::shade_opaque);
        if canvas.ledger.is_some() || meshes.defers_foliage() {
            meshes.shade_foliage(frame, &canvas, colors);
            pass = canvas.pass(frame, "scene.rest", Load::Keep);
        }
        snow.iter().for_each(|lit| self.snow.draw(&mut pass, lit, Purpose::Shade));
        if self.environment.ambience.background == Background::Map {
            canvas.lights.horizon.draw_background(&mut pass);
        }
        scene.grass.iter().for_each(|grass| self.grass.draw(frame, grass, scene.time, &canvas));
        canvas
    }

    /// What reads the ledger.
    fn after_light(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, mut canvas: Canvas) -> Canvas {
        if plan.scatters {
            canvas = subsurface::draw(frame, &self.covers, canvas);
        }
        plan.post.reflections.iter().for_each(|own| own.draw(frame, &self.covers, &canvas));
        if let Some(stage) = &scene.treatment.after_light {
            canvas = stage.draw(frame, &self.covers, &mut self.meshes, &plan.lighting, canvas);
        }
        self.passes.run(frame, scene, PassPoint::AfterLight, canvas)
    }

    /// The ocean and then all other water, each after what is seen through it.
    fn draw_water(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, images: MirrorImages, canvas: &Canvas) {
        let (meshes, sight) = (&mut self.meshes, plan.sights[0]);
        if let Some(sea) = scene.ocean {
            self.ocean.wet(frame, sea, scene.lag, canvas);
            let is_wanted = |own: &Bounds| sight.sees(own) && ocean::is_beyond_surface(sea, plan.view.eye, own);
            self.backdrops.draw_see_through(frame, "ocean.beyond", meshes, canvas, is_wanted);
            self.ocean.draw(frame, sea, scene.lag, images.ocean, canvas);
        }
        self.waters.draw(frame, scene, &images.waters, meshes, &self.backdrops, canvas);
    }

    /// From far to near. Clouds that have nothing else between them are drawn together.
    fn draw_translucent(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, canvas: &Canvas) {
        let (sight, clouds) = (plan.sights[0], self.clouds.in_sight(scene, &plan.view));
        let distance = |own: &Bounds| own.center().distance(plan.view.eye);
        let mut others = Scratch::<f32>::default();
        if !clouds.is_empty() {
            others.extend(self.meshes.see_through().filter(|own| sight.sees(own)).map(distance));
            others.extend(puff_sets(scene).iter().map(|own| own.distance));
        }
        let runs = clouds.chunk_by(|far, near| !others.iter().any(|own| (near.distance..far.distance).contains(own)));
        let mut farthest = f32::INFINITY;
        for run in runs.chain([&[][..]]) {
            let distances = run.last().map_or(0.0, |own| own.distance)..farthest;
            let is_wanted = |own: &Bounds| sight.sees(own) && distances.contains(&distance(own));
            self.backdrops.draw_see_through(frame, "scene.translucent", &mut self.meshes, canvas, is_wanted);
            self.puffs.draw(frame, &self.depot, scene, &distances, canvas);
            self.clouds.draw(frame, scene, run, &plan.lighting, canvas);
            farthest = distances.start;
        }
    }

    /// Anti-aliasing over time, depth of field and motion blur.
    pub(crate) fn photograph(&self, frame: &mut Frame, scene: &Scene, plan: &Plan, canvas: Canvas) -> Canvas {
        let (covers, Plan { post, recall, .. }) = (&self.covers, plan);
        let background = &self.environment.ambience.background;
        let (canvas, flow) = lens::accumulate(frame, covers, post, recall, canvas);
        let canvas =
            post.depth_of_field.map_or(canvas, |own| own.draw(frame, covers, scene.camera, background, canvas));
        post.motion_blur.zip(flow).map_or(canvas, |(own, flow)| own.draw(frame, covers, recall, flow, canvas))
    }

    /// Exposure, the tone map, passes on the display, and resizing. `held` is the exposure that the light was shaded
    /// with, if any, and whether it has yet to adapt to this moment.
    pub(crate) fn develop(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        held: Option<(Texture, bool)>,
        canvas: Canvas,
        size: UVec2,
    ) -> Texture {
        let (light, pre_exposure) = (canvas.color, plan.lighting.pre_exposure);
        let fresh = held.is_none_or(|own| own.1).then(|| self.finisher.expose(frame, scene, light, pre_exposure));
        let exposure = held.map(|own| (own.0, pre_exposure)).or(fresh.flatten());
        let development = plan.development(scene, self.environment.ambience.background);
        let mut picture = self.finisher.finish(frame, development, light, exposure);
        if plan.output == Output::Display {
            picture = self.passes.run(frame, scene, PassPoint::Display, canvas.with_color(picture)).color;
        }
        self.finisher.resize(frame, picture, size, plan.output)
    }
}
