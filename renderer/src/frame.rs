//! The passes of a frame, in their order. `post` follows them.

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Frame, Load, Texture};
use diptych_sims::Simulation;

use crate::canvas::{Canvas, Lights};
use crate::carve::Opaque;
use crate::mesh::{Meshes, Purpose};
use crate::particles::puff_sets;
use crate::plan::Plan;
use crate::prepass::Surfaces;
use crate::{Background, Renderer, Scene, ocean};

impl Renderer {
    /// Returns the frame's light.
    pub(crate) fn shade(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        exposure: Option<Texture>,
    ) -> Texture {
        let (mut canvas, surfaces) = self.lay_depths(frame, scene, plan, exposure);
        if let Some(surfaces) = surfaces {
            let occlusion = self.occlusion.draw(frame, scene.capsules, surfaces, &canvas);
            canvas = canvas.with_mask(plan.mask.map(|own| self.mask.draw(frame, &own, surfaces, occlusion, &canvas)));
            if plan.lamps.regime.has_volumes() {
                canvas = canvas.with_lamplight(self.lamps.volumes.draw(frame, &plan.lamps, surfaces, &canvas));
            }
        }
        let canvas = self.draw_surfaces(frame, scene, plan, canvas);
        self.draw_translucent(frame, scene, plan, &canvas);
        self.sprites.draw(frame, scene, &canvas);
        self.fog.iter().zip(scene.fog).for_each(|(painter, fog)| painter.draw(frame, fog, &canvas));
        canvas.color
    }

    /// Culling, the depth pre-pass, and the depths of shadows. The plan has culled their casters already.
    pub(crate) fn lay_depths(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        plan: &Plan,
        exposure: Option<Texture>,
    ) -> (Canvas, Option<Surfaces>) {
        let Self { ref surroundings, reflectance_table, grain, nothing, ref mut meshes, .. } = *self;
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
        };
        let canvas = Canvas::new(frame, plan.size, plan.view, lights);
        meshes.landscape.distances = meshes.blends_by_depth().then(|| Surfaces::of_terrains(frame, meshes, &canvas));
        let surfaces =
            plan.lamps.regime.has_prepass().then(|| Surfaces::draw(frame, scene, meshes, &self.carver, &canvas));
        let shadows = self.shadower.draw(frame, meshes, plan);
        (canvas.under(Lights { shadows, ..lights }), surfaces)
    }

    /// Mirror images, then all that is opaque, then water.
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
        let opaque = Opaque { name: "scene.opaque", purpose: Purpose::Shade, colors: &[canvas.color], depth };
        let mut pass = self.carver.draw(frame, (scene, &canvas), meshes, opaque, Meshes::shade_opaque);
        snow.iter().for_each(|lit| self.snow.draw(&mut pass, lit, Purpose::Shade));
        if self.surroundings.ambience.background == Background::Map {
            canvas.lights.horizon.draw_background(&mut pass);
        }
        scene.grass.iter().for_each(|grass| self.grass.draw(frame, grass, scene.time, &canvas));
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
