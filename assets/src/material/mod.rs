mod map;
mod settings;
mod shading;

use glam::{Vec3, Vec4};
pub use map::{Map, MapKind, Mips, Sampling, UvTransform, Wrap};
pub use settings::MaterialSettings;
pub use shading::Shading;

/// What the base colour's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface is absent where alpha is below this, from 0 to 1.
    Mask(f32),
    /// How much of what is behind is covered.
    Blend,
}

crate::choice! {
    /// How a surface finds its gap to the terrain that it blends into.
    #[derive(Default, PartialOrd, Ord)]
    pub enum BlendBy {
        /// Straight down, to the height map.
        #[default]
        Height = "height",
        /// Along the line of sight, to the terrain's depth in that pixel. It suits cliffs too.
        Depth = "depth",
    }
}

/// Declares each of a material's numbers once: as a field, with its default, and as a [`Factor`].
macro_rules! material {
    ($($(#[$doc:meta])* $factor:ident, $field:ident: $ty:ty = $default:expr;)+) => {
        /// glTF's metallic-roughness material, with its extensions. Colours are linear. The default is a matt white
        /// dielectric.
        #[derive(Clone, Debug)]
        pub struct Material {
            /// What its file calls it.
            pub name: String,
            /// What alpha means.
            pub alpha: AlphaMode,
            /// Whether back faces are drawn.
            pub double_sided: bool,
            /// Whether it takes no light, and shows its base colour as so many nits.
            pub unlit: bool,
            /// Whether its glow, or its colour if it is unlit, looks the same at any exposure.
            pub cancel_exposure: bool,
            /// How it is lit; absent, as the scene or its target says.
            pub shading: Option<Shading>,
            /// How it finds the terrain, if it has a `ground_blend`.
            pub blend_by: BlendBy,
            /// What [`Model::planted`](crate::Model::planted) has left for the vertices to move by.
            pub growth: Option<crate::Growth>,
            /// The name of the scene's shader that changes it.
            pub shader: Option<String>,
            /// The name of the scene's cube map that it mirrors, in place of its surroundings.
            pub cube: Option<String>,
            /// Whether it is simple foliage, which is drawn once and shaded on the screen.
            pub deferred: bool,
            /// Its maps, indexed by [`MapKind`].
            #[doc(hidden)]
            pub maps: [Option<Map>; MapKind::ALL.len()],
            $($(#[$doc])* pub $field: $ty,)+
            #[doc(hidden)]
            pub _more: (),
        }

        impl Default for Material {
            fn default() -> Self {
                let (name, alpha, double_sided, unlit, cancel_exposure, shading, blend_by, growth, maps) = Default::default();
                Self { name, alpha, double_sided, unlit, cancel_exposure, shading, blend_by, growth, maps, shader: None, cube: None, deferred: false, $($field: $default,)+ _more: () }
            }
        }

        /// A number or a vector of a [`Material`], which a clip can drive.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Factor {
            $(#[doc = concat!("Its [`Material::", stringify!($field), "`].")] $factor,)+
            /// The alpha of its [`AlphaMode::Mask`], from 0 to 1.
            Cutoff,
            /// The [`UvTransform::offset`] of a map.
            Offset(MapKind),
            /// The [`UvTransform::rotation`] of a map, in radians.
            Rotation(MapKind),
            /// The [`UvTransform::scale`] of a map.
            Scale(MapKind),
        }

        impl Factor {
            /// The factors that every material has.
            pub const PLAIN: &[Self] = &[$(Self::$factor),+];
        }

        impl Material {
            /// The components of a factor; none if the material lacks the mask or the map that it belongs to.
            pub fn factor_mut(&mut self, factor: Factor) -> &mut [f32] {
                let found = match factor {
                    $(Factor::$factor => Some(components(&mut self.$field)),)+
                    Factor::Cutoff => match &mut self.alpha {
                        AlphaMode::Mask(cutoff) => Some(components(cutoff)),
                        _ => None,
                    },
                    Factor::Offset(kind) => self.placement(kind).map(|placed| components(&mut placed.offset)),
                    Factor::Rotation(kind) => self.placement(kind).map(|placed| components(&mut placed.rotation)),
                    Factor::Scale(kind) => self.placement(kind).map(|placed| components(&mut placed.scale)),
                };
                found.unwrap_or_default()
            }

            pub(crate) fn is_finite(&self) -> bool {
                let numbers = [$(bytemuck::cast_slice::<_, f32>(std::slice::from_ref(&self.$field))),+];
                numbers.into_iter().flatten().all(|number| number.is_finite())
            }
        }
    };
}

material! {
    /// Linear colour and alpha, each from 0 to 1.
    BaseColor, base_color: Vec4 = Vec4::ONE;
    /// From 0, a dielectric, to 1, a metal.
    Metallic, metallic: f32 = 0.0;
    /// From 0, a mirror, to 1.
    Roughness, roughness: f32 = 1.0;
    /// The light that it gives off, in nits.
    Emissive, emissive: Vec3 = Vec3::ZERO;
    /// Multiplies `emissive`.
    EmissiveStrength, emissive_strength: f32 = 1.0;
    /// Scales the slopes of the normal map.
    NormalScale, normal_scale: f32 = 1.0;
    /// How much of the occlusion map applies, from 0 to 1.
    OcclusionStrength, occlusion_strength: f32 = 1.0;
    /// The index of refraction. At 0 a dielectric reflects all of `specular_color`.
    Ior, ior: f32 = 1.5;
    /// Scales a dielectric's reflection, from 0 to 1.
    Specular, specular: f32 = 1.0;
    /// Tints a dielectric's reflection, seen head on.
    SpecularColor, specular_color: Vec3 = Vec3::ONE;
    /// The strength of a layer of varnish, from 0 to 1.
    Clearcoat, clearcoat: f32 = 0.0;
    /// The roughness of the varnish, from 0 to 1.
    ClearcoatRoughness, clearcoat_roughness: f32 = 0.0;
    /// Scales the slopes of the varnish's normal map.
    ClearcoatNormalScale, clearcoat_normal_scale: f32 = 1.0;
    /// The colour of a layer of fibres, as on velvet.
    SheenColor, sheen_color: Vec3 = Vec3::ZERO;
    /// How disordered the fibres of its sheen are, from 0 to 1.
    SheenRoughness, sheen_roughness: f32 = 0.0;
    /// How much highlights stretch, as on brushed metal, from 0 to 1.
    Anisotropy, anisotropy: f32 = 0.0;
    /// The way that highlights stretch, in radians from the tangent.
    AnisotropyRotation, anisotropy_rotation: f32 = 0.0;
    /// The strength of a thin film, as on a soap bubble, from 0 to 1.
    Iridescence, iridescence: f32 = 0.0;
    /// The thin film's index of refraction.
    IridescenceIor, iridescence_ior: f32 = 1.3;
    /// The thin film's thickness in nanometres where its map is 0.
    FilmThinnest, film_thinnest: f32 = 100.0;
    /// The thin film's thickness in nanometres where its map is 1, or if it has none.
    FilmThickest, film_thickest: f32 = 400.0;
    /// The share of unreflected light that passes through, as through glass, from 0 to 1.
    Transmission, transmission: f32 = 0.0;
    /// How far transmitted light travels inside, in the mesh's own units. At 0 the wall is thin, and bends nothing.
    Thickness, thickness: f32 = 0.0;
    /// What white looks like through `attenuation_distance` of it.
    AttenuationColor, attenuation_color: Vec3 = Vec3::ONE;
    /// The metres inside it after which white light has become `attenuation_color`.
    AttenuationDistance, attenuation_distance: f32 = f32::MAX;
    /// How much more blue is bent than red: 20 over the Abbe number.
    Dispersion, dispersion: f32 = 0.0;
    /// How much of a light behind it its outline takes on.
    Backlight, backlight: f32 = 0.0;
    /// The share of its diffuse light that leaves by its other side, as from a leaf, from 0 to 1.
    Translucency, translucency: f32 = 0.0;
    /// Within so many metres of a terrain, it takes on that ground's look.
    GroundBlend, ground_blend: f32 = 0.0;
    /// The metres that light travels under its surface, as in wax or jade.
    Subsurface, subsurface: f32 = 0.0;
    /// From 0 to 1, for the after-light stage to read.
    Value, value: f32 = 0.0;
    /// The seconds in which soaked cloth dries.
    Drying, drying: f32 = 15.0;
}

fn components(value: &mut impl bytemuck::Pod) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(value))
}

impl Material {
    /// Its map of one kind.
    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps[kind as usize].as_ref()
    }

    /// The place of its map of a kind, to give it one or take that away.
    pub fn map_mut(&mut self, kind: MapKind) -> &mut Option<Map> {
        &mut self.maps[kind as usize]
    }

    /// Sets a factor to the first components of a vector.
    pub fn set(&mut self, factor: Factor, value: Vec4) {
        self.factor_mut(factor).iter_mut().zip(value.to_array()).for_each(|(own, given)| *own = given);
    }

    /// Whether its look depends on the tangents of its surface.
    pub fn needs_tangents(&self) -> bool {
        self.tangent_map().is_some() || self.anisotropy != 0.0 || self.shading == Some(Shading::Hair)
    }

    /// The map whose texture coordinates its tangents follow.
    pub(crate) fn tangent_map(&self) -> Option<&Map> {
        [MapKind::Normal, MapKind::ClearcoatNormal, MapKind::Anisotropy].into_iter().find_map(|kind| self.map(kind))
    }

    fn placement(&mut self, kind: MapKind) -> Option<&mut UvTransform> {
        self.maps[kind as usize].as_mut().map(|map| &mut map.transform)
    }
}
