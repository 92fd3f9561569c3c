//! Some instances of a group that lie together, with a fixed range of the instance buffer.

use std::ops::Range;

use diptych_assets::Bounds;
use glam::Affine3A;

use crate::mesh::levels::{Levels, scale_of};
use crate::rows::{Rows, is_uneven};

/// As many as one workgroup of `cull.wesl` takes.
pub const MOST: usize = 1024;
/// So many in a row share a box.
pub const BLOCK: usize = 32;
/// A box is mostly empty if its instances' boxes have less than this share of its surface.
const FULL: f32 = 0.25;
/// A mostly empty box is split only if that could spare so many instances, or so many triangles.
const WORTH: [usize; 2] = [256, 8192];

/// What all instances of a patch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub mirrored: bool,
    pub uneven: bool,
    scale_bits: u32,
}

impl Class {
    /// Only the simple model has to know whether a scale is uneven.
    #[inline]
    pub fn of(Affine3A { matrix3, .. }: &Affine3A, is_simple: bool) -> Self {
        Self {
            mirrored: matrix3.determinant() < 0.0,
            uneven: is_simple && is_uneven(*matrix3),
            scale_bits: scale_of(matrix3).to_bits(),
        }
    }

    pub fn scale(self) -> f32 {
        f32::from_bits(self.scale_bits)
    }
}

pub struct Patch {
    pub class: Class,
    /// Its instances fill the start of these.
    pub slots: Range<u32>,
    pub members: Vec<u32>,
    pub rows: Vec<Rows>,
    pub blocks: Vec<Bounds>,
    pub bounds: Bounds,
    /// A bit for each instance that the device does not have as it is.
    pub stale: [u64; MOST / 64],
    /// Its place in the roster.
    pub entry: usize,
    /// Whether it has changed since it was made.
    pub is_restless: bool,
}

pub fn surface(bounds: &Bounds) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

impl Patch {
    pub fn new(class: Class, members: Vec<u32>, rows: Vec<Rows>) -> Self {
        let (slots, blocks, bounds, stale) = (0..0, Vec::new(), Bounds::EMPTY, [u64::MAX; _]);
        Self { class, slots, members, rows, blocks, bounds, stale, entry: 0, is_restless: false }
    }

    pub fn touch(&mut self, index: usize) {
        self.stale[index / 64] |= 1 << (index % 64);
        self.is_restless = true;
    }

    pub fn is_stale(&self, index: usize) -> bool {
        self.stale[index / 64] >> (index % 64) & 1 == 1
    }

    /// The first instance from some one on that is not stale, or their number.
    pub fn first_fresh(&self, mut index: usize) -> usize {
        while index < self.rows.len() && self.is_stale(index) {
            index += (self.stale[index / 64] >> (index % 64)).trailing_ones() as usize;
        }
        index.min(self.rows.len())
    }

    pub fn has_stale(&self) -> bool {
        self.stale != [0; _]
    }

    pub fn refit(&mut self, levels: &Levels) {
        self.blocks.resize(self.rows.len().div_ceil(BLOCK), Bounds::EMPTY);
        for (index, (bounds, rows)) in self.blocks.iter_mut().zip(self.rows.chunks(BLOCK)).enumerate() {
            if (self.stale[index / 2] >> (index % 2 * BLOCK)) as u32 != 0 {
                *bounds = levels.bounds_of_all(rows);
            }
        }
        self.bounds = self.blocks.iter().copied().collect();
    }
}

/// A member of a group, on its way into a patch.
pub struct Item {
    pub member: u32,
    pub class: Class,
    pub bounds: Bounds,
}

/// Orders items so that those in a row lie together, and returns the size of each patch that they make.
pub fn split(items: &mut [Item], triangles: usize) -> Vec<usize> {
    let (count, bounds) = (items.len(), items.iter().map(|own| own.bounds).collect::<Bounds>());
    let is_worth = count >= WORTH[0] || count > 1 && count * triangles >= WORTH[1];
    let is_split =
        count > MOST || is_worth && items.iter().map(|own| surface(&own.bounds)).sum::<f32>() < FULL * surface(&bounds);
    if !is_split {
        order(items);
        return vec![count];
    }
    let (near, far) = halve(items);
    let (mut near, far) = rayon::join(|| split(near, triangles), || split(far, triangles));
    near.extend(far);
    near
}

fn order(items: &mut [Item]) {
    if items.len() > BLOCK / 4 {
        let (near, far) = halve(items);
        order(near);
        order(far);
    }
}

fn halve(items: &mut [Item]) -> (&mut [Item], &mut [Item]) {
    let axis = Bounds::around(items.iter().map(|own| own.bounds.center())).size().max_position();
    let middle = (items.len() / 2).next_multiple_of(if items.len() > BLOCK { BLOCK } else { 1 });
    let along = |own: &Item| own.bounds.min[axis] + own.bounds.max[axis];
    items.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)).then(a.member.cmp(&b.member)));
    items.split_at_mut(middle)
}
