use glam::{UVec2, Vec4};

use super::{Map, MapKind, Material, UvTransform};
use crate::generate::fractal;
use crate::{Image, choice};

choice! {
    /// How a material is lit. All but the first are forms of the simple model: one diffuse and one specular term for the
    /// sun in each pixel, and all other light at the vertices.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Shading {
        /// glTF's full model.
        #[default]
        Physical = "physical",
        /// Whichever form of the simple model suits its glTF layers.
        Simple = "simple",
        /// Diffuse and specular light alone.
        Plain = "plain",
        /// Brighter toward its outline. It darkens and shines where it has got wet.
        Cloth = "cloth",
        /// Two highlights that run across its strands.
        Hair = "hair",
        /// Mirrors the environment where its specular map says, so that threads glint.
        Satin = "satin",
        /// Mirrors the environment in its base colour, as far as it is metal.
        Metal = "metal",
        /// Mirrors the environment in the colours that a thin film's echoes leave.
        Film = "film",
        /// Bends the picture so far.
        Glass = "glass",
        /// Rough and flat-lit, with glinting grains.
        Stone = "stone",
        /// Wet ground, under water where its alpha is low.
        Puddle = "puddle",
    }
}

impl Material {
    /// Its `shading`, with [`Shading::Simple`] settled.
    pub fn shading(&self) -> Option<Shading> {
        let is_glossy = self.roughness < 0.5 || self.map(MapKind::MetallicRoughness).is_some();
        let suited = [
            (self.transmission > 0.0, Shading::Glass),
            (self.iridescence > 0.0, Shading::Film),
            (self.metallic > 0.0 && (is_glossy || self.metallic >= 0.5), Shading::Metal),
            (self.anisotropy > 0.0, Shading::Hair),
            (self.clearcoat > 0.0 || self.map(MapKind::Specular).is_some(), Shading::Satin),
            (self.sheen_color.max_element() > 0.0, Shading::Cloth),
        ];
        let suited = suited.into_iter().find(|&(suits, _)| suits).map_or(Shading::Plain, |(_, shading)| shading);
        let settled = self.shading.map(|own| if own == Shading::Simple { suited } else { own });
        settled.map(|own| if self.outgrows_simple() { Shading::Physical } else { own })
    }

    /// Puts a share of the base map under water, the darkest of each hollow first.
    pub(super) fn paint_puddles(&mut self, share: f32) {
        const SIDE: u32 = 256;
        let plain = || Map {
            transform: UvTransform { scale: glam::Vec2::splat(0.2), ..UvTransform::default() },
            ..Map::new(Image::from_fn(UVec2::ONE, |_| Vec4::ONE))
        };
        let map = self.maps[MapKind::BaseColor as usize].get_or_insert_with(plain);
        let mut image = map.image.resized(map.image.size.max(UVec2::splat(SIDE)));
        let height = |(index, pixel): (u32, &[u8; 4])| {
            let across = UVec2::new(index % image.size.x, index / image.size.x).as_vec2() / image.size.as_vec2();
            fractal(across, 2, 3, 21) + 0.08 * f32::from(pixel[1]) / 255.0
        };
        let heights: Vec<_> = (0..).zip(&image.pixels).map(height).collect();
        let shore =
            *heights.clone().select_nth_unstable_by((share * (heights.len() - 1) as f32) as usize, f32::total_cmp).1;
        for (pixel, height) in image.pixels.iter_mut().zip(heights) {
            pixel[3] = (255.0 * (0.5 + 4.0 * (height - shore))) as u8;
        }
        map.image = image.into();
    }

    /// Whether it is lit by the simple model.
    pub fn is_simple(&self) -> bool {
        self.shading.is_some_and(|own| own != Shading::Physical) && !self.outgrows_simple()
    }

    /// Whether it has what the simple model has no room for.
    pub(crate) fn outgrows_simple(&self) -> bool {
        let is_own = self.shader.is_some() || self.cube.is_some() || self.deferred;
        self.growth.is_some() || self.translucency > 0.0 || self.ground_blend > 0.0 || is_own
    }
}
