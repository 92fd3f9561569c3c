//! The patterns of open ground.

use glam::{IVec2, Vec2, Vec3};

use super::noise::streaks;
use super::pattern::Texel;
use super::{Pattern, fractal, hash, ramp};
use crate::Color;

/// A pattern's colour and its accent, as they are in nature.
pub fn colors(pattern: Pattern) -> [Vec3; 2] {
    let both = match pattern {
        Pattern::Turf => [0x56702c, 0x8c9048],
        Pattern::Soil => [0x4f402c, 0x6e5a38],
        Pattern::Rock => [0x85807a, 0x635c55],
        Pattern::Pebbles => [0x958d80, 0x6a5f50],
        Pattern::Sand => [0xcdb68c, 0xb89e74],
        Pattern::Snow => [0xf0f3f7, 0xe4eaf2],
        Pattern::Bark => [0x6b5440, 0x35291f],
        _ => [0xb0b0b0, 0x959595],
    };
    both.map(|own| Color::srgb(own).0)
}

/// From each of the nine nearest of some scattered points that repeat, with a random value for it.
fn around(uv: Vec2, cells: IVec2, seed: u32) -> impl Iterator<Item = (Vec2, f32)> {
    let at = uv * cells.as_vec2();
    (0..9).map(move |index| {
        let cell = at.floor().as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1);
        let chance = |which| hash(cell.rem_euclid(cells), 3 * seed + which);
        (at - cell.as_vec2() - Vec2::new(chance(0), chance(1)), chance(2))
    })
}

/// How far a point is from its cell's border, where it is in the cell, and the cell's random value.
fn cracked(uv: Vec2, cells: IVec2, seed: u32) -> (f32, Vec2, f32) {
    let (mut nearest, mut next) = ((Vec2::splat(9.0), 0.0), 9.0f32);
    for own in around(uv, cells, seed) {
        let [near, far] = if own.0.length() < nearest.0.length() { [own, nearest] } else { [nearest, own] };
        (nearest, next) = (near, next.min(far.0.length()));
    }
    (next - nearest.0.length(), nearest.0, nearest.1)
}

fn way_of(chance: f32) -> Vec2 {
    (Vec2::new((chance * 37.0).fract(), (chance * 101.0).fract()) - 0.5).normalize_or(Vec2::X)
}

/// The topmost of some ellipses at a point: its height from 0 to 1, and its random value.
fn strewn(uv: Vec2, cells: i32, seed: u32, radii: Vec2) -> (f32, f32) {
    let dome = |(offset, chance): (Vec2, f32)| {
        let size = 0.55 + 0.45 * (chance * 7.0).fract();
        ((1.0 - (way_of(chance).rotate(offset) / (radii * size)).length_squared()).max(0.0).sqrt() * size, chance)
    };
    around(uv, IVec2::splat(cells), seed).map(dome).fold((0.0, 0.0), |top, own| if own.0 > top.0 { own } else { top })
}

pub fn texel(pattern: Pattern, uv: Vec2, [color, accent]: [Vec3; 2], [mottle, grain]: [f32; 2]) -> Texel {
    let mixed = |share: f32| color.lerp(accent, share.clamp(0.0, 1.0));
    let warped = |first, by: f32| uv + (Vec2::new(fractal(uv, first, 3, 11), fractal(uv, first, 3, 15)) - 0.5) * by;
    let plain = |color, height| Texel { color, roughness: 1.0, height };
    match pattern {
        Pattern::Turf => {
            let [under, over] = [(37, 1), (53, 2)].map(|(cells, seed)| strewn(uv, cells, seed, Vec2::new(1.0, 0.22)));
            let ((blade, chance), tuft) = (if over.0 > 0.0 { over } else { under }, fractal(uv, 3, 3, 5));
            plain(
                mixed(chance * chance + 1.2 * mottle - 0.6) * (0.5 + 0.45 * blade + 0.5 * tuft),
                0.003 * blade + 0.012 * tuft,
            )
        }
        Pattern::Soil => {
            let (needle, stone) = (strewn(uv, 41, 3, Vec2::new(1.0, 0.09)), strewn(uv, 13, 4, Vec2::new(0.26, 0.19)));
            let crumbs = fractal(uv, 4, 4, 6);
            let earth =
                plain(mixed(2.0 * mottle - 0.7) * (0.55 + 0.6 * crumbs + 0.3 * grain), 0.014 * crumbs + 0.01 * mottle);
            let littered =
                earth.toward(plain(accent * (0.9 + needle.1), earth.height + 0.002), ramp(0.0, 0.4, needle.0));
            let grey = Vec3::splat(accent.max_element()).lerp(accent, 0.4) * (0.8 + 0.6 * stone.1);
            littered.toward(plain(grey, earth.height + 0.012 * stone.0), ramp(0.0, 0.3, stone.0))
        }
        Pattern::Rock => {
            let [(gap, offset, chance), fine] = [(IVec2::new(3, 6), 5), (IVec2::new(9, 14), 6)]
                .map(|(cells, seed)| cracked(warped(2, 0.14), cells, seed));
            let (crack, strata) = (ramp(0.0, 0.12, gap), streaks(warped(1, 0.1), IVec2::new(3, 40), 8));
            let facets = 0.012 * crack * (0.5 + way_of(chance).dot(offset) + chance * chance)
                + 0.005 * ramp(0.0, 0.15, fine.0) * (0.5 + way_of(fine.2).dot(fine.1));
            let shade = (1.0 - 0.3 * chance * (1.0 - crack)) * (0.75 + 0.2 * strata + 0.2 * grain + 0.15 * fine.2);
            plain(
                mixed(0.5 * chance + 1.8 * mottle - 0.7) * shade,
                facets + 0.02 * mottle + 0.003 * strata + 0.002 * grain,
            )
        }
        Pattern::Pebbles => {
            let [large, small] =
                [(11, 7), (29, 8)].map(|(cells, seed)| strewn(warped(3, 0.02), cells, seed, Vec2::new(0.66, 0.48)));
            let ((dome, chance), height) =
                if large.0 > 0.35 * small.0 { (large, 0.03 * large.0) } else { (small, 0.0105 * small.0) };
            let stone = Texel {
                color: mixed((chance * 13.0).fract()) * (0.7 + 0.5 * chance) * (0.85 + 0.3 * grain),
                roughness: 0.8,
                height,
            };
            plain(accent * (0.35 + 0.4 * grain), 0.001 * grain).toward(stone, ramp(0.0, 0.35, dome))
        }
        Pattern::Sand => {
            let ripple = ramp(0.0, 0.5, ((warped(1, 0.2).y * 14.0).rem_euclid(1.0) - 0.5).abs());
            plain(mixed(2.0 * mottle - 0.5) * (0.88 + 0.2 * grain), 0.005 * ripple * (0.4 + mottle) + 0.0006 * grain)
        }
        Pattern::Snow => {
            let crust = streaks(warped(2, 0.12), IVec2::new(5, 16), 9);
            Texel { color: mixed(mottle), roughness: 0.75, height: 0.005 * crust + 0.012 * mottle + 0.0007 * grain }
        }
        _ => {
            let (gap, _, chance) = cracked(warped(3, 0.05), IVec2::new(14, 3), 10);
            let plate = ramp(0.0, 0.4, gap);
            plain(mixed(1.0 - plate + 0.4 * chance) * (0.7 + 0.6 * grain), 0.014 * plate + 0.003 * grain)
        }
    }
}
