use std::ops::Range;

use glam::UVec2;
use smallvec::SmallVec;

use super::resource::slice;
use super::{bindings, needs_compute, within_limit};
use crate::error::{ensure, error};
use crate::gpu::{PipelineRecord, Registry, TextureRecord};
use crate::{
    Attachment, Binding, BindingKind, Buffer, BufferSlice, BufferUsage, Capabilities, Command, FrameData, IndexFormat,
    ListedDraw, Load, MAX_GROUPS, MAX_STREAMS, Pass, Rect, Resource, Result, Slot, TextureUsage, UNIFORM_ALIGNMENT,
};

const MAX_WORKGROUPS: u32 = 65_535;

pub(crate) fn frame(frame: &FrameData, registry: &Registry, capabilities: &Capabilities) -> Result<()> {
    frame.passes.iter().try_for_each(|pass| {
        let checked = PassState::begin(pass, registry, capabilities)
            .and_then(|mut state| pass.commands.iter().try_for_each(|command| state.apply(command)));
        checked.map_err(|error| error.within(format_args!("pass `{}`", pass.name)))
    })
}

/// What is bound at some point of a pass.
struct PassState<'a> {
    pass: &'a Pass,
    registry: &'a Registry,
    capabilities: &'a Capabilities,
    size: UVec2,
    pipeline: Option<&'a PipelineRecord>,
    groups: [&'a [Resource]; MAX_GROUPS],
    /// The groups to check again at the next draw.
    changed: [bool; MAX_GROUPS],
    streams: [Option<BufferSlice>; MAX_STREAMS],
    indices: Option<(BufferSlice, IndexFormat)>,
    /// Storage buffers touched so far, and whether by a write. One draw pass or one dispatch cannot do both.
    storage: SmallVec<[(Buffer, bool); 16]>,
}

impl<'a> PassState<'a> {
    fn begin(pass: &'a Pass, registry: &'a Registry, capabilities: &'a Capabilities) -> Result<Self> {
        if pass.is_compute() {
            needs_compute("a pass with no attachments", capabilities)?;
        }
        within_limit("its number of colour attachments", pass.colors.len(), capabilities.color_targets)?;
        let mut size = None;
        for (index, attachment @ Attachment { texture, level, layer }) in pass.attachments().enumerate() {
            let TextureRecord { name, desc, .. } = registry.texture_level(texture, level)?;
            let own = desc.level_size(level);
            ensure!(desc.usage >= TextureUsage::Target, Mismatch, "texture `{name}` was not created as a target");
            ensure!(layer < own.z, OutOfBounds, "texture `{name}` has no layer {layer}");
            let is_depth = index == pass.colors.len();
            let role = if is_depth { "depth" } else { "colour" };
            ensure!(desc.format.is_depth() == is_depth, Mismatch, "texture `{name}` cannot hold {role}");
            let first = *size.get_or_insert(own.truncate());
            ensure!(own.truncate() == first, Mismatch, "`{name}` is {}, but the pass is {first}", own.truncate());
            ensure!(!pass.attachments().take(index).any(|a| a == attachment), Feedback, "`{name}` is attached twice");
        }
        if let Some((_, Load::Clear([depth, ..]))) = pass.depth {
            ensure!((0.0..=1.0).contains(&depth), OutOfBounds, "depth is cleared to {depth}, outside 0 to 1");
        }
        Ok(Self {
            pass,
            registry,
            capabilities,
            size: size.unwrap_or_default(),
            pipeline: None,
            groups: [&[]; MAX_GROUPS],
            changed: [true; MAX_GROUPS],
            streams: [None; MAX_STREAMS],
            indices: None,
            storage: SmallVec::new(),
        })
    }

    fn apply(&mut self, command: &'a Command) -> Result<()> {
        match command {
            Command::Pipeline(pipeline) => self.set_pipeline(self.registry.pipeline(*pipeline)?)?,
            Command::Bind { group, resources } => {
                within_limit("a group's number", *group, MAX_GROUPS as u32 - 1)?;
                self.groups[*group as usize] = self.pass.bound(resources);
                self.changed[*group as usize] = true;
            }
            Command::Vertices { stream, slice } => {
                within_limit("a stream's number", *stream, MAX_STREAMS as u32 - 1)?;
                self.elements(*slice, BufferUsage::Vertex, "vertices")?;
                self.streams[*stream as usize] = Some(*slice);
            }
            Command::Indices { slice, format } => {
                self.elements(*slice, BufferUsage::Index, "indices")?;
                self.indices = Some((*slice, *format));
            }
            Command::Viewport(rect) | Command::Scissor(rect) => self.rect(rect)?,
            Command::Draw { vertices, instances } => self.draw(vertices, instances)?,
            Command::DrawIndexed { indices, base_vertex, instances } => {
                self.index_range(indices)?;
                self.draw(&(*base_vertex..base_vertex.saturating_add(1)), instances)?;
            }
            Command::DrawList { draws, block_group } => self.list(self.pass.listed(draws), *block_group)?,
            Command::DrawIndirect { arguments, indexed, count } => {
                let is_possible = *count == 1 || self.capabilities.multi_draw;
                ensure!(is_possible, Unsupported, "this device or target has no multi-draw");
                if *indexed {
                    self.index_range(&(0..0))?;
                }
                self.arguments(*arguments, count * if *indexed { 20 } else { 16 })?;
                self.draw(&(0..0), &(0..0))?;
            }
            Command::Dispatch(workgroups) => {
                workgroups
                    .iter()
                    .try_for_each(|&count| within_limit("a count of workgroups", count, MAX_WORKGROUPS))?;
                self.dispatch()?;
            }
            Command::DispatchIndirect(arguments) => {
                self.arguments(*arguments, 12)?;
                self.dispatch()?;
            }
        }
        Ok(())
    }

    fn set_pipeline(&mut self, pipeline: &'a PipelineRecord) -> Result<()> {
        let (name, desc) = (&pipeline.name, &pipeline.desc);
        ensure!(
            desc.is_none() == self.pass.is_compute(),
            Mismatch,
            "`{name}` does not fit: render pipelines need attachments, and compute pipelines take none"
        );
        if let Some(desc) = desc {
            let formats = self.pass.colors.iter().map(|(color, _)| self.registry.textures[color.texture].desc.format);
            ensure!(
                formats.clone().eq(desc.colors.iter().copied()),
                Mismatch,
                "`{name}` draws to {:?}, but the attachments are {:?}",
                desc.colors,
                formats.collect::<Vec<_>>()
            );
            let agree = desc.depth.is_some() == self.pass.depth.is_some();
            ensure!(agree, Mismatch, "`{name}` must have a depth test exactly when the pass has a depth attachment");
            let format = self.pass.depth.map(|(own, _)| self.registry.textures[own.texture].desc.format);
            ensure!(
                desc.depth_format() == format,
                Mismatch,
                "`{name}` must have a stencil test exactly when the pass has a stencil"
            );
        }
        self.pipeline = Some(pipeline);
        self.changed = [true; MAX_GROUPS];
        Ok(())
    }

    fn drawing(&self, what: &str) -> Result<()> {
        ensure!(!self.pass.is_compute(), Mismatch, "{what} need a pass with attachments");
        Ok(())
    }

    fn elements(&mut self, range: BufferSlice, usage: BufferUsage, role: &str) -> Result<()> {
        self.drawing(role)?;
        let allows = |own| own == usage || matches!(own, BufferUsage::Storage | BufferUsage::Stream);
        slice(self.registry, range, allows, role)?;
        ensure!(range.size > 0, Mismatch, "the range of {role} is empty");
        self.touch(range.buffer, false)
    }

    fn arguments(&mut self, range: BufferSlice, needed: u32) -> Result<()> {
        needs_compute("an indirect command", self.capabilities)?;
        slice(self.registry, range, |usage| usage == BufferUsage::Storage, "indirect arguments")?;
        ensure!(range.size >= needed, Mismatch, "indirect arguments take {needed} bytes, not {}", range.size);
        self.touch(range.buffer, false)
    }

    fn touch(&mut self, buffer: Buffer, writes: bool) -> Result<()> {
        let record = &self.registry.buffers[buffer];
        if record.desc.usage == BufferUsage::Storage && !self.storage.contains(&(buffer, writes)) {
            let clashes = self.storage.contains(&(buffer, !writes));
            ensure!(!clashes, Feedback, "buffer `{}` is bound both for writing and read-only", record.name);
            self.storage.push((buffer, writes));
        }
        Ok(())
    }

    fn rect(&self, rect: &Rect) -> Result<()> {
        self.drawing("viewports and scissors")?;
        let end = UVec2::new(rect.x, rect.y).saturating_add(UVec2::new(rect.width, rect.height));
        let fits = rect.width > 0 && rect.height > 0 && end.cmple(self.size).all();
        ensure!(fits, OutOfBounds, "{rect:?} is empty or lies outside the attachments, of {}", self.size);
        Ok(())
    }

    fn index_range(&self, range: &Range<u32>) -> Result<()> {
        let (slice, format) = self.indices.ok_or_else(|| error!(Missing, "an indexed draw has no index buffer"))?;
        within("indices", range, slice.size / format.bytes())
    }

    fn draw(&mut self, vertices: &Range<u32>, instances: &Range<u32>) -> Result<()> {
        self.drawing("draws")?;
        let pipeline = self.check_bindings()?;
        within("vertices", vertices, i32::MAX as u32)?;
        within("instances", instances, i32::MAX as u32)?;
        for (index, stream) in pipeline.desc.iter().flat_map(|desc| &desc.streams).enumerate() {
            let slice = self.streams[index].ok_or_else(|| error!(Missing, "vertex stream {index} has no buffer"))?;
            let (what, range) = if stream.per_instance { ("instances", instances) } else { ("vertices", vertices) };
            within(what, range, slice.size / pipeline.strides[index])?;
        }
        Ok(())
    }

    /// All its draws fit if the one that reaches furthest in each buffer does.
    fn list(&mut self, draws: &[ListedDraw], block_group: Option<u32>) -> Result<()> {
        let ([mut indices, mut vertex, mut instances, mut offset], mut bits) = ([0; 4], 0);
        for own in draws {
            (indices, vertex) = (own.index_range().end.max(indices), own.base_vertex.max(vertex));
            (instances, offset) = (own.instance_range().end.max(instances), own.block_offset.max(offset));
            bits |= own.block_offset;
        }
        self.index_range(&(0..indices))?;
        self.draw(&(vertex..vertex.saturating_add(1)), &(0..instances))?;
        let Some(group) = block_group else { return Ok(()) };
        within_limit("a group's number", group, MAX_GROUPS as u32 - 1)?;
        let (slot, pipeline) = (Slot { group, index: 0 }, self.check_bindings()?);
        let Some(binding) = pipeline.bindings.iter().find(|own| own.slot == slot) else { return Ok(()) };
        let (BindingKind::Uniform { .. }, Resource::Buffer(block)) = (binding.kind, self.bound(slot)) else {
            return Err(error!(Mismatch, "a list moves `{}`, which is no uniform block", binding.name));
        };
        let aligned = bits.is_multiple_of(UNIFORM_ALIGNMENT);
        ensure!(aligned, Mismatch, "a list moves `{}` by no multiple of {UNIFORM_ALIGNMENT}", binding.name);
        slice(self.registry, BufferSlice { offset: block.offset.saturating_add(offset), ..block }, |_| true, "")
    }

    fn dispatch(&mut self) -> Result<()> {
        ensure!(self.pass.is_compute(), Mismatch, "dispatches need a pass with no attachments");
        self.changed = [true; MAX_GROUPS];
        self.check_bindings()?;
        self.storage.clear();
        Ok(())
    }

    fn bound(&self, slot: Slot) -> Resource {
        self.groups[slot.group as usize].get(slot.index as usize).copied().unwrap_or(Resource::None)
    }

    fn check_bindings(&mut self) -> Result<&'a PipelineRecord> {
        let pipeline = self.pipeline.ok_or_else(|| error!(Missing, "no pipeline is set"))?;
        let changed = std::mem::take(&mut self.changed);
        for binding in pipeline.bindings.iter().filter(|binding| changed[binding.slot.group as usize]) {
            let Binding { name, slot: Slot { group, index }, .. } = binding;
            self.check_binding(pipeline, binding).map_err(|error| {
                error.within(format_args!("`{name}` (group {group}, binding {index}) of {}", pipeline.name))
            })?;
        }
        Ok(pipeline)
    }

    fn check_binding(&mut self, pipeline: &PipelineRecord, binding: &Binding) -> Result<()> {
        let resource = self.bound(binding.slot);
        bindings::binding(binding, resource, self.registry, self.capabilities)?;
        match resource {
            Resource::Buffer(slice) => self.touch(slice.buffer, binding.kind.is_written()),
            Resource::Texture(texture) | Resource::Level(texture, _) => {
                let is_same =
                    |other: &Binding| self.bound(other.slot).picture().is_some_and(|own| own.texture == texture);
                let attached = self.pass.attachments().any(|attachment| attachment.texture == texture);
                let aliased = binding.kind.is_written()
                    && pipeline.bindings.iter().any(|other| other != binding && is_same(other));
                let name = &self.registry.textures[texture].name;
                ensure!(!attached && !aliased, Feedback, "texture `{name}` is both read and written");
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn within(what: &str, range: &Range<u32>, held: u32) -> Result<()> {
    let fits = range.start <= range.end && range.end <= held;
    ensure!(fits, OutOfBounds, "a draw takes {what} {range:?}, but there are {held}");
    Ok(())
}
