//! Draws particles, each of which fetches its own state in the vertex shader.

mod puffs;
mod sets;
mod sort;

use diptych_hal::{
    Blend, Compare, Format, Frame, Gpu, Label, Load, Pipeline, PipelineDesc, Result, block, shader_file,
};
use diptych_sims::particles::{Particles, Sprite};
use diptych_sims::{Shower, Simulation, WaterSettings};
use glam::{Vec3, Vec4};
pub(crate) use puffs::Puffs;
pub(crate) use sets::{Curves, sets as puff_sets};
pub use sort::MAX_SORTED_PARTICLES;

use crate::Scene;
use crate::canvas::Canvas;
use crate::shaders::{Variants, shader};

block! {
    struct Look {
        color: Vec4,
        radius: f32,
        shutter: f32,
        flutter: f32,
        hardness: f32,
        specks: f32,
        lag: f32,
        _padding: [f32; 2],
    }
}

impl Look {
    const PLAIN: Self = Self {
        color: Vec4::ONE,
        radius: 0.01,
        shutter: 0.0,
        flutter: 0.0,
        hardness: 1.0,
        specks: 0.0,
        lag: 0.0,
        _padding: [0.0; 2],
    };

    fn of_shower(shower: &Shower) -> Option<Self> {
        let look = Some(shower.look()).filter(|_| !shower.is_culled())?;
        let own = Self { color: look.color, radius: look.radii.x, shutter: look.stretch, ..Self::PLAIN };
        match look.sprite {
            Sprite::Drop => Some(own),
            Sprite::Flake => Some(Self { flutter: 0.12, hardness: 1.3, ..own }),
            _ => None,
        }
    }

    /// Each stands for a drop with a cloud of finer ones around it.
    fn of_spray(water: &WaterSettings) -> Self {
        Self {
            color: Vec3::ONE.lerp(water.color.0, 0.2).extend(0.9),
            radius: 0.055,
            shutter: 0.03,
            specks: 2.5,
            ..Self::PLAIN
        }
    }
}

fn sets<'a>(scene: &Scene<'a>) -> impl Iterator<Item = (&'a Particles, Look)> {
    let sprays = scene.waters.iter().filter_map(|water| Some((water.spray()?, Look::of_spray(water.settings()))));
    sprays.chain(scene.showers.iter().filter_map(|own| Some((own.particles(), Look::of_shower(own)?))))
}

#[derive(Default)]
pub(crate) struct Sprites(Variants<(), Pipeline>);

impl Sprites {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene) -> Result<()> {
        let compile = || {
            let shader = shader(shader_file!("sprite.wesl"), gpu.capabilities()).imports([Particles::SHADER]);
            let desc = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
            gpu.create_pipeline(
                &shader.grid("particles", Particles::STATE).block::<Look>(),
                &desc.depth(Compare::GreaterEqual, false),
            )
        };
        sets(scene).next().map(|_| self.0.require((), compile)).transpose().map(drop)
    }

    /// They are not sorted: within a set all have one colour, so their order does not show.
    pub fn draw(&self, frame: &mut Frame, scene: &Scene, canvas: &Canvas) {
        for (particles, look) in sets(scene) {
            let (pipeline, look) = (*self.0.get(&()), frame.uniforms(&Look { lag: scene.lag, ..look }));
            let mut pass = canvas.pass(frame, format_args!("{}.draw", particles.path()), Load::Keep);
            pass.label(|| Label { model: particles.path().into(), material: "particles".into() });
            pass.pipeline(pipeline)
                .bind(1, &[look.into()])
                .grids(pipeline, &[particles.state().into()])
                .draw(0..3, 0..particles.capacity());
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.destroy(gpu);
    }
}
