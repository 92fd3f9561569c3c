use std::collections::BTreeMap;
use std::path::PathBuf;

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Checked, Color, choice, table};
use glam::Vec4;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most passes of a user's own.
pub const MAX_PASSES: usize = 32;
/// The most parameters of one shader.
pub const MAX_PARAMS: usize = 16;

/// A value that a user's shader reads. Keys can change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, a list of 2 to 4 numbers, or a colour")]
#[non_exhaustive]
pub enum Param {
    /// An `f32`.
    Number(f32),
    /// A `vec2f`, a `vec3f` or a `vec4f`.
    Numbers(Vec<f32>),
    /// A linear `vec3f`.
    Color(Color),
}

impl Param {
    pub(super) fn numbers(&self) -> &[f32] {
        match self {
            Self::Number(own) => std::slice::from_ref(own),
            Self::Numbers(own) => own,
            Self::Color(own) => own.0.as_ref(),
        }
    }

    pub(super) fn padded(&self) -> Vec4 {
        std::array::from_fn(|index| self.numbers().get(index).copied().unwrap_or(0.0)).into()
    }
}

impl Checked for Param {
    /// Its name becomes that of a function, so nothing but a name may pass.
    fn check(&self, key: &str) -> Result<(), SettingError> {
        let is_name = key.starts_with(|own: char| own.is_ascii_alphabetic())
            && key.chars().all(|own| own.is_ascii_alphanumeric() || own == '_');
        if !is_name {
            return Err(SettingError::new(key, "needs a name of letters, digits and `_` that starts with a letter"));
        }
        if !(1..=4).contains(&self.numbers().len()) {
            return Err(SettingError::new(key, "must have 1 to 4 numbers"));
        }
        setting::each_within(key, self.numbers().iter().copied(), -1e12..=1e12)
    }
}

choice! {
    /// Where in the frame a user's pass runs.
    #[derive(Default)]
    pub enum PassPoint {
        /// After the pre-pass. Red multiplies the sun on opaque surfaces, and alpha their indirect light.
        BeforeLight = "before-light",
        /// Between lighting and translucency.
        #[default]
        AfterLight = "after-light",
        /// On all the light, before anti-aliasing, blurs and the tone map.
        BeforePost = "before-post",
        /// On the finished picture, in sRGB.
        Display = "display",
    }
}

table! {
    /// A pass of a user's own over the picture, and the `[passes.<name>]` table of a scene. Its WGSL has `fn shade(pixel: Pixel) -> vec4f`.
    pub struct UserPass {
        /// Its `.wgsl` or `.wesl` file. It can import those beside it.
        file: Option<PathBuf> = None;
        /// Its text, in place of a file.
        code: Option<String> = None;
        /// Where it runs.
        at: PassPoint = PassPoint::AfterLight;
        /// Whether a pass at a later point reads `package::ledger` too.
        ledger: bool = false;
        /// A picture for it to read.
        texture: Option<PathBuf> = None;
        /// Whether `texture` holds numbers, such as noise, which are read as they are stored. On the display, colours
        /// are too.
        data: bool = false;
        /// The values that it reads. Each is a function of `package::params`.
        params: BTreeMap<String, Param> = BTreeMap::new();
    }
    and |own: &UserPass| match own.at {
        PassPoint::BeforeLight if own.ledger => Err(SettingError::new("ledger", "cannot be read before the light, which writes it")),
        _ => check(&own.file, &own.code, &own.params),
    }
}

table! {
    /// A material of a user's own, and the `[shaders.<name>]` table of a scene. Its WGSL has `fn paint(look: Look) -> Look`.
    pub struct UserMaterial {
        /// Its `.wgsl` or `.wesl` file. It can import those beside it.
        file: Option<PathBuf> = None;
        /// Its text, in place of a file.
        code: Option<String> = None;
        /// Above 0, it also has `fn displace(corner: Corner) -> vec3f`, whose result moves a vertex, by at most so many metres.
        displacement: f32 = 0.0 => 0.0..=MAX_DISTANCE;
        /// The values that it reads. Each is a function of `package::params`.
        params: BTreeMap<String, Param> = BTreeMap::new();
    }
    and |own: &UserMaterial| check(&own.file, &own.code, &own.params)
}

fn check(file: &Option<PathBuf>, code: &Option<String>, params: &BTreeMap<String, Param>) -> Result<(), SettingError> {
    match (file, code) {
        (None, None) => Err(SettingError::new("file", "is missing: a shader needs a `file` or `code`")),
        (Some(_), Some(_)) => Err(SettingError::new("code", "cannot be given with `file`")),
        _ => setting::at_most("params", params.len() as u64, MAX_PARAMS as u64),
    }
}
