//! Ambient occlusion: small discs stand in for the surfaces, and each vertex adds up those that it sees near by.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{IVec3, Vec3, Vec3A};
use rayon::prelude::*;

use super::Surface;

/// Farther things move apart as the body does, so their shade cannot be baked.
const REACH: f32 = 5.0;
/// Triangles in a cube of this side that face alike become one disc.
const DISC: f32 = 1.0;

#[derive(Clone, Copy, Default)]
struct Disc {
    center: Vec3A,
    /// As long as its area.
    facing: Vec3A,
}

fn cell(point: Vec3A, side: f32) -> IVec3 {
    (point / side).floor().as_ivec3()
}

/// Darkens each surface toward its own colour of shadow.
pub fn occlude(surfaces: &mut [(Surface, Vec3)]) {
    let mut merged = BTreeMap::<_, (Disc, f32)>::new();
    for (Surface { vertices, triangles }, _) in surfaces.iter() {
        for [a, b, c] in triangles.iter().map(|corners| corners.map(|i| Vec3A::from(vertices[i as usize].position))) {
            let (center, facing) = ((a + b + c) / 3.0, (b - a).cross(c - a) / 2.0);
            let way = facing.abs().max_position();
            let (disc, area) = merged.entry((cell(center, DISC).to_array(), way, facing[way] > 0.0)).or_default();
            *disc = Disc { center: disc.center + center * facing.length(), facing: disc.facing + facing };
            *area += facing.length();
        }
    }
    let mut cells = BTreeMap::<_, Vec<Disc>>::new();
    for (disc, area) in merged.into_values().filter(|(_, area)| *area > 1e-6) {
        let center = disc.center / area;
        cells.entry(cell(center, REACH).to_array()).or_default().push(Disc { center, ..disc });
    }
    for (surface, shadow) in surfaces {
        surface.vertices.par_iter_mut().for_each(|vertex| {
            let (at, normal) = (Vec3A::from(vertex.position), Vec3A::from(vertex.normal));
            let columns = (0..9).map(|index| cell(at, REACH) + IVec3::new(index % 3 - 1, index / 3 - 1, 0));
            let near = columns.flat_map(|at| cells.range((at - IVec3::Z).to_array()..=(at + IVec3::Z).to_array()));
            let hidden: f32 = near.map(|(_, discs)| discs.iter().map(|disc| disc.hides(at, normal)).sum::<f32>()).sum();
            vertex.color *= shadow.lerp(Vec3::ONE, (-1.9 * hidden).exp()).extend(1.0);
        });
    }
}

impl Disc {
    fn hides(&self, point: Vec3A, normal: Vec3A) -> f32 {
        let offset = self.center - point;
        let square = offset.length_squared();
        let seen = (normal.dot(offset) - 0.08).max(0.0) * (-self.facing.dot(offset)).max(0.0);
        seen * (1.0 - square / (REACH * REACH)).max(0.0) / (PI * (square + 0.15).powi(2))
    }
}
