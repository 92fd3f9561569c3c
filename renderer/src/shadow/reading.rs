//! How a shader reads the sun's shadows.

use diptych_hal::Shader;

/// Which of the sun's maps a surface reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Maps {
    #[default]
    None,
    Cascades,
    One,
    /// The one map and the mask.
    Mask,
    /// The one map and the silhouettes.
    Silhouettes,
}

/// What dims the sun on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shadows {
    pub maps: Maps,
    pub has_function: bool,
}

impl Shadows {
    pub const NONE: Self = Self { maps: Maps::None, has_function: false };

    /// What a point takes that is on no surface.
    pub fn in_the_air(self) -> Self {
        Self { maps: self.maps.min(Maps::One), ..self }
    }

    pub fn flag(self, shader: Shader) -> Shader {
        shader
            .flag("SHADOWS", self.maps != Maps::None)
            .flag("CASCADES", self.maps == Maps::Cascades)
            .flag("ONE_MAP", self.maps >= Maps::One)
            .flag("MASK", self.maps == Maps::Mask)
            .flag("SILHOUETTES", self.maps == Maps::Silhouettes)
            .flag("SUN_FUNCTION", self.has_function)
    }
}
