//! Multiplies the vertex colours of open country by occlusion. No shadow is baked, so the sun may move.

use glam::{Vec3, Vec3Swizzles, Vec4Swizzles, vec2, vec3};
use rayon::prelude::*;

use super::{Kind, REACH};
use crate::Vertex;
use crate::generate::noise::ramp;
use crate::generate::set::bake::smoothed;
use crate::generate::set::stage::{Stage, corners_of};
use crate::generate::set::stuff::Stuff;
use crate::generate::set::voxels::Voxels;

/// Light reaches a crevice off warm ground, and vertex colours also multiply sunlight, so nothing may go black.
const ENCLOSED: Vec3 = vec3(0.4, 0.33, 0.3);

pub fn occlude(stage: &mut Stage) {
    let near: Vec<_> = stage.faces.iter().filter(|face| face.part.kind != Kind::Far).copied().collect();
    // A spray is mostly gaps, so only some of them count.
    let blockers = near.iter().enumerate().filter(|(index, face)| face.stuff != Stuff::Sprays || index % 12 == 0);
    let voxels = |cell| Voxels::new(cell, blockers.clone().map(|(_, face)| corners_of(&stage.vertices, face)));
    let (fine, coarse) = rayon::join(|| voxels(0.15), || voxels(0.5));
    let mut kinds = vec![Kind::Far; stage.vertices.len()];
    for face in &near {
        face.corners.iter().for_each(|&corner| kinds[corner as usize] = face.part.kind);
    }
    let shade = |(&Vertex { position, normal, .. }, kind): (&Vertex, &Kind)| {
        let hidden = |grid: &Voxels, share: f32| {
            if share > 0.0 { share * (1.0 - grid.openness(position, normal)) } else { 0.0 }
        };
        // Each grid fades out before its edge, which would otherwise show as a line.
        let close = 0.8 * ramp(36.0, 26.0, position.xz().distance(vec2(0.0, -10.0))) * ramp(16.0, 11.0, position.y);
        let within = ramp(REACH + 20.0, REACH, position.xz().length());
        let hidden = match kind {
            Kind::Far => 0.0,
            // Clutter has most of the vertices, and is too small for the coarse grid to show on it.
            Kind::Porous => hidden(&fine, close),
            _ => hidden(&fine, close) + hidden(&coarse, within - close),
        };
        Vec3::ONE.lerp(ENCLOSED, hidden)
    };
    let shades = smoothed(&stage.vertices.par_iter().zip(&kinds).map(shade).collect::<Vec<_>>(), &near);
    for (vertex, shade) in stage.vertices.iter_mut().zip(shades) {
        vertex.color = (vertex.color.xyz() * shade).clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
    }
}
