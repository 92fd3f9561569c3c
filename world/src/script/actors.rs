//! Carries changes in a model's numeric settings over to its actors. What has not changed stays as motion left it.

use std::sync::Arc;

use diptych_assets::{Dial, Factor, Model, Transform};
use glam::{Vec3, Vec4};

use crate::scene::copy_name;
use crate::{Actors, ModelSettings, Result};

/// `unpainted` is the model as its file gave it, if its settings paint patterns on it.
pub fn retune(
    actors: &mut Actors,
    name: &str,
    [old, new]: [&ModelSettings; 2],
    unpainted: Option<&Arc<Model>>,
) -> Result<()> {
    let mut family: Vec<_> = actors.iter().filter(|(_, actor)| actor.family == name).map(|(id, _)| id).collect();
    let Some(&first) = family.first() else { return Ok(()) };
    let restyling = restyle(actors.get(first)?.model(), old, new, unpainted)?;
    let model =
        restyling.model.clone().unwrap_or_else(|| actors.get(first).expect("it was just found").model().clone());
    let is_resized = (old.scale, old.height) != (new.scale, new.height) || restyling.model.is_some();
    let is_varied = old.copies.vary > 0.0 || new.copies.vary > 0.0;
    let scale = if is_resized || is_varied { new.scale_for(&model)? } else { actors.get(first)?.transform.scale };
    let (known, count) = (family.len(), new.copies.count as usize);
    if old.copies.count != new.copies.count && !new.is_static() {
        family.drain(count.min(known)..).try_for_each(|id| actors.remove(id).map(drop))?;
        family.extend((known..count).map(|_| actors.duplicate(first)));
    }
    for (index, id) in (0..).zip(family) {
        let (actor, is_fresh) = (actors.get_mut(id)?, index as usize >= known);
        let [(then, old_velocity), (now, velocity)] = [old, new].map(|own| own.start_of(index, scale));
        if new.is_static() {
            if is_resized || (old.position, old.rotation, old.copies) != (new.position, new.rotation, new.copies) {
                new.lay_out(actor, scale);
            }
        } else if is_fresh {
            (actor.name, actor.transform, actor.velocity) = (copy_name(name, index), now, velocity);
        } else {
            let changed = |own: Vec3, then: Vec3, now: Vec3| Vec3::select(then.cmpeq(now), own, now);
            let Transform { translation, rotation, .. } = &mut actor.transform;
            (*translation, actor.velocity) = (
                changed(*translation, then.translation, now.translation),
                changed(actor.velocity, old_velocity, velocity),
            );
            if *rotation == then.rotation {
                *rotation = now.rotation;
            } else if then.rotation != now.rotation {
                // It keeps the turn that motion has given it.
                *rotation = (*rotation * then.rotation.inverse() * now.rotation).normalize();
            }
        }
        if !new.is_static() && (is_resized || then.scale != now.scale) {
            actor.transform.scale = now.scale;
        }
        if (old.turn, old.light_scale) != (new.turn, new.light_scale) {
            (actor.turn, actor.light_scale) = (new.turn, new.light_scale(&model));
        }
        if (&old.cloth, &old.body) != (&new.cloth, &new.body) {
            actor.attire = new.attire();
        }
        if old.lighting != new.lighting {
            actor.set_lighting(new.lighting.clone())?;
        }
        if old.skin != new.skin {
            actor.set_skin(new.skin.clone())?;
        }
        if old.id != new.id {
            actor.id = new.id;
        }
        if old.fill != new.fill {
            actor.set_fill(new.fill.clone())?;
        }
        let animator = &mut actor.animator;
        restyling.model.iter().for_each(|model| animator.set_model(model.clone()));
        restyling.dials.iter().for_each(|&(dial, value)| animator.set_dial(dial, value));
        for (name, &weight) in new.morphs.iter().filter(|&(name, weight)| old.morphs.get(name) != Some(weight)) {
            animator.set_morph(name, weight).map_err(|error| error.under(&["morphs"]))?;
        }
        if old.speed != new.speed {
            animator.retune("", &new.first_playback())?;
        }
        for (name, playback) in new.play.iter().filter(|&(name, playback)| old.play.get(name) != Some(playback)) {
            animator.retune(&format!("play.{name}"), playback).map_err(|error| error.under(&["play", name]))?;
        }
    }
    Ok(())
}

/// Dials cost nothing, while another model must be made and uploaded.
#[derive(Default)]
struct Restyling {
    model: Option<Arc<Model>>,
    dials: Vec<(Dial, Vec4)>,
}

fn restyle(
    model: &Arc<Model>,
    old: &ModelSettings,
    new: &ModelSettings,
    unpainted: Option<&Arc<Model>>,
) -> Result<Restyling> {
    if (&old.shape, &old.material, &old.materials) == (&new.shape, &new.material, &new.materials) {
        return Ok(Restyling::default());
    }
    if old.shape == new.shape && !new.has_pattern() {
        let materials_alone = ModelSettings {
            material: new.material.clone(),
            materials: new.materials.clone(),
            ..ModelSettings::default()
        };
        let changed =
            materials_alone.customised(Model { materials: model.materials.clone(), ..Model::default() }.into())?;
        if changed.materials.iter().zip(&model.materials).all(|(a, b)| a.alpha == b.alpha) {
            let dials = changed.materials.iter().enumerate().flat_map(|(index, material)| {
                let mut material = material.clone();
                Factor::PLAIN.iter().map(move |&factor| {
                    let (own, mut value) = (material.factor_mut(factor), Vec4::ZERO);
                    value.as_mut()[..own.len()].copy_from_slice(own);
                    (Dial::Material(index, factor), value)
                })
            });
            return Ok(Restyling { model: None, dials: dials.collect() });
        }
    }
    let plain = new.shape.as_ref().map(|shape| shape.build()).transpose()?.map(Arc::new);
    Ok(Restyling {
        model: Some(new.customised(plain.unwrap_or_else(|| unpainted.unwrap_or(model).clone()))?),
        dials: Vec::new(),
    })
}
