//! Cuts a pass into batches, and counts all that the CPU can know of them.

use std::mem::discriminant;

use naga::ShaderStage;

use super::fragments::Replay;
use super::{Batch, Bound, Call, PassSurvey, Surveyor};
use crate::gpu::PipelineRecord;
use crate::{
    BindingKind, BufferSlice, Command, Gpu, IndexFormat, Load, MAX_GROUPS, Pass, Pipeline, Resource, Result,
    TextureDesc, Topology,
};

/// What is set at some point of a pass.
#[derive(Default)]
struct State<'a> {
    /// The last command of each kind that sets something.
    commands: Vec<&'a Command>,
    pipeline: Pipeline,
    groups: [&'a [Resource]; MAX_GROUPS],
    indices: Option<(BufferSlice, IndexFormat)>,
}

impl<'a> State<'a> {
    /// `false` if the command draws or dispatches.
    fn set(&mut self, pass: &'a Pass, command: &'a Command) -> bool {
        match command {
            Command::Pipeline(pipeline) => self.pipeline = *pipeline,
            Command::Bind { group, resources } => self.groups[*group as usize] = pass.bound(resources),
            Command::Indices { slice, format } => self.indices = Some((*slice, *format)),
            Command::Vertices { .. } | Command::Viewport(_) | Command::Scissor(_) => {}
            _ => return false,
        }
        let kind = |command: &Command| match *command {
            Command::Bind { group: index, .. } | Command::Vertices { stream: index, .. } => {
                (discriminant(command), index)
            }
            _ => (discriminant(command), 0),
        };
        self.commands.retain(|earlier| kind(earlier) != kind(command));
        self.commands.push(command);
        true
    }
}

/// Copies a command, less the choice of a pipeline.
fn copy(command: &Command, from: &Pass, to: &mut Pass) {
    match command {
        Command::Pipeline(_) => {}
        Command::Bind { group, resources } => {
            let start = to.resources.len() as u32;
            to.resources.extend(from.bound(resources));
            to.commands.push(Command::Bind { group: *group, resources: start..to.resources.len() as u32 });
        }
        _ => to.commands.push(command.clone()),
    }
}

/// The pass with a command for each draw.
fn unrolled(pass: &Pass) -> Pass {
    let (mut plain, mut state) = (Pass { commands: Vec::new(), labels: Vec::new(), ..pass.clone() }, State::default());
    let mut labels = pass.labels.iter().peekable();
    for (index, command) in pass.commands.iter().enumerate() {
        while let Some((_, label)) = labels.next_if(|own| own.0 <= index) {
            plain.labels.push((plain.commands.len(), label.clone()));
        }
        state.set(pass, command);
        match *command {
            Command::DrawList { ref draws, block_group } => {
                let bind = |plain: &mut Pass, offset: u32| {
                    let Some(group) = block_group else { return };
                    let start = plain.resources.len();
                    plain.resources.extend(state.groups[group as usize]);
                    if let Some(Resource::Buffer(block)) = plain.resources.get_mut(start) {
                        block.offset = block.offset.saturating_add(offset);
                    }
                    plain.commands.push(Command::Bind { group, resources: start as u32..plain.resources.len() as u32 });
                };
                for own in pass.listed(draws) {
                    bind(&mut plain, own.block_offset);
                    let (indices, instances) = (own.index_range(), own.instance_range());
                    plain.commands.push(Command::DrawIndexed { indices, base_vertex: own.base_vertex, instances });
                }
                bind(&mut plain, 0);
            }
            Command::DrawIndirect { arguments, indexed: true, count } => {
                let each = (0..count).map(|own| arguments.buffer.slice(arguments.offset + 20 * own, 20));
                plain.commands.extend(each.map(|arguments| Command::DrawIndirect {
                    arguments,
                    indexed: true,
                    count: 1,
                }));
            }
            _ => plain.commands.push(command.clone()),
        }
    }
    plain
}

impl Surveyor {
    /// With a replay for each batch of draws, or one with no draws for a pass that only clears.
    pub(super) fn batches(&mut self, gpu: &mut Gpu, pass: &Pass) -> Result<(PassSurvey, Vec<Replay>)> {
        let pass = &unrolled(pass);
        let (mut state, mut batches, mut replays) = (State::default(), Vec::<Batch>::new(), Vec::<Replay>::new());
        let (mut last_key, mut waiting) = (None, Vec::new());
        for (index, command) in pass.commands.iter().enumerate() {
            waiting.push(command);
            if state.set(pass, command) {
                continue;
            }
            let PipelineRecord { program, desc, .. } = &gpu.registry.pipelines[state.pipeline];
            let (pipeline, program, desc) = (state.pipeline, program.clone(), desc.clone());
            let resources = program
                .bindings
                .iter()
                .map(|own| (own, state.groups[own.slot.group as usize][own.slot.index as usize]));
            let label = pass.labels[..pass.labels.partition_point(|(from, _)| *from <= index)].last().map(|own| &own.1);
            let shading = resources.clone().filter(|(own, _)| own.stages.contains(&ShaderStage::Fragment));
            let key = Some((pipeline, label, shading.map(|(_, resource)| resource).collect::<Vec<_>>()));
            let bound = resources.map(|(own, resource)| self.bound(gpu, own.kind, resource)).collect::<Result<_>>()?;
            let call = Call { bound, ..self.call(gpu, &state, command)? };
            if pass.is_compute() || key != last_key {
                batches.push(Batch { pipeline, program, desc, label: label.cloned(), fragments: 0, calls: Vec::new() });
                replays.extend((!pass.is_compute()).then(|| Replay::of(pass, Some(pipeline), replays.is_empty())));
                (last_key, waiting) = (key, [&state.commands[..], &[command]].concat());
            }
            batches.last_mut().expect("the first call starts a batch").calls.push(call);
            for command in waiting.drain(..) {
                replays.last_mut().into_iter().for_each(|replay| copy(command, pass, &mut replay.pass));
            }
        }
        replays.extend((replays.is_empty() && pass.depth.is_some()).then(|| Replay::of(pass, None, true)));
        let cleared = pass.colors.iter().chain(&pass.depth).filter(|(_, load)| *load != Load::Keep).map(|(own, _)| {
            let desc = gpu.registry.textures[own.texture].desc;
            desc.level_size(own.level).truncate().as_u64vec2().element_product() * desc.format.bytes() as u64
        });
        let (name, is_compute) = (pass.name.clone(), pass.is_compute());
        Ok((PassSurvey { name, is_compute, cleared_bytes: cleared.sum(), batches }, replays))
    }

    fn bound(&mut self, gpu: &mut Gpu, kind: BindingKind, resource: Resource) -> Result<Bound> {
        Ok(match (kind, resource) {
            (BindingKind::Uniform { size }, Resource::Buffer(BufferSlice { buffer, offset, .. })) => {
                Bound::Uniform(self.contents(gpu, buffer)?, offset as usize..(offset + size) as usize)
            }
            (_, Resource::Buffer(slice)) => Bound::Storage(slice.size),
            (_, Resource::Texture(texture)) => Bound::Texture(gpu.texture(texture)?),
            (_, Resource::Level(texture, level)) => {
                let whole = gpu.texture(texture)?;
                Bound::Texture(TextureDesc { size: whole.level_size(level), levels: 1, ..whole })
            }
            _ => Bound::Sampler,
        })
    }

    fn numbers(&mut self, gpu: &mut Gpu, slice: BufferSlice, width: u32) -> Result<Vec<u32>> {
        let contents = self.contents(gpu, slice.buffer)?;
        let bytes = contents.iter().skip(slice.offset as usize).take(slice.size as usize).copied().collect::<Vec<_>>();
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
        Ok(bytes.chunks(width as usize).map(number).collect())
    }

    fn call(&mut self, gpu: &mut Gpu, state: &State, command: &Command) -> Result<Call> {
        let (is_indexed, arguments) = match *command {
            Command::Draw { ref vertices, ref instances } => {
                (false, vec![vertices.len() as u32, instances.len() as u32])
            }
            Command::DrawIndexed { ref indices, ref instances, .. } => {
                (true, vec![indices.len() as u32, instances.len() as u32, indices.start])
            }
            Command::DrawIndirect { arguments, indexed, .. } => (indexed, self.numbers(gpu, arguments, 4)?),
            Command::DispatchIndirect(arguments) => (false, self.numbers(gpu, arguments, 4)?),
            Command::Dispatch(workgroups) => (false, workgroups.into()),
            _ => unreachable!("the other commands only set something"),
        };
        let (corners, instances) = (u64::from(arguments[0]), u64::from(arguments[1]));
        let (vertices, index_bytes) = match state.indices.filter(|_| is_indexed) {
            Some((slice, format)) => {
                let [first, size] = [arguments[2], arguments[0]].map(|count| count.saturating_mul(format.bytes()));
                let slice = slice.buffer.slice(slice.offset.saturating_add(first), size);
                (self.distinct(gpu, slice, format.bytes())?, u64::from(size))
            }
            None => (corners, 0),
        };
        let PipelineRecord { program, desc, .. } = &gpu.registry.pipelines[state.pipeline];
        let Some(desc) = desc else {
            let sides = arguments[..3].iter().chain(&program.module.entry_points[0].workgroup_size);
            return Ok(Call { invocations: sides.map(|&side| u64::from(side)).product(), ..Call::default() });
        };
        let streams =
            desc.streams.iter().map(|own| u64::from(own.stride()) * if own.per_instance { 1 } else { vertices });
        let each = match desc.topology {
            Topology::Triangles => 3,
            Topology::Lines => 2,
            Topology::Points => 1,
        };
        Ok(Call {
            invocations: vertices * instances,
            primitives: corners / each * instances,
            bytes: (index_bytes + streams.sum::<u64>()) * instances,
            bound: Vec::new(),
        })
    }

    fn distinct(&mut self, gpu: &mut Gpu, slice: BufferSlice, width: u32) -> Result<u64> {
        if !self.distinct.contains_key(&(slice, width)) {
            let mut indices = self.numbers(gpu, slice, width)?;
            indices.sort_unstable();
            indices.dedup();
            self.distinct.insert((slice, width), indices.len() as u64);
        }
        Ok(self.distinct[&(slice, width)])
    }
}
