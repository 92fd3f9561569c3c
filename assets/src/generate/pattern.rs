use glam::{IVec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::{earth, fabric, fractal, hash};
use crate::{Color, Image, Map, MapKind, Material, UvTransform, choice, linear_to_srgb};

const TEXTURE_SIDE: u32 = 512;

choice! {
    /// A generated set of colour, roughness and normal maps that repeats without a seam.
    #[derive(Default)]
    pub enum Pattern {
        /// No maps.
        #[default]
        Plain = "plain",
        /// Glazed squares in grout, 16 to a repeat.
        Mosaic = "mosaic",
        /// Stone blocks in staggered courses, 4 by 8 to a repeat.
        Blocks = "blocks",
        /// Mottled, pitted stone.
        Stone = "stone",
        /// Heavy woven cotton.
        Weave = "weave",
        /// Satin with a motif in the accent's thread, which its specular map picks out.
        Brocade = "brocade",
        /// Hair, which runs along v.
        Strands = "strands",
        /// Short grass, with dry blades in the accent's colour.
        Turf = "turf",
        /// Crumbs of earth, with needles and a few stones.
        Soil = "soil",
        /// Cracked, layered rock.
        Rock = "rock",
        /// Round stones in grit.
        Pebbles = "pebbles",
        /// Rippled sand.
        Sand = "sand",
        /// Snow that the wind has worked.
        Snow = "snow",
        /// Furrows that run along v.
        Bark = "bark",
    }
}

struct Paint {
    pattern: Pattern,
    color: Vec3,
    accent: Vec3,
    roughness: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Texel {
    pub color: Vec3,
    pub roughness: f32,
    /// As a share of one repeat.
    pub height: f32,
}

/// One repeat of a surface, from which its maps are made.
pub(crate) struct Swatch {
    side: u32,
    texels: Vec<Texel>,
}

impl Pattern {
    /// One repeat of it, at a roughness of 1. Absent colours are those that it has in nature.
    pub(crate) fn swatch(self, side: u32, color: Option<Color>, accent: Option<Color>) -> Swatch {
        let [own, other] = earth::colors(self);
        let accent = accent.map_or(color.map_or(other, |given| given.0 * other / own), |given| given.0);
        let paint = Paint { pattern: self, color: color.map_or(own, |given| given.0), accent, roughness: 1.0 };
        match self {
            Self::Plain => Swatch::new(1, |_| Texel { color: paint.color, roughness: 1.0, height: 0.0 }),
            _ => Swatch::new(side, |uv| paint.texel(uv)),
        }
    }

    /// Moves a material's colour and roughness into new maps.
    pub(crate) fn paint(self, material: &mut Material, accent: Option<Color>, repeat: f32) {
        if self == Self::Plain {
            return;
        }
        let (color, roughness) = (material.base_color.truncate(), material.roughness);
        let paint = Paint { pattern: self, color, accent: accent.map_or(color * 0.7, |accent| accent.0), roughness };
        material.base_color = Vec3::ONE.extend(material.base_color.w);
        let fabric = match self {
            Self::Weave => fabric::weave(color, paint.accent),
            Self::Brocade => fabric::brocade(color, paint.accent),
            Self::Strands => fabric::strands(color, paint.accent),
            _ => Vec::new(),
        };
        if !fabric.is_empty() {
            return fabric.into_iter().for_each(|(kind, image)| lay(material, kind, image, repeat));
        }
        material.roughness = 1.0;
        let swatch = Swatch::new(TEXTURE_SIDE, |uv| paint.texel(uv));
        lay(material, MapKind::BaseColor, swatch.colors(|_| 1.0), repeat);
        lay(material, MapKind::MetallicRoughness, swatch.roughnesses(), repeat);
        lay(material, MapKind::Normal, swatch.normals(), repeat);
    }
}

/// Gives a material a map that repeats at this distance.
pub(super) fn lay(material: &mut Material, kind: MapKind, image: Image, repeat: f32) {
    let transform = UvTransform { scale: Vec2::splat(repeat.recip()), ..UvTransform::default() };
    material.maps[kind as usize] = Some(Map { transform, ..Map::new(image) });
}

impl Swatch {
    pub fn new(side: u32, texel: impl Fn(Vec2) -> Texel + Sync) -> Self {
        let center = |index: u32| (UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32;
        Self { side, texels: (0..side * side).into_par_iter().map(|index| texel(center(index))).collect() }
    }

    fn at(&self, at: UVec2) -> Texel {
        self.texels[((at.y % self.side) * self.side + at.x % self.side) as usize]
    }

    /// Filtered.
    pub fn sample(&self, uv: Vec2) -> Texel {
        let at = uv * self.side as f32 + (self.side as f32 - 0.5);
        let (first, t) = (at.as_uvec2(), at.fract());
        let row = |first: UVec2| self.at(first).toward(self.at(first + UVec2::X), t.x);
        row(first).toward(row(first + UVec2::Y), t.y)
    }

    pub fn colors(&self, alpha: impl Fn(Texel) -> f32 + Sync) -> Image {
        Image::from_fn(UVec2::splat(self.side), |at| self.at(at).color.map(linear_to_srgb).extend(alpha(self.at(at))))
    }

    pub fn roughnesses(&self) -> Image {
        Image::from_fn(UVec2::splat(self.side), |at| Vec3::new(1.0, self.at(at).roughness, 1.0).extend(1.0))
    }

    pub fn normals(&self) -> Image {
        let size = UVec2::splat(self.side);
        let rise = |at: UVec2, axis: UVec2| self.at(at + axis).height - self.at(at + size - axis).height;
        let slope = |at, axis| rise(at, axis) * self.side as f32 / 2.0;
        let normal = |at| Vec3::new(-slope(at, UVec2::X), slope(at, UVec2::Y), 1.0).normalize();
        Image::from_fn(size, |at| (normal(at) * 0.5 + 0.5).extend(1.0))
    }
}

impl Texel {
    pub fn toward(self, other: Self, share: f32) -> Self {
        let mix = |own: f32, other: f32| own + (other - own) * share;
        let color = self.color.lerp(other.color, share);
        Self { color, roughness: mix(self.roughness, other.roughness), height: mix(self.height, other.height) }
    }
}

impl Paint {
    fn texel(&self, uv: Vec2) -> Texel {
        let Self { color, accent, .. } = *self;
        let (mottle, grain) = (fractal(uv, 2, 4, 1), fractal(uv, 6, 2, 2));
        let stone = |mix: f32| Texel {
            color: color.lerp(accent, mix.clamp(0.0, 1.0)) * (0.88 + 0.24 * grain),
            roughness: self.roughness * (0.85 + 0.3 * mottle),
            height: 0.006 * mottle + 0.0011 * grain,
        };
        match self.pattern {
            Pattern::Plain | Pattern::Weave | Pattern::Brocade | Pattern::Strands | Pattern::Stone => {
                stone(1.1 * mottle + 0.9 * fractal(uv, 4, 4, 3) - 0.6)
            }
            Pattern::Turf
            | Pattern::Soil
            | Pattern::Rock
            | Pattern::Pebbles
            | Pattern::Sand
            | Pattern::Snow
            | Pattern::Bark => {
                let own = earth::texel(self.pattern, uv, [color, accent], [mottle, grain]);
                Texel { roughness: own.roughness * self.roughness, ..own }
            }
            Pattern::Blocks => {
                let (chance, inset) = tile(uv, IVec2::new(4, 8), 0.5);
                let face = stone(0.75 * chance + 1.4 * mottle - 0.6);
                let joint = Texel { color: accent * 0.45, roughness: 1.0, height: face.height - 0.0025 };
                set_in(face, joint, (inset - 0.003 * grain) / 0.0045)
            }
            Pattern::Mosaic => {
                let (chance, inset) = tile(uv, IVec2::splat(16), 0.0);
                let glaze = color.lerp(accent, chance * chance) * (0.85 + 0.3 * mottle);
                let face = Texel { color: glaze, roughness: self.roughness, height: 0.002 * mottle };
                let grout = Texel { color: color.lerp(Vec3::splat(0.6), 0.6), roughness: 0.9, height: -0.001 };
                set_in(face, grout, (inset - 0.001) / 0.004)
            }
        }
    }
}

/// A random value for the tile at `uv`, and the distance to its edge. Odd rows shift by `stagger` of a tile.
pub(super) fn tile(uv: Vec2, counts: IVec2, stagger: f32) -> (f32, f32) {
    let mut at = uv * counts.as_vec2();
    at.x += stagger * (at.y.floor() % 2.0);
    let inset = (0.5 - (at.fract() - 0.5).abs()) / counts.as_vec2();
    (hash(at.as_ivec2() % counts, 7), inset.min_element())
}

pub(super) fn set_in(face: Texel, joint: Texel, inside: f32) -> Texel {
    let t = inside.clamp(0.0, 1.0);
    joint.toward(face, t * t * (3.0 - 2.0 * t))
}
