//! Draws dust, smoke and flames: large sprites that fade where they meet a surface.

use diptych_hal::{Blend, Format, Frame, Gpu, Label, Pipeline, PipelineDesc, Result, block, shader_file};
use diptych_sims::{Effect, Particles, Simulation};
use glam::{Vec2, Vec3, Vec4};

use crate::Scene;
use crate::canvas::Canvas;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;

block! {
    struct Puff { color: Vec4, radii: Vec2, shutter: f32, lag: f32 }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Dust,
    Smoke,
    Flame,
}

/// In the order that they are drawn. They are not sorted: within a set, all are much the same colour.
fn sets<'a>(scene: &Scene<'a>) -> impl Iterator<Item = (&'a Particles, Kind, Puff)> {
    let puff = |color, radii: Vec2, shutter| Puff { color, radii, shutter, lag: scene.lag };
    let dusts = scene.showers.iter().filter(|own| own.settings().effect == Effect::Dust).map(move |shower| {
        let (color, scale) = (shower.settings().color, shower.settings().scale);
        let color = color.map_or(Vec3::new(0.62, 0.45, 0.29), |own| own.0).extend(0.2);
        (shower.particles(), Kind::Dust, puff(color, Vec2::new(0.3, 0.55) * scale, 0.3))
    });
    let plumes = scene.fire.into_iter().flat_map(move |fire| {
        let ([flames, smoke], radius) = (fire.plumes(), fire.mean_radius());
        let smoke = smoke
            .map(|own| (own, Kind::Smoke, puff(Vec4::new(0.3, 0.27, 0.24, 0.3), Vec2::new(1.5, 8.0) * radius, 0.1)));
        smoke
            .into_iter()
            .chain(flames.map(|own| (own, Kind::Flame, puff(Vec4::ONE, Vec2::new(0.85, 0.45) * radius, 0.3))))
    });
    dusts.chain(plumes)
}

#[derive(Default)]
pub(crate) struct Puffs {
    pipelines: Variants<(Kind, Shadows), Pipeline>,
    /// What they take in the frame that was last prepared.
    shadows: Shadows,
}

impl Puffs {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene, shadows: Shadows) -> Result<()> {
        self.shadows = shadows;
        sets(scene).try_for_each(|(_, kind, _)| {
            let compile = || {
                let shader =
                    shadows.flag(shader(shader_file!("puff.wesl"), gpu.capabilities())).imports([Particles::SHADER]);
                let shader = shader.flag(["DUST", "SMOKE", "FLAME"][kind as usize], true).block::<Puff>();
                let desc = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
                gpu.create_pipeline(&shader.grid("particles", Particles::STATE), &desc)
            };
            self.pipelines.require((kind, shadows), compile).map(drop)
        })
    }

    pub fn draw(&self, frame: &mut Frame, scene: &Scene, canvas: &Canvas) {
        for (particles, kind, puff) in sets(scene) {
            let (pipeline, puff) = (*self.pipelines.get(&(kind, self.shadows)), frame.uniforms(&puff));
            let mut pass = canvas.aside(frame, format_args!("{}.draw", particles.path()), canvas.color);
            pass.label(|| Label { model: particles.path().into(), material: "particles".into() });
            pass.pipeline(pipeline).bind(1, &[puff.into(), canvas.depth.into()]);
            pass.grids(pipeline, &[particles.state().into()]).draw(0..6, 0..particles.capacity());
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
    }
}
