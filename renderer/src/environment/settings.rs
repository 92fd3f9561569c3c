use std::path::PathBuf;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, choice};
use schemars::JsonSchema;
use serde::de::{self, Deserialize, Deserializer, value::SeqAccessDeserializer};

choice! {
    /// A procedural environment.
    #[derive(Default)]
    pub enum SkyPreset {
        /// Blue, with light clouds and a sun.
        #[default]
        Day = "day",
        /// Soft boxes in a grey room, with a key light for a sun.
        Studio = "studio",
        /// Pale cloud, with a sun that glows through it.
        Misty = "misty",
        /// Dark cloud over the glow of a town, with a moon for a sun.
        Night = "night",
    }
}

/// What shows where nothing is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Background {
    /// The environment.
    #[default]
    Map,
    /// Nothing: alpha is 0.
    Transparent,
    /// Exactly this colour, whatever the exposure and tone map.
    Color(Color),
}

/// The light from far away, and the `[environment]` table of a scene.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EnvironmentSettings {
    /// An equirectangular picture in nits, with `u = 0.5 + atan2(z, x) / 2π`; absent, `sky`.
    pub map: Option<PathBuf>,
    /// What stands in for a map.
    pub sky: SkyPreset,
    /// Multiplies its light, and its own sun's.
    pub intensity: f32,
    /// Turns a map about the y axis, in degrees.
    pub rotation: f32,
    /// The most nits that a map's pixel counts for, before `intensity`; absent, all of its sun is kept.
    pub clamp: Option<f32>,
    /// What shows where nothing is drawn.
    pub background: Background,
    /// The side of the cube that reflections read, in texels: a power of two from 32 to 1024.
    pub resolution: u32,
    /// The metres over which things fade 63% of the way to the horizon's colour; absent, the air is clear.
    pub haze: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for EnvironmentSettings {
    fn default() -> Self {
        Self {
            map: None,
            sky: SkyPreset::Day,
            intensity: 1.0,
            rotation: 0.0,
            clamp: None,
            background: Background::Map,
            resolution: 256,
            haze: None,
            _more: (),
        }
    }
}

impl EnvironmentSettings {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or a `resolution` that is not a power of two.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("intensity", self.intensity, 0.0..=1e9)?;
        setting::within("rotation", self.rotation, -720.0..=720.0)?;
        setting::each_within("clamp", self.clamp, 1e-6..=1e20)?;
        setting::within("resolution", self.resolution, 32..=1024)?;
        setting::each_within("haze", self.haze, 0.01..=setting::MAX_DISTANCE)?;
        if !self.resolution.is_power_of_two() {
            return Err(SettingError::new("resolution", format_args!("is {}, not a power of two", self.resolution)));
        }
        if let Background::Color(color) = self.background { color.validate("background") } else { Ok(()) }
    }
}

impl serde::Serialize for Background {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Map => to.serialize_str("map"),
            Self::Transparent => to.serialize_str("transparent"),
            Self::Color(color) => color.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Background {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Background;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("\"map\", \"transparent\", \"#rrggbb\" or [r, g, b]")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Background, E> {
                match text.to_lowercase().as_str() {
                    "map" => Ok(Background::Map),
                    "transparent" => Ok(Background::Transparent),
                    _ => text
                        .parse()
                        .map(Background::Color)
                        .map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self)),
                }
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, channels: A) -> Result<Background, A::Error> {
                Color::deserialize(SeqAccessDeserializer::new(channels)).map(Background::Color)
            }
        }

        from.deserialize_any(Visitor)
    }
}

impl JsonSchema for Background {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Background".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [setting::schema_of_words(&["map", "transparent"]), generator.subschema_for::<Color>()] })
    }
}
