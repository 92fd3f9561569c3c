//! Brushed characters, and the cloths and boards that carry them.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{DARK_WOOD, GOLD};
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::Paint;

/// Strokes are words of x and y digits, with y running down.
fn strokes(character: char) -> &'static str {
    match character {
        '山' => "5058 131888 8389",
        '水' => "505938 1333261708 8264 546798",
        '火' => "1325 8275 50543709 546799",
        '心' => "1407 3337487876 5163 8396",
        '天' => "2181 0494 51553709 556799",
        '大' => "0393 50543709 546799",
        '力' => "1383877958 50443719",
        '木' => "0393 5059 533608 537698",
        '米' => "2132 8172 0494 5059 543608 547698",
        '月' => "30362819 30808968 3383 3585",
        '茶' => "0191 3032 7072 523405 527495 2686 5459 3719 7789",
        '酒' => "0011 0314 0926 3191 3339 339399 3999 515546 717595 3797",
        '武' => "1141 0393 6064779997 8091 3538 3656 1618 0958",
        _ => "1216 128286 1585 5059",
    }
}

/// Writes from `first`, each character a `step` on from the last. `surface` places a point of the page.
pub fn write(s: &mut Stage, ink: Paint, text: &str, [first, step]: [Vec2; 2], surface: impl Fn(Vec2) -> Vec3) {
    let size = step.length() * 0.8;
    for (index, character) in text.chars().enumerate() {
        for stroke in strokes(character).split(' ') {
            let digits =
                stroke.as_bytes().as_chunks::<2>().0.iter().map(|pair| pair.map(|digit| f32::from(digit - b'0')));
            let path: Vec<_> =
                digits.map(|[x, y]| first + step * index as f32 + vec2(x - 4.5, 4.5 - y) * size / 9.0).collect();
            let last = path.len() - 1;
            let edge = |at: usize| {
                let heading = (path[(at + 1).min(last)] - path[at.saturating_sub(1)]).normalize();
                let across = heading.perp() * size * (0.07 - 0.035 * at as f32 / last as f32);
                [surface(path[at] - across), surface(path[at] + across)]
            };
            let points: Vec<_> = (0..=last).flat_map(|at| edge(at).into_iter().rev()).collect();
            // Glowing ink takes the brightest texel of its map.
            s.retouch(|s| s.grid(ink, 2, &points), |vertex| vertex.uvs = [Vec2::splat(0.5); 2]);
        }
    }
}

/// A cloth that hangs from a rod at the origin, with a column of writing.
pub fn banner(s: &mut Stage, [cloth, ink]: [Paint; 2], text: &str, [width, length]: [f32; 2], ripple: f32) {
    let phase = s.between(0.0, 6.0);
    let surface = |at: Vec2| at.extend(ripple * (phase + 5.0 * at.x + 3.0 * at.y).sin() * (-at.y).min(1.0));
    s.sheet(cloth, [4, 10], |u, v| surface(vec2((u - 0.5) * width, (v - 1.0) * length)));
    let count = text.chars().count() as f32;
    let step = (length / (count + 0.4)).min(width * 0.9);
    let first = vec2(0.0, (step * (count - 1.0) - length) / 2.0);
    write(s, ink, text, [first, Vec2::NEG_Y * step], |at| surface(at) + Vec3::Z * (0.006 + 0.3 * ripple));
    s.rod(DARK_WOOD, Vec3::X * (-width / 2.0 - 0.05), Vec3::X * (width / 2.0 + 0.05), 0.03);
}

/// A framed board about the origin, with a row of characters that are each `size` across.
pub fn plaque(s: &mut Stage, [board, ink]: [Paint; 2], text: &str, size: f32) {
    let count = text.chars().count() as f32;
    let (x, y) = (size * (count / 2.0 + 0.2), size * 0.62);
    s.block(board, vec3(0.0, -y, 0.0), [2.0 * x, 2.0 * y, 0.06]);
    for side in spread(-1.0, 1.0, 2) {
        s.rod(GOLD.times(0.5), vec3(-x, side * y, 0.03), vec3(x, side * y, 0.03), 0.045);
        s.rod(GOLD.times(0.5), vec3(side * x, -y, 0.03), vec3(side * x, y, 0.03), 0.045);
    }
    write(s, ink, text, [Vec2::X * size * (1.0 - count) / 2.0, Vec2::X * size], |at| at.extend(0.04));
}
