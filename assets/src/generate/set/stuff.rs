//! The few materials of a set. They are nearly white, and take their hue from vertex colours.

use glam::{Vec2, Vec3, vec3};

use super::{Place, country, textures};
use crate::generate::pattern::{Swatch, Texel, lay};
use crate::{AlphaMode, MapKind, Material};

/// A material, before the place gives it maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stuff {
    Leaves,
    Cloth,
    Lantern,
    Gloss,
    Bamboo,
    Wood,
    Stone,
    Tiles,
    Foliage,
    Paper,
    Sign,
    Plaster,
    Masonry,
    Matt,
    Ground,
    Dirt,
    Sprays,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub stuff: Stuff,
    pub tint: Vec3,
}

impl Paint {
    pub fn times(self, gain: f32) -> Self {
        Self { tint: self.tint * gain, ..self }
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        Self { tint: self.tint.lerp(other.tint, share), ..self }
    }

    pub const fn on(self, stuff: Stuff) -> Self {
        Self { stuff, ..self }
    }
}

impl Stuff {
    /// Tinted by sRGB written as `0xrrggbb`.
    pub const fn hex(self, hex: u32) -> Paint {
        // A cubic fit, since `powf` is not constant.
        const fn linear(byte: u32) -> f32 {
            let value = (byte & 255) as f32 / 255.0;
            value * (value * (value * 0.305_306 + 0.682_171) + 0.012_523)
        }
        Paint { stuff: self, tint: vec3(linear(hex >> 16), linear(hex >> 8), linear(hex)) }
    }

    pub fn is_double_sided(self) -> bool {
        matches!(self, Self::Leaves | Self::Cloth)
    }

    pub fn glows(self) -> bool {
        matches!(self, Self::Lantern | Self::Paper | Self::Sign)
    }

    pub fn material(self, place: Place) -> Material {
        let name = format!("{self:?}").to_lowercase();
        let plain = Material { name, double_sided: self.is_double_sided(), ..Material::default() };
        let is_night = place == Place::Street;
        let rough = |dry: f32| Material { roughness: if is_night { 0.6 * dry } else { dry }, ..plain.clone() };
        match (self, place) {
            (Self::Leaves | Self::Cloth | Self::Matt, _) | (Self::Ground, Place::Shrine) => plain,
            (Self::Stone, Place::Canyon | Place::Island) => rugged(plain, 11.0, country::textures::sandstone),
            (Self::Plaster, Place::Canyon) => colored(dull(plain), 256, 4.5, country::textures::adobe),
            (Self::Ground, Place::Canyon | Place::Forum | Place::Island) => rugged(plain, 7.0, country::textures::sand),
            (Self::Ground, Place::Prairie) => colored(dull(plain), 512, 9.0, country::textures::dry_grass),
            (Self::Dirt, Place::Island) => rugged(plain, 1.3, country::textures::reef),
            (Self::Dirt, _) => colored(dull(plain), 256, 3.0, country::textures::dirt),
            (Self::Sprays, _) => cut_out(plain, country::textures::spray),
            (Self::Gloss, _) => rough(0.42),
            (Self::Lantern, _) => backlit(plain, 2.4, textures::red_paper),
            (Self::Paper, _) => backlit(plain, if is_night { 2.4 } else { 0.5 }, textures::pale_paper),
            (Self::Sign, _) => Material { emissive: vec3(0.06, 1.0, 0.7), emissive_strength: 2.0, ..plain },
            (Self::Bamboo, _) => colored(rough(0.45), 256, 1.6, textures::bamboo),
            (Self::Wood, _) => colored(rough(0.7), 256, 1.0, textures::wood),
            (Self::Tiles, _) => colored(rough(0.6), 256, 2.0, textures::tiles),
            (Self::Foliage, _) => colored(plain, 256, 2.2, textures::foliage),
            (Self::Plaster, _) => colored(plain, 256, 3.0, textures::plaster),
            (Self::Masonry, _) => colored(rough(0.9), 512, 3.0, textures::masonry),
            (Self::Stone, _) => embossed(rough(0.85), 1.7, textures::stone, |_| 1.0),
            (Self::Ground, Place::Dojo) => embossed(plain, textures::BOARDS_REPEAT, textures::boards, |_| 1.0),
            (Self::Ground, Place::Bath) => embossed(plain, 2.0, textures::mosaic, |_| 1.0),
            (Self::Ground, Place::Street) => embossed(plain, 4.0, textures::flagstones, textures::dryness),
            (Self::Ground, Place::Atrium) => colored(rough(0.2), 512, 1.7, textures::stone),
            (Self::Ground, Place::Grove) => embossed(plain, 2.2, textures::stone, |_| 1.0),
        }
    }
}

fn colored(mut material: Material, side: u32, repeat: f32, texel: fn(Vec2) -> Texel) -> Material {
    lay(&mut material, MapKind::BaseColor, Swatch::new(side, texel).colors(|_| 1.0), repeat);
    material
}

/// Dust and dry leaves have no sheen, even under a low sun.
fn dull(material: Material) -> Material {
    Material { specular: 0.0, ..material }
}

/// Evenly rough, which saves a map on surfaces that fill the picture.
fn rugged(mut material: Material, repeat: f32, texel: fn(Vec2) -> Texel) -> Material {
    let swatch = Swatch::new(512, texel);
    lay(&mut material, MapKind::BaseColor, swatch.colors(|_| 1.0), repeat);
    lay(&mut material, MapKind::Normal, swatch.normals(), repeat);
    dull(material)
}

/// Absent where the texels have no height.
fn cut_out(mut material: Material, texel: fn(Vec2) -> Texel) -> Material {
    lay(&mut material, MapKind::BaseColor, Swatch::new(128, texel).colors(|texel| texel.height), 1.0);
    Material { alpha: AlphaMode::Mask(0.35), ..dull(material) }
}

/// Its map spans one pane or one lantern, whatever their size.
fn backlit(mut material: Material, nits: f32, texel: fn(Vec2) -> Texel) -> Material {
    lay(&mut material, MapKind::Emissive, Swatch::new(64, texel).colors(|_| 1.0), 1.0);
    Material { emissive: Vec3::ONE, emissive_strength: nits, ..material }
}

fn embossed(mut material: Material, repeat: f32, texel: fn(Vec2) -> Texel, alpha: fn(Texel) -> f32) -> Material {
    let swatch = Swatch::new(512, texel);
    lay(&mut material, MapKind::BaseColor, swatch.colors(alpha), repeat);
    lay(&mut material, MapKind::MetallicRoughness, swatch.roughnesses(), repeat);
    lay(&mut material, MapKind::Normal, swatch.normals(), repeat);
    material
}
