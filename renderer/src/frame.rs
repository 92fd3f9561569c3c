//! The passes of a frame, in their order. `post` follows them.

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Frame, Load, Texture};
use diptych_sims::Simulation;

use crate::canvas::{Canvas, Lights};
use crate::carve::Opaque;
use crate::mesh::{Meshes, Purpose};
use crate::mist::Mister;
use crate::particles::puff_sets;
use crate::plan::Plan;
use crate::post::lens;
use crate::prepass::Surfaces;
use crate::screen::subsurface;
use crate::{Background, PassPoint, Renderer, Scene, ocean};

impl Renderer {
    /// Returns the canvas with all the frame's light.
    pub(crate) fn shade(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, exposure: Option<Texture>) -> Canvas {
        let canvas = self.lay_depths(frame, scene, plan, exposure);
        let canvas = canvas.with_mist(self.mister.fill(frame, &self.covers, scene.treatment, scene.time, &canvas));
        let canvas = canvas.surfaces.map_or(canvas, |own| self.before_light(frame, scene, plan, own, canvas));
        let canvas = self.draw_surfaces(frame, scene, plan, canvas);
        Mister::lay(frame, &self.covers, plan.lamps.regime.fogs, &canvas);
        self.draw_translucent(frame, scene, plan, &canvas);
        self.sprites.draw(frame, scene, &canvas);
        self.fog.iter().zip(scene.fog).for_each(|(painter, fog)| painter.draw(frame, fog, &canvas));
        self.passes.run(frame, scene, PassPoint::BeforePost, canvas)
    }

    /// Anti-aliasing over time, depth of field and motion blur.
    pub(crate) fn photograph(&self, frame: &mut Frame, scene: &Scene, plan: &Plan, canvas: Canvas) -> Canvas {
        let (covers, Plan { post, recall, .. }) = (&self.covers, plan);
        let background = &self.surroundings.ambience.background;
        let (canvas, flow) = lens::accumulate(frame, covers, post, recall, canvas);
        let focus = post.depth_of_field.filter(|own| own.aperture > 0.0);
        let canvas = focus.map_or(canvas, |own| own.draw(frame, covers, scene.camera, background, canvas));
        let blur = post.motion_blur.filter(|own| own.shutter > 0.0);
        blur.zip(flow).map_or(canvas, |(own, flow)| own.draw(frame, covers, recall, flow, canvas))
    }

    /// Culling, the depth pre-pass, and the depths of shadows. The plan has culled their casters already.
    pub(crate) fn lay_depths(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        exposure: Option<Texture>,
    ) -> Canvas {
        let Self { ref surroundings, reflectance_table, grain, nothing, ref mut meshes, .. } = *self;
        let has_marks = plan.lamps.regime.has_marks;
        meshes.upload(frame);
        meshes.dispatch(frame);
        meshes.landscape.draw(frame, scene);
        let lights = Lights {
            uniforms: frame.uniforms(&plan.lighting),
            horizon: plan.sky.as_ref().map_or(surroundings.horizon(), |own| self.sky.draw(frame, own, surroundings)),
            lamps: self.lamps.send(frame, scene, &plan.lamps),
            baked: self.bakes.send(frame, &plan.view, plan.lighting.pre_exposure),
            shadows: Default::default(),
            reflectance_table,
            grain,
            nothing,
            exposure,
            last_view: has_marks.then(|| frame.uniforms(&plan.recall.world_to_clip)),
            mist: None,
        };
        let mut canvas = Canvas::new(frame, plan.size, plan.view, lights);
        meshes.landscape.distances =
            meshes.blends_by_depth().then(|| Surfaces::of_terrains(frame, meshes, &canvas, has_marks));
        canvas.surfaces = plan
            .lamps
            .regime
            .has_prepass()
            .then(|| Surfaces::draw(frame, scene, meshes, &self.carver, &canvas, has_marks));
        let shadows = self.shadower.draw(frame, meshes, plan);
        canvas.under(Lights { shadows, ..lights })
    }

    /// What opaque surfaces read from the screen: decals, the mask, and the light pre-pass.
    fn before_light(
        &self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        surfaces: Surfaces,
        canvas: Canvas,
    ) -> Canvas {
        let canvas = canvas.with_decals(self.decals.draw(frame, scene.decals, &canvas));
        let capsules = self.occlusion.draw(frame, scene.capsules, surfaces, &canvas);
        let mask = plan.mask.map(|own| self.mask.draw(frame, &own, surfaces, capsules, &canvas));
        if let Some(mask) = mask {
            plan.post
                .occlusion
                .iter()
                .filter(|own| own.strength > 0.0)
                .for_each(|own| own.draw(frame, &self.covers, mask, &canvas));
            self.passes.run(frame, scene, PassPoint::BeforeLight, canvas.with_color(mask));
        }
        let canvas = canvas.with_mask(mask);
        match plan.lamps.regime.has_volumes() {
            true => canvas.with_lamplight(self.lamps.volumes.draw(frame, &plan.lamps, surfaces, &canvas)),
            false => canvas,
        }
    }

    /// What reads the ledger.
    fn after_light(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, mut canvas: Canvas) -> Canvas {
        if plan.scatters {
            canvas = subsurface::draw(frame, &self.covers, canvas);
        }
        plan.post
            .reflections
            .iter()
            .filter(|own| own.strength > 0.0)
            .for_each(|own| own.draw(frame, &self.covers, &canvas));
        if let Some(stage) = &scene.treatment.after_light {
            canvas = stage.draw(frame, &self.covers, &mut self.meshes, &plan.lighting, canvas);
        }
        self.passes.run(frame, scene, PassPoint::AfterLight, canvas)
    }

    /// Mirror images, then all that is opaque and the stage after its light, then water.
    fn draw_surfaces(&mut self, frame: &mut Frame, scene: &Scene, plan: &Plan, mut canvas: Canvas) -> Canvas {
        let (meshes, sight) = (&mut self.meshes, plan.sights[0]);
        let mirrors = scene.waters.iter().zip(plan.water_mirrors.iter());
        let mirrors: Scratch<_> = mirrors
            .map(|(water, own)| own.map(|own| self.mirrors.draw(frame, water.path(), &own, meshes, &canvas)))
            .collect();
        if let Some((puddles, mirror)) = scene.puddles.zip(plan.puddle_mirror) {
            canvas = canvas
                .with_puddles(puddles.state().into(), self.mirrors.draw(frame, "puddles", &mirror, meshes, &canvas));
        }
        let captured = plan.ocean_mirror.and_then(|own| ocean::capture(frame, scene, &own, meshes, &canvas));
        let snow = scene.snow_sheet().map(|snow| self.snow.light(frame, snow, plan.toward_sun, &canvas));

        let depth = if plan.lamps.regime.has_prepass() { Load::Keep } else { Load::ZERO };
        canvas = canvas.with_ledger(frame, plan.lamps.regime.has_ledger);
        let colors = &canvas.opaque_targets();
        let opaque = Opaque { name: "scene.opaque", purpose: Purpose::Shade, colors, depth };
        let mut pass = self.carver.draw(frame, (scene, &canvas), meshes, opaque, Meshes::shade_opaque);
        if canvas.ledger.is_some() || meshes.defers_foliage() {
            meshes.shade_foliage(frame, &canvas, colors);
            pass = canvas.pass(frame, "scene.rest", Load::Keep);
        }
        snow.iter().for_each(|lit| self.snow.draw(&mut pass, lit, Purpose::Shade));
        if self.surroundings.ambience.background == Background::Map {
            canvas.lights.horizon.draw_background(&mut pass);
        }
        scene.grass.iter().for_each(|grass| self.grass.draw(frame, grass, scene.time, &canvas));
        canvas = self.after_light(frame, scene, plan, canvas);
        let meshes = &mut self.meshes;
        if let Some(ocean) = scene.ocean {
            self.ocean.wet(frame, ocean, scene.lag, &canvas);
            let (level, eye) = (ocean.settings().level, plan.view.eye.y);
            let is_beyond =
                |own: &Bounds| sight.sees(own) && if eye > level { own.max.y < level } else { own.min.y > level };
            self.backdrops.draw_see_through(frame, "ocean.beyond", meshes, &canvas, is_beyond);
            self.ocean.draw(frame, ocean, scene.lag, captured, &canvas);
        }
        self.waters.draw(frame, scene, &mirrors, meshes, &self.backdrops, &canvas);
        plan.sky.iter().for_each(|own| self.sky.veil(frame, own, &canvas));
        canvas.lights.lamps.bulbs.iter().for_each(|own| own.draw(&mut canvas.pass(frame, "lights.bulbs", Load::Keep)));
        canvas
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
            self.puffs.draw(frame, scene, &distances, canvas);
            self.clouds.draw(frame, scene, run, &plan.lighting, canvas);
            farthest = distances.start;
        }
    }
}
