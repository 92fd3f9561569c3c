use std::str::FromStr;

use glam::Vec3;
use serde::de::{self, Deserialize, Deserializer, value::SeqAccessDeserializer};

use crate::setting::{self, SettingError};

/// Linear RGB with sRGB's primaries. A scene file gives linear `[r, g, b]`, or `"#rrggbb"` in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Color(pub Vec3);

impl Color {
    /// One in every channel.
    pub const WHITE: Self = Self(Vec3::ONE);
    /// Zero in every channel.
    pub const BLACK: Self = Self(Vec3::ZERO);

    /// From linear channels.
    pub const fn linear(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue))
    }

    /// From sRGB written as `0xrrggbb`.
    pub fn srgb(hex: u32) -> Self {
        let [_, channels @ ..] = hex.to_be_bytes();
        Self(channels.map(|byte| srgb_to_linear(f32::from(byte) / 255.0)).into())
    }

    /// The temperatures, in kelvin, that [`of_kelvin`](Self::of_kelvin) holds for.
    pub const KELVIN: std::ops::RangeInclusive<f32> = 1000.0..=15_000.0;

    /// The glow of a black body, by Krystek's fit. Its luminance is 1, so a channel can exceed 1.
    pub fn of_kelvin(kelvin: f32) -> Self {
        let t = f64::from(kelvin.clamp(*Self::KELVIN.start(), *Self::KELVIN.end()));
        let u =
            (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1.0 + t * (8.42420235e-4 + t * 7.08145163e-7));
        let v =
            (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1.0 + t * (t * 1.61456053e-7 - 2.89741816e-5));
        let xyz = glam::dvec3(1.5 * u / v, 1.0, (2.0 - 0.5 * u - 5.0 * v) / v).as_vec3();
        let rows = [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]];
        let rgb = Vec3::from(rows.map(|row| Vec3::from(row).dot(xyz))).max(Vec3::ZERO);
        Self(rgb / luminance(rgb))
    }

    /// Refuses channels outside 0 to 1, which is how `[255, 128, 0]` is caught.
    ///
    /// # Errors
    /// Under `key`, if a channel is outside 0 to 1 or is NaN.
    pub fn validate(self, key: &str) -> Result<(), SettingError> {
        setting::each_within(key, self.0.to_array(), 0.0..=1.0).map_err(|error| SettingError {
            problem: format!("has a channel that {}; write 8-bit colours as \"#rrggbb\"", error.problem),
            ..error
        })
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let hex = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        hex.map(Self::srgb).ok_or_else(|| format!("`{text}` is not a colour; write \"#rrggbb\" or [r, g, b]"))
    }
}

impl schemars::JsonSchema for Color {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let hex = schemars::json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" });
        schemars::json_schema!({ "anyOf": [hex, generator.subschema_for::<[f32; 3]>()] })
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Color;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a colour: \"#rrggbb\" or [r, g, b]")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, channels: A) -> Result<Color, A::Error> {
                let channels = Vec::<f32>::deserialize(SeqAccessDeserializer::new(channels))?;
                let rgb = <[f32; 3]>::try_from(channels).map_err(|all| de::Error::invalid_length(all.len(), &self))?;
                Ok(Color(rgb.into()))
            }
        }

        from.deserialize_any(Visitor)
    }
}

/// Decodes one sRGB channel, from 0 to 1.
pub fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Encodes one linear channel, from 0 to 1, as sRGB.
pub fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// The brightness of a linear colour, by Rec. 709.
pub fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}
