//! The part of the world's endless lattice of bricks that lies around the focus.
//!
//! Bricks are kept track of in blocks of 4³, so that a set of them is one `u64`. What leaves the window on one side
//! gives its place to what enters on the other, so nothing is ever moved.

use diptych_assets::Bounds;
use glam::{IVec3, Vec3};

/// The voxels along a brick, and the bricks along a block.
pub const CELLS: i32 = 7;
pub const BLOCK: i32 = 4;
/// Distances are written this many voxels from a triangle. As in `nearest.wesl`.
pub const REACH: f32 = 2.03;
/// The window stays until the focus is this many blocks from its middle, so that pacing to and fro builds nothing.
const SLACK: f32 = 0.7;

/// Every place from one to another, both included, with x running fastest.
pub fn span(first: IVec3, last: IVec3) -> impl Iterator<Item = IVec3> {
    let rows = (first.z..=last.z).flat_map(move |z| (first.y..=last.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (first.x..=last.x).map(move |x| IVec3::new(x, y, z)))
}

pub fn block_of(brick: IVec3) -> IVec3 {
    brick.div_euclid(IVec3::splat(BLOCK))
}

pub fn bit_of(brick: IVec3) -> usize {
    (brick & (BLOCK - 1)).dot(IVec3::new(1, 4, 16)) as usize
}

pub fn bricks_of(block: IVec3, mut mask: u64) -> impl Iterator<Item = IVec3> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as i32)?;
        mask &= mask - 1;
        Some(block * BLOCK + IVec3::new(bit & 3, bit >> 2 & 3, bit >> 4))
    })
}

pub fn bounds_of(brick: IVec3, voxel: f32) -> Bounds {
    Bounds { min: (brick * CELLS).as_vec3() * voxel, max: ((brick + 1) * CELLS).as_vec3() * voxel }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// In blocks.
    pub first: IVec3,
    pub count: IVec3,
    pub voxel: f32,
}

impl Window {
    pub fn around(focus: Vec3, bricks: IVec3, voxel: f32) -> Self {
        let count = bricks / BLOCK;
        let first = focus / ((BLOCK * CELLS) as f32 * voxel) - count.as_vec3() / 2.0;
        Self { first: first.round().as_ivec3(), count, voxel }
    }

    pub fn following(self, focus: Vec3) -> Self {
        let is_left = (focus - self.bounds().center()).abs().cmpgt(Vec3::splat(SLACK * self.block_size()));
        Self { first: IVec3::select(is_left, Self::around(focus, self.bricks(), self.voxel).first, self.first), ..self }
    }

    fn block_size(self) -> f32 {
        (BLOCK * CELLS) as f32 * self.voxel
    }

    pub fn bricks(self) -> IVec3 {
        self.count * BLOCK
    }

    pub fn bounds(self) -> Bounds {
        let [min, max] = [self.first, self.first + self.count].map(|own| own.as_vec3() * self.block_size());
        Bounds { min, max }
    }

    pub fn blocks(self) -> impl Iterator<Item = IVec3> {
        span(self.first, self.first + self.count - 1)
    }

    pub fn holds(self, block: IVec3) -> bool {
        block.cmpge(self.first).all() && block.cmplt(self.first + self.count).all()
    }

    pub fn brick_at(self, point: Vec3) -> IVec3 {
        (point / (CELLS as f32 * self.voxel)).floor().as_ivec3()
    }

    /// Its blocks that reach into a box, each with the mask of the bricks that do.
    pub fn masks(self, bounds: &Bounds) -> impl Iterator<Item = (IVec3, u64)> + use<> {
        let inside = bounds.overlap(&self.bounds()).map(|own| [own.min, own.max].map(|end| self.brick_at(end)));
        inside.into_iter().flat_map(move |[first, last]| {
            span(block_of(first), block_of(last)).filter(move |&block| self.holds(block)).map(move |block| {
                let bricks = span(first.max(block * BLOCK), last.min((block + 1) * BLOCK - 1));
                (block, bricks.fold(0, |mask, brick| mask | 1 << bit_of(brick)))
            })
        })
    }

    pub fn place_of_block(self, block: IVec3) -> usize {
        place(block, self.count)
    }

    /// Where the index has it.
    pub fn place_of_brick(self, brick: IVec3) -> usize {
        place(brick, self.bricks())
    }
}

fn place(at: IVec3, count: IVec3) -> usize {
    at.rem_euclid(count).dot(IVec3::new(1, count.x, count.x * count.y)) as usize
}
