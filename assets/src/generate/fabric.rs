//! Maps for cloth and hair that repeat without a seam. Each set is made from two linear colours.

use std::f32::consts::{PI, TAU};

use glam::{IVec2, UVec2, Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::{fractal, hash};
use crate::{Image, MapKind, linear_to_srgb};

#[derive(Clone, Copy)]
struct Texel {
    color: Vec3,
    /// As a share of one repeat.
    height: f32,
    shine: f32,
}

/// Colour, normals, and the mask of reflection.
fn maps(side: u32, texel: impl Fn(Vec2) -> Texel + Sync) -> [(MapKind, Image); 3] {
    let size = UVec2::splat(side);
    let center = |index: u32| (UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32;
    let texels: Vec<_> = (0..side * side).into_par_iter().map(|index| texel(center(index))).collect();
    let texel = |at: UVec2| texels[((at.y % side) * side + at.x % side) as usize];
    let slope = |at: UVec2, axis: UVec2| (texel(at + axis).height - texel(at + size - axis).height) * side as f32 / 2.0;
    let normal = |at| Vec3::new(-slope(at, UVec2::X), slope(at, UVec2::Y), 1.0).normalize();
    [
        (MapKind::BaseColor, Image::from_fn(size, |at| texel(at).color.map(linear_to_srgb).extend(1.0))),
        (MapKind::Normal, Image::from_fn(size, |at| (normal(at) * 0.5 + 0.5).extend(1.0))),
        (MapKind::Specular, Image::from_fn(size, |at| Vec3::ONE.extend(texel(at).shine))),
    ]
}

/// Heavy cotton, 32 threads each way to a repeat. `accent` is the colour of its slubs and of the gaps between threads.
pub fn weave(color: Vec3, accent: Vec3) -> Vec<(MapKind, Image)> {
    const THREADS: f32 = 32.0;
    let [color, normal, _] = maps(256, |uv| {
        let (cell, within) = ((uv * THREADS).as_ivec2(), (uv * THREADS).fract());
        let is_warp = (cell.x + cell.y) % 2 == 0;
        let (thread, across, along) = if is_warp { (cell.x, within.x, within.y) } else { (cell.y, within.y, within.x) };
        let bulge = (PI * across).sin() * (0.55 + 0.45 * (PI * along).sin());
        let slub = 0.3 * hash(IVec2::new(thread, is_warp.into()), 1) + 0.2 * hash(cell, 2);
        let mottle = fractal(uv, 2, 3, 3);
        let color = color.lerp(accent, (0.6 * (1.0 - bulge) + slub + 0.5 * mottle - 0.45).clamp(0.0, 1.0));
        Texel { color, height: 0.004 * bulge * (1.0 + slub) + 0.012 * mottle, shine: 1.0 }
    });
    vec![color, normal]
}

/// Satin embroidered with blossoms and curling stems in `thread`, which reflects more.
pub fn brocade(color: Vec3, thread: Vec3) -> Vec<(MapKind, Image)> {
    const SIDE: u32 = 256;
    let set = maps(SIDE, |uv| {
        let depth = embroidery(uv);
        let cover = (0.5 + depth * SIDE as f32).clamp(0.0, 1.0);
        let stitch = (TAU * 48.0 * (uv.x + uv.y)).sin();
        // The same motif, woven into the ground between the embroidered ones.
        let damask = (0.5 + embroidery(uv + vec2(0.5, 0.0)) * SIDE as f32).clamp(0.0, 1.0);
        Texel {
            color: (color * (1.0 - 0.25 * damask)).lerp(thread * (0.88 + 0.12 * stitch), cover),
            height: 0.003 * (depth / 0.008 + 0.5).clamp(0.0, 1.0) + 0.0003 * cover * stitch,
            shine: (0.4 - 0.12 * damask) * (1.0 - cover) + cover,
        }
    });
    set.into()
}

/// How far inside the motif a point is. Its blossoms lie on a diagonal lattice, two to a repeat.
fn embroidery(uv: Vec2) -> f32 {
    let sprig = |(offset, turn): (f32, f32)| {
        let at = Vec2::from_angle(turn).rotate((uv + offset).fract_gl() - 0.5);
        if at.length() > 0.36 { -1.0 } else { blossom(at).max(stem(at)).max(stem(-at)) }
    };
    [(0.0, 0.3), (0.5, 1.9)].map(sprig).into_iter().fold(-1.0, f32::max)
}

fn blossom(at: Vec2) -> f32 {
    let within_petal = ((at.to_angle() * 5.0 / TAU).rem_euclid(1.0) - 0.5) * TAU / 5.0;
    let at = Vec2::from_angle(within_petal) * at.length();
    let petal = 0.036 - at.distance(vec2(0.066, 0.0));
    let vein = (at.y.abs() - 0.003).max(at.x - 0.072);
    petal.min(vein).max(0.018 - at.length())
}

/// A spiral with three leaves.
fn stem(at: Vec2) -> f32 {
    let offset = at - vec2(0.19, 0.02);
    let turned = (offset.to_angle() / TAU - 0.5).rem_euclid(1.0);
    let coil = |turns: f32| 0.0065 - 0.002 * turns - (offset.length() - 0.085 * (-0.95 * turns).exp()).abs();
    let spiral = coil(turned).max(if turned < 0.7 { coil(turned + 1.0) } else { -1.0 });
    let leaves = [(0.14, -0.095, -1.5), (0.235, -0.08, -0.5), (0.075, 0.125, 1.0)].map(|(x, y, angle)| {
        let leaf = Vec2::from_angle(-angle).rotate(at - vec2(x, y));
        0.015 * (1.0 - (leaf.x / 0.04).powi(2)) - leaf.y.abs()
    });
    leaves.into_iter().fold(spiral, f32::max)
}

/// Hair that runs along v. `accent` is the colour of its lightest strands.
pub fn strands(color: Vec3, accent: Vec3) -> Vec<(MapKind, Image)> {
    let [color, normal, _] = maps(256, |uv| {
        let across = uv.x + 0.02 * fractal(uv, 1, 2, 1);
        let (clump, strand) = (fractal(vec2(across, 0.0), 4, 2, 2), fractal(vec2(across, 0.0), 6, 2, 3));
        let light = (1.2 * clump + 1.6 * strand - 1.05).clamp(0.0, 1.0);
        Texel { color: color.lerp(accent, light), height: 0.014 * clump + 0.006 * strand, shine: 1.0 }
    });
    vec![color, normal]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean difference between a line of texels and the next, which may be across the edge.
    fn step(image: &Image, axis: usize, line: u32) -> f32 {
        let side = image.size.x;
        let texel = |line: u32, along| {
            if axis == 0 { image.pixel(line % side, along) } else { image.pixel(along, line % side) }
        };
        let channels = (0..side).flat_map(|along| texel(line, along).into_iter().zip(texel(line + 1, along)));
        channels.map(|(a, b)| f32::from(a.abs_diff(b))).sum::<f32>() / side as f32
    }

    #[test]
    fn the_edges_of_each_map_meet_as_well_as_its_inside_does() {
        for (kind, image) in [weave, brocade, strands].into_iter().flat_map(|set| set(Vec3::X * 0.3, Vec3::ONE)) {
            for axis in 0..2 {
                let last = image.size.x - 1;
                let inside = (0..last).map(|line| step(&image, axis, line)).fold(0.0, f32::max);
                assert!(step(&image, axis, last) <= 1.1 * inside, "{kind:?} along {axis}");
            }
        }
    }

    #[test]
    fn brocade_reflects_most_on_its_threads() {
        let [(_, color), _, (MapKind::Specular, mask)] = &brocade(Vec3::X, Vec3::Y)[..] else { panic!("no mask") };
        let shines = |is_wanted: fn(&[u8; 4]) -> bool| {
            color.pixels.iter().zip(&mask.pixels).filter(move |(color, _)| is_wanted(color)).map(|(_, mask)| mask[3])
        };
        assert!(shines(|color| color[0] == 0).min().unwrap() > 2 * shines(|color| color[1] == 0).max().unwrap());
    }
}
