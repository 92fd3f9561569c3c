//! Draws simulated water: a grid displaced by vertex texture fetch, which mirrors the scene and bends what is below.

mod ripples;

use diptych_assets::{Bounds, Shading};
use diptych_hal::{
    Format, Frame, Gpu, GridKind, Kernel, Label, Load, Pipeline, PipelineDesc, Resource, Result, Texture, block,
    shader_file,
};
use diptych_sims::water::Outline;
use diptych_sims::{Simulation, Water, WaterSettings};
use glam::{UVec2, Vec2, Vec3};
use ripples::Params;

use crate::Scene;
use crate::canvas::Canvas;
use crate::lattice::Lattices;
use crate::mesh::{Meshes, Purpose};
use crate::mirror::Mirror;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;
use crate::transmission::Backdrops;
use crate::view::View;

/// The most cells by which waves shift the mirror image, as in `water.wesl`.
const MIRROR_SHIFT: f32 = 25.0;

block! {
    struct Pool {
        center: Vec3,
        quads: u32,
        size: Vec2,
        cell_size: f32,
        is_round: u32,
        absorption: Vec3,
        refraction: f32,
        scattered: Vec3,
        caustics: f32,
        lag: f32,
        _before_mud: Vec3,
        mud: Vec3,
        _padding: f32,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Slopes,
    CopyColor,
    CopyDepth,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    purpose: Purpose,
    mirror: bool,
    shadows: Shadows,
    is_simple: bool,
    is_hazy: bool,
}

#[derive(Default)]
pub(crate) struct Waters {
    kernels: Variants<Step, Kernel>,
    /// With no variant, the copy that simple water shows.
    pipelines: Variants<Option<Variant>>,
    lattices: Lattices,
    /// What they take in the frame that was last prepared.
    shadows: Shadows,
    pub is_hazy: bool,
}

fn has_mirror(settings: &WaterSettings, view: &View) -> bool {
    settings.reflection > 0.0 && view.eye.y > settings.position().y
}

/// The box that a water's waves and its mirror image stay in.
pub(crate) fn reach(settings: &WaterSettings) -> Bounds {
    let half =
        Vec3::new(settings.size().x, 0.0, settings.size().y) / 2.0 + MIRROR_SHIFT * settings.cell_size().max_element();
    Bounds { min: settings.position() - half, max: settings.position() + half }
}

/// A water's mirror image, if it has one.
pub(crate) fn mirror(scene: &Scene, water: &Water, view: &View, picture: UVec2) -> Option<Mirror> {
    let settings = &scene.quality.water(water);
    has_mirror(settings, view).then(|| {
        Mirror::new(
            view,
            picture,
            settings.position().y,
            settings.reflection,
            Some(reach(settings)),
            scene.mirrors_sketches(),
        )
    })
}

/// The heights that are seen only through some water: those across its surface from the eye.
fn beyond(waters: &[Water], eye: Vec3) -> Vec2 {
    let levels = waters.iter().map(|water| water.settings().position().y);
    match levels.clone().filter(|&level| level <= eye.y).reduce(f32::max) {
        Some(highest_below) => Vec2::new(f32::MIN, highest_below),
        None => Vec2::new(levels.fold(f32::MAX, f32::min), f32::MAX),
    }
}

impl Step {
    fn compile(self, gpu: &mut Gpu) -> Result<Kernel> {
        let (file, input, from, to) = match self {
            Self::Slopes => (shader_file!("slopes.wgsl"), "surface", Water::STATE.format(), Format::Rgba16f),
            Self::CopyColor => (shader_file!("copy.wgsl"), "source", Format::Rgba16f, Format::Rgba16f),
            Self::CopyDepth => (shader_file!("copy.wgsl"), "source", Format::Depth32f, Format::R32f),
        };
        let shader = shader(file, gpu.capabilities()).grid(input, GridKind::D2(from)).block::<Params>();
        gpu.create_kernel(&shader, GridKind::D2(to))
    }
}

impl Variant {
    fn new(purpose: Purpose, scene: &Scene, settings: &WaterSettings, view: &View, waters: &Waters) -> Self {
        let shadows = waters.shadows;
        let shades = purpose == Purpose::Shade;
        let is_simple = shades && scene.shading != Shading::Physical;
        Self {
            purpose,
            mirror: shades && has_mirror(settings, view),
            shadows,
            is_simple,
            is_hazy: is_simple && waters.is_hazy,
        }
    }

    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let root = if self.is_simple { shader_file!("simple_water.wesl") } else { shader_file!("water.wesl") };
        let shader =
            shader(root, gpu.capabilities()).imports([shader_file!("pool.wesl")]).grid("surface", Water::STATE);
        let shader = self.purpose.flag(self.shadows.flag(shader)).block::<Pool>().flag("MIRROR", self.mirror);
        gpu.create_pipeline(&shader.flag("HAZE", self.is_hazy), &self.purpose.pipeline())
    }
}

impl Waters {
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        view: &View,
        purpose: Purpose,
        shadows: Shadows,
    ) -> Result<()> {
        self.shadows = shadows;
        for water in scene.waters {
            let settings = &scene.quality.water(water);
            let variant = Variant::new(purpose, scene, settings, view, self);
            self.pipelines.require(Some(variant), || variant.compile(gpu))?;
            for step in
                [Step::Slopes, Step::CopyColor, Step::CopyDepth].into_iter().take(if variant.is_simple { 1 } else { 3 })
            {
                self.kernels.require(step, || step.compile(gpu))?;
            }
            if variant.is_simple {
                self.pipelines.require(None, || {
                    let desc = PipelineDesc::new(&[Format::Rgba16f]);
                    gpu.create_pipeline(&shader(shader_file!("behind.wesl"), gpu.capabilities()), &desc)
                })?;
            }
            self.lattices.require(gpu, UVec2::splat(settings.grid), purpose)?;
        }
        Ok(())
    }

    /// Draws every water over the opaque scene.
    pub fn draw(
        &self,
        frame: &mut Frame,
        scene: &Scene,
        mirrors: &[Option<Texture>],
        meshes: &mut Meshes,
        backdrops: &Backdrops,
        canvas: &Canvas,
    ) {
        if scene.waters.is_empty() {
            return;
        }
        let (heights, sight) = (beyond(scene.waters, canvas.view.eye), canvas.view.sight());
        let mut draw_sunken = |frame: &mut Frame, color: Texture| {
            let sunken = canvas.with_color(color).between(frame, heights);
            let is_beyond =
                |bounds: &Bounds| bounds.max.y > heights.x && bounds.min.y < heights.y && sight.sees(bounds);
            backdrops.draw_see_through(frame, "water.sunken", meshes, &sunken, is_beyond);
        };
        let (color, mut depth) = (frame.transient_like(canvas.color), None);
        if scene.shading == Shading::Physical {
            let depth = *depth.insert(frame.transient(Format::R32f, canvas.size));
            frame
                .kernel("water.copy_color", self.kernels.get(&Step::CopyColor))
                .read(canvas.color)
                .write(color)
                .run(&());
            draw_sunken(frame, color);
            frame
                .kernel("water.copy_depth", self.kernels.get(&Step::CopyDepth))
                .read(canvas.depth)
                .write(depth)
                .run(&());
        } else {
            draw_sunken(frame, canvas.color);
            let mut pass = canvas.aside(frame, "water.copy", color);
            pass.pipeline(*self.pipelines.get(&None))
                .bind(1, &[canvas.color.into(), canvas.depth.into()])
                .draw(0..3, 0..1);
        }
        for (water, &mirror) in scene.waters.iter().zip(mirrors) {
            self.surface(frame, scene, water, canvas, Purpose::Shade, [Some(color), depth, mirror]);
        }
    }

    /// Draws every water for a diagnostic picture.
    pub fn mark(&self, frame: &mut Frame, scene: &Scene, canvas: &Canvas, purpose: Purpose) {
        for water in scene.waters {
            self.surface(frame, scene, water, canvas, purpose, [None; 3]);
        }
    }

    fn surface(
        &self,
        frame: &mut Frame,
        scene: &Scene,
        water: &Water,
        canvas: &Canvas,
        purpose: Purpose,
        maps: [Option<Texture>; 3],
    ) {
        let (settings, slopes) = (&scene.quality.water(water), self.slopes(frame, water, scene).into());
        let [color, depth, mirror] = maps.map(Resource::from);
        let pipeline = *self.pipelines.get(&Some(Variant::new(purpose, scene, settings, &canvas.view, self)));
        let pool = frame.uniforms(&pool(settings, scene.lag));
        let mut pass = canvas.pass(frame, format_args!("{}.surface", water.path()), Load::Keep);
        pass.label(|| Label { model: water.path().into(), material: "water".into() });
        pass.pipeline(pipeline)
            .bind(1, &[pool.into(), slopes, color, depth, mirror])
            .grids(pipeline, &[water.state().into()]);
        self.lattices.draw(&mut pass, UVec2::splat(settings.grid), purpose);
    }

    fn slopes(&self, frame: &mut Frame, water: &Water, scene: &Scene) -> Texture {
        let (settings, kernel) = (water.settings(), self.kernels.get(&Step::Slopes));
        let slopes = frame.transient(Format::Rgba16f, settings.cell_counts());
        frame
            .kernel(format_args!("{}.slopes", water.path()), kernel)
            .read(water.state())
            .write(slopes)
            .run(&Params::of(settings, scene.time, scene.lag));
        slopes
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.kernels.destroy(gpu);
        self.pipelines.destroy(gpu);
        self.lattices.destroy(gpu);
    }
}

fn pool(settings: &WaterSettings, lag: f32) -> Pool {
    let color = settings.color.0.clamp(Vec3::splat(1e-3), Vec3::splat(0.999));
    Pool {
        center: settings.position(),
        quads: settings.grid,
        size: settings.size(),
        cell_size: settings.cell_size().max_element(),
        is_round: (settings.outline == Outline::Round).into(),
        absorption: -color.map(f32::ln) / settings.clarity(),
        refraction: settings.refraction,
        // Deep water shows its colour deepened, as light must cross much of it to come back.
        scattered: color.powf(4.0) * 0.25,
        caustics: settings.caustics,
        lag,
        mud: settings.mud_color.0,
        ..bytemuck::Zeroable::zeroed()
    }
}
