//! Which brick is in which slot of the pool.

use std::collections::BinaryHeap;

use glam::IVec3;

use super::window::Window;

/// A brick, after the square of its distance.
type Ranked = (i64, [i32; 3]);

pub struct Pool {
    /// By a brick's place: its slot plus 1, or 0. The device's index is a copy.
    index: Vec<u32>,
    owners: Vec<Option<IVec3>>,
    free: Vec<u32>,
    /// Kept only while it is full. Some may have gone since.
    farthest: Option<(IVec3, BinaryHeap<Ranked>)>,
    /// The changes that the device has yet to get, as a place and a value.
    pub edits: Vec<[f32; 2]>,
}

impl Pool {
    pub fn new(window: Window, slots: u32) -> Self {
        let (index, owners) = (vec![0; window.bricks().element_product() as usize], vec![None; slots as usize]);
        Self { index, owners, free: (0..slots).rev().collect(), farthest: None, edits: Vec::new() }
    }

    pub fn held(&self) -> usize {
        self.owners.len() - self.free.len()
    }

    pub fn is_full(&self) -> bool {
        self.free.is_empty()
    }

    pub fn slot(&self, window: Window, brick: IVec3) -> Option<u32> {
        let slot = self.index[window.place_of_brick(brick)].checked_sub(1);
        slot.filter(|&slot| self.owners[slot as usize] == Some(brick))
    }

    /// The slot that a brick has, or else a free one.
    pub fn take(&mut self, window: Window, brick: IVec3) -> Option<u32> {
        self.slot(window, brick).or_else(|| {
            let slot = self.free.pop()?;
            self.owners[slot as usize] = Some(brick);
            self.point(window, brick, slot + 1);
            self.farthest.iter_mut().for_each(|(focus, heap)| heap.push(ranked(brick, *focus)));
            Some(slot)
        })
    }

    /// It is `false` if the brick was not held.
    pub fn release(&mut self, window: Window, brick: IVec3) -> bool {
        let Some(slot) = self.slot(window, brick) else { return false };
        self.owners[slot as usize] = None;
        self.free.push(slot);
        self.point(window, brick, 0);
        true
    }

    /// The farthest that is held, if it is farther than a brick.
    pub fn farther_than(&mut self, window: Window, brick: IVec3, focus: IVec3) -> Option<IVec3> {
        let known = self.farthest.take().filter(|(own, heap)| *own == focus && heap.len() <= 2 * self.owners.len());
        let all = || self.owners.iter().flatten().map(|&own| ranked(own, focus)).collect();
        let mut heap = known.map_or_else(all, |(_, heap)| heap);
        while heap.peek().is_some_and(|&(_, own)| self.slot(window, own.into()).is_none()) {
            heap.pop();
        }
        let found = heap.peek().filter(|own| own.0 > ranked(brick, focus).0).map(|&(_, own)| own.into());
        self.farthest = Some((focus, heap));
        found
    }

    fn point(&mut self, window: Window, brick: IVec3, value: u32) {
        let place = window.place_of_brick(brick);
        self.index[place] = value;
        self.edits.push([place as f32, value as f32]);
    }
}

fn ranked(brick: IVec3, focus: IVec3) -> (i64, [i32; 3]) {
    ((brick - focus).as_i64vec3().length_squared(), brick.into())
}
