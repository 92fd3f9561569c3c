use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::generate::Pattern;
use crate::setting::{self, MAX_DISTANCE, SettingError};
use crate::{AlphaMode, BlendBy, Color, Material, Shading};

/// Changes to a material, and the `material` and `materials.<name>` tables of a scene's model. What is absent stays as
/// it is, and maps go on multiplying what is set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialSettings {
    /// How it is lit; absent, as the scene or its target says.
    pub shading: Option<Shading>,
    /// Its base colour.
    pub color: Option<Color>,
    /// From 0, a dielectric, to 1, a metal.
    pub metallic: Option<f32>,
    /// From 0, a mirror, to 1.
    pub roughness: Option<f32>,
    /// From 0 to 1. Below 1, what is behind shows through.
    pub opacity: Option<f32>,
    /// Makes it a cut-out, which is absent where its alpha is below this, from 0 to 1.
    pub cutoff: Option<f32>,
    /// How brightly it glows, in nits: in its emissive colour if it has one, else in its base colour.
    pub glow: Option<f32>,
    /// Whether back faces are drawn.
    pub double_sided: Option<bool>,
    /// Whether it takes no light, and shows its base colour as it is.
    pub unlit: Option<bool>,
    /// Whether its glow, or its colour if it is unlit, looks the same at any exposure.
    pub cancel_exposure: Option<bool>,
    /// Generated maps, in place of its colour, roughness and normal maps.
    pub pattern: Option<Pattern>,
    /// A second colour that the pattern mixes in; absent, a darker `color`.
    pub accent: Option<Color>,
    /// The length of one repeat of the pattern, in texture coordinates, which on a shape are metres.
    pub repeat: Option<f32>,
    /// The index of refraction.
    pub ior: Option<f32>,
    /// Scales a dielectric's reflection, from 0 to 1.
    pub specular: Option<f32>,
    /// Tints a dielectric's reflection.
    pub specular_color: Option<Color>,
    /// The strength of a layer of varnish, from 0 to 1.
    pub clearcoat: Option<f32>,
    /// The roughness of the varnish, from 0 to 1.
    pub clearcoat_roughness: Option<f32>,
    /// The colour of a layer of fibres, as on velvet.
    pub sheen_color: Option<Color>,
    /// How disordered the fibres of its sheen are, from 0 to 1.
    pub sheen_roughness: Option<f32>,
    /// How much highlights stretch, as on brushed metal, from 0 to 1.
    pub anisotropy: Option<f32>,
    /// The way that highlights stretch, in degrees from the tangent.
    pub anisotropy_rotation: Option<f32>,
    /// The strength of a thin film, as on a soap bubble, from 0 to 1.
    pub iridescence: Option<f32>,
    /// The thin film's index of refraction.
    pub iridescence_ior: Option<f32>,
    /// The thin film's thickness in nanometres.
    pub iridescence_thickness: Option<f32>,
    /// The share of unreflected light that passes through, as through glass, from 0 to 1.
    pub transmission: Option<f32>,
    /// How far transmitted light travels inside, in the mesh's own units.
    pub thickness: Option<f32>,
    /// What white looks like through `attenuation_distance` of it.
    pub attenuation_color: Option<Color>,
    /// The metres inside it after which white light has become `attenuation_color`.
    pub attenuation_distance: Option<f32>,
    /// How much more blue is bent than red: 20 over the Abbe number.
    pub dispersion: Option<f32>,
    /// How much of a light behind it its outline takes on, as a factor from 0 to 100.
    pub backlight: Option<f32>,
    /// The share of its diffuse light that leaves by its other side, as from a leaf, from 0 to 1.
    pub translucency: Option<f32>,
    /// Within so many metres of a terrain, it takes on that ground's look.
    pub ground_blend: Option<f32>,
    /// How it finds its gap to the terrain, for `ground_blend`.
    pub blend_by: Option<BlendBy>,
    /// The metres that light travels under its surface, as in wax or jade.
    pub subsurface: Option<f32>,
    /// From 0 to 1, for the after-light stage to read.
    pub value: Option<f32>,
    /// The one of the scene's `shaders` that changes it.
    pub shader: Option<String>,
    /// The one of the scene's `cubes` that it mirrors, in place of its surroundings.
    pub cube: Option<String>,
    /// Whether it is simple foliage, which is drawn once and shaded on the screen.
    pub deferred: Option<bool>,
    /// The seconds in which soaked cloth dries.
    pub drying: Option<f32>,
    /// The length of loose threads at its open edges, in the mesh's own units.
    pub fray: Option<f32>,
    /// The share of it to put under water, from 0 to 1, by painting hollows into its base map's alpha.
    pub puddles: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl MaterialSettings {
    /// Makes the changes.
    ///
    /// # Errors
    /// Names the first key that is out of range. The material may then be partly changed.
    pub fn apply(&self, material: &mut Material) -> Result<(), SettingError> {
        self.set_numbers(material)?;
        self.set_colors(material)?;
        material.double_sided = self.double_sided.unwrap_or(material.double_sided);
        material.blend_by = self.blend_by.unwrap_or(material.blend_by);
        material.shader = self.shader.clone().or(material.shader.take());
        material.cube = self.cube.clone().or(material.cube.take());
        material.deferred = self.deferred.unwrap_or(material.deferred);
        material.unlit = self.unlit.unwrap_or(material.unlit);
        material.cancel_exposure = self.cancel_exposure.unwrap_or(material.cancel_exposure);
        material.shading = self.shading.or(self.puddles.map(|_| Shading::Puddle)).or(material.shading);
        if let Some(opacity) = self.opacity {
            material.alpha = match material.alpha {
                _ if opacity < 1.0 => AlphaMode::Blend,
                AlphaMode::Blend if material.map(crate::MapKind::BaseColor).is_none() => AlphaMode::Opaque,
                own => own,
            };
        }
        setting::each_within("cutoff", self.cutoff, 0.0..=1.0)?;
        material.alpha = self.cutoff.map_or(material.alpha, AlphaMode::Mask);
        if self.glow.is_some() && material.emissive.max_element() <= 0.0 {
            material.emissive = material.base_color.truncate();
        }
        setting::each_within("repeat", self.repeat, 1e-3..=1e4)?;
        self.pattern.unwrap_or_default().paint(material, self.accent, self.repeat.unwrap_or(1.0));
        setting::each_within("fray", self.fray, 1e-4..=MAX_DISTANCE)?;
        setting::each_within("puddles", self.puddles, 0.0..=1.0)?;
        self.puddles.into_iter().for_each(|share| material.paint_puddles(share));
        Ok(())
    }

    /// Whether it paints maps or adds triangles, which cannot be undone.
    pub fn is_lasting(&self) -> bool {
        self.pattern.is_some() || self.fray.or(self.puddles).is_some()
    }

    fn set_numbers(&self, material: &mut Material) -> Result<(), SettingError> {
        let numbers = [
            ("metallic", self.metallic, 0.0..=1.0, &mut material.metallic),
            ("roughness", self.roughness, 0.0..=1.0, &mut material.roughness),
            ("opacity", self.opacity, 0.0..=1.0, &mut material.base_color.w),
            ("glow", self.glow, 0.0..=1e9, &mut material.emissive_strength),
            ("ior", self.ior, 1.0..=10.0, &mut material.ior),
            ("specular", self.specular, 0.0..=1.0, &mut material.specular),
            ("clearcoat", self.clearcoat, 0.0..=1.0, &mut material.clearcoat),
            ("clearcoat_roughness", self.clearcoat_roughness, 0.0..=1.0, &mut material.clearcoat_roughness),
            ("sheen_roughness", self.sheen_roughness, 0.0..=1.0, &mut material.sheen_roughness),
            ("anisotropy", self.anisotropy, 0.0..=1.0, &mut material.anisotropy),
            ("iridescence", self.iridescence, 0.0..=1.0, &mut material.iridescence),
            ("iridescence_ior", self.iridescence_ior, 1.0..=10.0, &mut material.iridescence_ior),
            ("iridescence_thickness", self.iridescence_thickness, 0.0..=1e5, &mut material.film_thickest),
            ("transmission", self.transmission, 0.0..=1.0, &mut material.transmission),
            ("thickness", self.thickness, 0.0..=MAX_DISTANCE, &mut material.thickness),
            (
                "attenuation_distance",
                self.attenuation_distance,
                1e-6..=MAX_DISTANCE,
                &mut material.attenuation_distance,
            ),
            ("dispersion", self.dispersion, 0.0..=100.0, &mut material.dispersion),
            ("backlight", self.backlight, 0.0..=100.0, &mut material.backlight),
            ("translucency", self.translucency, 0.0..=1.0, &mut material.translucency),
            ("ground_blend", self.ground_blend, 0.0..=100.0, &mut material.ground_blend),
            ("subsurface", self.subsurface, 0.0..=0.1, &mut material.subsurface),
            ("value", self.value, 0.0..=1.0, &mut material.value),
            ("drying", self.drying, 0.1..=1e6, &mut material.drying),
        ];
        for (key, given, range, own) in numbers {
            setting::each_within(key, given, range)?;
            *own = given.unwrap_or(*own);
        }
        setting::each_within("anisotropy_rotation", self.anisotropy_rotation, -720.0..=720.0)?;
        material.anisotropy_rotation = self.anisotropy_rotation.map_or(material.anisotropy_rotation, f32::to_radians);
        Ok(())
    }

    fn set_colors(&self, material: &mut Material) -> Result<(), SettingError> {
        let mut base_color = material.base_color.truncate();
        let colors = [
            ("color", self.color, &mut base_color),
            ("specular_color", self.specular_color, &mut material.specular_color),
            ("sheen_color", self.sheen_color, &mut material.sheen_color),
            ("attenuation_color", self.attenuation_color, &mut material.attenuation_color),
        ];
        for (key, given, own) in colors {
            given.map(|color| color.validate(key)).transpose()?;
            *own = given.map_or(*own, |color| color.0);
        }
        material.base_color = base_color.extend(material.base_color.w);
        self.accent.map_or(Ok(()), |accent| accent.validate("accent"))
    }
}
