//! Hands the renderer all that a world shows at one moment.

use diptych_assets::{Checked, Scratch, SettingError};
use diptych_hal::Gpu;
use diptych_renderer::{CapsuleLook, Renderer, Scene};
use diptych_sims::STEP;
use glam::UVec2;

use super::World;
use super::instances::instances;
use crate::characters::Gaffer;
use crate::lighting::{lights_at, require_slides};
use crate::mood::{Implied, Layers, MoodOf, volumes_at};
use crate::{Overrides, Result, Shot};

impl World {
    /// Those of volumes and shots that change anything.
    pub(super) fn overrides(&self) -> impl Iterator<Item = &Overrides> {
        let all = self.volumes.values().map(|own| &own.set).chain(self.script.cues.shots().map(|own| &own.set));
        all.filter(|own| !own.0.is_empty())
    }

    fn require_supplies(&mut self) -> Result<(), SettingError> {
        self.volumes.check("volumes").and(self.characters.check("characters"))?;
        self.supplies.require_treatment(&self.treatment)?;
        self.supplies.require_decals(&self.decals)?;
        self.supplies.require_shaders(&self.shaders)?;
        self.supplies.require_cubes(&self.cubes)?;
        self.actors.iter().filter_map(|own| own.1.skin()).try_for_each(|own| self.supplies.require_skin(own))
    }

    pub(super) fn with_scene<T>(
        &mut self,
        gpu: &mut Gpu,
        act: impl FnOnce(&mut Renderer, &mut Gpu, &Scene, UVec2) -> Result<T, diptych_renderer::Error>,
    ) -> Result<T> {
        self.upload(gpu)?;
        self.filter_environment(gpu)?;
        self.actors.place();
        let back = self.remainder.filter(|_| self.frame > 0).map_or(0.0, |remainder| 1.0 - remainder);
        if back > 0.0 {
            self.actors.go_back(back as f32);
        }
        self.actors.place_portals(|own| self.uploads.bounds(own));
        self.camera = self.camera_at(back)?;
        self.lighting.validate().map_err(|error| error.under(&["lighting"]))?;
        require_slides(&mut self.slides, &self.lights, self.sun.as_ref(), &self.lighting)?;
        self.require_supplies()?;
        let (time, shading) = (self.time(back), self.shading(gpu));
        let shots: Scratch<_, (&'static Shot, f32)> =
            self.script.cues.shots_at(time).filter(|_| self.is_directed).collect();
        let mut layers: Layers =
            volumes_at(&self.volumes, self.camera.position).iter().map(|own| (&own.0.set, own.1, false)).collect();
        layers.extend(shots.iter().map(|own| (&own.0.set, own.1, true)));
        if let Some(own) = &self.rehearsed {
            layers.splice(.., [(own, 1.0, false)]);
        }
        let base =
            MoodOf { post: &self.post, sun: self.sun.as_ref(), lighting: &self.lighting, treatment: &self.treatment };
        let implied = Implied { sun: self.renderer.own_sun(), distance: self.camera.distance() };
        let MoodOf { post, sun, lighting, treatment } = self.moods.of(base, &layers, implied)?;
        let lights = lights_at(time, &self.lights, &self.actors, lighting, &self.slides)?;
        let Self { ref rigs, ref characters, ref pushed, ref volumes, ref camera, .. } = *self;
        let gaffer = Gaffer { rigs, lighting: characters, pushed, volumes, shots: &shots, camera, time };
        let characters = gaffer.characters(&self.actors, &self.uploads)?;
        let in_shot = |own| {
            shots
                .iter()
                .fold(own, |look: CapsuleLook, (shot, share)| look.mixed(&shot.capsule_shadows.unwrap_or(own), *share))
        };
        let capsules = self
            .capsule_shadows
            .as_ref()
            .map(|own| own.bodies(&self.actors, &self.uploads, self.camera.position, in_shot));
        self.destruction.pose(back as f32 * STEP);
        let mut extras = self.destruction.extras(&self.actors, &self.effects, back as f32 * STEP);
        extras.extend(self.effects.swarms(sun.is_some_and(|own| own.stage.is_some())));
        extras.extend(self.actors.lands());
        let instances = instances(
            (&self.actors, &characters),
            &extras,
            |id| self.destruction.stands_in_for(id),
            &self.uploads,
            &self.wardrobe,
            &self.camera,
            &mut self.indices,
        );
        let scene = Scene {
            camera: &self.camera,
            instances: &instances,
            sun,
            sky: self.sky.as_ref(),
            lights: &lights,
            lighting,
            slides: &self.slides,
            baked: self.baked.as_ref(),
            capsules: capsules.as_ref().map_or(&[], |own| own),
            waters: &self.effects.waters,
            ocean: self.effects.ocean.as_ref(),
            puddles: self.effects.puddles.as_ref(),
            snow: self.effects.snow.as_ref(),
            fog: self.effects.fog.as_ref(),
            showers: &self.effects.showers,
            surroundings: self.effects.surroundings(),
            fire: self.effects.fire.as_ref(),
            grass: self.effects.grass.as_ref(),
            shading,
            post,
            treatment,
            decals: &self.decals,
            shaders: &self.shaders,
            cubes: &self.cubes,
            supplies: &self.supplies,
            take: (self.cuts << 16).wrapping_add(if self.is_directed { self.script.cues.take(time) } else { 0 }),
            render_scale: self.render_scale,
            quality: self.quality,
            culling: self.culling,
            detail: self.detail,
            streaming: self.streaming,
            is_hurried: false,
            lag: back as f32 * STEP,
            time,
            stands_alone: self.is_sought,
            _more: (),
        };
        Ok(act(&mut self.renderer, gpu, &scene, self.size)?)
    }
}
