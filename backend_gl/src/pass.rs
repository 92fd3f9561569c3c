//! Runs the commands of a pass.
//!
//! Bindings are applied at the draw, when the pipeline that gives them their points is known. GL 3.3 has no first
//! instance and ES 3.0 no base vertex, so those move the attribute pointers instead. Lists use extensions where there are any.

use std::ops::Range;

use diptych_hal::{
    BufferSlice, Command, FrameData, IndexFormat, ListedDraw, Load, MAX_GROUPS, MAX_STREAMS, Pass, Rect, Resource,
    Result, Sampler, Slot,
};
use glow::HasContext;

use crate::capabilities::Features;
use crate::pipeline::GlPipeline;
use crate::resources::{Resources, clear};
use crate::state::{ATTRIBUTES, Pointer, State};
use crate::{GlBackend, convert};

/// A single draw is cheaper by itself.
const FEWEST_TOGETHER: usize = 2;

struct Encoder<'a> {
    gl: &'a glow::Context,
    state: &'a mut State,
    resources: &'a mut Resources,
    features: &'a Features,
    has_sent_lists: bool,
    pipeline: Option<&'a GlPipeline>,
    groups: [&'a [Resource]; MAX_GROUPS],
    stale_groups: [bool; MAX_GROUPS],
    streams: [Option<BufferSlice>; MAX_STREAMS],
    indices: Option<(BufferSlice, IndexFormat)>,
    /// The base vertex and first instance that the pointers stand at, unless something moved them since.
    bases: Option<(u32, u32)>,
}

impl GlBackend {
    pub(crate) fn run_pass(&mut self, pass: &Pass) -> Result<()> {
        let Self { gl, state, resources, pipelines, features, .. } = self;
        let mut encoder = Encoder {
            gl,
            state,
            resources,
            features,
            has_sent_lists: false,
            pipeline: None,
            groups: [&[]; MAX_GROUPS],
            stale_groups: [true; MAX_GROUPS],
            streams: [None; MAX_STREAMS],
            indices: None,
            bases: None,
        };
        encoder.begin(pass)?;
        for command in &pass.commands {
            match command {
                Command::Pipeline(pipeline) => encoder.set_pipeline(&pipelines[*pipeline]),
                Command::Bind { group, resources } => {
                    encoder.groups[*group as usize] = pass.bound(resources);
                    encoder.stale_groups[*group as usize] = true;
                }
                Command::Vertices { stream, slice } => {
                    if encoder.streams[*stream as usize].replace(*slice) != Some(*slice) {
                        encoder.bases = None;
                    }
                }
                Command::Indices { slice, format } => {
                    encoder.state.indices(gl, encoder.resources.buffers[slice.buffer].0);
                    encoder.indices = Some((*slice, *format));
                }
                Command::Viewport(rect) => encoder.state.viewport(gl, *rect),
                Command::Scissor(rect) => encoder.state.scissor(gl, Some(*rect)),
                Command::Draw { vertices, instances } => {
                    let mode = encoder.prepare(0, instances.start)?;
                    unsafe { gl.draw_arrays_instanced(mode, vertices.start as i32, count(vertices), count(instances)) };
                }
                Command::DrawIndexed { indices, base_vertex, instances } => {
                    encoder.draw_indexed(indices, *base_vertex, instances)?;
                }
                Command::DrawList { draws, block_group } => encoder.draw_list(pass, draws, *block_group)?,
                Command::DrawIndirect { .. } | Command::Dispatch(_) | Command::DispatchIndirect(_) => {
                    unreachable!("validation refuses compute commands without compute")
                }
                _ => convert::unknown(),
            }
        }
        Ok(())
    }

    pub(crate) fn run_counted(&mut self, frame: &FrameData) -> Result<Vec<u64>> {
        self.finish_linking()?;
        self.resources.zero_blank_levels(&self.gl, &mut self.state);
        let run = |pass| {
            let query = unsafe { self.gl.create_query() }.map_err(crate::driver_error)?;
            unsafe { self.gl.begin_query(glow::SAMPLES_PASSED, query) };
            let outcome = self.run_pass(pass);
            unsafe { self.gl.end_query(glow::SAMPLES_PASSED) };
            outcome.map(|()| query).inspect_err(|_| unsafe { self.gl.delete_query(query) })
        };
        let queries: Vec<_> = frame.passes.iter().map(run).collect();
        let collect = |query| unsafe {
            let samples = self.gl.get_query_parameter_u64(query, glow::QUERY_RESULT);
            self.gl.delete_query(query);
            samples
        };
        // Every query is deleted before an error is returned.
        Vec::from_iter(queries.into_iter().map(|own| own.map(collect))).into_iter().collect()
    }
}

fn count(range: &Range<u32>) -> i32 {
    range.len() as i32
}

impl<'a> Encoder<'a> {
    fn begin(&mut self, pass: &Pass) -> Result<()> {
        self.resources.bind_framebuffer(self.gl, self.state, pass.attachments())?;
        self.state.scissor(self.gl, None);
        for (index, (attachment, load)) in (0..).zip(pass.colors.iter().chain(&pass.depth)) {
            let desc = self.resources.textures[attachment.texture].1;
            let size = desc.level_size(attachment.level);
            self.state.viewport(self.gl, Rect { x: 0, y: 0, width: size.x, height: size.y });
            if let Load::Clear(value) = *load {
                self.state.allow_clears(self.gl);
                clear(self.gl, desc.format, index, value);
            }
        }
        Ok(())
    }

    fn set_pipeline(&mut self, pipeline: &'a GlPipeline) {
        if self.pipeline.replace(pipeline).is_some_and(|last| std::ptr::eq(last, pipeline)) {
            return;
        }
        let (gl, desc) = (self.gl, &pipeline.desc);
        self.state.program(gl, pipeline.program);
        self.state.facing(gl, desc.cull, desc.clockwise);
        self.state.blend(gl, desc.blend);
        self.state.write_mask(gl, desc.write_mask);
        self.state.depth(gl, desc.depth);
        self.state.stencil(gl, desc.stencil);
        for location in 0..ATTRIBUTES {
            self.state.attribute(gl, location, pipeline.attributes.get(location).map(|located| located.per_instance));
        }
        (self.stale_groups, self.bases) = ([true; MAX_GROUPS], None);
    }

    fn draw_indexed(&mut self, indices: &Range<u32>, base_vertex: u32, instances: &Range<u32>) -> Result<()> {
        let mode = self.prepare(if self.features.es { base_vertex } else { 0 }, instances.start)?;
        let (slice, format) = self.indices.expect("validation requires an index buffer");
        let (ty, offset) = (convert::index_type(format), (slice.offset + indices.start * format.bytes()) as i32);
        let (gl, indices, instances) = (self.gl, count(indices), count(instances));
        if self.features.es {
            unsafe { gl.draw_elements_instanced(mode, indices, ty, offset, instances) };
        } else {
            unsafe { gl.draw_elements_instanced_base_vertex(mode, indices, ty, offset, instances, base_vertex as i32) };
        }
        Ok(())
    }

    fn draw_list(&mut self, pass: &Pass, range: &Range<u32>, block_group: Option<u32>) -> Result<()> {
        let (gl, draws, mode) = (self.gl, pass.listed(range), self.prepare(0, 0)?);
        let (pipeline, (slice, format)) = self.pipeline.zip(self.indices).expect("validation requires both");
        let is_moved = |own: &(Slot, u32)| (Some(own.0.group), own.0.index) == (block_group, 0);
        let block = pipeline.blocks.iter().position(is_moved).map(|point| {
            let (slot, size) = pipeline.blocks[point];
            let Resource::Buffer(own) = self.groups[slot.group as usize][0] else { unreachable!("it is validated") };
            (point, self.resources.buffers[own.buffer].0, own.offset, size)
        });
        // A shader's `instance_index` comes from a uniform, which the extensions know nothing of.
        let (has_base, ty) =
            (self.features.base_instance && pipeline.first_instance.is_none(), convert::index_type(format));
        let multi_draw = self.features.multi_draw.filter(|_| has_base && slice.offset == 0);
        let mut first = range.start as usize;
        for alike in draws.chunk_by(|a, b| block.is_none() || a.block_offset == b.block_offset) {
            if let Some((point, buffer, offset, size)) = block {
                self.state.block(gl, point, buffer, offset + alike[0].block_offset, size);
            }
            if let Some(multi_draw) = multi_draw.filter(|_| alike.len() >= FEWEST_TOGETHER) {
                if !std::mem::replace(&mut self.has_sent_lists, true) {
                    self.resources.send_lists(gl, &pass.draws)?;
                }
                let stride = size_of::<ListedDraw>();
                unsafe { multi_draw(mode, ty, first * stride, alike.len() as i32, stride as i32) };
            } else if has_base {
                for own in alike {
                    let (offset, vertex) =
                        ((slice.offset + own.first_index * format.bytes()) as i32, own.base_vertex as i32);
                    let (indices, instances) = (own.indices as i32, own.instances as i32);
                    unsafe {
                        gl.draw_elements_instanced_base_vertex_base_instance(
                            mode,
                            indices,
                            ty,
                            offset,
                            instances,
                            vertex,
                            own.first_instance,
                        )
                    };
                }
            } else {
                alike.iter().try_for_each(|own| {
                    self.draw_indexed(&own.index_range(), own.base_vertex, &own.instance_range())
                })?;
            }
            first += alike.len();
        }
        block_group.into_iter().for_each(|own| self.stale_groups[own as usize] = true);
        Ok(())
    }

    /// Applies what changed since the last draw, and returns the primitive mode.
    fn prepare(&mut self, base_vertex: u32, first_instance: u32) -> Result<u32> {
        let pipeline = self.pipeline.expect("validation requires a pipeline");
        self.apply_groups(pipeline)?;
        if self.bases.replace((base_vertex, first_instance)) != self.bases {
            for (location, located) in pipeline.attributes.iter().enumerate() {
                let slice = self.streams[located.stream].expect("validation requires every stream");
                let skipped = if located.per_instance { first_instance } else { base_vertex };
                let pointer = Pointer {
                    buffer: self.resources.buffers[slice.buffer].0,
                    attribute: located.attribute,
                    offset: slice.offset + located.offset + skipped * located.stride,
                    stride: located.stride,
                };
                self.state.pointer(self.gl, location, pointer);
            }
            for (uniform, value) in [(&pipeline.base_vertex, base_vertex), (&pipeline.first_instance, first_instance)] {
                unsafe { self.gl.uniform_1_u32(uniform.as_ref(), value) };
            }
        }
        Ok(convert::topology(pipeline.desc.topology))
    }

    fn apply_groups(&mut self, pipeline: &GlPipeline) -> Result<()> {
        let stale = std::mem::take(&mut self.stale_groups);
        let is_stale = |slot: Slot| stale[slot.group as usize];
        let bound = |slot: Slot| self.groups[slot.group as usize][slot.index as usize];
        for (point, &(slot, size)) in pipeline.blocks.iter().enumerate().filter(|(_, block)| is_stale(block.0)) {
            if let Resource::Buffer(slice) = bound(slot) {
                self.state.block(self.gl, point, self.resources.buffers[slice.buffer].0, slice.offset, size);
            }
        }
        for (unit, &(texture, sampler)) in pipeline.units.iter().enumerate() {
            if is_stale(texture)
                && let Resource::Texture(texture) = bound(texture)
            {
                let (texture, desc) = self.resources.textures[texture];
                self.state.texture(self.gl, unit, convert::texture_target(desc.kind), texture);
            }
            if is_stale(sampler.unwrap_or(texture)) {
                // A texture that is only loaded from still needs a sampler that leaves it complete.
                let desc = if let Some(Resource::Sampler(desc)) = sampler.map(bound) { desc } else { Sampler::NEAREST };
                self.state.sampler(self.gl, unit, self.resources.sampler(self.gl, desc)?);
            }
        }
        Ok(())
    }
}
