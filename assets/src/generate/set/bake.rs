//! Multiplies vertex colours by occlusion, far shadows, weathering and the glow of lamps.

use glam::{Vec3, Vec3Swizzles, Vec4Swizzles, vec3};
use rayon::prelude::*;

use super::stage::{Face, Lamp, Stage, corners_of};
use super::stuff::Stuff;
use super::voxels::Voxels;
use crate::Vertex;
use crate::generate::noise::{patches, ramp};

/// How far from the ring the renderer's own shadows reach.
pub const SHADOW_RADIUS: f32 = 16.0;
/// Vertex colours also multiply sunlight, so nothing may go black.
const DARKEST: f32 = 0.3;
const FAR_SHADOW: Vec3 = vec3(0.5, 0.56, 0.68);
/// The share of its colour that a surface keeps away from every lamp.
const NIGHT: Vec3 = vec3(0.36, 0.42, 0.55);

/// Shades the vertices of `seen`. Every face of the stage blocks light.
pub fn bake(stage: &mut Stage, seen: &[Face]) {
    let mut stuffs = vec![None; stage.vertices.len()];
    seen.iter().for_each(|face| face.corners.iter().for_each(|&corner| stuffs[corner as usize] = Some(face.stuff)));
    // A leaf fills whole cells, so only some of them count.
    let blockers =
        stage.faces.iter().enumerate().filter(|(index, face)| face.stuff != Stuff::Leaves || index % 16 == 0);
    let voxels = |cell| Voxels::new(cell, blockers.clone().map(|(_, face)| corners_of(&stage.vertices, face)));
    let grids: [Voxels; 2] = rayon::join(|| voxels(0.1), || voxels(0.35)).into();
    let shade = |(vertex, stuff): (&Vertex, &Option<Stuff>)| match stuff {
        Some(stuff) if !stuff.glows() => shade(&grids, vertex, stage.sun, stage.lamps.is_empty()),
        _ => Vec3::ONE,
    };
    let shades = smoothed(&stage.vertices.par_iter().zip(&stuffs).map(shade).collect::<Vec<_>>(), seen);
    stage.vertices.par_iter_mut().zip(shades).zip(stuffs).for_each(|((vertex, shade), stuff)| {
        let Some(stuff) = stuff else { return };
        let color = vertex.color.xyz() * shade * weathering(vertex.position, stuff) * lamplight(&stage.lamps, vertex);
        vertex.color = (color / color.max_element().max(1.0)).max(Vec3::ZERO).extend(vertex.color.w);
    });
}

fn shade(grids: &[Voxels], &Vertex { position, normal, .. }: &Vertex, sun: Vec3, is_day: bool) -> Vec3 {
    let Some(grid) = grids.iter().find(|grid| grid.covers(position)) else { return Vec3::ONE };
    let far = ramp(SHADOW_RADIUS - 1.0, SHADOW_RADIUS + 1.0, position.xz().length()) * ramp(0.0, 0.25, normal.dot(sun));
    let shadow = if is_day && far > 0.0 { far * (1.0 - grid.sunlight(position, normal, sun)) } else { 0.0 };
    let ambient = DARKEST + (1.0 - DARKEST) * grid.openness(position, normal);
    (Vec3::ONE.lerp(FAR_SHADOW, shadow) * ambient).max(Vec3::splat(DARKEST))
}

/// Mixes in each vertex's neighbours, which hides the steps of the voxels.
pub fn smoothed(shades: &[Vec3], faces: &[Face]) -> Vec<Vec3> {
    let mut sums: Vec<_> = shades.iter().map(|shade| shade.extend(1.0)).collect();
    for corners in faces.iter().map(|face| face.corners.map(|corner| corner as usize)) {
        let sum: Vec3 = corners.iter().map(|&corner| shades[corner]).sum();
        corners.into_iter().for_each(|corner| sums[corner] += sum.extend(3.0) * 0.2);
    }
    sums.into_iter().map(|sum| sum.xyz() / sum.w).collect()
}

/// Broad stains, which also hide the repeats of textures.
fn weathering(position: Vec3, stuff: Stuff) -> Vec3 {
    if !matches!(stuff, Stuff::Stone | Stuff::Masonry | Stuff::Plaster | Stuff::Tiles | Stuff::Wood) {
        return Vec3::ONE;
    }
    let stain = patches(position.xz() + 0.45 * position.y, 1.3, 21);
    Vec3::ONE.lerp(vec3(0.74, 0.73, 0.66), ramp(0.45, 0.75, stain))
}

fn lamplight(lamps: &[Lamp], vertex: &Vertex) -> Vec3 {
    const RANGE_SQUARED: f32 = 30.0;
    let glow = |lamp: &Lamp| {
        let toward = lamp.position - vertex.position;
        let squared = toward.length_squared();
        (squared < RANGE_SQUARED).then(|| {
            let facing = (0.15 + 0.85 * toward.dot(vertex.normal) / (squared + 1e-4).sqrt()).max(0.0);
            lamp.color * facing * (1.0 - squared / RANGE_SQUARED) / (squared + 0.35)
        })
    };
    if lamps.is_empty() { Vec3::ONE } else { NIGHT + lamps.iter().filter_map(glow).sum::<Vec3>() }
}
