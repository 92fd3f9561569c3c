//! The surface's mesh: eight square bands around the eye, each with quads twice as large as the one within it.

use diptych_hal::{BufferSlice, BufferUsage, Gpu, IndexFormat, PassRecorder, Result};

pub const BANDS: u32 = 8;
/// Half of the first band's side.
pub const FIRST_REACH: f32 = 8.0;

/// The indices of a ring, and then of what fills it.
pub struct Bands {
    pub quads: u32,
    indices: BufferSlice,
    ring: u32,
}

impl Bands {
    pub fn new(gpu: &mut Gpu, quads: u32) -> Result<Self> {
        // The band within can lie a quad to either side, so the hole is that much smaller, and the shader trims the rest.
        let hole = quads / 4 + 1..3 * quads / 4 - 1;
        let all = (0..quads).flat_map(|z| (0..quads).map(move |x| (x, z)));
        let (filling, ring): (Vec<_>, Vec<_>) = all.partition(|(x, z)| hole.contains(x) && hole.contains(z));
        let triangles = |&(x, z): &(u32, u32)| {
            [0, quads + 1, quads + 2, 0, quads + 2, 1].map(|corner| z * (quads + 1) + x + corner)
        };
        let indices: Vec<_> = ring.iter().chain(&filling).flat_map(triangles).collect();
        Ok(Self {
            quads,
            indices: gpu.upload("ocean bands", BufferUsage::Index, bytemuck::cast_slice::<_, u8>(&indices))?,
            ring: 6 * ring.len() as u32,
        })
    }

    pub fn draw(&self, pass: &mut PassRecorder, band: u32) {
        let end = if band == 0 { 6 * self.quads * self.quads } else { self.ring };
        pass.indices(self.indices, IndexFormat::U32).draw_indexed(0..end, 0, 0..1);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_buffer(self.indices.buffer);
    }
}
