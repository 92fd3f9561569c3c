//! The lights of a frame, as shaders read them.

pub(crate) mod brdf;
mod settings;

use std::f32::consts::{LOG2_E, PI};

use bytemuck::Zeroable;
use diptych_assets::{Bounds, Light, LightKind, luminance};
use diptych_hal::block;
use glam::{Mat4, Vec2, Vec3, Vec4};
pub use settings::{MAX_LIGHTS, Sun};
use smallvec::SmallVec;

use crate::environment::{self, Ambience};
use crate::greatest::greatest;
use crate::shadow::ShadowPlan;
use crate::view::Sight;
use crate::{Exposure, Scene};

const MAX_PACKED: usize = MAX_LIGHTS + environment::MAX_EXTRACTED;
/// A light with no range ends where it gives this many lux, after exposure: less than any display shows.
const FAINTEST: f32 = 1e-4;

block! {
    pub(crate) struct PackedLight {
        position: Vec3,
        inverse_range: f32,
        toward: Vec3,
        cone_scale: f32,
        color: Vec3,
        cone_offset: f32,
    }
}

block! {
    pub(crate) struct Lighting {
        world_to_shadow: Mat4,
        harmonics: [Vec4; 9],
        shadow_texel: Vec4,
        shadow_size: f32,
        shadow_slope: f32,
        shadow_offset: f32,
        pub pre_exposure: f32,
        pub environment_scale: f32,
        environment_turn: f32,
        exposure_stops: f32,
        _before_sun: u32,
        sun_on_white: Vec3,
        _after_sun: u32,
        rough_harmonics: [Vec4; 3],
        haze: Vec4,
        silhouette_rows: [Vec4; 4],
        silhouette_fade: Vec2,
        mask_texel: Vec2,
        pub puddles: Vec4,
        lights: [PackedLight; MAX_PACKED],
    }
}

impl Lighting {
    /// The sun is the first light, and is black if there is none.
    pub fn new(
        scene: &Scene,
        ambience: &Ambience,
        sun: Option<Light>,
        shadows: Option<&ShadowPlan>,
        sights: &[Sight],
    ) -> Self {
        let sun = sun.unwrap_or(Light { kind: LightKind::Directional, intensity: 0.0, ..Light::default() });
        let distant = [&sun].into_iter().chain(ambience.lights.iter().skip(1));
        let pre_exposure = match scene.post.exposure {
            Exposure::Stops(stops) => (stops + scene.post.compensation).exp2(),
            Exposure::Auto => estimate_exposure(ambience, distant.clone().chain(scene.lights), scene),
        };
        let mut lighting = Self {
            harmonics: polynomial(ambience.harmonics).map(|term| term.extend(0.0) * pre_exposure),
            pre_exposure,
            environment_scale: ambience.scale * pre_exposure,
            environment_turn: ambience.turn,
            exposure_stops: if scene.post.exposure == Exposure::Auto {
                scene.post.compensation - pre_exposure.log2()
            } else {
                0.0
            },
            sun_on_white: sun.color.0 * sun.intensity * pre_exposure / PI,
            rough_harmonics: [0, 1, 2]
                .map(|channel| Vec4::from([1, 2, 3, 0].map(|term| ambience.harmonics[term][channel])) * pre_exposure),
            haze: ambience.haze.map_or(Vec4::ZERO, |reach| (ambience.horizon * pre_exposure).extend(LOG2_E / reach)),
            lights: [PackedLight::END; MAX_PACKED],
            ..Self::zeroed()
        };
        let all = distant.chain(strongest(scene, sights, pre_exposure));
        lighting.lights.iter_mut().zip(all).for_each(|(packed, light)| *packed = PackedLight::of(light, pre_exposure));
        if let Some(ShadowPlan { fit: shadow, fighters, .. }) = shadows {
            let (size, slope) = (shadow.size as f32, shadow.side / shadow.depth);
            lighting.world_to_shadow = Mat4::from_translation(Vec3::NEG_Z * slope / size) * shadow.world_to_map();
            lighting.shadow_texel = Vec4::new(1.0, 1.0, -1.0, -1.0) / size;
            (lighting.shadow_size, lighting.shadow_slope, lighting.shadow_offset) =
                (size, slope, 1.2 * shadow.side / size);
            if let Some(fighters) = fighters {
                (lighting.silhouette_rows, lighting.silhouette_fade) = fighters.silhouettes.reading();
                lighting.mask_texel = fighters.mask_size.as_vec2().recip();
            }
        }
        lighting
    }

    /// The way to the sun, and its light.
    pub fn sun(&self) -> (Vec3, Vec3) {
        (self.lights[0].toward, self.lights[0].color)
    }

    /// As `rough_ambient` in `lighting.wesl`.
    pub fn ambient(&self, normal: Vec3) -> Vec3 {
        Vec3::from(self.rough_harmonics.map(|row| row.dot(normal.extend(1.0)).max(0.0)))
    }

    pub fn is_hazy(&self) -> bool {
        self.haze.w > 0.0
    }

    /// Its lights but the sun.
    pub fn lamps(&self) -> impl Iterator<Item = &PackedLight> {
        self.lights[1..].iter().take_while(|light| light.inverse_range >= 0.0)
    }
}

/// The last two harmonics are 3z² - 1 and x² - y², which on a unit vector need only z² and x².
fn polynomial([constant, x, y, z, xy, yz, zx, zonal, sectoral]: [Vec3; 9]) -> [Vec3; 9] {
    [constant - zonal - sectoral, x, y, z, xy, yz, zx, 3.0 * zonal + sectoral, 2.0 * sectoral]
}

/// `None` for a directional light.
fn range(light: &Light, pre_exposure: f32) -> Option<f32> {
    let seen = || (light.intensity * pre_exposure / FAINTEST).sqrt().max(1e-4);
    (light.kind != LightKind::Directional).then(|| light.range.unwrap_or_else(seen))
}

/// The lights that reach anything in sight or, of too many, those that look brightest from the camera.
fn strongest<'a>(scene: &Scene<'a>, sights: &[Sight], pre_exposure: f32) -> SmallVec<[&'a Light; MAX_LIGHTS]> {
    let is_felt = |light: &&Light| {
        let reach =
            range(light, pre_exposure).map(|range| Bounds { min: light.position - range, max: light.position + range });
        light.intensity > 0.0 && reach.is_none_or(|reach| sights.iter().any(|sight| sight.sees(&reach)))
    };
    let felt = || scene.lights.iter().filter(is_felt);
    if felt().nth(MAX_LIGHTS).is_none() {
        return felt().collect();
    }
    let strength = |light: &Light| light.lux_near(scene.camera.position, scene.camera.distance() / 2.0);
    greatest::<_, MAX_LIGHTS>(felt(), |own| strength(own))
}

impl PackedLight {
    /// Ends a list.
    pub const END: Self = Self {
        position: Vec3::ZERO,
        inverse_range: -1.0,
        toward: Vec3::ZERO,
        cone_scale: 0.0,
        color: Vec3::ZERO,
        cone_offset: 0.0,
    };

    pub fn of(light: &Light, pre_exposure: f32) -> Self {
        let [inner, outer] = light.cone.map(|degrees| degrees.to_radians().cos());
        let cone_scale = if light.kind == LightKind::Spot { 1.0 / (inner - outer).max(1e-4) } else { 0.0 };
        Self {
            position: light.position,
            inverse_range: range(light, pre_exposure).map_or(0.0, f32::recip),
            toward: -light.direction.normalize(),
            cone_scale,
            color: light.color.0 * light.intensity * pre_exposure,
            cone_offset: -outer * cone_scale,
        }
    }

    /// Roughly what it gives a box; 0 if it does not reach.
    pub fn strength_on(&self, bounds: &Bounds) -> f32 {
        let gap = bounds.distance(self.position);
        match self.inverse_range {
            0.0 => luminance(self.color),
            inverse if gap * inverse < 1.0 => {
                luminance(self.color) / (gap + bounds.size().length() / 4.0).powi(2).max(1e-12)
            }
            _ => 0.0,
        }
    }
}

/// A guess at automatic exposure from the lights alone, which the meter then corrects on the GPU. It is a power of
/// two, so that a change in it does not change how FP16 rounds.
fn estimate_exposure<'a>(ambience: &Ambience, lights: impl Iterator<Item = &'a Light>, scene: &Scene) -> f32 {
    let on_subject =
        lights.map(|light| light.lux_near(scene.camera.look_at, scene.camera.distance() / 2.0) / (2.0 * PI));
    let white = luminance(ambience.harmonics[0]) + on_subject.sum::<f32>();
    if white > 1e-9 { (-white.log2().round()).exp2() } else { 1.0 }
}
