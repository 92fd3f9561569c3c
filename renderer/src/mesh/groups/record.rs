//! Records the draws of a selection. Nothing is set to what it already is.

use std::ops::Range;

use diptych_hal::{Gpu, IndexFormat, Label, ListedDraw, PassRecorder, Resource, Result};

use super::indirect::Viewer;
use super::occluders::Outlook;
use super::select::{Query, Selection};
use super::{Groups, MATERIAL_STRIDE, PAGE};
use crate::carve::Cuts;
use crate::culling::{Sieve, Wall};
use crate::landscape::{self, Landscape};
use crate::mesh::levels::Gauge;
use crate::mesh::object::Object;
use crate::mesh::styles::Styles;
use crate::mesh::variant::Variant;
use crate::mesh::{Illumination, Models, Purpose, changed};
use crate::rows::matrix_of;
use crate::shaders::Variants;
use crate::shadow::Shadows;
use crate::view::Sight;

/// The walls that are drawn into a frame's pyramid.
const MOST_WALLS: usize = 384;

/// Of more static instances than this, those of one patch share their probes.
const MOST_PROBED: u32 = 8192;

/// What a pass draws of the groups.
#[derive(Clone, Copy)]
pub(crate) struct Drawing<'a> {
    pub purpose: Purpose,
    pub sieve: Sieve<'a>,
    /// Whose view it is, if that was planned for.
    pub viewer: Option<Viewer>,
    /// Whether levels of detail are left aside.
    pub is_finest: bool,
    /// Picks among the scene's instances.
    pub filter: Option<&'a dyn Fn(usize) -> bool>,
}

impl<'a> Drawing<'a> {
    pub fn new(purpose: Purpose, sieve: Sieve<'a>) -> Self {
        Self { purpose, sieve, viewer: None, is_finest: false, filter: None }
    }
}

/// What the groups' draws need of the frame.
pub(in crate::mesh) struct Setting<'a> {
    pub models: &'a Models,
    pub gauge: Gauge,
    pub lighting: Option<&'a Illumination>,
    /// Of the instances, while the device is being surveyed.
    pub names: &'a [String],
    pub is_indirect: bool,
    pub landscape: &'a Landscape,
    pub cuts: &'a Cuts,
    pub styles: &'a Styles,
}

impl Groups {
    pub fn is_empty(&self) -> bool {
        self.roster.entries.is_empty()
    }

    /// Whether some patches take lamps or probes of their own, and so are drawn one by one.
    pub(in crate::mesh) fn takes_lamps(&self, purpose: Purpose, lighting: Option<&Illumination>) -> bool {
        let Some(lighting) = lighting.filter(|_| purpose.is_lit()) else { return false };
        let any = |is: &dyn Fn(Variant) -> bool| self.roster.runs.iter().any(|own| is(own.variant));
        lighting.lamps().next().is_some() && (purpose == Purpose::Sketch || any(&|own| own.is_simple()))
            || any(&|own| own.under(lighting).is_probed())
    }

    /// Whether each instance that takes a bake's probes takes its own. They are then culled on the CPU, and drawn one by one.
    pub(in crate::mesh) fn probes_each(&self, lighting: Option<&Illumination>) -> bool {
        let Some(lighting) = lighting.filter(|own| own.regime.is_baked) else { return false };
        let probed = self.roster.runs.iter().filter(|own| own.variant.under(lighting).is_probed());
        let entries = || probed.clone().flat_map(|own| &self.roster.entries[own.entries.clone()]);
        entries().any(|own| own.count > 1) && entries().map(|own| own.count).sum::<u32>() <= MOST_PROBED
    }

    pub(in crate::mesh) fn walls(
        &mut self,
        models: &Models,
        gauge: &Gauge,
        sight: &Sight,
    ) -> impl ExactSizeIterator<Item = Wall> {
        let mut found = std::mem::take(&mut self.occluders);
        self.find_occluders(
            models,
            &Outlook { gauge, sight, slack: 0.0, wants_restless: true, most: MOST_WALLS },
            &mut found,
        );
        self.occluders = found;
        self.occluders.0.iter().map(|own| own.2)
    }

    pub(in crate::mesh) fn prepare(
        &mut self,
        gpu: &mut Gpu,
        (pipelines, styles): (&mut Variants<Variant>, &Styles),
        (purpose, shadows, lighting): (Purpose, Shadows, Option<&Illumination>),
        listed: bool,
    ) -> Result<()> {
        let is_wanted = |entries: &Range<usize>| {
            purpose != Purpose::Shadow || self.roster.entries[entries.clone()].iter().any(|own| own.casts_shadow)
        };
        for runs in self.roster.runs.chunk_by_mut(|a, b| a.variant == b.variant) {
            if is_wanted(&(runs[0].entries.start..runs[runs.len() - 1].entries.end)) {
                let own = Variant { listed, ..runs[0].variant };
                let own = lighting.map_or(own, |lighting| own.under(lighting));
                if !own.serves(purpose) {
                    continue;
                }
                let own = own.serving(purpose, shadows);
                let pipeline = pipelines.require(own, || own.compile(gpu, styles))?;
                runs.iter_mut().for_each(|own| own.pipelines[purpose as usize][usize::from(listed)] = pipeline);
            }
        }
        Ok(())
    }

    /// Group 0 is the caller's to bind.
    pub(in crate::mesh) fn draw(&mut self, pass: &mut PassRecorder, drawing: &Drawing, setting: &Setting) {
        let Drawing { purpose, sieve, viewer, .. } = *drawing;
        if self.is_empty() {
            return;
        }
        if let Some(viewer) = viewer.filter(|_| setting.is_indirect) {
            return self.record(pass, drawing, setting, &self.indirect.selections[viewer as usize], true);
        }
        let is_picky = purpose == Purpose::Edges
            || drawing.filter.is_some()
            || !setting.names.is_empty()
            || !setting.cuts.is_empty()
            || setting.landscape.has_several();
        let mut selection = std::mem::take(&mut self.selection);
        let query = Query {
            sieve,
            visible: self.cells.current().filter(|_| viewer == Some(Viewer::Camera)),
            gauge: if drawing.is_finest { Gauge::default() } else { setting.gauge },
            only_casters: purpose == Purpose::Shadow,
            wants_jobs: false,
            is_itemised: is_picky || self.takes_lamps(purpose, setting.lighting),
        };
        self.select(&query, &mut selection);
        self.record(pass, drawing, setting, &selection, false);
        self.selection = selection;
    }

    fn record(
        &self,
        pass: &mut PassRecorder,
        drawing: &Drawing,
        setting: &Setting,
        selection: &Selection,
        listed: bool,
    ) {
        let (purpose, models, probes_each) = (drawing.purpose, setting.models, self.probes_each(setting.lighting));
        pass.vertices(1, if listed { self.indirect.stream.slice() } else { self.transforms.slice() });
        let (mut pipeline, mut maps, mut pages, mut lamps) = (None, None, [None; 2], None::<Option<Object>>);
        // Indirect draws that wait for those after them, to make one command.
        let (mut pending, mut ground) = (None::<Range<u32>>, None);
        let flush = |pass: &mut PassRecorder, pending: &mut Option<Range<u32>>| {
            pending.take().into_iter().for_each(|own| _ = pass.multi_draw_indirect(self.indirect.arguments(own)));
        };
        for (share, (entry, draws)) in
            selection.0.iter().flat_map(|share| share.spans.iter().map(move |own| (share, own)))
        {
            let entry = &self.roster.entries[*entry as usize];
            let (run, group) = (&self.roster.runs[entry.run as usize], self.group(entry.group));
            let (part, instance) = (&models[group.model].parts[group.part], group.instance.unwrap_or_default());
            let is_deferred = || {
                run.variant.foliage.is_some()
                    && setting.lighting.is_some_and(|own| !run.variant.under(own).serves(purpose))
            };
            if draws.is_empty()
                || is_deferred()
                || drawing.filter.is_some_and(|own| !own(instance))
                || !setting.cuts.admit(instance, &entry.bounds)
            {
                continue;
            }
            if let Some(name) = setting.names.get(instance) {
                flush(pass, &mut pending);
                pass.label(|| Label {
                    model: name.clone(),
                    material: models[group.model].materials.get(part.material).source.name.clone(),
                });
            }
            if changed(&mut pipeline, run.pipelines[purpose as usize][usize::from(listed)]) {
                flush(pass, &mut pending);
                pass.pipeline(run.pipelines[purpose as usize][usize::from(listed)]);
            }
            let reads_material = purpose != Purpose::Shadow || run.variant.casts_by_material();
            if reads_material && changed(&mut maps, (run.maps, run.variant.paged, run.variant.custom, run.variant.cube))
            {
                if run.variant.paged {
                    pass.vertices(2, self.page_indices.slice());
                }
                // A list moves the block from the first material on.
                let (mut resources, first) = (
                    models[run.material.0].materials.get(run.material.1).resources,
                    if listed { entry.group } else { 0 },
                );
                resources[0] = self
                    .materials
                    .slice()
                    .buffer
                    .slice(
                        first * MATERIAL_STRIDE as u32,
                        (if run.variant.paged { PAGE } else { 1 } * MATERIAL_STRIDE) as u32,
                    )
                    .into();
                flush(pass, &mut pending);
                setting.styles.bind(pass, &resources, &run.variant);
            }
            let edges = part.edges.as_ref().filter(|_| purpose == Purpose::Edges);
            if changed(&mut pages[0], run.pages[0]) {
                flush(pass, &mut pending);
                pass.vertices(0, run.pages[0]);
            }
            if changed(&mut pages[1], edges.map_or(run.pages[1], |own| own.page)) {
                flush(pass, &mut pending);
                pass.indices(edges.map_or(run.pages[1], |own| own.page), IndexFormat::U32);
            }
            let is_simple = purpose == Purpose::Sketch || purpose.is_lit() && run.variant.is_simple();
            let object = setting.lighting.filter(|_| is_simple).map(|own| Object::of(None, &entry.bounds, own));
            let is_bound = |known: Option<Object>| {
                object
                    .is_none_or(|own| known.is_some_and(|known| bytemuck::bytes_of(&known) == bytemuck::bytes_of(&own)))
            };
            let probed = setting
                .lighting
                .filter(|own| purpose.is_lit() && own.regime.is_baked && run.variant.under(own).is_probed());
            let probing = probed.and_then(|own| own.probing(None, &entry.bounds));
            let mut resources = [Resource::None; landscape::FIRST_BINDING + landscape::RESOURCES];
            let under = run.variant.is_grounded().then(|| setting.landscape.under(&entry.bounds)).flatten();
            if changed(&mut ground, under) || !lamps.is_some_and(is_bound) || probing.is_some() {
                resources[landscape::FIRST_BINDING..].copy_from_slice(&setting.landscape.resources(under));
                let block = object.map(|own| pass.uniforms(&own));
                resources[8] = probing.map(|own| pass.uniforms(&own)).into();
                (resources[3], resources[6], resources[7]) =
                    (block.into(), self.transforms.slice().into(), self.materials.slice().into());
                flush(pass, &mut pending);
                pass.bind(2, &resources);
                lamps = Some(object);
            }
            if listed {
                pending = Some(pending.map_or(draws.start, |own| own.start)..draws.end);
                continue;
            }
            let (draws, block_group) =
                (&share.draws[draws.start as usize..draws.end as usize], reads_material.then_some(1));
            if let Some(lighting) = probed.filter(|_| probes_each) {
                let each = |own: ListedDraw| {
                    (own.first_instance..own.first_instance + own.instances).map(move |first_instance| ListedDraw {
                        first_instance,
                        instances: 1,
                        ..own
                    })
                };
                for draw in draws.iter().copied().flat_map(each) {
                    let rows = &group.patches[entry.patch as usize].rows[(draw.first_instance - entry.first) as usize];
                    let probing = lighting.probing(None, &part.levels.bounds(&matrix_of(rows)));
                    resources[8] = probing.map(|own| pass.uniforms(&own)).into();
                    pass.bind(2, &resources).draw_list(&[draw], block_group);
                }
                continue;
            }
            match edges {
                None => _ = pass.draw_list(draws, block_group),
                Some(edges) => draws.iter().for_each(|&own| {
                    let (first_index, indices) = (edges.elements.start, edges.elements.len() as u32);
                    pass.draw_list(&[ListedDraw { first_index, indices, ..own }], block_group);
                }),
            }
        }
        flush(pass, &mut pending);
    }
}
