//! Buffers and textures, and the samplers and views made for them on first use.

use diptych_hal::{
    Attachment, Buffer, BufferDesc, BufferUsage, Sampler, Texture, TextureDesc, TextureKind, TextureUsage,
};
use foldhash::HashMap;
use slotmap::SecondaryMap;
use wgpu::{BufferUsages, TextureUsages};

use crate::convert;

#[derive(Default)]
pub(crate) struct Resources {
    pub buffers: SecondaryMap<Buffer, wgpu::Buffer>,
    pub textures: SecondaryMap<Texture, WgpuTexture>,
    pub samplers: HashMap<Sampler, wgpu::Sampler>,
}

pub(crate) struct WgpuTexture {
    pub texture: wgpu::Texture,
    pub desc: TextureDesc,
    pub whole: wgpu::TextureView,
    /// By level and layer.
    attachments: HashMap<(u32, u32), wgpu::TextureView>,
}

impl Resources {
    pub fn create_buffer(&mut self, device: &wgpu::Device, handle: Buffer, name: &str, desc: &BufferDesc) {
        let elements = BufferUsages::VERTEX | BufferUsages::INDEX;
        let usage = match desc.usage {
            BufferUsage::Vertex => BufferUsages::VERTEX,
            BufferUsage::Index => BufferUsages::INDEX,
            BufferUsage::Uniform => BufferUsages::UNIFORM,
            BufferUsage::Storage => BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT | elements,
            BufferUsage::Stream => BufferUsages::UNIFORM | elements,
            _ => convert::unknown(),
        };
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(name),
            size: desc.size.into(),
            usage: usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.buffers.insert(handle, buffer);
    }

    pub fn create_texture(&mut self, device: &wgpu::Device, handle: Texture, name: &str, desc: &TextureDesc) {
        let usage = match desc.usage {
            TextureUsage::Sampled => TextureUsages::empty(),
            TextureUsage::Target => TextureUsages::RENDER_ATTACHMENT,
            TextureUsage::Storage => TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING,
            _ => convert::unknown(),
        };
        let dimension = convert::view_dimension(desc.kind);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(name),
            size: extent(desc, 0),
            mip_level_count: desc.levels,
            sample_count: 1,
            dimension: dimension.compatible_texture_dimension(),
            format: convert::format(desc.format),
            usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let aspect = if desc.format.is_depth() { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All };
        let whole = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            aspect,
            ..Default::default()
        });
        self.textures.insert(handle, WgpuTexture { texture, desc: *desc, whole, attachments: HashMap::default() });
    }

    /// The view to attach, and the slice to draw to if it is a volume.
    pub fn attachment(&mut self, Attachment { texture, level, layer }: Attachment) -> (wgpu::TextureView, Option<u32>) {
        let WgpuTexture { texture, desc, attachments, .. } = &mut self.textures[texture];
        let slice = (desc.kind == TextureKind::D3).then_some(layer);
        let view = attachments.entry((level, layer)).or_insert_with(|| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(convert::view_dimension(slice.map_or(TextureKind::D2, |_| TextureKind::D3))),
                base_mip_level: level,
                mip_level_count: Some(1),
                base_array_layer: slice.map_or(layer, |_| 0),
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        (view.clone(), slice)
    }
}

impl WgpuTexture {
    pub fn level(&self, level: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { mip_level: level, ..self.texture.as_image_copy() }
    }

    pub fn write(&self, queue: &wgpu::Queue, level: u32, texels: &[u8]) {
        let (size, side) = (extent(&self.desc, level), self.desc.format.block_side());
        let blocks = wgpu::Extent3d { height: size.height / side, ..size };
        queue.write_texture(
            self.level(level),
            texels,
            rows(size.width * side * self.desc.format.bytes() as u32, blocks),
            size,
        );
    }
}

pub(crate) fn extent(desc: &TextureDesc, level: u32) -> wgpu::Extent3d {
    let [width, height, depth_or_array_layers] = desc.stored_size(level).into();
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

pub(crate) fn rows(stride: u32, size: wgpu::Extent3d) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: Some(size.height) }
}
