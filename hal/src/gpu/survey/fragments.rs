//! Counts each batch's fragments by drawing its ghost into attachments of the counter's own: under an occlusion query
//! if the device's queries count, and otherwise by adding up 1s.

use std::collections::HashMap;

use glam::UVec2;

use super::ghost::{ghost, tests_depth_late};
use crate::gpu::PipelineRecord;
use crate::{
    Attachment, Blend, Command, Compare, DepthState, Format, FrameData, Gpu, Load, Pass, Pipeline, PipelineDesc,
    ReadSource, Result, Shader, Texture, TextureDesc, shader_file,
};

/// Every device can blend it, and it counts exactly to 2048.
const COUNTS: Format = Format::R16f;
/// As in `sum.wgsl`.
const SUMMED_SIDE: u32 = 32;
/// The most passes counted in one submission, which keeps within any device's number of queries.
const MOST_QUERIES: usize = 1024;
/// An attachment that so many frames in a row did not want is freed.
const LIFETIME: u64 = 64;

/// The commands of one batch, with all the state that they need but a pipeline.
pub struct Replay {
    pub pass: Pass,
    /// Absent if it only clears.
    pipeline: Option<Pipeline>,
}

impl Replay {
    pub fn of(pass: &Pass, pipeline: Option<Pipeline>, is_first: bool) -> Self {
        let depth = pass.depth.map(|(own, load)| (own, if is_first { load } else { Load::Keep }));
        Self { pass: Pass { name: "survey".into(), colors: pass.colors.clone(), depth, ..Pass::default() }, pipeline }
    }

    fn drawn(
        &self,
        pipeline: Option<Pipeline>,
        colors: Vec<(Attachment, Load)>,
        depth: Option<(Attachment, Load)>,
    ) -> Pass {
        let commands = pipeline.map(Command::Pipeline).into_iter().chain(self.pass.commands.iter().cloned()).collect();
        Pass { colors, depth, commands, ..self.pass.clone() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Counts,
    Sums,
    Color(usize),
    /// It stays the twin of a real one from pass to pass.
    Depth(Attachment),
}

#[derive(Default)]
pub struct Counter {
    /// The pipeline that sums, and whether queries count.
    tools: Option<(Pipeline, bool)>,
    /// Each ghost, and whether the real pipeline must follow it to write depth.
    ghosts: HashMap<Pipeline, (Pipeline, bool)>,
    /// With the frame that last wanted each.
    attachments: HashMap<(Role, Format, UVec2), (Texture, u64)>,
    frame: u64,
}

impl Counter {
    /// The fragments of each replay that has a pipeline.
    pub fn count(&mut self, gpu: &mut Gpu, replays: Vec<Replay>) -> Result<Vec<u64>> {
        self.tidy(gpu);
        let (sum, queries_count) = self.tools(gpu)?;
        let mut counts = Vec::new();
        for replays in replays.chunks(if queries_count { MOST_QUERIES / 2 } else { 1 }) {
            let (mut frame, mut counted) = (FrameData::default(), Vec::new());
            for replay in replays {
                counted.extend(replay.pipeline.map(|_| frame.passes.len()));
                frame.passes.extend(self.passes(gpu, replay, queries_count)?);
            }
            match queries_count.then(|| gpu.backend.count_samples(&frame)).transpose()?.flatten() {
                Some(samples) => counts.extend(counted.into_iter().map(|index| samples[index])),
                None if counted.is_empty() => gpu.backend.submit(&frame, false)?,
                None => counts.push(self.add_up(gpu, frame, sum)?),
            }
        }
        Ok(counts)
    }

    fn add_up(&mut self, gpu: &mut Gpu, mut frame: FrameData, sum: Pipeline) -> Result<u64> {
        let counts = frame.passes[0].colors[0].0.texture;
        let size = (gpu.texture(counts)?.size.truncate() + SUMMED_SIDE - 1) / SUMMED_SIDE;
        let sums = self.attachment(gpu, Role::Sums, Format::R32f, size)?;
        frame.passes.push(summing(sum, counts, sums));
        gpu.backend.submit(&frame, false)?;
        let bytes = gpu.start_readback(ReadSource::Texture(sums.texture, 0)).and_then(|own| gpu.wait_readback(own))?;
        Ok(Format::R32f.decode(&bytes).into_iter().map(|sum| sum as u64).sum())
    }

    /// Metal, DX12 and ES may say only whether any sample passed, so a known number is tried first.
    fn tools(&mut self, gpu: &mut Gpu) -> Result<(Pipeline, bool)> {
        if let Some(tools) = self.tools {
            return Ok(tools);
        }
        let sum = gpu.create_pipeline(&Shader::new(shader_file!("sum.wgsl")), &PipelineDesc::new(&[Format::R32f]))?;
        let counts = self.attachment(gpu, Role::Counts, COUNTS, UVec2::ONE)?.texture;
        let trial = summing(sum, counts, self.attachment(gpu, Role::Sums, Format::R32f, UVec2::new(7, 5))?);
        let samples = gpu.backend.count_samples(&FrameData { passes: vec![trial], _more: () })?;
        Ok(*self.tools.insert((sum, samples == Some(vec![7 * 5]))))
    }

    fn passes(&mut self, gpu: &mut Gpu, replay: &Replay, queries_count: bool) -> Result<Vec<Pass>> {
        let first = replay.pass.attachments().next().expect("a render pass has an attachment");
        let size = gpu.texture(first.texture)?.level_size(first.level).truncate();
        let twin = |(real, load): (Attachment, _)| {
            let format = gpu.texture(real.texture)?.format;
            Ok((self.attachment(gpu, Role::Depth(real), format, size)?, load))
        };
        let depth = replay.pass.depth.map(twin).transpose()?;
        let Some(pipeline) = replay.pipeline else { return Ok(vec![replay.drawn(None, Vec::new(), depth)]) };
        let (ghost, is_followed) = self.ghost(gpu, pipeline, queries_count)?;
        let counts =
            (self.attachment(gpu, Role::Counts, COUNTS, size)?, if queries_count { Load::Keep } else { Load::ZERO });
        let mut passes = vec![replay.drawn(Some(ghost), vec![counts], depth)];
        if is_followed {
            let colors = replay.pass.colors.iter().enumerate().map(|(index, (real, _))| {
                let format = gpu.texture(real.texture)?.format;
                Ok((self.attachment(gpu, Role::Color(index), format, size)?, Load::Keep))
            });
            let colors = colors.collect::<Result<_>>()?;
            passes.push(replay.drawn(Some(pipeline), colors, depth.map(|(twin, _)| (twin, Load::Keep))));
        }
        Ok(passes)
    }

    fn ghost(&mut self, gpu: &mut Gpu, pipeline: Pipeline, queries_count: bool) -> Result<(Pipeline, bool)> {
        if let Some(&known) = self.ghosts.get(&pipeline) {
            return Ok(known);
        }
        let PipelineRecord { program, desc, .. } = &gpu.registry.pipelines[pipeline];
        let desc = desc.clone().expect("only draws are replayed");
        let writes_depth = desc.depth.is_some_and(|depth| depth.write);
        // What writes to a buffer or a texture must not run twice.
        let has_effects = program.bindings.iter().any(|own| own.kind.is_written());
        let is_late = has_effects || tests_depth_late(program, writes_depth);
        let depth = desc
            .depth
            .map(|own| if is_late { DepthState { compare: Compare::Always, write: false, _more: () } } else { own });
        let stencil = desc
            .stencil
            .map(|own| if is_late { crate::Stencil { compare: own.compare, ..crate::Stencil::IGNORED } } else { own });
        let desc = PipelineDesc {
            colors: vec![COUNTS],
            blend: Blend::Add,
            write_mask: [!queries_count; 4],
            depth,
            stencil,
            ..desc
        };
        let ghost = gpu.add_pipeline(ghost(program)?, Some(&desc))?;
        Ok(*self.ghosts.entry(pipeline).or_insert((ghost, is_late && writes_depth && !has_effects)))
    }

    fn attachment(&mut self, gpu: &mut Gpu, role: Role, format: Format, size: UVec2) -> Result<Attachment> {
        let texture = match self.attachments.get(&(role, format, size)) {
            Some(&(texture, _)) => texture,
            None => gpu.create_texture("survey", TextureDesc::target(format, size))?,
        };
        gpu.registry.textures[texture].is_scratch = true;
        self.attachments.insert((role, format, size), (texture, self.frame));
        Ok(texture.into())
    }

    fn tidy(&mut self, gpu: &mut Gpu) {
        self.frame += 1;
        let unwanted = self.attachments.extract_if(|_, (_, wanted)| *wanted + LIFETIME < self.frame);
        unwanted.for_each(|(_, (texture, _))| gpu.destroy_texture(texture));
        let orphans: Vec<_> = self.ghosts.extract_if(|&real, _| !gpu.registry.pipelines.contains_key(real)).collect();
        orphans.into_iter().for_each(|(_, (ghost, _))| gpu.destroy_pipeline(ghost));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.attachments.into_values().for_each(|(texture, _)| gpu.destroy_texture(texture));
        self.ghosts.into_values().chain(self.tools).for_each(|(pipeline, _)| gpu.destroy_pipeline(pipeline));
    }
}

fn summing(sum: Pipeline, counts: Texture, sums: Attachment) -> Pass {
    let (bind, draw) = (Command::Bind { group: 0, resources: 0..1 }, Command::Draw { vertices: 0..3, instances: 0..1 });
    let (colors, commands) = (vec![(sums, Load::Keep)], vec![Command::Pipeline(sum), bind, draw]);
    Pass { name: "survey.sum".into(), colors, commands, resources: vec![counts.into()], ..Pass::default() }
}
