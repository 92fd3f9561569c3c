//! Draws sprites that are lit, ordered, and fade where they meet a surface.
//!
//! Dust and smoke are soft and lie many deep, so they are drawn at half size, to a veil that is then laid over the picture.

use std::ops::Range;

use diptych_hal::{Blend, Format, Frame, Gpu, Label, Load, Pipeline, PipelineDesc, Result, Texture, shader_file};
use diptych_sims::Simulation;
use diptych_sims::particles::{Particles, Sprite, Style};

use super::sets::{Curves, Kind, Order, Puff, Set, sets};
use super::sort::{ORDER, Sorter};
use crate::Scene;
use crate::canvas::Canvas;
use crate::depot::{self, Depot, Encoding};
use crate::mist::Fogs;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;

/// Of weighted light, and of how thick it is.
const SUMS: [Format; 2] = [Format::Rgba16f, Format::R16f];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Draw(Kind, (Shadows, Fogs)),
    Settle,
    Veil,
}

#[derive(Default)]
pub(crate) struct Puffs {
    pipelines: Variants<Job, Pipeline>,
    sorter: Option<Sorter>,
    /// What they take in the frame that was last prepared.
    air: (Shadows, Fogs),
}

impl Job {
    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let over = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
        let Self::Draw(kind @ Kind { sprite, style, order }, (shadows, fogs)) = self else {
            let root = if self == Self::Veil { shader_file!("veil.wesl") } else { shader_file!("weighed.wesl") };
            return gpu.create_pipeline(&shader(root, gpu.capabilities()), &over);
        };
        let flags = [
            (&*format!("{sprite:?}").to_uppercase(), true),
            ("BILLBOARD", style == Style::Billboard),
            ("RIBBON", style == Style::Ribbon),
            ("VEILED", kind.is_veiled()),
            ("GLOWS", order == Order::Any),
            ("SORTED", order == Order::Sorted),
            ("WEIGHED", order == Order::Weighed),
        ];
        let root = fogs
            .flag(shadows.flag(shader(shader_file!("puff.wesl"), gpu.capabilities())))
            .block::<Puff>()
            .block::<Curves>();
        let root = root.imports([Particles::SHADER, shader_file!("curves.wesl"), shader_file!("quad.wesl")]);
        let root = root.flags(flags).grid("particles", Particles::STATE);
        match order {
            Order::Any => gpu.create_pipeline(&root, &over),
            Order::Sorted => gpu.create_pipeline(&root.grid("order", ORDER), &over),
            Order::Weighed => {
                gpu.create_pipeline(&root, &PipelineDesc { blend: Blend::Add, ..PipelineDesc::new(&SUMS) })
            }
        }
    }
}

impl Puffs {
    pub fn prepare(&mut self, gpu: &mut Gpu, depot: &mut Depot, scene: &Scene, shadows: Shadows) -> Result<()> {
        self.air = (shadows, Fogs::of(scene.treatment));
        for &Set { kind, texture, .. } in sets(scene).iter() {
            let jobs = [
                (Job::Draw(kind, self.air), true),
                (Job::Veil, kind.is_veiled()),
                (Job::Settle, kind.order == Order::Weighed),
            ];
            for (job, _) in jobs.into_iter().filter(|own| own.1) {
                self.pipelines.require(job, || job.compile(gpu))?;
            }
            if kind.order == Order::Sorted && self.sorter.is_none() {
                self.sorter = Some(Sorter::new(gpu)?);
            }
            if let Some(image) = texture.filter(|_| kind.sprite == Sprite::Picture) {
                depot.hold(image, Encoding::Color, || depot::upload(gpu, "sprites", image, Encoding::Color))?;
            }
        }
        Ok(())
    }

    /// Draws the sets whose middles lie at some distances.
    pub fn draw(&self, frame: &mut Frame, depot: &Depot, scene: &Scene, distances: &Range<f32>, canvas: &Canvas) {
        let mut sets = sets(scene);
        sets.retain(|own| distances.contains(&own.distance));
        for run in sets.chunk_by(|a, b| a.kind.is_veiled() == b.kind.is_veiled()) {
            if !run[0].kind.is_veiled() {
                run.iter().for_each(|set| self.draw_set(frame, depot, set, canvas, canvas.color, Load::Keep));
                continue;
            }
            let veil = frame.transient(Format::Rgba16f, (canvas.size + 1) / 2);
            for (index, set) in run.iter().enumerate() {
                self.draw_set(frame, depot, set, canvas, veil, if index == 0 { Load::ZERO } else { Load::Keep });
            }
            let mut pass = canvas.aside(frame, "veil", canvas.color);
            pass.pipeline(*self.pipelines.get(&Job::Veil))
                .bind(1, &[veil.into(), canvas.depth.into()])
                .draw(0..3, 0..1);
        }
    }

    fn draw_set(&self, frame: &mut Frame, depot: &Depot, set: &Set, canvas: &Canvas, target: Texture, load: Load) {
        let (&Set { particles, kind, .. }, size) = (set, frame.size_of(target));
        let order = self
            .sorter
            .as_ref()
            .filter(|_| kind.order == Order::Sorted)
            .map(|own| own.sort(frame, particles, &canvas.view));
        let sums = (kind.order == Order::Weighed).then(|| SUMS.map(|format| frame.transient(format, size)));
        let (pipeline, puff) = (*self.pipelines.get(&Job::Draw(kind, self.air)), frame.uniforms(&set.puff));
        let name = format_args!("{}.draw", particles.path());
        let mut pass = match sums {
            Some([colors, thicknesses]) => canvas.apart(frame, name, colors, Load::ZERO).color(thicknesses, Load::ZERO),
            None => canvas.apart(frame, name, target, load),
        };
        pass.label(|| Label { model: particles.path().into(), material: "particles".into() });
        let (picture, grids) = (
            set.texture.and_then(|own| depot.find(own, Encoding::Color)),
            [particles.state().into(), order.unwrap_or_default()],
        );
        pass.pipeline(pipeline).bind(1, &[puff.into(), canvas.depth.into(), picture.into()]);
        pass.grids(pipeline, &grids[..1 + order.iter().len()]).draw(0..6, 0..particles.capacity());
        if let Some(sums) = sums {
            let mut pass = canvas.apart(frame, format_args!("{}.settle", particles.path()), target, load);
            pass.pipeline(*self.pipelines.get(&Job::Settle)).bind(1, &sums.map(Into::into)).draw(0..3, 0..1);
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.sorter.into_iter().for_each(|own| own.destroy(gpu));
    }
}
