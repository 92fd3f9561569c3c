//! Bind groups, made on first use.
//!
//! The HAL binds resources one by one and wgpu binds prepared groups, so groups are cached by their contents. Uniform
//! blocks use dynamic offsets, which keeps a frame's moving data out of the key.

use diptych_hal::{Attachment, Binding, BindingKind, BufferSlice, Program, Resource, SampleKind};
use foldhash::HashMap;
use wgpu::{BindGroupLayoutEntry, BindingResource, BindingType, BufferBindingType, ShaderStages, TextureSampleType};

use crate::resources::Resources;
use crate::{convert, decoy};

/// An index into [`Layouts`]. Pipelines that use a group in the same way share one.
pub(crate) type LayoutId = usize;

struct Layout {
    entries: Vec<BindGroupLayoutEntry>,
    layout: wgpu::BindGroupLayout,
    groups: HashMap<Vec<Resource>, wgpu::BindGroup>,
}

#[derive(Default)]
pub(crate) struct Layouts {
    all: Vec<Layout>,
    key: Vec<Resource>,
    offsets: Vec<u32>,
    has_decoys: bool,
}

impl Layouts {
    pub fn new(has_decoys: bool) -> Self {
        Self { has_decoys, ..Self::default() }
    }

    /// That of some of a program's bindings, which are those of one group.
    pub fn intern<'a>(
        &mut self,
        device: &wgpu::Device,
        program: &Program,
        bindings: impl Iterator<Item = &'a Binding>,
    ) -> LayoutId {
        let mut entries = Vec::new();
        for binding in bindings {
            entries.push(entry(binding));
            entries.extend(self.has_decoys.then(|| decoy_entry(program, binding)).flatten());
        }
        entries.sort_by_key(|own| own.binding);
        self.all.iter().position(|known| known.entries == entries).unwrap_or_else(|| {
            let layout =
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
            self.all.push(Layout { entries, layout, groups: HashMap::default() });
            self.all.len() - 1
        })
    }

    pub fn layout(&self, id: LayoutId) -> &wgpu::BindGroupLayout {
        &self.all[id].layout
    }

    /// Whether it uses binding 0.
    pub fn has_first(&self, id: LayoutId) -> bool {
        self.all[id].entries.first().is_some_and(|own| decoy::source(own.binding) == 0)
    }

    /// Drops the groups that hold a resource, so that its memory can go.
    pub fn forget(&mut self, is_gone: impl Fn(&Resource) -> bool) {
        self.all.iter_mut().for_each(|layout| layout.groups.retain(|key, _| !key.iter().any(&is_gone)));
    }

    /// The group that holds what a layout uses of `bound`, and its dynamic offsets.
    pub fn group(
        &mut self,
        device: &wgpu::Device,
        resources: &mut Resources,
        id: LayoutId,
        bound: &[Resource],
    ) -> (&wgpu::BindGroup, &mut [u32]) {
        let Self { all, key, offsets, .. } = self;
        let layout = &mut all[id];
        key.clear();
        offsets.clear();
        key.extend(layout.entries.iter().map(|entry| match (entry.ty, bound[decoy::source(entry.binding)]) {
            (
                BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset, min_binding_size },
                Resource::Buffer(slice),
            ) => {
                offsets.extend(has_dynamic_offset.then_some(slice.offset));
                slice.buffer.slice(0, min_binding_size.map_or(0, |size| size.get() as u32)).into()
            }
            (_, resource) => resource,
        }));
        if !layout.groups.contains_key(key) {
            layout.groups.insert(key.clone(), create_group(device, resources, layout, key));
        }
        (&layout.groups[key], offsets)
    }
}

fn create_group(
    device: &wgpu::Device,
    resources: &mut Resources,
    layout: &Layout,
    key: &[Resource],
) -> wgpu::BindGroup {
    let mut levels = HashMap::default();
    for &resource in key {
        if let Resource::Sampler(desc) = resource {
            resources.samplers.entry(desc).or_insert_with(|| device.create_sampler(&convert::sampler(desc)));
        } else if let Resource::Level(texture, level) = resource {
            levels.insert(resource, resources.attachment(Attachment { texture, level, layer: 0 }).0);
        }
    }
    let entries = layout.entries.iter().zip(key).map(|(entry, resource)| wgpu::BindGroupEntry {
        binding: entry.binding,
        resource: match *resource {
            Resource::Buffer(BufferSlice { buffer, offset, size }) => BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &resources.buffers[buffer],
                offset: offset.into(),
                size: wgpu::BufferSize::new(size.into()),
            }),
            Resource::Texture(texture) => BindingResource::TextureView(&resources.textures[texture].whole),
            Resource::Level(..) => BindingResource::TextureView(&levels[resource]),
            Resource::Sampler(desc) => BindingResource::Sampler(&resources.samplers[&desc]),
            Resource::None => unreachable!("validation requires every resource that a shader uses"),
            _ => convert::unknown(),
        },
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout.layout,
        entries: &entries.collect::<Vec<_>>(),
    })
}

fn entry(binding: &Binding) -> BindGroupLayoutEntry {
    let buffer = |ty, size: u32| BindingType::Buffer {
        ty,
        has_dynamic_offset: ty == BufferBindingType::Uniform,
        min_binding_size: wgpu::BufferSize::new(size.into()),
    };
    let ty = match binding.kind {
        BindingKind::Uniform { size } => buffer(BufferBindingType::Uniform, size),
        BindingKind::Storage { size, writable } => buffer(BufferBindingType::Storage { read_only: !writable }, size),
        BindingKind::Texture { kind, sample, sampler } => BindingType::Texture {
            sample_type: match sample {
                SampleKind::Float => TextureSampleType::Float { filterable: sampler.is_some() },
                SampleKind::Uint => TextureSampleType::Uint,
                SampleKind::Depth => TextureSampleType::Depth,
                _ => convert::unknown(),
            },
            view_dimension: convert::view_dimension(kind),
            multisampled: false,
        },
        BindingKind::StorageTexture { kind, format } => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: convert::format(format),
            view_dimension: convert::view_dimension(kind),
        },
        BindingKind::Sampler { comparison: true } => BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        BindingKind::Sampler { comparison: false } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        _ => convert::unknown(),
    };
    BindGroupLayoutEntry {
        binding: decoy::spread(binding.slot.index),
        visibility: visibility(&binding.stages),
        ty,
        count: None,
    }
}

fn decoy_entry(program: &Program, binding: &Binding) -> Option<BindGroupLayoutEntry> {
    let stages = Some(decoy::stages_of(program, binding)).filter(|own| !own.is_empty())?;
    let min_binding_size = wgpu::BufferSize::new(4);
    let ty = BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size };
    Some(BindGroupLayoutEntry {
        binding: decoy::spread(binding.slot.index) - 1,
        visibility: visibility(&stages),
        ty,
        count: None,
    })
}

fn visibility(stages: &[wgpu::naga::ShaderStage]) -> ShaderStages {
    let flags = stages.iter().map(|stage| match stage {
        wgpu::naga::ShaderStage::Vertex => ShaderStages::VERTEX,
        wgpu::naga::ShaderStage::Fragment => ShaderStages::FRAGMENT,
        _ => ShaderStages::COMPUTE,
    });
    flags.fold(ShaderStages::NONE, |all, one| all | one)
}
