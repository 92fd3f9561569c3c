//! The light that a sky gives, and that its layers take. It is worked out on the CPU.

use bytemuck::Zeroable;
use diptych_assets::generate::ramp;
use diptych_assets::{HdrImage, Light};
use diptych_hal::{Format, Gpu, Result, TextureDesc};
use glam::{Mat3, UVec2, Vec3};
use smallvec::smallvec;

use super::air::Air;
use super::daylight::{Daylight, Hour, TABLE};
use super::program::{Dome, Weather};
use super::settings::Sheet;
use super::{Layered, SkyPainter, SkyPlan, SkySettings, SkyStyle, style};
use crate::environment::{Ambience, GpuEnvironment, panorama};
use crate::{Scene, Sun, hdr};

const NIGHT_STOPS: f32 = 2.5;

/// The light of the sky under some sheets, each with its own light; that of the sun or the moon through them; and
/// the share of that which they leave.
fn under_sheets<'a>(
    daylight: &'a Daylight,
    air: &Air,
    overhead: impl Iterator<Item = (&'a Sheet, &'a Vec3)> + Clone + Sync,
) -> (impl Fn(Vec3) -> Vec3 + Sync, Light, f32) {
    let openness = overhead.clone().map(|(own, _)| own.openness()).product();
    let seen = move |direction: Vec3| {
        let clear = daylight.sky(direction);
        let clouded = overhead.clone().fold(clear, |sky, (own, &light)| own.veiled(sky, light, daylight.ambient));
        clear.lerp(clouded, ramp(0.0, 0.15, direction.y))
    };
    (seen, daylight.lamp(air, openness), openness)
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
    let (seen, lamp, _) = under_sheets(&daylight, &air, sheets.iter().zip(&lights));
    Some((HdrImage::from_fn(size, |at| seen(panorama::direction(size, at)) * hour.scale), lamp))
}

/// The stops by which automatic exposure is kept down, or it would make night look like day.
pub(crate) fn dusk(scene: &Scene, around: &GpuEnvironment) -> f32 {
    let lit = scene
        .sky
        .map(|own| (&own.settings, style(&own.settings, around.is_photograph)))
        .filter(|own| own.1 != SkyStyle::Dome);
    lit.map_or(0.0, |(settings, style)| {
        NIGHT_STOPS * ramp(0.05, -0.2, Hour::new(settings, style, scene.time, scene.sun).toward_sun.y)
    })
}

impl SkyPainter {
    /// Returns the light on each sheet.
    pub(super) fn light_by_hour(
        &mut self,
        gpu: &mut Gpu,
        plan: &mut SkyPlan,
        (scene, settings): (&Scene, &SkySettings),
        sheets: &[Sheet],
        around: &GpuEnvironment,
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
        let (seen, lamp, openness) = under_sheets(daylight, air, overhead());
        plan.openness = openness;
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
}

impl SkyPlan {
    /// Returns the light on each sheet, in the units of the environment's textures.
    pub(super) fn light_by_environment(&mut self, ambience: &Ambience, scene: &Scene, sheets: usize) -> Layered<Vec3> {
        let (sun, scale) = (ambience.sun(scene.sun), ambience.scale.max(1e-20));
        self.dome.weather.toward = sun.map_or(Vec3::Y, |own| -own.direction);
        self.dome.weather.ambient = (ambience.harmonics.0[0] + ambience.harmonics.0[2]).max(Vec3::ZERO) / scale;
        self.dome.radius_squared = 1.0;
        smallvec![sun.map_or(Vec3::ZERO, |own| own.color.0 * own.intensity / scale); sheets]
    }
}
