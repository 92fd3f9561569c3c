//! The light of one moment of the day. It is found on the CPU, so that every backend starts from the same texels.

use std::f32::consts::{PI, TAU};

use diptych_assets::generate::ramp;
use diptych_assets::{Color, HdrImage, luminance};
use glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

use super::air::Air;
use super::{SkySettings, SkyStyle, toon};
use crate::{Light, LightKind, Sun};

/// Round from the sun, and down from overhead. Texels crowd toward the sun and the horizon, as `dome.wesl` reads them.
pub const TABLE: UVec2 = UVec2::new(48, 96);
/// The sun's light above the air, at which an exposure of 0 stops suits the day.
pub const SUNLIGHT: f32 = 5.0;
/// A real moon is a hundred times fainter still.
const MOONLIGHT: Vec3 = vec3(1.6e-4, 2.3e-4, 3.6e-4);
/// By eye, the sky looks right at this many times the light that it has beside sunlit ground.
const SKY_GAIN: f32 = 1.7;
/// The sky is read no lower than this sine. Under that it darkens, which over flat ground would only look like a seam.
const HORIZON: f32 = 0.015;

impl SkySettings {
    /// The hour, so many seconds into a scene.
    fn hour_at(&self, time: f64) -> f32 {
        let passed = self.day_length.map_or(0.0, |length| 24.0 * time / f64::from(length));
        (f64::from(self.hour) + passed).rem_euclid(24.0) as f32
    }

    /// From axes in which the stars stand still, with y to the pole and the sun toward z, to the world's.
    pub(super) fn heavens(&self, time: f64) -> Quat {
        Quat::from_rotation_y((self.north - 180.0).to_radians())
            * Quat::from_rotation_x((self.latitude - 90.0).to_radians())
            * Quat::from_rotation_y((12.0 - self.hour_at(time)) * TAU / 24.0)
    }

    /// The unit vector toward the sun, so many seconds into a scene.
    pub fn toward_sun(&self, time: f64) -> Vec3 {
        let (sine, cosine) = (23.44f32.to_radians() * (TAU * (self.day - 80.5) / 365.25).sin()).sin_cos();
        self.heavens(time) * vec3(0.0, sine, cosine)
    }
}

/// All that the clear sky depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Hour {
    pub toward_sun: Vec3,
    /// What a scene's `sun` multiplies all by.
    pub scale: f32,
    tint: Vec3,
    is_toon: bool,
    turbidity: f32,
    adaptation: f32,
    ground: Vec3,
}

impl Hour {
    pub fn new(settings: &SkySettings, style: SkyStyle, time: f64, changes: Option<&Sun>) -> Self {
        let own = Light {
            direction: -settings.toward_sun(time),
            color: Color(Vec3::ONE),
            intensity: SUNLIGHT,
            ..Light::default()
        };
        let sun = changes.map_or(own, |changes| changes.applied_to(&own));
        Self {
            toward_sun: -sun.direction,
            scale: sun.intensity / SUNLIGHT,
            tint: sun.color.0,
            is_toon: style == SkyStyle::Toon,
            turbidity: settings.turbidity,
            adaptation: settings.adaptation,
            ground: settings.ground.0,
        }
    }

    /// Whether the full moon, which stands opposite the sun, has taken over from it.
    pub fn is_night(&self) -> bool {
        self.toward_sun.y < -0.08
    }

    /// The way to whichever of them shines.
    pub fn toward_light(&self) -> Vec3 {
        if self.is_night() { -self.toward_sun } else { self.toward_sun }
    }
}

/// A clear sky, before its hour's scale.
pub struct Daylight {
    pub hour: Hour,
    pub table: HdrImage,
    /// The mean light from above.
    pub ambient: Vec3,
    gain: f32,
}

impl Daylight {
    pub fn new(hour: Hour, air: &Air) -> Self {
        let sun = hour.toward_sun.y;
        let sine = |row: u32| {
            let up = 1.0 - 2.0 * row as f32 / (TABLE.y - 1) as f32;
            up * up.abs()
        };
        let rounds: Vec<_> =
            (0..TABLE.x).map(|column| 1.0 - 2.0 * (column as f32 / (TABLE.x - 1) as f32).powi(2)).collect();
        let row = |row: u32| {
            let (sine, scattered) = (sine(row), air.row(sine(row).hypot(HORIZON)));
            let light = move |&round: &f32| match hour.is_toon {
                true => toon::sky(sun, sine, round),
                false if sun < 0.0 => {
                    (scattered(sun, round) + scattered(-sun, -round) * MOONLIGHT) * SUNLIGHT * SKY_GAIN
                }
                false => scattered(sun, round) * SUNLIGHT * SKY_GAIN,
            };
            rounds.iter().map(light).collect::<Vec<_>>()
        };
        let above: Vec<_> = (0..TABLE.y / 2).into_par_iter().flat_map_iter(row).map(|own| own * hour.tint).collect();
        let mut own = Self { hour, table: HdrImage { size: TABLE, pixels: above }, ambient: Vec3::ZERO, gain: 1.0 };
        let spiral = (0..64).map(|index| {
            let (level, round) = (((index as f32 + 0.5) / 64.0).sqrt(), Vec2::from_angle(2.4 * index as f32));
            own.texel((1.0 - level * level).sqrt(), round.x)
        });
        own.ambient = spiral.sum::<Vec3>() / 64.0;
        if !hour.is_toon {
            // Over so long a way, far more of the sky's own blue is scattered in than the model counts. Without it, dusk is olive.
            let rows = (0..).zip(own.table.pixels.chunks_mut(TABLE.x as usize));
            rows.for_each(|(row, all)| {
                all.iter_mut().for_each(|pixel| *pixel += own.ambient * 0.55 * (-12.0 * sine(row)).exp())
            });
        }
        let direct = own.light(air, 0.0);
        if !hour.is_toon {
            let lit = luminance(
                own.ambient + own.light(air, 2000.0) * (0.6 + 0.4 * hour.toward_light().y.max(0.0)) / (2.0 * PI),
            );
            own.gain = (0.75 * luminance(hour.tint) / lit.max(1e-9)).max(1.0).powf(hour.adaptation);
        }
        let ground = hour.ground * (own.ambient + direct * hour.toward_light().y.max(0.0) / PI);
        let horizon = own.table.pixels[own.table.pixels.len() - TABLE.x as usize..].to_vec();
        for row in TABLE.y / 2..TABLE.y {
            let clear = 1.0 - (12.0 * sine(row)).exp();
            own.table.pixels.extend(horizon.iter().map(|own| own.lerp(ground, clear)));
        }
        own.table.pixels.iter_mut().chain([&mut own.ambient]).for_each(|pixel| *pixel *= own.gain);
        own
    }

    fn texel(&self, sine: f32, round: f32) -> Vec3 {
        let uv = Vec2::new((0.5 - 0.5 * round).max(0.0).sqrt(), 0.5 - 0.5 * sine.abs().sqrt().copysign(sine));
        let at = (uv * (TABLE - 1).as_vec2()).round().as_uvec2();
        self.table.pixel(at.x, at.y)
    }

    /// The light along a direction.
    pub fn sky(&self, direction: Vec3) -> Vec3 {
        self.texel(direction.y, direction.xz().normalize_or_zero().dot(self.sunward()))
    }

    /// The level way to the sun.
    pub fn sunward(&self) -> Vec2 {
        self.hour.toward_sun.xz().normalize_or(Vec2::X)
    }

    /// What the sun or the moon gives at a height. Both are dark at the moment when one takes over from the other.
    pub fn light(&self, air: &Air, metres: f32) -> Vec3 {
        let sun = self.hour.toward_sun.y;
        let own = match (self.hour.is_toon, self.hour.is_night()) {
            (true, _) => toon::sunlight(sun),
            (_, true) => air.sunlight(metres, -sun) * MOONLIGHT * SUNLIGHT,
            _ => air.sunlight(metres, sun) * SUNLIGHT,
        };
        own * self.hour.tint * self.gain * ramp(0.0, 0.04, (sun + 0.08).abs())
    }

    /// The same on the ground, of which clouds let a share through.
    pub fn lamp(&self, air: &Air, share: f32) -> Light {
        // A sun that is on the horizon still shines on all that stands up.
        let toward = self.hour.toward_light();
        let light = self.light(air, 60.0) * share * ramp(-0.02, 0.0, toward.y);
        let (color, intensity) = (Color(light / light.max_element().max(1e-20)), light.max_element() * self.hour.scale);
        Light { kind: LightKind::Directional, direction: -toward, color, intensity, ..Light::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_keeps_to_the_almanac() {
        let at = |day, hour| SkySettings { day, hour, latitude: 51.5, ..SkySettings::default() }.toward_sun(0.0);
        // At the solstices it passes due south, 23.44° either side of the equator. At an equinox it rises due east.
        for (day, elevation) in [(172.0, 61.94f32), (355.0, 15.06)] {
            let (sine, cosine) = elevation.to_radians().sin_cos();
            assert!(at(day, 12.0).abs_diff_eq(vec3(0.0, sine, cosine), 2e-3), "{}", at(day, 12.0));
        }
        assert!(at(80.5, 6.0).abs_diff_eq(Vec3::X, 1e-3));
    }
}
