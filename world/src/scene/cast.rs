//! Makes actors of a scene's `[models]` tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use diptych_assets::terrain::Terrain;
use diptych_assets::{FileError, Model, Node, SettingError, Transform, rotation_from_degrees};
use diptych_renderer::Role;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::{Copies, LightScale, ModelSettings, SceneSettings};
use crate::media::{Reader, unread};
use crate::script::Timeline;
use crate::{Actor, ActorId, Actors, Cutting, Error, Playback, Result};

type Files<'a> = BTreeMap<&'a Path, Result<Arc<Model>, FileError>>;

#[derive(Default)]
pub(super) struct Cast {
    pub actors: Actors,
    /// Those that the camera, the floor and the water are fitted to.
    pub subjects: Vec<ActorId>,
    pub unpainted: BTreeMap<String, Arc<Model>>,
    pub warnings: Vec<String>,
}

impl SceneSettings {
    pub(super) fn cast(&self, timeline: &Timeline, read: Reader) -> Result<Cast> {
        let paths = self.models.values().flat_map(|model| model.file.iter().chain(&model.clips_from));
        let paths: BTreeSet<_> = paths.map(|path| path.as_path()).collect();
        let files: Files = paths.into_par_iter().map(|path| (path, read(path))).collect();
        let terrains = crate::landscape::terrains(&self.terrains)?;
        let made: Vec<_> = self.models.par_iter().map(|(name, model)| make(name, model, &files, &terrains)).collect();

        let (mut cast, mut attachments) = (Cast::default(), Vec::new());
        cast.actors.terrains = terrains;
        let floats = self.ocean.iter().flat_map(|own| &own.floats);
        let floats: BTreeSet<_> = floats.filter_map(|own| self.model_table(own)).map(|own| own.0).collect();
        for ((name, model), actors) in self.models.iter().zip(made) {
            let mut actors = actors.map_err(|error| error.under(&["models", name]))?;
            actors.iter_mut().for_each(|actor| {
                actor.role = model.role(actor.model(), timeline.moves_model(name) || floats.contains(name))
            });
            let ids: Vec<_> = actors.into_iter().map(|actor| cast.actors.spawn(actor)).collect();
            cast.subjects.extend(ids.iter().filter(|_| model.is_subject()));
            let file = model.file.as_deref().filter(|_| model.has_pattern()).and_then(|path| files[path].clone().ok());
            cast.unpainted.extend(file.map(|file| (name.clone(), file)));
            attachments.extend(model.attach.as_ref().map(|attach| (name, ids, attach)));
        }
        for (name, ids, attach) in attachments {
            let holder = cast.actors.find(&attach.model).map_err(Error::from);
            let attached =
                holder.and_then(|holder| ids.iter().try_for_each(|&id| cast.actors.attach(id, holder, &attach.bone)));
            attached.map_err(|error| error.under(&["models", name, "attach"]))?;
        }
        cast.actors.place();
        for (path, model) in &files {
            let warnings = model.iter().flat_map(|model| &model.warnings);
            cast.warnings.extend(warnings.map(|warning| format!("{}: {warning}", path.display())));
        }
        Ok(cast)
    }
}

fn make(
    name: &str,
    settings: &ModelSettings,
    files: &Files,
    terrains: &BTreeMap<String, Terrain>,
) -> Result<Vec<Actor>> {
    let read = |key: &str, path: &Path| files[path].clone().map_err(unread(key));
    let model = match &settings.shape {
        Some(shape) => shape.build()?.into(),
        None => read("file", settings.file.as_deref().expect("a valid model has a file or a shape"))?,
    };
    Ok(settings.actors(name, Actor::new(settings.customised(model)?)?, terrains, read)?)
}

impl ModelSettings {
    /// The model with the scene, variant, materials and nodes chosen. It is copied only if it is shared and changes.
    pub(crate) fn customised(&self, mut model: Arc<Model>) -> Result<Arc<Model>, SettingError> {
        let about = |key| move |problem: String| SettingError::new(key, problem);
        self.scene.iter().try_for_each(|name| Arc::make_mut(&mut model).show_scene(name)).map_err(about("scene"))?;
        self.variant
            .iter()
            .try_for_each(|name| Arc::make_mut(&mut model).use_variant(name))
            .map_err(about("variant"))?;
        for (name, garment) in &self.garments {
            Arc::make_mut(&mut model).wear(name, garment).map_err(|error| error.under(&["garments", name]))?;
        }
        if let Some(changes) = &self.material {
            Arc::make_mut(&mut model).restyle(None, changes).map_err(|error| error.under(&["material"]))?;
        }
        for (name, changes) in &self.materials {
            Arc::make_mut(&mut model)
                .restyle(Some(name), changes)
                .map_err(|error| error.under(&["materials", name]))?;
        }
        // Each marks the nodes that it picks, or those that it does not.
        let selections: [(_, _, _, fn(&mut Node)); 5] = [
            ("show", &self.show, false, |node| node.hidden = true),
            ("shadow", &self.shadow, false, |node| node.shadowless = true),
            ("wake", &self.wake, false, |node| node.intangible = true),
            ("porous", &self.porous, true, |node| node.porous = true),
            ("thin", &self.thin, true, |node| node.thin = true),
        ];
        for (key, selection, marked, mark) in selections {
            let Some(selection) = selection else { continue };
            let picked = model.select(selection).map_err(about(key))?;
            let nodes = Arc::make_mut(&mut model).nodes.iter_mut().zip(picked);
            nodes.filter(|&(_, picked)| picked == marked).for_each(|(node, _)| mark(node));
        }
        self.plant.map_or(Ok(model.clone()), |own| model.planted(&own).map(Arc::new))
    }

    /// Sets up an actor of its model, and returns it with its copies. `read` gives the files that it names.
    fn actors(
        &self,
        name: &str,
        mut actor: Actor,
        terrains: &BTreeMap<String, Terrain>,
        read: impl Fn(&str, &Path) -> Result<Arc<Model>, SettingError>,
    ) -> Result<Vec<Actor>, SettingError> {
        for path in &self.clips_from {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            actor.animator.borrow_clips(&*read("clips_from", path)?, &stem)?;
        }
        actor.animator.play_as("", &self.first_playback())?;
        for (name, playback) in &self.play {
            actor.animator.play_as(&format!("play.{name}"), playback).map_err(|error| error.under(&["play", name]))?;
        }
        if self.root_motion {
            actor.animator.enable_root_motion(self.root_bone.as_deref())?;
        }
        (actor.turn, actor.casts_shadow) = (self.turn, self.shadow.is_some() || !self.is_ground());
        (actor.family, actor.light_scale) = (name.into(), self.light_scale(actor.model()));
        for (name, &weight) in &self.morphs {
            actor.animator.set_morph(name, weight).map_err(|error| error.under(&["morphs"]))?;
        }
        (actor.id, actor.is_character) = (self.id, self.character);
        actor.set_skin(self.skin.clone())?;
        actor.set_fill(self.fill.clone())?;
        actor.set_lighting(self.lighting.clone())?;
        actor.attire = self.attire();
        let scale = self.scale_for(actor.model())?;
        actor.has_levels = self.levels.unwrap_or(self.is_static());
        (actor.is_grounded, actor.is_carved) = (self.grounded && self.scatter.is_none(), self.carved);
        actor.cutting = self
            .carve
            .map(|own| crate::carving::check_carver(actor.model(), "carve").map(|()| Cutting::Plain(own)))
            .transpose()?;
        if self.is_static() {
            actor.name = name.into();
            actor.places = self
                .scatter
                .as_ref()
                .map(|own| crate::landscape::strew(name, own, terrains))
                .transpose()
                .map_err(|error| error.under(&["scatter"]))?;
            self.lay_out(&mut actor, scale);
            return Ok(vec![actor]);
        }
        let copy = |index: u32| {
            let mut copy = actor.clone();
            copy.animator.skip(self.copies.head_start(index));
            (copy.name, (copy.transform, copy.velocity)) = (copy_name(name, index), self.start_of(index, scale));
            copy
        };
        Ok((0..self.copies.count).map(copy).collect())
    }

    fn role(&self, model: &Model, is_keyed: bool) -> Role {
        let is_animated =
            self.clip.is_some() || !self.play.is_empty() || !model.skins.is_empty() || !self.cloth.is_empty();
        let moves = is_keyed || is_animated || self.velocity != Vec3::ZERO || self.turn != 0.0;
        self.role.unwrap_or(if moves && !self.is_static() { Role::Fighter } else { Role::Scenery })
    }

    pub(crate) fn first_playback(&self) -> Playback {
        let (speed, looping) = (self.speed.unwrap_or(1.0), self.looping.unwrap_or(true));
        Playback { clip: self.clip.clone(), speed, looping, ..Playback::default() }
    }

    pub(crate) fn light_scale(&self, model: &Model) -> f32 {
        match self.light_scale {
            None => 1.0,
            Some(LightScale::Times(scale)) => scale,
            Some(LightScale::Auto(_)) => dimming(model),
        }
    }

    pub(crate) fn scale_for(&self, model: &Model) -> Result<Vec3, SettingError> {
        self.height.map_or(Ok(self.scale()), |height| scale_to_height(model, height))
    }

    /// The transform and the velocity of one of its copies.
    pub(crate) fn start_of(&self, index: u32, scale: Vec3) -> (Transform, Vec3) {
        self.copies.one(index, self.transform(scale), self.velocity)
    }

    fn transform(&self, scale: Vec3) -> Transform {
        Transform { translation: self.position, rotation: rotation_from_degrees(self.rotation), scale }
    }

    /// Puts a static actor where it says, with a place for each copy.
    pub(crate) fn lay_out(&self, actor: &mut Actor, scale: Vec3) {
        let (own, is_single) = (self.transform(scale), self.copies == Copies::default());
        let back = own.matrix().inverse();
        let place = |index| if is_single { Affine3A::IDENTITY } else { self.start_of(index, scale).0.matrix() * back };
        actor.transform = own;
        if self.scatter.is_some() {
            return;
        }
        match actor.places.as_mut().filter(|own| own.iter().count() == self.copies.count as usize) {
            Some(_) if is_single => {}
            Some(places) => places.update_all(|index, own| *own = place(index as u32)),
            None => actor.places = Some((0..self.copies.count).map(place).collect()),
        }
    }
}

pub(crate) fn copy_name(name: &str, index: u32) -> String {
    if index == 0 { name.into() } else { format!("{name}.{index}") }
}

fn scale_to_height(model: &Model, height: f32) -> Result<Vec3, SettingError> {
    let scale = height / model.bounds().size().y;
    scale
        .is_normal()
        .then_some(Vec3::splat(scale))
        .ok_or_else(|| SettingError::new("height", "is for a model that has none"))
}

/// What brings a model's lights down to a few lux on it.
fn dimming(model: &Model) -> f32 {
    const BRIGHTEST: f32 = 3.0;
    if model.lights.is_empty() {
        return 1.0;
    }
    let (pose, bounds, mut nodes) = (model.rest_pose(), model.bounds(), Vec::new());
    model.place_nodes(&pose, Affine3A::IDENTITY, &mut nodes);
    let lux = |light: diptych_assets::Light| light.clamped().lux_near(bounds.center(), bounds.size().length() / 4.0);
    BRIGHTEST
        / model
            .placed_lights(&nodes, &pose.dials)
            .map(|own| lux(own.1))
            .sum::<f32>()
            .clamp(0.0, f32::MAX)
            .max(BRIGHTEST)
}
