//! What the bare loops draw from.

use rayon::prelude::*;

use crate::character::BONES;
use crate::{Scene, box_indices, box_vertices, bytes};

/// A block starts with a model matrix and a colour. A character's goes on with its palette.
const HEAD: usize = 80;

/// All meshes lie in one vertex and one index buffer.
pub struct Packed {
    pub vertices: Vec<u8>,
    pub indices: Vec<u8>,
    /// One for each draw.
    pub blocks: Vec<u8>,
    pub block_size: usize,
    pub block_stride: usize,
    /// See [`Scene::rows`].
    pub instances: Vec<[f32; 12]>,
    pub draws: usize,
}

impl Packed {
    pub fn new(scene: &Scene) -> Self {
        let draws = if scene.instanced { 1 } else { scene.objects.len() };
        let block_size = HEAD + scene.character.as_ref().map_or(0, |_| BONES * 48);
        let ((vertices, indices, blocks, instances), block_stride) =
            (Default::default(), block_size.next_multiple_of(256));
        let mut all = Packed { vertices, indices, blocks, block_size, block_stride, instances, draws };
        for (index, own) in scene.objects[..draws].iter().enumerate() {
            let [x, y, z] = own.position;
            all.vertices.extend(bytes(box_vertices(own.size).as_flattened().as_flattened()));
            all.indices.extend(box_indices().into_iter().flat_map(u16::to_ne_bytes));
            all.blocks.extend(bytes(&[1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, y, z, 1.]));
            all.blocks.extend(bytes(&own.linear()));
            all.blocks.resize((index + 1) * block_stride, 0);
        }
        if let Some(own) = &scene.character {
            all.vertices = bytemuck::cast_slice(&own.vertices).to_vec();
            all.indices = bytemuck::cast_slice(&own.indices).to_vec();
        }
        if scene.instanced {
            scene.rows(None, &mut all.instances);
        }
        all
    }

    /// Writes the palettes of a frame into the blocks, if the scene has characters, and says whether it has.
    pub fn pose(&mut self, scene: &Scene, frame: usize) -> bool {
        let Some(character) = &scene.character else { return false };
        let all = scene.objects.par_iter().zip(self.blocks.par_chunks_mut(self.block_stride)).enumerate();
        all.with_min_len(16).for_each(|(index, (own, block))| {
            let palette = character.palette(index, own.position, frame);
            block[HEAD..self.block_size].copy_from_slice(bytes(palette.as_flattened()));
        });
        true
    }
}
