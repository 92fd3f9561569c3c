//! The pictures on a tree's cards: one bough, twig or frond, with its foot at the bottom.

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::Species;
use crate::generate::{fractal, hash, ramp};
use crate::{Color, Image, linear_to_srgb};

const SIDE: u32 = 256;

/// A pointed oval between two places, with x across from -0.5 to 0.5 and y up from 0 to 1.
struct Leaf {
    from: Vec2,
    to: Vec2,
    half_width: f32,
    color: Vec3,
}

fn leaves(species: Species) -> Vec<Leaf> {
    let (pairs, [dark, light]) = match species {
        Species::Spruce | Species::Snowy => (10, [0x2c4622, 0x5f7f36]),
        Species::Beech => (4, [0x4f7526, 0x8fae3e]),
        Species::Fern => (15, [0x3f6b24, 0x7ba23a]),
    };
    let green = |share: f32| Color::srgb(dark).0.lerp(Color::srgb(light).0, share);
    let stem = Color::srgb(0x4a3f26).0;
    let mut all = vec![Leaf { from: Vec2::NEG_Y * 0.3, to: Vec2::Y * 0.9, half_width: 0.008, color: stem }];
    for (pair, side) in (0..pairs).flat_map(|own| [(own, -1.0), (own, 1.0)]) {
        let chance = |which: i32| hash(IVec2::new(pair, which + 100 * side as i32), 41);
        let share = (pair as f32 + 0.3 + 0.25 * side + 0.3 * chance(0)) / pairs as f32;
        let from = Vec2::Y * (0.06 + 0.8 * share);
        let reach = 0.46
            * (1.02 - share).sqrt()
            * ramp(-0.35, 0.3, share)
            * if species == Species::Fern { 1.0 } else { 0.6 + 0.4 * chance(1) };
        let to = from + Vec2::new(side * reach, if species == Species::Fern { 0.07 } else { 0.13 + 0.2 * reach });
        let (way, count) = (
            (to - from).normalize(),
            match species {
                Species::Beech => 5,
                Species::Fern => 0,
                _ => 2 + (22.0 * reach) as i32,
            },
        );
        let (half_width, color) =
            if species == Species::Beech { (0.005, stem) } else { (0.0145, green(0.15 + 0.6 * share * chance(2))) };
        all.push(Leaf {
            from,
            to,
            half_width,
            color: if species == Species::Fern { green(0.5 * share + 0.5 * chance(2)) } else { color },
        });
        for index in 0..count {
            let (along, turn) = (
                (index as f32 + 0.6) / count as f32,
                if index % 2 == 0 { 0.75 } else { -0.75 } + 0.5 * (chance(10 + index) - 0.5),
            );
            let (length, half_width) = if species == Species::Beech { (0.15, 0.043) } else { (0.06, 0.009) };
            let from = from.lerp(to, 0.85 * along);
            let color = green((0.55 * along + 0.55 * chance(40 + index)).min(1.0));
            all.push(Leaf { from, to: from + Vec2::from_angle(turn).rotate(way) * length, half_width, color });
        }
    }
    all
}

pub fn picture(species: Species) -> Image {
    let all = leaves(species);
    let mean = all.iter().map(|own| own.color).sum::<Vec3>() / all.len() as f32;
    Image::from_fn(UVec2::splat(SIDE), |at| {
        let uv = (at.as_vec2() + 0.5) / SIDE as f32;
        let (place, mut color, mut alpha) = (Vec2::new(uv.x - 0.5, 1.0 - uv.y), mean, 0.0f32);
        for Leaf { from, to, half_width, color: own } in &all {
            let along = (place - from).dot(to - from) / (to - from).length_squared();
            if (0.0..1.0).contains(&along) {
                let aside = (to - from).normalize().perp_dot(place - from);
                let cover = ((half_width * (4.0 * along * (1.0 - along)).sqrt() - aside.abs()) * SIDE as f32 + 0.5)
                    .clamp(0.0, 1.0);
                (color, alpha) = (color.lerp(own * (0.9 + 0.12 * aside.signum()), cover), alpha.max(cover));
            }
        }
        if species == Species::Snowy {
            let lying =
                fractal(uv, 3, 3, 3) - 1.0 * place.x.abs() + 0.25 * (place.y * (1.0 - place.y) * 4.0) - 0.25 * place.y;
            let snow = ramp(0.43, 0.47, lying) * ramp(0.15, 0.3, place.y) * ramp(0.97, 0.88, place.y);
            (color, alpha) = (color.lerp(Vec3::new(0.92, 0.94, 0.98), snow), alpha.max(snow));
        }
        color.map(linear_to_srgb).extend(alpha)
    })
}
