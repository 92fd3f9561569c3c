//! A sky that takes over from the environment: the time of day, and layers of cloud.

mod air;
mod cubes;
mod daylight;
mod layers;
mod light;
mod noise;
mod program;
mod settings;
mod shadow;
mod skyscape;
mod toon;

use std::sync::Arc;

use air::Air;
use bytemuck::Zeroable;
use cubes::Cubes;
use daylight::{Daylight, Hour};
use diptych_assets::{Field, Scratch};
use diptych_hal::{Frame, Gpu, Load, Resource, Result, Sampler, Texture, Wrap};
use glam::{Vec2, Vec3Swizzles};
use layers::wrapped;
pub(crate) use light::{dusk, light_at_start};
use program::{Dome, Job, Look};
use settings::Sheet;
pub use settings::{CloudLayer, SkySettings, SkyStyle};
use shadow::CloudShadow;
pub use skyscape::{Drift, Skyscape};
use smallvec::SmallVec;

use crate::Scene;
use crate::canvas::Canvas;
use crate::environment::{Ambience, GpuEnvironment, Horizon};
use crate::shaders::Variants;

const BREEZE: Vec2 = Vec2::new(9.0, 3.0);

/// One frame's sky.
pub(crate) struct SkyPlan {
    look: Look,
    dome: Dome,
    is_above_layer: bool,
    /// What the layers have left of the sun in `ambience`.
    openness: f32,
    /// Its light, unless that is the environment's own.
    pub ambience: Option<Ambience>,
    pub shadow: Option<CloudShadow>,
}

/// One for each layer of cloud.
type Layered<T> = SmallVec<[T; 3]>;

/// Each part is made when a scene first needs it.
#[derive(Default)]
pub(crate) struct SkyPainter {
    pipelines: Variants<Job>,
    air: Option<Air>,
    daylight: Option<Daylight>,
    /// The light of an hour under some sheets.
    ambience: Option<(Hour, Layered<Sheet>, Ambience)>,
    table: Option<Texture>,
    vapour: Option<Texture>,
    flow: Option<(Option<Arc<Field>>, Texture)>,
    cubes: Option<Cubes>,
    /// What the cubes show, if the frame that drew them was submitted.
    shown: Option<(Look, Hour, Dome)>,
}

fn style(settings: &SkySettings, is_photograph: bool) -> SkyStyle {
    settings.style.unwrap_or(if is_photograph { SkyStyle::Dome } else { SkyStyle::Realistic })
}

impl SkyPainter {
    /// `None` if the scene's sky adds nothing to its environment.
    pub fn plan(&mut self, gpu: &mut Gpu, scene: &Scene, around: &GpuEnvironment) -> Result<Option<SkyPlan>> {
        let Some(sky @ Skyscape { settings, .. }) = scene.sky else { return Ok(None) };
        let style = style(settings, around.is_photograph);
        let (mut sheets, eye): (Layered<_>, _) = (settings.sheets(style).collect(), scene.camera.position);
        if style == SkyStyle::Dome && sheets.is_empty() {
            return Ok(None);
        }
        sheets.sort_by(|a, b| (b.altitude - eye.y).abs().total_cmp(&(a.altitude - eye.y).abs()));
        let mut plan = SkyPlan {
            look: Look { style, layers: sheets.len() },
            dome: Dome::zeroed(),
            is_above_layer: sheets.iter().any(|own| own.altitude < eye.y),
            openness: 1.0,
            ambience: None,
            shadow: None,
        };
        let lights = match style {
            SkyStyle::Dome => plan.light_by_environment(&around.ambience, scene, sheets.len()),
            _ => self.light_by_hour(gpu, &mut plan, (scene, settings), &sheets, around)?,
        };
        let wind = sky.wind(scene.surroundings.and_then(|own| own.wind), scene.ocean);
        let drift = sky.drift_at(scene.time, wind);
        for ((layer, sheet), light) in plan.dome.layers.iter_mut().zip(&sheets).zip(lights) {
            *layer = sheet.layer(eye, wind, drift, light);
        }
        if !sheets.is_empty() {
            plan.dome.weather.flow_scale = settings.flow_size.recip();
            plan.dome.weather.flow_offset = wrapped(eye.xz().as_dvec2() / f64::from(settings.flow_size));
            self.make_noise(gpu, sky)?;
        }
        plan.shadow = CloudShadow::new(scene, settings, &sheets, &plan, (wind, drift));
        if plan.shadow.is_some() {
            self.pipelines.require(Job::Shadow(plan.look), || Job::Shadow(plan.look).compile(gpu))?;
        }
        // Both are compiled at once, so that nightfall holds up no frame.
        let is_lit = style != SkyStyle::Dome;
        let jobs =
            [Job::Background(plan.look, false), Job::Background(plan.look, true), Job::Face(plan.look), Job::Blur];
        for job in jobs.into_iter().take(if is_lit { 4 } else { 1 }) {
            self.pipelines.require(job, || job.compile(gpu))?;
        }
        if plan.is_above_layer {
            self.pipelines.require(Job::Veil(plan.look), || Job::Veil(plan.look).compile(gpu))?;
        }
        if is_lit && self.cubes.as_ref().is_none_or(|own| own.side != settings.resolution) {
            self.cubes.take().into_iter().for_each(|own| own.destroy(gpu));
            (self.cubes, self.shown) = (Some(Cubes::new(gpu, settings.resolution)?), None);
        }
        Ok(Some(plan))
    }

    fn make_noise(&mut self, gpu: &mut Gpu, sky: &Skyscape) -> Result<()> {
        if self.vapour.is_none() {
            self.vapour = Some(noise::vapour(gpu)?);
        }
        let is_other = |(map, _): &mut (Option<Arc<Field>>, _)| {
            map.as_ref().map(Arc::as_ptr) != sky.flow_map.as_ref().map(Arc::as_ptr)
        };
        self.flow.take_if(is_other).into_iter().for_each(|(_, own)| gpu.destroy_texture(own));
        if self.flow.is_none() {
            (self.flow, self.shown) = (Some((sky.flow_map.clone(), noise::flow(gpu, sky.flow_map.as_deref())?)), None);
        }
        Ok(())
    }

    /// Brings its reflections up to date.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        &SkyPlan { look, dome, .. }: &SkyPlan,
        around: &GpuEnvironment,
    ) -> Horizon {
        let own = around.horizon();
        let [table, sampler] = match look.style {
            SkyStyle::Dome => [own.resources[0], own.resources[1]],
            _ => [self.table.into(), Sampler::LINEAR.into()],
        };
        let resources = self.with_noise([frame.uniforms(&dome).into(), table, sampler]);
        let background = *self.pipelines.get(&Job::Background(look, dome.stars > 0.0));
        let lit = self.cubes.as_ref().zip(self.daylight.as_ref()).filter(|_| look.style != SkyStyle::Dome);
        let Some((cubes, &Daylight { hour, .. })) = lit else { return Horizon { background, resources, ..own } };
        let is_shown = |own: (Look, Hour, Dome)| {
            (own.0, own.1) == (look, hour) && bytemuck::bytes_of(&own.2) == bytemuck::bytes_of(&dome)
        };
        if !self.shown.replace((look, hour, dome)).is_some_and(is_shown) {
            cubes.draw(frame, [Job::Face(look), Job::Blur].map(|job| *self.pipelines.get(&job)), &resources);
        }
        Horizon { reflections: cubes.reflections, background, resources }
    }

    fn with_noise(&self, [block, table, sampler]: [Resource; 3]) -> [Resource; 6] {
        let tiling = Sampler { wrap: [Wrap::Repeat; 2], ..Sampler::LINEAR };
        [block, table, sampler, tiling.into(), self.vapour.into(), self.flow.as_ref().map(|own| own.1).into()]
    }

    /// Draws the layers' shadow among the frames of light functions.
    pub fn overshadow(&self, frame: &mut Frame, plan: &SkyPlan, slides: Option<Texture>) {
        if let Some((shadow, slides)) = plan.shadow.as_ref().zip(slides) {
            let resources = self.with_noise([frame.uniforms(&shadow.overcast).into(), Resource::None, Resource::None]);
            let mut pass = frame.pass("sky.shadow").color(slides, Load::Keep);
            pass.pipeline(*self.pipelines.get(&Job::Shadow(plan.look))).viewport(shadow.room);
            pass.bind(1, &resources).draw(0..3, 0..1);
        }
    }

    /// To an eye that is above a layer, that hides the land and the sea.
    pub fn veil(&self, frame: &mut Frame, plan: &SkyPlan, canvas: &Canvas) {
        if plan.is_above_layer {
            let resources: Scratch<_> =
                canvas.lights.horizon.resources.into_iter().chain([canvas.depth.into()]).collect();
            let mut pass = canvas.aside(frame, "sky.veil", canvas.color);
            pass.pipeline(*self.pipelines.get(&Job::Veil(plan.look))).bind(1, &resources).draw(0..3, 0..1);
        }
    }

    /// After a frame that was refused.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
        self.cubes.into_iter().for_each(|own| own.destroy(gpu));
        [self.table, self.vapour, self.flow.map(|own| own.1)]
            .into_iter()
            .flatten()
            .for_each(|own| gpu.destroy_texture(own));
    }
}
