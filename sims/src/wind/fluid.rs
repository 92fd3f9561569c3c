//! The grid of air and the passes of one step.

use std::collections::btree_map::{BTreeMap, Entry};

use diptych_assets::Bounds;
use diptych_hal::{Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Resource, Shader, block, shader_file};
use glam::IVec3;

use super::multigrid::{self, Multigrid};
use super::{STRIDE, Wind, WindSettings};
use crate::state::Twins;
use crate::{Error, Geometry, STEP};

const OBSTACLES: GridKind = GridKind::D3(Format::Rgba8);
/// The steps over which a change of the geometry is taken in, since all at once would double a step's time.
const TURNS: usize = 4;

mod obstacles {
    use glam::IVec3;

    diptych_hal::block! {
        pub struct Params { pub shift: IVec3, pub turn: i32, pub first_changed: IVec3, pub _b: u32, pub last_changed: IVec3, pub _c: u32 }
    }
}

block! {
    struct Params {
        shift: IVec3,
        seed: u32,
        travel: f32,
        drive: f32,
        kept: f32,
        diffusion: f32,
    }
}

/// What the kernels are compiled with, so that what a scene lacks costs nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    pub colliders: bool,
    pub emitters: bool,
    pub viscous: bool,
}

/// What one step is to do.
pub struct Advance<'a> {
    pub settings: &'a WindSettings,
    pub resources: [Resource; 6],
    pub variant: Variant,
    /// The cells that the grid has moved by. Those that come in start from the direct wind.
    pub shift: IVec3,
    pub seed: u32,
    /// Whether the last pressure is a good guess, which it is not while it still holds the blow of the start.
    /// The solver then works twice as hard.
    pub is_settled: bool,
}

pub struct Fluid {
    /// After a step, the twin holds the velocity before it was made incompressible.
    pub air: Twins,
    pub obstacles: Twins,
    multigrid: Multigrid,
    survey: Kernel,
    /// For each turn, where the geometry has changed since it last came.
    stale: [Bounds; TURNS],
    /// To advect, to set up the system, and to project.
    kernels: BTreeMap<Variant, [Kernel; 3]>,
}

fn shader(root: diptych_hal::ShaderFile) -> Shader {
    Wind::library(Shader::new(root)).imports([shader_file!("faces.wesl")])
}

impl Fluid {
    pub fn new(gpu: &mut Gpu, settings: &WindSettings) -> Result<Self, Error> {
        let mut twins = |kind: GridKind| Twins::new(gpu, "wind", GridDesc::d3(kind.format(), settings.cells), "cells");
        let (air, obstacles) = (twins(Wind::STATE)?, twins(OBSTACLES)?);
        let survey = shader(shader_file!("obstacles.wesl")).grid("obstacles", OBSTACLES).block::<obstacles::Params>();
        let (survey, multigrid) = (gpu.create_kernel(&survey, OBSTACLES)?, Multigrid::new(gpu, settings.cells)?);
        Ok(Self { air, obstacles, multigrid, survey, stale: [Bounds::EMPTY; TURNS], kernels: BTreeMap::new() })
    }

    /// The kernels for a step. Those that feel everything are compiled at the start, and stand in for any that were not, so
    /// that a first gust or a first body holds up no frame.
    pub fn require(&mut self, gpu: &mut Gpu, wanted: Variant) -> Result<Variant, Error> {
        let fullest = Variant { colliders: true, emitters: true, ..wanted };
        if !self.kernels.contains_key(&fullest) {
            [wanted, fullest].into_iter().try_for_each(|own| self.compile(gpu, own))?;
        }
        Ok(if self.kernels.contains_key(&wanted) { wanted } else { fullest })
    }

    fn compile(&mut self, gpu: &mut Gpu, variant: Variant) -> Result<(), Error> {
        if let Entry::Vacant(room) = self.kernels.entry(variant) {
            let of = |root| {
                let flagged = shader(root).flag("COLLIDERS", variant.colliders).flag("VISCOUS", variant.viscous);
                flagged.flag("EMITTERS", variant.emitters).grid("wind", Wind::STATE).grid("obstacles", OBSTACLES)
            };
            let kernels = gpu.all_or_nothing::<_, Error>(|gpu| {
                Ok([
                    gpu.create_kernel(&of(shader_file!("advect.wesl")).block::<Params>(), Wind::STATE)?,
                    gpu.create_kernel(&of(shader_file!("system.wesl")), Wind::STATE)?,
                    gpu.create_kernel(
                        &of(shader_file!("project.wesl")).grid("change", multigrid::CHANGE),
                        Wind::STATE,
                    )?,
                ])
            })?;
            room.insert(kernels);
        }
        Ok(())
    }

    /// Has the obstacles found again in a box, which is in cells from the world's origin.
    pub fn outdate(&mut self, changed: Bounds) {
        self.stale = self.stale.map(|own| [own, changed].into_iter().collect());
    }

    /// Finds the obstacles in the cells that have come in, and in this step's share of those that are out of date.
    pub fn survey(&mut self, frame: &mut Frame, resources: &[Resource], first: IVec3, shift: IVec3, step: u32) {
        let turn = step as usize % TURNS;
        let stale = std::mem::replace(&mut self.stale[turn], Bounds::EMPTY);
        if !stale.is_empty() || shift != IVec3::ZERO {
            let [first_changed, last_changed] =
                [stale.min - 1.5, stale.max + 1.5].map(|own| own.floor().as_ivec3().saturating_sub(first));
            let turn = (turn as i32 - first.z / STRIDE as i32).rem_euclid(TURNS as i32);
            let params = obstacles::Params { shift, turn, first_changed, last_changed, ..bytemuck::Zeroable::zeroed() };
            let [current, next] = self.obstacles.turn();
            frame
                .kernel("wind.obstacles", &self.survey)
                .bind(Geometry::GROUP, resources)
                .read(current)
                .write(next)
                .run(&params);
        }
    }

    pub fn advance(&mut self, frame: &mut Frame, advance: &Advance) {
        let Advance { settings, ref resources, variant, shift, seed, is_settled } = *advance;
        let ([advect, system, project], obstacles) = (self.kernels[&variant], self.obstacles.current());
        let travel = STEP / settings.cell;
        let params = Params {
            shift,
            seed: seed.wrapping_mul(2),
            travel,
            drive: 1.0 - (-settings.drive * STEP).exp(),
            kept: f32::from(is_settled),
            diffusion: settings.viscosity * travel / settings.cell,
        };
        // The old velocity is dead once it has been carried, so its grid holds the system and then the result.
        let (own, carried) = (self.air.current(), self.air.twin());
        begin(frame, "wind.advect", &advect, resources, [own, obstacles]).write(carried).run(&params);
        begin(frame, "wind.system", &system, resources, [carried, obstacles]).write(own).run(&());
        let change = self.multigrid.solve(frame, own, if is_settled { 1 } else { 2 });
        let run = begin(frame, "wind.project", &project, resources, [carried, obstacles]);
        run.read(change).write(own).run(&(params.seed + 1));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        [self.air, self.obstacles].into_iter().for_each(|twins| twins.destroy(gpu));
        self.multigrid.destroy(gpu);
        self.kernels.into_values().flatten().chain([self.survey]).for_each(|kernel| gpu.destroy_pipeline(kernel));
    }
}

fn begin<'f, 'g>(
    frame: &'f mut Frame<'g>,
    name: &str,
    kernel: &Kernel,
    resources: &[Resource],
    [air, obstacles]: [Grid; 2],
) -> diptych_hal::KernelRun<'f, 'g> {
    frame.kernel(name, kernel).bind(Geometry::GROUP, resources).read(air).read(obstacles)
}
