//! Encodes the commands of a pass. Groups are bound at the draw, when the pipeline that gives their layout is known.

use diptych_hal::{BufferSlice, Command, FrameData, ListedDraw, Load, MAX_GROUPS, Pass, Rect, Resource};

use crate::bindings::LayoutId;
use crate::pipeline::Compiled;
use crate::{WgpuBackend, convert};

pub(crate) const MOST_COLORS: usize = 8;

/// A query set, and the number of a run in its frame.
type Queries<'a> = Option<(&'a wgpu::QuerySet, u32)>;

#[derive(Default)]
struct Groups<'a> {
    bound: [&'a [Resource]; MAX_GROUPS],
    wanted: [Option<LayoutId>; MAX_GROUPS],
    /// The layout under which `bound` was last given to wgpu.
    applied: [Option<LayoutId>; MAX_GROUPS],
}

impl<'a> Groups<'a> {
    fn bind(&mut self, group: u32, resources: &'a [Resource]) {
        if std::mem::replace(&mut self.bound[group as usize], resources) != resources {
            self.applied[group as usize] = None;
        }
    }
}

fn operations<T>(load: Load, value: impl Fn([f32; 4]) -> T) -> wgpu::Operations<T> {
    let load = match load {
        Load::Keep => wgpu::LoadOp::Load,
        Load::Clear(clear) => wgpu::LoadOp::Clear(value(clear)),
        _ => convert::unknown(),
    };
    wgpu::Operations { load, store: wgpu::StoreOp::Store }
}

/// Adjacent compute passes of one name become one of wgpu's, since starting one costs more than a small dispatch.
pub(crate) fn runs(frame: &FrameData) -> impl Iterator<Item = &[Pass]> {
    frame.passes.chunk_by(|a, b| a.name == b.name && a.is_compute() && b.is_compute())
}

impl WgpuBackend {
    pub(crate) fn encode_run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        run: &[Pass],
        queries: Queries,
        samples: Queries,
    ) {
        if run[0].is_compute() {
            self.encode_compute(encoder, run, queries)
        } else {
            self.encode_render(encoder, &run[0], queries, samples)
        }
    }

    fn encode_render(&mut self, encoder: &mut wgpu::CommandEncoder, pass: &Pass, queries: Queries, samples: Queries) {
        let mut out = self.begin_render(encoder, pass, queries, samples);
        samples.into_iter().for_each(|(_, index)| out.begin_occlusion_query(index));
        let mut groups = Groups::default();
        for command in &pass.commands {
            if matches!(
                command,
                Command::Draw { .. }
                    | Command::DrawIndexed { .. }
                    | Command::DrawList { .. }
                    | Command::DrawIndirect { .. }
            ) {
                self.apply(&mut groups, |index, group, offsets| out.set_bind_group(index, group, offsets));
            }
            match *command {
                Command::Pipeline(pipeline) => {
                    groups.wanted = self.pipelines[pipeline].groups;
                    if let Compiled::Render(pipeline) = &self.pipelines[pipeline].compiled {
                        out.set_pipeline(pipeline);
                    }
                }
                Command::Bind { group, ref resources } => groups.bind(group, pass.bound(resources)),
                Command::Vertices { stream, slice } => out.set_vertex_buffer(stream, self.slice(slice)),
                Command::Indices { slice, format } => {
                    out.set_index_buffer(self.slice(slice), convert::index_format(format))
                }
                Command::Viewport(Rect { x, y, width, height }) => {
                    out.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
                }
                Command::Scissor(Rect { x, y, width, height }) => out.set_scissor_rect(x, y, width, height),
                Command::Draw { ref vertices, ref instances } => out.draw(vertices.clone(), instances.clone()),
                Command::DrawIndexed { ref indices, base_vertex, ref instances } => {
                    out.draw_indexed(indices.clone(), base_vertex as i32, instances.clone());
                }
                Command::DrawList { ref draws, block_group } => {
                    self.draw_list(&mut out, &mut groups, pass.listed(draws), block_group);
                }
                Command::DrawIndirect { arguments, indexed, count } => {
                    let (buffer, offset) = (&self.resources.buffers[arguments.buffer], arguments.offset.into());
                    if indexed {
                        out.multi_draw_indexed_indirect(buffer, offset, count)
                    } else {
                        out.draw_indirect(buffer, offset)
                    }
                }
                Command::Dispatch(_) | Command::DispatchIndirect(_) => unreachable!("validation keeps dispatches out"),
                _ => convert::unknown(),
            }
        }
        samples.into_iter().for_each(|_| out.end_occlusion_query());
    }

    fn draw_list(&mut self, out: &mut wgpu::RenderPass, groups: &mut Groups, draws: &[ListedDraw], moved: Option<u32>) {
        let layout = moved.and_then(|own| groups.wanted[own as usize]).filter(|&own| self.layouts.has_first(own));
        let Some((index, layout)) = moved.zip(layout) else {
            return draws
                .iter()
                .for_each(|own| out.draw_indexed(own.index_range(), own.base_vertex as i32, own.instance_range()));
        };
        let (group, offsets) =
            self.layouts.group(&self.device, &mut self.resources, layout, groups.bound[index as usize]);
        let first = offsets[0];
        for own in draws {
            if std::mem::replace(&mut offsets[0], first + own.block_offset) != offsets[0] {
                out.set_bind_group(index, group, offsets);
            }
            out.draw_indexed(own.index_range(), own.base_vertex as i32, own.instance_range());
        }
        groups.applied[index as usize] = None;
    }

    fn begin_render<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        pass: &Pass,
        queries: Queries,
        samples: Queries,
    ) -> wgpu::RenderPass<'e> {
        let mut views = pass.attachments().map(|attachment| self.resources.attachment(attachment));
        let views: [_; MOST_COLORS + 1] = std::array::from_fn(|_| views.next());
        let colors: [_; MOST_COLORS] = std::array::from_fn(|index| {
            let ((_, load), (view, depth_slice)) = pass.colors.get(index).zip(views[index].as_ref())?;
            let ops = operations(*load, |clear| {
                let [r, g, b, a] = clear.map(f64::from);
                wgpu::Color { r, g, b, a }
            });
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: *depth_slice, resolve_target: None, ops })
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(&pass.name),
            color_attachments: &colors[..pass.colors.len()],
            depth_stencil_attachment: pass.depth.zip(views[pass.colors.len()].as_ref()).map(
                |((own, load), (view, _))| wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(operations(load, |[depth, ..]| depth)),
                    stencil_ops: (self.resources.textures[own.texture].desc.format
                        == diptych_hal::Format::DepthStencil)
                        .then(|| operations(load, |_| 0)),
                },
            ),
            timestamp_writes: queries.map(|(query_set, index)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: (index == 0).then_some(0),
                end_of_pass_write_index: Some(index + 1),
            }),
            occlusion_query_set: samples.map(|(set, _)| set),
            ..Default::default()
        })
    }

    fn encode_compute(&mut self, encoder: &mut wgpu::CommandEncoder, run: &[Pass], queries: Queries) {
        let mut out = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(&run[0].name),
            timestamp_writes: queries.map(|(query_set, index)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: (index == 0).then_some(0),
                end_of_pass_write_index: Some(index + 1),
            }),
        });
        run.iter().for_each(|pass| self.encode_dispatches(&mut out, pass));
    }

    fn encode_dispatches(&mut self, out: &mut wgpu::ComputePass, pass: &Pass) {
        let mut groups = Groups::default();
        for command in &pass.commands {
            if matches!(command, Command::Dispatch(_) | Command::DispatchIndirect(_)) {
                self.apply(&mut groups, |index, group, offsets| out.set_bind_group(index, group, offsets));
            }
            match *command {
                Command::Pipeline(pipeline) => {
                    groups.wanted = self.pipelines[pipeline].groups;
                    if let Compiled::Compute(pipeline) = &self.pipelines[pipeline].compiled {
                        out.set_pipeline(pipeline);
                    }
                }
                Command::Bind { group, ref resources } => groups.bind(group, pass.bound(resources)),
                Command::Dispatch([x, y, z]) => out.dispatch_workgroups(x, y, z),
                Command::DispatchIndirect(BufferSlice { buffer, offset, .. }) => {
                    out.dispatch_workgroups_indirect(&self.resources.buffers[buffer], offset.into());
                }
                _ => unreachable!("validation keeps drawing commands out"),
            }
        }
    }

    fn apply(&mut self, groups: &mut Groups, mut set: impl FnMut(u32, &wgpu::BindGroup, &[u32])) {
        for (index, (wanted, applied)) in groups.wanted.into_iter().zip(&mut groups.applied).enumerate() {
            if let Some(layout) = wanted
                && applied.replace(layout) != wanted
            {
                let (group, offsets) =
                    self.layouts.group(&self.device, &mut self.resources, layout, groups.bound[index]);
                set(index as u32, group, offsets);
            }
        }
    }

    fn slice(&self, BufferSlice { buffer, offset, size }: BufferSlice) -> wgpu::BufferSlice<'_> {
        self.resources.buffers[buffer].slice(u64::from(offset)..u64::from(offset + size))
    }
}
