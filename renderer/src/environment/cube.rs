//! Blurs an environment for each roughness. This runs on the CPU, so every backend starts from the same texels.

use std::f32::consts::PI;

use diptych_assets::HdrImage;
use glam::{Mat3, UVec2, Vec2, Vec3};

use super::panorama;
use crate::light::brdf;

/// The samples of each level after the first, which is a mirror's.
const SAMPLES: [u32; 5] = [32, 96, 256, 512, 512];
pub const LEVELS: u32 = SAMPLES.len() as u32 + 1;

/// Six faces from top to bottom of one picture.
pub type Cube = HdrImage;

/// Each face's outward, rightward and downward axes.
pub const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

fn from_fn(side: u32, light: impl Fn(Vec3) -> Vec3 + Sync) -> Cube {
    HdrImage::from_fn(UVec2::new(side, 6 * side), |at| {
        let [out, right, down] = FACES[(at.y / side) as usize];
        let across = ((at % side).as_vec2() + 0.5) / side as f32 * 2.0 - 1.0;
        light((out + right * across.x + down * across.y).normalize())
    })
}

fn sample(cube: &Cube, direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let [out, right, down] = FACES[face].map(|along| along.dot(direction));
    let side = cube.size.x;
    let at = ((Vec2::new(right, down) / out + 1.0) * (side as f32 / 2.0) - 0.5)
        .clamp(Vec2::ZERO, Vec2::splat(side as f32 - 1.001));
    let (first, top) = (at.as_uvec2(), face as u32 * side);
    let t = at - first.as_vec2();
    let row = |y| cube.pixel(first.x, top + y).lerp(cube.pixel(first.x + 1, top + y), t.x);
    row(first.y).lerp(row(first.y + 1), t.y)
}

/// The mip levels for roughness 0 to 1, starting from the sharp one.
pub fn prefilter(sharp: Cube) -> Vec<Cube> {
    let side = sharp.size.x;
    let mut pyramid: Vec<_> =
        std::iter::successors(Some(sharp), |cube| (cube.size.x > 8).then(|| cube.halved())).collect();
    let blurred = (1..).zip(SAMPLES).map(|(level, count)| {
        let roughness = level as f32 / SAMPLES.len() as f32;
        // Each sample reads the level whose texels are as large as its share of the lobe, which leaves no noise.
        let taps = brdf::half_vectors(roughness, count).map(|half| {
            let covered = 4.0 / (count as f32 * brdf::distribution(roughness, half.z));
            let texel = 4.0 * PI / (6 * side * side) as f32;
            let source = (0.5 * (covered / texel).log2() + 1.0).max(level as f32) as usize;
            (2.0 * half.z * half - Vec3::Z, &pyramid[source.min(pyramid.len() - 1)])
        });
        let taps: Vec<_> = taps.filter(|(toward, _)| toward.z > 0.0).collect();
        let total: f32 = taps.iter().map(|(toward, _)| toward.z).sum();
        from_fn(side >> level, |normal| {
            let (right, up) = normal.any_orthonormal_pair();
            let turn = Mat3::from_cols(right, up, normal);
            taps.iter().map(|&(toward, source)| sample(source, turn * toward) * toward.z).sum::<Vec3>() / total
        })
    });
    let blurred: Vec<_> = blurred.collect();
    [pyramid.swap_remove(0)].into_iter().chain(blurred).collect()
}

/// The sharp level, from a panorama turned by `turn`.
pub fn from_panorama(map: &HdrImage, side: u32, turn: Mat3) -> Cube {
    if map.size.x > 6 * side {
        return from_panorama(&map.halved(), side, turn);
    }
    from_fn(side, |direction| panorama::sample(map, turn.transpose() * direction))
}
