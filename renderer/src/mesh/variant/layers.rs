use diptych_assets::{BlendBy, MapKind, Shading};

/// From this roughness on, the simple model leaves the highlight out.
const MATT: f32 = 0.8;

/// What a material has on top of metallic-roughness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layers {
    pub(super) clearcoat: bool,
    pub(super) sheen: bool,
    pub(super) anisotropy: bool,
    pub(super) iridescence: bool,
    pub(super) transmission: bool,
    pub(super) dispersion: bool,
    pub(super) backlight: bool,
    pub translucency: bool,
    pub(super) subsurface: bool,
    pub(super) blend: Option<BlendBy>,
    /// Whether the simple model gives it any light of its own, and any highlight.
    pub(super) glow: bool,
    pub(super) gloss: bool,
}

impl Layers {
    pub fn of(material: &diptych_assets::Material) -> Self {
        let layers = Self {
            clearcoat: material.clearcoat > 0.0,
            sheen: material.sheen_color.max_element() > 0.0,
            anisotropy: material.anisotropy > 0.0,
            iridescence: material.iridescence > 0.0,
            transmission: if material.is_simple() {
                material.shading() == Some(Shading::Glass)
            } else {
                material.transmission > 0.0
            },
            dispersion: material.transmission > 0.0 && material.thickness > 0.0 && material.dispersion > 0.0,
            backlight: material.backlight > 0.0,
            translucency: material.translucency > 0.0,
            subsurface: material.subsurface > 0.0,
            blend: (material.ground_blend > 0.0).then_some(material.blend_by),
            glow: material.is_simple() && material.emissive.max_element() * material.emissive_strength > 0.0,
            gloss: material.is_simple()
                && (material.roughness < MATT || material.map(MapKind::MetallicRoughness).is_some()),
        };
        if material.unlit { Self::default() } else { layers }
    }

    pub fn with(self, more: Self) -> Self {
        Self {
            clearcoat: self.clearcoat || more.clearcoat,
            sheen: self.sheen || more.sheen,
            anisotropy: self.anisotropy || more.anisotropy,
            iridescence: self.iridescence || more.iridescence,
            transmission: self.transmission || more.transmission,
            dispersion: self.dispersion || more.dispersion,
            backlight: self.backlight || more.backlight,
            translucency: self.translucency || more.translucency,
            subsurface: self.subsurface || more.subsurface,
            blend: self.blend.or(more.blend),
            glow: self.glow || more.glow,
            gloss: self.gloss || more.gloss,
        }
    }
}
