//! Records the draws that are listed in each frame. Nothing is set to what it already is.

use std::collections::BTreeSet;

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{IndexFormat, Label, PassRecorder, Resource};

use super::geometry::Span;
use super::{Draw, Draws, Meshes, Purpose, Stage, changed};
use crate::landscape;

/// Of more blended instances than this, all back faces are drawn at once, and then all front ones.
const MOST_SORTED_BY_SIDE: usize = 64;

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
        let Self {
            models,
            draws: Draws { list, rows, morphs, materials, objects, probings, cargoes, carried, .. },
            names,
            chosen,
            chosen_rows,
            landscape,
            cuts,
            styles,
            personas,
            traces,
            ..
        } = self;
        chosen.clear();
        let has_triangles = |draw: &Draw| {
            !purpose.is_sketchy()
                || draw.variant.is_shaped_by_shader()
                || matches!(models[draw.model].parts[draw.part].sketch, Some(Some(_)))
        };
        chosen.extend((0..list.len()).filter(|&index| {
            let draw = &list[index];
            wanted(draw) && draw.serves(purpose) && has_triangles(draw) && cuts.admit(draw.instance, &draw.bounds)
        }));
        if chosen.is_empty() {
            return;
        }
        chosen_rows.clear();
        chosen_rows.extend(chosen.iter().map(|&index| rows[list[index].rows.start]));
        let transforms = pass.elements(chosen_rows);
        pass.vertices(1, transforms);
        if purpose == Purpose::Prepass && !traces.all.is_empty() {
            let own = pass.elements(&Scratch::<_>::from_iter(chosen.iter().map(|&index| traces.all[index])));
            pass.vertices(2, own);
        }

        let identity = |draw: &Draw| {
            let persona = (draw.variant.rigged || draw.variant.skin.is_some()).then_some(draw.instance);
            let object = purpose.is_lit().then_some((draw.object, draw.wetness, draw.probing, persona));
            (
                draw.model,
                (draw.part, draw.rank),
                draw.pipelines[purpose as usize],
                draw.bones,
                draw.morph,
                draw.material,
                object,
                (draw.cargo, draw.ground),
            )
        };
        let (mut pipeline, mut material, mut vertex_page, mut index_page) = (None, None, None, None);
        let (mut first, mut own) = (0, Some((None, None, None, (None, None), false)));
        for group in chosen.chunk_by(|&a, &b| identity(&list[a]) == identity(&list[b])) {
            let draw = &list[group[0]];
            let model = &models[draw.model];
            let part = &model.parts[draw.part];
            let vertices = &part.geometry.vertices;
            let level = Span { page: part.geometry.indices.page, elements: part.levels.indices(draw.rank) };
            let indices = match (&part.edges, &part.sketch) {
                (Some(edges), _) if purpose == Purpose::Edges => edges,
                (_, Some(Some(sketch))) if purpose.is_sketchy() => sketch,
                _ => &level,
            };
            pass.label(|| {
                let names = BTreeSet::from_iter(group.iter().map(|&index| names[list[index].instance].as_str()));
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
                styles.bind(pass, &resources, &draw.variant);
            }
            if changed(&mut vertex_page, vertices.page) {
                pass.vertices(0, vertices.page);
            }
            if changed(&mut index_page, indices.page) {
                pass.indices(indices.page, IndexFormat::U32);
            }
            if changed(
                &mut own,
                (
                    draw.bones,
                    draw.morph.map(|index| (index, draw.model, draw.part)),
                    identity(draw).6,
                    identity(draw).7,
                    draw.variant.planting.is_some(),
                ),
            ) {
                let (weights, shifts) = (draw.morph.map(|index| morphs.sent[index]), part.targets.as_ref());
                let object = draw.object.map(|index| objects.sent[index]);
                let mut all = [Resource::None; landscape::FIRST_BINDING + landscape::RESOURCES + 4];
                let (of_draw, rest) = all.split_at_mut(landscape::FIRST_BINDING);
                let (of_landscape, of_character) = rest.split_at_mut(landscape::RESOURCES);
                of_character[0] = traces.last_bones(group[0]).or(draw.bones).into();
                of_character[1..].copy_from_slice(&personas.resources(draw.instance));
                let is_special = of_character[1] != Resource::None || !traces.all.is_empty();
                of_draw.copy_from_slice(&[
                    draw.bones.into(),
                    weights.into(),
                    shifts.map(|targets| targets.texture).into(),
                    object.into(),
                    draw.wetness.into(),
                    draw.cargo.map(|[_, own]| carried.sent[own]).into(),
                    Resource::None,
                    Resource::None,
                    draw.probing.map(|own| probings.sent[own]).into(),
                ]);
                let is_outdoors = draw.ground.is_some() || draw.variant.planting.is_some();
                of_landscape.copy_from_slice(&landscape.resources(draw.ground));
                pass.bind(2, if is_outdoors || is_special { &all } else { &all[..landscape::FIRST_BINDING] });
            }
            let end = first + group.len() as u32;
            let cargo = draw.cargo.map(|[own, _]| &cargoes[own]);
            cargo.iter().for_each(|own| _ = pass.grids(draw.pipelines[purpose as usize], &own.grids));
            let shown = cargo.and_then(|own| own.count).map_or(first..end, |count| 0..count);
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
            first = end;
        }
    }
}
