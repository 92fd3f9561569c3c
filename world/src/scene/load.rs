//! Reads all that a scene names and decides all that it leaves open, with no GPU.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use diptych_assets::{Bounds, FileError, Light, Model, Scratch, SettingError, Shading};
use diptych_renderer::{
    Bake, BakeSettings, BakedLight, Camera, CharacterRig, Culling, Decal, Detail, Environment, EnvironmentSettings,
    FunctionKind, LightMethod, LightingSettings, MAX_LIGHTS, Post, Quality, Role, SkyStyle, Skyscape, Slides,
    Streaming, Sun, Supplies, Treatment, UserMaterial,
};
use diptych_sims::{Hit, WaterSettings};
use glam::{UVec2, Vec3};

use super::cast::Cast;
use super::{ConformSettings, ModelSettings, Rigged, SceneSettings, Viewpoint};
use crate::destruction::{Object, objects_of};
use crate::landscape::{blank_layers, check_snow};
use crate::lighting::{check_holders, lights_at, require_slides};
use crate::media::{Media, Reader};
use crate::portals::{Doorway, doorways, shared_rooms};
use crate::script::{Cues, Script, Stage, Timeline};
use crate::{
    Actor, ActorId, Actors, CapsuleShadows, CharacterLighting, EffectSettings, Event, Lamp, LevelVolume, Mount, Result,
};

/// Once this many vertices are gathered, the rest of each model is framed by the corners of its box.
const MAX_FRAMED_POINTS: usize = 2_000_000;
/// What is fitted to models further out than this could pass the greatest distance allowed.
const FITTED_REACH: f32 = diptych_assets::setting::MAX_DISTANCE / 10.0;

/// A scene at frame 0, ready for any number of [`World`](crate::World)s on any devices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedScene {
    /// The size of its pictures, in pixels.
    pub size: UVec2,
    /// Multiplies the size at which pictures are drawn, from 0.25 to 2.
    pub render_scale: f32,
    /// Ceilings on the other settings.
    pub quality: Quality,
    /// The longest side of a model's texture, in texels; absent, as `quality` allows.
    pub texture_size: Option<u32>,
    /// What is left out because it cannot be seen.
    pub culling: Culling,
    /// What is left out because it is far away.
    pub detail: Detail,
    /// Which mip levels are on the device; absent, all.
    pub streaming: Option<Streaming>,
    /// Where it is seen from.
    pub camera: Camera,
    /// The model's camera that `camera` follows.
    pub mount: Option<Mount>,
    /// Whether keys or shots take the place of `camera` and `mount`.
    pub is_directed: bool,
    /// What simulations that follow are kept around; absent, what the camera looks at.
    pub focus: Option<ActorId>,
    /// The light from all around, filtered.
    pub environment: Environment,
    /// Changes to the environment's sun.
    pub sun: Option<Sun>,
    /// Its time of day and its clouds.
    pub sky: Option<Skyscape>,
    /// How light becomes a picture.
    pub post: Post,
    /// Its fog, its after-light stage, its grades and users' passes.
    pub treatment: Treatment,
    /// What is painted on its surfaces, by name.
    pub decals: BTreeMap<String, Decal>,
    /// The shaders that materials name.
    pub shaders: BTreeMap<String, UserMaterial>,
    /// The cube maps that materials name.
    pub cubes: BTreeMap<String, EnvironmentSettings>,
    /// The files that `treatment`, `decals`, `shaders`, `cubes` and skins name.
    pub supplies: Supplies,
    /// How characters can be lit, by name.
    pub rigs: BTreeMap<String, CharacterRig>,
    /// Which rig characters start with, and which the script pushes.
    pub characters: CharacterLighting,
    /// Where it looks otherwise, by name.
    pub volumes: BTreeMap<String, LevelVolume>,
    /// The moments that a game is told of, by name.
    pub events: BTreeMap<String, Event>,
    /// Its models and its terrains.
    pub actors: Actors,
    /// Its lights, by name.
    pub lights: BTreeMap<String, Lamp>,
    /// How its lights are drawn.
    pub lighting: LightingSettings,
    /// The frames of its lights' functions.
    pub slides: Slides,
    /// Soft shadows from capsules that are fitted to its models.
    pub capsule_shadows: Option<CapsuleShadows>,
    /// How its light is baked, and where that is kept.
    pub bake_settings: BakeSettings,
    /// The name of the scenario that it is in, which is empty if it has none.
    pub scenario: String,
    /// Its baked light in this scenario, if it has a bake.
    pub baked: Option<Arc<BakedLight>>,
    pub(crate) bake: Option<Arc<Bake>>,
    /// The shading of water, and of materials that name none; absent, as the target says.
    pub shading: Option<Shading>,
    /// Its simulations, with water fitted to its models.
    pub effects: EffectSettings,
    /// The milliseconds that passes may take, by their names or the start of them.
    pub budgets: BTreeMap<String, f64>,
    /// How backends are compared on it.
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

impl SceneSettings {
    /// Checks every setting, reads every file and filters the environment. A bake is read by [`SceneSource::load`](super::SceneSource::load), or
    /// given with [`LoadedScene::use_bake`].
    ///
    /// # Errors
    /// `Setting` if a setting or a key is out of range or names nothing, or a file cannot be read, and `Misuse` if a model is
    /// not valid.
    pub fn load(&self) -> Result<LoadedScene> {
        self.load_with(|path| Model::load(path).map(Arc::new))
    }

    /// Does as [`load`](Self::load), with models that come from `read` in place of their files.
    ///
    /// # Errors
    /// Those of [`load`](Self::load). An error of `read` becomes a `Setting` about the key that names the file.
    pub fn load_with(&self, read: impl Fn(&Path) -> Result<Arc<Model>, FileError> + Sync) -> Result<LoadedScene> {
        self.validate()?;
        let timeline = Timeline::of(self)?;
        let mut scene = timeline.at(0.0, true)?.load_still(timeline, &read)?;
        scene.warn_of_lighting(self);
        scene.script.rehearse(&scene.actors)?;
        Ok(scene)
    }

    fn load_still(&self, timeline: Timeline, read: Reader) -> Result<LoadedScene> {
        let Rigged { environment, sun, sky } = self.rigged();
        let (environment, cast) =
            rayon::join(|| Environment::new(&environment, sun.as_ref()), || self.cast(&timeline, read));
        let Cast { mut actors, subjects, unpainted, mut warnings } = cast?;
        let environment = environment.map_err(|error| error.under(&["environment"]))?;

        let points = self.framed_points(&actors, &subjects)?;
        warnings.extend(self.warning_of_no_mesh(&points));
        let subject = Bounds::around(points.iter().copied());
        let effects = self.effects(subject);
        let shores = shores(&effects)?;
        let (slides, lights) = self.first_lights(&actors, sun.as_ref())?;
        let reach = self.floor_reach(subject, &shores, &lights);
        self.lay_floor(&mut actors, subject, reach)?;
        warnings.extend(self.warning_of_puddles(&actors).into_iter().chain(self.warning_of_no_clouds()));
        let doorways = doorways(&self.portals, self.size, &mut actors, read)?;
        warnings.extend(blank_layers(&self.terrains).chain(shared_rooms(&self.portals)));
        let focus = self.focused(&actors)?;

        actors.place();
        warnings.extend(self.snow.as_ref().map_or(Ok(Vec::new()), |own| check_snow(own, &actors))?);
        let media = Media::load(&effects, &actors, read)?;
        let objects = objects_of(&self.destruction, &mut actors, &effects, read)?;
        warnings.extend(effects.check(&actors)?);

        let stage = Stage { points: if points.is_empty() { shores } else { points }, subject, reach, unpainted };
        let mut cues = Cues::default();
        cues.update(self, &mut actors, &stage.points)?;
        let Viewpoint { camera, mount } = cues.first();
        let viewpoints = self.viewpoints(&mut actors, &stage.points)?;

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

    /// What the camera, the floor and the water are fitted to: the subjects or, if they show nothing, the terrains.
    fn framed_points(&self, actors: &Actors, subjects: &[ActorId]) -> Result<Vec<Vec3>> {
        let mut points = Vec::new();
        subjects.iter().try_for_each(|&id| actors.get(id).map(|actor| add_points(actor, &mut points)))?;
        if points.is_empty() {
            points.extend(actors.terrains.values().flat_map(|own| own.land().bounds.corners()));
        }
        let farthest = points.iter().fold(0.0, |most, point| point.abs().max_element().max(most));
        if farthest > FITTED_REACH && (self.floor.is_some() || self.camera.position.is_none()) {
            let problem = format!(
                "reach {farthest:.3e} m from the origin, but a camera or a floor is fitted only within {FITTED_REACH} m; \
                 scale one with `--set models.<name>.height=2`"
            );
            return Err(SettingError::new("models", problem).into());
        }
        Ok(points)
    }

    fn warning_of_no_mesh(&self, points: &[Vec3]) -> Option<String> {
        let shows_nothing = points.is_empty()
            && self.water.is_empty()
            && self.models.values().any(|own| own.file.is_some())
            && !self.models.values().any(ModelSettings::is_ground);
        shows_nothing.then(|| "no model of the scene shows any mesh".into())
    }

    /// All that shines at frame 0, with the frames of its functions.
    fn first_lights(&self, actors: &Actors, sun: Option<&Sun>) -> Result<(Slides, Scratch<Light>)> {
        let mut slides = Slides::default();
        require_slides(&mut slides, &self.lights, sun, &self.lighting)?;
        check_holders(&self.lights, actors)?;
        let lights = lights_at(0.0, &self.lights, actors, &self.lighting, &slides)?;
        diptych_assets::setting::at_most("lights", lights.len() as u64, MAX_LIGHTS as u64)?;
        Ok((slides, lights))
    }

    /// The box around all that a floor must lie under.
    fn floor_reach(&self, subject: Bounds, shores: &[Vec3], lights: &[Light]) -> Bounds {
        // Only the floor's opaque middle takes the light pre-pass, capsule shadows, decals and reflections.
        let lit = lights.iter().filter(|_| self.lighting.method_for(lights.len()) == LightMethod::Prepass);
        let lit = lit.filter_map(|own| Some(Bounds::around([own.position]).grown(own.range?.min(50.0))));
        let shaded = self.capsule_shadows.iter().map(|own| subject.grown(own.look.reach));
        let mirrored = self.post.reflections.map(|_| subject.grown(subject.size().y / 2.0));
        let shaded = shaded.chain(mirrored).chain(self.decals.values().map(Decal::bounds));
        [subject, Bounds::around(shores.iter().copied())].into_iter().chain(lit).chain(shaded).collect()
    }

    fn lay_floor(&self, actors: &mut Actors, subject: Bounds, reach: Bounds) -> Result<()> {
        if let Some(floor) = &self.floor {
            let mut floor = Actor::new(floor.build(subject, reach).map_err(|error| error.under(&["floor"]))?)?;
            (floor.name, floor.casts_shadow, floor.role) = ("floor".into(), false, Role::Scenery);
            actors.spawn(floor);
        }
        Ok(())
    }

    fn warning_of_puddles(&self, actors: &Actors) -> Option<String> {
        let shows_puddles =
            |(_, actor): (_, &Actor)| actor.model().materials.iter().any(|own| own.shading == Some(Shading::Puddle));
        match (self.puddles.is_some(), actors.iter().any(shows_puddles)) {
            (true, false) => Some("`puddles` show on no material: give the ground's `puddles = 0.5`".into()),
            (false, true) => Some("a material has puddles, but they mirror nothing without a `[puddles]` table".into()),
            _ => None,
        }
    }

    fn warning_of_no_clouds(&self) -> Option<String> {
        let kind = self.sun.as_ref()?.function.as_ref()?.kind?;
        let has_layers = self.sky.as_ref().is_some_and(|sky| {
            let is_dome = sky.style.map_or(self.environment.map.is_some(), |own| own == SkyStyle::Dome);
            !is_dome || [sky.low, sky.middle, sky.high].iter().any(|own| own.cover.is_some())
        });
        (kind == FunctionKind::Sky && !has_layers).then(|| {
            "`sun.function` is of the kind `sky`, which does nothing without a `[sky]` that has layers of cloud".into()
        })
    }

    fn focused(&self, actors: &Actors) -> Result<Option<ActorId>, SettingError> {
        let found = self.focus.as_ref().map(|own| actors.find(own)).transpose();
        found.map_err(|error| SettingError::new("focus", error.problem))
    }

    /// Those of `conform.cameras`.
    fn viewpoints(&self, actors: &mut Actors, subject: &[Vec3]) -> Result<BTreeMap<String, Viewpoint>> {
        let aspect = self.size.x as f32 / self.size.y as f32;
        let viewpoints = self.conform.cameras.iter().map(|(name, own)| {
            let found = own.viewpoint(actors, subject, aspect);
            Ok((name.clone(), found.map_err(|error| error.under(&["conform", "cameras", name]))?))
        });
        viewpoints.collect()
    }
}

fn add_points(actor: &Actor, points: &mut Vec<Vec3>) {
    let mut own = actor.points();
    points.extend(own.by_ref().take(MAX_FRAMED_POINTS.saturating_sub(points.len())));
    points.extend(Some(Bounds::around(own)).filter(|bounds| !bounds.is_empty()).iter().flat_map(Bounds::corners));
}

/// The corners of each water. Refuses one that is out of range now that it is fitted.
fn shores(effects: &EffectSettings) -> Result<Vec<Vec3>, SettingError> {
    effects.waters.iter().try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["water", name])))?;
    Ok(effects.waters.values().flat_map(|water| surface(water).corners()).collect())
}

fn surface(water: &WaterSettings) -> Bounds {
    let half = Vec3::new(water.size().x, 0.0, water.size().y) / 2.0;
    Bounds { min: water.position() - half, max: water.position() + half }
}
