//! Bones travel in uniforms, 128 at a time. A primitive that follows more is cut into pieces that each fit.

use std::collections::HashMap;

use diptych_assets::{Bounds, Primitive, Vertex};

pub const PALETTE_SIZE: usize = 128;
/// Morph weights take uniforms too.
const MORPHED_PALETTE_SIZE: usize = 96;

/// Part of a skinned primitive, whose vertices' joints are indices into `palette`.
#[derive(Default)]
pub struct Piece {
    pub vertices: Vec<Vertex>,
    /// The index of each vertex in the whole primitive.
    pub originals: Vec<u32>,
    pub indices: Vec<u32>,
    /// Indices into the skin's joints.
    pub palette: Vec<usize>,
}

impl Piece {
    /// The box around the vertices that each entry of the palette moves.
    pub fn reaches(&self) -> Vec<Bounds> {
        let mut reaches = vec![Bounds::EMPTY; self.palette.len()];
        for vertex in &self.vertices {
            for (joint, _) in vertex.influences() {
                reaches[joint] = Bounds {
                    min: reaches[joint].min.min(vertex.position),
                    max: reaches[joint].max.max(vertex.position),
                };
            }
        }
        reaches
    }
}

pub fn split(primitive: &Primitive) -> Vec<Piece> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    let room = if primitive.targets.is_empty() { PALETTE_SIZE } else { MORPHED_PALETTE_SIZE };
    let mut copies = HashMap::new();
    for element in primitive.indices.chunks(primitive.topology.corners()) {
        let joints = element.iter().flat_map(|&index| primitive.vertices[index as usize].influences());
        let mut unseen: Vec<_> =
            joints.map(|(joint, _)| joint).filter(|joint| !piece.palette.contains(joint)).collect();
        unseen.sort_unstable();
        unseen.dedup();
        if piece.palette.len() + unseen.len() > room {
            pieces.push(std::mem::take(&mut piece));
            copies.clear();
        }
        for &index in element {
            let copy = *copies.entry(index).or_insert_with(|| {
                let mut vertex = primitive.vertices[index as usize];
                for (joint, weight) in vertex.joints.iter_mut().zip(vertex.weights.to_array()) {
                    *joint = if weight > 0.0 { slot(&mut piece.palette, usize::from(*joint)) } else { 0 };
                }
                piece.vertices.push(vertex);
                piece.originals.push(index);
                piece.vertices.len() as u32 - 1
            });
            piece.indices.push(copy);
        }
    }
    pieces.push(piece);
    pieces
}

fn slot(palette: &mut Vec<usize>, joint: usize) -> u16 {
    palette.iter().position(|&held| held == joint).unwrap_or_else(|| {
        palette.push(joint);
        palette.len() - 1
    }) as u16
}
