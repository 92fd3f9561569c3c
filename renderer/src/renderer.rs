use diptych_assets::{Model, SettingError, setting};
use diptych_hal::{Format, Frame, Gpu, Load, Texture, TextureDesc};
use glam::UVec2;

use crate::baked::BakeAtlas;
use crate::canvas::{Canvas, Lights};
use crate::carve::{Carver, Opaque};
use crate::clouds::Clouds;
use crate::cover::Covers;
use crate::culling::Sieve;
use crate::custom::UserPasses;
use crate::decals::Decals;
use crate::depot::Depot;
use crate::diagnostic::Diagnostics;
use crate::environment::Surroundings;
use crate::fog::FogPainter;
use crate::grass::GrassPainter;
use crate::light::{LampPlan, Lamps, Lighting, brdf};
use crate::memory::Memory;
use crate::mesh::{Drawing, Meshes, Purpose};
use crate::mirror::Mirrors;
use crate::mist::Mister;
use crate::ocean::OceanPainter;
use crate::particles::{Puffs, Sprites};
use crate::plan::{METERING_HEIGHT, Occasion};
use crate::post::{Finisher, Metered, lens};
use crate::shadow::{Occlusion, ScreenMask, Shadower, Shadows};
use crate::sky::{self, SkyPainter};
use crate::snow::SnowPainter;
use crate::transmission::Backdrops;
use crate::water::Waters;
use crate::{
    Adaptation, Detail, Diagnostic, Environment, EnvironmentSettings, Error, Exposure, ModelId, PassPoint, Post,
    Preparation, Result, Scene, grain,
};

/// The cure for the breach of a limit.
const SMALLER_FRAME: &str = "lower `render_scale`, `sun.shadow_size` or `texture_size`";

/// What a picture holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// Tone-mapped sRGB in `Rgba8`. Colour is not multiplied by alpha.
    Display,
    /// Exposed linear light in `Rgba32f`, with no tone map, grade or FXAA. Colour is multiplied by alpha.
    Linear,
}

impl Output {
    /// The format of its texture.
    pub fn format(self) -> Format {
        if self == Self::Display { Format::Rgba8 } else { Format::Rgba32f }
    }
}

/// Draws scenes on the device that it was made with.
pub struct Renderer {
    pub(crate) surroundings: Surroundings,
    pub(crate) reflectance_table: Texture,
    pub(crate) grain: Texture,
    pub(crate) nothing: Texture,
    pub(crate) meshes: Meshes,
    pub(crate) carver: Carver,
    pub(crate) shadower: Shadower,
    pub(crate) occlusion: Occlusion,
    pub(crate) mask: ScreenMask,
    pub(crate) lamps: Lamps,
    pub(crate) bakes: BakeAtlas,
    pub(crate) mirrors: Mirrors,
    pub(crate) waters: Waters,
    pub(crate) ocean: OceanPainter,
    pub(crate) sky: SkyPainter,
    pub(crate) clouds: Clouds,
    pub(crate) snow: SnowPainter,
    pub(crate) fog: Option<FogPainter>,
    pub(crate) grass: GrassPainter,
    pub(crate) sprites: Sprites,
    pub(crate) puffs: Puffs,
    pub(crate) backdrops: Backdrops,
    diagnostics: Diagnostics,
    pub(crate) finisher: Finisher,
    pub(crate) covers: Covers,
    pub(crate) decals: Decals,
    pub(crate) mister: Mister,
    pub(crate) passes: UserPasses,
    pub(crate) depot: Depot,
    pub(crate) memory: Memory,
}

impl Renderer {
    /// A renderer with no models.
    pub fn new(gpu: &mut Gpu, environment: &Environment) -> Result<Self> {
        let (surroundings, reflectance_table) = (Surroundings::new(gpu, environment)?, brdf::reflectance_table(gpu)?);
        let (grain, nothing) =
            (grain::texture(gpu)?, gpu.create_texture("nothing", TextureDesc::new(Format::Rgba16f, [1, 1]))?);
        let (meshes, shadower, mirrors, waters, snow, fog, sprites, backdrops, diagnostics, finisher) =
            Default::default();
        let (grass, puffs, ocean, sky, clouds, occlusion, mask, lamps, bakes, carver) = Default::default();
        let (covers, decals, mister, passes, depot, memory) = Default::default();
        Ok(Self {
            surroundings,
            reflectance_table,
            grain,
            nothing,
            meshes,
            carver,
            shadower,
            occlusion,
            mask,
            lamps,
            bakes,
            mirrors,
            waters,
            ocean,
            sky,
            clouds,
            snow,
            fog,
            grass,
            sprites,
            puffs,
            backdrops,
            diagnostics,
            finisher,
            covers,
            decals,
            mister,
            passes,
            depot,
            memory,
        })
    }

    /// Replaces the environment.
    pub fn set_environment(&mut self, gpu: &mut Gpu, environment: &Environment) -> Result<()> {
        std::mem::replace(&mut self.surroundings, Surroundings::new(gpu, environment)?).destroy(gpu);
        Ok(())
    }

    /// Has the ocean mirror another environment than the one that lights it, or no longer.
    pub fn set_ocean_reflection(&mut self, gpu: &mut Gpu, map: Option<&Environment>) -> Result<()> {
        Ok(self.ocean.set_map(gpu, map)?)
    }

    /// Changes what of the environment's settings needs no filtering: its intensity and its background.
    pub fn adjust_environment(&mut self, settings: &EnvironmentSettings) -> Result<()> {
        settings.validate()?;
        self.surroundings.adjust(settings);
        Ok(())
    }

    /// Copies a model to the device, for instances to name.
    pub fn add_model(&mut self, gpu: &mut Gpu, model: &Model, preparation: &Preparation) -> Result<ModelId> {
        self.meshes.add(gpu, model, preparation).map_err(|error| {
            error.cured_by("lower `texture_size`, or use a model with fewer vertices or morph targets")
        })
    }

    /// Frees a model.
    pub fn remove_model(&mut self, gpu: &mut Gpu, model: ModelId) {
        self.meshes.remove(gpu, model);
    }

    /// The environment's own sun, which a scene's [`Sun`](crate::Sun) changes.
    pub fn own_sun(&self) -> diptych_assets::Light {
        self.surroundings.ambience.own_sun()
    }

    /// Compiles the shaders and bakes the shadows that a scene needs, so that drawing it does not have to.
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<()> {
        self.meshes.rehearse(true);
        let plan = self.plan(gpu, scene, scaled(scene, size), Occasion::Aside, Output::Display);
        self.meshes.rehearse(false);
        plan.map(drop)
    }

    /// Submits a frame. The texture that it returns is the caller's until the device's next frame begins.
    pub fn draw(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2, output: Output) -> Result<Texture> {
        setting::each_within("size", size.to_array(), 1..=gpu.capabilities().texture_side)?;
        let dusk = if scene.post.exposure == Exposure::Auto { sky::dusk(scene, &self.surroundings) } else { 0.0 };
        let post = Post {
            compensation: (scene.post.compensation - dusk).max(scene.post.compensation.min(-8.0)),
            ..*scene.post
        };
        let scene = &Scene { post: &post, ..*scene };
        let mut plan = self.plan(gpu, scene, scaled(scene, size), Occasion::Picture, output)?;
        // What cancels the exposure must know it before it is drawn, so the picture takes the last one's, or else a tiny one's.
        let cancels = self.meshes.cancels_exposure() || scene.ocean.is_some_and(|own| self.ocean.cancels_exposure(own));
        let mut held = self.finisher.metered(scene).filter(|_| cancels);
        if let Some((_, false)) = held {
            held = self.glance(gpu, scene, size)?.map(|(texel, _)| (texel, false));
            plan = self.plan(gpu, scene, scaled(scene, size), Occasion::Picture, output)?;
        }
        let (mut frame, pre_exposure) = (gpu.frame(), plan.lighting.pre_exposure);
        let canvas = self.shade(&mut frame, scene, &plan, held.map(|own| own.0));
        let light = self.photograph(&mut frame, scene, &plan, canvas).color;
        let fresh = held.is_none_or(|own| own.1).then(|| self.finisher.expose(&mut frame, scene, light, pre_exposure));
        let exposure = held.map(|own| (own.0, pre_exposure)).or(fresh.flatten());
        let development = plan.development(scene, self.surroundings.ambience.background, output);
        let mut picture = self.finisher.finish(&mut frame, development, light, exposure);
        if output == Output::Display {
            picture = self.passes.run(&mut frame, scene, PassPoint::Display, canvas.with_color(picture)).color;
        }
        let picture = self.finisher.resize(&mut frame, picture, size, output);
        self.submit(frame)?;
        self.memory.keep(&plan.recall);
        Ok(picture)
    }

    /// Takes in a moment that is not shown, so that anti-aliasing and motion blur go on from it. See [`Post::run_up`].
    pub fn remember(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<()> {
        if self.memory.holds(scene, scaled(scene, size)) {
            return Ok(());
        }
        let plan = self.plan(gpu, scene, scaled(scene, size), Occasion::Picture, Output::Display)?;
        if plan.recall.histories.is_some() {
            let mut frame = gpu.frame();
            let canvas = self.shade(&mut frame, scene, &plan, self.finisher.metered(scene).map(|own| own.0));
            lens::accumulate(&mut frame, &self.covers, &plan.post, &plan.recall, canvas);
            self.submit(frame)?;
            self.memory.keep(&plan.recall);
        }
        Ok(())
    }

    /// Submits a frame that shows how the scene is built, and not its light. As [`Output::Linear`] it holds the
    /// plain numbers.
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
        let grass = scene.grass.filter(|_| !diagnostic.is_of_surroundings());
        let ocean = scene.ocean.filter(|_| !diagnostic.is_of_surroundings());
        for &purpose in diagnostic.purposes() {
            grass.iter().try_for_each(|own| self.grass.prepare(gpu, own, purpose, Shadows::NONE))?;
            self.meshes.prepare(gpu, purpose, |_| Some(Shadows::NONE))?;
            self.meshes.prepare_groups(gpu, purpose, Shadows::NONE, false)?;
            self.waters.prepare(gpu, scene, &view, purpose, Shadows::NONE)?;
            ocean.iter().try_for_each(|own| self.ocean.prepare_marks(gpu, own, purpose))?;
            scene.snow_sheet().iter().try_for_each(|snow| self.snow.prepare(gpu, snow, purpose, Shadows::NONE))?;
        }
        self.diagnostics.prepare(gpu, diagnostic, output, scene.surroundings)?;
        self.carver.prepare(gpu, scene, Purpose::Normals, false)?;
        if diagnostic == Diagnostic::Tiles {
            let ambience = &self.surroundings.ambience;
            let pre_exposure = Lighting::new(scene, ambience, ambience.sun(scene.sun), None, &[]).pre_exposure;
            self.diagnostics.count_lights(gpu, &LampPlan::new(scene, None, pre_exposure), scene)?;
        }

        let Self {
            ref surroundings,
            reflectance_table,
            grain,
            nothing,
            ref mut meshes,
            ref waters,
            ref snow,
            ocean: ref sea,
            grass: ref blades,
            ref diagnostics,
            ref carver,
            ..
        } = *self;
        let mut frame = gpu.frame();
        meshes.upload(&mut frame);
        meshes.landscape.draw(&mut frame, scene);
        let uniforms = frame.uniforms(&<Lighting as bytemuck::Zeroable>::zeroed());
        let lights = Lights {
            uniforms,
            horizon: surroundings.horizon(),
            reflectance_table,
            shadows: Default::default(),
            lamps: Default::default(),
            baked: None,
            grain,
            nothing,
            exposure: None,
            last_view: None,
            mist: None,
        };
        let (canvas, sight) = (Canvas::new(&mut frame, size, view, lights), view.sight());
        let lit_snow = scene.snow_sheet().map(|own| snow.light(&mut frame, own, glam::Vec3::Y, &canvas));
        for (&purpose, load) in diagnostic.purposes().iter().zip([Load::ZERO, Load::Keep]) {
            let draw = |meshes: &mut Meshes, pass: &mut diptych_hal::PassRecorder| {
                meshes.draw(pass, purpose, |draw| sight.sees(&draw.bounds));
                meshes.draw_groups(pass, &Drawing::new(purpose, Sieve::of(sight)));
            };
            let name = "diagnostic.meshes";
            let mut pass = if purpose == Purpose::Normals {
                carver.draw(
                    &mut frame,
                    (scene, &canvas),
                    meshes,
                    Opaque { name, purpose, colors: &[canvas.color], depth: load },
                    draw,
                )
            } else {
                let mut pass = canvas.pass(&mut frame, name, load);
                draw(meshes, &mut pass);
                pass
            };
            lit_snow.iter().for_each(|lit| snow.draw(&mut pass, lit, purpose));
            grass.iter().for_each(|own| blades.draw_blades(&mut pass, own, purpose, scene.time, &view));
            ocean.iter().for_each(|own| sea.mark(&mut frame, own, scene.lag, &canvas, purpose));
            waters.mark(&mut frame, scene, &canvas, purpose);
        }
        let picture = diagnostics.show(&mut frame, &canvas, distances, (diagnostic, output), scene.surroundings);
        frame.submit()?;
        Ok(picture)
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

    /// Lets automatic exposure adapt to a moment that is not drawn, from a tiny picture with the shape of `size`.
    pub fn meter(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<()> {
        if scene.post.exposure == Exposure::Auto { self.glance(gpu, scene, size).map(drop) } else { Ok(()) }
    }

    fn glance(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<Metered> {
        let small = (size.saturating_mul(UVec2::splat(METERING_HEIGHT)) / size.y.max(METERING_HEIGHT)).max(UVec2::ONE);
        // It must show what the real picture does, however small that is in it.
        let share = small.y as f32 / size.y.max(1) as f32;
        let scene = &Scene {
            detail: Detail {
                error: scene.detail.error * share,
                smallest: scene.detail.smallest * share,
                ..scene.detail
            },
            ..*scene
        };
        let plan = self.plan(gpu, scene, small, Occasion::Glance, Output::Display)?;
        let mut frame = gpu.frame();
        let light = self.shade(&mut frame, scene, &plan, self.finisher.metered(scene).map(|own| own.0)).color;
        let metered = self.finisher.expose(&mut frame, scene, light, plan.lighting.pre_exposure);
        self.submit(frame).map(|()| metered)
    }

    fn submit(&mut self, frame: Frame) -> Result<()> {
        frame.submit().map_err(|error| {
            self.sky.forget();
            self.shadower.forget();
            Error::from(error).cured_by(SMALLER_FRAME)
        })
    }

    /// What automatic exposure has adapted to, if it has begun. Waits for the device.
    pub fn adaptation(&self, gpu: &mut Gpu) -> Result<Option<Adaptation>> {
        Ok(self.finisher.adaptation(gpu)?)
    }

    /// Makes automatic exposure go on from there, or with `None` start afresh.
    pub fn set_adaptation(&mut self, gpu: &mut Gpu, adaptation: Option<Adaptation>) -> Result<()> {
        Ok(self.finisher.set_adaptation(gpu, adaptation)?)
    }

    /// Frees all that it holds on the device.
    pub fn destroy(mut self, gpu: &mut Gpu) {
        gpu.destroy_texture(self.reflectance_table);
        gpu.destroy_texture(self.grain);
        gpu.destroy_texture(self.nothing);
        self.carver.destroy(gpu);
        self.shadower.destroy(gpu);
        self.occlusion.destroy(gpu);
        self.mask.destroy(gpu);
        self.lamps.destroy(gpu);
        self.bakes.destroy(gpu);
        self.mirrors.destroy(gpu);
        self.snow.destroy(gpu);
        self.fog.into_iter().for_each(|fog| fog.destroy(gpu));
        self.grass.destroy(gpu);
        self.sprites.destroy(gpu);
        self.puffs.destroy(gpu);
        self.surroundings.destroy(gpu);
        self.meshes.destroy(gpu);
        self.waters.destroy(gpu);
        self.ocean.destroy(gpu);
        self.sky.destroy(gpu);
        self.clouds.destroy(gpu);
        self.backdrops.destroy(gpu);
        self.diagnostics.destroy(gpu);
        self.finisher.destroy(gpu);
        self.covers.destroy(gpu);
        self.decals.destroy(gpu);
        self.mister.destroy(gpu);
        self.passes.destroy(gpu);
        self.depot.destroy(gpu);
        self.memory.destroy(gpu);
    }
}

fn scaled(scene: &Scene, size: UVec2) -> UVec2 {
    (size.as_vec2() * scene.render_scale).round().as_uvec2().max(UVec2::ONE)
}
