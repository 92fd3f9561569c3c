//! Changes a world's numeric settings while it runs.

use std::collections::BTreeMap;

use diptych_assets::SettingError;
use diptych_hal::Gpu;
use diptych_renderer::{Environment, EnvironmentSettings, SkyStyle, Skyscape, Sun};
use diptych_sims::STEPS_PER_SECOND;

use super::World;
use crate::scene::Rigged;
use crate::script::{Script, Timeline};
use crate::{Error, Result, SceneSettings};

macro_rules! carry {
    ($own:expr, $old:ident, $new:ident: $($field:ident),+) => {
        $(if $old.$field != $new.$field { $own.$field.clone_from(&$new.$field); })+
    };
}

impl World {
    /// Takes over the numbers, keys and shots of a changed copy of its scene's settings, and runs on. Models and
    /// simulations are matched by name; none is added or removed. Lights are, so that another scenario's settings do too.
    ///
    /// # Errors
    /// `Setting` if a setting or a key is out of range, names nothing or cannot change while it runs, and `Gpu` if the device
    /// has no room. What was taken over before the error stays.
    pub fn retune(&mut self, gpu: &mut Gpu, settings: &SceneSettings) -> Result<()> {
        let (timeline, time) = (Timeline::of(settings)?, f64::from(self.frame) / f64::from(STEPS_PER_SECOND));
        self.carry_over(gpu, &self.script.timeline.at(time, true)?, &timeline.at(time, true)?)?;
        self.script = Script::new(self.script.stage.clone(), timeline, time, self.script.cues.clone())?;
        self.script.cues.settle();
        Ok(())
    }

    pub(super) fn follow_keys(&mut self, gpu: &mut Gpu, frame: u32) -> Result<()> {
        let time = f64::from(frame) / f64::from(STEPS_PER_SECOND);
        let followed = match self.script.timeline.changes_more_than_camera(self.script.time, time) {
            true => self.script.timeline.at(time, false).map_err(Error::from).and_then(|new| {
                self.carry_over(gpu, &self.script.current.clone(), &new).map(|()| self.script.current = new)
            }),
            false => self.script.move_camera(&mut self.actors, time),
        };
        followed.map(|()| self.script.time = time).map_err(|error| match error {
            Error::Setting(error) => {
                SettingError::new("keys", format_args!("cannot be followed: at frame {frame}, {error}")).into()
            }
            other => other,
        })
    }

    /// Only what differs is touched, so a game's own changes to the rest stay.
    fn carry_over(&mut self, gpu: &mut Gpu, old: &SceneSettings, new: &SceneSettings) -> Result<()> {
        self.script.retune(&mut self.actors, old, new)?;
        carry!(self, old, new: size, render_scale, quality, texture_size, culling, detail, streaming, shading);
        carry!(self, old, new: capsule_shadows, shaders, cubes, characters, volumes, events);
        self.carry_looks(old, new);
        let (then, now) = (old.rigged(), new.rigged());
        match (&mut self.sky, &now.sky) {
            _ if then.sky == now.sky => {}
            (Some(sky), Some(settings)) => sky.settings.clone_from(settings),
            (sky, settings) => {
                *sky = settings.clone().map(Skyscape::new).transpose().map_err(|error| error.under(&["sky"]))?
            }
        }
        if let Some(own) = new.bake.as_ref().filter(|_| old.bake != new.bake) {
            self.probe_fade = own.fade;
        }
        new.scenario.iter().filter(|_| old.scenario != new.scenario).try_for_each(|own| self.use_scenario(own))?;
        if old.camera != new.camera && !self.script.timeline.moves("camera") {
            self.camera = self.script.cues.first().camera;
        }
        carry_named(&mut self.decals, &old.decals, &new.decals);
        let subject = self.script.stage.subject;
        let [before, after] = [old, new].map(|own| own.effects(subject));
        self.effects.retune_outdoors(gpu, [&before, &after], &self.actors)?;
        self.effects.retune(gpu, &before, &after)?;
        if filtered(&then) != filtered(&now) || self.unfiltered.is_some() {
            self.unfiltered = Some((now.environment, now.sun));
        } else if old.environment != new.environment {
            self.renderer.adjust_environment(&new.environment)?;
        }
        Ok(())
    }

    pub(super) fn carry_looks(&mut self, old: &SceneSettings, new: &SceneSettings) {
        carry!(self, old, new: post, lighting, rigs);
        carry!(self.treatment, old, new: height_fog, volumetric_fog, after_light, grades, passes);
        carry_named(&mut self.lights, &old.lights, &new.lights);
        let [then, now] = [old, new].map(|own| own.rigged().sun);
        if then != now {
            self.sun = now;
        }
    }

    /// Filtering is slow, so it waits until something is drawn.
    pub(super) fn filter_environment(&mut self, gpu: &mut Gpu) -> Result<()> {
        let Some((settings, sun)) = self.unfiltered.take() else { return Ok(()) };
        self.set_environment(
            gpu,
            &Environment::new(&settings, sun.as_ref()).map_err(|error| error.under(&["environment"]))?,
        )
    }
}

/// What a game has added or removed stays so.
fn carry_named<T: Clone + PartialEq>(
    own: &mut BTreeMap<String, T>,
    old: &BTreeMap<String, T>,
    new: &BTreeMap<String, T>,
) {
    own.retain(|name, _| new.contains_key(name) || !old.contains_key(name));
    for (name, value) in new {
        match old.get(name) {
            None => _ = own.insert(name.clone(), value.clone()),
            Some(earlier) => {
                own.get_mut(name).filter(|_| earlier != value).into_iter().for_each(|own| own.clone_from(value))
            }
        }
    }
}

/// The settings that the environment's textures are made from.
fn filtered(settings: &Rigged) -> (EnvironmentSettings, Option<Sun>) {
    let environment = EnvironmentSettings {
        intensity: 1.0,
        background: Default::default(),
        haze: None,
        ..settings.environment.clone()
    };
    let is_hidden = settings.sky.as_ref().is_some_and(|own| own.style != Some(SkyStyle::Dome));
    let sun = settings.sun.as_ref().filter(|_| environment.map.is_none() && !is_hidden);
    (environment, sun.map(Sun::in_the_sky))
}
