//! Index buffers for grids whose vertices a shader places by their numbers.

use std::collections::hash_map::{Entry, HashMap};

use diptych_hal::{BufferSlice, BufferUsage, Gpu, IndexFormat, PassRecorder, Result};
use glam::UVec2;

use crate::mesh::{Purpose, edges};

/// By the number of quads along each side, and whether they are drawn as lines.
#[derive(Default)]
pub(crate) struct Lattices(HashMap<(UVec2, bool), BufferSlice>);

impl Lattices {
    pub fn require(&mut self, gpu: &mut Gpu, quads: UVec2, purpose: Purpose) -> Result<()> {
        if let Entry::Vacant(entry) = self.0.entry((quads, purpose == Purpose::Edges)) {
            let side = quads.x + 1;
            let corners = (0..quads.y).flat_map(|row| (0..quads.x).map(move |column| row * side + column));
            let triangles: Vec<_> =
                corners.flat_map(|at| [at, at + side, at + 1, at + 1, at + side, at + side + 1]).collect();
            let indices = if purpose == Purpose::Edges { edges(&triangles) } else { triangles };
            entry.insert(gpu.upload("grids", BufferUsage::Index, &indices)?);
        }
        Ok(())
    }

    /// Draws one that was required before the frame began.
    pub fn draw(&self, pass: &mut PassRecorder, quads: UVec2, purpose: Purpose) {
        self.draw_copies(pass, quads, purpose, 1);
    }

    /// The same as instances.
    pub fn draw_copies(&self, pass: &mut PassRecorder, quads: UVec2, purpose: Purpose, count: u32) {
        let indices = self.0[&(quads, purpose == Purpose::Edges)];
        pass.indices(indices, IndexFormat::U32).draw_indexed(0..indices.size / 4, 0, 0..count);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_values().for_each(|indices| gpu.destroy_buffer(indices.buffer));
    }
}
