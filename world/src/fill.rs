//! A light for one character's face.

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Color, Light, Model};
use diptych_renderer::Camera;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::find_bone;

/// An invisible light between a model's face and the camera, which shines on that model and its accessories alone. It is
/// the `[models.<name>.fill]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fill {
    /// The bone that it follows; absent, the first whose name holds "head".
    pub bone: Option<String>,
    /// What it gives the bone that it follows, in lux.
    pub illuminance: f32,
    /// Multiplies `illuminance`.
    pub color: Color,
    /// Where it is from the bone, in metres: to the picture's right, up, and toward the camera. It reaches twice as far.
    #[schemars(with = "[f32; 3]")]
    pub offset: Vec3,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Fill {
    fn default() -> Self {
        Self {
            bone: None,
            illuminance: 0.8,
            color: Color::linear(1.0, 0.9, 0.8),
            offset: Vec3::new(0.15, 0.15, 0.7),
            _more: (),
        }
    }
}

impl Fill {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// The first key that is out of range, or `offset` if that has no length.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("illuminance", self.illuminance, 0.0..=Light::MAX_INTENSITY)?;
        self.color.validate("color")?;
        setting::each_within("offset", self.offset.to_array(), -1e3..=1e3)?;
        (self.offset.length() >= 1e-4).then_some(()).ok_or_else(|| SettingError::new("offset", "has no length"))
    }

    /// The node that it follows.
    pub(crate) fn node(&self, model: &Model) -> Result<usize, SettingError> {
        let is_bone =
            |index: &usize| model.skins.is_empty() || model.skins.iter().any(|skin| skin.joints.contains(index));
        let head = crate::characters::head_among(model, (0..model.nodes.len()).filter(is_bone));
        match (&self.bone, head) {
            (Some(bone), _) => find_bone(model, "bone", bone),
            (None, head) => head
                .ok_or_else(|| SettingError::new("bone", "is needed: no bone of the model has \"head\" in its name")),
        }
    }

    pub(crate) fn light(&self, face: Vec3, camera: &Camera) -> Light {
        /// What the fading at its range leaves half way there.
        const LEFT: f32 = 15.0 / 16.0;
        let position = face + camera.view().transpose().transform_vector3(self.offset);
        let (intensity, range) = (self.illuminance * self.offset.length_squared() / LEFT, 2.0 * self.offset.length());
        Light { position, color: self.color, intensity, range: Some(range), ..Light::default() }.clamped()
    }
}
