//! A sky that takes over from the environment: the time of day, and layers of cloud.

mod air;
mod cubes;
mod daylight;
mod layers;
mod noise;
mod settings;
mod skyscape;
mod toon;

use std::sync::Arc;

use air::Air;
use bytemuck::Zeroable;
use cubes::Cubes;
use daylight::{Daylight, Hour, TABLE};
use diptych_assets::generate::ramp;
use diptych_assets::{Field, HdrImage, Light, Scratch};
use diptych_hal::{
    Blend, Compare, Format, Frame, Gpu, Pipeline, PipelineDesc, Result, Sampler, Texture, TextureDesc, Wrap, block,
    shader_file,
};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use layers::{Layer, wrapped};
use settings::Sheet;
pub use settings::{CloudLayer, SkySettings, SkyStyle};
pub use skyscape::{Drift, Skyscape};
use smallvec::{SmallVec, smallvec};

use crate::canvas::Canvas;
use crate::environment::{Ambience, Horizon, Surroundings, panorama};
use crate::shaders::{Variants, shader};
use crate::{Scene, Sun, hdr};

const NIGHT_STOPS: f32 = 2.5;
const BREEZE: Vec2 = Vec2::new(9.0, 3.0);

block! {
    struct Weather { toward: Vec3, flow_scale: f32, ambient: Vec3, _before_offset: f32, flow_offset: Vec2, _padding: Vec2 }
}

block! {
    struct Dome {
        weather: Weather,
        disc: Vec3,
        radius_squared: f32,
        sunward: Vec2,
        stars: f32,
        _before_heavens: f32,
        heavens: [Vec4; 3],
        layers: [Layer; 3],
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Look {
    style: SkyStyle,
    layers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    /// Whether there are stars.
    Background(Look, bool),
    Face(Look),
    /// Layers over what lies beyond them.
    Veil(Look),
    Blur,
}

impl Job {
    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let face = PipelineDesc::new(&[hdr::format(gpu.capabilities())]);
        let (Self::Background(Look { style, layers }, _)
        | Self::Face(Look { style, layers })
        | Self::Veil(Look { style, layers })) = self
        else {
            return gpu.create_pipeline(&shader(shader_file!("blur.wesl"), gpu.capabilities()), &face);
        };
        let is_face = matches!(self, Self::Face(_));
        let flags = [
            ("FACE", is_face),
            ("VEIL", matches!(self, Self::Veil(_))),
            ("STARS", matches!(self, Self::Background(_, true))),
            ("PHOTO", style == SkyStyle::Dome),
            ("TOON", style == SkyStyle::Toon),
            ("ONE", layers >= 1),
            ("TWO", layers >= 2),
            ("THREE", layers >= 3),
        ];
        let root = shader(shader_file!("dome.wesl"), gpu.capabilities()).imports([shader_file!("layers.wesl")]);
        let root = flags
            .into_iter()
            .fold(root.block::<Dome>().block::<Weather>().block::<Layer>(), |own, (flag, on)| own.flag(flag, on));
        let behind = PipelineDesc::new(&[Format::Rgba16f]).depth(Compare::GreaterEqual, false);
        let over = PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) };
        gpu.create_pipeline(
            &root,
            if is_face {
                &face
            } else if matches!(self, Self::Veil(_)) {
                &over
            } else {
                &behind
            },
        )
    }
}

/// One frame's sky.
pub(crate) struct SkyPlan {
    look: Look,
    dome: Dome,
    is_above_layer: bool,
    /// Its light, unless that is the environment's own.
    pub ambience: Option<Ambience>,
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

/// The light of the sky under some sheets, each with its own light; and that of the sun or the moon through them.
fn under_sheets<'a>(
    daylight: &'a Daylight,
    air: &Air,
    overhead: impl Iterator<Item = (&'a Sheet, &'a Vec3)> + Clone + Sync,
) -> (impl Fn(Vec3) -> Vec3 + Sync, Light) {
    let lamp = daylight.lamp(air, overhead.clone().map(|(own, _)| own.openness()).product());
    let seen = move |direction: Vec3| {
        let clear = daylight.sky(direction);
        let clouded = overhead.clone().fold(clear, |sky, (own, &light)| own.veiled(sky, light, daylight.ambient));
        clear.lerp(clouded, ramp(0.0, 0.15, direction.y))
    };
    (seen, lamp)
}

/// Its panorama from the ground, and its sun or moon. `None` if its light is the environment's.
pub(crate) fn light_at_start(
    settings: &SkySettings,
    is_photograph: bool,
    sun: Option<&Sun>,
    size: UVec2,
) -> Option<(HdrImage, Light)> {
    let style = Some(style(settings, is_photograph)).filter(|&own| own != SkyStyle::Dome)?;
    let (hour, air) = (Hour::new(settings, style, 0.0, sun), Air::new(settings.turbidity));
    let (daylight, mut sheets) = (Daylight::new(hour, &air), Vec::from_iter(settings.sheets(style)));
    sheets.sort_by(|a, b| b.altitude.total_cmp(&a.altitude));
    let lights = Vec::from_iter(sheets.iter().map(|own| daylight.light(&air, own.altitude)));
    let (seen, lamp) = under_sheets(&daylight, &air, sheets.iter().zip(&lights));
    Some((HdrImage::from_fn(size, |at| seen(panorama::direction(size, at)) * hour.scale), lamp))
}

/// The stops by which automatic exposure is kept down, or it would make night look like day.
pub(crate) fn dusk(scene: &Scene, around: &Surroundings) -> f32 {
    let lit = scene
        .sky
        .map(|own| (&own.settings, style(&own.settings, around.is_photograph)))
        .filter(|own| own.1 != SkyStyle::Dome);
    lit.map_or(0.0, |(settings, style)| {
        NIGHT_STOPS * ramp(0.05, -0.2, Hour::new(settings, style, scene.time, scene.sun).toward_sun.y)
    })
}

impl SkyPainter {
    /// `None` if the scene's sky adds nothing to its environment.
    pub fn plan(&mut self, gpu: &mut Gpu, scene: &Scene, around: &Surroundings) -> Result<Option<SkyPlan>> {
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
            ambience: None,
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

    /// Returns the light on each sheet.
    fn light_by_hour(
        &mut self,
        gpu: &mut Gpu,
        plan: &mut SkyPlan,
        (scene, settings): (&Scene, &SkySettings),
        sheets: &[Sheet],
        around: &Surroundings,
    ) -> Result<Layered<Vec3>> {
        let hour = Hour::new(settings, plan.look.style, scene.time, scene.sun);
        self.air.take_if(|own| own.turbidity != settings.turbidity);
        let air = &*self.air.get_or_insert_with(|| Air::new(settings.turbidity));
        let table = match self.table {
            Some(table) => table,
            None => *self.table.insert(gpu.create_texture("sky", TextureDesc::new(Format::Rgba16f, TABLE))?),
        };
        let daylight = match self.daylight.take().filter(|own| own.hour == hour) {
            Some(known) => known,
            None => {
                let fresh = Daylight::new(hour, air);
                gpu.write_texture(table, 0, &hdr::texels(&fresh.table.pixels, Format::Rgba16f))?;
                fresh
            }
        };
        let daylight = &*self.daylight.insert(daylight);

        let lights: Layered<_> = sheets.iter().map(|own| daylight.light(air, own.altitude)).collect();
        let height = scene.camera.position.y;
        let overhead = || sheets.iter().zip(&lights).filter(move |(own, _)| own.altitude > height);
        let (seen, lamp) = under_sheets(daylight, air, overhead());
        let above: Layered<_> = overhead().map(|own| *own.0).collect();
        self.ambience.take_if(|own| (own.0, &own.1) != (hour, &above));
        let (.., ambience) =
            self.ambience.get_or_insert_with(|| (hour, above, Ambience::of_sky(seen, hour.scale, lamp)));
        plan.ambience = Some(around.adopt(ambience));

        let (is_toon, heavens) =
            (plan.look.style == SkyStyle::Toon, Mat3::from_quat(settings.heavens(scene.time).inverse()));
        let (radius, brightness) =
            if is_toon { (0.035, 0.7) } else { (0.008, if hour.is_night() { 9.0 } else { 30.0 }) };
        plan.dome = Dome {
            weather: Weather { toward: hour.toward_light(), ambient: daylight.ambient, ..Weather::zeroed() },
            disc: daylight.light(air, 60.0) * brightness,
            radius_squared: radius * radius,
            sunward: daylight.sunward(),
            stars: 50.0 * daylight.ambient.z.min(0.03) * ramp(-0.06, -0.2, hour.toward_sun.y),
            heavens: [heavens.x_axis, heavens.y_axis, heavens.z_axis].map(|own| own.extend(0.0)),
            ..plan.dome
        };
        Ok(lights)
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
    pub fn draw(&mut self, frame: &mut Frame, &SkyPlan { look, dome, .. }: &SkyPlan, around: &Surroundings) -> Horizon {
        let (own, tiling) = (around.horizon(), Sampler { wrap: [Wrap::Repeat; 2], ..Sampler::LINEAR });
        let [table, sampler] = match look.style {
            SkyStyle::Dome => [own.resources[0], own.resources[1]],
            _ => [self.table.into(), Sampler::LINEAR.into()],
        };
        let flow = self.flow.as_ref().map(|own| own.1);
        let resources = [frame.uniforms(&dome).into(), table, sampler, tiling.into(), self.vapour.into(), flow.into()];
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

impl SkyPlan {
    /// Returns the light on each sheet, in the units of the environment's textures.
    fn light_by_environment(&mut self, ambience: &Ambience, scene: &Scene, sheets: usize) -> Layered<Vec3> {
        let (sun, scale) = (ambience.sun(scene.sun), ambience.scale.max(1e-20));
        self.dome.weather.toward = sun.map_or(Vec3::Y, |own| -own.direction);
        self.dome.weather.ambient = (ambience.harmonics.0[0] + ambience.harmonics.0[2]).max(Vec3::ZERO) / scale;
        self.dome.radius_squared = 1.0;
        smallvec![sun.map_or(Vec3::ZERO, |own| own.color.0 * own.intensity / scale); sheets]
    }
}
