//! Morph targets, which the vertex shader fetches from an FP32 texture.

use crate::greatest::greatest;
use diptych_assets::{Bounds, MorphTarget};
use diptych_hal::{Format, Gpu, Result, Texture, TextureDesc, block};
use glam::{IVec4, Vec4};

/// The most targets that move a mesh at once. Of more, the strongest do.
const MAX_ACTIVE: usize = 64;

block! {
    pub struct Morph {
        first_vertex: i32,
        stride: i32,
        vertex_count: i32,
        _before_offsets: i32,
        offsets: [IVec4; 2],
        weights: [Vec4; MAX_ACTIVE],
    }
}

/// The targets of one part, one after the other. Within each, a vertex has a texel for every attribute that any shifts.
pub struct Targets {
    pub texture: Texture,
    vertex_count: usize,
    /// Each attribute's place among a vertex's texels, or -1.
    offsets: [i32; 5],
    stride: usize,
    /// The box around each target's shifts of position.
    reaches: Vec<Bounds>,
}

impl Targets {
    /// `None` if they shift nothing.
    pub fn upload(gpu: &mut Gpu, targets: &[MorphTarget], vertex_count: usize) -> Result<Option<Self>> {
        let used: Vec<_> = (0..5).filter(|&at| targets.iter().any(|own| !own.attributes()[at].is_empty())).collect();
        let count = targets.len() * vertex_count * used.len();
        if count == 0 {
            return Ok(None);
        }
        let width = (count.isqrt() + 1) as u32;
        let desc = TextureDesc::new(Format::Rgba32f, [width, (count as u32).div_ceil(width)]);
        let texture = gpu.create_texture("morph targets", desc)?;
        let mut texels = Vec::with_capacity(desc.size.element_product() as usize);
        for attributes in targets.iter().map(MorphTarget::attributes) {
            for vertex in 0..vertex_count {
                texels.extend(used.iter().map(|&at| attributes[at].get(vertex).copied().unwrap_or_default()));
            }
        }
        texels.resize(desc.size.element_product() as usize, Vec4::ZERO);
        gpu.write_texture(texture, 0, bytemuck::cast_slice(&texels)).inspect_err(|_| gpu.destroy_texture(texture))?;
        let offsets = std::array::from_fn(|at| used.iter().position(|&own| own == at).map_or(-1, |place| place as i32));
        let reach =
            |own: &MorphTarget| Bounds::around(own.positions.iter().chain([&Vec4::ZERO]).map(|by| by.truncate()));
        Ok(Some(Self {
            texture,
            vertex_count,
            offsets,
            stride: used.len(),
            reaches: targets.iter().map(reach).collect(),
        }))
    }

    /// The block for some targets' weights, and the box around how far they move any vertex.
    pub fn weighted(&self, first_vertex: u32, weights: impl Iterator<Item = (usize, f32)>) -> (Morph, Bounds) {
        let weights = weights.filter(|&(target, weight)| target < self.reaches.len() && weight.is_finite());
        let weights = greatest::<_, MAX_ACTIVE>(weights, |own| own.1.abs());
        let [positions, normals, tangents, uvs, colors] = self.offsets;
        let mut morph = Morph {
            first_vertex: first_vertex as i32,
            stride: self.stride as i32,
            vertex_count: self.vertex_count as i32,
            offsets: [IVec4::new(positions, normals, tangents, uvs), IVec4::splat(colors)],
            ..bytemuck::Zeroable::zeroed()
        };
        let mut moved = Bounds::around([glam::Vec3::ZERO]);
        for (active, (target, weight)) in morph.weights.iter_mut().zip(weights) {
            *active = Vec4::new(weight, target as f32, 0.0, 0.0);
            let own = Bounds::around([self.reaches[target].min * weight, self.reaches[target].max * weight]);
            moved = moved.shifted_by(&own);
        }
        (morph, moved)
    }
}
