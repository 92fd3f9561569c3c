//! Static models, kept on the device as groups of one mesh and one material.
//!
//! A frame that changes none of them touches no instance until it culls. `roster` lists their patches in the order of drawing,
//! `select` chooses among those for a view, and `record` draws what it chose: as it is, or after `indirect` has culled it further.

mod group;
mod indirect;
mod occluders;
mod patch;
mod record;
mod roster;
mod select;
mod store;
mod visible;

use std::collections::BTreeMap;
use std::sync::Weak;

use diptych_assets::Dials;
use diptych_hal::{BufferUsage, Gpu};
use glam::Affine3A;
use group::{FEW, Group, Source};
pub(crate) use indirect::Viewer;
use range_alloc::RangeAllocator;
use rayon::prelude::*;
pub(crate) use record::Drawing;
pub(super) use record::Setting;
use store::Store;

use super::draws::{NODES, model_of, refuse};
use super::levels::Levels;
use super::material::Material;
use super::model::{GpuModel, Showing};
use super::{ModelId, Models};
use crate::rows::Rows;
use crate::{Instance, Places, Result};

/// The most instances of all static models together, counting each part of each.
pub const MAX_STATIC_INSTANCES: usize = 16_000_000;
/// The bytes from one group's material to the next, as in `factors.wesl`.
const MATERIAL_STRIDE: usize = 1024;
/// So many of them fill the largest uniform block that every device has.
const PAGE: usize = 16;

/// One static instance of a scene, as it was last seen.
struct Batch {
    identity: Weak<()>,
    revision: u64,
    copies: usize,
    nodes: Vec<Affine3A>,
    dials: Dials,
    marks: (u16, bool),
    casts_shadow: bool,
    groups: Vec<usize>,
    /// For each node: the groups that it is in, and where its locals start in each.
    memberships: Vec<Vec<[usize; 2]>>,
    /// In one copy.
    members: usize,
    /// The instance that it was, and the one that it is in this frame.
    instances: [Option<usize>; 2],
}

#[derive(Default)]
pub(crate) struct Groups {
    /// By the address of their places' identity, and their model.
    batches: BTreeMap<(usize, ModelId), Batch>,
    /// A group's index is also that of its material and its levels on the device.
    all: Vec<Option<Group>>,
    levels: Vec<Levels>,
    slots: Option<RangeAllocator<u32>>,
    /// The groups that have changed since they were sent, and those that never were.
    touched: Vec<usize>,
    fresh: Vec<usize>,
    is_reshaped: bool,
    /// Grows with each change.
    pub revision: u64,
    transforms: Store,
    materials: Store,
    device_levels: Store,
    /// For each slot of a paged run, its material in the page.
    page_indices: Store,
    pub(super) roster: roster::Roster,
    selection: select::Selection,
    indirect: indirect::Indirect,
    occluders: occluders::Occluders,
    cells: visible::Cells,
}

impl Groups {
    /// Catches up with a scene's static instances.
    pub(super) fn update(&mut self, gpu: &mut Gpu, models: &Models, instances: &[Instance]) -> Result<()> {
        let is_gone =
            |key: &(usize, ModelId), own: &mut Batch| own.identity.strong_count() == 0 || !models.contains_key(key.1);
        self.batches.extract_if(.., is_gone).collect::<Vec<_>>().into_iter().for_each(|own| self.forget(own.1));
        self.batches.values_mut().for_each(|own| own.instances[1] = None);
        for (index, instance) in instances.iter().enumerate() {
            let Some(places) = instance.places else { continue };
            if instance.carrier.is_some() {
                return Err(refuse("that a simulation carries cannot be static"));
            }
            let (key, model) = ((places.identity().as_ptr().addr(), instance.model), model_of(models, instance)?);
            if self.batches.get(&key).is_some_and(|own| own.instances[1].is_some()) {
                return Err(refuse("has the same model and places as another"));
            }
            if !self.restyle(key, model, instance) {
                self.batches.remove(&key).into_iter().for_each(|own| self.forget(own));
                let batch = self.admit(model, instance, places)?;
                self.batches.insert(key, batch);
            }
            self.follow(key, index, Source { model, nodes: instance.nodes, places })?;
        }
        for Batch { instances: [then, now], groups, .. } in
            self.batches.values_mut().filter(|own| own.instances[0] != own.instances[1])
        {
            self.is_reshaped |= std::mem::replace(then, *now).is_some() != now.is_some();
            groups.iter().for_each(|&own| self.all[own].iter_mut().for_each(|own| own.instance = *now));
        }
        if self.is_reshaped || !self.touched.is_empty() || !self.fresh.is_empty() {
            self.revision += 1;
            self.catch_up(gpu, models)?;
        }
        Ok(())
    }

    /// Follows a known batch's dials. Returns `false` if there is none, or if it would need other groups.
    fn restyle(
        &mut self,
        key: (usize, ModelId),
        model: &GpuModel,
        instance @ Instance { dials, casts_shadow, .. }: &Instance,
    ) -> bool {
        let Some(batch) = self.batches.get_mut(&key).filter(|own| own.casts_shadow == *casts_shadow) else {
            return false;
        };
        let marks = (instance.id, instance.is_character);
        if batch.dials == **dials && batch.marks == marks {
            return true;
        }
        if (0..model.parts.len()).any(|own| model.is_grouped(own, dials) != model.is_grouped(own, &batch.dials)) {
            return false;
        }
        for &id in &batch.groups {
            let Some(group) = &mut self.all[id] else { continue };
            let (variant, material) = model.dialled(group.part, dials);
            let material = material.marked(instance);
            self.is_reshaped |= (variant, material.placements) != (group.variant, group.material.placements);
            self.fresh.extend((bytemuck::bytes_of(&material) != bytemuck::bytes_of(&group.material)).then_some(id));
            (group.variant, group.material) = (variant, material);
        }
        batch.dials.copy_from(dials);
        batch.marks = marks;
        true
    }

    fn admit(&mut self, model: &GpuModel, instance: &Instance, places: &Places) -> Result<Batch> {
        let (mut found, mut memberships) =
            (BTreeMap::<_, (usize, Vec<_>)>::new(), vec![Vec::new(); instance.nodes.len()]);
        let mut vacancies = (0..).filter(|&own| self.all.get(own).is_none_or(Option::is_none));
        for &Showing { part, node, casts_shadow, is_seen, .. } in
            model.showings.iter().filter(|own| model.is_grouped(own.part, instance.dials))
        {
            let (id, locals) = found
                .entry((part, casts_shadow, is_seen))
                .or_insert_with(|| (vacancies.next().unwrap_or_default(), Vec::new()));
            memberships[node].push([*id, locals.len()]);
            locals.extend((0..model.places(node).len() as u32).map(|own| [node as u32, own]));
        }
        let members = found.values().map(|own| own.1.len()).sum();
        self.check(members * places.end(), instance.nodes.iter(), places)?;

        let (id, dials, casts, source) =
            (instance.model, instance.dials, instance.casts_shadow, Source { model, nodes: instance.nodes, places });
        let make = |((index, casts_shadow, is_seen), (at, locals)): ((usize, bool, bool), (usize, _))| {
            let (patches, seats, waiting, changes, snug_surface) = Default::default();
            let ((variant, material), casts_shadow) = (model.dialled(index, dials), casts_shadow && casts);
            let mut group = Group {
                model: id,
                part: index,
                variant,
                material,
                casts_shadow,
                is_seen,
                instance: None,
                locals,
                patches,
                seats,
                waiting,
                changes,
                snug_surface,
            };
            group.split(&source);
            (at, group)
        };
        let (mut made, mut groups) = (found.into_par_iter().map(make).collect::<Vec<_>>(), Vec::new());
        made.sort_unstable_by_key(|own| own.0);
        for (at, mut group) in made {
            group.material = group.material.marked(instance);
            group.allocate(self.slots.get_or_insert_with(|| RangeAllocator::new(0..u32::MAX)));
            self.all.resize_with(self.all.len().max(at + 1), || None);
            self.levels.resize(self.all.len(), model.parts[group.part].levels);
            (self.levels[at], self.is_reshaped) = (model.parts[group.part].levels, true);
            self.all[at] = Some(group);
            groups.push(at);
        }
        self.fresh.extend(&groups);
        self.touched.extend(&groups);
        Ok(Batch {
            identity: places.identity(),
            revision: places.changes(),
            copies: places.end(),
            nodes: instance.nodes.to_vec(),
            dials: dials.clone(),
            marks: (instance.id, instance.is_character),
            casts_shadow: casts,
            groups,
            memberships,
            members,
            instances: [None; 2],
        })
    }

    fn check<'a>(&self, added: usize, mut nodes: impl Iterator<Item = &'a Affine3A>, places: &Places) -> Result<()> {
        if added > 0
            && added + self.batches.values().map(|own| own.members * own.copies).sum::<usize>() > MAX_STATIC_INSTANCES
        {
            return Err(refuse(&format!("brings the parts of static models to more than {MAX_STATIC_INSTANCES}")));
        }
        nodes.all(Affine3A::is_finite).then_some(()).ok_or_else(|| refuse(NODES))?;
        places.are_finite().then_some(()).ok_or_else(|| refuse("has a place that is not finite"))
    }

    fn forget(&mut self, batch: Batch) {
        for mut group in batch.groups.into_iter().filter_map(|own| self.all[own].take()) {
            self.slots.iter_mut().for_each(|slots| group.free(slots));
            self.is_reshaped = true;
        }
    }

    /// Moves the members whose places or nodes have changed.
    fn follow(&mut self, key: (usize, ModelId), instance: usize, source: Source) -> Result<()> {
        let (Source { model, nodes, places }, batch) = (source, &self.batches[&key]);
        let (is_placed, is_posed) = (batch.revision == places.changes(), batch.nodes == nodes);
        if !is_placed || !is_posed {
            self.check(batch.members * (places.end() - batch.copies), nodes.iter().filter(|_| !is_posed), places)?;
        }
        let batch = self.batches.get_mut(&key).expect("it was just admitted");
        batch.instances[1] = Some(instance);
        let Some(slots) = self.slots.as_mut().filter(|_| !is_placed || !is_posed) else { return Ok(()) };
        let first = self.touched.len();
        for node in (0..nodes.len()).filter(|&own| !is_posed && nodes[own] != batch.nodes[own]) {
            for &[id, start] in &batch.memberships[node] {
                let Some(group) = &mut self.all[id] else { continue };
                let count = group.locals.len();
                for start in (0..places.end()).map(|copy| copy * count + start) {
                    (start..start + model.places(node).len()).for_each(|own| group.touch(own));
                }
                self.touched.push(id);
            }
        }
        if !is_placed {
            self.touched.truncate(first);
            self.touched.extend(&batch.groups);
        }
        self.touched[first..].sort_unstable();
        for ids in self.touched[first..].chunk_by(|a, b| a == b) {
            let Some(group) = &mut self.all[ids[0]] else { continue };
            let (count, earlier) = (group.locals.len(), group.changes);
            if places.is_swept_since(batch.revision) {
                group.touch_all(count * places.end());
            } else {
                let members = places.changed_since(batch.revision).flat_map(|own| own * count..(own + 1) * count);
                members.for_each(|own| group.touch(own));
            }
            self.is_reshaped |= group.update(&source, slots, group.changes - earlier > FEW || !is_posed && count > FEW);
        }
        batch.nodes.copy_from_slice(nodes);
        (batch.revision, batch.copies) = (places.changes(), places.end());
        Ok(())
    }

    /// Brings the roster and the device up to date.
    fn catch_up(&mut self, gpu: &mut Gpu, models: &Models) -> Result<()> {
        if self.is_reshaped {
            let own = gpu.capabilities();
            let has_room = own.uniform_bytes.min(16 * own.vertex_uniforms.min(own.fragment_uniforms).min(4096) / 2)
                as usize
                >= PAGE * MATERIAL_STRIDE;
            self.roster.rebuild(&mut self.all, models, has_room && !own.multi_draw);
            self.send_page_indices(gpu)?;
            self.cells.forget();
        } else if self.roster.refresh(self.touched.iter().filter_map(|&own| self.all[own].as_ref())) {
            self.cells.forget();
        }
        let count = self.all.len();
        let is_new =
            self.materials.reserve(
                gpu,
                "static materials",
                BufferUsage::Uniform,
                count.next_multiple_of(PAGE) * MATERIAL_STRIDE,
            )? | self.device_levels.reserve(gpu, "static levels", BufferUsage::Uniform, count * size_of::<Levels>())?;
        self.fresh.extend((0..count).filter(|_| is_new));
        if self.transforms.reserve(
            gpu,
            "static instances",
            BufferUsage::Vertex,
            self.roster.slots * size_of::<Rows>(),
        )? {
            self.all.iter_mut().flatten().flat_map(|own| &mut own.patches).for_each(|own| own.stale = [u64::MAX; _]);
            self.touched.extend(0..count);
        }
        self.fresh.sort_unstable();
        self.fresh.dedup();
        for (id, group) in self.fresh.iter().filter_map(|&own| Some((own, self.all[own].as_ref()?))) {
            self.materials.write(gpu, id * MATERIAL_STRIDE, &[group.material])?;
            self.materials.write(
                gpu,
                id * MATERIAL_STRIDE + size_of::<Material>(),
                &[0u8; MATERIAL_STRIDE - size_of::<Material>()],
            )?;
            self.device_levels.write(gpu, id * size_of::<Levels>(), &self.levels[id..=id])?;
        }
        for &id in &self.touched {
            for patch in self.all[id].iter_mut().flat_map(|own| &mut own.patches).filter(|own| own.has_stale()) {
                let mut first = 0;
                while let Some(start) = (first..patch.rows.len()).find(|&own| patch.is_stale(own)) {
                    first = patch.first_fresh(start);
                    self.transforms.write(
                        gpu,
                        (patch.slots.start as usize + start) * size_of::<Rows>(),
                        &patch.rows[start..first],
                    )?;
                }
                patch.stale = [0; _];
            }
        }
        [&mut self.materials, &mut self.device_levels, &mut self.transforms]
            .into_iter()
            .try_for_each(|own| own.flush(gpu))?;
        self.fresh.clear();
        self.touched.clear();
        self.is_reshaped = false;
        Ok(())
    }

    fn send_page_indices(&mut self, gpu: &mut Gpu) -> Result<()> {
        for run in self.roster.runs.iter().filter(|own| own.variant.paged) {
            self.page_indices.reserve(gpu, "static pages", BufferUsage::Vertex, 4 * self.roster.slots)?;
            for entry in &self.roster.entries[run.entries.clone()] {
                let (slots, index) =
                    (self.group(entry.group).patches[entry.patch as usize].slots.clone(), entry.group % PAGE as u32);
                slots.into_iter().try_for_each(|own| self.page_indices.write(gpu, 4 * own as usize, &[index]))?;
            }
        }
        Ok(self.page_indices.flush(gpu)?)
    }

    fn group(&self, id: u32) -> &Group {
        self.all[id as usize].as_ref().expect("the roster lists only groups that there are")
    }

    /// The parts that are shown.
    pub(super) fn parts(&self) -> impl Iterator<Item = (ModelId, usize)> {
        self.all.iter().flatten().filter(|own| own.instance.is_some()).map(|own| (own.model, own.part))
    }

    /// Asks for the mip levels that each patch needs.
    pub(super) fn want_maps(&self, models: &mut Models, gauge: &super::levels::Gauge) {
        for entry in
            self.roster.runs.iter().filter(|own| own.has_maps).flat_map(|own| &self.roster.entries[own.entries.clone()])
        {
            let group = self.group(entry.group);
            super::want_maps(&mut models[group.model], group.part, &entry.bounds, entry.scale, gauge);
        }
    }

    pub(super) fn destroy(mut self, gpu: &mut Gpu) {
        [&mut self.materials, &mut self.device_levels, &mut self.transforms]
            .into_iter()
            .for_each(|own| own.destroy(gpu));
        self.page_indices.destroy(gpu);
        self.indirect.destroy(gpu);
    }
}
