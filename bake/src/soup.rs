//! A level's triangles in the world, and what they reflect and give off. All of it is taken to be matt.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use diptych_assets::{AlphaMode, Image, Map, MapKind, Material, SettingError, Vertex, Wrap, srgb_to_linear};
use diptych_renderer::BakeInput;
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

/// The most triangles of a level, counting every copy.
pub const MAX_TRIANGLES: usize = 10_000_000;
/// Light that bounces needs no finer maps.
const MAP_SIDE: u32 = 256;

pub struct Face {
    pub points: [Vec3; 3],
    pub normals: [Vec3; 3],
    /// Its unit normal; zero if it has no area.
    pub plane: Vec3,
    pub area: f32,
    /// Its second set of texture coordinates, which an artist may have made for a light map.
    pub second_uvs: [Vec2; 3],
    /// In its base map, and in its emissive one.
    uvs: [Vec4; 3],
    colors: [Vec4; 3],
    finish: u32,
    pub casts_shadow: bool,
}

/// A part's faces in its model's first copy.
pub struct Part {
    pub scenery: usize,
    pub faces: Range<usize>,
    /// 0 if it is not in the light map.
    pub density: f32,
    pub has_second_uvs: bool,
}

struct Sheet {
    size: UVec2,
    texels: Vec<Vec4>,
}

pub struct Finish {
    color: Vec4,
    glow: Vec3,
    maps: [Option<(Arc<Sheet>, [Wrap; 2])>; 2],
    pub cutoff: Option<f32>,
    pub is_two_sided: bool,
    /// Whether rays pass through it.
    pub is_clear: bool,
    is_unlit: bool,
}

#[derive(Default)]
pub struct Soup {
    pub faces: Vec<Face>,
    pub parts: Vec<Part>,
    finishes: Vec<Finish>,
}

/// The value at some shares of the three corners.
pub fn between<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>([a, b, c]: [T; 3], shares: Vec3) -> T {
    a * shares.x + b * shares.y + c * shares.z
}

impl Sheet {
    fn of(image: &Image) -> Self {
        let mut image = std::borrow::Cow::Borrowed(image);
        while image.size.max_element() > MAP_SIDE {
            image = std::borrow::Cow::Owned(image.halved(true));
        }
        let texel = |own: &[u8; 4]| {
            let own = Vec4::from(own.map(f32::from)) / 255.0;
            own.xyz().map(srgb_to_linear).extend(own.w)
        };
        Self { size: image.size, texels: image.pixels.iter().map(texel).collect() }
    }
}

impl Finish {
    fn of(material: &Material, sheets: &mut HashMap<*const Image, Arc<Sheet>>) -> Self {
        let mut sheet = |own: &Map| {
            (
                sheets.entry(Arc::as_ptr(&own.image)).or_insert_with(|| Sheet::of(&own.image).into()).clone(),
                own.sampling.wrap,
            )
        };
        Self {
            color: material.base_color,
            glow: (material.emissive * material.emissive_strength).max(Vec3::ZERO),
            maps: [MapKind::BaseColor, MapKind::Emissive].map(|kind| material.map(kind).map(&mut sheet)),
            cutoff: if let AlphaMode::Mask(own) = material.alpha { Some(own) } else { None },
            is_two_sided: material.double_sided,
            is_clear: material.alpha == AlphaMode::Blend,
            is_unlit: material.unlit,
        }
    }

    fn texel(&self, map: usize, uv: impl FnOnce() -> Vec2) -> Vec4 {
        let Some((sheet, wraps)) = &self.maps[map] else { return Vec4::ONE };
        let uv = uv();
        let inside = Vec2::from([0, 1].map(|axis| match wraps[axis] {
            Wrap::Clamp => uv[axis],
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            _ => uv[axis] - uv[axis].floor(),
        }));
        let at = (inside * sheet.size.as_vec2()).as_uvec2().min(sheet.size - 1);
        sheet.texels[(at.y * sheet.size.x + at.x) as usize]
    }
}

impl Face {
    fn new(corners: [&Vertex; 3], place: &Affine3A, material: &Material, finish: u32, casts_shadow: bool) -> Self {
        let (points @ [a, b, c], turn) =
            (corners.map(|own| place.transform_point3(own.position)), place.matrix3.inverse().transpose());
        let facing = (b - a).cross(c - a) * place.matrix3.determinant().signum();
        let plane = facing.normalize_or_zero();
        let placed = |kind, own: &Vertex| {
            material
                .map(kind)
                .map_or(Vec2::ZERO, |map| map.transform.matrix().transform_point2(own.uvs[map.uv_set.min(1)]))
        };
        Self {
            points,
            normals: corners
                .map(|own| (turn * own.normal).try_normalize().filter(|own| own.dot(plane) > 0.0).unwrap_or(plane)),
            plane,
            area: if plane == Vec3::ZERO { 0.0 } else { facing.length() / 2.0 },
            second_uvs: corners.map(|own| own.uvs[1]),
            uvs: corners.map(|own| (placed(MapKind::BaseColor, own), placed(MapKind::Emissive, own)).into()),
            colors: corners.map(|own| own.color),
            finish,
            casts_shadow: casts_shadow && material.alpha != AlphaMode::Blend,
        }
    }

    /// The shares of its corners at a point in its plane.
    pub fn shares_at(&self, point: Vec3) -> Vec3 {
        let [a, b, c] = self.points.map(|own| own - point);
        let areas = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|own| own.dot(self.plane)));
        areas / areas.element_sum()
    }
}

impl Soup {
    pub fn new(level: &BakeInput) -> Result<Self, SettingError> {
        let each = level
            .scenery
            .iter()
            .map(|own| own.parts().map(|own| own.0.primitive.indices.len() / 3).sum::<usize>() * own.copies.len());
        let count: usize = each.sum();
        if count == 0 || count > MAX_TRIANGLES {
            let problem = format!("have {count} triangles that stay put, but a bake takes from 1 to {MAX_TRIANGLES}");
            return Err(SettingError::new("models", problem));
        }
        let (mut soup, mut sheets) = (Self::default(), HashMap::new());
        for (scenery, own) in level.scenery.iter().enumerate() {
            own.model.validate().map_err(|problem| SettingError::new(&own.name, problem).under(&["models"]))?;
            let first = soup.finishes.len();
            soup.finishes.extend(own.model.materials.iter().map(|own| Finish::of(own, &mut sheets)));
            for (index, copy) in own.copies.iter().enumerate() {
                for (part, place) in own.parts() {
                    let (primitive, start) = (part.primitive, soup.faces.len());
                    let casts = own.casts_shadow && !own.model.nodes[part.node].shadowless;
                    soup.faces.extend(primitive.indices.as_chunks().0.iter().map(|corners| {
                        let (corners, material) =
                            (corners.map(|own| &primitive.vertices[own as usize]), primitive.material);
                        Face::new(
                            corners,
                            &(*copy * place),
                            &own.model.materials[material],
                            (first + material) as u32,
                            casts,
                        )
                    }));
                    soup.parts.extend((index == 0).then(|| Part {
                        scenery,
                        faces: start..soup.faces.len(),
                        density: if own.is_mapped(&part) { own.density } else { 0.0 },
                        has_second_uvs:
                            primitive.vertices.iter().any(|own| own.uvs[1] != own.uvs[0] && own.uvs[1] != Vec2::ZERO),
                    }));
                }
            }
        }
        Ok(soup)
    }

    pub fn finish(&self, face: &Face) -> &Finish {
        &self.finishes[face.finish as usize]
    }

    fn color(&self, face: &Face, shares: Vec3) -> Vec4 {
        let finish = self.finish(face);
        (finish.color * between(face.colors, shares) * finish.texel(0, || between(face.uvs, shares).xy())).saturate()
    }

    pub fn is_hole(&self, face: &Face, shares: Vec3) -> bool {
        self.finish(face).cutoff.is_some_and(|cutoff| self.color(face, shares).w < cutoff)
    }

    pub fn albedo(&self, face: &Face, shares: Vec3) -> Vec3 {
        if self.finish(face).is_unlit { Vec3::ZERO } else { self.color(face, shares).xyz() }
    }

    /// In nits.
    pub fn glow(&self, face: &Face, shares: Vec3) -> Vec3 {
        match self.finish(face) {
            Finish { is_clear: true, .. } => Vec3::ZERO,
            Finish { is_unlit: true, .. } => self.color(face, shares).xyz(),
            Finish { glow: Vec3::ZERO, .. } => Vec3::ZERO,
            own => own.glow * own.texel(1, || between(face.uvs, shares).zw()).xyz(),
        }
    }
}
