//! Draws a plant from 64 sides on the CPU, so that every backend gets the same atlases.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::Growth;
use crate::{
    AlphaMode, Image, Map, MapKind, Material, Primitive, Sampling, Vertex, Wrap, linear_to_srgb, srgb_to_linear,
};

/// The side of an impostor's atlases, in texels.
pub const IMPOSTOR_SIDE: u32 = 1024;
/// Along a side of an atlas; and the share of a view that the plant fills. As in `impostor.wesl`.
const VIEWS: u32 = 8;
const FILLED: f32 = 0.94;
const VIEW_SIDE: u32 = IMPOSTOR_SIDE / VIEWS;
/// Each texel is the mean of four samples.
const SAMPLES: u32 = 2 * VIEW_SIDE;

/// The longer side of a texel, in the plant's units.
pub fn texel(growth: &Growth) -> f32 {
    (2.0 * growth.radius).max(growth.heights[1] - growth.heights[0]) / (FILLED * VIEW_SIDE as f32)
}

/// Colour and cover; the normal; and depth, roughness, metalness and translucency.
type Sample = [Vec4; 3];

struct Paint<'a> {
    material: &'a Material,
    /// Its colours in linear light, and no finer than samples can tell.
    colors: Option<(UVec2, Vec<Vec4>)>,
}

impl<'a> Paint<'a> {
    fn of(material: &'a Material) -> Self {
        let colors = material.map(MapKind::BaseColor).map(|map| {
            let longest = if material.alpha == AlphaMode::Opaque { 32 } else { 512 };
            let levels = std::iter::successors(Some(Image::clone(&map.image)), |own| {
                (own.size.max_element() > longest).then(|| own.halved(true))
            });
            let image = levels.last().expect("there is a first");
            let linear = |pixel: &[u8; 4]| {
                let own = Vec4::from(pixel.map(f32::from)) / 255.0;
                own.truncate().map(srgb_to_linear).extend(own.w)
            };
            (image.size, image.pixels.iter().map(linear).collect())
        });
        Self { material, colors }
    }

    fn color(&self, uv: Vec2) -> Vec4 {
        let Some((map, (size, colors))) = self.material.map(MapKind::BaseColor).zip(self.colors.as_ref()) else {
            return self.material.base_color;
        };
        let wrapped = Vec2::from([0, 1].map(|axis| match map.sampling.wrap[axis] {
            Wrap::Repeat => uv[axis].rem_euclid(1.0),
            Wrap::Clamp => uv[axis],
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
        }));
        let at = (wrapped * size.as_vec2()).as_uvec2().min(size - 1);
        self.material.base_color * colors[(at.y * size.x + at.x) as usize]
    }

    fn roughness(&self, uv: Vec2) -> f32 {
        let mapped = self.material.map(MapKind::MetallicRoughness).map(|Map { image, .. }| {
            let at = (uv.fract_gl() * image.size.as_vec2()).as_uvec2().min(image.size - 1);
            f32::from(image.pixel(at.x, at.y)[1]) / 255.0
        });
        self.material.roughness * mapped.unwrap_or(1.0)
    }
}

/// View 0 is from +z, and the next is toward +x.
fn view(index: u32, primitives: &[Primitive], paints: &[Paint], growth: &Growth) -> Vec<Sample> {
    let toward = Vec2::from_angle(TAU * index as f32 / (VIEWS * VIEWS) as f32).yx().extend(0.0).xzy();
    let (right, [bottom, top]) = (Vec3::Y.cross(toward), growth.heights);
    let project = |own: Vec3| {
        let across = Vec2::new(own.dot(right) / (2.0 * growth.radius), 0.5 - (own.y - bottom) / (top - bottom));
        ((across * FILLED + 0.5) * SAMPLES as f32 - 0.5).extend(0.5 + own.dot(toward) / (2.0 * growth.radius))
    };
    let mut samples = vec![[Vec4::ZERO; 3]; (SAMPLES * SAMPLES) as usize];
    for primitive in primitives {
        let paint @ Paint { material, .. } = &paints[primitive.material];
        let placed = material.map(MapKind::BaseColor).map(|own| own.transform.matrix()).unwrap_or_default();
        let cutoff = if let AlphaMode::Mask(own) = material.alpha { own } else { f32::MIN };
        for corners in primitive.indices.as_chunks::<3>().0 {
            let vertices = corners.map(|own| &primitive.vertices[own as usize]);
            let [a, b, c] = vertices.map(|own| project(own.position));
            let area = (b - a).xy().perp_dot((c - a).xy());
            if area == 0.0 || area > 0.0 && !material.double_sided {
                continue;
            }
            let side = if area > 0.0 && !material.growth.is_some_and(|own| own.is_rounded) { -1.0 } else { 1.0 };
            let (first, end) = (
                a.min(b).min(c).xy().ceil().as_uvec2(),
                (a.max(b).max(c).xy() + 1.0).as_uvec2().min(UVec2::splat(SAMPLES)),
            );
            let uvs = vertices.map(|own| placed.transform_point2(own.uvs[0]));
            for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
                let [p, q, r] = [a, b, c].map(|own| own.xy() - at.as_vec2());
                let shares = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / area;
                let (depth, sample) =
                    (shares.dot(Vec3::new(a.z, b.z, c.z)), &mut samples[(at.y * SAMPLES + at.x) as usize]);
                if shares.min_element() < 0.0 || depth < sample[2].x {
                    continue;
                }
                let uv = uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z;
                let color = paint.color(uv)
                    * (vertices[0].color * shares.x + vertices[1].color * shares.y + vertices[2].color * shares.z);
                if color.w >= cutoff {
                    let normal =
                        (vertices[0].normal * shares.x + vertices[1].normal * shares.y + vertices[2].normal * shares.z)
                            .normalize_or(toward);
                    *sample = [
                        color.with_w(1.0),
                        (normal * side).extend(0.0),
                        Vec4::new(depth, paint.roughness(uv), 0.0, material.translucency),
                    ];
                }
            }
        }
    }
    let mean = |all: &mut dyn Iterator<Item = &Sample>| {
        let sum = all.fold([Vec4::ZERO; 3], |sum, own| [0, 1, 2].map(|index| sum[index] + own[index]));
        (sum[0].w > 0.0).then(|| sum.map(|own| own / sum[0].w))
    };
    let square = |at: UVec2, reach: u32| {
        let (first, end) = (at.saturating_sub(UVec2::splat(reach)), (at + reach + 2).min(UVec2::splat(SAMPLES)));
        let samples = &samples;
        (first.y..end.y).flat_map(move |y| &samples[(y * SAMPLES + first.x) as usize..(y * SAMPLES + end.x) as usize])
    };
    // What is empty takes after what is near, or mip levels would give the outline a dark rim.
    let whole = mean(&mut samples.iter()).unwrap_or_default();
    let texel = |index: u32| {
        let at = 2 * UVec2::new(index % VIEW_SIDE, index / VIEW_SIDE);
        let mut own = mean(&mut square(at, 0)).or_else(|| mean(&mut square(at, 2))).unwrap_or(whole);
        own[0].w = square(at, 0).map(|own| own[0].w).sum::<f32>() / 4.0;
        own
    };
    (0..VIEW_SIDE * VIEW_SIDE).map(texel).collect()
}

/// The widths at the top and at the bottom, as shares of a view's, of the least trapezium that holds what any view covers.
fn outline(views: &[Vec<Sample>]) -> [f32; 2] {
    let mut widths = [0.0f32; VIEW_SIDE as usize];
    for (index, _) in views.iter().flat_map(|own| (0..).zip(own)).filter(|own| own.1[0].w > 0.0) {
        // Mip levels spread it a little.
        let own = (2.0 * ((index % VIEW_SIDE) as f32 + 0.5) / VIEW_SIDE as f32 - 1.0).abs() + 0.05;
        widths[(index / VIEW_SIDE) as usize] = widths[(index / VIEW_SIDE) as usize].max(own.min(1.0));
    }
    let holds = |[top, bottom]: &[f32; 2]| {
        (0..).zip(widths).all(|(row, own): (u32, _)| top + (bottom - top) * row as f32 / VIEW_SIDE as f32 >= own - 0.04)
    };
    let all = (0..16 * 16).map(|own| [own % 16, own / 16].map(|own| (own + 1) as f32 / 16.0));
    all.filter(holds).min_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1]))).unwrap_or([1.0; 2])
}

/// One card, and its material.
pub fn bake(primitives: &[Primitive], materials: &[Material], growth: Growth) -> (Primitive, Material) {
    let paints: Vec<_> = materials.iter().map(Paint::of).collect();
    let views: Vec<_> =
        (0..VIEWS * VIEWS).into_par_iter().map(|index| view(index, primitives, &paints, &growth)).collect();
    let atlas = |encode: fn(&Sample) -> Vec4| {
        let index = |at: UVec2, side: u32| (at.y * side + at.x) as usize;
        Arc::new(Image::from_fn(UVec2::splat(IMPOSTOR_SIDE), |at| {
            encode(&views[index(at / VIEW_SIDE, VIEWS)][index(at % VIEW_SIDE, VIEW_SIDE)])
        }))
    };
    let (colors, masks) = (atlas(|own| own[0].truncate().map(linear_to_srgb).extend(own[0].w)), atlas(|own| own[2]));
    let most = primitives.iter().max_by_key(|own| (super::is_leaf(&materials[own.material]), own.indices.len()));
    let mut material = Material {
        name: "impostor".into(),
        alpha: AlphaMode::Mask(0.5),
        double_sided: true,
        translucency: 1.0,
        specular: most.map_or(1.0, |own| materials[own.material].specular),
        growth: Some(Growth { is_impostor: true, is_leaf: true, is_rounded: true, ..growth }),
        ..Material::default()
    };
    let kinds =
        [MapKind::Clearcoat, MapKind::MetallicRoughness, MapKind::SheenRoughness].map(|own| (own, masks.clone()));
    for (kind, image) in
        [(MapKind::BaseColor, colors), (MapKind::Normal, atlas(|own| own[1] * 0.5 + 0.5))].into_iter().chain(kinds)
    {
        material.maps[kind as usize] =
            Some(Map { sampling: Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() }, ..Map::new(image) });
    }
    // The shader places it by its texture coordinates.
    let widths = outline(&views);
    let corner = |[u, v]: [f32; 2]| {
        let u = 0.5 + (u - 0.5) * widths[v as usize];
        let across = (2.0 * u - 1.0) * growth.radius;
        Vertex {
            tangent: Vec3::X.extend(1.0),
            ..Vertex::new(Vec3::new(across, growth.heights[1 - v as usize], 0.0), Vec3::Z, Vec2::new(u, v))
        }
    };
    let vertices = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(corner).into();
    (Primitive { vertices, indices: vec![0, 1, 2, 0, 2, 3], ..Primitive::default() }, material)
}
