//! The shader and the fixed state that a variant names.

use diptych_assets::{BlendBy, MapKind, Shading};
use diptych_hal::{
    Attribute, Blend, Capabilities, Compare, Cull, Gpu, Pipeline, PipelineDesc, Result, Shader, Stencil, Topology,
    shader_file,
};

use super::{Layers, Planting, Variant};
use crate::baked::Probing;
use crate::landscape;
use crate::light::Source;
use crate::mesh::carried::Carriage;
use crate::mesh::geometry::ATTRIBUTES;
use crate::mesh::material::{Growth, Material};
use crate::mesh::morph::Morph;
use crate::mesh::object::Object;
use crate::mesh::styles::Styles;
use crate::mesh::traces::Trace;
use crate::mesh::{Purpose, packing};
use crate::shaders::{is_cramped, shader};

/// The uniforms of two palettes and the rest. With fewer, skins move on the screen by the camera alone.
const ROOM_FOR_LAST_BONES: u32 = 900;

impl Variant {
    pub fn compile(self, gpu: &mut Gpu, styles: &Styles) -> Result<Pipeline> {
        gpu.create_pipeline(&styles.add_to(self.shader(gpu.capabilities()), &self), &self.pipeline())
    }

    fn shader(self, capabilities: &Capabilities) -> Shader {
        let has = |kind: MapKind| self.maps[kind as usize].is_some();
        let is = |shading| self.is_simple() && self.shading == shading;
        let Layers {
            clearcoat,
            sheen,
            anisotropy,
            iridescence,
            transmission,
            dispersion,
            backlight,
            translucency,
            subsurface,
            blend,
            glow,
            gloss,
        } = self.layers;
        let has_tangents = has(MapKind::Normal) || has(MapKind::ClearcoatNormal) || anisotropy || is(Shading::Hair);
        let is_styled = self.rigged || self.skin.is_some() || self.custom.or(self.cube).is_some();
        let flags = [
            ("SILHOUETTE", self.purpose == Purpose::Silhouette),
            ("BLENDED", self.blended),
            ("MASKED", self.masked),
            ("UNLIT", self.unlit),
            ("CANCELS", self.cancels),
            ("BARE", self.bare && !self.unlit),
            (
                "TWO_SIDED",
                self.topology == Topology::Triangles
                    && (self.double_sided || self.purpose == Purpose::ShadeBack || self.lining),
            ),
            ("RIBBON", self.topology == Topology::Lines),
            ("SKINNED", self.skinned),
            ("MORPHED", self.morphed),
            ("TERRAIN", self.terrain),
            ("HOLES", self.terrain && self.masked),
            ("PLANT", self.planting.is_some()),
            ("ROUNDED", self.planting > Some(Planting::Plain)),
            ("IMPOSTOR", self.planting == Some(Planting::Impostor)),
            ("LINING", self.lining),
            ("WHITE", self.white),
            ("LISTED", self.listed),
            ("PAGED", self.paged),
            ("INDEXED", self.listed || self.paged),
            ("IS_STANDARD", self.regime.source == Source::Buffers),
            ("UNWRAPPED", self.unwrapped),
            ("LIGHT_MAP", self.has_light_map()),
            ("PROBED", self.is_probed()),
            ("HAZE", self.hazy),
            ("BACKLIT", backlight),
            ("SHEEN", sheen),
            ("NORMAL_MAP", has(MapKind::Normal)),
            ("TANGENTS", has_tangents),
            ("TRACED", self.traced),
            ("LAST_BONES", capabilities.vertex_uniforms >= ROOM_FOR_LAST_BONES),
            ("DEFERRED", self.foliage.is_some()),
        ];
        let physical = [
            ("DARK", self.dark),
            ("FILLED", self.filled),
            ("LEAF", translucency),
            ("SCATTERS", subsurface && self.regime.has_ledger),
            ("RIGGED", self.rigged),
            ("FEW_LIGHTS", is_styled && is_cramped(capabilities)),
            ("SKIN", self.skin.is_some()),
            ("BLUSH_MASK", self.skin.is_some_and(|own| own[0])),
            ("SWEAT_MASK", self.skin.is_some_and(|own| own[1])),
            ("OWN_CUBE", self.cube.is_some()),
            ("GROUNDED", self.soil.is_some() && self.purpose == Purpose::Shade),
            ("BY_DEPTH", blend == Some(BlendBy::Depth)),
            ("CLEARCOAT", clearcoat),
            ("ANISOTROPY", anisotropy),
            ("IRIDESCENCE", iridescence),
            ("TRANSMISSION", transmission),
            ("DISPERSION", dispersion),
            ("CLEARCOAT_NORMAL_MAP", has(MapKind::ClearcoatNormal)),
            ("ANISOTROPY_MAP", has(MapKind::Anisotropy)),
        ];
        let simple = [
            (&*self.shading.word().to_uppercase(), true),
            ("SIMPLE", true),
            ("MIRRORS", [Shading::Satin, Shading::Metal, Shading::Film, Shading::Glass].contains(&self.shading)),
            ("GLOSSY", (gloss || self.wet) && !self.unlit && !is(Shading::Puddle)),
            ("GLOWS", glow),
            ("WET", self.wet),
            ("MIRRORED", self.mirrored),
            ("UNEVEN", self.uneven),
            ("MAPPED", self.maps.iter().any(Option::is_some)),
            ("OCCLUSION_MAP", has(MapKind::Occlusion)),
            ("EMISSIVE_MAP", has(MapKind::Emissive)),
            ("ROUGHNESS_MAP", has(MapKind::MetallicRoughness)),
        ];
        let (root, own) = match self.purpose {
            Purpose::Receive => (shader_file!("../receive.wesl"), &[][..]),
            _ if self.is_simple() => (shader_file!("../simple/simple.wesl"), &simple[..]),
            _ => (shader_file!("../mesh.wesl"), &physical[..]),
        };
        let files = [
            shader_file!("../carried.wesl"),
            shader_file!("../../particles/curves.wesl"),
            shader_file!("../factors.wesl"),
            shader_file!("../look.wesl"),
            shader_file!("../../character/skin.wesl"),
            shader_file!("../morph.wesl"),
            shader_file!("../object.wesl"),
            shader_file!("../surface.wesl"),
            shader_file!("../vertex.wesl"),
            shader_file!("../simple/pixel.wesl"),
            shader_file!("../simple/varyings.wesl"),
            shader_file!("../../light/film.wesl"),
            shader_file!("../../transmission/refraction.wesl"),
            packing::module(&self.maps, self.is_simple(), self.listed, self.foliage),
        ];
        let shader = shader(root, capabilities).imports(files).block::<Material>().block::<Morph>().block::<Object>();
        let shader = self.carriage.iter().fold(shader, |shader, own| own.declare(shader));
        let shader = self.soil.unwrap_or_default().flag(landscape::declare(shader.block::<Growth>()));
        let shader = self.regime.flag(shader.block::<Probing>());
        self.purpose.flag(self.shadows.flag(shader)).flags(flags).flags(own.iter().copied())
    }

    fn pipeline(self) -> PipelineDesc {
        let desc = self.purpose.widened(self.regime.has_marks || self.regime.has_ledger);
        let desc = if self.blended {
            PipelineDesc { blend: Blend::Over, ..desc.depth(Compare::GreaterEqual, false) }
        } else {
            desc
        };
        let desc = if self.is_laid { desc.depth(Compare::GreaterEqual, false) } else { desc };
        let desc = match self.skinned {
            // The traces must be the third stream, as they are for what is rigid.
            true if self.traced => desc.vertices(&ATTRIBUTES).instances(&[Attribute::F32x4; 3]),
            true => desc.vertices(&ATTRIBUTES),
            false if self.carriage.is_some_and(|own| own != Carriage::Damage) => desc.vertices(&ATTRIBUTES[..5]),
            false if self.listed => desc.vertices(&ATTRIBUTES[..5]).instances(&[Attribute::U32x2]),
            false => desc.vertices(&ATTRIBUTES[..5]).instances(&[Attribute::F32x4; 3]),
        };
        let desc = if self.traced { desc.instances(&Trace::ATTRIBUTES) } else { desc };
        let desc = if self.paged { desc.instances(&[Attribute::U32]) } else { desc };
        PipelineDesc {
            topology: match self.topology {
                Topology::Triangles => desc.topology,
                Topology::Lines => Topology::Triangles,
                other => other,
            },
            cull: match self.purpose {
                _ if self.lining => Cull::Front,
                _ if self.double_sided || self.topology == Topology::Lines => Cull::None,
                Purpose::ShadeBack => Cull::Front,
                _ => Cull::Back,
            },
            clockwise: self.mirrored,
            stencil: self.lining.then_some(Stencil::MARKED),
            ..desc
        }
    }
}
