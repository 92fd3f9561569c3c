use diptych_assets::choice;
use diptych_sims::WaterSettings;

choice! {
    /// Ceilings on what costs most. Each lowers a scene's own setting, and raises none.
    #[derive(Default)]
    pub enum Quality {
        /// Shadow maps and textures of 512 texels, no mirror images in water, no anti-aliasing or blurs, no light
        /// that is found on the screen, and terrain with no relief or bombing.
        Low = "low",
        /// Shadow maps and textures of 1024 texels, water's mirror images at a third of the picture's size, and no
        /// reflections on the screen.
        Medium = "medium",
        /// All as the scene says.
        #[default]
        High = "high",
    }
}

impl Quality {
    /// The longest side of a shadow map, or of a model's texture, in texels.
    pub fn longest_side(self) -> u32 {
        [512, 1024, u32::MAX][self as usize]
    }

    pub(crate) fn post(self, post: &crate::Post) -> crate::Post {
        let crate::Post { exposure, compensation, adaptation, tonemap, bloom, .. } = *post;
        match self {
            Self::Low => crate::Post {
                exposure,
                compensation,
                adaptation,
                tonemap,
                bloom,
                antialias: crate::Antialias::None,
                ..Default::default()
            },
            Self::Medium => crate::Post { reflections: None, ..*post },
            Self::High => *post,
        }
    }

    /// The largest mirror image, as a share of the picture's size.
    pub(crate) fn reflection(self) -> f32 {
        [0.0, 0.33, 1.0][self as usize]
    }

    pub(crate) fn water(self, water: &diptych_sims::Water) -> WaterSettings {
        let (own, grid) = (water.settings(), [48, 64, u32::MAX][self as usize]);
        WaterSettings { reflection: own.reflection.min(self.reflection()), grid: own.grid.min(grid), ..own.clone() }
    }
}
