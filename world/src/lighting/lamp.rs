use std::f32::consts::{PI, TAU};

use diptych_assets::generate::hash;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Color, Light, LightKind, Mobility, Transform, choice, luminance};
use diptych_renderer::{LightChanges, LightFunction, MAX_LIGHTS};
use glam::{Affine3A, FloatExt, IVec2, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Attach, Copies};

choice! {
    /// What a light's `intensity` counts.
    #[derive(Default)]
    pub enum LightUnit {
        /// Candela, or lux for a directional light.
        #[default]
        Candela = "candela",
        /// All that it gives off, spread over its sphere or its cone.
        Lumens = "lumens",
        /// The exposure value at ISO 100 that a meter reads a metre away: 2.5 candela at 0, and twice that for each step.
        Ev = "ev",
    }
}

/// How far the copies of a light differ by chance, either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Variation {
    /// Their intensity, in stops.
    pub intensity: f32,
    /// Their temperature, in kelvin.
    pub temperature: f32,
    /// Their hue, in degrees around the colour wheel.
    pub hue: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A light or many alike, and the `[lights.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lamp {
    /// How it spreads.
    pub kind: LightKind,
    /// Where it is, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The way that its light travels.
    #[schemars(with = "[f32; 3]")]
    pub direction: Vec3,
    /// Toward the top of what it projects. Give another if it sweeps through straight up or down.
    #[schemars(with = "[f32; 3]")]
    pub up: Vec3,
    /// Multiplies `intensity`.
    pub color: Color,
    /// In kelvin. It tints `color`, and keeps the brightness.
    pub temperature: Option<f32>,
    /// In its `unit`.
    pub intensity: f32,
    /// What `intensity` counts.
    pub unit: LightUnit,
    /// The metres at which it has faded to nothing; absent, where it has grown too faint to see.
    pub range: Option<f32>,
    /// Degrees from a spot's axis at which it starts to fade, and at which it is dark.
    pub cone: [f32; 2],
    /// Surfaces take it as if they were at least this rough, from 0 to 1, which widens its highlights.
    pub min_roughness: f32,
    /// Whether it casts shadows; absent, if it has a `shadow_size`.
    pub shadow: Option<bool>,
    /// The side of its shadow map when it fills the picture, in texels; absent, 512.
    pub shadow_size: Option<u32>,
    /// The radius of the glow that shows where it is, in metres. Nothing within that casts its shadows.
    pub bulb: f32,
    /// Whether the light pre-pass lights every material with it, as if all were the standard one.
    pub standard: bool,
    /// How much of it a bake holds; absent, `stationary` unless it wanders or is attached.
    pub mobility: Option<Mobility>,
    /// What masks it.
    pub function: Option<LightFunction>,
    /// What `lighting.tags` know it by.
    pub tags: Vec<String>,
    /// The bone that it follows. Its position and its direction are then that bone's own. It is dark while that model is gone.
    pub attach: Option<Attach>,
    /// Repeats it. Their `seed` also picks how it varies, flickers and wanders.
    pub copies: Copies,
    /// How its copies differ.
    pub vary: Variation,
    /// The share by which it flickers either way, from 0 to 1.
    pub flicker: f32,
    /// The metres that it roams along each axis, either way.
    #[schemars(with = "[f32; 3]")]
    pub wander: Vec3,
    /// About how many times a second it wanders there and back.
    pub pace: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Lamp {
    fn default() -> Self {
        let Light { kind, position, direction, up, color, intensity, range, cone, min_roughness, bulb, .. } =
            Light::default();
        let (temperature, unit, shadow, shadow_size, standard, mobility, function, tags, attach, copies, vary) =
            Default::default();
        Self {
            kind,
            position,
            direction,
            up,
            color,
            temperature,
            intensity,
            unit,
            range,
            cone,
            min_roughness,
            shadow,
            shadow_size,
            bulb,
            standard,
            mobility,
            function,
            tags,
            attach,
            copies,
            vary,
            flicker: 0.0,
            wander: Vec3::ZERO,
            pace: 0.1,
            _more: (),
        }
    }
}

impl Lamp {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// The first key that is out of range, or that its kind or its mobility does not allow.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("intensity", (self.unit == LightUnit::Ev).then_some(self.intensity), -40.0..=28.0)?;
        setting::each_within("temperature", self.temperature, Color::KELVIN)?;
        Light { shadow_size: self.shadow_size, ..self.plain() }.validate()?;
        self.function.iter().try_for_each(LightFunction::validate).map_err(|error| error.under(&["function"]))?;
        let counted = setting::within("count", self.copies.count, 1..=MAX_LIGHTS as u32);
        counted.and(self.copies.validate(false)).map_err(|error| error.under(&["copies"]))?;
        let Variation { intensity, temperature, hue, .. } = self.vary;
        let varied = [("intensity", intensity, 16.0), ("temperature", temperature, 1e4), ("hue", hue, 180.0)];
        varied
            .into_iter()
            .try_for_each(|(key, own, most)| setting::within(key, own, 0.0..=most))
            .map_err(|error| error.under(&["vary"]))?;
        setting::within("flicker", self.flicker, 0.0..=1.0)?;
        setting::each_within("wander", self.wander.to_array(), 0.0..=MAX_DISTANCE)?;
        setting::within("pace", self.pace, 0.0..=60.0)?;
        let (is_far, is_static) = (self.kind == LightKind::Directional, self.mobility == Some(Mobility::Static));
        let (far, fixed) = (
            "cannot be given to a directional light: of those, only `sun` has it",
            "cannot be given to a light that is static",
        );
        let clashes = [
            (is_far && self.casts_shadow(), "shadow", far),
            (is_far && self.function.is_some(), "function", far),
            (
                self.function.as_ref().is_some_and(|own| own.kind == Some(diptych_renderer::FunctionKind::Sky)),
                "function",
                "can be of the kind `sky` only for `sun`",
            ),
            (is_far && self.min_roughness > 0.0, "min_roughness", "cannot be given to a directional light"),
            (is_far && self.unit == LightUnit::Lumens, "unit", "cannot be `lumens` for a directional light"),
            (is_static && self.function.is_some(), "function", fixed),
            (is_static && self.flicker > 0.0, "flicker", fixed),
            (
                self.moves() && self.mobility.is_some_and(|own| own != Mobility::Dynamic),
                "mobility",
                "must be `dynamic` for a light that wanders or is attached",
            ),
        ];
        clashes.into_iter().find(|own| own.0).map_or(Ok(()), |(_, key, problem)| Err(SettingError::new(key, problem)))
    }

    fn casts_shadow(&self) -> bool {
        self.shadow.unwrap_or(self.shadow_size.is_some())
    }

    pub(crate) fn moves(&self) -> bool {
        self.attach.is_some() || self.wander != Vec3::ZERO
    }

    /// With no chance and no temperature.
    fn plain(&self) -> Light {
        let Self { kind, position, direction, up, color, range, cone, min_roughness, bulb, .. } = *self;
        let intensity = match (self.unit, kind) {
            (LightUnit::Candela, _) => self.intensity,
            (LightUnit::Ev, _) => 2.5 * self.intensity.exp2(),
            (LightUnit::Lumens, LightKind::Spot) => {
                // The square of a ramp, from the outer cosine to the inner, has a mean of a third.
                let [inner, outer] = cone.map(|own| f64::from(own).to_radians().cos());
                self.intensity / (TAU * (1.0 - inner + (inner - outer) / 3.0) as f32)
            }
            (LightUnit::Lumens, _) => self.intensity / (4.0 * PI),
        };
        Light {
            kind,
            position,
            direction,
            up,
            color,
            intensity,
            range,
            cone,
            min_roughness,
            bulb,
            shadow_size: self.casts_shadow().then(|| self.shadow_size.unwrap_or(LightChanges::SHADOW_SIZE)),
            treats_all_as_standard: self.standard,
            mobility: self.mobility.unwrap_or(if self.moves() { Mobility::Dynamic } else { Mobility::Stationary }),
            projection: None,
            _more: (),
        }
    }

    /// Each of its copies, so many seconds into a scene and held by `grip`.
    pub fn lights(&self, time: f64, grip: Affine3A) -> impl Iterator<Item = Light> {
        let plain = self.plain();
        (0..self.copies.count).map(move |index| {
            let chance = |which: i32| 2.0 * hash(IVec2::new(index as i32, 8 + which), self.copies.seed) - 1.0;
            let (place, direction) = self.copies.one(index, Transform::at(self.position), self.direction);
            let wave = |which: i32| {
                let turns = time * f64::from(self.pace * (1.0 + 0.5 * chance(which))) + f64::from(chance(which + 6));
                (TAU * turns.fract() as f32).sin()
            };
            let roamed = if self.wander == Vec3::ZERO {
                Vec3::ZERO
            } else {
                Vec3::from([3, 4, 5].map(|own| 0.6 * wave(own) + 0.4 * wave(own + 3)))
            };
            let beat = time * 11.0 + f64::from(chance(15));
            let [now, next] = [0, 1].map(|own| chance(16 + (beat.floor() as i32 & 0xf_ffff) + own));
            let gain = (self.vary.intensity * chance(0)).exp2()
                * (1.0 + self.flicker * now.lerp(next, beat.rem_euclid(1.0) as f32));
            let light = Light {
                position: grip.transform_point3(place.translation + self.wander * roamed),
                direction: grip.transform_vector3(direction),
                up: grip.transform_vector3(place.rotation * self.up),
                color: self.color_by([1, 2].map(chance)),
                intensity: plain.intensity * gain,
                range: plain.range.map(|own| own * place.scale.x),
                ..plain
            };
            light.clamped()
        })
    }

    fn color_by(&self, [warmth, hue]: [f32; 2]) -> Color {
        let kelvin = self
            .temperature
            .or((self.vary.temperature > 0.0).then_some(6500.0))
            .map(|own| own + self.vary.temperature * warmth);
        let tint = kelvin
            .map_or(Color::WHITE, |own| Color::of_kelvin(own.clamp(*Color::KELVIN.start(), *Color::KELVIN.end())));
        let color = self.color.0 * tint.0;
        if self.vary.hue == 0.0 {
            return Color(color);
        }
        let turned =
            (Quat::from_axis_angle(Vec3::ONE.normalize(), (self.vary.hue * hue).to_radians()) * color).max(Vec3::ZERO);
        Color(turned * luminance(color) / luminance(turned).max(1e-20))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(lamp: &Lamp, time: f64) -> Vec<Light> {
        lamp.validate().unwrap();
        lamp.lights(time, Affine3A::IDENTITY).collect()
    }

    #[test]
    fn lumens_are_what_leaves_the_light_and_each_step_of_ev_doubles() {
        let spot = Lamp {
            kind: LightKind::Spot,
            cone: [20.0, 50.0],
            intensity: 800.0,
            unit: LightUnit::Lumens,
            ..Lamp::default()
        };
        let ([inner, outer], candela) = (spot.cone.map(|own| own.to_radians().cos()), all(&spot, 0.0)[0].intensity);
        let ring = |step: u32| {
            (((step as f32 + 0.5) / 1e4 - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2) * candela * TAU / 1e4
        };
        assert!(((0..10_000).map(ring).sum::<f32>() - 800.0).abs() < 1.0);
        assert!((all(&Lamp { kind: LightKind::Point, ..spot.clone() }, 0.0)[0].intensity - 63.66).abs() < 0.01);
        assert_eq!(all(&Lamp { unit: LightUnit::Ev, intensity: 3.0, ..spot }, 0.0)[0].intensity, 20.0);
    }

    #[test]
    fn copies_vary_by_their_seed_within_their_bounds() {
        let vary = Variation { intensity: 1.0, temperature: 1000.0, hue: 40.0, _more: () };
        let copies = |seed| Copies { count: 200, seed, ..Copies::default() };
        let lamp = |seed| Lamp { copies: copies(seed), vary, wander: Vec3::X, position: Vec3::ZERO, ..Lamp::default() };
        let lights = all(&lamp(1), 2.0);
        assert!(lights == all(&lamp(1), 2.0) && lights != all(&lamp(2), 2.0) && lights != all(&lamp(1), 2.1));
        let candela = Vec::from_iter(lights.iter().map(|own| own.intensity * luminance(own.color.0)));
        assert!(candela.iter().all(|own| (4.99..20.01).contains(own)));
        assert!(candela.iter().any(|&own| own < 5.5) && candela.iter().any(|&own| own > 18.0));
        assert!(
            lights
                .iter()
                .all(|own| own.position.length() <= 1.0 && own.validate().is_ok() && own.mobility == Mobility::Dynamic)
        );
    }
}
