//! The one key that names a mesh pipeline.

mod program;

use diptych_assets::{AlphaMode, BlendBy, MapKind, Shading};
use diptych_hal::Topology;

use super::carried::Carriage;
use super::packing::Places;
use super::styles::Name;
use super::{Illumination, Purpose};
use crate::landscape::Soil;
use crate::light::{Regime, Source};
use crate::mist::Fogs;
use crate::shadow::{Maps, Shadows};

/// From this roughness on, the simple model leaves the highlight out.
const MATT: f32 = 0.8;

/// When a surface is shaded, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Opaque,
    Transmissive,
    Translucent,
}

/// What a material has on top of metallic-roughness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layers {
    clearcoat: bool,
    sheen: bool,
    anisotropy: bool,
    iridescence: bool,
    transmission: bool,
    dispersion: bool,
    backlight: bool,
    pub translucency: bool,
    subsurface: bool,
    blend: Option<BlendBy>,
    /// Whether the simple model gives it any light of its own, and any highlight.
    glow: bool,
    gloss: bool,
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

    /// Whether it is ever drawn for a purpose.
    pub fn serves(&self, purpose: Purpose) -> bool {
        match purpose {
            _ if self.lining => matches!(purpose, Purpose::Shade | Purpose::Prepass | Purpose::Normals),
            Purpose::ShadeBack => self.blended && self.double_sided && self.topology == Topology::Triangles,
            Purpose::Shade => self.foliage.is_none(),
            Purpose::Core => self.has_core,
            Purpose::Sketch => self.topology == Topology::Triangles && self.stage() != Stage::Transmissive,
            Purpose::Reflect => self.stage() == Stage::Opaque,
            Purpose::Receive | Purpose::Prepass | Purpose::Hidden => {
                self.topology == Topology::Triangles && self.stage() == Stage::Opaque
            }
            _ => true,
        }
    }

    /// The variant for a purpose, less all that it does not need: all opaque casters share one for each way to move.
    pub fn serving(self, purpose: Purpose, shadows: Shadows) -> Self {
        let Self { blended, masked, unlit, skinned, morphed, double_sided, mirrored, uneven, topology, .. } = self;
        if purpose == Purpose::Sketch && self.is_shaped_by_shader() {
            return self.serving(Purpose::Reflect, shadows);
        }
        let is_read = |kind| match kind {
            MapKind::BaseColor if self.custom.is_some() => true,
            MapKind::Clearcoat => self.planting == Some(Planting::Impostor) && purpose == Purpose::Prepass,
            MapKind::BaseColor => masked || matches!(purpose, Purpose::Core | Purpose::Sketch),
            MapKind::Emissive => purpose == Purpose::Sketch,
            MapKind::MetallicRoughness => purpose == Purpose::Prepass,
            _ => kind == MapKind::Normal && matches!(purpose, Purpose::Normals | Purpose::Prepass),
        };
        let maps = MapKind::ALL.map(|kind| self.maps[kind as usize].filter(|_| is_read(kind)));
        let (Self { carriage, listed, terrain, planting, lining, .. }, paged) =
            (self, self.paged && (self.casts_by_material() || purpose != Purpose::Shadow));
        let bare = Self {
            purpose,
            masked,
            skinned,
            morphed,
            carriage,
            terrain,
            planting,
            lining,
            custom: self.custom.filter(|_| purpose != Purpose::Receive),
            soil: self.soil.filter(|_| terrain).map(Soil::shape),
            listed,
            paged,
            maps,
            topology,
            double_sided: true,
            ..Self::default()
        };
        let sided = Self { double_sided, mirrored, ..bare };
        match purpose {
            Purpose::Shade | Purpose::Reflect | Purpose::ShadeBack => {
                let is_on_screen = purpose == Purpose::Shade && self.serves(Purpose::Prepass);
                let regime = self.regime.for_surface(is_on_screen, self.is_standard());
                let is_in_mask = regime.has_mask && shadows.maps == Maps::Cascades;
                let shadows = if is_in_mask { Shadows { maps: Maps::None, ..shadows } } else { shadows };
                // The shadow maps know nothing of the cut, so they would leave all of it dark.
                let shadows = if lining { Shadows { maps: Maps::None, ..shadows } } else { shadows };
                let is_opaque = self.stage() == Stage::Opaque;
                let regime = Regime {
                    has_mask: regime.has_mask && !lining,
                    has_ledger: self.regime.has_ledger && is_opaque && purpose == Purpose::Shade,
                    fogs: if is_opaque { Fogs::default() } else { self.regime.fogs },
                    ..regime
                };
                let blend = self
                    .layers
                    .blend
                    .filter(|_| self.soil.is_some())
                    .map(|own| if is_on_screen { own } else { BlendBy::Height });
                let (layers, is_laid) = (Layers { blend, ..self.layers }, self.is_laid && is_on_screen);
                let (purpose, mut maps) =
                    (if purpose == Purpose::Reflect { Purpose::Shade } else { purpose }, self.maps);
                // The simple model's coordinates in the light map take the place of those in this map.
                maps[MapKind::Occlusion as usize].take_if(|_| self.is_simple() && self.has_light_map());
                let double_sided = double_sided && !self.serves(Purpose::ShadeBack);
                let (is_simple, wet) = (self.is_simple(), self.wet && shadows.maps != Maps::Silhouettes);
                let (filled, uneven) = (self.filled && !is_simple, uneven && is_simple);
                Self {
                    purpose,
                    shadows,
                    regime,
                    layers,
                    maps,
                    double_sided,
                    is_laid,
                    has_core: false,
                    traced: false,
                    foliage: None,
                    cube: self.cube.map(|_| Name::ANY),
                    filled,
                    wet,
                    uneven,
                    ..self
                }
            }
            Purpose::Sketch => {
                let layers = Layers { glow: true, ..Layers::default() };
                Self {
                    shading: Shading::Plain,
                    hazy: self.hazy,
                    cancels: self.cancels,
                    shadows: Shadows { maps: shadows.maps.min(Maps::One), ..shadows },
                    regime: self.regime.for_surface(false, false),
                    unwrapped: self.unwrapped,
                    layers,
                    blended,
                    unlit,
                    uneven,
                    ..sided
                }
            }
            Purpose::Shadow | Purpose::Silhouette | Purpose::Edges => bare,
            Purpose::Prepass => {
                let source = if self.is_standard() { Source::Buffers } else { Source::Listed };
                let (regime, Self { unwrapped, foliage, .. }) =
                    (Regime { source, has_marks: self.regime.has_marks, ..Regime::default() }, self);
                Self { regime, unwrapped, foliage, traced: self.traced && regime.has_marks, ..sided }
            }
            Purpose::Normals => Self { unwrapped: self.unwrapped, ..sided },
            Purpose::Core | Purpose::Receive | Purpose::Count | Purpose::Hidden => sided,
        }
    }
}
