//! Decides what each step builds: the nearest bricks that are out of date, within the budgets.

use diptych_assets::Bounds;
use glam::{IVec3, Vec3};

use super::GeometrySettings;
use super::builder::{Batch, Drawn};
use super::parcel::Parcel;
use super::pool::Pool;
use super::solid::Solids;
use super::window::{self, BLOCK, Window};

/// Sets of a block's bricks.
#[derive(Clone, Copy, Default)]
struct Masks {
    stale: u64,
    held: u64,
    /// Those that the pool had no room for. They are tried again when it has, or when the window moves.
    dropped: u64,
}

pub struct Schedule {
    pub window: Window,
    pub pool: Pool,
    masks: Vec<Masks>,
    /// The brick that distances are counted from.
    focus: IVec3,
    /// In manual mode, all that is to be built.
    wanted: Option<Vec<Bounds>>,
    parcel: Option<Parcel>,
    /// The box around the bricks that have changed since this was last emptied.
    pub changed: Bounds,
    pub has_overflowed: bool,
}

impl Schedule {
    pub fn new(settings: &GeometrySettings, window: Window) -> Self {
        Self {
            window,
            pool: Pool::new(window, settings.pool()),
            masks: vec![Masks::default(); window.count.element_product() as usize],
            focus: window.brick_at(window.bounds().center()),
            wanted: settings.manual.then(Vec::new),
            parcel: None,
            changed: Bounds::EMPTY,
            has_overflowed: false,
        }
    }

    fn masks(&mut self, block: IVec3) -> &mut Masks {
        &mut self.masks[self.window.place_of_block(block)]
    }

    pub fn is_done(&self) -> bool {
        self.masks.iter().all(|own| own.stale == 0)
    }

    pub fn request(&mut self, bounds: Bounds, settings: &GeometrySettings) {
        // A box of the settings stands in for no other, since it goes when they change.
        let covers = |own: &Bounds| *own == bounds || own.overlap(&bounds) == Some(bounds) && !settings.has_box(own);
        if let Some(wanted) = self.wanted.as_mut().filter(|wanted| !wanted.iter().any(covers)) {
            wanted.push(bounds);
        }
        self.outdate(&bounds);
    }

    pub fn requests(&self) -> impl Iterator<Item = Bounds> {
        self.wanted.iter().flatten().copied()
    }

    /// Marks the bricks that reach into a box.
    pub fn outdate(&mut self, bounds: &Bounds) {
        self.window.masks(bounds).for_each(|(block, mask)| self.outdate_block(block, mask));
    }

    fn outdate_block(&mut self, block: IVec3, mask: u64) {
        let alone = Window { first: block, count: IVec3::ONE, ..self.window };
        let union = |boxes: &Vec<Bounds>| boxes.iter().flat_map(|own| alone.masks(own)).fold(0, |all, own| all | own.1);
        let allowed = self.wanted.as_ref().map_or(!0, union);
        if mask & allowed != 0 {
            self.masks(block).stale |= mask & allowed;
            self.parcel.take_if(|parcel| parcel.block == block);
        }
    }

    pub fn follow(&mut self, focus: Vec3) {
        let (old, new) = (self.window, self.window.following(focus));
        self.focus = new.brick_at(focus);
        if new == old {
            return;
        }
        for block in old.blocks() {
            let own = *self.masks(block);
            if new.holds(block) {
                *self.masks(block) = Masks { stale: own.stale | own.dropped, dropped: 0, ..own };
            } else {
                window::bricks_of(block, own.held).for_each(|brick| self.release(brick));
                *self.masks(block) = Masks::default();
            }
        }
        self.window = new;
        self.parcel.take_if(|parcel| !new.holds(parcel.block));
        new.blocks().filter(|&block| !old.holds(block)).for_each(|block| self.outdate_block(block, !0));
    }

    /// One step's work.
    pub fn next(&mut self, solids: &Solids, settings: &GeometrySettings) -> Batch {
        if !self.pool.is_full() && self.is_done() {
            self.masks.iter_mut().for_each(|own| own.stale = std::mem::take(&mut own.dropped));
        }
        let is_resumed = self.parcel.as_ref().is_some_and(|parcel| parcel.drawn > 0);
        let (mut batch, mut queue) = (Batch { is_resumed, ..Batch::default() }, self.queue());
        // Looking through a block is work too, if only for the CPU.
        for _ in 0..settings.bricks_per_step.div_ceil(4) {
            let fresh = |own: &mut Self, block: IVec3| {
                Parcel::new(solids, settings.voxel, block, own.masks(block).stale, own.focus)
            };
            let Some(mut parcel) = self.parcel.take().or_else(|| queue.pop().map(|block| fresh(self, block))) else {
                break;
            };
            self.fill(&mut batch, &mut parcel, settings);
            if !parcel.bricks.is_empty() {
                self.parcel = Some(parcel);
                break;
            }
        }
        batch.edits = std::mem::take(&mut self.pool.edits);
        batch
    }

    /// The blocks with stale bricks, the nearest last.
    fn queue(&self) -> Vec<IVec3> {
        if self.is_done() {
            return Vec::new();
        }
        let is_begun = |block: IVec3| self.parcel.as_ref().is_some_and(|parcel| parcel.block == block);
        let is_stale = |block: IVec3| self.masks[self.window.place_of_block(block)].stale != 0;
        let mut queue: Vec<_> = self.window.blocks().filter(|&block| is_stale(block) && !is_begun(block)).collect();
        queue.sort_by_key(|&block| -(2 * (block * BLOCK - self.focus) + BLOCK - 1).length_squared());
        queue
    }

    fn fill(&mut self, batch: &mut Batch, parcel: &mut Parcel, settings: &GeometrySettings) {
        while let Some(&brick) = parcel.bricks.last() {
            let left = parcel.triangles(brick).len() - parcel.drawn;
            if left == 0 {
                self.release(brick);
            } else if self.make_room(brick) {
                let room = settings.triangles_per_step as usize - batch.triangles.len();
                // A brick that takes several steps has the first tile to itself, which is then not cleared.
                if batch.slots.len() >= settings.bricks_per_step as usize || left > room && !batch.slots.is_empty() {
                    return;
                }
                let triangles = parcel.triangles(brick).skip(parcel.drawn).take(room);
                batch.triangles.extend(triangles.map(|own| Drawn::new(own, batch.slots.len())));
                if left > room {
                    parcel.drawn += room;
                    return;
                }
                batch.slots.extend(self.pool.take(self.window, brick).map(|slot| slot as f32));
                self.note(brick, true);
            } else {
                batch.is_resumed &= parcel.drawn == 0;
                self.masks(parcel.block).dropped |= 1 << window::bit_of(brick);
            }
            self.masks(parcel.block).stale &= !(1 << window::bit_of(brick));
            parcel.bricks.pop();
            parcel.drawn = 0;
        }
    }

    /// It is `false` if the pool is full of nearer bricks.
    fn make_room(&mut self, brick: IVec3) -> bool {
        if !self.pool.is_full() || self.pool.slot(self.window, brick).is_some() {
            return true;
        }
        self.has_overflowed = true;
        let Some(farthest) = self.pool.farther_than(self.window, brick, self.focus) else { return false };
        self.release(farthest);
        self.masks(window::block_of(farthest)).dropped |= 1 << window::bit_of(farthest);
        true
    }

    fn release(&mut self, brick: IVec3) {
        if self.pool.release(self.window, brick) {
            self.note(brick, false);
        }
    }

    fn note(&mut self, brick: IVec3, is_held: bool) {
        let (masks, bit) = (self.masks(window::block_of(brick)), window::bit_of(brick));
        masks.held = masks.held & !(1 << bit) | u64::from(is_held) << bit;
        self.changed = [self.changed, window::bounds_of(brick, self.window.voxel)].into_iter().collect();
    }

    /// How far the work has come. The bricks themselves follow from the solids.
    pub fn progress(&self) -> Vec<u32> {
        let places = [self.window.first, self.focus].into_iter().flat_map(|own| own.as_uvec3().to_array());
        let masks = self.masks.iter().flat_map(|own| [own.stale, own.held, own.dropped]);
        let wanted = self.wanted.iter().flatten().flat_map(|own| [own.min, own.max]).flat_map(<[f32; 3]>::from);
        places
            .chain(masks.flat_map(|mask| [mask as u32, (mask >> 32) as u32]))
            .chain(wanted.map(f32::to_bits))
            .collect()
    }

    /// Goes back to some [`progress`](Self::progress), calling `build` to build again the bricks that were held.
    /// It is `false` if that is of another window.
    pub fn resume<E>(&mut self, progress: &[u32], build: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<bool, E> {
        let Some((places, rest)) = progress.split_first_chunk::<6>() else { return Ok(false) };
        let Some((masks, wanted)) = rest.split_at_checked(6 * self.masks.len()) else { return Ok(false) };
        let [first, focus] = bytemuck::cast::<_, [IVec3; 2]>(*places);
        let window = Window { first, ..self.window };
        if first.as_vec3().abs().max_element() > 1e7 || !window.holds(window::block_of(focus)) {
            return Ok(false);
        }
        for block in self.window.blocks() {
            window::bricks_of(block, self.masks(block).held).for_each(|brick| self.release(brick));
        }
        let saved = || masks.as_chunks::<6>().0.iter().map(|own| [0, 2, 4].map(|at| joined(own[at], own[at + 1])));
        self.masks = saved().map(|[_, held, _]| Masks { stale: held, ..Masks::default() }).collect();
        (self.window, self.focus, self.parcel) = (window, focus, None);
        build(self)?;
        self.masks
            .iter_mut()
            .zip(saved())
            .for_each(|(own, [stale, _, dropped])| (own.stale, own.dropped) = (stale, dropped));
        let boxes = wanted.as_chunks::<6>().0.iter().map(|&own| bytemuck::cast::<_, [Vec3; 2]>(own));
        self.wanted = self.wanted.is_some().then(|| boxes.map(|[min, max]| Bounds { min, max }).collect());
        Ok(true)
    }
}

fn joined(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Region;

    #[test]
    fn a_request_is_kept_unless_an_earlier_one_of_the_game_holds_it() {
        let named = Region { position: Vec3::ZERO, size: Vec3::splat(16.0), rotation: Vec3::ZERO };
        let settings = GeometrySettings { manual: true, boxes: [("a".into(), named)].into(), ..Default::default() };
        let window = Window::around(Vec3::ZERO, settings.bricks.as_ivec3(), settings.voxel);
        let mut schedule = Schedule::new(&settings, window);
        let [large, small] = [8.0, 4.0].map(|side| Bounds::centered(Vec3::ZERO, Vec3::splat(side)));
        [named.bounds(), large, small, large].into_iter().for_each(|own| schedule.request(own, &settings));
        assert_eq!(Vec::from_iter(schedule.requests()), [named.bounds(), large]);
    }
}
