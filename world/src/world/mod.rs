//! A scene in motion.

mod cutscene;
mod instances;
mod lighting;
mod picture;
mod rehearsal;
mod resume;
mod retune;
mod rigs;
mod saving;
mod seeking;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use diptych_assets::setting::MAX_DISTANCE;
use diptych_assets::{Field, Image, Scratch, Shading};
use diptych_hal::{Gpu, Texture};
use diptych_renderer::{
    Bake, BakedLight, Camera, CharacterRig, Culling, Decal, Detail, Diagnostic, Environment, EnvironmentSettings,
    LightingSettings, Output, Post, Quality, Renderer, Scene, Skyscape, Slides, Streaming, Sun, Supplies, Treatment,
    UserMaterial,
};
use diptych_sims::cloth::ClothState;
use diptych_sims::{Body, STEPS_PER_SECOND, Snow};
use glam::{UVec2, Vec3};
pub(crate) use instances::{Extra, Extras, NO_DIALS};
pub use resume::ResumePoint;
use resume::sharing;
pub(crate) use seeking::RUN_UP;

use crate::effects::Moment;
use crate::mood::Moods;
use crate::script::Script;
use crate::uploads::{Style, Uploads};
use crate::wet::Wardrobe;
use crate::{
    ActorId, Actors, CapsuleShadows, CharacterLighting, Destruction, Effects, Event, Lamp, LevelVolume, LoadedScene,
    Mount, Overrides, Result, RigPush,
};

/// The simulations' focus lies toward what the camera looks at, and at most this far into the models.
const FOCUS_AHEAD: f32 = 30.0;

/// A scene in motion on a device. Change its public fields at any time.
pub struct World {
    /// Where it is seen from.
    pub camera: Camera,
    /// While this is set, `camera` follows a model's.
    pub mount: Option<Mount>,
    /// While this is set, `camera` follows the scene's keys and shots.
    pub is_directed: bool,
    /// What simulations that follow are kept around, such as the player; absent, what the camera looks at.
    pub focus: Option<ActorId>,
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
    /// The shading of water, and of materials that name none; absent, as the target says.
    pub shading: Option<Shading>,
    /// Its models.
    pub actors: Actors,
    /// Its lights, by name.
    pub lights: BTreeMap<String, Lamp>,
    /// How its lights are drawn.
    pub lighting: LightingSettings,
    /// The frames of its lights' functions.
    pub slides: Slides,
    /// Its capsule shadows.
    pub capsule_shadows: Option<CapsuleShadows>,
    /// Its baked light.
    pub baked: Option<Arc<BakedLight>>,
    /// The seconds in which what moves takes on 63% of a change in the baked light around it.
    pub probe_fade: f32,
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
    /// The files that `treatment`, `decals`, `shaders`, `cubes` and skins name. It reads what it lacks.
    pub supplies: Supplies,
    /// How characters can be lit, by name. With none, the world lights them.
    pub rigs: BTreeMap<String, CharacterRig>,
    /// Which rig characters start with, and which the script pushes.
    pub characters: CharacterLighting,
    /// Where it looks otherwise.
    pub volumes: BTreeMap<String, LevelVolume>,
    /// What [`take_events`](Self::take_events) tells of.
    pub events: BTreeMap<String, Event>,
    /// Its simulations.
    pub effects: Effects,
    /// What can break.
    pub destruction: Destruction,
    bake: Option<Arc<Bake>>,
    wardrobe: Wardrobe,
    renderer: Renderer,
    uploads: Uploads,
    indices: instances::Indices,
    script: Script,
    /// An environment that is to replace the one on the device.
    unfiltered: Option<(EnvironmentSettings, Option<Sun>)>,
    frame: u32,
    /// After [`advance`](Self::advance), the share of a step that it was given and has not yet taken.
    remainder: Option<f64>,
    /// Whether a seek brought it to this frame.
    is_sought: bool,
    warned: BTreeSet<String>,
    moods: Moods,
    /// While shaders are compiled ahead, the overrides that stand in for those of the moment.
    rehearsed: Option<Overrides>,
    /// The rigs that a game has pushed.
    pushed: Vec<RigPush>,
    /// Counts the cuts that no shot has made.
    cuts: u32,
    /// The first frame whose events have not been taken, and those that seeks have gone past since.
    announced: u32,
    skipped: Range<u32>,
}

impl World {
    /// Puts a scene on a device at frame 0, and compiles the shaders that it uses.
    ///
    /// # Errors
    /// `Gpu` if the device or its target lacks room or a feature, or a shader does not compile, and `Setting` if a setting is
    /// out of range.
    pub fn new(gpu: &mut Gpu, scene: &LoadedScene) -> Result<Self> {
        let mut world = sharing!(
            scene,
            Self {
                indices: Default::default(),
                probe_fade: scene.bake_settings.fade,
                moods: Moods::default(),
                rehearsed: None,
                pushed: Vec::new(),
                cuts: 0,
                announced: 0,
                skipped: 0..0,
                effects: Effects::default(),
                destruction: Destruction::of(scene.objects.clone(), scene.hits.clone()),
                wardrobe: Wardrobe::default(),
                renderer: Renderer::new(gpu, &scene.environment)?,
                uploads: Uploads::default(),
                unfiltered: None,
                frame: 0,
                remainder: None,
                is_sought: false,
                warned: BTreeSet::new(),
            }
        );
        world.actors.place();
        let filled = scene
            .doorways
            .iter()
            .try_for_each(|own| own.open(gpu, scene.size, &mut world.actors))
            .and_then(|()| world.set_ocean_reflection(gpu, scene.media.coast.reflection.as_ref()))
            .and_then(|()| world.upload(gpu))
            .and_then(|()| world.with_moment(|own, now| own.fill(gpu, &scene.effects, &scene.media, now)));
        match filled
            .and_then(|()| world.float(gpu))
            .and_then(|()| world.effects.start_cloth(&mut world.actors, &[]))
            .and_then(|()| world.rehearse(gpu))
        {
            Ok(()) => {
                world.actors.settle();
                world.cut();
                // Fitting them would otherwise hold up the first step.
                world.bodies(|_| true);
                Ok(world)
            }
            Err(error) => {
                world.destroy(gpu);
                Err(error)
            }
        }
    }

    /// The number of steps taken.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// What has gone wrong while it ran, such as a full pool, and has not been taken before.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let all = self.effects.geometry.iter().flat_map(|geometry| geometry.warnings());
        all.filter(|warning| self.warned.insert(warning.clone())).collect()
    }

    /// Replaces the environment.
    ///
    /// # Errors
    /// `Gpu` if the device has no room for its textures.
    pub fn set_environment(&mut self, gpu: &mut Gpu, environment: &Environment) -> Result<()> {
        Ok(self.renderer.set_environment(gpu, environment)?)
    }

    /// Has the ocean mirror another environment than the one that lights it, or no longer.
    ///
    /// # Errors
    /// `Gpu` if the device has no room for the map.
    pub fn set_ocean_reflection(&mut self, gpu: &mut Gpu, map: Option<&Environment>) -> Result<()> {
        Ok(self.renderer.set_ocean_reflection(gpu, map)?)
    }

    /// Puts a state that `effects.cloth` gave on an actor as it now stands, as at a cut.
    ///
    /// # Errors
    /// `Misuse` if the actor has been removed, and `Setting` if the state does not fit its cloth or any actor's attire is at
    /// fault.
    pub fn apply_cloth(&mut self, id: ActorId, state: &ClothState) -> Result<()> {
        self.actors.get(id)?;
        self.effects.start_cloth(&mut self.actors, &[(id, state)])
    }

    /// Moves animation and simulations on by 1/60 s. Whatever has moved since the last step disturbs them.
    ///
    /// # Errors
    /// `Setting` if keys cannot be followed, or an actor's attire or shape does not suit a simulation, and `Gpu` if the
    /// device fails or has no room.
    pub fn step(&mut self, gpu: &mut Gpu) -> Result<()> {
        let (time, Effects { wind, ocean, .. }) = (self.time(0.0), &self.effects);
        self.sky.iter_mut().for_each(|own| own.catch_up(time, wind.as_ref(), ocean.as_ref()));
        self.actors.step();
        self.follow_keys(gpu, self.frame + 1)?;
        self.float(gpu)?;
        self.actors.place();
        self.effects.step_cloth(&mut self.actors)?;
        self.upload(gpu)?;
        self.step_destruction()?;
        let is_cut = self.is_directed && self.script.cues.cuts_within(self.time(0.0), self.time(-1.0));
        self.effects.snow.iter_mut().filter(|own| is_cut && own.settings().clear_at_cuts).for_each(Snow::clear);
        self.with_moment(|effects, now| effects.step(gpu, now))?;
        self.wardrobe.step(gpu, &self.actors, &self.effects)?;
        self.follow_probes(is_cut);
        self.actors.settle();
        (self.frame, self.is_sought) = (self.frame + 1, false);
        self.remainder = None;
        Ok(())
    }

    /// Lets some seconds pass, at any display rate: takes the whole steps that fit, and returns their number. Until the
    /// next [`step`](Self::step), pictures show the moment one step before the time reached, between the last two.
    ///
    /// # Errors
    /// `Setting` if `seconds` is not from 0 to 3600, and those of [`step`](Self::step).
    pub fn advance(&mut self, gpu: &mut Gpu, seconds: f64) -> Result<u32> {
        self.advance_with(gpu, seconds, Self::step)
    }

    /// Lets some seconds pass as [`advance`](Self::advance) does, but has `play` take each step. That runs a game's own rules
    /// and calls [`step`](Self::step) once, so the rules keep a fixed rate while motion is smooth at any other.
    ///
    /// # Errors
    /// `Setting` if `seconds` is not from 0 to 3600, and those of `play`.
    pub fn advance_with(
        &mut self,
        gpu: &mut Gpu,
        seconds: f64,
        mut play: impl FnMut(&mut Self, &mut Gpu) -> Result<()>,
    ) -> Result<u32> {
        diptych_assets::setting::within("seconds", seconds, 0.0..=3600.0)?;
        let owed = self.remainder.unwrap_or(0.0) + seconds * f64::from(STEPS_PER_SECOND);
        // Sixtieths that went through an `f32` still make whole steps.
        let steps = (owed + 1e-5) as u32;
        for left in (0..steps).rev() {
            if left == 0 {
                self.actors.remember();
            }
            play(self, gpu)?;
        }
        if steps == 0 && self.remainder.is_none() {
            self.actors.remember();
            self.script.cues.settle();
        }
        self.remainder = Some((owed - f64::from(steps)).max(0.0));
        Ok(steps)
    }

    /// Draws the current frame. The texture is the caller's until the device's next frame begins. Unless a seek led here, it
    /// does not wait for mip levels.
    ///
    /// # Errors
    /// `Setting` if a public field is out of range, names nothing or names a file that cannot be read, `Misuse` if the actor
    /// of a mounted camera has been removed, and `Gpu` if the device fails or has no room.
    pub fn draw(&mut self, gpu: &mut Gpu, output: Output) -> Result<Texture> {
        let is_hurried = !self.is_sought;
        self.with_scene(gpu, |renderer, gpu, scene, size| {
            renderer.draw(gpu, &Scene { is_hurried, ..*scene }, size, output)
        })
    }

    fn draw_in_full(&mut self, gpu: &mut Gpu, output: Output) -> Result<Texture> {
        self.with_scene(gpu, |renderer, gpu, scene, size| renderer.draw(gpu, scene, size, output))
    }

    /// Draws how the current frame is built, in place of its light. The texture is the caller's until the device's next frame
    /// begins.
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw).
    pub fn diagnose(&mut self, gpu: &mut Gpu, diagnostic: Diagnostic, output: Output) -> Result<Texture> {
        self.with_scene(gpu, |renderer, gpu, scene, size| renderer.diagnose(gpu, scene, size, diagnostic, output))
    }

    /// Draws the current frame for a display, and waits for it.
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw), and `Gpu` if the picture cannot be read back.
    pub fn picture(&mut self, gpu: &mut Gpu) -> Result<Image> {
        let texture = self.draw_in_full(gpu, Output::Display)?;
        Ok(Image { size: self.size, pixels: gpu.read_texture(texture)?.as_chunks().0.to_vec() })
    }

    /// Draws the current frame as exposed linear light, `[y, x, 4]`, and waits for it.
    ///
    /// # Errors
    /// Those of [`draw`](Self::draw), and `Gpu` if the picture cannot be read back.
    pub fn linear_picture(&mut self, gpu: &mut Gpu) -> Result<Field> {
        let texture = self.draw_in_full(gpu, Output::Linear)?;
        Ok(Field { shape: vec![self.size.y as usize, self.size.x as usize, 4], values: gpu.read_floats(texture)? })
    }

    /// Frees all that it holds on the device. Dropping the device does so too.
    pub fn destroy(self, gpu: &mut Gpu) {
        self.effects.destroy(gpu);
        self.wardrobe.destroy(gpu);
        self.renderer.destroy(gpu);
    }

    fn float(&mut self, gpu: &mut Gpu) -> Result<()> {
        let Effects { ocean, floats, soundings, .. } = &mut self.effects;
        ocean.iter_mut().try_for_each(|own| crate::floats::float(gpu, own, floats, &mut self.actors, soundings))
    }

    fn step_destruction(&mut self) -> Result<()> {
        if !self.destruction.is_empty() {
            let (eye, movers) =
                (self.camera_at(0.0).unwrap_or(self.camera).position, self.bodies(|id| !self.destruction.holds(id)));
            self.destruction.step(&mut self.actors, &mut self.effects, &movers, eye)?;
            self.actors.place();
        }
        self.destruction.steps = self.frame + 1;
        Ok(())
    }

    fn upload(&mut self, gpu: &mut Gpu) -> Result<()> {
        let texture_size = self.texture_size.unwrap_or(u32::MAX).min(self.quality.longest_side());
        let style = Style { texture_size, shading: self.shading(gpu), streams: self.streaming.is_some() };
        self.destruction.equip(gpu, &self.actors, &mut self.effects)?;
        let others = self
            .effects
            .swarms(false)
            .chain(self.actors.lands())
            .map(|own| (own.name, own.model))
            .chain(self.destruction.models());
        self.uploads.update(gpu, &mut self.renderer, &self.actors, others, style)?;
        self.wardrobe.update(gpu, &self.actors, &self.uploads, &self.effects)
    }

    /// The actors must be placed.
    fn with_moment(&mut self, act: impl FnOnce(&mut Effects, &Moment) -> Result<()>) -> Result<()> {
        // A mount that is gone is reported when a picture is drawn.
        let camera = self.camera_at(0.0).unwrap_or(self.camera);
        let subject = Some(self.script.stage.subject).filter(|own| !own.is_empty());
        let reach = FOCUS_AHEAD + subject.map_or(0.0, |own| own.distance(camera.position));
        let ahead = camera.position + (camera.look_at - camera.position).clamp_length_max(reach.max(FOCUS_AHEAD));
        let followed =
            self.focus.and_then(|own| self.actors.get(own).ok()).map(|own| Vec3::from(own.origin.translation));
        let focus = followed
            .filter(|own| own.is_finite())
            .unwrap_or(ahead)
            .clamp(Vec3::splat(-MAX_DISTANCE), Vec3::splat(MAX_DISTANCE));
        let [bodies, props] = [false, true].map(|is_prop| self.bodies(|id| self.destruction.is_prop(id) == is_prop));
        let (eye, colliders) = (camera.position, &self.destruction.colliders());
        act(&mut self.effects, &Moment { actors: &self.actors, focus, eye, bodies: &bodies, props: &props, colliders })
    }

    /// A share of a step before this frame.
    fn camera_at(&self, back: f64) -> Result<Camera> {
        match self.mount {
            _ if self.is_directed => self.script.cues.camera(self.time(back), back as f32, &self.actors),
            Some(mount) => mount.camera(&self.actors),
            None => Ok(self.camera),
        }
    }

    fn time(&self, back: f64) -> f64 {
        (f64::from(self.frame) - back) / f64::from(STEPS_PER_SECOND)
    }

    /// None, if no simulation would feel them. Those of frame 0 are wanted before there is any.
    fn bodies(&self, is_wanted: impl Fn(ActorId) -> bool) -> Scratch<Body> {
        let mut bodies = Scratch::default();
        if self.frame == 0 || self.effects.is_tangible() {
            self.actors
                .iter()
                .filter(|own| is_wanted(own.0))
                .for_each(|(_, actor)| self.uploads.add_bodies(actor, &mut bodies));
        }
        bodies
    }

    fn shading(&self, gpu: &Gpu) -> Shading {
        self.shading.unwrap_or(if gpu.target().simple_shading { Shading::Simple } else { Shading::Physical })
    }
}
