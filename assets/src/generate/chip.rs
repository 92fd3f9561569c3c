//! The shapes of debris: very few triangles, since there are thousands of each.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::{Pattern, hash};
use crate::{Color, Material, Model, Primitive, Vertex, choice};

choice! {
    /// The shape of a piece of debris.
    #[derive(Default)]
    pub enum Chip {
        /// Crushed rock, of 12 vertices.
        #[default]
        Stone = "stone",
        /// A ball.
        Sphere = "sphere",
        /// A cube.
        Box = "box",
        /// A rectangle with no thickness.
        Card = "card",
        /// A card that is drawn as a dry leaf.
        Leaf = "leaf",
        /// A rod with round ends, along y.
        Capsule = "capsule",
        /// A shard of four vertices.
        Tetrahedron = "tetrahedron",
    }
}

const CAPSULE_RADIUS: f32 = 0.4;

/// A piece of debris: its model, the vertices that it collides as, and how far it reaches past them. Its radius is
/// about 1.
pub fn chip(shape: Chip) -> (Model, Vec<Vec3>, f32) {
    let cube = (0..8).map(|at| Vec3::new((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32) * 2.0 - 1.0);
    let (vertices, rounding): (Vec<_>, _) = match shape {
        Chip::Stone => (stone(), 0.0),
        Chip::Sphere => (vec![Vec3::ZERO], 1.0),
        Chip::Capsule => ([-1.0, 1.0].map(|side| Vec3::Y * side * (1.0 - CAPSULE_RADIUS)).into(), CAPSULE_RADIUS),
        Chip::Box => (cube.map(|own| own.normalize()).collect(), 0.0),
        Chip::Tetrahedron => (cube.filter(|own| own.element_product() > 0.0).map(|own| own.normalize()).collect(), 0.0),
        Chip::Card => (cube.filter(|own| own.y > 0.0).map(|own| own * Vec3::new(0.6, 0.0, 0.8)).collect(), 0.0),
        Chip::Leaf => (vec![Vec3::Z, Vec3::X * 0.55, Vec3::NEG_Z, Vec3::NEG_X * 0.55], 0.0),
    };
    let primitive = match shape {
        Chip::Sphere | Chip::Capsule => rounded(rounding),
        Chip::Leaf => leaf(),
        _ => faceted(&vertices, if shape == Chip::Stone { 0.45 } else { 0.0 }),
    };
    let (color, roughness) = if shape == Chip::Leaf { (0xe0a030, 0.6) } else { (0xb4aca0, 0.85) };
    let mut material = Material {
        name: "surface".into(),
        base_color: Color::srgb(color).0.extend(1.0),
        roughness,
        double_sided: matches!(shape, Chip::Card | Chip::Leaf),
        backlight: f32::from(shape == Chip::Leaf),
        ..Material::default()
    };
    if shape == Chip::Stone {
        Pattern::Stone.paint(&mut material, Some(Color::srgb(0x8d867c)), 3.0);
    }
    (Model::single(primitive, material), vertices, rounding)
}

/// An icosahedron, knocked out of true.
fn stone() -> Vec<Vec3> {
    let corner = |at: i32| {
        let flat = [0.0, (at & 1) as f32 * 2.0 - 1.0, ((at & 2) - 1) as f32 * 1.618];
        let regular = Vec3::from_array([0, 1, 2].map(|axis| flat[(axis + at as usize / 4) % 3])).normalize();
        let knock = Vec3::from_array([0, 1, 2].map(|axis| hash([at, axis].into(), 23) - 0.5));
        (regular + 0.5 * knock).normalize() * Vec3::new(1.0, 0.8, 0.92)
    };
    (0..12).map(corner).collect()
}

/// The hull of a few points. `worn` bends its normals toward those of a ball, and pales its corners.
fn faceted(points: &[Vec3], worn: f32) -> Primitive {
    let (mut primitive, mut normals) = (Primitive::default(), Vec::<Vec3>::new());
    let triples = (0..points.len().pow(3))
        .map(|at| [at, at / points.len(), at / points.len().pow(2)].map(|at| points[at % points.len()]));
    for [a, b, c] in triples {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let height = |point: &Vec3| (point - a).dot(normal);
        let is_sheet = points.iter().all(|own| height(own).abs() < 1e-4);
        if points.iter().any(|own| height(own) > 1e-4) || normals.iter().any(|own| is_sheet || own.dot(normal) > 0.9999)
        {
            continue;
        }
        normals.push(normal);
        let axes = [(b - a).normalize(), normal.cross(b - a).normalize()];
        let flat = |point: Vec3| Vec2::new(point.dot(axes[0]), point.dot(axes[1]));
        let mut face: Vec<_> = points.iter().copied().filter(|own| height(own) > -1e-4).collect();
        let middle = face.iter().sum::<Vec3>() / face.len() as f32;
        face.sort_by(|a, b| flat(a - middle).to_angle().total_cmp(&flat(b - middle).to_angle()));
        let (first, shade) =
            (primitive.vertices.len() as u32, 1.0 - 0.5 * worn * hash([normals.len() as i32, 0].into(), 3));
        primitive.indices.extend((2..face.len() as u32).flat_map(|at| [first, first + at - 1, first + at]));
        primitive.vertices.extend(face.iter().map(|&own| Vertex {
            color: Vec3::splat(shade).extend(1.0),
            ..Vertex::new(own, normal.lerp(own.normalize(), worn).normalize(), flat(own) * 0.5 + 0.5)
        }));
    }
    primitive
}

/// A capsule along y, which at a radius of 1 is a ball.
fn rounded(radius: f32) -> Primitive {
    const SIDES: u32 = 12;
    let rings = (0..4).map(|at| (at, 1.0)).chain((3..7).map(|at| (at, -1.0)));
    let vertices = rings.flat_map(|(ring, end)| {
        (0..=SIDES).map(move |side| {
            let uv = Vec2::new(side as f32 / SIDES as f32, ring as f32 / 6.0);
            let (down, around) = (Vec2::from_angle(PI * uv.y), Vec2::from_angle(TAU * uv.x));
            let normal = Vec3::new(around.x * down.y, down.x, around.y * down.y);
            Vertex::new(normal * radius + Vec3::Y * end * (1.0 - radius), normal, uv)
        })
    });
    let quads = (0..7)
        .filter(|&ring| ring != 3 || radius < 1.0)
        .flat_map(|ring| (0..SIDES).map(move |side| ring * (SIDES + 1) + side));
    let indices = quads.flat_map(|at| [at, at + 1, at + SIDES + 1, at + 1, at + SIDES + 2, at + SIDES + 1]);
    Primitive { vertices: vertices.collect(), indices: indices.collect(), ..Primitive::default() }
}

/// Folded along its rib, and browner toward its edge.
fn leaf() -> Primitive {
    let rows = [(-1.0, 0.02), (-0.72, 0.05), (-0.45, 0.45), (0.0, 0.55), (0.5, 0.33), (1.0, 0.01)];
    let vertices = rows.into_iter().flat_map(|(along, width): (f32, f32)| {
        [-1.0, 0.0, 1.0].map(|side: f32| {
            let position = Vec3::new(side * width, 0.3 * width * side.abs() + 0.14 * along * along - 0.06, along);
            let color = Vec3::ONE.lerp(Vec3::new(0.8, 0.55, 0.4), side.abs().max(-along)).extend(1.0);
            let normal = Vec3::new(-0.45 * side, 1.0, -0.28 * along).normalize();
            Vertex { color, ..Vertex::new(position, normal, Vec2::new(side * width, along) * 0.5 + 0.5) }
        })
    });
    let quads = (0..rows.len() as u32 - 1).flat_map(|row| [3 * row, 3 * row + 1]);
    let indices = quads.flat_map(|at| [at, at + 3, at + 1, at + 1, at + 3, at + 4]);
    Primitive { vertices: vertices.collect(), indices: indices.collect(), ..Primitive::default() }
}
