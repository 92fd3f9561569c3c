use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Pattern, earth, fractal, hash};
use crate::{Color, Material, Model, Primitive, Vertex};

/// Along a side of each of its six faces.
const QUADS: u32 = 8;
const CUTS: i32 = 22;

/// A ball that planes have been split off, with its edges worn round.
pub fn rock(size: Vec3, seed: u32) -> Model {
    let chance = |cut, which| hash(IVec2::new(cut, which), seed);
    let cuts: Vec<_> = (0..CUTS)
        .map(|cut| {
            (Vec3::from([0, 1, 2].map(|own| chance(cut, own) - 0.5)).normalize_or(Vec3::Y), 0.68 + 0.3 * chance(cut, 3))
        })
        .collect();
    let point = |toward: Vec3| {
        let way = toward.normalize();
        let crowding: f32 = cuts.iter().map(|(normal, gap)| (normal.dot(way) / gap).max(0.0).powi(22)).sum();
        let bumps = fractal((way.xz() + 0.7 * way.y) / 4.0 + 0.5, 3, 2, seed % 1024) - 0.5;
        way * size * 0.6 * ((crowding + 1.0).powf(-1.0 / 22.0) + 0.07 * bumps)
    };
    let mut primitive = Primitive::default();
    for out in Vec3::AXES.into_iter().flat_map(|own| [own, -own]) {
        let right = if out.y == 0.0 { Vec3::Y.cross(out) } else { Vec3::X };
        let (up, first) = (out.cross(right), primitive.vertices.len() as u32);
        primitive.vertices.extend((0..(QUADS + 1).pow(2)).map(|index| {
            let across =
                Vec2::new((index % (QUADS + 1)) as f32, (index / (QUADS + 1)) as f32) * (2.0 / QUADS as f32) - 1.0;
            let toward = out + right * across.x + up * across.y;
            // Both faces at an edge must find the same normal.
            let (first, second) = toward.normalize().any_orthonormal_pair();
            let [along, aside] = [first, second].map(|own| point(toward + 0.07 * own) - point(toward - 0.07 * own));
            let position = point(toward);
            Vertex::new(
                position,
                along.cross(aside).normalize_or(out),
                Vec2::new(position.dot(right), -position.dot(up)),
            )
        }));
        let corners = (0..QUADS * (QUADS + 1)).filter(|own| own % (QUADS + 1) < QUADS);
        primitive
            .indices
            .extend(corners.flat_map(|own| [0, 1, QUADS + 2, 0, QUADS + 2, QUADS + 1].map(|step| first + own + step)));
    }
    let [color, accent] = earth::colors(Pattern::Rock);
    let mut material =
        Material { name: "rock".into(), base_color: color.extend(1.0), roughness: 0.9, ..Material::default() };
    Pattern::Rock.paint(&mut material, Some(Color(accent)), 2.0 * size.max_element());
    Model::single(primitive, material)
}
