//! One part of a static model at all its places.

use diptych_assets::Bounds;
use glam::Affine3A;
use range_alloc::RangeAllocator;
use rayon::prelude::*;

use super::patch::{Class, Item, Patch, split, surface};
use crate::Places;
use crate::mesh::ModelId;
use crate::mesh::levels::Levels;
use crate::mesh::material::Material;
use crate::mesh::model::GpuModel;
use crate::mesh::variant::Variant;
use crate::rows::rows_of;

/// A patch that is made for one new instance has room for so many.
const ROOM: u32 = 64;
/// Fewer changes are not worth waking threads for.
pub const FEW: usize = 2048;
/// A group is split anew once moves have made its boxes so many times as large.
const LOOSEST: f32 = 4.0;

/// What places a group's members.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub model: &'a GpuModel,
    pub nodes: &'a [Affine3A],
    pub places: &'a Places,
}

pub struct Group {
    pub model: ModelId,
    pub part: usize,
    pub variant: Variant,
    pub material: Material,
    pub casts_shadow: bool,
    pub is_seen: bool,
    /// The scene's instance that shows it, if one does.
    pub instance: Option<usize>,
    /// Where it shows in one copy of the model: a node, and one of that's places. A member is one of these in one copy.
    pub locals: Vec<[u32; 2]>,
    pub patches: Vec<Patch>,
    /// For each member: its patch, and its index there.
    pub seats: Vec<Option<[u32; 2]>>,
    /// Members that have changed and have no seat.
    pub waiting: Vec<u32>,
    /// Since it was split; and the surface of its boxes then.
    pub changes: usize,
    pub snug_surface: f32,
}

#[inline(always)]
fn matrix(locals: &[[u32; 2]], member: u32, Source { model, nodes, places }: &Source) -> Option<Affine3A> {
    let (member, count) = (member as usize, locals.len());
    let (copy, [node, index]) = if count == 1 { (member, locals[0]) } else { (member / count, locals[member % count]) };
    let (place, own) = (places.get(copy)?, nodes[node as usize]);
    Some(*place * model.instances[node as usize].get(index as usize).map_or(own, |local| own * *local))
}

impl Group {
    /// Makes its patches, which have no slots yet.
    pub fn split(&mut self, source: &Source) {
        let (levels, is_simple) = (&source.model.parts[self.part].levels, self.variant.is_simple());
        let count = self.locals.len() * source.places.end();
        let item = |member: u32| {
            let own = matrix(&self.locals, member, source)?;
            Some(Item { member, class: Class::of(&own, is_simple), bounds: levels.bounds(&own) })
        };
        let mut items: Vec<_> = (0..count as u32).into_par_iter().with_min_len(FEW).filter_map(item).collect();
        items.sort_by_key(|own| own.class);
        let sizes: Vec<_> = items
            .chunk_by_mut(|a, b| a.class == b.class)
            .flat_map(|own| split(own, levels.indices(1).len() / 3))
            .collect();
        let pieces: Vec<_> = sizes.into_iter().scan(&items[..], |rest, size| rest.split_off(..size)).collect();
        let patch = |items: &[Item]| {
            let rows = items.iter().filter_map(|own| matrix(&self.locals, own.member, source)).map(|own| rows_of(&own));
            let mut patch = Patch::new(items[0].class, items.iter().map(|own| own.member).collect(), rows.collect());
            patch.refit(levels);
            patch
        };
        self.patches = pieces.into_par_iter().with_min_len(4).map(patch).collect();
        self.seats = vec![None; count];
        for (patch, own) in (0..).zip(&self.patches) {
            (0..).zip(&own.members).for_each(|(index, &own)| self.seats[own as usize] = Some([patch, index]));
        }
        self.waiting.clear();
        (self.changes, self.snug_surface) = (0, self.surface());
    }

    pub fn allocate(&mut self, slots: &mut RangeAllocator<u32>) {
        self.patches.iter_mut().for_each(|own| own.slots = take(slots, own.members.len() as u32));
    }

    pub fn free(&mut self, slots: &mut RangeAllocator<u32>) {
        self.patches.drain(..).for_each(|own| slots.free_range(own.slots));
    }

    /// Notes that a member has moved, come or gone.
    #[inline]
    pub fn touch(&mut self, member: usize) {
        match self.seats.get(member).copied().flatten() {
            Some([patch, index]) => self.patches[patch as usize].touch(index as usize),
            None => self.waiting.push(member as u32),
        }
        self.changes += 1;
    }

    /// The same for all of so many.
    pub fn touch_all(&mut self, count: usize) {
        self.patches.iter_mut().for_each(|own| (own.stale, own.is_restless) = ([u64::MAX; _], true));
        if self.patches.iter().map(|own| own.members.len()).sum::<usize>() < count {
            self.waiting
                .extend((0..count as u32).filter(|&own| self.seats.get(own as usize).is_none_or(Option::is_none)));
        }
        self.changes += count;
    }

    /// Brings what was touched up to date. Returns whether it has other patches than before.
    pub fn update(&mut self, source: &Source, slots: &mut RangeAllocator<u32>, is_much: bool) -> bool {
        let (levels, is_simple, known) =
            (&source.model.parts[self.part].levels, self.variant.is_simple(), self.patches.len());
        let locals = &self.locals;
        let refresh = |patch: &mut Patch| {
            let mut misfits = Vec::new();
            for index in 0..if patch.has_stale() { patch.members.len() } else { 0 } {
                if patch.is_stale(index) {
                    match matrix(locals, patch.members[index], source)
                        .filter(|own| Class::of(own, is_simple) == patch.class)
                    {
                        Some(own) => patch.rows[index] = rows_of(&own),
                        None => misfits.push(patch.members[index]),
                    }
                }
            }
            patch.refit(levels);
            misfits
        };
        let all = self.patches.par_iter_mut().with_min_len(if is_much { 2 } else { usize::MAX });
        let misfits = all.map(refresh).reduce(Vec::new, |mut all, own| {
            all.extend(own);
            all
        });
        let count = self.locals.len() * source.places.end();
        self.waiting.retain(|&own| matrix(locals, own, source).is_some());
        let is_loose = self.changes > count / 4 && self.surface() > LOOSEST * self.snug_surface;
        if is_loose || misfits.len() + self.waiting.len() > ROOM as usize + count / 8 {
            self.free(slots);
            self.split(source);
            self.allocate(slots);
            return true;
        }
        self.seats.resize(count, None);
        misfits.iter().for_each(|&own| self.unseat(own, levels));
        self.waiting.extend(misfits);
        while let Some(member) = self.waiting.pop() {
            let own = matrix(&self.locals, member, source).filter(|_| self.seats[member as usize].is_none());
            own.into_iter().for_each(|own| self.seat(member, &own, levels, slots));
        }
        self.patches.len() != known
    }

    /// The last of its patch takes its place, so that there is never a hole.
    fn unseat(&mut self, member: u32, levels: &Levels) {
        let Some(seat @ [patch, index]) = self.seats[member as usize].take() else { return };
        let (patch, index) = (&mut self.patches[patch as usize], index as usize);
        patch.touch(patch.members.len() - 1);
        patch.members.swap_remove(index);
        patch.rows.swap_remove(index);
        patch.members.get(index).into_iter().for_each(|&own| self.seats[own as usize] = Some(seat));
        patch.refit(levels);
    }

    /// In the patch with room that it enlarges least, unless a new one is better.
    fn seat(&mut self, member: u32, own: &Affine3A, levels: &Levels, slots: &mut RangeAllocator<u32>) {
        let (class, bounds) = (Class::of(own, self.variant.is_simple()), levels.bounds(own));
        let growth =
            |own: &Patch| surface(&[own.bounds, bounds].into_iter().collect::<Bounds>()) - surface(&own.bounds);
        let roomy = self
            .patches
            .iter()
            .enumerate()
            .filter(|(_, own)| own.class == class && own.members.len() < own.slots.len());
        let is_fit = |own: &Patch| {
            own.slots.len() == ROOM as usize || own.members.is_empty() || growth(own) <= surface(&own.bounds)
        };
        let best = roomy.filter(|own| is_fit(own.1)).min_by(|a, b| growth(a.1).total_cmp(&growth(b.1)));
        let at = best.map_or(self.patches.len(), |own| own.0);
        if at == self.patches.len() {
            self.patches.push(Patch { slots: take(slots, ROOM), ..Patch::new(class, Vec::new(), Vec::new()) });
        }
        let patch = &mut self.patches[at];
        self.seats[member as usize] = Some([at as u32, patch.members.len() as u32]);
        patch.touch(patch.members.len());
        patch.members.push(member);
        patch.rows.push(rows_of(own));
        patch.refit(levels);
    }

    fn surface(&self) -> f32 {
        self.patches.iter().map(|own| surface(&own.bounds)).sum()
    }
}

fn take(slots: &mut RangeAllocator<u32>, count: u32) -> std::ops::Range<u32> {
    slots.allocate_range(count).expect("instances are limited to far fewer than there are slots")
}
