//! Which purposes a variant is drawn for, and what is left of it for each.

use diptych_assets::{BlendBy, MapKind, Shading};
use diptych_hal::Topology;

use super::{Layers, Planting, Stage, Variant};
use crate::landscape::Soil;
use crate::light::{Regime, Source};
use crate::mesh::Purpose;
use crate::mesh::styles::Name;
use crate::mist::Fogs;
use crate::shadow::{Maps, Shadows};

impl Variant {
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
