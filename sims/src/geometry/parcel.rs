//! Sorts the triangles near one block into its bricks.

use diptych_assets::Bounds;
use glam::{IVec3, Vec3};

use super::solid::{Solids, Triangle, facing};
use super::window::{self, BLOCK, CELLS, REACH};

/// A triangle is split until it is no longer than this many bricks.
const LONGEST: f32 = 2.0;
const INDEX_BITS: u32 = 28;

/// What is left of a triangle after it is split in four some number of times.
#[derive(Clone, Copy)]
struct Piece {
    source: u32,
    /// The level in the top four bits; below, two bits for the quarter taken at each.
    path: u32,
}

const _: () = assert!(size_of::<Piece>() == 8);

impl Piece {
    fn level(self) -> u32 {
        self.path >> INDEX_BITS
    }

    fn quarter(self, which: u32) -> Self {
        Self { path: self.path + (1 << INDEX_BITS) + (which << (2 * self.level())), ..self }
    }

    fn corners(self, sources: &[Triangle]) -> Triangle {
        (0..self.level()).fold(sources[self.source as usize], |whole, level| {
            quarters(whole)[(self.path >> (2 * level) & 3) as usize]
        })
    }
}

pub fn quarters([a, b, c]: Triangle) -> [Triangle; 4] {
    let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}

/// The work that is left in one block.
pub struct Parcel {
    pub block: IVec3,
    /// In voxels from the block's corner.
    sources: Vec<Triangle>,
    /// By a brick's bit in the block's masks.
    pieces: Vec<Vec<Piece>>,
    /// The bricks to build, the nearest last.
    pub bricks: Vec<IVec3>,
    /// How many pieces of that one have been drawn.
    pub drawn: usize,
}

impl Parcel {
    /// For the bricks of a mask.
    pub fn new(solids: &Solids, voxel: f32, block: IVec3, mask: u64, focus: IVec3) -> Self {
        let mut bricks: Vec<_> = window::bricks_of(block, mask).collect();
        bricks.sort_by_key(|&brick| -(brick - focus).length_squared());
        let corner = (block * BLOCK * CELLS).as_vec3() * voxel;
        let wanted = bricks.iter().map(|&brick| window::bounds_of(brick, voxel)).collect::<Bounds>();
        let near = solids.triangles_near(wanted.grown(REACH * voxel));
        let sources: Vec<_> = near.map(|own| own.map(|point| (point - corner) / voxel)).collect();
        let mut parcel = Self { block, sources, pieces: vec![Vec::new(); 64], bricks, drawn: 0 };
        for source in 0..parcel.sources.len() {
            parcel.sort(Piece { source: source as u32, path: 0 }, parcel.sources[source], mask);
        }
        parcel
    }

    fn sort(&mut self, piece: Piece, corners: Triangle, mask: u64) {
        let (bounds, side) = (Bounds::around(corners), CELLS as f32);
        let first = ((bounds.min - REACH) / side).floor().as_ivec3().max(IVec3::ZERO);
        let last = ((bounds.max + REACH) / side).floor().as_ivec3().min(IVec3::splat(BLOCK - 1));
        if first.cmpgt(last).any() {
            return;
        }
        if bounds.size().max_element() > LONGEST * side && 2 * piece.level() < INDEX_BITS {
            return (0..).zip(quarters(corners)).for_each(|(which, own)| self.sort(piece.quarter(which), own, mask));
        }
        let normal = facing(corners).normalize_or_zero();
        let thickness = normal.abs().element_sum() * side / 2.0 + REACH;
        for brick in window::span(first, last) {
            let (bit, middle) = (window::bit_of(brick), (brick.as_vec3() + 0.5) * side);
            if mask >> bit & 1 == 1 && (middle - corners[0]).dot(normal).abs() <= thickness {
                self.pieces[bit].push(piece);
            }
        }
    }

    /// The pieces near a brick, in voxels from its corner.
    pub fn triangles(&self, brick: IVec3) -> impl ExactSizeIterator<Item = Triangle> {
        let corner: Vec3 = ((brick - self.block * BLOCK) * CELLS).as_vec3();
        self.pieces[window::bit_of(brick)].iter().map(move |piece| piece.corners(&self.sources).map(|own| own - corner))
    }
}
