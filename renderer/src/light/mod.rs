//! The lights of a frame, as shaders read them.

pub(crate) mod brdf;
mod bulbs;
mod functions;
mod lamps;
mod regime;
mod settings;
mod sun;
mod table;
mod tiles;
mod volumes;

use std::f32::consts::{LOG2_E, PI};

use bytemuck::Zeroable;
use diptych_assets::{Bounds, Color, Light, LightKind, luminance};
use diptych_hal::block;
pub(crate) use functions::Projector;
pub use functions::{FunctionKind, LightFunction, Slides};
use glam::{Mat4, Vec2, Vec3, Vec4};
pub(crate) use lamps::{LampMaps, LampPlan, Lamps};
pub(crate) use regime::{Regime, Source};
pub use settings::{FEW_LIGHTS, LightChanges, LightMethod, LightingSettings, MAX_LIGHTS, SkyRig};
use smallvec::SmallVec;
pub use sun::Sun;
pub(crate) use sun::toward;
pub(crate) use table::axes;
pub use tiles::Crowding;
pub(crate) use tiles::{TILES, Tiles, reach};
pub(crate) use volumes::{behind, sphere};

use crate::environment::{self, Ambience};
use crate::greatest::greatest;
use crate::shadow::ShadowPlan;
use crate::view::Sight;
use crate::{Exposure, Scene};

const MAX_PACKED: usize = FEW_LIGHTS + environment::MAX_EXTRACTED;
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
        pub dome_scale: f32,
        pub sun_on_white: Vec3,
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
        let [_, sky_gain, dome_gain] = scene.lighting.rig.gains();
        // A bake holds those that an environment has beside its sun, which would otherwise shine through walls.
        let others = ambience.lights.iter().skip(1).filter(|_| scene.baked.is_none());
        let distant = [sun].into_iter().chain(others.map(|own| Light { intensity: own.intensity * sky_gain, ..*own }));
        let pre_exposure = match scene.post.exposure {
            Exposure::Stops(stops) => (stops + scene.post.compensation).exp2(),
            Exposure::Auto => {
                let ambient = luminance(ambience.harmonics.0[0]) * sky_gain;
                estimate_exposure(ambient, distant.clone().chain(scene.lights.iter().copied()), scene)
            }
        };
        let sky = ambience.harmonics * (pre_exposure * sky_gain);
        let mut lighting = Self {
            harmonics: sky.polynomial().map(|term| term.extend(0.0)),
            pre_exposure,
            environment_scale: ambience.scale * pre_exposure * sky_gain,
            dome_scale: ambience.scale * pre_exposure * dome_gain,
            environment_turn: ambience.turn,
            exposure_stops: if scene.post.exposure == Exposure::Auto {
                scene.post.compensation - pre_exposure.log2()
            } else {
                0.0
            },
            sun_on_white: sun.color.0 * sun.intensity * pre_exposure / PI,
            rough_harmonics: [0, 1, 2].map(|channel| Vec4::from([1, 2, 3, 0].map(|term| sky.0[term][channel]))),
            haze: ambience
                .haze
                .map_or(Vec4::ZERO, |reach| (ambience.horizon * pre_exposure * dome_gain).extend(LOG2_E / reach)),
            lights: [PackedLight::END; MAX_PACKED],
            ..Self::zeroed()
        };
        // Where there is a table, meshes stop at the first light of this list that is not directional.
        let strongest = strongest(scene, sights, pre_exposure);
        let of_kind = |is_far: bool| strongest.iter().filter(move |own| (own.kind == LightKind::Directional) == is_far);
        let unmasked = |own: &&Light| Light {
            color: Color(own.color.0 * own.projection.map_or(Vec3::ONE, |own| own.mean)),
            ..**own
        };
        let all = distant.chain(of_kind(true).chain(of_kind(false)).map(unmasked));
        lighting.lights.iter_mut().zip(all).for_each(|(packed, light)| *packed = PackedLight::of(&light, pre_exposure));
        if let Some(ShadowPlan { fit, fighters, cascades, .. }) = shadows {
            let shadow = cascades.as_ref().map_or(fit, |own| own.first());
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

/// `None` for a directional light.
pub(crate) fn range(light: &Light, pre_exposure: f32) -> Option<f32> {
    let seen = || (light.intensity * pre_exposure / FAINTEST).sqrt().max(1e-4);
    (light.kind != LightKind::Directional).then(|| light.range.unwrap_or_else(seen))
}

/// The lights that reach anything in sight or, of too many, those that look brightest from the camera.
fn strongest<'a>(scene: &Scene<'a>, sights: &[Sight], pre_exposure: f32) -> SmallVec<[&'a Light; FEW_LIGHTS]> {
    let is_felt = |light: &&Light| {
        let reach =
            range(light, pre_exposure).map(|range| Bounds { min: light.position - range, max: light.position + range });
        light.intensity > 0.0 && reach.is_none_or(|reach| sights.iter().any(|sight| sight.sees(&reach)))
    };
    let felt = || scene.live_lights().filter(is_felt);
    if felt().nth(FEW_LIGHTS).is_none() {
        return felt().collect();
    }
    let strength = |light: &Light| match light.kind {
        LightKind::Directional => f32::MAX,
        _ => light.lux_near(scene.camera.position, scene.camera.distance() / 2.0),
    };
    greatest::<_, FEW_LIGHTS>(felt().map(|own| (own, strength(own))), |own| own.1)
        .into_iter()
        .map(|own| own.0)
        .collect()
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

    pub fn is_directional(&self) -> bool {
        self.inverse_range == 0.0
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
fn estimate_exposure(ambient: f32, lights: impl Iterator<Item = Light>, scene: &Scene) -> f32 {
    let on_subject =
        lights.map(|light| light.lux_near(scene.camera.look_at, scene.camera.distance() / 2.0) / (2.0 * PI));
    let white = ambient + on_subject.sum::<f32>();
    if white > 1e-9 { (-white.log2().round()).exp2() } else { 1.0 }
}
