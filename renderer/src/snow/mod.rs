//! Draws snow: a grid displaced by vertex texture fetch, whose light is found and blurred in texture space.

use diptych_assets::Bounds;
use diptych_hal::{
    BufferSlice, Cull, Format, Frame, Gpu, Label, PassRecorder, Pipeline, PipelineDesc, Result, Texture, block,
    shader_file,
};
use diptych_sims::{Snow, SnowSettings};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::canvas::Canvas;
use crate::lattice::Lattices;
use crate::mesh::Purpose;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;

/// How far light spreads under the surface, and the length of the grain's repeat, in depths of the snow.
const SPREAD: f32 = 0.45;
const GRAIN: f32 = 5.5;

block! {
    struct Sheet {
        center: Vec3,
        quads: u32,
        size: Vec2,
        cell_size: Vec2,
        color: Vec3,
        translucency: f32,
        slush_color: Vec3,
        sparkle: f32,
        sunward: IVec2,
        rise: f32,
        grain_scale: f32,
        step: Vec4,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Light(Shadows),
    Blur,
    Surface(Purpose),
}

impl Step {
    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let of = |root| shader(root, gpu.capabilities()).imports([shader_file!("sheet.wesl")]).block::<Sheet>();
        let flat = PipelineDesc::new(&[Format::Rgba16f]);
        let (shader, desc) = match self {
            Self::Light(shadows) => (shadows.flag(of(shader_file!("light.wesl"))).grid("snow", Snow::STATE), flat),
            Self::Blur => (of(shader_file!("light.wesl")).flag("BLUR", true), flat),
            Self::Surface(purpose) => {
                let desc = PipelineDesc { cull: Cull::Back, ..purpose.pipeline() };
                (purpose.flag(of(shader_file!("snow.wesl")).grid("snow", Snow::STATE)), desc)
            }
        };
        gpu.create_pipeline(&shader, &desc)
    }
}

/// The box that it stays in.
pub(crate) fn reach(settings: &SnowSettings) -> Bounds {
    let half = Vec3::new(settings.size.x, 0.0, settings.size.y) / 2.0;
    Bounds { min: settings.position - half, max: settings.position + half.with_y(settings.ceiling()) }
}

/// Snow whose light has been found.
pub(crate) struct LitSnow<'a> {
    snow: &'a Snow,
    sheet: BufferSlice,
    sharp: Texture,
    soft: Texture,
}

#[derive(Default)]
pub(crate) struct SnowPainter {
    pipelines: Variants<Step>,
    lattices: Lattices,
    /// What it takes in the frame that was last prepared.
    shadows: Shadows,
}

impl SnowPainter {
    pub fn prepare(&mut self, gpu: &mut Gpu, snow: &Snow, purpose: Purpose, shadows: Shadows) -> Result<()> {
        self.shadows = shadows;
        for step in [Step::Light(shadows), Step::Blur, Step::Surface(purpose)] {
            self.pipelines.require(step, || step.compile(gpu))?;
        }
        self.lattices.require(gpu, UVec2::splat(snow.settings().grid), purpose)
    }

    pub fn light<'a>(&self, frame: &mut Frame, snow: &'a Snow, toward_sun: Vec3, canvas: &Canvas) -> LitSnow<'a> {
        let (settings, cells) = (snow.settings(), snow.settings().cell_counts());
        let cell_size = settings.size / cells.as_vec2();
        let sunward = (toward_sun.xz().normalize_or_zero() * 0.6 * settings.depth / cell_size).round();
        let slope = toward_sun.y / toward_sun.xz().length().max(1e-3);
        let sheet = Sheet {
            center: settings.position,
            quads: settings.grid,
            size: settings.size,
            cell_size,
            color: settings.color.0,
            translucency: settings.translucency,
            slush_color: settings.slush_color.0,
            sparkle: settings.sparkle,
            sunward: sunward.as_ivec2(),
            rise: ((sunward * cell_size).length() * slope).max(1e-6),
            grain_scale: (GRAIN * settings.depth).recip(),
            step: Vec4::ZERO,
        };
        let (sharp, uniforms) = (frame.transient(Format::Rgba16f, cells), frame.uniforms(&sheet));
        let pipeline = *self.pipelines.get(&Step::Light(self.shadows));
        let mut pass = canvas.aside(frame, "snow.light", sharp);
        pass.pipeline(pipeline).bind(1, &[uniforms.into()]).grids(pipeline, &[snow.state().into()]).draw(0..3, 0..1);

        let soft = [("across", Vec2::X), ("down", Vec2::Y)].into_iter().fold(sharp, |source, (name, axis)| {
            let step = axis * SPREAD * settings.depth / settings.size;
            let (blurred, uniforms) = (
                frame.transient(Format::Rgba16f, (cells + 1) / 2),
                frame.uniforms(&Sheet { step: (step, -step).into(), ..sheet }),
            );
            let mut pass = canvas.aside(frame, format_args!("snow.blur.{name}"), blurred);
            pass.pipeline(*self.pipelines.get(&Step::Blur)).bind(1, &[uniforms.into(), source.into()]).draw(0..3, 0..1);
            blurred
        });
        LitSnow { snow, sheet: uniforms, sharp, soft }
    }

    pub fn draw(&self, pass: &mut PassRecorder, lit: &LitSnow, purpose: Purpose) {
        let pipeline = *self.pipelines.get(&Step::Surface(purpose));
        pass.label(|| Label { model: "snow".into(), material: "snow".into() });
        pass.pipeline(pipeline)
            .bind(1, &[lit.sheet.into(), lit.sharp.into(), lit.soft.into()])
            .grids(pipeline, &[lit.snow.state().into()]);
        self.lattices.draw(pass, UVec2::splat(lit.snow.settings().grid), purpose);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.lattices.destroy(gpu);
    }
}
