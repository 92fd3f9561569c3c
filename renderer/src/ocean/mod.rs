//! Draws the open sea, from above and from within.

mod bands;

use bands::{BANDS, Bands, FIRST_REACH};
use diptych_assets::Bounds;
use diptych_hal::{
    Attachment, Blend, Compare, Cull, Format, Frame, Gpu, Label, Load, Pipeline, PipelineDesc, Resource, Result,
    Texture, block, shader_file,
};
use diptych_sims::{Ocean, STEP};
use glam::{Vec3, Vec3Swizzles, Vec4};

use crate::canvas::Canvas;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;

/// The levels of the maps of slopes.
const LEVELS: u32 = 6;
/// The first band that is opaque, and mirrors only the environment.
const FIRST_FAR: u32 = 6;

block! {
    struct Brine { absorption: Vec3, reflection: f32, scattered: Vec3, caustics: f32, back: f32, reflection_steps: f32, wave_height: f32, _padding: f32 }
}

block! {
    struct Band { inner: Vec4, corner: glam::Vec2, quad: f32, quads: u32, horizon: f32, _padding: Vec3 }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Behind,
    Level,
    /// Whether it is near.
    Surface(bool, Shadows),
    /// Dims the picture, or adds the water's own light.
    Murk(bool),
}

#[derive(Default)]
pub(crate) struct OceanPainter {
    pipelines: Variants<Job>,
    bands: Option<Bands>,
    shadows: Shadows,
}

/// The box that its waves are drawn in.
pub(crate) fn reach(ocean: &Ocean, eye: Vec3) -> Bounds {
    let side = FIRST_REACH * (1 << BANDS) as f32;
    Bounds::centered(eye.with_y(ocean.settings().level), Vec3::new(side, 2.0 * ocean.reach(), side))
}

impl Job {
    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let (plain, own) = (PipelineDesc::new(&[Format::Rgba16f]), |root| shader(root, gpu.capabilities()));
        let wet =
            |root| Ocean::sampled_by(own(root)).imports([shader_file!("brine.wesl")]).block::<Brine>().block::<Band>();
        let (shader, desc) = match self {
            Self::Behind => (own(shader_file!("../water/behind.wesl")), plain),
            Self::Level => (
                own(shader_file!("levels.wesl")).grid("surface", Ocean::SURFACE),
                PipelineDesc::new(&[Format::Rgba16f; 3]),
            ),
            Self::Surface(is_near, shadows) => {
                let root = shadows
                    .flag(wet(shader_file!("sea.wesl")))
                    .imports([shader_file!("mirrored.wesl")])
                    .flag("NEAR", is_near);
                (root, PipelineDesc { cull: Cull::None, ..plain.depth(Compare::GreaterEqual, true) })
            }
            Self::Murk(dims) => {
                let desc = PipelineDesc { blend: if dims { Blend::Multiply } else { Blend::Add }, ..plain };
                (wet(shader_file!("murk.wesl")).flag("DIMS", dims), desc)
            }
        };
        gpu.create_pipeline(&shader, &desc)
    }
}

impl OceanPainter {
    pub fn prepare(&mut self, gpu: &mut Gpu, ocean: &Ocean, shadows: Shadows) -> Result<()> {
        self.shadows = shadows;
        for job in [
            Job::Behind,
            Job::Level,
            Job::Surface(true, shadows),
            Job::Surface(false, shadows),
            Job::Murk(true),
            Job::Murk(false),
        ] {
            self.pipelines.require(job, || job.compile(gpu))?;
        }
        self.bands.take_if(|own| own.quads != ocean.settings().grid).into_iter().for_each(|own| own.destroy(gpu));
        if self.bands.is_none() {
            self.bands = Some(Bands::new(gpu, ocean.settings().grid)?);
        }
        Ok(())
    }

    /// Over the opaque scene, which it bends and mirrors from a copy.
    pub fn draw(&self, frame: &mut Frame, ocean: &Ocean, lag: f32, canvas: &Canvas) {
        let (Some(bands), eye) = (&self.bands, canvas.view.eye) else { return };
        let ([a, b, c], behind) = (self.slopes(frame, ocean).map(Resource::from), frame.transient_like(canvas.color));
        let mut pass = canvas.aside(frame, "ocean.copy", behind);
        pass.pipeline(*self.pipelines.get(&Job::Behind))
            .bind(1, &[canvas.color.into(), canvas.depth.into()])
            .draw(0..3, 0..1);

        let (brine, sea) = (frame.uniforms(&brine(ocean, lag)).into(), ocean.resource(frame));
        let (grids, mut inner) = (ocean.displacements().map(Texture::from), Vec4::ZERO);
        let mut pass = canvas.pass(frame, "ocean.surface", Load::Keep);
        pass.label(|| Label { model: "ocean".into(), material: "water".into() });
        for band in 0..BANDS {
            // It moves two quads at a time, so its vertices keep their places in the world and its edge lies on the next band's.
            let (half, quads) = (FIRST_REACH * (1 << band) as f32, bands.quads);
            let quad = 2.0 * half / quads as f32;
            let corner = (eye.xz() / (2.0 * quad)).round() * 2.0 * quad - half;
            let own = pass.uniforms(&Band {
                inner,
                corner,
                quad,
                quads,
                horizon: f32::from(band == BANDS - 1),
                _padding: Vec3::ZERO,
            });
            let pipeline = *self.pipelines.get(&Job::Surface(band < FIRST_FAR, self.shadows));
            pass.pipeline(pipeline)
                .bind(1, &[brine, a, b, c, behind.into()])
                .bind(Ocean::GROUP, &[sea, own.into()])
                .grids(pipeline, &grids);
            bands.draw(&mut pass, band);
            inner = Vec4::from((corner, corner + 2.0 * half));
        }
        if eye.y - canvas.view.near < ocean.settings().level + ocean.reach() {
            let mut pass = canvas.aside(frame, "ocean.murk", canvas.color);
            for pipeline in [true, false].map(|dims| *self.pipelines.get(&Job::Murk(dims))) {
                pass.pipeline(pipeline).bind(1, &[brine, a, b, c, canvas.depth.into()]).bind(Ocean::GROUP, &[sea]);
                pass.grids(pipeline, &grids).draw(0..3, 0..1);
            }
        }
    }

    /// Each cascade's slopes and foam as a texture that repeats, with levels.
    fn slopes(&self, frame: &mut Frame, ocean: &Ocean) -> [Texture; 3] {
        let maps = [0; 3].map(|_| frame.transient_with_levels(Format::Rgba16f, [ocean.settings().cells; 2], LEVELS));
        let pipeline = *self.pipelines.get(&Job::Level);
        for level in 0..LEVELS {
            let (side, pass) = (frame.uniforms(&[1u32 << level; 4]), frame.pass("ocean.levels"));
            let mut pass = maps
                .iter()
                .fold(pass, |pass, &texture| pass.color(Attachment { texture, level, layer: 0 }, Load::Keep));
            pass.pipeline(pipeline).bind(1, &[side.into()]).grids(pipeline, &[ocean.surface().into()]).draw(0..3, 0..1);
        }
        maps
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.bands.into_iter().for_each(|own| own.destroy(gpu));
    }
}

fn brine(ocean: &Ocean, lag: f32) -> Brine {
    let settings = ocean.settings();
    let color = settings.color.0.clamp(Vec3::splat(1e-3), Vec3::splat(0.999));
    Brine {
        absorption: -color.map(f32::ln) / settings.clarity,
        reflection: settings.reflection,
        // Light must cross much of it to come back, so its colour is deepened.
        scattered: color.powf(5.0) * 0.36 + color * 0.012,
        caustics: settings.caustics,
        back: lag / STEP,
        reflection_steps: settings.reflection_steps as f32,
        wave_height: ocean.wave_height(),
        _padding: 0.0,
    }
}
