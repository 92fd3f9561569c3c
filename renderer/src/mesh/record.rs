//! Records the draws that are listed in each frame. Nothing is set to what it already is.

use std::collections::BTreeSet;
use std::ops::Range;

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{BufferSlice, IndexFormat, Label, PassRecorder, Pipeline, Resource, Texture};

use super::geometry::Span;
use super::model::Part;
use super::{Draw, Draws, Meshes, ModelId, Purpose, Stage, changed};
use crate::landscape;

/// Of more blended instances than this, all back faces are drawn at once, and then all front ones.
const MOST_SORTED_BY_SIDE: usize = 64;

/// Neighbours that agree in all of this are instances of one draw.
#[derive(PartialEq)]
struct Identity {
    model: ModelId,
    part: usize,
    rank: u32,
    pipeline: Pipeline,
    material: Option<usize>,
    bindings: Bindings,
}

/// What tells one draw's group 2 from another's. The default needs nothing bound.
#[derive(Clone, Copy, Default, PartialEq)]
struct Bindings {
    bones: Option<BufferSlice>,
    /// Its weights, and the model and the part whose targets they weigh.
    morph: Option<(usize, ModelId, usize)>,
    lit: Option<LitBindings>,
    cargo: Option<[usize; 2]>,
    ground: Option<usize>,
    is_plant: bool,
}

/// Those that count only for a purpose that takes light.
#[derive(Clone, Copy, PartialEq)]
struct LitBindings {
    object: Option<usize>,
    wetness: Option<Texture>,
    probing: Option<usize>,
    persona: Option<usize>,
}

impl Identity {
    fn of(draw: &Draw, purpose: Purpose) -> Self {
        let &Draw { model, part, rank, material, .. } = draw;
        let (pipeline, bindings) = (draw.pipelines[purpose as usize], Bindings::of(draw, purpose));
        Self { model, part, rank, pipeline, material, bindings }
    }
}

impl Bindings {
    fn of(draw: &Draw, purpose: Purpose) -> Self {
        let &Draw { bones, object, wetness, probing, cargo, ground, .. } = draw;
        let persona = (draw.variant.rigged || draw.variant.skin.is_some()).then_some(draw.instance);
        Self {
            bones,
            morph: draw.morph.map(|index| (index, draw.model, draw.part)),
            lit: purpose.is_lit().then_some(LitBindings { object, wetness, probing, persona }),
            cargo,
            ground,
            is_plant: draw.variant.planting.is_some(),
        }
    }
}

impl Meshes {
    /// Shades the draws of a stage whose boxes are wanted.
    pub fn shade(&mut self, pass: &mut PassRecorder, stage: Stage, wanted: impl Fn(&Bounds) -> bool) {
        for purpose in [Purpose::Core, Purpose::Shade] {
            self.draw(pass, purpose, |draw| draw.variant.stage() == stage && wanted(&draw.bounds));
        }
    }

    /// The same for a mirror image, which may show sketches.
    pub fn mirror(&mut self, pass: &mut PassRecorder, stage: Stage, is_sketch: bool, wanted: impl Fn(&Draw) -> bool) {
        let purposes: &[_] = match stage {
            _ if is_sketch => &[Purpose::Sketch],
            Stage::Opaque => &[Purpose::Reflect],
            _ => &[Purpose::Core, Purpose::Shade],
        };
        for &purpose in purposes {
            self.draw(pass, purpose, |draw| draw.variant.stage() == stage && wanted(draw));
        }
    }

    /// Records the draws that are wanted. Group 0 is the caller's to bind.
    pub fn draw(&mut self, pass: &mut PassRecorder, purpose: Purpose, wanted: impl Fn(&Draw) -> bool) {
        self.choose(purpose, wanted);
        if !self.chosen.is_empty() {
            self.send_instances(pass, purpose);
            self.record_chosen(pass, purpose);
        }
    }

    fn choose(&mut self, purpose: Purpose, wanted: impl Fn(&Draw) -> bool) {
        let Self { models, draws: Draws { list, .. }, chosen, cuts, .. } = self;
        let has_triangles = |draw: &Draw| {
            !purpose.is_sketchy()
                || draw.variant.is_shaped_by_shader()
                || matches!(models[draw.model].parts[draw.part].sketch, Some(Some(_)))
        };
        chosen.clear();
        chosen.extend((0..list.len()).filter(|&index| {
            let draw = &list[index];
            wanted(draw) && draw.serves(purpose) && has_triangles(draw) && cuts.admit(draw.instance, &draw.bounds)
        }));
    }

    /// The transforms of the chosen draws and, for the pre-pass, their traces.
    fn send_instances(&mut self, pass: &mut PassRecorder, purpose: Purpose) {
        let Self { draws: Draws { list, rows, .. }, chosen, chosen_rows, traces, .. } = self;
        chosen_rows.clear();
        chosen_rows.extend(chosen.iter().map(|&index| rows[list[index].rows.start]));
        let transforms = pass.elements(chosen_rows);
        pass.vertices(1, transforms);
        if purpose == Purpose::Prepass && !traces.all.is_empty() {
            let own = pass.elements(&Scratch::<_>::from_iter(chosen.iter().map(|&index| traces.all[index])));
            pass.vertices(2, own);
        }
    }

    fn record_chosen(&self, pass: &mut PassRecorder, purpose: Purpose) {
        let Draws { list, materials, cargoes, .. } = &self.draws;
        let (mut pipeline, mut material, mut vertex_page, mut index_page) = (None, None, None, None);
        let (mut first, mut bindings) = (0, Some(Bindings::default()));
        for group in self.chosen.chunk_by(|&a, &b| Identity::of(&list[a], purpose) == Identity::of(&list[b], purpose)) {
            let draw = &list[group[0]];
            let model = &self.models[draw.model];
            let part = &model.parts[draw.part];
            let (vertices, indices) = (&part.geometry.vertices, indices_of(part, draw.rank, purpose));
            pass.label(|| {
                let names = BTreeSet::from_iter(group.iter().map(|&index| self.names[list[index].instance].as_str()));
                Label {
                    model: Vec::from_iter(names).join(", "),
                    material: model.materials.get(part.material).source.name.clone(),
                }
            });
            if changed(&mut pipeline, draw.pipelines[purpose as usize]) {
                pass.pipeline(draw.pipelines[purpose as usize]);
            }
            let reads_material = !matches!(purpose, Purpose::Shadow | Purpose::Silhouette | Purpose::Receive)
                || draw.variant.casts_by_material();
            if reads_material && changed(&mut material, (draw.model, part.material, draw.material)) {
                let mut resources = model.materials.get(part.material).resources;
                resources[0] = draw.material.map_or(resources[0], |index| materials.sent[index].into());
                self.styles.bind(pass, &resources, &draw.variant);
            }
            if changed(&mut vertex_page, vertices.page) {
                pass.vertices(0, vertices.page);
            }
            if changed(&mut index_page, indices.page) {
                pass.indices(indices.page, IndexFormat::U32);
            }
            if changed(&mut bindings, Bindings::of(draw, purpose)) {
                self.bind_own(pass, group[0], part);
            }
            let end = first + group.len() as u32;
            let cargo = draw.cargo.map(|[own, _]| &cargoes[own]);
            cargo.iter().for_each(|own| _ = pass.grids(draw.pipelines[purpose as usize], &own.grids));
            let shown = cargo.and_then(|own| own.count).map_or(first..end, |count| 0..count);
            draw_instances(pass, draw, purpose, [vertices, &indices], shown);
            first = end;
        }
    }

    /// Group 2, for the draw at an index of the list.
    fn bind_own(&self, pass: &mut PassRecorder, index: usize, part: &Part) {
        let Draws { list, morphs, objects, probings, carried, .. } = &self.draws;
        let draw = &list[index];
        let mut all = [Resource::None; landscape::FIRST_BINDING + landscape::RESOURCES + 4];
        let (of_draw, rest) = all.split_at_mut(landscape::FIRST_BINDING);
        let (of_landscape, of_character) = rest.split_at_mut(landscape::RESOURCES);
        of_draw.copy_from_slice(&[
            draw.bones.into(),
            draw.morph.map(|own| morphs.sent[own]).into(),
            part.targets.as_ref().map(|targets| targets.texture).into(),
            draw.object.map(|own| objects.sent[own]).into(),
            draw.wetness.into(),
            draw.cargo.map(|[_, own]| carried.sent[own]).into(),
            Resource::None,
            Resource::None,
            draw.probing.map(|own| probings.sent[own]).into(),
        ]);
        of_landscape.copy_from_slice(&self.landscape.resources(draw.ground));
        of_character[0] = self.traces.last_bones(index).or(draw.bones).into();
        of_character[1..].copy_from_slice(&self.personas.resources(draw.instance));
        let is_outdoors = draw.ground.is_some() || draw.variant.planting.is_some();
        let is_special = of_character[1] != Resource::None || !self.traces.all.is_empty();
        pass.bind(2, if is_outdoors || is_special { &all } else { &all[..landscape::FIRST_BINDING] });
    }
}

/// A part's edges or its sketch if a purpose calls for them, and otherwise one of its levels.
fn indices_of(part: &Part, rank: u32, purpose: Purpose) -> Span {
    match (&part.edges, &part.sketch) {
        (Some(edges), _) if purpose == Purpose::Edges => edges.clone(),
        (_, Some(Some(sketch))) if purpose.is_sketchy() => sketch.clone(),
        _ => Span { page: part.geometry.indices.page, elements: part.levels.indices(rank) },
    }
}

/// What is blended and two-sided shows its back faces first.
fn draw_instances(
    pass: &mut PassRecorder,
    draw: &Draw,
    purpose: Purpose,
    [vertices, indices]: [&Span; 2],
    shown: Range<u32>,
) {
    if purpose == Purpose::Shade && draw.variant.serves(Purpose::ShadeBack) {
        let together = if shown.len() > MOST_SORTED_BY_SIDE { shown.len() as u32 } else { 1 };
        for (first, side) in
            shown.step_by(together as usize).flat_map(|own| [(own, Purpose::ShadeBack), (own, purpose)])
        {
            pass.pipeline(draw.pipelines[side as usize]);
            pass.draw_indexed(indices.elements.clone(), vertices.elements.start, first..first + together);
        }
    } else {
        pass.draw_indexed(indices.elements.clone(), vertices.elements.start, shown);
    }
}
