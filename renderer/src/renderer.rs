use diptych_assets::{Model, setting};
use diptych_hal::{BufferSlice, Format, Frame, Gpu, Texture, TextureDesc};
use glam::UVec2;

use crate::baked::BakeAtlas;
use crate::canvas::Lights;
use crate::carve::Carver;
use crate::clouds::Clouds;
use crate::cover::Covers;
use crate::custom::UserPasses;
use crate::decals::Decals;
use crate::depot::Depot;
use crate::diagnostic::Diagnostics;
use crate::environment::GpuEnvironment;
use crate::fog::FogPainter;
use crate::grass::GrassPainter;
use crate::light::{LampMaps, Lamps, brdf};
use crate::memory::Memory;
use crate::mesh::Meshes;
use crate::mirror::Mirrors;
use crate::mist::Mister;
use crate::ocean::OceanPainter;
use crate::particles::{Puffs, Sprites};
use crate::plan::Occasion;
use crate::post::{Finisher, lens};
use crate::shadow::{Occlusion, ScreenMask, ShadowMaps, Shadower};
use crate::sky::{self, SkyPainter};
use crate::snow::SnowPainter;
use crate::transmission::Backdrops;
use crate::water::Waters;
use crate::{Environment, EnvironmentSettings, Error, Exposure, ModelId, Post, Preparation, Result, Scene, grain};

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
    pub(crate) environment: GpuEnvironment,
    reflectance_table: Texture,
    grain: Texture,
    nothing: Texture,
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
    pub(crate) diagnostics: Diagnostics,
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
    ///
    /// # Errors
    /// [`Error::Gpu`] if the device refuses the environment's textures or a shader, as when they are over its limits.
    pub fn new(gpu: &mut Gpu, environment: &Environment) -> Result<Self> {
        gpu.all_or_nothing(|gpu| {
            Ok(Self {
                environment: GpuEnvironment::new(gpu, environment)?,
                reflectance_table: brdf::reflectance_table(gpu)?,
                grain: grain::texture(gpu)?,
                nothing: gpu.create_texture("nothing", TextureDesc::new(Format::Rgba16f, [1, 1]))?,
                meshes: Meshes::default(),
                carver: Carver::default(),
                shadower: Shadower::default(),
                occlusion: Occlusion::default(),
                mask: ScreenMask::default(),
                lamps: Lamps::default(),
                bakes: BakeAtlas::default(),
                mirrors: Mirrors::default(),
                waters: Waters::default(),
                ocean: OceanPainter::default(),
                sky: SkyPainter::default(),
                clouds: Clouds::default(),
                snow: SnowPainter::default(),
                fog: None,
                grass: GrassPainter::default(),
                sprites: Sprites::default(),
                puffs: Puffs::default(),
                backdrops: Backdrops::default(),
                diagnostics: Diagnostics::default(),
                finisher: Finisher::default(),
                covers: Covers::default(),
                decals: Decals::default(),
                mister: Mister::default(),
                passes: UserPasses::default(),
                depot: Depot::default(),
                memory: Memory::default(),
            })
        })
    }

    /// Replaces the environment.
    ///
    /// # Errors
    /// [`Error::Gpu`] if the device refuses its textures or its shader. The old environment then stays.
    pub fn set_environment(&mut self, gpu: &mut Gpu, environment: &Environment) -> Result<()> {
        std::mem::replace(&mut self.environment, GpuEnvironment::new(gpu, environment)?).destroy(gpu);
        Ok(())
    }

    /// Has the ocean mirror another environment than the one that lights it, or no longer.
    ///
    /// # Errors
    /// [`Error::Gpu`] if the device refuses the map's cube. What the ocean mirrors then stays as it was.
    pub fn set_ocean_reflection(&mut self, gpu: &mut Gpu, map: Option<&Environment>) -> Result<()> {
        Ok(self.ocean.set_map(gpu, map)?)
    }

    /// Changes what of the environment's settings needs no filtering: its intensity, its background and its haze.
    ///
    /// # Errors
    /// [`Error::Setting`] if any of the settings is out of range.
    pub fn adjust_environment(&mut self, settings: &EnvironmentSettings) -> Result<()> {
        settings.validate()?;
        self.environment.adjust(settings);
        Ok(())
    }

    /// Copies a model to the device, for instances to name.
    ///
    /// # Errors
    /// [`Error::Model`] if it is not well formed, and [`Error::Gpu`] if its textures, vertices or morph targets do not
    /// fit the device.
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
        self.environment.ambience.own_sun()
    }

    /// Compiles the shaders and bakes the shadows that a scene needs at a size in pixels, so that drawing it does not
    /// have to.
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw), but for a refusal of the frame itself.
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2) -> Result<()> {
        self.meshes.rehearse(true);
        let plan = self.plan(gpu, scene, scaled(scene, size), Occasion::Aside, Output::Display);
        self.meshes.rehearse(false);
        plan.map(drop)
    }

    /// Submits a frame of a size in pixels. The texture that it returns is the caller's until the device's next frame
    /// begins.
    ///
    /// # Errors
    /// [`Error::Setting`] if `size` or a setting is out of range, or names what the scene lacks; [`Error::Model`] if an
    /// instance does not suit its model; [`Error::Gpu`] if a shader does not compile or the device refuses the frame.
    pub fn draw(&mut self, gpu: &mut Gpu, scene: &Scene, size: UVec2, output: Output) -> Result<Texture> {
        setting::each_within("size", size.to_array(), 1..=gpu.capabilities().texture_side)?;
        let dusk = if scene.post.exposure == Exposure::Auto { sky::dusk(scene, &self.environment) } else { 0.0 };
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
        let mut frame = gpu.frame();
        let canvas = self.shade(&mut frame, scene, &plan, held.map(|own| own.0));
        let canvas = self.photograph(&mut frame, scene, &plan, canvas);
        let picture = self.develop(&mut frame, scene, &plan, held, canvas, size);
        self.submit(frame)?;
        self.memory.keep(&plan.recall);
        Ok(picture)
    }

    /// Takes in a moment that is not shown, at a size in pixels, so that anti-aliasing and motion blur go on from it.
    /// See [`Post::run_up`].
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw).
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

    /// The environment's light alone, with no shadows, lamps, bake or fog.
    pub(crate) fn bare_lights(&self, uniforms: BufferSlice) -> Lights {
        Lights {
            uniforms,
            horizon: self.environment.horizon(),
            reflectance_table: self.reflectance_table,
            shadows: ShadowMaps::default(),
            lamps: LampMaps::default(),
            baked: None,
            grain: self.grain,
            nothing: self.nothing,
            exposure: None,
            last_view: None,
            mist: None,
        }
    }

    pub(crate) fn submit(&mut self, frame: Frame) -> Result<()> {
        frame.submit().map_err(|error| {
            self.sky.forget();
            self.shadower.forget();
            Error::from(error).cured_by(SMALLER_FRAME)
        })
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
        self.environment.destroy(gpu);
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
