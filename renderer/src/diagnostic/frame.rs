//! The passes of a diagnostic picture.

use bytemuck::Zeroable;
use diptych_assets::SettingError;
use diptych_hal::{Frame, Gpu, Load, PassRecorder, Texture};
use glam::{UVec2, Vec3};

use super::Diagnostic;
use crate::canvas::Canvas;
use crate::carve::Opaque;
use crate::culling::Sieve;
use crate::light::{LampPlan, Lighting};
use crate::mesh::{Drawing, Meshes, Purpose};
use crate::plan::Occasion;
use crate::shadow::Shadows;
use crate::view::View;
use crate::{Output, Renderer, Result, Scene};

impl Renderer {
    /// Submits a frame of a size in pixels that shows how the scene is built, and not its light. As [`Output::Linear`]
    /// it holds the plain numbers.
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw), and [`Error::Setting`](crate::Error::Setting) if the scene lacks the cascades,
    /// the geometry or the wind that the diagnostic shows.
    pub fn diagnose(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        size: UVec2,
        diagnostic: Diagnostic,
        output: Output,
    ) -> Result<Texture> {
        if diagnostic == Diagnostic::Fetches {
            return self.count_fetches(gpu, scene, size, output);
        }
        let (view, distances) = self.gather(gpu, scene, size)?;
        self.equip_marks(gpu, scene, &view, diagnostic, output)?;
        let mut frame = gpu.frame();
        let canvas = self.draw_marks(&mut frame, scene, size, view, diagnostic);
        let picture = self.diagnostics.show(&mut frame, &canvas, distances, (diagnostic, output), scene.surroundings);
        // It has no shadows and no `render_scale`, so the cure that `submit` gives would mislead.
        frame.submit()?;
        Ok(picture)
    }

    fn equip_marks(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        view: &View,
        diagnostic: Diagnostic,
        output: Output,
    ) -> Result<()> {
        let (grass, ocean) = if diagnostic.is_of_surroundings() { (None, None) } else { (scene.grass, scene.ocean) };
        for &purpose in diagnostic.purposes() {
            grass.iter().try_for_each(|own| self.grass.prepare(gpu, own, purpose, Shadows::NONE))?;
            self.meshes.prepare(gpu, purpose, |_| Some(Shadows::NONE))?;
            self.meshes.prepare_groups(gpu, purpose, Shadows::NONE, false)?;
            self.waters.prepare(gpu, scene, view, purpose, Shadows::NONE)?;
            ocean.iter().try_for_each(|own| self.ocean.prepare_marks(gpu, own, purpose))?;
            scene.snow_sheet().iter().try_for_each(|snow| self.snow.prepare(gpu, snow, purpose, Shadows::NONE))?;
        }
        self.diagnostics.prepare(gpu, diagnostic, output, scene.surroundings)?;
        self.carver.prepare(gpu, &mut self.depot, scene, Purpose::Normals, false)?;
        if diagnostic == Diagnostic::Tiles {
            let ambience = &self.environment.ambience;
            let pre_exposure = Lighting::new(scene, ambience, ambience.sun(scene.sun), None, &[]).pre_exposure;
            self.diagnostics.count_lights(gpu, &LampPlan::new(scene, None, pre_exposure), scene)?;
        }
        Ok(())
    }

    fn draw_marks(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        size: UVec2,
        view: View,
        diagnostic: Diagnostic,
    ) -> Canvas {
        let (grass, ocean) = if diagnostic.is_of_surroundings() { (None, None) } else { (scene.grass, scene.ocean) };
        self.meshes.upload(frame);
        self.meshes.landscape.draw(frame, scene);
        let lights = self.bare_lights(frame.uniforms(&Lighting::zeroed()));
        let (canvas, sight) = (Canvas::new(frame, size, view, lights), view.sight());
        let snow = scene.snow_sheet().map(|own| self.snow.light(frame, own, Vec3::Y, &canvas));
        for (&purpose, load) in diagnostic.purposes().iter().zip([Load::ZERO, Load::Keep]) {
            let draw = |meshes: &mut Meshes, pass: &mut PassRecorder| {
                meshes.draw(pass, purpose, |draw| sight.sees(&draw.bounds));
                meshes.draw_groups(pass, &Drawing::new(purpose, Sieve::of(sight)));
            };
            let name = "diagnostic.meshes";
            let mut pass = if purpose == Purpose::Normals {
                let opaque = Opaque { name, purpose, colors: &[canvas.color], depth: load };
                self.carver.draw(frame, (scene, &canvas), &mut self.meshes, opaque, draw)
            } else {
                let mut pass = canvas.pass(frame, name, load);
                draw(&mut self.meshes, &mut pass);
                pass
            };
            snow.iter().for_each(|lit| self.snow.draw(&mut pass, lit, purpose));
            grass.iter().for_each(|own| self.grass.draw_blades(&mut pass, own, purpose, scene.time, &view));
            ocean.iter().for_each(|own| self.ocean.mark(frame, own, scene.lag, &canvas, purpose));
            self.waters.mark(frame, scene, &canvas, purpose);
        }
        canvas
    }

    fn count_fetches(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2, output: Output) -> Result<Texture> {
        let plan = self.plan(gpu, scene, size, Occasion::Aside, output)?;
        let lacks = || SettingError::new("sun.cascades", "is missing, but the view `fetches` shows what it takes");
        let mask = plan.mask.filter(|own| own.sun.is_some()).ok_or_else(lacks)?;
        self.mask.prepare(gpu, &mask, true)?;
        self.diagnostics.prepare(gpu, Diagnostic::Fetches, output, None)?;
        let mut frame = gpu.frame();
        let canvas = self.lay_depths(&mut frame, scene, &plan, None);
        canvas.surfaces.into_iter().for_each(|own| self.mask.count(&mut frame, &mask, own, &canvas));
        let picture = self.diagnostics.show(&mut frame, &canvas, [0.0, 1.0], (Diagnostic::Fetches, output), None);
        self.submit(frame).map(|()| picture)
    }
}
