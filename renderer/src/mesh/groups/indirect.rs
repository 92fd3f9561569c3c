//! Culls instances on the device: one dispatch for all views, with a workgroup for each patch that the CPU has kept.

use bytemuck::Zeroable;
use diptych_hal::{BufferSlice, BufferUsage, Frame, Gpu, Pipeline, Result, Shader, block, shader_file};
use glam::{Mat4, UVec4, Vec4};

use super::Groups;
use super::select::{Job, Query, Selection};
use super::store::Store;
use crate::culling::{MOST_PYRAMID_LEVELS, Sieve};
use crate::mesh::levels::{Gauge, Levels};

const DRAW_BYTES: u32 = 20;
/// The workgroups in a row of the dispatch.
const ROW: u32 = 32_768;

/// The views that are culled on the device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Viewer {
    Camera,
    Sun,
}

block! {
    struct Tests {
        planes: [Vec4; 6],
        from_world: Mat4,
        /// Each level's width, height and start.
        levels: [UVec4; MOST_PYRAMID_LEVELS],
        margin: f32,
        has_pyramid: u32,
        /// Where its part of the stream starts.
        first_slot: u32,
        _padding: u32,
    }
}

block! {
    struct Params {
        tests: [Tests; 2],
        gauge: Gauge,
        jobs: u32,
        _padding: [u32; 3],
    }
}

#[derive(Default)]
pub struct Indirect {
    pipeline: Option<Pipeline>,
    /// For each viewer.
    pub selections: [Selection; 2],
    params: Option<Params>,
    jobs: Store,
    depths: Store,
    pub stream: Store,
    arguments: Store,
}

impl Indirect {
    pub fn arguments(&self, draws: std::ops::Range<u32>) -> BufferSlice {
        self.arguments.slice().buffer.slice(draws.start * DRAW_BYTES, draws.len() as u32 * DRAW_BYTES)
    }

    pub fn destroy(mut self, gpu: &mut Gpu) {
        self.pipeline.into_iter().for_each(|own| gpu.destroy_pipeline(own));
        [&mut self.jobs, &mut self.depths, &mut self.stream, &mut self.arguments]
            .into_iter()
            .for_each(|own| own.destroy(gpu));
    }
}

impl Groups {
    /// Chooses the patches of each viewer, and sends all that the dispatch needs.
    pub(in crate::mesh) fn plan_dispatch(
        &mut self,
        gpu: &mut Gpu,
        sieves: [Option<Sieve>; 2],
        gauge: Gauge,
        is_itemised: bool,
    ) -> Result<()> {
        let mut own = std::mem::take(&mut self.indirect);
        let outcome = self.fill(gpu, &mut own, sieves, gauge, is_itemised);
        self.indirect = own;
        outcome
    }

    fn fill(
        &self,
        gpu: &mut Gpu,
        own: &mut Indirect,
        sieves: [Option<Sieve>; 2],
        gauge: Gauge,
        is_itemised: bool,
    ) -> Result<()> {
        if own.pipeline.is_none() {
            let shader = Shader::new(shader_file!("cull.wesl")).block::<Params>().block::<Tests>().block::<Job>();
            own.pipeline = Some(gpu.create_compute_pipeline(&shader.block::<Gauge>().block::<Levels>())?);
        }
        let (viewers, entries) = (sieves.iter().flatten().count(), self.roster.entries.len());
        let depths = sieves.iter().flatten().filter_map(|own| own.pyramid).map(|own| own.depths.len());
        for (store, name, bytes) in [
            (&mut own.jobs, "culling jobs", viewers * entries * size_of::<Job>()),
            (&mut own.depths, "culling depths", 4 * depths.sum::<usize>()),
            (&mut own.stream, "culled instances", viewers * self.roster.slots * 8),
            (&mut own.arguments, "culled draws", viewers * entries * diptych_assets::MAX_LEVELS * DRAW_BYTES as usize),
        ] {
            store.reserve(gpu, name, BufferUsage::Storage, bytes)?;
        }
        let (mut params, mut draws, mut texels) = (Params { gauge, ..Params::zeroed() }, 0, 0);
        for (viewer, (sieve, selection)) in sieves.into_iter().zip(&mut own.selections).enumerate() {
            let Some(sieve) = sieve else { continue };
            let only_casters = viewer == Viewer::Sun as usize;
            let visible = self.cells.current().filter(|_| !only_casters);
            self.select(&Query { sieve, visible, gauge, only_casters, wants_jobs: true, is_itemised }, selection);
            for share in &mut selection.0 {
                share
                    .jobs
                    .iter_mut()
                    .for_each(|own| (own.first_draw, own.viewer) = (own.first_draw + draws, viewer as u32));
                share.spans.iter_mut().for_each(|(_, own)| *own = own.start + draws..own.end + draws);
                own.jobs.write(gpu, params.jobs as usize * size_of::<Job>(), &share.jobs)?;
                (params.jobs, draws) =
                    (params.jobs + share.jobs.len() as u32, share.spans.last().map_or(draws, |own| own.1.end));
            }
            let tests = &mut params.tests[viewer];
            (tests.planes, tests.first_slot) = (sieve.sight.0, (viewer * self.roster.slots) as u32);
            let Some(pyramid) = sieve.pyramid else { continue };
            (tests.from_world, tests.margin, tests.has_pyramid) = (pyramid.from_world, pyramid.margin, 1);
            tests
                .levels
                .iter_mut()
                .zip(&pyramid.levels)
                .for_each(|(to, (size, start))| *to = size.extend(start + texels).extend(0));
            own.depths.write(gpu, 4 * texels as usize, &pyramid.depths)?;
            texels += pyramid.depths.len() as u32;
        }
        own.params = Some(params).filter(|own| own.jobs > 0);
        own.jobs.flush(gpu).and(own.depths.flush(gpu))
    }

    /// Runs what was planned, if anything was.
    pub fn dispatch(&mut self, frame: &mut Frame) {
        let Some((params, pipeline)) = self.indirect.params.take().zip(self.indirect.pipeline) else { return };
        let (Indirect { jobs, depths, stream, arguments, .. }, block) = (&self.indirect, frame.uniforms(&params));
        let [a, b, c, d, e, f] =
            [jobs, &self.device_levels, &self.transforms, depths, stream, arguments].map(|own| own.slice().into());
        let rows = params.jobs.div_ceil(ROW);
        frame.pass("groups.cull").pipeline(pipeline).bind(0, &[block.into(), a, b, c, d, e, f]).dispatch([
            params.jobs.min(ROW),
            rows,
            1,
        ]);
    }
}
