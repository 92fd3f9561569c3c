use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Checked, choice};
use schemars::JsonSchema;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

use crate::{AmbientOcclusion, DepthOfField, MotionBlur, Reflections};

/// What light is multiplied by before the tone map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Exposure {
    /// Whatever brings the picture's mean to middle grey, after a lag.
    #[default]
    Auto,
    /// A fixed exposure in stops: two to this power.
    Stops(f32),
}

choice! {
    /// How light is fitted into a display's range.
    #[derive(Default)]
    pub enum ToneMap {
        /// Khronos PBR Neutral: base colours come through unchanged, and only highlights are compressed.
        #[default]
        Neutral = "neutral",
        /// A fit of the ACES film look.
        Aces = "aces",
        /// A fit of AgX, in which bright colours pale toward white.
        Agx = "agx",
        /// Clamped.
        None = "none",
    }
}

/// How edges are smoothed. A scene file may also say `true` for FXAA and `false` for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Antialias {
    /// Edges are not smoothed.
    None,
    /// By a blur along edges after the tone map. It needs no other frame, so it suits play.
    #[default]
    Fxaa,
    /// By blending jittered frames, which also calms highlights and thin things. It suits cutscenes.
    Taa,
}

impl Antialias {
    const WORDS: [&str; 3] = ["none", "fxaa", "taa"];
}

/// The glow around bright things, and the `[post.bloom]` table of a scene. It moves light and adds none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bloom {
    /// The share of light that is spread, from 0 to 1.
    pub strength: f32,
    /// The width of the widest blur, as a share of the picture's height.
    pub size: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Bloom {
    fn default() -> Self {
        Self { strength: 0.05, size: 0.1, _more: () }
    }
}

/// How light becomes a picture, and the `[post]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Post {
    /// What light is multiplied by.
    pub exposure: Exposure,
    /// Stops added to the exposure.
    pub compensation: f32,
    /// The seconds in which automatic exposure closes 63% of the gap to a brighter scene. A darker one takes three
    /// times as long, as for an eye.
    pub adaptation: f32,
    /// How light is fitted into a display's range.
    pub tonemap: ToneMap,
    /// The glow around bright things; absent, off.
    pub bloom: Option<Bloom>,
    /// How edges are smoothed.
    pub antialias: Antialias,
    /// Ambient occlusion that is found on the screen; absent, off.
    pub occlusion: Option<AmbientOcclusion>,
    /// Reflections of what is on the screen; absent, off.
    pub reflections: Option<Reflections>,
    /// The blur of what is out of focus; absent, off.
    pub depth_of_field: Option<DepthOfField>,
    /// The blur of what moves; absent, off.
    pub motion_blur: Option<MotionBlur>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Post {
    fn default() -> Self {
        let (exposure, tonemap, bloom, antialias, occlusion, reflections, depth_of_field, motion_blur) =
            Default::default();
        Self {
            exposure,
            compensation: 0.0,
            adaptation: 0.4,
            tonemap,
            bloom,
            antialias,
            occlusion,
            reflections,
            depth_of_field,
            motion_blur,
            _more: (),
        }
    }
}

impl Post {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, here or in one of its effects.
    pub fn validate(&self) -> Result<(), SettingError> {
        if let Exposure::Stops(stops) = self.exposure {
            setting::within("exposure", stops, -32.0..=32.0)?;
        }
        setting::within("compensation", self.compensation, -10.0..=10.0)?;
        setting::within("adaptation", self.adaptation, 0.0..=60.0)?;
        self.occlusion.check("occlusion").and(self.reflections.check("reflections"))?;
        self.depth_of_field.check("depth_of_field").and(self.motion_blur.check("motion_blur"))?;
        let Some(bloom) = self.bloom else { return Ok(()) };
        let checked =
            setting::within("strength", bloom.strength, 0.0..=1.0).and(setting::within("size", bloom.size, 0.0..=1.0));
        checked.map_err(|error| error.under(&["bloom"]))
    }

    /// How many frames before a picture it needs, to look as it does in play.
    pub fn run_up(&self) -> u32 {
        if self.antialias == Antialias::Taa { 16 } else { self.motion_blur.is_some().into() }
    }

    pub(crate) fn follows_motion(&self) -> bool {
        self.run_up() > 0
    }

    /// The seconds after which automatic exposure has forgotten what it saw, to a part in a thousand.
    pub fn memory(&self) -> f32 {
        7.0 * super::exposure::DARK_LAG * self.adaptation
    }
}

impl Serialize for Exposure {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Self::Stops(stops) = *self { to.serialize_f32(stops) } else { to.serialize_str("auto") }
    }
}

impl<'de> Deserialize<'de> for Exposure {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Exposure;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("\"auto\" or a number of stops")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Exposure, E> {
                let unexpected = || E::invalid_value(de::Unexpected::Str(text), &self);
                text.eq_ignore_ascii_case("auto").then_some(Exposure::Auto).ok_or_else(unexpected)
            }

            fn visit_f64<E>(self, stops: f64) -> Result<Exposure, E> {
                Ok(Exposure::Stops(stops as f32))
            }

            fn visit_i64<E>(self, stops: i64) -> Result<Exposure, E> {
                Ok(Exposure::Stops(stops as f32))
            }

            fn visit_u64<E>(self, stops: u64) -> Result<Exposure, E> {
                Ok(Exposure::Stops(stops as f32))
            }
        }

        from.deserialize_any(Visitor)
    }
}

impl JsonSchema for Exposure {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Exposure".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [setting::schema_of_words(&["auto"]), generator.subschema_for::<f32>()] })
    }
}

impl<'de> Deserialize<'de> for Antialias {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected \"none\", \"fxaa\" or \"taa\"")]
        enum Given {
            Switch(bool),
            Word(String),
        }
        let index = match Given::deserialize(from)? {
            Given::Switch(own) => own.into(),
            Given::Word(own) => setting::find_name("option", &own, Self::WORDS)
                .map_err(|problem| de::Error::custom(format!("this {problem}")))?,
        };
        Ok([Self::None, Self::Fxaa, Self::Taa][index])
    }
}

impl JsonSchema for Antialias {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Antialias".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [setting::schema_of_words(&Self::WORDS), generator.subschema_for::<bool>()] })
    }
}
