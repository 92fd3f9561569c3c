//! Draws dust, smoke and flames: large sprites that fade where they meet a surface.
//!
//! Dust and smoke are soft and lie many deep, so they are drawn at half size, to a veil that is then laid over the picture.

use diptych_hal::{Blend, Format, Frame, Gpu, Label, Load, Pipeline, PipelineDesc, Result, block, shader_file};
use diptych_sims::{Effect, Particles, Simulation};
use glam::{Vec2, Vec3, Vec4};

use crate::Scene;
use crate::canvas::Canvas;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;

block! {
    struct Puff { color: Vec4, radii: Vec2, shutter: f32, lag: f32, brisk: f32, risen: f32, _padding: Vec2 }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Dust,
    Smoke,
    Flame,
}

/// In the order that they are drawn. They are not sorted: within a set, all are much the same colour.
fn sets<'a>(scene: &Scene<'a>) -> impl Iterator<Item = (&'a Particles, Kind, Puff)> {
    let (lag, risen) = (scene.lag, (8.0 * scene.time).rem_euclid(160.0) as f32);
    let puff =
        move |color, radii, shutter| Puff { color, radii, shutter, lag, brisk: 0.0, risen, _padding: Vec2::ZERO };
    let global = scene.surroundings.and_then(|own| own.wind).map(|wind| wind.settings().velocity);
    let dusts = scene.showers.iter().filter(|own| own.settings().effect == Effect::Dust).map(move |shower| {
        let (color, scale) = (shower.settings().color, shower.settings().scale);
        let color = color.map_or(Vec3::new(0.62, 0.45, 0.29), |own| own.0).extend(0.3);
        let brisk = global.unwrap_or(shower.settings().wind).length();
        (shower.particles(), Kind::Dust, Puff { brisk, ..puff(color, Vec2::new(0.2, 0.45) * scale, 0.45) })
    });
    let plumes = scene.fire.into_iter().flat_map(move |fire| {
        let ([flames, smoke], radius) = (fire.plumes(), fire.mean_radius());
        let smoke = smoke
            .map(|own| (own, Kind::Smoke, puff(Vec4::new(0.24, 0.21, 0.175, 0.6), Vec2::new(1.0, 7.0) * radius, 0.1)));
        smoke
            .into_iter()
            .chain(flames.map(|own| (own, Kind::Flame, puff(Vec4::ONE, Vec2::new(1.1, 0.9) * radius, 0.25))))
    });
    dusts.chain(plumes)
}

#[derive(Default)]
pub(crate) struct Puffs {
    pipelines: Variants<(Kind, Shadows), Pipeline>,
    veil: Variants<(), Pipeline>,
    /// What they take in the frame that was last prepared.
    shadows: Shadows,
}

impl Puffs {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene, shadows: Shadows) -> Result<()> {
        self.shadows = shadows;
        let desc = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
        if sets(scene).any(|own| own.1 != Kind::Flame) {
            let compile = || gpu.create_pipeline(&shader(shader_file!("veil.wesl"), gpu.capabilities()), &desc);
            self.veil.require((), compile)?;
        }
        sets(scene).try_for_each(|(_, kind, _)| {
            let compile = || {
                let shader =
                    shadows.flag(shader(shader_file!("puff.wesl"), gpu.capabilities())).imports([Particles::SHADER]);
                let shader = shader.flag(["DUST", "SMOKE", "FLAME"][kind as usize], true).block::<Puff>();
                gpu.create_pipeline(&shader.grid("particles", Particles::STATE), &desc)
            };
            self.pipelines.require((kind, shadows), compile).map(drop)
        })
    }

    pub fn draw(&self, frame: &mut Frame, scene: &Scene, canvas: &Canvas) {
        let draw = |frame: &mut Frame, (particles, kind, puff): (&Particles, Kind, Puff), target, load| {
            let (pipeline, puff) = (*self.pipelines.get(&(kind, self.shadows)), frame.uniforms(&puff));
            let mut pass = canvas.apart(frame, format_args!("{}.draw", particles.path()), target, load);
            pass.label(|| Label { model: particles.path().into(), material: "particles".into() });
            pass.pipeline(pipeline).bind(1, &[puff.into(), canvas.depth.into()]);
            pass.grids(pipeline, &[particles.state().into()]).draw(0..6, 0..particles.capacity());
        };
        let (flames, soft): (Vec<_>, Vec<_>) = sets(scene).partition(|own| own.1 == Kind::Flame);
        if !soft.is_empty() {
            let veil = frame.transient(Format::Rgba16f, (canvas.size + 1) / 2);
            for (index, set) in soft.into_iter().enumerate() {
                draw(frame, set, veil, if index == 0 { Load::ZERO } else { Load::Keep });
            }
            let mut pass = canvas.aside(frame, "veil", canvas.color);
            pass.pipeline(*self.veil.get(&())).bind(1, &[veil.into(), canvas.depth.into()]).draw(0..3, 0..1);
        }
        flames.into_iter().for_each(|set| draw(frame, set, canvas.color, Load::Keep));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.veil.destroy(gpu);
    }
}
