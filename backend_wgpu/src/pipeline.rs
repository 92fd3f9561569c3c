use std::borrow::Cow;
use std::collections::VecDeque;
use std::thread::JoinHandle;

use diptych_hal::{Error, MAX_GROUPS, Pipeline, PipelineDesc, Program, Result};
use slotmap::SecondaryMap;
use wgpu::{ColorWrites, ErrorFilter, VertexStepMode};

use crate::bindings::{LayoutId, Layouts};
use crate::{convert, decoy};

pub(crate) enum Compiled {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

pub(crate) struct WgpuPipeline {
    pub compiled: Compiled,
    /// Absent for a group that the shader does not use.
    pub groups: [Option<LayoutId>; MAX_GROUPS],
}

/// Pipelines that other threads are compiling, since a driver's compiler is slow and uses one core.
#[derive(Default)]
pub(crate) struct Compiling {
    threads: VecDeque<(Pipeline, JoinHandle<Result<WgpuPipeline>>)>,
    /// A pipeline that the driver refused stays, and fails every frame until it is destroyed.
    pub refused: SecondaryMap<Pipeline, Error>,
}

impl Compiling {
    /// Waits until no more than `left` are being compiled.
    pub fn collect(&mut self, left: usize, into: &mut SecondaryMap<Pipeline, WgpuPipeline>) {
        for (handle, thread) in self.threads.drain(..self.threads.len().saturating_sub(left)) {
            match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(pipeline) => _ = into.insert(handle, pipeline),
                Err(error) => _ = self.refused.insert(handle, error),
            }
        }
    }

    /// Waits for all of them.
    pub fn finish(&mut self, into: &mut SecondaryMap<Pipeline, WgpuPipeline>) -> Result<()> {
        self.collect(0, into);
        self.refused.values().next().cloned().map_or(Ok(()), Err)
    }

    pub fn start(
        &mut self,
        device: &wgpu::Device,
        layouts: &mut Layouts,
        handle: Pipeline,
        program: &Program,
        desc: Option<&PipelineDesc>,
    ) {
        let label = Some(program.name.as_str());
        let groups = std::array::from_fn(|group| {
            let mut bindings =
                program.bindings.iter().filter(|binding| binding.slot.group as usize == group).peekable();
            bindings.peek().is_some().then(|| layouts.intern(device, program, bindings))
        });
        let bind_group_layouts = &groups.map(|id| id.map(|id| layouts.layout(id)));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Naga(Cow::Owned(decoy::renumbered(&program.module)));
        let (device, name, desc) = (device.clone(), program.name.clone(), desc.cloned());
        let thread = std::thread::spawn(move || {
            // Scopes are the thread's own, so its errors are not blamed on what the device is doing meanwhile.
            let scopes = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
                .map(|own| device.push_error_scope(own));
            let label = Some(name.as_str());
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            let compiled = match desc {
                Some(desc) => Compiled::Render(render_pipeline(&device, label, &layout, module, &desc)),
                None => Compiled::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label,
                    layout: Some(&layout),
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    cache: None,
                })),
            };
            let refusal = scopes.into_iter().rev().fold(None, |first, own| first.or(pollster::block_on(own.pop())));
            refusal.map_or(Ok(WgpuPipeline { compiled, groups }), |own| Err(crate::fault::typed(own).within(name)))
        });
        self.threads.push_back((handle, thread));
    }
}

impl Drop for Compiling {
    fn drop(&mut self) {
        // A driver must not be compiling while the process exits.
        self.threads.drain(..).for_each(|(_, thread)| _ = thread.join());
    }
}

fn stencil_state(stencil: diptych_hal::Stencil) -> wgpu::StencilState {
    let [front, back] = [stencil.front, stencil.back].map(|change| wgpu::StencilFaceState {
        compare: convert::compare(stencil.compare),
        pass_op: convert::stencil_change(change),
        ..wgpu::StencilFaceState::IGNORE
    });
    wgpu::StencilState { front, back, read_mask: 0xff, write_mask: 0xff }
}

fn render_pipeline(
    device: &wgpu::Device,
    label: Option<&str>,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    desc: &PipelineDesc,
) -> wgpu::RenderPipeline {
    let mut attributes = Vec::new();
    for stream in &desc.streams {
        let mut offset = 0;
        for &attribute in &stream.attributes {
            let shader_location = attributes.len() as u32;
            attributes.push(wgpu::VertexAttribute { format: convert::attribute(attribute), offset, shader_location });
            offset += u64::from(attribute.bytes());
        }
    }
    let mut unassigned = attributes.as_slice();
    let buffers = desc.streams.iter().map(|stream| {
        Some(wgpu::VertexBufferLayout {
            array_stride: stream.stride().into(),
            step_mode: if stream.per_instance { VertexStepMode::Instance } else { VertexStepMode::Vertex },
            attributes: unassigned.split_off(..stream.attributes.len())?,
        })
    });
    let channels = [ColorWrites::RED, ColorWrites::GREEN, ColorWrites::BLUE, ColorWrites::ALPHA];
    let write_mask = channels.into_iter().zip(desc.write_mask).filter_map(|(bit, on)| on.then_some(bit)).collect();
    let targets = desc.colors.iter().map(|&format| {
        Some(wgpu::ColorTargetState { format: convert::format(format), blend: convert::blend(desc.blend), write_mask })
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers.collect::<Vec<_>>(),
        },
        primitive: wgpu::PrimitiveState {
            topology: convert::topology(desc.topology),
            front_face: if desc.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: convert::cull(desc.cull),
            ..Default::default()
        },
        depth_stencil: desc.depth.zip(desc.depth_format()).map(|(depth, format)| wgpu::DepthStencilState {
            format: convert::format(format),
            depth_write_enabled: Some(depth.write),
            depth_compare: Some(convert::compare(depth.compare)),
            stencil: desc.stencil.map(stencil_state).unwrap_or_default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets.collect::<Vec<_>>(),
        }),
        multiview_mask: None,
        cache: None,
    })
}
