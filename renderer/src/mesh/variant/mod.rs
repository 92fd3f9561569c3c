//! The one key that names a mesh pipeline.

mod layers;
mod program;
mod serving;

use diptych_assets::{AlphaMode, BlendBy, Shading};
use diptych_hal::Topology;
pub use layers::Layers;

use super::carried::Carriage;
use super::packing::Places;
use super::styles::Name;
use super::{Illumination, Purpose};
use crate::landscape::Soil;
use crate::light::Regime;
use crate::shadow::Shadows;

/// When a surface is shaded, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Opaque,
    Transmissive,
    Translucent,
}

/// What of a plant a surface is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Planting {
    Plain,
    /// Both sides share a normal.
    Rounded,
    Impostor,
}

/// Draws are sorted by this, so what is cheapest to test against depth comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    pub purpose: Purpose,
    /// Whether it is a tile of a terrain. One that is also masked has holes.
    pub terrain: bool,
    pub blended: bool,
    pub masked: bool,
    /// Whether it is blended, but may be opaque in places.
    pub has_core: bool,
    pub shadows: Shadows,
    pub regime: Regime,
    /// Whether its vertices have places in a light map.
    pub unwrapped: bool,
    pub hazy: bool,
    /// Whether the environment gives no light.
    pub dark: bool,
    /// Never [`Shading::Simple`].
    pub shading: Shading,
    /// Whether its instance has a fill light, and a map of wetness.
    pub filled: bool,
    pub wet: bool,
    pub unlit: bool,
    /// Whether its own light cancels the exposure.
    pub cancels: bool,
    /// Points and lines with no normals take no light, but still glow.
    pub bare: bool,
    pub layers: Layers,
    pub skinned: bool,
    pub morphed: bool,
    pub carriage: Option<Carriage>,
    pub planting: Option<Planting>,
    /// That of the frame's terrains, if it is one of them or blends into one.
    pub soil: Option<Soil>,
    /// Whether it is a carving mesh, whose back faces line what it cuts.
    pub lining: bool,
    /// Whether the pre-pass's depth can stand for its own. A cut-out that writes none is tested before it is shaded.
    pub is_laid: bool,
    pub maps: Places,
    pub double_sided: bool,
    pub mirrored: bool,
    /// Whether it is scaled more along one axis than another.
    pub uneven: bool,
    pub topology: Topology,
    /// Whether its vertices' colours go unread.
    pub white: bool,
    /// Whether an instance is two indices, of its transform and its material, as the culling dispatch writes it.
    pub listed: bool,
    /// Whether a further stream says which of a page of materials an instance has.
    pub paged: bool,
    /// Whether a further stream has its trace.
    pub traced: bool,
    /// Whether a character's rig lights it.
    pub rigged: bool,
    /// If it is skin, whether that has a mask of blush and one of sweat.
    pub skin: Option<[bool; 2]>,
    /// The scene's shader and its cube that its material names.
    pub custom: Option<Name>,
    pub cube: Option<Name>,
    /// Its slot, if it is shaded on the screen.
    pub foliage: Option<u8>,
}

impl Variant {
    /// The same in the light of a frame.
    pub fn under(self, &Illumination { ref uniforms, regime, soil, has_cuts, .. }: &Illumination) -> Self {
        // Probes taken tile by tile would show its tiles.
        let regime = if self.terrain { Regime { is_baked: false, has_rooms: false, ..regime } } else { regime };
        Self {
            regime,
            foliage: self.foliage.filter(|_| regime.has_marks && !regime.is_baked && !has_cuts),
            soil: soil.filter(|_| self.is_grounded()),
            is_laid: self.planting.is_some() && self.masked && regime.has_prepass() && !has_cuts,
            hazy: uniforms.is_hazy(),
            dark: uniforms.environment_scale == 0.0 && !regime.is_baked,
            ..self
        }
    }

    /// Whether it reads a terrain.
    pub fn is_grounded(&self) -> bool {
        self.terrain || self.layers.blend.is_some() && !self.is_simple()
    }

    pub fn blends_by_depth(&self) -> bool {
        self.layers.blend == Some(BlendBy::Depth)
    }

    /// Whether fewer triangles could not stand for it.
    pub fn is_shaped_by_shader(&self) -> bool {
        self.terrain || self.planting.is_some() || self.custom.is_some()
    }

    /// Whether it needs its material in a pass that has only depth.
    pub fn casts_by_material(&self) -> bool {
        self.masked || self.planting.is_some() || self.custom.is_some()
    }

    pub fn is_styled(&self) -> bool {
        self.custom.or(self.cube).is_some()
    }

    /// Whether its diffuse light is spread on the screen.
    pub fn scatters(&self) -> bool {
        self.layers.subsurface && self.serves(Purpose::Prepass)
    }

    /// The same as skin, which may scatter light.
    pub fn as_skin(self, skin: &crate::SkinSettings) -> Self {
        let layers = Layers { subsurface: self.layers.subsurface || skin.subsurface > 0.0, ..self.layers };
        Self { skin: Some(skin.files().map(|own| own.1.is_some())), layers, shading: Shading::Physical, ..self }
    }

    /// Whether it is the material that the light pre-pass knows.
    fn is_standard(&self) -> bool {
        !self.is_simple() && Layers { blend: None, subsurface: false, ..self.layers } == Layers::default()
    }

    /// Whether it takes a bake's probes: all over, or on its back. A cut-out's light map is of both sides.
    pub fn is_probed(&self) -> bool {
        let shows_back = self.double_sided || self.purpose == Purpose::ShadeBack;
        self.regime.is_baked && (!self.has_light_map() || shows_back && !self.masked)
    }

    /// A dial can turn a surface into glass, which has no room for the coordinates.
    fn has_light_map(&self) -> bool {
        self.regime.is_baked && self.unwrapped && !self.layers.transmission
    }

    pub fn of(material: &diptych_assets::Material, maps: Places) -> Self {
        Self {
            blended: material.alpha == AlphaMode::Blend,
            masked: matches!(material.alpha, AlphaMode::Mask(_)),
            unlit: material.unlit,
            cancels: material.cancel_exposure,
            shading: material.shading().unwrap_or_default(),
            layers: Layers::of(material),
            planting: material.growth.map(|own| match own {
                _ if own.is_impostor => Planting::Impostor,
                _ if own.is_rounded => Planting::Rounded,
                _ => Planting::Plain,
            }),
            maps,
            double_sided: material.double_sided,
            custom: material.shader.as_deref().map(Name::of),
            cube: material.cube.as_deref().map(Name::of),
            ..Self::default()
        }
    }

    pub fn stage(&self) -> Stage {
        match self {
            Self { layers: Layers { transmission: true, .. }, .. } => Stage::Transmissive,
            Self { blended: true, .. } => Stage::Translucent,
            _ => Stage::Opaque,
        }
    }

    /// Whether the simple model lights it. Points and lines are too few pixels to matter.
    pub fn is_simple(&self) -> bool {
        self.shading != Shading::Physical && self.topology == Topology::Triangles
    }
}
