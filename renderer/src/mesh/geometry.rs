//! Vertices and indices on the device. Meshes of one layout share large buffers, so that draws rarely rebind.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use diptych_assets::Vertex;
use diptych_hal::{Attribute, BufferDesc, BufferSlice, BufferUsage, Gpu, Result};
use glam::{Vec3, Vec4};
use range_alloc::RangeAllocator;

/// Pages grow with what there is of their kind, so that a large level needs few of them.
const PAGE_BYTES: std::ops::RangeInclusive<u32> = 4 << 20..=32 << 20;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Rigid {
    position: [f32; 3],
    normal: [i16; 4],
    tangent: [i16; 4],
    uvs: [[f32; 2]; 2],
    color: [u16; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Skinned {
    rigid: Rigid,
    joints: [u8; 4],
    weights: [u16; 4],
}

/// The attributes of a skinned vertex. A rigid one lacks the last two.
pub const ATTRIBUTES: [Attribute; 7] = {
    use Attribute::*;
    [F32x3, Snorm16x4, Snorm16x4, F32x4, Unorm16x4, U8x4, Unorm16x4]
};

fn signed(value: Vec4) -> [i16; 4] {
    (value.clamp(Vec4::NEG_ONE, Vec4::ONE) * 32767.0).round().to_array().map(|channel| channel as i16)
}

fn unsigned(value: Vec4) -> [u16; 4] {
    (value * 65535.0).round().to_array().map(|channel| channel as u16)
}

fn rigid(vertex: &Vertex) -> Rigid {
    // See `light_uv` in `vertex.wesl`.
    let place = vertex.light_uv * (8.0 / 32767.0);
    let sign = if place.y > 0.0 { place.y.copysign(vertex.tangent.w) } else { vertex.tangent.w };
    Rigid {
        position: vertex.position.into(),
        normal: signed(vertex.normal.extend(place.x)),
        tangent: signed(vertex.tangent.with_w(sign)),
        uvs: vertex.uvs.map(Into::into),
        color: unsigned(vertex.color),
    }
}

fn skinned(vertex: &Vertex) -> Skinned {
    Skinned { rigid: rigid(vertex), joints: vertex.joints.map(|joint| joint as u8), weights: unsigned(vertex.weights) }
}

/// The ends of the three edges of each triangle.
pub fn edges(triangles: &[u32]) -> Vec<u32> {
    triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect()
}

/// Some elements of a shared buffer.
#[derive(Clone)]
pub struct Span {
    pub page: BufferSlice,
    pub elements: Range<u32>,
}

pub struct Placed {
    pub vertices: Span,
    pub indices: Span,
}

/// Reads geometry back from the device, which alone has it. It waits once for each buffer.
#[derive(Default)]
pub struct Reader(HashMap<BufferSlice, Vec<u8>>);

impl Reader {
    fn elements(&mut self, gpu: &mut Gpu, span: &Span, stride: usize) -> Result<impl Iterator<Item = &[u8]>> {
        let bytes = match self.0.entry(span.page) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(room) => room.insert(gpu.read_buffer(span.page)?),
        };
        Ok(bytes.chunks(stride).skip(span.elements.start as usize).take(span.elements.len()))
    }

    pub fn indices(&mut self, gpu: &mut Gpu, span: &Span) -> Result<Vec<u32>> {
        Ok(self.elements(gpu, span, 4)?.map(bytemuck::pod_read_unaligned).collect())
    }

    pub fn positions(&mut self, gpu: &mut Gpu, placed: &Placed, is_skinned: bool) -> Result<Vec<Vec3>> {
        let stride = if is_skinned { size_of::<Skinned>() } else { size_of::<Rigid>() };
        Ok(self.elements(gpu, &placed.vertices, stride)?.map(|own| bytemuck::pod_read_unaligned(&own[..12])).collect())
    }
}

struct Page {
    slice: BufferSlice,
    element_bytes: u32,
    free: RangeAllocator<u32>,
}

#[derive(Default)]
pub struct Geometry {
    pages: Vec<Page>,
}

impl Geometry {
    /// Joints must already be indices into a palette.
    pub fn add(&mut self, gpu: &mut Gpu, vertices: &[Vertex], indices: &[u32], is_skinned: bool) -> Result<Placed> {
        let vertices = match is_skinned {
            true => self.store(gpu, BufferUsage::Vertex, &vertices.iter().map(skinned).collect::<Vec<_>>()),
            false => self.store(gpu, BufferUsage::Vertex, &vertices.iter().map(rigid).collect::<Vec<_>>()),
        }?;
        let indices = self.store(gpu, BufferUsage::Index, indices).inspect_err(|_| self.free(gpu, &vertices))?;
        Ok(Placed { vertices, indices })
    }

    /// More indices, for vertices that are here already.
    pub fn add_indices(&mut self, gpu: &mut Gpu, indices: &[u32]) -> Result<Span> {
        self.store(gpu, BufferUsage::Index, indices)
    }

    pub fn remove(&mut self, gpu: &mut Gpu, placed: &Placed) {
        self.free(gpu, &placed.vertices);
        self.free(gpu, &placed.indices);
    }

    /// Each element type has its own size, and so its own pages.
    fn store<T: Pod>(&mut self, gpu: &mut Gpu, usage: BufferUsage, elements: &[T]) -> Result<Span> {
        let (element_bytes, count) = (size_of::<T>() as u32, elements.len() as u32);
        let mut pages = self.pages.iter_mut().filter(|page| page.element_bytes == element_bytes);
        let room =
            pages.find_map(|page| Some(Span { page: page.slice, elements: page.free.allocate_range(count).ok()? }));
        let Some(span) = room else {
            let held = self.pages.iter().filter(|own| own.element_bytes == element_bytes).map(|own| own.slice.size / 4);
            let bytes = held.fold(0, u32::saturating_add).clamp(*PAGE_BYTES.start(), *PAGE_BYTES.end());
            let capacity = count.max(bytes / element_bytes);
            let size = capacity.saturating_mul(element_bytes);
            let slice = gpu.create_buffer("meshes", BufferDesc { usage, size })?.slice(0, size);
            self.pages.push(Page { slice, element_bytes, free: RangeAllocator::new(0..capacity) });
            return self.store(gpu, usage, elements);
        };
        gpu.write_buffer(span.page.buffer, span.elements.start * element_bytes, bytemuck::cast_slice(elements))?;
        Ok(span)
    }

    pub fn free(&mut self, gpu: &mut Gpu, span: &Span) {
        let emptied = self.pages.extract_if(.., |page| {
            page.slice == span.page && {
                page.free.free_range(span.elements.clone());
                page.free.is_empty()
            }
        });
        emptied.for_each(|page| gpu.destroy_buffer(page.slice.buffer));
    }
}
