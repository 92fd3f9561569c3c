//! Multiplies the vertex colours of open country by occlusion. No shadow is baked, so the sun may move.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4Swizzles, vec2, vec3};
use rayon::prelude::*;

use super::{Kind, REACH};
use crate::Vertex;
use crate::generate::noise::ramp;
use crate::generate::set::bake::smoothed;
use crate::generate::set::stage::{Face, Stage, corners_of};
use crate::generate::set::stuff::Stuff;
use crate::generate::set::voxels::Voxels;

/// Light reaches a crevice off warm ground, and vertex colours also multiply sunlight, so nothing may go black.
const ENCLOSED: Vec3 = vec3(0.4, 0.32, 0.28);
/// The middle and the radius of the circle that holds the buildings, which a finer grid covers.
const SETTLED: (Vec2, f32) = (vec2(0.0, -10.0), 36.0);

pub fn occlude(stage: &mut Stage) {
    let near: Vec<_> = stage.faces.iter().filter(|face| face.part.kind != Kind::Far).copied().collect();
    let grids = grids(&stage.vertices, &near);
    let mut kinds = vec![Kind::Far; stage.vertices.len()];
    // Leaves are tinted by their place in the crown already.
    for face in near.iter().filter(|face| !matches!(face.stuff, Stuff::Sprays | Stuff::Leaves)) {
        face.corners.iter().for_each(|&corner| kinds[corner as usize] = face.part.kind);
    }
    // Creases split most points into several vertices, which can share their rays.
    let place = |index: usize| (stage.vertices[index].position.to_array().map(f32::to_bits), index);
    let mut places: Vec<_> = (0..kinds.len()).filter(|&index| kinds[index] != Kind::Far).map(place).collect();
    places.par_sort_unstable();
    let shade = |twins: &[(_, usize)]| {
        let normal = twins.iter().map(|&(_, index)| stage.vertices[index].normal).sum::<Vec3>().normalize_or(Vec3::Y);
        let first = twins[0].1;
        Vec3::ONE.lerp(ENCLOSED, hidden(&grids, kinds[first], stage.vertices[first].position, normal))
    };
    let points: Vec<_> = places.par_chunk_by(|a, b| a.0 == b.0).map(|twins| (twins, shade(twins))).collect();
    let mut shades = vec![Vec3::ONE; kinds.len()];
    for (twins, shade) in points {
        twins.iter().for_each(|&(_, index)| shades[index] = shade);
    }
    for (vertex, shade) in stage.vertices.iter_mut().zip(smoothed(&shades, &near)) {
        vertex.color = (vertex.color.xyz() * shade).clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
    }
}

/// The fine one and the coarse one.
fn grids(vertices: &[Vertex], faces: &[Face]) -> [Voxels; 2] {
    // A spray is mostly gaps, so only some of them count.
    let blockers = faces.iter().enumerate().filter(|(index, face)| face.stuff != Stuff::Sprays || index % 12 == 0);
    let triangles = blockers.map(|(_, face)| corners_of(vertices, face));
    let settled = triangles.clone().filter(|[at, ..]| at.xz().distance(SETTLED.0) < SETTLED.1 && at.y < 16.0);
    rayon::join(|| Voxels::new(0.17, settled), || Voxels::new(0.7, triangles)).into()
}

fn hidden([fine, coarse]: &[Voxels; 2], kind: Kind, position: Vec3, normal: Vec3) -> f32 {
    let part =
        |grid: &Voxels, share: f32| if share > 0.0 { share * (1.0 - grid.openness(position, normal)) } else { 0.0 };
    // Each grid fades out before its edge, which would otherwise show as a line.
    let out = position.xz().distance(SETTLED.0);
    let close = ramp(SETTLED.1 - 2.0, SETTLED.1 - 9.0, out) * ramp(15.0, 11.0, position.y);
    let within = ramp(REACH + 20.0, REACH, position.xz().length());
    // Clutter is too small for the coarse grid to show on it.
    part(fine, close) + if kind == Kind::Porous { 0.0 } else { part(coarse, within - close) }
}
