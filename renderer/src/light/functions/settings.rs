use std::path::PathBuf;

use diptych_assets::choice;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

choice! {
    /// What a light function shows.
    pub enum FunctionKind {
        /// A pattern like the shadows of clouds, which needs no sky.
        Clouds = "clouds",
        /// For the sun: the shadows of the sky's own layers of cloud, which drift as those do.
        Sky = "sky",
        /// The net of light under ripples.
        Caustics = "caustics",
        /// Two beams that go round a point light's direction.
        Beacon = "beacon",
        /// Its own `pictures`.
        Picture = "picture",
    }
}

/// What masks a light, and the `function` table of one. A spot projects it, a point light wraps it around its direction,
/// and the sun repeats it over the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LightFunction {
    /// What it shows. Absent, `picture` if it has any, and else `clouds`.
    pub kind: Option<FunctionKind>,
    /// One picture, or the frames of a sequence that loops.
    pub pictures: Vec<PathBuf>,
    /// Frames a second. Each fades into the next.
    pub rate: f32,
    /// How much it masks, from 0, which changes nothing, to 1. Absent, 0.8 for clouds and the sky, and else 1.
    pub strength: Option<f32>,
    /// Degrees a second about the light's direction. Absent, 120 for a beacon and else 0.
    pub spin: Option<f32>,
    /// For the sun: the metres after which it repeats. Absent, 120 for clouds, 2,000 for the sky and else 3.
    pub size: Option<f32>,
    /// For the sun: metres a second along x and z. Absent, a breeze for clouds and else none.
    #[schemars(with = "Option<[f32; 2]>")]
    pub velocity: Option<Vec2>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for LightFunction {
    fn default() -> Self {
        Self {
            kind: None,
            pictures: Vec::new(),
            rate: 8.0,
            strength: None,
            spin: None,
            size: None,
            velocity: None,
            _more: (),
        }
    }
}

impl From<FunctionKind> for LightFunction {
    fn from(kind: FunctionKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }
}

impl LightFunction {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or `pictures` if the kind `picture` lacks them or another kind has
    /// them, or `spin` or `velocity` if the kind `sky` has one.
    pub fn validate(&self) -> Result<(), SettingError> {
        match (self.kind(), self.pictures.is_empty()) {
            (FunctionKind::Picture, true) => return Err(SettingError::new("pictures", "is missing")),
            (FunctionKind::Picture, _) | (_, true) => {}
            (kind, _) => {
                return Err(SettingError::new("pictures", format_args!("cannot be given to `{}`", kind.word())));
            }
        }
        let motions = [("spin", self.spin.is_some()), ("velocity", self.velocity.is_some())];
        if let Some((key, _)) = motions.into_iter().find(|own| own.1 && self.kind() == FunctionKind::Sky) {
            return Err(SettingError::new(key, "cannot be given to `sky`, whose shadows move as its clouds do"));
        }
        setting::within("rate", self.rate, 0.0..=1e3)?;
        setting::each_within("strength", self.strength, 0.0..=1.0)?;
        setting::each_within("spin", self.spin, -36_000.0..=36_000.0)?;
        setting::each_within("size", self.size, 1e-3..=MAX_DISTANCE)?;
        setting::each_within("velocity", self.velocity().to_array(), -1e4..=1e4)
    }

    pub(super) fn kind(&self) -> FunctionKind {
        self.kind.unwrap_or(if self.pictures.is_empty() { FunctionKind::Clouds } else { FunctionKind::Picture })
    }

    fn if_kind<T>(&self, kind: FunctionKind, own: T, otherwise: T) -> T {
        if self.kind() == kind { own } else { otherwise }
    }

    pub(super) fn strength(&self) -> f32 {
        self.strength.unwrap_or(if matches!(self.kind(), FunctionKind::Clouds | FunctionKind::Sky) { 0.8 } else { 1.0 })
    }

    pub(super) fn spin(&self) -> f32 {
        self.spin.unwrap_or(self.if_kind(FunctionKind::Beacon, 120.0, 0.0))
    }

    pub(crate) fn size(&self) -> f32 {
        self.size.unwrap_or(self.if_kind(FunctionKind::Sky, 2000.0, self.if_kind(FunctionKind::Clouds, 120.0, 3.0)))
    }

    pub(super) fn velocity(&self) -> Vec2 {
        self.velocity.unwrap_or(self.if_kind(FunctionKind::Clouds, Vec2::new(6.0, 2.0), Vec2::ZERO))
    }
}
