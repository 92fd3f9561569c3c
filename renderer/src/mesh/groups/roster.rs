//! All patches in the order that they are drawn in, as flat arrays.

use std::collections::HashMap;
use std::ops::Range;

use diptych_assets::{Bounds, MapKind};
use diptych_hal::{BufferSlice, ListedDraw, Pipeline};
use glam::{Vec3, Vec4};

use super::group::Group;
use super::patch::Patch;
use super::select::listed;
use super::{MATERIAL_STRIDE, PAGE};
use crate::mesh::variant::Variant;
use crate::mesh::{ModelId, Models, Purpose};
use crate::view::Sight;

/// Instances for each material.
const FEW: usize = 8;

/// A patch.
#[derive(Clone, Copy)]
pub struct Entry {
    pub bounds: Bounds,
    pub group: u32,
    /// Where its material lies, or the page that has that.
    pub block_offset: u32,
    pub patch: u32,
    pub run: u32,
    pub first: u32,
    pub count: u32,
    pub scale: f32,
    /// In metres, about the side of its largest wall.
    pub breadth: f32,
    pub casts_shadow: bool,
    pub is_seen: bool,
    pub is_restless: bool,
}

/// Entries that differ only in their meshes and their materials' numbers.
pub struct Run {
    pub entries: Range<usize>,
    pub variant: Variant,
    /// One that has its maps.
    pub material: (ModelId, usize),
    /// The same for runs whose maps are the same, and are placed alike.
    pub maps: usize,
    pub has_maps: bool,
    /// Of vertices and of indices.
    pub pages: [BufferSlice; 2],
    /// For each purpose: plain, and listed.
    pub pipelines: [[Pipeline; 2]; Purpose::COUNT],
}

/// The boxes of four entries, side by side.
#[derive(Clone, Copy, Default)]
pub struct Four {
    middle: [Vec4; 3],
    reach: [Vec4; 3],
    pub finest_until: [Vec4; 2],
}

impl Four {
    /// A bit for each box that a sight sees any of, and for each that it sees all of.
    #[inline]
    pub fn against(&self, sight: &Sight) -> [u32; 2] {
        let (mut sees, mut holds) = (Vec4::MAX, Vec4::MAX);
        for plane in &sight.0 {
            let height = self.middle[0] * plane.x + self.middle[1] * plane.y + self.middle[2] * plane.z + plane.w;
            let reach = self.reach[0] * plane.x.abs() + self.reach[1] * plane.y.abs() + self.reach[2] * plane.z.abs();
            (sees, holds) = (sees.min(height + reach), holds.min(height - reach));
        }
        [sees.cmpge(Vec4::ZERO).bitmask(), holds.cmpge(Vec4::ZERO).bitmask()]
    }

    /// To the nearest point of each, and to the farthest.
    #[inline]
    pub fn distances(&self, eye: Vec3) -> [Vec4; 2] {
        let (mut near, mut far) = (Vec4::ZERO, Vec4::ZERO);
        for axis in 0..3 {
            let apart = (self.middle[axis] - eye[axis]).abs();
            let (least, most) = ((apart - self.reach[axis]).max(Vec4::ZERO), apart + self.reach[axis]);
            (near, far) = (near + least * least, far + most * most);
        }
        [near.sqrt(), far.sqrt()]
    }

    fn set(&mut self, lane: usize, bounds: &Bounds) {
        let (middle, reach) =
            if bounds.is_empty() { Default::default() } else { (bounds.center(), bounds.size() / 2.0) };
        (0..3).for_each(|axis| (self.middle[axis][lane], self.reach[axis][lane]) = (middle[axis], reach[axis]));
    }
}

#[derive(Default)]
pub struct Roster {
    pub entries: Vec<Entry>,
    pub fours: Vec<Four>,
    /// For each entry, all of it at its finest.
    pub whole: Vec<ListedDraw>,
    pub runs: Vec<Run>,
    /// The entries that have walls, the broadest first.
    pub walled: Vec<u32>,
    /// Around everything, and around what casts shadows.
    pub bounds: Option<Bounds>,
    pub casters: Option<Bounds>,
    /// The end of the last slot in use.
    pub slots: usize,
    pub instances: usize,
}

impl Roster {
    /// Sorts by shader, then by maps and buffers, then by material and mesh.
    pub fn rebuild(&mut self, groups: &mut [Option<Group>], models: &Models, can_page: bool) {
        let (mut keys, mut maps, mut pages) = (Vec::new(), HashMap::new(), HashMap::new());
        for (id, group) in groups
            .iter()
            .enumerate()
            .filter_map(|(id, own)| Some((id, own.as_ref().filter(|own| own.instance.is_some())?)))
        {
            let (model, known) = (&models[group.model], [maps.len(), pages.len()]);
            let (part, material) = (&model.parts[group.part], model.materials.get(model.parts[group.part].material));
            let placements = bytemuck::cast_slice::<_, u32>(
                &group.material.placements[..if material.slots.is_empty() { 0 } else { MapKind::ALL.len() }],
            );
            let maps =
                *maps.entry((&material.resources[1..1 + 2 * material.slots.len()], placements)).or_insert(known[0]);
            let pages = *pages.entry([part.geometry.vertices.page, part.geometry.indices.page]).or_insert(known[1]);
            keys.extend(group.patches.iter().enumerate().map(|(patch, Patch { class, .. })| {
                ((Variant { mirrored: class.mirrored, uneven: class.uneven, ..group.variant }, maps, pages), id, patch)
            }));
        }
        keys.sort_unstable();
        self.entries.clear();
        self.whole.clear();
        self.runs.clear();
        self.fours.resize(keys.len().div_ceil(4), Four::default());
        for keys in keys.chunk_by(|a, b| a.0 == b.0) {
            let (run, first) = (self.runs.len(), self.entries.len());
            // A further attribute slows every vertex, so it pays only where there are many materials with few instances each.
            let counts = keys.iter().filter_map(|own| Some(groups[own.1].as_ref()?.patches[own.2].rows.len()));
            let materials = keys.chunk_by(|a, b| a.1 == b.1).count();
            let paged = can_page && materials >= PAGE && counts.sum::<usize>() <= FEW * materials;
            for &((variant, maps, _), id, index) in keys {
                let (variant, block_offset) =
                    (Variant { paged, ..variant }, ((id - if paged { id % PAGE } else { 0 }) * MATERIAL_STRIDE) as u32);
                let Some(group) = &mut groups[id] else { continue };
                let (model, patch) = (&models[group.model], &mut group.patches[index]);
                let (part, scale) = (&model.parts[group.part], patch.class.scale());
                let largest = part
                    .walls
                    .iter()
                    .filter_map(|own| own.first())
                    .map(|own| own.facing().length())
                    .fold(0.0, f32::max);
                patch.entry = self.entries.len();
                let (four, lane) = (&mut self.fours[patch.entry / 4], patch.entry % 4);
                four.set(lane, &patch.bounds);
                four.finest_until
                    .iter_mut()
                    .zip(part.levels.finest_until(scale))
                    .for_each(|(all, own)| all[lane] = if group.is_seen { own } else { -1.0 });
                self.whole.push(listed(&part.levels, 1, block_offset, patch.slots.start, patch.rows.len() as u32));
                self.entries.push(Entry {
                    bounds: patch.bounds,
                    group: id as u32,
                    block_offset,
                    patch: index as u32,
                    run: run as u32,
                    first: patch.slots.start,
                    count: patch.rows.len() as u32,
                    scale,
                    breadth: if group.is_seen { largest.sqrt() * scale } else { 0.0 },
                    casts_shadow: group.casts_shadow,
                    is_seen: group.is_seen,
                    is_restless: patch.is_restless,
                });
                self.runs.extend((run == self.runs.len()).then(|| Run {
                    entries: first..first + keys.len(),
                    variant,
                    material: (group.model, part.material),
                    maps,
                    has_maps: !model.materials.get(part.material).slots.is_empty(),
                    pages: [part.geometry.vertices.page, part.geometry.indices.page],
                    pipelines: Default::default(),
                }));
            }
        }
        self.walled = (0..).zip(&self.entries).filter(|own| own.1.breadth > 0.0).map(|own| own.0).collect();
        self.walled.sort_by(|&a, &b| self.entries[b as usize].breadth.total_cmp(&self.entries[a as usize].breadth));
        self.slots =
            groups.iter().flatten().flat_map(|own| &own.patches).map(|own| own.slots.end as usize).max().unwrap_or(0);
        self.sum_up();
    }

    /// Follows the changes within some groups' patches. Returns whether walls have changed that were still until now.
    pub fn refresh<'a>(&mut self, groups: impl Iterator<Item = &'a Group>) -> bool {
        let mut is_unsettled = false;
        for patch in
            groups.filter(|own| own.instance.is_some()).flat_map(|own| &own.patches).filter(|own| own.has_stale())
        {
            let entry = &mut self.entries[patch.entry];
            is_unsettled |= !entry.is_restless && entry.breadth > 0.0;
            (entry.bounds, entry.count, entry.is_restless) = (patch.bounds, patch.rows.len() as u32, true);
            self.whole[patch.entry].instances = entry.count;
            self.fours[patch.entry / 4].set(patch.entry % 4, &patch.bounds);
        }
        self.sum_up();
        is_unsettled
    }

    fn sum_up(&mut self) {
        let around = |all: bool| {
            Some(self.entries.iter().filter(|own| all || own.casts_shadow).map(|own| own.bounds).collect::<Bounds>())
                .filter(|own| !own.is_empty())
        };
        (self.bounds, self.casters) = (around(true), around(false));
        self.instances = self.entries.iter().map(|own| own.count as usize).sum();
    }
}
