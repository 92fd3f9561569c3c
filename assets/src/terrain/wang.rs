//! Cuts Wang tiles from a picture. Each edge has one of two colours, and each colour of each axis is one square of the source.

use glam::{UVec2, Vec2, Vec4};

use crate::Image;

/// Along a side of the atlas.
pub const TILES: u32 = 4;
/// The colours of the edges along a row or a column of it, as in `ground.wesl`. Neighbours match, so it can be filtered as it is.
const EDGES: [u32; 5] = [0, 0, 1, 1, 0];

/// Atlases of twice the side. The second picture's blue is the height, which decides where one square gives way to the next.
pub fn tiles(sources: [&Image; 2]) -> [Image; 2] {
    let (size, side) = (sources[0].size * 2, sources[0].size.x / 2);
    let value = |image: &Image, at: UVec2| Vec4::from(image.pixel(at.x, at.y).map(f32::from)) / 255.0;
    let blend = |image: &Image, at: UVec2| {
        let (tile, within) = (at / side, at % side);
        let across = (within.as_vec2() + 0.5) / side as f32;
        let (mut sum, mut total) = (Vec4::ZERO, 0.0);
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            // The square is centred on the middle of its edge, and has no weight on the other three.
            let (mut place, gap) = (within, (across[axis] - end as f32).abs());
            place[axis] = (within[axis] + side / 2).saturating_sub(end * side).min(side - 1);
            let mut square = UVec2::splat(axis as u32);
            square.x = EDGES[(tile[axis] + end) as usize];
            let place = square * side + place;
            let nearness = (0.5 - gap).max(0.0) * (0.5 - (across - Vec2::splat(0.5)).abs()[1 - axis]) / gap;
            let weight = f64::from(nearness * (0.4 + value(sources[1], place).z)).powi(8);
            total += weight;
            sum = sum.lerp(value(image, place), if total > 0.0 { (weight / total) as f32 } else { 1.0 });
        }
        sum
    };
    sources.map(|own| Image::from_fn(size, |at| blend(own, at)))
}
