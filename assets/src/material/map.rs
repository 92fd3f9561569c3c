use std::ops::Range;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::{Basis, Image};

/// What lies outside a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Copies of it.
    #[default]
    Repeat,
    /// Its edge.
    Clamp,
    /// Mirror images of it.
    Mirror,
}

/// Which of a map's smaller copies serve when it is shrunken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mips {
    /// A blend of the two closest in size.
    #[default]
    Blended,
    /// The closest.
    Nearest,
    /// None.
    None,
}

/// How a map is filtered and repeated. The default is trilinear and repeating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// What lies outside the map along u and v.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels stay square.
    pub magnify_nearest: bool,
    /// Whether shrunken texels go unblended.
    pub minify_nearest: bool,
    /// Which smaller copies serve.
    pub mips: Mips,
    #[doc(hidden)]
    pub _more: (),
}

/// A scale, then a rotation, then an offset of texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    /// Added last, in texture coordinates, where 1 is the side of the map.
    pub offset: Vec2,
    /// The turn in radians, counter-clockwise.
    pub rotation: f32,
    /// Multiplies u and v first.
    pub scale: Vec2,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }
}

impl UvTransform {
    /// As a matrix.
    pub fn matrix(&self) -> Affine2 {
        // v runs down the picture, so counter-clockwise is a negative angle.
        Affine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }
}

/// A picture on a surface.
#[derive(Clone, Debug)]
pub struct Map {
    /// Maps that share one `Arc` share one texture.
    pub image: Arc<Image>,
    /// What lets the picture stay compressed on a device.
    pub basis: Option<Basis>,
    /// Which texture coordinates it follows: 0 or 1.
    pub uv_set: usize,
    /// Applied to its texture coordinates.
    pub transform: UvTransform,
    /// How it is filtered and repeated.
    pub sampling: Sampling,
    #[doc(hidden)]
    pub _more: (),
}

impl Map {
    /// A repeating map on the first texture coordinates.
    pub fn new(image: impl Into<Arc<Image>>) -> Self {
        Self {
            image: image.into(),
            basis: None,
            uv_set: 0,
            transform: UvTransform::default(),
            sampling: Sampling::default(),
            _more: (),
        }
    }
}

macro_rules! map_kinds {
    ($($(#[$doc:meta])* $kind:ident in $channels:expr),+ $(,)?) => {
        /// What a map multiplies or replaces, with glTF's channels.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum MapKind { $($(#[$doc])* $kind),+ }

        impl MapKind {
            /// Every kind, in the order of [`Material::maps`](crate::Material::maps).
            #[doc(hidden)]
            pub const ALL: [Self; [$(Self::$kind),+].len()] = [$(Self::$kind),+];

            /// The channels of its picture that are read, where 0 is red.
            pub fn channels(self) -> Range<usize> {
                match self { $(Self::$kind => $channels),+ }
            }
        }
    };
}

map_kinds! {
    /// sRGB colour, and alpha.
    BaseColor in 0..4,
    /// Roughness in green and metalness in blue.
    MetallicRoughness in 1..3,
    /// A tangent-space normal, with green up.
    Normal in 0..3,
    /// Ambient occlusion in red.
    Occlusion in 0..1,
    /// The colour of the glow, in sRGB.
    Emissive in 0..3,
    /// The strength of a dielectric's reflection, in alpha.
    Specular in 3..4,
    /// The tint of a dielectric's reflection, in sRGB.
    SpecularColor in 0..3,
    /// The strength of the varnish, in red.
    Clearcoat in 0..1,
    /// The roughness of the varnish, in green.
    ClearcoatRoughness in 1..2,
    /// A tangent-space normal of unit length, so that blue follows from red and green.
    ClearcoatNormal in 0..2,
    /// The colour of the fibres, in sRGB.
    SheenColor in 0..3,
    /// The roughness of the fibres, in alpha.
    SheenRoughness in 3..4,
    /// A tangent-space direction in red and green, and a strength in blue.
    Anisotropy in 0..3,
    /// The strength of the thin film, in red.
    Iridescence in 0..1,
    /// The thickness of the thin film in green, from `film_thinnest` at 0 to `film_thickest` at 1.
    FilmThickness in 1..2,
    /// The share of light that passes through, in red.
    Transmission in 0..1,
    /// The share of `thickness`, in green.
    Thickness in 1..2,
}

impl MapKind {
    /// Whether its colour is encoded as sRGB.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive | Self::SpecularColor | Self::SheenColor)
    }
}
