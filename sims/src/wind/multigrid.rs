//! Solves for the change of pressure by multigrid.
//!
//! The last step's pressure has already been applied, so a cycle starts from nothing and only smooths on its way up.
//! Its sweeps are Jacobi's, weighted by the roots of a Chebyshev polynomial: they need no order among the cells.

use diptych_assets::Scratch;
use diptych_hal::{
    Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, KernelRun, Pipeline, Shader, Texture, block, shader_file,
};
use glam::UVec3;

use super::{SMALLER, Wind};
use crate::Error;
use crate::state::Twins;

pub const CHANGE: GridKind = GridKind::D3(Format::R32f);
const PASS: &str = "wind.solve";
/// What fits in a workgroup's memory. As in `coarsest.wesl`.
const COARSEST_CELLS: u32 = 1024;

block! {
    struct Params { weight: f32, kept: f32 }
}

/// The weights of sweeps that together damp every error from this share of the roughest one's stiffness upward.
fn weights<const N: usize>(from: f32) -> [f32; N] {
    std::array::from_fn(|sweep| {
        // Gentle and bold ones take turns, so that no value grows large on the way.
        let root = if sweep % 2 == 0 { sweep / 2 } else { N - 1 - sweep / 2 };
        (1.0 + from + (1.0 - from) * ((root as f32 + 0.5) * std::f32::consts::PI / N as f32).cos()).recip()
    })
}

pub struct Multigrid {
    /// Of every level but the finest.
    systems: Vec<Grid>,
    changes: Vec<Twins>,
    /// Each for a first cycle, and for the finest level of another.
    coarsen: [Kernel; 2],
    refine: [Kernel; 2],
    relax: Kernel,
    coarsest: Option<Pipeline>,
}

impl Multigrid {
    pub fn new(gpu: &mut Gpu, cells: UVec3) -> Result<Self, Error> {
        let halved =
            |own: &UVec3| (own.element_product() > COARSEST_CELLS && *own % 2 == UVec3::ZERO).then(|| *own / 2);
        let sizes: Vec<_> = std::iter::successors(Some(cells), halved).collect();
        let changes = sizes.iter().map(|&size| Twins::new(gpu, "wind", GridDesc::d3(CHANGE.format(), size), "cells"));
        let changes = changes.collect::<Result<_, _>>()?;
        let systems = sizes[1..].iter().map(|&size| gpu.create_grid("wind", GridDesc::d3(Wind::STATE.format(), size)));
        let systems = systems.collect::<Result<_, _>>().map_err(|error| error.cured_by(SMALLER))?;
        let of = |root| Shader::new(root).imports([shader_file!("relax.wesl")]);
        let step = |flag| of(shader_file!("multigrid.wesl")).flag(flag, true).grid("system", Wind::STATE);
        let (coarsen, refine) = (step("COARSEN"), step("REFINE").grid("change", CHANGE));
        let again = |shader: Shader, grid| shader.flag("AGAIN", true).grid(grid, CHANGE);
        let is_tuned = gpu.capabilities().compute && sizes[sizes.len() - 1].element_product() <= COARSEST_CELLS;
        Ok(Self {
            systems,
            changes,
            coarsen: [
                gpu.create_kernel(&coarsen, Wind::STATE)?,
                gpu.create_kernel(&again(coarsen, "change"), Wind::STATE)?,
            ],
            refine: [gpu.create_kernel(&refine, CHANGE)?, gpu.create_kernel(&again(refine, "earlier"), CHANGE)?],
            relax: gpu.create_kernel(&step("RELAX").grid("change", CHANGE).block::<Params>(), CHANGE)?,
            coarsest: is_tuned.then(|| gpu.create_compute_pipeline(&of(shader_file!("coarsest.wesl")))).transpose()?,
        })
    }

    pub fn solve(&mut self, frame: &mut Frame, finest: Grid, cycles: usize) -> Grid {
        let systems: Scratch<_> = [finest].into_iter().chain(self.systems.iter().copied()).collect();
        (0..cycles).for_each(|cycle| self.cycle(frame, &systems, cycle > 0));
        self.changes[0].current()
    }

    fn cycle(&mut self, frame: &mut Frame, systems: &[Grid], is_again: bool) {
        let earlier = self.changes[0].current();
        let earlier = |level| (is_again && level == 0).then_some(earlier);
        for (level, pair) in systems.windows(2).enumerate() {
            let run = frame.kernel(PASS, &self.coarsen[earlier(level).iter().len()]).read(pair[0]);
            earlier(level).into_iter().fold(run, KernelRun::read).write(pair[1]).run(&());
        }
        let (last, thorough) = (systems.len() - 1, weights::<12>(0.02));
        match self.coarsest {
            Some(pipeline) => {
                let (weights, change) = (frame.uniforms(&thorough), self.changes[last].current());
                let resources = [weights.into(), Texture::from(systems[last]).into(), Texture::from(change).into()];
                frame.pass(PASS).pipeline(pipeline).bind(0, &resources).dispatch([1; 3]);
            }
            None => self.relax(frame, last, systems[last], &thorough, 0.0),
        }
        for level in (0..last).rev() {
            let (coarse, [_, fine]) = (self.changes[level + 1].current(), self.changes[level].turn());
            let run =
                frame.kernel(PASS, &self.refine[earlier(level).iter().len()]).read(systems[level + 1]).read(coarse);
            earlier(level).into_iter().fold(run, KernelRun::read).write(fine).run(&());
            self.relax(frame, level, systems[level], &weights::<4>(0.14), 1.0);
        }
    }

    fn relax(&mut self, frame: &mut Frame, level: usize, system: Grid, weights: &[f32], mut kept: f32) {
        for &weight in weights {
            let ([current, next], params) = (self.changes[level].turn(), Params { weight, kept });
            let run = frame.kernel(PASS, &self.relax);
            run.read(system).read(current).write(next).run(&params);
            kept = 1.0;
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.systems.into_iter().for_each(|grid| gpu.destroy_texture(grid));
        self.changes.into_iter().for_each(|twins| twins.destroy(gpu));
        let kernels = self.coarsen.into_iter().chain(self.refine).chain([self.relax]).map(Pipeline::from);
        kernels.chain(self.coarsest).for_each(|pipeline| gpu.destroy_pipeline(pipeline));
    }
}
