//! Reads all that a scene names and decides all that it leaves open, with no GPU.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use diptych_assets::terrain::Terrain;
use diptych_assets::{Bounds, FileError, Model, SettingError, Shading};
use diptych_renderer::{
    Bake, BakeSettings, BakedLight, Camera, CharacterRig, Culling, Decal, Detail, Environment, EnvironmentSettings,
    LightMethod, LightingSettings, MAX_LIGHTS, Post, Quality, Role, Skyscape, Slides, Streaming, Sun, Supplies,
    Treatment, UserMaterial,
};
use diptych_sims::{Hit, WaterSettings};
use glam::{UVec2, Vec3};
use rayon::prelude::*;

use super::{ConformSettings, ModelSettings, Rigged, SceneSettings, Viewpoint};
use crate::carving::{Doorway, doorways};
use crate::destruction::{Object, objects_of};
use crate::lighting::{lights_at, require_slides};
use crate::media::Media;
use crate::script::{Cues, Script, Stage, Timeline};
use crate::{
    Actor, ActorId, Actors, CapsuleShadows, CharacterLighting, EffectSettings, Error, Event, Lamp, LevelVolume, Mount,
    Result,
};

/// Once this many vertices are gathered, the rest of each model is framed by the corners of its box.
const MAX_FRAMED_POINTS: usize = 2_000_000;
/// What is fitted to models further out than this could pass the greatest distance allowed.
const FITTED_REACH: f32 = diptych_assets::setting::MAX_DISTANCE / 10.0;

/// A scene at frame 0, ready for any number of [`World`](crate::World)s on any devices.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct LoadedScene {
    pub size: UVec2,
    pub render_scale: f32,
    pub quality: Quality,
    pub texture_size: Option<u32>,
    pub culling: Culling,
    pub detail: Detail,
    pub streaming: Option<Streaming>,
    pub camera: Camera,
    pub mount: Option<Mount>,
    /// Whether keys or shots take the place of those two.
    pub is_directed: bool,
    pub focus: Option<ActorId>,
    pub environment: Environment,
    pub sun: Option<Sun>,
    pub sky: Option<Skyscape>,
    pub post: Post,
    pub treatment: Treatment,
    pub decals: BTreeMap<String, Decal>,
    pub shaders: BTreeMap<String, UserMaterial>,
    pub cubes: BTreeMap<String, EnvironmentSettings>,
    pub supplies: Supplies,
    pub rigs: BTreeMap<String, CharacterRig>,
    pub characters: CharacterLighting,
    pub volumes: BTreeMap<String, LevelVolume>,
    pub events: BTreeMap<String, Event>,
    pub actors: Actors,
    pub lights: BTreeMap<String, Lamp>,
    pub lighting: LightingSettings,
    pub slides: Slides,
    pub capsule_shadows: Option<CapsuleShadows>,
    pub bake_settings: BakeSettings,
    /// The name of the one that it is in, which is empty if it has none.
    pub scenario: String,
    pub baked: Option<Arc<BakedLight>>,
    pub(crate) bake: Option<Arc<Bake>>,
    pub shading: Option<Shading>,
    pub effects: EffectSettings,
    pub budgets: BTreeMap<String, f64>,
    pub conform: ConformSettings,
    /// Each of `conform.cameras`.
    pub viewpoints: BTreeMap<String, Viewpoint>,
    /// What its files hold that is not shown.
    pub warnings: Vec<String>,
    pub(crate) script: Script,
    pub(crate) media: Media,
    pub(crate) doorways: Vec<Doorway>,
    pub(crate) objects: Vec<Object>,
    pub(crate) hits: Vec<Hit>,
}

impl LoadedScene {
    /// The frame by which its last key, shot, event and change of rig are reached.
    pub fn last_scripted_frame(&self) -> u32 {
        let pushes = self.characters.pushes.values().map(|own| own.end().unwrap_or(own.time + own.fade));
        let ends = pushes.chain(self.events.values().map(|own| own.time)).chain([self.script.timeline.end()]);
        (ends.fold(self.script.cues.end(), f64::max) * f64::from(diptych_sims::STEPS_PER_SECOND)).ceil() as u32
    }
}

type Files<'a> = BTreeMap<&'a Path, Result<Arc<Model>, FileError>>;

impl SceneSettings {
    /// Checks every setting, reads every file and filters the environment. A bake is read by [`SceneSource::load`](super::SceneSource::load), or
    /// given with [`LoadedScene::use_bake`].
    pub fn load(&self) -> Result<LoadedScene> {
        self.load_with(|path| Model::load(path).map(Arc::new))
    }

    /// The same, with models that come from somewhere other than their files.
    pub fn load_with(&self, read: impl Fn(&Path) -> Result<Arc<Model>, FileError> + Sync) -> Result<LoadedScene> {
        self.validate()?;
        let timeline = Timeline::of(self)?;
        let mut scene = timeline.at(0.0, true)?.load_still(timeline, read)?;
        scene.warn_of_lighting(self);
        scene.script.rehearse(&scene.actors)?;
        Ok(scene)
    }

    fn load_still(
        &self,
        timeline: Timeline,
        read: impl Fn(&Path) -> Result<Arc<Model>, FileError> + Sync,
    ) -> Result<LoadedScene> {
        let Rigged { environment, sun, sky } = self.rigged();
        let (environment, cast) =
            rayon::join(|| Environment::new(&environment, sun.as_ref()), || self.cast(&timeline, &read));
        let Cast { mut actors, subjects, unpainted, mut warnings } = cast?;
        let environment = environment.map_err(|error| error.under(&["environment"]))?;

        let mut points = Vec::new();
        subjects.into_iter().try_for_each(|id| actors.get(id).map(|actor| add_points(actor, &mut points)))?;
        if points.is_empty() {
            points.extend(actors.terrains.values().flat_map(|own| own.land().bounds.corners()));
        }
        let subject = Bounds::around(points.iter().copied());
        let farthest = points.iter().fold(0.0, |most, point| point.abs().max_element().max(most));
        if farthest > FITTED_REACH && (self.floor.is_some() || self.camera.position.is_none()) {
            let problem = format!(
                "reach {farthest:.3e} m from the origin, but a camera or a floor is fitted only within {FITTED_REACH} m; \
                 scale one with `--set models.<name>.height=2`"
            );
            return Err(SettingError::new("models", problem).into());
        }
        let shows_nothing = points.is_empty()
            && self.water.is_empty()
            && self.models.values().any(|own| own.file.is_some())
            && !self.models.values().any(ModelSettings::is_ground);
        warnings.extend(shows_nothing.then(|| "no model of the scene shows any mesh".into()));
        let effects = self.effects(subject);
        effects
            .waters
            .iter()
            .try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["water", name])))?;
        let shows_puddles =
            |(_, actor): (_, &Actor)| actor.model().materials.iter().any(|own| own.shading == Some(Shading::Puddle));
        let shores: Vec<_> = effects.waters.values().flat_map(|water| surface(water).corners()).collect();
        let mut slides = Slides::default();
        require_slides(&mut slides, &self.lights, sun.as_ref(), &self.lighting)?;
        let lights = lights_at(0.0, &self.lights, &actors, &self.lighting, &slides)?;
        diptych_assets::setting::at_most("lights", lights.len() as u64, MAX_LIGHTS as u64)?;
        // Only the floor's opaque middle takes the light pre-pass, capsule shadows, decals and reflections.
        let lit = lights.iter().filter(|_| self.lighting.method_for(lights.len()) == LightMethod::Prepass);
        let lit = lit.filter_map(|own| Some(Bounds::around([own.position]).grown(own.range?.min(50.0))));
        let shaded = self.capsule_shadows.iter().map(|own| subject.grown(own.look.reach));
        let mirrored = self.post.reflections.map(|_| subject.grown(subject.size().y / 2.0));
        let shaded = shaded.chain(mirrored).chain(self.decals.values().map(Decal::bounds));
        let reach = [subject, Bounds::around(shores.iter().copied())].into_iter().chain(lit).chain(shaded).collect();
        if let Some(floor) = &self.floor {
            let mut floor = Actor::new(floor.build(subject, reach).map_err(|error| error.under(&["floor"]))?)?;
            (floor.name, floor.casts_shadow, floor.role) = ("floor".into(), false, Role::Scenery);
            actors.spawn(floor);
        }
        warnings.extend(match (self.puddles.is_some(), actors.iter().any(shows_puddles)) {
            (true, false) => Some("`puddles` show on no material: give the ground's `puddles = 0.5`".into()),
            (false, true) => Some("a material has puddles, but they mirror nothing without a `[puddles]` table".into()),
            _ => None,
        });
        let doorways = doorways(&self.portals, self.size, &mut actors, &read)?;
        warnings
            .extend(crate::landscape::blank_layers(&self.terrains).chain(crate::carving::shared_rooms(&self.portals)));
        let focus = self
            .focus
            .as_ref()
            .map(|own| actors.find(own).map_err(|error| SettingError::new("focus", error.problem)))
            .transpose()?;
        actors.place();
        warnings.extend(
            self.snow.as_ref().map(|own| crate::landscape::check_snow(own, &actors)).transpose()?.into_iter().flatten(),
        );
        let (media, objects) =
            (Media::load(&effects, &actors, &read)?, objects_of(&self.destruction, &mut actors, &effects, &read)?);
        warnings.extend(effects.check_outdoors(&actors)?);
        self.ocean.iter().try_for_each(|own| crate::floats::floats_of(own, &actors).map(drop))?;
        crate::drapery::check(&effects.cloth.clone().unwrap_or_default(), &actors)?;
        warnings.extend(effects.check_emitters(&actors)?);
        let stage = Stage { points: if points.is_empty() { shores } else { points }, subject, reach, unpainted };
        let (mut cues, aspect) = (Cues::default(), self.size.x as f32 / self.size.y as f32);
        cues.update(self, &mut actors, &stage.points)?;
        let Viewpoint { camera, mount } = cues.first();
        let viewpoints = self.conform.cameras.iter().map(|(name, own)| {
            let found = own.viewpoint(&mut actors, &stage.points, aspect);
            Ok((name.clone(), found.map_err(|error| error.under(&["conform", "cameras", name]))?))
        });
        let viewpoints = viewpoints.collect::<Result<_>>()?;

        let Self { size, render_scale, quality, texture_size, culling, detail, streaming, post, .. } = *self;
        let (lights, conform) = (self.lights.clone(), self.conform.clone());
        Ok(LoadedScene {
            size,
            render_scale,
            quality,
            texture_size,
            culling,
            detail,
            streaming,
            budgets: self.budgets.clone(),
            camera,
            mount,
            is_directed: !self.shots.is_empty() || timeline.moves("camera"),
            environment,
            sun,
            sky: sky.map(Skyscape::new).transpose().map_err(|error| error.under(&["sky"]))?,
            post,
            treatment: self.treatment(),
            supplies: self.supplies(&actors)?,
            decals: self.decals.clone(),
            shaders: self.shaders.clone(),
            cubes: self.cubes.clone(),
            rigs: self.rigs.clone(),
            characters: self.characters.clone(),
            volumes: self.volumes.clone(),
            events: self.events.clone(),
            actors,
            lights,
            lighting: self.lighting.clone(),
            slides,
            capsule_shadows: self.capsule_shadows.clone(),
            bake_settings: self.bake.clone().unwrap_or_default(),
            scenario: self.scenario.clone().unwrap_or_default(),
            baked: None,
            bake: None,
            shading: self.shading,
            effects,
            conform,
            viewpoints,
            warnings,
            media,
            doorways,
            focus,
            objects,
            hits: self.hits.values().copied().collect(),
            script: Script::new(stage.into(), timeline, 0.0, cues)?,
        })
    }

    fn cast(
        &self,
        timeline: &Timeline,
        read: &(impl Fn(&Path) -> Result<Arc<Model>, FileError> + Sync),
    ) -> Result<Cast> {
        let paths = self.models.values().flat_map(|model| model.file.iter().chain(&model.clips_from));
        let paths: BTreeSet<_> = paths.map(|path| path.as_path()).collect();
        let files: Files = paths.into_par_iter().map(|path| (path, read(path))).collect();
        let terrains = crate::landscape::terrains(&self.terrains)?;
        let made: Vec<_> = self.models.par_iter().map(|(name, model)| make(name, model, &files, &terrains)).collect();

        let (mut cast, mut attachments) = (Cast::default(), Vec::new());
        cast.actors.terrains = terrains;
        for ((name, model), actors) in self.models.iter().zip(made) {
            let mut actors = actors.map_err(|error| error.under(&["models", name]))?;
            actors.iter_mut().for_each(|actor| {
                actor.role = model.role(
                    actor.model(),
                    timeline.moves_model(name) || self.ocean.as_ref().is_some_and(|own| own.floats.contains(name)),
                )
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

#[derive(Default)]
struct Cast {
    actors: Actors,
    /// Those that the camera, the floor and the water are fitted to.
    subjects: Vec<ActorId>,
    unpainted: BTreeMap<String, Arc<Model>>,
    warnings: Vec<String>,
}

fn make(
    name: &str,
    settings: &ModelSettings,
    files: &Files,
    terrains: &BTreeMap<String, Terrain>,
) -> Result<Vec<Actor>> {
    let read = |key: &str, path: &Path| {
        files[path].clone().map_err(|cause| SettingError::new(key, format_args!("cannot be read: {cause}")))
    };
    let model = match &settings.shape {
        Some(shape) => shape.build()?.into(),
        None => read("file", settings.file.as_deref().expect("a valid model has a file or a shape"))?,
    };
    Ok(settings.actors(name, Actor::new(settings.customised(model)?)?, terrains, read)?)
}

fn add_points(actor: &Actor, points: &mut Vec<Vec3>) {
    let mut own = actor.points();
    points.extend(own.by_ref().take(MAX_FRAMED_POINTS.saturating_sub(points.len())));
    points.extend(Some(Bounds::around(own)).filter(|bounds| !bounds.is_empty()).iter().flat_map(Bounds::corners));
}

fn surface(water: &WaterSettings) -> Bounds {
    let half = Vec3::new(water.size().x, 0.0, water.size().y) / 2.0;
    Bounds { min: water.position() - half, max: water.position() + half }
}
